// The Python values that are known exactly and never change.
import type { Frequency } from '../../time/frequency';

/** Any of the interpreter's values. This layer tells only the plain ones apart. */
type Tagged = { readonly kind: string } | undefined;

/** A value that is known exactly and never changes. */
export type Plain =
  | Constant
  | {
      readonly kind: 'duration';
      readonly length: number;
      /** What numpy counts it in, once the script has said. */ readonly unit?: number;
    }
  | { readonly kind: 'offset'; readonly frequency: Frequency; readonly spelling: string };

export interface Constant {
  readonly kind: 'constant';
  readonly value: number | string | boolean | null;
  /** Absent where it is not known whether a whole number is an `int`. */
  readonly type?: 'int' | 'float' | undefined;
  /** It is a difference of fractions, such as times in hours, so its last digits differ from run to run. */
  readonly isInexact?: boolean | undefined;
  /** The text of the object that it stands for. False for a member of an enum: versions of Python differ on that. */
  readonly text?: string | false;
  /** For a member of an enum that is also a text or a number. */
  readonly enumName?: string;
}

export function constant(value: Constant['value']): Constant {
  return { kind: 'constant', value };
}

export const NONE = constant(null);

export const TRUE = constant(true);

export const FALSE = constant(false);

export function duration(length: number, unit?: number): Plain {
  return unit ? { kind: 'duration', length, unit } : { kind: 'duration', length };
}

function isConstant(value: Tagged): value is Constant {
  return value?.kind === 'constant';
}

export function isNone(value: Tagged): boolean {
  return isConstant(value) && value.value === null;
}

export function numberOf(value: Tagged): number | undefined {
  if (!isConstant(value)) return undefined;
  return typeof value.value === 'number' || typeof value.value === 'boolean' ? Number(value.value) : undefined;
}

export function isInexact(value: Tagged): boolean {
  return isConstant(value) && value.isInexact === true;
}

export function textOf(value: Tagged): string | undefined {
  return isConstant(value) && typeof value.value === 'string' ? value.value : undefined;
}

/** The type of what arithmetic other than a division makes of these, where it is known. */
export function typeOfNumbers(values: readonly Tagged[]): Constant['type'] {
  const types = values.map((value) => (isConstant(value) ? value.type : undefined));
  return types.includes('float') ? 'float' : types.includes(undefined) ? undefined : 'int';
}
