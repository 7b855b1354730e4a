import type { FunctionNode, LambdaNode } from '../../syntax/tree';
import type { Operator } from '../domain/fold';
import { isNone, NONE, numberOf, type Plain } from '../domain/plain';
import type { Reach } from '../domain/reach';
import { wholeSignal, type ColumnName, type Rows } from '../domain/rows';
import { combine, CONSTANT, type Signal } from '../domain/signal';
import type { Timeline } from '../domain/timeline';
import type { Unread } from '../sources';
import type { Call, Site } from './call';
import type { Scope } from './scope';
import type { Cell, Store } from './store';

/** What the interpreter knows of a Python object. */
export type Value =
  | Plain
  | Tuple
  | List
  | Dict
  | Slice
  | Table
  | Opaque
  | Choice
  | Count
  | Library
  | Native
  | UserFunction
  | UserClass
  | Instance;

/** What a cell can hold. */
export type Content = Value | Rows | undefined;

/** A generator, a `zip` or the like stands for all its items, which is right only once and while nothing changes. */
export interface Iteration {
  readonly isTaken: Cell<Value>;
  /** What its code reads, which Python does not run until the items are asked for. */
  readonly reads: () => readonly Value[];
  readonly asMade: readonly unknown[];
}

interface MayBeLazy {
  readonly iteration?: Iteration | undefined;
}

/** An array of tables, a table's `columns` and the like are followed item by item, but have other operators and methods. */
interface Sequence extends MayBeLazy {
  readonly standsFor?: 'array' | 'index' | 'range' | 'frozenset' | undefined;
}

export interface Tuple extends Sequence {
  readonly kind: 'tuple';
  readonly items: readonly Value[];
  /** The contents of a dict, as key and value pairs. */
  readonly isEntries?: boolean;
}

/** A list, set or deque. It holds a tuple while its items are known, and otherwise what stands for them. */
export interface List extends Sequence {
  readonly kind: 'list';
  readonly cell: Cell<Value>;
  /** Only a deque has one, which may be infinite. */
  readonly maxLength?: number | undefined;
  /** Its items are in no known order. */
  readonly isSet?: boolean | undefined;
  /** It stands for an array while a loop grows that with `np.append`. */
  readonly isGrowingArray?: boolean;
}

/** It holds a tuple of key and value pairs while those are known. */
export interface Dict {
  readonly kind: 'dict';
  readonly cell: Cell<Value>;
}

export interface Slice {
  readonly kind: 'slice';
  readonly start: Value | undefined;
  readonly stop: Value | undefined;
  readonly step: Value | undefined;
}

/** A DataFrame, Series, index or array with one entry for each row of a timeline. */
export interface Table extends MayBeLazy {
  readonly kind: 'table';
  readonly cell: Cell<Rows>;
  /** For a group that is handed to a function: its key, which pandas makes its `name`. */
  readonly groupKey?: Signal;
  /** One arm of a branch gave a number, or another kind of table. */
  readonly mayBeOtherKind?: boolean | undefined;
}

/** Anything else: a statistic, one row's reading, a window's chunk, a setting from outside, an unknown object. */
export interface Opaque extends MayBeLazy {
  readonly kind: 'opaque';
  readonly signal: Signal;
  /** The columns of a row or of a chunk. */
  readonly fields?: Rows['columns'] | undefined;
  /** The stamp of a row. */
  readonly stamp?: Signal | undefined;
  readonly mayBeNone?: boolean | undefined;
  /** It is one of Python's own numbers, which raise on a division by zero where numpy's give an infinity. */
  readonly isPythonNumber?: boolean | undefined;
  /** It is a piece of a Series or a frame, whose statistics of no rows are NaN where those of an array raise. */
  readonly isOfPandas?: boolean | undefined;
  /** For a slice of a table whose index counts its rows: that index, which starts afresh in each run. */
  readonly numbering?: Signal | undefined;
  /** For a window, or a slice around a loop's row: the fewest rows that it has, at an edge of what a run reads. */
  readonly fewestRows?: number | undefined;
  /** It is the name of this column, which the script has not spelled out. */
  readonly column?: ColumnName | undefined;
  /** None for a number, one for a row or a piece of a column. If absent, it may be an array or any other object. */
  readonly dimensions?: number | undefined;
  /** What has been written into it, or into anything that shares its memory. Its items are not told apart. */
  readonly buffer?: Cell<Value> | undefined;
  /** For an object that unknown code made: what that was given, which it may keep, and edit or call later. */
  readonly holds?: readonly Value[] | undefined;
  /** It is minus this length. */
  readonly negativeOf?: Count | undefined;
}

