import { DATA_GAPS, eitherGaps, POSSIBLE_GAPS } from '../../domain/gaps';
import { asOrigin } from '../../domain/linear';
import { rangeOf, SIGNED } from '../../domain/range';
import type { Risk } from '../../domain/risk';
import { fullReach, mapSignals, type Rows } from '../../domain/rows';
import { combine, mayBeBlank, pastGaps, Signal } from '../../domain/signal';
import { isMask } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import { afreshEachDay, everyRowAbove } from '../../explain/total-advice';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Obstacle, Step } from '../../result';
import { runLength } from '../bins/run-lengths';
import { acrossEachRow } from '../pairing/alignment';
import { conditionsOf } from '../trouble/risks';
import { inRunningSums } from '../trouble/small-errors';
import { inTableOrder, overAllRows } from './windows';

/** A value built from every row above this one. */
export function accumulated(
  call: Call,
  timeline: Timeline,
  signal: Signal,
  isTotal: boolean,
  rewrites?: Obstacle['rewrites'],
): Signal {
  const [side, since] = inTableOrder(timeline, true, false).history
    ? (['history', 'since the run began to read'] as const)
    : (['future', 'up to the last that the run reads'] as const);
  const effect = `${isTotal ? 'adds up' : 'takes in'} every row ${since}`;
  const step = call.step(effect);
  const reason = `${call.name}() ${effect}, so each run gets different values.`;
  const obstacle = everyRowAbove(step.span, reason, timeline, /sum|trapez|count/.test(call.name), rewrites);
  const result = Signal.of({
    reach: overAllRows(call.context, timeline, signal, [side], step, obstacle),
    range: isTotal && rangeOf(signal).hasFewDigits ? { ...SIGNED, hasFewDigits: true } : undefined,
    gaps: signal.gaps,
    meaning: isTotal ? runLength(timeline, false, signal) : undefined,
  });
  return isTotal && !timeline.group && !timeline.order.isShuffled
    ? asOrigin(result, fullReach(timeline, signal), {
        isRunningTotal: true,
        of: isMask(signal) ? signal : undefined,
      })
    : result;
}

/** The same for what a loop builds up. */
export function accumulatedRows(context: Context, step: Step, timeline: Timeline, signal: Signal): Signal {
  const reason = `${step.label} takes in every row since the run began to read, so each run gets different values.`;
  const obstacle = everyRowAbove(step.span, reason, timeline, true);
  return Signal.of({
    reach: overAllRows(context, timeline, signal, [timeline.descending ? 'future' : 'history'], step, obstacle),
    gaps: signal.gaps,
  });
}

/** What is added up, unless healthy data can spoil the total. */
export function asTotal(
  { name, site }: Pick<Call, 'name' | 'site'>,
  given: Signal,
  risks: readonly Risk[],
): Signal | undefined {
  // A short float rounds the total by its size.
  if (given.heldAs === 'short floats') return undefined;
  const signal = inRunningSums(site, given, given);
  if (risks.length === 0) return signal;
  const conditions = conditionsOf(
    risks,
    `One blank or infinite value then spoils all that ${name}() gives after it in the run.`,
  );
  return risks.some(({ isUsual }) => isUsual) ? undefined : signal.unless(conditions);
}

/** For a step in which a NaN on a run's first row spoils every row after it. */
export function spreadingBlanks(signal: Signal): Signal {
  return signal.gaps.atEdge ? signal.restated({ gaps: eitherGaps(signal.gaps, POSSIBLE_GAPS) }) : signal;
}

export function accumulate(call: Call, rows: Rows, skipsGaps: boolean): Rows {
  const rewrites = afreshEachDay(call, rows);
  if (call.acrossColumns()) return acrossEachRow(call, rows);

  // The one signal of a matrix stands for columns with different origins.
  const isTotal = call.name.endsWith('cumsum') && !(rows.isTwoDimensional && rows.columns.length === 1);
  // One NaN spoils all the rest of a total that does not skip it, so its origin would not cancel.
  return mapSignals(rows, (signal) => {
    const total = skipsGaps
      ? asTotal(call, signal, pastGaps(signal.reach).risks)
      : mayBeBlank(signal) || signal.gaps.atEdge === 'some runs'
        ? undefined
        : asTotal(call, signal, signal.reach.risks);
    return accumulated(
      call,
      rows.timeline,
      total ? (skipsGaps ? total : spreadingBlanks(total)) : combine([signal], { gaps: DATA_GAPS }),
      total !== undefined && isTotal,
      rewrites,
    );
  });
}
