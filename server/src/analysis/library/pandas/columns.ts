// Choosing, naming and arranging columns. No row is touched.
import { unknown } from '../../domain/obstacles';
import { constant, isNone, NONE, numberOf, textOf } from '../../domain/plain';
import {
  columnsNamed,
  isCalled,
  isExactName,
  presenceOf,
  single,
  unnamed,
  wholeSignal,
  type Rows,
} from '../../domain/rows';
import { CONSTANT, gapless, hasLooseType } from '../../domain/signal';
import { holdsAll } from '../../domain/timeline';
import type { Call } from '../../machine/call';
import { entriesOf, opaque } from '../../machine/values';
import { signalOn } from '../../operations/pairing/alignment';
import { withIndex } from '../../operations/rows/labels';
import { timelineNamedBy, withoutStamps } from '../../operations/stamps/stamp-sets';
import { statisticOf } from '../../operations/statistics/whole-run';
import { adopting } from '../../operations/tables/adopting';
import {
  columnName,
  fixedKey,
  namesAsValues,
  noteColumnsNeeded,
  renamed,
  selectColumns,
  namesStamps,
  withNames,
  withoutColumns,
} from '../../operations/tables/columns';
import { columnView, replaceRows } from '../../operations/tables/sharing';
import { ALL } from '../../operations/tables/subscripts';
import { raisesOnFewer, requireRows } from '../../operations/trouble/length-guards';
import { unknownResult } from '../../operations/trouble/unknown';
import { refuseLooseType } from '../../operations/values/conversions';
import { dtypeValue } from '../../operations/values/value-types';
import { fresh, view, viewOnPandas2, type Family, type MethodModel } from '../family';

const rename: MethodModel = (call, rows) => {
  const mapper = call.value('columns') ?? (call.acrossColumns() ? call.value('mapper') : undefined);
  fixedKey(call.site, mapper);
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
  // A key that is not known may name any column.
  if (unmatched.some(([from]) => from.kind !== 'constant')) return withNames(rows, NONE);
  const columns = rows.columns.map((column) => {
    const match = entries.find(([from]) => isCalled(column, columnName(from) ?? {}));
    const timeMatch =
      column.name === 'index' ? unmatched.find(([from]) => namesStamps(rows, textOf(from) ?? '')) : undefined;
    const isOnlyGuess =
      !isExactName(column.name) &&
      column.name.isInput &&
      column.name.known === undefined &&
      unmatched.length === 1 &&
      rows.columns.filter(({ name }) => !isExactName(name)).length === 1 &&
      !namesStamps(rows, textOf(unmatched[0]?.[0]) ?? '');
    const [, to] = match ?? timeMatch ?? (isOnlyGuess ? unmatched[0] : undefined) ?? [];
    return to ? { ...column, name: columnName(to) ?? {} } : column;
  });
  return { ...rows, columns };
};

/** pandas raises on a label that the table lacks, so they must have been picked from its own. */
function dropRows(call: Call, rows: Rows): Rows {
  const other = timelineNamedBy(call, call.value('index') ?? call.value('labels') ?? NONE);
  return other && (holdsAll(rows.timeline, other) || call.text('errors') === 'ignore')
    ? withoutStamps(call, rows, other)
    : call.refuse('windowlint cannot follow drop() of rows by their labels.', 'Use a mask instead.');
}

const drop: MethodModel = (call, rows) => {
  const labels = call.value('columns') ?? (call.acrossColumns() ? call.value('labels') : undefined);
  if (labels === undefined) return dropRows(call, rows);
  if (call.text('errors') !== 'ignore') noteColumnsNeeded(call.context, call.site, rows, labels);
  return withoutColumns(rows, fixedKey(call.site, labels));
};

function affixed(call: Call, rows: Rows): Rows {
  const affix = call.text('prefix') ?? '';
  const join = (name: string | number): string => (call.name === 'add_prefix' ? affix + name : name + affix);
  return rows.form === 'frame'
    ? {
        ...rows,
        columns: rows.columns.map((column) => ({
          ...column,
          name: isExactName(column.name) ? join(column.name) : unnamed([column]),
        })),
      }
    : call.unreadable('axis');
}

