// Which rows the result of an unknown call stands for. If it is as long as an operand, it has that operand's.
import { union } from '../domain/reach';
import type { Rows } from '../domain/rows';
import { mapReach, oneOf } from '../domain/signal';
import { isShifted, movedKey, rowsTrimmed, unmoved, type Timeline } from '../domain/timeline';
import type { Site } from '../machine/call';
import type { Context } from '../machine/context';
import { byLabel, byPosition, type Placement } from './alignment';
import { refuse } from './unknown';

/** The call was given only arrays, so it had no stamps to put on its result. */
export function hasNoStamps({ timeline }: Rows): boolean {
  return timeline.spacing === 'unsure' && timeline.madeFrom?.areBare === true;
}

/** What the rows would be by now, had the call kept those of each operand. Known rows are just themselves. */
export function presumedRows(timeline: Timeline): readonly Timeline[] {
  if (timeline.spacing !== 'unsure') return [timeline];
  const { descending, trim, existence } = timeline;
  const { by } = unmoved(timeline);
  return (timeline.madeFrom?.timelines ?? []).map((operand) => {
    const source = timeline.sorted ? operand : (operand.sorted ?? operand);
    const { front, back } = source.trim;
    const [above, below] = source.descending === descending ? [front, back] : [back, front];
    const before = unmoved(source);
    const key = by === 0 ? source.key : movedKey({ ...source, key: before.key }, before.by + by, before.by + by);
    return { ...source, key, descending, existence, trim: { front: above + trim.front, back: below + trim.back } };
  });
}

function presumedPairings(context: Context, site: Site, from: Timeline, to: Timeline): Placement[] {
  return presumedRows(from).flatMap((source) =>
    presumedRows(to)
      .filter((target) => unmoved(source).key === unmoved(target).key)
      .map((target) =>
        // Where the call has changed the number of rows, its declaration says where each value belongs.
        rowsTrimmed(source) === rowsTrimmed(target)
          ? byPosition(context, site, source, target)
          : byPosition(context, site, { ...source, trim: target.trim }, target),
      ),
  );
}

/** Rows that are like no operand's are taken to be the result's own, since they are as many. */
export function byUnsurePosition(context: Context, site: Site, from: Timeline, to: Timeline): Placement {
  if (from.bins && to.bins && (from.bins.label !== to.bins.label || from.bins.labelShift !== to.bins.labelShift))
    refuse(site, 'Values are paired by position here with rows that may not be their own.');
  const pairings = presumedPairings(context, site, from, to);
  return (signal) => {
    const own = { ...signal, ...mapReach(signal, (reach) => union(reach, from.existence)), meaning: undefined };
    const [first = own, ...others] = pairings.map((pair) => pair(own));
    return others.length > 0 ? oneOf([first, ...others]) : first;
  };
}

/** A call that is given a Series may return one, which pandas matches by label, or an array, which it does not. */
export function isMatchingInDoubt(from: Timeline, to: Timeline): boolean {
  if (from.spacing !== 'unsure' && to.spacing !== 'unsure') return false;
  return (
    from.key !== to.key &&
    presumedRows(from).some((source) => presumedRows(to).some((target) => isShifted(source, target)))
  );
}

export function byLabelOrPosition(
  context: Context,
  site: Site,
  from: Timeline,
  to: Timeline,
  keepsAll = false,
): Placement {
  const labelled = byLabel(from, to, keepsAll);
  if (!isMatchingInDoubt(from, to)) return labelled;
  const paired = byUnsurePosition(context, site, from, to);
  return (signal) => oneOf([labelled(signal), paired(signal)]);
}
