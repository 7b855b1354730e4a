// A branch on a length. The arm for enough rows is taken, so every run must read them, unless the arms come to the same.
import { OperatorType, ParseNodeType, type ExpressionNode } from '../../../syntax/tree';
import { dependsOnRows, NO_REACH, OWN_ROW } from '../../domain/reach';
import type { Context } from '../../machine/context';
import { areEqual, type Content, type Value } from '../../machine/values';
import { fork, forkValues, raises, type Outcome, type Truth } from './branches';

/** Whether this verdict on a test says how each part of it came out. That `a or b` holds says nothing of `a`. */
export function isConclusive(node: ExpressionNode, holds: boolean): boolean {
  if (node.nodeType === ParseNodeType.UnaryOperation && node.d.operator === OperatorType.Not)
    return isConclusive(node.d.expr, !holds);
  return (
    node.nodeType !== ParseNodeType.BinaryOperation || node.d.operator !== (holds ? OperatorType.Or : OperatorType.And)
  );
}

type Branching<T> = (context: Context, test: () => Truth, ifTrue: () => T, ifFalse: () => T) => T;

/** In a loop over rows, a test of the position keeps the rows at an edge out of one arm, and out of nothing else. */
function withinArms<T>(branch: Branching<T>) {
  return (context: Context, node: ExpressionNode, test: () => Truth, ifTrue: () => T, ifFalse: () => T): T => {
    const { loop } = context;
    if (!loop) return branch(context, test, ifTrue, ifFalse);
    const forget = loop.bookmark();
    let recall = forget;
    const tested = (): Truth => {
      const truth = test();
      const known = loop.verdicts.get(node);
      if (typeof truth === 'boolean') {
        if (!loop.atEdge) loop.verdicts.set(node, { ...known, usual: truth });
      } else if (!loop.atEdge) loop.verdicts.delete(node);
      else if (known && dependsOnRows(truth.reach)) known.atEdge = truth.reach;
      recall = loop.bookmark();
      return truth;
    };
    const arm = (holds: boolean, run: () => T) => (): T => {
      const { usual, atEdge: reach } = loop.verdicts.get(node) ?? {};
      const isClear = isConclusive(node, holds) && usual !== !holds;
      (isClear ? recall : forget)();
      if (loop.atEdge && usual === !holds)
        return context.raising.under({ reach: NO_REACH, isForEdge: true }, holds, run);
      // After `i > 0 or v > 50`, the data decides whether the first row comes here.
      return !isClear && usual === holds && reach ? context.raising.under({ reach }, holds, run) : run();
    };
    const result = branch(context, tested, arm(true, ifTrue), arm(false, ifFalse));
    forget();
    return result;
  };
}

export const forkOnTest = withinArms(forkOnLength);
export const chooseOnTest = withinArms(chooseOnLength);

function forkOnLength(context: Context, test: () => Truth, ifTrue: () => Outcome, ifFalse: () => Outcome): Outcome {
  const { raising, store } = context;
  const before = context.guards.length;
  const { result: truth, changes: ofTest } = store.attempt(test, false);
  store.apply(ofTest);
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
  // `if len(x1) > 100_000: raise` sets a limit, and asks for no rows. A lower bound in the same test does.
  if (raises(enough.result)) {
    const limit = Math.max(...rows.map(({ least }) => least));
    for (const { step } of guards) raising.pass({ site: step, reach: OWN_ROW, isWide: true });
    context.guards.push(...guards.filter((guard) => guard.rows && guard.rows.least < limit));
    return forFew();
  }
  const areAlike = [...enough.changes.keys(), ...few.changes.keys()].every((cell) => {
    const [own, other] = [enough, few].map(({ changes }) => (changes.has(cell) ? changes.get(cell) : cell.value));
    return isAlike(own as Content, other as Content);
  });
  store.apply(enough.changes);
  const isIdle = ofTest.size === 0 && areAlike && !mayStop && endAlike(enough.result, few.result);
  context.guards.push(...(isIdle ? ofFew : guards));
  return enough.result;
}

function chooseOnLength(context: Context, test: () => Truth, ifTrue: () => Value, ifFalse: () => Value): Value {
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
