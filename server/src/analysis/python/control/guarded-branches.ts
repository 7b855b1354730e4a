// A branch on a length. The arm for enough rows is taken, so every run must read them, unless the arms come to the same.
import { OWN_ROW } from '../../domain/reach';
import type { Context } from '../../machine/context';
import { areEqual, type Content, type Value } from '../../machine/values';
import { fork, forkValues, raises, type Outcome, type Truth } from './branches';

export function forkOnTest(
  context: Context,
  test: () => Truth,
  ifTrue: () => Outcome,
  ifFalse: () => Outcome,
): Outcome {
  const { raising, store } = context;
  const before = context.guards.length;
  const truth = test();
  // A loop over rows keeps notes on what it runs, which trying the other arm would falsify.
  if (context.guards.length === before || typeof truth !== 'boolean' || context.loop)
    return fork(context, truth, ifTrue, ifFalse);

  const guards = context.guards.splice(before);
  const [forEnough, forFew] = truth ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  const { raised } = raising;
  const few = context.nested(() => context.unshown(() => store.attempt(forFew)));
  const mayStop = raising.raised > raised;
  const ofFew = context.guards.splice(before);
  const rows = guards.flatMap((guard) => guard.rows ?? []);
  const enough = context.nested(() => store.attempt(() => raising.givenRows(rows, forEnough)));
  // `if len(x1) > 100_000: raise` sets a limit, and asks for no rows.
  if (raises(enough.result)) {
    for (const { step } of guards) raising.pass({ site: step, reach: OWN_ROW, isWide: true });
    return forFew();
  }
  const areAlike = [...enough.changes.keys(), ...few.changes.keys()].every((cell) => {
    const [own, other] = [enough, few].map(({ changes }) => (changes.has(cell) ? changes.get(cell) : cell.value));
    return isAlike(own as Content, other as Content);
  });
  store.apply(enough.changes);
  const isIdle = areAlike && !mayStop && endAlike(enough.result, few.result);
  context.guards.push(...(isIdle ? ofFew : guards));
  return enough.result;
}

export function chooseOnTest(context: Context, test: () => Truth, ifTrue: () => Value, ifFalse: () => Value): Value {
  const before = context.guards.length;
  const truth = test();
  const rows = typeof truth === 'boolean' ? context.guards.slice(before).flatMap((guard) => guard.rows ?? []) : [];
  return context.raising.givenRows(rows, () => forkValues(context, truth, ifTrue, ifFalse));
}

function endAlike(a: Outcome, b: Outcome): boolean {
  const isPlain = !a.condition && !b.condition && !a.breaks === !b.breaks;
  return isPlain && a.goesOn === b.goesOn && isAlike(a.returned, b.returned);
}

function isAlike(a: Content, b: Content): boolean {
  if (a === b) return true;
  if (a === undefined || b === undefined || a.kind === 'rows' || b.kind === 'rows') return false;
  return a.kind !== 'list' && areEqual(a, b) === true;
}
