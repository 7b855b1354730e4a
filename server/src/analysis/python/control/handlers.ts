// `try` and `with`.
import { freeNamesIn } from '../../../syntax/names';
import { ParseNodeType, type SuiteNode, type TryNode, type WithNode } from '../../../syntax/tree';
import type { Span } from '../../../text/span';
import { words } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { NONE } from '../../domain/plain';
import {
  dependsOnRows,
  NO_REACH,
  OWN_ROW,
  union,
  unionOf,
  unless,
  withoutObstacles,
  type Reach,
} from '../../domain/reach';
import { gapless } from '../../domain/signal';
import type { Context } from '../../machine/context';
import { partsOf, signalOf } from '../../machine/dependence';
import { LimitReached } from '../../machine/limits';
import { ERRORS, type Failure, type Watch } from '../../machine/raising';
import type { Scope } from '../../machine/scope';
import type { Changes } from '../../machine/store';
import { ifBound, opaque, tuple, type Value } from '../../machine/values';
import { unknownResult } from '../../operations/trouble/unknown';
import { assign } from '../evaluate/assignment';
import { callValue } from '../evaluate/calls';
import { memberOf } from '../evaluate/classes';
import { evaluate } from '../evaluate/expressions';
import { fork, GOES_ON, inOrder, truthOf, type Outcome } from './branches';
import { joinChanges } from './joining';
import { executeBlock } from './statements';

interface Handler {
  /** The names of the errors that it catches. */
  readonly errors: () => readonly string[];
  readonly run: () => Outcome;
  /** It may be no handler at all, or one for trying the script elsewhere. So it counts only if something is seen to raise. */
  readonly needsCause?: boolean;
}

const KINDS = new Set<string>(ERRORS);

/** These come of how Python is set up, and never of a reading. */
const NOT_OF_DATA = words('ImportError ModuleNotFoundError NameError AttributeError FileNotFoundError OSError IOError');

export function executeTry(context: Context, scope: Scope, node: TryNode): Outcome {
  const { d } = node;
  const inputsIn = (suite: SuiteNode): string[] => freeNamesIn(suite).filter((name) => scope.globals?.isInput(name));
  // Stream defines the inputs, so a handler for their absence is there only for trying the script elsewhere.
  // One that falls back on another input is for a task that may lack the first.
  const isForInputs = ({ typeExpr, exceptSuite }: TryNode['d']['exceptClauses'][number]['d']): boolean => {
    if (typeExpr?.nodeType !== ParseNodeType.Name || typeExpr.d.value !== 'NameError') return false;
    const tried = inputsIn(d.trySuite);
    const holdsRows = (name: string): boolean => dependsOnRows(signalOf(scope.lookUp(name) ?? NONE).reach);
    return (
      tried.length > 0 &&
      inputsIn(exceptSuite).every((name) => tried.includes(name)) &&
      !freeNamesIn(exceptSuite).some(holdsRows)
    );
  };
  const handlers = d.exceptClauses.map(({ d: clause, d: { typeExpr, name, exceptSuite } }) => ({
    needsCause: isForInputs(clause),
    errors: () => (typeExpr ? errorsIn([evaluate(context, scope, typeExpr)]) : ['Exception']),
    run: (): Outcome => {
      if (name) scope.bind(name.d.value, anyError(context, context.places.of(name)));
      return executeBlock(context, scope, exceptSuite.d.statements);
    },
  }));
  const outcome = guarded(context, scope, node, d.trySuite, handlers, d.elseSuite);
  const { finallySuite } = d;
  const last = finallySuite
    ? context.raising.despiteFailure(() => executeBlock(context, scope, finallySuite.d.statements))
    : GOES_ON;
  return inOrder(
    context,
    () => last,
    () => outcome,
  );
}

/** An error may hold anything that the body had. */
function anyError(context: Context, span: Span): Value {
  return unknownResult(context, unknown(span, 'windowlint cannot follow what an error holds.'), [
    opaque(gapless(OWN_ROW)),
  ]);
}

function errorsIn(values: readonly Value[]): string[] {
  return [...partsOf(...values)].flatMap((part) => {
    if (part.kind === 'library') return part.path.slice(part.path.lastIndexOf('.') + 1);
    return part.kind === 'class' ? part.name : part.kind === 'opaque' ? 'Exception' : [];
  });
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
  const [site, { statements }] = [context.siteOf(suite), suite.d];
  const watch: Watch = { failures: [], states: new Map(), since: store.tick() };
  const body = store.attempt(() => {
    const watched = (): Outcome => {
      const outcome = executeBlock(context, scope, statements);
      // A simple statement that raises has done nothing, but a compound one may have done nearly all.
      if (statements.at(-1)?.nodeType !== ParseNodeType.StatementList) raising.checkpoint();
      return outcome;
    };
    return inOrder(
      context,
      () => raising.watching(watch, watched),
      () => executeBlock(context, scope, afterwards?.d.statements ?? []),
    );
  });
  // In a loop over rows, whatever the body works out may raise for want of the rows that it is made from.
  const made = context.loop
    ? [...body.changes].filter(([cell]) => cell.isVariable).map(([, value]) => value as Value | undefined)
    : [];
  const read = withoutObstacles(signalOf(tuple(made.flatMap((value) => ifBound(value) ?? []))).reach, (one) =>
    context.countObstacles.has(one),
  );
  const caught = shareOut(context, watch.failures, handlers);

  const from = (at: number): Outcome => {
    const [handler, causes = []] = [handlers[at], caught[at]];
    if (handler === undefined) {
      store.apply(body.changes);
      return body.result;
    }
    if (handler.needsCause && causes.length === 0) return from(at + 1);
    return fork(
      context,
      { site, reach: union(reachOfFailures(context, node, causes), read) },
      () => from(at + 1),
      () => {
        for (const state of statesIn(watch)) joinChanges(context, { site, reach: NO_REACH }, state, new Map());
        const outcome = raising.handling(handler.run);
        // A name that the handler leaves unbound gives no output, just as if the script had raised.
        if (causes.length > 0 && causes.every(({ isWide }) => isWide)) {
          const lacking = unboundOutputs(context);
          for (const [cell, value] of body.changes) if (cell.value === undefined) store.write(cell, value);
          if (unboundOutputs(context) < lacking) for (const cause of causes) raising.letThrough(cause);
        }
        return outcome;
      },
    );
  };
  const outcome = from(0);
  if (!raising.hasFailed || raising.hasOtherWay) return outcome;
  raising.recover();
  return GOES_ON;
}

