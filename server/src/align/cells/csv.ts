// From the bytes of a CSV file to rows of cells, a piece at a time.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import Papa from 'papaparse';
import { formatCount } from '../../text/count';
import { AmbiguousExportError, ExportError, LimitError } from '../errors';
import { MAX_ROW_LENGTH } from '../limits';
import { quote } from '../quote';
import type { ExportOptions, Separator } from '../export/options';
import { type Bytes, clean, type Grid, HEAD_LINES, type Row, type RowVisitor } from './grid';

const MARKS: Record<Separator, string> = { tab: '\t', semicolon: ';', bar: '|', comma: ',', space: ' ' };
/** A comma may be a decimal mark or part of a tag, so it wins no tie. */
const LIKELY: readonly Separator[] = ['tab', 'semicolon', 'bar', 'comma'];
/** Small enough that a piece's cells die young, and that a cancellation is noticed at once. */
const PIECE_BYTES = 16_384;
const HEAD_LENGTH = 200_000;

/** Whole lines that end in `\n`, and the fraction of the file that ends with them. */
type Piece = readonly [text: string, done: number];

export function csvGrids(bytes: Bytes, { separator: stated, encoding, headerRow = 0 }: ExportOptions): Grid[] {
  const head = headOf(piecesOf(bytes, encoding), headerRow);
  const found = LIKELY.filter((separator) => separator === 'comma' || head.includes(MARKS[separator]));
  return (stated ? [stated] : found).map((separator) => ({
    separator,
    head: tolerantRows(head, MARKS[separator]),
    visit: (...how) => visitRows(piecesOf(bytes, encoding), MARKS[separator], ...how),
  }));
}

function* piecesOf(bytes: Bytes, encoding = 'utf-8'): Generator<Piece> {
  let rest = '';
  const decode = decoderOf(getBOMEncoding(bytes.subarray(0, 3)) ?? encoding);
  for (let end = PIECE_BYTES; end - PIECE_BYTES < bytes.length; end += PIECE_BYTES) {
    const isLast = end >= bytes.length;
    let text = rest + decode(bytes.subarray(end - PIECE_BYTES, end), isLast);
    if (isLast && !text.endsWith('\n')) text += '\n';
    // A last \r may be half of a line break.
    if (text.includes('\r')) text = text.replace(/\r\n|\r(?!$)/g, '\n');
    const cut = text.lastIndexOf('\n') + 1;
    rest = text.slice(cut);
    if (cut > 0) yield [text.slice(0, cut), Math.min(1, end / bytes.length)];
    if (rest.length > MAX_ROW_LENGTH) throw tooLong('A line', '');
  }
}

function decoderOf(encoding: string): (bytes: Uint8Array, isLast: boolean) => string {
  try {
    const decoder = new TextDecoder(encoding);
    return (bytes, isLast) => decoder.decode(bytes, { stream: !isLast });
  } catch (cause) {
    const known = 'UTF-8, UTF-16LE, UTF-16BE and single-byte ones such as windows-1252 can';
    throw new ExportError(`The encoding ${quote(encoding)} cannot be read; ${known}.`, { cause });
  }
}

function headOf(pieces: Iterable<Piece>, headerRow: number): string {
  let head = '';
  let lines = -headerRow;
  for (const [text] of pieces) {
    if (head === '' && text.slice(0, 100).split('\0').length > 3) throw notText(text);
    for (const line of text.split(/(?<=\n)/)) {
      head += line;
      if (lines > 0 || /[^\s,;]/.test(line) || headerRow > 0) lines++;
      else if (head.length > MAX_ROW_LENGTH) throw new ExportError('The file starts with nothing but empty rows.');
      if (lines >= (head.length < HEAD_LENGTH ? HEAD_LINES : 12)) return head;
    }
  }
  return head;
}

