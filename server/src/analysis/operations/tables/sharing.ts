// Memory that several values show, and the writes that go through it. A table keeps what is written in its rows, and
// anything else in its buffer.
import { DATA_GAPS } from '../../domain/gaps';
import { unknown } from '../../domain/obstacles';
import { NO_REACH, obstaclesOf, OWN_ROW, union } from '../../domain/reach';
import {
  columnsNamed,
  isExactName,
  mapSignals,
  withColumns,
  type Column,
  type ColumnName,
  type Rows,
} from '../../domain/rows';
import { combine, gapless, oneOf, Signal } from '../../domain/signal';
import { isShifted } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Cell, Link } from '../../machine/store';
import { opaque, withBuffer, writtenIn, type Content, type Opaque, type Table, type Value } from '../../machine/values';
import { byLabel, byPosition } from '../pairing/alignment';
import { joinRows } from '../values/either';

type Sharing = Pick<Link, 'as' | 'condition'> & { readonly column?: ColumnName | undefined };

/** A result that may show the memory of an operand, or only of one of its columns. */
export function viewOf(context: Context, base: Value, result: Rows | Table, sharing?: Sharing): Table;
export function viewOf(context: Context, base: Value, result: Opaque, sharing?: Sharing): Opaque;
export function viewOf(context: Context, base: Value, result: Value | Rows, sharing?: Sharing): Value;
export function viewOf(
  context: Context,
  base: Value,
  result: Value | Rows,
  { as, column, condition }: Sharing = {},
): Value {
  const shared = memoryIn(base);
  if (shared?.isBuffer && result.kind === 'opaque' && !result.buffer)
    return { ...result, buffer: shared as Cell<Value> };
  const view = withBuffer(context.store, result.kind === 'rows' ? context.table(result) : result);
  const own = view.kind === 'table' || view.kind === 'opaque' ? memoryIn(view) : undefined;
  if (shared && own && shared !== own)
    context.store.link({
      base: shared,
      view: own,
      as,
      condition,
      inBase: as ? undefined : namesIn(shared, column),
      inView: as ? undefined : namesIn(own),
    });
  return view;
}

/** One column of a frame, as `items` and `apply` hand it out. */
export function columnView(context: Context, table: Table, column: Column): Table {
  const rows: Rows = { ...table.cell.value, form: 'series', columns: [column] };
  return context.versions.includes(2) ? viewOf(context, table, rows, { column: column.name }) : context.table(rows);
}

/** Whether both are views of one table's memory. */
export function shareMemory({ store }: Context, a: Table, b: Table): boolean {
  const basesOf = ({ cell }: Table): Set<Cell<unknown>> => {
    const cells = new Set<Cell<unknown>>([cell]);
    for (const view of cells) for (const { base } of store.linksOf('view', view)) cells.add(base);
    return cells;
  };
  const own = basesOf(a);
  return [...basesOf(b)].some((cell) => own.has(cell));
}

function memoryIn(value: Value | undefined): Cell<unknown> | undefined {
  if (value?.kind === 'native') return memoryIn(value.source);
  return value?.kind === 'table' ? value.cell : value?.kind === 'opaque' ? value.buffer : undefined;
}

function rowsIn({ value }: Cell<unknown>): Rows | undefined {
  return (value as Content)?.kind === 'rows' ? (value as Rows) : undefined;
}

/** A column that a frame is given later has memory of its own. */
function namesIn(cell: Cell<unknown>, only?: ColumnName): Link['inBase'] {
  const rows = rowsIn(cell);
  if (rows?.form !== 'frame' || rows.timeline.isUnsure) return undefined;
  const named = only === undefined ? [] : columnsNamed(rows.columns, only);
  return new Map(
    named.length > 0
      ? named.map((column) => [rows.columns.indexOf(column), column.name])
      : rows.columns.map(({ name }, at) => [at, name]),
  );
}

