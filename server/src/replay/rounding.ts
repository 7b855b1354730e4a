// Running sums and ties can turn rounding into a visible difference. Nudging the inputs' last digits shows where.
import { countBefore, type TimeWindow } from '../align/channel';
import type { Rows } from '../align/rows';
import type { Analysis } from '../analysis/result';
import { distance, type Pair, valueAt } from './compare';
import type { Judge } from './judge';
import type { ScriptRunner } from './python/script-runner';
import { seededRandom } from './random';
import { isKnown, needsOf, sidesCut } from './reach';
import type { Series } from './result';
import type { RowFeed } from './row-feed';

/** A few hundred units in the last place: enough to round differently, and far below any sensor's resolution. */
const NUDGE = 1e-13;
/** How far rounding may exceed what a few nudges showed, and over how many stamps each way they are pooled. */
const NOISE = { margin: 20, neighbours: 3 };
/** Where the reach is unknown or only declared, an error past this part of the spread is never put down to rounding. */
const MOST_NOISE_IF_UNPROVEN = 1e-3;
const MOST_STATES = 16;

type Outputs = readonly Series[];

export class RoundingProbe {
  private nudgedTruth?: Promise<Outputs[]>;
  private readonly isState: readonly boolean[];

  constructor(
    private readonly analysis: Analysis,
    private readonly feed: RowFeed,
    private readonly runner: ScriptRunner,
    private readonly judge: Judge,
  ) {
    this.isState = feed.channels.map(
      ({ values }) => values.every(Number.isInteger) && new Set(values).size <= MOST_STATES,
    );
  }

  /** Gives a test of whether one of these faults, of a run on the final rows in `read`, is only rounding. */
  async testFor(faults: readonly Pair[], read: TimeWindow): Promise<(fault: Pair) => boolean> {
    const suspects = new Set(faults.filter((fault) => this.mayBeRounding(fault, read)));
    if (suspects.size === 0) return () => false;
    const nudgedTruth = await (this.nudgedTruth ??= this.runNudged(this.feed.all, 4));
    const nudgedRun = await this.runNudged(this.feed.final(read), 1);
    return (fault) => {
      if (!suspects.has(fault)) return false;
      const noise = Math.max(movedBy(nudgedRun, fault, fault.written), this.noiseOfTruth(nudgedTruth, fault));
      return distance(fault.written, fault.truth) <= NOISE.margin * noise;
    };
  }

  private mayBeRounding({ name, output, stamp, written, truth }: Pair, read: TimeWindow): boolean {
    const needs = needsOf(this.analysis, output);
    if (sidesCut(needs, stamp, read) !== 0) return false;
    if (isKnown(needs) && this.analysis.usedDeclarations.size === 0) return true;
    return distance(written, truth) <= MOST_NOISE_IF_UNPROVEN * (this.judge.spreads.get(name) ?? 0);
  }

  private noiseOfTruth(nudged: readonly Outputs[], fault: Pair): number {
    let noise = movedBy(nudged, fault, fault.truth);
    const series = this.judge.truth.find(({ name }) => name === fault.name);
    if (!series || series.labels) return noise;
    const index = countBefore(series.times, fault.stamp);
    const end = Math.min(series.times.length, index + NOISE.neighbours + 1);
    for (let near = Math.max(0, index - NOISE.neighbours); near < end; near++) {
      const moved = movedBy(nudged, { name: fault.name, stamp: series.times[near]! }, series.values[near]!);
      if (Number.isFinite(moved)) noise = Math.max(noise, moved);
    }
    return noise;
  }

  /** All up and all down tip a tie each way; jitter reshuffles a running sum's errors. */
  private async runNudged({ times, columns }: Rows, jitters: number): Promise<Outputs[]> {
    const random = seededRandom(0);
    const directions = [() => 1, () => -1, ...Array.from({ length: jitters }, () => () => 2 * random() - 1)];
    const results: Outputs[] = [];
    for (const direction of directions) {
      // A script compares a state with `==`, so no nudge of one is small.
      const nudged = columns.map((column, input) =>
        this.isState[input]
          ? column
          : { ...column, values: column.values.map((value) => value * (1 + NUDGE * direction())) },
      );
      const { series, failure } = await this.runner.run({ times, columns: nudged });
      if (!failure) results.push(series);
    }
    return results;
  }
}

function movedBy(nudged: readonly Outputs[], place: Pick<Pair, 'name' | 'stamp'>, value: number): number {
  return Math.max(0, ...nudged.map((outputs) => distance(valueAt(outputs, place), value)));
}
