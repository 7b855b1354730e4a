// One row for each bin: which stamps exist, and what each value depends on.
import { beyondBins, fromStamp, labelSlip, placeRows, stampGrid, type Bins, type Placing } from '../domain/bins';
import { dataDependent, DECLARE } from '../domain/obstacles';
import { NO_REACH, type Extent, type Reach, type Window } from '../domain/reach';
import { fullReach, type Rows } from '../domain/rows';
import {
  DATA_GAPS,
  eitherGaps,
  filledGaps,
  NO_GAPS,
  POSSIBLE_GAPS,
  reachOfDifferences,
  thinnedGaps,
  type Gaps,
  type Meaning,
  type Signal,
} from '../domain/signal';
import { regularStep, UNTRIMMED, type Timeline } from '../domain/timeline';
import { binsEffect, binsExample } from '../explain/bin-words';
import type { Call } from '../machine/call';
import type { Context } from '../machine/context';
import type { SideName, Step } from '../result';
import type { Aggregator, Statistic } from './aggregations';
import { inputStep } from './windows';

/** Assumed about Stream: no bin is empty, unless `max-gap` or a filter says that it can be. */
function mayHaveEmptyBins(timeline: Timeline, bins: Bins): boolean {
  if (timeline.bins?.key === bins.key && timeline.maxGap === bins.longest) return false;
  if (timeline.madeFrom?.timelines.some((source) => mayHaveEmptyBins(source, bins))) return true;
  if (!Number.isFinite(timeline.maxGap)) return timeline.spacing === 'filtered';
  if (bins.isClosedOnBoth && timeline.maxGap === bins.shortest) return true;
  return timeline.maxGap + (bins.clockChange ? 0 : timeline.clockChange) > bins.shortest;
}

/** Rows that the clock picks, such as those of the night, may fill only part of each bin. */
function placeHeldRows({ cycle, grid, clockChange }: Timeline, bins: Bins): Placing {
  const placing = placeRows(bins, grid);
  const { longest, edges } = bins;
  const isEven = edges?.step === longest && clockChange === 0 && bins.closed === 'left' && !bins.isClosedOnBoth;
  if (!cycle?.holds || !isEven || cycle.period !== longest || cycle.step !== placing.step) return placing;
  const offsets = Array.from({ length: longest / cycle.step }, (_, at) => placing.head + at * cycle.step);
  const held = offsets.filter((offset) => cycle.holds?.(edges.phase + offset));
  return { ...placing, head: held[0] ?? placing.head, tail: longest - (held.at(-1) ?? longest - placing.tail) };
}

/** From a bin's stamp to the last row at or before its end, and to the first row at or after its start. */
function toNearestRows(timeline: Timeline, bins: Bins): { history: number; future: number } {
  const { head, tail, step } = placeRows(bins, timeline.grid);
  const search = timeline.maxGap + timeline.clockChange + labelSlip(bins) - (bins.isClosedOnBoth ? 0 : step);
  const shortest = bins.shortest - bins.clockChange;
  const nearest =
    bins.label === 'left'
      ? { history: tail + search - shortest + bins.labelShift, future: head + search - bins.labelShift }
      : { history: tail + search + bins.labelShift, future: head + search - shortest - bins.labelShift };
  if (mayHaveEmptyBins(timeline, bins)) return nearest;
  const held = placeHeldRows(timeline, bins);
  const whole = fromStamp(bins, held.head, held.tail);
  return { history: Math.min(nearest.history, whole.history), future: Math.min(nearest.future, whole.future) };
}

/** `resample` makes a row for an empty bin, so long as there are rows on both sides of it. `groupby` does not. */
export function binTimeline(context: Context, source: Timeline, bins: Bins, keepsEmpty: boolean, step: Step): Timeline {
  const skips = !keepsEmpty && mayHaveEmptyBins(source, bins);
  const { head, tail } = placeRows(bins, source.grid);
  const nearest = skips ? fromStamp(bins, head, tail) : toNearestRows(source, bins);
  const reason = `${step.label} writes a value for a bin that the filter left empty only if the run has rows on both sides of it.`;
  const open = dataDependent(
    step.span,
    reason,
    `Before sum(), mean(), min(), max() or count(), which skip blanks, use \`where(condition)\` in place of the filter. Otherwise ${DECLARE}.`,
  );
  const window = Number.isFinite(nearest.history) ? nearest : { history: open, future: open };
  const existence = drifted(context, context.extend(source.existence, window, step), bins, step);
  return {
    key: `bins(${source.key} ${source.trim.front} ${source.trim.back} ${bins.key} ${bins.label} ${bins.labelShift} ${skips})`,
    grid: stampGrid(bins),
    minGap: bins.shortest,
    maxGap: skips ? (Math.floor(source.maxGap / bins.shortest) + 1) * bins.longest : bins.longest,
    spacing: source.spacing,
    clockChange: bins.clockChange,
    existence,
    ofFilledBins: { partOf: existence, existence: NO_REACH },
    mayBeEmpty: source.mayBeEmpty,
    isDated: source.isDated,
    descending: false,
    trim: UNTRIMMED,
    zone: source.zone,
    bins,
    group: source.group,
  };
}

