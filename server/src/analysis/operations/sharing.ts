// Tables that share memory, or may be one object.
import { NO_REACH } from '../domain/reach';
import { columnsNamed, isCalled, isExactName, type Column, type ColumnName, type Rows } from '../domain/rows';
import { combine, oneOf } from '../domain/signal';
import { isShifted } from '../domain/timeline';
import type { Site } from '../machine/call';
import type { Context } from '../machine/context';
import type { Table } from '../machine/values';
import { byLabel, byPosition } from './alignment';
import { joinRows } from './either';

type Link = Table['sharers'][number];

export function share(context: Context, table: Table, view: Table, name?: ColumnName): void {
  const column = name !== undefined && isExactName(name) ? name : undefined;
  const since = context.store.tick();
  view.sharers.push({ table, column, since });
  table.sharers.push({ table: view, column, since });
}

export function renewed(context: Context, { name, signal }: Column): Column {
  return { name, signal, renewedAt: context.store.tick() };
}

/** Gives a table new columns or a new index. That leaves the old memory alone, but not another name for the same object. */
export function replaceRows(context: Context, site: Site, table: Table, rows: Rows): void {
  context.store.write(table.cell, inOldMemory(table.cell.value, rows));
  const aliases = new Set([table]);
  for (const { sharers } of aliases) for (const sharer of sharers) if (sharer.isAlias) aliases.add(sharer.table);
  aliases.delete(table);
  context.spend(aliases.size);
  for (const { cell } of aliases)
    context.store.write(cell, joinRows(context, { site, reach: NO_REACH }, cell.value, rows));
}

/** Changes a table's values in place. pandas 2 and numpy let that show through in views, and pandas 3 does not. */
export function overwrite(context: Context, table: Table, edited: Rows): void {
  const before = table.cell.value;
  const rows = inOldMemory(before, edited);
  context.store.write(table.cell, rows);
  const changed = rows.columns.filter((column) => !before.columns.some(({ signal }) => signal === column.signal));
  const seen = new Map([[table, changed]]);
  for (const [holder, columns] of seen) {
    // Each read of a column leaves a link, and most of those are passed over at once.
    context.spend(1 + (holder.sharers.length >> 5));
    for (const link of holder.sharers) {
      if (seen.has(link.table)) continue;
      const shown = columns.filter((column) => isShared(holder.cell.value, column, link, true));
      if (shown.length > 0) seen.set(link.table, showThrough(context, link, holder.cell.value, shown));
    }
  }
}

function inOldMemory(before: Rows, rows: Rows): Rows {
  if (!before.columns.some(({ renewedAt }) => renewedAt !== undefined)) return rows;
  const columns = rows.columns.map((column) => {
    if (column.renewedAt !== undefined) return column;
    const renewedAt = before.columns.find((old) => isCalled(old, column.name))?.renewedAt;
    return renewedAt === undefined ? column : { ...column, renewedAt };
  });
  return { ...rows, columns };
}

function isShared(rows: Rows, column: Column, { column: name, since = Infinity }: Link, isWritten: boolean): boolean {
  if ((column.renewedAt ?? 0) > since) return false;
  if (name === undefined || rows.form !== 'frame') return true;
  const named = columnsNamed(rows.columns, name);
  // With no column of that name, it has been renamed.
  return named.length === 0 || (isWritten ? isCalled(column, name) : named.includes(column));
}

function showThrough(context: Context, link: Link, source: Rows, shown: readonly Column[]): Column[] {
  const { cell } = link.table;
  const rows = cell.value;
  const [from, to] = [source.timeline, rows.timeline];
  // The same memory can lie under another index.
  const carry = isShifted(from, to) ? byPosition(context, { span: context.current }, from, to) : byLabel(from, to);
  const signal = carry(combine(shown.map((one) => one.signal)));
  const columns = rows.columns.map((one) =>
    isShared(rows, one, link, false) ? { ...one, signal: oneOf([one.signal, signal]) } : one,
  );
  context.store.write(cell, { ...rows, columns });
  return columns.filter((one) => !rows.columns.includes(one));
}

/** A table that may share this one's memory. */
export function viewOf(context: Context, table: Table, rows: Rows, column?: ColumnName): Table {
  const view = context.table(rows);
  share(context, table, view, column);
  return view;
}
