// Whether a value can be 0 or negative, which is where arithmetic fails.
import type { Operator } from './fold';
import { constant } from './plain';
import { dependsOnRows, withRisks } from './reach';
import type { Risk } from './risk';
import { factorOf, uniform, type Signal } from './signal';
import { haveSameValues, isMask, rulesOut, termOf, truthWhen } from './term';

export type Chance = 'never' | 'trouble' | 'usual';

export interface Range {
  readonly zero: Chance;
  readonly negative: Chance;
  /** It is a difference or a spread of readings, so it is 0 while they stay the same. */
  readonly isChange?: boolean | undefined;
  /** All that keeps it from 0 is a constant so small that a smoothed value which is divided by it is not settled. */
  readonly isTiny?: boolean | undefined;
  /** It has such a divisor, so it can be thousands of times its usual size. */
  readonly mayBeHuge?: boolean | undefined;
  /** pandas takes it from running sums, so where it should be 0 it is 0 in some runs and a rounding error in others. */
  readonly isRounded?: boolean | undefined;
  /** It is a count of time, so no two rows have the same. */
  readonly isRising?: boolean | undefined;
}

export const READING: Range = { zero: 'trouble', negative: 'trouble' };
/** For any value of which nothing is known. */
const SIGNED: Range = { zero: 'trouble', negative: 'usual' };
export const POSITIVE: Range = { zero: 'never', negative: 'never' };
export const RISING: Range = { ...POSITIVE, isRising: true };
export const SPREAD: Range = { zero: 'trouble', negative: 'never', isChange: true };
export const COUNT: Range = { zero: 'usual', negative: 'never' };

/** Assumed about Stream: no reading is exactly minus a number as small as this, which scripts add to guard a division. */
const TINY = 1e-6;
/** Nor does one stay at exactly minus a number as large as this, such as the 273.15 of a temperature. */
const LARGE = 100;
const SMALL = 0.1;
const RAREST_FIRST: readonly Chance[] = ['never', 'trouble', 'usual'];

function likelier(a: Chance, b: Chance): Chance {
  return RAREST_FIRST.indexOf(a) < RAREST_FIRST.indexOf(b) ? b : a;
}

function rarer(a: Chance, b: Chance): Chance {
  return likelier(a, b) === a ? b : a;
}

export function rangeOf(signal: Signal): Range {
  const { reach, meaning, range } = signal;
  const factor = factorOf(signal);
  if (factor !== undefined)
    return {
      zero: factor === 0 ? 'usual' : 'never',
      negative: factor < 0 ? 'usual' : 'never',
      isTiny: Math.abs(factor) < SMALL,
    };
  if (range) return range;
  if (meaning?.kind === 'vector' && meaning.numbers)
    return rangeOfOptions(meaning.numbers.map((number) => rangeOf(uniform(constant(number)))));
  if (isMask(signal)) return COUNT;
  if (meaning?.kind === 'clock') return meaning.field ? COUNT : { ...COUNT, negative: 'usual' };
  // A setting is the same in every run, so it fails in all or in none.
  return dependsOnRows(reach) && meaning === undefined ? SIGNED : POSITIVE;
}

export function mayFade({ zero, isTiny }: Range): boolean {
  return zero !== 'never' || isTiny === true;
}

