import { mangled, nodesIn } from '../../../syntax/names';
import { ParseNodeType, type ClassNode, type ParseNode } from '../../../syntax/tree';
import { words } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { constant, NONE, textOf } from '../../domain/plain';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { LimitReached } from '../../machine/limits';
import { Scope } from '../../machine/scope';
import {
  areEqual,
  entriesOf,
  isSameKey,
  method,
  tuple,
  type Instance,
  type Native,
  type UserClass,
  type Value,
} from '../../machine/values';
import { refuse, SETTING } from '../../operations/trouble/unknown';
import { joinValues } from '../control/joining';
import { executeBlock } from '../control/statements';
import { keptResult } from './caches';
import { callValue } from './calls';
import { evaluate } from './expressions';
import { merged, withFields } from './records';
import { foreignObject } from './unknown-code';

/** The special members that the evaluator calls, or that change no value. Python calls any other unseen. */
const FOLLOWED = words(`__init__ __post_init__ __call__ __getitem__ __len__ __bool__ __enter__ __exit__
  __repr__ __str__ __slots__ __doc__ __version__`);

/** Bases that add nothing which a member of the script's own could be mistaken for. */
const PLAIN_BASES =
  /^(?:builtins\.(?:object|\w*(?:Error|Exception|Warning))|abc\.ABC(?:Meta)?|collections\.abc\.Sequence|enum\.\w*Enum|typing\.(?:NamedTuple|Protocol)|sklearn\.base\.\w+|pandas\.api\.indexers\.BaseIndexer)$/;

const MIXINS = /^(?:builtins\.(?:str|int)|enum\.(?:Str|Int)Enum)$/;

export function defineClass(context: Context, scope: Scope, node: ClassNode): Value {
  const bases = node.d.arguments.map(({ d }) => evaluate(context, scope, d.valueExpr));
  const members = new Scope(context.store, 'members', scope);
  executeBlock(context, members, node.d.suite.d.statements);

  for (const name of members.names().filter((own) => mangled(own, node) !== own)) {
    members.bind(mangled(name, node), members.own(name));
    members.bind(name, undefined);
  }

  const hidden = unfollowedPart(node, bases, members);
  if (hidden !== undefined) {
    const obstacle = unknown(
      context.places.of(node.d.name),
      `${node.d.name.d.value} has ${hidden}, which windowlint cannot follow.`,
    );
    const lineage = bases.flatMap((base) => (base.kind === 'class' ? lineageOf(base) : []));
    const held = [{ members }, ...lineage].flatMap((one) =>
      one.members.values().filter((member) => member !== undefined),
    );
    return foreignObject(context, obstacle, [...bases, ...held]);
  }

  const inherits = (pattern: RegExp): boolean =>
    bases.some((base) => base.kind === 'library' && pattern.test(base.path));
  const parents = bases.filter((base) => base.kind === 'class');
  const isRecord = inherits(/NamedTuple$/) || parents.some((parent) => parent.style === 'record');
  const style = inherits(/^enum\./) ? 'enum' : isRecord ? 'record' : 'plain';
  const ancestors = linearised([...parents.map(lineageOf), parents]);
  const [annotated, fields] = [
    annotatedNames(node).map((name) => mangled(name, node)),
    merged(ancestors.toReversed().flatMap((base) => base.fields)),
  ];
  const defined: UserClass = { kind: 'class', name: node.d.name.d.value, ancestors, members, annotated, fields, style };

  for (const name of members.names()) {
    const member = members.own(name);
    if (member?.kind === 'function') members.bind(name, { ...member, owner: member.owner ?? defined });
    // A member of `class Rule(str, Enum)` is its value, as far as pandas is concerned.
    else if (member && style === 'enum' && !inherits(MIXINS)) {
      const isAlias = (other: Value | undefined): boolean =>
        other?.kind === 'instance' && areEqual(other.members.own('value') ?? NONE, member) === true;
      members.bind(
        name,
        members.values().find(isAlias) ?? instanceOf(context, defined, { name: constant(name), value: member }),
      );
    } else if (member?.kind === 'constant' && style === 'enum')
      members.bind(name, { ...member, enumName: name, ...(inherits(/^builtins\./) && { text: false }) });
  }
  if (style === 'plain' && inherits(/^(?!abc\.|builtins\.object$)/)) members.bind(ANY_MEMBER, SETTING);
  return inherits(/NamedTuple$/) ? withFields(context, defined) : defined;
}

