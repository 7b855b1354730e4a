import { constant, FALSE, NONE, numberOf, textOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH } from '../../domain/reach';
import { RowSet } from '../../domain/row-set';
import {
  mapSignals,
  positionLabels,
  single,
  wholeSignal,
  withColumns,
  type Column,
  type Rows,
} from '../../domain/rows';
import { BLANK, combine } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { entriesOf, itemsOf, opaque, settled, tuple, type Value } from '../../machine/values';
import { carryOver, commonRows, isLabelled, signalOn } from '../../operations/pairing/alignment';
import { hasNoStamps } from '../../operations/pairing/unsure-pairing';
import { edgeRowOn } from '../../operations/rows/edge-rows';
import { withIndex } from '../../operations/rows/labels';
import { columnName, fixedKey, withColumnsListed, withNames } from '../../operations/tables/columns';
import { unsureRows } from '../../operations/trouble/unknown';
import { fresh, view, type Family, type FunctionModel } from '../family';

type Source = readonly [name: Column['name'], value: Value];

function build(form: 'series' | 'frame'): FunctionModel {
  return (call) => {
    const { context } = call;
    const [data, index] = [call.value('data'), call.value('index')];
    const names = call.value('columns');
    const entries = entriesOf(data)?.map(([key, value]) => [key, settled(value)] as const);
    const given = rowsOf(data);
    if (tablesIn([data, index].filter((value) => value !== undefined)).length === 0)
      return withoutRows(call, form, data);
    // pandas 3 copies lazily, so an edit of the array also shows in much that is made of the table.
    if (
      numberOf(call.keywords.get('copy')) === 0 &&
      context.versions.includes(3) &&
      tablesIn([data ?? NONE]).some(({ cell }) => cell.value.form === 'array')
    )
      call.refuse('windowlint cannot follow a table that shares the memory of an array.', 'Leave out copy.');
    const listed = itemsOf(data) ?? [];
    if (
      form === 'frame' &&
      !index &&
      !names &&
      listed.length > 0 &&
      listed.every((item) => rowsOf(item)?.form === 'series')
    ) {
      // Each Series becomes a row.
      const keywords = new Map([
        ['axis', constant(1)],
        ['sort', FALSE],
      ]);
      const joined = context.interpreter.call(
        { kind: 'library', path: 'pandas.concat' },
        [tuple(listed)],
        { span: call.site.span },
        keywords,
      );
      return context.interpreter.attribute(joined, 'T', call.site);
    }
    if (form === 'series' && entries && index) call.unreadable('data');
    if (itemsOf(data) && tablesIn(itemsOf(data) ?? []).length > 0)
      call.refuse(`windowlint cannot follow ${call.name}() of a list of tables.`);

    const sources: Source[] = given
      ? given.columns.map((column) => [
          column.name,
          context.table({ ...given, form: isLabelled(given) ? 'series' : 'array', columns: [column] }),
        ])
      : (entries?.map(([key, value]) => [columnName(fixedKey(call.site, key)) ?? {}, value]) ??
        (data ? [[{}, data]] : []));
    const rows = {
      ...(index ? onIndex(call, sources, index) : onOwnRows(call, sources)),
      form,
      isTwoDimensional: false,
    };
    if (form === 'series')
      return single(
        rows,
        form,
        rows.columns.length > 0 ? wholeSignal(rows) : BLANK,
        (names && columnName(names)) ?? rows.columns[0]?.name ?? {},
      );
    if (names === undefined) return rows;
    fixedKey(call.site, names);
    const areNamed = entries !== undefined || (given?.form === 'frame' && !given.timeline.isUnsure);
    return areNamed
      ? withColumnsListed(rows, names, undefined)
      : withNames(rows.columns.length > 0 ? rows : single(rows, form, BLANK), names);
  };
}

