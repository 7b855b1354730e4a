// One row for each bin: which stamps exist, and what each value depends on.
import { holdsGrid } from '../../../time/grid';
import { DAY } from '../../../time/units';
import {
  beyondBins,
  fromStamp,
  labelSlip,
  leastLength,
  mayEndEmpty,
  placeRows,
  stampGrid,
  type Bins,
  type Placing,
} from '../../domain/bins';
import { DATA_GAPS, eitherGaps, mayHaveNoValue, NO_GAPS, thinnedGaps, withEdge, type Gaps } from '../../domain/gaps';
import { heldWith } from '../../domain/held-as';
import { reachOfDifferences } from '../../domain/linear';
import { isOwnStamp, type Meaning } from '../../domain/meaning';
import { dataDependent, DECLARE } from '../../domain/obstacles';
import { TRUE } from '../../domain/plain';
import { NO_REACH, union, type Extent, type Reach, type Window } from '../../domain/reach';
import type { Risk } from '../../domain/risk';
import type { RowSet } from '../../domain/row-set';
import { existenceFor, type Rows } from '../../domain/rows';
import { BLANK, gapless, pastGaps, Signal, uniform } from '../../domain/signal';
import { longestSpan, regularStep } from '../../domain/spacing';
import { IN_ORDER, Timeline, untrimmed, type Edges } from '../../domain/timeline';
import { binsEffect, binsExample } from '../../explain/bin-words';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { SideName, Step } from '../../result';
import { presumedRows } from '../pairing/unsure-pairing';
import { OWN_FUNCTION, PICKS_ONE, type Aggregator, type Statistic } from '../statistics/aggregations';
import { atRisk, conditionsOf, riskOfOutage } from '../trouble/risks';
import { refuse } from '../trouble/unknown';
import { inputStep } from '../windows/windows';
import { placeHeldRows, placeRowsFor } from './part-of-day';

/** On healthy data. With no `max-gap`, only an outage empties a bin of irregular rows. */
export function mayHaveEmptyBins(timeline: Timeline, bins: Bins): boolean {
  const { maxGap, clockChange, cause, madeFrom } = timeline.sorted().spacing;
  const isOwn = timeline.bins?.key === bins.key && Math.abs(timeline.bins.labelShift) < bins.shortest;
  if (isOwn && maxGap === bins.longest) return false;
  if (madeFrom?.timelines.some((source) => mayHaveEmptyBins(source, bins))) return true;
  if (!Number.isFinite(maxGap)) return cause === 'filtered';
  // Rows that follow the local clock stretch and shrink with such bins.
  if (clockChange && bins.clockChange) return maxGap > leastLength({ ...bins, clockChange: 0 });
  return maxGap + clockChange > leastLength(bins);
}

/** Whether healthy data can leave a bin with some values, but fewer than these. */
export function mayHoldFewer(least: number, { spacing, edges }: Timeline, bins: Bins, gaps: Gaps): boolean {
  const longestGap = gaps.kind === 'bounded' ? gaps.longest : spacing.maxGap;
  return least > 1 && (edges.isDated || least * longestGap + spacing.clockChange > leastLength(bins));
}

/** From a bin's stamp to the last row at or before its end, and to the first row at or after its start. */
function toNearestRows(timeline: Timeline, bins: Bins): { history: number; future: number } {
  const { grid, maxGap, clockChange } = timeline.sorted().spacing;
  const { head, tail, step } = placeRows(bins, grid);
  const search = maxGap + clockChange + labelSlip(bins) - (bins.isClosedOnBoth ? 0 : step);
  const shortest = bins.shortest - bins.clockChange;
  const nearest =
    bins.label === 'left'
      ? { history: tail + search - shortest + bins.labelShift, future: head + search - bins.labelShift }
      : { history: tail + search + bins.labelShift, future: head + search - shortest - bins.labelShift };
  if (mayHaveEmptyBins(timeline, bins)) return nearest;
  const held = placeHeldRows(timeline, bins);
  const whole = fromStamp(bins, held.head, held.tail);
  // Rows that start or end at a fixed date may lie anywhere in their first or last bin.
  if (timeline.edges.isDated) return whole;
  return { history: Math.min(nearest.history, whole.history), future: Math.min(nearest.future, whole.future) };
}

