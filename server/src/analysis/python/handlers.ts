// `try` and `with`.
import { ParseNodeType, spanOf, type StatementNode, type TryNode, type WithNode } from '../../syntax/tree';
import type { Site } from '../call';
import type { Context } from '../context';
import { NO_REACH } from '../domain/reach';
import type { Changes } from '../domain/store';
import { NONE, type Value } from '../domain/values';
import { SETTING } from '../models/unknown';
import { assign } from './assignment';
import { fork, GOES_ON, inSequence, type Outcome } from './branches';
import { callValue } from './calls';
import { memberOf } from './classes';
import { evaluate, siteOf } from './expressions';
import { joinChanges } from './joining';
import type { Scope } from './scope';
import { executeBlock } from './statements';

export function executeTry(context: Context, scope: Scope, { d }: TryNode): Outcome {
  // Stream defines the inputs, so a handler for their absence is there only for trying the script elsewhere.
  const isForInputs = (type: TryNode['d']['exceptClauses'][number]['d']['typeExpr']): boolean =>
    type?.nodeType === ParseNodeType.Name &&
    type.d.value === 'NameError' &&
    context.script.readsInput(spanOf(d.trySuite));
  const handlers = d.exceptClauses
    .filter((clause) => !isForInputs(clause.d.typeExpr))
    .map(({ d: { name, exceptSuite } }) => (): Outcome => {
      if (name) scope.bind(name.d.value, SETTING);
      return executeBlock(context, scope, exceptSuite.d.statements);
    });
  const outcome = guarded(
    context,
    scope,
    siteOf(d.trySuite),
    d.trySuite.d.statements,
    handlers,
    d.elseSuite?.d.statements,
  );
  const last = d.finallySuite ? executeBlock(context, scope, d.finallySuite.d.statements) : GOES_ON;
  return last.goesOn ? outcome : last;
}

/** Any handler may run, after any part of the body. That depends on the data only where the script's own tests raise. */
function guarded(
  context: Context,
  scope: Scope,
  site: Site,
  statements: readonly StatementNode[],
  handlers: readonly (() => Outcome)[],
  afterwards: readonly StatementNode[] = [],
): Outcome {
  const { store, raising } = context;
  const midway: Changes[] = [];
  context.raising = NO_REACH;
  const body = store.attempt(() => {
    let next = 0;
    return inSequence(context, () => {
      const statement = statements[next++];
      // A simple statement that raises has done nothing, but a compound one may have done nearly all.
      const mayRaiseHere = statement !== undefined || statements.at(-1)?.nodeType !== ParseNodeType.StatementList;
      if (mayRaiseHere && next > 1 && next <= statements.length + 1) midway.push(store.soFar());
      if (statement) return executeBlock(context, scope, [statement]);
      return next === statements.length + 1 ? executeBlock(context, scope, afterwards) : undefined;
    });
  });
  const condition = { site, reach: context.raising };
  context.raising = raising;

  const from = (at: number): Outcome => {
    const handler = handlers[at];
    if (handler === undefined) {
      store.apply(body.changes);
      return body.result;
    }
    return fork(
      context,
      condition,
      () => from(at + 1),
      () => {
        for (const changes of midway) joinChanges(context, { site, reach: NO_REACH }, changes, new Map());
        return handler();
      },
    );
  };
  return from(0);
}

export function executeWith(context: Context, scope: Scope, { d: { withItems, suite } }: WithNode): Outcome {
  const site = siteOf(suite);
  const callMember = (manager: Value, name: string, args: readonly Value[]): Value | undefined => {
    const member = manager.kind === 'instance' ? memberOf(context, site, manager, name) : undefined;
    return member && callValue(context, site, member, args);
  };
  const managers = withItems.map(({ d: { expr, target } }) => {
    const manager = evaluate(context, scope, expr);
    const entered = callMember(manager, '__enter__', []) ?? manager;
    if (target) assign(context, scope, target, entered);
    return manager;
  });
  const suppresses = managers.some((manager) => manager.kind === 'native' && manager.name === 'suppress');
  const outcome = suppresses
    ? guarded(context, scope, site, suite.d.statements, [() => GOES_ON])
    : executeBlock(context, scope, suite.d.statements);
  for (const manager of managers.toReversed()) callMember(manager, '__exit__', [NONE, NONE, NONE]);
  return outcome;
}
