import type { Span } from '../../text/span';
import type { Obstacle } from '../result';

type Extras = Pick<Obstacle, 'settings' | 'rewrites' | 'least' | 'rows'>;

export const DECLARE = 'declare its reach with `# windowlint: history=… future=…`';

export const FILL_GAPS =
  'Fill the gaps first, as with `ffill(limit=3).fillna(0)`. That changes the values: a longer gap then counts as 0.';

export const BY_THE_CLOCK =
  'Use resample(), whose bins follow the clock, with mean(), last() or ffill(). That moves the stamps and changes the values.';

export function unknown(span: Span, reason: string, advice = `If you know it, ${DECLARE}.`): Obstacle {
  return { kind: 'unknown', cause: 'unknown-window', span, reason, advice };
}

export function dataDependent(span: Span, reason: string, advice: string, extras?: Extras): Obstacle {
  return { kind: 'data-dependent', cause: 'data-dependent-window', span, reason, advice, ...extras };
}

export function unboundedHistory(span: Span, reason: string, advice: string, extras?: Extras): Obstacle {
  return { kind: 'unbounded', cause: 'unbounded-history', span, reason, advice, ...extras };
}

export function driftingBins(span: Span, reason: string, advice: string, extras?: Extras): Obstacle {
  return { kind: 'unbounded', cause: 'drifting-bins', span, reason, advice, ...extras };
}

export function wholeFrame(span: Span, reason: string): Obstacle {
  const advice = 'Use a fixed value, a rolling window or a statistic of each day instead. Each changes the values.';
  return { kind: 'unbounded', cause: 'whole-frame-statistic', span, reason, advice };
}
