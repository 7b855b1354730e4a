// Columns and tables after a branch that could not be decided: either arm's, and dependent on the condition.
import type { RowsAsked } from '../../domain/counts';
import { unknown } from '../../domain/obstacles';
import { constant } from '../../domain/plain';
import { guardedBy, rangeOf, rangeOfOptions, withTies } from '../../domain/range';
import { dependsOnRows, NO_REACH, obstaclesOf, union, withRisks, type Reach } from '../../domain/reach';
import {
  columnsNamed,
  existenceFor,
  isExactName,
  isOrderUnsure,
  mapSignals,
  unnamed,
  wholeSignal,
  type Column,
  type Rows,
} from '../../domain/rows';
import { gapless, oneOf, uniform, type Signal } from '../../domain/signal';
import { haveSameValues, isMask, negationOf, testOf } from '../../domain/term';
import { hasInnerEdges, hasSameTrim, isUnfilled } from '../../domain/timeline';
import { eitherTimeline } from '../../domain/timeline-joins';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { chosenByClock } from '../stamps/clock-keys';
import { asFiller } from '../trouble/risks';

export interface Decision extends RowsAsked {
  readonly site: Site;
  /** What the data has to do with it. */
  readonly reach: Reach;

  /** What is tested, where that is one number. */
  readonly test?: Signal | undefined;
  /** The test is undecided only because it is not understood. */
  readonly isUnknown?: boolean | undefined;
}

export function joinSignals(
  { site, reach: decided, mask, test, whenEnoughRows }: Decision,
  a: Signal,
  b: Signal,
): Signal {
  if (a === b) return a;
  // `if mask.any(): z[mask] = 0` only saves work: with no row picked, the edit would change nothing.
  const [edited, skipped] = whenEnoughRows ? [a, b] : [b, a];
  const [where, ifTrue, ifFalse] = edited.term?.op === 'choice' ? edited.term.operands : [];
  const untouched = mask && where && (haveSameValues(where, mask) ? ifFalse : areOpposite(where, mask) && ifTrue);
  if (untouched && haveSameValues(untouched, skipped) && untouched.heldAs === skipped.heldAs) return edited;

  const tested = test && !isMask(test) ? testOf('!=', [test, uniform(constant(0))]) : test;
  const arms = (tested ? [guardedBy(a, tested, true), guardedBy(b, tested, false)] : [a, b]).map((arm) =>
    dependsOnRows(decided) ? asFiller(site, arm) : arm,
  );
  const isSameStamp = a.meaning?.kind === 'stamp' && JSON.stringify(a.meaning) === JSON.stringify(b.meaning);
  const range = rangeOfOptions(arms.map(rangeOf));
  const facts = {
    meaning: isSameStamp ? a.meaning : test && chosenByClock(test, a, b),
    range: dependsOnRows(decided) ? withTies(range) : range,
  };
  return oneOf(arms, facts).needing(withRisks(decided, []));
}

function areOpposite(a: Signal, b: Signal): boolean {
  return haveSameValues(negationOf(a), b) || haveSameValues(a, negationOf(b));
}

export function joinColumns(
  condition: Decision,
  a: readonly Column[],
  b: readonly Column[],
  isReordered = false,
): Column[] {
  const joined = a.map(({ name, signal }) => {
    const others = columnsNamed(b, name);
    return {
      name,
      signal:
        others.length > 0
          ? joinSignals(condition, signal, wholeSignal({ columns: others }))
          : taintSignal(signal, condition.reach),
    };
  });
  const added = b.filter(({ name }) => !a.some((column) => column.name === name));
  const { reach } = condition;
  const isUneven = (isReordered || added.length > 0 || a.length !== b.length) && obstaclesOf(reach).length > 0;
  // It stands for the fact that the data decides which columns there are, or their order.
  const optional = isUneven ? [{ name: { presence: reach }, signal: gapless(reach) }] : [];
  return [...joined, ...added.map((column) => ({ ...column, signal: taintSignal(column.signal, reach) })), ...optional];
}

