import { memberName } from '../../../syntax/names';
import {
  KeywordType,
  OperatorType,
  ParseNodeType,
  spanOf,
  type BinaryOperationNode,
  type DictionaryNode,
  type ExpressionNode,
  type IndexNode,
  type MemberAccessNode,
  type NameNode,
  type ParseNode,
  type UnaryOperationNode,
} from '../../../syntax/tree';
import type { Operator } from '../../domain/fold';
import { unknown } from '../../domain/obstacles';
import { constant, FALSE, isNone, NONE, numberOf, TRUE } from '../../domain/plain';
import { NO_REACH, OWN_ROW } from '../../domain/reach';
import { gapless } from '../../domain/signal';
import { isTest } from '../../domain/term';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import type { Scope } from '../../machine/scope';
import { opaque, settled, tuple, withBuffer, type Value } from '../../machine/values';
import { raisesAtEdge } from '../../operations/trouble/edge-errors';
import { SETTING, unknownResult } from '../../operations/trouble/unknown';
import { mergedDict, setEntry } from '../builtins/collections';
import { isOlderIterator, taken } from '../builtins/iterators';
import { setOf } from '../builtins/sets';
import { forkValues, GOES_ON, narrowed, overOptions, truthOf } from '../control/branches';
import { chooseOnTest, isConclusive } from '../control/guarded-branches';
import { joinValues } from '../control/joining';
import { loopOver } from '../control/loops';
import { imported } from '../modules/putting-off';
import { assign } from './assignment';
import { getAttribute } from './attributes';
import { evaluateCall, unpackedItems } from './call-expressions';
import { callValue, defineFunction, runAnnotation } from './calls';
import { comprehend, generate, listOf } from './comprehensions';
import { evaluateStrings } from './format-strings';
import { getItem } from './items';
import { isModelled, libraryValue } from './libraries';
import { applyOperator, isIn, isSame, negation } from './operators';

export const OPERATORS = new Map<OperatorType, Operator>([
  ...(
    [
      ['+', OperatorType.Add, OperatorType.AddEqual],
      ['-', OperatorType.Subtract, OperatorType.SubtractEqual],
      ['*', OperatorType.Multiply, OperatorType.MultiplyEqual],
      ['/', OperatorType.Divide, OperatorType.DivideEqual],
      ['//', OperatorType.FloorDivide, OperatorType.FloorDivideEqual],
      ['%', OperatorType.Mod, OperatorType.ModEqual],
      ['**', OperatorType.Power, OperatorType.PowerEqual],
      ['@', OperatorType.MatrixMultiply, OperatorType.MatrixMultiplyEqual],
      ['&', OperatorType.BitwiseAnd, OperatorType.BitwiseAndEqual],
      ['|', OperatorType.BitwiseOr, OperatorType.BitwiseOrEqual],
      ['^', OperatorType.BitwiseXor, OperatorType.BitwiseXorEqual],
      ['<<', OperatorType.LeftShift, OperatorType.LeftShiftEqual],
      ['>>', OperatorType.RightShift, OperatorType.RightShiftEqual],
    ] as const
  ).flatMap(([operator, plain, inPlace]) => [[plain, operator] as const, [inPlace, operator] as const]),
  [OperatorType.Equals, '=='],
  [OperatorType.NotEquals, '!='],
  [OperatorType.LessThan, '<'],
  [OperatorType.LessThanOrEqual, '<='],
  [OperatorType.GreaterThan, '>'],
  [OperatorType.GreaterThanOrEqual, '>='],
]);

const TESTS = new Map([
  [OperatorType.Is, isSame],
  [OperatorType.IsNot, isSame],
  [OperatorType.In, isIn],
  [OperatorType.NotIn, isIn],
]);

const STORED = new Set<ParseNodeType>([
  ParseNodeType.Name,
  ParseNodeType.MemberAccess,
  ParseNodeType.Index,
  ParseNodeType.AssignmentExpression,
]);

export function evaluate(context: Context, scope: Scope, node: ExpressionNode): Value {
  context.spend();
  const since = node.nodeType === ParseNodeType.Call ? context.store.tick() : undefined;
  const value = withBuffer(context.store, settled(narrowed(context, evaluateNode(context, scope, node))));
  // A call may hand back an iterator that something still holds.
  if (since !== undefined) return isOlderIterator(value, since) ? taken(context, context.siteOf(node), value) : value;
  if (!STORED.has(node.nodeType)) return value;
  context.modules.noteRead(value);
  return taken(context, context.siteOf(node), value);
}

