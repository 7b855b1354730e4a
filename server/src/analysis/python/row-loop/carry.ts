// What a loop over rows hands from each row to the next, and how far back that makes it remember.
import { counted } from '../../../text/count';
import { DATA_GAPS, NO_GAPS } from '../../domain/gaps';
import { isFlag } from '../../domain/held-as';
import { asOrigin, type Origin } from '../../domain/linear';
import { carriedState, unboundedHistory } from '../../domain/obstacles';
import { dependsOnRows, NO_REACH, obstaclesOf, union, unionOf, withoutObstacles, type Reach } from '../../domain/reach';
import { fullReach } from '../../domain/rows';
import { combine, factorOf, gapless, mayBeUndefined, Signal } from '../../domain/signal';
import type { Timeline } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalAhead } from '../../operations/loops/row-access';
import { accumulatedRows, asTotal } from '../../operations/windows/accumulating';
import { decayWindow, shareLeftOut, weightWithin } from '../../operations/windows/decay';
import { ANY_JUMP, WITH_JUMP } from '../../operations/windows/edges';
import { memoryOf, paceOf, responseOfCoefficients } from '../../operations/windows/filter-design';
import { inTableOrder, overWindow } from '../../operations/windows/windows';
import type { Obstacle } from '../../result';
import { loopPosition } from './counting';
import { startsNear } from './starts';

/** A recurrence that looks further back than this is not solved. */
const MAX_LAG = 32;

/**
 * One variable, list or column that the loop both writes and may read. Until it is solved, reading it gives a marker,
 * so that a pass over the body shows how its new value depends on its old ones.
 */
export class Carry {
  solved: Signal | undefined;
  /** The guards that it was written under, where those are fewer than all the loop's. */
  edge: Reach | undefined;
  mayBeBlank = false;
  mayBeNone = false;
  /** It takes the old value of a variable that starts as None, so it is None on the second row too. */
  isCopy = false;
  /** It is a list that some rows add nothing to. */
  isUnsteady = false;
  /** It keeps old values in a way that is not followed one by one. */
  isMemory = false;
  /** Why it has no number, if it is a running total. */
  total: Obstacle | undefined;
  /** It is a running total from which an old value of its own may be taken away. */
  mayCancel = false;
  /** A row at the front of the loop may start it from a constant. */
  isMadeUp = false;
  /** For a column: what was last written into its first rows. */
  seed: Signal | undefined;
  readonly marker: Obstacle;
  private readonly lags = new Map<number, Origin>();

  constructor(
    private readonly context: Context,
    private readonly site: Site,
    private readonly timeline: Timeline,
    /** What it holds before the first row, where that is known. */
    private readonly start: () => Signal | undefined,
  ) {
    this.marker = unboundedHistory(site.span, `carried ${context.store.tick()}`, '');
  }

  /** Its value as it was left this many rows ago. */
  read(lag: number): Signal {
    const step = { span: this.site.span, label: 'The loop', effect: `uses a value from ${counted(lag, 'row')} above` };
    if (this.solved) return signalAhead(this.context, this.site, this.timeline, this.solved, -lag, step);
    const origin = this.lags.get(lag) ?? { isRunningTotal: false };
    this.lags.set(lag, origin);
    const reach = { ...NO_REACH, history: { ...NO_REACH.history, obstacles: [this.marker] } };
    return asOrigin(Signal.of({ reach, gaps: this.mayBeBlank ? DATA_GAPS : NO_GAPS }), NO_REACH, origin);
  }

  /** Solves it from what one pass left in it, given that this waits on no other carry. */
  solve(left: Signal, edge: Reach, isMarker: (obstacle: Obstacle) => boolean): void {
    const start = this.start();
    if (!obstaclesOf(left.reach).includes(this.marker)) {
      const isMadeUp = this.isMadeUp || (start !== undefined && factorOf(start) !== undefined);
      this.solved = left.needing(union(edge, isMadeUp ? WITH_JUMP : NO_REACH), { term: undefined });
      return;
    }
    const added = withoutObstacles(left.reach, isMarker);
    const fresh = Signal.of({ reach: union(added, edge), gaps: left.gaps });
    const feedback = this.feedback(left);
    // One NaN spoils all the rest, and here it is the run that decides whether there is one.
    const mayBeSpoilt =
      left.gaps.atEdge === 'some runs' || (start && dependsOnRows(start.reach) && mayBeUndefined(start));
    // numpy adds two flags as `or` does.
    const isOfFlags = start !== undefined && (isFlag(start) || isTruth(start));
    if (feedback === undefined || mayBeSpoilt || isOfFlags) return this.remember(fresh);

    const { context, timeline } = this;
    const response = responseOfCoefficients([1], feedback);
    if (response === undefined)
      return this.accumulate(fresh.restated({ heldAs: left.heldAs, range: left.range }), added, feedback);
    // With no readings to outweigh it, what is left of its start is all there is.
    if (!dependsOnRows(added)) return this.remember(fresh);
    context.spend(response.length >> 3);
    const isNear = !this.isMadeUp && startsNear(this.seed ?? start, left, isMarker);
    // A loop's first rows are often its own, so only a value that is known to be made up counts as a jump.
    const taken = gapless(fresh.reach.jump < ANY_JUMP ? NO_REACH : WITH_JUMP);
    const tolerance = shareLeftOut(context, taken, isNear ? { pace: paceOf(response) } : 'a constant');
    const rows = memoryOf(response, tolerance);
    const effect = `carries a value that has ${weightWithin(tolerance)} in the last ${rows} rows`;
    const step = { span: this.site.span, label: 'The loop', effect };
    this.solved = overWindow(
      context,
      timeline,
      fresh,
      decayWindow(context, timeline, fresh, rows, step, tolerance),
      step,
    );
  }

