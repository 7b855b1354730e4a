import { DAY, HOUR, MINUTE, SECOND } from '../../../time/units';
import { amountOf } from '../../amounts';
import { beyondBins, type Bins } from '../../domain/bins';
import { DATA_GAPS, EDGE_GAPS, eitherGaps, movedGaps, POSSIBLE_GAPS, thinnedGaps, type Gaps } from '../../domain/gaps';
import { dataDependent, DECLARE, unknown } from '../../domain/obstacles';
import { NO_REACH, obstaclesOf, unionOf, type Reach, type Window } from '../../domain/reach';
import { existenceFor, fullReach } from '../../domain/rows';
import { Signal } from '../../domain/signal';
import { longestSpan, regularStep, shortestSpan } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import { withinBinExample } from '../../explain/bin-words';
import type { Context } from '../../machine/context';
import { GAP, ROW, SIDES, type Condition, type Obstacle, type SideName, type Step } from '../../result';
import { placeRowsFor } from '../bins/part-of-day';
import { inOrderOfTies } from '../rows/ties';
import { meanIn } from '../trouble/small-errors';
import { jumpOf, ofWindow, unchained, WITH_BLANK_EDGE } from './edges';

/** From `first` to `last` rows after each row, in the table's own order. `byTime` says how the call could go by time. */
export function rowsWindow(timeline: Timeline, first: number, last: number, step: Step, byTime?: string): Window {
  if (timeline.order.isShuffled && (first !== 0 || last !== 0)) return outOfOrder(step);
  const away = (rows: number): number | Obstacle => {
    if (rows <= 0) return -shortestSpan(timeline, -rows) || 0;
    const span = longestSpan(timeline, rows);
    return Number.isFinite(span) ? span : unevenRows(timeline, step, byTime, rows);
  };
  return {
    ...inTableOrder(timeline, away(-first), away(last)),
    conditions: first === 0 && last === 0 ? [] : conditionsOfSpacing(timeline),
  };
}

export function outOfOrder({ span, label }: Step): Window {
  const obstacle = unknown(
    span,
    `${label} counts rows, and these are not in order of time.`,
    "If you mean them in order of time, call `sort_index(kind='stable')` first.",
  );
  return { history: obstacle, future: obstacle };
}

/** A window given as what it adds towards the top of the table and towards the bottom. */
export function inTableOrder<T>({ descending }: Timeline, above: T, below: T): Record<SideName, T> {
  return descending ? { history: below, future: above } : { history: above, future: below };
}

/** Why a step that counts `rows`, or else seeks the nearest one, has no duration on this timeline. */
export function unevenRows(timeline: Timeline, { span, label }: Step, byTime?: string, rows?: number): Obstacle {
  if (timeline.spacing.cause === 'events') {
    if (rows === undefined) return untilNextReading(span, `${label} depends on the nearest reading, however far away.`);
    if (timeline.group && !timeline.group.bins) {
      const reason = `${label} counts the rows of each group, and any time can pass between those.`;
      return dataDependent(span, reason, `If you know the longest, ${DECLARE}.`, { settings: ['interval'] });
    }
    const areStreams = !timeline.group && !timeline.bins;
    return dataDependent(
      span,
      `${label} counts rows, and the time between rows is not recorded.`,
      byTime ? `Or ${byTime}, which changes the values.` : '',
      { settings: ['interval', 'max-gap'], amount: areStreams ? amountOf(ROW, rows) : undefined },
    );
  }
  if (timeline.spacing.cause === 'filtered') {
    const reason = `${label} counts only the rows that a filter has kept, and any time can pass between those.`;
    const blank = 'Keep the other rows as blanks, with `where(condition)` in place of the filter';
    const advice = `${blank}${byTime ? `, or ${byTime}` : ''}. That changes the values. Or ${DECLARE}.`;
    return dataDependent(span, reason, advice, { amount: amountOf('the longest time between two kept rows', rows) });
  }
  const reason = `${label} counts rows, and windowlint cannot tell how far apart these are.`;
  return (
    obstaclesOf(timeline.existence)[0] ??
    dataDependent(span, reason, `Resample them first, which changes the values. Or ${DECLARE}.`)
  );
}

