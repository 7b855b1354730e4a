// Lists, sets, tuples and dicts.
import { NONE, numberOf, textOf } from '../../domain/plain';
import { NO_REACH } from '../../domain/reach';
import { CONSTANT } from '../../domain/signal';
import { isTest } from '../../domain/term';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { isOfManyRows } from '../../machine/raising';
import {
  entries,
  entriesOf,
  isSameKey,
  itemsOf,
  tuple,
  valueFor,
  type Dict,
  type List,
  type Value,
} from '../../machine/values';
import { viewOf } from '../../operations/tables/sharing';
import { looksAt } from '../../operations/trouble/edge-errors';
import { forEachChoice } from '../control/branches';
import { dependingOn, joinValues, summary } from '../control/joining';
import { anyItem, knownItems } from '../control/loops';

/** Stops following a collection's items one by one. */
export function blur(context: Context, site: Site, collection: List | Dict, added: readonly Value[]): void {
  const merged = summary(context, { site, reach: NO_REACH }, [collection.cell.value, ...added]);
  // A setting may be a dict or a list, whose parts this now holds too.
  for (const one of added) if (one.kind === 'opaque' && one.signal.reach === NO_REACH) viewOf(context, one, merged);
  context.store.write(collection.cell, merged);
}

export function append(context: Context, site: Site, list: List, value: Value): void {
  if (forEachChoice(context, site, [list], () => append(context, site, list, value))) return;
  const contents = list.cell.value;
  if (!list.isSet && (contents.kind === 'tuple' || contents.kind === 'native') && context.loop?.adds(list, value))
    return;
  const at = list.isSet && contents.kind === 'tuple' ? positionOf(contents.items, value) : -1;
  if (contents.kind !== 'tuple' || at === undefined) return blur(context, site, list, [value]);
  if (at >= 0) return;
  context.allow(contents.items.length + 1);
  context.store.write(list.cell, tuple(latest([...contents.items, value], list.maxLength)));
}

/** What a deque keeps. */
export function latest(items: readonly Value[], maxLength = Infinity): Value[] {
  return items.slice(Math.max(0, items.length - maxLength));
}

function isKnownKey(key: Value): boolean {
  return (
    key.kind === 'constant' ||
    key.kind === 'duration' ||
    (key.kind === 'instance' && key.of.style === 'enum') ||
    (key.kind === 'tuple' && key.items.every(isKnownKey))
  );
}

/** Whether two keys are equal, where that can be told. Columns have different names, but those of two inputs may not. */
export function areSameKey(a: Value, b: Value): boolean | undefined {
  if (isSameKey(a, b)) return true;
  const [first, second] = [a, b].map((key) => (key.kind === 'opaque' ? key.column : undefined));
  const areInputs = [first, second].every((name) => typeof name === 'object' && name.isInput);
  if (first !== undefined && second !== undefined) return first === second || (areInputs ? undefined : false);
  return isKnownKey(a) && isKnownKey(b) ? false : undefined;
}

/** Where a key is among these: -1 if it is surely not, and nothing if that cannot be told. */
export function positionOf(keys: readonly Value[], key: Value): number | undefined {
  const at = keys.findIndex((own) => areSameKey(own, key) !== false);
  return at < 0 || areSameKey(keys[at] ?? NONE, key) ? at : undefined;
}

export function setEntry(context: Context, site: Site, dict: Dict, key: Value, value: Value): void {
  if (forEachChoice(context, site, [dict, key], ([, own]) => setEntry(context, site, dict, own, value))) return;
  const { meaning } = signalOf(key);
  if ((meaning?.kind === 'stamp' || meaning?.kind === 'bin') && context.loop?.adds(dict, value, key)) return;
  const pairs = entriesOf(dict);
  if (pairs === undefined || (!isKnownKey(key) && signalOf(key).reach !== NO_REACH))
    return blur(context, site, dict, [key, value]);
  context.allow(pairs.length + 1);
  // A key that is not known but owes nothing to the data, such as the name of an input's column, may be any of the others.
  const verdicts = pairs.map(([own]) => areSameKey(own, key));
  const replacing = (at: number): Value => entries(pairs.with(at, [pairs[at]?.[0] ?? key, value]));
  const known = verdicts.indexOf(true);
  const [first, ...others] =
    known >= 0
      ? [replacing(known)]
      : [
          entries([...pairs, [key, value]]),
          ...verdicts.flatMap((verdict, at) => (verdict === undefined ? replacing(at) : [])),
        ];
  context.store.write(
    dict.cell,
    others.reduce((joined, other) => joinValues(context, { site, reach: NO_REACH }, joined, other), first),
  );
}

