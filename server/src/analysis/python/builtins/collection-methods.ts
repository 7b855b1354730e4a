// The methods of lists, sets, deques and dicts. A model that gives nothing leaves the call to `unfollowed`.
import type { Operator } from '../../domain/fold';
import { byName, words } from '../../domain/names';
import { constant, NONE, numberOf } from '../../domain/plain';
import { fresh, type Model } from '../../library/family';
import type { Call } from '../../machine/call';
import {
  entries,
  entriesOf,
  isCallable,
  itemsOf,
  tuple,
  type Dict,
  type Entry,
  type List,
  type Value,
} from '../../machine/values';
import { noteDoubt } from '../../operations/trouble/failures';
import { anyItem, knownItems, knownMembers } from '../control/loops';
import { IN_PLACE } from '../evaluate/unknown-code';
import { append, blur, entryOf, noteLookUp, positionOf, setEntry, sortedItems, update } from './collections';
import { itemNow } from './iterators';
import { onSets, setOf } from './sets';

type ListMethod = (call: Call, items: readonly Value[], list: List) => Value | undefined;
type DictMethod = (call: Call, dict: Dict) => Value | undefined;

/** These leave a collection as it is. */
const READING = words(
  'count index get_loc tolist drop isin isdisjoint union intersection difference issubset issuperset',
);

export function isListMethod(name: string): boolean {
  return LIST_METHODS.has(name) || READING.has(name) || IN_PLACE.has(name);
}

export function callListMethod(call: Call, list: List): Value {
  // An index cannot be edited: its `append` and `insert` make another.
  const model = list.standsFor && /^(?:append|insert)$/.test(call.name) ? undefined : LIST_METHODS.get(call.name);
  // A loop over rows, or a blur, can take one more item without knowing the others.
  const items = itemsOf(list) ?? (/^(?:append|add|extend|copy)$/.test(call.name) ? [] : undefined);
  return (model && items && attempted(call, model, (own) => model.run(own, items, list))) ?? unfollowed(call, list);
}

export function callDictMethod(call: Call, dict: Dict): Value {
  const model = DICT_METHODS.get(call.name);
  return (model && attempted(call, model, (own) => model.run(own, dict))) ?? unfollowed(call, dict);
}

function attempted(
  call: Call,
  { parameters }: Model<unknown>,
  run: (call: Call) => Value | undefined,
): Value | undefined {
  return call.bind(parameters, (own) => {
    const result = run(own);
    if (result === undefined) own.unread();
    return result;
  });
}

/** The call may do anything with the collection and its arguments. */
function unfollowed(call: Call, collection: List | Dict): Value {
  const { context, site, name } = call;
  const values = [...call.args, ...call.keywords.values()];
  call.rest();
  if (values.some((value) => isCallable(value) && value.kind !== 'library'))
    call.refuse(`windowlint cannot follow ${name}() with a function.`);
  if (values.length <= 1 && /^(?:index|remove|pop|popleft|popitem)$/.test(name)) {
    noteLookUp(context, site, collection, values[0] ?? NONE);
    noteDoubt(context, site, [collection, ...values]);
  }
  if (READING.has(name) || (collection.kind === 'list' && collection.standsFor))
    return anyItem(context, site, tuple([collection, ...values]));
  blur(context, site, collection, values);
  return anyItem(context, site, collection);
}

function replacing(
  parameters: string,
  change: (call: Call, items: readonly Value[]) => readonly Value[] | undefined,
): Model<ListMethod> {
  return fresh(parameters, (call, items, list) => {
    const changed = change(call, items);
    call.context.allow(changed?.length ?? 0);
    if (changed) call.context.store.write(list.cell, tuple(changed));
    return changed && NONE;
  });
}

function adding(itemsIn: (given: Value) => readonly Value[] | undefined): Model<ListMethod> {
  return fresh('x', (call, _items, list) => {
    const { context, site } = call;
    const given = call.given('x') ?? NONE;
    const added = itemsIn(given);
    for (const item of added ?? []) append(context, site, list, item);
    // A generator that reads the list sees it grow.
    const further = added?.includes(given) ? NONE : itemNow(context, site, given, NONE);
    if (further !== NONE) blur(context, site, list, [further]);
    return added && NONE;
  });
}

function ofSets(operator: Operator): Model<ListMethod> {
  return fresh('other', (call, _items, list) => {
    const others = knownMembers(call.required('other'));
    return others && onSets(call.context, operator, list, setOf(call.context, call.site, others));
  });
}

