import { type Analysis, isFiniteNeed, namesOf, type NameUse, type Need } from '../analysis/result';
import { longestWait, NO_UPSTREAM } from '../chains/upstream';
import { gapOf } from '../task/gaps';
import { type Field, SCHEMA } from '../task/schema';
import { type Calculation, type TaskSettings, usesFunctions } from '../task/settings';

/** What to enter in Stream. */
export interface Advice {
  readonly recommended: Offsets;
  /** How far behind now the newest value is: realtime offset + hold-back. */
  readonly lag: { readonly recorded: number; readonly recommended: number | undefined };
  /** As recorded, or else as the script shows. */
  readonly calculation: Calculation;
  /** Why the script only ever sees one row, if so. Stream then ignores the hold-back. */
  readonly singleRow?: SingleRow;
  /** Those whose values reach what the task writes. */
  readonly inputs: readonly NameUse[];
  /** The inputs whose newest rows wait for their next event. */
  readonly interpolated: readonly NameUse[];
  /** Those of them that have no `max-gap`. */
  readonly withoutGap: readonly NameUse[];
  /** The one of them that has the longest. */
  readonly slowest?: NameUse & { readonly gap: number };
  /** The future that it adds to the script's own, or 0 if there is none or the task takes no hold-back. */
  readonly alignmentFuture: number;
}

export type SingleRow = 'snapshot' | 'per-row' | 'none';

/** An offset is `undefined` where no number is known to be right. */
export interface Offsets {
  readonly startOffset: number | undefined;
  readonly holdBack: number | undefined;
}

/** Why the hold-back can do nothing. Each is a whole sentence. */
export const WHY_SINGLE_ROW: Readonly<Record<SingleRow, string>> = {
  snapshot: 'Snapshot mode makes one row for each run, with the time of that run as its timestamp.',
  'per-row': 'A per-row calculation gets one row at a time.',
  none: 'A task with no calculation copies each row as it is.',
};

const NO_NUMBERS: Offsets = { startOffset: undefined, holdBack: undefined };

/** Where an export shows the longest gap or the worst lateness, pass it in `settings`. */
export function advise(
  analysis: Analysis,
  settings: TaskSettings,
  unreadable: Iterable<Field> = [],
  upstream = NO_UPSTREAM,
): Advice {
  const calculation = settings.calculation ?? (analysis.perRow ? 'per-row' : 'dataframe');
  const singleRow = calculation === 'dataframe' ? (settings.mode === 'snapshot' ? 'snapshot' : undefined) : calculation;
  const inputs = calculation === 'none' ? copiedInputs(analysis, settings) : analysis.inputs;
  const interpolated = inputs.filter(({ name }) => isInterpolated(name, settings));
  const waits = interpolated.map((input) => ({ ...input, gap: gapOf(settings.maxGap, input.name) ?? 0 }));
  const withoutGap = waits.filter(({ gap }) => gap === 0);
  const [slowest] = waits.filter(({ gap }) => gap > 0).sort((a, b) => b.gap - a.gap);
  const alignmentFuture = slowest && singleRow === undefined ? slowest.gap : 0;

  let recommended = singleRow ? singleRowOffsets(analysis, singleRow) : windowedOffsets(analysis, alignmentFuture);
  if (areOffsetsInDoubt(unreadable)) recommended = NO_NUMBERS;

  const realtime = settings.realtimeOffset ?? 0;
  const lag = {
    recorded: realtime + (singleRow ? 0 : (settings.holdBack ?? 0)),
    recommended:
      recommended.holdBack === undefined
        ? undefined
        : Math.max(realtime, settings.maxLateness ?? 0, longestWait(upstream)) + recommended.holdBack,
  };
  return { recommended, lag, calculation, singleRow, inputs, interpolated, withoutGap, slowest, alignmentFuture };
}

/** Whether a setting that the offsets depend on could not be read. */
export function areOffsetsInDoubt(unreadable: Iterable<Field>): boolean {
  return [...unreadable].some((field) => SCHEMA[field].shapes !== undefined);
}

/** Whether the script was analysed without a setting that the author meant it to have. */
export function isReachInDoubt(unreadable: Iterable<Field>): boolean {
  return [...unreadable].some((field) => SCHEMA[field].shapes === 'reach');
}

export function hasNumbers({ recommended }: Pick<Advice, 'recommended'>): boolean {
  return recommended.startOffset !== undefined && recommended.holdBack !== undefined;
}

/** The least start offset whose `lookBackOf` covers the history. */
export function startOffsetFor(history: number, holdBack: number): number {
  return history === 0 ? 0 : history + holdBack;
}

function windowedOffsets({ needs: { history, future } }: Analysis, alignmentFuture: number): Offsets {
  const holdBack = isFiniteNeed(future) ? future.duration + alignmentFuture : undefined;
  if (!isFiniteNeed(history)) return { startOffset: undefined, holdBack };
  if (holdBack === undefined) return { startOffset: history.duration === 0 ? 0 : undefined, holdBack };
  return { startOffset: startOffsetFor(history.duration, holdBack), holdBack };
}

/** No offset gives such a task a window. Code that is passed plain numbers has none, even where it is not understood. */
function singleRowOffsets({ needs }: Analysis, singleRow: SingleRow): Offsets {
  const isWindowless = (need: Need): boolean =>
    isFiniteNeed(need)
      ? need.duration === 0
      : singleRow === 'per-row' && need.obstacles.every(({ cause }) => cause === 'unknown-window');
  const isRight = singleRow === 'none' || (isWindowless(needs.history) && isWindowless(needs.future));
  return isRight ? { startOffset: 0, holdBack: 0 } : NO_NUMBERS;
}

/** A task with no calculation has no code to name its inputs, and has at least one. */
function copiedInputs(analysis: Analysis, { inputs, channels, functions }: TaskSettings): NameUse[] {
  const named = new Set(
    inputs ?? [...namesOf(analysis.inputs), ...(channels?.keys() ?? []), ...(functions?.keys() ?? [])],
  );
  return (named.size > 0 ? [...named] : ['x1']).map(
    (name) => analysis.inputs.find((it) => it.name === name) ?? { name, span: { start: 0, end: 1 } },
  );
}

/** A lone key has an event on every row. Several keys are each sampled onto the others' stamps. */
function isInterpolated(input: string, { mode, keys, functions }: TaskSettings): boolean {
  if (!usesFunctions(mode)) return false;
  if (mode === 'keys' && keys?.length === 1 && keys[0] === input) return false;
  return functions?.get(input) !== 'discrete';
}
