// Stream's run model, as far as its pages tell it. docs/assumptions.md lists what is assumed.
import { countBefore } from '../align/channel';
import { checkLimit, MAX_ROWS_READ, MAX_RUNS } from './limits';
import type { Offsets, Run } from './result';
import type { Timetable } from './timetable';

export interface PlannedRun extends Pick<Run, 'number' | 'page' | 'time' | 'read' | 'write'> {
  /** The end of the whole run's window. No page sees an event stamped at or after it. */
  readonly horizon: number;
}

/**
 * A run over [a, b) reads the rows in [a − start offset, b) and writes the values stamped in [a, b − hold-back).
 * The next window starts at b − hold-back: that is the output floor, and nothing below it is written again.
 */
export function planRuns(
  timetable: Timetable,
  offsets: Offsets,
  rows: Float64Array,
  pageSize = Infinity,
): PlannedRun[] {
  const { from, ends } = timetable;
  const newRows = countBefore(rows, ends.at(-1) ?? from) - countBefore(rows, from);
  checkLimit(newRows / pageSize, MAX_RUNS, 'pages', 'Choose a larger page size or a shorter period.');

  const runs: PlannedRun[] = [];
  let floor = from;
  let rowsRead = 0;
  for (const [index, horizon] of ends.entries()) {
    const pages = pageEnds(rows, ends[index - 1] ?? from, horizon, pageSize);
    for (const [page, end] of pages.entries()) {
      const read = { from: floor - offsets.startOffset, to: end };
      const write = { from: floor, to: Math.max(floor, end - offsets.holdBack) };
      const time = horizon + offsets.realtimeOffset;
      runs.push({ number: index + 1, page: pages.length > 1 ? page + 1 : undefined, time, read, write, horizon });
      floor = write.to;
      rowsRead += countBefore(rows, read.to) - countBefore(rows, read.from);
    }
  }
  const remedy = 'Choose a longer schedule or a shorter period.';
  checkLimit(runs.length, MAX_RUNS, 'runs and pages', remedy);
  checkLimit(rowsRead, MAX_ROWS_READ, 'rows over all its runs', remedy);
  return runs;
}

/** A page is a small run with the same offsets, whose window ends after `pageSize` new rows. */
function pageEnds(rows: Float64Array, lastEnd: number, end: number, pageSize: number): number[] {
  const ends: number[] = [];
  const rowsBeforeEnd = countBefore(rows, end);
  for (let row = countBefore(rows, lastEnd) + pageSize; row < rowsBeforeEnd; row += pageSize) ends.push(rows[row]!);
  return [...ends, end];
}
