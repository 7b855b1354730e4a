// The smallest offsets that write no wrong value on this data.
import { countBefore } from '../align/channel';
import { Origin } from '../align/rows';
import { formatDuration } from '../time/duration';
import type { Bench, ReportProgress } from './bench';
import { declareReach } from './declaration';
import { ReplayError } from './errors';
import { measurableReach, measureSide, reachAtCut } from './measure-reach';
import { isClean, type Measurement, type Offsets, type Reach } from './result';
import { latenessOf } from './task';
import { withRunsAdded } from './timetable';
import { runTrial } from './trial';

const FEWEST_ROWS = 4;
/** How often a replay may send the search on, and how many of its faulty runs are followed up each time. */
const ROUNDS = 10;
const RUNS_A_ROUND = 4;
/** The offsets are checked on this many runs, or on as many as read this many rows. */
const CHECK = { runs: 500, rows: 2_000_000 };

export async function measure(bench: Bench, report: ReportProgress): Promise<Measurement> {
  if (bench.feed.all.times.length < FEWEST_ROWS) throw new ReplayError('There are too few rows to measure anything.');
  const isPerRow = bench.task.advice.calculation === 'per-row';
  let history = isPerRow ? 0 : await measureSide(bench, 'history', (part, side) => report(0.4 * part, side));
  let future = isPerRow ? 0 : await measureSide(bench, 'future', (part, side) => report(0.4 + 0.4 * part, side));
  if (history === undefined || future === undefined) return endless(bench, { history, future });

  const held = longestHold(bench);
  const { singleRow } = bench.task.advice;
  const realtimeOffset = latenessOf(bench.feed.channels);
  for (let round = 0; round < ROUNDS; round++) {
    const offsets: Offsets = singleRow
      ? { startOffset: 0, holdBack: 0, realtimeOffset }
      : { startOffset: history, holdBack: future + held, realtimeOffset };
    const trial = await runTrial(crowded(bench, offsets), offsets, (part) =>
      report(0.8 + (0.2 * (round + part)) / ROUNDS, 'checking'),
    );
    if (isClean(trial) && trial.written > 0) return found(bench, { history, future }, offsets);
    if (singleRow) break;

    // A maximum or a threshold hides its reach from most cuts. The runs that went wrong show where to cut.
    const { times } = bench.feed.all;
    for (const { read } of trial.runs.filter((run) => !isClean(run)).slice(0, RUNS_A_ROUND)) {
      history = Math.max(history, await reachAtCut(bench, 'history', countBefore(times, read.from)));
      future = Math.max(future, await reachAtCut(bench, 'future', countBefore(times, read.to)));
    }
    if (Math.max(history, future) > measurableReach(bench)) break;
    if (history === offsets.startOffset && future + held === offsets.holdBack) break;
  }
  const summary = singleRow
    ? 'No offsets give a clean replay: Stream ignores the start offset and the hold-back of this task.'
    : 'No offsets were found that give a clean replay on this data.';
  return { reach: {}, summary };
}

/** A fill that seldom applies shows its reach only to a run that starts or ends at the right row. */
function crowded(bench: Bench, { startOffset, holdBack }: Offsets): Bench {
  const { feed, timetable, task } = bench;
  if (task.advice.singleRow) return bench;
  const rowsPerRun = (feed.all.times.length * (startOffset + holdBack)) / (feed.extent.to - feed.extent.from);
  const wanted = Math.min(CHECK.runs, Math.floor(CHECK.rows / rowsPerRun));
  return { ...bench, timetable: withRunsAdded(timetable, Math.max(0, wanted - timetable.ends.length)) };
}

function found({ task }: Bench, reach: Required<Reach>, offsets: Offsets): Measurement {
  const figures = [
    `start offset ${formatDuration(offsets.startOffset)}`,
    `output hold-back ${formatDuration(offsets.holdBack)}`,
    ...(offsets.realtimeOffset > 0 ? [`realtime offset ${formatDuration(offsets.realtimeOffset)}`] : []),
  ];
  const summary = [
    `The smallest offsets that write no wrong value on this data: ${figures.join(', ')}.`,
    'They are measured, not proven: other data may need more.',
  ].join(' ');
  return { reach, offsets, summary, declaration: declareReach(task, reach) };
}

function endless(bench: Bench, reach: Reach): Measurement {
  const short = [
    ...(reach.history === undefined ? ['start offset'] : []),
    ...(reach.future === undefined ? ['output hold-back'] : []),
  ].join(' or ');
  const longest = formatDuration(measurableReach(bench));
  const summary = `No offsets give a clean replay: no ${short} up to ${longest}, the most that this data can test, is enough.`;
  return { reach, summary };
}

/** The longest that an interpolated cell of the script's inputs waits for its next event. */
function longestHold({ task, feed }: Bench): number {
  let longest = 0;
  for (const [input, { name, origins }] of feed.all.columns.entries()) {
    if (!task.advice.interpolated.some((it) => it.name === name)) continue;
    const events = feed.channels[input]!.times;
    for (const [row, stamp] of feed.all.times.entries()) {
      if (origins[row] === Origin.sampled) longest = Math.max(longest, events[countBefore(events, stamp)]! - stamp);
    }
  }
  return longest;
}
