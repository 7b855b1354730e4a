import {
  ParseNodeType,
  spanOf,
  type DecoratorNode,
  type ExpressionNode,
  type IfNode,
  type ImportFromNode,
  type ImportNode,
  type ParseNode,
  type StatementNode,
  type SuiteNode,
  type TryNode,
  type WithNode,
} from '../../syntax/tree';
import type { Context } from '../context';
import { NO_REACH } from '../domain/reach';
import { NONE, type Value } from '../domain/values';
import { SETTING } from '../models/unknown';
import { assign, assignInPlace, remove } from './assignment';
import { fork, GOES_ON, inSequence, RAISES, truthOf, type Outcome } from './branches';
import { evaluateCall } from './call-expressions';
import { callValue, defineFunction } from './calls';
import { defineClass, memberOf } from './classes';
import { evaluate, siteOf } from './expressions';
import { joinChanges } from './joining';
import { libraryValue } from './libraries';
import { executeFor, executeWhile } from './loop-statements';
import { executeMatch } from './patterns';
import type { Scope } from './scope';

export function executeBlock(context: Context, scope: Scope, statements: readonly ParseNode[], from = 0): Outcome {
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
    const steps = [() => executeBlock(context, scope, suite?.d.statements ?? []), ...(rest ? [rest] : [])].values();
    return inSequence(context, () => steps.next().value?.());
  };
  const test = context.statement(node, () => evaluate(context, scope, testExpr));
  return fork(context, truthOf(context, siteOf(testExpr), test), arm(ifSuite), arm(elseSuite));
}

function execute(context: Context, scope: Scope, node: ParseNode): Outcome {
  context.spend();
  switch (node.nodeType) {
    case ParseNodeType.StatementList:
      return context.statement(
        node,
        () => context.script.standIn(scope, node) ?? executeBlock(context, scope, node.d.statements),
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
      return RAISES;
    default:
      executeSimple(context, scope, node);
      return GOES_ON;
  }
}

function executeSimple(context: Context, scope: Scope, node: ParseNode): void {
  switch (node.nodeType) {
    case ParseNodeType.Function:
      return assign(
        context,
        scope,
        node.d.name,
        decorated(context, scope, node.d.decorators, defineFunction(context, scope, node)),
      );
    case ParseNodeType.Class:
      return assign(
        context,
        scope,
        node.d.name,
        decorated(context, scope, node.d.decorators, defineClass(context, scope, node)),
      );
    case ParseNodeType.Import:
    case ParseNodeType.ImportFrom:
      return executeImport(context, scope, node);
    case ParseNodeType.Global:
    case ParseNodeType.Nonlocal:
      return node.d.targets.forEach(({ d }) => scope.redirect(d.value, node.nodeType === ParseNodeType.Global));
    case ParseNodeType.Del:
      return node.d.targets.forEach((target) => remove(context, scope, target));
    case ParseNodeType.AugmentedAssignment:
      return assignInPlace(context, scope, node);
    case ParseNodeType.Call:
      return void evaluateCall(context, scope, node, true);
    case ParseNodeType.Pass:
    case ParseNodeType.Assert:
    case ParseNodeType.TypeAlias:
      return;
    default:
      evaluate(context, scope, node as ExpressionNode);
  }
}

function decorated(context: Context, scope: Scope, decorators: readonly DecoratorNode[], value: Value): Value {
  return decorators.reduceRight(
    (inner, decorator) => callValue(context, siteOf(decorator), evaluate(context, scope, decorator.d.expr), [inner]),
    value,
  );
}

function executeImport(context: Context, scope: Scope, node: ImportNode | ImportFromNode): void {
  const pathOf = ({ d }: ImportFromNode['d']['module']): string =>
    '.'.repeat(d.leadingDots) + d.nameParts.map((part) => part.d.value).join('.');
  if (node.nodeType === ParseNodeType.Import) {
    for (const {
      d: { module, alias },
    } of node.d.list) {
      const name = alias ?? module.d.nameParts[0];
      if (name) scope.bind(name.d.value, libraryValue(context, alias ? pathOf(module) : name.d.value), spanOf(name));
    }
    return;
  }
  const module = libraryValue(context, pathOf(node.d.module));
  const path = module.kind === 'library' ? module.path : '';
  if (node.d.isWildcardImport) scope.module.starred.push(path);
  for (const {
    d: { name, alias = name },
  } of node.d.imports)
    scope.bind(alias.d.value, libraryValue(context, `${path}.${name.d.value}`), spanOf(alias));
}

/** Any handler may run, after any part of the body. Which one does is not taken to depend on the data. */
function executeTry(context: Context, scope: Scope, node: TryNode): Outcome {
  const { trySuite, elseSuite, exceptClauses, finallySuite } = node.d;
  const run = (statements: readonly StatementNode[]): Outcome => executeBlock(context, scope, statements);
  const condition = { site: siteOf(node.d.trySuite), reach: NO_REACH };
  // Stream defines the inputs, so a handler for their absence is there only for trying the script elsewhere.
  const handlers = exceptClauses.filter(
    ({ d: { typeExpr } }) =>
      typeExpr?.nodeType !== ParseNodeType.Name ||
      typeExpr.d.value !== 'NameError' ||
      !context.script.readsInput(spanOf(trySuite)),
  );

  const body = context.store.attempt(() => run([...trySuite.d.statements, ...(elseSuite?.d.statements ?? [])]));
  const from = (at: number): Outcome => {
    const handler = handlers[at];
    if (handler === undefined) {
      context.store.apply(body.changes);
      return body.result;
    }
    const handle = (): Outcome => {
      joinChanges(context, condition, body.changes, new Map());
      if (handler.d.name) scope.bind(handler.d.name.d.value, SETTING);
      return run(handler.d.exceptSuite.d.statements);
    };
    return fork(context, condition, () => from(at + 1), handle);
  };
  const outcome = from(0);
  const last = finallySuite ? run(finallySuite.d.statements) : GOES_ON;
  return last.goesOn ? outcome : last;
}

function executeWith(context: Context, scope: Scope, node: WithNode): Outcome {
  for (const {
    d: { expr, target },
  } of node.d.withItems) {
    const manager = evaluate(context, scope, expr);
    const enter = manager.kind === 'instance' ? memberOf(context, siteOf(expr), manager, '__enter__') : undefined;
    const entered = enter ? callValue(context, siteOf(expr), enter, []) : manager;
    if (target) assign(context, scope, target, entered);
  }
  return executeBlock(context, scope, node.d.suite.d.statements);
}
