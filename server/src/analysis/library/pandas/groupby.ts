import { mayInterleave } from '../../domain/bins';
import { DATA_GAPS, NO_GAPS, thinnedGaps } from '../../domain/gaps';
import { byName, words } from '../../domain/names';
import { dataDependent } from '../../domain/obstacles';
import { constant, NONE, textOf } from '../../domain/plain';
import { rangeOf, rangeOfOptions } from '../../domain/range';
import { dependsOnRows, NO_REACH, union, type Reach } from '../../domain/reach';
import { isExactName, mapSignals, readColumn, single, wholeSignal, type Column, type Rows } from '../../domain/rows';
import { combine, CONSTANT, gapless, mayBeBlank, Signal } from '../../domain/signal';
import { pickedSpacing, regularStep } from '../../domain/spacing';
import { haveSameValues } from '../../domain/term';
import { hasSameOrder } from '../../domain/timeline';
import { Call } from '../../machine/call';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { entriesOf, itemsOf, mayBeNone, opaque, tuple, type Native, type Value } from '../../machine/values';
import { mayHaveEmptyBins, outageOf } from '../../operations/bins/binned-rows';
import { aggregatorOf } from '../../operations/bins/group-aggregators';
import { keysOf, type Keys } from '../../operations/bins/group-keys';
import {
  asGroup,
  groupTimeline,
  inOwnIndex,
  namedGroup,
  startsOfRuns,
  transformGroups,
  ungrouped,
  withOwnIndex,
} from '../../operations/bins/groups';
import { tryOnFrame } from '../../operations/bins/part-bins';
import { nearStartOfBins } from '../../operations/bins/part-of-day';
import { runLength } from '../../operations/bins/run-lengths';
import { fillsEachBin, keepsEveryCategory, spreadColumn } from '../../operations/bins/spread-columns';
import { isNumeric } from '../../operations/loops/mapping-rows';
import { isLabelled } from '../../operations/pairing/alignment';
import { resetIndex, stampsOf } from '../../operations/rows/labels';
import { inOrderOfTies } from '../../operations/rows/ties';
import { toWallClock } from '../../operations/stamps/restamping';
import {
  aggregationsOf,
  BIN_STATISTICS,
  OF_BINS,
  OWN_FUNCTION,
  type Aggregator,
} from '../../operations/statistics/aggregations';
import { statisticOf } from '../../operations/statistics/whole-run';
import { raisesIfNoRows, raisesOnBlanks } from '../../operations/trouble/failures';
import { raisesOnRows, requireHistory } from '../../operations/trouble/length-guards';
import { conditionsOf } from '../../operations/trouble/risks';
import { accumulated } from '../../operations/windows/accumulating';
import {
  ANY_ARGUMENTS,
  chunkOf,
  windowObject,
  type Member,
  type OwnMembers,
} from '../../operations/windows/window-object';
import { fresh, type Family, type MethodModel } from '../family';

const STATISTICS = aggregationsOf(`${BIN_STATISTICS} describe value_counts`, {
  ...OF_BINS,
  'std var': '~ddof ~engine ~engine_kwargs ~numeric_only',
  'idxmax idxmin': '^~axis ~skipna ~numeric_only',
  skew: '^~axis skipna ~numeric_only',
  kurt: 'skipna ~numeric_only',
  describe: '~percentiles ~include ~exclude',
});
/** Each is the table's own method on each group, but takes its arguments in an order of its own. */
const ON_EACH_GROUP = byName({
  'cumsum cumprod cummax cummin': '^~axis ~numeric_only * skipna',
  shift: 'periods freq ^axis fill_value',
  diff: 'periods',
  pct_change: 'periods fill_method ^limit freq',
  'ffill bfill': 'limit',
  rank: 'method ascending na_option pct',
});
const WINDOWS = words('rolling expanding ewm');
const PICKING = words('head tail nth filter');

const MEMBERS = [
  ...STATISTICS.keys(),
  ...ON_EACH_GROUP.keys(),
  ...WINDOWS,
  ...PICKING,
  ...words('transform resample cumcount agg aggregate apply pipe'),
];

