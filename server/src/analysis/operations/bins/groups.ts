// Work done inside each group of a `groupby`, with the result put back on the table's own rows.
import { mayEndEmpty, mayInterleave, type Bins } from '../../domain/bins';
import { DATA_GAPS, eitherGaps, mayHaveNoValue, NO_GAPS, thinnedGaps, withEdge } from '../../domain/gaps';
import { heldWith } from '../../domain/held-as';
import { mapReach, reachOfDifferences } from '../../domain/linear';
import { textOf } from '../../domain/plain';
import { POSITIVE, withTies } from '../../domain/range';
import { union, unionOf } from '../../domain/reach';
import { mapSignals, single, wholeSignal, type Column, type Rows } from '../../domain/rows';
import { BLANK, factorOf, gapless, Signal, type Facts } from '../../domain/signal';
import { withCycle } from '../../domain/spacing';
import { termOf } from '../../domain/term';
import { rowsTrimmed, type Timeline } from '../../domain/timeline';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { itemsOf, tuple, type Table, type Value } from '../../machine/values';
import { SIDES } from '../../result';
import { isNumeric } from '../loops/mapping-rows';
import { signalOn } from '../pairing/alignment';
import { cycleOf, subdivided } from '../stamps/clock-patterns';
import type { Aggregator, Statistic } from '../statistics/aggregations';
import { PICKS_ONE } from '../statistics/aggregations';
import { statisticOf, valueAtEdge } from '../statistics/whole-run';
import { raisesIfNoRows, raisesOnBlanks } from '../trouble/failures';
import { aggregated } from '../windows/window-object';
import { drifted, mayHoldFewer } from './binned-rows';
import { runLength } from './run-lengths';

export interface Grouping {
  /** The call that made the groups. */
  readonly origin: Call;
  /** Every group lies within one of these. */
  readonly bins?: Bins | undefined;
  /** The keys other than the one that gave the bins. */
  readonly keys: readonly Column[];
  /** One key is a running count, so that each group is a stretch of consecutive rows. */
  readonly isRun: boolean;
}

export function isRunLabel({ linear }: Signal): boolean {
  return [...(linear?.origins.keys() ?? [])].some(({ isRunningTotal }) => isRunningTotal);
}

export function shiftsNumberedBy({ meaning }: Signal): Bins | undefined {
  return meaning?.kind === 'bin-number' ? meaning.bins : undefined;
}

/** The mask of a key that is its running count, give or take constants. No other key is sure never to come back to a value. */
export function startsOfRuns(key: Signal, { existence }: Timeline): Signal | undefined {
  const [origin, another] = key.linear?.origins.keys() ?? [];
  const mask = origin?.isRunningTotal && !another && key.gaps.kind === 'none' ? origin.of : undefined;
  // A count of rows that were out of order reaches both ways.
  if (!mask || SIDES.every((side) => key.reach[side].obstacles.length > 0)) return undefined;
  const own = union(mask.reach, existence);
  const isCount = (part: Signal): boolean => {
    const varying = termOf(part)?.operands.filter((operand) => factorOf(operand) === undefined);
    if (varying) return varying.length === 1 && varying.every(isCount);
    return SIDES.every((side) => part.linear && part.linear.local[side].span <= own[side].span);
  };
  return isCount(key) ? mask : undefined;
}

