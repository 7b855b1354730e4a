// Which calls hand back their operand's own memory. numpy's always do, and pandas' only before version 3.
import { words } from '../domain/names';
import type { Column, ColumnName, Rows } from '../domain/rows';
import type { Context } from '../machine/context';
import { isSlice, type Table, type Value } from '../machine/values';
import { share } from './sharing';

/** Of those that have no model, or none for some arguments. */
const UNMODELLED =
  words(`array_split asfortranarray atleast_1d atleast_2d diagonal expand_dims first flip fliplr hsplit last
  moveaxis ravel real_if_close require reshape rollaxis rot90 split squeeze swapaxes transpose trim_zeros vsplit xs T`);

function withMemoryOf(context: Context, operands: readonly Table[], rows: Rows, column?: ColumnName): Table {
  const view = context.table(rows);
  for (const operand of operands)
    if (context.versions.includes(2) || operand.cell.value.form === 'array') share(context, operand, view, column);
  return view;
}

/** One column of a frame, as `items` and `apply` hand it out. */
export function columnView(context: Context, table: Table, column: Column): Table {
  return withMemoryOf(context, [table], { ...table.cell.value, form: 'series', columns: [column] }, column.name);
}

/** The tables that an operation which is not understood may return part of. The callee or the owner comes first. */
export function viewedBy([first, second]: readonly Value[]): Table[] {
  if (first?.kind === 'library') {
    const isViewing = first.path.startsWith('numpy.') && UNMODELLED.has(first.path.slice('numpy.'.length));
    return isViewing && second?.kind === 'table' ? [second] : [];
  }
  if (first?.kind === 'native')
    return first.source?.kind === 'table' && (UNMODELLED.has(first.name) || isSlice(second)) ? [first.source] : [];
  if (first?.kind !== 'table') return [];
  // A member or an item of an array is seldom a copy, and an unknown result may be an array.
  const { form, timeline } = first.cell.value;
  return form === 'array' || timeline.isUnsure || isSlice(second) ? [first] : [];
}