/** One of a few values. */
export interface Choice extends MayBeLazy {
  readonly kind: 'choice';
  /** What decides which. */
  readonly condition: Reach;
  readonly options: readonly Value[];
  /** For two options: a test of all the rows of a run, which picks the first where it holds. */
  readonly test?: Signal | undefined;
  /** It is what a variable holds if it has been assigned, and the condition decides whether it has. */
  readonly mayBeUnbound?: boolean;
}

/** A table's length, or the position that a loop over its rows has come to, plus `offset`. */
export interface Count {
  readonly kind: 'count';
  readonly of: 'length' | 'position';
  readonly timeline: Timeline;
  readonly offset: number;
  /** The count as a plain number. */
  readonly signal: Signal;

  /** Told of each comparison that holds only this many rows away from an edge. */
  readonly onGuard?: ((end: 'front' | 'back', rows: number) => void) | undefined;
}

/** A module, or something in one, by its dotted path. */
export interface Library {
  readonly kind: 'library';
  readonly path: string;
  /** For a module whose source has been run: its variables. */
  readonly members?: Scope;
  /** Why the source of a module that has no model was not read. */
  readonly unread?: Unread;
  /** Runs an import that was put off. */
  readonly load?: (site: Site) => Value;
}

/** An object or bound method that a model made. What it has no handler for is unknown. */
export interface Native extends MayBeLazy {
  readonly kind: 'native';
  readonly name: string;
  /** What it was made from, and so may depend on. */
  readonly source?: Value | undefined;
  readonly call?: (call: Call) => Value;
  readonly attribute?: (name: string, site: Site) => Value | undefined;
  readonly item?: (key: Value, site: Site) => Value | undefined;
  readonly setItem?: (key: Value, value: Value, site: Site) => void;
  /** An operator with this on the left. */
  readonly operate?: (operator: Operator, other: Value, site: Site) => Value | undefined;
  readonly length?: () => Value;
  readonly contains?: (key: Value) => Value;
  /** Its items as they are now: `zip` and `items()` follow the list or dict that they were made from. */
  readonly items?: () => readonly Value[] | undefined;
  /** Iterating over it visits each row of a timeline. */
  readonly walk?: Walk | undefined;
  /** Facts for the models that take it as an argument. */
  readonly options?: Call;
}

export interface Walk {
  readonly timeline: Timeline;
  /** The rows at each end that it leaves out, as `range(5, len(x))` does. */
  readonly bounds?: { readonly front: number; readonly back: number } | undefined;
  /** The item at a position. */
  readonly item: (position: Count) => Value;
  /** For a walk over bins: an item that holds the bin as a table, to show where the body would raise. */
  readonly asTable?: () => Value;
}

export interface UserFunction {
  readonly kind: 'function';
  readonly node: FunctionNode | LambdaNode;
  readonly scope: Scope;
  readonly defaults: readonly (Value | undefined)[];
  readonly binding?: 'static' | 'class' | 'property' | 'cached property';
  readonly self?: Value;
  readonly setter?: Value;
  /** What has been set on it, such as `__wrapped__`. */
  readonly members: Scope;
  /** What it has returned for each list of arguments, and how many of those it keeps. */
  readonly cache?: { readonly results: Dict; readonly size: number };
  /** The class whose body defined it, for `super()`. */
  readonly owner?: UserClass;
}

export interface UserClass {
  readonly kind: 'class';
  readonly name: string;
  readonly ancestors: readonly UserClass[];
  readonly members: Scope;
  /** The names that its own body annotates. */
  readonly annotated: readonly string[];
  /** Those of a dataclass or named tuple, and of any that it inherits from. */
  readonly fields: Field[];
  readonly style: 'plain' | 'record' | 'enum';
}

