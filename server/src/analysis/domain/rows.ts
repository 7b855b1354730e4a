import { DEFAULT_COLUMN } from '../../task/settings';
import { NO_REACH, union, unionOf, type Reach } from './reach';
import type { RowSet } from './row-set';
import { BLANK, combine, isBlankIfEmpty, oneOf, type Signal } from './signal';
import { isUnfilled, type Order, type Timeline } from './timeline';

/** The contents of a table. */
export interface Rows {
  readonly kind: 'rows';
  readonly form: 'frame' | 'series' | 'index' | 'array';
  /** An array that is really a Python list, so that `+` joins it to another. */
  readonly isList?: boolean | undefined;
  /** The items of such a list are not known to be numbers, so `+=` on one may change it in place. */
  readonly mayHoldArrays?: boolean | undefined;
  /** Whether an array has a second axis, where that is known. */
  readonly isTwoDimensional?: boolean | undefined;
  /** An array may have several numbers in each row. What is made of it may too, until a step is known to leave one. */
  readonly isWide?: boolean | undefined;
  readonly timeline: Timeline;
  /** What the pandas index holds: the stamps, the positions that the rows once had, a `Meaning` of that name, or something else. */
  readonly labels: 'time' | 'ticks' | 'mirrored' | Numbering | 'other';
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
}

export type ColumnName = string | number | AnyName;

/** A column whose name the script has not given, or all those made of a key's values. */
export interface AnyName {
  /** Assumed about Stream: an input has one column, of any name. */
  readonly isInput?: boolean;
  /** The name that it is sure to answer to. An input's is learnt only where no branch can take that back. */
  known?: string | number | undefined;
  /** Names that it may have. They are only ever added to, and only make an assignment reach further. */
  suspected?: ReadonlySet<string | number>;
  /** For the columns made of a key's values: what decides which of them a run has. */
  readonly presence?: Reach;
}

/** An index of the positions that some rows once had. */
export interface Numbering {
  /** How many rows had been sliced off the top by then. */
  readonly front: number;
  readonly order: Order;
}

const NUMBERINGS = new WeakMap<RowSet, Numbering>();

/** The same object for the same rows. */
export function positionLabels({ id, edges, order }: Timeline, front = edges.front): Numbering {
  const numbered = id.derived('numbered', front, order.descending, order.isShuffled);
  const numbering = NUMBERINGS.get(numbered) ?? { front, order };
  NUMBERINGS.set(numbered, numbering);
  return numbering;
}

export function numberingOf({ labels }: Rows): Numbering | undefined {
  return typeof labels === 'object' ? labels : undefined;
}

/** Each row's label is its position. */
export function isNumberedInTurn({ labels, timeline }: Rows): boolean {
  return labels === positionLabels(timeline);
}

/** A column with no name may stand for several. */
export function arePositionsKnown({ columns, isOrderUnsure }: Rows): boolean {
  return !isOrderUnsure && columns.every(({ name }) => isExactName(name) || name.isInput);
}

/** What decides which of the columns a run has. */
export function presenceOf(columns: readonly Column[]): Reach {
  return unionOf(columns.flatMap(({ name }) => (isExactName(name) ? [] : (name.presence ?? []))));
}

/** A name for these columns, once their own are lost. */
export function unnamed(columns: readonly Column[]): AnyName {
  const presence = presenceOf(columns);
  return presence === NO_REACH ? {} : { presence };
}

/** What pandas pairs with a column of this name. It is blank if the frame has no such column. */
export function matchingColumn(rows: Rows, name: ColumnName): Signal {
  const columns = rows.form === 'frame' ? columnsNamed(rows.columns, name) : rows.columns;
  if (columns.length === 0) return BLANK;
  const isFound =
    rows.form !== 'frame' ||
    (isExactName(name)
      ? name === DEFAULT_COLUMN || columns.some((one) => isCalled(one, name))
      : !name.isInput || columns.some((one) => !isExactName(one.name) || one.name === (name.known ?? DEFAULT_COLUMN)));
  return isFound ? wholeSignal({ columns }) : combine([wholeSignal({ columns }), BLANK]);
}

export function knownName(name: ColumnName): ColumnName {
  return isExactName(name) ? name : (name.known ?? name);
}

export function isExactName(name: ColumnName): name is string | number {
  return typeof name !== 'object';
}

/** The columns that this name may mean. */
export function columnsNamed(columns: readonly Column[], name: ColumnName): Column[] {
  const called = columns.filter((column) => isCalled(column, name));
  // An input's column mostly has the usual name, beside any other that has it.
  if (called.length > 0)
    return name === DEFAULT_COLUMN
      ? columns.filter((column) => called.includes(column) || isUnnamedInput(column))
      : called;
  const others = columns.filter((column) => !isExactName(column.name));
  return others.length > 0 || isExactName(name) ? others : [...columns];
}

