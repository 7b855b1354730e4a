import { asCount, mayLackRows } from '../../domain/counts';
import { DATA_GAPS, mayHaveNoValue, NO_GAPS, withEdge } from '../../domain/gaps';
import { asOrigin, reachOfDifferences } from '../../domain/linear';
import { isOwnStamp } from '../../domain/meaning';
import { words } from '../../domain/names';
import { rowsLeftByFilter, unboundedHistory, wholeFrame } from '../../domain/obstacles';
import { constant, isNone } from '../../domain/plain';
import { dependsOnRows, NO_REACH, obstaclesOf, union } from '../../domain/reach';
import { fullReach } from '../../domain/rows';
import { combine, CONSTANT, gapless, mayBeUndefined, Signal } from '../../domain/signal';
import { longestSpan, regularStep, shortestSpan } from '../../domain/spacing';
import { markedAs } from '../../domain/term';
import { rowsTrimmed, type Timeline } from '../../domain/timeline';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf, tablesIn } from '../../machine/dependence';
import { itemsOf, opaque, tuple, type Value } from '../../machine/values';
import { SIDES } from '../../result';
import { mayHaveEmptyBins } from '../bins/binned-rows';
import { requireRows } from '../trouble/length-guards';
import { asStatistic, atRisk, riskOfStatistic } from '../trouble/risks';
import { SETTING } from '../trouble/unknown';
import { inTableOrder, overAllRows } from '../windows/windows';
import { statisticNamed } from './aggregations';

export const COUNTS = words('sum count nunique prod product any all nansum count_nonzero');

/** A number computed from every row that was read or, inside a group, from every row of that. `name` is pandas' for it. */
export function statisticOf(
  context: Context,
  site: Site,
  label: string,
  timeline: Timeline,
  signal: Signal,
  name = '',
): Signal {
  const step = { span: site.span, label, effect: 'covers every row that the run reads' };
  const obstacle = wholeFrame(
    site.span,
    `${label} covers every row that the run reads, so each run gets a different value.`,
    ['Long baseline'],
  );
  if (isUnknown(timeline)) return Signal.of({ reach: union(signal.reach, timeline.existence), gaps: signal.gaps });
  const reach = overAllRows(context, timeline, signal, SIDES, step, obstacle);
  // The clock, or a date, can leave a whole group with no rows.
  const bins = timeline.group && mayLackRows(timeline) ? timeline.group.bins : undefined;
  const mayBeEmpty =
    timeline.edges.mayBeEmpty || (bins && (timeline.edges.isDated || mayHaveEmptyBins(timeline, bins)));
  const own = mayBeEmpty && !COUNTS.has(name) ? DATA_GAPS : signal.gaps;
  // Outside a group, the offsets give every run a row that is clear of the edges.
  const isSparse = timeline.group ? mayHaveNoValue(own) : own.kind === 'data';
  const mayBeBlank =
    !COUNTS.has(name) && (isSparse || mayLackRows(timeline) || (statisticNamed(name).leastRows ?? 1) > 1);
  const gaps = withEdge(own, mayBeBlank ? 'some runs' : COUNTS.has(name) ? undefined : own.atEdge);
  if (timeline.group) return atRisk(Signal.of({ reach, gaps }), riskOfStatistic(site, name, signal));
  // Only a value among the readings cancels as an origin does. A NaN would blank the whole run, and a product swamp it.
  return statisticNamed(name).origin !== 'kept' ||
    mayBeBlank ||
    gaps.kind === 'data' ||
    mayBeUndefined(signal) ||
    SIDES.some((side) => fullReach(timeline, signal)[side].span > 0)
    ? Signal.of({ reach, gaps: withEdge(isSparse ? DATA_GAPS : NO_GAPS, gaps.atEdge) })
    : asOrigin(gapless(reach), NO_REACH, { isRunningTotal: false });
}

/** What an unknown call returned need not be a table at all, so a `mean()` of it need not cover the whole frame. */
export function isUnknown({ existence }: Timeline): boolean {
  return obstaclesOf(existence).some(({ kind }) => kind === 'unknown');
}

