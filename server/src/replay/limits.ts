import { formatCount } from '../text/count';
import { MINUTE, SECOND } from '../time/units';
import { ReplayError } from './errors';

/** Under one set of offsets; each page counts as a run. */
export const MAX_RUNS = 200_000;
/** In the one run over all the data. */
export const MAX_ROWS = 2_000_000;
/** Rows times columns in that run: of the inputs, and of the outputs. */
export const MAX_CELLS = 10_000_000;
/** By all the runs under one set of offsets, whose reads overlap. */
export const MAX_ROWS_READ = 5_000_000_000;

export const TIME_LIMIT = 30 * SECOND;
export const START_LIMIT = MINUTE;
export const MEMORY_LIMIT = 2e9;

export function checkLimit(count: number, limit: number, things: string, remedy: string): void {
  if (count <= limit) return;
  const needed = formatCount(Math.ceil(count));
  throw new ReplayError(`The replay needs ${needed} ${things}; the limit is ${formatCount(limit)}. ${remedy}`);
}

export function checkRows(rows: number, inputs: number, remedy: string): void {
  checkLimit(rows, MAX_ROWS, 'rows', remedy);
  checkLimit(rows * inputs, MAX_CELLS, 'cells', remedy);
}
