import { areOffsetsInDoubt } from '../advice/advise';
import { withTrust } from '../advice/basis';
import { NO_MODE } from '../advice/conditions';
import { costsOf } from '../advice/cost';
import { withoutRounding } from '../advice/rounding';
import { headlineOf, STATUS_LABELS } from '../advice/status';
import { shortfallOf } from '../advice/worst-first';
import { isFiniteNeed, type Obstacle, obstaclesOfNeed } from '../analysis/result';
import { meterLagOf, realtimeNeededBy } from '../chains/lag';
import type { CheckedTask } from '../check/check-script';
import type { OffsetField, OffsetSummary, TaskSummary } from '../protocol';
import { adviceAsKept } from '../rules/shared/offset-changes';
import { SCHEMA } from '../task/schema';
import { formatDuration } from '../time/duration';
import { documentOfDefaults } from './diagnostics';
import type { CheckedDocument, TaskDocument } from './open-scripts';
import { lineOf, rangeOf } from './positions';

export function summaryOf({ document, result }: CheckedDocument): TaskSummary | undefined {
  if (result.kind === 'not-a-task') return undefined;
  const { uri } = document;
  if (result.kind !== 'task') {
    return {
      uri,
      status: 'not-understood',
      statusLabel: STATUS_LABELS['not-understood'],
      headline: STATUS_LABELS['not-understood'],
      basis: 'analysed',
      isAccepted: false,
      shortfall: 0,
      reason: result.message,
      offsets: [],
      inputs: [],
      perRow: false,
    };
  }
  const { status, basis, isAccepted, advice, analysis, settings } = result;
  const kept = withoutRounding(status, settings, adviceAsKept(result));
  const offsets = offsetsOf({ document, task: result });
  const { reason, cause } = explanationOf({ document, task: result }, offsets);
  return {
    uri,
    status,
    statusLabel: STATUS_LABELS[status],
    headline: headlineOf(result),
    basis,
    isAccepted,
    shortfall: shortfallOf(status, settings, kept),
    reason: withTrust(reason, result),
    cause,
    offsets,
    lag: { recorded: formatDuration(kept.lag.recorded), recommended: spelt(kept.lag.recommended) },
    realtimeOffset: realtimeOffsetOf(result),
    meterLag: spelt(meterLagOf(result, kept.lag.recommended)),
    costs: costsOf(result, kept.recommended),
    inputs: [...new Set([...(settings.inputs ?? []), ...analysis.inputs.map(({ name }) => name)])],
    perRow: advice.calculation === 'per-row',
  };
}

export function offsetsOf(script: TaskDocument): OffsetSummary[] {
  const needed = script.task.advice.recommended;
  const { status, settings } = script.task;
  const figures = adviceAsKept(script.task);
  const kept = figures.recommended;
  const enough = withoutRounding(status, settings, figures).recommended;
  return (['startOffset', 'holdBack'] as const).map((field) => {
    const recommended = spelt(kept[field]);
    const isWaived = field === 'holdBack' && (kept.holdBack ?? 0) < (needed.holdBack ?? 0);
    const recorded = spelt(settings[field]);
    const formula = script.task.outlook.formulas[field];
    return {
      field,
      label: SCHEMA[field].label,
      recorded,
      recommended,
      isEnough: enough[field] === kept[field] ? undefined : true,
      waived: isWaived ? spelt(needed.holdBack) : undefined,
      formula,
      answer: recommended ?? formula ?? whyNoNumber(script, field),
    };
  });
}

/** Each with where to look. */
export function placedConditions({ document, task }: TaskDocument): { unless: string }[] {
  return task.conditions.map((it) => ({
    unless: `${it.unless} (${it === task.unknownMode ? NO_MODE : `line ${lineOf(document, it.span)}`})`,
  }));
}

export function realtimeOffsetOf(task: CheckedTask): TaskSummary['realtimeOffset'] {
  const { realtimeOffset = 0 } = task.settings;
  const needed = realtimeNeededBy(task);
  return needed === realtimeOffset
    ? undefined
    : { recorded: formatDuration(realtimeOffset), recommended: spelt(needed) };
}

function explanationOf(
  { document, task }: TaskDocument,
  offsets: readonly OffsetSummary[],
): Partial<Pick<TaskSummary, 'reason' | 'cause'>> {
  const { cause, defaults } = task;
  if (cause?.inDefaults && defaults) {
    const { span, message } = cause.inDefaults;
    const file = documentOfDefaults(defaults);
    return {
      reason: `In pyproject.toml, line ${lineOf(file, span)}: ${message}`,
      cause: { uri: file.uri, range: rangeOf(file, span) },
    };
  }
  if (cause) return { reason: cause.message, cause: { uri: document.uri, range: rangeOf(document, cause.span) } };
  if (task.reason) return { reason: task.reason };
  const open = offsets.find(({ recommended }) => recommended === undefined);
  if (open) return { reason: `${open.label}: ${open.answer}.` };
  const [hint] = task.findings;
  if (hint) return { reason: hint.message };
  return task.basis === 'waived' ? {} : { reason: 'The offsets cover all that the script needs.' };
}

const NO_NUMBER: Readonly<Record<Obstacle['kind'], string>> = {
  unbounded: 'no value can make this right',
  'data-dependent': 'no figure yet',
  unknown: 'cannot tell',
};

function whyNoNumber({ document, task }: TaskDocument, field: OffsetField): string {
  if (areOffsetsInDoubt(task.unreadable))
    return `cannot tell until ${task.defaults?.problems.length ? 'pyproject.toml is' : 'the settings are'} corrected`;
  if (task.analysis.outputs.length === 0) return 'cannot tell without an output';
  const { history, future } = task.analysis.needs;
  const isWindow = [history, future].some(
    (need) => need.kind !== 'unknown' && !(isFiniteNeed(need) && need.duration === 0),
  );
  if (task.advice.singleRow !== undefined && isWindow) return 'cannot help a task that sees one row at a time';

  // The start offset covers both sides, so an open future leaves it without a number too.
  const sides = field === 'startOffset' ? [history, future] : [future, history];
  const obstacle: Obstacle | undefined = sides.flatMap(obstaclesOfNeed)[0];
  if (obstacle === undefined) return 'cannot tell';
  const verdict = NO_NUMBER[task.outlook.lacking.has(obstacle) ? 'data-dependent' : obstacle.kind];
  return `${verdict}, because of line ${lineOf(document, obstacle.span)}`;
}

function spelt(duration: number | undefined): string | undefined {
  return duration === undefined ? undefined : formatDuration(duration);
}