const groupby: MethodModel = (call, given) => {
  if (call.flag('sort') === false && (given.timeline.descending || given.timeline.order.isShuffled))
    call.refuse('windowlint cannot follow groupby(sort=False) of rows that are out of order.');
  const keepsIndex = call.flag('as_index') ?? true;
  const addsKeys = call.flag('group_keys') ?? true;
  const keys = keysOf(call, given);
  const names = new Set([keys.binName, ...keys.keys.map(({ name }) => name)]);
  // A key that was computed from a column has its name, but leaves the column in the table.
  for (const key of tablesIn([call.value('by') ?? NONE]))
    for (const { name, signal } of key.cell.value.columns)
      if (!keys.rows.columns.some((column) => column.name === name && haveSameValues(column.signal, signal)))
        names.delete(name);
  const kept = keys.rows.columns.filter(({ name }) => !isExactName(name) || !names.has(name));
  const rows = keys.rows.form === 'frame' && kept.length > 0 ? { ...keys.rows, columns: kept } : keys.rows;

  const own: OwnMembers = (name, selected) => {
    const onRows = (parameters: string, run: (next: Call, rows: Rows, keys: Keys) => Value | Rows): Member => ({
      parameters,
      run: (next) => run(next, withOwnIndex(next, selected, given), keys),
    });
    if (name === 'transform')
      return onRows(ANY_ARGUMENTS, (next, all) => {
        tryOnFrame(next, all, keys);
        return transformGroups(next, all, keys, STATISTICS);
      });
    if (name === 'cumcount') return onRows('ascending', countWithin);
    if (PICKING.has(name)) return onRows('n|func', pickWithin);
    if (WINDOWS.has(name)) return onRows('*args **', windowsWithin);
    if (name === 'apply')
      return {
        parameters: 'func *args ~include_groups **',
        run: (next) => applyToGroups(next, selected === rows ? keys.rows : selected, given, keys, addsKeys),
      };
    if (name === 'resample') return { parameters: 'rule **', run: (next) => statisticsOf(selected, withBins(next)) };
    const parameters = ON_EACH_GROUP.get(name);
    return parameters === undefined ? undefined : onRows(parameters, alongEachGroup);
  };
  const withBins = (next: Call): Keys => {
    const keywords = new Map([['freq', next.required('rule')], ...next.rest().keywords]);
    const options = new Call(call.context, 'resample', next.site, [], keywords);
    return keysOf(call, given, [{ kind: 'native', name: 'Grouper', options }]);
  };
  const statisticsOf = (selected: Rows, by: Keys, members?: OwnMembers): Native => {
    const finish = (what: string, result: Rows): Rows => {
      // A bin with nothing to count has no row.
      const mayLackBins = what === 'value_counts' && !wholeSignal(selected).hasEveryValue;
      const stamped = asLabelled(by, mayLackBins ? someOf(result, wholeSignal(result).reach, false) : result);
      return keepsIndex ? stamped : resetIndex({ ...stamped, form: 'frame' }, false);
    };
    const aggregator = (what: string): Aggregator => ({
      ...inOwnIndex(call, aggregatorOf(selected, by, what), selected, given),
      finish: (result) => finish(what, result),
    });
    return windowObject(call, selected, STATISTICS, aggregator, members);
  };
  const walk = keys.bins && keys.keys.length === 0 ? walkOverGroups(keys) : undefined;
  const [groups, withKeys] = [statisticsOf(rows, keys, own), statisticsOf(keys.rows, keys, own)];
  // A key is left out of the statistics, but can still be asked for by name.
  const attribute: Native['attribute'] = (name, site) =>
    (names.has(name) && !MEMBERS.includes(name) ? withKeys : groups).attribute?.(name, site);
  return { ...groups, walk, attribute, item: (key, site) => withKeys.item?.(key, site) };
};

/** Keys that have lost their zone leave local times in the index. */
function asLabelled({ origin, isWallClock, zone }: Keys, rows: Rows): Rows {
  const isLocal = isWallClock && zone && rows.labels === 'time';
  return isLocal ? toWallClock(origin, { ...rows, timeline: rows.timeline.restated({ zone }) }) : rows;
}

