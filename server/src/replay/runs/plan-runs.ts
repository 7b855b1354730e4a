// Stream's run model, as far as its pages tell it. docs/assumptions.md lists what is assumed.
import { countBefore } from '../../align/channel';
import type { TaskSettings } from '../../task/settings';
import { checkLimit, MAX_ROWS_READ, MAX_RUNS } from '../limits';
import type { Offsets, Run } from '../result';
import type { Timetable } from './timetable';

export interface PlannedRun extends Pick<Run, 'number' | 'page' | 'time' | 'read' | 'write'> {
  /** The end of the whole run's window. No page sees an event stamped at or after it. */
  readonly horizon: number;
}

type Paging = Pick<TaskSettings, 'destination' | 'pageSize'>;

/**
 * A run whose window ends at b, after one that ended at a, reads the rows in [a − max(S, H), b) and writes the values
 * stamped in [a − H, b − H). Nothing before the timetable's start is written.
 */
export function planRuns(timetable: Timetable, offsets: Offsets, rows: Float64Array, paging: Paging): PlannedRun[] {
  const { from, ends } = timetable;
  const { startOffset, holdBack, realtimeOffset } = offsets;
  const pageSize = (isHeldBackPerPage(paging) && paging.pageSize) || Infinity;
  const newRows = countBefore(rows, ends.at(-1) ?? from) - countBefore(rows, from);
  checkLimit(newRows / pageSize, MAX_RUNS, 'pages', 'Choose a larger page size or a shorter period.');

  const runs: PlannedRun[] = [];
  let lastEnd = from;
  let rowsRead = 0;
  for (const [index, horizon] of ends.entries()) {
    const pages = pageEnds(rows, lastEnd, horizon, pageSize);
    for (const [page, end] of pages.entries()) {
      const read = { from: lastEnd - Math.max(startOffset, holdBack), to: end };
      const write = { from: Math.max(from, lastEnd - holdBack), to: Math.max(from, end - holdBack) };
      const time = horizon + realtimeOffset;
      runs.push({ number: index + 1, page: pages.length > 1 ? page + 1 : undefined, time, read, write, horizon });
      lastEnd = end;
      rowsRead += countBefore(rows, read.to) - countBefore(rows, read.from);
    }
  }
  const remedy = 'Choose a longer schedule or a shorter period.';
  checkLimit(runs.length, MAX_RUNS, 'runs and pages', remedy);
  checkLimit(rowsRead, MAX_ROWS_READ, 'rows over all its runs', remedy);
  return runs;
}

/** For a table, JSON or SQL, Stream holds back once for each run, and says that pages change no value. */
export function isHeldBackPerPage({ destination = 'channel' }: Paging): boolean {
  return destination === 'channel';
}

/** A page is a small run with the same offsets, whose window ends after `pageSize` new rows. */
function pageEnds(rows: Float64Array, lastEnd: number, end: number, pageSize: number): number[] {
  const ends: number[] = [];
  const rowsBeforeEnd = countBefore(rows, end);
  for (let row = countBefore(rows, lastEnd) + pageSize; row < rowsBeforeEnd; row += pageSize) ends.push(rows[row]!);
  return [...ends, end];
}
