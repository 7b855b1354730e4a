// The index: reading it, moving it into a column and back, and replacing it.
import { spellFrequency } from '../../../time/frequency';
import { asOrigin } from '../../domain/linear';
import { unboundedHistory } from '../../domain/obstacles';
import { constant, NONE, textOf } from '../../domain/plain';
import { NO_REACH, union } from '../../domain/reach';
import {
  isCalled,
  mapSignals,
  numberingOf,
  positionLabels,
  readColumn,
  single,
  wholeSignal,
  type Column,
  type Rows,
} from '../../domain/rows';
import { combine, CONSTANT, gapless, type Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import { KEYWORD, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import { itemsOf, opaque, type Value } from '../../machine/values';
import { byPosition } from '../../operations/alignment';
import { requireRows } from '../../operations/length-guards';
import { spreadColumn } from '../../operations/spread-columns';
import { afterSort } from '../../operations/ties';
import { refuse } from '../../operations/unknown';
import { overAllRows } from '../../operations/windows';
import type { Family, MethodModel } from '../family';
import { stampedAs } from './restamping';
import { timeMemberOfRows } from './stamps';

export function stampsOf({ timeline, labels }: Rows): Signal {
  return labels === 'time'
    ? gapless(NO_REACH, {
        meaning: { kind: 'stamp', earliest: 0, latest: 0, zone: timeline.zone, isDate: timeline.bins?.isOfDates },
      })
    : gapless(timeline.existence);
}

/** Each row's number, which counts from wherever reading began. */
export function rowNumbers(context: Context, { span }: Site, timeline: Timeline): Signal {
  const step = { span, label: 'The row number', effect: 'counts from the first row that the run reads' };
  const obstacle = unboundedHistory(
    span,
    `${step.label} ${step.effect}, so it differs from run to run.`,
    'Use the stamps instead.',
  );
  const reach = overAllRows(
    context,
    timeline,
    CONSTANT,
    [timeline.descending ? 'future' : 'history'],
    step,
    context.ofCount(obstacle),
  );
  return timeline.group ? gapless(reach) : asOrigin(gapless(reach), timeline.existence, { isRunningTotal: false });
}

export function indexOf(context: Context, site: Site, rows: Rows): Rows {
  if (rows.levels) refuse(site, 'An index with several levels is not modelled.');
  const signal = numberingOf(rows)
    ? context.unshown(() => rowNumbers(context, site, rows.timeline)).restated({ meaning: { kind: 'label' } })
    : stampsOf(rows);
  return single(rows, 'index', signal, rows.indexName ?? {});
}

/** The rows under a new index, which is paired with them by position. */
export function withIndex(context: Context, site: Site, rows: Rows, index: Value): Rows {
  const labels = rowsOf(index) ?? refuse(site, 'The new index is not made from the stamps in a way that is modelled.');
  const carried = {
    ...mapSignals(rows, byPosition(context, site, rows.timeline, labels.timeline)),
    timeline: labels.timeline,
  };
  return labelledBy(context, site, carried, labels.columns[0] ?? { name: {}, signal: CONSTANT }, labels);
}

function labelledBy(context: Context, site: Site, rows: Rows, { name, signal }: Column, source?: Rows): Rows {
  const existence = union(rows.timeline.existence, signal.reach);
  if (source && signal.meaning?.kind === 'label') return { ...rows, labels: source.labels };
  const placed = {
    ...rows,
    levels: undefined,
    indexName: typeof name === 'string' ? name : undefined,
    timeline: existence === rows.timeline.existence ? rows.timeline : rows.timeline.restated({ existence }),
  };
  if (rows.timeline.isUnsure) return { ...placed, labels: 'time' };
  return (
    stampedAs({ context, site }, placed, signal.meaning) ??
    refuse(site, 'The new index is not made from the stamps in a way that is modelled.')
  );
}

export function indexedBy(call: Call, rows: Rows, key: Value, drops: boolean): Rows {
  const [only, ...more] = itemsOf(key) ?? [key];
  if (only === undefined || more.length > 0) return call.refuse('An index with several levels is not modelled.');
  const name = textOf(only);
  if (name === undefined) return withIndex(call.context, call.site, rows, only);
  const signal =
    name === rows.indexName && rows.labels === 'time' && !rows.columns.some((column) => column.name === name)
      ? stampsOf(rows)
      : columnOfTimes(rows, name);
  const columns = rows.columns.filter((column) => !drops || !(isCalled(column, name) || column.signal === signal));
  return labelledBy(call.context, call.site, { ...rows, columns }, { name, signal: signal ?? call.unreadable('key') });
}

/** Stream does not say what it calls the index, so a name that is used as times means the column that `reset_index` made. */
export function columnOfTimes(rows: Rows, name: string): Signal | undefined {
  const exact = rows.columns.find((column) => column.name === name);
  return (
    (exact ?? rows.columns.find((column) => column.name === UNNAMED_INDEX))?.signal ?? readColumn(rows.columns, name)
  );
}

const UNNAMED_INDEX = 'index';

export function resetIndex(rows: Rows, drops: boolean): Rows {
  const stampColumn = rows.labels === 'time' ? [{ name: rows.indexName ?? UNNAMED_INDEX, signal: stampsOf(rows) }] : [];
  const columns = drops ? rows.columns : [...stampColumn, ...(rows.levels ?? []), ...rows.columns];
  return {
    ...rows,
    form: drops ? rows.form : 'frame',
    labels: positionLabels(rows.timeline),
    levels: undefined,
    indexName: undefined,
    columns,
  };
}

const resetIndexMethod: MethodModel = (call, rows) => {
  const drops = call.flag(1, 'drop') ?? false;
  if (call.value(0, 'level') && rows.levels && rows.labels === 'time') {
    return { ...rows, levels: undefined, ...(!drops && { form: 'frame', columns: [...rows.levels, ...rows.columns] }) };
  }
  const indexName = call.text(KEYWORD, 'names') ?? rows.indexName;
  const name = call.text(KEYWORD, 'name');
  return resetIndex(
    { ...(name === undefined ? rows : single(rows, rows.form, wholeSignal(rows), name)), indexName },
    drops,
  );
};

const sortIndex: MethodModel = (call, rows) => {
  call.ignore('kind', 'na_position');
  if (call.acrossColumns(KEYWORD)) return { ...rows, isOrderUnsure: true };
  if (rows.labels === 'other') call.refuse('sort_index() on an index that does not hold the stamps is not modelled.');
  const descending = !(call.flag(KEYWORD, 'ascending') ?? true);
  const sorted = inOrder(rows, numberingOf(rows)?.descending ? !descending : descending);
  return rows.labels === 'time' ? afterSort(call, sorted, sorted === rows) : sorted;
};

export function inOrder(rows: Rows, descending: boolean): Rows {
  const { order } = rows.timeline;
  if (order.isShuffled ? rows.levels : order.descending === descending) return rows;
  return { ...rows, timeline: rows.timeline.reordered({ descending, isShuffled: false }) };
}

function frequencyOf({ timeline }: Rows): Value {
  const length = regularStep(timeline);
  return length
    ? { kind: 'offset', frequency: { kind: 'fixed', length, inDays: false }, spelling: `'${spellFrequency(length)}'` }
    : opaque(combine([]));
}

/** pandas infers nothing from fewer than three stamps. */
function inferredFrequency(context: Context, { span }: Site, rows: Rows | undefined): Value {
  if (rows && regularStep(rows.timeline)) requireRows(context, span, rows.timeline, 3, 'Inferring the frequency');
  return frequencyText(rows);
}

function frequencyText(rows: Rows | undefined): Value {
  const length = rows && regularStep(rows.timeline);
  return length ? constant(spellFrequency(length)) : opaque(combine([]));
}

function throughIndex(call: Call, rows: Rows): Value | Rows {
  const { context, site } = call;
  const member =
    timeMemberOfRows(context, rows.form === 'index' ? rows : indexOf(context, site, rows), call.name) ?? NONE;
  const { args, keywords } = call.rest();
  const index = context.interpreter.call(member, args, site, keywords);
  return rows.form === 'index' ? index : withIndex(context, site, rows, index);
}

export const labels: Family = {
  title: 'The index',
  summary:
    "Time can move into a column and back, and a new index made from the stamps moves the reach with it. On a grid, the sampling rate read off the index is the interval. Only a sort with `kind='stable'` keeps rows that share a stamp in order.",
  attributes: {
    index: (context, { cell }, site) => indexOf(context, site, cell.value),
    freq: (_context, { cell }) => frequencyOf(cell.value),
    freqstr: (_context, { cell }) => frequencyText(cell.value),
    inferred_freq: (context, { cell }, site) => inferredFrequency(context, site, cell.value),
    is_monotonic_increasing: (_context, { cell: { value: rows } }, site) =>
      rows.form === 'index'
        ? constant(!rows.timeline.descending && !(rows.labels === 'time' && rows.timeline.order.isShuffled))
        : refuse(site, 'This test is modelled only for the index.'),
    has_duplicates: () => opaque(CONSTANT),
  },
  methods: {
    reset_index: resetIndexMethod,
    set_index: (call, rows) => indexedBy(call, rows, call.required(0, 'keys'), call.flag(KEYWORD, 'drop') ?? true),
    sort_index: sortIndex,
    sort_values: (call, rows) => {
      call.ignore('kind', 'na_position');
      const [key, tieBreaker] = rows.form === 'frame' ? (itemsOf(call.value(0, 'by')) ?? [call.required(0, 'by')]) : [];
      const name = textOf(key);
      const meaning = (name === undefined ? wholeSignal(rows) : columnOfTimes(rows, name))?.meaning;
      if (meaning?.kind !== 'stamp' || meaning.earliest !== meaning.latest)
        call.refuse('sort_values() takes the rows out of order of time, which is not modelled.');
      const sorted = inOrder(rows, !(call.flag(KEYWORD, 'ascending') ?? true));
      // A sort by several columns is always stable.
      return tieBreaker ? sorted : afterSort(call, sorted, false);
    },
    droplevel: (call, rows) => {
      call.value(0, 'level');
      if (call.acrossColumns(1)) return rows;
      if (!rows.levels || rows.labels !== 'time')
        call.refuse('droplevel() is modelled only for the keys that groupby adds.');
      return { ...rows, levels: undefined };
    },
    unstack: (call, rows) => {
      if (!rows.levels || rows.labels !== 'time' || !rows.timeline.bins)
        return call.refuse('unstack() is modelled only after grouping by time and a key.');
      const fill = call.value(1, 'fill_value');
      const hasEveryValue = rows.levels.every(({ signal }) => signal === CONSTANT || signal.hasEveryValue);
      call.value(0, 'level');
      const timeline = rows.timeline.respaced({ minGap: rows.timeline.bins.shortest });
      const { name, signal } = spreadColumn(call, wholeSignal(rows), fill, hasEveryValue);
      return { ...single(rows, 'frame', signal, name), timeline, levels: undefined };
    },
    rename_axis: (call, rows) => {
      call.ignore('columns');
      const indexName = call.text(0, 'index') ?? call.text(0, 'mapper');
      return call.acrossColumns(KEYWORD) ? rows : { ...rows, indexName };
    },
    to_series: (call, rows) => {
      call.ignore('name');
      const series: Rows = { ...rows, form: 'series' };
      const index = call.value(0, 'index');
      return withIndex(call.context, call.site, series, index ?? call.context.table(rows));
    },
    'to_period to_timestamp': throughIndex,
  },
  functions: {
    'pandas: infer_freq': (call) => inferredFrequency(call.context, call.site, rowsOf(call.required(0, 'index'))),
  },
};
