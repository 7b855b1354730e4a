// One tag's readings, from the order of the file to a channel.
import { formatCount } from '../../../text/count';
import { DAY, HOUR } from '../../../time/units';
import type { Channel } from '../../channel';
import { ExportError } from '../../errors';
import { quote } from '../../quote';
import type { Selection } from '../options';
import type { LeftOutTally } from '../report';

/** A few corrections are usual. Past this many, and a third of a tag's readings, they are something else. */
const MOST_CORRECTIONS = 20;

export class Readings {
  count = 0;
  /** NaN marks a reading that was left out after it was added. */
  times: Float64Array = new Float64Array(16);
  values: Float64Array = new Float64Array(16);
  lines: Uint32Array = new Uint32Array(16);
  arrivals: Float64Array | undefined;
  /** What its values are written with, as in 21.5 °C. */
  unit = '';
  /** The steps forward in time, less the steps back. */
  private trend = 0;
  /** Short steps against the trend, at the hours when clocks go back. */
  readonly nightSteps: { readonly time: number; readonly step: number; readonly line: number }[] = [];

  private firstTime = NaN;
  private lastTime = NaN;
  private lastValue = NaN;
  /** The period, widened to the nearest reading seen on either side. */
  private earliest = -Infinity;
  private latest = Infinity;
  /** The readings up to this count are referred to by their index, and must stay. */
  private pinned = 0;

  constructor(
    readonly name: string,
    hasArrivals: boolean,
    private readonly period: Selection,
  ) {
    this.arrivals = hasArrivals ? new Float64Array(16) : undefined;
  }

  /** Gives the change in `count`. A reading whose time is not yet certain is kept whatever the period. */
  add(time: number, value: number, arrival: number, line: number, isCertain: boolean): number {
    const { count } = this;
    this.noteStep(time, value, line);
    if (!isCertain) this.pinned = count + 1;
    else if (!this.makeRoomFor(time)) return 0;
    if (this.count === this.times.length) {
      [this.times, this.values] = [doubled(this.times, Float64Array), doubled(this.values, Float64Array)];
      this.lines = doubled(this.lines, Uint32Array);
      this.arrivals &&= doubled(this.arrivals, Float64Array);
    }
    this.times[this.count] = time;
    this.values[this.count] = value;
    this.lines[this.count] = line;
    if (this.arrivals) this.arrivals[this.count] = arrival;
    return ++this.count - count;
  }

  /** Above 0 if the readings are oldest first. The way from the first to the last breaks a tie. */
  direction(): number {
    return this.trend + (Math.sign(this.lastTime - this.firstTime) / 2 || 0);
  }

  /** Sorts the readings and keeps one for each stamp: the last to arrive or, failing that, the last to be written. */
  toChannel(isNewestFirst: boolean, leftOut: LeftOutTally): Channel {
    const isInOrder = this.times.subarray(0, this.count).every((time, at, all) => time > (all[at - 1] ?? -Infinity));
    const kept = isInOrder ? undefined : this.withoutDuplicates(this.sortedOrder(isNewestFirst), leftOut);
    const take = (column: Float64Array): Float64Array =>
      kept ? Float64Array.from(kept).map((at) => column[at]!) : column.subarray(0, this.count);
    const channel = { name: this.name, times: take(this.times), values: take(this.values) };
    return this.arrivals ? { ...channel, arrivals: take(this.arrivals) } : channel;
  }

  private noteStep(time: number, value: number, line: number): void {
    const step = time - this.lastTime;
    const isOdd = step === 0 ? value !== this.lastValue : step * this.trend <= 0 && Math.abs(step) <= HOUR;
    if (isOdd && (time + HOUR) % DAY < 5 * HOUR) this.nightSteps.push({ time, step, line });
    if (Number.isNaN(step)) this.firstTime = time;
    else this.trend += Math.sign(step);
    this.lastTime = time;
    this.lastValue = value;
  }

  /** Outside the period, a reading is kept only if it is the nearest so far. It replaces those just before it. */
  private makeRoomFor(time: number): boolean {
    const { from = -Infinity, to = Infinity } = this.period;
    if (time >= from && time < to) return true;
    if (time < this.earliest || time > this.latest) return false;
    if (time < from) this.earliest = time;
    else this.latest = time;
    for (; this.count > this.pinned; this.count--) {
      const last = this.times[this.count - 1]!;
      if (last >= this.earliest && last <= this.latest) break;
    }
    return true;
  }

  private sortedOrder(isNewestFirst: boolean): number[] {
    const { times, arrivals } = this;
    const order: number[] = [];
    for (let at = 0; at < this.count; at++) if (!Number.isNaN(times[at])) order.push(at);
    if (isNewestFirst) order.reverse();
    // A plain array's sort is stable, and takes linear time on rows that are nearly in order.
    return order.sort((a, b) => times[a]! - times[b]! || (arrivals ? arrivals[a]! - arrivals[b]! : 0));
  }

  private withoutDuplicates(order: readonly number[], leftOut: LeftOutTally): number[] {
    const { name, times, values, lines } = this;
    const kept: number[] = [];
    let corrections = 0;
    let correctedLine = 0;
    for (const at of order) {
      const previous = kept.at(-1);
      if (previous === undefined || times[previous] !== times[at]) kept.push(at);
      else if (values[previous] === values[at]) leftOut.add('repeated', lines[at]!, name);
      else {
        leftOut.add('superseded', lines[previous]!, name);
        kept[kept.length - 1] = at;
        if (corrections++ === 0) correctedLine = lines[at]!;
      }
    }
    if (corrections > MOST_CORRECTIONS && corrections > order.length / 3) {
      throw new ExportError(
        `${formatCount(corrections)} readings of ${quote(name)} share a timestamp with a different value, as on line ` +
          `${correctedLine}. The timestamps may have lost their seconds or their AM and PM, or another column may be part of the tag.`,
      );
    }
    return kept;
  }
}

function doubled<Column extends Float64Array | Uint32Array>(
  from: Column,
  kind: new (length: number) => Column,
): Column {
  const to = new kind(2 * from.length);
  to.set(from);
  return to;
}
