// Whether a value can be 0 or negative, which is where arithmetic fails.
import type { Operator } from './fold';
import { isOperator } from './fold';
import { constant, textOf } from './plain';
import { dependsOnRows, withRisks } from './reach';
import type { Risk } from './risk';
import { BLANK, CONSTANT, factorOf, uniform, type Signal } from './signal';
import { haveSameValues, isMask, rulesOut, termOf, truthWhen } from './term';

export type Chance = 'never' | 'trouble' | 'usual';

export interface Range {
  readonly zero: Chance;
  readonly negative: Chance;
  /**
   * It has steps or limits, or is picked from other values, so on healthy data it can equal another value for any time.
   * The `max` and the `min` of values that vary are equal to each other only in trouble.
   */
  readonly mayTie?: boolean | 'max' | 'min' | undefined;
  /** It is a difference or a spread of readings, so it is 0 while they stay the same. `of steps` do so on healthy data. */
  readonly isChange?: boolean | 'of steps' | undefined;
  /** All that keeps it from 0 is this constant, which is so small that a smoothed value which is divided by it is not settled. */
  readonly keptAbove?: number | undefined;
  /** It has a divisor that can be as small as this, or is as huge on some rows: thousands of times its usual size. */
  readonly leastDivisor?: number | undefined;
  /** pandas takes it from running sums, so where it should be 0 it is 0 in some runs and a rounding error in others. */
  readonly isRounded?: boolean | undefined;
  /** The script has rounded it to whole numbers. */
  readonly isInWholeSteps?: boolean | undefined;
  /** The script has rounded it, or what it is a sum of, to a few decimals. Or it is a mean of whole numbers. */
  readonly hasFewDigits?: boolean | undefined;
  /** It is a count of time, so no two rows have the same. */
  readonly isRising?: boolean | undefined;
}

export const READING: Range = { zero: 'trouble', negative: 'trouble' };
export const SIGNED: Range = { zero: 'trouble', negative: 'usual' };
export const POSITIVE: Range = { zero: 'never', negative: 'never' };
export const RISING: Range = { ...POSITIVE, isRising: true };
export const SPREAD: Range = { zero: 'trouble', negative: 'never', isChange: true };
export const COUNT: Range = { zero: 'usual', negative: 'never', mayTie: true };
/** For any value of which nothing is known. */
export const ANY: Range = { ...COUNT, negative: 'usual' };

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
  const { meaning, range, term } = signal;
  const factor = meaning?.kind === 'settled' ? meaning.value : factorOf(signal);
  if (factor !== undefined)
    return {
      zero: factor === 0 ? 'usual' : 'never',
      negative: factor < 0 ? 'usual' : 'never',
      mayTie: true,
      keptAbove: Math.abs(factor) < SMALL ? Math.abs(factor) : undefined,
      leastDivisor: Math.abs(factor) >= LARGE / TINY && Number.isFinite(factor) ? LARGE / Math.abs(factor) : undefined,
    };
  if (range) return term?.op === 'choice' || meaning?.kind === 'clock' ? withTies(range) : range;
  if (isMask(signal)) return COUNT;
  if (meaning?.kind === 'uniform' && textOf(meaning.value) !== undefined) return ANY;
  // A setting is the same in every run, so it fails in all or in none.
  if (meaning === undefined) return signal === CONSTANT || signal === BLANK ? POSITIVE : ANY;
  if (meaning.kind === 'vector' && meaning.numbers)
    return rangeOfOptions(meaning.numbers.map((number) => rangeOf(uniform(constant(number)))));
  if (meaning.kind === 'clock') return meaning.field ? COUNT : ANY;
  return ['run-length', 'position', 'found', 'roaming', 'bin-number', 'label'].includes(meaning.kind) ? ANY : POSITIVE;
}

export function withTies(range: Range): Range {
  return { ...range, mayTie: true };
}

