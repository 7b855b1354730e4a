import { DATA_GAPS, eitherGaps, NO_GAPS } from '../../domain/gaps';
import { reachOfDifferences } from '../../domain/linear';
import { numberOf } from '../../domain/plain';
import { rangeOf, rangeOfMixture, rangeOfOptions, SIGNED, ties } from '../../domain/range';
import { dependsOnRows, NO_REACH, union } from '../../domain/reach';
import { isWide, mapSignals, single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, Signal } from '../../domain/signal';
import { hasInnerEdges } from '../../domain/timeline';
import { changeExample, moveExample } from '../../explain/examples';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { opaque, tuple } from '../../machine/values';
import { acrossEachRow, rowwise, signalOn } from '../../operations/pairing/alignment';
import { filled } from '../../operations/rows/filling';
import { numberingShifts } from '../../operations/stamps/clock-keys';
import { isAcross } from '../../operations/statistics/reducing';
import { ofChunk } from '../../operations/statistics/whole-run';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { asFiller, atRisk, riskOfFlatness } from '../../operations/trouble/risks';
import { needFixedTypes } from '../../operations/values/arithmetic';
import { asArray, unlabelled } from '../../operations/values/conversions';
import { accumulate } from '../../operations/windows/accumulating';
import { filledAtEdge, WITH_JUMP, WITH_PADDING } from '../../operations/windows/edges';
import { difference, rowStep, shifted } from '../../operations/windows/shifting';
import { paddingOf, trimmed } from '../../operations/windows/trimming';
import { edgeGaps, overRows } from '../../operations/windows/windows';
import { fresh, type Family, type FunctionModel } from '../family';
import { convolve } from '../shared/convolve';
import { alongCurve } from '../shared/curves';

const interp: FunctionModel = (call) => {
  const [at, knots, values] = [call.required('x'), call.required('xp'), call.required('fp')];
  const curve = rowsOf(values);
  if (curve === undefined && knots.kind !== 'table') {
    const options = [values, ...call.operands()].map((value) => rangeOf(signalOf(value)));
    const operands = [unlabelled(call, at), knots, values, ...call.operands()];
    return rowwise(call.context, call.site, operands, (signals) =>
      combine(
        signals.map((signal) => asFiller(call.site, signal)),
        { range: rangeOfMixture(rangeOfOptions(options)) },
      ),
    );
  }
  const target = rowsOf(at);
  const isEven = curve?.timeline.spacing.cause !== 'filtered' && !call.has('period');
  const againstTime = isEven ? alongCurve(call, call.name, knots, values, at) : undefined;
  if (againstTime) {
    // What fills the ends lands only on the edge of what was read.
    call.operands();
    return againstTime;
  }
  if (curve?.timeline.spacing.cause !== 'filtered' || target === undefined)
    return call.refuse('windowlint cannot follow interp() along a curve made from the data.');
  call.operands();
  const { reach } = combine(curve.columns.map(({ signal }) => signal));
  const fill = {
    above: Infinity,
    below: Infinity,
    effect: 'draws a line between the values on either side of each gap',
  };
  const known = combine([
    Signal.of({ reach, gaps: DATA_GAPS }),
    Signal.of({ reach: curve.timeline.existence, gaps: NO_GAPS }),
  ]);
  return asArray(mapSignals(target, () => filled(call, target.timeline, known, fill)));
};

function onArray(model: (call: Call, rows: Rows, signal: Signal) => Rows): FunctionModel {
  return (call) => {
    const values = call.required('a');
    const rows = rowsOf(values);
    if (rows === undefined) return ofChunk(call, values);
    const array = single(rows, 'array', wholeSignal(rows));
    return isAcross(call, rows) ? acrossEachRow(call, array) : model(call, array, wholeSignal(rows));
  };
}

const arrayDiff = onArray((call, rows, signal) => {
  if (isWide(rows) && !call.has('axis'))
    call.refuse(`With no axis, ${call.name}() subtracts one column from another.`, 'Give diff() `axis=0`.');
  const order = call.integer('n') ?? 1;
  if (order < 1) call.refuse(`windowlint cannot follow ${call.name}() with an n of ${order}.`);
  const step = rowStep(call, rows.timeline, order, 'subtracts the value from', changeExample);
  const change = difference(
    call,
    rows.timeline,
    order > 1 ? signal.restated({ meaning: undefined }) : signal,
    order,
    step,
  );
  const ends = ['prepend', 'append'].flatMap((name) => call.value(name) ?? []);
  const isMadeUp = ends.some((end) => !dependsOnRows(signalOf(end).reach) && !Number.isNaN(numberOf(end)));
  // The rows at the edge of a group, or at a fixed date, are written, and there no origin cancels.
  const areWritten = ends.length > 0 && edgeGaps(rows.timeline).kind !== 'none';
  const ofEnds = areWritten ? union(signalOf(tuple(ends)).reach, signal.reach) : NO_REACH;
  const joined = ends.map(signalOf).reduce(filledAtEdge, change);
  const changes = single(
    rows,
    'array',
    joined.needing(
      union(ofEnds, isMadeUp ? WITH_JUMP : NO_REACH),
      ends.every((end) => Number.isNaN(numberOf(end))) ? {} : { meaning: undefined },
    ),
  );
  const [front, back] = ['prepend', 'append'].map((name) => paddingOf(call, call.value(name)));
  return trimmed(call.context, changes, order - (front ?? 0), -(back ?? 0), step);
});

