// On pandas 2, a row from `iterrows` or `apply(axis=1)` is a view of its frame, if all the columns have one type.
import { columnsNamed, isExactName, withColumns, type Column, type ColumnName, type Rows } from '../domain/rows';
import { CONSTANT, oneOf } from '../domain/signal';
import type { Site } from '../machine/call';
import type { Context } from '../machine/context';
import { signalOf } from '../machine/dependence';
import type { Cell } from '../machine/store';
import { opaque, type Opaque, type Table, type Value } from '../machine/values';
import { overwrite } from './sharing';

/** The row of a loop over the frame. */
export function editableInLoop(context: Context, site: Site, table: Table, row: Value): Value {
  const { loop } = context;
  if (row.kind !== 'opaque' || loop === undefined || !context.versions.includes(2)) return row;
  const onEdit: Opaque['onEdit'] = (field, value) => {
    if (context.loop !== loop) return;
    for (const { name, signal } of columnsEdited(table.cell.value, field))
      loop.write(site, table, name, 0, signal, oneOf([loop.written(table, name, 0) ?? signal, value]));
  };
  return { ...row, onEdit };
}

/** What a function of one row assigns to it. It reaches the frame only afterwards, or it would count as state. */
export class RowEdits {
  private readonly edited = new Set<ColumnName>();
  private assigned: Cell<Value> | undefined;

  constructor(
    private readonly context: Context,
    private readonly table: Table,
  ) {}

  /** Call it within the function's own run. */
  watch(row: Opaque): Opaque {
    const { store, versions } = this.context;
    if (!versions.includes(2)) return row;
    // In a cell, a value comes to depend on each branch that it is assigned in.
    const assigned = store.cell<Value>(opaque(CONSTANT));
    this.assigned = assigned;
    const onEdit: Opaque['onEdit'] = (field, value) => {
      for (const { name } of columnsEdited(this.table.cell.value, field)) {
        this.edited.add(name);
        store.write(assigned, opaque(oneOf([signalOf(assigned.value), value])));
      }
    };
    return { ...row, onEdit };
  }

  passOn(): void {
    if (this.assigned === undefined || this.edited.size === 0) return;
    const [rows, value] = [this.table.cell.value, signalOf(this.assigned.value)];
    const columns = rows.columns.map((column) =>
      this.edited.has(column.name) ? { ...column, signal: oneOf([column.signal, value]) } : column,
    );
    overwrite(this.context, this.table, withColumns(rows, columns));
  }
}

/** A new field makes the row a copy. */
function columnsEdited({ columns }: Rows, field: string | undefined): readonly Column[] {
  if (field === undefined) return columns;
  return columnsNamed(columns, field).filter(({ name }) => isExactName(name) || (name.known ?? field) === field);
}
