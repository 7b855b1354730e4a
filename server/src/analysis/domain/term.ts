// How a signal was computed from others on the same row, so that a mask is known when it is written twice.
import type { Obstacle, Step } from '../result';
import { fold, isComparison, isOperator, onNumbers, type Operator } from './fold';
import { NO_GAPS } from './gaps';
import type { Meaning } from './meaning';
import { constant, FALSE, numberOf, type Plain } from './plain';
import { dependsOnRows, withRisks } from './reach';
import { combine, CONSTANT, factorOf, Signal, uniform } from './signal';
import type { Timeline } from './timeline';

export interface Formula {
  /** `choice` has a mask and its two values. `same` marks a copy that differs only in what it needs. A `label` is that of some row, and a `list` has an item for each of some rows. A `max` or a `min` is that of the readings in a run. A `masked` array has a flag for each row. A `window` is what one gives, with its first rows as they were. */
  readonly op:
    | Operator
    | 'same'
    | 'isna'
    | 'isfinite'
    | 'duplicated'
    | 'abs'
    | 'round'
    | 'lag'
    | 'length'
    | 'choice'
    | 'cast'
    | 'count'
    | 'label'
    | 'list'
    | 'max'
    | 'min'
    | 'masked'
    | 'window'
    | 'column';
  readonly operands: readonly Signal[];
  /** For a choice that fills gaps of any length: on which rows, and the obstacles that come of that alone. */
  readonly fill?: { readonly timeline: Timeline; readonly step: Step; readonly obstacles: readonly Obstacle[] };
  /** For a `count`: of these rows, all or those where its one operand is true. */
  readonly among?: Timeline;
}

/** A term is a graph, so a walk that went deeper could take exponential time. */
const MAX_DEPTH = 6;

export function termOf({ term }: Signal): Formula | undefined {
  return term?.op === 'same' ? undefined : term;
}

export function isMask(signal: Signal): boolean {
  const op = signal.term?.op ?? '';
  return isComparison(op) || op === '&' || op === '|' || op === 'isna' || op === 'isfinite' || op === 'duplicated';
}

/** A mask, which is true or false even where its operands are NaN. */
export function testOf(op: Formula['op'], operands: readonly Signal[], meaning?: Meaning): Signal {
  const { reach, gaps } = combine(operands);
  const keepsGaps = reach.isNullable && op !== 'isna';
  return Signal.of({
    reach: keepsGaps ? reach : withRisks(reach, []),
    gaps: keepsGaps ? gaps : NO_GAPS,
    term: { op, operands },
    meaning,
  });
}

export function negationOf(mask: Signal): Signal {
  return testOf('==', [mask, uniform(FALSE)]);
}

/** The `mask` of `~mask`. */
export function negatedIn(signal: Signal): Signal | undefined {
  const [tested, wanted] = signal.term?.op === '==' ? signal.term.operands : [];
  return tested && wanted && isMask(tested) && factorOf(wanted) === 0 ? tested : undefined;
}

export function haveSameValues(a: Signal, b: Signal, depth = MAX_DEPTH): boolean {
  const [first, second] = [a, b].map((signal) => (signal.term?.op === 'same' ? signal.term.operands[0] : signal));
  if (first === second) return true;
  if (isSameTime(a.meaning, b.meaning)) return true;
  const [left, right] = [a, b].map(constantOf);
  if (left && right) return numberOf(fold('==', left, right)) === 1;
  const [one, other] = [termOf(a), termOf(b)];
  if (one === undefined || one.op !== other?.op || one.op === 'cast' || one.op === 'count' || one.operands.length === 0)
    return one !== undefined && one === other;
  return (
    depth > 0 && one.operands.every((operand, at) => haveSameValues(operand, other.operands[at] ?? CONSTANT, depth - 1))
  );
}

/** A stamp, or a field of one, is the same whichever table it was read from. */
function isSameTime(a: Meaning | undefined, b: Meaning | undefined): boolean {
  if (a?.kind === 'clock' && b?.kind === 'clock')
    return a.field?.name === b.field?.name && isSameTime(a.field?.of, b.field?.of);
  if (a?.kind !== 'stamp' || b?.kind !== 'stamp') return false;
  const areExact = a.earliest === a.latest && b.earliest === b.latest;
  return (
    areExact &&
    a.latest === b.latest &&
    a.zone === b.zone &&
    !a.isWallClock === !b.isWallClock &&
    !a.isDate === !b.isDate
  );
}