/** For a step that looks across the gap between two readings, and `beyond` it. */
export function untilNextReading(span: Step['span'], reason: string, beyond = 0): Obstacle {
  const amount = amountOf(GAP, 1, beyond);
  return dataDependent(span, reason, '', { settings: ['max-gap', 'interval'], amount });
}

/** Its only gaps are bins with no event in them, which `max-gap` would rule out or bound. */
export function dependsOnEvents({ input }: Context, { gaps, ifEmpty }: Signal): boolean {
  return gaps.kind === 'possible' && ifEmpty === 'blank' && !Number.isFinite(input.spacing.maxGap);
}

/** The step of the rows that Stream supplies, if these are spaced alike. Only such spans are rounded when stated. */
export function inputStep(context: Context, timeline: Timeline): number {
  const step = timeline.spacing.grid?.step;
  return step !== undefined && step === regularStep(context.input) ? step : 0;
}

const ROUND_FIGURES = [DAY, HOUR, 30 * MINUTE, 15 * MINUTE, 5 * MINUTE, MINUTE, 30 * SECOND, 5 * SECOND, SECOND];

/** A window of n rows spans n − 1 gaps, but people say n: twelve 5min rows make 1h. */
export function statedAsRows(context: Context, timeline: Timeline, window: Window): Window {
  const step = inputStep(context, timeline);
  const roundness = (span: number): number => ROUND_FIGURES.find((figure) => span % figure === 0) ?? 0;
  const isOneSided = SIDES.some((side) => typeof window[side] === 'number' && window[side] <= 0);
  const slackOf = (span: number | Obstacle): number => {
    if (typeof span !== 'number' || span <= 0) return 0;
    const isTidier = isOneSided
      ? roundness(span + step) >= roundness(span)
      : SIDES.some((side) => window[side] === span + step);
    return isTidier ? step : 0;
  };
  return { ...window, slack: { history: slackOf(window.history), future: slackOf(window.future) } };
}

/** The signal under a window that leaves its origins as they are. */
export function overWindow(context: Context, timeline: Timeline, signal: Signal, window: Window, step: Step): Signal {
  const { linear } = signal;
  const jump = jumpOf(signal);
  const edge = jump > signal.reach.jump ? { ...NO_REACH, jump } : NO_REACH;
  const through = (reach: Reach, isShown: boolean): Reach =>
    applyWindow(
      context,
      timeline,
      unionOf([reach, timeline.existence, timeline.order.ties ?? NO_REACH, edge]),
      window,
      step,
      isShown,
    );
  return Signal.of({
    reach: through(signal.reach, true),
    gaps: signal.gaps,
    linear: linear && { ...linear, local: through(linear.local, false) },
  });
}

export function overRows(
  context: Context,
  timeline: Timeline,
  signal: Signal,
  first: number,
  last: number,
  step: Step,
): Signal {
  const moved = overWindow(context, timeline, signal, rowsWindow(timeline, first, last, step), step);
  const gaps = first === last ? movedGaps(moved.gaps, first) : thinnedGaps(moved.gaps);
  const isMean = first === last && meanIn(signal) !== undefined;
  return moved.needing(WITH_BLANK_EDGE, {
    gaps: eitherGaps(gaps, edgeGaps(timeline)),
    range: first === last ? signal.range : undefined,
    smoothing: isMean ? unchained(timeline) : undefined,
    term: isMean ? undefined : ofWindow(),
  });
}

/** A window is short of rows at the edge of what was read, where nothing is written, but also at a fixed date and in each group. */
export function edgeGaps({ group, edges: { isDated } }: Timeline): Gaps {
  if (group?.bins || group?.isRun) return DATA_GAPS;
  return isDated ? POSSIBLE_GAPS : EDGE_GAPS;
}

