import { DEFAULT_COLUMN } from '../task/settings';
import { formatDuration } from '../time/duration';
import type { Bench, ReportProgress } from './bench';
import { alarmFor, notesOn } from './caveats';
import { pairsIn } from './compare';
import { prepareData } from './data';
import { ReplayError, ScriptError } from './errors';
import { Judge } from './judge';
import { measure } from './measure';
import { ScriptRunner } from './python/script-runner';
import type { ReplayOptions, ReplayRequest } from './request';
import { isClean, type Offsets, type Replay, type Series, type Trial } from './result';
import { planRuns } from './runs';
import { Sensitivity } from './sensitivity';
import { prepareTask, type ReplayTask } from './task';
import { runTrial } from './trial';

/** Rejects with a `ReplayError`, an `AlignError` or the signal's reason. Python has ended by the time it settles. */
export async function replay(request: ReplayRequest, options: ReplayOptions = {}): Promise<Replay> {
  options.signal?.throwIfAborted();
  const share = request.measure ? 0.4 : 1;
  const stage =
    (label: string, from: number, to: number): ReportProgress =>
    (part, detail) =>
      options.onProgress?.({ fraction: from + (to - from) * part, message: detail ? `${label}: ${detail}` : label });

  stage('Starting Python', 0, 0)(0);
  const data = prepareData(prepareTask(request), request);
  const { task, feed, timetable } = data;
  const advised = recommendedOffsets(task);
  // Whatever is past a limit is refused before Python starts.
  for (const offsets of [task.current, advised ?? task.current]) {
    planRuns(timetable, offsets, feed.all.times, task.settings.pageSize);
  }

  const runner = await ScriptRunner.start(task, options);
  try {
    stage('Running on all the data', 0.05 * share, 0)(0);
    const truth = await findTruth(runner, data);
    const judge = new Judge(task, truth);
    const bench: Bench = { ...data, runner, judge, sensitivity: new Sensitivity(task, feed, runner, judge) };

    const isAdvisedOther = advised !== undefined && !isSameOffsets(advised, task.current);
    const midway = isAdvisedOther ? 0.6 * share : share;
    const current = await runTrial(bench, task.current, stage('Current offsets', 0.1 * share, midway));
    if (!hasCompared(current)) throw new ReplayError(`Nothing was compared: ${whyNothingWritten(current)}`);
    const other = isAdvisedOther
      ? await runTrial(bench, advised, stage('Recommended offsets', midway, share))
      : undefined;
    if (!isClean(current) || (other && !isClean(other))) await checkRepeatable(bench);

    const notes = notesOn(bench, current);
    const isUntried = other !== undefined && !hasCompared(other);
    if (isUntried) notes.push(`The recommended offsets could not be tried: ${whyNothingWritten(other)}`);
    const recommended = advised === undefined || isUntried ? undefined : (other ?? current);
    return {
      current,
      recommended,
      maxGap: task.measuredGap,
      alarm: recommended && alarmFor(task, recommended),
      notes,
      channels: feed.channels,
      schedule: task.settings.schedule,
      rows: feed.all,
      truth,
      isGenerated: task.channels === undefined,
      measurement: request.measure ? await measure(bench, stage('Measuring', share, 1)) : undefined,
      python: runner.python,
    };
  } finally {
    await runner.stop();
  }
}

function recommendedOffsets({ advised: { startOffset, holdBack, realtimeOffset } }: ReplayTask): Offsets | undefined {
  return startOffset === undefined || holdBack === undefined ? undefined : { startOffset, holdBack, realtimeOffset };
}

function isSameOffsets(a: Offsets, b: Offsets): boolean {
  return a.startOffset === b.startOffset && a.holdBack === b.holdBack && a.realtimeOffset === b.realtimeOffset;
}

async function findTruth(
  runner: ScriptRunner,
  { task, feed }: Pick<Bench, 'task' | 'feed'>,
): Promise<readonly Series[]> {
  const { series, failure } = await runner.run(feed.all);
  if (failure) throw new ScriptError(failure.message + hintFor(failure.message, task.settings.column), failure.line);
  if (series.some(({ times }) => times.length > 0)) return series;
  const what = series.length > 0 ? 'only NaN' : 'no output';
  const cure = task.channels
    ? ''
    : ' Generated readings lie between 20 and 80; if the script needs others, give an export.';
  throw new ReplayError(`Nothing was compared: on all the data, the script gives ${what}.${cure}`);
}

/** Where a script that runs in Stream may fail only because a replay passes it something else. */
function hintFor(failure: string, column = DEFAULT_COLUMN): string {
  if (/^NameError: name 'x\d+'/.test(failure)) return '. If Stream passes it, list it in the inputs setting.';
  if (/^NameError: name '(?:pd|np|math)'/.test(failure))
    return '. A replay imports nothing for the script, so add the import.';
  const name = /^(?:KeyError:|AttributeError: 'DataFrame' object has no attribute) '(.+)'$/.exec(failure)?.[1];
  if (name === undefined || name === column) return '';
  return `. A replay calls each input's column '${column}'. If Stream calls it '${name}', record that in the column setting.`;
}

/** A script that reads the clock or draws random numbers has no true values, and no offset is to blame. */
async function checkRepeatable({ runner, feed, judge }: Bench): Promise<void> {
  const always = { from: -Infinity, to: Infinity };
  const { series } = await runner.run(feed.all);
  const isSame = judge.testFor(judge.truth, always);
  for (const pair of pairsIn(always, series, judge.truth)) {
    if (isSame(pair, pair.written, pair.truth)) continue;
    const cause = 'Does the script use random numbers, the clock, or state that outlives a run?';
    throw new ScriptError(
      `${pair.output} differs between two runs on the same rows, so it has no true values. ${cause}`,
    );
  }
}

function hasCompared({ written, missing }: Trial): boolean {
  return written + missing > 0;
}

function whyNothingWritten({ runs, offsets }: Trial): string {
  return runs.every(({ write }) => write.from === write.to)
    ? `a hold-back of ${formatDuration(offsets.holdBack)} withholds all of the data.`
    : 'no output has a value, other than NaN, in the period that the runs write.';
}