/** What follows a `*` or `**` is copied at once, before the next item can change it. */
export function evaluateUnpacked(context: Context, scope: Scope, node: ExpressionNode): Value {
  const value = evaluate(context, scope, node);
  return value.kind === 'list' || value.kind === 'dict'
    ? { ...value, cell: context.store.cell(value.cell.value) }
    : value;
}

function evaluateNode(context: Context, scope: Scope, node: ExpressionNode): Value {
  switch (node.nodeType) {
    case ParseNodeType.Name:
      return readName(context, scope, node);
    case ParseNodeType.Number:
      return node.d.isImaginary
        ? SETTING
        : { ...constant(Number(node.d.value)), type: node.d.isInteger ? 'int' : 'float' };
    case ParseNodeType.Constant:
      return node.d.constType === KeywordType.None ? NONE : node.d.constType === KeywordType.False ? FALSE : TRUE;
    case ParseNodeType.Ellipsis:
      return { kind: 'slice', start: undefined, stop: undefined, step: undefined };
    case ParseNodeType.StringList:
      return evaluateStrings(context, scope, node);
    case ParseNodeType.MemberAccess:
      return readMember(context, scope, node);
    case ParseNodeType.Call:
      return evaluateCall(context, scope, node);
    case ParseNodeType.Index:
      return getItem(
        context,
        subscriptSite(context, node),
        evaluate(context, scope, node.d.leftExpr),
        evaluateKey(context, scope, node),
      );
    case ParseNodeType.Slice: {
      const [start, stop, step] = [node.d.startValue, node.d.endValue, node.d.stepValue]
        .map((bound) => bound && evaluate(context, scope, bound))
        .map((bound) => (isNone(bound) ? undefined : bound));
      return { kind: 'slice', start, stop, step };
    }
    case ParseNodeType.BinaryOperation:
      return evaluateBinary(context, scope, node);
    case ParseNodeType.UnaryOperation:
      return evaluateUnary(context, scope, node);
    case ParseNodeType.Ternary:
      return chooseOnTest(
        context,
        node.d.testExpr,
        () => truthOf(context, context.siteOf(node.d.testExpr), evaluate(context, scope, node.d.testExpr)),
        () => evaluate(context, scope, node.d.ifExpr),
        () => evaluate(context, scope, node.d.elseExpr),
      );
    case ParseNodeType.Tuple:
    case ParseNodeType.List:
    case ParseNodeType.Set:
      return evaluateSequence(context, scope, node, node.d.items);
    case ParseNodeType.Comprehension:
      return generate(context, scope, node);
    case ParseNodeType.Dictionary:
      return evaluateDict(context, scope, node);
    case ParseNodeType.Lambda:
      return defineFunction(context, scope, node);
    case ParseNodeType.AssignmentExpression: {
      const value = evaluate(context, scope, node.d.rightExpr);
      let home = scope;
      while (home.kind === 'comprehension' && home.parent) home = home.parent;
      assign(context, home, node.d.name, value);
      return value;
    }
    case ParseNodeType.Assignment: {
      const value = evaluate(context, scope, node.d.rightExpr);
      assign(context, scope, node.d.leftExpr, value);
      return value;
    }
    case ParseNodeType.Yield:
    case ParseNodeType.YieldFrom:
      return evaluateYield(context, scope, node, node.d.expr ? evaluate(context, scope, node.d.expr) : NONE);
    case ParseNodeType.TypeAnnotation:
      runAnnotation(context, scope, node.d.annotation);
      return NONE;
    default:
      return unknownResult(context, unknown(context.places.of(node), 'windowlint cannot follow this expression.'), []);
  }
}

function readName(context: Context, scope: Scope, node: NameNode): Value {
  const name = node.d.value;
  const home = scope.homeOf(name);
  const [value, doubt] = [home?.own(name), home?.doubtOf(name)];
  if (value === undefined) return scope.globals?.missing(name, context.places.of(node)) ?? NONE;
  context.loop?.guards.get(value)?.();
  if (doubt === undefined) return value.kind === 'library' ? imported(context.siteOf(node), value) : value;
  const site = context.siteOf(node);
  const hidden = home && hiddenBy(context, home, name);
  if (hidden) return joinValues(context, { site, reach: doubt }, value, hidden);
  if (context.loop?.firstValueOf(value)) raisesAtEdge(context, site, doubt, 'NameError');
  context.raising.noteUnbound(site, name, doubt, 'NameError');
  return value;
}

