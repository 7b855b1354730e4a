import {
  ParseNodeType,
  type AssertNode,
  type DecoratorNode,
  type ExpressionNode,
  type GlobalNode,
  type IfNode,
  type NonlocalNode,
  type ParseNode,
  type SuiteNode,
} from '../../../syntax/tree';
import { NONE } from '../../domain/plain';
import type { Context } from '../../machine/context';
import type { Scope } from '../../machine/scope';
import type { Value } from '../../machine/values';
import { assign, assignInPlace, remove } from '../evaluate/assignment';
import { callValue, defineFunction } from '../evaluate/calls';
import { defineClass } from '../evaluate/classes';
import { evaluate } from '../evaluate/expressions';
import { executeImport } from '../modules/imports';
import { standIn } from '../script';
import { GOES_ON, inOrder, inSequence, raise, truthOf, type Outcome, type Truth } from './branches';
import { appendInPlace } from './growing-arrays';
import { forkOnTest } from './guarded-branches';
import { executeTry, executeWith } from './handlers';
import { executeFor, executeWhile } from './loop-statements';
import { executeMatch } from './patterns';

export function executeBlock(context: Context, scope: Scope, statements: readonly ParseNode[], from = 0): Outcome {
  // Most blocks are one line, which holds one statement.
  const only = statements.length === 1 && from === 0 ? statements[0] : undefined;
  if (only) return execute(context, scope, only);
  let next = from;
  return inSequence(context, () => {
    const statement = statements[next++];
    if (statement?.nodeType !== ParseNodeType.If || !hasEarlyExit(statement))
      return statement && execute(context, scope, statement);
    // What follows a guard belongs to the arms that do not leave, which keeps each arm's values apart.
    const rest = next;
    next = statements.length;
    return executeIf(context, scope, statement, () => executeBlock(context, scope, statements, rest));
  });
}

function alwaysLeaves(suite: SuiteNode | IfNode | undefined): boolean {
  if (suite?.nodeType === ParseNodeType.If) return alwaysLeaves(suite.d.ifSuite) && alwaysLeaves(suite.d.elseSuite);
  const line = suite?.d.statements.at(-1);
  if (line?.nodeType === ParseNodeType.If) return alwaysLeaves(line);
  const type = line?.nodeType === ParseNodeType.StatementList ? line.d.statements.at(-1)?.nodeType : undefined;
  return type === ParseNodeType.Return || type === ParseNodeType.Continue || type === ParseNodeType.Break;
}

function hasEarlyExit({ d }: IfNode): boolean {
  return alwaysLeaves(d.ifSuite) || alwaysLeaves(d.elseSuite);
}

function executeIf(context: Context, scope: Scope, node: IfNode, rest?: () => Outcome): Outcome {
  const { testExpr, ifSuite, elseSuite } = node.d;
  const arm = (suite: SuiteNode | IfNode | undefined) => (): Outcome => {
    if (suite?.nodeType === ParseNodeType.If) return executeIf(context, scope, suite, rest);
    return inOrder(context, () => executeBlock(context, scope, suite?.d.statements ?? []), ...(rest ? [rest] : []));
  };
  const test = (): Truth =>
    truthOf(
      context,
      context.siteOf(testExpr),
      context.statement(node, () => evaluate(context, scope, testExpr)),
    );
  return forkOnTest(context, testExpr, test, arm(ifSuite), arm(elseSuite));
}

function execute(context: Context, scope: Scope, node: ParseNode): Outcome {
  const outcome = context.raising.hasFailed ? undefined : executeStatement(context, scope, node);
  return outcome && !context.raising.hasFailed ? outcome : { goesOn: false };
}

/** A line is judged by its statements. `items.append(name)` cannot fail, so two lists that are filled in turn keep in step. */
function mayRaise(node: ParseNode): boolean {
  if (node.nodeType !== ParseNodeType.Call) return node.nodeType !== ParseNodeType.StatementList;
  const { leftExpr: callee, args } = node.d;
  if (callee.nodeType !== ParseNodeType.MemberAccess || callee.d.member.d.value !== 'append') return true;
  return [callee.d.leftExpr, ...args.map(({ d }) => d.valueExpr)].some(
    ({ nodeType }) => nodeType !== ParseNodeType.Name,
  );
}