function unfollowedPart({ d }: ClassNode, bases: readonly Value[], members: Scope): string | undefined {
  // An object that is also a text or a number is followed only as a member of an enum that says so itself.
  const isEnum = bases.some((base) => base.kind === 'library' && base.path.startsWith('enum.'));
  const isPlainBase = (base: Value): boolean =>
    base.kind === 'library'
      ? PLAIN_BASES.test(base.path) || (isEnum && /^builtins\.(?:str|int)$/.test(base.path))
      : base.kind === 'class' && base.style !== 'enum';
  if (!bases.every(isPlainBase) || d.arguments.some((base, at) => base.d.name && bases[at]?.kind === 'class'))
    return 'a base or a metaclass from elsewhere';
  const hasPlainMembers = bases.some((base) => base.kind === 'library' && MIXINS.test(base.path));
  return members.names().find((name) => {
    const member = members.own(name);
    // An enum's members are made here with no call, and one that is a text or a number does not know its class.
    const isOfMember = member?.kind === 'function' && member.binding !== 'class' && member.binding !== 'static';
    if (isEnum && isOfMember && (hasPlainMembers || name === '__init__')) return true;
    // Until the body assigns it, such a name means the module's variable and not the function's.
    if (members.parent?.homeOf(name)?.kind === 'function') return true;
    // Python calls a descriptor, or a method under an unknown decorator, with the instance.
    return isSpecial(name)
      ? !FOLLOWED.has(name)
      : member?.kind === 'opaque' && member.holds?.some(({ kind }) => kind === 'function');
  });
}

function isSpecial(name: string): boolean {
  return name.startsWith('__') && name.endsWith('__');
}

function annotatedNames({ d }: ClassNode): string[] {
  const statements = d.suite.d.statements.flatMap((line) =>
    line.nodeType === ParseNodeType.StatementList ? line.d.statements : [],
  );
  const isClassVariable = (node: ParseNode): boolean =>
    node.nodeType === ParseNodeType.Name && node.d.value === 'ClassVar';
  return statements.flatMap((statement) => {
    const target = statement.nodeType === ParseNodeType.Assignment ? statement.d.leftExpr : statement;
    if (target.nodeType !== ParseNodeType.TypeAnnotation || target.d.valueExpr.nodeType !== ParseNodeType.Name)
      return [];
    return [...nodesIn(target.d.annotation)].some(isClassVariable) ? [] : target.d.valueExpr.d.value;
  });
}

export function instanceOf(context: Context, of: UserClass, values: Readonly<Record<string, Value>> = {}): Instance {
  const members = new Scope(context.store, 'members');
  for (const [name, value] of Object.entries(values)) members.bind(name, value);
  return { kind: 'instance', of, members };
}

/** Python's C3 order: each class comes before its bases, and those keep the order that they are written in. */
function linearised(orders: readonly (readonly UserClass[])[]): UserClass[] {
  const next = orders
    .flatMap((order) => order.slice(0, 1))
    .find((head) => orders.every((order) => order.indexOf(head) <= 0));
  return next ? [next, ...linearised(orders.map((order) => order.filter((one) => one !== next)))] : [];
}

/** The class and those it inherits from, in the order that Python searches them. */
export function lineageOf(of: UserClass): UserClass[] {
  return [of, ...of.ancestors];
}

export function inherited(classes: readonly UserClass[], name: string): Value | undefined {
  return classes.map(({ members }) => members.own(name)).find((member) => member !== undefined);
}

/** `after` is the class whose method called `super()`. */
export function memberOf(
  context: Context,
  site: Site,
  owner: Instance | UserClass,
  name: string,
  after?: UserClass,
): Value | undefined {
  if (name === '__dict__') return membersAsDict(context, owner);
  if (name === '__class__' && owner.kind === 'instance') return owner.of;
  const of = owner.kind === 'class' ? owner : owner.of;
  const lineage = lineageOf(of);
  const holders = after ? lineage.slice(lineage.indexOf(after) + 1) : [...new Set([owner, ...lineage])];
  const found = holders.filter(({ members }) => members.own(name));
  const from = ([holder, ...others]: typeof found): Value | undefined => {
    const member = holder?.members.own(name);
    const value = holder?.kind === 'class' && member ? boundTo(context, site, owner, name, member) : member;
    const doubt = holder?.members.doubtOf(name);
    if (doubt && others.length === 0) context.raising.noteUnbound(site, name, doubt);
    return doubt && others.length > 0 ? joinValues(context, { site, reach: doubt }, value, from(others)) : value;
  };
  // A property comes before the instance's own member.
  const defined = inherited(lineage, name);
  return from(
    defined?.kind === 'function' && defined.binding === 'property'
      ? found.filter(({ kind }) => kind === 'class')
      : found,
  );
}

