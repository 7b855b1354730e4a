// A branch on a length. The arm for enough rows is taken, and only what the arms decide has to wait for those rows.
import { extend, NO_REACH, OWN_ROW, unionOf, type Reach } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import type { Context } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import type { LengthGuard } from '../../machine/running';
import { areEqual, type Content, type Value } from '../../machine/values';
import { taint } from '../../operations/values/either';
import { fork, forkValues, leaves, raises, type Outcome, type Truth } from './branches';
import { dependingOn } from './joining';

export function forkOnTest(
  context: Context,
  test: () => Truth,
  ifTrue: () => Outcome,
  ifFalse: () => Outcome,
): Outcome {
  const before = context.guards.length;
  const truth = test();
  // A loop over rows keeps notes on what it runs, which trying the other arm would falsify.
  if (context.guards.length === before || typeof truth !== 'boolean' || context.loop)
    return fork(context, truth, ifTrue, ifFalse);

  const guards = context.guards.splice(before);
  const [forEnough, forFew] = truth ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  const since = context.store.tick();
  const { raised } = context.raising;
  const few = context.nested(() => context.unshown(() => context.store.attempt(forFew)));
  const mayStop = context.raising.raised > raised;
  context.guards.length = before;
  const enough = context.nested(() => context.store.attempt(() => underGuards(context, guards, forEnough)));
  // `if len(x1) > 100_000: raise` sets a limit, and asks for no rows.
  if (raises(enough.result)) {
    for (const { step } of guards) context.raising.pass({ site: step, reach: OWN_ROW, isWide: true });
    return forFew();
  }
  // An input or a member of a class that only the other arm hides has no cell here to carry a mark.
  const isHiding = [...few.changes.keys()].some((cell) => cell.hides && !cell.value && !enough.changes.has(cell));
  const picksObject = [...enough.changes.values(), enough.result.returned].some((one) =>
    isOlder(one as Content, since),
  );
  const decidesTheRest = isHiding || picksObject || mayStop || (leaves(few.result) && enough.result.goesOn);
  if (decidesTheRest) {
    context.store.apply(enough.changes);
    context.guards.push(...guards);
    return enough.result;
  }

  const differing = [...new Set([...enough.changes.keys(), ...few.changes.keys()])].flatMap((cell) => {
    const [kept, other] = [enough, few].map(
      ({ changes }) => (changes.has(cell) ? changes.get(cell) : cell.value) as Content,
    );
    return isAlike(kept, other) ? [] : { cell, kept };
  });
  context.store.apply(enough.changes);
  const mark = markOf(context, guards);
  for (const { cell, kept } of differing) context.store.write(cell, marked(context, mark, kept));
  const { returned } = enough.result;
  return isAlike(returned, few.result.returned)
    ? enough.result
    : { ...enough.result, returned: dependingOn(context, mark, returned) };
}

export function chooseOnTest(context: Context, test: () => Truth, ifTrue: () => Value, ifFalse: () => Value): Value {
  const before = context.guards.length;
  const truth = test();
  if (context.guards.length === before || typeof truth !== 'boolean' || context.loop)
    return forkValues(context, truth, ifTrue, ifFalse);
  const guards = context.guards.splice(before);
  const since = context.store.tick();
  const { raised } = context.raising;
  const few = context.nested(() => context.unshown(() => context.store.attempt(truth ? ifFalse : ifTrue)));
  const mayStop = context.raising.raised > raised;
  context.guards.length = before;
  const { result, changes } = context.store.attempt(() => underGuards(context, guards, truth ? ifTrue : ifFalse));
  context.store.apply(changes);
  if (changes.size + few.changes.size === 0 && !mayStop && !isOlder(result, since))
    return dependingOn(context, markOf(context, guards), result);
  context.guards.push(...guards);
  return result;
}

function underGuards<T>({ raising }: Context, guards: readonly LengthGuard[], arm: () => T): T {
  return raising.givenRows(
    guards.flatMap(({ rows }) => rows ?? []),
    arm,
  );
}

/** An edit to an object that the test has picked would spare the other, which carries no mark. */
function isOlder(content: Content, since: number): boolean {
  return content !== undefined && 'cell' in content && content.cell.born < since;
}

/** It reaches no row, but shows in the lineage of whatever it goes into. */
function markOf(context: Context, guards: readonly LengthGuard[]): Reach {
  context.guards.push(...guards.map((guard) => ({ ...guard, isMarked: true })));
  return unionOf(guards.map(({ step }) => extend(NO_REACH, { history: 0, future: 0 }, step)));
}

function marked(context: Context, mark: Reach, content: Content): Content {
  if (content?.kind === 'rows') return taint(content, mark);
  return content?.kind === 'choice' && content.mayBeUnbound
    ? { ...content, options: content.options.map((option) => dependingOn(context, mark, option)) }
    : dependingOn(context, mark, content);
}

function isAlike(a: Content, b: Content): boolean {
  if (a === b) return true;
  if (a === undefined || b === undefined) return false;
  const [first, second] = [a, b].map((content): Rows | undefined =>
    content.kind === 'rows' ? content : rowsOf(content),
  );
  if (first && second)
    return (
      first.columns === second.columns &&
      first.timeline.id === second.timeline.id &&
      first.timeline.edges === second.timeline.edges
    );
  return a.kind !== 'rows' && b.kind !== 'rows' && areEqual(a, b) === true;
}
