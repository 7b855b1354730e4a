// Lists, sets, tuples and dicts.
import { NO_REACH } from '../../domain/reach';
import { byName } from '../../library/family';
import { KEYWORD, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import {
  areEqual,
  constant,
  entries,
  entriesOf,
  isPlain,
  isSameKey,
  itemsOf,
  NONE,
  numberOf,
  textOf,
  tuple,
  valueFor,
  type Dict,
  type Entry,
  type List,
  type Value,
} from '../../machine/values';
import { dependingOn, joinValues, summary } from '../control/joining';
import { anyItem, knownItems } from '../control/loops';

/** Stops following a collection's items one by one. */
export function blur(context: Context, site: Site, collection: List | Dict, added: readonly Value[]): void {
  context.store.write(collection.cell, summary(context, { site, reach: NO_REACH }, [collection.cell.value, ...added]));
}

export function append(context: Context, site: Site, list: List, value: Value): void {
  const contents = list.cell.value;
  if ((contents.kind === 'tuple' || contents.kind === 'native') && context.loop?.adds(list, value)) return;
  if (contents.kind !== 'tuple') return blur(context, site, list, [value]);
  context.allow(contents.items.length + 1);
  context.store.write(list.cell, tuple([...contents.items, value].slice(-(list.maxLength ?? Infinity))));
}

function isKnownKey(key: Value): boolean {
  return (
    isPlain(key) ||
    key.kind === 'instance' ||
    key.kind === 'library' ||
    (key.kind === 'tuple' && key.items.every(isPlain))
  );
}

function isColumnName(key: Value): boolean {
  return key.kind === 'opaque' && key.column !== undefined;
}

export function setEntry(context: Context, site: Site, dict: Dict, key: Value, value: Value): void {
  const { meaning } = signalOf(key);
  if ((meaning?.kind === 'stamp' || meaning?.kind === 'bin') && context.loop?.adds(dict, value, key)) return;
  const pairs = entriesOf(dict);
  // A key that is not known but owes nothing to the data, such as the name of an input's column, is an entry of its own.
  if (pairs === undefined || (!isKnownKey(key) && signalOf(key).reach !== NO_REACH))
    return blur(context, site, dict, [key, value]);
  context.allow(pairs.length + 1);
  const at = pairs.findIndex(([own]) => isSameKey(own, key));
  const mayReplace = ([own, old]: Entry): Entry => [
    own,
    isKnownKey(key) || isColumnName(key) ? old : joinValues(context, { site, reach: NO_REACH }, old, value),
  ];
  context.store.write(
    dict.cell,
    entries(at < 0 ? [...pairs.map(mayReplace), [key, value]] : pairs.with(at, [key, value])),
  );
}

export function mergedDict(context: Context, sources: readonly Value[], site: Site = { span: context.current }): Dict {
  const merged = context.dict([]);
  for (const source of sources) update(context, site, merged, source);
  return merged;
}

function update(context: Context, site: Site, dict: Dict, source: Value): void {
  const pairs =
    entriesOf(source) ??
    knownItems(source)?.map((pair): Entry => [itemsOf(pair)?.[0] ?? pair, itemsOf(pair)?.[1] ?? pair]);
  if (pairs === undefined) blur(context, site, dict, [source]);
  for (const [key, value] of pairs ?? []) setEntry(context, site, dict, key, value);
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
  const possible = found ? [] : pairs.filter(([own]) => areEqual(own, key) === undefined).map(([, value]) => value);
  return possible.length > 0
    ? anyOf(context, site, fallback ? [...possible, fallback] : possible, key)
    : (found ?? fallback);
}

export function sortedItems(items: readonly Value[]): Value[] | undefined {
  const keyOf = (item: Value): number | string | undefined =>
    numberOf(item) ?? textOf(item) ?? (item.kind === 'duration' ? item.length : textOf(itemsOf(item)?.[0]));
  const keyed = items.map((item) => [keyOf(item), item] as const);
  if (keyed.some(([key]) => key === undefined)) return undefined;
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
  remove: replacing((call, items) => {
    const at = items.findIndex((item) => isSameKey(item, call.given(0) ?? NONE));
    return at < 0 ? undefined : items.toSpliced(at, 1);
  }),
  'pop popleft': (call, list, items) => {
    const at = call.integer(0, 'index') ?? (call.name === 'pop' ? -1 : 0);
    call.context.store.write(list.cell, tuple(items.toSpliced(at, 1)));
    return items.at(at);
  },
  'copy tolist to_list': (call, _list, items) => call.context.list(items),
  'index get_loc': (call, _list, items) => {
    const at = items.findIndex((item) => isSameKey(item, call.given(0) ?? NONE));
    return at < 0 ? undefined : constant(at);
  },
});

export function callListMethod(call: Call, list: List): Value {
  const { context, site } = call;
  const one = call.name === 'append' || call.name === 'add' ? [call.given(0) ?? NONE] : undefined;
  const added = call.name === 'extend' ? knownItems(call.given(0) ?? NONE) : one;
  if (added) {
    for (const item of added)
      if (call.name !== 'add' || !itemsOf(list)?.some((own) => isSameKey(own, item))) append(context, site, list, item);
    return NONE;
  }
  const items = itemsOf(list);
  const result = items && LIST_METHODS.get(call.name)?.(call, list, items);
  if (result) return result;
  const values = [...call.args, ...call.restValues()];
  if (/^(?:count|index|copy|tolist|difference|intersection|union|drop|isin)$/.test(call.name))
    return anyItem(context, site, tuple([list, ...values]));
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
  if (pairs && name === 'copy') return context.dict(pairs);
  if (pairs && isKnownKey(key) && (name === 'pop' || name === 'setdefault')) {
    const value = valueFor(pairs, key) ?? fallback;
    if (name === 'pop') context.store.write(dict.cell, entries(pairs.filter(([own]) => !isSameKey(own, key))));
    else setEntry(context, site, dict, key, value);
    return value;
  }
  if (name !== 'copy') blur(context, site, dict, call.args);
  return anyItem(context, site, dict);
}

/** The items of a set. */
export function distinct(items: readonly Value[]): Value[] {
  const seen = new Set<unknown>();
  return items.filter((item) => {
    const key = item.kind === 'constant' ? item.value : item;
    return !seen.has(key) && seen.add(key);
  });
}
