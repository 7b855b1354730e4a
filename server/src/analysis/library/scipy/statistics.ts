import { reachOfDifferences } from '../../domain/linear';
import { numberOf } from '../../domain/plain';
import { isWide, mapSignals, wholeSignal } from '../../domain/rows';
import { combine, CONSTANT, mayBeBlank } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { asValue } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import { method, opaque, type Value } from '../../machine/values';
import { signalOn } from '../../operations/pairing/alignment';
import { ofChunk } from '../../operations/statistics/whole-run';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { inRunningSums } from '../../operations/trouble/small-errors';
import { asArray } from '../../operations/values/conversions';
import { accumulated, asTotal, spreadingBlanks } from '../../operations/windows/accumulating';
import { trimmed } from '../../operations/windows/trimming';
import { overRows } from '../../operations/windows/windows';
import { fresh, type Family, type FunctionModel } from '../family';
import { curveThroughRows } from '../shared/curves';
import { appliedToEachRow, learntFrom } from '../shared/fitting';
import { reducing, wholeTable } from '../shared/reductions';
import { curve, onEachRow, partial, total, UFUNC } from '../shared/row-functions';

const cumulativeIntegral: FunctionModel = (call) => {
  const values = call.required('y');
  const rows = rowsOf(values);
  if (rows === undefined) return ofChunk(call, values);
  if (isWide(rows)) call.refuse(`windowlint can follow ${call.name}() only for one column.`);

  const times = call.value('x') ?? call.value('dx');
  const along = times ? signalOn(call.context, call.site, times, rows) : CONSTANT;
  const widths = combine([along], call.has('x') ? { reach: reachOfDifferences(along) } : {});
  const heights = wholeSignal(rows);
  const areas = spreadingBlanks(inRunningSums(call.site, heights, combine([heights, widths])));
  const step = call.step('takes the area since the row before');
  const slices = overRows(call.context, rows.timeline, areas, -1, 0, step);
  const summed =
    mayBeBlank(slices) || areas.gaps.atEdge === 'some runs' ? undefined : asTotal(call, slices, slices.reach.risks);
  const total = mapSignals(rows, () => accumulated(call, rows.timeline, summed ?? slices, summed !== undefined));
  return asArray(call.value('initial') ? total : trimmed(call.context, total, 1, 0, step));
};

const anyCurve: FunctionModel = (call) => {
  if (rowsOf(call.value('x')) === undefined) return curve(call);
  if (call.name !== 'UnivariateSpline' || numberOf(call.value('s')) === 0) return curveThroughRows(call);
  // A smoothing spline places its knots by the error over all its points.
  const points = [...call.operands(), ...call.unread()];
  const { timeline } = rowsOf(call.value('x')) ?? call.unreadable('x');
  if (timeline.group) raisesOnFewer(call.context, call.site.span, timeline, 4, `${call.name}()`);
  const learnt = learntFrom(call, points);
  const evaluate = (next: Call): Value =>
    asValue(call.context, appliedToEachRow(next, learnt, next.required('x'), false));
  return method(call.name, opaque(learnt), (next) => next.bind('x', evaluate));
};

const OPTIONS = '~nan_policy ~keepdims';

export const scipyStatistics: Family = {
  title: 'scipy: statistics, integrals and curves',
  summary:
    "Statistics are treated like numpy's. A curve through fixed points, such as a pump curve, works row by row. A curve through the readings over time needs the rows on either side.",
  functions: {
    'scipy.integrate: cumulative_trapezoid cumtrapz': fresh('y x dx ~axis initial', cumulativeIntegral),
    'scipy.integrate: trapezoid simpson': fresh('a|y +x +dx axis', reducing),
    'scipy.stats: linregress pearsonr spearmanr': fresh(`a|x +y|b * ~alternative ${OPTIONS}`, reducing),
    'scipy.stats: theilslopes': fresh('a|y +x +alpha ~method', reducing),
    'scipy.stats: skew': fresh(`a axis ~bias ${OPTIONS}`, reducing),
    'scipy.stats: kurtosis': fresh(`a axis ~fisher ~bias ${OPTIONS}`, reducing),
    'scipy.stats: iqr median_abs_deviation': fresh(
      `a|x axis * +rng +scale ~center ~interpolation ${OPTIONS}`,
      reducing,
    ),
    'scipy.stats: trim_mean': fresh('a +proportiontocut axis', reducing),
    'scipy.stats: zscore': fresh('a axis ~ddof ~nan_policy', wholeTable),
    'scipy.stats: rankdata': fresh('a ~method * axis ~nan_policy', wholeTable),
    'scipy.signal: detrend': fresh('a|data axis ~type +bp', wholeTable),
    'scipy.fft: fft ifft rfft irfft': fresh('a|x +n axis ~norm', wholeTable),
    'scipy.fftpack: fft ifft rfft irfft': fresh('a|x +n axis', wholeTable),
    'scipy.signal: hilbert': fresh('a|x +N axis', wholeTable),
    'scipy.special: erf erfc expit': fresh(`+x ${UFUNC}`, onEachRow(total())),
    'scipy.special: logit gamma': fresh(`+x ${UFUNC}`, onEachRow(partial)),
    'scipy.interpolate: interp1d': fresh('+x +y ~kind ~axis ~copy ~bounds_error +fill_value ~assume_sorted', anyCurve),
    'scipy.interpolate: CubicSpline PchipInterpolator Akima1DInterpolator UnivariateSpline make_interp_spline': fresh(
      '+x +y * ~k ~s ~ext +w ~bc_type ~method ~extrapolate',
      anyCurve,
    ),
  },
};
