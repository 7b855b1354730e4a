// Finds the separator, the header and the first readings among whatever else is at the top of an export.
import { formatCount } from '../../../text/count';
import { AmbiguousExportError, ExportError, LimitError } from '../../errors';
import { checkTagCount, MAX_ROW_LENGTH } from '../../limits';
import { quote } from '../../quote';
import { isType, isUnit, namesArrival, namesTime, roleOf } from './column-names';
import { DateReader } from '../times/dates';
import { endOfLine, type Row, sampleRows } from '../cells/csv';
import { StampReader } from '../times/stamps';
import { isValue } from '../readings/values';

/** A comma may be a decimal mark or part of a tag, so it wins no tie. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_LINES = 300;
const SAMPLE_LENGTH = 200_000;

export interface SampleRow extends Row {
  /** The columns that hold a stamp. */
  readonly stamps: readonly number[];
}

export interface Table {
  readonly delimiter: string;
  /** Absent if the readings start without one. */
  readonly header?: Row;
  /** The first rows under the header that hold a stamp. */
  readonly body: readonly SampleRow[];
  /** The first line that holds readings, be its stamp readable or not. */
  readonly firstLine: number;
  /** The text of the rows above the header. */
  readonly notes: readonly string[];
  /** The rows between the header and the readings, which give units or descriptions. */
  readonly subheaders: readonly Row[];
}

export function findTable(text: string): Table {
  const sample = sampleOf(text);
  const [best] = DELIMITERS.filter((delimiter) => sample.includes(delimiter))
    .map((delimiter) => ({ delimiter, rows: markStamps(sampleRows(sample, delimiter)) }))
    .sort((a, b) => b.rows.filter(isStamped).length - a.rows.filter(isStamped).length);
  if (!best?.rows.some(isStamped)) throw whyNoTable(sample);

  const { delimiter, rows } = best;
  // A tag has at most three columns: its time, its value and its quality.
  for (const { cells } of rows) checkTagCount(cells.findLastIndex(Boolean) / 3);
  const header = withTagsOverPairs(findHeader(withoutTypes(upToFirstReading(rows))), rows);
  const below = rows.filter(({ line }) => line > (header?.line ?? 0));
  const first = below.find((row) => isStamped(row) || isReadingWithBadStamp(row))!;
  const notes = rows.filter(({ line }) => line < (header ?? first).line).map(({ cells }) => cells.join(' '));
  const subheaders = header ? below.filter(({ line }) => line < first.line) : [];
  return { delimiter, header, body: below.filter(isStamped), firstLine: first.line, notes, subheaders };
}

function sampleOf(text: string): string {
  const start = Math.max(0, text.search(/[^\s,;]/));
  let end = start;
  for (let lines = 0; lines < SAMPLE_LINES && (lines < 12 || end - start < SAMPLE_LENGTH); lines++) {
    const next = endOfLine(text, end);
    if (next - end > MAX_ROW_LENGTH) {
      throw new LimitError(`A line is longer than the limit of ${formatCount(MAX_ROW_LENGTH)} characters.`);
    }
    end = next;
  }
  if (start > MAX_ROW_LENGTH) throw new ExportError('The file starts with nothing but empty rows.');
  return text.slice(0, end);
}

function markStamps(rows: readonly Row[]): SampleRow[] {
  const dates = new DateReader();
  const textReader = new StampReader(dates);
  const numberReader = new StampReader(dates, true);
  const namedForTime = new Set<number>();
  return rows.map((row) => {
    const stamps: number[] = [];
    row.cells.forEach((cell, column) => {
      if ((namedForTime.has(column) ? numberReader : textReader).isStamp(cell)) stamps.push(column);
      else if (roleOf(cell) === 'stamp' || (namedForTime.size > 0 && namesArrival(cell))) namedForTime.add(column);
    });
    return { ...row, stamps };
  });
}

function isStamped({ cells, stamps }: SampleRow): boolean {
  return stamps.length > 0 && cells.length > 1;
}

/** Unlike a row of units, it has a number, and something with digits where the stamp should be. */
function isReadingWithBadStamp({ cells }: SampleRow): boolean {
  return cells.some(isValue) && cells.some((cell) => /\d[-/.:]\d+[-/.:]\d/.test(cell));
}

/** Once there is a value beside a stamp that stands under its name, the header is past. */
function upToFirstReading(rows: readonly SampleRow[]): readonly SampleRow[] {
  const isUnderItsName = (column: number, at: number): boolean =>
    rows.slice(Math.max(0, at - 5), at).some(({ cells }) => roleOf(cells[column] ?? '') === 'stamp');
  const first = rows.findIndex(
    ({ cells, stamps }, at) => stamps.some((column) => isUnderItsName(column, at)) && cells.some(isValue),
  );
  return first < 0 ? rows : rows.slice(0, first + 1);
}

