import type { Rows } from '../domain/rows';
import type { Signal } from '../domain/signal';
import { words } from '../library/family';

/** What matters about a statistic that is taken over each window, bin or group. */
export interface Statistic {
  readonly name: string;
  /** Adding a constant to its input adds the same to the result, as for a mean. */
  readonly keepsOrigin: boolean;
  /** Adding a constant to its input changes nothing, as for a standard deviation. */
  readonly ignoresOrigin: boolean;
  /** It gives a number even for no rows, as a sum does. */
  readonly isNeverBlank: boolean;
  /** It may change if the rows are put in another order. */
  readonly goesByOrder: boolean;
  /** It gives NaN for fewer rows than this. */
  readonly leastRows: number;
}

/** Takes statistics over one set of windows. */
export interface Aggregator {
  /** The rows of the result. */
  readonly rows: Rows;
  readonly signal: (signal: Signal, statistic: Statistic) => Signal;
  /** A row may be in several windows. */
  readonly overlap?: boolean;
  /** Applied to the table of results. */
  readonly finish?: (result: Rows) => Rows;
}

const KEEPS_ORIGIN = words('mean median min max quantile first last ohlc');
const IGNORES_ORIGIN = words('std var sem skew kurt corr cov rank');
const GOES_BY_ORDER = words('first last ohlc');
const NEVER_BLANK = words('sum count size nunique prod any all');

const LEAST_ROWS = new Map(Object.entries({ std: 2, var: 2, sem: 2, corr: 2, cov: 2, skew: 3, kurt: 4 }));

function statisticNamed(name: string): Statistic {
  return {
    name,
    keepsOrigin: KEEPS_ORIGIN.has(name),
    ignoresOrigin: IGNORES_ORIGIN.has(name),
    isNeverBlank: NEVER_BLANK.has(name),
    goesByOrder: GOES_BY_ORDER.has(name),
    leastRows: LEAST_ROWS.get(name) ?? 1,
  };
}

/** A function of the script's own may give a number for an empty bin. */
export const OWN_FUNCTION: Statistic = {
  name: 'result',
  keepsOrigin: false,
  ignoresOrigin: false,
  isNeverBlank: true,
  goesByOrder: true,
  leastRows: 0,
};

export function aggregationsOf(names: string): ReadonlyMap<string, Statistic> {
  return new Map(names.split(' ').map((name) => [name, statisticNamed(name)]));
}
