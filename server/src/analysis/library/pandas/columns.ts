// Choosing, naming and arranging columns. No row is touched.
import { unknown } from '../../domain/obstacles';
import { constant, isNone, NONE, numberOf, textOf } from '../../domain/plain';
import { isCalled, isExactName, mapSignals, single, wholeSignal, type Rows } from '../../domain/rows';
import { CONSTANT, hasLooseType, oneOf } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { entriesOf, itemsOf, opaque } from '../../machine/values';
import { rowwise, signalOn } from '../../operations/pairing/alignment';
import { withIndex } from '../../operations/rows/labels';
import { timelineNamedBy, withoutStamps } from '../../operations/stamps/stamp-sets';
import { statisticOf } from '../../operations/statistics/whole-run';
import { columnName, namesAsValues, selectColumns, TIME_NAMES, withNames } from '../../operations/tables/columns';
import { adopting } from '../../operations/tables/editing';
import { replaceRows } from '../../operations/tables/sharing';
import { ALL } from '../../operations/tables/subscripts';
import { requireRows } from '../../operations/trouble/length-guards';
import { unknownResult } from '../../operations/trouble/unknown';
import { dtypeValue } from '../../operations/values/value-types';
import type { Condition } from '../../result';
import { fresh, view, viewOnPandas2, type Family, type MethodModel } from '../family';

const rename: MethodModel = (call, rows) => {
  const mapper = call.value('columns') ?? (call.acrossColumns() ? call.value('mapper') : undefined);
  if (mapper === undefined) {
    const given = rows.form === 'frame' ? undefined : call.given('mapper');
    const name = given && (isNone(given) ? {} : columnName(given));
    return name === undefined
      ? call.refuse('windowlint cannot follow rename() of the index.')
      : single(rows, rows.form, wholeSignal(rows), name);
  }
  const entries = entriesOf(mapper);
  if (entries === undefined) return withNames(rows, NONE);
  const unmatched = entries.filter(
    ([from]) => !rows.columns.some((column) => isCalled(column, columnName(from) ?? {})),
  );
  const columns = rows.columns.map((column) => {
    const match = entries.find(([from]) => isCalled(column, columnName(from) ?? {}));
    const timeMatch =
      column.name === 'index' ? unmatched.find(([from]) => TIME_NAMES.test(textOf(from) ?? '')) : undefined;
    const isOnlyGuess =
      !isExactName(column.name) &&
      unmatched.length === 1 &&
      rows.columns.filter(({ name }) => !isExactName(name)).length === 1 &&
      !TIME_NAMES.test(textOf(unmatched[0]?.[0]) ?? '');
    const [, to] = match ?? timeMatch ?? (isOnlyGuess ? unmatched[0] : undefined) ?? [];
    return to ? { ...column, name: columnName(to) ?? {} } : column;
  });
  return { ...rows, columns };
};

/** pandas raises on a label that the table lacks, so they must have been picked from its own. */
function dropRows(call: Call, rows: Rows): Rows {
  const other = timelineNamedBy(call, call.value('index') ?? call.value('labels') ?? NONE);
  const { id, edges } = rows.timeline;
  const areOwn = other?.id.isPickedFrom(id) && edges.front <= 0 && edges.back <= 0;
  return other && (areOwn || call.text('errors') === 'ignore')
    ? withoutStamps(call, rows, other)
    : call.refuse('windowlint cannot follow drop() of rows by their labels.', 'Use a mask instead.');
}

const drop: MethodModel = (call, rows) => {
  const labels = call.value('columns') ?? (call.acrossColumns() ? call.value('labels') : undefined);
  if (labels === undefined) return dropRows(call, rows);
  const names = (itemsOf(labels) ?? [labels]).map((label) => columnName(label) ?? {});
  return { ...rows, columns: rows.columns.filter((column) => !names.some((name) => isCalled(column, name))) };
};

function affixed(call: Call, rows: Rows): Rows {
  const affix = call.text('prefix') ?? '';
  const join = (name: string | number): string => (call.name === 'add_prefix' ? affix + name : name + affix);
  return rows.form === 'frame'
    ? {
        ...rows,
        columns: rows.columns.map(({ name, signal }) => ({ name: isExactName(name) ? join(name) : {}, signal })),
      }
    : call.unreadable('axis');
}

/** A column whose name is not known may or may not be the one that is asked for. */
const get: MethodModel = (call, rows, table) => {
  const [key, fallback = NONE] = [call.required('key'), call.given('default')];
  // A refusal would say that it may raise, which it never does.
  if (rows.form !== 'frame') {
    const obstacle = unknown(call.site.span, 'windowlint cannot follow get() of a row by its label.');
    return unknownResult(call.context, obstacle, [table, key, fallback]);
  }
  const found = selectColumns(rows, key);
  const isSure = isNone(fallback) || rows.columns.some((column) => isCalled(column, columnName(key) ?? {}));
  if (found === undefined || isSure) return found ?? fallback;
  return rowwise(call.context, call.site, [call.context.table(found), fallback], (signals) => oneOf(signals));
};

