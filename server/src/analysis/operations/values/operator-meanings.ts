import { DAY } from '../../../time/units';
import { fold, isComparison, lengthOf, onNumbers, type Operator } from '../../domain/fold';
import { isOwnStamp, type Meaning } from '../../domain/meaning';
import { constant, duration, numberOf, textOf } from '../../domain/plain';
import { NO_REACH } from '../../domain/reach';
import type { Signal } from '../../domain/signal';
import { scaledRunLength } from '../bins/run-lengths';
import { onClocks } from '../stamps/clock-patterns';
import { onTicks } from '../stamps/ticks';

/** A kernel keeps its length when it is scaled by a constant, even one whose value is not known. */
export function broadcast({ meaning }: Signal, other: Signal): Meaning | undefined {
  return meaning?.kind === 'vector' && meaning.length > 1 && other.reach === NO_REACH
    ? { kind: 'vector', length: meaning.length }
    : undefined;
}

export function meaningOf(operator: Operator, a: Meaning | undefined, b: Meaning | undefined): Meaning | undefined {
  if (a === undefined || b === undefined) return undefined;
  if (a.kind === 'uniform' && b.kind === 'uniform') {
    const value = fold(operator, a.value, b.value);
    return value && { kind: 'uniform', value };
  }
  if ([a, b].some(({ kind }) => kind === 'ticks' || kind === 'steady')) return onTicks(operator, a, b, meaningOf);
  if (isMirrored(operator, a, b) || (operator === '+' && isMirrored(operator, b, a))) return { kind: 'mirrored' };
  if (a.kind === 'found') {
    const rows = b.kind === 'uniform' && (operator === '+' || operator === '-') ? numberOf(b.value) : undefined;
    const by = operator === '+' ? rows : rows && -rows;
    return by === undefined || !Number.isSafeInteger(by)
      ? undefined
      : { ...a, offset: a.offset + by, isCapped: a.isCapped && by <= 0 };
  }
  if (a.kind === 'position') return movedPosition(operator, a, b);
  if (b.kind === 'position') return operator === '+' ? movedPosition(operator, b, a) : undefined;
  if (a.kind === 'settled' || b.kind === 'settled') return onSettled(operator, a, b);
  if (a.kind === 'run-length') return scaledRunLength(operator, a, b);
  if (a.kind === 'clock' || b.kind === 'clock') return onClocks(operator, a, b);
  const areAlike = a.kind === 'stamp' && b.kind === 'stamp' && a.zone === b.zone && !a.isDate && !b.isDate;
  const lead = areAlike && isComparison(operator) ? timeBetween(a, b) : undefined;
  if (lead !== undefined) return { kind: 'uniform', value: constant(onNumbers(operator, lead, 0) === 1) };
  if (isDated(operator, a, b) || isDated(operator, b, a)) return { kind: 'dated' };
  if (a.kind === 'vector' || b.kind === 'vector') return vectorMeaning(operator, a, b);
  if (operator === '+' && a.kind === 'uniform') return meaningOf('+', b, a);
  if (operator !== '+' && operator !== '-') return undefined;
  if (b.kind === 'uniform') {
    const length = lengthOf(b.value);
    if (length === undefined && isOwnStamp(a) && !a.isPeriod && b.value.kind === 'offset')
      return { kind: 'calendar-move', offset: b.value, sign: operator === '+' ? 1 : -1, from: a };
    // Python drops the hours of a duration that is added to a `date`.
    const isDate = 'isDate' in a && a.isDate;
    if (isDate && b.value.kind === 'duration' && b.value.length % DAY !== 0) return undefined;
    const moved = length === undefined ? undefined : later(a, operator === '+' ? length : -length);
    const fixed = b.value.kind === 'offset' && b.value.frequency.kind === 'fixed' ? b.value.frequency : undefined;
    if (!fixed?.inDays && !fixed?.keepsClock) return moved;
    if (moved?.kind === 'edge-stamp' && moved.timeline.zone?.clockChange) return undefined;
    // Only whole local days keep their distance from a bin across a clock change.
    if (
      moved?.kind === 'bin' &&
      moved.zone?.clockChange &&
      !moved.isWallClock &&
      !(moved.bins.clockChange && (length ?? 0) % DAY === 0)
    )
      return undefined;
    if (moved?.kind !== 'stamp' || moved.isWallClock || !moved.zone?.clockChange) return moved;
    // A calendar day keeps the time of day across a clock change.
    const {
      earliest,
      latest,
      zone: { clockChange },
    } = moved;
    const isNextDay = fixed.keepsClock && earliest === DAY && latest === DAY;
    return { ...moved, earliest: earliest - clockChange, latest: latest + clockChange, isNextDay };
  }
  const apart = operator === '-' ? timeBetween(a, b) : undefined;
  return apart === undefined ? undefined : { kind: 'uniform', value: duration(apart) };
}

