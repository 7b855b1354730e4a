// Whether numbers are held as floats or as whole numbers, where that can differ from run to run.
import type { Operator } from './fold';
import { numberOf, type Constant } from './plain';
import { BLANK, hasLooseType, mayBeBlank, type Facts, type Signal } from './signal';
import { isMask, isTest } from './term';

type HeldAs = Facts['heldAs'];

function numberIn({ meaning }: Signal): Constant | undefined {
  const value = meaning?.kind === 'uniform' ? meaning.value : undefined;
  return value?.kind === 'constant' && numberOf(value) !== undefined ? value : undefined;
}

export function isWhole(signal: Signal): boolean {
  const number = numberIn(signal);
  return number
    ? number.type !== 'float' && Number.isInteger(numberOf(number))
    : signal.heldAs === 'whole' || (signal.heldAs === undefined && isMask(signal));
}

/** It is held as True and False, and has not been cast to a number. */
export function isFlag(signal: Signal): boolean {
  return signal.heldAs === undefined && isTest(signal);
}

function mayBeWhole(signal: Signal): boolean {
  return signal.heldAs === 'mixed' || signal.heldAs === 'flags' || isWhole(signal);
}

/** Of a value that is one of these on each row. */
export function heldAsEither(signals: readonly Signal[]): HeldAs {
  return signals.every(isWhole) ? 'whole' : signals.some(mayBeWhole) ? 'mixed' : undefined;
}

/** Of a column that is made of Python's values, each one of these. It is `bool` in a run that has only the flags. */
export function heldAsAnyOf(signals: readonly Signal[]): HeldAs {
  const hasFlags = signals.some((signal) => isFlag(signal) || signal.heldAs === 'flags');
  if (hasFlags && !signals.every(isFlag)) return 'flags';
  return signals.some(({ heldAs }) => heldAs === 'objects') ? 'objects' : heldAsEither(signals);
}

/** Of a pandas column with this value on some rows. Its type widens only in a run that has such a row. */
export function heldWith(column: Signal, value: Signal): HeldAs {
  if (hasLooseType(column)) return column.heldAs;
  if (isFlag(column)) return isFlag(value) ? undefined : 'flags';
  if (isWhole(column) || (column.meaning?.kind === 'clock' && column.heldAs === undefined))
    return isWhole(value) && !mayBeBlank(value) ? 'whole' : 'mixed';
  if (column.heldAs !== 'floats') return column.heldAs;
  if (isFlag(value) || (value.meaning?.kind === 'uniform' && !numberIn(value))) return 'objects';
  return value.heldAs === 'floats' || value === BLANK || numberIn(value) ? 'floats' : undefined;
}

export function heldAfter(operator: Operator, operands: readonly Signal[]): HeldAs {
  if (operands.some(({ heldAs }) => heldAs === 'objects')) return 'objects';
  if ('&|^'.includes(operator) && !operands.some(({ heldAs }) => heldAs === 'whole')) return undefined;
  if (operands.some(({ heldAs }) => heldAs === 'flags') && !operands.every(mayBeWhole)) return 'objects';
  if (operator !== '/' && operands.every(mayBeWhole)) return heldAsEither(operands);
  if (operands.some(({ heldAs }) => heldAs === 'short floats')) return 'short floats';
  const floats = operands.filter(({ heldAs }) => heldAs === 'floats');
  return floats.length > 0 && operands.every((side) => floats.includes(side) || numberIn(side)) ? 'floats' : undefined;
}
