// When the simulated runs happen.
import { DateTime } from 'luxon';
import { type Channel, longestGap, type TimeWindow, worstLateness } from '../align/channel';
import { formatDuration } from '../time/duration';
import { DAY, MINUTE, SECOND, WEEK } from '../time/units';
import { checkLimit, MAX_RUNS } from './limits';
import { goldenFraction } from './random';
import type { ReplayTask } from './task';

/** Every set of offsets is tried on the same window ends. A run fires one realtime offset after its window ends. */
export interface Timetable {
  /** Where the first window starts. */
  readonly from: number;
  readonly ends: readonly number[];
  readonly note?: string;
}

export interface Period extends TimeWindow {
  /** The mean time between rows, and the length of the script's window. */
  readonly step: number;
  readonly scale: number;
}

const UNSCHEDULED_RUNS = { fewest: 32, most: 200 };
/** On generated data, more runs than this show nothing new. */
const ENOUGH_RUNS = 500;
const LONGEST_STRIDE = 200;

/** A schedule that was asked for is kept whole, even on generated data. */
export function makeTimetable(task: ReplayTask, period: Period, isScheduleAskedFor: boolean): Timetable {
  const { mode, schedule, pageSize = Infinity } = task.settings;
  const isGenerated = task.channels === undefined;
  if (mode === 'snapshot' && schedule) return snapshots(period, schedule, isGenerated);

  const wait = Math.max(task.current.holdBack, task.advised.holdBack ?? 0);
  const enough = Math.max(2 * period.scale, ENOUGH_RUNS * Math.min(schedule ?? Infinity, pageSize * period.step));
  const to = isGenerated ? Math.min(period.to, period.from + wait + enough) : period.to;
  if (schedule === undefined) return unscheduled(task, { ...period, to });

  const mayThin = isGenerated && !isScheduleAskedFor;
  const stride = mayThin ? Math.floor((to - period.from) / schedule / ENOUGH_RUNS) : 1;
  if (stride <= 1 || stride > LONGEST_STRIDE) return scheduled(task, { ...period, to }, schedule, 1);
  const note = `Only one run in ${stride} of the ${formatDuration(schedule)} schedule was replayed, as the window is long.`;
  return { ...scheduled(task, { ...period, to }, schedule, stride), note };
}

/** More runs, unevenly spaced. Each value is then written with no more of its window in view than before. */
export function withRunsAdded(timetable: Timetable, count: number): Timetable {
  const { from, ends } = timetable;
  const length = ends.at(-1)! - from;
  const added = Array.from({ length: count }, (_, index) => from + Math.ceil(length * goldenFraction(index + 1)));
  return { from, ends: [...new Set([...ends, ...added])].sort((a, b) => a - b) };
}

/** A run starts a moment after the clock's tick, so a row stamped on the tick is already there. */
function scheduled({ current }: ReplayTask, { from, to }: TimeWindow, schedule: number, stride: number): Timetable {
  const phase = Math.min(SECOND, Math.ceil(schedule / 10)) - current.realtimeOffset;
  const first = (Math.floor((from - phase) / schedule) + 1) * schedule + phase;
  return { from, ends: ticks(first, to, schedule * stride).map((end) => Math.min(end, to)) };
}

/** A snapshot is stamped on its tick, and takes in an event of the same stamp. */
function snapshots({ from, to }: TimeWindow, schedule: number, isGenerated: boolean): Timetable {
  const first = Math.ceil(from / schedule) * schedule + 1;
  const last = isGenerated ? Math.min(to - schedule, first + ENOUGH_RUNS * schedule) : to;
  return { from: first - schedule, ends: ticks(first, last, schedule) };
}

/** Up to the first that is at or after `last`. */
function ticks(first: number, last: number, spacing: number): number[] {
  const count = Math.max(0, Math.ceil((last - first) / spacing)) + 1;
  checkLimit(count, MAX_RUNS, 'runs', 'Choose a longer schedule or a shorter period.');
  return Array.from({ length: count }, (_, index) => first + index * spacing);
}

/** Unevenly spaced, so that they fall in every part of a bin: runs on the hour would hide the fault. */
function unscheduled(task: ReplayTask, period: Period): Timetable {
  const { from, to, scale } = period;
  const { fewest, most } = UNSCHEDULED_RUNS;
  const count = task.channels ? Math.min(Math.max(Math.floor((to - from) / scale), fewest), most) : fewest;
  const spacing = (to - from) / count;
  const unit = [MINUTE, SECOND].find((length) => spacing >= 20 * length) ?? 1;
  const uneven = Array.from({ length: count }, (_, index) => {
    const units = Math.round((from + spacing * (index + 0.35 + 0.6 * goldenFraction(index + 1))) / unit);
    return (units % 5 === 0 ? units + 2 : units) * unit;
  });
  const telling = [...lastMomentsOfBins(task, period), ...(task.channels ?? []).flatMap(worstMoments)];
  const ends = [...uneven, ...telling].filter((end) => from < end && end < to);
  return { from, ends: [...new Set(task.channels ? [...ends, to] : ends)].sort((a, b) => a - b) };
}

/** An offset that is one row short shows only when a window, or the floor, falls just before a bin ends. */
function lastMomentsOfBins({ current }: ReplayTask, { from, step, scale }: Period): number[] {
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
