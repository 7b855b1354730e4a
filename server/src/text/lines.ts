import type { Span } from './span';

/** Both count from 1. A column counts code points, and the encoding mark is not one. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** The line that holds `offset`, without its line end or an encoding mark. */
export function lineAt(text: string, offset: number): Span {
  const first = text.startsWith('\uFEFF') ? 1 : 0;
  let start = Math.max(first, offset);
  let end = start;
  while (start > first && !isLineEnd(text[start - 1])) start--;
  while (end < text.length && !isLineEnd(text[end])) end++;
  return { start, end };
}

export function startOfNextLine(text: string, line: Span): number {
  return Math.min(text.length, line.end + (text.startsWith('\r\n', line.end) ? 2 : 1));
}

/** The line end that the text uses. */
export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

export function positionsIn(text: string): (offset: number) => Position {
  const starts = [text.startsWith('\uFEFF') ? 1 : 0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(text)) starts.push(lineEnd.lastIndex);
  const pairs: number[] = [];
  const pair = /[\uD800-\uDBFF][\uDC00-\uDFFF]/g;
  while (pair.test(text)) pairs.push(pair.lastIndex);
  return (offset) => {
    const line = Math.max(1, countUpTo(starts, offset));
    const start = starts[line - 1] ?? 0;
    return { line, column: Math.max(0, offset - start) - (countUpTo(pairs, offset) - countUpTo(pairs, start)) + 1 };
  };
}

/** How many of the sorted offsets are at most `limit`. */
function countUpTo(offsets: readonly number[], limit: number): number {
  let [low, high] = [0, offsets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((offsets[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

function isLineEnd(character: string | undefined): boolean {
  return character === '\n' || character === '\r';
}
