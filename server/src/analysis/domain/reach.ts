import { longestOf, plus } from '../amounts';
import type { Amount, Condition, Obstacle, SideName, Step } from '../result';
import type { Bins } from './bins';
import { mergeRisks, onOtherRows, type Risk } from './risk';

/** The input time that a value depends on, relative to its stamp. */
export interface Reach {
  readonly history: Extent;
  readonly future: Extent;
  readonly lineage: Lineage | undefined;
  /** The kinds of trouble in which it reaches further than this. */
  readonly conditions: readonly Condition[];
  /** The ways in which it can be NaN or infinite. They pass to all that is made of it, until the script rules them out. */
  readonly risks: readonly Risk[];
  /** A type such as `Float64` went into it, in which a comparison with a gap is a gap, and not false. */
  readonly isNullable: boolean;
  /** A type such as `uint8` went into it, in which everyday arithmetic wraps round. */
  readonly mayWrap: boolean;
  /** How many times its usual swing a value at the edge of a run can be off. A decaying filter has to forget that. */
  readonly jump: number;
  /** The same, once something stands in for the blanks there. */
  readonly jumpIfFilled: number;
}

/** One side of a reach. */
export interface Extent {
  /** Exact on the grid, and negative where the dependency stops short of the stamp. */
  readonly span: number;
  readonly approximate: boolean;
  /** What to add if a later step magnifies what a decaying filter leaves out, and which filter that is. */
  readonly fade?: { readonly span: number; readonly unit: number; readonly step: Step } | undefined;
  /** The steps of the longest chain, last first. */
  readonly trail: Trail | undefined;
  readonly obstacles: readonly Obstacle[];
  /** What each chain through an obstacle comes to. */
  readonly open: readonly Amount[];
  /** A second bound, tighter for most rows: `beyond` past the outermost row of the stamp's bin, `inset` from its edge. */
  readonly edge: { readonly bins: Bins; readonly inset: number; readonly beyond: Extent } | undefined;
}

export interface Trail {
  readonly step: Step;
  readonly span: number;
  /** What a person would add when stating the span: the 5min that turns 55min into 1h. */
  readonly slack: number;
  readonly previous: Trail | undefined;
}

/** Every step that went into a value, on any chain. */
export interface Lineage {
  readonly step?: Step;
  readonly first: Lineage | undefined;
  readonly second?: Lineage;
}

/** What one step adds to each side: a signed duration, or the reason that there is none. */
export interface Window {
  readonly history: number | Obstacle;
  readonly future: number | Obstacle;
  readonly slack?: Readonly<Record<SideName, number>>;
  readonly approximate?: boolean;
  /** The share of itself that an approximate window grows by if a later step magnifies what it leaves out. */
  readonly growth?: number | undefined;
  /** It grows by whole steps of this length. */
  readonly unit?: number | undefined;
  readonly conditions?: readonly Condition[] | undefined;
}

/** More obstacles or conditions than this tell the author nothing new, and would make long scripts quadratic. */
const MAX_REPORTS = 16;

/** Half as much again leaves out a thirtieth as much, at the default tolerance. */
export const USUAL_GROWTH = 0.5;

const NO_AMOUNT: Amount = { span: 0, counts: {} };

function plainReach(span: number): Reach {
  const extent = { span, approximate: false, trail: undefined, obstacles: [], open: [], edge: undefined };
  return {
    history: extent,
    future: extent,
    lineage: undefined,
    conditions: [],
    risks: [],
    isNullable: false,
    mayWrap: false,
    jump: 1,
    jumpIfFilled: 1,
  };
}

/** A constant depends on no row at all. */
export const NO_REACH = plainReach(-Infinity);
export const OWN_ROW = plainReach(0);

export function dependsOnRows(reach: Reach): boolean {
  return reach.history.span > -Infinity || reach.future.span > -Infinity;
}

export function obstaclesOf(reach: Reach): readonly Obstacle[] {
  return merge(reach.history.obstacles, reach.future.obstacles);
}

