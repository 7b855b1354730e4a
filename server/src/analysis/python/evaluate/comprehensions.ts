import { freeNamesIn } from '../../../syntax/names';
import { ParseNodeType, type ComprehensionNode, type ExpressionNode } from '../../../syntax/tree';
import { NONE } from '../../domain/plain';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { Scope } from '../../machine/scope';
import type { List, Value } from '../../machine/values';
import { append } from '../builtins/collections';
import { lazily, readThrough, yielded } from '../builtins/iterators';
import { fork, GOES_ON, truthOf, type Outcome } from '../control/branches';
import { loopOver } from '../control/loops';
import { assign } from './assignment';
import { evaluate } from './expressions';

/** Runs a comprehension's clauses as the loops and tests that they stand for. */
export function comprehend(
  context: Context,
  outer: Scope,
  node: ComprehensionNode,
  produce: (scope: Scope) => void,
  source?: Value,
): void {
  const shared = new Scope(context.store, 'comprehension', outer.closure);
  const from = (at: number, scope: Scope): Outcome => {
    const clause = node.d.forIfNodes[at];
    if (clause === undefined) {
      produce(scope);
      return GOES_ON;
    }
    if (clause.nodeType === ParseNodeType.ComprehensionIf) {
      const truth = truthOf(context, context.siteOf(clause), evaluate(context, scope, clause.d.testExpr));
      return fork(
        context,
        truth,
        () => from(at + 1, scope),
        () => GOES_ON,
      );
    }
    const iterable = (at === 0 ? source : undefined) ?? evaluate(context, scope, clause.d.iterableExpr);
    return loopOver(context, context.siteOf(clause), iterable, (item) => {
      assign(context, shared, clause.d.targetExpr, item);
      return from(at + 1, shared);
    });
  };
  from(0, outer);
}

/** A generator expression evaluates its first iterable at once, and the rest when its items are asked for. */
export function generate(context: Context, scope: Scope, node: ComprehensionNode): Value {
  const [first, ...later] = node.d.forIfNodes;
  const source =
    first?.nodeType === ParseNodeType.ComprehensionFor ? evaluate(context, scope, first.d.iterableExpr) : NONE;
  const named = new Set([node.d.expr, ...later].flatMap(freeNamesIn));
  const names = freeNamesIn(node).filter((name) => named.has(name));
  const reads = (): Value[] => [...scope.valuesOf(names), source, ...readThrough([source])()];
  const site = context.siteOf(node);
  return lazily(context, site, reads, () =>
    yielded(context, site, (onYield) =>
      comprehend(
        context,
        scope,
        node,
        (inner) => onYield(evaluate(context, inner, node.d.expr as ExpressionNode)),
        source,
      ),
    ),
  );
}

export function listOf(context: Context, scope: Scope, site: Site, node: ComprehensionNode): List {
  const list = context.list([]);
  const add = (inner: Scope): void =>
    append(context, site, list, evaluate(context, inner, node.d.expr as ExpressionNode));
  comprehend(context, scope, node, add);
  return list;
}
