// Finds the header and the first readings among whatever else is at the top of an export.
import { ExportError } from '../../errors';
import { quote } from '../../quote';
import type { Grid, Row } from '../../cells/grid';
import type { ExportOptions } from '../options';
import { isValue } from '../readings/values';
import { DateReader } from '../times/dates';
import { StampReader } from '../times/stamps';
import { isType, isUnit, kindOf, isNamed, namesTime } from './column-names';

export interface SampleRow extends Row {
  /** The columns that hold a stamp. */
  readonly stamps: readonly number[];
}

type MarkedGrid = Omit<Grid, 'head'> & { readonly head: readonly SampleRow[] };

export interface Table {
  readonly grid: Grid;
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

export function findTable(grid: MarkedGrid, { headerRow }: ExportOptions): Table {
  const rows = grid.head;
  if (!rows.some((row) => row.line > (headerRow ?? 0) && isStamped(row))) throw whyNoTable(rows, headerRow);
  const found =
    headerRow === undefined
      ? findHeader(withoutTypes(upToFirstReading(rows)))
      : rows.findLast(({ line }) => line <= headerRow);
  const header = withTagsOverPairs(found, rows);
  const below = rows.filter(({ line }) => line > (header?.line ?? 0));
  const first = below.find((row) => isStamped(row) || isReadingWithBadStamp(row))!;
  const notes = rows.filter(({ line }) => line < (header ?? first).line).map(({ cells }) => cells.join(' '));
  const subheaders = header ? below.filter(({ line }) => line < first.line) : [];
  const body = below.filter(isStamped);
  return { grid, header: header && overItsCells(header, body[0]!), body, firstLine: first.line, notes, subheaders };
}

/** A bare number counts as a stamp only in a column that is named or stated to hold times. */
export function markStamps(grid: Grid, { roles, timestamps }: ExportOptions): MarkedGrid {
  const dates = new DateReader();
  const textReader = new StampReader(dates);
  const numberReader = new StampReader(dates, timestamps ?? 'as-written');
  const stated = [...(roles ?? [])].flatMap(([key, role]) => (/time|arrival/.test(role) ? key.toLowerCase() : []));
  const forTime = new Set(stated.map((key) => Number(key) - 1).filter(Number.isInteger));
  const forArrival = new Set<number>();
  const head = grid.head.map((row) => {
    const stamps: number[] = [];
    row.cells.forEach((cell, column) => {
      // Under "kWh Received", a number is a time only if the row's own time is written like it.
      const isLikeTime =
        forArrival.has(column) && cell.length > 9 && cell.length === row.cells[[...forTime][0]!]?.length;
      if ((forTime.has(column) || isLikeTime ? numberReader : textReader).isStamp(cell)) stamps.push(column);
      else if (kindOf(cell) === 'stamp' || stated.includes(cell.toLowerCase())) forTime.add(column);
      else if (isNamed(cell, 'arrival')) forArrival.add(column);
    });
    return { ...row, stamps };
  });
  return { ...grid, head };
}

export function isStamped({ cells, stamps }: SampleRow): boolean {
  return stamps.length > 0 && cells.length > 1;
}

/** Unlike a row of units, it has a number, and something with digits where the stamp should be. */
function isReadingWithBadStamp({ cells }: SampleRow): boolean {
  return cells.some(isValue) && cells.some((cell) => /\d[-/.:]\d+[-/.:]\d/.test(cell));
}

/** Once there is a value beside a stamp that stands under its name, the header is past. */
function upToFirstReading(rows: readonly SampleRow[]): readonly SampleRow[] {
  const isUnderItsName = (column: number, at: number): boolean =>
    rows.slice(Math.max(0, at - 5), at).some(({ cells }) => kindOf(cells[column] ?? '') === 'stamp');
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
      const score = scoreHeader(overItsCells(row, reading), reading) - (blankRowsBetween > 0 ? 0.75 : 0);
      const outranks = !best || score >= best.score || isAboveDescriptions(row, best.row, reading);
      if (score > 0 && outranks) best = { row, score };
    }
  }
  return best?.row;
}

/** R numbers its rows, and gives that first column no place in the header. */
function overItsCells(header: Row, { cells, stamps: [stamp = 0] }: SampleRow): Row {
  const isShort = cells.length === header.cells.length + 1 && namesTime(header.cells[stamp - 1] ?? '');
  return isShort && !namesTime(header.cells[stamp] ?? '') ? { ...header, cells: ['', ...header.cells] } : header;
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
    if (!areNames(tags) || tags.some((tag) => kindOf(tag) ?? namesTime(tag))) continue;
    const cells = reading.cells.map((_, column) => tags[stamps.indexOf(column - 1)] ?? header?.cells[column] ?? '');
    return { cells, line: header?.line ?? row.line };
  }
  return header;
}

/** Tags such as A, V and pH look like units, but the row that names the stamp comes before what describes them. */
function isAboveDescriptions(row: Row, below: Row, { stamps }: SampleRow): boolean {
  const namesStamp = ({ cells }: Row): boolean => stamps.some((column) => kindOf(cells[column] ?? '') === 'stamp');
  const isAsFull = below.cells.every((cell, column) => cell === '' || row.cells[column]);
  return below.line === row.line + 1 && namesStamp(row) && !namesStamp(below) && isAsFull;
}

function scoreHeader({ cells }: Row, reading: SampleRow): number {
  const namedStamps = reading.stamps.filter((column) => namesTime(cells[column] ?? '')).length;
  const stamps = new Set(reading.stamps);
  const names = cells.filter((cell, column) => cell !== '' && !stamps.has(column));
  const isNarrow = reading.cells.slice(cells.length).some((cell) => cell !== '');
  if (namedStamps === 0 && (isNarrow || names.some(isValue))) return 0;

  let score = namedStamps;
  for (const name of new Set(names)) score += isUnit(name) ? 0.25 : 2;
  const roles = new Set(names.map(kindOf));
  return roles.has('tag') && roles.has('value') ? score + 10 : score;
}

function whyNoTable(rows: readonly Row[], headerRow = 0): ExportError {
  const lines = rows.filter(({ cells }) => cells.some(Boolean)).map(({ cells }) => quote(cells.join(',')));
  if (lines.length === 0) return new ExportError('The file is empty.');
  if (lines.length === 1) return new ExportError(`The file has no readings, only the line ${lines[0]}.`);
  const where = headerRow > 0 ? `below line ${headerRow}` : `in rows such as ${lines.at(-1)}`;
  const expected = 'A row needs a date and time such as 2026-03-17 08:00:00, in a cell of its own';
  return new ExportError(`No timestamp was found ${where}. ${expected}.`);
}