/** The rows of any one group. Which rows those are depends on the keys. */
export function groupTimeline(timeline: Timeline, { origin, bins, keys, isRun }: Grouping): Timeline {
  const { context } = origin;
  const decided = unionOf([timeline.existence, ...keys.map(({ signal }) => reachOfDifferences(signal))]);
  const existence = [
    bins,
    ...keys.map(({ signal: { meaning } }) => (meaning?.kind === 'bin' ? meaning.bins : undefined)),
  ].reduce((reach, own) => (own ? drifted(context, reach, own, origin.step('')) : reach), decided);
  const [only, another] = keys.map(({ signal }) => signal);
  const scattering = keys.map(({ signal }) => signal).filter((signal) => startsOfRuns(signal, timeline) === undefined);
  const finer = bins && scattering.length > 0 ? subdivided(bins, scattering) : undefined;
  const own = finer ?? bins;
  const grouped = timeline
    .restated({
      existence,
      // A group is made only for a row that there is.
      edges: { ...timeline.edges, mayBeEmpty: false },
      group: {
        rows: timeline.id,
        bins: own ?? timeline.group?.bins,
        isRun,
        runStarts: only && !another && bins === shiftsNumberedBy(only) ? startsOfRuns(only, timeline) : undefined,
        keyGaps: keys.map(({ signal }) => thinnedGaps(signal.gaps)).reduce(eitherGaps, NO_GAPS),
        trimmed: rowsTrimmed(timeline),
      },
    })
    .respaced(own && mayInterleave(own) ? { clockChange: own.clockChange + timeline.spacing.clockChange } : {});
  if (scattering.length === 0 || finer) return grouped;
  const cycle = cycleOf(context, grouped, scattering);
  if (cycle) return grouped.respaced(withCycle(timeline.spacing, cycle));
  const isByClock =
    scattering.every(({ meaning }) => meaning?.kind === 'clock') && !Number.isFinite(timeline.spacing.maxGap);
  return grouped.respaced({ maxGap: Infinity, cause: isByClock ? timeline.spacing.cause : 'filtered' });
}

export function asGroup(rows: Rows, grouping: Grouping, hasEmptyBins = false): Rows {
  const mayBeEmpty = hasEmptyBins || (grouping.bins !== undefined && mayEndEmpty(grouping.bins));
  const timeline = groupTimeline(rows.timeline, grouping);
  return {
    ...mapSignals(rows, (signal) =>
      signal.restated({ ifEmpty: undefined, gaps: grouping.keys.length > 0 ? thinnedGaps(signal.gaps) : signal.gaps }),
    ),
    timeline: mayBeEmpty ? timeline.restated({ edges: { ...timeline.edges, mayBeEmpty } }) : timeline,
  };
}

/** Bins may be drawn on a column of times, but a value for each row keeps the index that the table was given with. */
export function withOwnIndex(call: Call, rows: Rows, { timeline, labels, indexName }: Rows): Rows {
  if (rows.timeline.id !== timeline.id)
    call.refuse(
      `windowlint cannot follow ${call.name}() in bins of a column of other times.`,
      "Group by that column's floor(), or make it the index first.",
    );
  const { zone } = timeline;
  return {
    ...rows,
    labels,
    indexName,
    timeline: rows.timeline.zone === zone ? rows.timeline : rows.timeline.restated({ zone }),
  };
}

/** `idxmax` gives labels of the index that the table was given with, and these are followed only if they are its stamps. */
export function inOwnIndex(call: Call, aggregator: Aggregator, rows: Rows, given: Rows): Aggregator {
  const isByStamps = given.labels === 'time' && rows.timeline.id === given.timeline.id;
  const signal: Aggregator['signal'] = (own, statistic) =>
    statistic.name.startsWith('idx') && !isByStamps
      ? call.refuse(
          `${statistic.name}() gives row labels, and these are not the timestamps that the bins are drawn on.`,
          'Make those timestamps the index first.',
        )
      : aggregator.signal(own, statistic);
  return { ...aggregator, signal };
}

/** A group as a function is given it. Here a key's own value counts, and not only where it changes. */
export function namedGroup(group: Rows, { origin, keys }: Grouping): Table {
  const reach = unionOf([group.timeline.existence, ...keys.map(({ signal }) => signal.reach)]);
  return { ...origin.context.table(group), groupKey: gapless(reach) };
}

/** A value from within a group also needs what decides the group, and a row with no key gets none. */
function onGroupRows({ existence, group }: Timeline, facts: Facts): Signal {
  const gaps = eitherGaps(facts.gaps, group?.keyGaps ?? NO_GAPS);
  return Signal.of({ ...facts, reach: union(facts.reach, existence), gaps });
}

/** Takes a result computed on one group back to the rows of the whole table. */
export function ungrouped(call: Call, result: Rows, whole: Rows, group: Rows): Rows {
  const { context, site } = call;
  return {
    ...mapSignals(result, (signal) => {
      const own = context.table(single(result, result.form === 'array' ? 'array' : 'series', signal));
      const placed = signalOn(context, site, own, single(group, 'series', signal));
      const meaning = placed.meaning?.kind === 'run-length' ? placed.meaning : undefined;
      return onGroupRows(group.timeline, { reach: placed.reach, gaps: placed.gaps, meaning });
    }),
    timeline: whole.timeline,
    labels: whole.labels,
  };
}

