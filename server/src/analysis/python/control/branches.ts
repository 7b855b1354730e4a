import { compared, rowsAskedBy } from '../../domain/counts';
import { lengthOf } from '../../domain/fold';
import { unknown } from '../../domain/obstacles';
import { NONE } from '../../domain/plain';
import { dependsOnRows, NO_REACH, union, unionOf, type Reach } from '../../domain/reach';
import type { Signal } from '../../domain/signal';
import { isMask, negationOf } from '../../domain/term';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { isOfWholeRun } from '../../machine/raising';
import type { Attempt, Cell } from '../../machine/store';
import { entriesOf, isChoice, itemsOf, opaque, settled, undecidedCell, type Value } from '../../machine/values';
import { lengthOfRows } from '../../operations/statistics/whole-run';
import { isUpToData, requireRows } from '../../operations/trouble/length-guards';
import { onFading } from '../../operations/trouble/small-errors';
import { asNumber } from '../../operations/values/conversions';
import type { Decision } from '../../operations/values/either';
import { knownValue } from '../../operations/values/verdicts';
import { memberOf } from '../evaluate/classes';
import { dependingOn, joinChanges, joinValues } from './joining';

/** How a statement ended. After an undecided branch it may have ended in several ways. */
export interface Outcome {
  readonly goesOn: boolean;
  readonly continues?: boolean | undefined;
  readonly breaks?: boolean | undefined;
  readonly returned?: Value | undefined;
  /** What decides between the ways. */
  readonly condition?: Decision | undefined;
  /** A test of the clock that is true just where the statement leaves. */
  readonly leavesIf?: Signal | undefined;
}

/** Whether a test holds, or what it depends on. */
export type Truth = boolean | Decision;

export const GOES_ON: Outcome = { goesOn: true };

export function leaves({ continues, breaks, returned }: Outcome): boolean {
  return continues === true || breaks === true || returned !== undefined;
}

export function truthOf(context: Context, site: Site, value: Value): Truth {
  if ('iteration' in value && value.iteration) return true;
  if (value.kind !== 'choice') context.raising.examine(value);
  switch (value.kind) {
    case 'constant':
      return Boolean(value.value) || Number.isNaN(value.value);
    case 'duration':
    case 'offset':
      return lengthOf(value) !== 0;
    case 'tuple':
    case 'list':
    case 'dict': {
      const size = (entriesOf(value) ?? itemsOf(value))?.length;
      return size === undefined ? undecided(site, signalOf(value).reach) : size > 0;
    }
    case 'count':
      value.onGuard?.('front', 1 - value.offset);
      if (value.of === 'length') requireRows(context, site.span, value.timeline, 1 - value.offset);
      if (value.onGuard && context.loop?.atEdge === 'front') return { site, reach: NO_REACH };
      return value.of === 'length' && isUpToData(value.timeline, 1 - value.offset)
        ? truthOf(context, site, opaque(compared(value.signal, '!=', -value.offset)))
        : true;
    case 'table':
      // A list built row by row is true when it has rows. Any other table is true or false only as one row's number.
      return truthOf(
        context,
        site,
        value.cell.value.isList ? lengthOfRows(context, site, value.cell.value.timeline) : asNumber({ context }, value),
      );
    case 'opaque': {
      const known = knownValue(value);
      if (known) return truthOf(context, site, known);
      const { meaning, reach } = value.signal;
      if (meaning?.kind !== 'uniform' || context.loop === undefined || isOfWholeRun(reach))
        return {
          ...undecided(site, isMask(value.signal) ? reach : onFading(site, value.signal, value.signal).reach),
          ...rowsAskedBy(value.signal),
          test: value.signal,
        };
      context.loop.reliesOn(reach);
      if (context.loop.atEdge) return { site, reach: NO_REACH };
      return truthOf(context, site, meaning.value);
    }
    case 'choice': {
      const verdicts = new Set(value.options.map((option) => truthOf(context, site, option)));
      const [only] = verdicts;
      if (verdicts.size === 1 && typeof only === 'boolean' && value.options.length > 1) return only;
      if (value.test && verdicts.has(true) && verdicts.has(false))
        return truthOf(context, site, opaque(only ? value.test : negationOf(value.test)));
      context.raising.examine(value);
      const reaches = [...verdicts].flatMap((verdict) => (typeof verdict === 'boolean' ? [] : verdict.reach));
      return undecided(site, unionOf([signalOf(value).reach, ...reaches]));
    }
    case 'library':
      return { site, reach: NO_REACH, isUnknown: true };
    case 'native': {
      if (value.length) return truthOf(context, site, value.length());
      const { reach } = signalOf(value);
      const obstacle = unknown(site.span, 'windowlint cannot tell whether this has any items.');
      return (
        value.call !== undefined || undecided(site, dependsOnRows(reach) ? context.obstruct(reach, obstacle) : reach)
      );
    }
    case 'instance': {
      const test = ['__bool__', '__len__']
        .map((name) => memberOf(context, site, value, name))
        .find((member) => member !== undefined);
      if (test) return truthOf(context, site, context.interpreter.call(test, [], site));
      // A named tuple with no fields is false, and an empty namespace is true.
      return value.of.style !== 'record' || value.members.names().length > 0 || { site, reach: NO_REACH };
    }
    default:
      return true;
  }
}

