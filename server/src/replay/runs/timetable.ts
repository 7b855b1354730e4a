// When the simulated runs happen.
import { DateTime } from 'luxon';
import { type Channel, longestGap, type TimeWindow, worstLateness } from '../../align/channel';
import { formatCount } from '../../text/count';
import { periodOf, runAfter, type Schedule } from '../../time/schedule';
import { DAY, MINUTE, SECOND, WEEK } from '../../time/units';
import type { Dataset } from '../data/dataset';
import { goldenFraction } from '../data/random';
import { checkLimit, MAX_RUNS } from '../limits';
import type { Offsets } from '../result';
import type { ReplayTask } from '../task/prepare-task';

/** Every set of offsets is tried on the same window ends. A run fires one realtime offset after its window ends. */
export interface Timetable {
  /** Where the first window starts. */
  readonly from: number;
  readonly ends: readonly number[];
  readonly notes: readonly string[];
}

export interface Timing {
  /** How long after each tick of the schedule a run starts. By default a moment, so a row on the tick is there. */
  readonly delay?: number;
  /** On generated data, a schedule with more runs than this is thinned to about so many. */
  readonly mostRuns?: number;
  /** Window ends that are likely to show a fault. */
  readonly telling?: readonly number[];
}

const UNSCHEDULED_RUNS = { fewest: 32, most: 200 };
/** The last stretch of generated data, in windows of the script, has as many runs again. */
const CROWDED_WINDOWS = 4;
/** On generated data, more runs than this show nothing new. */
export const ENOUGH_RUNS = 500;

export function makeTimetable(task: ReplayTask, data: Dataset, timing: Timing = {}): Timetable {
  const { mode, schedule } = task.settings;
  const period = task.channels ? data.period : shortened(task, data);
  const { from, to } = period;
  if (mode === 'snapshot' && schedule) return snapshots(period, schedule, task.channels === undefined);

  const telling = [...(timing.telling ?? []), ...lastMomentsOfBins(task, data)];
  if (schedule === undefined) {
    const { fewest, most } = UNSCHEDULED_RUNS;
    const count = task.channels ? Math.min(Math.max(Math.floor((to - from) / data.scale), fewest), most) : fewest;
    // Short runs have faults of their own, which must show on healthy data and not be put down to trouble.
    const crowded = { from: to - CROWDED_WINDOWS * data.scale, to };
    const more = task.channels
      ? [...task.channels.flatMap(worstMoments), to]
      : unevenTimes(crowded, crowded.from > from + data.scale ? fewest : 0);
    return { from, ends: inside(period, [...unevenTimes(period, count), ...telling, ...more]), notes: [] };
  }

  const between = periodOf(schedule);
  const nextEnd = windowEndAfter(task.current, schedule, timing.delay);
  const { mostRuns = Infinity } = timing;
  if (!task.channels && (to - from) / between > 2 * mostRuns) {
    const ends = inside(
      period,
      [...unevenTimes(period, mostRuns), ...telling].map((time) => nextEnd(time - between)),
    );
    const note = `Only ${formatCount(ends.length)} of the schedule's runs were replayed, as the script's window is long.`;
    return { from, ends, notes: [note] };
  }
  const ends = timesUpTo(period, nextEnd, between);
  // The run after an export's last event is the one that writes its last values.
  const isLastRunMade = ends.at(-1) !== to && (ends.length === 0 || to >= data.feed.extent.to);
  return { from, ends: isLastRunMade ? [...ends, to] : ends, notes: [] };
}

/** Gives the end of the first window that ends after an instant. */
export function windowEndAfter(
  { realtimeOffset }: Pick<Offsets, 'realtimeOffset'>,
  schedule: Schedule,
  delay = usualDelay(periodOf(schedule)),
): (time: number) => number {
  const lag = delay - realtimeOffset;
  const nextTick = runAfter(schedule);
  return (time) => nextTick(time - lag) + lag;
}

export function usualDelay(period: number): number {
  return Math.min(SECOND, Math.ceil(period / 10));
}

