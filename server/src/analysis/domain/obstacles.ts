import type { Span } from '../../text/span';
import { amountOf } from '../amounts';
import type { Obstacle } from '../result';

type Extras = Pick<Obstacle, 'settings' | 'rewrites' | 'least' | 'amount' | 'recipes'>;

export const DECLARE = 'say how far it looks back and ahead, in a comment such as `# windowlint: history=2h future=0`';

export const STORE_INCREMENTS = "store each hour's amount and add those up in your report or database";

export const FILL_GAPS =
  'Fill the gaps first, as with `ffill(limit=3).fillna(0)`. That changes the values: a longer gap then counts as 0.';

export const BY_THE_CLOCK =
  'Use resample(), whose bins follow the clock, with mean(), last() or ffill(). That moves the timestamps and changes the values.';

export function unknown(span: Span, reason: string, advice = `If you know, ${DECLARE}.`): Obstacle {
  return { kind: 'unknown', cause: 'unknown-window', span, reason, advice };
}

export function dataDependent(span: Span, reason: string, advice: string, extras?: Extras): Obstacle {
  return { kind: 'data-dependent', cause: 'data-dependent-window', span, reason, advice, ...extras };
}

/** For the script's own code, where it keeps a value that the readings may or may not reset. */
export function carriedState(span: Span, reason: string): Obstacle {
  const advice = `If the readings always reset it within a known time, ${DECLARE}. If not, cap it. If it is a total, you can instead ${STORE_INCREMENTS}.`;
  return dataDependent(span, reason, advice, {
    amount: amountOf('the longest time without a reset'),
    recipes: ['Alarm with hysteresis', 'Time in a state', 'Totals that never reset'],
  });
}

export function unboundedHistory(span: Span, reason: string, advice: string, extras?: Extras): Obstacle {
  return { kind: 'unbounded', cause: 'unbounded-history', span, reason, advice, ...extras };
}

export function driftingBins(span: Span, reason: string, advice: string, extras?: Extras): Obstacle {
  return { kind: 'unbounded', cause: 'drifting-bins', span, reason, advice, ...extras };
}

/** For a test of whether a filter has left rows, or a count of them. */
export function rowsLeftByFilter(span: Span, reason: string): Obstacle {
  const advice =
    'If this is a test for no rows, make the output an empty table in that case, with `pd.Series(dtype=float)`, or remove the test. To count rows, count them in each hour or day, which changes the values.';
  return { ...wholeFrame(span, reason), advice };
}

export function wholeFrame(span: Span, reason: string, recipes?: Obstacle['recipes']): Obstacle {
  const advice = 'Use a fixed number, a rolling window or a figure for each day instead. That changes the values.';
  return { kind: 'unbounded', cause: 'whole-frame-statistic', span, reason, advice, recipes };
}
