import { roundToNanoseconds } from '../../time/frequency';
import { modulo } from '../../time/grid';
import { DAY } from '../../time/units';
import { constant, duration, isInexact, numberOf, textOf, type Plain } from './plain';

export type Operator =
  | '+'
  | '-'
  | '*'
  | '/'
  | '//'
  | '%'
  | '**'
  | '@'
  | '&'
  | '|'
  | '^'
  | '<<'
  | '>>'
  | '=='
  | '!='
  | '<'
  | '<='
  | '>'
  | '>=';

const ON_NUMBERS: Readonly<Record<Operator, (a: number, b: number) => number | boolean>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  // Python goes by the remainder, so `1 // 0.1` is 9.
  '//': (a, b) => Math.round((a - (a % b)) / b) - Number(a % b !== 0 && a < 0 !== b < 0),
  '%': modulo,
  '**': (a, b) => a ** b,
  '@': () => NaN,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<<': (a, b) => a * 2 ** b,
  '>>': (a, b) => Math.floor(a / 2 ** b),
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

export function isComparison(operator: string): boolean {
  return COMPARISONS.has(operator);
}

export function onNumbers(operator: Operator, a: number, b: number): number {
  return Number(ON_NUMBERS[operator](a, b));
}

/** The length of a duration or of a fixed offset. */
export function lengthOf(value: Plain): number | undefined {
  if (value.kind === 'duration') return value.length;
  return value.kind === 'offset' && value.frequency.kind === 'fixed' ? value.frequency.length : undefined;
}

/** Python's operator on numbers and durations, and its comparisons of strings. */
export function fold(operator: Operator, left: Plain, right: Plain): Plain | undefined {
  const [leftText, rightText] = [textOf(left), textOf(right)];
  if (leftText !== undefined && rightText !== undefined && isComparison(operator)) {
    return constant(ON_NUMBERS[operator](leftText < rightText ? -1 : Number(leftText > rightText), 0));
  }
  const [leftLength, rightLength] = [lengthOf(left), lengthOf(right)];
  const [a, b] = [leftLength ?? numberOf(left), rightLength ?? numberOf(right)];
  if (a === undefined || b === undefined) return undefined;
  // JavaScript's bit operators stop at 32 bits.
  if ('&|^'.includes(operator) && (a !== (a | 0) || b !== (b | 0))) return undefined;

  const result = ON_NUMBERS[operator](a, b);
  if (typeof result === 'boolean') return constant(result);
  if (!Number.isFinite(result) && Number.isFinite(a + b)) return undefined;
  if (leftLength === undefined && rightLength === undefined)
    return isInexact(left) || isInexact(right) ? { ...constant(result), isInexact: true } : constant(result);

  // A multiple of a calendar day still keeps the local time of day.
  const offset = [left, right].find((side) => side.kind === 'offset');
  if (operator === '*' && offset?.frequency.kind === 'fixed' && offset.frequency.inDays && !(leftLength && rightLength))
    return { ...offset, frequency: { ...offset.frequency, length: result }, spelling: `${result / DAY}D` };

  // numpy keeps the finer unit, and drops any fraction of it.
  const unit = Math.min(
    ...[left, right].map((side) =>
      side.kind === 'duration' ? (side.unit ?? 0) : side.kind === 'offset' ? 0 : Infinity,
    ),
  );
  const scaled = (length: number): Plain =>
    duration(roundToNanoseconds(unit ? Math.trunc(roundToNanoseconds(length / unit)) * unit : length), unit);
  const isRatio = operator === '/' || operator === '//';
  if (leftLength !== undefined && rightLength !== undefined) {
    const type = operator === '/' ? 'float' : 'int';
    return isRatio ? { ...constant(result), type } : '+-%'.includes(operator) ? duration(result, unit) : undefined;
  }
  if (operator === '//' && leftLength !== undefined) return scaled(a / b);
  const scales = operator === '*' || (isRatio && leftLength !== undefined);
  return scales ? scaled(result) : undefined;
}

const COMPARISONS: ReadonlySet<string> = new Set(['==', '!=', '<', '<=', '>', '>=']);

export function isOperator(name: string): name is Operator {
  return Object.hasOwn(ON_NUMBERS, name);
}
