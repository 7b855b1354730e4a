import { counted } from '../../../text/count';
import { DAY, HOUR } from '../../../time/units';
import { byName } from '../../domain/names';
import { FILL_GAPS } from '../../domain/obstacles';
import { dependsOnRows } from '../../domain/reach';
import { mapSignals, single, wholeSignal } from '../../domain/rows';
import { combine, mayBeUndefined, type Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { hasInnerEdges } from '../../domain/timeline';
import { rowsOf, signalOf } from '../../machine/dependence';
import { method, opaque, tuple, type Table } from '../../machine/values';
import { isLabelled } from '../../operations/pairing/alignment';
import { ofChunk, statisticOf } from '../../operations/statistics/whole-run';
import { viewOf } from '../../operations/tables/sharing';
import { noteDoubt } from '../../operations/trouble/failures';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { atRisk, riskOfFlatness } from '../../operations/trouble/risks';
import { SETTING } from '../../operations/trouble/unknown';
import { shareLeftOut } from '../../operations/windows/decay';
import { raisesOnEdgeBlanks } from '../../operations/windows/edges';
import { applied } from '../../operations/windows/filter-support';
import { overRows } from '../../operations/windows/windows';
import { fresh, type Family, type FunctionModel } from '../family';
import { learntFrom } from '../shared/fitting';
import { reducing } from '../shared/reductions';

/** The periods that statsmodels infers, by the time between rows. */
const USUAL_PERIODS = new Map([
  [HOUR, 24],
  [DAY, 7],
]);

const decompose: FunctionModel = (call) => {
  const { context, site } = call;
  const data = call.required('x');
  const rows = rowsOf(data);
  noteDoubt(context, site, [data]);
  if (rows === undefined) return ofChunk(call, data);
  raisesOnEdgeBlanks(call, data);
  const { timeline } = rows;
  const period = call.integer('period') ?? USUAL_PERIODS.get(regularStep(timeline) ?? 0) ?? call.unreadable('period');
  // It extrapolates only at the ends of what it is given, which in a group or at a fixed date are written too.
  if (call.value('extrapolate_trend') && hasInnerEdges(timeline))
    call.refuse('windowlint cannot follow extrapolate_trend inside a group, or for rows that are cut at a date.');
  const half = Math.floor(period / 2);
  const ahead = (call.flag('two_sided') ?? true) ? half : 0;
  raisesOnFewer(context, site.span, timeline, 2 * period, `${call.name}()`);
  const step = call.step(`takes as its trend the mean of one period of ${counted(period, 'row')}`);
  const seasonOf = (signal: Signal): Signal =>
    combine([statisticOf(context, site, 'The seasonal part', timeline, signal)]);
  const trendOf = (signal: Signal): Signal =>
    combine([overRows(context, timeline, signal, ahead - 2 * half, ahead, step)]);
  const form = rows.columns.length === 1 && isLabelled(rows) ? 'series' : rows.form;
  const part = (compute: (signal: Signal) => Signal): Table => context.table({ ...mapSignals(rows, compute), form });
  const seasonal = (): Table => context.unshown(() => part(seasonOf));
  // Each is one object, so an edit to it lasts.
  const parts = byName({
    observed: viewOf(context, data, { ...rows, form }),
    trend: part(trendOf),
    seasonal: seasonal(),
    resid: seasonal(),
  });
  const plot = method('plot', undefined, (next) =>
    next.bind('~observed ~seasonal ~trend ~resid ~weights', () => SETTING),
  );
  return {
    kind: 'native',
    name: call.name,
    source: tuple([...parts.values()]),
    attribute: (name) => (name === 'plot' ? plot : parts.get(name)),
  };
};

/** Each local fit takes a share of all the rows, so its window grows with the run. */
const lowess: FunctionModel = (call) => {
  const data = call.operands();
  const rows = rowsOf(call.value('endog'));
  const isSorted = call.flag('return_sorted') ?? true;
  const share = call.value('frac');
  // `frac=30 / len(x)` is a window of 30 rows.
  if (rows && share && dependsOnRows(signalOf(share).reach)) call.unreadable('frac');
  const signal = learntFrom(call, share ? [...data, share] : data);
  return rows ? { ...single(rows, 'array', signal), isTwoDimensional: isSorted } : opaque(signal);
};

/** The weights of its trend fall away on both sides, as the roots of 1 + λ(2 − z − 1/z)² do. */
const hodrickPrescott: FunctionModel = (call) => {
  const { context } = call;
  const data = call.required('x');
  const rows = rowsOf(data);
  const smoothness = call.number('lamb') ?? 1600;
  if (rows === undefined) return tuple([data, data].map((part) => ofChunk(call, part)));
  if (smoothness <= 0 || mayBeUndefined(wholeSignal(rows)) || wholeSignal(rows).gaps.atEdge === 'some runs')
    call.refuse(`One blank spoils all that ${call.name}() gives, and this column can have one.`, FILL_GAPS);
  const quarter = 1 / (4 * Math.sqrt(smoothness));
  const decay = Math.acosh(quarter + Math.hypot(1, quarter));
  const leftOut = shareLeftOut(context, wholeSignal(rows), 'a mean');
  const reach = Math.ceil(Math.log(4 / leftOut) / decay);
  const signal = wholeSignal(
    applied(call, rows, { first: -reach, last: reach, leftOut, padsWithReadings: true, leastRows: 3 }),
  );
  const form = isLabelled(rows) ? 'series' : 'array';
  return tuple([combine([signal]), signal].map((part) => context.table(single(rows, form, part))));
};

/** A test or a correlogram, which gives a few numbers of all the rows that it is given. */
const summary: FunctionModel = (call) => {
  const rows = rowsOf(call.value('x'));
  if (rows?.timeline.group) raisesOnFewer(call.context, call.site.span, rows.timeline, 2, `${call.name}()`);
  return opaque(atRisk(learntFrom(call, call.operands()), riskOfFlatness(call.site)));
};

export const smoothing: Family = {
  title: 'statsmodels: smoothing and statistics',
  summary:
    'The trend of `seasonal_decompose` covers one period, but each run must read two or the call fails. Its seasonal part, its residual and `lowess` depend on every row that the run reads. `hpfilter` looks both back and ahead, with a weight that fades.',
  functions: {
    'statsmodels.tsa.seasonal.seasonal_decompose statsmodels.tsa.api.seasonal_decompose statsmodels.api.tsa.seasonal_decompose':
      fresh('x ~model filt period two_sided extrapolate_trend', decompose),
    'statsmodels.nonparametric.smoothers_lowess.lowess statsmodels.api.nonparametric.lowess': fresh(
      '+endog +exog frac ~it +delta xvals ~is_sorted ~missing return_sorted',
      lowess,
    ),
    'statsmodels.robust.mad statsmodels.robust.scale.mad statsmodels.api.robust.mad statsmodels.api.robust.scale.mad':
      fresh('a +c axis ~center', reducing),
    'statsmodels.tsa.filters.hp_filter.hpfilter statsmodels.api.tsa.filters.hpfilter': fresh('x lamb', hodrickPrescott),
    'statsmodels.tsa.stattools.acf statsmodels.api.tsa.acf': fresh(
      '+x ~adjusted +nlags ~qstat ~fft ~alpha ~bartlett_confint ~missing',
      summary,
    ),
    'statsmodels.tsa.stattools.adfuller statsmodels.api.tsa.adfuller': fresh(
      '+x +maxlag ~regression ~autolag',
      summary,
    ),
  },
};
