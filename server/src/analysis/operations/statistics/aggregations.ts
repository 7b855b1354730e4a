import { byName, words } from '../../domain/names';
import {
  rangeOfExtreme,
  rangeOfMixture,
  rangeOfOptions,
  rangeOfSpread,
  withTies,
  type Range,
} from '../../domain/range';
import type { Rows } from '../../domain/rows';
import type { NoSum, Signal } from '../../domain/signal';

/** What matters about a statistic that is taken over each window, bin or group. */
export interface Statistic {
  readonly name: string;
  /** What adding a constant to its input does: the same to a mean, and nothing to a standard deviation. */
  readonly origin?: 'kept' | 'ignored';
  /** What it gives for no rows, where that is not a blank. */
  readonly ofNoRows?: 'no-sum' | 'no-count' | 'other';
  /** It may change if the rows are put in another order. */
  readonly goesByOrder?: boolean;
  /** It gives NaN for fewer rows than this. */
  readonly leastRows?: number;
  /** It raises on fewer rows than this. */
  readonly raisesBelow?: number;
  /** Where it does, if a Series has a method of that name which gives NaN. numpy hands a Series' `max` to that method. */
  readonly raisesIn?: 'arrays' | 'functions';
  /** It has an item for each of some values, so the data decides how many. */
  readonly isList?: boolean;
  /** It raises if all its rows are blank. */
  readonly needsValue?: boolean;
  /** It divides by the spread of its rows. */
  readonly needsSpread?: boolean;
  /** The least difference between two rows can change it by a whole step. */
  readonly jumps?: boolean;
  readonly range?: (of: Range) => Range;
  /** Edits that would make it blank for no rows. */
  readonly blanking?: NoSum['blanking'];
  /** As `Signature` describes. */
  readonly parameters?: string;
}

/** Takes statistics over one set of windows. */
export interface Aggregator {
  /** The fewest rows that the script's own function is called on, if the windows at an edge are cut short. */
  readonly fewestRows?: number | undefined;
  /** The rows of the result. */
  readonly rows: Rows;
  readonly signal: (signal: Signal, statistic: Statistic) => Signal;
  /** A row may be in several windows. */
  readonly overlap?: boolean;
  /** Applied to the table of results. */
  readonly finish?: (result: Rows) => Rows;
}

const MAY_BE_NONE: Range = { zero: 'trouble', negative: 'never', mayTie: true };