/** Those of some columns of a table that take part in a link. */
function sharedAmong(some: readonly Column[], { columns }: Rows, names: Link['inBase']): readonly Column[] {
  if (names === undefined) return some;
  const shared = new Set<Column | undefined>();
  let byName: Map<ColumnName, Column> | undefined;
  for (const [at, name] of names) {
    shared.add(columns[at]);
    if (columns[at]?.name === name) continue;
    // The column may have moved since, have been renamed, or have swapped names with another.
    const moved = (byName ??= new Map(columns.map((column) => [column.name, column]))).get(name);
    const named = moved ? [moved] : columnsNamed(columns, name);
    if (named.length === 0) return some;
    for (const column of named) shared.add(column);
  }
  return some.filter((column) => shared.has(column));
}

/** Gives a table new columns or a new index. That leaves the old memory alone, but not another name for the same object. */
export function replaceRows(context: Context, site: Site, table: Table, rows: Rows): void {
  spoilKeptColumn(context, site, table, rows);
  context.store.write(table.cell, rows);
  passOn(context, table.cell, rows.columns, ({ as, condition = NO_REACH }, _from, to) => {
    const old = rowsIn(to);
    if (as !== 'object' || old === undefined) return [];
    context.store.write(to, joinRows(context, { site, reach: condition }, old, rows));
    return rows.columns;
  });
}

/** pandas 2 hands out the same Series for a column each time, unless rows were dropped from it. */
function spoilKeptColumn(context: Context, site: Site, { cell }: Table, { timeline, labels }: Rows): void {
  const old = cell.value;
  const isThinned = timeline.id !== old.timeline.id && timeline.id.isPickedFrom(old.timeline.id);
  if (old.form !== 'series' || isThinned || (timeline === old.timeline && labels === old.labels)) return;
  const isKept = context.store
    .linksOf('view', cell)
    .some(({ base }) => rowsIn(base)?.form === 'frame' && rowsIn(base)?.timeline === old.timeline);
  if (!isKept || !context.versions.includes(2)) return;
  const obstacle = unknown(
    site.span,
    'On pandas 2, this also changes what the frame gives for that column from now on.',
    'Take a copy() of the column first.',
  );
  const spoilt = mapSignals(old, (signal) => signal.needing(context.obstruct(NO_REACH, obstacle)));
  passOn(context, cell, spoilt.columns, showingThrough(context, site));
}

/** Changes a table's values in place. pandas 2 and numpy let that show through in views, and pandas 3 does not. */
export function overwrite(context: Context, table: Table, rows: Rows): void {
  const before = table.cell.value;
  const held = new Map(before.columns.map(({ name, signal }) => [name, signal]));
  const changed = rows.columns.filter(
    ({ name, signal }, at) => signal !== (held.get(name) ?? before.columns[at]?.signal),
  );
  const isReshaped =
    rows.timeline !== before.timeline || rows.labels !== before.labels || rows.columns.length !== before.columns.length;
  if (isReshaped) replaceRows(context, { span: context.current }, table, rows);
  else context.store.write(table.cell, rows);
  passOn(context, table.cell, changed, showingThrough(context, { span: context.current }));
}

/** Writes something into an array, a row or an object, at no known place unless a field is named. */
export function writeInto(context: Context, site: Site, { buffer }: Opaque, signal: Signal, field?: string): void {
  if (buffer === undefined) return;
  addTo(context, buffer, signal);
  passOn(context, buffer, [{ name: field ?? {}, signal }], showingThrough(context, site));
}

function addTo({ store }: Context, buffer: Cell<Value>, signal: Signal): void {
  store.write(buffer, opaque(combine([writtenIn(buffer), signal])));
}

/** Carries some columns over one link, and returns what has changed at the other end. */
type Crossing = (link: Link, from: Cell<unknown>, to: Cell<unknown>, columns: readonly Column[]) => readonly Column[];