/** A column whose name is not known may or may not be the one that is asked for. */
const get: MethodModel = (call, rows, table) => {
  const [key, fallback = NONE] = [call.required('key'), call.given('default')];
  const name = columnName(key);
  // A refusal would say that it may raise, which it never does.
  if (rows.form !== 'frame' || name === undefined) {
    const obstacle = unknown(call.site.span, 'windowlint can follow get() only of one column by its name.');
    return unknownResult(call.context, obstacle, [table, key, fallback]);
  }
  const found = selectColumns(rows, key);
  if (found === undefined) return fallback;
  const column = columnView(call.context, table, { name, signal: wholeSignal(found) });
  const isSure = !rows.isOrderUnsure && rows.columns.some((own) => isCalled(own, name));
  const condition = presenceOf(columnsNamed(rows.columns, name));
  return isSure ? column : { kind: 'choice', condition, options: [column, fallback] };
};

/** Unless it is told the axis, it also turns a run of one row into a number. */
const squeeze: MethodModel = (call, given) => {
  const { context, site } = call;
  const rows: Rows =
    given.columns.length === 1 && given.form === 'frame'
      ? { ...given, form: 'series' }
      : { ...given, isTwoDimensional: false };
  if (call.acrossColumns()) return rows;
  if (rows.timeline.group) raisesOnFewer(context, site.span, rows.timeline, 2, 'squeeze()', 'maybe');
  else requireRows(context, site.span, rows.timeline, 2, 'squeeze()');
  return rows;
};

export const columns: Family = {
  title: 'Columns',
  summary:
    "Each column is followed by itself, so one that no output uses needs no offset. You may call an input's one column by any name.",
  attributes: {
    columns: (context, { cell: { value: rows } }) => {
      const names = namesAsValues(rows);
      return names ? { ...context.list(names), standsFor: 'index' } : opaque(gapless(presenceOf(rows.columns)));
    },
    name: (_context, { cell, groupKey }) =>
      groupKey ? opaque(groupKey) : (namesAsValues(cell.value)?.[0] ?? opaque(gapless(presenceOf(cell.value.columns)))),
    'dtype dtypes': (context, table, site) => {
      const { timeline, columns: own } = table.cell.value;
      const loose = own.find(({ signal }) => hasLooseType(signal))?.signal;
      return loose ? opaque(statisticOf(context, site, 'The type of this column', timeline, loose)) : dtypeValue(table);
    },
    ndim: (_context, { cell }) => {
      const { form, isTwoDimensional, timeline } = cell.value;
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
    set_names: fresh('~names * @inplace', (_call, rows) => rows),
    select_dtypes: fresh('~include ~exclude', (call, rows) =>
      rows.columns.some(({ signal }) => hasLooseType(signal))
        ? refuseLooseType(call.site, 'this picks other columns')
        : { ...rows, isOrderUnsure: true },
    ),
    rename: fresh('mapper|index|name * columns axis @copy @inplace ~errors', rename),
    drop: fresh('labels * axis index columns @inplace ~errors', drop),
    'add_prefix add_suffix': fresh('prefix|suffix', affixed),
    to_frame: viewOnPandas2('name', (call, given, table) => {
      const rows = given.form === 'index' ? withIndex(call.context, call.site, given, table) : given;
      const name = call.value('name');
      if (rows.form === 'index' && numberOf(name) !== undefined) call.unreadable('index');
      return { ...(name ? single(rows, 'frame', wholeSignal(rows), columnName(name) ?? {}) : rows), form: 'frame' };
    }),
    squeeze: view('axis', squeeze),
    set_axis: fresh('labels * axis @copy', (call, rows) =>
      call.acrossColumns()
        ? renamed(call.context, call.site, rows, call.required('labels'))
        : withIndex(call.context, call.site, rows, call.required('labels')),
    ),
    filter: fresh('items like ~regex axis', (call, rows) => {
      const [items, like = ''] = [fixedKey(call.site, call.value('items')), call.text('like')];
      if (rows.form !== 'frame' || (call.has('axis') && !call.acrossColumns()))
        call.refuse('windowlint cannot follow filter() of rows by their labels.');
      const columns = rows.columns.filter(({ name }) => !isExactName(name) || String(name).includes(like));
      return (items && selectColumns(rows, items)) ?? { ...rows, isOrderUnsure: true, columns };
    }),
    get: fresh('key default', get),
    pop: viewOnPandas2('item', (call, rows, table) => {
      const key = call.required('item');
      const taken = selectColumns(rows, key) ?? call.unreadable('column');
      noteColumnsNeeded(call.context, call.site, rows, key);
      replaceRows(call.context, call.site, table, withoutColumns(rows, key));
      return taken;
    }),
    insert: fresh('loc column value ~allow_duplicates', (call, given, table) => {
      const rows = adopting(call.context, call.site, given, ALL, call.required('value'));
      if (rows.form !== 'frame') call.refuse('windowlint cannot follow insert() into an index.');
      const added = {
        name: columnName(fixedKey(call.site, call.required('column'))) ?? {},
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
