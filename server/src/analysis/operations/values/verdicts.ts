// Questions about all the rows that every run answers alike, such as `isna().all()` of a column with no gaps.
import { asCount, compared, mayLackRows } from '../../domain/counts';
import type { Operator } from '../../domain/fold';
import { isOwnStamp } from '../../domain/meaning';
import { constant, type Plain } from '../../domain/plain';
import { READING } from '../../domain/range';
import { NO_REACH, obstaclesOf, union } from '../../domain/reach';
import { wholeSignal, type Rows } from '../../domain/rows';
import { CONSTANT, mayBeUndefined, uniform, type Signal } from '../../domain/signal';
import { haveSameValues, negationOf, testOf } from '../../domain/term';
import { hasSameOrder } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { isOfManyRows } from '../../machine/raising';
import { opaque, type Opaque, type Value } from '../../machine/values';
import { hasDistinctStamps } from '../rows/ties';
import { lengthOfRows } from '../statistics/whole-run';
import { requireRows } from '../trouble/length-guards';
import { SETTING } from '../trouble/unknown';

/** The answer of `any`, `all` or a count, for a test that is the same on every row. */
export function verdictOnRows(context: Context, site: Site, name: string, rows: Rows): Value | undefined {
  const { timeline, columns } = rows;
  const truths = new Set(columns.map(({ signal }) => steadyTruth(signal)));
  const [truth] = truths;
  const { reach } = wholeSignal(rows);
  if (truth === undefined || truths.size > 1 || timeline.group) return undefined;
  const holdsAtEdges = isAlikeAtEdges(rows);
  const isCount = name !== 'any' && name !== 'all';

  if (truth === (name === 'all')) {
    if (holdsAtEdges) return verdict(isCount ? 0 : truth);
    // Every run has edges, but a short one has fewer rows there, and its outer bins are whole only by chance.
    const isOfBins = timeline.bins !== undefined || isOfManyRows(reach);
    return isCount || isOfBins || mayLackRows(timeline) || columns.length > 1 ? undefined : SETTING;
  }
  if (isCount)
    return holdsAtEdges && rows.form !== 'frame' && !rows.isTwoDimensional
      ? lengthOfRows(context, site, timeline)
      : undefined;
  if (mayLackRows(timeline) || obstaclesOf(reach).length > 0 || (!holdsAtEdges && reach.lineage === undefined))
    return undefined;
  // One row settles it.
  requireRows(context, site.span, timeline, 1, `${name}()`);
  if (!holdsAtEdges) {
    const step = { span: site.span, label: `${name}()`, effect: 'needs a row that is clear of the edges in every run' };
    context.guards.push({ step, reach: union(reach, timeline.existence) });
  }
  return verdict(truth);
}

function steadyTruth({ meaning }: Signal): boolean | undefined {
  const value = meaning?.kind === 'uniform' && meaning.value.kind === 'constant' ? meaning.value.value : undefined;
  return typeof value === 'boolean' ? value : undefined;
}

/** It is not a plain constant: a frame gives one for each column, and numpy's `~True` is False. */
export function verdict(answer: boolean | number): Opaque {
  return opaque(uniform(constant(answer)));
}

/** The value, if it is known exactly though it is held as a number of numpy's, or as one for each column. */
export function knownValue(value: Value): Plain | undefined {
  const { meaning, reach } = value.kind === 'opaque' ? value.signal : CONSTANT;
  return meaning?.kind === 'uniform' && reach === NO_REACH ? meaning.value : undefined;
}

/** Whether two indexes are sure to hold the same stamps in the same order. */
export function haveSameStamps(a: Rows, b: Rows | undefined): boolean {
  if (b === undefined || a.form === 'frame' || a.form === 'series' || a.form !== b.form) return false;
  const [first, second] = [wholeSignal(a), wholeSignal(b)];
  const isInOrder = a.timeline === b.timeline || [a, b].every(({ timeline }) => !timeline.order.isShuffled);
  return (
    isOwnStamp(first.meaning) &&
    isOwnStamp(second.meaning) &&
    haveSameValues(first, second) &&
    isInOrder &&
    hasSameOrder(a.timeline, b.timeline) &&
    a.timeline.existence === b.timeline.existence
  );
}

/** `mask.sum() == len(mask)` asks what `mask.all()` does. */
export function countAgainstLength(operator: Operator, count: Value, length: Value): Signal | undefined {
  if (count.kind !== 'opaque' || length.kind !== 'count' || length.of !== 'length' || length.offset !== 0)
    return undefined;
  const { among, operands: [mask] = [] } = count.signal.term ?? {};
  if (!mask || !among || !hasSameOrder(among, length.timeline)) return undefined;
  const whenSomeFail = { '==': false, '>=': false, '!=': true, '<': true }[operator as string];
  const failing = asCount(count.signal, among, negationOf(mask));
  return whenSomeFail === undefined ? undefined : compared(failing, whenSomeFail ? '>' : '==', 0);
}

/** With no gaps the answer is the same on every row that is written. */
export function gapTest(signal: Signal, answer: boolean): Signal {
  if (signal.gaps.kind === 'none' && signal.gaps.atEdge !== 'some runs' && !mayBeUndefined(signal))
    return uniform(constant(!answer), signal.reach);
  return answer ? testOf('isna', [signal]) : negationOf(testOf('isna', [signal]));
}

/** No reading is infinite. */
export function isReading({ range, heldAs, gaps, reach }: Signal): boolean {
  return range === READING && heldAs === 'floats' && gaps.kind === 'none' && reach.risks.length === 0;
}

/** It has a value on every row, at the edges too. */
export function isFull(rows: Rows): boolean {
  const signal = wholeSignal(rows);
  return steadyTruth(gapTest(signal, false)) === true && isAlikeAtEdges(rows) && !rows.timeline.edges.mayBeEmpty;
}

/** A window or padding leaves rows at the edges, where a test may go the other way. */
function isAlikeAtEdges(rows: Rows): boolean {
  const { front, back } = rows.timeline.edges;
  return wholeSignal(rows).reach.lineage === undefined && front >= 0 && back >= 0;
}

export function areDistinctStamps(rows: Rows): boolean {
  const { meaning } = wholeSignal(rows);
  return isOwnStamp(meaning) && !meaning.isWallClock && !meaning.isDate && hasDistinctStamps(rows.timeline);
}
