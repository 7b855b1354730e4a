// Running sums, ties and thresholds can turn a harmless error into a visible one. Nudging the inputs shows where.
import { countBefore, type TimeWindow } from '../align/channel';
import type { Rows } from '../align/rows';
import { DEFAULT_TOLERANCE } from '../task/settings';
import { distance, type Pair, valueAt } from './compare';
import { type Judge, spreadOf } from './judge';
import type { ScriptRunner } from './python/script-runner';
import { seededRandom } from './random';
import { decays, isKnown, needsOf, sidesCut } from './reach';
import type { Series } from './result';
import type { RowFeed } from './row-feed';
import type { ReplayTask } from './task';

/** The harmless error that a nudge stands for: rounding, or the weight that a decaying filter may leave out. */
type Nudge = 'rounding' | 'decay';
type Outputs = readonly Series[];

/** A few hundred units in the last place: enough to round differently, and far below any sensor's resolution. */
const ROUNDING = 1e-13;
/** How far an error may exceed what a few nudges showed, and over how many stamps each way they are pooled. */
const MARGIN: Record<Nudge, number> = { rounding: 20, decay: 5 };
const NEIGHBOURS = 3;
/** Where the reach is unknown or only declared, no error past this part of the spread is excused. */
const MOST_IF_UNPROVEN: Record<Nudge, number> = { rounding: 0.001, decay: 0.02 };
const MOST_STATES = 16;

export class Sensitivity {
  private readonly nudgedTruths = new Map<Nudge, Outputs[]>();
  private inputs?: readonly { readonly isState: boolean; readonly spread: number }[];

  constructor(
    private readonly task: ReplayTask,
    private readonly feed: RowFeed,
    private readonly runner: ScriptRunner,
    private readonly judge: Judge,
  ) {}

  /**
   * Those faults, of a run on the final rows in `read`, that a nudge of the inputs would also make.
   * A value whose window the run is known to have cut is never among them.
   */
  async harmless(faults: readonly Pair[], read: TimeWindow): Promise<Set<Pair>> {
    const harmless = new Set<Pair>();
    for (const nudge of ['rounding', 'decay'] as const) {
      const suspects = faults.filter((fault) => this.excuseFor(fault, read) === nudge);
      if (suspects.length === 0) continue;
      const truths = this.nudgedTruths.get(nudge) ?? (await this.runNudged(this.feed.all, nudge, 4));
      this.nudgedTruths.set(nudge, truths);
      const runs = await this.runNudged(this.feed.final(read), nudge, 1);
      for (const fault of suspects) {
        const moved = Math.max(movedBy(runs, fault, fault.written), this.movedAround(truths, fault));
        if (distance(fault.written, fault.truth) <= MARGIN[nudge] * moved) harmless.add(fault);
      }
    }
    return harmless;
  }

  private excuseFor({ name, output, stamp, written, truth }: Pair, read: TimeWindow): Nudge | undefined {
    const { analysis } = this.task;
    const needs = needsOf(analysis, output);
    if (sidesCut(needs, stamp, read) !== 0) return undefined;
    const nudge = decays(needs) ? 'decay' : 'rounding';
    if (isKnown(needs) && analysis.usedDeclarations.size === 0) return nudge;
    return distance(written, truth) <= MOST_IF_UNPROVEN[nudge] * (this.judge.spreads.get(name) ?? 0)
      ? nudge
      : undefined;
  }

  private movedAround(nudged: readonly Outputs[], fault: Pair): number {
    let most = movedBy(nudged, fault, fault.truth);
    const series = this.judge.truth.find(({ name }) => name === fault.name);
    if (!series || series.labels) return most;
    const index = countBefore(series.times, fault.stamp);
    const end = Math.min(series.times.length, index + NEIGHBOURS + 1);
    for (let near = Math.max(0, index - NEIGHBOURS); near < end; near++) {
      const moved = movedBy(nudged, { name: fault.name, stamp: series.times[near]! }, series.values[near]!);
      if (Number.isFinite(moved)) most = Math.max(most, moved);
    }
    return most;
  }

  /** All up and all down tip a tie each way; jitter reaches what a common shift leaves alone, such as a `std`. */
  private async runNudged({ times, columns }: Rows, nudge: Nudge, jitters: number): Promise<Outputs[]> {
    const inputs = (this.inputs ??= this.feed.channels.map(({ values }) => ({
      isState: values.every(Number.isInteger) && new Set(values).size <= MOST_STATES,
      spread: spreadOf(values),
    })));
    const tolerance = this.task.settings.tolerance ?? DEFAULT_TOLERANCE;
    const random = seededRandom(0);
    const directions = [() => 1, () => -1, ...Array.from({ length: jitters }, () => () => 2 * random() - 1)];
    const results: Outputs[] = [];
    for (const direction of directions) {
      const nudged = columns.map((column, input) => {
        const { isState, spread } = inputs[input]!;
        const size = (value: number): number => (nudge === 'decay' ? tolerance * spread : ROUNDING * value);
        // A script compares a state with `==`, so no nudge of one is small.
        return isState
          ? column
          : { ...column, values: column.values.map((value) => value + size(value) * direction()) };
      });
      const { series, failure } = await this.runner.run({ times, columns: nudged });
      if (!failure) results.push(series);
    }
    return results;
  }
}

function movedBy(nudged: readonly Outputs[], place: Pick<Pair, 'name' | 'stamp'>, value: number): number {
  return Math.max(0, ...nudged.map((outputs) => distance(valueAt(outputs, place), value)));
}