/** A test that is the same in every run only picks an arm. Unknown code may read the clock, or draw a random number. */
export function undecided(site: Site, reach: Reach): Decision {
  if (dependsOnRows(reach)) return { site, reach };
  const { obstacles } = reach.history;
  return {
    site,
    reach: obstacles.every(({ isSetting }) => isSetting) ? NO_REACH : reach,
    isUnknown: obstacles.length > 0,
  };
}

export function forkValues(context: Context, condition: Truth, ifTrue: () => Value, ifFalse: () => Value): Value {
  if (typeof condition === 'boolean') return condition ? ifTrue() : ifFalse();
  return context.nested(() => {
    const [a, b] = tryBoth(context, condition, ifTrue, ifFalse);
    joinChanges(context, condition, a.changes, b.changes);
    return joinValues(context, condition, a.result, b.result);
  });
}

export function fork(context: Context, condition: Truth, ifTrue: () => Outcome, ifFalse: () => Outcome): Outcome {
  if (typeof condition === 'boolean') return condition ? ifTrue() : ifFalse();
  return context.nested(() => {
    const [a, b] = tryBoth(context, condition, ifTrue, ifFalse);
    // A run that raises writes nothing, so the other arm is the one that matters.
    const survivor = raises(a.result) ? b : raises(b.result) ? a : undefined;
    if (survivor) {
      context.store.apply(survivor.changes);
      return survivor.result;
    }
    joinChanges(context, condition, a.changes, b.changes);
    return either(context, condition, a.result, b.result);
  });
}

const STOPS_BY_CHANCE = {
  reason: 'This test decides whether the run stops, and may come out differently in each run.',
  advice: 'Remove the test.',
};

function tryBoth<T>(
  { modules, raising, store }: Context,
  condition: Decision,
  ifTrue: () => T,
  ifFalse: () => T,
): [Attempt<T>, Attempt<T>] {
  const { raised } = raising;
  const a = raising.under(condition, true, () => store.attempt(ifTrue));
  const b = raising.under(condition, false, () => store.attempt(ifFalse));
  const { site, reach, isUnknown } = condition;
  if (raising.raised > raised && isUnknown && reach !== NO_REACH && !modules.isImporting)
    raising.pass({ site, reach, isWide: true, isDoubtful: true, lack: STOPS_BY_CHANCE });
  return [a, b];
}

export function raise(context: Context, site: Site): Outcome {
  context.raising.noteRaise(site);
  return { goesOn: false };
}

export function raises(outcome: Outcome): boolean {
  return !outcome.goesOn && !leaves(outcome);
}