export function transformGroups(
  call: Call,
  rows: Rows,
  grouping: Grouping,
  statistics: ReadonlyMap<string, Statistic>,
): Rows {
  const { context, site } = call;
  const how = call.required('func');
  const group = asGroup(rows, grouping);
  const name = textOf(how);
  const signal: Aggregator['signal'] = (own, statistic) => {
    const result = statisticOfGroup(call, group.timeline, own, statistic);
    // The rows of a group share one value.
    return statistic.range ? result.restated({ range: withTies(result.range ?? POSITIVE) }) : result;
  };
  if (statistics.has(name ?? ''))
    return aggregated(call, group, statistics, () => inOwnIndex(call, { rows, signal }, rows, rows));
  const { args, keywords } = call.rest();

  const transformed = (column: Column): Signal => {
    const own = single(group, 'series', column.signal, column.name);
    // The columns of a frame keep their names.
    const series = rows.form === 'frame' ? context.table(own) : namedGroup(own, grouping);
    const action = (): Value =>
      context.interpreter.call(
        name === undefined ? how : context.interpreter.attribute(series, name, site),
        name === undefined ? [series, ...args] : args,
        { span: site.span },
        keywords,
      );
    const result = context.interpreter.repeatedly(site, action);
    const resultRows = rowsOf(result);
    // With no group, pandas cannot tell which columns or which type the result should have.
    if (name === undefined && (rows.form === 'frame' || !isNumeric(result))) raisesIfNoRows(call, rows);
    const isSequence = itemsOf(result) !== undefined || signalOf(result).meaning?.kind === 'vector';
    if (resultRows === undefined && (isSequence || tablesIn([result]).length > 0)) call.unreadable('result');
    const { reach, gaps } = resultRows
      ? wholeSignal(ungrouped(call, resultRows, rows, group))
      : signalOf(tuple([result]));
    return onGroupRows(group.timeline, { reach, gaps: resultRows ? gaps : thinnedGaps(gaps) });
  };
  return { ...rows, columns: group.columns.map((column) => ({ name: column.name, signal: transformed(column) })) };
}

function statisticOfGroup(call: Call, timeline: Timeline, signal: Signal, statistic: Statistic): Signal {
  const { context, site } = call;
  const { name, origin, ofNoRows, needsValue, leastRows = 1 } = statistic;
  const { gaps } = signal;
  const { bins, keyGaps = NO_GAPS } = timeline.group ?? {};
  if (needsValue && mayHaveNoValue(gaps)) raisesOnBlanks(context, site, timeline, signal);
  const isAtEdge = (name === 'first' || name === 'last') && gaps.kind === 'none' && leastRows === 1;
  const { reach, linear } = mapReach(signal, (own) => {
    const source = Signal.of({ reach: own, gaps });
    const value = isAtEdge && valueAtEdge(context, site, call.label(), timeline, source, name === 'first' ? 0 : -1);
    return (value ? signalOf(value) : statisticOf(context, site, call.label(), timeline, source)).reach;
  });
  const mayHaveTooFew = bins ? mayHoldFewer(leastRows, timeline, bins, gaps) : leastRows > 1;
  const atEdge = leastRows > 1 || mayHaveNoValue(gaps) ? 'some runs' : undefined;
  const isCount = name === 'size' || (name === 'count' && gaps.kind === 'none');
  return Signal.of({
    reach,
    gaps: eitherGaps(ofNoRows ? NO_GAPS : withEdge(mayHaveTooFew ? DATA_GAPS : gaps, atEdge), keyGaps),
    linear: origin === 'kept' ? linear : undefined,
    heldAs: PICKS_ONE.has(name) && keyGaps.kind !== 'none' ? heldWith(signal, BLANK) : undefined,
    meaning:
      isCount || (name === 'sum' && ofNoRows)
        ? runLength(timeline, true, isCount ? undefined : signal, name === 'count' ? signal.reach : undefined)
        : undefined,
  });
}