/** A table's `columns` is a list here, so these are of an index. */
const withoutLabels: ListMethod = (call, items) => {
  const given = call.required('labels');
  const positions = items.map((item) => positionOf(itemsOf(given) ?? [given], item));
  const kept = items.filter((_, at) => positions[at] === -1);
  const ordered = call.name === 'difference' ? sortedItems(kept) : kept;
  return ordered && !positions.includes(undefined) ? { ...call.context.list(ordered), standsFor: 'index' } : undefined;
};

const LIST_METHODS = byName<Model<ListMethod>>({
  'append add': adding((item) => [item]),
  extend: adding(knownItems),
  insert: replacing('index x', (call, items) =>
    items.toSpliced(call.integer('index') ?? 0, 0, call.given('x') ?? NONE),
  ),
  reverse: replacing('', (_call, items) => items.toReversed()),
  sort: replacing('* key reverse', (call, items) => {
    const sorted = call.has('key') ? undefined : sortedItems(items);
    return call.flag('reverse') ? sorted?.toReversed() : sorted;
  }),
  clear: replacing('', () => []),
  'remove discard': replacing('x', (call, items) => {
    const at = positionOf(items, call.given('x') ?? NONE);
    if (at === -1 && call.name === 'remove') call.context.raising.fail(call.site);
    return at === undefined ? undefined : items.filter((_, own) => own !== at);
  }),
  'pop popleft': fresh('index', (call, items, list) => {
    const given = call.value('index');
    const at = given ? numberOf(given) : call.name === 'pop' ? -1 : 0;
    if (at === undefined || list.isSet) return undefined;
    if (!items.at(at)) call.context.raising.fail(call.site);
    call.context.store.write(list.cell, tuple(items.toSpliced(at, 1)));
    return items.at(at);
  }),
  'copy tolist to_list': fresh('', ({ context, name }, _items, list) => ({
    ...list,
    standsFor: name === 'copy' ? list.standsFor : undefined,
    iteration: undefined,
    cell: context.store.cell(list.cell.value),
  })),
  'index get_loc': fresh('x|key', (call, items) => {
    const at = positionOf(items, call.given('x') ?? NONE);
    if (at === -1) call.context.raising.fail(call.site);
    return at === undefined || at < 0 ? undefined : constant(at);
  }),
  drop: fresh('labels ~errors', withoutLabels),
  difference: fresh('labels|other', (call, items, list) =>
    (list.isSet ? ofSets('-').run : withoutLabels)(call, items, list),
  ),
  union: ofSets('|'),
  intersection: ofSets('&'),
  issubset: ofSets('<='),
  issuperset: ofSets('>='),
});

const DICT_METHODS = byName<Model<DictMethod>>({
  get: fresh('key default', (call, dict) => {
    const fallback = call.given('default') ?? NONE;
    return entryOf(call.context, call.site, dict, call.given('key') ?? NONE, fallback) ?? fallback;
  }),
  update: fresh('*args **', (call, dict) => {
    const { args, keywords } = call.rest();
    for (const source of args) update(call.context, call.site, dict, source);
    for (const [name, value] of keywords) setEntry(call.context, call.site, dict, constant(name), value);
    return NONE;
  }),
  'keys items values': fresh('', ({ name }, dict) => {
    let made: { contents: Value; items: Value[] | undefined } | undefined;
    const pick = (pair: Entry): Value => (name === 'items' ? tuple(pair) : pair[name === 'keys' ? 0 : 1]);
    const items = (): Value[] | undefined => {
      if (made?.contents !== dict.cell.value) made = { contents: dict.cell.value, items: entriesOf(dict)?.map(pick) };
      return made.items;
    };
    return { kind: 'native', name, source: dict, items };
  }),
  copy: fresh('', ({ context }, dict) => ({ ...dict, cell: context.store.cell(dict.cell.value) })),
  'pop setdefault': fresh('key default', (call, dict) => {
    const [pairs, key, fallback = NONE] = [entriesOf(dict), call.given('key') ?? NONE, call.given('default')];
    const at =
      pairs &&
      positionOf(
        pairs.map(([own]) => own),
        key,
      );
    if (pairs === undefined || at === undefined) return undefined;
    if (at === -1 && call.name === 'pop' && !call.given('default')) call.context.raising.fail(call.site);
    const value = pairs[at]?.[1] ?? fallback;
    if (call.name === 'pop') call.context.store.write(dict.cell, entries(pairs.filter((_, own) => own !== at)));
    else setEntry(call.context, call.site, dict, key, value);
    return value;
  }),
});
