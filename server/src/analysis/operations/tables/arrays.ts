import { NO_REACH } from '../../domain/reach';
import { presenceOf, unnamed, wholeSignal, withoutLabels, type Rows } from '../../domain/rows';
import { BLANK, combine, gapless, type Signal } from '../../domain/signal';
import { signalOf } from '../../machine/dependence';
import { MAX_SIZE } from '../../machine/limits';
import { opaque, type Count, type Value } from '../../machine/values';
import { heldOnEachRow } from '../loops/mapping-rows';

export function vector(length: number, numberAt?: (position: number) => number): Value {
  const numbers =
    numberAt && length <= MAX_SIZE ? Array.from({ length }, (_, position) => numberAt(position)) : undefined;
  return { ...opaque(gapless(NO_REACH, { meaning: { kind: 'vector', length, numbers } })), dimensions: 1 };
}

/** A kernel whose numbers are not known may have been broadcast to a matrix, so it may now be longer. */
export function flattenedKernel(signal: Signal): Signal {
  return signal.meaning?.kind === 'vector' && !signal.meaning.numbers ? combine([signal]) : signal;
}

export function arrayOf(rows: Rows): Rows {
  const presence = presenceOf(rows.columns);
  const signal = presence === NO_REACH ? wholeSignal(rows) : wholeSignal(rows).needing(presence);
  return withoutLabels(rows, signal, unnamed(rows.columns));
}

/** numpy has no categories, and holds pandas' `Int64` as integers only in a run with no blank. */
export function inNumpyType(signal: Signal): Signal {
  const heldAs = signal.heldAs ?? (signal.reach.isNullable ? 'mixed' : undefined);
  return heldAs === signal.heldAs && signal.hasEveryValue === undefined
    ? signal
    : signal.restated({ heldAs, hasEveryValue: undefined });
}

/** `values` gives times in UTC, where `to_numpy()` and `tolist()` keep their zone. */
export function withoutZone(signal: Signal): Signal {
  const { meaning } = signal;
  const isZoned = (meaning?.kind === 'stamp' || meaning?.kind === 'bin') && !meaning.isWallClock && meaning.zone;
  return isZoned ? signal.restated({ meaning: { ...meaning, zone: undefined } }) : signal;
}

/** An array as long as a table, give or take a few rows. */
export function sized({ timeline, offset }: Count, signal: Signal): Rows {
  const edges = { ...timeline.edges, back: timeline.edges.back - offset };
  return {
    kind: 'rows',
    form: 'array',
    labels: 'other',
    timeline: offset === 0 ? timeline : timeline.restated({ edges }),
    columns: [{ name: {}, signal }],
  };
}

export function repeated(count: Count, value: Value): Rows {
  const [signal, heldAs] = [signalOf(value), heldOnEachRow(value)];
  return sized(count, signal === BLANK && !heldAs ? BLANK : combine([signal], { heldAs }));
}