/** More runs, unevenly spaced. Each value is then written with no more of its window in view than before. */
export function withRunsAdded({ from, ends }: Timetable, count: number): Timetable {
  const period = { from, to: ends.at(-1)! };
  const added = Array.from(
    { length: count },
    (_, nth) => from + Math.ceil((period.to - from) * goldenFraction(nth + 1)),
  );
  return { from, ends: inside(period, [...ends, ...added]), notes: [] };
}

/** Generated data is long enough for uneven runs. Frequent runs or small pages need only its start. */
function shortened({ settings, current, advised }: ReplayTask, { period, scale, step }: Dataset): TimeWindow {
  const { schedule, pageSize = Infinity } = settings;
  const wait = Math.max(current.holdBack, advised.holdBack ?? 0);
  const between = Math.min(schedule ? periodOf(schedule) : Infinity, pageSize * step);
  return {
    ...period,
    to: Math.min(period.to, Math.round(period.from + wait + Math.max(5 * scale, ENOUGH_RUNS * between))),
  };
}

/** A snapshot is stamped on its tick, and takes in an event of the same stamp. */
function snapshots({ from, to }: TimeWindow, schedule: Schedule, isGenerated: boolean): Timetable {
  const nextTick = runAfter(schedule);
  const nextEnd = (time: number): number => nextTick(time - 1) + 1;
  const period = { from, to: isGenerated ? to : nextEnd(to - 1) };
  return { from, ends: timesUpTo(period, nextEnd, periodOf(schedule)), notes: [] };
}

function timesUpTo({ from, to }: TimeWindow, next: (time: number) => number, between: number): number[] {
  checkLimit((to - from) / between, MAX_RUNS, 'runs', 'Choose a longer schedule or a shorter period.');
  const times: number[] = [];
  for (let time = next(from); time <= to; time = next(time)) times.push(time);
  return times;
}

/** They fall in every part of a bin: runs on the hour would hide the fault. */
function unevenTimes({ from, to }: TimeWindow, count: number): number[] {
  const spacing = (to - from) / count;
  const unit = [MINUTE, SECOND].find((length) => spacing >= 20 * length) ?? 1;
  return Array.from({ length: count }, (_, index) => {
    const units = Math.round((from + spacing * (index + 0.35 + 0.6 * goldenFraction(index + 1))) / unit);
    return (units % 5 === 0 ? units + 2 : units) * unit;
  });
}

function inside({ from, to }: TimeWindow, ends: readonly number[]): number[] {
  return [...new Set(ends)].filter((end) => from < end && end <= to).sort((a, b) => a - b);
}

/** An offset that is one row short shows only when a window, or the floor, falls just before a bin ends. */
function lastMomentsOfBins({ current }: ReplayTask, { period: { from }, step, scale }: Dataset): number[] {
  const start = DateTime.fromMillis(from + scale, { zone: 'utc' });
  const edges = [
    start.endOf('day'),
    ...(scale > DAY ? [start.endOf('week')] : []),
    ...(scale > WEEK ? [start.endOf('month'), start.plus({ months: 1 }).endOf('month')] : []),
  ].map((lastMoment) => lastMoment.toMillis() + 1);
  const lead = step >= 5 * SECOND ? Math.round(step / 5 / SECOND) * SECOND : Math.ceil(step / 5);
  const lastRow = Math.round(step) + lead;
  return edges.flatMap((edge) => [edge - lastRow, edge - lastRow + current.holdBack, edge - lead + current.holdBack]);
}

/** Just before the longest gap ends, and just after the stamp of the latest arrival. */
function worstMoments(channel: Channel): number[] {
  const { times, arrivals } = channel;
  const [gap, lateness] = [longestGap(channel), worstLateness(channel)];
  const afterGap = times.find((time, event) => time - times[event - 1]! === gap);
  const latest = lateness ? times.find((time, event) => arrivals![event]! - time === lateness) : undefined;
  return [...(afterGap === undefined ? [] : [afterGap]), ...(latest === undefined ? [] : [latest + 1])];
}
