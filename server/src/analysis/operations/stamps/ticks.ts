// Times as plain numbers, which is how numpy and numba code works with them.
import { SECOND } from '../../../time/units';
import { isComparison, lengthOf, type Operator } from '../../domain/fold';
import type { Meaning } from '../../domain/meaning';
import { constant, duration, numberOf } from '../../domain/plain';

type Ticks = Extract<Meaning, { kind: 'ticks' }>;

export const NANOSECONDS = 1e6;
const STEADY: Meaning = { kind: 'steady' };

/** What a cast to an integer makes of a time, or of the step between two. */
export function asTicks(meaning: Meaning | undefined): Meaning | undefined {
  if (meaning?.kind === 'uniform' && meaning.value.kind === 'duration') return STEADY;
  if (meaning?.kind === 'ticks') return meaning.perMillisecond === NANOSECONDS ? meaning : undefined;
  if (meaning?.kind !== 'stamp' || meaning.isWallClock || meaning.isDate || meaning.isPeriod) return undefined;
  const of = { ...meaning, zone: undefined };
  return { kind: 'ticks', of, perMillisecond: NANOSECONDS, isUnitSure: meaning.isInNanoseconds === true };
}

/** What `timestamp()` gives. */
export function asSeconds(of: Meaning | undefined): Meaning | undefined {
  const isTrueTime = of?.kind === 'edge-stamp' || (of?.kind === 'stamp' && !of.isWallClock && !of.isDate);
  return isTrueTime ? { kind: 'ticks', of, perMillisecond: 1 / SECOND, isUnitSure: true } : undefined;
}

/** The time that ticks stand for, if they are read in the unit that they have. In any other, no stamp would be near the run. */
export function timeOfTicks(meaning: Meaning | undefined, unit: number): Meaning | undefined {
  return meaning?.kind === 'ticks' && Math.abs(meaning.perMillisecond * unit - 1) < 1e-9 ? meaning.of : undefined;
}

/** An operator where either side is ticks, or is steady. `ofTimes` is what it does to the times themselves. */
export function onTicks(
  operator: Operator,
  a: Meaning,
  b: Meaning,
  ofTimes: (operator: Operator, a: Meaning, b: Meaning) => Meaning | undefined,
): Meaning | undefined {
  const isFixed = ({ kind }: Meaning): boolean => kind === 'steady' || kind === 'uniform';
  if (a.kind !== 'ticks') return isFixed(a) && isFixed(b) && !isComparison(operator) ? STEADY : undefined;
  if (b.kind === 'ticks') return operator === '-' ? between(a, b, ofTimes('-', a.of, b.of)) : undefined;
  const number = b.kind === 'uniform' ? numberOf(b.value) : undefined;
  if (number === undefined) return undefined;
  if (operator === '+' || operator === '-') {
    const of = a.isUnitSure && ofTimes(operator, a.of, { kind: 'uniform', value: duration(number / a.perMillisecond) });
    return of ? { ...a, of } : undefined;
  }
  // Stamps are whole milliseconds, so rounding down to those loses nothing.
  const divides = operator === '/' || (operator === '//' && Number.isInteger(a.perMillisecond / number));
  const perMillisecond = operator === '*' ? a.perMillisecond * number : divides ? a.perMillisecond / number : 0;
  return perMillisecond > 0 && Number.isFinite(perMillisecond) ? { ...a, perMillisecond } : undefined;
}

function between(a: Ticks, b: Ticks, apart: Meaning | undefined): Meaning | undefined {
  const length = apart?.kind === 'uniform' ? lengthOf(apart.value) : undefined;
  if (length === undefined || a.perMillisecond !== b.perMillisecond || a.isUnitSure !== b.isUnitSure) return undefined;
  return a.isUnitSure ? { kind: 'uniform', value: constant(length * a.perMillisecond) } : STEADY;
}

/** What a key names a row by: its timestamp, or that as the whole number which a cast gives. */
export function timeNamedBy(meaning: Meaning | undefined): Meaning | undefined {
  return timeOfTicks(meaning, 1 / NANOSECONDS) ?? meaning;
}