/** A window that takes every row on some sides. Inside a group, that is as far as the group goes. */
export function overAllRows(
  context: Context,
  timeline: Timeline,
  signal: Signal,
  sides: readonly SideName[],
  step: Step,
  obstacle: Obstacle,
): Reach {
  const open = timeline.group?.isRun ? wholeSpell(step) : obstacle;
  // Among rows that are out of order, those above may be earlier or later.
  const taken = timeline.order.isShuffled && sides.length > 0 ? SIDES : sides;
  const window = { history: taken.includes('history') ? open : 0, future: taken.includes('future') ? open : 0 };
  const source = sides.length === 1 ? inOrderOfTies(timeline, signal) : signal;
  const spell = sides.length === 1 ? 'starts afresh with each spell' : 'covers a whole spell of rows';
  const shown = timeline.group?.isRun ? { ...step, effect: spell } : step;
  return applyWindow(context, timeline, fullReach(timeline, source), window, shown, true);
}

function wholeSpell({ span, label }: Step): Obstacle {
  return dataDependent(
    span,
    `${label} works on each spell of rows in one state, and a spell can last any time.`,
    `Cap the length of a spell. Or, if you know the longest spell, ${DECLARE}.`,
    { amount: amountOf('the longest spell'), recipes: ['Time in a state', 'Flat line'] },
  );
}

function applyWindow(
  context: Context,
  timeline: Timeline,
  reach: Reach,
  window: Window,
  step: Step,
  isShown: boolean,
): Reach {
  const bins = timeline.group?.bins;
  if (bins) return withinBins(context, timeline, bins, reach, window, step);
  return isShown ? context.window(reach, window, step) : context.extend(reach, window, step);
}

function withinBins(context: Context, timeline: Timeline, bins: Bins, reach: Reach, window: Window, step: Step): Reach {
  // What is made of some of a group's rows, as by `day[day.index.hour < 6].mean()`, may go to any of the others.
  const id = timeline.group?.rows ?? timeline.id;
  // So may what is made of bins that are drawn in the group, whose stamps lie on another grid.
  const spacing = timeline.id.isPickedFrom(id) ? timeline.spacing : { ...timeline.spacing, grid: undefined };
  const { head, tail } = placeRowsFor(reach, { id, spacing }, bins);
  const across = Math.max(0, bins.longest + bins.clockChange - head - tail);
  const insets = { history: head, future: tail };
  const start = { ...reach };
  const clipped = { ...window, slack: { history: 0, future: 0, ...window.slack } };
  const wholeSides = SIDES.filter((side) => typeof window[side] !== 'number' || window[side] >= across);
  for (const side of wholeSides) {
    start[side] = beyondBins(reach[side], bins, insets[side]);
    clipped[side] = across;
    clipped.growth = 0;
    clipped.slack[side] = Math.min(head + tail, inputStep(context, timeline));
  }
  const effect = wholeSides.length === 2 ? `covers the whole ${bins.noun}` : `starts afresh each ${bins.noun}`;
  const shown =
    wholeSides.length > 0
      ? { span: step.span, label: step.label, effect, ...withinBinExample(bins, wholeSides) }
      : step;
  const result = { ...context.window(start, clipped, shown) };
  for (const side of SIDES) {
    const beyond = beyondBins(reach[side], bins, insets[side]);
    result[side] = { ...result[side], edge: { bins, inset: insets[side], beyond } };
  }
  return result;
}

/** What a step relies on if it takes the rows to be no further apart than they should be. */
export function conditionsOfSpacing({ spacing: { unless } }: Timeline): Condition[] {
  return unless ? [unless] : [];
}

/** The timeline for a step to which an empty bin is the same whether its row is blank or missing. */
export function passingOverBlanks(timeline: Timeline, signal: Signal): Timeline {
  const existence = existenceFor(timeline, signal);
  return existence === timeline.existence ? timeline : timeline.restated({ existence });
}
