// Tables that share memory, or may be one object.
import type { Site } from '../call';
import type { Context } from '../context';
import { NO_REACH } from '../domain/reach';
import { columnsNamed, isCalled, type Column, type Rows } from '../domain/rows';
import { combine, oneOf } from '../domain/signal';
import type { Table } from '../domain/values';
import { byLabel } from './alignment';
import { joinRows } from './either';

/** Gives a table new columns or a new index. That leaves the old memory alone, but not another name for the same object. */
export function replaceRows(context: Context, site: Site, table: Table, rows: Rows): void {
  context.store.write(table.cell, rows);
  const aliases = new Set([table]);
  for (const { sharers } of aliases) for (const sharer of sharers) if (sharer.isAlias) aliases.add(sharer.table);
  aliases.delete(table);
  context.spend(aliases.size);
  for (const { cell } of aliases)
    context.store.write(cell, joinRows(context, { site, reach: NO_REACH }, cell.value, rows));
}

/** Changes a table's values in place. pandas 2 and numpy let that show through in views, and pandas 3 does not. */
export function overwrite(context: Context, table: Table, rows: Rows): void {
  const before = table.cell.value;
  context.store.write(table.cell, rows);
  const changed = rows.columns.filter((column) => !before.columns.some(({ signal }) => signal === column.signal));
  const seen = new Map([[table, changed]]);
  for (const [holder, columns] of seen) {
    for (const { table: sharer, column } of holder.sharers) {
      context.spend();
      const shown =
        holder.cell.value.form === 'frame' && column !== undefined
          ? columns.filter((one) => isCalled(one, column))
          : columns;
      if (seen.has(sharer) || shown.length === 0) continue;
      seen.set(sharer, showThrough(context, sharer, holder.cell.value, shown, column));
    }
  }
}

function showThrough(
  context: Context,
  sharer: Table,
  source: Rows,
  shown: readonly Column[],
  column: string | number | undefined,
): Column[] {
  const rows = sharer.cell.value;
  const signal = byLabel(source.timeline, rows.timeline)(combine(shown.map((one) => one.signal)));
  const isAffected = (one: Column): boolean =>
    column === undefined || rows.form !== 'frame' || columnsNamed(rows.columns, column).includes(one);
  const columns = rows.columns.map((one) => (isAffected(one) ? { ...one, signal: oneOf([one.signal, signal]) } : one));
  context.store.write(sharer.cell, { ...rows, columns });
  return columns.filter((one) => !rows.columns.includes(one));
}
