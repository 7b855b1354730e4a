// What each column of an export holds, going by its first rows, and the role that it has.
import { rollup } from 'd3-array';
import type { ColumnRole } from '../../../task/settings';
import { AmbiguousExportError, ExportError } from '../../errors';
import { checkCount, MAX_TAGS_IN_FILE } from '../../limits';
import { listNames, quote } from '../../quote';
import type { ExportOptions } from '../options';
import { isValue } from '../readings/values';
import { isDottedTime, isTimeOfDay } from '../times/stamps';
import { isNamed, type Kind, kindOf, namesTime } from './column-names';
import type { Table } from './find-header';

export interface Column {
  readonly index: number;
  readonly name: string;
  /** What the roles setting calls it: its name, or its number if that name is blank or shared. */
  readonly key: string;
  readonly kind?: Kind;
  /** Its cells in the sample, blanks left out. */
  readonly cells: readonly string[];
  readonly holds: 'stamps' | 'times' | 'half-days' | 'milliseconds' | 'zones' | 'numbers' | 'text' | 'nothing';
  /** What the user has stated, or the whole file has shown. */
  known?: ColumnRole;
  /** That, or else a guess. With neither it is unused. */
  role?: ColumnRole;
}

const ZONE = /^(?:UTC|GMT|[CEW]ES?T|MES?Z|[ECMP][SD]T|BST)$/;

export function describeColumns({ header, body }: Table, { roles }: ExportOptions): Column[] {
  const names = header?.cells ?? body[0]!.cells.map(() => '');
  checkCount(names.length, MAX_TAGS_IN_FILE, 'tags');
  const stampCounts = new Uint32Array(names.length);
  for (const { stamps } of body) for (const index of stamps) if (index < names.length) stampCounts[index]!++;
  const uses = rollup(names, (same) => same.length, String);

  const columns: Column[] = [];
  for (const [index, name] of names.entries()) {
    const cells = body.map((row) => row.cells[index] ?? '').filter((cell) => cell !== '');
    const key = name !== '' && uses.get(name) === 1 ? name : String(index + 1);
    const holds = contentOf(name, cells, stampCounts[index]!, columns);
    columns.push({ index, name, key, kind: kindOf(name), cells, holds });
  }
  for (const [key, role] of roles ?? []) {
    const column =
      columns.find((it) => it.key === key) ??
      columns.find((it) => it.key.toLowerCase() === key.toLowerCase() || String(it.index + 1) === key);
    const keys = listNames(columns.map((it) => it.key));
    if (!column) throw new ExportError(`A role is given to ${quote(key)}, but the columns are ${keys}.`);
    column.known = role;
  }
  // A separator at the end of each row makes no column.
  return columns.slice(0, columns.findLastIndex(({ name, cells }) => name !== '' || cells.length > 0) + 1);
}

function contentOf(name: string, cells: string[], stampCount: number, earlier: readonly Column[]): Column['holds'] {
  if (cells.length === 0) return namesLaterStamps(name, earlier) ? 'stamps' : 'nothing';
  const previous = earlier.at(-1);
  const followsStamp = previous?.holds === 'stamps' || previous?.holds === 'times';
  // 08.10.00 may pass for a date.
  if (previous?.holds === 'stamps' && isNamed(name, 'partOfDay') && cells.every(isDottedTime)) return 'times';
  // A tag such as 10-11-12 is no date, but no tag has a time of day in it.
  const mayBeTag = kindOf(name) === 'tag' && !cells.some((cell) => /\d:\d\d/.test(cell));
  if (stampCount > cells.length / 2 && !mayBeTag) return 'stamps';
  if (isNamed(name, 'zone') && !(/^tz$/i.test(name) && cells.some(isValue))) return 'zones';
  if (followsStamp && !mayBeTag && cells.every((cell) => ZONE.test(cell))) return 'zones';
  if (cells.filter(isTimeOfDay).length > cells.length / 2) return 'times';
  if (followsStamp && !mayBeTag && cells.every((cell) => /^[ap]\.?m\.?$/i.test(cell))) return 'half-days';
  if (followsStamp && isNamed(name, 'millis') && cells.every((cell) => /^\d{1,3}$/.test(cell))) return 'milliseconds';
  return cells.some(isValue) ? 'numbers' : 'text';
}

/** A second column of stamps may be blank until after the first rows. */
function namesLaterStamps(name: string, earlier: readonly Column[]): boolean {
  const first = name !== '' && earlier.find(({ holds }) => holds === 'stamps');
  return !!first && (name === first.name || (isNamed(name, 'arrival') && (namesTime(name) || /^arrival$/i.test(name))));
}

export function having(columns: readonly Column[], role: ColumnRole): Column[] {
  return columns.filter((column) => column.role === role);
}

/** Whole numbers that are not just a count of the rows. */
export function mayBeCodes(column: Column): boolean {
  return column.cells.every((cell) => /^\d+$/.test(cell)) && !countsRows(column);
}

export function countsRows({ name, kind, cells }: Column): boolean {
  const isNamedSo = kind === 'counter' || /^(?:id|unnamed: 0)$/i.test(name);
  return isNamedSo && cells.every((cell) => /^\d+$/.test(cell)) && new Set(cells).size === cells.length;
}

/** Offers each of the roles to each of the columns. */
export function askRoles(message: string, columns: readonly Column[], ...roles: ColumnRole[]): AmbiguousExportError {
  const choices = columns.slice(0, 8).flatMap(({ key }) => roles.map((role) => `${key}=${role}`));
  return new AmbiguousExportError(message, 'roles', choices);
}
