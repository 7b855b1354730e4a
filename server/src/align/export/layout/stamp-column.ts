// Finds the parts of a stamp, which may be spread over several columns, and what the file says of its zone.
import { ExportError } from '../../errors';
import { quote } from '../../quote';
import { isTimeZone } from '../times/clock';
import { namesPartOfDay, zoneInName, zoneInNote } from './column-names';
import type { Column } from './columns';
import type { Table } from './find-table';

export interface StampColumn {
  readonly index: number;
  /** Where the time of day has a column of its own. */
  readonly timeIndex?: number;
  /** Where AM and PM have. */
  readonly halfDayIndex?: number;
  readonly millisecondsIndex?: number;
  /** Where each row gives its offset from UTC. */
  readonly offsetIndex?: number;
  /** What the file says of its zone. */
  readonly zone?: string;
  readonly isNumeric: boolean;
}

const OFFSET = /^(?:z|utc|gmt|(?:utc|gmt)?[-+]\d\d?(?::?\d\d)?)$/i;

export function describeStamp(stamp: Column, columns: readonly Column[], table: Table): StampColumn {
  const { index, name, cells } = stamp;
  const time = cells.every(isBareDate) ? findTimeOfDay(stamp, columns) : undefined;
  const next = columns[(time ?? stamp).index + 1];
  const zones = columns.find(({ holds }) => holds === 'zones');
  // A column that names a zone of its own is not the one that the row's zone speaks of.
  const ownZone = [name, time?.name, ...table.subheaders.map((row) => row.cells[(time ?? stamp).index])]
    .map((text) => zoneInName(text ?? ''))
    .find(Boolean);
  const isNumeric = cells.some((cell) => /^\d+(?:[.,]\d+)?$/.test(cell));
  const isSettled = isNumeric || (ownZone !== undefined && isTimeZone(ownZone));
  const hasClock = time !== undefined || cells.some((cell) => cell.includes(':'));
  const hasOffsets = hasClock && !isSettled && zones?.cells.every((cell) => OFFSET.test(cell));
  return {
    index,
    timeIndex: time?.index,
    halfDayIndex: next?.holds === 'half-days' ? next.index : undefined,
    millisecondsIndex: next?.holds === 'milliseconds' ? next.index : undefined,
    offsetIndex: hasOffsets ? zones?.index : undefined,
    // The first rows do not show that a named zone is that of every row.
    zone: ownZone ?? table.notes.map(zoneInNote).find(Boolean) ?? (zones && 'local'),
    isNumeric,
  };
}

function isBareDate(cell: string): boolean {
  return !cell.includes(':') || /[ T]0?0:00(?::00)?$/.test(cell);
}

function findTimeOfDay({ index, cells }: Column, columns: readonly Column[]): Column | undefined {
  const neighbours = [columns[index + 1], columns[index - 1]];
  const time = [...neighbours, ...columns].find((column) => column?.holds === 'times');
  const unread = neighbours.find((column) => column?.holds === 'values' && namesPartOfDay(column.name));
  if (time || !unread || new Set(cells).size === cells.length) return time;
  throw new ExportError(
    `The column ${quote(unread.name)} seems to hold the time of day, but ${quote(unread.cells[0]!)} can be read ` +
      'in several ways. Write the times like 08:00:00.',
  );
}