/** Those of the rows that the data picks. */
function someOf(rows: Rows, decidedBy: Reach, mayBeEmpty = true, among = rows.timeline.id): Rows {
  const edges = mayBeEmpty ? { mayBeEmpty } : {};
  return {
    ...mapSignals(rows, (signal) => signal.restated({ gaps: thinnedGaps(signal.gaps), ifAbsent: signal.ifAbsent })),
    timeline: rows.timeline.subset(among.subset(), decidedBy, pickedSpacing, edges),
  };
}

/** A result that pandas puts together from each group's own. */
function joined(call: Call, result: Rows, rows: Rows, group: Rows): Rows {
  const { timeline, labels } = result;
  const isInOrder =
    hasSameOrder(timeline, group.timeline) && timeline.order.isShuffled === group.timeline.order.isShuffled;
  if (!isInOrder || !timeline.group || labels !== group.labels || !isLabelled(result))
    call.refuse(`${call.name}() changes the rows of each group here, which windowlint cannot follow.`);
  return ungrouped(call, result, rows, group);
}

function alongEachGroup(call: Call, rows: Rows, keys: Keys): Rows {
  const group = asGroup(rows, keys);
  return joined(call, rowsOf(onGroup(call, group)) ?? call.unreadable('result'), rows, group);
}

function onGroup(call: Call, group: Rows): Value {
  const { context, site } = call;
  const { args, keywords } = call.rest();
  const member = context.interpreter.attribute(context.table(group), call.name, site);
  return context.interpreter.call(member, args, site, new Map([...call.named(), ...keywords]));
}

function countWithin(call: Call, rows: Rows, keys: Keys): Rows {
  const timeline = groupTimeline(rows.timeline, keys);
  const ordered = timeline.reordered({ descending: timeline.descending === (call.flag('ascending') ?? true) });
  const facts = { meaning: runLength(ordered, false), gaps: timeline.group?.keyGaps ?? NO_GAPS };
  return single(rows, 'series', accumulated(call.with([]), ordered, CONSTANT, false).restated(facts));
}

const IF_ALL_NONE = {
  reason:
    'This function may return None. If it does for every group of a run, apply() gives an empty frame, on which later steps can stop with an error.',
  advice: "Return `np.nan` in place of None, and pick a row's column with brackets, not with a dot.",
};

function applyToGroups(call: Call, rows: Rows, given: Rows, keys: Keys, addsKeys: boolean): Value | Rows {
  const { context, site } = call;
  const { grouper, bins } = keys;
  const how = call.required('func');
  const { args, keywords } = call.rest();
  const seesEmptyBins = grouper && bins && keys.keys.length === 0 && mayHaveEmptyBins(rows.timeline, bins);
  const group = asGroup(
    rows.timeline.id === given.timeline.id ? withOwnIndex(call, rows, given) : rows,
    keys,
    seesEmptyBins,
  );
  const result = context.interpreter.repeatedly(site, () =>
    context.interpreter.call(how, [namedGroup(group, keys), ...args], { span: site.span }, keywords),
  );
  const resultRows = rowsOf(result);
  const fields = result.kind === 'opaque' ? result.fields : undefined;
  // With no group, or None for each, pandas cannot tell which columns and levels the result should have.
  if (rows.form === 'frame' || fields || resultRows || !isNumeric(result)) raisesIfNoRows(call, rows);
  if ((rows.form === 'frame' || fields) && mayBeNone(result))
    raisesOnRows(context, site, rows.timeline, CONSTANT, { error: 'ValueError', lack: IF_ALL_NONE });
  if (resultRows) {
    const whole = joined(call, resultRows, withOwnIndex(call, rows, given), group);
    const mayTurn = rows.form === 'frame' && resultRows.form === 'series';
    return regrouped(mayTurn ? turnedIfOneGroup(call, whole, keys) : whole, group, keys, addsKeys);
  }
  if (tablesIn([result]).length > 0) call.unreadable('result');
  const aggregator = aggregatorOf(rows, keys, 'result');
  const { timeline, levels = [] } = aggregator.rows;
  const stacked = fields &&
    rows.form === 'series' && {
      levels: [...levels, { name: {}, signal: CONSTANT }],
      timeline: timeline.respaced({ minGap: 0 }).reordered({ repeats: 'apart' }),
    };
  const columns = fields ?? [{ name: {}, signal: signalOf(tuple([result])) }];
  const results: Rows = { ...aggregator.rows, form: fields ? 'frame' : 'series', columns, ...stacked };
  return asLabelled(
    keys,
    mapSignals(results, (signal) => aggregator.signal(signal, OWN_FUNCTION)),
  );
}

