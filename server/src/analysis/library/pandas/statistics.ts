import { DATA_GAPS, NO_GAPS, thinnedGaps } from '../../domain/gaps';
import { asOrigin, reachOfDifferences } from '../../domain/linear';
import { isOwnStamp } from '../../domain/meaning';
import { words } from '../../domain/names';
import { unboundedHistory, wholeFrame } from '../../domain/obstacles';
import { constant, isNone, numberOf } from '../../domain/plain';
import { NO_REACH, obstaclesOf, union } from '../../domain/reach';
import { fullReach, mapSignals, single, wholeSignal, type Column, type Rows } from '../../domain/rows';
import { combine, CONSTANT, gapless, mayBeBlank, oneOf, pastGaps, Signal } from '../../domain/signal';
import { longestSpan, pickedSpacing, regularStep, shortestSpan } from '../../domain/spacing';
import { isMask } from '../../domain/term';
import { rowsTrimmed, type Timeline } from '../../domain/timeline';
import { KEYWORD, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { itemsOf, opaque, tuple, type Value } from '../../machine/values';
import { acrossEachRow, rowwise } from '../../operations/alignment';
import { asArray, asNumber, unlabelled } from '../../operations/conversions';
import { requireRows } from '../../operations/length-guards';
import { atRisk, riskOfFlatness } from '../../operations/risks';
import { countOfColumns, seenAcrossColumns } from '../../operations/spread-columns';
import { hasDistinctStamps } from '../../operations/ties';
import { SETTING, unsureRows } from '../../operations/unknown';
import { inTableOrder, overAllRows } from '../../operations/windows';
import { SIDES } from '../../result';
import { asValue, type Family, type FunctionModel, type MethodModel } from '../family';
import { selectColumns } from './columns';

/** Of a column that is the same on every row, these give that value. */
const TYPICAL = words('mean median min max mode nanmean nanmedian amin amax unique');
const COUNTS_TRUE = words('any all sum count_nonzero');
const COUNTS = words('sum count nunique prod product any all nansum count_nonzero');

const CORRELATIONS = words('corr corrwith corrcoef autocorr');

/** A number computed from every row that was read or, inside a group, from every row of that. `name` is pandas' for it. */
export function statisticOf(
  context: Context,
  site: Site,
  label: string,
  timeline: Timeline,
  signal: Signal,
  name = '',
): Signal {
  const step = { span: site.span, label, effect: 'covers every row that the run reads' };
  const obstacle = wholeFrame(
    site.span,
    `${label} covers every row that the run reads, so each run gets a different value.`,
  );
  if (isUnknown(timeline)) return Signal.of({ reach: union(signal.reach, timeline.existence), gaps: signal.gaps });
  const reach = overAllRows(context, timeline, signal, SIDES, step, obstacle);
  const gaps = timeline.edges.mayBeEmpty && !COUNTS.has(name) ? DATA_GAPS : signal.gaps;
  if (timeline.group)
    return atRisk(Signal.of({ reach, gaps }), CORRELATIONS.has(name) ? riskOfFlatness(site) : undefined);
  // A NaN would not cancel as an origin does: it would blank the whole run.
  return timeline.edges.mayBeEmpty && gaps.kind === 'data'
    ? gapless(reach)
    : asOrigin(gapless(reach), NO_REACH, { isRunningTotal: false });
}

/** What an unknown call returned need not be a table at all, so a `mean()` of it need not cover the whole frame. */
function isUnknown({ existence }: Timeline): boolean {
  return obstaclesOf(existence).some(({ kind }) => kind === 'unknown');
}

/** The value at a fixed position, counted from the top or, if negative, from the bottom. */
export function valueAtEdge(
  context: Context,
  site: Site,
  label: string,
  timeline: Timeline,
  signal: Signal,
  position: number,
): Value {
  const { meaning } = signal;
  // Scripts read the interval off the first two stamps, and a run with fewer rows raises.
  if (!timeline.group && regularStep(timeline))
    requireRows(context, site.span, timeline, position < 0 ? -position : position + 1, label);
  const typical = typicalValue(signal);
  if (typical) return typical;
  if (isUnknown(timeline) || context.hasOneRow)
    return opaque(Signal.of({ reach: union(signal.reach, timeline.existence), gaps: signal.gaps }));

  const isEarliest = inTableOrder(timeline, position >= 0, position < 0).history;
  const which = isEarliest ? 'first' : 'last';
  const step = { span: site.span, label, effect: `takes the ${which} row that the run reads` };
  const reason = `${label} counts from the ${which} row that the run reads, which differs from run to run.`;
  const obstacle = isEarliest
    ? unboundedHistory(site.span, reason, 'Use a fixed value, or the first of each day. Either changes the values.')
    : wholeFrame(site.span, reason);
  const isOutermost = (position === 0 || position === -1) && signal.gaps.kind === 'none';
  const sides = timeline.group && !isOutermost ? SIDES : ([isEarliest ? 'history' : 'future'] as const);
  const reach = overAllRows(context, timeline, signal, sides, step, obstacle);
  // A NaN would not cancel as an origin does: it would blank the whole run.
  const isShortOfRows = reachOfDifferences(signal)[isEarliest ? 'history' : 'future'].span > 0;
  if (timeline.group || isShortOfRows || mayBeBlank(signal)) return opaque(Signal.of({ reach, gaps: signal.gaps }));

  const value = asOrigin(gapless(reach), NO_REACH, { isRunningTotal: false });
  if (!isOwnStamp(meaning)) return opaque(value);
  const inward = position < 0 ? -position - 1 : position;
  const [near, far] = [shortestSpan(timeline, inward), longestSpan(timeline, inward)];
  const range = isEarliest ? { earliest: near, latest: far } : { earliest: -far, latest: -near };
  return opaque(
    value.restated({
      meaning: {
        kind: 'edge-stamp',
        timeline,
        end: isEarliest ? 'front' : 'back',
        ...range,
        grid: timeline.spacing.grid,
      },
    }),
  );
}

/** A test such as `notna()` is the same on every written row, but not on those at the edges, which a statistic sees. */
function typicalValue({ meaning }: Signal): Value | undefined {
  if (meaning?.kind !== 'uniform') return undefined;
  return meaning.value.kind === 'constant' && typeof meaning.value.value === 'boolean' ? undefined : meaning.value;
}

export function lengthOfRows(context: Context, site: Site, timeline: Timeline): Value {
  const obstacle = context.ofCount(
    wholeFrame(site.span, 'The number of rows that a run reads differs from run to run.'),
  );
  if (timeline.group) return opaque(statisticOf(context, site, 'The number of rows', timeline, CONSTANT, 'count'));
  return {
    kind: 'count',
    of: 'length',
    timeline,
    offset: 0,
    signal: gapless(context.obstruct(timeline.existence, obstacle)),
  };
}

function reduce(call: Call, rows: Rows, isAcross: boolean): Value | Rows {
  const others = call.restValues().filter((value) => !isNone(value));
  const signal = wholeSignal(isAcross ? seenAcrossColumns(rows, call.name) : rows);
  if (isAcross) {
    const skipsGaps =
      call.name.startsWith('nan') || (rows.form !== 'array' && numberOf(call.keywords.get('skipna')) !== 0);
    const isNeverBlank =
      COUNTS.has(call.name) && !call.keywords.has('min_count') && (skipsGaps || !/sum|prod/.test(call.name));
    const gaps = isNeverBlank ? NO_GAPS : signal.gaps;
    const reach = union(isNeverBlank ? pastGaps(signal.reach) : signal.reach, signalOf(tuple(others)).reach);
    return single(rows, rows.form === 'array' ? 'array' : 'series', Signal.of({ reach, gaps }));
  }
  const { meaning } = signal;
  if (call.name === 'item') return valueAtEdge(call.context, call.site, call.label(), rows.timeline, signal, 0);
  const typical = TYPICAL.has(call.name) ? typicalValue(signal) : undefined;
  if (typical && signal.reach.history.span > 0 && !rows.timeline.group)
    requireRows(call.context, call.site.span, rows.timeline, 2 - rowsTrimmed(rows.timeline), call.label());
  if (typical) return call.name === 'mode' || call.name === 'unique' ? tuple([typical]) : typical;
  if (meaning?.kind === 'stamp' && (call.name === 'min' || call.name === 'max')) {
    return valueAtEdge(
      call.context,
      call.site,
      call.label(),
      rows.timeline,
      signal,
      (call.name === 'min') === rows.timeline.descending ? -1 : 0,
    );
  }
  // Such a test differs only at the edges, which every run has, so every run gets the same answer.
  if (
    COUNTS_TRUE.has(call.name) &&
    meaning?.kind === 'uniform' &&
    !rows.timeline.group &&
    !rows.timeline.edges.mayBeEmpty &&
    meaning.value.kind === 'constant' &&
    meaning.value.value === (call.name === 'all')
  )
    return SETTING;
  const [foreign] = tablesIn(others).filter(({ cell }) => cell.value.timeline.group !== rows.timeline.group);
  const timeline = foreign ? rows.timeline.restated({ group: undefined }) : rows.timeline;
  const source = combine([signal.restated({ ifEmpty: undefined }), signalOf(tuple(others))]);
  const result = opaque(statisticOf(call.context, call.site, `${call.name}()`, timeline, source, call.name));
  const asksAboutRows = isMask(signal) && COUNTS_TRUE.has(call.name) && call.name !== 'all';
  return asksAboutRows
    ? { ...result, mask: rows.timeline.edges.mayBeEmpty ? undefined : signal, whenEnoughRows: true }
    : result;
}

function reducingMethod(axisPosition: number): MethodModel {
  return (call, rows) => reduce(call, rows, isAcross(call, rows, axisPosition));
}

function isAcross(call: Call, rows: Rows, position: number): boolean {
  const isLastAxis = numberOf(call.value(position, 'axis')) === -1;
  return isLastAxis ? rows.form === 'frame' || rows.isTwoDimensional === true : call.acrossColumns(position);
}

function reducingFunction(axisPosition: number): FunctionModel {
  return (call) => {
    const values = call.required(0);
    const rows = rowsOf(values);
    if (rows) return reduce(call, rows, isAcross(call, rows, axisPosition));
    const items = itemsOf(values);
    if (tablesIn(call.args).length === 0) return summarise(call.name, call.restValues(), values);
    if (items && numberOf(call.value(axisPosition, 'axis')) === 0 && tablesIn(call.restValues()).length === 0) {
      return asArray(
        rowwise(
          call.context,
          call.site,
          items.map((item) => unlabelled(call, item)),
          oneOf,
        ),
      );
    }
    return call.refuse(`${call.name}() over several whole tables is not modelled.`);
  };
}

/** A statistic of a chunk or of constants. */
export function summarise(name: string, options: readonly Value[], values: Value): Value {
  const { meaning } = signalOf(values);
  const numbers = meaning?.kind === 'vector' && options.length === 0 ? meaning.numbers : undefined;
  if (numbers?.length && name === 'sum') return constant(numbers.reduce((sum, number) => sum + number, 0));
  if (numbers?.length && (name === 'max' || name === 'min')) return constant(Math[name](...numbers));
  return opaque(combine([signalOf(values), signalOf(tuple(options.filter((option) => !isNone(option))))]));
}

/** A table in which any value may depend on any row. */
function throughout(call: Call, rows: Rows): Rows {
  const others = signalOf(tuple(call.restValues().filter((value) => !isNone(value))));
  return mapSignals(rows, (signal) =>
    combine([
      statisticOf(call.context, call.site, `${call.name}()`, rows.timeline, combine([signal, others])),
      Signal.of({ reach: NO_REACH, gaps: signal.gaps }),
    ]),
  );
}

function wholeTable(call: Call): Value | Rows {
  const values = call.required(0);
  const rows = rowsOf(values);
  if (rows && isAcross(call, rows, KEYWORD)) return acrossEachRow(call, rows);
  return rows ? throughout(call, rows) : summarise('', call.restValues(), values);
}

/** Which rows are kept, or their order, depends on all of them. */
const rearranged: MethodModel = (call, rows) => {
  if (rows.timeline.group) return rearrangedInGroup(call, rows);
  const { reach } = signalOf(tuple([call.context.table(throughout(call, rows))]));
  const { timeline } = unsureRows(union(reach, fullReach(rows.timeline, CONSTANT)));
  return { ...mapSignals(rows, (signal) => Signal.of({ reach, gaps: signal.gaps })), timeline };
};

function rearrangedInGroup(call: Call, rows: Rows): Rows {
  const { reach } = signalOf(asValue(call.context, reduce(call, rows, false)));
  const kept = rows.timeline.subset(rows.timeline.id.subset(), reach, pickedSpacing);
  return {
    ...mapSignals(rows, ({ gaps }) => Signal.of({ reach, gaps: thinnedGaps(gaps) })),
    timeline: kept.shuffled(),
  };
}

/** Rows that hold their own stamps are never alike. */
const dropDuplicates: MethodModel = (call, rows, table) => {
  const subset = call.value(0, 'subset');
  const tested = subset ? selectColumns(rows, subset) : rows;
  const isStamp = ({ signal: { meaning } }: Column): boolean =>
    meaning?.kind === 'stamp' && meaning.earliest === meaning.latest && !meaning.isWallClock;
  if (!tested?.columns.some(isStamp) || !hasDistinctStamps(rows.timeline)) return rearranged(call, rows, table);
  call.ignore('keep');
  return rows;
};

export const statistics: Family = {
  title: 'Statistics of the whole frame',
  summary:
    'These depend on where reading starts and ends, so no offset makes them right. With `axis=1` they work row by row, and inside a `groupby` they cover one group. A statistic of the time between rows of a grid is the interval.',
  methods: {
    'mean median sum min max std var sem skew kurt kurtosis prod product count nunique any all idxmax idxmin argmax argmin mode ptp':
      reducingMethod(0),
    quantile: reducingMethod(1),
    'corr cov corrwith autocorr describe value_counts unique equals item memory_usage to_dict to_json to_string to_markdown to_html to_latex':
      reducingMethod(KEYWORD),
    dot: (call, rows) =>
      reduce(call, rows, (rows.form === 'frame' || rows.isTwoDimensional === true) && tablesIn(call.args).length === 0),
    rank: (call, rows) => (call.acrossColumns(0) ? acrossEachRow(call, rows) : throughout(call, rows)),
    'nlargest nsmallest sample argsort': rearranged,
    drop_duplicates: dropDuplicates,
    'first_valid_index last_valid_index': (call, rows) =>
      valueAtEdge(
        call.context,
        call.site,
        call.label(),
        rows.timeline,
        combine([wholeSignal(rows)]),
        call.name.startsWith('first') ? 0 : -1,
      ),
  },
  attributes: {
    size: (context, { cell }, site) => lengthOfRows(context, site, cell.value.timeline),
    shape: (context, { cell: { value: rows } }, site) => {
      const length = lengthOfRows(context, site, rows.timeline);
      const width = opaque(countOfColumns(rows.columns.map(({ name }) => name)));
      return tuple(rows.form === 'frame' || rows.isTwoDimensional ? [length, width] : [length]);
    },
    'hasnans is_unique': (context, { cell }, site) =>
      opaque(statisticOf(context, site, 'This test', cell.value.timeline, wholeSignal(cell.value))),
  },
  functions: {
    [`numpy: mean median sum min max amin amax std var prod ptp average any all argmax argmin count_nonzero
      nanmean nanmedian nansum nanmin nanmax nanstd nanvar nanprod`]: reducingFunction(1),
    'numpy: percentile quantile nanpercentile nanquantile': reducingFunction(2),
    'numpy: corrcoef cov unique histogram trapz trapezoid allclose array_equal': reducingFunction(KEYWORD),
    'numpy.linalg: norm': reducingFunction(2),
    'scipy.integrate: trapezoid simpson': reducingFunction(KEYWORD),
    'scipy.stats: linregress pearsonr spearmanr theilslopes skew kurtosis iqr median_abs_deviation trim_mean':
      reducingFunction(KEYWORD),
    'statistics: mean fmean median stdev pstdev variance pvariance': (call) => {
      // These take only numbers, so a list of inputs is one row's.
      const items = itemsOf(call.value(0, 'data'));
      return items
        ? summarise(call.name, [], tuple(items.map((item) => asNumber(call, item))))
        : reducingFunction(KEYWORD)(call);
    },
    'numpy: sort argsort': wholeTable,
    'numpy.fft: fft ifft rfft irfft': wholeTable,
    'scipy.stats: zscore rankdata': wholeTable,
    'scipy.signal: detrend hilbert': wholeTable,
    'pandas: qcut': wholeTable,
  },
};
