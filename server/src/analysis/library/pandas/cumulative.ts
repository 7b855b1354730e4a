import { DATA_GAPS } from '../../domain/gaps';
import { asOrigin, reachOfDifferences } from '../../domain/linear';
import { unboundedHistory } from '../../domain/obstacles';
import { NO_REACH, union, unless } from '../../domain/reach';
import type { Risk } from '../../domain/risk';
import { fullReach, mapSignals, wholeSignal, type Rows } from '../../domain/rows';
import { combine, mayBeBlank, pastGaps, Signal } from '../../domain/signal';
import { isMask } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import { afreshEachDay, startAfresh } from '../../explain/total-advice';
import { KEYWORD, type Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { itemsOf, opaque, tuple, type Value } from '../../machine/values';
import { acrossEachRow, signalOn } from '../../operations/alignment';
import { asArray } from '../../operations/conversions';
import { conditionsOf } from '../../operations/risks';
import { runLength } from '../../operations/run-lengths';
import { trimmed } from '../../operations/trimming';
import { inTableOrder, overAllRows, overRows } from '../../operations/windows';
import type { Obstacle, Step } from '../../result';
import type { Family, FunctionModel } from '../family';
import { summarise } from './statistics';

/** A value built from every row above this one. */
export function accumulated(
  call: Call,
  timeline: Timeline,
  signal: Signal,
  isTotal: boolean,
  rewrites?: Obstacle['rewrites'],
): Signal {
  const [side, since] = inTableOrder(timeline, true, false).history
    ? (['history', 'since reading began'] as const)
    : (['future', 'until reading ends'] as const);
  const effect = `${isTotal ? 'adds up' : 'takes in'} every row ${since}`;
  const step = call.step(effect);
  const reason = `${call.name}() ${effect}, so each run gets different values.`;
  const obstacle = unboundedHistory(step.span, reason, startAfresh(timeline), { rewrites });
  const result = Signal.of({
    reach: overAllRows(call.context, timeline, signal, [side], step, obstacle),
    gaps: signal.gaps,
    meaning: isTotal ? runLength(timeline, false, signal) : undefined,
  });
  return isTotal && !timeline.group
    ? asOrigin(result, fullReach(timeline, signal), {
        isRunningTotal: true,
        counts: isMask(signal) ? signal : undefined,
      })
    : result;
}

/** The same for what a loop builds up. */
export function accumulatedRows(context: Context, step: Step, timeline: Timeline, signal: Signal): Signal {
  const reason = `${step.label} takes in every row since reading began, so each run gets different values.`;
  const obstacle = unboundedHistory(step.span, reason, startAfresh(timeline));
  return Signal.of({
    reach: overAllRows(context, timeline, signal, [timeline.descending ? 'future' : 'history'], step, obstacle),
    gaps: signal.gaps,
  });
}

function accumulate(call: Call, rows: Rows, axisPosition: number, rewrites?: Obstacle['rewrites']): Rows {
  if (call.acrossColumns(axisPosition)) return acrossEachRow(call, rows);
  const skipsGaps = call.flag(KEYWORD, 'skipna') ?? (rows.form !== 'array' || call.name.startsWith('nan'));
  // The one signal of a matrix stands for columns with different origins.
  const isTotal = call.name.endsWith('cumsum') && !(rows.isTwoDimensional && rows.columns.length === 1);
  // One NaN spoils all the rest of a total that does not skip it, so its origin would not cancel.
  return mapSignals(rows, (signal) => {
    const total = skipsGaps
      ? asTotal(call, signal, pastGaps(signal.reach).risks)
      : mayBeBlank(signal)
        ? undefined
        : asTotal(call, signal, signal.reach.risks);
    return accumulated(
      call,
      rows.timeline,
      total ?? combine([signal], { gaps: DATA_GAPS }),
      total !== undefined && isTotal,
      rewrites,
    );
  });
}

const accumulatingFunction: FunctionModel = (call) => {
  const values = call.required(0);
  const rows = rowsOf(values);
  return rows ? accumulate(call, rows, 1) : ofChunk(call, values);
};

/** The function applied to something other than a table: one window's chunk, or constants. */
export function ofChunk(call: Call, values: Value): Value {
  const others = call.restValues();
  if (tablesIn([values, ...others]).length > 0) call.refuse(`${call.name}() is not modelled with these arguments.`);
  return itemsOf(values) ? opaque(combine([signalOf(tuple([values, ...others]))])) : summarise('', others, values);
}

const cumulativeIntegral: FunctionModel = (call) => {
  const values = call.required(0, 'y');
  const rows = rowsOf(values);
  if (rows === undefined) return ofChunk(call, values);
  call.ignore('axis');
  const times = call.value(1, 'x') ?? call.value(2, 'dx');
  const heights = wholeSignal(rows);
  const widths = times && reachOfDifferences(signalOn(call.context, call.site, times, rows));
  const step = call.step('takes the area since the row before');
  const slices = overRows(
    call.context,
    rows.timeline,
    Signal.of({ reach: union(heights.reach, widths ?? heights.reach), gaps: heights.gaps }),
    -1,
    0,
    step,
  );
  const summed = mayBeBlank(slices) ? undefined : asTotal(call, slices, slices.reach.risks);
  const total = mapSignals(rows, () => accumulated(call, rows.timeline, summed ?? slices, summed !== undefined));
  return asArray(call.value(KEYWORD, 'initial') ? total : trimmed(call.context, total, 1, 0, step));
};

export const cumulative: Family = {
  title: 'Running totals',
  summary:
    'These take in every row since reading began, so no offset makes them right. Inside a `groupby` they start afresh with each group.',
  methods: { 'cumsum cumprod cummax cummin': (call, rows) => accumulate(call, rows, 0, afreshEachDay(call, rows)) },
  functions: {
    'numpy: cumsum nancumsum cumprod nancumprod unwrap maximum.accumulate minimum.accumulate add.accumulate fmax.accumulate fmin.accumulate':
      accumulatingFunction,
    'scipy.integrate: cumulative_trapezoid cumtrapz': cumulativeIntegral,
  },
};

/** What is added up, unless healthy data can spoil the total. */
function asTotal({ name }: Call, signal: Signal, risks: readonly Risk[]): Signal | undefined {
  if (risks.length === 0) return signal;
  const conditions = conditionsOf(
    risks,
    `One undefined value then spoils all that ${name}() gives after it in the run.`,
  );
  return risks.some(({ isUsual }) => isUsual) ? undefined : signal.needing(unless(NO_REACH, conditions));
}