const gradient = onArray((call, rows, signal) => {
  const atEnds = call.integer('edge_order') ?? 1;
  const around = hasInnerEdges(rows.timeline) ? atEnds : 1;
  raisesOnFewer(call.context, call.site.span, rows.timeline, atEnds + 1, 'gradient()');
  needFixedTypes(call.site, '-', signal, signal);
  const spacing = call.value('spacing');
  const times = spacing && signalOn(call.context, call.site, spacing, rows);
  const spacingReach = times && (spacing.kind === 'table' ? reachOfDifferences(times) : times.reach);
  const reach = union(reachOfDifferences(signal), spacingReach ?? reachOfDifferences(signal));
  const step = call.step('takes the slope between the rows on either side');
  // It divides by the distance between rows, which is 0 wherever they tie.
  const mayRepeat = times && !times.linear && !rangeOf(times).isRising;
  const gaps = mayRepeat && ties(times) ? DATA_GAPS : eitherGaps(signal.gaps, times?.gaps ?? NO_GAPS);
  const mayStick = mayRepeat && dependsOnRows(times.reach) && rangeOf(times).zero === 'trouble';
  const given = atRisk(Signal.of({ reach, gaps }), mayStick ? riskOfFlatness(call.site) : undefined);
  const slope = overRows(call.context, rows.timeline, given, -around, around, step);
  return single(rows, 'array', slope.restated({ range: ties(signal) ? undefined : { ...SIGNED, isChange: true } }));
});

/** What wraps round lands only on the edge of what was read, where a statistic of the whole run still sees it. */
const roll = onArray((call, rows, signal) => {
  if (hasInnerEdges(rows.timeline))
    call.refuse('windowlint cannot follow roll() inside a group, or of rows that are cut at a date.');
  if (isWide(rows) && !call.has('axis'))
    call.refuse('With no axis, roll() moves values between columns.', 'Give it `axis=0`.');
  const periods = call.integer('shift') ?? 0;
  return single(
    rows,
    'array',
    shifted(
      call,
      rows.timeline,
      signal,
      periods,
      rowStep(call, rows.timeline, periods, 'takes the value from', moveExample),
    ).needing(WITH_PADDING, { meaning: undefined, heldAs: signal.heldAs }),
  );
});

function accumulating(skipsGaps: boolean): FunctionModel {
  return (call) => {
    const values = call.required('a');
    const rows = rowsOf(values);
    if (rows) return numberingShifts(call, rows, accumulate(call, rows, skipsGaps || rows.form !== 'array'));
    // A kernel such as `np.cumsum(np.ones(5))` keeps its length.
    const { meaning } = signalOf(values);
    if (meaning?.kind !== 'vector' || call.integer('axis')) return ofChunk(call, values);
    return opaque(combine([signalOf(values)], { meaning: { kind: 'vector', length: meaning.length } }));
  };
}

export const numpyAlongRows: Family = {
  title: 'numpy, along the rows',
  summary: 'Differences, running totals, convolution and interpolation need the same offsets as they do in pandas.',
  functions: {
    'numpy: diff': fresh('a n axis prepend append', arrayDiff),
    'numpy: ediff1d': fresh('a|ary append|to_end prepend|to_begin', arrayDiff),
    'numpy: gradient': fresh('a|f spacing * axis edge_order', gradient),
    'numpy: roll': fresh('a shift axis', roll),
    'numpy: interp': fresh('x xp fp +left +right +period', interp),
    'numpy: convolve correlate': fresh('a v mode', convolve),
    'numpy: cumsum cumprod': fresh('a axis @dtype @out', accumulating(false)),
    'numpy: nancumsum nancumprod': fresh('a axis @dtype @out', accumulating(true)),
    'numpy: maximum.accumulate minimum.accumulate add.accumulate fmax.accumulate fmin.accumulate': fresh(
      'a|array axis @dtype @out',
      accumulating(false),
    ),
    'numpy: unwrap': fresh('a|p ~discont axis * ~period', accumulating(false)),
  },
};