/** A Series has one column, whatever it is called in each arm. */
function columnsOf(condition: Decision, a: Rows, b: Rows): Column[] {
  const [one, other] = [a.columns[0], b.columns[0]];
  const isReordered =
    !a.isOrderUnsure !== !b.isOrderUnsure ||
    a.columns.some(({ name }, at) => isExactName(name) && name !== b.columns[at]?.name);
  if (a.form !== 'series' || b.form !== 'series' || !one || !other)
    return joinColumns(condition, a.columns, b.columns, isReordered);
  const isPicked = [one, other].every(({ name }) => isExactName(name)) && obstaclesOf(condition.reach).length > 0;
  const name = one.name === other.name ? one.name : isPicked ? { presence: condition.reach } : unnamed([one, other]);
  return [{ name, signal: joinSignals(condition, wholeSignal(a), wholeSignal(b)) }];
}

export function joinRows(context: Context, given: Decision, a: Rows, b: Rows): Rows {
  const { reach, site, mask } = given;
  if (a === b) return a;
  const skipped = given.whenEnoughRows ? b : a;
  // A test of other rows says nothing about these.
  const isOfThese = mask && a.form === b.form && given.rows === skipped.timeline.id.subset(mask);
  const condition = isOfThese ? given : { ...given, mask: undefined };

  const edited = given.whenEnoughRows ? a : b;
  if (isOfThese && onlyLeavesOut(edited, skipped, mask)) return edited;
  const [filled, empty] = isUnfilled(a.timeline) ? [b, a] : [a, b];
  if (isUnfilled(empty.timeline) || empty.timeline.edges.fixedLength === 0) return taint(filled, reach);
  if (a.timeline === b.timeline && a.labels === b.labels)
    return { ...a, isOrderUnsure: isOrderUnsure(a, b), columns: columnsOf(condition, a, b) };

  // `if unfinished: y = y.iloc[:-1]` decides only about rows at the edge, which are not written either way.
  const isOnlyTrimmed =
    a.columns === b.columns &&
    a.timeline.id === b.timeline.id &&
    a.timeline.descending === b.timeline.descending &&
    a.timeline.zone === b.timeline.zone;
  if (isOnlyTrimmed && a.labels === b.labels && !hasInnerEdges(a.timeline))
    return { ...a, timeline: eitherTimeline(a.timeline, b.timeline) };

  const [first = a, second = b] = [a, b].map((rows) =>
    mapSignals(rows, (signal) => signal.needing(existenceFor(rows.timeline, signal))),
  );
  const either = eitherTimeline(a.timeline, b.timeline);
  const isMixed =
    a.timeline.zone?.name !== b.timeline.zone?.name &&
    [a, b].some(({ timeline }) => timeline.zone && timeline.zone.name !== 'UTC');
  const decided = a.timeline.id === b.timeline.id ? either.existence : union(either.existence, reach);
  const existence = isMixed
    ? context.obstruct(
        decided,
        unknown(site.span, 'The time zone of the rows depends on a condition that cannot be decided.'),
      )
    : decided;
  const labelled = a.form === 'array' ? b : a;
  return {
    ...labelled,
    isOrderUnsure: isOrderUnsure(a, b),
    labels: a.labels === b.labels || a.form === 'array' || b.form === 'array' ? labelled.labels : 'other',
    timeline: existence === either.existence ? either : either.restated({ existence }),
    columns: columnsOf(condition, first, second),
  };
}

/** `if mask.any(): x = x[~mask]` only saves work: with no row picked, the filter would keep them all. */
function onlyLeavesOut(filtered: Rows, whole: Rows, mask: Signal): boolean {
  const [own, other] = [filtered.timeline, whole.timeline];
  const { origin } = own.id;
  const isFilter =
    origin.kind === 'subset' && origin.of === other.id && origin.where && areOpposite(origin.where, mask);
  const isAsItWas = ({ name, signal }: Column, at: number): boolean =>
    name === whole.columns[at]?.name && haveSameValues(signal, whole.columns[at].signal);
  return (
    isFilter === true &&
    hasSameTrim(own, other) &&
    own.order === other.order &&
    own.zone === other.zone &&
    filtered.labels === whole.labels &&
    filtered.columns.length === whole.columns.length &&
    filtered.columns.every(isAsItWas)
  );
}

export function taintSignal(signal: Signal, reach: Reach): Signal {
  return reach === NO_REACH
    ? signal
    : signal.needing(reach, { meaning: signal.meaning?.kind === 'uniform' ? undefined : signal.meaning });
}

export function taint(rows: Rows, reach: Reach): Rows {
  return mapSignals(rows, (signal) => taintSignal(signal, reach));
}
