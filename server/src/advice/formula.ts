// What can be said of the offsets while they have no number.
import { amountOf, coverOf, covers, longestOf, plus } from '../analysis/amounts';
import {
  type Amount,
  type Analysis,
  GAP,
  isFiniteNeed,
  type Need,
  type Needs,
  type Obstacle,
  ROW,
  SIDES,
  obstaclesIn,
} from '../analysis/result';
import type { Field } from '../task/schema';
import type { TaskSettings } from '../task/settings';
import { counted } from '../text/count';
import { formatDuration } from '../time/duration';
import { MINUTE } from '../time/units';
import { type Advice, areOffsetsInDoubt, hasNumbers, type Offsets } from './advise';

export type Spacing = NonNullable<Obstacle['settings']>[number];

export interface Outlook {
  /** For each offset that has no number and does have a formula: `1h + 11 rows`. */
  readonly formulas: { readonly [Field in keyof Offsets]?: string };
  /** For a side that is nothing but a count of rows. */
  readonly rows: { readonly history?: number; readonly future?: number };
  readonly rowsByOutput: ReadonlyMap<string, Outlook['rows']>;
  /** Those that would end if the spacing of the rows were recorded. */
  readonly lacking: ReadonlySet<Obstacle>;
  /** There is no other obstacle. */
  readonly isOnlyLacking?: boolean;
  /** What the formulas come to with a row every `EXAMPLE_SPACING`, if they count nothing but rows. */
  readonly example?: Offsets;
}

export const EXAMPLE_SPACING = 5 * MINUTE;

export const NO_OUTLOOK: Outlook = { formulas: {}, rows: {}, rowsByOutput: new Map(), lacking: new Set() };

/** The script is analysed again with a spacing, so that nothing is asked for, or promised, that would not come true. */
export function outlookOf(
  { analysis, advice, settings }: { analysis: Analysis; advice: Advice; settings: TaskSettings },
  unreadable: ReadonlySet<Field>,
  analyseWith: (settings: TaskSettings) => Analysis,
): Outlook {
  if (hasNumbers(advice) || advice.singleRow || areOffsetsInDoubt(unreadable)) return NO_OUTLOOK;
  // A second try would be as slow.
  if (analysis.isCutShort) return NO_OUTLOOK;
  const open = obstaclesIn(analysis.outputs);
  const [spacing] = settingsThatApply(settings);
  // A script may work out its window from the timestamps, which can be followed only on a grid.
  const mayNeedGrid = spacing === 'interval' && open.length > 0 && open.every(({ cause }) => cause !== 'syntax-error');
  if (!mayNeedGrid && !open.some(isUpToData)) return NO_OUTLOOK;
  const spaced = spacing && analyseWith({ ...settings, ...changeFor(spacing, EXAMPLE_SPACING) });
  const left = spaced ? obstaclesIn(spaced.outputs) : open;
  const stillOpen = new Set(left.map(({ span }) => span.start));
  const isGridEnough = mayNeedGrid && left.every(isUpToData);
  const lacking = new Set(
    open.filter((it) => {
      if (it.settings) return spacing && it.settings.includes(spacing);
      return !stillOpen.has(it.span.start) && (isUpToData(it) || isGridEnough);
    }),
  );

  const [history, future] = SIDES.map((side) =>
    analysis.outputs.every((it, at) => amountsOf(it[side], spaced?.outputs[at]?.[side]))
      ? amountsOf(analysis.needs[side], spaced?.needs[side])
      : undefined,
  );
  const holdBack = future?.map((it) => ({ ...it, span: Math.max(0, it.span) + advice.alignmentFuture }));
  const startOffset = history && holdBack && longestOf(history.flatMap((a) => holdBack.map((b) => plus(a, b))));
  const { recommended } = advice;
  // Spelt out twice, a long hold-back would bury the history.
  const isBrief = !holdBack || (holdBack.length === 1 && holdBack.every(isOfRows));
  const start = isBrief ? inWords(startOffset) : history && `${inWords([coverOf(history)])} + the hold-back`;
  const isCountable = startOffset?.every(isOfRows);
  return {
    formulas: {
      startOffset: recommended.startOffset === undefined ? start : undefined,
      holdBack: recommended.holdBack === undefined ? inWords(holdBack) : undefined,
    },
    rows: rowsOf(analysis.needs, spaced?.needs),
    rowsByOutput: new Map(analysis.outputs.map((it, at) => [it.name, rowsOf(it, spaced?.outputs[at])])),
    lacking,
    isOnlyLacking: open.every((it) => lacking.has(it)),
    example:
      isCountable && startOffset && holdBack
        ? { startOffset: recommended.startOffset ?? inExample(startOffset), holdBack: inExample(holdBack) }
        : undefined,
  };
}

