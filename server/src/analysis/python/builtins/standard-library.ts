import type { Operator } from '../../domain/fold';
import { byName } from '../../domain/names';
import { constant, NONE, textOf } from '../../domain/plain';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Call } from '../../machine/call';

import { partsOf, signalOf } from '../../machine/dependence';
import { LibraryChanged } from '../../machine/limits';
import { entriesOf, isImmutable, itemsOf, method, newBuffer, tuple, type Value } from '../../machine/values';
import { viewOf } from '../../operations/tables/sharing';
import { isFlat } from '../control/joining';
import { knownItems } from '../control/loops';
import { instanceOf, membersAsDict } from '../evaluate/classes';
import { applyOperator, sequenceLike } from '../evaluate/operators';
import { madeClass, withFields } from '../evaluate/records';
import { OPEN_FILES } from '../files/open-files';
import { PATHS } from '../files/paths';
import { latest } from './collections';
import { decorators } from './decorators';
import { listing } from './iteration';
import { signatures } from './signatures';

/** A deep copy is given the copies made so far, since an object that is held twice is copied once. */
function copied(call: Call, value: Value, made?: Map<Value, Value>): Value {
  const { context } = call;
  const inner = (item: Value): Value => {
    made?.set(item, made.get(item) ?? context.nested(() => copied(call, item, made)));
    return made?.get(item) ?? item;
  };
  if (value.kind === 'choice') return { ...value, options: value.options.map(inner) };
  // A setting may be a dict or a list, whose shallow copy holds the same parts.
  if (made === undefined && isImmutable(value)) return value;
  const owner = value.kind === 'function' ? value.self : value.kind === 'native' ? value.source : undefined;
  if (made && owner && !isFlat([owner]))
    call.refuse(`windowlint cannot follow a copy of a method, or of what one made.`);
  if (value.kind === 'opaque') return { ...value, signal: signalOf(value), buffer: newBuffer(context.store) };
  const [items, pairs] = [itemsOf(value), entriesOf(value)];
  if (items)
    return value.kind === 'list'
      ? { ...value, cell: context.list(items.map(inner)).cell }
      : sequenceLike(context, value, items.map(inner));
  if (pairs) return context.dict(pairs.map(([key, item]) => [key, inner(item)]));
  if (value.kind === 'table') {
    const rows = value.cell.value;
    // A shallow copy of a list holds the very same records.
    return !made && rows.isList && rows.isTwoDimensional ? viewOf(context, value, rows) : context.table(rows);
  }
  if (value.kind === 'list' || value.kind === 'dict')
    return { ...value, cell: context.store.cell(inner(value.cell.value)) };
  if (value.kind !== 'instance' || value.of.style === 'enum') return value;
  if (value.members.names().some((name) => value.members.doubtOf(name)))
    call.refuse('Which members this object has cannot be worked out.');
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

export const STANDARD_LIBRARY = byName<Model<FunctionModel>>({
  ...signatures,
  ...decorators,
  'operator: methodcaller': fresh('*args **', (origin) => {
    const {
      args: [name, ...args],
      keywords,
    } = origin.rest();
    const member = textOf(name) ?? origin.unreadable('name');
    const run = (call: Call): Value => {
      const {
        context,
        site: { span },
      } = call;
      return context.interpreter.call(
        context.interpreter.attribute(call.required('x'), member, { span }),
        args,
        { span },
        keywords,
      );
    };
    return method(origin.name, tuple([...args, ...keywords.values()]), (call) => call.bind('x', run));
  }),
  'typing: cast': fresh('~typ val', (call) => call.given('val') ?? NONE),
  'functools: partial': fresh('*args **', (origin) => {
    const {
      args: [action = NONE, ...first],
      keywords,
    } = origin.rest();
    const named = origin.context.dict([...keywords].map(([name, value]) => [constant(name), value]));
    const run = (call: Call): Value => {
      const more = call.rest();
      const kept = (entriesOf(named) ?? call.unreadable('keywords')).map(
        ([name, value]) => [textOf(name) ?? call.unreadable('keywords'), value] as const,
      );
      return call.context.interpreter.call(
        action,
        [...first, ...more.args],
        { span: call.site.span },
        new Map([...kept, ...more.keywords]),
      );
    };
    return {
      ...method('partial', tuple([action, ...first, named]), run),
      attribute: (name) => (name === 'keywords' ? named : undefined),
    };
  }),
  'functools: reduce': fresh('function iterable initial', (call) => {
    const [action, values, initial] = [call.required('function'), call.given('iterable'), call.given('initial')];
    const [first, ...others] = [...(initial ? [initial] : []), ...knownList(call, values)];
    if (first === undefined) call.context.raising.fail(call.site);
    return others.reduce(
      (total, item) => call.context.interpreter.call(action, [total, item], { span: call.site.span }),
      first ?? NONE,
    );
  }),
  [`operator: ${Object.keys(OPERATORS).join(' ')}`]: fresh('x y', (call) =>
    applyOperator(call.context, call.site, OPERATORS[call.name] ?? '+', call.required('x'), call.required('y')),
  ),
  'dataclasses: field': fresh('* default default_factory init kw_only ~repr ~hash ~compare ~metadata', (call) => {
    for (const flag of ['init', 'kw_only']) call.flag(flag);
    return { kind: 'native', name: 'field', source: tuple([...call.named().values()]), options: call };
  }),
  'dataclasses: replace asdict': fresh('obj **', (call) => {
    const { context, site } = call;
    const original = call.required('obj');
    if (original.kind !== 'instance') return call.unreadable('object');
    const values = original.of.fields.map(
      ({ name }) => [name, context.interpreter.attribute(original, name, site)] as const,
    );
    const inner = [...partsOf(...values.map(([, value]) => value))];
    if (call.name === 'asdict' && inner.some((part) => part.kind === 'instance' && part.of.fields.length > 0))
      call.refuse('windowlint cannot follow asdict() of one dataclass inside another.');
    return call.name === 'asdict'
      ? context.dict(values.map(([name, value]) => [constant(name), copied(call, value, new Map())]))
      : context.interpreter.call(original.of, [], { span: site.span }, new Map([...values, ...call.rest().keywords]));
  }),
  'types: SimpleNamespace': fresh('**', (call) =>
    instanceOf(call.context, madeClass(call.context, call.name, 'plain'), Object.fromEntries(call.rest().keywords)),
  ),
  ...Object.fromEntries([...OPEN_FILES, ...PATHS]),
  'copy: copy deepcopy': fresh('x', (call) =>
    copied(call, call.required('x'), call.name === 'deepcopy' ? new Map() : undefined),
  ),
  'builtins: vars': fresh('x', (call) => {
    const owner = call.required('x');
    if (owner.kind === 'library' && owner.members)
      return call.context.interpreter.attribute(owner, '__dict__', call.site);
    if (owner.kind === 'library' && call.site.span.inside === undefined)
      throw new LibraryChanged(`vars() can change any setting of ${owner.path}.`);
    return owner.kind === 'instance' ? membersAsDict(call.context, owner) : call.unreadable('object');
  }),
  'contextlib: suppress': fresh('*args', (call) => ({
    kind: 'native',
    name: call.name,
    source: tuple(call.restValues()),
  })),

  'collections: namedtuple': fresh('typename field_names * defaults', (call) => {
    const fields = call.required('field_names');
    const names =
      textOf(fields)?.match(/[^\s,]+/g) ??
      knownList(call, fields).map((field) => textOf(field) ?? call.unreadable('fields'));
    const made = madeClass(call.context, call.text('typename') ?? '', 'record', names);
    const defaults = itemsOf(call.value('defaults')) ?? [];
    for (const [at, value] of defaults.entries()) made.members.bind(names.at(at - defaults.length) ?? '', value);
    return withFields(call.context, made);
  }),
  'collections: deque': fresh('iterable maxlen', (call) => {
    const given = call.value('iterable');
    const maxLength = call.integer('maxlen') ?? Infinity;
    return { ...call.context.list(latest(given ? knownList(call, given) : [], maxLength)), maxLength };
  }),
  'itertools: chain': fresh(
    '*args',
    (call) => listing(call, call.rest().args, (lists) => lists.flat()) ?? call.unreadable('items'),
  ),
  'itertools: product': fresh('*args', (call) => {
    const lists = call.rest().args.map((value) => knownList(call, value));
    call.context.allow(lists.reduce((size, items) => size * items.length, 1));
    return tuple(
      lists
        .reduce<Value[][]>((rows, items) => rows.flatMap((row) => items.map((item) => [...row, item])), [[]])
        .map(tuple),
    );
  }),
  'itertools: combinations': fresh('iterable r', (call) => {
    const items = knownList(call, call.given('iterable'));
    if (call.integer('r') !== 2) call.refuse('windowlint can follow combinations() only in pairs.');
    call.context.allow((items.length ** 2) >> 1);
    return tuple(items.flatMap((first, at) => items.slice(at + 1).map((second) => tuple([first, second]))));
  }),
});
