// Counts of rows, and what a test of one says about the rows that a run has.
import type { Operator } from './fold';
import { constant } from './plain';
import type { RowSet } from './row-set';
import { factorOf, uniform, type Signal } from './signal';
import { negatedIn, partsIn, testOf, truthWhen, valuesToTry } from './term';
import { rowsTrimmed, type Timeline } from './timeline';

/** The signal, as the number of these rows or, with a mask, of those where it is true. */
export function asCount(signal: Signal, among: Timeline, mask?: Signal): Signal {
  return signal.restated({ term: { op: 'count', operands: mask ? [mask] : [], among } });
}

export function compared(count: Signal, operator: Operator, number: number): Signal {
  return testOf(operator, [count, uniform(constant(number))]);
}

export interface Counted {
  readonly count: Signal;
  readonly among: Timeline;
  readonly mask: Signal | undefined;
  readonly rows: RowSet;
}

export function countsIn(test: Signal | undefined): Counted[] {
  return [...(test?.term ? partsIn(test) : [])].flatMap((count) => {
    const { among, operands: [mask] = [] } = count.term ?? {};
    return among ? { count, among, mask, rows: mask ? among.id.subset(mask) : among.id } : [];
  });
}

/** What a test amounts to, if it asks only whether there are any rows. */
export interface RowsAsked {
  /** Its answer when there are. */
  readonly whenEnoughRows?: boolean | undefined;
  readonly rows?: RowSet | undefined;
  /** The mask whose rows it asks about, as `mask.any()` does. */
  readonly mask?: Signal | undefined;
}

export function rowsAskedBy(test: Signal): RowsAsked {
  const [only, another] = countsIn(test);
  const ifNone = only && !another ? truthWhen(test, only.count, 0) : undefined;
  if (only === undefined || ifNone === undefined) return {};
  const some = [2, ...valuesToTry([test]).filter((value) => value >= 1)];
  if (some.some((value) => truthWhen(test, only.count, value) !== !ifNone)) return {};
  const isOfAllRows = !only.among.edges.mayBeEmpty && rowsTrimmed(only.among) === 0;
  return { whenEnoughRows: !ifNone, rows: only.rows, mask: isOfAllRows ? only.mask : undefined };
}

/** A guard for more rows than this is not tried. */
const MAX_TRIED = 2000;

export interface RowsNeeded {
  readonly of: Timeline;
  readonly least: number;
}

/** Whether a run that has the first has the second too. */
export function coversRows(had: RowsNeeded, needed: RowsNeeded): boolean {
  const isSame = had.of.id.isPickedFrom(needed.of.id) || had.of.id.unmoved.of === needed.of.id.unmoved.of;
  return isSame && had.least + rowsTrimmed(had.of) >= needed.least + rowsTrimmed(needed.of);
}

/** Whether the test is as `wanted` only where there are at least `least` of these rows. */
export function ensuresRows(test: Signal | undefined, wanted: boolean, timeline: Timeline, least: number): boolean {
  const { origin } = timeline.id;
  return countsIn(test).some(({ count, among, rows, mask }) => {
    const fewest = least + rowsTrimmed(timeline) - rowsTrimmed(among);
    // `count()` and `notna()` pick the rows that `dropna()` does, under masks of their own.
    const isAlike =
      origin.kind === 'subset' && origin.of === among.id && mask && origin.where && picksValuesOf(mask, origin.where);
    if (!test || !(rows.isPickedFrom(timeline.id) || isAlike) || fewest > MAX_TRIED) return false;
    for (let fewer = 0; fewer < fewest; fewer++) if (truthWhen(test, count, fewer) !== !wanted) return false;
    return true;
  });
}

/** Whether the test is as `wanted` only where the signal has a value on one of these rows. */
export function ensuresValue(test: Signal, wanted: boolean, timeline: Timeline, signal: Signal): boolean {
  return countsIn(test).some(({ count, rows }) => {
    const masks = rows.lineage().flatMap(({ origin }) => (origin.kind === 'subset' && origin.where) || []);
    const areValues = rows.isPickedFrom(timeline.id) && masks.some((mask) => isFalseIfBlank(mask, signal));
    return areValues && truthWhen(test, count, 0) === !wanted;
  });
}

function picksValuesOf(mask: Signal, notBlank: Signal): boolean {
  const tested = negatedIn(notBlank)?.term;
  const subject = tested?.op === 'isna' ? tested.operands[0] : notBlank.meaning?.kind === 'uniform' && notBlank;
  return subject !== undefined && subject !== false && isFalseIfBlank(mask, subject);
}

/** `notna()` of a column that is blank only at the edges is true on every written row, and keeps that column's reach. */
function isFalseIfBlank(mask: Signal, signal: Signal): boolean {
  const isOfSame = (part: Signal): boolean =>
    part.reach.lineage === signal.reach.lineage && signal.gaps.kind === 'none';
  return (
    truthWhen(mask, signal, NaN) === false ||
    (factorOf(mask) === 1 && isOfSame(mask)) ||
    (isOfSame(mask) && negatedIn(mask)?.term?.op === 'isna')
  );
}

/** Whether a run, or its part of a group, can have none of these rows though it has others. */
export function mayLackRows({ id, edges, group }: Timeline): boolean {
  if (edges.mayBeEmpty) return true;
  for (
    let rows = id;
    rows !== group?.rows && 'of' in rows.origin && rows.origin.kind !== 'union';
    rows = rows.origin.of
  ) {
    if (rows.origin.kind === 'subset' && rows.origin.alsoOf) return true;
    const where = rows.origin.kind === 'subset' ? rows.origin.where : undefined;
    // `dropna()` after a window takes only rows at the edge, but those can be all that a run has of a group.
    if (where && (where.meaning?.kind !== 'uniform' || (group && where.reach.lineage))) return true;
  }
  return false;
}
