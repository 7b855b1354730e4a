// Scrolling through more rows than a browser can lay out. The table moves by whole rows, as a spreadsheet does.

export const ROW_HEIGHT = 22;
export const ROWS_IN_VIEW = 12;
/** Browsers stop at 17 or 33 million pixels, and zooming the window lowers that. Beyond, a pixel is several rows. */
const LONGEST = 4_000_000;

/** The height of all the rows and the header. */
export function scrollLength(rows: number): number {
  return Math.min(LONGEST, (rows + 1) * ROW_HEIGHT);
}

/** `share` is how far the scroll bar has gone, from 0 to 1. */
export function firstRowAt(share: number, rows: number): number {
  return Math.round(Math.min(1, Math.max(0, share)) * lastFirstRow(rows));
}

export function shareAt(first: number, rows: number): number {
  return first / Math.max(1, lastFirstRow(rows));
}

/** A row just out of view is scrolled to the edge, and one further off to the middle. */
export function firstRowShowing(row: number, first: number, rows: number): number {
  const nearest = Math.min(row, Math.max(first, row - ROWS_IN_VIEW + 1));
  const wanted = Math.abs(nearest - first) <= ROWS_IN_VIEW ? nearest : row - ROWS_IN_VIEW / 2;
  return Math.max(0, Math.min(lastFirstRow(rows), wanted));
}

export function lastFirstRow(rows: number): number {
  return Math.max(0, rows - ROWS_IN_VIEW);
}
