import { greatest, group } from 'd3-array';
import { datasetOf } from '../data/dataset';
import type { Fit } from '../data/find-thresholds';
import { type Trouble, troublesFor } from '../data/trouble';
import { ReplayError, ScriptError } from '../errors';
import { Judge } from '../judge/judge';
import type { Offsets, TroubleResult } from '../result';
import type { ReportProgress, Simulation } from '../simulation';
import { describeValue } from '../words/explain-value';
import { makeTimetable } from './timetable';
import { runTrial } from './trial';

const MOST_RUNS = 32;
const RUNS_TO_TRACE = 4;
const NO_COUNTS = { written: 0, wrong: 0, missing: 0, causes: [], letThrough: [] };

/** Tries the offsets across each kind of trouble, on data of its own. `healthy` is on generated data. */
export async function tryTroubles(
  healthy: Simulation,
  fit: Fit,
  offsets: Offsets,
  report: ReportProgress,
): Promise<TroubleResult[]> {
  const troubles = troublesFor({ ...healthy.task, current: offsets }, fit);
  const results: TroubleResult[] = [];
  for (const trouble of troubles) {
    report(results.length / troubles.length, trouble.kind.replaceAll('-', ' '));
    results.push({ kind: trouble.kind, label: trouble.label, ...(await tryTrouble(healthy, trouble, offsets)) });
  }
  const harmOf = ({ wrong, missing, failure }: TroubleResult): number => (failure ? 0.5 : wrong + missing);
  return [...group(results, ({ kind }) => kind).values()].map((forms) => greatest(forms, harmOf)!);
}

async function tryTrouble(
  healthy: Simulation,
  { ruledOut, make, floors = [] }: Trouble,
  offsets: Offsets,
): Promise<Omit<TroubleResult, 'kind' | 'label'>> {
  if (ruledOut) return { ...NO_COUNTS, whyNotTried: ruledOut };
  const { runner, delay } = healthy;
  const task = { ...healthy.task, current: offsets };
  let data, timetable;
  try {
    const { channels, period } = make();
    data = datasetOf(task, channels, period);
    const telling = floors.map((floor) => floor + offsets.holdBack);
    timetable = makeTimetable(task, data, { delay, telling, mostRuns: MOST_RUNS });
  } catch (error) {
    if (!(error instanceof ReplayError) || error instanceof ScriptError) throw error;
    return { ...NO_COUNTS, whyNotTried: 'It would take more rows than the limit.' };
  }

  const { series: truth, failure } = await runner.run(data.feed.all);
  if (failure) {
    const where = failure.line === undefined ? '' : ` on line ${failure.line}`;
    return { ...NO_COUNTS, failure, whyNotTried: `The script fails${where}: ${failure.message}` };
  }
  const judge = await Judge.open({ ...data, runner }, truth, task.settings.tolerance, healthy.judge);
  const trial = await runTrial({ ...healthy, ...data, timetable, judge }, offsets, undefined, RUNS_TO_TRACE);
  const { written, wrong, missing, causes, letThrough, worst, series } = trial;
  const outside = causes.filter(({ cause }) => cause === 'held' || cause === 'sums');
  const reasons = outside.flatMap(({ reason, cure }) => [reason, cure]);
  const example = worst && [describeValue(series[worst.series]!, worst.index), ...reasons].join(' ');
  return { written, wrong, missing, causes, letThrough, example };
}
