// What a value is after a branch that could not be decided: either arm's, and dependent on the condition.
import { DATA_GAPS, withEdge } from '../../domain/gaps';
import { heldAsAnyOf } from '../../domain/held-as';
import { unknown } from '../../domain/obstacles';
import { NONE, numberOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH, OWN_ROW, union, unionOf, type Reach } from '../../domain/reach';
import type { RowSet } from '../../domain/row-set';
import { mapSignals, untypedIfEmpty, type Column, type Rows } from '../../domain/rows';
import { gapless, oneOf, Signal } from '../../domain/signal';
import { haveSameValues, isMask, negatedIn, negationOf } from '../../domain/term';
import { isUnfilled, type Timeline } from '../../domain/timeline';
import { type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, signalOf } from '../../machine/dependence';
import { isOfManyRows, isOfWholeRun } from '../../machine/raising';
import type { Cell, Changes } from '../../machine/store';
import {
  areEqual,
  entries,
  ifBound,
  isImmutable,
  isPlain,
  isPythonNumber,
  isSameCount,
  isSameKey,
  itemsOf,
  mayBeNone,
  newBuffer,
  opaque,
  pairsOf,
  tuple,
  withBuffer,
  type Content,
  type Opaque,
  type Table,
  type Tuple,
  type Value,
} from '../../machine/values';
import { eitherPosition } from '../../operations/loops/roaming';
import { viewOf } from '../../operations/tables/sharing';
import { looksAt } from '../../operations/trouble/edge-errors';
import { joinColumns, joinRows, joinSignals, taint, taintSignal, type Decision } from '../../operations/values/either';
import { WITH_JUMP } from '../../operations/windows/edges';
import { type Obstacle } from '../../result';
import { foreignObject } from '../evaluate/unknown-code';

/** More alternatives than this are no longer followed one by one. */
const MAX_OPTIONS = 8;
const MAX_SHARED = 64;

export function joinChanges(context: Context, condition: Decision, ifTrue: Changes, ifFalse: Changes): void {
  const cells = [...new Set([...ifTrue.keys(), ...ifFalse.keys()])] as Cell<Content>[];
  const holdsRows = ({ value }: Cell<Content>): number => Number(value?.kind === 'rows');
  // Contents that were one value in each arm are one value afterwards.
  const joined: { a: Content; b: Content; value: Value | undefined }[] = [];
  const joinOnce = (a: Value | undefined, b: Value | undefined): Value | undefined => {
    const known = joined.find((one) => one.a === a && one.b === b);
    // Nothing is gained by following each list of numbers that the data may make.
    const isRagged =
      a?.kind === 'tuple' &&
      b?.kind === 'tuple' &&
      !hasShape(a, b) &&
      condition.reach !== NO_REACH &&
      [a, b].every(isOfNumbers);
    const value = known
      ? known.value
      : isRagged
        ? summary(context, condition, [a, b])
        : joinValues(context, condition, a, b);
    if (!known && joined.length < MAX_SHARED) joined.push({ a, b, value });
    return value;
  };
  // A join of two tables reads their rows, so those go first.
  for (const cell of cells.toSorted((a, b) => holdsRows(b) - holdsRows(a))) {
    const [a, b] = [ifTrue, ifFalse].map((changes) => (changes.has(cell) ? changes.get(cell) : cell.value) as Content);
    if (a?.kind === 'rows' && b?.kind === 'rows') context.store.write(cell, joinRows(context, condition, a, b));
    else if (a?.kind !== 'rows' && b?.kind !== 'rows')
      context.store.write(cell, cell.isVariable ? joinVariable(context, condition, a, b) : joinOnce(a, b));
  }
}