function binnedSet(rows: RowSet, edges: Edges, bins: Bins, skips: boolean): RowSet {
  const source = edges.front === 0 && edges.back === 0 ? rows : rows.subset(uniform(TRUE), edges);
  return source.derived('bins', bins.key, bins.label, bins.labelShift, skips, mayEndEmpty(bins));
}

/** The months of a table's quarter hours are the months of the table itself. */
function beforeFinerBins({ id, bins: inner, edges }: Timeline, outer: Bins): RowSet | undefined {
  if (inner === undefined || id.origin.kind !== 'derived' || edges.front !== 0 || edges.back !== 0) return undefined;
  const isEven = inner.edges?.step === inner.longest && inner.clockChange === 0;
  const startAlike = [inner, outer].every(({ closed, isClosedOnBoth }) => closed === 'left' && !isClosedOnBoth);
  const nests =
    isEven && startAlike && inner.label === 'left' && inner.labelShift === 0 && holdsGrid(inner.edges, outer.edges);
  return nests && id === binnedSet(id.origin.of, edges, inner, false) ? id.origin.of : undefined;
}

/** `resample` makes a row for an empty bin, so long as there are rows on both sides of it. `groupby` does not. */
export function binTimeline(context: Context, source: Timeline, bins: Bins, keepsEmpty: boolean, step: Step): Timeline {
  const outer = source.group?.bins;
  const startsAtStamp = bins.label === 'left' && bins.labelShift === 0 && bins.closed === outer?.closed;
  if (
    outer &&
    !(
      startsAtStamp &&
      (bins.key === outer.key || (bins.edges?.step === bins.longest && holdsGrid(bins.edges, outer.edges)))
    )
  )
    refuse(
      step,
      `${step.label} can stamp a bin outside the group that it is drawn in, which windowlint cannot follow.`,
      'Resample the whole table first.',
    );
  const skips = !keepsEmpty && mayHaveEmptyBins(source, bins);
  const { head, tail } = placeRowsFor(source.existence, source, bins);
  const nearest = skips ? fromStamp(bins, head, tail) : toNearestRows(source, bins);
  const reason = `${step.label} writes a value for a bin that the filter left empty only if the run has rows on both sides of it.`;
  const open = dataDependent(
    step.span,
    reason,
    `Before sum(), mean(), min(), max() or count(), which skip blanks, use \`where(condition)\` in place of the filter. Or leave the empty bins out, by grouping on the floored timestamps, as in \`rows.groupby(rows.index.floor('1h'))\`. Otherwise ${DECLARE}.`,
  );
  const { history, future } = source.existence;
  const needed = skips
    ? { ...source.existence, history: beyondBins(history, bins, head), future: beyondBins(future, bins, tail) }
    : source.existence;
  const { maxGap, clockChange, cause, unless } = source.sorted().spacing;
  const outage = outageOf(source, bins, step);
  const [ifEmptied = unless] = conditionsOf(
    outage ? [outage] : [],
    keepsEmpty
      ? `${step.label} makes a row for an empty ${bins.noun} only in a run that has readings on both sides of it, so values there go missing or are wrong.`
      : `${step.label} makes no row for an empty ${bins.noun}, so a later step that counts rows looks back across the whole outage.`,
  );
  const conditions = keepsEmpty && ifEmptied ? [ifEmptied] : [];
  const window = Number.isFinite(nearest.history) ? { ...nearest, conditions } : { history: open, future: open };
  return Timeline.of({
    id: binnedSet(beforeFinerBins(source, bins) ?? source.id, source.edges, bins, skips),
    spacing: {
      grid: stampGrid(bins),
      minGap: bins.shortest,
      maxGap: skips ? (Math.floor((maxGap + clockChange) / bins.shortest) + 1) * bins.longest : bins.longest,
      cause,
      clockChange: bins.clockChange,
      unless: keepsEmpty ? undefined : ifEmptied,
    },
    order: IN_ORDER,
    edges: untrimmed(source.edges),
    existence: drifted(context, context.extend(needed, window, step), bins, step),
    existenceIfFilled: NO_REACH,
    zone: source.zone,
    bins,
    group: source.group,
  });
}

export function drifted(context: Context, reach: Reach, { drift }: Bins, step: Step): Reach {
  return drift ? context.extend(reach, drift, step) : reach;
}