/** The value at a fixed position, counted from the top or, if negative, from the bottom. */
export function valueAtEdge(
  context: Context,
  site: Site,
  label: string,
  timeline: Timeline,
  signal: Signal,
  position: number,
): Value {
  const { meaning } = signal;

  const typical = typicalOfRun(
    context,
    site,
    label,
    timeline,
    signal,
    position < 0 ? -position : signal.reach.future.span > 0 ? position + 1 : 1,
  );
  if (typical) return typical;
  if (isUnknown(timeline) || context.hasOneRow)
    return opaque(Signal.of({ reach: union(signal.reach, timeline.existence), gaps: signal.gaps }));

  const isEarliest = inTableOrder(timeline, position >= 0, position < 0).history;
  const which = isEarliest ? 'first' : 'last';
  const step = { span: site.span, label, effect: `takes the ${which} row that the run reads` };
  const reason = `${label} counts from the ${which} row that the run reads, and that is a different row in each run.`;
  const obstacle = isEarliest
    ? unboundedHistory(site.span, reason, 'Use a fixed value, or the first of each day. Either changes the values.')
    : wholeFrame(site.span, reason);
  const isWholeGroup = timeline.id === timeline.group?.rows && rowsTrimmed(timeline) === timeline.group.trimmed;
  const isOutermost = isWholeGroup && (position === 0 || position === -1) && signal.gaps.kind === 'none';
  const sides = timeline.group && !isOutermost ? SIDES : ([isEarliest ? 'history' : 'future'] as const);
  const reach = overAllRows(context, timeline, signal, sides, step, obstacle);
  // A NaN would not cancel as an origin does: it would blank the whole run.
  const blankSides = signal.gaps.atEdge ? SIDES : sides;
  const isShortOfRows = blankSides.some((side) => reachOfDifferences(signal)[side].span > 0);
  if (
    timeline.group ||
    mayLackRows(timeline) ||
    isShortOfRows ||
    signal.gaps.atEdge === 'some runs' ||
    mayBeUndefined(signal)
  ) {
    const taken = Signal.of({ reach, gaps: mayLackRows(timeline) ? withEdge(signal.gaps, 'some runs') : signal.gaps });
    return opaque(isOwnStamp(meaning) || signal.term?.op === 'label' ? markedAs('label', taken) : taken);
  }

  const value = asOrigin(gapless(reach), NO_REACH, { isRunningTotal: false, of: signal });
  if (!isOwnStamp(meaning)) return opaque(value);
  const inward = position < 0 ? -position - 1 : position;
  const [near, far] = [shortestSpan(timeline, inward), longestSpan(timeline, inward)];
  const range = isEarliest ? { earliest: near, latest: far } : { earliest: -far, latest: -near };
  return opaque(
    value.restated({
      meaning: {
        kind: 'edge-stamp',
        timeline,
        end: isEarliest ? 'front' : 'back',
        ...range,
        grid: timeline.spacing.grid,
      },
    }),
  );
}

/** A test such as `notna()` is the same on every written row, but not on those at the edges, which a statistic sees. */
export function typicalValue({ meaning }: Signal): Value | undefined {
  if (meaning?.kind === 'steady') return SETTING;
  if (meaning?.kind !== 'uniform') return undefined;
  return meaning.value.kind === 'constant' && typeof meaning.value.value === 'boolean' ? undefined : meaning.value;
}

/** The value of a column that is the same on every row, where each run can be given `rows` of those that are clear of its edges. */
export function typicalOfRun(
  context: Context,
  site: Site,
  label: string,
  timeline: Timeline,
  signal: Signal,
  rows = 1,
): Value | undefined {
  const [value, { reach }] = [typicalValue(signal), signal];
  const spanned = Math.max(0, reach.history.span) + Math.max(0, reach.future.span);
  // No offset gives a run several rows of a group that it ends in.
  if (value === undefined || mayLackRows(timeline) || (spanned > 0 && timeline.group)) return undefined;
  const back = Math.max(1, Math.ceil(spanned / (regularStep(timeline) ?? Infinity)));
  if (spanned > 0) requireRows(context, site.span, timeline, back + rows - rowsTrimmed(timeline), label);
  return value;
}

export function lengthOfRows(context: Context, site: Site, timeline: Timeline): Value {
  const obstacle = context.ofCount(
    mayLackRows(timeline)
      ? rowsLeftByFilter(
          site.span,
          'This uses the number of rows that the filter leaves, which is different in each run.',
        )
      : wholeFrame(site.span, 'This uses the number of rows that the run reads, which is different in each run.'),
  );
  if (timeline.group) {
    const count = statisticOf(context, site, 'The number of rows', timeline, CONSTANT, 'count');
    return { ...opaque(asCount(count, timeline)), isPythonNumber: true };
  }
  return {
    kind: 'count',
    of: 'length',
    timeline,
    offset: 0,
    signal: asCount(gapless(context.obstruct(timeline.existence, obstacle)), timeline),
  };
}

/** A statistic of a chunk or of constants. */
export function summarise({ name, site }: Call, options: readonly Value[], values: Value): Value {
  const { meaning } = signalOf(values);
  const numbers = meaning?.kind === 'vector' && options.length === 0 ? meaning.numbers : undefined;
  if (numbers?.length && name === 'sum') return constant(numbers.reduce((sum, number) => sum + number, 0));
  if (numbers?.length && (name === 'max' || name === 'min')) return constant(Math[name](...numbers));
  const result = combine([signalOf(values), signalOf(tuple(options.filter((option) => !isNone(option))))]);
  return opaque(dependsOnRows(result.reach) ? asStatistic(site, name, result) : result);
}

/** The function applied to something other than a table: one window's chunk, or constants. */
export function ofChunk(call: Call, values: Value): Value {
  const others = call.unread();
  if (tablesIn([values, ...others]).length > 0)
    call.refuse(`windowlint cannot follow ${call.name}() with these arguments.`);
  return itemsOf(values) ? opaque(combine([signalOf(tuple([values, ...others]))])) : summarise(call, others, values);
}