function turnedIfOneGroup(call: Call, rows: Rows, { bins }: Keys): Rows {
  const { context, site } = call;
  const { timeline } = rows;
  const reason =
    'In a run with only one group, apply() turns the Series that its function returns into a single wide row.';
  if (bins && !mayHaveEmptyBins(timeline, bins)) {
    const step = call.step('needs two groups in every run, or it turns its result into one wide row');
    const { maxGap } = timeline.sorted().spacing;
    const gap = regularStep(timeline) ? 0 : Math.min(maxGap, bins.longest);
    const conditions = conditionsOf([outageOf(timeline, bins, step) ?? []].flat(), reason);
    requireHistory(context, step, timeline, { history: bins.longest + bins.clockChange + gap, future: 0, conditions });
    return rows;
  }
  const obstacle = dataDependent(site.span, reason, 'Return a frame, with to_frame(), and take its column afterwards.');
  return { ...rows, timeline: timeline.restated({ existence: context.obstruct(timeline.existence, obstacle) }) };
}

/** pandas leaves out a row whose key is NaN. With `addsKeys` it lists the rest group by group, under their keys. */
function regrouped(all: Rows, { timeline }: Rows, keys: Keys, addsKeys: boolean): Rows {
  const rows = timeline.group?.keyGaps?.kind === 'none' ? all : someOf(all, timeline.existence);
  if (!addsKeys) return rows;
  const { bins, isText } = keys;
  const isRising = ({ signal }: Column): boolean =>
    startsOfRuns(signal, all.timeline) !== undefined &&
    signal.reach.future.obstacles.length === 0 &&
    [...(signal.linear?.origins.values() ?? [])].every((multiple) => multiple > 0);
  const isInOrder = !timeline.descending && !isText && !(bins && mayInterleave(bins)) && keys.keys.every(isRising);
  const outer = keys.listed.map(({ name, signal }) => ({ name, signal: combine([signal]), isBeforeStamps: true }));
  const levels = [...outer, ...(rows.levels ?? [])];
  return { ...rows, levels, timeline: isInOrder ? rows.timeline : rows.timeline.shuffled() };
}