/** Unlike a column that is only the same on every written row. */
function constantOf({ meaning, reach }: Signal): Plain | undefined {
  return meaning?.kind === 'uniform' && !dependsOnRows(reach) ? meaning.value : undefined;
}

/** Whether the mask is sure not to be `wanted` on a row where the subject has a value that passes the test. */
export function rulesOut(mask: Signal, wanted: boolean, subject: Signal, test: (value: number) => boolean): boolean {
  return valuesToTry([mask]).every((value) => !test(value) || truthWhen(mask, subject, value) === !wanted);
}

/** Whether two masks are sure not to be true on one row. */
export function areExclusive(a: Signal, b: Signal): boolean {
  const values = [...valuesToTry([a, b]), NaN];
  return [...partsIn(a)].some((subject) =>
    values.every((value) => truthWhen(a, subject, value) === false || truthWhen(b, subject, value) === false),
  );
}

export function partsIn(signal: Signal, depth = MAX_DEPTH, parts = new Set<Signal>()): Set<Signal> {
  if (depth > 0 && !parts.has(signal))
    for (const operand of termOf(signal)?.operands ?? []) partsIn(operand, depth - 1, parts);
  return parts.add(signal);
}

/** Each limit that the masks compare with, and a value on either side of it. */
export function valuesToTry(masks: readonly Signal[]): number[] {
  const limits = masks.flatMap((mask) => [...partsIn(mask)].flatMap((part) => factorOf(part) ?? []));
  const sorted = [...new Set([0, 1, ...limits].flatMap((limit) => [limit, 0 - limit]))].toSorted((a, b) => a - b);
  return [-Infinity, ...sorted, ...sorted.slice(1).map((limit, at) => (limit + (sorted[at] ?? limit)) / 2), Infinity];
}

/** Whether the mask is true where the subject has this value, if that alone decides it. */
export function truthWhen(mask: Signal, subject: Signal, value: number): boolean | undefined {
  const result = valueWhen(mask, subject, value, MAX_DEPTH);
  return result === undefined ? undefined : result !== 0;
}

function valueWhen(signal: Signal, subject: Signal, value: number, depth: number): number | undefined {
  if (constantOf(signal)) return factorOf(signal);
  if (haveSameValues(signal, subject)) return value;
  const term = termOf(signal);
  if (term === undefined || depth === 0) return undefined;
  const [a, b] = term.operands.map((operand) => valueWhen(operand, subject, value, depth - 1));
  if (term.op === '&' || term.op === '|') {
    const decisive = Number(term.op === '|');
    return a === decisive || b === decisive ? decisive : a === 1 - decisive && a === b ? a : undefined;
  }
  if (a === undefined) return undefined;
  if (term.op === 'abs') return Math.abs(a);
  if (term.op === 'isna' || term.op === 'isfinite')
    return Number(term.op === 'isna' ? Number.isNaN(a) : Number.isFinite(a));
  // Arithmetic would move the limits, and only those that are written are tried. A count is tried one by one.
  const isTried = isComparison(term.op) || subject.term?.op === 'count';
  return b !== undefined && isOperator(term.op) && isTried ? onNumbers(term.op, a, b) : undefined;
}

/** It is true or false, though that may be known to be the same on every row. */
export function isTest(signal: Signal): boolean {
  const value = signal.meaning?.kind === 'uniform' ? signal.meaning.value : undefined;
  return isMask(signal) || (value?.kind === 'constant' && typeof value.value === 'boolean');
}

/** One of the columns that a signal stands for. It must not pass for another, so it is the same only at the same position. */
export function oneColumnOf(signal: Signal, position?: number): Signal {
  const operands = position === undefined ? [] : [signal, uniform(constant(position))];
  return signal.restated({ term: { op: 'column', operands }, linear: undefined });
}

export function markedAs(op: 'label' | 'list' | 'max' | 'min', signal: Signal): Signal {
  return signal.restated({ term: { op, operands: [] } });
}
