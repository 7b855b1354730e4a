import type { CallNode } from '../../syntax/tree';
import type { Span } from '../../text/span';
import { greatestDivisor, gridOf, holdsGrid, modulo, type Grid } from '../../time/grid';
import { DAY } from '../../time/units';
import type { SideName, Step } from '../result';
import { extendSide, type Extent, type Reach, type Window } from './reach';

/** A division of time into consecutive periods, and the stamp that each gets. */
export interface Bins {
  /** Equal for bins with the same edges, whatever their labels. */
  readonly key: string;
  /** `hour`, `month`, or `15min bin`. */
  readonly noun: string;
  /** For single periods of the calendar with their usual edges, pandas' name for their starts, such as `MS`. */
  readonly unit?: string | undefined;
  readonly shortest: number;
  readonly longest: number;
  /** How much a clock change can stretch or shrink any number of them. */
  readonly clockChange: number;
  /** Holds every edge. Bins that drift have none. */
  readonly edges: Grid | undefined;
  /** The time of one edge by the local clock, for examples. */
  readonly localPhase?: number | undefined;
  readonly closed: 'left' | 'right';
  readonly isClosedOnBoth?: boolean;
  readonly label: 'left' | 'right';
  /** The call whose `label` argument picks the edge, if one does. */
  readonly labelledBy?: { readonly span: Span; readonly node?: CallNode } | undefined;
  /** The stamp's distance after the labelled edge: minus a day for `ME`, whose bin runs on to midnight. */
  readonly labelShift: number;
  /** When the clocks go back, the stamp may be the other of two equal local times, and so lie past the bin's rows. */
  readonly mayMistakeHour?: boolean | undefined;
  /** On the side that the edges move with, the reason that they do. */
  readonly drift?: Window;
}

/** Where rows can lie in a bin. */
export interface Placing {
  /** The least time from the bin's start to a row in it. */
  readonly head: number;
  /** The least time from a row to the bin's end. */
  readonly tail: number;
  /** Rows lie a multiple of this from those two. It is 0 for rows on no grid. */
  readonly step: number;
}

export function placeRows(bins: Bins, rows: Grid | undefined): Placing {
  if (rows === undefined || bins.edges === undefined) return { head: 0, tail: 0, step: 0 };
  const step = greatestDivisor(rows.step, bins.edges.step);
  const past = modulo(rows.phase - bins.edges.phase, step);
  const head = past === 0 && bins.closed === 'right' ? step : past;
  return { head, tail: past === 0 && bins.isClosedOnBoth ? 0 : step - head, step };
}

/** From a bin's stamp to the times in it that lie between `head` after its start and `tail` before its end. */
export function fromStamp(bins: Bins, head: number, tail: number): Record<SideName, number> {
  const length = bins.longest + bins.clockChange;
  return bins.label === 'left'
    ? { history: bins.labelShift - head + labelSlip(bins), future: length - tail - bins.labelShift }
    : { history: length - head + bins.labelShift, future: labelSlip(bins) - tail - bins.labelShift };
}

/** The clocks can change between a stamp and the edge that it is counted from: a week's last day can have 25 hours. */
export function labelSlip({ labelShift, clockChange, mayMistakeHour }: Bins): number {
  return labelShift === 0 && !mayMistakeHour ? 0 : clockChange;
}

/**
 * How short one can be when the clocks go forward. A bin that they skip altogether gets no row.
 * The rows on both edges of a rounded bin may go to its neighbours.
 */
export function leastLength({ shortest, clockChange, isClosedOnBoth }: Bins): number {
  return (shortest > clockChange ? shortest - clockChange : shortest) - (isClosedOnBoth ? 1 : 0);
}

/** With an edge inside the hour that the clocks repeat, a bin's rows come in two pieces, with another's between. */
export function mayInterleave({ shortest, clockChange, localPhase = 0 }: Bins): boolean {
  return clockChange > 0 && (shortest % clockChange !== 0 || localPhase % clockChange !== 0);
}

export function stampGrid({ edges, labelShift }: Bins): Grid | undefined {
  return edges && gridOf(edges.step, edges.phase + labelShift);
}

/** What an extent adds beyond the edge of these bins: less than all of it, if it was confined to a bin inside them. */
export function beyondBins(extent: Extent, outer: Bins, inset: number): Extent {
  const inner = extent.edge?.bins;
  if (extent.edge === undefined || inner === undefined || inset > extent.edge.inset) return extent;
  const isEven =
    inner.edges?.step === inner.longest && inner.clockChange === 0 && !inner.isClosedOnBoth && !outer.isClosedOnBoth;
  const nests =
    inner.key === outer.key || (isEven && inner.closed === outer.closed && holdsGrid(inner.edges, outer.edges));
  return nests ? extent.edge.beyond : extent;
}

/**
 * Months differ in length, but a month's rows have always ended when the next begins. So a value that was confined to its
 * bin, and is now stamped `pastEnd` after that bin's end, needs less future than `moved` has from the shortest month.
 */
export function movedPastBin(before: Reach, moved: Reach, bins: Bins | undefined, pastEnd: number, step: Step): Reach {
  const { edge } = before.future;
  if (edge === undefined || edge.bins.key !== bins?.key) return moved;
  const beyond = extendSide(edge.beyond, { history: 0, future: -pastEnd }, 'future', step);
  return { ...moved, future: { ...beyond, obstacles: moved.future.obstacles } };
}

/** pandas may draw one more of these at either end of a run, with nothing in it. */
export function mayEndEmpty({ closed, shortest, labelledBy }: Bins): boolean {
  return closed === 'right' && shortest >= DAY && labelledBy !== undefined;
}
