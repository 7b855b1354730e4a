// `match`
import { nodesIn } from '../../../syntax/names';
import { ParseNodeType, type CaseNode, type MatchNode, type PatternAtomNode } from '../../../syntax/tree';
import { constant, FALSE, NONE, TRUE } from '../../domain/plain';
import { gapless } from '../../domain/signal';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import type { Scope } from '../../machine/scope';
import { opaque, sequenceOf, type Value } from '../../machine/values';
import { assign } from '../evaluate/assignment';
import { evaluate } from '../evaluate/expressions';
import { applyOperator, isSame } from '../evaluate/operators';
import { fork, forkValues, GOES_ON, overOptions, truthOf, type Outcome } from './branches';
import { joinChanges } from './joining';
import { anyItem } from './loops';
import { executeBlock } from './statements';

export function executeMatch(context: Context, scope: Scope, node: MatchNode): Outcome {
  const subject = evaluate(context, scope, node.d.expr);
  const from = ([first, ...others]: readonly CaseNode[]): Outcome => {
    if (first === undefined) return GOES_ON;
    const { pattern, guardExpr, suite } = first.d;
    const site = context.siteOf(pattern);
    const matched = overOptions(context, site, subject, (option) => {
      const { result, changes } = context.store.attempt(() => matches(context, scope, pattern, option));
      // A pattern that does not match leaves its names as they were.
      const truth = truthOf(context, site, result);
      if (truth === true) context.store.apply(changes);
      else if (truth) joinChanges(context, truth, changes, new Map());
      return result;
    });
    const passed = guardExpr
      ? forkValues(
          context,
          truthOf(context, site, matched),
          () => evaluate(context, scope, guardExpr),
          () => FALSE,
        )
      : matched;
    return fork(
      context,
      truthOf(context, site, passed),
      () => executeBlock(context, scope, suite.d.statements),
      () => from(others),
    );
  };
  return from(node.d.cases);
}

/** Binds the pattern's names, and returns whether it matches as a Python value. */
function matches(context: Context, scope: Scope, pattern: PatternAtomNode, value: Value): Value {
  const site = context.siteOf(pattern);
  switch (pattern.nodeType) {
    case ParseNodeType.PatternAs: {
      if (pattern.d.target) assign(context, scope, pattern.d.target, value);
      const from = ([first, ...others]: readonly PatternAtomNode[]): Value => {
        const test = first ? matches(context, scope, first, value) : FALSE;
        return others.length === 0
          ? test
          : forkValues(
              context,
              truthOf(context, site, test),
              () => TRUE,
              () => from(others),
            );
      };
      return from(pattern.d.orPatterns);
    }
    case ParseNodeType.PatternCapture:
      if (!pattern.d.isWildcard) assign(context, scope, pattern.d.target, value);
      return TRUE;
    case ParseNodeType.PatternLiteral:
    case ParseNodeType.PatternValue: {
      const wanted = evaluate(context, scope, pattern.d.expr);
      return pattern.d.expr.nodeType === ParseNodeType.Constant
        ? isSame(context, site, value, wanted)
        : applyOperator(context, site, '==', value, wanted);
    }
    default: {
      const items = sequenceOf(value);
      if (items && pattern.nodeType === ParseNodeType.PatternSequence && pattern.d.starEntryIndex === undefined)
        return pattern.d.entries.reduce<Value>(
          (sofar, entry, at) =>
            forkValues(
              context,
              truthOf(context, site, sofar),
              () => matches(context, scope, entry, items[at] ?? NONE),
              () => FALSE,
            ),
          constant(items.length === pattern.d.entries.length),
        );
      // Any other pattern may match or not, and each name in it may be any part of the value.
      const part = anyItem(context, site, value);
      for (const node of nodesIn(pattern)) {
        const binds =
          node.nodeType === ParseNodeType.PatternAs ||
          (node.nodeType === ParseNodeType.PatternCapture && !node.d.isWildcard);
        if (binds && node.d.target) assign(context, scope, node.d.target, part);
      }
      return opaque(gapless(signalOf(part).reach));
    }
  }
}