/** Of the largest or the smallest of several values. */
export function rangeOfExtreme(range: Range, end: 'max' | 'min'): Range {
  return { ...range, mayTie: range.mayTie ? true : end };
}

/** Of a standard deviation. */
export function rangeOfSpread({ mayTie }: Range): Range {
  return mayTie ? { ...SPREAD, zero: 'usual', mayTie: true } : SPREAD;
}

/** A constant moves a value that varies, and does not make it rest. */
export function ties(signal: Signal): boolean {
  const kind = signal.meaning?.kind;
  return kind !== 'uniform' && kind !== 'settled' && Boolean(rangeOf(signal).mayTie);
}

export function mayFade({ zero, keptAbove }: Range): boolean {
  return zero !== 'never' || keptAbove !== undefined;
}

function least(a: number | undefined, b: number | undefined): number | undefined {
  return a === undefined || b === undefined ? (a ?? b) : Math.min(a, b);
}

/** Of a sum, or of the larger of two. */
function keptAboveBy(a: Range, b: Range): number | undefined {
  return mayFade(a) && mayFade(b) ? Math.max(a.keptAbove ?? 0, b.keptAbove ?? 0) : undefined;
}

/** It can be so large that a running sum of this power of it has no digits left for ordinary values. */
export function maySwamp({ leastDivisor = 0 }: Range, power = 2): boolean {
  return leastDivisor > 0 && leastDivisor ** power <= TINY ** 2;
}

export function rangeOfOperator(operator: Operator, a: Signal, b: Signal): Range | undefined {
  const ends = new Set([rangeOf(a).mayTie, rangeOf(b).mayTie]);
  const isWidth = operator === '-' && ends.has('max') && ends.has('min');
  const mayTie = (ties(a) || ties(b)) && !isWidth;
  const range = boundsAfter(operator, a, b, mayTie);
  // The width of a window is the largest distance in it, and rests as a `max` does.
  if (range && isWidth) return { ...range, mayTie: 'max' };
  return range && mayTie ? withTies(range) : range;
}

function boundsAfter(operator: Operator, a: Signal, b: Signal, mayTie: boolean): Range | undefined {
  const [left, right] = [rangeOf(a), rangeOf(b)];
  const [first, second] = [factorOf(a), factorOf(b)];
  const negative = likelier(left.negative, right.negative);
  const isChange = left.isChange || right.isChange;
  const [leftGuard, rightGuard] = [
    first === undefined ? left.keptAbove : undefined,
    second === undefined ? right.keptAbove : undefined,
  ];
  const keptAbove = least(leftGuard, rightGuard);
  const leastDivisor = least(
    first === undefined ? left.leastDivisor : undefined,
    second === undefined ? right.leastDivisor : undefined,
  );
  const hasFewDigits = (first !== undefined || left.hasFewDigits) && (second !== undefined || right.hasFewDigits);
  // A share of a flag, such as the hours that one row stands for, has no more digits than a rounded value.
  const isShare =
    [left, right].some((side) => side === COUNT || side.isInWholeSteps) && !Number.isInteger(first ?? second ?? 0);
  const isOnSteps = hasFewDigits && (left.isRounded || right.isRounded);
  switch (operator) {
    case '+': {
      const added = first ?? second ?? 0;
      const isClear = added > 0 && (added <= TINY || (added >= LARGE && !mayTie));
      const cancels = isClear ? 'never' : mayTie ? negative : rarer(negative, 'trouble');
      return {
        zero: likelier(rarer(left.zero, right.zero), cancels),
        negative,
        isChange,
        keptAbove: keptAboveBy(left, right),
        leastDivisor,
        isRounded: isOnSteps,
        hasFewDigits,
      };
    }
    case '-':
      if ((a.meaning?.kind === 'stamp' || left.isRising) && (b.meaning?.kind === 'instant' || second !== undefined))
        return { ...SIGNED, isRising: true };
      if (a.meaning?.kind === 'stamp' || left.isRising)
        return { ...(mayBeOwnTime(b) ? COUNT : RISING), negative: isEarlierTime(a, b) ? 'never' : 'usual' };
      return {
        zero: mayTie ? 'usual' : 'trouble',
        negative: 'usual',
        isChange:
          (first ?? second) === undefined && (a.range?.mayTie === true && b.range?.mayTie === true ? 'of steps' : true),
        isRounded: isOnSteps || (left.isRounded && right.isRounded),
        hasFewDigits,
        leastDivisor,
      };
    case '*':
      return {
        zero: likelier(left.zero, right.zero),
        negative: haveSameValues(a, b) ? 'never' : negative,
        isRounded: left.isRounded || right.isRounded,
        isChange,
        hasFewDigits: hasFewDigits || isShare,
        keptAbove,
        leastDivisor,
      };
    case '/':
      return {
        zero: left.zero,
        negative,
        isChange: left.isChange,
        hasFewDigits: second !== undefined && (left.hasFewDigits || left.isInWholeSteps || left === COUNT),
        isRounded: left.isRounded,
        keptAbove: leftGuard,
        leastDivisor: least(leastDivisor, rightGuard),
        isRising: left.isRising && second !== undefined,
      };
    case '//':
    case '%':
      return { ...COUNT, negative, isInWholeSteps: operator === '//' };
    case '**':
      return {
        zero: left.zero,
        negative: second !== undefined && second % 2 === 0 ? 'never' : left.negative,
        isChange,
        keptAbove,
        leastDivisor,
      };
    default:
      return undefined;
  }
}

