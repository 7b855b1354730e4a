// `lru_cache` and `cached_property` hand back the first result, with whatever has been done to it since.
import { unknown } from '../../domain/obstacles';
import { constant } from '../../domain/plain';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { entries, entriesOf, tuple, valueFor, type UserFunction, type Value } from '../../machine/values';
import { unknownResult } from '../../operations/unknown';

export function throughCache(
  context: Context,
  site: Site,
  { cache, self }: UserFunction,
  args: readonly Value[],
  keywords: ReadonlyMap<string, Value>,
  call: () => Value,
): Value {
  if (cache === undefined) return call();
  const key = tuple([...(self ? [self] : []), ...args, ...keywords.values(), constant([...keywords.keys()].join())]);
  const { results, size } = cache;
  const pairs = entriesOf(results);
  // One row's number stands for many, each with a result of its own.
  const isOwn = key.items.every(({ kind }) => kind !== 'opaque' && kind !== 'count' && kind !== 'choice');
  const known = isOwn ? pairs && valueFor(pairs, key) : undefined;
  if (pairs === undefined || (known && pairs.length > size)) {
    const obstacle = unknown(site.span, 'What this cache holds cannot be worked out.', 'Leave the cache out.');
    return unknownResult(context, obstacle, [results, call()]);
  }
  if (known) return known;
  const result = call();
  if (isOwn && mayRemember(context))
    context.store.write(results.cell, entries([...(entriesOf(results) ?? []), [key, result]]));
  return result;
}

/** Where code runs for each row, a result that was kept would count as state. */
export function mayRemember({ loop, isRepeating }: Context): boolean {
  return loop === undefined && !isRepeating;
}