function executeStatement(context: Context, scope: Scope, node: ParseNode): Outcome {
  context.spend();
  if (mayRaise(node)) context.raising.checkpoint();
  switch (node.nodeType) {
    case ParseNodeType.StatementList:
      return context.statement(
        node,
        () => standIn(context, scope, node) ?? executeBlock(context, scope, node.d.statements),
      );
    case ParseNodeType.If:
      return executeIf(context, scope, node);
    case ParseNodeType.For:
      return context.statement(node, () => executeFor(context, scope, node));
    case ParseNodeType.While:
      return context.statement(node, () => executeWhile(context, scope, node));
    case ParseNodeType.Try:
      return executeTry(context, scope, node);
    case ParseNodeType.With:
      return executeWith(context, scope, node);
    case ParseNodeType.Match:
      return executeMatch(context, scope, node);
    case ParseNodeType.Return:
      return { goesOn: false, returned: node.d.expr ? evaluate(context, scope, node.d.expr) : NONE };
    case ParseNodeType.Break:
      return { goesOn: false, breaks: true };
    case ParseNodeType.Continue:
      return { goesOn: false, continues: true };
    case ParseNodeType.Raise:
      if (node.d.expr && context.raising.isWatched) evaluate(context, scope, node.d.expr);
      return raise(context, context.siteOf(node));
    default: {
      // A test of the position that is only stored skips no row.
      const forget = context.loop?.bookmark();
      executeSimple(context, scope, node);
      forget?.();
      return GOES_ON;
    }
  }
}

function executeSimple(context: Context, scope: Scope, node: ParseNode): void {
  switch (node.nodeType) {
    case ParseNodeType.Function:
    case ParseNodeType.Class: {
      const defined =
        node.nodeType === ParseNodeType.Function
          ? defineFunction(context, scope, node)
          : defineClass(context, scope, node);
      return assign(context, scope, node.d.name, decorated(context, scope, node.d.decorators, defined));
    }
    case ParseNodeType.Import:
    case ParseNodeType.ImportFrom:
      return executeImport(context, scope, node);
    case ParseNodeType.Global:
    case ParseNodeType.Nonlocal:
      // A function has done this on entry, since it holds even where the statement is never reached.
      return scope.kind === 'function' ? undefined : redirect(scope, node);
    case ParseNodeType.Del:
      return node.d.targets.forEach((target) => remove(context, scope, target));
    case ParseNodeType.AugmentedAssignment:
      return assignInPlace(context, scope, node);

    case ParseNodeType.Assert:
      return executeAssert(context, scope, node);
    case ParseNodeType.Pass:
    case ParseNodeType.TypeAlias:
      return;
    default:
      if (!appendInPlace(context, scope, node)) evaluate(context, scope, node as ExpressionNode);
  }
}

function executeAssert(context: Context, scope: Scope, node: AssertNode): void {
  const site = context.siteOf(node);
  const test = (): Truth => truthOf(context, site, evaluate(context, scope, node.d.testExpr));
  forkOnTest(
    context,
    node.d.testExpr,
    test,
    () => GOES_ON,
    () => raise(context, site),
  );
}

function decorated(context: Context, scope: Scope, decorators: readonly DecoratorNode[], value: Value): Value {
  const apply = (inner: Value, decorator: DecoratorNode): Value =>
    callValue(context, context.siteOf(decorator), evaluate(context, scope, decorator.d.expr), [inner]);
  return context.modules.decorating(() => decorators.reduceRight(apply, value));
}

export function redirect(scope: Scope, { nodeType, d }: GlobalNode | NonlocalNode): void {
  for (const target of d.targets) scope.redirect(target.d.value, nodeType === ParseNodeType.Global);
}
