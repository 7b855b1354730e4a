import type { Task } from '../rules/rule';
import { longestBetweenRuns } from '../time/runs';
import { isWaitSettled, longestWait } from './upstream';

/** What is recorded, or more if late events or upstream tasks ask for it. A cycle or a missing schedule leaves no number. */
export function realtimeNeededBy({ settings, upstream }: Task): number | undefined {
  const { realtimeOffset = 0, maxLateness = 0 } = settings;
  const untimed = upstream.feeds.filter(({ supply }) => supply.betweenRuns === undefined);
  if (upstream.cycle || (untimed.length > 0 && realtimeOffset <= longestWait({ feeds: untimed }))) return undefined;
  return Math.max(realtimeOffset, maxLateness, longestWait(upstream));
}

/** Values keep the meter's timestamps all along a chain, so the last task's lag holds all the others'. It grows until the next run. */
export function meterLagOf(task: Task, lag: number | undefined): number | undefined {
  const { schedule } = task.settings;
  if (lag === undefined || !schedule || !isWaitSettled(task.upstream)) return undefined;
  return lag + longestBetweenRuns(schedule);
}
