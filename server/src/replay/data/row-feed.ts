import { align, type AlignOptions } from '../../align/align';
import {
  type Channel,
  countBefore,
  eventsAround,
  indexAtOrBefore,
  type TimeWindow,
  worstLateness,
} from '../../align/channel';
import { placeChannel } from '../../align/modes/place-channel';
import { Origin, type Rows } from '../../align/rows';
import type { TaskSettings } from '../../task/settings';
import { runAfter } from '../../time/schedule';
import type { Slice } from '../python/protocol';
import type { PlannedRun } from '../runs/plan-runs';

/** The rows that a run sees, and those that it would have seen had it been luckier. Each is a slice of `all`. */
export class RowFeed {
  /** Of one run over all the data. */
  readonly all: Rows;
  private readonly options: Omit<AlignOptions, 'from' | 'to'>;
  private readonly lateness: readonly number[];
  /** Some row lies between two events of an Interpolated channel. */
  private readonly interpolates: boolean;

  /** Under Snapshot, `settings.schedule` is set. */
  constructor(
    readonly channels: readonly Channel[],
    { mode = 'merge-union', interval, keys, functions, schedule }: TaskSettings,
    readonly extent: TimeWindow,
  ) {
    this.options = { mode, interval, keys, functions };
    this.lateness = channels.map((channel) => worstLateness(channel) ?? 0);
    this.all =
      mode === 'snapshot' && schedule
        ? valuesAt(channels, ticksWithNews(channels, runAfter(schedule)))
        : align(channels, { ...this.options, ...extent });
    this.interpolates = this.all.columns.some(({ origins }) => origins.includes(Origin.sampled));
  }

  get hasLateEvents(): boolean {
    return this.lateness.some((lateness) => lateness > 0);
  }

  /** As they finally are, once every event is known. */
  final({ from, to }: TimeWindow): Slice {
    return { start: countBefore(this.all.times, from), end: countBefore(this.all.times, to) };
  }

  /** As the run would see them had no event been late. An Interpolated channel is still held at the window's end. */
  punctual(run: PlannedRun): Slice {
    return this.interpolates ? this.asSeenAt(run, Infinity) : this.final(run.read);
  }

  /** Gives each run's rows as Stream would. Call it for the runs in order, since two modes remember the run before. */
  live(): (run: PlannedRun) => Slice {
    if (!this.hasLateEvents) return (run) => this.punctual(run);
    if (this.options.mode === 'snapshot') return this.liveSnapshots();
    return this.options.mode === 'merge-align' ? this.liveChain() : (run) => this.asSeenAt(run, run.time);
  }

  /** Only the rows since each channel's last sure event can differ from the final ones, so only they are aligned. */
  private asSeenAt({ read, horizon }: PlannedRun, now: number): Slice {
    const lastSure = this.channels.map(({ times }, input) => {
      const arrived = Math.min(horizon, now - this.lateness[input]! + 1);
      return times[countBefore(times, arrived) - 1] ?? -Infinity;
    });
    const from = Math.min(Math.max(read.from, Math.min(...lastSure)), read.to);
    return this.sliceOf(read, from, align(this.channels, { ...this.options, from, to: read.to, horizon, now }));
  }

  private liveChain(): (run: PlannedRun) => Slice {
    let earlier = this.all.times;
    // Until there is a row, every event since the data began is new.
    let lastRow = this.extent.from - 1;
    return ({ read, horizon, time }) => {
      lastRow = earlier[countBefore(earlier, read.from) - 1] ?? lastRow;
      const rows = align(this.channels, { ...this.options, ...read, horizon, now: time, lastRow });
      earlier = rows.times;
      return this.sliceOf(read, read.from, rows);
    };
  }

  private liveSnapshots(): (run: PlannedRun) => Slice {
    let lastWritten: ReadonlyMap<string, number> | undefined;
    return ({ read, time }) => {
      const ticks = { from: read.from - 1, to: read.to - 1 };
      lastWritten ??= new Map(
        this.channels.map(({ name, times }) => [name, times[indexAtOrBefore(times, ticks.from)] ?? -Infinity]),
      );
      const seen = this.channels.map((channel) => eventsAround(channel, read, read.to, time));
      const schedule = ticks.to - ticks.from;
      const snapshot = align(seen, { ...this.options, ...ticks, schedule, horizon: Infinity, lastWritten });
      lastWritten = snapshot.lastWritten;
      return this.sliceOf(read, read.from, valuesAt(seen, snapshot.times));
    };
  }

  /** `newest` are the run's rows from `from` on. It has a tail only if they differ from the final ones. */
  private sliceOf(read: TimeWindow, from: number, newest: Rows): Slice {
    const { times, columns } = this.all;
    const [whole, first] = [this.final(read), countBefore(times, from)];
    const isFinal = (row: number): boolean =>
      newest.times[row] === times[first + row] &&
      newest.columns.every(({ values }, input) => values[row] === columns[input]!.values[first + row]);
    let same = 0;
    while (same < newest.times.length && isFinal(same)) same++;
    if (same === newest.times.length && first + same === whole.end) return whole;
    const tail = {
      times: newest.times.subarray(same),
      columns: newest.columns.map(({ name, values, origins }) => ({
        name,
        values: values.subarray(same),
        origins: origins.subarray(same),
      })),
    };
    return { start: whole.start, end: first + same, tail };
  }
}

/** The runs of a schedule that find a new event. One that is stamped on a tick counts for that tick. */
function ticksWithNews(channels: readonly Channel[], nextTick: (time: number) => number): Float64Array {
  const ticks: number[] = [];
  for (;;) {
    const last = ticks.at(-1) ?? -Infinity;
    const event = Math.min(...channels.map(({ times }) => times[indexAtOrBefore(times, last) + 1] ?? Infinity));
    if (event === Infinity) return Float64Array.from(ticks);
    ticks.push(nextTick(event - 1));
  }
}

/** Snapshot leaves a channel blank where it has nothing new, but a calculation has a value for every input. */
function valuesAt(channels: readonly Channel[], stamps: Float64Array): Rows {
  const warm = Math.max(...channels.map(({ times }) => times[0] ?? Infinity));
  const times = stamps.subarray(countBefore(stamps, warm));
  return { times, columns: channels.map((channel) => placeChannel(channel, times, 'discrete')) };
}
