// What each cause of a wrong value means, and which setting prevents it.
import { WHY_SINGLE_ROW } from '../advice/advise';
import { isFiniteNeed, type SideName } from '../analysis/result';
import { formatDuration } from '../time/duration';
import type { Cause, CauseFound, Offsets } from './result';
import { latenessOf, lineOf, type ReplayTask } from './task';

const SIDE_OFFSETS = {
  history: { field: 'startOffset', label: 'start offset' },
  future: { field: 'holdBack', label: 'output hold-back' },
} as const;

export function describeCause(task: ReplayTask, offsets: Offsets, cause: Cause): Pick<CauseFound, 'reason' | 'cure'> {
  switch (cause) {
    case 'history':
      return {
        reason: "The script's window began before the run's reading did.",
        cure: windowCure(task, offsets, cause),
      };
    case 'future':
      return { reason: "The script's window was not over when the run ended.", cure: windowCure(task, offsets, cause) };
    case 'held':
      return {
        reason: 'An Interpolated channel was held at the end of the run, before its next event.',
        cure: heldCure(task),
      };
    case 'late': {
      const lateness = formatDuration(latenessOf(task.channels ?? []));
      return {
        reason: `An event arrived after the run; the worst lateness is ${lateness}.`,
        cure: `Set the realtime offset to ${formatDuration(task.advised.realtimeOffset)}.`,
      };
    }
  }
}

function windowCure(task: ReplayTask, offsets: Offsets, side: SideName): string {
  const { singleRow } = task.advice;
  if (singleRow) return `No offset helps. ${WHY_SINGLE_ROW[singleRow]} A window needs a mode that reads history.`;

  const { field, label } = SIDE_OFFSETS[side];
  const need = task.analysis.needs[side];
  if (!isFiniteNeed(need)) {
    const [obstacle] = need.obstacles;
    const verdict = need.kind === 'unbounded' ? `No ${label} is enough.` : `The ${label} it needs is not known.`;
    return obstacle ? `${verdict} Line ${lineOf(task, obstacle.span)}: ${obstacle.reason} ${obstacle.advice}` : verdict;
  }
  const advised = task.advised[field] ?? need.duration;
  if (advised > offsets[field]) return `Set the ${label} to ${formatDuration(advised)}.`;
  return `The ${label} has to be longer than was worked out from the script. Measure it.`;
}

function heldCure({ advice, advised, settings }: ReplayTask): string {
  const names = advice.interpolated.map(({ name }) => name).join(', ');
  const discrete = `make ${names || 'the channel'} Discrete`;
  if (advice.singleRow) return `Stream ignores the hold-back of this task, so ${discrete}.`;
  const gap = `the longest gap between events, ${formatDuration(settings.maxGap ?? 0)}`;
  if (advised.holdBack === undefined) return `Add ${gap}, to the output hold-back, or ${discrete}.`;
  return `Set the output hold-back to ${formatDuration(advised.holdBack)}, which covers ${gap}; or ${discrete}.`;
}