function boundTo(context: Context, site: Site, owner: Instance | UserClass, name: string, member: Value): Value {
  const run = member.kind === 'native' && name === '__init__' && owner.kind === 'instance' ? member.call : undefined;
  if (run) return method(name, owner, (call) => run(call.handedTo(owner)));
  if (member.kind !== 'function' || member.self) return member;
  if (member.binding === 'class') return { ...member, self: owner.kind === 'class' ? owner : owner.of };
  if (owner.kind === 'class' || member.binding === 'static') return member;
  if (member.binding === undefined) return { ...member, self: owner };
  const getter = { ...member, self: owner };
  const value = callValue(context, site, getter, []);
  return member.binding === 'property'
    ? value
    : keptResult(context, site, getter, value, () => owner.members.bind(name, value));
}

/** Unknown code, or a base from elsewhere, may give an object any member. What those hold is kept under this name. */
export const ANY_MEMBER = '*';

/** The members that such code may replace. */
export function dataMembersOf(owner: Value): string[] {
  const of = owner.kind === 'instance' ? owner.of : owner.kind === 'class' ? owner : undefined;
  if (of?.style === 'enum') return [];
  const scopes = [owner, ...(of ? lineageOf(of) : [])].flatMap((one) => ('members' in one && one.members) || []);
  const isData = ({ kind }: Value): boolean => kind !== 'function' && kind !== 'class' && kind !== 'library';
  const names = scopes.flatMap((scope) =>
    scope.names().filter((it) => !/^(?:\*|__)/.test(it) && isData(scope.own(it) ?? NONE)),
  );
  return [...new Set(names), ...(owner.kind === 'instance' ? [ANY_MEMBER] : [])];
}

export function setMember(context: Context, site: Site, owner: Instance | UserClass, name: string, value: Value): void {
  if (isSpecial(name) && !FOLLOWED.has(name)) throw new LimitReached(`The script replaces the ${name} of an object.`);
  const member = owner.kind === 'instance' ? inherited(lineageOf(owner.of), name) : undefined;
  if (member?.kind === 'function' && member.setter) callValue(context, site, member.setter, [owner, value]);
  else owner.members.bind(name, value);
}

export function membersAsDict(context: Context, owner: Value & { readonly members: Scope }): Native {
  const bind = (key: Value, value: Value, site: Site): void =>
    owner.members.bind(textOf(key) ?? refuse(site, 'windowlint cannot work out the name of this member.'), value);
  const update = (call: Call): Value => {
    const { args, keywords } = call.rest();
    for (const [key, value] of args.flatMap((given) => entriesOf(given) ?? call.unreadable('members')))
      bind(key, value, call.site);
    for (const [name, value] of keywords) owner.members.bind(name, value);
    return NONE;
  };
  const copy = (site: Site): Value =>
    context.dict(
      owner.members
        .names()
        .map((name) =>
          owner.members.doubtOf(name) || name === ANY_MEMBER
            ? refuse(site, 'Which members this object has cannot be worked out.')
            : [constant(name), owner.members.own(name) ?? NONE],
        ),
    );
  return {
    kind: 'native',
    name: 'vars',
    source: owner,
    item: (key) => owner.members.own(textOf(key) ?? ''),
    setItem: bind,
    attribute: (name, site) =>
      name === 'update'
        ? method(name, owner, update)
        : /^(?:get|items|keys|values|copy)$/.test(name)
          ? context.interpreter.attribute(copy(site), name, site)
          : method(name, owner, (call) => call.unreadable('members')),
  };
}

export function instantiate(call: Call, of: UserClass): Value {
  const { context, site } = call;
  if (of.style === 'enum')
    return call.refuse(`windowlint cannot follow looking a member of ${of.name} up by its value.`);
  const instance = instanceOf(context, of);
  const initialise = memberOf(context, site, instance, '__init__');
  if (initialise === undefined) keepArguments(call, instance);
  else if (initialise.kind === 'native' && initialise.call) initialise.call(call);
  else callValue(context, site, initialise, call.rest().args, call.keywords);
  return instance;
}

/** The `__init__` of a base from elsewhere, such as an exception's. */
export function keepArguments(call: Call, self: Instance | UserClass): Value {
  const given = call.restValues();
  if (given.length > 0) self.members.bind(ANY_MEMBER, tuple(given));
  return NONE;
}

/** The fields of a named tuple, or the members of an enum. */
export function recordItems(value: Instance | UserClass): Value[] | undefined {
  if (value.kind === 'class')
    return value.style === 'enum'
      ? value.members
          .values()
          .filter((member): member is Value => member !== undefined && member.kind !== 'function')
          .filter((member, at, all) => all.findIndex((other) => isSameKey(other, member)) === at)
      : undefined;
  return value.of.style === 'record' ? value.of.fields.flatMap(({ name }) => value.members.own(name) ?? []) : undefined;
}
