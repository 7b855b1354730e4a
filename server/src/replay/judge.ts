// When two values count as the same.
import { countBefore, type TimeWindow } from '../align/channel';
import type { Rows } from '../align/rows';
import { DEFAULT_TOLERANCE } from '../task/settings';
import { distance, type Pair, pairsIn, valueAt } from './compare';
import type { ScriptRunner } from './python/script-runner';
import { seededRandom } from './random';
import { isKnown, needsOf, sidesCut } from './reach';
import type { Series } from './result';
import type { ReplayTask } from './task';

/** Rounding that needs no further proof, as parts of a series' spread and of the value. */
const ROUNDING = { ofSpread: 1e-8, ofValue: 1e-11 };
/** A few hundred units in the last place: enough to round differently, and far below any sensor's resolution. */
const NUDGE = 1e-13;
/** How far rounding may exceed what a few nudges showed, and over how many stamps each way they are pooled. */
const NOISE = { margin: 20, neighbours: 3 };
/** Where the reach is not known, an error past this part of the spread is never put down to rounding. */
const MOST_NOISE_IF_OPEN = 1e-3;

export type IsSame = (pair: Pair, a: number, b: number) => boolean;

export class Judge {
  private readonly spreads: ReadonlyMap<string, number>;
  private nudged?: Promise<(readonly Series[])[]>;

  constructor(
    private readonly task: ReplayTask,
    private readonly runner: ScriptRunner,
    private readonly rows: Rows,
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
      const { history, future } = needsOf(analysis, series.output);
      const decays = history.kind === 'approximate' || future.kind === 'approximate';
      const leftOut = decays ? Math.max(spread, largestError(series, outputs, read)) : 0;
      allowed.set(series.name, ROUNDING.ofSpread * spread + (settings.tolerance ?? DEFAULT_TOLERANCE) * leftOut);
    }
    return ({ name }, a, b) => {
      const limit = allowed.get(name);
      return distance(a, b) <= (limit === undefined ? 0 : limit + ROUNDING.ofValue * (Math.abs(b) || 0));
    };
  }

  /**
   * Gives a test of whether a value differs from the true one by rounding alone, although by more than `testFor`
   * allows. Running sums and ties do that. It holds where nudging the inputs' last digits moves the true value as far.
   */
  async roundingTest(faults: readonly Pair[], read: TimeWindow): Promise<(pair: Pair) => boolean> {
    if (!faults.some((pair) => this.mayBeRounding(pair, read))) return () => false;
    const nudged = await (this.nudged ??= this.runNudged());
    return (pair) =>
      this.mayBeRounding(pair, read) && distance(pair.written, pair.truth) <= NOISE.margin * this.noiseAt(pair, nudged);
  }

  private mayBeRounding({ name, output, stamp, written, truth }: Pair, read: TimeWindow): boolean {
    const needs = needsOf(this.task.analysis, output);
    if (sidesCut(needs, stamp, read) !== 0) return false;
    return isKnown(needs) || distance(written, truth) <= MOST_NOISE_IF_OPEN * (this.spreads.get(name) ?? 0);
  }

  private noiseAt(pair: Pair, nudged: readonly (readonly Series[])[]): number {
    const { name, stamp, truth } = pair;
    const movedBy = (at: number, value: number): number[] =>
      nudged.map((outputs) => distance(valueAt(outputs, { name, stamp: at }), value));
    const noise = movedBy(stamp, truth);
    const series = this.truth.find((it) => it.name === name);
    if (series && !series.labels) {
      const index = countBefore(series.times, stamp);
      const end = Math.min(series.times.length, index + NOISE.neighbours + 1);
      for (let near = Math.max(0, index - NOISE.neighbours); near < end; near++) {
        noise.push(...movedBy(series.times[near]!, series.values[near]!).filter(Number.isFinite));
      }
    }
    return Math.max(0, ...noise);
  }

  /** All up and all down tip a tie each way; the rest reshuffle a running sum's errors. */
  private async runNudged(): Promise<(readonly Series[])[]> {
    const random = seededRandom(0);
    const jitter = (): number => 2 * random() - 1;
    const results: (readonly Series[])[] = [];
    for (const direction of [() => 1, () => -1, jitter, jitter, jitter, jitter]) {
      const columns = this.rows.columns.map((column) => ({
        ...column,
        values: column.values.map((value) => value * (1 + NUDGE * direction())),
      }));
      const { series, failure } = await this.runner.run({ times: this.rows.times, columns });
      if (!failure) results.push(series);
    }
    return results;
  }
}

/** From the 1st to the 99th percentile, so that one wild reading does not excuse every error. */
function spreadOf(values: Float64Array): number {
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