export interface Field {
  readonly name: string;
  /** What makes its default, as that was when the class was defined. */
  readonly fallback?: ((site: Site) => Value | undefined) | undefined;
  /** How `__init__` takes it. */
  readonly given: 'by position' | 'by name' | 'never';
}

export interface Instance {
  readonly kind: 'instance';
  readonly of: UserClass;
  readonly members: Scope;
}

export function tuple(items: readonly Value[]): Tuple {
  return { kind: 'tuple', items };
}

export function opaque(signal: Signal): Opaque {
  return { kind: 'opaque', signal };
}

const UNWRITTEN = opaque(CONSTANT);

export function newBuffer(store: Store): Cell<Value> {
  return { value: UNWRITTEN, born: store.tick(), isBuffer: true };
}

export function isWritten(buffer: Cell<Value>): boolean {
  return buffer.value !== UNWRITTEN;
}

export function writtenIn({ value }: Cell<Value>): Signal {
  return value.kind === 'table' ? wholeSignal(value.cell.value) : value.kind === 'opaque' ? value.signal : CONSTANT;
}

/** Anything opaque may turn out to be an array, so it has a buffer before the script can hold it twice. */
export function withBuffer(store: Store, value: Value): Value {
  return value.kind === 'opaque' && value.buffer === undefined ? { ...value, buffer: newBuffer(store) } : value;
}

/** It is known to be a number, a time or a text, which nothing can edit. */
export function isImmutable(value: Value): boolean {
  if (value.kind !== 'opaque') return isPlain(value) || value.kind === 'count';
  const kind = value.signal.meaning?.kind;
  return (
    value.dimensions === 0 ||
    value.isPythonNumber === true ||
    (value.dimensions === undefined &&
      (kind === 'stamp' || kind === 'bin' || kind === 'instant' || kind === 'edge-stamp'))
  );
}

export function method(name: string, source: Value | undefined, call: (call: Call) => Value): Native {
  return { kind: 'native', name, source, call };
}

/** The cell of a list or dict that holds one of several contents. A method or a view of one stands for it. */
export function undecidedCell(value: Value): Cell<Value> | undefined {
  const own = value.kind === 'native' && (value.items ?? value.call) ? value.source : value;
  return (own?.kind === 'list' || own?.kind === 'dict') && own.cell.value.kind === 'choice' ? own.cell : undefined;
}

export function isChoice(value: Value): boolean {
  return value.kind === 'choice' || undecidedCell(value) !== undefined;
}

/** What a variable holds, if it holds anything. */
export function ifBound(held: Value | undefined): Value | undefined {
  return held?.kind === 'choice' && held.mayBeUnbound ? held.options[0] : held;
}

export function isSet(value: Value): boolean {
  return value.kind === 'list' && value.isSet === true;
}

/** It is a real list or tuple, with Python's meaning of `+`, `*` and `==`, and its items are known. */
export function sequenceOf(value: Value): readonly Value[] | undefined {
  return (value.kind === 'list' || value.kind === 'tuple') && !value.standsFor && !isSet(value)
    ? itemsOf(value)
    : undefined;
}

export function isPlain(value: Value): value is Plain {
  return value.kind === 'constant' || value.kind === 'duration' || value.kind === 'offset';
}

/** The items of a tuple or list, where they are known. */
export function itemsOf(value: Value | undefined): readonly Value[] | undefined {
  if (value?.kind === 'native') return value.items?.();
  const contents = value?.kind === 'list' ? value.cell.value : value;
  return contents?.kind === 'tuple' ? contents.items : undefined;
}

export type Entry = readonly [key: Value, value: Value];

export function entries(pairs: readonly Entry[]): Tuple {
  return { kind: 'tuple', items: pairs.map(tuple), isEntries: true };
}

export function pairsOf({ items }: Tuple): Entry[] {
  return items.map((pair) => {
    const [key = NONE, item = NONE] = itemsOf(pair) ?? [];
    return [key, item];
  });
}

