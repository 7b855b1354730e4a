import { memberName } from '../../../syntax/names';
import { ArgCategory, ParseNodeType, spanOf, type CallNode } from '../../../syntax/tree';
import { unknown } from '../../domain/obstacles';
import { constant, NONE, textOf, TRUE } from '../../domain/plain';
import { NO_REACH } from '../../domain/reach';
import { gapless } from '../../domain/signal';
import { Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { LimitReached } from '../../machine/limits';
import type { Scope } from '../../machine/scope';
import { entriesOf, isChoice, method, opaque, tuple, type Native, type Value } from '../../machine/values';
import { SETTING } from '../../operations/trouble/unknown';
import { MAKE_WINDOWS, unreadWindow } from '../../operations/windows/unread-window';
import { forkValues, overOptions, truthOf } from '../control/branches';
import { knownItems } from '../control/loops';
import { getAttribute } from './attributes';
import { callValue, UNNAMED } from './calls';
import { keepArguments, memberOf } from './classes';
import { evaluate, evaluateUnpacked } from './expressions';
import { unknownCall } from './unknown-code';

/** Items with those marked by `*` spread out, or nothing if one of those cannot be. */
export function unpackedItems(values: readonly Value[], isStarred: (at: number) => boolean): Value[] | undefined {
  const parts = values.map((value, at) => (isStarred(at) ? knownItems(value) : [value]));
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

export function evaluateCall(context: Context, scope: Scope, node: CallNode): Value {
  const { leftExpr } = node.d;
  const isMethod = leftExpr.nodeType === ParseNodeType.MemberAccess;
  const callName = isMethod ? leftExpr.d.member : leftExpr;
  const name = callName.nodeType === ParseNodeType.Name ? callName.d.value : UNNAMED;
  const start = isMethod ? leftExpr.d.member.start : node.start;
  const site: Site = { span: context.places.of(node, { start, end: spanOf(node).end }), node };
  const special =
    !isMethod && scope.lookUp(name) === undefined && (node.d.args.length === 0 || name === 'super')
      ? callOnScope(context, scope, name, node)
      : undefined;
  if (special) return special;

  const owner = isMethod ? evaluate(context, scope, leftExpr.d.leftExpr) : undefined;
  const callee =
    owner && isMethod ? getAttribute(context, site, owner, memberName(leftExpr)) : evaluate(context, scope, leftExpr);
  const values = node.d.args.map(({ d }) =>
    (d.argCategory === ArgCategory.Simple ? evaluate : evaluateUnpacked)(context, scope, d.valueExpr),
  );
  context.scope = scope;

  return callWith(context, site, node, callee, values, name);
}

function callWith(
  context: Context,
  site: Site,
  node: CallNode,
  callee: Value,
  values: readonly Value[],
  name: string,
): Value {
  if (node.d.args.every(({ d }) => d.argCategory === ArgCategory.Simple && d.name === undefined))
    return callValue(context, site, callee, values, undefined, name);

  const args: Value[] = [];
  const keywords = new Map<string, Value>();
  for (const [at, { d }] of node.d.args.entries()) {
    const value = values[at] ?? NONE;
    if (d.argCategory === ArgCategory.Simple) {
      if (d.name) keywords.set(d.name.d.value, value);
      else args.push(value);
      continue;
    }
    if (isChoice(value))
      return overOptions(context, site, value, (option) =>
        callWith(context, site, node, callee, values.with(at, option), name),
      );
    const items = d.argCategory === ArgCategory.UnpackedList ? knownItems(value) : undefined;
    const pairs = items ? [] : entriesOf(value)?.map(([key, item]) => [textOf(key), item] as const);
    if (pairs === undefined || pairs.some(([key]) => key === undefined)) {
      const obstacle = unknown(site.span, `windowlint cannot work out the arguments of ${name}().`);
      const table = callee.kind === 'native' && MAKE_WINDOWS.has(callee.name) ? callee.source : undefined;
      return table?.kind === 'table'
        ? unreadWindow(new Call(context, name, site, values, new Map()), table, obstacle)
        : unknownCall(new Call(context, name, site, values, new Map()), callee, obstacle);
    }
    args.push(...(items ?? []));
    for (const [key = '', item] of pairs) keywords.set(key, item);
  }
  return callValue(context, site, callee, args, keywords, name);
}

/** The builtins that look at the scope they are called in. */
function callOnScope(context: Context, scope: Scope, name: string, { d }: CallNode): Value | undefined {
  if (name === 'globals' || name === 'locals' || name === 'dir' || name === 'vars')
    return variablesOf(context, name === 'globals' ? scope.module : scope);
  if (name !== 'super') return undefined;
  const [owner = scope.call?.callee.owner, self = scope.call?.callee.self] = d.args.map((arg) =>
    evaluate(context, scope, arg.d.valueExpr),
  );
  if ((self?.kind !== 'instance' && self?.kind !== 'class') || owner?.kind !== 'class') return undefined;
  return {
    kind: 'native',
    name,
    source: self,
    attribute: (member, site) =>
      memberOf(context, site, self, member, owner) ??
      (member === '__init__' ? method(member, self, (call) => keepArguments(call, self)) : undefined),
  };
}

function variablesOf(context: Context, scope: Scope): Native {
  // `dir()` and a function's `locals()` give the variables as they are now.
  const held = new Map(scope.names().map((name) => [name, scope.own(name)]));
  // Stream may supply variables of its own, so a name that the script has not assigned may be there all the same.
  const has = (name: string): Value => {
    const doubt = scope.doubtOf(name);
    const isInput = scope.kind === 'module' && scope.globals?.isInput(name) === true;
    return (held.has(name) && scope.own(name) && !doubt) || isInput ? TRUE : opaque(gapless(doubt ?? NO_REACH));
  };
  const read = (key: Value | undefined, { span }: Site): Value | undefined => {
    const name = textOf(key);
    if (name === undefined || (scope.kind === 'function' && held.get(name) !== scope.own(name))) return undefined;
    return scope.lookUp(name) ?? scope.globals?.missing(name, span);
  };
  const get = (call: Call): Value => {
    const [key, fallback = NONE] = [call.text('key') ?? '', call.given('default')];

    const isNamed = scope.lookUp(key) !== undefined || scope.globals?.isInput(key) === true;
    return isNamed
      ? forkValues(
          context,
          truthOf(context, call.site, has(key)),
          () => read(constant(key), call.site) ?? call.unreadable('key'),
          () => fallback,
        )
      : { ...SETTING, signal: gapless(signalOf(tuple([fallback])).reach) };
  };
  return {
    kind: 'native',
    name: 'globals',
    source: tuple(scope.values().filter((value) => value !== undefined)),
    contains: (key) => has(textOf(key) ?? ''),
    item: read,
    setItem: (key, value, { span }) => {
      const name = textOf(key);
      if (name === undefined) throw new LimitReached('The script sets a variable whose name cannot be worked out.');
      // A function's `locals()` is only a copy.
      if (scope.kind !== 'function') scope.bind(name, value, span);
    },
    attribute: (member) => {
      if (/^(?:update|setdefault|pop)$/.test(member) || (scope.kind === 'module' && /^(?:items|values)$/.test(member)))
        throw new LimitReached(`The script gets at its variables through ${member}(), which is not followed.`);
      return member === 'get' ? method(member, undefined, (call) => call.bind('key default', get)) : undefined;
    },
  };
}
