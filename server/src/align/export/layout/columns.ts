// What each column of an export holds, going by its first rows.
import { namesArrival, namesMilliseconds, namesPartOfDay, namesTime, namesZone, roleOf } from './column-names';
import type { Table } from './find-table';
import { areQualityCodes } from '../readings/quality';
import { isDottedTime, isTimeOfDay } from '../times/stamps';
import { isValue } from '../readings/values';

export interface Column {
  readonly index: number;
  readonly name: string;
  /** Its cells in the sample, blanks left out. */
  readonly cells: readonly string[];
  readonly holds:
    'stamps' | 'times' | 'half-days' | 'milliseconds' | 'zones' | 'quality' | 'values' | 'text' | 'nothing';
}

export function describeColumns({ header, body }: Table): Column[] {
  const width = header?.cells.length ?? body[0]!.cells.length;
  const stampCounts = new Uint32Array(width);
  for (const { stamps } of body) for (const index of stamps) if (index < width) stampCounts[index]!++;

  const columns: Column[] = [];
  for (let index = 0; index < width; index++) {
    const cells = body.map((row) => row.cells[index] ?? '').filter((cell) => cell !== '');
    const name = header?.cells[index] ?? '';
    columns.push({ index, name, cells, holds: contentOf(name, cells, stampCounts[index]!, columns) });
  }
  return columns;
}

function contentOf(
  name: string,
  cells: readonly string[],
  stampCount: number,
  earlier: readonly Column[],
): Column['holds'] {
  if (cells.length === 0) return namesLaterStamps(name, earlier) ? 'stamps' : 'nothing';
  const previous = earlier.at(-1);
  const followsStamp = previous?.holds === 'stamps' || previous?.holds === 'times';
  // 08.10.00 may pass for a date.
  if (previous?.holds === 'stamps' && namesPartOfDay(name) && cells.every(isDottedTime)) return 'times';
  // A tag such as 10-11-12 is no date, but no tag has a time of day in it.
  const mayBeTag = roleOf(name) === 'tag' && !cells.some((cell) => /\d:\d\d/.test(cell));
  if (stampCount > cells.length / 2 && !mayBeTag) return 'stamps';
  if (namesZone(name) && !(/^tz$/i.test(name) && cells.some(isValue))) return 'zones';
  if (cells.filter(isTimeOfDay).length > cells.length / 2) return 'times';
  if (followsStamp && roleOf(name) !== 'tag' && cells.every((cell) => /^[ap]\.?m\.?$/i.test(cell))) return 'half-days';
  if (followsStamp && namesMilliseconds(name) && cells.every((cell) => /^\d{1,3}$/.test(cell))) return 'milliseconds';
  if (cells.some(isValue)) return 'values';
  return areQualityCodes(cells) ? 'quality' : 'text';
}

/** A second column of stamps may be blank until after the first rows. */
function namesLaterStamps(name: string, earlier: readonly Column[]): boolean {
  const first = earlier.find(({ holds }) => holds === 'stamps');
  if (!first || name === '') return false;
  return name === first.name || (namesArrival(name) && (namesTime(name) || /^arrival$/i.test(name)));
}