/** The first value that each cell has held, then the second, and so on. */
function statesIn({ states }: Watch): Changes[] {
  const rounds: Changes[] = [];
  for (const [cell, values] of states)
    for (const [at, value] of [...values].entries()) (rounds[at] ??= new Map()).set(cell, value);
  return rounds;
}

function unboundOutputs({ script }: Context): number {
  return [...script.outputs.keys()].filter((name) => script.scope.own(name) === undefined).length;
}

/** The failures that each handler answers. Those that none catches go on to the next `try` out. */
function shareOut(context: Context, failures: readonly Failure[], handlers: readonly Handler[]): Failure[][] {
  let open = failures;
  const caught = handlers.map((handler) => {
    const errors = open.length > 0 ? handler.errors() : [];
    const isBroad = errors.includes('Exception') || errors.includes('BaseException');
    const catches = ({ error, isDoubtful }: Failure): boolean =>
      error
        ? errors.some((name) => name === error || !(KINDS.has(name) || NOT_OF_DATA.has(name)))
        : !isDoubtful || !errors.every((name) => NOT_OF_DATA.has(name));
    const own = open
      .filter(catches)
      .map((failure) =>
        failure.error && errors.includes(failure.error) ? { ...failure, isDoubtful: false } : failure,
      );
    // Only a handler that names the error, or is for all, is sure to stop it.
    const stops = (failure: Failure): boolean => isBroad || errors.some((name) => name === failure.error);
    open = open.filter((failure) => !stops(failure) || handler.needsCause);
    return own;
  });
  for (const failure of open) context.raising.pass(failure);
  return caught;
}

function reachOfFailures(context: Context, node: TryNode | WithNode, failures: readonly Failure[]): Reach {
  const own = unionOf(failures.filter(({ isWide }) => !isWide).map(({ reach }) => reach));
  const wide = failures.filter(({ isWide }) => isWide);
  const cause = wide.find(({ isDoubtful, lack }) => !isDoubtful || lack) ?? wide[0];
  if (cause === undefined) return own;
  const keyword = node.nodeType === ParseNodeType.Try ? 'try' : 'with';
  const span = context.places.of(node, { start: node.start, end: node.start + keyword.length });
  const line = context.places.describe(cause.site.span);
  const [trigger, cure] = cause.lack?.rows
    ? [`Having too few rows on ${line}`, `${cause.lack.advice} If it never happens`]
    : [`One row that causes an error on ${line}`, 'Remove or fill such rows before that line. If there never are any'];
  const reason = `${trigger} sends the whole run into \`except\`, which changes all its values.`;
  const advice = `${cure}, add the comment \`# windowlint: history=0 future=0\` here.`;
  const reach = context.statement(node, () =>
    cause.isDoubtful && !cause.lack && !context.isDeclared
      ? unless(NO_REACH, [
          { kind: 'other', span, unless: 'a reading causes an error in the try block', reason, advice },
        ])
      : context.obstruct(OWN_ROW, unknown(span, reason, advice)),
  );
  return union(own, reach);
}

export function executeWith(context: Context, scope: Scope, node: WithNode): Outcome {
  const { withItems, suite } = node.d;
  const site = context.siteOf(suite);
  const callMember = (manager: Value, name: string, args: readonly Value[]): Value | undefined => {
    const member = manager.kind === 'instance' ? memberOf(context, site, manager, name) : undefined;
    return member && callValue(context, site, member, args);
  };
  const managers = withItems.map(({ d: { expr, target } }) => {
    const manager = evaluate(context, scope, expr);
    if (manager.kind === 'choice' && manager.options.some(({ kind }) => kind === 'instance' || kind === 'native'))
      throw new LimitReached('Which object this `with` enters cannot be worked out.');
    const entered = callMember(manager, '__enter__', []) ?? manager;
    if (target) assign(context, scope, target, entered);
    return manager;
  });
  const handlers = managers.toReversed().flatMap((manager): Handler | [] => {
    if (manager.kind === 'native' && manager.name === 'suppress')
      return { errors: () => errorsIn([manager]), run: () => GOES_ON };
    if (manager.kind !== 'instance' && !(manager.kind === 'opaque' && manager.holds)) return [];
    // An `__exit__` that returns something true swallows the error.
    const run = (): Outcome => {
      const error = anyError(context, site.span);
      const swallows = callMember(manager, '__exit__', [error, error, error]);
      const isLetThrough = swallows !== undefined && truthOf(context, site, swallows) === false;
      return isLetThrough ? { goesOn: false } : GOES_ON;
    };
    return { errors: () => ['Exception'], run, needsCause: manager.kind === 'opaque' };
  });
  const outcome =
    handlers.length > 0
      ? guarded(context, scope, node, suite, handlers)
      : executeBlock(context, scope, suite.d.statements);
  for (const manager of managers.toReversed()) callMember(manager, '__exit__', [NONE, NONE, NONE]);
  return outcome;
}