function movedPosition(
  operator: Operator,
  position: Extract<Meaning, { kind: 'position' }>,
  by: Meaning,
): Meaning | undefined {
  const number = by.kind === 'uniform' ? (numberOf(by.value) ?? NaN) : NaN;
  if (Number.isSafeInteger(number) && (operator === '+' || operator === '-'))
    return { ...position, offset: onNumbers(operator, position.offset, number) };
  const counted = operator === '+' && position.width === undefined ? consecutive(by) : undefined;
  return counted && { ...position, offset: position.offset + counted.first, width: counted.length };
}

/** Where a constant array counts up in ones. */
export function consecutive(meaning: Meaning | undefined): { first: number; length: number } | undefined {
  const numbers = (meaning?.kind === 'vector' ? meaning.numbers : undefined) ?? [];
  const [first = NaN] = numbers;
  return Number.isSafeInteger(first) && numbers.every((number, at) => number === first + at)
    ? { first, length: numbers.length }
    : undefined;
}

function onSettled(operator: Operator, a: Meaning, b: Meaning): Meaning | undefined {
  const [left, right] = [a, b].map((side) =>
    side.kind === 'settled' ? side.value : side.kind === 'uniform' ? numberOf(side.value) : undefined,
  );
  const value = left === undefined || right === undefined ? NaN : onNumbers(operator, left, right);
  if (!Number.isFinite(value)) return undefined;
  return isComparison(operator) ? { kind: 'uniform', value: constant(value === 1) } : { kind: 'settled', value };
}

function isMirrored(operator: Operator, a: Meaning, b: Meaning): boolean {
  if (a.kind !== 'edge-stamp' && a.kind !== 'instant') return false;
  return operator === '-' ? isOwnStamp(b) && !b.isWallClock && !b.isDate : operator === '+' && b.kind === 'mirrored';
}

function isDated(operator: Operator, a: Meaning, b: Meaning): boolean {
  if (operator === '&') return a.kind === 'dated' && b.kind === 'dated';
  const isDate = b.kind === 'instant' || (b.kind === 'uniform' && textOf(b.value) !== undefined);
  return (
    isComparison(operator) &&
    operator !== '==' &&
    operator !== '!=' &&
    a.kind === 'stamp' &&
    a.earliest === a.latest &&
    // A clock that goes back passes the same date twice.
    !(a.isWallClock && a.zone?.clockChange) &&
    isDate
  );
}

function later(time: Meaning, by: number): Meaning | undefined {
  switch (time.kind) {
    case 'stamp':
      return { ...time, earliest: time.earliest + by, latest: time.latest + by, isNextDay: undefined };
    case 'bin':
      return { ...time, bins: { ...time.bins, labelShift: time.bins.labelShift + by } };
    case 'instant':
      return { ...time, at: time.at + by };
    case 'edge-stamp':
      return {
        ...time,
        earliest: time.earliest + by,
        latest: time.latest + by,
        grid: time.grid && { ...time.grid, phase: time.grid.phase + by },
      };
    default:
      return undefined;
  }
}

function timeBetween(a: Meaning, b: Meaning): number | undefined {
  if (a.kind === 'stamp' && b.kind === 'stamp' && !a.isWallClock && !b.isWallClock) {
    return a.earliest === a.latest && b.earliest === b.latest ? a.latest - b.latest : undefined;
  }
  if (a.kind === 'instant' && b.kind === 'instant') return a.at - b.at;
  if (a.kind !== 'edge-stamp' || b.kind !== 'edge-stamp' || a.timeline !== b.timeline || a.end !== b.end)
    return undefined;
  return a.earliest === a.latest && b.earliest === b.latest ? a.latest - b.latest : undefined;
}

function vectorMeaning(operator: Operator, a: Meaning, b: Meaning): Meaning | undefined {
  if (operator === '@' || [a, b].some(({ kind }) => kind !== 'vector' && kind !== 'uniform')) return undefined;
  const length = Math.max(...[a, b].map((meaning) => (meaning.kind === 'vector' ? meaning.length : 0)));
  const [left, right] = [a, b].map((meaning) => {
    if (meaning.kind === 'vector') return meaning.length === length ? meaning.numbers : undefined;
    const number = meaning.kind === 'uniform' ? numberOf(meaning.value) : undefined;
    return number === undefined ? undefined : Array.from({ length }, () => number);
  });
  return {
    kind: 'vector',
    length,
    numbers: right && left?.map((number, at) => onNumbers(operator, number, right[at] ?? NaN)),
  };
}