function windowsWithin(call: Call, rows: Rows, keys: Keys): Value {
  const { context } = call;
  const group = asGroup(rows, keys);
  const lift = (value: Value): Value => {
    const result = rowsOf(value);
    if (result) return context.table(regrouped(joined(call, result, rows, group), group, keys, true));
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
  const argument = call.value('n');
  const test =
    call.name === 'filter' && argument
      ? context.interpreter.repeatedly(site, () =>
          context.interpreter.call(argument, [namedGroup(group, keys)], { span: site.span }),
        )
      : argument;
  const isFromTop = call.name === 'head' && (call.integer('n') ?? 5) >= 0;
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
  const isByBinsAlone = isFromTop && keys.keys.length === 0;
  const near =
    isByBinsAlone && keys.bins ? nearStartOfBins(rows.timeline, keys.bins, call.integer('n') ?? 5) : undefined;
  return someOf(rows, existence, true, near && rows.timeline.id.subset(near));
}

function walkOverGroups(keys: Keys): Native['walk'] {
  const { rows, signal } = aggregatorOf(keys.rows, keys, 'result');
  if (keys.isWallClock || rows.labels !== 'time') return undefined;
  return {
    timeline: rows.timeline,
    asTable: () => tuple([opaque(stampsOf(rows)), namedGroup(asGroup(keys.rows, keys), keys)]),
    item: () => {
      const chunk = chunkOf(keys.rows, keys.rows.columns);
      return tuple([opaque(stampsOf(rows)), opaque(signal(chunk.signal, OWN_FUNCTION))]);
    },
  };
}

/** A row for each group of `index`. The columns that `columns` spreads it into are taken as one. */
const pivotTable: MethodModel = (call, given) => {
  const { context, site } = call;
  const { timeline } = given;
  if (call.flag('sort') === false)
    call.refuse('With sort=False, the columns come in the order that each run meets them.', 'Leave it out.');
  const [values, index, columns] = ['values', 'index', 'columns'].map((name) => call.value(name));
  if (timeline.edges.mayBeEmpty && index?.kind === 'native')
    call.refuse(`windowlint cannot follow ${call.name}() by a Grouper after a filter.`);
  const keys = (columns ? (itemsOf(columns) ?? [columns]) : []).map(
    (key) => readColumn(given.columns, textOf(key) ?? call.unreadable('columns')) ?? CONSTANT,
  );
  // Each new column has the values of only some rows.
  const source = mapSignals(given, (signal) =>
    columns && dependsOnRows(signal.reach) ? signal.restated({ gaps: DATA_GAPS }) : signal,
  );
  const invoke = (owner: Value, name: string, argument: Value): Value =>
    context.interpreter.call(context.interpreter.attribute(owner, name, site), [argument], { span: site.span });
  const groups = invoke(context.table(source), 'groupby', index ?? call.unreadable('index'));
  const chosen =
    values && !columns && groups.kind === 'native'
      ? groups.item?.(context.list(itemsOf(values) ?? [values]), site)
      : undefined;
  const how = call.value('aggfunc') ?? constant('mean');
  const result = invoke(chosen ?? groups, 'agg', how);
  const all = rowsOf(result);
  if (all === undefined) return result;

  // pandas drops each row and each column that is blank throughout, and sorts the columns by name.
  const { ofNoRows, leastRows = 1 } = STATISTICS.get(textOf(how) ?? '') ?? { leastRows: 2 };
  const dropsBlanks = call.name === 'pivot_table' && (call.flag('dropna') ?? true);
  const named = values && (itemsOf(values) ?? [values]).map((name) => readColumn(given.columns, textOf(name) ?? ''));
  const taken = [...keys, ...(named ?? [undefined]).map((signal) => signal ?? wholeSignal(given))];
  const mayDrop = dropsBlanks && (columns ? leastRows > 1 || taken.some(mayBeBlank) : mayBeBlank(wholeSignal(all)));
  const { bins } = all.timeline;
  // With columns, a Grouper makes no row for an empty bin.
  const lacksBins = columns
    ? bins && mayHaveEmptyBins(timeline, bins)
    : dropsBlanks && wholeSignal(all).gaps.kind !== 'none';
  const rows = mayDrop || lacksBins ? someOf(all, wholeSignal(all).reach, mayDrop) : all;
  if (columns === undefined) {
    if (call.has('fill_value') && !dropsBlanks) call.unreadable('fill_value');
    if (mayDrop) raisesOnBlanks(context, site, timeline, undefined, 'KeyError');
    raisesIfNoRows(call, given);
    return { ...rows, isOrderUnsure: true };
  }
  const keepsUnused = (ofNoRows !== undefined || !dropsBlanks) && keepsEveryCategory(call);
  const isWhole = (key: Signal): boolean =>
    keys.length === 1 && !mayDrop && fillsEachBin(call, key, timeline, all.timeline.bins);
  const hasEveryValue = keys.every((key) => isWhole(key) || (key.hasEveryValue && keepsUnused));
  const range = rangeOfOptions(rows.columns.map(({ signal }) => rangeOf(signal)));
  // A dict of statistics leaves the keys out, though they decide where each row goes.
  const ofKeys = entriesOf(how) ? signalOf(invoke(groups, 'agg', constant('max'))).reach : NO_REACH;
  const whole = gapless(union(wholeSignal(rows).reach, ofKeys), { range });
  const { name, signal } = spreadColumn(call, whole, call.value('fill_value'), hasEveryValue);
  return single(rows, 'frame', signal, name);
};

export const grouping: Family = {
  title: 'Grouping',
  summary:
    'You can group by a `Grouper`, a date, a floored or shifted timestamp, a period, the hour of the day or a spell. A value then looks no further than its group. `pivot` makes columns only for the values that a run happens to read, so list them with `reindex(columns=…)` before you fill them.',
  methods: {
    groupby: fresh('by ^axis level as_index sort group_keys ~observed ~dropna', groupby),
    pivot_table: fresh('values index columns aggfunc ~fill_value * ~dropna ~observed sort', pivotTable),
    pivot: fresh('* values index columns', pivotTable),
  },
  members: { GroupBy: MEMBERS },
};
