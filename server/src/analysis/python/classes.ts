import { ParseNodeType, type ClassNode } from '../../syntax/tree';
import type { Call, Site } from '../call';
import type { Context } from '../context';
import { constant, type Instance, type UserClass, type Value } from '../domain/values';
import { callValue } from './calls';
import { evaluate } from './expressions';
import { Scope } from './scope';
import { executeBlock } from './statements';

export function defineClass(context: Context, scope: Scope, node: ClassNode): UserClass {
  const bases = node.d.arguments
    .filter(({ d }) => d.name === undefined)
    .map(({ d }) => evaluate(context, scope, d.valueExpr));
  const members = new Scope(context.store, 'members', scope);
  executeBlock(context, members, node.d.suite.d.statements);

  const inherits = (pattern: RegExp): boolean =>
    bases.some((base) => base.kind === 'library' && pattern.test(base.path));
  const parents = bases.filter((base) => base.kind === 'class');
  const style = inherits(/^enum\./)
    ? 'enum'
    : inherits(/NamedTuple$/) || parents.some((parent) => parent.style === 'record')
      ? 'record'
      : 'plain';
  const fields = [...new Set([...parents.flatMap((parent) => parent.fields), ...annotatedNames(node)])];
  const defined: UserClass = { kind: 'class', name: node.d.name.d.value, bases, members, fields, style };

  for (const name of members.names()) {
    const member = members.own(name);
    if (member?.kind === 'function') members.bind(name, { ...member, owner: defined });
    // A member of `class Rule(str, Enum)` is its value, as far as pandas is concerned.
    else if (member && style === 'enum' && !inherits(/^(?:builtins\.(?:str|int)|enum\.(?:Str|Int)Enum)$/))
      members.bind(name, instanceOf(context, defined, { name: constant(name), value: member }));
  }
  return defined;
}

function annotatedNames({ d }: ClassNode): string[] {
  const statements = d.suite.d.statements.flatMap((line) =>
    line.nodeType === ParseNodeType.StatementList ? line.d.statements : [],
  );
  return statements.flatMap((statement) => {
    const target = statement.nodeType === ParseNodeType.Assignment ? statement.d.leftExpr : statement;
    return target.nodeType === ParseNodeType.TypeAnnotation && target.d.valueExpr.nodeType === ParseNodeType.Name
      ? target.d.valueExpr.d.value
      : [];
  });
}

export function recordClass(context: Context, name: string, fields: string[]): UserClass {
  return { kind: 'class', name, bases: [], members: new Scope(context.store, 'members'), fields, style: 'record' };
}

export function instanceOf(context: Context, of: UserClass, values: Readonly<Record<string, Value>> = {}): Instance {
  const members = new Scope(context.store, 'members');
  for (const [name, value] of Object.entries(values)) members.bind(name, value);
  return { kind: 'instance', of, members };
}

/** The class and those it inherits from, nearest first. */
export function lineageOf(of: UserClass): UserClass[] {
  const lineage = new Set([of]);
  for (const { bases } of lineage) for (const base of bases) if (base.kind === 'class') lineage.add(base);
  return [...lineage];
}

function inherited(classes: readonly UserClass[], name: string): Value | undefined {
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
  const of = owner.kind === 'class' ? owner : owner.of;
  const own = owner.kind === 'instance' && after === undefined ? owner.members.own(name) : undefined;
  const lineage = lineageOf(of);
  const member =
    own ?? inherited(lineage.slice(lineage.findIndex(({ members }) => members === after?.members) + 1), name);
  if (own || member?.kind !== 'function' || member.binding === 'static') return member;
  if (member.binding === 'class') return { ...member, self: of };
  if (owner.kind === 'class') return member;
  return member.binding === 'property'
    ? callValue(context, site, { ...member, self: owner }, [])
    : { ...member, self: owner };
}

export function instantiate(call: Call, of: UserClass): Value {
  const { context, site } = call;
  const { args, keywords } = call.rest();
  if (of.style === 'enum') return call.refuse(`Looking a member of ${of.name} up by its value is not modelled.`);
  const instance = instanceOf(context, of);
  const initialise = memberOf(context, site, instance, '__init__');
  if (initialise) {
    callValue(context, site, initialise, args, keywords);
    return instance;
  }
  // A dataclass, or a model of a library that makes its fields into arguments as one does.
  for (const [at, name] of of.fields.entries()) {
    const fallback = inherited(lineageOf(of), name);
    const made =
      fallback?.kind === 'native' && fallback.name === 'field' ? callValue(context, site, fallback, []) : fallback;
    instance.members.bind(name, args[at] ?? keywords.get(name) ?? made);
  }
  const finish = memberOf(context, site, instance, '__post_init__');
  if (finish) callValue(context, site, finish, []);
  return instance;
}

/** The fields of a named tuple, or the members of an enum. */
export function recordItems(value: Instance | UserClass): Value[] | undefined {
  if (value.kind === 'class')
    return value.style === 'enum'
      ? value.members.values().filter((member): member is Value => member !== undefined && member.kind !== 'function')
      : undefined;
  return value.of.style === 'record' ? value.of.fields.flatMap((name) => value.members.own(name) ?? []) : undefined;
}
