// What the three formats of `report` say of each task and each chain.
import { hasNumbers } from '../../../advice/advise';
import { NO_MODE } from '../../../advice/conditions';
import { withTrust } from '../../../advice/basis';
import { type Status, STATUSES } from '../../../advice/status';
import { shortfallOf, worstFirst } from '../../../advice/worst-first';
import { formatDuration } from '../../../time/duration';
import type { Outcome, TaskOutcome } from '../../checking/file-outcome';

export interface Step {
  readonly path: string;
  /** Absent for a task that was not asked for. */
  readonly task?: TaskOutcome;
  /** Both count from 1. `step` is the place in the order to recompute. */
  readonly chain: number;
  readonly step: number;
  readonly writers: readonly string[];
  readonly isInCycle: boolean;
}

export function worstTasksFirst({ tasks }: Outcome): TaskOutcome[] {
  return tasks
    .map((task) => ({ ...task, shortfall: shortfallOf(task.status, task.settings, task.listed) }))
    .toSorted(worstFirst);
}

/** Those that have a task in the report. */
export function chainsOf({ tasks, links }: Outcome): Step[][] {
  if (!links) return [];
  const byPath = new Map(tasks.map((task) => [task.path, task]));
  return links
    .groups()
    .filter((paths) => paths.some((path) => byPath.has(path)))
    .map((paths, chain) =>
      paths.map((path, step) => ({
        path,
        task: byPath.get(path),
        chain: chain + 1,
        step: step + 1,
        writers: links.writersOf(path),
        isInCycle: links.cycleOf(path) !== undefined,
      })),
    );
}

export function stepsByPath(chains: readonly (readonly Step[])[]): Map<string, Step> {
  return new Map(chains.flat().map((step) => [step.path, step]));
}

export function countsByStatus(tasks: readonly TaskOutcome[]): [Status, number][] {
  return STATUSES.flatMap((status) => {
    const { length } = tasks.filter((task) => task.status === status);
    return length > 0 ? [[status, length] as [Status, number]] : [];
  });
}

/** Each is `recorded → recommended` where the two differ. */
export function figuresOf({
  settings,
  listed,
  formulas,
  realtimeNeeded,
}: TaskOutcome): Record<'startOffset' | 'holdBack' | 'realtimeOffset' | 'lag', string> {
  return {
    startOffset: change(settings.startOffset, listed.recommended.startOffset, formulas.startOffset),
    holdBack: change(settings.holdBack, listed.recommended.holdBack, formulas.holdBack),
    realtimeOffset: change(settings.realtimeOffset, realtimeNeeded),
    lag: change(listed.lag.recorded, realtimeNeeded === undefined ? undefined : listed.lag.recommended),
  };
}

export function reasonOf(task: TaskOutcome): string {
  return withTrust(task.reason, task);
}

/** What follows "right unless". That cannot be said of a task with no number. */
export function troublesOf({ conditions, advice }: TaskOutcome): string[] {
  return hasNumbers(advice)
    ? conditions.map(({ unless, line, isUnknownMode }) => `${unless} (${isUnknownMode ? NO_MODE : `line ${line}`})`)
    : [];
}

export function show(duration: number | undefined, otherwise: string): string {
  return duration === undefined ? otherwise : formatDuration(duration);
}

function change(recorded: number | undefined, recommended: number | undefined, formula = '?'): string {
  return (recorded ?? 0) === recommended
    ? show(recommended, '')
    : `${show(recorded, 'none')} → ${show(recommended, formula)}`;
}