export function drifted(context: Context, reach: Reach, { drift }: Bins, step: Step): Reach {
  return drift ? context.extend(reach, drift, step) : reach;
}

export function binsStep(call: Call, bins: Bins, timeline: Timeline, what: string, rewrites?: Step['rewrites']): Step {
  return call.step(binsEffect(bins), { ...binsExample(what, bins, timeline.zone), ...(rewrites && { rewrites }) });
}

export function binAggregator(context: Context, rows: Rows, bins: Bins, keepsEmpty: boolean, step: Step): Aggregator {
  const source = rows.timeline;
  const { head, tail } = placeRows(bins, source.grid);
  const rounding = inputStep(context, source);
  const held = placeHeldRows(source, bins);
  const slack = {
    history: held.head === head ? Math.min(head, rounding) : 0,
    future: held.tail === tail ? Math.min(tail, rounding) : 0,
  };
  const whole = { ...fromStamp(bins, held.head, held.tail), slack };
  const hasEmpty = mayHaveEmptyBins(source, bins);

  const windowFor = (signal: Signal, { name }: Statistic): Window => {
    if (hasEmpty || signal.gaps.kind !== 'none' || (name !== 'first' && name !== 'last')) return whole;
    const side = (name === 'first') === (source.descending && !keepsEmpty) ? 'history' : 'future';
    const nearest = toNearestRows(source, bins)[side];
    return nearest < whole[side] ? { ...whole, [side]: nearest, slack: { ...whole.slack, [side]: 0 } } : whole;
  };
  const through = (reach: Reach, window: Window, isShown: boolean): Reach => {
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

  return {
    rows: {
      ...rows,
      labels: 'time',
      levels: undefined,
      timeline: binTimeline(context, source, bins, keepsEmpty, step),
    },
    signal: (signal, statistic) => {
      const window = windowFor(signal, statistic);
      const blankWhenEmpty = signal.blankWhenEmpty && !statistic.isNeverBlank;
      const present = (reach: Reach): Reach => fullReach(source, { ...signal, reach, blankWhenEmpty });
      const { linear } = signal;
      const mayBeTooFew =
        (Number.isFinite(source.maxGap) || hasEmpty) &&
        statistic.leastRows > 1 &&
        statistic.leastRows * (signal.gaps.kind === 'bounded' ? signal.gaps.longest : source.maxGap) > bins.shortest;
      const reach = through(present(statistic.ignoresOrigin ? reachOfDifferences(signal) : signal.reach), window, true);
      return {
        reach,
        gaps:
          statistic.isNeverBlank && statistic.name !== 'result'
            ? statistic.name === 'sum'
              ? filledGaps(signal.gaps)
              : NO_GAPS
            : eitherGaps(gapsOfBins(source, bins, signal.gaps, keepsEmpty), mayBeTooFew ? DATA_GAPS : NO_GAPS),
        zeroWhenEmpty: statistic.isNeverBlank && /^(?:sum|count|size)$/.test(statistic.name),
        blankWhenEmpty: !statistic.isNeverBlank && window === whole,
        linear:
          linear && statistic.keepsOrigin
            ? { ...linear, local: through(present(linear.local), window, false) }
            : undefined,
        meaning: stampInBin(signal.meaning, statistic, whole, source),
      };
    },
  };
}

function gapsOfBins(source: Timeline, bins: Bins, gaps: Gaps, keepsEmpty: boolean): Gaps {
  const own = gaps.kind === 'bounded' && gaps.longest <= bins.shortest ? NO_GAPS : thinnedGaps(gaps);
  if (!keepsEmpty || own.kind === 'data') return own;
  if (!mayHaveEmptyBins(source, bins)) return Number.isFinite(source.maxGap) ? own : POSSIBLE_GAPS;
  if (own.kind !== 'none' || !Number.isFinite(source.maxGap)) return DATA_GAPS;
  const longest = Math.ceil((source.maxGap + source.clockChange) / bins.shortest) * bins.longest;
  return { kind: 'bounded', longest, pattern: `${source.key} ${regularStep(source)} ${bins.key}` };
}

function stampInBin(
  meaning: Meaning | undefined,
  { name, keepsOrigin }: Statistic,
  whole: Record<'history' | 'future', number>,
  { zone }: Timeline,
): Meaning | undefined {
  const range = { earliest: -whole.history, latest: whole.future };
  if (name === 'idxmax' || name === 'idxmin') return { kind: 'stamp', ...range, zone };
  if (meaning?.kind !== 'stamp' || !keepsOrigin) return undefined;
  return { ...meaning, earliest: meaning.earliest + range.earliest, latest: meaning.latest + range.latest };
}