/** An edit reaches all that its target is a view of, and then every view of those. */
function passOn(context: Context, target: Cell<unknown>, changed: readonly Column[], step: Crossing): void {
  const reached = new Map([[target, changed]]);
  for (const [near, far] of [
    ['view', 'base'],
    ['base', 'view'],
  ] as const) {
    for (const [cell, columns] of reached) {
      const links = context.store.linksOf(near, cell);
      // Each read of a column leaves a link, and most of those are passed over at once.
      context.spend(1 + (links.length >> 5));
      for (const link of links) {
        const shown = reached.has(link[far]) ? [] : step(link, cell, link[far], columns);
        if (shown.length > 0) reached.set(link[far], shown);
      }
    }
  }
}

function showingThrough(context: Context, site: Site): Crossing {
  return (link, from, to, columns) => {
    const [source, rows] = [rowsIn(from), rowsIn(to)];
    const [near, far] = link.base === from ? [link.inBase, link.inView] : [link.inView, link.inBase];
    const shown = source ? sharedAmong(columns, source, near) : columns;
    if (shown.length === 0) return [];
    const signal = combine([...shown.map((one) => one.signal), gapless(link.condition ?? NO_REACH)]);
    if (rows === undefined) {
      // A piece that a loop cuts from a table already allows for whatever the loop writes there.
      if (source && link.base === from) return [];
      addTo(context, to as Cell<Value>, signal);
      return [{ name: source ? {} : (shown[0]?.name ?? {}), signal }];
    }
    const table: Table = { kind: 'table', cell: to as Cell<Rows> };
    if (source === undefined) return fromPiece(context, site, table, link, shown[0]?.name ?? {}, signal);
    // The same memory can lie under another index.
    const [a, b] = [source.timeline, rows.timeline];
    const carried = (isShifted(a, b) ? byPosition(context, site, a, b) : byLabel(a, b))(signal);
    return merge(context, table, sharedAmong(rows.columns, rows, far), carried);
  };
}

/** A row is written back to its own place. Which rows any other piece holds is not known. */
function fromPiece(
  context: Context,
  site: Site,
  table: Table,
  { as, inBase }: Link,
  field: ColumnName,
  signal: Signal,
): Column[] {
  const rows = table.cell.value;
  const { loop } = context;
  if (as !== 'row') {
    // A new column or index of a slice is not written into the old memory, but a list's record is the very same object.
    if (isExactName(field) && !rows.isList) return [];
    const isKnown = !obstaclesOf(signal.reach).some(({ kind }) => kind === 'unknown');
    const obstacle = unknown(
      site.span,
      'This writes into a piece of a table, which changes the table too.',
      'Edit a copy() of the piece.',
    );
    const reach = union(signal.reach, OWN_ROW);
    const edited = Signal.of({ reach: isKnown ? context.obstruct(reach, obstacle) : reach, gaps: DATA_GAPS });
    return merge(context, table, sharedAmong(rows.columns, rows, inBase), edited);
  }
  // A new field makes the row a copy.
  const columns = columnsNamed(rows.columns, field).filter(
    ({ name }) => !isExactName(field) || isExactName(name) || (name.known ?? field) === field,
  );
  const edited = isExactName(field) ? columns : rows.columns;
  if (loop === undefined) return merge(context, table, edited, signal);
  for (const { name, signal: old } of edited)
    loop.write(site, table, name, { first: 0, last: 0 }, old, oneOf([loop.written(table, name, 0) ?? old, signal]));
  return [];
}

/** Returns the columns as they have become. */
function merge({ store }: Context, { cell }: Table, edited: readonly Column[], signal: Signal): Column[] {
  const rows = cell.value;
  const merged = new Map(edited.map((one) => [one, { name: one.name, signal: oneOf([one.signal, signal]) }]));
  if (edited.length > 0)
    store.write(
      cell,
      withColumns(
        rows,
        rows.columns.map((one) => merged.get(one) ?? one),
      ),
    );
  return [...merged.values()];
}
