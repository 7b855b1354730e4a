// What a value is after a branch that could not be decided: either arm's, and dependent on the condition.
import { unknown } from '../../domain/obstacles';
import { NO_REACH, union, type Reach } from '../../domain/reach';
import { mapSignals, type Rows } from '../../domain/rows';
import { oneOf } from '../../domain/signal';
import { EMPTY_KEY } from '../../domain/timeline';
import type { Context } from '../../machine/context';
import { signalOf, tablesIn } from '../../machine/dependence';
import type { Changes } from '../../machine/store';
import {
  areEqual,
  entries,
  isNone,
  isPlain,
  isSameCount,
  opaque,
  pairsOf,
  tuple,
  valueFor,
  type Content,
  type Opaque,
  type Table,
  type Tuple,
  type Value,
} from '../../machine/values';
import { joinColumns, joinRows, joinSignals, taint, taintSignal, type Decision } from '../../operations/either';
import { unknownResult } from '../../operations/unknown';

/** More alternatives than this are no longer followed one by one. */
const MAX_OPTIONS = 8;

export function joinChanges(context: Context, condition: Decision, ifTrue: Changes, ifFalse: Changes): void {
  for (const cell of new Set([...ifTrue.keys(), ...ifFalse.keys()])) {
    const [a, b] = [ifTrue, ifFalse].map((changes) => (changes.has(cell) ? changes.get(cell) : cell.value) as Content);
    context.store.write(
      cell,
      a?.kind === 'rows' && b?.kind === 'rows'
        ? joinRows(context, condition, a, b)
        : joinValues(context, condition, a as Value | undefined, b as Value | undefined),
    );
  }
}

export function joinValues(context: Context, condition: Decision, a: Value, b: Value | undefined): Value;
export function joinValues(
  context: Context,
  condition: Decision,
  a: Value | undefined,
  b: Value | undefined,
): Value | undefined;
export function joinValues(
  context: Context,
  condition: Decision,
  a: Value | undefined,
  b: Value | undefined,
): Value | undefined {
  context.spend();
  if (a === b) return a;
  const [enough, few] = condition.whenEnoughRows ? [a, b] : [b, a];
  if (
    condition.whenEnoughRows !== undefined &&
    enough?.kind === 'table' &&
    enough.cell.value.timeline.mayBeEmpty &&
    isNothing(few)
  )
    return enough;
  if (a === undefined || b === undefined) return dependingOn(context, condition.reach, a ?? b);
  if ((isPlain(a) && isPlain(b) && areEqual(a, b)) || (b.kind === 'count' && isSameCount(a, b))) return a;

  if (a.kind === 'table' && b.kind === 'table')
    return standingFor(context, joinRows(context, condition, a.cell.value, b.cell.value), [a, b]);
  const [table, other] = a.kind === 'table' ? [a, b] : [b, a];
  if (table.kind === 'table' && isScalar(other)) {
    const signal = isNone(other) ? undefined : signalOf(other);
    return standingFor(
      context,
      taint(
        mapSignals(table.cell.value, (own) => (signal ? oneOf([own, signal]) : own)),
        condition.reach,
      ),
      [table],
    );
  }
  if (a.kind === 'tuple' && b.kind === 'tuple') return context.nested(() => joinTuples(context, condition, a, b));
  const isOpen = a.kind === 'opaque' || b.kind === 'opaque' || condition.reach !== NO_REACH;
  if (isScalar(a) && isScalar(b) && isOpen) return joinScalars(condition, a, b);
  if ((a.kind === 'opaque' && b.kind === 'tuple') || (a.kind === 'tuple' && b.kind === 'opaque'))
    return summary(context, condition, [a, b]);

  const options = [a, b].flatMap((value) => (value.kind === 'choice' ? value.options : [value]));
  const distinct = options.filter(
    (option, at) =>
      options.findIndex((earlier) => earlier === option || (isPlain(option) && areEqual(earlier, option))) === at,
  );
  const reach = [a, b].reduce(
    (sum, value) => (value.kind === 'choice' ? union(sum, value.condition) : sum),
    condition.reach,
  );
  return distinct.length > MAX_OPTIONS
    ? summary(context, condition, [a, b])
    : { kind: 'choice', options: distinct, condition: reach };
}