/** Parallel dependencies take the maximum. */
export function union(a: Reach, b: Reach): Reach {
  if (a === b || b === NO_REACH) return a;
  if (a === NO_REACH) return b;
  const history = unionOfExtents(a.history, b.history);
  const future = unionOfExtents(a.future, b.future);
  const both = a.lineage && b.lineage && a.lineage !== b.lineage;
  const lineage = both ? { first: a.lineage, second: b.lineage } : (a.lineage ?? b.lineage);
  const conditions = merge(a.conditions, b.conditions);
  const risks = mergeRisks(a.risks, b.risks);
  const isNullable = a.isNullable || b.isNullable;
  const mayWrap = a.mayWrap || b.mayWrap;
  const hasSameSides = history === a.history && future === a.future && lineage === a.lineage;
  const jump = Math.max(a.jump, b.jump);
  const jumpIfFilled = Math.max(a.jumpIfFilled, b.jumpIfFilled);
  const hasSameEdge = jump === a.jump && jumpIfFilled === a.jumpIfFilled;
  const hasSameTypes = isNullable === a.isNullable && mayWrap === a.mayWrap;
  if (hasSameSides && hasSameEdge && hasSameTypes && conditions === a.conditions && risks === a.risks) return a;
  return { history, future, lineage, conditions, risks, isNullable, mayWrap, jump, jumpIfFilled };
}

export function unionOf(reaches: Iterable<Reach>): Reach {
  let result = NO_REACH;
  for (const reach of reaches) result = union(result, reach);
  return result;
}

function unionOfExtents(a: Extent, b: Extent): Extent {
  if (a === b) return a;
  const longer = b.span > a.span || (b.span === a.span && isRounder(b, a)) ? b : a;
  const approximate = a.approximate || b.approximate;
  const obstacles = merge(a.obstacles, b.obstacles);
  const bins = longer.edge?.bins;
  const inset = Math.min(a.edge?.inset ?? Infinity, b.edge?.inset ?? Infinity);
  const edge = bins && { bins, inset, beyond: unionOfExtents(beyondEdge(a, bins), beyondEdge(b, bins)) };
  const shorter = longer === a ? b : a;
  const open = shorter.open.length === 0 ? longer.open : longestOf([...a.open, ...b.open]);
  const beyond = shorter.span + (shorter.fade?.span ?? 0) - longer.span;
  const fade = shorter.fade && beyond > (longer.fade?.span ?? 0) ? { ...shorter.fade, span: beyond } : longer.fade;
  const isAsExact = approximate === longer.approximate && fade === longer.fade;
  if (!edge && isAsExact && obstacles.length === longer.obstacles.length && open === longer.open) return longer;
  return { span: longer.span, trail: longer.trail, approximate, fade, obstacles, open, edge };
}

function isRounder(a: Extent, b: Extent): boolean {
  return (a.trail?.slack ?? 0) > (b.trail?.slack ?? 0);
}

function beyondEdge(extent: Extent, bins: Bins): Extent {
  return extent.edge?.bins.key === bins.key ? extent.edge.beyond : extent;
}

function merge<T extends Obstacle | Condition>(a: readonly T[], b: readonly T[]): readonly T[] {
  if (a === b || b.length === 0) return a;
  if (a.length === 0) return b;
  const merged = [...a];
  for (const added of b) {
    const isFull = merged.length >= MAX_REPORTS && merged.some(({ kind }) => kind === added.kind);
    const isListed = merged.some(({ span, reason }) => span.start === added.span.start && reason === added.reason);
    if (!isFull && !isListed) merged.push(added);
  }
  return merged.length === a.length ? a : merged;
}

