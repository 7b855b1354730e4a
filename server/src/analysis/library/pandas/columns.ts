// Choosing, naming and arranging columns. No row is touched.
import { constant, isNone, NONE, numberOf, textOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH } from '../../domain/reach';
import {
  isCalled,
  isExactName,
  mapSignals,
  readColumn,
  single,
  wholeSignal,
  withColumn,
  type Column,
  type ColumnName,
  type Rows,
} from '../../domain/rows';
import { CONSTANT, gapless } from '../../domain/signal';
import { KEYWORD, type Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { entriesOf, itemsOf, opaque, type Table, type Value } from '../../machine/values';
import { signalOn } from '../../operations/alignment';
import { NULLABLE } from '../../operations/conversions';
import { renewed, replaceRows, share } from '../../operations/sharing';
import type { Family, MethodModel } from '../family';
import { withIndex } from './labels';

/** The name that a value gives a column: any name, if it is a string that is not known. */
export function columnName(key: Value): ColumnName | undefined {
  if (key.kind === 'constant') return textOf(key) ?? numberOf(key);
  if (key.kind === 'opaque' && key.column !== undefined) return key.column;
  if (key.kind === 'tuple' && key.items.every((item) => textOf(item) !== undefined))
    return key.items.map(textOf).join(' ');
  return key.kind === 'opaque' && !dependsOnRows(key.signal.reach) && key.signal.meaning === undefined ? {} : undefined;
}

/** Names that scripts give the stamps once `reset_index` has made them a column. */
const TIME_NAMES = /^(?:timestamp|time|ts|datetime|date_?time|time_?stamp|t)$/i;

function columnCalled(rows: Rows, name: ColumnName, isSure: boolean): Column | undefined {
  if (!isExactName(name))
    return rows.columns.find((column) => column.name === name) ?? { name, signal: wholeSignal(rows) };

  const isUnknown = !rows.columns.some((column) => isCalled(column, name));
  const stamps =
    isUnknown && TIME_NAMES.test(String(name)) ? rows.columns.find((column) => column.name === 'index') : undefined;
  const signal = stamps?.signal ?? readColumn(rows.columns, name, isSure);
  return signal && { name, signal };
}

/** One column as a Series, or a list of them as a frame. */
export function selectColumns(rows: Rows, key: Value, isSure = false): Rows | undefined {
  const isList =
    key.kind === 'list' ||
    (key.kind === 'tuple' && columnName(key) === undefined) ||
    (key.kind === 'tuple' &&
      !rows.columns.some(({ name }) => name === columnName(key)) &&
      rows.columns.every(({ name }) => isExactName(name)));
  const names = (isList ? itemsOf(key) : [key])?.map(columnName);
  const columns = names?.map((name) => (name === undefined ? undefined : columnCalled(rows, name, isSure)));
  if (columns === undefined || !columns.every((column) => column !== undefined)) return undefined;
  return { ...rows, form: isList ? 'frame' : 'series', isOrderUnsure: false, columns };
}

export function namesAsValues({ columns, isOrderUnsure }: Rows): Value[] {
  if (isOrderUnsure && columns.length > 1)
    return columns.map(({ name }) => opaque(gapless(isExactName(name) ? NO_REACH : (name.presence ?? NO_REACH))));
  return columns.map(({ name }) =>
    isExactName(name) ? constant(name) : { ...opaque(gapless(name.presence ?? NO_REACH)), column: name },
  );
}

export function withNames(rows: Rows, names: Value): Rows {
  const items = itemsOf(names);
  const { columns } = rows;
  if (items === undefined) return { ...rows, columns: columns.map(({ signal }) => ({ name: {}, signal })) };
  return {
    ...rows,
    columns: items.map((item, at) => ({
      name: columnName(item) ?? {},
      signal:
        (items.length === columns.length && !rows.isOrderUnsure ? columns[at]?.signal : undefined) ?? wholeSignal(rows),
    })),
  };
}

/** A table that may share this one's memory. */
export function viewOf(context: Context, table: Table, rows: Rows, column?: ColumnName): Table {
  const view = context.table(rows);
  share(context, table, view, column);
  return view;
}

const rename: MethodModel = (call, rows) => {
  const mapper = call.value(KEYWORD, 'columns') ?? (call.acrossColumns(KEYWORD) ? call.value(0, 'mapper') : undefined);
  if (mapper === undefined) {
    const given = rows.form === 'frame' ? undefined : (call.given(0, 'index') ?? call.given(0, 'name'));
    const name = given && (isNone(given) ? {} : columnName(given));
    return name === undefined
      ? call.refuse('rename() of the index is not modelled.')
      : single(rows, rows.form, wholeSignal(rows), name);
  }
  const entries = entriesOf(mapper);
  if (entries === undefined) return withNames(rows, NONE);
  const unmatched = entries.filter(
    ([from]) => !rows.columns.some((column) => isCalled(column, columnName(from) ?? {})),
  );
  const columns = rows.columns.map((column) => {
    const match = entries.find(([from]) => isCalled(column, columnName(from) ?? {}));
    const timeMatch =
      column.name === 'index' ? unmatched.find(([from]) => TIME_NAMES.test(textOf(from) ?? '')) : undefined;
    const isOnlyGuess =
      !isExactName(column.name) &&
      unmatched.length === 1 &&
      rows.columns.filter(({ name }) => !isExactName(name)).length === 1 &&
      !TIME_NAMES.test(textOf(unmatched[0]?.[0]) ?? '');
    const [, to] = match ?? timeMatch ?? (isOnlyGuess ? unmatched[0] : undefined) ?? [];
    return to ? { ...column, name: columnName(to) ?? {} } : column;
  });
  return { ...rows, columns };
};

const drop: MethodModel = (call, rows) => {
  const labels = call.value(KEYWORD, 'columns') ?? (call.acrossColumns(KEYWORD) ? call.value(0, 'labels') : undefined);
  if (labels === undefined)
    return call.refuse('drop() of rows by their labels is not modelled.', 'Use a mask instead.');
  const names = (itemsOf(labels) ?? [labels]).map((label) => columnName(label) ?? {});
  return { ...rows, columns: rows.columns.filter((column) => !names.some((name) => isCalled(column, name))) };
};

function affixed(call: Call, rows: Rows): Rows {
  const affix = call.text(0, call.name.slice(4)) ?? '';
  const join = (name: string | number): string => (call.name === 'add_prefix' ? affix + name : name + affix);
  return rows.form === 'frame'
    ? {
        ...rows,
        columns: rows.columns.map(({ name, signal }) => ({ name: isExactName(name) ? join(name) : {}, signal })),
      }
    : call.unreadable('axis');
}

const unchanged: MethodModel = (call, rows) => {
  call.rest();
  return { ...rows };
};

export const columns: Family = {
  title: 'Columns',
  summary:
    "Each column has its own reach, so one that never reaches an output does not count. An input's one column answers to any name.",
  attributes: {
    columns: (context, { cell }) => context.list(namesAsValues(cell.value)),
    name: (_context, { cell, groupKey }) => (groupKey ? opaque(groupKey) : (namesAsValues(cell.value)[0] ?? NONE)),
    'dtype dtypes ndim flags names nlevels unit resolution': () => opaque(CONSTANT),
  },
  methods: {
    'copy infer_objects set_flags set_names': unchanged,
    convert_dtypes: (call, rows) => {
      call.rest();
      return mapSignals(rows, (signal) => signal.needing(NULLABLE));
    },
    select_dtypes: (call, rows) => {
      call.rest();
      return { ...rows, isOrderUnsure: true };
    },
    rename,
    drop,
    'add_prefix add_suffix': affixed,
    to_frame: (call, rows) => {
      const name = call.value(rows.form === 'index' ? 1 : 0, 'name');
      return { ...(name ? single(rows, 'frame', wholeSignal(rows), columnName(name) ?? {}) : rows), form: 'frame' };
    },
    squeeze: (call, rows, table) => {
      call.rest();
      return viewOf(
        call.context,
        table,
        rows.columns.length === 1 && rows.form === 'frame'
          ? { ...rows, form: 'series' }
          : { ...rows, isTwoDimensional: false },
      );
    },
    set_axis: (call, rows) =>
      call.acrossColumns(KEYWORD)
        ? withNames(rows, call.required(0, 'labels'))
        : withIndex(call.context, call.site, rows, call.required(0, 'labels')),
    filter: (call, rows) => {
      const items = call.value(0, 'items');
      const like = call.text(1, 'like');
      call.ignore('regex');
      if (rows.form !== 'frame' || (call.keywords.has('axis') && !call.acrossColumns(KEYWORD)))
        call.refuse('filter() of rows by their labels is not modelled.');
      return (
        (items && selectColumns(rows, items)) ?? {
          ...rows,
          isOrderUnsure: true,
          columns: rows.columns.filter(({ name }) => !isExactName(name) || String(name).includes(like ?? '')),
        }
      );
    },
    get: (call, rows) => {
      const fallback = call.given(1, 'default') ?? NONE;
      return rows.form === 'frame'
        ? (selectColumns(rows, call.required(0, 'key')) ?? fallback)
        : call.refuse('get() of a row by its label is not modelled.');
    },
    pop: (call, rows, table) => {
      const key = call.required(0, 'item');
      const taken = selectColumns(rows, key) ?? call.unreadable('column');
      replaceRows(call.context, call.site, table, {
        ...rows,
        columns: rows.columns.filter((column) => !isCalled(column, columnName(key) ?? {})),
      });
      return taken;
    },
    insert: (call, rows, table) => {
      if (rows.form !== 'frame') call.refuse('insert() into an index is not modelled.');
      const at = call.integer(0, 'loc') ?? 0;
      const { columns: added } = withColumn(
        { ...rows, columns: [] },
        columnName(call.required(1, 'column')) ?? {},
        signalOn(call.context, call.site, call.required(2, 'value'), rows),
      );
      const inserted = added.map((column) => renewed(call.context, column));
      replaceRows(call.context, call.site, table, { ...rows, columns: rows.columns.toSpliced(at, 0, ...inserted) });
      return NONE;
    },
    keys: (call, rows, table) =>
      call.context.interpreter.attribute(table, rows.form === 'frame' ? 'columns' : 'index', call.site),
  },
};
