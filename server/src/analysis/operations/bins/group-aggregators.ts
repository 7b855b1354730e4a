import { DATA_GAPS, NO_GAPS, thinnedGaps, type Gaps } from '../../domain/gaps';
import { TRUE } from '../../domain/plain';
import { NO_REACH, union } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { CONSTANT, gapless, mayBeBlank, Signal, uniform } from '../../domain/signal';
import { pickedSpacing, type Spacing } from '../../domain/spacing';
import { IN_ORDER } from '../../domain/timeline';
import { labelRight } from '../../explain/bin-advice';
import { inOrder, stampsOf } from '../rows/labels';
import { OWN_FUNCTION, type Aggregator, type Statistic } from '../statistics/aggregations';
import { statisticOf } from '../statistics/whole-run';
import { binAggregator, binsStep, binTimeline } from './binned-rows';
import type { Keys } from './group-keys';
import { groupTimeline, shiftsNumberedBy } from './groups';
import type { Level } from './levels';
import { fillsEachBin, keepsEveryCategory } from './spread-columns';

export function aggregatorOf(rows: Rows, keys: Keys, what: string): Aggregator {
  const { origin, bins, grouper } = keys;
  const { context } = origin;
  const timeline = groupTimeline(rows.timeline, keys).restated({ group: rows.timeline.group });
  const indexName = keys.binName !== undefined && typeof keys.binName === 'string' ? keys.binName : rows.indexName;
  if (bins?.longest === 0 && keys.keys.length === 0) {
    const sorted = inOrder({ ...rows, levels: undefined }, false).timeline;
    const apart = (own: Spacing): Spacing => ({ ...own, minGap: own.minGap || (own.grid?.step ?? 0) });
    const merged = sorted
      .subset(sorted.id.subset(uniform(TRUE)), NO_REACH, apart)
      .restated({ order: IN_ORDER })
      .typedAs(keys);
    return {
      rows: { ...rows, labels: 'time', indexName, timeline: merged },
      signal: ({ reach, gaps }, statistic) => Signal.of({ reach, gaps: gapsOfAnyRows(gaps, statistic) }),
    };
  }
  if (bins === undefined || bins.longest === 0) return unbinnedAggregator(rows, keys);

  const step = binsStep(grouper ?? origin, bins, rows.timeline, what, grouper && (() => labelRight(grouper, bins)));
  const isSplit = keys.keys.some(({ signal }) => shiftsNumberedBy(signal) !== bins);
  const fixed = keys.keys.map(({ signal }) => signal.hasEveryValue);
  const hasCategories = fixed.some((isFixed) => isFixed !== undefined);
  if (isSplit && hasCategories && !fixed.every(Boolean) && !(origin.flag('observed') ?? !context.versions.includes(2)))
    origin.refuse(
      'With a key of categories, groupby() can make a row for each mix of the values that the run happens to read.',
      'Write observed=True.',
    );
  // A row whose key is NaN is in no group.
  const keyed = keys.keys.some(({ signal }) => mayBeBlank(signal))
    ? timeline.subset(timeline.id.subset(), NO_REACH, (own) => own)
    : timeline;
  const source = isSplit
    ? keyed.respaced({ maxGap: Infinity, cause: 'filtered' })
    : keys.keys.length > 0
      ? timeline
      : rows.timeline;
  const { rows: binned, signal } = binAggregator(
    context,
    { ...rows, timeline: source },
    bins,
    // `groupby(key).resample()` fills in each group's empty bins, and `groupby([key, Grouper])` does not.
    grouper !== undefined && (!isSplit || grouper.name === 'resample'),
    step,
  );
  // A Grouper's empty bins are among the mixes of categories that get a row.
  const hasEmptyBins = grouper && hasCategories && keepsEveryCategory(origin);
  const stamps = hasEmptyBins
    ? binned.timeline.withBlankRows(binTimeline(context, rows.timeline, bins, true, step).existence)
    : binned.timeline;
  // Unsorted, the values of a key come in the order that the run meets them.
  const isWhole = (key: Signal): boolean =>
    (origin.flag('sort') !== false && fillsEachBin(origin, key, rows.timeline, bins)) ||
    (key.hasEveryValue === true && keepsEveryCategory(origin));
  const stampsAt = keys.listed.findIndex((key) => !keys.keys.includes(key));
  const levels = keys.keys.map(({ name, signal: key }, at): Level => ({
    name,
    isBeforeStamps: at < stampsAt,
    signal: gapless(union(binned.timeline.existence, key.linear ? key.reach : NO_REACH), {
      hasEveryValue: isWhole(key),
    }),
  }));
  return {
    rows: {
      ...binned,
      indexName,
      levels: levels.length > 0 ? levels : undefined,
      labels: keys.hasFieldLabels ? 'other' : 'time',
      timeline: stamps
        .typedAs(keys)
        .respaced(isSplit ? { minGap: 0 } : {})
        .reordered({ isShuffled: keys.isText === true, repeats: isSplit ? 'apart' : 'none' }),
    },
    signal,
  };
}

/** A row for each run, or each value of a key. It has no stamp until the script gives it one from its own rows. */
function unbinnedAggregator(rows: Rows, keys: Keys): Aggregator {
  const { context, site } = keys.origin;
  const group = groupTimeline(rows.timeline, keys);
  const label = keys.origin.label();
  const { reach } = statisticOf(context, site, label, group, CONSTANT);
  const spacing = { ...pickedSpacing(rows.timeline.spacing), minGap: 0 };
  const id = keys.keys.reduce(
    (own, { signal }) => own.groupedBy(signal),
    rows.timeline.id.derived('groups', keys.bins?.key),
  );
  const timeline = rows.timeline.subset(id, reach, () => spacing).restated({ bins: undefined });
  return {
    rows: {
      ...rows,
      labels: 'other',
      timeline,
      levels: keys.keys.map(({ name, signal }) => ({ name, signal: gapless(union(reach, signal.reach)) })),
    },
    signal: (signal, statistic) =>
      Signal.of({
        reach: statisticOf(context, site, label, group, signal).reach,
        gaps: gapsOfAnyRows(signal.gaps, statistic),
        meaning: statistic.name.startsWith('idx')
          ? stampsOf(rows).meaning
          : statistic.origin === 'kept' && signal.meaning?.kind === 'stamp'
            ? signal.meaning
            : undefined,
      }),
  };
}

/** Those of a statistic of groups that may have just one row. */
function gapsOfAnyRows(gaps: Gaps, statistic: Statistic): Gaps {
  const { ofNoRows, origin, leastRows = 1 } = statistic;
  if (leastRows > 1) return DATA_GAPS;
  return ofNoRows && statistic !== OWN_FUNCTION ? NO_GAPS : origin === 'kept' ? gaps : thinnedGaps(gaps);
}
