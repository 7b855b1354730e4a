import { ArgCategory, ParseNodeType, spanOf, type CallNode } from '../../../syntax/tree';
import { words } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { NONE, numberOf, textOf } from '../../domain/plain';
import { Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { LimitReached } from '../../machine/limits';
import type { Scope } from '../../machine/scope';
import { entriesOf, isChoice, method, type Native, type Opaque, type Value } from '../../machine/values';
import { SETTING } from '../../operations/unknown';
import { MAKE_WINDOWS, unreadWindow } from '../../operations/unread-window';
import { overOptions } from '../control/branches';
import { knownItems } from '../control/loops';
import { assignBack } from './assignment';
import { getAttribute } from './attributes';
import { callValue, UNNAMED } from './calls';
import { memberOf } from './classes';
import { evaluate } from './expressions';
import { changedOpaque } from './items';
import { isDiscarded, isReport, unknownCall } from './unknown-code';

/** Methods of an object that is not modelled which store their arguments in it. */
const STORING = words('append appendleft extend insert add update setdefault put push fill fit partial_fit');
/** Methods of a slice that write into its memory, if they are called for their effect. */
const OVERWRITING = words('sort partition fillna ffill bfill interpolate clip where mask replace');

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
  const site: Site = { span: { start: isMethod ? leftExpr.d.member.start : node.start, end: spanOf(node).end }, node };
  const special =
    !isMethod && scope.lookUp(name) === undefined && (node.d.args.length === 0 || name === 'super')
      ? callOnScope(context, scope, name, node)
      : undefined;
  if (special) return special;

  const owner = isMethod ? evaluate(context, scope, leftExpr.d.leftExpr) : undefined;
  const callee = owner ? getAttribute(context, site, owner, name) : evaluate(context, scope, leftExpr);
  const guards = context.guards.length;
  const values = node.d.args.map(({ d }) => evaluate(context, scope, d.valueExpr));
  // A length that is only reported asks for no rows.
  if (isDiscarded(site) && isReport(name, callee)) context.guards.length = guards;
  context.scope = scope;

  const result = callWith(context, site, node, callee, values, name);

  const isInPlace =
    owner?.kind === 'opaque' && owner.memory !== undefined && isDiscarded(site) && OVERWRITING.has(name);
  const view = viewWrittenBy(node, callee, values, isDiscarded(site));
  if (view) changedOpaque(context, site, view, values);
  if (isMethod && owner?.kind === 'opaque' && (STORING.has(name) || isInPlace))
    assignBack(context, scope, leftExpr.d.leftExpr, changedOpaque(context, site, owner, values));
  return result;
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
      const obstacle = unknown(site.span, `The arguments of ${name}() cannot be worked out from the script.`);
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

/** numpy writes into its `out`, and into its first argument if it is not to copy or its result is thrown away. */
function viewWrittenBy(
  { d }: CallNode,
  callee: Value,
  values: readonly Value[],
  isDiscarded: boolean,
): Opaque | undefined {
  if (callee.kind !== 'library' || !callee.path.startsWith('numpy.')) return undefined;
  const given = (keyword: string): Value | undefined =>
    values[d.args.findIndex((arg) => arg.d.name?.d.value === keyword)];
  const isInPlace = isDiscarded || (callee.path === 'numpy.nan_to_num' && numberOf(given('copy')) === 0);
  const target = given('out') ?? (isInPlace ? values[0] : undefined);
  return target?.kind === 'opaque' && target.memory ? target : undefined;
}

/** The builtins that look at the scope they are called in. */
function callOnScope(context: Context, scope: Scope, name: string, { d }: CallNode): Value | undefined {
  if (name === 'globals' || name === 'locals' || name === 'dir' || name === 'vars')
    return variablesOf(name === 'globals' ? scope.module : scope);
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
      memberOf(context, site, self, member, owner) ?? (member === '__init__' ? SETTING : undefined),
  };
}

function variablesOf(scope: Scope): Native {
  const has = (name: string): boolean =>
    (scope.lookUp(name) !== undefined && !scope.homeOf(name)?.doubtOf(name)) || scope.globals?.isInput(name) === true;
  const read = (key: Value | undefined, { span }: Site): Value | undefined => {
    const name = textOf(key);
    return name === undefined ? undefined : (scope.lookUp(name) ?? scope.globals?.missing(name, span));
  };
  // Stream may supply variables of its own, so the default is not known to be the value.
  const get = (call: Call): Value => {
    call.given(1);
    return (has(call.text(0, 'key') ?? '') ? read(call.given(0), call.site) : undefined) ?? SETTING;
  };
  return {
    kind: 'native',
    name: 'globals',
    contains: (key) => has(textOf(key) ?? '') || undefined,
    item: read,
    setItem: (key, value, { span }) => {
      const name = textOf(key);
      if (name === undefined) throw new LimitReached('The script sets a variable whose name cannot be worked out.');
      scope.bind(name, value, span);
    },
    attribute: (member) => {
      if (member === 'update' || member === 'setdefault' || member === 'pop')
        throw new LimitReached(`The script sets its variables through ${member}(), which is not followed.`);
      return member === 'get' ? method(member, undefined, get) : undefined;
    },
  };
}
