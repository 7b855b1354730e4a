// One task's output as another's input: its events, and when each reaches the historian.
import type { Channel } from '../../align/channel';
import type { Delays } from '../../chains/upstream';
import type { Schedule } from '../../time/schedule';
import { type Trial, Verdict } from '../result';
import { windowEndAfter } from '../runs/timetable';
import type { Simulation } from '../simulation';

export interface Supplied {
  /** Named by its tag. */
  readonly channel: Channel;
  /** With the true values, where the task wrote others. */
  readonly mended?: Channel;
  /** The tags at the head of the chain that it is made from. None, where it is exported itself. */
  readonly sources: readonly Source[];
}

/** A value stamped t rests on this channel's events from t − `history` to t + `future`. */
export interface Source {
  readonly channel: Channel;
  readonly history: number;
  readonly future: number;
}

/** A run that starts at the same moment as the writer's does not see what that writes. */
const WRITING_TIME = 1;

/** An exported channel, whose events arrive when the runs of its task write them. */
export function timedBy(channel: Channel, schedule: Schedule, delays: Delays): Supplied {
  if (channel.arrivals) return { channel, sources: [] };
  const nextEnd = windowEndAfter(delays, schedule);
  let end = -Infinity;
  const arrivals = channel.times.map((time) => {
    if (end <= time + delays.holdBack) end = nextEnd(time + delays.holdBack);
    return end + delays.realtimeOffset + WRITING_TIME;
  });
  return { channel: { ...channel, arrivals }, sources: [] };
}

/** Nothing, unless the output is one column of numbers. */
export function writtenBy(simulation: Simulation, trial: Trial, output: string, tag: string): Supplied | undefined {
  const [series, ...more] = trial.series.filter((it) => it.output === output);
  if (!series || series.labels || more.length > 0) return undefined;
  const { times, written, truth, verdicts, runs } = series;
  const { history = 0, future = 0 } = series.reach;
  const rows = simulation.feed.all.times;
  // Near the ends of the data even a true value lacks some of its rows, and the next task could not tell.
  const [first, last] = [rows[0]! + history, rows.at(-1)! + simulation.step - future];
  const channelOf = (values: Float64Array): Channel => {
    const isEvent = (_: number, at: number): boolean =>
      !Number.isNaN(values[at]) && first <= times[at]! && times[at]! <= last;
    const arrivals = Float64Array.from(runs, (run) => trial.runs[run]!.time + WRITING_TIME);
    return {
      name: tag,
      times: times.filter(isEvent),
      values: values.filter(isEvent),
      arrivals: arrivals.filter(isEvent),
    };
  };
  const channel = channelOf(written);
  const isRight = (at: number): boolean => verdicts[at] === Verdict.right;
  const isFaulty = verdicts.some((_, at) => !isRight(at));
  return {
    channel,
    mended: isFaulty ? channelOf(truth.map((value, at) => (isRight(at) ? written[at]! : value))) : undefined,
    sources: sourcesOf(simulation).map((it) => ({ ...it, history: it.history + history, future: it.future + future })),
  };
}

/** Where a simulation's inputs come from, each named by its tag. */
export function sourcesOf({ task, feed, fed }: Simulation): Source[] {
  return feed.channels.flatMap((channel) => {
    const earlier = fed.supplies.get(channel.name)?.sources ?? [];
    const name = task.settings.channels?.get(channel.name) ?? channel.name;
    return earlier.length > 0 ? earlier : { channel: { ...channel, name }, history: 0, future: 0 };
  });
}