function isScalar(value: Value): boolean {
  return (
    isPlain(value) ||
    value.kind === 'opaque' ||
    value.kind === 'count' ||
    (value.kind === 'choice' && value.options.every(isPlain))
  );
}

function isNothing(value: Value | undefined): boolean {
  if (value?.kind !== 'table')
    return value === undefined || isNone(value) || (value.kind === 'opaque' && value.signal.reach === NO_REACH);
  const { key, mayBeEmpty, fixedLength } = value.cell.value.timeline;
  return key === EMPTY_KEY || mayBeEmpty || fixedLength === 0;
}

function joinScalars(condition: Decision, a: Value, b: Value): Opaque {
  const signal = joinSignals(condition, signalOf(a), signalOf(b));
  const [first, second] = [a, b].map((value) => (value.kind === 'opaque' ? value.fields : undefined));
  const fields = first && second && joinColumns(condition, first, second);
  const mayBeNone = [a, b].some(
    (value) =>
      isNone(value) ||
      (value.kind === 'opaque' && value.mayBeNone) ||
      (value.kind === 'choice' && value.options.some(isNone)),
  );
  const opaques = [a, b].filter((value) => value.kind === 'opaque');
  const onEdit = opaques[0]?.onEdit;
  const { memory, itemOf } = opaques.find((value) => value.memory) ?? {};
  return { kind: 'opaque', signal, fields, mayBeNone, onEdit, memory, itemOf, decidedAt: -condition.site.span.start };
}

function joinTuples(context: Context, condition: Decision, a: Tuple, b: Tuple): Value {
  if (a.isEntries && b.isEntries) {
    const [first, second] = [pairsOf(a), pairsOf(b)];
    const keys = [...first, ...second.filter(([key]) => valueFor(first, key) === undefined)].map(([key]) => key);
    context.spend((keys.length ** 2) >> 4);
    return entries(
      keys.map((key) => [key, joinValues(context, condition, valueFor(first, key), valueFor(second, key)) ?? key]),
    );
  }
  if (a.items.length !== b.items.length) return summary(context, condition, [...a.items, ...b.items]);
  return tuple(a.items.map((item, at) => joinValues(context, condition, item, b.items[at])));
}

/** A collection whose items are no longer known one by one. */
export function summary(context: Context, { site, reach }: Decision, values: readonly Value[]): Value {
  const { reach: held, gaps } = signalOf(tuple(values));
  const merged = opaque({ reach: union(held, reach), gaps });
  const isOnlyData =
    tablesIn(values).length === 0 && !values.some((value) => value.kind === 'function' || value.kind === 'instance');
  return isOnlyData
    ? merged
    : unknownResult(
        context,
        unknown(site.span, 'What this collection holds depends on a condition that cannot be decided.'),
        [merged, ...values],
      );
}

export function dependingOn(context: Context, reach: Reach, value: Value): Value;
export function dependingOn(context: Context, reach: Reach, value: Value | undefined): Value | undefined;
export function dependingOn(context: Context, reach: Reach, value: Value | undefined): Value | undefined {
  if (reach === NO_REACH || value === undefined) return value;
  if (value.kind === 'table') return standingFor(context, taint(value.cell.value, reach), [value]);
  if (value.kind === 'opaque')
    return {
      ...value,
      box: undefined,
      signal: taintSignal(value.signal, reach),
      fields: value.fields?.map(({ name, signal }) => ({ name, signal: taintSignal(signal, reach) })),
    };
  if (value.kind === 'choice') return { ...value, condition: union(value.condition, reach) };
  return { kind: 'choice', options: [value], condition: reach };
}

/** It may be the very object that either of these is, so an edit to it counts for them. */
function standingFor(context: Context, rows: Rows, originals: readonly Table[]): Table {
  const table = context.table(rows);
  for (const original of originals) {
    table.sharers.push({ table: original, column: undefined, isAlias: true });
    original.sharers.push({ table, column: undefined, isAlias: true });
  }
  return table;
}
