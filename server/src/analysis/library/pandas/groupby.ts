import { NO_GAPS } from '../../domain/gaps';
import { words } from '../../domain/names';
import { dataDependent } from '../../domain/obstacles';
import { constant, textOf, TRUE } from '../../domain/plain';
import { rangeOf, rangeOfOptions } from '../../domain/range';
import { NO_REACH, union } from '../../domain/reach';
import { RowSet } from '../../domain/row-set';
import { isExactName, mapSignals, readColumn, single, wholeSignal, type Column, type Rows } from '../../domain/rows';
import { CONSTANT, gapless, Signal, uniform } from '../../domain/signal';
import { pickedSpacing, type Spacing } from '../../domain/spacing';
import { IN_ORDER } from '../../domain/timeline';
import { labelRight } from '../../explain/bin-advice';
import { Call, KEYWORD } from '../../machine/call';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { itemsOf, opaque, tuple, type Native, type Value } from '../../machine/values';
import { aggregationsOf, OWN_FUNCTION, type Aggregator } from '../../operations/aggregations';
import { binAggregator, binsStep } from '../../operations/binned-rows';
import { keysOf, type Keys } from '../../operations/group-keys';
import { asGroup, groupTimeline, namedGroup, transformGroups, ungrouped } from '../../operations/groups';
import { runLength } from '../../operations/run-lengths';
import { fillsEachBin, keepsEveryCategory, spreadColumn } from '../../operations/spread-columns';
import { inOrderOfTies } from '../../operations/ties';
import { chunkOf, windowObject, type OwnMembers } from '../../operations/window-object';
import type { Family, MethodModel } from '../family';
import { namesAsValues } from './columns';
import { accumulated } from './cumulative';
import { inOrder, resetIndex, stampsOf } from './labels';
import { BIN_STATISTICS } from './resample';
import { toWallClock } from './restamping';
import { statisticOf } from './statistics';

const STATISTICS = aggregationsOf(`${BIN_STATISTICS} describe value_counts`);
const ON_EACH_GROUP = words('cumsum cumprod cummax cummin shift diff pct_change ffill bfill rank');
const WINDOWS = words('rolling expanding ewm');
const PICKING = words('head tail nth filter');

const groupby: MethodModel = (call, given) => {
  call.ignore('dropna');
  if (call.flag(KEYWORD, 'sort') === false && (given.timeline.descending || given.timeline.order.isShuffled))
    call.refuse('groupby(sort=False) of rows that are out of order is not modelled.');
  const keepsIndex = call.flag(KEYWORD, 'as_index') ?? true;
  const addsKeys = call.flag(KEYWORD, 'group_keys') ?? true;
  const keys = keysOf(call, given);
  const names = new Set([keys.binName, ...keys.keys.map(({ name }) => name)]);
  const kept = keys.rows.columns.filter(({ name }) => !isExactName(name) || !names.has(name));
  const rows = keys.rows.form === 'frame' && kept.length > 0 ? { ...keys.rows, columns: kept } : keys.rows;

  const own: OwnMembers = (name, selected) => {
    if (name === 'transform') return (next) => transformGroups(next, selected, keys, STATISTICS);
    if (name === 'cumcount') return (next) => countWithin(next, selected, keys);
    if (name === 'apply')
      return (next) => applyToGroups(next, selected === rows ? keys.rows : selected, keys, addsKeys);
    if (name === 'resample')
      return (next) => resampleWithin(next, call, given, selected === rows ? undefined : selected);
    if (PICKING.has(name)) return (next) => pickWithin(next, selected, keys);
    if (WINDOWS.has(name)) return (next) => windowsWithin(next, selected, keys);
    if (!ON_EACH_GROUP.has(name)) return undefined;
    return (next) => {
      const group = asGroup(selected, keys);
      return ungrouped(next, rowsOf(onGroup(next, group)) ?? next.unreadable('result'), selected, group);
    };
  };
  const finish = (result: Rows): Rows => {
    const stamped =
      keys.isWallClock && keys.zone && result.labels === 'time'
        ? toWallClock(call, { ...result, timeline: result.timeline.restated({ zone: keys.zone }) })
        : result;
    return keepsIndex ? stamped : resetIndex({ ...stamped, form: 'frame' }, false);
  };
  const object = windowObject(call, rows, STATISTICS, (what) => ({ ...aggregatorOf(rows, keys, what), finish }), own);
  return { ...object, walk: keys.bins && keys.keys.length === 0 ? walkOverGroups(keys) : undefined };
};

