import { align, type AlignOptions } from '../align/align';
import { type Channel, countBefore, eventsAround, indexAtOrBefore, type TimeWindow } from '../align/channel';
import { placeChannel } from '../align/modes/place-channel';
import type { Rows } from '../align/rows';
import { type TaskSettings, usesFunctions } from '../task/settings';
import type { PlannedRun } from './runs';

/** The rows that a run sees, and those that it would have seen had it been luckier. */
export class RowFeed {
  /** Of one run over all the data. */
  readonly all: Rows;
  private readonly options: Omit<AlignOptions, 'from' | 'to'>;

  /** Under Snapshot, `settings.schedule` is set and runs fall on its multiples. */
  constructor(
    readonly channels: readonly Channel[],
    { mode = 'merge-union', interval, keys, functions, schedule }: TaskSettings,
    readonly extent: TimeWindow,
  ) {
    this.options = { mode, interval, keys, functions, schedule };
    if (mode === 'snapshot' && schedule) {
      const ticks = {
        from: (Math.ceil(extent.from / schedule) - 1) * schedule,
        to: Math.ceil((extent.to - 1) / schedule) * schedule,
      };
      this.all = valuesAt(channels, align(channels, { ...this.options, ...ticks, horizon: Infinity }).times);
    } else {
      this.all = align(channels, { ...this.options, ...extent });
    }
  }

  /** As they finally are, once every event is known. */
  final({ from, to }: TimeWindow): Rows {
    const [start, end] = [countBefore(this.all.times, from), countBefore(this.all.times, to)];
    return {
      times: this.all.times.subarray(start, end),
      columns: this.all.columns.map(({ name, values, origins }) => ({
        name,
        values: values.subarray(start, end),
        origins: origins.subarray(start, end),
      })),
    };
  }

  /** As the run would see them had no event been late. An Interpolated channel is still held at the window's end. */
  punctual({ read, horizon }: PlannedRun): Rows {
    if (!usesFunctions(this.options.mode)) return this.final(read);
    return align(this.channels, { ...this.options, ...read, horizon });
  }

  /** Gives each run's rows as Stream would. Call it for the runs in order, since two modes remember the run before. */
  live(): (run: PlannedRun) => Rows {
    return this.options.mode === 'snapshot' ? this.liveSnapshots() : this.liveWindows();
  }

  private liveWindows(): (run: PlannedRun) => Rows {
    let earlier = this.all.times;
    // Until there is a row, every event since the data began is new.
    let lastRow = this.extent.from - 1;
    return ({ read, horizon, time }) => {
      lastRow = earlier[countBefore(earlier, read.from) - 1] ?? lastRow;
      const rows = align(this.channels, { ...this.options, ...read, horizon, now: time, lastRow });
      earlier = rows.times;
      return rows;
    };
  }

  private liveSnapshots(): (run: PlannedRun) => Rows {
    let lastWritten: ReadonlyMap<string, number> | undefined;
    return ({ read, time }) => {
      const ticks = { from: read.to - 1 - this.options.schedule!, to: read.to - 1 };
      lastWritten ??= new Map(
        this.channels.map(({ name, times }) => [name, times[indexAtOrBefore(times, ticks.from)] ?? -Infinity]),
      );
      const seen = this.channels.map((channel) => eventsAround(channel, read, read.to, time));
      const snapshot = align(seen, { ...this.options, ...ticks, horizon: Infinity, lastWritten });
      lastWritten = snapshot.lastWritten;
      return valuesAt(seen, snapshot.times);
    };
  }
}

/** Snapshot leaves a channel blank where it has nothing new, but a calculation has a value for every input. */
function valuesAt(channels: readonly Channel[], stamps: Float64Array): Rows {
  const warm = Math.max(...channels.map(({ times }) => times[0] ?? Infinity));
  const times = stamps.subarray(countBefore(stamps, warm));
  return { times, columns: channels.map((channel) => placeChannel(channel, times, 'discrete')) };
}

export function isSameRows(a: Rows, b: Rows): boolean {
  return (
    isSameArray(a.times, b.times) &&
    a.columns.every(({ values }, index) => isSameArray(values, b.columns[index]!.values))
  );
}

function isSameArray(a: Float64Array, b: Float64Array): boolean {
  return a.length === b.length && a.every((value, index) => value === b[index]);
}