/** It is the time of the same row or of one above, and has not been moved since. */
function isEarlierTime(own: Signal, { meaning, range, reach: { future }, term }: Signal): boolean {
  if (meaning?.kind === 'bin') return meaning.bins.label === 'left' && meaning.bins.labelShift <= 0;
  const isTime = own.meaning?.kind === 'stamp' || meaning !== undefined || range?.isRising === true;
  return isTime && !isOperator(term?.op ?? '') && future.span <= 0 && future.obstacles.length === 0;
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
      mayTie: a.mayTie && b.mayTie ? true : a.mayTie || b.mayTie,
      keptAbove: least(a.keptAbove, b.keptAbove),
      leastDivisor: least(a.leastDivisor, b.leastDivisor),
      isRounded: a.isRounded || b.isRounded,
      hasFewDigits: a.hasFewDigits || b.hasFewDigits,
      isChange: a.isChange || b.isChange,
    }),
    POSITIVE,
  );
}

export function rangeOfMagnitude(range: Range): Range {
  return { ...range, negative: 'never', isRising: false };
}

export function rangeOfMaximum(a: Range, b: Range): Range {
  const hasFewDigits = a.hasFewDigits || b.hasFewDigits;
  const notPositive = rarer(likelier(a.zero, a.negative), likelier(b.zero, b.negative));
  return {
    zero: rarer(notPositive, likelier(a.zero, b.zero)),
    negative: rarer(a.negative, b.negative),
    mayTie: true,
    keptAbove: keptAboveBy(a, b),
    isChange: a.isChange || b.isChange,
    leastDivisor: least(a.leastDivisor, b.leastDivisor),
    hasFewDigits,
    isRounded: hasFewDigits && (a.isRounded || b.isRounded),
  };
}

/** Of a mean or a sum, in which values of both signs may cancel. */
export function rangeOfMixture(range: Range): Range {
  const { zero, negative, mayTie } = range;
  const cancels = mayTie === true ? negative : rarer(negative, 'trouble');
  return { ...range, zero: likelier(zero, cancels), keptAbove: undefined, isInWholeSteps: false, isRising: false };
}

/** Of the signal on the rows where a mask is as `wanted`. */
function rangeWhere(signal: Signal, mask: Signal, wanted: boolean): Range {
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
