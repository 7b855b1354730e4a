// From bytes to rows of cells.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import Papa from 'papaparse';
import { formatCount } from '../../../text/count';
import { ExportError, LimitError } from '../../errors';
import { MAX_ROW_LENGTH } from '../../limits';
import { quote } from '../../quote';

/** Small enough that a piece's cells die young, and that a cancellation is noticed at once. */
const PIECE_LENGTH = 8192;

export type RowVisitor = (cells: readonly string[], line: number) => void;

/** A byte-order mark outranks `encoding`. */
export function decode(bytes: Uint8Array, encoding = 'utf-8'): string {
  try {
    return legacyHookDecode(bytes, encoding);
  } catch (cause) {
    const known = 'UTF-8, UTF-16LE, UTF-16BE and single-byte ones such as windows-1252 can';
    throw new ExportError(`The encoding ${quote(encoding)} cannot be read; ${known}.`, { cause });
  }
}

/** Visits the rows from `firstLine` on, a piece of the text at a time, and yields the length done after each piece. */
export function* visitRows(
  text: string,
  { delimiter, firstLine }: { readonly delimiter: string; readonly firstLine: number },
  visit: RowVisitor,
): Generator<number> {
  let line = 1;
  let start = 0;
  for (; line < firstLine; line++) start = endOfLine(text, start);
  for (let length = PIECE_LENGTH; start < text.length;) {
    const end = endOfLine(text, start + length);
    if (end - start > 2 * MAX_ROW_LENGTH) {
      const limit = `the limit of ${formatCount(MAX_ROW_LENGTH)} characters`;
      throw new LimitError(`A row near line ${line} is longer than ${limit}. A quotation mark may be left open.`);
    }
    const piece = text.slice(start, end);
    const { data, errors } = parse(withUnixLineEnds(piece), delimiter);
    const [error] = errors;
    if (error?.code === 'MissingQuotes' && end < text.length) {
      // The piece ends inside a quoted cell.
      length *= 2;
      continue;
    }

    const rowCount = error?.row ?? (end < text.length ? data.length - 1 : data.length);
    const hasQuotes = piece.includes('"');
    for (let row = 0; row < rowCount; row++) {
      visit(data[row]!, line);
      line += hasQuotes ? linesOf(data[row]!) : 1;
    }
    if (error) throw new ExportError(`Line ${line} has a quotation mark that is not closed at the end of its cell.`);
    yield end;
    start = end;
    length = PIECE_LENGTH;
  }
}

export interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

/** The cleaned rows of a short text, whatever faults it has. */
export function sampleRows(text: string, delimiter: string): Row[] {
  let mended = withUnixLineEnds(text);
  let parsed = parse(mended, delimiter);
  // A title such as `"Boiler" report` opens a cell that would swallow the table. The index is just past its mark.
  for (let tries = 0, at; tries < 5 && (at = parsed.errors[0]?.index); tries++) {
    mended = mended.slice(0, at - 1) + mended.slice(at);
    parsed = parse(mended, delimiter);
  }
  let next = 1;
  return parsed.data.map((cells) => {
    const line = next;
    next += linesOf(cells);
    return { cells: cells.map(clean), line };
  });
}

/** Where the line that holds `offset` ends, with its line break. */
export function endOfLine(text: string, offset: number): number {
  const lineBreak = /\r\n?|\n/g;
  lineBreak.lastIndex = offset;
  return lineBreak.test(text) ? lineBreak.lastIndex : text.length;
}

/** A cell without its padding. After a space, the CSV parser takes quotation marks for part of the text. */
export function clean(cell: string): string {
  const text = cell.trim();
  return text !== cell && text.length > 1 && text.startsWith('"') && text.endsWith('"') ? text.slice(1, -1) : text;
}

/** A cell is a slice of the file's text, and would keep all of that in memory. */
export function detach(cell: string): string {
  return structuredClone(cell);
}

function withUnixLineEnds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

function parse(text: string, delimiter: string): Papa.ParseResult<string[]> {
  // In V8, Papa's "fast mode" is the slower one.
  return Papa.parse<string[]>(text, { delimiter, newline: '\n', fastMode: false });
}

function linesOf(cells: readonly string[]): number {
  let lines = 1;
  for (const cell of cells) if (cell.includes('\n')) lines += cell.split('\n').length - 1;
  return lines;
}
