// What to do about a value that takes in every row since reading began.
import { DAY } from '../../time/units';
import { UTC } from '../../time/zone';
import { STORE_INCREMENTS, unboundedHistory } from '../domain/obstacles';
import type { Rows } from '../domain/rows';
import type { Timeline } from '../domain/timeline';
import type { Call } from '../machine/call';
import type { Obstacle, Place, Recipe, Rewrite } from '../result';
import { ifAgreed, wrapMethod } from './rewrites';

/** `isSum` says that it can be built from the amounts of each hour. */
export function everyRowAbove(
  span: Place,
  reason: string,
  timeline: Timeline,
  isSum: boolean,
  rewrites?: Obstacle['rewrites'],
): Obstacle {
  const advice = startAfresh(timeline) + (isSum ? ` If it must never reset, ${STORE_INCREMENTS}.` : '');
  const recipes: Recipe[] = isSum ? ['Month to date', 'Totals that never reset'] : ['Long baseline'];
  return unboundedHistory(span, reason, advice, { rewrites, recipes });
}

/** The period must hold several rows, or nothing would be left of the total. */
function startAfresh({ spacing: { minGap } }: Timeline): string {
  const period = minGap < DAY ? 'day' : minGap < 28 * DAY ? 'month' : minGap < 364 * DAY ? 'year' : undefined;
  return period
    ? `Start it afresh each ${period}, or use a rolling window. Either changes the values.`
    : 'Use a rolling window, which changes the values.';
}

export function afreshEachDay(call: Call, { form, labels, levels, timeline }: Rows): () => Rewrite[] {
  const { descending, order, group, spacing, zone = UTC } = timeline;
  const hasStamps = (form === 'series' || form === 'frame') && labels === 'time' && !levels && !timeline.isUnsure;
  const applies = hasStamps && spacing.minGap < DAY && !descending && !order.isShuffled && !group && !timeline.held;
  return ifAgreed(
    call,
    applies ? `Start afresh each day, at midnight ${zone.name} (changes the values)` : undefined,
    () => [
      // A group's own cumsum() raises on a column of objects, which a shifted mask is.
      wrapMethod(call, 'groupby(lambda stamp: stamp.date()).transform(lambda day: day.', ')'),
    ],
  );
}