/** Chained windows add. */
export function extend(reach: Reach, window: Window, step: Step): Reach {
  return {
    history: extendSide(reach.history, window, 'history', step),
    future: extendSide(reach.future, window, 'future', step),
    lineage: { step, first: reach.lineage },
    conditions: merge(reach.conditions, window.conditions ?? []),
    risks: window.history === 0 && window.future === 0 ? reach.risks : onOtherRows(reach.risks),
    isNullable: reach.isNullable,
    mayWrap: reach.mayWrap,
    jump: reach.jump,
    jumpIfFilled: reach.jumpIfFilled,
  };
}

/** The reach of a value in which what its decaying filters leave out may have been magnified. */
export function magnified(reach: Reach, times = 1): Reach {
  const longer = (side: SideName): Extent => {
    const { fade } = reach[side];
    if (fade === undefined) return reach[side];
    const { span, label } = fade.step;
    const step = { span, label, effect: 'needs this much more, since later steps can magnify what it leaves out' };
    const added = Math.ceil((times * fade.span) / fade.unit) * fade.unit;
    return { ...extendSide(reach[side], { history: added, future: added }, side, step), fade: undefined };
  };
  return isApproximate(reach) ? { ...reach, history: longer('history'), future: longer('future') } : reach;
}

/** The same reach, which holds only while none of these comes about. */
export function unless(reach: Reach, added: readonly Condition[]): Reach {
  const conditions = merge(reach.conditions, added);
  return conditions === reach.conditions ? reach : { ...reach, conditions };
}

export function extendSide(extent: Extent, window: Window, side: SideName, step: Step): Extent {
  const added = window[side];
  if (added === 0) return extent;
  if (typeof added !== 'number') {
    return {
      ...extent,
      obstacles: merge(extent.obstacles, [added]),
      open: chainsOf(extent).map((chain) => plus(chain, added.amount ?? NO_AMOUNT)),
      edge: undefined,
    };
  }
  return {
    span: extent.span + added,
    fade: window.approximate && added > 0 ? fadeAfter(extent, added, window, step) : extent.fade,
    approximate: extent.approximate || (window.approximate === true && added > 0),
    trail: { step, span: added, slack: window.slack?.[side] ?? 0, previous: extent.trail },
    obstacles: extent.obstacles,
    open: extent.open.map((chain) => ({ ...chain, span: chain.span + added })),
    edge: added < 0 ? extent.edge : undefined,
  };
}

/** Filters in a row forget at the same time, though their windows are added. So each gives the other time to spare. */
function fadeAfter({ fade }: Extent, added: number, window: Window, step: Step): Extent['fade'] {
  const { growth = USUAL_GROWTH, unit = added / 2 } = window;
  const earlier = fade?.span ?? 0;
  const [own, left] = [added * growth - 1.5 * earlier, earlier - added * Math.max(0, 1 - growth)];
  if (fade && left > Math.max(0, own)) return { ...fade, span: left };
  return own > 0 ? { span: own, unit, step } : undefined;
}

/** Every chain that may be the longest. */
export function chainsOf({ open, span }: Extent): readonly Amount[] {
  return longestOf([...open, { span: span === -Infinity ? 0 : span, counts: {} }]);
}

export function withoutObstacles(reach: Reach, drop: (obstacle: Obstacle) => boolean): Reach {
  if (!obstaclesOf(reach).some(drop)) return reach;
  const clear = (extent: Extent): Extent => ({
    ...extent,
    obstacles: extent.obstacles.filter((obstacle) => !drop(obstacle)),
    edge: undefined,
  });
  return { ...reach, history: clear(reach.history), future: clear(reach.future) };
}

export function stepsOf(reach: Reach): Set<Step> {
  const steps = new Set<Step>();
  const seen = new Set(reach.lineage ? [reach.lineage] : []);
  for (const { step, first, second } of seen) {
    if (step) steps.add(step);
    if (first) seen.add(first);
    if (second) seen.add(second);
  }
  return steps;
}

export function withRisks(reach: Reach, risks: readonly Risk[]): Reach {
  return risks.length === 0 && reach.risks.length === 0 ? reach : { ...reach, risks };
}

export function isApproximate({ history, future }: Reach): boolean {
  return history.approximate || future.approximate;
}
