// What each cause of a wrong value means, and which setting prevents it.
import { startOffsetFor, WHY_SINGLE_ROW } from '../../advice/advise';
import { worstLateness } from '../../align/channel';
import { isFiniteNeed, type SideName } from '../../analysis/result';
import { formatDuration } from '../../time/duration';
import type { Cause, CauseFound, Offsets } from '../result';
import { latenessOf, lineOf, type ReplayTask } from '../task/prepare-task';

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
    case 'sums':
      return {
        reason:
          "pandas' running sums are spoilt here, as they are after a huge reading, a blank or a spell with no change. " +
          'Even the single run over all the data, which gives the true values, cannot be trusted.',
        cure: 'No offset cures this. Drop wild readings first, or work out each window afresh with rolling(…).apply(…).',
      };
    case 'upstream':
      return {
        reason: 'A task that feeds this one wrote wrong values, or left some out.',
        cure: 'Mend the upstream tasks first, starting at the meter.',
      };
    case 'late': {
      const lateness = latenessOf(task.channels ?? []);
      const latest = task.channels?.find((channel) => worstLateness(channel) === lateness);
      const writer = task.upstream.feeds.find(({ input }) => input === latest?.name)?.supply.name;
      return {
        reason: writer
          ? `The run came before ${writer} had written the values that it reads.`
          : `An event arrived after the run; the worst lateness is ${formatDuration(lateness)}.`,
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
  const advised = side === 'history' ? startOffsetFor(need.duration, offsets.holdBack) : task.advised.holdBack!;
  if (advised <= offsets[field]) {
    return `On this data the script needs a longer ${label} than was worked out from its code. Measure it.`;
  }
  const { holdBack = offsets.holdBack, startOffset = advised } = task.advised;
  if (side === 'future' || holdBack === offsets.holdBack) return `Set the ${label} to ${formatDuration(advised)}.`;
  return `Set the ${label} to ${formatDuration(startOffset)}, and the output hold-back to ${formatDuration(holdBack)}.`;
}

function heldCure({ advice, advised, settings }: ReplayTask): string {
  const names = advice.interpolated.map(({ name }) => name).join(', ');
  const discrete = `make ${names || 'the channel'} Discrete`;
  if (advice.singleRow) return `Stream ignores the hold-back of this task, so ${discrete}.`;
  if (settings.maxGap === undefined) return `Record max-gap, so that the hold-back covers it, or ${discrete}.`;
  const gap = `the longest gap between events, ${formatDuration(settings.maxGap)}`;
  if (advised.holdBack === undefined) return `Add ${gap}, to the output hold-back, or ${discrete}.`;
  return `Set the output hold-back to ${formatDuration(advised.holdBack)}, which covers ${gap}; or ${discrete}.`;
}