/** A row of types passes for a header better than tags such as A and V do. Ignition's are letters, under `#TYPES`. */
function withoutTypes(rows: readonly SampleRow[]): readonly SampleRow[] {
  const isOfTypes = ({ cells }: Row): boolean => cells.every(isType) && !cells.every(namesTime);
  const mayBeHeaderOf = (row: Row, other?: SampleRow): boolean =>
    other?.cells.length === row.cells.length && !isStamped(other) && other.cells.some(namesTime);
  return rows.filter((row, at) => {
    if (rows[at - 1]?.cells[0] === '#TYPES') return false;
    // With no other header beside it, a column may really be called Number.
    return !(isOfTypes(row) && (mayBeHeaderOf(row, rows[at - 1]) || mayBeHeaderOf(row, rows[at + 1])));
  });
}

/** Titles, export details, group names and units all lie near the header. It is the row that names most columns. */
function findHeader(rows: readonly SampleRow[]): Row | undefined {
  let best: { row: Row; score: number } | undefined;
  let reading: SampleRow | undefined;
  let blankRowsBetween = 0;
  for (const row of rows.toReversed()) {
    if (isStamped(row)) {
      reading = row;
      blankRowsBetween = 0;
    } else if (row.cells.every((cell) => cell === '')) blankRowsBetween++;
    else if (reading) {
      const score = scoreHeader(row, reading) - (blankRowsBetween > 0 ? 0.75 : 0);
      const outranks = !best || score >= best.score || isAboveDescriptions(row, best.row, reading);
      if (score > 0 && outranks) best = { row, score };
    }
  }
  return best?.row;
}

/** PI DataLink gives each tag a stamp and a value column, and writes the tag somewhere above the pair. */
function withTagsOverPairs(header: Row | undefined, rows: readonly SampleRow[]): Row | undefined {
  const reading = rows.find((row) => row.line > (header?.line ?? 0) && isStamped(row));
  if (!reading) return header;
  const { stamps } = reading;
  if (stamps.length < 2 || stamps[0] !== 0 || stamps.some((column) => stamps.includes(column + 1))) return header;
  const areNames = (names: readonly string[]): boolean =>
    new Set(names).size === names.length && names.every((name) => name !== '' && !isValue(name));
  if (!reading.cells[stamps.at(-1)! + 1] || areNames(stamps.map((column) => header?.cells[column + 1] ?? '')))
    return header;

  for (const row of rows.filter(({ line }) => line < reading.line)) {
    const tags = stamps.map((column) => row.cells[column + 1] || (row.cells[column] ?? ''));
    if (!areNames(tags) || tags.some((tag) => roleOf(tag) ?? namesTime(tag))) continue;
    const cells = reading.cells.map((_, column) => tags[stamps.indexOf(column - 1)] ?? header?.cells[column] ?? '');
    return { cells, line: header?.line ?? row.line };
  }
  return header;
}

/** Tags such as A, V and pH look like units, but the row that names the stamp comes before what describes them. */
function isAboveDescriptions(row: Row, below: Row, { stamps }: SampleRow): boolean {
  const namesStamp = ({ cells }: Row): boolean => stamps.some((column) => roleOf(cells[column] ?? '') === 'stamp');
  const isAsFull = below.cells.every((cell, column) => cell === '' || row.cells[column]);
  return below.line === row.line + 1 && namesStamp(row) && !namesStamp(below) && isAsFull;
}

function scoreHeader({ cells }: Row, reading: SampleRow): number {
  const namesStamp = reading.stamps.some((column) => namesTime(cells[column] ?? ''));
  const stamps = new Set(reading.stamps);
  const names = cells.filter((cell, column) => cell !== '' && !stamps.has(column));
  const isNarrow = reading.cells.slice(cells.length).some((cell) => cell !== '');
  if (!namesStamp && (isNarrow || names.some(isValue))) return 0;

  let score = namesStamp ? 1 : 0;
  for (const name of new Set(names)) score += isUnit(name) ? 0.25 : 2;
  const roles = new Set(names.map(roleOf));
  return roles.has('tag') && roles.has('value') ? score + 10 : score;
}

function whyNoTable(sample: string): ExportError {
  if (sample.includes('\0')) {
    // In UTF-16, every other byte of plain letters is a zero.
    const isUtf16 =
      sample
        .slice(0, 20)
        .split('\0')
        .filter((letters) => letters.length === 1).length >= 8;
    if (!isUtf16)
      return new ExportError('This is a workbook, an archive or other binary data, not CSV. Save it as CSV.');
    const message = 'The file is not UTF-8 text, and has no byte-order mark to say what it is.';
    return new AmbiguousExportError(message, 'encoding', '', sample.startsWith('\0') ? ['utf-16be'] : ['utf-16le']);
  }
  const lines = sample.split(/[\r\n]+/).filter((line) => /[^\s,;]/.test(line));
  if (lines.length === 0) return new ExportError('The file is empty.');
  if (lines.length === 1) return new ExportError(`The file has no readings, only the line ${quote(lines[0]!)}.`);
  const expected = 'A row needs a timestamp such as 2026-03-17 08:00:00, and commas, semicolons or tabs between cells';
  return new ExportError(`No timestamp was found in rows such as ${quote(lines.at(-1)!)}. ${expected}.`);
}
