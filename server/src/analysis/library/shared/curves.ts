// Curves through the readings, against their timestamps.
import { isOwnStamp } from '../../domain/meaning';
import { byName } from '../../domain/names';
import { textOf } from '../../domain/plain';
import { single, type Rows } from '../../domain/rows';
import { mayBeUndefined } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { rowsTrimmed, type Timeline } from '../../domain/timeline';
import type { Call } from '../../machine/call';
import { asValue } from '../../machine/context';
import { rowsOf, signalOf } from '../../machine/dependence';
import { method, tuple, type Value } from '../../machine/values';
import { signalOn } from '../../operations/pairing/alignment';
import { aroundSought, soughtIn } from '../../operations/pairing/time-axes';
import { unlabelled } from '../../operations/values/conversions';
import { shareLeftOut } from '../../operations/windows/decay';
import { raisesOnEdgeBlanks } from '../../operations/windows/edges';
import type { FunctionModel } from '../family';

/** The rows on each side that a value needs, by the function or by the `kind` of `interp1d`. Outside them it has none. */
const ROWS_AROUND = byName({
  'interp linear nearest nearest-up previous next': 1,
  PchipInterpolator: 2,
  Akima1DInterpolator: 3,
});

/** In a cubic spline through even rows, each row has this much of the weight of the one before it. */
const CUBIC_DECAY = 2 - Math.sqrt(3);

/** The curve's value at each of the times in `at`. Returns nothing if it is not one against time. */
export function alongCurve(call: Call, shape: string, knots: Value, heights: Value, at: Value): Rows | undefined {
  const { context, site } = call;
  const [axis, wanted] = [rowsOf(knots), rowsOf(at)];
  const sought = axis && wanted && rowsOf(heights) && soughtIn(axis, wanted);
  if (!axis || !wanted || !sought) return undefined;
  const signal = signalOn(context, site, unlabelled(call, heights), axis);
  const isCubic =
    /^(?:cubic|CubicSpline)$/.test(shape) && regularStep(axis.timeline) !== undefined && !mayBeUndefined(signal);
  const decayed = Math.ceil(Math.log(shareLeftOut(context, signal, 'a mean') / 2) / Math.log(CUBIC_DECAY)) + 2;
  const around = isCubic ? decayed : ROWS_AROUND.get(shape);
  if (around === undefined) return undefined;
  context.stampUses.noteMatch(axis.timeline, wanted.timeline);
  const step = call.step('draws a curve through the rows on either side of each time');
  const result = single(wanted, 'array', aroundSought(context, sought, signal, [around, around], step, isCubic));
  return { ...result, isTwoDimensional: rowsOf(heights)?.isTwoDimensional || rowsOf(heights)?.form === 'frame' };
}

/** An interpolator of scipy's whose points are rows. */
export const curveThroughRows: FunctionModel = (origin) => {
  const [knots, heights] = [origin.required('x'), origin.required('y')];
  const axis = rowsOf(knots) ?? origin.unreadable('x');
  const isLegacy = origin.name === 'interp1d';
  const shape = isLegacy ? (origin.text('kind') ?? 'linear') : origin.name;
  const fill = origin.value('fill_value');
  const mayRaise = isLegacy && (origin.flag('bounds_error') ?? textOf(fill) !== 'extrapolate');
  if (origin.has('bc_type')) origin.unreadable('ends');
  if (!isLegacy || !ROWS_AROUND.has(shape)) raisesOnEdgeBlanks(origin, heights);
  // It copies its points, so a later edit does not reach them.
  const [x = knots, y = heights] = [knots, heights].map((value) =>
    value.kind === 'table' ? origin.context.table(value.cell.value) : value,
  );
  const evaluate = (call: Call): Rows => {
    const result =
      alongCurve(origin, shape, x, y, call.required('x')) ??
      origin.refuse(
        `windowlint can follow ${origin.name}() through the data only against its timestamps, and not as a spline of uneven rows.`,
      );
    if (mayRaise && mayLieOutside(axis.timeline, call.required('x')))
      call.refuse(
        'interp1d() raises if a time lies before the first row of a run, or after its last.',
        'Give it `bounds_error=False`, which leaves such a value blank.',
      );
    return result;
  };
  return method(origin.name, tuple([x, y]), (call) => asValue(call.context, call.bind('x', evaluate)));
};

function mayLieOutside(knots: Timeline, at: Value): boolean {
  const wanted = rowsOf(at);
  const { origin } = wanted?.timeline.id ?? knots.id;
  const { meaning } = signalOf(at);
  const isMoved = [meaning?.kind === 'ticks' ? meaning.of : meaning].some(
    (time) => time?.kind === 'stamp' && !isOwnStamp(time),
  );
  const isAmong = (origin.kind === 'between' && origin.of === knots.id) || wanted?.timeline.id.isPickedFrom(knots.id);
  return !isAmong || isMoved || rowsTrimmed(knots) !== 0;
}