export function mergedDict(context: Context, sources: readonly Value[], site: Site = { span: context.current }): Dict {
  const merged = context.dict([]);
  for (const source of sources) update(context, site, merged, source);
  return merged;
}

export function update(context: Context, site: Site, dict: Dict, source: Value): void {
  if (forEachChoice(context, site, [source], ([own]) => update(context, site, dict, own))) return;
  const pairs = entriesOf(source) ?? knownItems(source)?.map((pair) => itemsOf(pair) ?? []);
  if (pairs === undefined || pairs.some(({ length }) => length !== 2)) return blur(context, site, dict, [source]);
  for (const [key = NONE, value = NONE] of pairs) setEntry(context, site, dict, key, value);
}

/** One of some values, as a key that is not known picks it. */
export function anyOf(context: Context, site: Site, values: readonly Value[], key: Value): Value {
  const condition = { site, reach: signalOf(tuple([key])).reach };
  const [first = NONE, ...others] = values;
  return dependingOn(
    context,
    condition.reach,
    others.reduce((joined, value) => joinValues(context, condition, joined, value), first),
  );
}

/**
 * A run that reads only some of the rows may come to a key that is not there, or leave a collection short. A test or a field
 * of the clock picks one of a few, and any test that looks at the collection guards it.
 */
export function noteLookUp(context: Context, site: Site, owner: Value, key: Value): void {
  const [own, held] = [signalOf(key), (itemsOf(owner) ?? entriesOf(owner)) ? CONSTANT : signalOf(owner)];
  const isAnyKey = isOfManyRows(own.reach) && !isTest(own) && own.meaning?.kind !== 'clock';
  const mayBeShort = isOfManyRows(held.reach) && !context.raising.isUnder(({ reach }) => looksAt(reach, held.reach));
  if (!isAnyKey && !mayBeShort) return;
  const lack = {
    reason:
      'This looks up an item, and stops the run with an error if it is not there. That depends on which rows the run reads.',
    advice: 'Test for the item first, or look it up in a dict with `get` and give that a default.',
  };
  context.raising.note({ site, reach: (isAnyKey ? own : held).reach, isWide: false, isDoubtful: true, lack });
}

export function entryOf(context: Context, site: Site, dict: Dict, key: Value, fallback?: Value): Value | undefined {
  const pairs = entriesOf(dict);
  if (pairs === undefined)
    return anyOf(context, site, [anyItem(context, site, dict), ...(fallback ? [fallback] : [])], key);
  const found = valueFor(pairs, key);
  const possible = found ? [] : pairs.filter(([own]) => areSameKey(own, key) === undefined).map(([, value]) => value);
  return possible.length > 0
    ? anyOf(context, site, fallback ? [...possible, fallback] : possible, key)
    : (found ?? fallback);
}

export function sortedItems(items: readonly Value[]): Value[] | undefined {
  const keyOf = (item: Value): number | string | undefined =>
    numberOf(item) ?? textOf(item) ?? (item.kind === 'duration' ? item.length : textOf(itemsOf(item)?.[0]));
  const keyed = items.map((item) => [keyOf(item), item] as const);
  // Tuples that start alike are ordered by what follows.
  const hasTies = items.some(itemsOf) && new Set(keyed.map(([key]) => key)).size < keyed.length;
  if (hasTies || keyed.some(([key]) => key === undefined)) return undefined;
  return keyed.toSorted(([a = 0], [b = 0]) => (a < b ? -1 : Number(a > b))).map(([, item]) => item);
}