function joinVariable(
  context: Context,
  condition: Decision,
  a: Value | undefined,
  b: Value | undefined,
): Value | undefined {
  if (a === b) return a;
  const joined = joinValues(context, condition, ifBound(a), ifBound(b));
  const doubts = [a, b].flatMap((held) => {
    if (held === undefined) return NO_REACH;
    return held.kind === 'choice' && held.mayBeUnbound ? held.condition : [];
  });
  if (joined === undefined || doubts.length === 0) return joined;
  return { kind: 'choice', options: [joined], condition: unionOf([condition.reach, ...doubts]), mayBeUnbound: true };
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
    condition.rows &&
    enough?.kind === 'table' &&
    enough.cell.value.timeline.id.isMadeFrom(condition.rows) &&
    isNothing(few, condition.rows) &&
    !asksForAll(condition, enough.cell.value.timeline)
  )
    return few?.kind === 'table' && isUnfilled(few.cell.value.timeline)
      ? standingFor(context, NO_REACH, untypedIfEmpty(enough.cell.value), [enough])
      : enough;
  if (a === undefined || b === undefined) return dependingOn(context, condition.reach, a ?? b);
  if (isSamePlain(a, b) || (b.kind === 'count' && isSameCount(a, b))) return a;
  if (condition.reach === NO_REACH && [a, b].some(({ kind }) => kind === 'count')) context.loop?.limitsPosition();

  if (a.kind === 'table' && b.kind === 'table') {
    const rows = joinRows(context, condition, a.cell.value, b.cell.value);
    const mayBeOtherKind = a.cell.value.form !== b.cell.value.form || a.mayBeOtherKind || b.mayBeOtherKind;
    return { ...standingFor(context, condition.reach, rows, [a, b]), mayBeOtherKind };
  }
  const [table, other] = a.kind === 'table' ? [a, b] : [b, a];
  if (table.kind === 'table' && isScalar(other) && !mayBeNone(other)) {
    const either = mapSignals(table.cell.value, (own) => oneOf([own, signalOf(other)]));
    return { ...standingFor(context, condition.reach, taint(either, condition.reach), [table]), mayBeOtherKind: true };
  }
  if (a.kind === 'tuple' && b.kind === 'tuple' && hasShape(a, b))
    return context.nested(() => joinItems(context, condition, a, b));
  const [{ test }, isOfRun] = [condition, isOfWholeRun(condition.reach)];
  const askedOfRun = isOfRun && test && isMask(test) && !context.loop && !context.isRepeating ? test : undefined;
  if (askedOfRun && [a, b].every((arm) => arm.kind === 'constant' && typeof arm.value === 'boolean'))
    return opaque(numberOf(a) ? askedOfRun : negationOf(askedOfRun));
  // A None that only some runs have stays apart, so that a step which raises on it is seen to.
  const hasNone = isOfRun && [a, b].some((arm) => arm.kind !== 'opaque' && mayBeNone(arm));
  const isOpen = !hasNone && (a.kind === 'opaque' || b.kind === 'opaque' || condition.reach !== NO_REACH);
  if (isScalar(a) && isScalar(b) && isOpen)
    return eitherPosition(context, condition.reach, a, b) ?? joinScalars(context, condition, a, b);
  if (isOpen && [a, b].some(({ kind }) => kind === 'opaque') && isOfNumbers(a) && isOfNumbers(b))
    return summary(context, condition, [a, b]);
  const options = [a, b].flatMap((value) => (value.kind === 'choice' ? value.options : [value]));
  const distinct = options.filter(
    (option, at) => options.findIndex((earlier) => earlier === option || isSamePlain(earlier, option)) === at,
  );
  const reach = [a, b].reduce(
    (sum, value) => (value.kind === 'choice' ? union(sum, value.condition) : sum),
    condition.reach,
  );
  return distinct.length > MAX_OPTIONS
    ? summary(context, condition, [a, b])
    : {
        kind: 'choice',
        options: distinct,
        condition: reach,
        test: [a, b].some(({ kind }) => kind === 'choice') ? undefined : askedOfRun,
      };
}