/** Those that are not yet recorded, and that the task's mode can have. */
function settingsThatApply({ mode, interval, maxGap }: TaskSettings): Spacing[] {
  if (mode === 'interval') return interval === undefined ? ['interval'] : [];
  if (maxGap !== undefined) return [];
  return mode === undefined ? ['interval', 'max-gap'] : ['max-gap'];
}

export function changeFor(spacing: Spacing, duration: number): Pick<TaskSettings, 'mode' | 'interval' | 'maxGap'> {
  return spacing === 'interval' ? { mode: 'interval', interval: duration } : { maxGap: duration };
}

/** `1h + 11 rows`. A choice of lengths that would be hard to read is given as one that covers them. */
export function inWords(amounts: readonly Amount[] | undefined): string | undefined {
  if (!amounts) return undefined;
  if (amounts.length === 2 && amounts.every(isOfRows)) return `the longer of ${amounts.map(sumOf).join(' and ')}`;
  return sumOf(coverOf(amounts));
}

function sumOf({ span, counts }: Amount): string {
  const parts = Object.entries(counts).map(([unit, count]) =>
    unit === ROW ? counted(count, 'row') : count === 1 ? unit : `${count} × ${unit}`,
  );
  return [...(span > 0 || parts.length === 0 ? [formatDuration(Math.max(0, span))] : []), ...parts].join(' + ');
}

function inExample(amounts: readonly Amount[]): number {
  const shown = amounts.length > 2 ? [coverOf(amounts)] : amounts;
  return Math.max(...shown.map((it) => withExampleSpacing(it).span));
}

function isUpToData({ kind }: Obstacle): boolean {
  return kind === 'data-dependent';
}

/**
 * A step with no number may hide what else it needs, and rows that the clock picks out can be further apart than Stream's.
 * So a formula stands only if it covers what the script needs once it has a spacing.
 */
function amountsOf(need: Need, spaced: Need | undefined): readonly Amount[] | undefined {
  if (isFiniteNeed(need)) return [{ span: need.duration, counts: {} }];
  const { formula } = need;
  if (!formula || !spaced) return formula;
  const needed = isFiniteNeed(spaced) ? [{ span: spaced.least, counts: {} }] : spaced.formula;
  return needed?.every((it) => formula.some((own) => mayCover(own, it))) ? formula : undefined;
}

function mayCover(own: Amount, spaced: Amount): boolean {
  // A number counts a gap twice, once for an empty bin to exist and once to fill it. One gap serves both.
  const [promised, needed] = [plus(own, amountOf(GAP, own.counts[GAP] ?? 0)), spaced].map(withExampleSpacing);
  // A spell that the spacing has turned into a number is as long as it needs to be.
  const hasOpenLength = Object.keys(promised!.counts).some((unit) => !(unit in needed!.counts));
  return hasOpenLength || covers(promised!, needed!);
}

function withExampleSpacing({ span, counts: { [ROW]: rows = 0, [GAP]: gaps = 0, ...counts } }: Amount): Amount {
  return { span: Math.max(0, span) + (rows + gaps) * EXAMPLE_SPACING, counts };
}

export function isOfRows({ counts }: Amount): boolean {
  return Object.keys(counts).every((unit) => unit === ROW);
}

function rowsOf(needs: Needs, spaced: Needs | undefined): Outlook['rows'] {
  const [history, future] = SIDES.map((side) => {
    const [only, another] = amountsOf(needs[side], spaced?.[side]) ?? [];
    return only && !another && only.span <= 0 && isOfRows(only) ? only.counts[ROW] : undefined;
  });
  return { history, future };
}
