import { DEFAULT_COLUMN } from '../../task/settings';
import { union, type Reach } from './reach';
import { oneOf, type Signal } from './signal';
import { existenceOfFilledBins, type Timeline } from './timeline';

/** The contents of a table. */
export interface Rows {
  readonly kind: 'rows';
  readonly form: 'frame' | 'series' | 'index' | 'array';
  /** An array that is really a Python list, so that `+` joins it to another. */
  readonly isList?: boolean | undefined;
  /** Whether an array has a second axis, where that is known. */
  readonly isTwoDimensional?: boolean | undefined;
  readonly timeline: Timeline;
  /** What the pandas index holds: the stamps, the positions that the rows once had, or something else. */
  readonly labels: 'time' | `position ${string}` | 'other';
  /** The name that `reset_index` gives the stamps, where the script chose one. */
  readonly indexName?: string | undefined;
  /** The index's other levels, which a `groupby` adds. */
  readonly levels?: readonly Column[] | undefined;
  readonly columns: readonly Column[];
  /** pandas may have fewer columns than these, or have them in another order, so a position may mean any. */
  readonly isOrderUnsure?: boolean | undefined;
}

export interface Column {
  readonly name: ColumnName;
  readonly signal: Signal;
  /** When an assignment gave it memory of its own, which no older view shares. */
  readonly renewedAt?: number | undefined;
}

export type ColumnName = string | number | AnyName;

/** Assumed about Stream: an input has one column, of any name. `guess` is the first name the script called it by. */
export interface AnyName {
  guess?: string | number;
  /** For the columns made of a key's values: what decides which of them a run has. */
  readonly presence?: Reach;
  /** With `presence`: what a column that the run lacks would hold, if it is not blank. Infinity if that is not known. */
  readonly ifAbsent?: number | undefined;
  /** With `presence`: `reindex` adds it to a run that lacks it, but with `ifAbsent` where other runs have gaps. */
  readonly isListed?: boolean;
}

export function isExactName(name: ColumnName): name is string | number {
  return typeof name !== 'object';
}

/** The columns that this name may mean. */
export function columnsNamed(columns: readonly Column[], name: ColumnName): Column[] {
  const exact = columns.filter((column) => column.name === name);
  if (exact.length > 0) return exact;
  const unnamed = columns.filter((column) => !isExactName(column.name));
  const likely = unnamed.filter((column) => !isExactName(column.name) && (column.name.guess ?? name) === name);
  if (likely.some((column) => isCalled(column, name))) return likely;
  return unnamed.length > 0 || isExactName(name) ? unnamed : [...columns];
}

export function readColumn(columns: readonly Column[], name: string | number): Signal | undefined {
  const found = columnsNamed(columns, name);
  const [only] = found;
  if (only === undefined || found.length > 1) return only && oneOf(found.map(({ signal }) => signal));
  if (isExactName(only.name)) return only.signal;
  only.name.guess ??= name;
  // Under a second name it stands for several columns, as a pivot's does, and each has origins of its own.
  return only.name.guess === name || !only.signal.linear ? only.signal : { ...only.signal, linear: undefined };
}

export function isCalled(column: Column, name: ColumnName): boolean {
  return column.name === name || (!isExactName(column.name) && column.name.guess === name);
}

export function withColumn(rows: Rows, name: ColumnName, signal: Signal): Rows {
  const own = rows.columns.findIndex((column) => isCalled(column, name));
  const isUsualName =
    typeof name === 'string' &&
    name.toLowerCase() === DEFAULT_COLUMN &&
    rows.columns.filter((column) => !isExactName(column.name)).length === 1;
  const at =
    own < 0 && isUsualName
      ? rows.columns.findIndex((column) => !isExactName(column.name) && column.name.guess === undefined)
      : own;
  if (at < 0 && !isExactName(name)) {
    // A name that is not known may be that of any column.
    const { columns } = mapSignals(rows, (old) => oneOf([old, signal]));
    return { ...rows, columns: [...columns, { name, signal }] };
  }
  return { ...rows, columns: at < 0 ? [...rows.columns, { name, signal }] : rows.columns.with(at, { name, signal }) };
}

/** Nearly every operation ends here. A spread would be slower, and would give V8 many shapes of `Rows` to tell apart. */
export function withColumns(rows: Rows, columns: readonly Column[]): Rows {
  const { kind, form, isList, isTwoDimensional, timeline, labels, indexName, levels, isOrderUnsure } = rows;
  const copy = { kind, form, isList, isTwoDimensional, timeline, labels, indexName, levels, columns, isOrderUnsure };
  return copy satisfies Record<keyof Rows, unknown>;
}

export function mapSignals(rows: Rows, change: (signal: Signal) => Signal): Rows {
  return withColumns(
    rows,
    rows.columns.map(({ name, signal }) => ({ name, signal: change(signal) })),
  );
}

/** All the columns as one. */
export function wholeSignal({ columns }: Pick<Rows, 'columns'>): Signal {
  const [only] = columns;
  return only && columns.length === 1 ? only.signal : oneOf(columns.map(({ signal }) => signal));
}

export function single(rows: Rows, form: Rows['form'], signal: Signal, name: ColumnName = {}): Rows {
  return { ...rows, form, isList: false, isTwoDimensional: undefined, columns: [{ name, signal }] };
}

/** What a value needs in order to be both there and right. */
export function fullReach(timeline: Timeline, signal: Signal): Reach {
  return union(signal.reach, signal.blankWhenEmpty ? existenceOfFilledBins(timeline) : timeline.existence);
}

export function positionLabels({ key, trim, descending }: Timeline): Rows['labels'] {
  return `position ${key} ${trim.front} ${descending}`;
}

/** Whether the order of the columns is in doubt once two frames' are put together. */
export function isOrderUnsure(a: Rows, b: Rows): boolean {
  const differ =
    a.columns.length !== b.columns.length || a.columns.some(({ name }, at) => name !== b.columns[at]?.name);
  return differ || a.isOrderUnsure === true || b.isOrderUnsure === true;
}
