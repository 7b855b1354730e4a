import { sum } from 'd3-array';
import { formatCount } from '../../text/count';
import { traceCauses } from '../judge/causes';
import { type Job, rowCountOf } from '../python/protocol';
import {
  type Cause,
  CAUSE_BITS,
  type ComparedSeries,
  EXCUSES,
  type LetThrough,
  type Offsets,
  type Run,
  type ScriptFailure,
  type Trial,
  type ValueAddress,
  Verdict,
} from '../result';
import type { ReportProgress, Simulation } from '../simulation';
import { needsOf, reachOf } from '../task/window-size';
import { describeCause } from '../words/cures';
import { Ledger, type PairedSeries } from './ledger';
import { type PlannedRun, planRuns } from './plan-runs';

export interface MadeRun extends PlannedRun {
  rowsRead: number;
  /** Its rows are as they finally stand: none is held or late. */
  hasFinalRows: boolean;
  withheld: number;
  failure?: ScriptFailure;
}

/** How many faulty runs are read further back and ahead, to learn which side of the window was cut. */
const RUNS_TO_TRACE = 48;

/** Runs the script as Stream would under these offsets. The result has every written and true value, and every run. */
export async function runTrial(
  simulation: Simulation,
  offsets: Offsets,
  report: ReportProgress = () => {},
  runsToTrace = RUNS_TO_TRACE,
): Promise<Trial> {
  const { task, feed, timetable, judge } = simulation;
  const planned = planRuns(timetable, offsets, feed.all.times, task.settings);
  const compared = await compareRuns(simulation, planned, report);
  const series = (await judge.judgeAll(compared.series)).map((judged) => ({
    ...judged,
    causes: new Uint8Array(judged.times.length),
    reach: reachOf(needsOf(task.analysis, judged.output)),
  }));
  const worst = findWorst(series);
  if (worst && runsToTrace > 0) {
    report(1, 'tracing the causes');
    await traceCauses(simulation, compared.runs, series, { worst, runsToTrace });
  }

  const runs = countByRun(compared.runs, series);
  return {
    offsets,
    lag: offsets.realtimeOffset + offsets.holdBack,
    runs,
    series,
    written: sum(runs, ({ written }) => written),
    wrong: sum(runs, ({ wrong }) => wrong),
    missing: sum(runs, ({ missing }) => missing),
    letThrough: countLetThrough(series),
    worst,
    causes: countCauses(series).map((found) => ({ ...found, ...describeCause(task, offsets, found.cause) })),
  };
}

/** Makes these runs, which are in order but need not be all, and sets what they write beside the truth. */
export async function compareRuns(
  { feed, runner, judge, mendedTruth }: Simulation,
  planned: readonly PlannedRun[],
  report: ReportProgress,
): Promise<{ runs: MadeRun[]; series: PairedSeries[] }> {
  const runs: MadeRun[] = [];
  const ledger = new Ledger(mendedTruth ?? judge.truth);
  const rowsOf = feed.live();
  function* jobs(): Generator<Job> {
    for (const run of planned) {
      const { number, page, time, read, write, horizon } = run;
      const slice = rowsOf(run);
      const { start, end, tail } = slice;
      runs.push({
        number,
        page,
        time,
        read,
        write,
        horizon,
        rowsRead: rowCountOf(slice),
        hasFinalRows: !tail,
        withheld: 0,
      });
      yield write.from < write.to
        ? { start, end, tail, keep: write, horizon: read.to }
        : { start, end: start, keep: write };
    }
  }
  const total = formatCount(planned.at(-1)?.number ?? 0);
  await runner.runEach(feed.all, jobs(), ({ series, withheld, failure }, index) => {
    const run = Object.assign(runs[index]!, { withheld, failure });
    ledger.enter(index, run.write, series);
    report((index + 1) / planned.length, `run ${formatCount(run.number)} of ${total}`);
  });
  return { runs, series: ledger.close() };
}

function countByRun(made: readonly MadeRun[], all: readonly ComparedSeries[]): Run[] {
  const runs = made.map(({ number, page, time, read, write, rowsRead, withheld, failure }) => {
    return { number, page, time, read, write, rowsRead, withheld, failure, written: 0, wrong: 0, missing: 0 };
  });
  for (const { verdicts, runs: writers } of all) {
    verdicts.forEach((verdict, index) => {
      const run = runs[writers[index]!]!;
      if (verdict === Verdict.missing) run.missing++;
      else run.written++;
      if (verdict === Verdict.wrong || verdict === Verdict.extra) run.wrong++;
    });
  }
  return runs;
}

export function countLetThrough(all: readonly Pick<ComparedSeries, 'excuses' | 'written' | 'truth'>[]): LetThrough[] {
  return (['rounding', 'decay'] as const).flatMap((excuse) => {
    let [count, largest] = [0, 0];
    for (const { excuses, written, truth } of all) {
      for (let index = 0; index < excuses.length; index++) {
        if (excuses[index] !== EXCUSES[excuse]) continue;
        count++;
        largest = Math.max(largest, Math.abs(written[index]! - truth[index]!));
      }
    }
    return count > 0 ? { excuse, count, largest } : [];
  });
}

function findWorst(all: readonly ComparedSeries[]): ValueAddress | undefined {
  let worst: ValueAddress | undefined;
  let largest = -1;
  for (const [series, { verdicts, written, truth, labels }] of all.entries()) {
    for (let index = 0; index < verdicts.length; index++) {
      const verdict = verdicts[index];
      const error = verdict === Verdict.wrong && !labels ? Math.abs(written[index]! - truth[index]!) : 0;
      if (verdict !== Verdict.right && error > largest) [worst, largest] = [{ series, index }, error];
    }
  }
  return worst;
}

export function countCauses(all: readonly Pick<ComparedSeries, 'causes'>[]): { cause: Cause; count: number }[] {
  const countOf = (bit: number): number =>
    sum(all.map(({ causes }) => causes.reduce((count, bits) => count + (bits & bit ? 1 : 0), 0)));
  return Object.entries(CAUSE_BITS)
    .map(([cause, bit]) => ({ cause: cause as Cause, count: countOf(bit) }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}
