// Lists, sets, tuples and dicts.
import { byName } from '../../domain/names';
import { constant, NONE, numberOf, textOf } from '../../domain/plain';
import { NO_REACH } from '../../domain/reach';
import { KEYWORD, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import {
  entries,
  entriesOf,
  isPlain,
  isSameKey,
  itemsOf,
  tuple,
  valueFor,
  type Dict,
  type List,
  type Value,
} from '../../machine/values';
import { forEachChoice } from '../control/branches';
import { dependingOn, joinValues, summary } from '../control/joining';
import { anyItem, knownItems, knownMembers } from '../control/loops';
import { isNumeric } from '../evaluate/libraries';
import { onSets, SET_METHODS, setOf } from './sets';

/** Stops following a collection's items one by one. */
export function blur(context: Context, site: Site, collection: List | Dict, added: readonly Value[]): void {
  context.store.write(collection.cell, summary(context, { site, reach: NO_REACH }, [collection.cell.value, ...added]));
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
    isPlain(key) ||
    // Two records with equal fields are one key.
    (key.kind === 'instance' && key.of.fields.length === 0) ||
    (key.kind === 'library' && isNumeric(key.path)) ||
    (key.kind === 'tuple' && key.items.every(isPlain))
  );
}

/** Whether two keys are equal, where that can be told. The columns of one table have different names. */
function areSameKey(a: Value, b: Value): boolean | undefined {
  if (isSameKey(a, b)) return true;
  const [first, second] = [a, b].map((key) => (key.kind === 'opaque' ? key.column : undefined));
  if (first !== undefined && second !== undefined) return first === second;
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

function update(context: Context, site: Site, dict: Dict, source: Value): void {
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

type ListMethod = (call: Call, list: List, items: readonly Value[]) => Value | undefined;

function replacing(change: (call: Call, items: readonly Value[]) => readonly Value[] | undefined): ListMethod {
  return (call, list, items) => {
    const changed = change(call, items);
    call.context.allow(changed?.length ?? 0);
    if (changed) call.context.store.write(list.cell, tuple(changed));
    return changed && NONE;
  };
}

const LIST_METHODS = byName<ListMethod>({
  insert: replacing((call, items) => items.toSpliced(call.integer(0, 'index') ?? 0, 0, call.given(1) ?? NONE)),
  reverse: replacing((_call, items) => items.toReversed()),
  sort: replacing((call, items) => {
    const sorted = call.keywords.has('key') ? undefined : sortedItems(items);
    return call.flag(KEYWORD, 'reverse') ? sorted?.toReversed() : sorted;
  }),
  // A table's `columns` is a list here.
  'drop difference': (call, _list, items) => {
    const given = call.required(0, 'labels');
    const kept = items.filter((item) => !(itemsOf(given) ?? [given]).some((label) => isSameKey(item, label)));
    return call.context.list((call.name === 'difference' ? sortedItems(kept) : undefined) ?? kept);
  },
  clear: replacing(() => []),
  'remove discard': replacing((call, items) => {
    const at = positionOf(items, call.given(0) ?? NONE);
    return at === undefined ? undefined : items.filter((_, own) => own !== at);
  }),
  'pop popleft': (call, list, items) => {
    if (list.isSet) return undefined;
    const at = call.integer(0, 'index') ?? (call.name === 'pop' ? -1 : 0);
    call.context.store.write(list.cell, tuple(items.toSpliced(at, 1)));
    return items.at(at);
  },
  'copy tolist to_list': (call, list, items) => ({
    ...list,
    iteration: undefined,
    cell: call.context.list(items).cell,
  }),
  'index get_loc': (call, _list, items) => {
    const at = positionOf(items, call.given(0) ?? NONE) ?? -1;
    return at < 0 ? undefined : constant(at);
  },
});

export function callListMethod(call: Call, list: List): Value {
  const { context, site } = call;
  const operator = SET_METHODS.get(call.name);
  const [other] = call.args;
  const ofSets =
    operator && other && list.isSet && call.args.length === 1
      ? onSets(context, operator, list, setOf(context, site, knownMembers(call.required(0)) ?? [other]))
      : undefined;
  if (ofSets) return ofSets;
  const one = call.name === 'append' || call.name === 'add' ? [call.given(0) ?? NONE] : undefined;
  const added = call.name === 'extend' ? knownItems(call.given(0) ?? NONE) : one;
  for (const item of added ?? []) append(context, site, list, item);
  if (added) return NONE;

  const items = itemsOf(list);
  const result = items && !(operator && list.isSet) && LIST_METHODS.get(call.name)?.(call, list, items);
  if (result) return result;
  const values = [...call.args, ...call.restValues()];
  if (operator || /^(?:count|index|get_loc|tolist|drop|isin|isdisjoint)$/.test(call.name))
    return anyItem(context, site, tuple([list, ...values]));
  if (call.name === 'copy') return { ...list, cell: context.store.cell(list.cell.value) };
  blur(context, site, list, values);
  return anyItem(context, site, list);
}

export function callDictMethod(call: Call, dict: Dict): Value {
  const { context, site, name } = call;
  const pairs = entriesOf(dict);
  const [key = NONE, fallback = NONE] = call.args;
  const { keywords } = call.rest();
  if (name === 'get') return entryOf(context, site, dict, key, fallback) ?? fallback;
  if (name === 'update') {
    if (call.args.length > 0) update(context, site, dict, key);
    for (const [keyword, value] of keywords) setEntry(context, site, dict, constant(keyword), value);
    return NONE;
  }
  if (name === 'keys' || name === 'items' || name === 'values') {
    const items = (): Value[] | undefined =>
      entriesOf(dict)?.map((pair) => (name === 'items' ? tuple(pair) : pair[name === 'keys' ? 0 : 1]));
    return { kind: 'native', name, source: dict, items };
  }
  if (name === 'copy') return { ...dict, cell: context.store.cell(dict.cell.value) };
  if (
    pairs &&
    positionOf(
      pairs.map(([own]) => own),
      key,
    ) !== undefined &&
    (name === 'pop' || name === 'setdefault')
  ) {
    const value = valueFor(pairs, key) ?? fallback;
    if (name === 'pop') context.store.write(dict.cell, entries(pairs.filter(([own]) => !isSameKey(own, key))));
    else setEntry(context, site, dict, key, value);
    return value;
  }
  blur(context, site, dict, call.args);
  return anyItem(context, site, dict);
}