/** `isSure` says that the script raises here, in every run, unless the table has such a column. */
export function readColumn(columns: readonly Column[], name: string | number, isSure = false): Signal | undefined {
  const found = columnsNamed(columns, name);
  for (const { name: own } of found) {
    if (isExactName(own) || own.known === name) continue;
    if (isSure && own.isInput && found.length === 1) own.known ??= name;
    else own.suspected = new Set(own.suspected).add(name);
  }
  const [only] = found;
  if (only === undefined || found.length > 1) return only && oneOf(found.map(({ signal }) => signal));
  // Any other may stand for several columns, each with values and origins of its own.
  return isExactName(only.name) || only.name.isInput ? only.signal : oneOf([only.signal], { range: only.signal.range });
}

function isUnnamedInput({ name }: Column): boolean {
  return !isExactName(name) && name.isInput === true && name.known === undefined;
}

export function isCalled(column: Column, name: ColumnName): boolean {
  return column.name === name || (!isExactName(column.name) && column.name.known === name);
}

export function withColumn(rows: Rows, name: ColumnName, signal: Signal): Rows {
  const hidden = rows.columns.filter((column) => !isExactName(column.name));
  const isUsualName = name === DEFAULT_COLUMN && hidden.length === 1;
  const own = rows.columns.findIndex(
    (column) => column.name === name || (isCalled(column, name) && !isExactName(column.name) && column.name.isInput),
  );
  const at = own < 0 && isUsualName ? rows.columns.findIndex(isUnnamedInput) : own;
  // pandas writes to every column of that name.
  const twins = at < 0 ? [] : columnsNamed(rows.columns, name);
  // A name that is not known may be that of any column.
  const mayBeReplaced = (column: Column): boolean =>
    at >= 0
      ? twins.includes(column)
      : !isExactName(name) ||
        isCalled(column, name) ||
        (!isExactName(column.name) && column.name.suspected?.has(name) === true);
  const columns = rows.columns.map((old) =>
    mayBeReplaced(old) ? { ...old, signal: oneOf([old.signal, signal]) } : old,
  );
  return withColumns(rows, at < 0 ? [...columns, { name, signal }] : columns.with(at, { name, signal }));
}

export function withColumns(rows: Rows, columns: readonly Column[]): Rows {
  return { ...rows, columns };
}

export function mapSignals(rows: Rows, change: (signal: Signal) => Signal): Rows {
  return withColumns(
    rows,
    rows.columns.map(({ name, signal }) => ({ name, signal: change(signal) })),
  );
}

/** The script made it with no rows, and has given it none since. */
export function isStillEmpty({ timeline, columns }: Rows): boolean {
  return (
    isUnfilled(timeline) && columns.every(({ signal }) => signal.reach === NO_REACH && signal.gaps.kind === 'data')
  );
}

/** All the columns as one. */
export function wholeSignal({ columns }: Pick<Rows, 'columns'>): Signal {
  const [only] = columns;
  return only && columns.length === 1 ? only.signal : oneOf(columns.map(({ signal }) => signal));
}

export function single(rows: Rows, form: Rows['form'], signal: Signal, name: ColumnName = {}): Rows {
  return {
    ...rows,
    form,
    isList: false,
    isTwoDimensional: undefined,
    isWide: isWide(rows),
    columns: [{ name, signal }],
  };
}

/** An array of the same shape. */
export function withoutLabels(rows: Rows, signal: Signal, name?: ColumnName): Rows {
  const isTwoDimensional = rows.form === 'array' ? rows.isTwoDimensional : rows.form === 'frame';
  return { ...single(rows, 'array', signal, name), isTwoDimensional };
}

/** Whether it may have several numbers in each row. */
export function isWide(rows: Rows): boolean {
  if (rows.form !== 'frame') return rows.form === 'array' && rows.isWide === true;
  return rows.columns.length > 1 || !(arePositionsKnown(rows) || rows.timeline.isUnsure);
}

/** Whether it is an array that may have a second axis. */
export function mayBeMatrix(rows: Rows): boolean {
  return rows.isTwoDimensional === true || (rows.form === 'array' && isWide(rows));
}

/** What a value needs in order to be both there and right. */
export function fullReach(timeline: Timeline, signal: Signal): Reach {
  return union(signal.reach, existenceFor(timeline, signal));
}

export function existenceFor(timeline: Timeline, signal: Signal): Reach {
  return isBlankIfEmpty(signal) ? timeline.existenceIfFilled : timeline.existence;
}

/** Whether the order of the columns is in doubt once two frames' are put together. */
export function isOrderUnsure(a: Rows, b: Rows): boolean {
  const differ =
    a.columns.length !== b.columns.length || a.columns.some(({ name }, at) => name !== b.columns[at]?.name);
  return differ || a.isOrderUnsure === true || b.isOrderUnsure === true;
}

/** For rows that are held in a list, or give way to an empty table when there are none. */
export function untypedIfEmpty(rows: Rows): Rows {
  const { timeline } = rows;
  const edges = { ...timeline.edges, isUntyped: true };
  return edges.mayBeEmpty ? { ...rows, timeline: timeline.restated({ edges }) } : rows;
}
