// A position in a loop over rows that the data moves: where a scan stops, or `i - lag[i]`.
import { amountOf } from '../../amounts';
import { eitherGaps, thinnedGaps } from '../../domain/gaps';
import { weightedSum } from '../../domain/linear';
import { dataDependent, DECLARE } from '../../domain/obstacles';
import { numberOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH, union, withRisks, type Reach } from '../../domain/reach';
import { mapSignals, type Rows } from '../../domain/rows';
import { combine, CONSTANT, gapless, type Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { type Timeline } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import type { Spread } from '../../machine/running';
import { opaque, type Opaque, type Slice, type Table, type Value } from '../../machine/values';
import type { Access } from '../tables/subscripts';
import { edgeGaps, inTableOrder, overWindow, rowsWindow } from '../windows/windows';
import { asRow, isTrueTime, itemOf, rowsAhead } from './row-access';

export interface Roaming extends Spread {
  /** What decides where in that spread it is. */
  readonly decidedBy: Reach;
}

/** Where a position may lie, counted from the loop's own. */
export function roamingOf({ loop }: Context, value: Value | undefined): Roaming | undefined {
  const [origin] = loop?.position.signal.linear?.origins.keys() ?? [];
  if (origin === undefined || (value?.kind !== 'count' && value?.kind !== 'opaque')) return undefined;
  const { meaning, linear } = signalOf(value);
  if (linear?.origins.size !== 1 || linear.origins.get(origin) !== 1) return undefined;
  if (value.kind === 'count') return { first: value.offset, last: value.offset, decidedBy: NO_REACH };
  return meaning?.kind === 'roaming'
    ? { first: meaning.first, last: meaning.last, decidedBy: linear.local }
    : undefined;
}

export function roams(context: Context, value: Value | undefined): boolean {
  return value?.kind === 'opaque' && roamingOf(context, value) !== undefined;
}

/** The loop's position stays an origin of it, so that `j - i` needs only what moved `j`. */
function roaming({ loop }: Context, { first, last, decidedBy }: Roaming): Opaque {
  const parts = [loop?.position.signal ?? CONSTANT, gapless(withRisks(decidedBy, []))];
  return { ...opaque(weightedSum(parts, [1, 1], { meaning: { kind: 'roaming', first, last } })), dimensions: 0 };
}

/** One of two positions. */
export function eitherPosition(context: Context, condition: Reach, a: Value, b: Value): Opaque | undefined {
  const [one, other] = [roamingOf(context, a), roamingOf(context, b)];
  if (!one || !other) return undefined;
  return roaming(context, {
    first: Math.min(one.first, other.first),
    last: Math.max(one.last, other.last),
    decidedBy: union(condition, union(one.decidedBy, other.decidedBy)),
  });
}

/** Widening: a position that one more pass of an inner loop has moved may move any distance that way. */
export function movingOn(context: Context, before: Value | undefined, after: Opaque): Opaque {
  const [old, now] = [roamingOf(context, before), roamingOf(context, after)];
  if (!old || !now) return after;
  const [first, last] = [now.first < old.first ? -Infinity : now.first, now.last > old.last ? Infinity : now.last];
  return roaming(context, { ...now, first, last });
}

/** A position plus or minus a constant, or a number that comes from the data. */
export function movedBy(context: Context, position: Value, sign: 1 | -1, amount: Value): Opaque | undefined {
  const from = roamingOf(context, position);
  if (from === undefined) return undefined;
  const by = sign * (numberOf(amount) ?? NaN);
  if (Number.isSafeInteger(by)) return roaming(context, { ...from, first: from.first + by, last: from.last + by });
  if (amount.kind !== 'opaque' || roams(context, amount)) return undefined;
  const { reach, range, meaning } = signalOf(amount);
  if (meaning || !dependsOnRows(reach)) return undefined;
  const way = range?.negative === 'never' ? sign : 0;
  return roaming(context, {
    first: way > 0 ? from.first : -Infinity,
    last: way < 0 ? from.last : Infinity,
    decidedBy: union(from.decidedBy, reach),
  });
}

/** A value that may come from any row of the spread. */
export function overSpread(context: Context, site: Site, timeline: Timeline, signal: Signal, spread: Spread): Signal {
  const { first, last } = spread;
  const step = { span: site.span, label: 'The position', effect: "is that of a row near the loop's own" };
  const isOpen = inTableOrder(timeline, first === -Infinity, last === Infinity);
  const obstacle = dataDependent(
    site.span,
    "This position can be any number of rows from the loop's own, so no fixed offset covers it.",
    `Stop it after a fixed number of rows, which changes the values. Or ${DECLARE}.`,
    { amount: amountOf('the farthest that the position goes') },
  );
  const counted = rowsWindow(
    timeline,
    Number.isFinite(first) ? first : Math.min(-1, last),
    Number.isFinite(last) ? last : Math.max(1, first),
    step,
  );
  const window = {
    ...counted,
    history: isOpen.history ? obstacle : counted.history,
    future: isOpen.future ? obstacle : counted.future,
  };
  return combine([overWindow(context, timeline, signal, window, step)], {
    gaps: eitherGaps(thinnedGaps(signal.gaps), edgeGaps(timeline)),
  });
}

/** The rows of a table that a key may mean, counted from the loop's own. */
export function spreadOfKey(context: Context, site: Site, rows: Rows, key: Value, access: Access): Roaming | undefined {
  if (key.kind !== 'slice') return placeOf(context, rows, key);
  const [from, to] = boundsOf(context, rows, key, access);
  if (!from || !to || from.first > to.last) return undefined;
  // Where the start falls before the first row, Python counts it from the other end.
  const start = from.first < 0 ? { first: from.first, last: 0 } : undefined;
  const inside = start ? context.unshown(() => overSpread(context, site, rows.timeline, CONSTANT, start)) : CONSTANT;
  return { first: from.first, last: to.last, decidedBy: union(inside.reach, union(from.decidedBy, to.decidedBy)) };
}

/** For a step that takes one row of the spread, and raises if that lies past the last. */
export function reachesFor(
  { loop, raising }: Context,
  site: Site,
  { timeline }: Rows,
  { last, decidedBy }: Roaming,
): void {
  if (last > 0 && last < Infinity) raising.under({ reach: decidedBy }, true, () => loop?.looksUp(site, timeline, last));
}

/** The row at a roaming position. */
export function roamedTo(
  context: Context,
  site: Site,
  table: Table,
  rows: Rows,
  key: Value,
  access: Access,
): Opaque | undefined {
  const spread = roams(context, key) && spreadOfKey(context, site, rows, key, access);
  if (!spread) return undefined;
  reachesFor(context, site, rows, spread);
  const picked = (signal: Signal): Signal =>
    overSpread(context, site, rows.timeline, signal, spread).needing(spread.decidedBy);
  return itemOf(context, table, rows, asRow(rows, mapSignals(rows, picked).columns, picked(CONSTANT)));
}

/** The first row of a slice, and its last. */
function boundsOf(context: Context, rows: Rows, { start, stop, step }: Slice, access: Access): (Roaming | undefined)[] {
  if (!start || !stop || step) return [];
  const [early, late] = [start, stop].map((bound) => rowsLater(context, rows, bound));
  if (early && late)
    return [
      { ...early, first: Math.ceil(early.first), last: Math.ceil(early.last) },
      { ...late, first: Math.floor(late.first), last: Math.floor(late.last) },
    ];
  const to = placeOf(context, rows, unclamped(context, stop, 'back'));
  // At the first row, a stop before the loop's own would be counted from the other end.
  const from = placeOf(context, rows, to && to.first >= 0 ? unclamped(context, start, 'front') : start);
  // A slice by label includes its stop.
  return [from, to && access !== 'label' ? { ...to, first: to.first - 1, last: to.last - 1 } : to];
}

/** For a row at an edge, `max(0, i - 3)` may be either. The end of the table is then no further off than the position. */
function unclamped({ loop }: Context, bound: Value, end: 'front' | 'back'): Value {
  if (bound.kind !== 'choice' || bound.condition !== NO_REACH || loop?.atEdge !== end) return bound;
  const isEnd = (option: Value): boolean =>
    end === 'front' ? (numberOf(option) ?? -1) >= 0 : option.kind === 'count' && option.of === 'length';
  const [only, another] = bound.options.filter((option) => !isEnd(option));
  return only && !another ? only : bound;
}

function placeOf(context: Context, { timeline }: Rows, position: Value): Roaming | undefined {
  const own = roamingOf(context, position);
  const shift = context.loop && rowsAhead(context, timeline, context.loop.position);
  return own && shift !== undefined ? { ...own, first: own.first + shift, last: own.last + shift } : undefined;
}

/** On a grid, a time is so many rows from the loop's own. */
function rowsLater({ loop }: Context, { timeline, labels }: Rows, time: Value): Roaming | undefined {
  const { meaning, reach } = signalOf(time);
  const step = regularStep(timeline);
  const isEven = labels === 'time' && !timeline.descending && !timeline.spacing.unless && !timeline.group;
  if (!step || !isEven || !loop || loop.timeline.id !== timeline.id) return undefined;
  return isTrueTime(meaning) && meaning.kind === 'stamp' && !meaning.isDate
    ? { first: meaning.earliest / step, last: meaning.latest / step, decidedBy: reach }
    : undefined;
}
