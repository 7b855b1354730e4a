import {
  OperatorType,
  ParseNodeType,
  spanOf,
  type ForNode,
  type SuiteNode,
  type WhileNode,
} from '../../../syntax/tree';
import { NO_REACH } from '../../domain/reach';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import type { Scope } from '../../machine/scope';
import { numberOf, tuple, type Value } from '../../machine/values';
import { assign } from '../evaluate/assignment';
import { callValue } from '../evaluate/calls';
import { evaluate } from '../evaluate/expressions';
import { fork, truthOf, type Outcome } from './branches';
import { loopOver, repeat, repeatUntilSettled } from './loops';
import { executeBlock } from './statements';

export function executeFor(context: Context, scope: Scope, node: ForNode): Outcome {
  const { targetExpr, iterableExpr, forSuite, elseSuite } = node.d;
  const site = { span: { start: node.start, end: spanOf(iterableExpr).end } };
  const outcome = loopOver(context, site, evaluate(context, scope, iterableExpr), (item) => {
    assign(context, scope, targetExpr, item);
    return executeBlock(context, scope, forSuite.d.statements);
  });
  return afterLoop(context, scope, outcome, elseSuite);
}

export function executeWhile(context: Context, scope: Scope, node: WhileNode): Outcome {
  const { testExpr, whileSuite, elseSuite } = node.d;
  const site = { span: { start: node.start, end: spanOf(testExpr).end } };
  const body = (): Outcome => executeBlock(context, scope, whileSuite.d.statements);
  const counted = countingRows(context, scope, site, node);
  if (counted) {
    const outcome = loopOver(context, site, counted.range, (position) => {
      scope.bind(counted.name, position);
      return body();
    });
    return afterLoop(context, scope, outcome, elseSuite);
  }

  let isOver = false;
  const outcome = repeat(context, () => {
    if (isOver) return undefined;
    const guards = context.lengthGuards;
    const truth = truthOf(context, site, evaluate(context, scope, testExpr));
    // "Enough rows" would keep a test against a length true for ever.
    if (typeof truth === 'boolean' && (guards === context.lengthGuards || !truth)) return truth ? body() : undefined;
    isOver = true;
    return repeatUntilSettled(
      context,
      site,
      () => {
        const value = evaluate(context, scope, testExpr);
        const again = truthOf(context, site, value);
        return typeof again === 'boolean' ? { site, reach: signalOf(tuple([value])).reach } : again;
      },
      body,
    );
  });
  return afterLoop(context, scope, outcome, elseSuite);
}

/** `while i < len(x): …; i += 1` is a loop over the rows. */
function countingRows(
  context: Context,
  scope: Scope,
  site: Site,
  { d: { testExpr, whileSuite } }: WhileNode,
): { name: string; range: Value } | undefined {
  if (
    testExpr.nodeType !== ParseNodeType.BinaryOperation ||
    testExpr.d.operator !== OperatorType.LessThan ||
    testExpr.d.leftExpr.nodeType !== ParseNodeType.Name
  )
    return undefined;
  const name = testExpr.d.leftExpr.d.value;
  const { start, end } = spanOf(whileSuite);
  const text = context.text.slice(start, end);
  const steps = text.match(new RegExp(String.raw`\b${name}\s*[-+*/]?=(?!=)|\bcontinue\b`, 'g')) ?? [];
  const last = whileSuite.d.statements.at(-1);
  const isStepping =
    steps.length === 1 &&
    last !== undefined &&
    new RegExp(String.raw`^${name}\s*\+=\s*1\s*(?:#.*)?$`).test(
      context.text.slice(last.start, spanOf(last).end).trim(),
    );
  const first = scope.lookUp(name);
  if (!isStepping || first === undefined || numberOf(first) === undefined) return undefined;
  const stop = evaluate(context, scope, testExpr.d.rightExpr);
  return stop.kind === 'count'
    ? { name, range: callValue(context, site, { kind: 'library', path: 'builtins.range' }, [first, stop]) }
    : undefined;
}

function afterLoop(context: Context, scope: Scope, outcome: Outcome, elseSuite: SuiteNode | undefined): Outcome {
  const after = { ...outcome, goesOn: outcome.goesOn || outcome.breaks === true, breaks: false };
  if (elseSuite === undefined || !outcome.goesOn) return after;
  const mayHaveLeft = outcome.breaks === true || outcome.returned !== undefined;
  const condition = outcome.condition ?? { site: { span: spanOf(elseSuite) }, reach: NO_REACH };
  return fork(
    context,
    mayHaveLeft && condition,
    () => (outcome.breaks ? after : { ...after, goesOn: false }),
    () => executeBlock(context, scope, elseSuite.d.statements),
  );
}
