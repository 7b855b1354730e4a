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
  isSameKey,
  itemsOf,
  opaque,
  tuple,
  type Entry,
  type UserFunction,
  type Value,
} from '../../machine/values';
import { unknownCopy, unknownResult } from '../../operations/trouble/unknown';
import type { Obstacle } from '../../result';
import { anyOf, areSameKey } from '../builtins/collections';
import { forkValues, undecided } from '../control/branches';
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
  const key = tuple([...(self ? [self] : []), ...args, ...keywords.values(), constant([...keywords.keys()].join())]);
  const { results, size } = cache;
  const pairs = entriesOf(results);
  // Whether 1 and 1.0 are one key depends on the cache.
  const isSame = (a: Value, b: Value = NONE): boolean =>
    isSameKey(a, b) && (a.kind !== 'constant' || b.kind !== 'constant' || (a.value === b.value && a.type === b.type));
  const known = pairs?.find(([own]) => itemsOf(own)?.every((part, at) => isSame(part, key.items[at])))?.[1];
  if (pairs === undefined || (known && pairs.length > size))
    return unknownResult(context, cacheObstacle(site), [results, call()]);
  if (known) return known;
  const mayBeKey = ([own]: Entry): boolean =>
    itemsOf(own)?.every((part, at) => areSameKey(part, key.items[at] ?? NONE) !== false) === true;
  const earlier = pairs.filter(mayBeKey).map(([, value]) => value);
  const afresh = (): Value => {
    const result = call();
    return keptResult(context, site, action, result, () =>
      context.store.write(results.cell, entries([...(entriesOf(results) ?? []), [key, result]])),
    );
  };
  const isKept = earlier.length > 0 && undecided(site, signalOf(tuple([key, ...pairs.map(([own]) => own)])).reach);
  return forkValues(context, isKept, () => anyOf(context, site, earlier, key), afresh);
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
