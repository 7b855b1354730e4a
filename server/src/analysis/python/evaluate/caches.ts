// `lru_cache` and `cached_property` hand back the first result, with whatever has been done to it since.
import { isSameKey, type UserFunction, type Value } from '../../machine/values';

export function withCache(action: UserFunction): UserFunction {
  return { ...action, cache: [] };
}

export function throughCache(
  { cache, self }: UserFunction,
  args: readonly Value[],
  keywords: ReadonlyMap<string, Value>,
  call: () => Value,
): Value {
  if (cache === undefined) return call();
  const key = [...(self ? [self] : []), ...args, ...keywords.values()];
  // One row's number stands for many, each with a result of its own.
  if (key.some(({ kind }) => kind === 'opaque' || kind === 'count' || kind === 'choice')) return call();
  const names = [...keywords.keys()].join();
  const isAsked = (entry: (typeof cache)[number]): boolean =>
    entry.names === names &&
    entry.key.length === key.length &&
    key.every((part, at) => isSameKey(part, entry.key[at] ?? part));
  const known = cache.find(isAsked);
  if (known) return known.result;
  const result = call();
  cache.push({ key, names, result });
  return result;
}

export function clearCache({ cache }: UserFunction): void {
  cache?.splice(0);
}