function notText(start: string): ExportError {
  // In UTF-16, every other byte of plain letters is a zero.
  if (!/^\0?(?:[^\0]\0){4}/.test(start)) {
    return new ExportError('This is not CSV text or an .xlsx workbook. Save it as one of those, with no password.');
  }
  const message = 'The file is not UTF-8 text, and has no byte-order mark to say what it is.';
  return new AmbiguousExportError(message, 'encoding', [start.startsWith('\0') ? 'utf-16be' : 'utf-16le']);
}

/** The cleaned rows of a short text, whatever faults it has. */
function tolerantRows(text: string, mark: string): Row[] {
  let parsed = parse(text, mark);
  // A title such as `"Boiler" report` opens a cell that would swallow the table. The index is just past its mark.
  for (let tries = 0, at; tries < 5 && (at = parsed.errors[0]?.index); tries++) {
    text = text.slice(0, at - 1) + text.slice(at);
    parsed = parse(text, mark);
  }
  let next = 1;
  return parsed.data.map((cells) => ({ cells: cells.map(clean), line: (next += linesOf(cells)) - linesOf(cells) }));
}

function* visitRows(
  pieces: Iterable<Piece>,
  mark: string,
  firstLine: number,
  visit: RowVisitor,
  skipped: readonly boolean[] = [],
): Generator<number> {
  let line = 1;
  let text = '';
  // Rows in which any quotation marks only wrap a cell, and protect nothing.
  const plain = new RegExp(`^(?:(?:"[^"${mark}\\n]*"|[^"${mark}\\n]*)[${mark}\\n])*$`);
  for (const [piece, done] of pieces) {
    text += piece;
    for (; line < firstLine && text !== ''; line++) text = text.slice(text.indexOf('\n') + 1);
    if (mark !== ' ' && (!text.includes('"') || plain.test(text))) {
      line = visitPlainRows(text, mark, line, visit, skipped);
      text = '';
    } else {
      const { data, errors } = parse(text, mark);
      const [error] = errors;
      const start = line;
      for (const cells of data.slice(0, error?.row ?? -1)) {
        visit(cells, line);
        line += linesOf(cells);
      }
      if (error && (error.code !== 'MissingQuotes' || done === 1)) {
        throw new ExportError(`Line ${line} has a quotation mark that is not closed at the end of its cell.`);
      }
      // The piece may end inside a quoted cell.
      text = error
        ? text
            .split('\n')
            .slice(line - start)
            .join('\n')
        : '';
      if (text.length > MAX_ROW_LENGTH) throw tooLong(`The row on line ${line}`, ' A quotation mark may be left open.');
    }
    yield done;
  }
}

/** Making a string of each cell is most of a parser's time, and a wide file has many that nobody asked for. */
function visitPlainRows(
  text: string,
  mark: string,
  line: number,
  visit: RowVisitor,
  skipped: readonly boolean[],
): number {
  for (let start = 0, nextMark = text.indexOf(mark); start < text.length; line++) {
    const end = text.indexOf('\n', start);
    const cells: string[] = [];
    for (let column = 0; start <= end; column++) {
      const stop = nextMark < 0 || nextMark > end ? end : nextMark;
      if (skipped[column] !== true) {
        cells[column] = text[start] === '"' ? text.slice(start + 1, stop - 1) : text.slice(start, stop);
      }
      start = stop + 1;
      if (stop < end) nextMark = text.indexOf(mark, start);
    }
    visit(cells, line);
  }
  return line;
}

function parse(text: string, delimiter: string): Papa.ParseResult<string[]> {
  const aligned = delimiter === ' ' ? text.replace(/[ \t]+/g, ' ').replace(/^ | $/gm, '') : text;
  // In V8, Papa's "fast mode" is the slower one.
  return Papa.parse<string[]>(aligned, { delimiter, newline: '\n', fastMode: false });
}

function linesOf(cells: readonly string[]): number {
  let lines = 1;
  for (const cell of cells) if (cell.includes('\n')) lines += cell.split('\n').length - 1;
  return lines;
}

function tooLong(what: string, cause: string): LimitError {
  return new LimitError(`${what} is longer than the limit of ${formatCount(MAX_ROW_LENGTH)} characters.${cause}`);
}
