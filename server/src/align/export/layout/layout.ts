// How an export was read, as the user is shown it.
import type { ColumnRole } from '../../../task/settings';
import { quote } from '../../quote';
import type { Row } from '../../cells/grid';
import type { Separator } from '../options';
import type { Column } from './columns';

export const ROLES: readonly ColumnRole[] = ['time', 'zone', 'tag', 'value', 'quality', 'arrival', 'unused'];

export interface Layout {
  /** All the workbook's sheets. None for a CSV file. */
  readonly sheets: readonly string[];
  readonly sheet?: string;
  readonly separator?: Separator;
  /** Its line; 0 where there is none. */
  readonly headerRow: number;
  /** Empty while no table is found. */
  readonly columns: readonly LayoutColumn[];
  /** The first rows of readings, or of the file while no table is found. */
  readonly rows: readonly Row[];
}

export type LayoutColumn = Required<Pick<Column, 'name' | 'key' | 'role'>>;

/** Two lines. Every unused column is named, however many there are. Names are users' text. */
export function describeLayout({ sheet, separator, headerRow, columns }: Layout): string[] {
  const source = sheet === undefined ? `with ${separator}s between cells` : `from the sheet ${quote(sheet)}`;
  const header = headerRow === 0 ? 'no header' : `the header on ${sheet === undefined ? 'line' : 'row'} ${headerRow}`;
  const roles = ROLES.flatMap((role) => {
    const names = columns.filter((column) => column.role === role).map(labelOf);
    if (role !== 'unused' && names.length > 8) names.splice(6, Infinity, `and ${names.length - 6} more`);
    return names.length > 0 ? `${role[0]!.toUpperCase()}${role.slice(1)}: ${names.join(', ')}.` : [];
  });
  return [`Read ${source}, and ${header}.`, roles.join(' ')];
}

export function labelOf({ name, key }: Pick<LayoutColumn, 'name' | 'key'>): string {
  return name === key ? quote(name) : `column ${key}${name && ` (${quote(name)})`}`;
}
