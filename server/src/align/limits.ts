import { formatCount } from '../text/count';
import { LimitError, TooManyError } from './errors';

/** A pipe cannot be read twice, so it is held whole. */
export const MAX_PIPED_BYTES = 500_000_000;
/** Unpacked. A workbook is held whole too, in about ten times that, and its library fails on much larger ones. */
export const MAX_WORKBOOK_BYTES = 100_000_000;
/** In characters. */
export const MAX_ROW_LENGTH = 1_000_000;
export const MAX_EVENTS = 20_000_000;
export const MAX_CHANNELS = 10_000;
/** Those that were not asked for cost only their names. */
export const MAX_TAGS_IN_FILE = 100_000;
export const MAX_ROWS = 20_000_000;
/** Rows times channels. A cell takes nine bytes. */
export const MAX_CELLS = 200_000_000;

export function checkRowCount(rows: number, channels: number, remedy: string): void {
  if (rows > MAX_ROWS) {
    throw new LimitError(`That makes ${formatCount(rows)} rows; the limit is ${formatCount(MAX_ROWS)}. ${remedy}`);
  }
  if (rows * channels > MAX_CELLS) {
    const size = `${formatCount(rows)} rows of ${formatCount(channels)} channels`;
    throw new LimitError(`That makes ${size}; the limit is ${formatCount(MAX_CELLS)} cells. ${remedy}`);
  }
}

export function checkCount(count: number, limit: number, what: 'tags' | 'readings'): void {
  if (count <= limit) return;
  const remedy = `fewer tags${what === 'readings' ? ' or a shorter period' : ''}`;
  throw new TooManyError(`That is more than the limit of ${formatCount(limit)} ${what}. Choose ${remedy}.`);
}

export function checkWorkbookSize(bytes: number): void {
  if (bytes <= MAX_WORKBOOK_BYTES) return;
  const limit = `the limit of ${formatCount(MAX_WORKBOOK_BYTES / 1e6)} MB`;
  throw new LimitError(`Unpacked, the workbook is larger than ${limit}. Save the sheet as CSV.`);
}