export function binsStep(call: Call, bins: Bins, timeline: Timeline, what: string, rewrites?: Step['rewrites']): Step {
  return call.step(binsEffect(bins), { ...binsExample(what, bins, timeline.zone), ...(rewrites && { rewrites }) });
}

export function binAggregator(context: Context, rows: Rows, bins: Bins, keepsEmpty: boolean, step: Step): Aggregator {
  const source = rows.timeline;
  const { head, tail } = placeRows(bins, source.spacing.grid);
  const rounding = inputStep(context, source);
  const covering = (held: Placing): Record<SideName, number> & { slack: Record<SideName, number> } => ({
    ...fromStamp(bins, held.head, held.tail),
    slack: {
      history: held.head === head ? Math.min(head, rounding) : 0,
      future: held.tail === tail ? Math.min(tail, rounding) : 0,
    },
  });
  const hasEmpty = mayHaveEmptyBins(source, bins);
  const { unless, maxGap } = source.spacing;
  const isUnbroken = !hasEmpty && !source.edges.isDated && !unless && !source.group && Number.isFinite(maxGap);
  /** Its first and last values lie within one gap of the edges. */
  const isFull = ({ gaps }: Signal): boolean => isUnbroken && gaps.kind === 'none';

  const windowFor = (
    signal: Signal,
    { name, leastRows = 1 }: Statistic,
    whole: ReturnType<typeof covering>,
  ): Window => {
    if (!isFull(signal) || leastRows > 1 || (name !== 'first' && name !== 'last')) return whole;
    const side = (name === 'first') === (source.descending && !keepsEmpty) ? 'history' : 'future';
    const nearest = toNearestRows(source, bins)[side];
    return nearest < whole[side] ? { ...whole, [side]: nearest, slack: { ...whole.slack, [side]: 0 } } : whole;
  };
  const through = (reach: Reach, window: Window, held: Placing, isShown: boolean): Reach => {
    const whole = fromStamp(bins, held.head, held.tail);
    // What was confined to the bin costs nothing more only where the window goes right to its edge.
    const startOf = (side: SideName, inset: number): Extent =>
      window[side] === whole[side] ? beyondBins(reach[side], bins, inset) : reach[side];
    const start = { ...reach, history: startOf('history', held.head), future: startOf('future', held.tail) };
    const open = {
      ...window,
      history: bins.drift?.history || window.history,
      future: bins.drift?.future || window.future,
    };
    const result = isShown ? context.window(start, open, step) : context.extend(start, open, step);
    const holdsStamp = bins.label === 'left' && bins.labelShift === 0 && bins.closed === 'left' && !bins.drift;
    return holdsStamp
      ? { ...result, future: { ...result.future, edge: { bins, inset: tail, beyond: start.future } } }
      : result;
  };

  const timeline = binTimeline(context, source, bins, keepsEmpty, step);
  return {
    rows: { ...rows, labels: 'time', levels: undefined, timeline },
    signal: (signal, statistic) => {
      const { ofNoRows, origin, leastRows = 1 } = statistic;
      // `where(night)` leaves blanks, which most statistics pass over.
      const skipsBlanks = ofNoRows !== 'other' && statistic.name !== 'size';
      const held = placeRowsFor(union(signal.reach, source.existence), source, bins, skipsBlanks ? signal : undefined);
      const whole = covering(held);
      const window = windowFor(signal, statistic, whole);
      // A function of the script's own can tell a blank row from a missing one.
      const existence =
        ofNoRows === 'other' || statistic.name === 'size' ? source.existence : existenceFor(source, signal);
      const present = (reach: Reach): Reach => union(reach, existence);
      const { linear, gaps } = signal;
      // Healthy readings at no fixed rate are taken to give each bin two rows, but no more.
      const mayBeTooFew =
        (Number.isFinite(maxGap) || hasEmpty || leastRows > 2) && mayHoldFewer(leastRows, source, bins, gaps);
      const reach = through(
        present(origin === 'ignored' ? reachOfDifferences(signal) : signal.reach),
        window,
        held,
        true,
      );
      // The first row is one gap from the start at most. A run must read that gap to tell that it is the first.
      const isFirst =
        (statistic.name === 'min' || (statistic.name === 'first' && !source.descending)) && isOwnStamp(signal.meaning);
      const toFirst =
        isFirst && isFull(signal) && bins.label === 'left'
          ? head + longestSpan(source, 1) + labelSlip(bins) - bins.labelShift
          : Infinity;
      const meaning = stampInBin(
        signal.meaning,
        statistic,
        { ...whole, future: Math.min(whole.future, toFirst) },
        source,
      );
      if (ofNoRows && leastRows === 1 && statistic !== OWN_FUNCTION) {
        const ifAbsent = ofNoRows === 'no-sum' && signal.ifAbsent !== undefined && !signal.ifAbsent ? 0 : undefined;
        const { blanking = () => [] } = statistic;
        const ifEmpty = ofNoRows === 'no-sum' ? { blanking } : ofNoRows === 'no-count' ? ofNoRows : undefined;
        return gapless(pastGaps(reach), { ifEmpty, ifAbsent });
      }
      const result = Signal.of({
        reach,
        heldAs:
          PICKS_ONE.has(statistic.name) && keepsEmpty && (hasEmpty || mayEndEmpty(bins))
            ? heldWith(signal, BLANK)
            : undefined,
        gaps: withEdge(
          eitherGaps(
            gapsOfBins(source, timeline, bins, skipsBlanks ? gaps : thinnedGaps(gaps), keepsEmpty),
            mayBeTooFew ? DATA_GAPS : NO_GAPS,
          ),
          leastRows > 1 || mayHaveNoValue(gaps) || mayEndEmpty(bins) ? 'some runs' : undefined,
        ),
        ifEmpty: !ofNoRows && window === whole ? 'blank' : undefined,
        linear:
          linear && origin === 'kept'
            ? { ...linear, local: through(present(linear.local), window, held, false) }
            : undefined,
        meaning,
      });
      return atRisk(result, keepsEmpty || leastRows > 1 ? outageOf(source, bins, step, leastRows) : undefined);
    },
  };
}