/** Constants, or one row's or one group's results by name. */
function withoutRows(call: Call, form: 'series' | 'frame', data: Value | undefined): Value | Rows {
  const isEmpty = (value: Value | undefined): boolean =>
    value === undefined || (itemsOf(value) ?? entriesOf(value))?.length === 0;
  const names = call.value('columns');
  if (isEmpty(data) && isEmpty(call.value('index')) && (form === 'series' || names === undefined || itemsOf(names))) {
    const rows = unsureRows(NO_REACH, RowSet.fresh('empty'));
    if (form === 'series') return single(rows, form, BLANK, (names && columnName(names)) ?? {});
    return withColumns(
      rows,
      (itemsOf(names) ?? []).map((name) => ({ name: columnName(name) ?? {}, signal: BLANK })),
    );
  }
  const [labels, items] = [itemsOf(call.value('index')), itemsOf(data)];
  const pairs =
    entriesOf(data) ??
    (form === 'series' ? items?.map((item, at) => [labels?.[at] ?? NONE, item] as const) : undefined);
  const areNamed = pairs?.every(([key]) => textOf(key) !== undefined);
  const fields = (entriesOf(data) || areNamed ? pairs : undefined)?.map(([key, value]) => ({
    name: columnName(key) ?? {},
    signal: signalOf(value),
  }));
  const meaning = form === 'series' || fields ? edgeRowOn(call.value('index')) : undefined;
  const given = signalOf(tuple([...call.args, ...call.keywords.values()]));
  // Whatever is made of a look-up table has a value only under its own labels.
  if (!fields && !dependsOnRows(given.reach)) return { ...opaque(combine([given, BLANK])), fields: [] };
  return { ...opaque(combine([given], { meaning })), fields };
}

function onOwnRows(call: Call, sources: readonly Source[]): Rows {
  const tables = sources.flatMap(([, value]) => rowsOf(value) ?? []);
  if (tables.length === 0) call.unreadable('data');
  const common = commonRows(call.site, tables);
  const target: Rows = isLabelled(common)
    ? common
    : { ...common, form: 'frame', labels: positionLabels(common.timeline) };
  return {
    ...target,
    columns: sources.map(([name, value]) => ({ name, signal: signalOn(call.context, call.site, value, target, true) })),
  };
}

/** Labelled data is looked up by the new stamps. Anything else is paired with them by position. */
function onIndex(call: Call, sources: readonly Source[], index: Value): Rows {
  const { context, site } = call;
  const labels = rowsOf(index) ?? call.unreadable('index');
  const base: Rows = { ...labels, form: 'array', columns: [] };
  const paired = sources.map(([name, value]) => ({
    name,
    signal: labelledRows(value) ? BLANK : signalOn(context, site, value, base),
  }));
  const stamped = withIndex(context, site, { ...base, columns: paired }, index);
  const columns = stamped.columns.map((column, at) => {
    const given = labelledRows(sources[at]?.[1]);
    if (given === undefined) return column;
    const carry = carryOver(context, site, given, { ...stamped, form: 'series' });
    return { name: column.name, signal: carry(wholeSignal(given)) };
  });
  return { ...stamped, columns };
}

function labelledRows(value: Value | undefined): Rows | undefined {
  const rows = rowsOf(value);
  return rows && isLabelled(rows) && !hasNoStamps(rows) ? rows : undefined;
}

export const constructors: Family = {
  title: 'Making tables',
  summary: 'A Series is matched by its timestamps, and an array or a list by position.',
  functions: {
    // pandas 2 wraps an array without copying it.
    'pandas: Series': view('data index @dtype columns|name @copy', build('series')),
    'pandas: DataFrame': view('data index columns @dtype @copy', build('frame')),
    'pandas: DataFrame.from_dict': fresh('data orient @dtype columns', build('frame')),
    'pandas: DataFrame.from_records': fresh('data index exclude columns', (call) => {
      // It sorts the keys of a dict.
      const frame = build('frame')(call);
      return frame.kind === 'rows' && call.value('data')?.kind === 'dict' ? { ...frame, isOrderUnsure: true } : frame;
    }),
    'pandas: Index': view('data @dtype @copy ~name', (call) => {
      const data = call.required('data');
      const rows = rowsOf(data);
      return rows
        ? { ...mapSignals(rows, (signal) => (signal.meaning ? signal : combine([signal]))), form: 'index' }
        : data;
    }),
  },
};
