// `match`
import { ParseNodeType, type CaseNode, type MatchNode, type PatternAtomNode } from '../../../syntax/tree';
import { constant, FALSE, TRUE } from '../../domain/plain';
import { gapless } from '../../domain/signal';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import type { Scope } from '../../machine/scope';
import { entriesOf, isPlain, itemsOf, opaque, tuple, valueFor, type Value } from '../../machine/values';
import { assign } from '../evaluate/assignment';
import { getAttribute } from '../evaluate/attributes';
import { callValue } from '../evaluate/calls';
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
  const maybe = opaque(gapless(signalOf(tuple([value])).reach));
  const all = (tests: readonly Value[]): Value =>
    tests.reduce(
      (sum, test) =>
        forkValues(
          context,
          truthOf(context, site, sum),
          () => test,
          () => FALSE,
        ),
      TRUE,
    );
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
    case ParseNodeType.PatternSequence: {
      const { entries, starEntryIndex } = pattern.d;
      const items = starEntryIndex === undefined ? itemsOf(value) : undefined;
      if (isPlain(value) || value.kind === 'dict' || (items && items.length !== entries.length)) return FALSE;
      return all([
        items ? TRUE : maybe,
        ...entries.map((entry, at) => matches(context, scope, entry, items?.[at] ?? anyItem(context, site, value))),
      ]);
    }
    case ParseNodeType.PatternMapping: {
      const pairs = entriesOf(value);
      if (isPlain(value) || itemsOf(value)) return FALSE;
      return all(
        pattern.d.entries.map((entry) => {
          if (entry.nodeType === ParseNodeType.PatternMappingExpandEntry)
            assign(context, scope, entry.d.target, anyItem(context, site, value));
          if (
            entry.nodeType !== ParseNodeType.PatternMappingKeyEntry ||
            entry.d.keyPattern.nodeType === ParseNodeType.Error
          )
            return TRUE;
          const item = pairs
            ? valueFor(pairs, evaluate(context, scope, entry.d.keyPattern.d.expr))
            : anyItem(context, site, value);
          return item ? all([pairs ? TRUE : maybe, matches(context, scope, entry.d.valuePattern, item)]) : FALSE;
        }),
      );
    }
    case ParseNodeType.PatternClass: {
      const isOfClass = callValue(context, site, { kind: 'library', path: 'builtins.isinstance' }, [
        value,
        evaluate(context, scope, pattern.d.className),
      ]);
      if (truthOf(context, site, isOfClass) === false) return FALSE;
      return all([
        isOfClass,
        ...pattern.d.args.map(({ d }, at) => {
          const name = d.name?.d.value ?? (value.kind === 'instance' ? value.of.fields[at]?.name : undefined);
          return matches(
            context,
            scope,
            d.pattern,
            name === undefined ? value : getAttribute(context, site, value, name),
          );
        }),
      ]);
    }
    default:
      return constant(false);
  }
}
