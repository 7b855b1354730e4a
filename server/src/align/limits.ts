import { formatCount } from '../text/count';
import { LimitError } from './errors';

/** V8's longest string is a little longer. */
export const MAX_EXPORT_BYTES = 500_000_000;
/** In characters. */
export const MAX_ROW_LENGTH = 1_000_000;
export const MAX_EVENTS = 20_000_000;
export const MAX_CHANNELS = 10_000;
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

export function checkTagCount(tags: number): void {
  if (tags <= MAX_CHANNELS) return;
  throw new LimitError(`The export has more than the limit of ${formatCount(MAX_CHANNELS)} tags. Export fewer.`);
}

/** Call this with a file's size before loading it. */
export function checkExportSize(bytes: number): void {
  if (bytes > MAX_EXPORT_BYTES) throw exportTooLarge();
}

export function exportTooLarge(): LimitError {
  const limit = formatCount(MAX_EXPORT_BYTES / 1e6);
  return new LimitError(`The export is larger than the limit of ${limit} MB. Export fewer tags or a shorter period.`);
}
