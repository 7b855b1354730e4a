import { ParseNodeType, spanOf, type ComprehensionNode } from '../../../syntax/tree';
import type { Context } from '../../machine/context';
import { Scope } from '../../machine/scope';
import { valuesNamedIn, type Iterator } from '../builtins/iterators';
import { fork, GOES_ON, truthOf, type Outcome } from '../control/branches';
import { loopOver } from '../control/loops';
import { assign } from './assignment';
import { evaluate, siteOf } from './expressions';

/** Runs a comprehension's clauses as the loops and tests that they stand for. */
export function comprehend(
  context: Context,
  outer: Scope,
  node: ComprehensionNode,
  produce: (scope: Scope) => void,
): void {
  const from = (at: number, scope: Scope): Outcome => {
    const clause = node.d.forIfNodes[at];
    if (clause === undefined) {
      produce(scope);
      return GOES_ON;
    }
    if (clause.nodeType === ParseNodeType.ComprehensionIf) {
      const truth = truthOf(context, siteOf(clause), evaluate(context, scope, clause.d.testExpr));
      return fork(
        context,
        truth,
        () => from(at + 1, scope),
        () => GOES_ON,
      );
    }
    const shared = new Scope(context.store, 'comprehension', scope);
    return loopOver(context, siteOf(clause), evaluate(context, scope, clause.d.iterableExpr), (item) => {
      assign(context, shared, clause.d.targetExpr, item);
      return from(at + 1, shared);
    });
  };
  from(0, outer);
}

/** A generator expression evaluates its first iterable at once, and the rest when its items are asked for. */
export function readLater(context: Context, scope: Scope, { d }: ComprehensionNode): Iterator['reads'] {
  const [first, ...later] = d.forIfNodes;
  const target =
    first?.nodeType === ParseNodeType.ComprehensionFor
      ? [{ start: first.start, end: spanOf(first.d.targetExpr).end }]
      : [];
  return valuesNamedIn(context, scope, [...target, ...[d.expr, ...later].map(spanOf)]);
}
