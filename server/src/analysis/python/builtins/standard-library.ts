import type { Operator } from '../../domain/fold';
import { byName } from '../../domain/names';
import { constant, isNone, NONE, numberOf, textOf, type Constant } from '../../domain/plain';
import type { FunctionModel } from '../../library/family';
import { KEYWORD, type Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { entriesOf, itemsOf, method, newBuffer, tuple, type Value } from '../../machine/values';
import { knownItems } from '../control/loops';
import { instanceOf, membersAsDict, recordClass } from '../evaluate/classes';
import { applyOperator } from '../evaluate/operators';
import { latest } from './collections';
import { listing } from './iteration';

/** A decorator that leaves the function as it is, written with or without arguments. */
const transparent: FunctionModel = (call) => {
  const { args } = call.rest();
  const [first] = args;
  return first?.kind === 'function' && call.name !== 'wraps'
    ? first
    : method(call.name, undefined, (next) => next.required(0));
};

const cached: FunctionModel = (call) => {
  const given = call.given(0, 'maxsize');
  const limit = call.name === 'cache' || isNone(given) ? Infinity : (numberOf(given) ?? 128);
  const decorate = (next: Call): Value => {
    const action = next.required(0, 'maxsize');
    const cache = { results: next.context.dict([]), size: limit };
    return action.kind === 'function' ? { ...action, cache } : next.unreadable('function');
  };
  call.flag(1, 'typed');
  return given?.kind === 'function' ? decorate(call) : method(call.name, undefined, decorate);
};

const dataclass: FunctionModel = (call) => {
  call.ignore('frozen', 'slots', 'repr', 'eq', 'kw_only', 'unsafe_hash');
  return call.value(0, 'cls') ?? method(call.name, undefined, (next) => next.required(0));
};

const loadJson: FunctionModel = (call) => {
  const { context } = call;
  const source = call.required(0, 's');
  const text = textOf(source);
  if (text === undefined) return source.kind === 'opaque' ? source : call.unreadable('text');
  const convert = (parsed: unknown): Value => {
    if (Array.isArray(parsed)) return context.list(parsed.map(convert));
    if (typeof parsed === 'object' && parsed !== null)
      return context.dict(Object.entries(parsed).map(([key, value]) => [convert(key), convert(value)]));
    return constant(typeof parsed === 'string' ? parsed.slice(1) : (parsed as Constant['value']));
  };
  try {
    // JavaScript would put keys that are numbers in order, so each string is given a first character.
    return convert(JSON.parse(text.replaceAll(/"((?:[^"\\]|\\.)*)"/g, '"_$1"')));
  } catch (error) {
    if (error instanceof SyntaxError) call.refuse('The text given to json.loads() is not JSON.', 'Correct it.');
    throw error;
  }
};

/** A deep copy is given the copies made so far, since an object that is held twice is copied once. */
function copied(context: Context, value: Value, made?: Map<Value, Value>): Value {
  const inner = (item: Value): Value => {
    made?.set(item, made.get(item) ?? context.nested(() => copied(context, item, made)));
    return made?.get(item) ?? item;
  };
  if (value.kind === 'opaque')
    return made ? { ...value, signal: signalOf(value), buffer: newBuffer(context.store) } : value;
  const [items, pairs] = [itemsOf(value), entriesOf(value)];
  if (items)
    return value.kind === 'list' ? { ...value, cell: context.list(items.map(inner)).cell } : tuple(items.map(inner));
  if (pairs) return context.dict(pairs.map(([key, item]) => [key, inner(item)]));
  if (value.kind === 'table') return context.table(value.cell.value);
  if (value.kind === 'list' || value.kind === 'dict') return { ...value, cell: context.store.cell(value.cell.value) };
  if (value.kind !== 'instance' || value.of.style === 'enum') return value;
  return instanceOf(
    context,
    value.of,
    Object.fromEntries(value.members.names().map((name) => [name, inner(value.members.own(name) ?? NONE)])),
  );
}

function knownList(call: Call, value: Value | undefined): readonly Value[] {
  return (value && knownItems(value)) ?? call.unreadable('items');
}

const OPERATORS: Readonly<Record<string, Operator>> = {
  add: '+',
  sub: '-',
  mul: '*',
  truediv: '/',
  and_: '&',
  or_: '|',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
  eq: '==',
  ne: '!=',
};

export const STANDARD_LIBRARY = byName<FunctionModel>({
  'functools: wraps': transparent,
  'functools: lru_cache cache': cached,
  'functools: cached_property': (call) => {
    const action = call.required(0);
    return action.kind === 'function' ? { ...action, binding: 'cached property' } : call.unreadable('function');
  },
  'numba: jit njit': transparent,
  'abc: abstractmethod': transparent,
  'typing: final overload': transparent,
  'typing: cast': (call) => call.rest().args[1] ?? NONE,
  'functools: partial': (origin) => {
    const {
      args: [action = NONE, ...first],
      keywords,
    } = origin.rest();
    return method('partial', tuple([action, ...first, ...keywords.values()]), (call) => {
      const more = call.rest();
      return call.context.interpreter.call(
        action,
        [...first, ...more.args],
        { span: call.site.span },
        new Map([...keywords, ...more.keywords]),
      );
    });
  },
  'functools: reduce': (call) => {
    const [action = NONE, values, initial] = call.rest().args;
    const [first = NONE, ...others] = [...(initial ? [initial] : []), ...knownList(call, values)];
    return others.reduce(
      (total, item) => call.context.interpreter.call(action, [total, item], { span: call.site.span }),
      first,
    );
  },
  [`operator: ${Object.keys(OPERATORS).join(' ')}`]: (call) =>
    applyOperator(call.context, call.site, OPERATORS[call.name] ?? '+', call.required(0), call.required(1, 'second')),
  'dataclasses: dataclass': dataclass,
  'dataclasses: field': (call) => {
    const [fallback, factory] = [call.given(KEYWORD, 'default'), call.value(KEYWORD, 'default_factory')];
    const isByName = call.flag(KEYWORD, 'init') === false || call.flag(KEYWORD, 'kw_only') === true;
    call.ignore('repr', 'hash', 'compare', 'metadata');
    return method(isByName ? 'keyword-field' : 'field', fallback ?? factory, (next) =>
      factory ? next.context.interpreter.call(factory, [], next.site) : (fallback ?? NONE),
    );
  },
  'dataclasses: replace asdict': (call) => {
    const {
      args: [original],
      keywords,
    } = call.rest();
    if (original?.kind !== 'instance') return call.unreadable('object');
    const values = new Map([
      ...original.members.names().map((name) => [name, original.members.own(name) ?? NONE] as const),
      ...keywords,
    ]);
    return call.name === 'asdict'
      ? call.context.dict(
          original.of.fields.map((name) => [constant(name), copied(call.context, values.get(name) ?? NONE, new Map())]),
        )
      : call.context.interpreter.call(
          original.of,
          [],
          { span: call.site.span },
          new Map([...values].filter(([name]) => original.of.fields.includes(name))),
        );
  },
  'types: SimpleNamespace': (call) =>
    instanceOf(call.context, recordClass(call.context, call.name, []), Object.fromEntries(call.rest().keywords)),
  'json: loads': loadJson,
  'copy: copy deepcopy': (call) =>
    copied(call.context, call.required(0, 'x'), call.name === 'deepcopy' ? new Map() : undefined),
  'builtins: vars': (call) => {
    const owner = call.required(0);
    return owner.kind === 'instance' ? membersAsDict(call.context, owner) : call.unreadable('object');
  },
  'contextlib: suppress': (call) => ({ kind: 'native', name: call.name, source: tuple(call.restValues()) }),
  'types: MappingProxyType': (call) => call.required(0),
  'collections: namedtuple': (call) => {
    const fields = call.required(1, 'field_names');
    const names =
      textOf(fields)?.match(/\w+/g) ??
      knownList(call, fields).map((field) => textOf(field) ?? call.unreadable('fields'));
    const made = recordClass(call.context, call.text(0, 'typename') ?? '', [...names]);
    const defaults = itemsOf(call.value(KEYWORD, 'defaults')) ?? [];
    for (const [at, value] of defaults.entries()) made.members.bind(names.at(at - defaults.length) ?? '', value);
    return made;
  },
  'collections: deque': (call) => {
    const given = call.value(0, 'iterable');
    const maxLength = call.integer(1, 'maxlen');
    return { ...call.context.list(latest(given ? knownList(call, given) : [], maxLength)), maxLength };
  },
  'itertools: chain': (call) => listing(call, call.rest().args, (lists) => lists.flat()) ?? call.unreadable('items'),
  'itertools: product': (call) => {
    const lists = call.args.map((_, at) => knownList(call, call.given(at)));
    call.context.allow(lists.reduce((size, items) => size * items.length, 1));
    return tuple(
      lists
        .reduce<Value[][]>((rows, items) => rows.flatMap((row) => items.map((item) => [...row, item])), [[]])
        .map(tuple),
    );
  },
  'itertools: combinations': (call) => {
    const items = knownList(call, call.given(0));
    if (call.integer(1, 'r') !== 2) call.refuse('combinations() is modelled only in pairs.');
    call.context.allow((items.length ** 2) >> 1);
    return tuple(items.flatMap((first, at) => items.slice(at + 1).map((second) => tuple([first, second]))));
  },
});