function gapsOfBins(source: Timeline, result: Timeline, bins: Bins, gaps: Gaps, keepsEmpty: boolean): Gaps {
  const hasWholeBins = !source.edges.isDated && source.spacing.cause !== 'filtered';
  const own =
    gaps.kind === 'bounded' && hasWholeBins && gaps.longest <= leastLength(bins) ? NO_GAPS : thinnedGaps(gaps);
  if (!keepsEmpty || own.kind === 'data') return own;
  if (!mayHaveEmptyBins(source, bins)) return own;
  if (own.kind !== 'none' || !Number.isFinite(source.spacing.maxGap)) return DATA_GAPS;
  const longest = Math.ceil((source.spacing.maxGap + source.spacing.clockChange) / bins.shortest) * bins.longest;
  const pattern = source.id.derived('filled', regularStep(source), bins.key);
  // pandas can add an empty day or month at an end.
  return { kind: 'bounded', longest, pattern, inside: bins.longest < DAY && !source.group ? result : undefined };
}

function stampInBin(
  meaning: Meaning | undefined,
  { name, origin }: Statistic,
  whole: Record<'history' | 'future', number>,
  { zone }: Timeline,
): Meaning | undefined {
  const range = { earliest: -whole.history, latest: whole.future };
  if (name === 'idxmax' || name === 'idxmin') return { kind: 'stamp', ...range, zone };
  if (meaning?.kind !== 'stamp' || origin !== 'kept') return undefined;
  return { ...meaning, earliest: meaning.earliest + range.earliest, latest: meaning.latest + range.latest };
}

/** The trouble that empties a bin, where healthy data fills them all. */
export function outageOf(source: Timeline, bins: Bins, step: Step, least = 1): Risk | undefined {
  const { maxGap, unless } = source.sorted().spacing;
  const isKnown = Number.isFinite(maxGap) && unless === undefined;
  if (isKnown || mayHaveEmptyBins(source, bins)) return undefined;
  const empty = `${/^(?:hour|8|1[18]\D)/.test(bins.noun) ? 'an' : 'a'} ${bins.noun}`;
  const outage = riskOfOutage(step, `${empty} has ${least > 1 ? `fewer than ${least} readings` : 'no reading'}`);
  if (!source.isUnsure || presumedRows(source).some((rows) => outageOf(rows, bins, step))) return outage;
  const advice = 'Put its result back on the rows of its input with reindex(), so that no row is lost.';
  return {
    ...outage,
    kind: 'other',
    unless: `the call with your comment leaves ${empty} with no row`,
    advice,
    settings: undefined,
  };
}