/** What a name means while this scope has not assigned it. */
function hiddenBy(context: Context, { kind, parent, globals }: Scope, name: string): Value | undefined {
  if (kind === 'function' || kind === 'comprehension') return undefined;
  const builtin = `builtins.${name}`;
  return (
    parent?.lookUp(name) ?? globals?.input(name) ?? (isModelled(builtin) ? libraryValue(context, builtin) : undefined)
  );
}

function readMember(context: Context, scope: Scope, node: MemberAccessNode): Value {
  const site = context.siteOf(node.d.member);
  const value = getAttribute(context, site, evaluate(context, scope, node.d.leftExpr), memberName(node));
  const isUsed = node.parent?.nodeType !== ParseNodeType.MemberAccess;
  if (value.kind !== 'library' || !value.unread || !context.hasLeaked || !isUsed) return value;
  const obstacle = unknown(site.span, `${value.path} may hold data that was passed to unknown code before.`);
  return unknownResult(context, obstacle, [opaque(gapless(OWN_ROW))]);
}

/** The brackets, with the accessor before them: `iloc[::6]`. */
export function subscriptSite(context: Context, node: IndexNode): Site {
  const { leftExpr } = node.d;
  const isAccessor =
    leftExpr.nodeType === ParseNodeType.MemberAccess && /^i?(?:loc|at)$/.test(leftExpr.d.member.d.value);
  const { end } = spanOf(node);
  const start = isAccessor ? leftExpr.d.member.start : Math.min(spanOf(leftExpr).end, end - 1);
  return { span: context.places.of(node, { start, end }) };
}

export function evaluateKey(context: Context, scope: Scope, { d }: IndexNode): Value {
  const keys = d.items.map((item) => evaluate(context, scope, item.d.valueExpr));
  return keys.length === 1 && !d.trailingComma ? (keys[0] ?? NONE) : tuple(keys);
}

function isComparing(node: ExpressionNode): node is BinaryOperationNode {
  if (node.nodeType !== ParseNodeType.BinaryOperation) return false;
  return /^[=!<>]=$|^[<>]$/.test(OPERATORS.get(node.d.operator) ?? '') || TESTS.has(node.d.operator);
}

/** The parser nests `a < b < c` as `a < (b < c)`. This gives the `b < c`. */
export function chainedTo(node: BinaryOperationNode): BinaryOperationNode | undefined {
  const { rightExpr } = node.d;
  return isComparing(node) && isComparing(rightExpr) && !rightExpr.d.hasParens ? rightExpr : undefined;
}

function evaluateBinary(context: Context, scope: Scope, node: BinaryOperationNode, known?: Value): Value {
  const site = context.siteOf(node);
  const { operator, rightExpr } = node.d;
  const operand = (part: ExpressionNode): Value => {
    const forget = isConclusive(part, operator === OperatorType.And) ? undefined : context.loop?.bookmark();
    const value = evaluate(context, scope, part);
    forget?.();
    return value;
  };
  const left = known ?? operand(node.d.leftExpr);
  const evaluateRight = (): Value => operand(rightExpr);
  if (operator === OperatorType.And || operator === OperatorType.Or)
    return shortCircuit(context, site, operator === OperatorType.And ? '&' : '|', left, evaluateRight);

  const next = chainedTo(node);
  if (next === undefined) return applyBinary(context, site, operator, left, evaluateRight());
  const middle = evaluate(context, scope, next.d.leftExpr);
  const first = applyBinary(context, site, operator, left, middle);
  return forkValues(
    context,
    truthOf(context, site, first),
    () => evaluateBinary(context, scope, next, middle),
    () => first,
  );
}

/** Of two tests, the result is still known to be made of them, so that it can serve as a guard. */
function shortCircuit(
  context: Context,
  site: Site,
  operator: '&' | '|',
  left: Value,
  evaluateRight: () => Value,
): Value {
  let right: Value | undefined;
  const goOn = (): Value => (right = evaluateRight());
  const [ifTrue, ifFalse] = operator === '&' ? [goOn, () => left] : [() => left, goOn];
  const result = forkValues(context, truthOf(context, site, left), ifTrue, ifFalse);
  if (result.kind !== 'opaque' || result === left || result === right || right === undefined) return result;
  const operands = [left, right].map(signalOf);
  return operands.every(isTest)
    ? { ...result, signal: result.signal.restated({ term: { op: operator, operands } }) }
    : result;
}

