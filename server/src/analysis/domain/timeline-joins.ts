import { commonGrid } from '../../time/grid';
import { mayLackRows } from './counts';
import { union } from './reach';
import { RowSet } from './row-set';
import { pickedSpacing } from './spacing';
import { covers, hasSameOrder, hasSameTrim, holdsAll, isRising, Timeline, type Order } from './timeline';

/** The rows that are in either. */
export function outerJoin(first: Timeline, second: Timeline): Timeline {
  if (first === second) return first;
  const [a, b] = [first.sorted(), second.sorted()];
  const wider = a.id === b.id ? (a.group ? b : a) : covers(a, b) ? a : covers(b, a) ? b : undefined;
  const order = orderOfUnion(first, second);
  // Rows from elsewhere may run on past its ends, so its rows no longer pair by position.
  const isWhole =
    a.id === b.id
      ? holdsAll(a, b) || holdsAll(b, a)
      : wider && !order.isShuffled && order.repeats === 'none' && holdsAll(wider, wider === a ? b : a);
  // Rows that start or stop at a date bound no gap beyond it.
  const [denser] = [a, b].filter(({ edges }) => !edges.isDated).toSorted((x, y) => x.spacing.maxGap - y.spacing.maxGap);
  const grid = commonGrid(a.spacing.grid, b.spacing.grid);
  const spacing = denser?.spacing ?? pickedSpacing(a.spacing);
  const minGap = order.repeats === 'none' ? (grid?.step ?? 0) : 0;
  return Timeline.of({
    id: wider && isWhole ? wider.id : RowSet.union([a.id, b.id]),
    spacing:
      wider && wider.order.repeats === order.repeats ? wider.spacing : { ...spacing, grid, minGap, cycle: undefined },
    order,
    edges: {
      front: Math.min(a.edges.front, b.edges.front),
      back: Math.min(a.edges.back, b.edges.back),
      isDated: wider ? wider.edges.isDated : a.edges.isDated || b.edges.isDated,
      mayBeEmpty: wider && isWhole ? wider.edges.mayBeEmpty : mayLackRows(a) && mayLackRows(b),
      fixedLength: a.id === b.id ? a.edges.fixedLength : undefined,
    },
    existence: union(a.existence, b.existence),
    existenceIfFilled: union(a.existenceIfFilled, b.existenceIfFilled),
    zone: (wider ?? a).zone,
    held: a.held ?? b.held,
    bins: wider?.bins,
    group: a.group === b.group ? a.group : undefined,
  });
}

/** pandas sorts the union of two indexes, unless they are equal or one is empty. */
function orderOfUnion(a: Timeline, b: Timeline): Order {
  const rising = [a, b].filter(isRising);
  const isSorted = rising.length === 2 || rising.some((one) => !mayLackRows(one));
  const descending = a.descending && hasSameOrder(a, b) && !a.order.isShuffled && !b.order.isShuffled;
  const { repeats } = (a.order.repeats === 'none' ? b : a).order;
  return { descending, isShuffled: !isSorted && !descending, repeats, ties: a.order.ties ?? b.order.ties };
}

/** The rows that are in both. */
export function innerJoin(a: Timeline, b: Timeline): Timeline {
  if (a === b) return a;
  if (a.id === b.id && hasSameTrim(a, b)) return a.restated({ existence: union(a.existence, b.existence) });
  const narrower = covers(b, a) ? a : covers(a, b) ? b : undefined;
  const [own, other] = narrower === b ? [b, a] : [a, b];
  const id = own.id.intersection(other.id);
  const kept = narrower
    ? own.subset(id, other.existence, (spacing) => spacing)
    : own.subset(id, other.existence, pickedSpacing, { mayBeEmpty: true });
  return kept.restated({ order: a.order });
}

/** The rows of one or the other, when it is not known which. */
export function eitherTimeline(a: Timeline, b: Timeline): Timeline {
  const joined = outerJoin(a, b);
  const isAlike = a.id === b.id && hasSameTrim(a, b);
  const [one, other] = [a.spacing, b.spacing];
  const { maxGap, cause } =
    one.maxGap > other.maxGap || (one.maxGap === other.maxGap && other.cause !== 'filtered') ? one : other;
  const clockChange = Math.max(one.clockChange, other.clockChange);
  return Timeline.of({
    id: isAlike ? a.id : RowSet.fresh(),
    spacing: { ...joined.spacing, maxGap, cause, clockChange, cycle: undefined, unless: one.unless ?? other.unless },
    order: {
      ...joined.order,
      descending: a.descending && b.descending,
      isShuffled: a.descending !== b.descending || a.order.isShuffled || b.order.isShuffled,
    },
    edges: {
      ...joined.edges,
      // Padding that only one of them has cannot be cut off for nothing.
      front: isAlike ? a.edges.front : Math.max(0, joined.edges.front),
      back: isAlike ? a.edges.back : Math.max(0, joined.edges.back),
      isDated: a.edges.isDated || b.edges.isDated,
      mayBeEmpty: [a, b].some((one) => (isAlike ? one.edges.mayBeEmpty : mayLackRows(one))),
    },
    existence: joined.existence,
    existenceIfFilled: joined.existenceIfFilled,
    zone: joined.zone,
    held: joined.held,
    bins: isAlike ? joined.bins : undefined,
    group: joined.group,
  });
}
