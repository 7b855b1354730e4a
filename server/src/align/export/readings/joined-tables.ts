// Two exports may be pasted into one file. That is sound only where the second continues the first.
import { clean } from '../../cells/grid';
import { ExportError } from '../../errors';
import { kindOf } from '../layout/column-names';
import type { Table } from '../layout/find-header';
import type { Plan } from '../layout/plan';

export class JoinedTables {
  /** The count of readings above the last title that the first table does not have. */
  private newTitleAfter?: number;

  constructor(
    private readonly table: Table,
    private readonly first: Plan[number],
  ) {}

  /** Is shown each row that has no stamp. Throws where it heads a table that may hold other tags. */
  isHeaderAgain(cells: readonly string[], line: number, readingsAbove: number): boolean {
    const isAlike = (cell: string, name = ''): boolean => clean(cell).toLowerCase() === name.toLowerCase();
    const { stamp, values } = this.first;
    const text = cells.map(clean).join(' ').trim();
    const isHeader = text !== '' && cells.every((cell, column) => isAlike(cell, this.table.header?.cells[column]));
    if (!isHeader && stamp.name && cells[stamp.index] && cells.some((cell) => isAlike(cell, stamp.name))) {
      throw new ExportError(`Line ${line} starts another table, with other columns. Give each its own file.`);
    }
    // Under a header that says only Value, the title names the tag, so another title is another tag.
    if (isHeader && this.newTitleAfter === readingsAbove && values.some(({ name }) => kindOf(name) === 'value')) {
      const cure = 'Add a Tag column, or give each table its own file';
      throw new ExportError(`Line ${line} starts another table under another title, perhaps of another tag. ${cure}.`);
    }
    if (!isHeader && text && !this.table.notes.some((note) => note.trim() === text)) this.newTitleAfter = readingsAbove;
    return isHeader;
  }
}