/** `1`, `1.0` and `True` are equal, and a script can still tell them apart. */
function isSamePlain(a: Value, b: Value): boolean {
  if (a.kind !== 'constant' || b.kind !== 'constant') return isPlain(a) && areEqual(a, b) === true;
  return Object.is(a.value, b.value) && (a.type === b.type || a.type === undefined || b.type === undefined);
}

function isOfNumbers(value: Value): boolean {
  return value.kind === 'opaque' || (value.kind === 'tuple' && !value.isEntries && isFlat([value]));
}

function isScalar(value: Value): boolean {
  return (
    isPlain(value) ||
    (value.kind === 'opaque' && !value.holds?.length) ||
    value.kind === 'count' ||
    (value.kind === 'choice' && value.options.every(isPlain))
  );
}

/** That every row passes a test is no reason for a filter to leave none, unless it picks those that fail. */
function asksForAll({ mask }: Decision, kept: Timeline): boolean {
  if (mask === undefined || negatedIn(mask) === undefined) return false;
  const sets = [kept.id];
  for (const { origin } of sets) if ('of' in origin && origin.kind !== 'union') sets.push(origin.of);
  return !sets.some(({ origin }) => origin.kind === 'subset' && origin.where && haveSameValues(origin.where, mask));
}

/** Whether it has no rows when there are none of these. Anything else is a fallback that only some runs take. */
function isNothing(value: Value | undefined, rows: RowSet): boolean {
  if (value?.kind !== 'table') return value === undefined;
  const { timeline } = value.cell.value;
  return isUnfilled(timeline) || timeline.id.isMadeFrom(rows) || timeline.edges.fixedLength === 0;
}

function joinScalars(context: Context, condition: Decision, a: Value, b: Value): Opaque {
  // `window.mean() if len(window) else 0` is not blank for want of rows.
  const armOf = (value: Value): Signal => {
    const own = signalOf(value);
    const mayBeEmpty = context.loop && own.gaps.atEdge === 'some runs' && !isOfManyRows(own.reach);
    return mayBeEmpty && looksAt(condition.reach, own.reach)
      ? own.restated({ gaps: withEdge(own.gaps, undefined) })
      : own;
  };
  const arms = [armOf(a), armOf(b)] as const;
  const plain = joinSignals(condition, ...arms);
  // A loop's first row gets a made-up value.
  const isMadeUp =
    context.loop?.atEdge === 'front' &&
    !dependsOnRows(condition.reach) &&
    arms.some((arm) => !dependsOnRows(arm.reach) && arm.gaps.kind === 'none');
  const either = isMadeUp ? plain.needing(WITH_JUMP) : plain;
  const heldAs = heldAsAnyOf(arms);
  const signal = heldAs === either.heldAs ? either : either.restated({ heldAs });
  const [first, second] = [a, b].map((value) => (value.kind === 'opaque' ? value.fields : undefined));
  const fields = first && second && joinFields(context, condition, first, second);
  const [own, other] = [a, b].map((value) =>
    isImmutable(value) || value.kind === 'choice' ? 0 : value.kind === 'opaque' ? value.dimensions : undefined,
  );
  const dimensions = own === other ? own : undefined;
  const joined: Opaque = {
    kind: 'opaque',
    signal,
    fields,
    mayBeNone: [a, b].some(mayBeNone),
    isPythonNumber: [a, b].every(isPythonNumber),
    dimensions,
    buffer: newBuffer(context.store),
  };
  return [a, b].reduce<Opaque>(
    (view, arm) => (isImmutable(arm) ? view : viewOf(context, arm, view, { condition: condition.reach })),
    joined,
  );
}

/** A table that is made of records has the columns, and the order, that those of each run give it. */
function joinFields(context: Context, condition: Decision, a: readonly Column[], b: readonly Column[]): Column[] {
  const joined = joinColumns(condition, a, b);
  if (a.length === b.length && a.every(({ name }, at) => name === b[at]?.name)) return joined;
  const isInOne = ({ name }: Column): boolean => [a, b].some((own) => !own.some((field) => field.name === name));
  return withUnsure(joined, isInOne, context.obstruct(OWN_ROW, unevenRecords(condition.site)));
}

