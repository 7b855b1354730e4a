// Columns and tables after a branch that could not be decided: either arm's, and dependent on the condition.
import { unknown } from '../domain/obstacles';
import { dependsOnRows, NO_REACH, union, type Reach } from '../domain/reach';
import {
  columnsNamed,
  fullReach,
  isOrderUnsure,
  mapSignals,
  wholeSignal,
  type Column,
  type Rows,
} from '../domain/rows';
import { isSameTest, mapReach, oneOf, withAccident, type Signal } from '../domain/signal';
import { eitherTimeline, EMPTY_KEY } from '../domain/timeline';
import type { Site } from '../machine/call';
import type { Context } from '../machine/context';

export interface Decision {
  readonly site: Site;
  /** What the data has to do with it. */
  readonly reach: Reach;
  /** For a guard on whether a filter left any rows: the arm that is taken when it did. */
  readonly whenEnoughRows?: boolean | undefined;
  /** The mask whose rows such a guard asks about. */
  readonly mask?: Signal | undefined;
  /** The test is undecided only because it is not understood. */
  readonly isUnknown?: boolean | undefined;
}

export function joinSignals({ reach: condition, mask, whenEnoughRows }: Decision, a: Signal, b: Signal): Signal {
  if (a === b) return a;
  // `if mask.any(): z[mask] = 0` only saves work: with no row picked, the edit would change nothing.
  const [edited, skipped] = whenEnoughRows ? [a, b] : [b, a];
  if (mask && edited.edit?.of === skipped && isSameTest(edited.edit.where, mask)) return edited;
  const either = oneOf([a, b]);
  const isSameStamp = a.meaning?.kind === 'stamp' && JSON.stringify(a.meaning) === JSON.stringify(b.meaning);
  // A test of the data is taken to guard the arithmetic in its arms.
  const gaps = dependsOnRows(condition) ? withAccident(either.gaps, undefined) : either.gaps;
  return { ...either, reach: union(either.reach, condition), gaps, meaning: isSameStamp ? a.meaning : undefined };
}

export function joinColumns(condition: Decision, a: readonly Column[], b: readonly Column[]): Column[] {
  const joined = a.map(({ name, signal, renewedAt = 0 }) => {
    const others = columnsNamed(b, name);
    return {
      name,
      renewedAt: Math.min(renewedAt, ...others.map((other) => other.renewedAt ?? 0)) || undefined,
      signal:
        others.length > 0
          ? joinSignals(condition, signal, wholeSignal({ columns: others }))
          : taintSignal(signal, condition.reach),
    };
  });
  const added = b.filter(({ name }) => !a.some((column) => column.name === name));
  return [...joined, ...added.map((column) => ({ ...column, signal: taintSignal(column.signal, condition.reach) }))];
}

export function joinRows(context: Context, condition: Decision, a: Rows, b: Rows): Rows {
  const { reach, site } = condition;
  if (a === b) return a;
  const [filled, empty] = a.timeline.key === EMPTY_KEY ? [b, a] : [a, b];
  if (empty.timeline.key === EMPTY_KEY || empty.timeline.fixedLength === 0) return taint(filled, reach);
  if (a.timeline === b.timeline && a.labels === b.labels)
    return { ...a, isOrderUnsure: isOrderUnsure(a, b), columns: joinColumns(condition, a.columns, b.columns) };

  // `if unfinished: y = y.iloc[:-1]` decides only about rows at the edge, which are not written either way.
  const isOnlyTrimmed =
    a.columns === b.columns &&
    a.timeline.key === b.timeline.key &&
    a.timeline.descending === b.timeline.descending &&
    a.timeline.zone === b.timeline.zone;
  if (isOnlyTrimmed && a.labels === b.labels && !a.timeline.group)
    return { ...a, timeline: eitherTimeline(a.timeline, b.timeline, context.store.tick()) };

  const [first = a, second = b] = [a, b].map((rows) =>
    mapSignals(rows, (signal) => ({ ...signal, reach: fullReach(rows.timeline, signal) })),
  );
  const either = eitherTimeline(a.timeline, b.timeline, context.store.tick());
  const isMixed =
    a.timeline.zone?.name !== b.timeline.zone?.name &&
    [a, b].some(({ timeline }) => timeline.zone && timeline.zone.name !== 'UTC');
  const decided = a.timeline.key === b.timeline.key ? either.existence : union(either.existence, reach);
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
    timeline: { ...either, existence },
    columns: joinColumns(condition, first.columns, second.columns),
  };
}

export function taintSignal(signal: Signal, reach: Reach): Signal {
  return reach === NO_REACH
    ? signal
    : {
        ...signal,
        ...mapReach(signal, (own) => union(own, reach)),
        meaning: signal.meaning?.kind === 'uniform' ? undefined : signal.meaning,
      };
}

export function taint(rows: Rows, reach: Reach): Rows {
  return mapSignals(rows, (signal) => taintSignal(signal, reach));
}
