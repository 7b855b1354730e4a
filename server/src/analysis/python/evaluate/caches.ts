// `lru_cache` and `cached_property` hand back the first result, with whatever has been done to it since.
import { unknown } from '../../domain/obstacles';
import { constant, NONE } from '../../domain/plain';
import { dependsOnRows, obstaclesOf, OWN_ROW } from '../../domain/reach';
import { gapless } from '../../domain/signal';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { reachedFrom, signalOf } from '../../machine/dependence';
import {
  entries,
  entriesOf,
  isPlain,
  itemsOf,
  opaque,
  tuple,
  valueFor,
  type Entry,
  type UserFunction,
  type Value,
} from '../../machine/values';
import { unknownCopy, unknownResult } from '../../operations/trouble/unknown';
import type { Obstacle } from '../../result';
import { areSameKey } from '../builtins/collections';
import { isFlat } from '../control/joining';

export function throughCache(
  context: Context,
  site: Site,
  action: UserFunction,
  args: readonly Value[],
  keywords: ReadonlyMap<string, Value>,
  call: () => Value,
): Value {
  const { cache, self } = action;
  if (cache === undefined) return call();
  const { results, size } = cache;
  const given = [...(self ? [self] : []), ...args, ...keywords.values(), constant([...keywords.keys()].join())];
  const pairs = entriesOf(results);
  const [key, known] = [tuple(given), pairs && valueFor(pairs, tuple(given))];
  // Whether 1 and 1.0 are one key depends on the cache.
  const mayBeKey = ([own]: Entry): boolean =>
    itemsOf(own)?.every((part, at) => areSameKey(part, given[at] ?? NONE) !== false) === true;
  const isExact = ([own]: Entry): boolean =>
    itemsOf(own)?.every(
      (part, at) => part === given[at] || (isPlain(part) && JSON.stringify(part) === JSON.stringify(given[at])),
    ) === true;
  if (pairs === undefined || pairs.length > size || !pairs.filter(mayBeKey).every(isExact))
    return unknownResult(context, cacheObstacle(site), [results, call()]);
  if (known) return known;
  const result = call();
  return keptResult(context, site, action, result, () =>
    context.store.write(results.cell, entries([...(entriesOf(results) ?? []), [key, result]])),
  );
}

/** Where code runs for each row, a result that was kept would count as state, so it must be one that makes no difference. */
export function keptResult(context: Context, site: Site, action: UserFunction, result: Value, keep: () => void): Value {
  if (context.loop === undefined && !context.isRepeating) {
    keep();
    return result;
  }
  const { reach } = signalOf(tuple([...reachedFrom([action])]));
  if (isFlat([result]) && !dependsOnRows(reach) && obstaclesOf(reach).length === 0) return result;
  return unknownCopy(context, cacheObstacle(site), [result, opaque(gapless(OWN_ROW))]);
}

function cacheObstacle({ span }: Site): Obstacle {
  return unknown(span, 'What this cache holds cannot be worked out.', 'Leave the cache out.');
}
