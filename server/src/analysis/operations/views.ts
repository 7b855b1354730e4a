// Which calls hand back their operand's own memory. numpy's always do, and pandas' only before version 3.
import { words } from '../domain/names';
import { numberOf } from '../domain/plain';
import type { Column, ColumnName, Rows } from '../domain/rows';
import type { Call } from '../machine/call';
import type { Context } from '../machine/context';
import { tablesIn } from '../machine/dependence';
import { isSlice, type Table, type Value } from '../machine/values';
import { asViewOf } from './chunk-views';
import { share } from './sharing';

const METHODS = words('to_frame get head tail view infer_objects set_flags');
const FUNCTIONS = words('pandas.to_numeric numpy.flip numpy.flipud numpy.real numpy.conj numpy.float64');
const AS_ARRAY = words('numpy.asarray numpy.asanyarray numpy.ascontiguousarray numpy.ravel numpy.reshape');
/** Of those that have no model, or none for some arguments. */
const UNMODELLED =
  words(`array_split asfortranarray atleast_1d atleast_2d diagonal expand_dims first flip fliplr hsplit last
  moveaxis ravel real_if_close require reshape rollaxis rot90 split squeeze swapaxes transpose trim_zeros vsplit xs T`);

function isFalse(value: Value | undefined): boolean {
  return numberOf(value) === 0;
}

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

export function resultOfMethod(call: Call, table: Table, result: Value | Rows): Value | Rows {
  const { context, name, args, keywords } = call;
  const isShallow = name === 'copy' ? isFalse(keywords.get('deep') ?? args[0]) : isFalse(keywords.get('copy'));
  if (result.kind !== 'rows' || !(isShallow || METHODS.has(name))) return result;
  if (name === 'to_frame') return withMemoryOf(context, [table], result, result.columns[0]?.name);
  if (name !== 'get') return withMemoryOf(context, [table], result);
  return result.form === 'series' ? withMemoryOf(context, [table], result, result.columns[0]?.name) : result;
}

export function resultOfFunction({ context, args, keywords }: Call, path: string, result: Value | Rows): Value | Rows {
  const [first] = args;
  if (
    result.kind === 'opaque' &&
    first?.kind === 'opaque' &&
    first.memory &&
    (FUNCTIONS.has(path) || AS_ARRAY.has(path))
  )
    return asViewOf(context, first, { ...result, box: undefined });
  if (result.kind !== 'rows' || !(FUNCTIONS.has(path) || isFalse(keywords.get('copy')))) return result;
  return withMemoryOf(context, tablesIn(args.length > 0 ? args.slice(0, 1) : [...keywords.values()]), result);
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
