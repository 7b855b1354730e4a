// `try` and `with`.
import { freeNamesIn } from '../../../syntax/names';
import { ParseNodeType, type SuiteNode, type TryNode, type WithNode } from '../../../syntax/tree';
import { unknown } from '../../domain/obstacles';
import { NO_REACH, OWN_ROW, union, unionOf, type Reach } from '../../domain/reach';
import type { Context } from '../../machine/context';
import { partsOf } from '../../machine/dependence';
import type { Failure } from '../../machine/raising';
import type { Scope } from '../../machine/scope';
import type { Changes } from '../../machine/store';
import { NONE, type Value } from '../../machine/values';
import { SETTING } from '../../operations/unknown';
import { assign } from '../evaluate/assignment';
import { callValue } from '../evaluate/calls';
import { memberOf } from '../evaluate/classes';
import { evaluate, siteOf } from '../evaluate/expressions';
import { fork, GOES_ON, inSequence, type Outcome } from './branches';
import { joinChanges } from './joining';
import { executeBlock } from './statements';

interface Handler {
  /** The names of the errors that it catches. */
  readonly errors: () => readonly string[];
  readonly run: () => Outcome;
}

const PARENTS = { ValueError: 'ValueError', IndexError: 'LookupError', ZeroDivisionError: 'ArithmeticError' };

export function executeTry(context: Context, scope: Scope, node: TryNode): Outcome {
  const { d } = node;
  // Stream defines the inputs, so a handler for their absence is there only for trying the script elsewhere.
  const isForInputs = (type: TryNode['d']['exceptClauses'][number]['d']['typeExpr']): boolean =>
    type?.nodeType === ParseNodeType.Name &&
    type.d.value === 'NameError' &&
    freeNamesIn(d.trySuite).some((name) => scope.globals?.isInput(name));
  const handlers = d.exceptClauses
    .filter((clause) => !isForInputs(clause.d.typeExpr))
    .map(({ d: { typeExpr, name, exceptSuite } }) => ({
      errors: () => (typeExpr ? errorsIn([evaluate(context, scope, typeExpr)]) : ['Exception']),
      run: (): Outcome => {
        if (name) scope.bind(name.d.value, SETTING);
        return executeBlock(context, scope, exceptSuite.d.statements);
      },
    }));
  const outcome = guarded(context, scope, node, d.trySuite, handlers, d.elseSuite);
  const last = d.finallySuite ? executeBlock(context, scope, d.finallySuite.d.statements) : GOES_ON;
  return last.goesOn ? outcome : last;
}

function errorsIn(values: readonly Value[]): string[] {
  return [...partsOf(...values)].flatMap((part) => (part.kind === 'library' ? part.path.replace(/.*\./, '') : []));
}

/** Any handler may run, after any part of the body. That depends on the data only where the data can make it raise. */
function guarded(
  context: Context,
  scope: Scope,
  node: TryNode | WithNode,
  suite: SuiteNode,
  handlers: readonly Handler[],
  afterwards?: SuiteNode,
): Outcome {
  const { store, raising } = context;
  const [site, { statements }] = [siteOf(suite), suite.d];
  const midway: Changes[] = [];
  const failures: Failure[] = [];
  const body = store.attempt(() => {
    let next = 0;
    return inSequence(context, () => {
      const statement = statements[next++];
      // A simple statement that raises has done nothing, but a compound one may have done nearly all.
      const mayRaiseHere = statement !== undefined || statements.at(-1)?.nodeType !== ParseNodeType.StatementList;
      if (mayRaiseHere && next > 1 && next <= statements.length + 1) midway.push(store.soFar());
      if (statement) return raising.watching(failures, () => executeBlock(context, scope, [statement]));
      return next === statements.length + 1 ? executeBlock(context, scope, afterwards?.d.statements ?? []) : undefined;
    });
  });
  const caught = shareOut(context, failures, handlers);

  const from = (at: number): Outcome => {
    const [handler, causes = []] = [handlers[at], caught[at]];
    if (handler === undefined) {
      store.apply(body.changes);
      return body.result;
    }
    return fork(
      context,
      { site, reach: reachOfFailures(context, node, causes) },
      () => from(at + 1),
      () => {
        for (const changes of midway) joinChanges(context, { site, reach: NO_REACH }, changes, new Map());
        const outcome = handler.run();
        // A name that the handler leaves unbound gives no output, just as if the script had raised.
        if (causes.length > 0 && causes.every(({ isWide }) => isWide))
          for (const [cell, value] of body.changes) if (cell.value === undefined) store.write(cell, value);
        return outcome;
      },
    );
  };
  return from(0);
}

/** The failures that each handler answers. Those that none catches go on to the next `try` out. */
function shareOut(context: Context, failures: readonly Failure[], handlers: readonly Handler[]): Failure[][] {
  let open = failures;
  const caught = handlers.map((handler) => {
    const errors = open.some(({ error }) => error) ? handler.errors() : [];
    const isBroad = errors.includes('Exception') || errors.includes('BaseException');
    const names = ({ error }: Failure): boolean =>
      error === undefined || errors.includes(error) || errors.includes(PARENTS[error]);
    const own = open.filter((failure) => names(failure) || (isBroad && !failure.isDoubtful));
    open = open.filter((failure) => failure.error === undefined || !(isBroad || names(failure)));
    return own;
  });
  for (const failure of open) if (failure.error || handlers.length === 0) context.raising.pass(failure);
  return caught;
}

function reachOfFailures(context: Context, node: TryNode | WithNode, failures: readonly Failure[]): Reach {
  const own = unionOf(failures.filter(({ isWide }) => !isWide).map(({ reach }) => reach));
  const wide = failures.find(({ isWide }) => isWide);
  if (wide === undefined) return own;
  const keyword = node.nodeType === ParseNodeType.Try ? 'try' : 'with';
  const line = context.text.slice(0, wide.site.span.start).split('\n').length;
  const obstacle = unknown(
    { start: node.start, end: node.start + keyword.length },
    `The data can make line ${line} raise, and one such row then changes every value of the run.`,
    'Deal with those rows before that line or, if there never are any, declare `# windowlint: history=0 future=0` here.',
  );
  return union(
    own,
    context.statement(node, () => context.obstruct(OWN_ROW, obstacle)),
  );
}

export function executeWith(context: Context, scope: Scope, node: WithNode): Outcome {
  const { withItems, suite } = node.d;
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
  const suppressors = managers.filter((manager) => manager.kind === 'native' && manager.name === 'suppress');
  const outcome =
    suppressors.length > 0
      ? guarded(context, scope, node, suite, [{ errors: () => errorsIn(suppressors), run: () => GOES_ON }])
      : executeBlock(context, scope, suite.d.statements);
  for (const manager of managers.toReversed()) callMember(manager, '__exit__', [NONE, NONE, NONE]);
  return outcome;
}