/** Unless it is told the axis, it also turns a run of one row into a number. */
const squeeze: MethodModel = (call, given) => {
  const { context, site } = call;
  const rows: Rows =
    given.columns.length === 1 && given.form === 'frame'
      ? { ...given, form: 'series' }
      : { ...given, isTwoDimensional: false };
  if (call.acrossColumns() || rows.timeline.group) return rows;
  if (Number.isFinite(rows.timeline.spacing.maxGap)) {
    requireRows(context, site.span, rows.timeline, 2, 'squeeze()');
    return rows;
  }
  const condition: Condition = {
    kind: 'outage',
    span: site.span,
    unless: 'a run reads only one row',
    reason: 'squeeze() then gives a number in place of a column.',
    advice: 'Give it axis=1, or pick the column by name.',
  };
  return mapSignals(rows, (signal) => signal.unless([condition]));
};

export const columns: Family = {
  title: 'Columns',
  summary:
    "Each column is followed by itself, so one that no output uses needs no offset. You may call an input's one column by any name.",
  attributes: {
    columns: (context, { cell }) => ({ ...context.list(namesAsValues(cell.value)), standsFor: 'index' }),
    name: (_context, { cell, groupKey }) => (groupKey ? opaque(groupKey) : (namesAsValues(cell.value)[0] ?? NONE)),
    'dtype dtypes': (context, table, site) => {
      const { timeline, columns: own } = table.cell.value;
      const loose = own.find(({ signal }) => hasLooseType(signal))?.signal;
      return loose ? opaque(statisticOf(context, site, 'The type of this column', timeline, loose)) : dtypeValue(table);
    },
    ndim: (
      _context,
      {
        cell: {
          value: { form, isTwoDimensional, timeline },
        },
      },
    ) => {
      const isFlat = form === 'array' ? isTwoDimensional === false : form !== 'frame';
      return timeline.isUnsure || (form === 'array' && !isFlat)
        ? opaque(CONSTANT)
        : { ...constant(isFlat ? 1 : 2), type: 'int' };
    },
    'flags names nlevels unit': () => opaque(CONSTANT),
  },
  methods: {
    copy: viewOnPandas2('deep', (call, rows) => (call.flag('deep') === false ? rows : call.context.table(rows))),
    'infer_objects set_flags': viewOnPandas2('~copy * ~allows_duplicate_labels', (_call, rows) => rows),
    set_names: fresh('~names', (_call, rows) => rows),
    select_dtypes: fresh('~include ~exclude', (_call, rows) => ({ ...rows, isOrderUnsure: true })),
    rename: fresh('mapper|index|name * columns axis @copy @inplace ~errors', rename),
    drop: fresh('labels * axis index columns @inplace ~errors', drop),
    'add_prefix add_suffix': fresh('prefix|suffix', affixed),
    to_frame: viewOnPandas2('name', (call, rows) => {
      const name = call.value('name');
      if (rows.form === 'index' && numberOf(name) !== undefined) call.unreadable('index');
      return { ...(name ? single(rows, 'frame', wholeSignal(rows), columnName(name) ?? {}) : rows), form: 'frame' };
    }),
    squeeze: view('axis', squeeze),
    set_axis: fresh('labels * axis @copy', (call, rows) =>
      call.acrossColumns()
        ? withNames(rows, call.required('labels'))
        : withIndex(call.context, call.site, rows, call.required('labels')),
    ),
    filter: fresh('items like ~regex axis', (call, rows) => {
      const [items, like = ''] = [call.value('items'), call.text('like')];
      if (rows.form !== 'frame' || (call.has('axis') && !call.acrossColumns()))
        call.refuse('windowlint cannot follow filter() of rows by their labels.');
      const columns = rows.columns.filter(({ name }) => !isExactName(name) || String(name).includes(like));
      return (items && selectColumns(rows, items)) ?? { ...rows, isOrderUnsure: true, columns };
    }),
    get: viewOnPandas2('key default', get),
    pop: viewOnPandas2('item', (call, rows, table) => {
      const key = call.required('item');
      const taken = selectColumns(rows, key) ?? call.unreadable('column');
      const columns = rows.columns.filter((column) => !isCalled(column, columnName(key) ?? {}));
      replaceRows(call.context, call.site, table, { ...rows, columns });
      return taken;
    }),
    insert: fresh('loc column value ~allow_duplicates', (call, given, table) => {
      const rows = adopting(given, ALL, call.required('value'));
      if (rows.form !== 'frame') call.refuse('windowlint cannot follow insert() into an index.');
      const added = {
        name: columnName(call.required('column')) ?? {},
        signal: signalOn(call.context, call.site, call.required('value'), rows),
      };
      const columns = rows.columns.toSpliced(call.integer('loc') ?? 0, 0, added);
      replaceRows(call.context, call.site, table, { ...rows, columns });
      return NONE;
    }),
    keys: fresh('', (call, rows, table) =>
      call.context.interpreter.attribute(table, rows.form === 'frame' ? 'columns' : 'index', call.site),
    ),
  },
};