  remember(fresh: Signal): void {
    this.isMemory = true;
    this.giveUp(fresh);
  }

  /** It never forgets what it has taken in. */
  private accumulate(fresh: Signal, added: Reach, feedback: readonly number[]): void {
    const { context, site, timeline } = this;
    // A total of differences, as in a sliding sum, may well forget.
    if (added.history.span > 0 || added.history.obstacles.length > 0 || this.mayCancel) return this.remember(fresh);
    const isPlainSum = feedback.every((weight, lag) => weight === ([1, -1][lag] ?? 0));
    if (isPlainSum && !dependsOnRows(added)) {
      this.solved = fresh.needing(loopPosition(context, site, timeline).reach);
      return;
    }
    const step = { span: site.span, label: 'The loop', effect: 'carries a total from row to row' };
    const summed = asTotal({ name: step.label, site }, fresh, []);
    const total = accumulatedRows(context, step, timeline, summed ?? fresh);
    this.total = obstaclesOf(total.reach).find((obstacle) => !obstaclesOf(fresh.reach).includes(obstacle));
    // One NaN spoils all the rest, so its origin would not cancel.
    const start = this.start();
    const isOfNumbers = start === undefined || factorOf(start) !== undefined || dependsOnRows(start.reach);
    const hasOrigin = summed && isPlainSum && isOfNumbers && !timeline.group && !mayBeUndefined(fresh);
    this.solved = hasOrigin ? asOrigin(total, fullReach(timeline, summed), { isRunningTotal: true }) : total;
  }

  giveUp(fresh: Signal): void {
    const { span } = this.site;
    const reason = 'The loop keeps a value from row to row, and each run starts that value afresh.';
    const obstacle = carriedState(span, reason);
    const step = { span, label: 'The loop', effect: 'keeps a value from row to row' };
    const window = inTableOrder<Obstacle | number>(this.timeline, obstacle, 0);
    this.solved = overWindow(this.context, this.timeline, combine([fresh]), window, step);
  }

  /** The `a` of a linear filter, if the new value is a fixed multiple of each old one plus something fresh. */
  private feedback({ linear }: Signal): number[] | undefined {
    if (linear === undefined || obstaclesOf(linear.local).includes(this.marker)) return undefined;
    const longest = Math.max(...this.lags.keys());
    if (longest > MAX_LAG) return undefined;
    const weightAt = (lag: number): number => {
      const origin = this.lags.get(lag);
      return (origin && linear.origins.get(origin)) ?? 0;
    };
    return [1, ...Array.from({ length: longest }, (_, at) => -weightAt(at + 1))];
  }
}

function isTruth({ meaning }: Signal): boolean {
  return meaning?.kind === 'uniform' && meaning.value.kind === 'constant' && typeof meaning.value.value === 'boolean';
}

/**
 * Solves each carry that waits on no other, from what a pass left in it. Those that the body has `tested` for None go
 * first, since they say how far the edge reaches. Returns whether all were solved already.
 */
export function solveCarries(left: ReadonlyMap<Carry, Signal>, edge: Reach, tested: Reach): boolean {
  const unsolved = [...left].filter(([{ solved }]) => solved === undefined);
  const reachOf = new Map(unsolved.map(([{ marker }, { reach }]) => [marker, reach]));
  const isMarker = (obstacle: Obstacle): boolean => reachOf.has(obstacle);
  const awaitedBy = (reach: Reach): Set<Obstacle> => {
    const markers = new Set(obstaclesOf(reach).filter(isMarker));
    for (const marker of markers)
      for (const next of obstaclesOf(reachOf.get(marker) ?? reach).filter(isMarker)) markers.add(next);
    return markers;
  };
  const urgent = awaitedBy(tested);
  const open = unsolved.filter(([{ marker }]) => urgent.size === 0 || urgent.has(marker));
  const ready = open.filter(([{ marker }, { reach }]) =>
    obstaclesOf(reach).every((obstacle) => obstacle === marker || !isMarker(obstacle)),
  );
  for (const [carry, signal] of ready) {
    if (carry.isUnsteady) carry.giveUp(combine([signal], { reach: withoutObstacles(signal.reach, isMarker) }));
    else carry.solve(signal, carry.edge ?? edge, isMarker);
  }
  // If they wait on each other, each may remember whatever went into those that it waits on.
  for (const [carry, { reach, gaps }] of ready.length > 0 ? [] : open) {
    const awaited = [...awaitedBy(reach)].map((marker) => reachOf.get(marker) ?? reach);
    carry.remember(Signal.of({ reach: withoutObstacles(unionOf([reach, ...awaited]), isMarker), gaps }));
  }
  return unsolved.length === 0;
}

/** A total less an old copy of it is a window. Returns whether any total is newly found to be kept in that way. */
export function doubtTotals(carries: readonly Carry[]): boolean {
  const kept = carries.flatMap(({ isMemory, solved }) => (isMemory && solved ? obstaclesOf(solved.reach) : []));
  const doubted = carries.filter(({ total, mayCancel }) => total && !mayCancel && kept.includes(total));
  for (const carry of doubted) carry.mayCancel = true;
  return doubted.length > 0;
}
