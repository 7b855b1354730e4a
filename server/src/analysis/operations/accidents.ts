// Where ordinary readings make arithmetic give NaN or an infinity: any reading can be 0, and any difference negative.
import { lengthOf, type Operator } from '../domain/fold';
import { dependsOnRows } from '../domain/reach';
import { combine, type Accident, type Range, type Signal } from '../domain/signal';
import { words } from '../library/family';
import { numberOf } from '../machine/values';

/** Whoever takes the root of a reading knows it to be of a kind that is not negative. */
const READING: Range = { mayBeZero: true, mayBeNegative: false };
const POSITIVE: Range = { mayBeZero: false, mayBeNegative: false };

export const RISING: Range = { ...POSITIVE, isRising: true };

const LOGARITHMS = words('log log2 log10');
const MAGNITUDES = words('abs absolute fabs square sqrt');
const ALWAYS_POSITIVE = words('exp exp2 cosh');
const KEEPS_RANGE = words('mean median sum min max first last quantile round around');

/** The value, if it is the same number or duration on every row. */
export function factorOf({ meaning }: Signal): number | undefined {
  return meaning?.kind === 'uniform' ? (numberOf(meaning.value) ?? lengthOf(meaning.value)) : undefined;
}

export function accidentOfOperator(operator: Operator, a: Signal, b: Signal): Accident | undefined {
  if (operator === '/' || operator === '//' || operator === '%')
    return rangeOf(b).mayBeZero ? (b.range?.terms?.includes(a) ? 'nan' : 'infinity') : undefined;
  const exponent = operator === '**' ? factorOf(b) : undefined;
  if (exponent === undefined) return undefined;
  if (exponent < 0 && rangeOf(a).mayBeZero) return 'infinity';
  return !Number.isInteger(exponent) && rangeOf(a).mayBeNegative ? 'nan' : undefined;
}

export function accidentOfFunction(name: string, [a, b]: readonly Signal[]): Accident | undefined {
  if (a && b && (name === 'power' || name === 'float_power')) return accidentOfOperator('**', a, b);
  if (a && name === 'reciprocal') return accidentOfOperator('/', a, a);
  if (a === undefined || !rangeOf(a).mayBeNegative) return undefined;
  return LOGARITHMS.has(name) ? 'infinity' : name === 'sqrt' ? 'nan' : undefined;
}

export function rangeOfOperator(operator: Operator, a: Signal, b: Signal): Range | undefined {
  const [left, right] = [rangeOf(a), rangeOf(b)];
  const isSigned = left.mayBeNegative || right.mayBeNegative;
  // As with kelvins, or a small number that guards a division: no reading is exactly the opposite of a constant.
  const isOffset = Boolean(factorOf(a) ?? factorOf(b));
  switch (operator) {
    case '+':
      return {
        mayBeZero: !isOffset && (isSigned || (left.mayBeZero && right.mayBeZero)),
        mayBeNegative: isSigned,
        terms: isSigned ? undefined : [a, b],
      };
    case '-':
      if (a.meaning?.kind === 'stamp' || left.isRising) return RISING;
      // A correction is taken to be less than the constant that it corrects.
      return { mayBeZero: !isOffset, mayBeNegative: !((factorOf(a) ?? 0) > 0) };
    case '*':
      return { mayBeZero: left.mayBeZero || right.mayBeZero, mayBeNegative: isSigned && a !== b };
    case '/':
      return { mayBeZero: left.mayBeZero, mayBeNegative: isSigned, isRising: left.isRising };
    case '//':
    case '%':
      return left.isRising ? left : undefined;
    case '**':
      return { mayBeZero: left.mayBeZero, mayBeNegative: left.mayBeNegative && (factorOf(b) ?? 0) % 2 === 1 };
    default:
      return undefined;
  }
}

/** Of a function of each row, or of a statistic of each window. */
export function rangeOfFunction(name: string, signals: readonly Signal[]): Range | undefined {
  const [own] = signals;
  if (own === undefined) return undefined;
  if (ALWAYS_POSITIVE.has(name) || (name === 'count' && own.gaps.kind === 'none')) return POSITIVE;
  if (MAGNITUDES.has(name)) return rangeOf(own).mayBeZero ? undefined : POSITIVE;
  if (name === 'maximum' || name === 'fmax')
    return signals.some((signal) => isPositive(rangeOf(signal))) ? POSITIVE : undefined;
  return KEEPS_RANGE.has(name) ? own.range : undefined;
}

/** A constant that stands in for some readings is taken to replace the awkward ones, as in `b.where(b > 0, 1)`. */
export function rangeOfChoice(a: Signal, b: Signal): Range | undefined {
  return (factorOf(a) ?? factorOf(b) ?? 0) > 0 ? POSITIVE : undefined;
}

export function rangeOfOptions(options: readonly Signal[]): Range | undefined {
  return options.every((option) => isPositive(rangeOf(option))) ? POSITIVE : undefined;
}

/** The value that a choice only holds below a limit, as in `b.where(b < 200, 200)`. That guards against no zero. */
export function cappedBy({ meaning }: Signal, ifTrue: Signal, ifFalse: Signal): Signal | undefined {
  if (meaning?.kind !== 'test' || meaning.operands[1] === undefined || !((factorOf(meaning.operands[1]) ?? 0) > 0))
    return undefined;
  const [kept, instead] = meaning.name.startsWith('<') ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  return /^[<>]/.test(meaning.name) && factorOf(instead) === factorOf(meaning.operands[1]) ? kept : undefined;
}

/** A value from a table or curve of constants, such as a density, which is taken to suit its use. */
export function calibrated(signals: readonly Signal[]): Signal {
  return { ...combine(signals), range: POSITIVE };
}

/** A setting, or a number that comes of the calendar, is taken to suit its use. */
function rangeOf(signal: Signal): Range {
  const factor = factorOf(signal);
  if (factor !== undefined) return { mayBeZero: factor === 0, mayBeNegative: factor < 0 };
  const { reach, meaning, range } = signal;
  return dependsOnRows(reach) && (meaning === undefined || meaning.kind === 'test') ? (range ?? READING) : POSITIVE;
}

function isPositive({ mayBeZero, mayBeNegative }: Range): boolean {
  return !mayBeZero && !mayBeNegative;
}
