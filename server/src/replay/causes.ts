// Tells the causes of wrong values apart by taking them away one at a time: lateness, holding, then the cut window.
import type { TimeWindow } from '../align/channel';
import type { Rows } from '../align/rows';
import type { Bench } from './bench';
import { type Pair, valueAt } from './compare';
import type { IsSame } from './judge';
import { isKnown, needsOf, sidesCut } from './reach';
import { CAUSE_BITS, type Series } from './result';
import { isSameRows } from './row-feed';
import type { PlannedRun } from './runs';

export interface Attempt {
  readonly rows: Rows;
  readonly outputs: readonly Series[];
}

/** The `CAUSE_BITS` of each of one run's faults. A fault that has none is harmless, as rounding is. */
export async function findCauses(
  bench: Bench,
  run: PlannedRun,
  live: Attempt,
  faults: readonly Pair[],
  isSame: IsSame,
): Promise<Map<Pair, number>> {
  const punctual = await attempt(bench, bench.feed.punctual(run), live);
  const final = await attempt(bench, bench.feed.final(run.read), punctual);

  const onFinalRows = faults.map((fault) => ({ ...fault, written: valueAt(final.outputs, fault) }));
  const stillWrong = onFinalRows.filter((pair) => !isSame(pair, pair.written, pair.truth));
  const harmless = await bench.sensitivity.harmless(stillWrong, run.read);
  const sides = await findSides(
    bench,
    run.read,
    stillWrong.filter((pair) => !harmless.has(pair)),
    isSame,
  );

  return new Map(
    faults.map((fault, index) => {
      const last = onFinalRows[index]!;
      const ifPunctual = valueAt(punctual.outputs, fault);
      // Each step may be within what is allowed while their sum is not; then the step that ends the fault has it.
      const isCure = (before: number, after: number): boolean =>
        !isSame(fault, before, fault.truth) && (!isSame(fault, before, after) || isSame(fault, after, fault.truth));
      const late = isCure(fault.written, ifPunctual) ? CAUSE_BITS.late : 0;
      const held = isCure(ifPunctual, last.written) ? CAUSE_BITS.held : 0;
      return [fault, late | held | (sides.get(last) ?? 0)];
    }),
  );
}

async function attempt({ runner }: Bench, rows: Rows, before: Attempt): Promise<Attempt> {
  return isSameRows(rows, before.rows) ? before : { rows, outputs: (await runner.run(rows)).series };
}

/** Which side of the script's window was cut. Where the analysis does not explain a fault, reading further does. */
async function findSides(
  { task, feed, runner, scale }: Bench,
  read: TimeWindow,
  faults: readonly Pair[],
  isSame: IsSame,
): Promise<Map<Pair, number>> {
  const sides = new Map<Pair, number>();
  for (const fault of faults) {
    const needs = needsOf(task.analysis, fault.output);
    if (isKnown(needs)) sides.set(fault, sidesCut(needs, fault.stamp, read));
  }
  // The nearer margin nearly always tells, and keeps the cost of a run apart from the length of the data.
  for (const margin of [2 * scale, Infinity]) {
    const unexplained = faults.filter((fault) => !sides.get(fault));
    if (unexplained.length === 0) break;
    const earlier = await runner.run(feed.final({ from: read.from - margin, to: read.to }));
    const later = await runner.run(feed.final({ from: read.from, to: read.to + margin }));
    for (const fault of unexplained) {
      const [withHistory, withFuture] = [valueAt(earlier.series, fault), valueAt(later.series, fault)];
      const matters = (value: number, other: number): boolean =>
        isSame(fault, value, fault.truth) ||
        (!isSame(fault, value, fault.written) && !isSame(fault, other, fault.truth));
      const history = matters(withHistory, withFuture) ? CAUSE_BITS.history : 0;
      sides.set(fault, history | (matters(withFuture, withHistory) ? CAUSE_BITS.future : 0));
    }
  }
  // A value that neither side alone moves needs both, as a centred window does before it gives anything.
  for (const fault of faults) sides.set(fault, sides.get(fault) || CAUSE_BITS.history | CAUSE_BITS.future);
  return sides;
}