const STATISTICS = byName<Omit<Statistic, 'name'>>({
  mean: { origin: 'kept', range: rangeOfMixture },
  median: { origin: 'kept', range: (own) => withTies(rangeOfMixture(own)) },
  quantile: {
    origin: 'kept',
    range: (own) => withTies(rangeOfMixture(own)),
    raisesBelow: 1,
    raisesIn: 'functions',
    parameters: 'q|quantile ~interpolation',
  },
  'min amin': { raisesBelow: 1, raisesIn: 'arrays', origin: 'kept', range: (own) => rangeOfExtreme(own, 'min') },
  'max amax': { raisesBelow: 1, raisesIn: 'arrays', origin: 'kept', range: (own) => rangeOfExtreme(own, 'max') },
  ptp: { raisesBelow: 1, raisesIn: 'arrays', origin: 'ignored', range: rangeOfSpread },
  'first last ohlc': { origin: 'kept', goesByOrder: true, range: (own) => own },
  sum: {
    ofNoRows: 'no-sum',
    range: (own) => ({ ...rangeOfOptions([rangeOfMixture(own), MAY_BE_NONE]), mayTie: Boolean(own.mayTie) }),
  },
  'count size': { ofNoRows: 'no-count', range: () => MAY_BE_NONE },
  'prod any all': { ofNoRows: 'other', parameters: '~skipna' },
  nunique: { ofNoRows: 'other', jumps: true, parameters: '~dropna' },
  'std var sem': { origin: 'ignored', leastRows: 2, range: rangeOfSpread, parameters: '~ddof|bias' },
  cov: { origin: 'ignored', leastRows: 2, parameters: 'other ~pairwise ~ddof|bias' },
  corr: { origin: 'ignored', leastRows: 2, needsSpread: true, parameters: 'other ~pairwise ~ddof' },
  skew: { origin: 'ignored', leastRows: 3, needsSpread: true },
  kurt: { origin: 'ignored', leastRows: 4, needsSpread: true },
  rank: { origin: 'ignored', jumps: true, goesByOrder: true, parameters: '~method ~ascending ~pct' },
  'idxmax idxmin argmax argmin': { goesByOrder: true, jumps: true, raisesBelow: 1, needsValue: true },
  'corrwith corrcoef autocorr spearmanr linregress theilslopes kurtosis zscore': { leastRows: 2, needsSpread: true },
  pearsonr: { leastRows: 2, needsSpread: true, raisesBelow: 2 },
  'diff pct_change': { leastRows: 2 },
  'percentile nanmin nanmax average': { origin: 'kept', raisesBelow: 1 },
  'nanmean nanmedian nanpercentile nanquantile': { origin: 'kept' },
  'simpson fft ifft rfft irfft hilbert': { raisesBelow: 1 },
  'resize hstack vstack concatenate concat where DataFrame': { raisesBelow: 1 },
  'histogram detrend': { raisesBelow: 1, needsValue: true },
  'stdev variance polyfit': { raisesBelow: 2 },
  'pstdev pvariance': { range: rangeOfSpread },
  qcut: { raisesBelow: 2, needsValue: true },
  [`nansum nanprod nanstd nanvar product count_nonzero dot norm
  trapz trapezoid sort sorted sort_values argsort rankdata nlargest nsmallest drop_duplicates iqr median_abs_deviation trim_mean
  gmean hmean gstd circmean circstd circvar variation moment entropy percentileofscore scoreatpercentile ttest_ind crosstab periodogram
  fmean equals allclose array_equal memory_usage info to_csv to_excel to_parquet to_pickle to_sql to_dict to_json to_string to_markdown to_html to_latex dump dumps`]:
    {},
  describe: { ofNoRows: 'other', leastRows: 2, parameters: '~percentiles' },
  value_counts: { ofNoRows: 'other', isList: true, parameters: '~normalize ~sort ~ascending ~dropna' },
  'mode unique': { isList: true },
});

export function statisticNamed(name: string): Omit<Statistic, 'name'> {
  return STATISTICS.get(name) ?? {};
}

/** Not known for one that is not listed. */
export function rowsNeededBy(name: string): number | undefined {
  const statistic = STATISTICS.get(name);
  return statistic && (statistic.raisesBelow ?? 0);
}

/** These keep the type of their rows, unless a blank is among the results. */
export const PICKS_ONE = words('min max first last');

/** A function of the script's own may give a number for an empty bin. */
export const OWN_FUNCTION: Statistic = { name: 'result', ofNoRows: 'other', goesByOrder: true };

export function aggregationsOf(
  names: string,
  signatures: Readonly<Record<string, string>> = {},
): ReadonlyMap<string, Statistic> {
  const given = byName(signatures);
  return new Map(
    [...words(names)].map((name) => {
      const facts = STATISTICS.get(name) ?? OWN_FUNCTION;
      return [name, { ...facts, name, parameters: given.get(name) ?? `${facts.parameters ?? ''} ${USUAL_PARAMETERS}` }];
    }),
  );
}

export const BIN_STATISTICS =
  'mean median sum min max std var sem count size nunique prod quantile first last ohlc skew kurt any all idxmax idxmin';

/** A window's weights take the last five. */
const USUAL_PARAMETERS = '~numeric_only ~engine ~engine_kwargs * ~std ~beta ~sym ~tau ~center';

/** The parameters that are not the same for bins and groups as for windows. */
export const OF_BINS = {
  'mean median': '~numeric_only skipna * ~engine ~engine_kwargs',
  sem: '~ddof ~numeric_only skipna',
  'sum prod min max first last': '~numeric_only min_count skipna * ~engine ~engine_kwargs',
};