/** The same as grouping by the keys and a `Grouper` together. */
function resampleWithin(call: Call, origin: Call, given: Rows, selected: Rows | undefined): Value {
  const { context, site } = call;
  const rule = call.required(0, 'rule');
  const options = new Call(context, 'Grouper', site, [], new Map([...call.rest().keywords, ['freq', rule]]));
  const by = origin.required(0, 'by');
  const keys = tuple([...(itemsOf(by) ?? [by]), { kind: 'native', name: 'Grouper', options }]);
  const groups = context.interpreter.call(
    context.interpreter.attribute(context.table(given), 'groupby', site),
    [keys],
    { span: site.span },
  );
  const names = selected && namesAsValues(selected);
  const key = names && (selected.form === 'frame' ? context.list(names) : names[0]);
  return (key && groups.kind === 'native' ? groups.item?.(key, site) : undefined) ?? groups;
}

function onGroup(call: Call, group: Rows): Value {
  const { context, site } = call;
  const { args, keywords } = call.rest();
  return context.interpreter.call(
    context.interpreter.attribute(context.table(group), call.name, site),
    args,
    site,
    keywords,
  );
}

function aggregatorOf(rows: Rows, keys: Keys, what: string): Aggregator {
  const { origin, bins, grouper } = keys;
  const { context } = origin;
  const timeline = groupTimeline(rows.timeline, keys).restated({ group: rows.timeline.group });
  const indexName = keys.binName !== undefined && typeof keys.binName === 'string' ? keys.binName : rows.indexName;
  if (bins?.longest === 0 && keys.keys.length === 0) {
    const sorted = inOrder({ ...rows, levels: undefined }, false).timeline;
    const apart = (own: Spacing): Spacing => ({ ...own, minGap: own.minGap || (own.grid?.step ?? 0) });
    const merged = sorted.subset(sorted.id.subset(uniform(TRUE)), NO_REACH, apart).restated({ order: IN_ORDER });
    return {
      rows: { ...rows, labels: 'time', indexName, timeline: merged },
      signal: ({ reach, gaps }, { ofNoRows }) => Signal.of({ reach, gaps: ofNoRows ? NO_GAPS : gaps }),
    };
  }
  if (bins === undefined || bins.longest === 0) return unbinnedAggregator(rows, keys);

  const step = binsStep(grouper ?? origin, bins, rows.timeline, what, grouper && (() => labelRight(grouper, bins)));
  const isSplit = keys.keys.length > 0;
  const source = isSplit ? timeline.respaced({ maxGap: Infinity, cause: 'filtered' }) : rows.timeline;
  const { rows: binned, signal } = binAggregator(
    context,
    { ...rows, timeline: source },
    bins,
    grouper !== undefined && !isSplit,
    step,
  );
  const levels = isSplit
    ? keys.keys.map(({ name, signal: key }) => ({
        name,
        signal: gapless(binned.timeline.existence, {
          hasEveryValue: fillsEachBin(key, rows.timeline, bins) || (key.hasEveryValue && keepsEveryCategory(origin)),
        }),
      }))
    : undefined;
  return {
    rows: {
      ...binned,
      indexName,
      levels,
      labels: keys.hasFieldLabels ? 'other' : 'time',
      timeline: binned.timeline
        .restated({ zone: keys.zone })
        .respaced(isSplit ? { minGap: 0 } : {})
        .reordered({ isShuffled: keys.isText === true }),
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
  const timeline = rows.timeline.subset(RowSet.fresh(), reach, () => spacing).restated({ bins: undefined });
  return {
    rows: {
      ...rows,
      labels: 'other',
      timeline,
      levels: keys.keys.map(({ name, signal }) => ({ name, signal: gapless(union(reach, signal.reach)) })),
    },
    signal: (signal, { name, origin }) =>
      Signal.of({
        reach: statisticOf(context, site, label, group, signal).reach,
        gaps: signal.gaps,
        meaning: name.startsWith('idx')
          ? stampsOf({ ...rows, labels: 'time' }).meaning
          : stampKept(signal, origin === 'kept'),
      }),
  };
}

function stampKept({ meaning }: Signal, keepsOrigin: boolean): Signal['meaning'] {
  return keepsOrigin && meaning?.kind === 'stamp' ? meaning : undefined;
}

function countWithin(call: Call, rows: Rows, keys: Keys): Rows {
  const timeline = groupTimeline(rows.timeline, keys);
  const ordered = timeline.reordered({ descending: timeline.descending === (call.flag(0, 'ascending') ?? true) });
  return single(
    rows,
    'series',
    accumulated(call.with([]), ordered, CONSTANT, false).restated({ meaning: runLength(ordered, false) }),
  );
}

function applyToGroups(call: Call, rows: Rows, keys: Keys, addsKeys: boolean): Value | Rows {
  const { context, site } = call;
  call.ignore('include_groups');
  const how = call.required(0, 'func');
  const { args, keywords } = call.rest();
  const group = asGroup(rows, keys);
  const result = context.interpreter.repeatedly(site, () =>
    context.interpreter.call(how, [namedGroup(group, keys), ...args], { span: site.span }, keywords),
  );
  const resultRows = rowsOf(result);
  if (resultRows) {
    if (resultRows.timeline.id !== group.timeline.id)
      call.refuse('The function given to apply() changes the rows of each group, which is not modelled.');
    const whole = ungrouped(call, resultRows, rows, group);
    const mayTurn = rows.form === 'frame' && resultRows.form === 'series' && keys.bins === undefined;
    return regrouped(mayTurn ? turnedIfOneGroup(call, whole) : whole, keys, addsKeys);
  }
  if (tablesIn([result]).length > 0) call.unreadable('result');

  const aggregator = aggregatorOf(rows, keys, 'result');
  const fields = result.kind === 'opaque' ? result.fields : undefined;
  const columns: readonly Column[] = fields ?? [{ name: {}, signal: signalOf(tuple([result])) }];
  const aggregated = mapSignals(
    {
      ...aggregator.rows,
      form: fields ? 'frame' : 'series',
      columns,
      ...(fields && rows.form === 'series' && { levels: [{ name: {}, signal: CONSTANT }] }),
    },
    (signal) => aggregator.signal(signal, OWN_FUNCTION),
  );
  return keys.isWallClock && keys.zone
    ? toWallClock(call, { ...aggregated, timeline: aggregated.timeline.restated({ zone: keys.zone }) })
    : aggregated;
}

function turnedIfOneGroup({ context, site }: Call, rows: Rows): Rows {
  const reason =
    'In a run with only one group, apply() turns the Series that its function returns into a single wide row.';
  const advice = 'Return a frame, with to_frame(), and take its column afterwards.';
  const obstacle = dataDependent(site.span, reason, advice);
  return mapSignals(rows, (signal) =>
    Signal.of({ reach: context.obstruct(signal.reach, obstacle), gaps: signal.gaps }),
  );
}

/** pandas lists such a result group by group, under the keys, which is the order of time only for bins and runs. */
function regrouped(rows: Rows, keys: Keys, addsKeys: boolean): Rows {
  if (!addsKeys) return rows;
  const levels = [{ name: keys.binName ?? {}, signal: CONSTANT }];
  const areBinsInOrder = keys.bins === undefined || !(rows.timeline.descending || keys.isText);
  const isInOrder = areBinsInOrder && (keys.keys.length === 0 || (keys.isRun && keys.keys.length === 1));
  return { ...rows, levels, timeline: isInOrder ? rows.timeline : rows.timeline.shuffled() };
}

function windowsWithin(call: Call, rows: Rows, keys: Keys): Value {
  const { context } = call;
  const group = asGroup(rows, keys);
  const lift = (value: Value): Value => {
    const result = rowsOf(value);
    if (result) return context.table(regrouped(ungrouped(call, result, rows, group), keys, true));
    if (value.kind !== 'native') return value;
    const lifted =
      <Args extends unknown[]>(handler: ((...args: Args) => Value | undefined) | undefined) =>
      (...args: Args): Value | undefined => {
        const inner = handler?.(...args);
        return inner && lift(inner);
      };
    const inner = value.call;
    return {
      ...value,
      attribute: lifted(value.attribute),
      item: lifted(value.item),
      ...(inner && { call: (next) => lift(inner(next)) }),
    } satisfies Native;
  };
  return lift(onGroup(call, group));
}

/** Some of each group's rows. Which ones depends on the whole group. */
function pickWithin(call: Call, rows: Rows, keys: Keys): Rows {
  const { context, site } = call;
  const group = asGroup(rows, keys);
  const argument = call.value(0, call.name === 'filter' ? 'func' : 'n');
  const test =
    call.name === 'filter' && argument
      ? context.interpreter.repeatedly(site, () =>
          context.interpreter.call(argument, [namedGroup(group, keys)], { span: site.span }),
        )
      : argument;
  const isFromTop = call.name === 'head' && (call.integer(0, 'n') ?? 5) >= 0;
  const counted = isFromTop
    ? accumulated(call, group.timeline, CONSTANT, false)
    : statisticOf(
        context,
        site,
        call.label(),
        group.timeline,
        call.name === 'filter' ? CONSTANT : inOrderOfTies(group.timeline, CONSTANT),
      );
  const existence = union(counted.reach, signalOf(test ?? opaque(CONSTANT)).reach);
  return {
    ...rows,
    timeline: rows.timeline.subset(rows.timeline.id.subset(), existence, pickedSpacing, { mayBeEmpty: true }),
  };
}

function walkOverGroups(keys: Keys): Native['walk'] {
  const { rows, signal } = aggregatorOf(keys.rows, keys, 'result');
  if (keys.isWallClock || rows.labels !== 'time') return undefined;
  return {
    timeline: rows.timeline,
    item: () => {
      const chunk = chunkOf(keys.rows, keys.rows.columns);
      return tuple([opaque(stampsOf(rows)), opaque(signal(chunk.signal, OWN_FUNCTION))]);
    },
  };
}

/** A row for each group of `index`. The columns that `columns` spreads it into are taken as one. */
const pivotTable: MethodModel = (call, given, table) => {
  const { context, site } = call;
  const { timeline } = given;
  call.ignore('fill_value', 'dropna', 'sort');
  const [values, index, columns] = ['values', 'index', 'columns'].map((name, at) =>
    call.value(call.name === 'pivot' ? KEYWORD : at, name),
  );
  if (timeline.edges.mayBeEmpty && index?.kind === 'native')
    call.refuse(`${call.name}() by a Grouper after a filter is not modelled.`);
  const invoke = (owner: Value, name: string, args: readonly Value[]): Value =>
    context.interpreter.call(context.interpreter.attribute(owner, name, site), args, { span: site.span });
  const groups = invoke(table, 'groupby', [index ?? call.unreadable('index')]);
  if (columns && !(itemsOf(columns) ?? [columns]).every((key) => textOf(key) !== undefined)) call.unreadable('columns');
  const chosen =
    values && !columns && groups.kind === 'native'
      ? groups.item?.(context.list(itemsOf(values) ?? [values]), site)
      : undefined;
  const how = call.value(3, 'aggfunc') ?? constant('mean');
  const result = invoke(chosen ?? groups, 'agg', [how]);
  const rows = rowsOf(result);
  if (rows === undefined || columns === undefined) return result;

  // pandas drops a column that is blank throughout.
  const keepsUnused =
    STATISTICS.get(textOf(how) ?? '')?.ofNoRows !== undefined || call.flag(KEYWORD, 'dropna') === false;
  const hasEveryValue = (itemsOf(columns) ?? [columns]).every((column) => {
    const key = readColumn(given.columns, textOf(column) ?? '') ?? CONSTANT;
    return (
      fillsEachBin(key, timeline, rows.timeline.bins) || (key.hasEveryValue && keepsUnused && keepsEveryCategory(call))
    );
  });
  const fill = call.value(KEYWORD, 'fill_value');
  const range = rangeOfOptions(rows.columns.map(({ signal }) => rangeOf(signal)));
  const { name, signal } = spreadColumn(call, gapless(wholeSignal(rows).reach, { range }), fill, hasEveryValue);
  return single(rows, 'frame', signal, name);
};

export const grouping: Family = {
  title: 'Grouping',
  summary:
    'By a `Grouper`, a date, a floored or shifted stamp, a period, the hour of day or a run. Whatever is done inside a group reaches no further than the group does. Columns made from the values of a key differ by run, so filling them needs fixed categories or `reindex(columns=…)`.',
  methods: { groupby, 'pivot_table pivot': pivotTable },
  members: {
    GroupBy: [
      ...STATISTICS.keys(),
      ...ON_EACH_GROUP,
      ...WINDOWS,
      ...PICKING,
      'transform',
      'resample',
      'cumcount',
      'agg',
      'aggregate',
      'apply',
      'pipe',
    ],
  },
};