export function unevenRecords({ span }: Site): Obstacle {
  return unknown(
    span,
    'These records may differ in their fields, so a run may lack a column.',
    'Give every record the same fields, with a blank where there is no value.',
  );
}

/** The columns, of which a run may lack some. `reach` is what decides that. */
export function withUnsure(columns: readonly Column[], isUnsure: (column: Column) => boolean, reach: Reach): Column[] {
  return [
    ...columns.map((column) => (isUnsure(column) ? { ...column, signal: taintSignal(column.signal, reach) } : column)),
    { name: { presence: reach }, signal: gapless(reach) },
  ];
}

/** As many items or, for the contents of a dict, the same keys in the same order. */
export function hasShape(a: Tuple, b: Tuple): boolean {
  if (a.items.length !== b.items.length || a.isEntries !== b.isEntries) return false;
  const [first, second] = [a, b].map((contents) => (a.isEntries ? pairsOf(contents) : []));
  return first?.every(([key], at) => isSameKey(key, second?.[at]?.[0] ?? a)) === true;
}

function joinItems(context: Context, condition: Decision, a: Tuple, b: Tuple): Value {
  const items = a.items.map((item, at) => joinValues(context, condition, item, b.items[at]));
  return a.isEntries
    ? entries(pairsOf(a).map(([key], at) => [key, itemsOf(items[at])?.[1] ?? NONE]))
    : { kind: 'tuple', items, standsFor: a.standsFor ?? b.standsFor };
}

/** It holds only numbers and the like: nothing that can be edited or called. */
export function isFlat(values: readonly Value[]): boolean {
  return [...partsOf(...values)].every(
    (part) => isScalar(part) || part.kind === 'tuple' || part.kind === 'choice' || part.kind === 'slice',
  );
}

/** A collection whose items are no longer known one by one. */
export function summary(context: Context, { site, reach }: Decision, values: readonly Value[]): Value {
  const { reach: held, gaps: own } = signalOf(tuple(values));
  // Most statistics of no items are NaN.
  const gaps = dependsOnRows(reach) && values.some((value) => itemsOf(value)?.length === 0) ? DATA_GAPS : own;
  const merged = {
    ...opaque(Signal.of({ reach: union(held, reach), gaps })),
    mayBeNone: [...partsOf(...values)].some(mayBeNone),
  };
  if (isFlat(values))
    return [...partsOf(...values)].reduce(
      (view, part) => (isImmutable(part) ? view : viewOf(context, part, view, { condition: reach })),
      withBuffer(context.store, merged),
    );
  const obstacle = unknown(site.span, 'windowlint cannot work out what this collection holds.');
  return foreignObject(context, obstacle, [merged, ...values]);
}

export function dependingOn(context: Context, reach: Reach, value: Value): Value;
export function dependingOn(context: Context, reach: Reach, value: Value | undefined): Value | undefined;
export function dependingOn(context: Context, reach: Reach, value: Value | undefined): Value | undefined {
  if (reach === NO_REACH || value === undefined) return value;
  if (value.kind === 'table') return standingFor(context, reach, taint(value.cell.value, reach), [value]);
  if (value.kind === 'opaque')
    return {
      ...value,
      signal: taintSignal(value.signal, reach),
      fields: value.fields?.map(({ name, signal }) => ({ name, signal: taintSignal(signal, reach) })),
    };
  if (value.kind === 'choice') return { ...value, condition: union(value.condition, reach), test: undefined };
  return { kind: 'choice', options: [value], condition: reach };
}

/** It may be the very object that either of these is, so an edit to it counts for them. */
function standingFor(context: Context, condition: Reach, rows: Rows, originals: readonly Table[]): Table {
  return originals.reduce(
    (table, original) => viewOf(context, original, table, { as: 'object', condition }),
    context.table(rows),
  );
}
