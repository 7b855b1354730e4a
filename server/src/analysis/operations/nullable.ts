// In pandas' own types, such as `Float64`, a comparison with a missing value is missing, where with NaN it is false.
import { combine, type Signal } from '../domain/signal';
import type { Call } from '../machine/call';
import type { Context } from '../machine/context';
import { partsOf } from '../machine/dependence';
import { textOf } from '../machine/values';

const NULLABLE = /^(?:Float|U?Int)\d+$|^(?:boolean|string)$|\[pyarrow\]$/;
const NULLABLE_CALLS = /^(?:convert_dtypes|(?:Float\d+|U?Int\d+|Boolean|String|Arrow)Dtype)$/;

export function makesNullable({ name, args, keywords }: Call): boolean {
  const type = keywords.get('dtype') ?? (name === 'astype' ? args[0] : undefined);
  if (type === undefined) return NULLABLE_CALLS.test(name);
  return [...partsOf(type)].some((part) => NULLABLE.test(textOf(part) ?? ''));
}

/** Types are not followed, so once the script has made one such column, any comparison may keep its operands' gaps. */
export function comparedWithGaps({ hasNullableTypes }: Context, result: Signal, operands: readonly Signal[]): Signal {
  return hasNullableTypes && result.meaning?.kind === 'test' ? { ...result, gaps: combine(operands).gaps } : result;
}
