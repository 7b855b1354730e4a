// When two values count as the same.
import type { TimeWindow } from '../align/channel';
import { DEFAULT_TOLERANCE } from '../task/settings';
import { distance, type Pair, pairsIn } from './compare';
import { decays, needsOf } from './reach';
import type { Series } from './result';
import type { ReplayTask } from './task';

/** Rounding that needs no further proof, as parts of a series' spread and of the value. */
const ROUNDING = { ofSpread: 1e-8, ofValue: 1e-11 };

export type IsSame = (pair: Pair, a: number, b: number) => boolean;

export class Judge {
  /** Of each series of numbers. Text has none, and has to be equal. */
  readonly spreads: ReadonlyMap<string, number>;

  constructor(
    private readonly task: ReplayTask,
    readonly truth: readonly Series[],
  ) {
    const numeric = truth.filter(({ labels }) => labels === undefined);
    this.spreads = new Map(numeric.map(({ name, values }) => [name, spreadOf(values)]));
  }

  /**
   * The test for the values of one run. A decaying filter may leave out `tolerance` of its weight, so it may be off
   * by that part of its spread, or of the error that it started the run with.
   */
  testFor(outputs: readonly Series[], read: TimeWindow): IsSame {
    const { analysis, settings } = this.task;
    const allowed = new Map<string, number>();
    for (const series of this.truth) {
      const spread = this.spreads.get(series.name);
      if (spread === undefined) continue;
      const leftOut = decays(needsOf(analysis, series.output))
        ? Math.max(spread, largestError(series, outputs, read))
        : 0;
      allowed.set(series.name, ROUNDING.ofSpread * spread + (settings.tolerance ?? DEFAULT_TOLERANCE) * leftOut);
    }
    return ({ name }, a, b) => {
      const limit = allowed.get(name);
      return distance(a, b) <= (limit === undefined ? 0 : limit + ROUNDING.ofValue * (Math.abs(b) || 0));
    };
  }
}

/** From the 1st to the 99th percentile, so that one wild reading does not excuse every error. */
export function spreadOf(values: Float64Array): number {
  const sorted = values.toSorted();
  const tail = Math.floor(sorted.length / 100);
  return (sorted.at(-1 - tail) ?? 0) - (sorted[tail] ?? 0);
}

function largestError(truth: Series, outputs: readonly Series[], read: TimeWindow): number {
  const written = outputs.filter(({ name }) => name === truth.name);
  let largest = 0;
  for (const pair of pairsIn(read, written, [truth]))
    largest = Math.max(largest, Math.abs(pair.written - pair.truth) || 0);
  return largest;
}
