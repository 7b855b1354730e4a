import { isFlag, isWhole } from '../../domain/held-as';
import { constant, numberOf, textOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH } from '../../domain/reach';
import {
  columnsNamed,
  isCalled,
  isExactName,
  mapSignals,
  matchingColumn,
  presenceOf,
  readColumn,
  single,
  unnamed,
  wholeSignal,
  type Column,
  type ColumnName,
  type Rows,
} from '../../domain/rows';
import { BLANK, combine, CONSTANT, oneOf } from '../../domain/signal';
import { oneColumnOf } from '../../domain/term';
import { Call, type Site } from '../../machine/call';
import { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { itemsOf, opaque, type Value } from '../../machine/values';
import { withListedColumns } from '../bins/spread-columns';
import { indexOf } from '../rows/labels';
import { refuse } from '../trouble/unknown';
import { taintSignal } from '../values/either';

/** The name that a value gives a column: any name, if it is a string that is not known. */
export function columnName(key: Value): ColumnName | undefined {
  if (key.kind === 'constant') return textOf(key) ?? numberOf(key);
  if (key.kind === 'opaque' && key.column !== undefined) return key.column;
  // A name with two levels also answers to the first.
  if (key.kind === 'tuple' && key.items.every((item) => textOf(item) !== undefined)) return {};
  return key.kind === 'opaque' && !dependsOnRows(key.signal.reach) && key.signal.meaning === undefined ? {} : undefined;
}

/** A key that picks or names columns, which is followed only if it is the same in every run. */
export function fixedKey<Key extends Value | undefined>(site: Site, key: Key): Key {
  if (key && key.kind !== 'function' && dependsOnRows(signalOf(key).reach))
    refuse(
      site,
      'The data decides which column this is, which windowlint cannot follow.',
      'Name the column, or choose between the values with a mask.',
    );
  return key;
}

/** Names that scripts give the stamps once `reset_index` has made them a column. */
export const TIME_NAMES = /^(?:timestamp|time|ts|datetime|date_?time|time_?stamp|t)$/i;

/** Such a name means the stamps only if no column that the script has made can have it. */
export function namesStamps({ columns }: Rows, name: string): boolean {
  return TIME_NAMES.test(name) && columns.every((own) => isExactName(own.name) || own.name.isInput);
}

function columnCalled(rows: Rows, name: ColumnName, isSure: boolean): Column | undefined {
  if (!isExactName(name))
    return rows.columns.find((column) => column.name === name) ?? { name, signal: oneColumnOf(wholeSignal(rows)) };

  const isUnknown = !rows.columns.some((column) => isCalled(column, name));
  const stamps =
    isUnknown && namesStamps(rows, String(name)) ? rows.columns.find((column) => column.name === 'index') : undefined;
  const signal = stamps?.signal ?? readColumn(rows.columns, name, isSure);
  return signal && { name, signal };
}

/** One column as a Series, or a list of them as a frame. */
export function selectColumns(rows: Rows, key: Value, isSure = false): Rows | undefined {
  const isList =
    key.kind === 'list' ||
    (key.kind === 'tuple' && (columnName(key) === undefined || rows.columns.every(({ name }) => isExactName(name))));
  const names = (isList ? itemsOf(key) : [key])?.map(columnName);
  const columns = names?.map((name) => (name === undefined ? undefined : columnCalled(rows, name, isSure)));
  if (columns === undefined || !columns.every((column) => column !== undefined)) return undefined;
  // A name that several columns have picks them all.
  const isOrderUnsure =
    isList && columns.some(({ name }) => rows.columns.filter((own) => isCalled(own, name)).length > 1);
  return { ...rows, form: isList ? 'frame' : 'series', isOrderUnsure, columns };
}

/** Returns nothing if the data decides which columns there are, or one with no name may stand for several. */
export function namesAsValues({ form, columns, isOrderUnsure }: Rows): Value[] | undefined {
  if (
    presenceOf(columns) !== NO_REACH ||
    (form === 'frame' && columns.some(({ name }) => !isExactName(name) && !name.isInput))
  )
    return undefined;
  const isSure = !isOrderUnsure || columns.length === 1;
  return columns.map(({ name }) =>
    isExactName(name) && isSure
      ? constant(name)
      : { ...opaque(CONSTANT), column: isSure && !isExactName(name) && name.isInput ? name : undefined },
  );
}

/** A column that is made of a key's values is missing from a run that lacks the value. With no key, all must be there. */
export function noteColumnsNeeded(context: Context, site: Site, { columns }: Rows, key?: Value): void {
  const names = key && (itemsOf(key) ?? [key]).map((one) => columnName(one) ?? {});
  const reach = presenceOf(names?.flatMap((name) => columnsNamed(columns, name)) ?? columns);
  const guard = { step: { span: site.span, label: '', effect: '' }, reach };
  if (reach !== NO_REACH) context.raising.note({ error: 'KeyError', site, reach, isWide: true, lack: { guard } });
}

/** The table less these columns. One whose name is not known stays, though it may be gone. */
export function withoutColumns(rows: Rows, key: Value): Rows {
  const names = (key.kind === 'tuple' ? [key] : (itemsOf(key) ?? [key])).map((one) => columnName(one) ?? {});
  const columns = rows.columns.filter((column) => !names.some((name) => isCalled(column, name)));
  return {
    ...rows,
    columns,
    isOrderUnsure: rows.isOrderUnsure || columns.length + names.length !== rows.columns.length,
  };
}

/** pandas raises unless there is a name for each column. */
export function renamed(context: Context, site: Site, rows: Rows, names: Value): Rows {
  if (itemsOf(names)) noteColumnsNeeded(context, site, rows);
  return withNames(rows, fixedKey(site, names));
}

export function withNames(rows: Rows, names: Value): Rows {
  const items = itemsOf(names);
  const { columns } = rows;
  if (items === undefined)
    return { ...rows, columns: columns.map((column) => ({ ...column, name: unnamed([column]) })) };
  return {
    ...rows,
    columns: items.map((item, at) => ({
      name: columnName(item) ?? {},
      signal:
        (items.length === columns.length && !rows.isOrderUnsure ? columns[at]?.signal : undefined) ??
        oneColumnOf(wholeSignal(rows)),
    })),
  };
}

/** A column that the frame lacks is added. */
export function withColumnsListed(rows: Rows, names: Value, fill: Value | undefined): Rows {
  const listed = withListedColumns(rows, names, fill);
  const added = fill ? signalOf(fill) : BLANK;
  const columnOf = (key: Value): Column => {
    const name = columnName(key) ?? {};
    const own = matchingColumn(listed, name);
    const isSure = !listed.isOrderUnsure && listed.columns.some((column) => isCalled(column, name));
    if (isSure || own === BLANK) return { name, signal: isSure ? own : combine([added]) };
    // In a run that lacks the column, it has the type of what fills it.
    return {
      name,
      signal: fill
        ? oneOf([own, added], isWhole(added) && !isFlag(added) ? { heldAs: 'mixed' } : {})
        : combine([own, added]),
    };
  };
  const columns = (itemsOf(names) ?? [names]).map(columnOf);
  return mapSignals({ ...rows, columns, isOrderUnsure: false }, (signal) => taintSignal(signal, signalOf(names).reach));
}

/** Evaluates the text as `query` and `eval` do, where a name means a column or the index. */
export function formulaOn(call: Call, rows: Rows, formula: string): Value {
  const { context, site } = call;
  const lookUp = (name: string): Value | undefined => {
    const isIndex = (name === 'index' || name === rows.indexName) && !rows.columns.some((own) => isCalled(own, name));
    const column = isIndex
      ? single(rows, 'series', wholeSignal(indexOf(context, site, rows)))
      : selectColumns(rows, constant(name));
    return column && context.table(column);
  };
  return context.interpreter.evaluateFormula(formula, lookUp, site) ?? call.unreadable('expression');
}
