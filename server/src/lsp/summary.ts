import { areOffsetsInDoubt } from '../advice/advise';
import { STATUS_LABELS } from '../advice/status';
import { isFiniteNeed, type Obstacle } from '../analysis/result';
import type { OffsetField, OffsetSummary, TaskSummary } from '../protocol';
import { SCHEMA } from '../task/schema';
import { formatDuration } from '../time/duration';
import type { CheckedDocument, TaskDocument } from './open-scripts';
import { lineOf, rangeOf } from './positions';

export function summaryOf({ document, result }: CheckedDocument): TaskSummary | undefined {
  if (result.kind === 'not-a-task') return undefined;
  const { uri } = document;
  if (result.kind !== 'task') {
    const cause = { message: result.message, range: rangeOf(document, { start: 0, end: 0 }) };
    return {
      uri,
      status: 'not-understood',
      statusLabel: STATUS_LABELS['not-understood'],
      cause,
      offsets: [],
      inputs: [],
      perRow: false,
    };
  }
  const { status, cause, advice, analysis, settings } = result;
  return {
    uri,
    status,
    statusLabel: STATUS_LABELS[status],
    cause: cause && { message: cause.message, range: rangeOf(document, cause.span) },
    offsets: offsetsOf({ document, task: result }),
    lag: { recorded: formatDuration(advice.lag.recorded), recommended: spelt(advice.lag.recommended) },
    inputs: [...new Set([...(settings.inputs ?? []), ...analysis.inputs.map(({ name }) => name)])],
    perRow: advice.calculation === 'per-row',
  };
}

export function offsetsOf(script: TaskDocument): OffsetSummary[] {
  return (['startOffset', 'holdBack'] as const).map((field) => {
    const recommended = spelt(script.task.advice.recommended[field]);
    const recorded = spelt(script.task.settings[field]);
    return {
      field,
      label: SCHEMA[field].label,
      recorded,
      recommended,
      answer: recommended ?? whyNoNumber(script, field),
    };
  });
}

function whyNoNumber({ document, task }: TaskDocument, field: OffsetField): string {
  if (areOffsetsInDoubt(task.unreadable)) return 'cannot tell until the settings are mended';
  if (task.analysis.outputs.length === 0) return 'cannot tell without an output';
  const { history, future } = task.analysis.needs;
  const isWindow = [history, future].some(
    (need) => need.kind !== 'unknown' && !(isFiniteNeed(need) && need.duration === 0),
  );
  if (task.advice.singleRow !== undefined && isWindow) return 'none can give this task a window';

  // The start offset covers both sides, so an open future leaves it without a number too.
  const sides = field === 'startOffset' ? [history, future] : [future, history];
  const obstacle: Obstacle | undefined = sides.flatMap((need) => (isFiniteNeed(need) ? [] : need.obstacles))[0];
  if (obstacle === undefined) return 'cannot tell';
  const verdict = obstacle.kind === 'unbounded' ? 'none is enough' : 'cannot tell';
  return `${verdict}, because of line ${lineOf(document, obstacle.span)}`;
}

function spelt(duration: number | undefined): string | undefined {
  return duration === undefined ? undefined : formatDuration(duration);
}
