import { sum } from 'd3-array';
import { countBefore } from '../align/channel';
import type { Bench, ReportProgress } from './bench';
import { findCauses } from './causes';
import { faultOf, type Pair, pairsIn } from './compare';
import { describeCause } from './cures';
import { needsOf, reachOf } from './reach';
import {
  type Cause,
  CAUSE_BITS,
  type ComparedSeries,
  type Offsets,
  type Run,
  type Series,
  type Trial,
  type ValueAddress,
  Verdict,
} from './result';
import { planRuns } from './runs';

/** A `ComparedSeries` while it grows. */
interface Ledger extends Record<'times' | 'written' | 'truth' | 'verdicts' | 'runs' | 'causes', number[]> {
  readonly output: string;
  readonly labels: Map<number, string>;
}

/** Runs the script as Stream would under these offsets, and compares what it writes with the truth. */
export async function runTrial(bench: Bench, offsets: Offsets, report: ReportProgress): Promise<Trial> {
  const { task, feed, timetable, runner, judge } = bench;
  const planned = planRuns(timetable, offsets, feed.all.times, task.settings.pageSize);
  const rowsOf = feed.live();
  const ledgers = new Map<string, Ledger>();
  const runs: Run[] = [];
  noteSeries(ledgers, judge.truth);

  for (const [index, run] of planned.entries()) {
    report(index / planned.length, `run ${run.number} of ${timetable.ends.length}`);
    const { number, page, time, read, write } = run;
    const rows = rowsOf(run);
    const { series: outputs, failure } = write.from < write.to ? await runner.run(rows) : { series: [] };
    noteSeries(ledgers, outputs);

    const isSame = judge.testFor(outputs, read);
    const pairs = [...pairsIn(write, outputs, judge.truth)];
    const faults = pairs.filter((pair) => !isSame(pair, pair.written, pair.truth));
    const causes = faults.length > 0 ? await findCauses(bench, run, { rows, outputs }, faults, isSame) : undefined;

    const counts = { written: 0, wrong: 0, missing: 0 };
    for (const pair of pairs) {
      const verdict = record(ledgers.get(pair.name)!, pair, index, causes?.get(pair) ?? 0);
      if (!Number.isNaN(pair.written)) counts.written++;
      if (verdict !== Verdict.right) counts[verdict === Verdict.missing ? 'missing' : 'wrong']++;
    }
    const withheld = sum(outputs.map(({ times }) => times.length - countBefore(times, read.to)));
    runs.push({ number, page, time, read, write, rowsRead: rows.times.length, ...counts, withheld, failure });
  }

  const series = [...ledgers].map(([name, ledger]) => closeLedger(bench, name, ledger));
  return {
    offsets,
    lag: offsets.realtimeOffset + offsets.holdBack,
    runs,
    series,
    written: sum(runs.map(({ written }) => written)),
    wrong: sum(runs.map(({ wrong }) => wrong)),
    missing: sum(runs.map(({ missing }) => missing)),
    worst: findWorst(series),
    causes: countCauses(series).map((found) => ({ ...found, ...describeCause(task, offsets, found.cause) })),
  };
}

function noteSeries(ledgers: Map<string, Ledger>, all: readonly Series[]): void {
  for (const { name, output, labels } of all) {
    if (!ledgers.has(name)) {
      const arrays = { times: [], written: [], truth: [], verdicts: [], runs: [], causes: [] };
      ledgers.set(name, { output, labels: new Map(), ...arrays });
    }
    for (const [code, text] of labels ?? []) ledgers.get(name)!.labels.set(code, text);
  }
}

function record(ledger: Ledger, pair: Pair, run: number, causes: number): Verdict {
  const verdict = causes === 0 ? Verdict.right : faultOf(pair);
  ledger.times.push(pair.stamp);
  ledger.written.push(pair.written);
  ledger.truth.push(pair.truth);
  ledger.verdicts.push(verdict);
  ledger.runs.push(run);
  ledger.causes.push(causes);
  return verdict;
}

function closeLedger({ task }: Bench, name: string, ledger: Ledger): ComparedSeries {
  return {
    name,
    output: ledger.output,
    labels: ledger.labels.size > 0 ? ledger.labels : undefined,
    reach: reachOf(needsOf(task.analysis, ledger.output)),
    times: Float64Array.from(ledger.times),
    written: Float64Array.from(ledger.written),
    truth: Float64Array.from(ledger.truth),
    verdicts: Uint8Array.from(ledger.verdicts),
    runs: Uint32Array.from(ledger.runs),
    causes: Uint8Array.from(ledger.causes),
  };
}

function findWorst(all: readonly ComparedSeries[]): ValueAddress | undefined {
  let worst: ValueAddress | undefined;
  let largest = -1;
  for (const [series, { verdicts, written, truth, labels }] of all.entries()) {
    for (const [index, verdict] of verdicts.entries()) {
      const error = verdict === Verdict.wrong && !labels ? Math.abs(written[index]! - truth[index]!) : 0;
      if (verdict !== Verdict.right && error > largest) [worst, largest] = [{ series, index }, error];
    }
  }
  return worst;
}

function countCauses(all: readonly ComparedSeries[]): { cause: Cause; count: number }[] {
  const countOf = (bit: number): number =>
    sum(all.map(({ causes }) => causes.reduce((count, bits) => count + (bits & bit ? 1 : 0), 0)));
  return Object.entries(CAUSE_BITS)
    .map(([cause, bit]) => ({ cause: cause as Cause, count: countOf(bit) }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}