function applyBinary(context: Context, site: Site, operator: OperatorType, left: Value, right: Value): Value {
  const isNegated = operator === OperatorType.IsNot || operator === OperatorType.NotIn;
  const test = TESTS.get(operator);
  if (test === undefined) return applyOperator(context, site, OPERATORS.get(operator) ?? '!=', left, right);
  const result = test(context, site, left, right);
  return isNegated ? negation(context, site, result) : result;
}

function evaluateUnary(context: Context, scope: Scope, node: UnaryOperationNode): Value {
  const site = context.siteOf(node);
  const operand = evaluate(context, scope, node.d.expr);
  if (node.d.operator === OperatorType.Not) return negation(context, site, operand);
  return overOptions(context, site, operand, (value) => {
    const number = numberOf(value);
    if (node.d.operator === OperatorType.BitwiseInvert) {
      // A truth value that is worked out may be numpy's, which `~` turns round, where Python's counts as a number.
      if (value.kind === 'constant' && typeof value.value === 'boolean')
        return joinValues(
          context,
          { site, reach: NO_REACH },
          constant(-1 - Number(value.value)),
          constant(!value.value),
        );
      const signal = signalOf(value);
      const isWhole = number !== undefined || value.kind === 'count' || (signal.heldAs === 'whole' && !isTest(signal));
      return isWhole
        ? applyOperator(context, site, '-', constant(-1), value)
        : applyOperator(context, site, '==', value, FALSE);
    }
    const sign = node.d.operator === OperatorType.Add ? 1 : -1;
    return number === 0 ? value : applyOperator(context, site, '*', value, { ...constant(sign), type: 'int' });
  });
}

function evaluateSequence(
  context: Context,
  scope: Scope,
  node: ExpressionNode,
  nodes: readonly ExpressionNode[],
): Value {
  const site = context.siteOf(node);
  const [first] = nodes;
  if (first?.nodeType === ParseNodeType.Comprehension && nodes.length === 1 && !first.d.hasParens) {
    const list = listOf(context, scope, site, first);
    return node.nodeType === ParseNodeType.Set
      ? callValue(context, site, { kind: 'library', path: 'builtins.set' }, [settled(list)])
      : list;
  }
  const values = nodes.map((item) =>
    item.nodeType === ParseNodeType.Unpack
      ? evaluateUnpacked(context, scope, item.d.expr)
      : evaluate(context, scope, item),
  );
  const items = unpackedItems(values, (at) => nodes[at]?.nodeType === ParseNodeType.Unpack);
  if (items === undefined)
    return unknownResult(context, unknown(site.span, 'windowlint cannot work out what is unpacked here.'), values);
  if (node.nodeType === ParseNodeType.Set) return setOf(context, site, items);
  // A table of constants may be as long as the script has room for.
  return node.nodeType === ParseNodeType.Tuple
    ? tuple(items)
    : { kind: 'list', cell: context.store.cell<Value>(tuple(items)) };
}

function evaluateDict(context: Context, scope: Scope, node: DictionaryNode): Value {
  const site = context.siteOf(node);
  let dict = context.dict([]);
  const add = (within: Scope, entry: ParseNode): void => {
    if (entry.nodeType === ParseNodeType.DictionaryKeyEntry)
      setEntry(
        context,
        site,
        dict,
        evaluate(context, within, entry.d.keyExpr),
        evaluate(context, within, entry.d.valueExpr),
      );
    else if (entry.nodeType === ParseNodeType.DictionaryExpandEntry)
      dict = mergedDict(context, [dict, evaluate(context, within, entry.d.expr)], site);
    else if (entry.nodeType === ParseNodeType.Comprehension)
      comprehend(context, within, entry, (inner) => add(inner, entry.d.expr));
  };
  for (const entry of node.d.items) add(scope, entry);
  return dict;
}

function evaluateYield(context: Context, scope: Scope, node: ExpressionNode, value: Value): Value {
  const site = context.siteOf(node);
  loopOver(context, site, node.nodeType === ParseNodeType.Yield ? tuple([value]) : value, (item) => {
    scope.call?.onYield?.(item);
    return GOES_ON;
  });
  return unknownResult(context, unknown(site.span, 'windowlint cannot follow what a generator is sent, or returns.'), [
    opaque(gapless(OWN_ROW)),
  ]);
}