function either(context: Context, condition: Decision, a: Outcome, b: Outcome): Outcome {
  if (!leaves(a) && !leaves(b)) return GOES_ON;
  const reach = [a, b].reduce((sum, outcome) => union(sum, outcome.condition?.reach ?? NO_REACH), condition.reach);
  const leavesIfTrue = !a.goesOn && !a.condition && !leaves(b);
  return {
    goesOn: a.goesOn || b.goesOn,
    continues: a.continues || b.continues,
    breaks: a.breaks || b.breaks,
    returned:
      a.returned && b.returned ? joinValues(context, condition, a.returned, b.returned) : (a.returned ?? b.returned),
    // The test stands for leaving only if all of its first arm leaves, and none of the other.
    condition: leavesIfTrue ? condition : { site: condition.site, reach, isUnknown: condition.isUnknown },
    leavesIf: leavesIfTrue && condition.test?.meaning?.kind === 'clock' ? condition.test : undefined,
  };
}

/** Runs steps in order. Once one may have left early, the rest run only on the condition that it did not. */
export function inSequence(context: Context, next: () => Outcome | undefined): Outcome {
  for (let outcome = next(); outcome; outcome = next()) {
    if (!outcome.goesOn) return outcome;
    if (outcome.condition && leaves(outcome)) {
      const left = { ...outcome, goesOn: false, leavesIf: undefined };
      return fork(
        context,
        {
          site: outcome.condition.site,
          reach: outcome.condition.reach,
          isUnknown: outcome.condition.isUnknown,
          test: outcome.leavesIf,
        },
        () => left,
        () => inSequence(context, next),
      );
    }
  }
  return GOES_ON;
}

export function inOrder(context: Context, ...steps: readonly (() => Outcome)[]): Outcome {
  let next = 0;
  return inSequence(context, () => steps[next++]?.());
}

/** The one option of a choice that the branches around the running code leave, if they do. */
export function narrowed({ raising }: Context, value: Value): Value {
  if (value.kind !== 'choice' || !value.test) return value;
  const verdict = raising.verdictOn(value.test);
  return verdict === undefined ? value : (value.options[Number(!verdict)] ?? value);
}

/** Does something to each value that a choice may be. */
export function overOptions(context: Context, site: Site, value: Value, action: (option: Value) => Value): Value {
  const cell = undecidedCell(value);
  if (cell) return overContents(context, site, cell, () => action(settled(value)));
  if (value.kind !== 'choice') return action(value);
  const condition = { site, reach: value.condition };
  const [first = value, ...others] = value.options;
  if (others.length === 0) {
    // It exists only on the condition, so that whatever is done with it depends on that too.
    const { result, changes } = context.store.attempt(() => action(first));
    joinChanges(context, condition, changes, new Map());
    return dependingOn(context, value.condition, result);
  }
  const [second] = others;
  const { test } = value;
  const rest: Value = second && others.length === 1 ? second : { ...value, options: others };
  return forkValues(
    context,
    test ? (context.raising.verdictOn(test) ?? { ...condition, ...rowsAskedBy(test), test }) : condition,
    () => action(first),
    () => overOptions(context, site, rest, action),
  );
}

/** The same for each way of picking among several operands. Returns nothing if none of them is a choice. */
export function overChoices<const T extends readonly Value[]>(
  context: Context,
  site: Site,
  operands: T,
  action: (picked: T) => Value,
): Value | undefined {
  const chosen = operands.find(isChoice);
  const pick = (option: Value): T =>
    operands.map((own) => (own === chosen ? settled(option) : own)) as readonly Value[] as T;
  return chosen && overOptions(context, site, chosen, (option) => action(pick(option)));
}

/** The same for an action that has no result. Returns whether any operand was a choice. */
export function forEachChoice<const T extends readonly Value[]>(
  context: Context,
  site: Site,
  operands: T,
  action: (picked: T) => void,
): boolean {
  const run = (picked: T): Value => {
    action(picked);
    return NONE;
  };
  return overChoices(context, site, operands, run) !== undefined;
}

/** Runs an action with the collection holding each of the contents that it may. */
function overContents(context: Context, site: Site, cell: Cell<Value>, action: () => Value): Value {
  const { store } = context;
  const held = cell.value;
  let isEdited = false;
  const result = overOptions(context, site, held, (contents) => {
    store.write(cell, contents);
    const own = action();
    isEdited ||= cell.value !== contents;
    return own;
  });
  if (!isEdited) store.write(cell, held);
  return result;
}