export function rangeOfOperator(operator: Operator, a: Signal, b: Signal): Range | undefined {
  const [left, right] = [rangeOf(a), rangeOf(b)];
  const [first, second] = [factorOf(a), factorOf(b)];
  const negative = likelier(left.negative, right.negative);
  const isChange = left.isChange || right.isChange;
  const isTiny = (first === undefined && left.isTiny) || (second === undefined && right.isTiny);
  const mayBeHuge = left.mayBeHuge || right.mayBeHuge;
  switch (operator) {
    case '+': {
      const added = first ?? second ?? 0;
      const cancels = negative !== 'never' && !(added > 0 && (added <= TINY || added >= LARGE));
      return {
        zero: likelier(rarer(left.zero, right.zero), cancels ? 'trouble' : 'never'),
        negative,
        isChange,
        isTiny: mayFade(left) && mayFade(right),
        mayBeHuge,
      };
    }
    case '-':
      if (a.meaning?.kind === 'stamp' || left.isRising) return mayBeOwnTime(b) ? COUNT : RISING;
      // A correction is less than the constant that it corrects, but in trouble.
      return {
        zero: isMask(a) || isMask(b) ? 'usual' : 'trouble',
        negative: (first ?? 0) > 0 ? 'trouble' : 'usual',
        isChange: (first ?? second) === undefined,
        isRounded: left.isRounded && right.isRounded,
      };
    case '*':
      return {
        zero: likelier(left.zero, right.zero),
        negative: haveSameValues(a, b) ? 'never' : negative,
        isRounded: left.isRounded || right.isRounded,
        isChange,
        isTiny,
        mayBeHuge,
      };
    case '/':
      return {
        zero: left.zero,
        negative,
        isChange: left.isChange,
        isRounded: left.isRounded,
        isTiny: first === undefined && left.isTiny,
        mayBeHuge: mayBeHuge || (second === undefined && right.isTiny),
        isRising: left.isRising && second !== undefined,
      };
    case '//':
    case '%':
      return { zero: 'usual', negative };
    case '**':
      return {
        zero: left.zero,
        negative: second !== undefined && second % 2 === 0 ? 'never' : left.negative,
        isChange,
        isTiny,
        mayBeHuge,
      };
    default:
      return undefined;
  }
}

/** The start of a row's hour, or the time of the last event, is now and then the row's own. */
function mayBeOwnTime({ meaning, reach, range, term }: Signal): boolean {
  return meaning
    ? meaning.kind === 'bin'
    : dependsOnRows(reach) && !range?.isRising && term?.op !== 'lag' && term?.op !== 'same';
}

/** Of a value that is one of these. */
export function rangeOfOptions(options: readonly Range[]): Range {
  return options.reduce(
    (a, b) => ({
      zero: likelier(a.zero, b.zero),
      negative: likelier(a.negative, b.negative),
      isTiny: a.isTiny || b.isTiny,
      mayBeHuge: a.mayBeHuge || b.mayBeHuge,
      isRounded: a.isRounded || b.isRounded,
      isChange: a.isChange || b.isChange,
    }),
    POSITIVE,
  );
}

export function rangeOfMagnitude(range: Range): Range {
  return { ...range, negative: 'never', isRising: false };
}

export function rangeOfMaximum(a: Range, b: Range): Range {
  const notPositive = rarer(likelier(a.zero, a.negative), likelier(b.zero, b.negative));
  return {
    zero: rarer(notPositive, likelier(a.zero, b.zero)),
    negative: rarer(a.negative, b.negative),
    isTiny: mayFade(a) && mayFade(b),
    isChange: a.isChange || b.isChange,
  };
}

/** Of a mean or a sum, in which values of both signs may cancel. */
export function rangeOfMixture({ zero, negative, isChange, mayBeHuge }: Range): Range {
  return { zero: negative === 'never' ? zero : likelier(zero, 'trouble'), negative, isChange, mayBeHuge };
}

/** Of the signal on the rows where a mask is as `wanted`. */
export function rangeWhere(signal: Signal, mask: Signal, wanted: boolean): Range {
  const range = rangeOf(signal);
  const chanceOf = (own: Chance, test: (value: number) => boolean): Chance =>
    own === 'never' || rulesOut(mask, wanted, signal, test) ? 'never' : own;
  return {
    ...range,
    zero: chanceOf(range.zero, (value) => value === 0),
    negative: chanceOf(range.negative, (value) => value < 0),
  };
}

/** The signal on the rows where a mask is as `wanted`, without the risks that the mask rules out there. */
export function guardedBy(signal: Signal, mask: Signal, wanted: boolean): Signal {
  if (termOf(mask) === undefined || !dependsOnRows(signal.reach)) return signal;
  const stops = (value: number): boolean => truthWhen(mask, signal, value) === !wanted;
  const stopsInfinity = (): boolean => stops(Infinity) && (rangeOf(signal).negative === 'never' || stops(-Infinity));
  const isOpen = ({ cause, isInfinite }: Risk): boolean =>
    !(stops(NaN) && (!isInfinite || stopsInfinity())) &&
    !(cause && rulesOut(mask, wanted, cause.operand, cause.failsAt));
  const reach = withRisks(signal.reach, signal.reach.risks.filter(isOpen));
  return signal.restated({ reach, range: rangeWhere(signal, mask, wanted) });
}
