// One tag's readings, from the order of the file to a channel.
import { formatCount } from '../../../text/count';
import type { Channel } from '../../channel';
import { ExportError } from '../../errors';
import { quote } from '../../quote';
import type { LeftOutTally } from './left-out';

/** A few corrections are usual. Past this many, and a third of a tag's readings, they are something else. */
const MOST_CORRECTIONS = 20;

export class Readings {
  count = 0;
  /** NaN marks a reading that was left out after it was added. */
  times: Float64Array = new Float64Array(16);
  values: Float64Array = new Float64Array(16);
  lines: Uint32Array = new Uint32Array(16);
  arrivals: Float64Array | undefined;

  constructor(
    readonly name: string,
    hasArrivals: boolean,
  ) {
    this.arrivals = hasArrivals ? new Float64Array(16) : undefined;
  }

  add(time: number, value: number, arrival: number, line: number): void {
    if (this.count === this.times.length) this.grow();
    this.times[this.count] = time;
    this.values[this.count] = value;
    this.lines[this.count] = line;
    if (this.arrivals) this.arrivals[this.count] = arrival;
    this.count++;
  }

  /** The steps forward in time, less the steps back; the way from the first reading to the last breaks a tie. */
  trend(): number {
    let trend = Math.sign(this.times[this.count - 1]! - this.times[0]!) / 2 || 0;
    for (let at = 1; at < this.count; at++) trend += Math.sign(this.times[at]! - this.times[at - 1]!) || 0;
    return trend;
  }

  /** Sorts the readings and keeps one for each stamp: the last to arrive or, failing that, the last to be written. */
  toChannel(isNewestFirst: boolean, leftOut: LeftOutTally): Channel {
    const kept = this.isInOrder() ? undefined : this.withoutDuplicates(this.sortedOrder(isNewestFirst), leftOut);
    const take = (column: Float64Array): Float64Array => {
      if (!kept) return column.subarray(0, this.count);
      const taken = new Float64Array(kept.length);
      for (let at = 0; at < kept.length; at++) taken[at] = column[kept[at]!]!;
      return taken;
    };
    const channel = { name: this.name, times: take(this.times), values: take(this.values) };
    return this.arrivals ? { ...channel, arrivals: take(this.arrivals) } : channel;
  }

  private isInOrder(): boolean {
    for (let at = 0, last = -Infinity; at < this.count; last = this.times[at++]!) {
      if (!(this.times[at]! > last)) return false;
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
          `${correctedLine}. The timestamps may have lost their seconds or their AM and PM, or one tag may stand for several assets.`,
      );
    }
    return kept;
  }

  private grow(): void {
    const copy = <Column extends Float64Array | Uint32Array>(from: Column, to: Column): Column => {
      to.set(from);
      return to;
    };
    const length = this.count * 2;
    this.times = copy(this.times, new Float64Array(length));
    this.values = copy(this.values, new Float64Array(length));
    this.lines = copy(this.lines, new Uint32Array(length));
    this.arrivals &&= copy(this.arrivals, new Float64Array(length));
  }
}