export function entriesOf(value: Value | undefined): Entry[] | undefined {
  return value?.kind === 'dict' && value.cell.value.kind === 'tuple' ? pairsOf(value.cell.value) : undefined;
}

export function isSameKey(a: Value, b: Value): boolean {
  if (a.kind === 'tuple' && b.kind === 'tuple' && a.items.length === b.items.length)
    return a.items.every((item, at) => isSameKey(item, b.items[at] ?? NONE));
  return a === b || areEqual(a, b) === true;
}

export function isSameCount(a: Value | undefined, b: Count): boolean {
  return a?.kind === 'count' && a.of === b.of && a.timeline === b.timeline && a.offset === b.offset;
}

export function valueFor(pairs: readonly Entry[], key: Value): Value | undefined {
  return pairs.find(([own]) => isSameKey(own, key))?.[1];
}

/** Python's `==`, where it can be decided. */
export function areEqual(a: Value, b: Value): boolean | undefined {
  if (a.kind === 'constant' && b.kind === 'constant') return (numberOf(a) ?? a.value) === (numberOf(b) ?? b.value);
  if (a.kind === 'duration' && b.kind === 'duration') return a.length === b.length;
  if (b.kind === 'count' && isSameCount(a, b)) return true;
  if (a.kind === 'library' && b.kind === 'library') return a.path === b.path ? true : undefined;
  if (a.kind === 'instance' && b.kind === 'instance' && a.of.style === 'enum') return a === b;
  const [left, right] = [sequenceOf(a), sequenceOf(b)];
  if ((left && b.kind === 'constant') || (right && a.kind === 'constant')) return false;
  const hasDeque = [a, b].some((one) => one.kind === 'list' && one.maxLength !== undefined);
  if (left === undefined || right === undefined || a.kind !== b.kind || hasDeque) return undefined;
  if (left.length !== right.length) return false;
  // Nested lists can hold themselves, and a NaN in a list is equal to itself.
  if (left.some(itemsOf)) return undefined;
  const verdicts = left.map((item, at) =>
    Number.isNaN(numberOf(item)) ? undefined : areEqual(item, right[at] ?? NONE),
  );
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}

/** What a mutable value has become, once a loop has made a column of it or something has been written into it. */
export function settled(value: Value): Value {
  if (value.kind === 'opaque' && value.buffer && isWritten(value.buffer)) {
    const { stamp, holds, dimensions, buffer } = value;
    const signal = combine([value.signal, writtenIn(buffer)]);
    return { kind: 'opaque', signal, stamp, holds, dimensions, buffer };
  }
  if (value.kind !== 'list' && value.kind !== 'dict') return value;
  const contents = value.cell.value;
  return contents.kind === 'table' || contents.kind === 'native' ? contents : value;
}

/** Whether pandas would call it, and not use it as a value. An attribute of an unknown module in capitals is a constant. */
export function isCallable(value: Value): boolean {
  if (value.kind === 'library') return !/\.[A-Z_\d]+$|^scipy\.constants\./.test(value.path);
  return (
    value.kind === 'function' ||
    value.kind === 'class' ||
    value.kind === 'instance' ||
    (value.kind === 'native' && value.call !== undefined)
  );
}

/** Python's slice of a sequence, where its bounds are known. */
export function sliceOf<T>(items: readonly T[], { start, stop, step }: Slice): T[] | undefined {
  const [from, to, by = 1] = [start, stop, step].map((bound) => bound && (numberOf(bound) ?? NaN));
  if ([from, to, by].some(Number.isNaN) || by === 0) return undefined;
  // Counted from the other end, position `at` is `-1 - at`.
  const [first, last] = [from, to].map((at) => (at === undefined || by > 0 ? at : -1 - at));
  return (by < 0 ? items.toReversed() : items).slice(first, last).filter((_, at) => at % by === 0);
}

export function isPythonNumber(value: Value): boolean {
  return value.kind === 'opaque' ? value.isPythonNumber === true : value.kind === 'constant' || value.kind === 'count';
}

export function mayBeNone(value: Value): boolean {
  if (value.kind === 'choice') return value.options.some(mayBeNone);
  return isNone(value) || (value.kind === 'opaque' && value.mayBeNone === true);
}
