// Two exports may be pasted into one file. That is sound only where the second continues the first.
import { ExportError } from '../../errors';
import { roleOf } from '../layout/column-names';
import type { Table } from '../layout/find-table';
import type { Layout } from '../layout/layout';
import { clean } from '../cells/csv';

/** Is shown the rows that have no stamp, each with the count of readings above it. */
export class JoinedTables {
  /** That count at the last row which says something that those above the first header did not. */
  private newTitleAfter?: number;

  constructor(
    private readonly table: Table,
    private readonly layout: Layout,
  ) {}

  /** Throws where the row heads a table that may hold other tags. */
  isHeaderAgain(cells: readonly string[], line: number, readingsAbove: number): boolean {
    const header = this.table.header?.cells ?? [];
    const isAlike = (cell: string, name = ''): boolean => clean(cell).toLowerCase() === name.toLowerCase();
    if (header.length > 0 && cells.every((cell, column) => isAlike(cell, header[column]))) {
      if (this.newTitleAfter === readingsAbove) this.refuseSecondTag(line);
      return true;
    }
    const stampName = header[this.layout.groups[0]!.stamp.index];
    if (!stampName || !cells.some((cell) => isAlike(cell, stampName))) return false;
    throw new ExportError(`Line ${line} starts another table, with other columns. Give each its own file.`);
  }

  noteTitle(cells: readonly string[], readingsAbove: number): void {
    const text = cells.map(clean).join(' ').trim();
    if (text !== '' && !this.table.notes.some((note) => note.trim() === text)) this.newTitleAfter = readingsAbove;
  }

  /** Under a header that says only Value, the title names the tag, so another title is another tag. */
  private refuseSecondTag(line: number): void {
    if (!this.layout.groups[0]!.values.some(({ name }) => roleOf(name) === 'value')) return;
    throw new ExportError(
      `Line ${line} starts another table under another title, which may be another tag's. ` +
        'Add a Tag column, or give each table its own file.',
    );
  }
}
