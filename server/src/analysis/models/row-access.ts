// One row, or a few, picked by where a loop over the rows has come to.
import type { Site } from '../call';
import type { Context } from '../context';
import { signalOf } from '../domain/dependence';
import { unknown } from '../domain/obstacles';
import { union } from '../domain/reach';
import { wholeSignal, type Column, type Rows } from '../domain/rows';
import { isOwnStamp, type Signal } from '../domain/signal';
import { covers, type Timeline } from '../domain/timeline';
import {
  opaque,
  tuple,
  type Count,
  type Native,
  type Opaque,
  type Slice,
  type Table,
  type Value,
  type Walk,
} from '../domain/values';
import type { Step } from '../result';
import { byLabel, movedMeaning } from './alignment';
import { namesAsValues } from './columns';
import { accumulatedRows } from './cumulative';
import type { Family } from './family';
import { rowNumbers, stampsOf } from './labels';
import { refuse, unknownResult } from './unknown';
import { overRows, overWindow, rowsWindow, statedAsRows } from './windows';

/** How many rows below the loop's own row of this table the key points, if it follows the loop. */
export function rowsAhead(context: Context, timeline: Timeline, key: Value): number | undefined {
  const loop = context.loop?.timeline;
  if (loop === undefined) return undefined;
  if (key.kind === 'count' && key.of === 'position') {
    const isSame = key.timeline === loop && loop.key === timeline.key && loop.descending === timeline.descending;
    return isSame ? key.offset + timeline.trim.front - loop.trim.front : undefined;
  }
  const { meaning } = signalOf(key);
  return isOwnStamp(meaning) && covers(timeline, loop) ? 0 : undefined;
}

export function signalAhead(
  context: Context,
  site: Site,
  timeline: Timeline,
  signal: Signal,
  ahead: number,
  given?: Step,
): Signal {
  if (ahead === 0) return byLabel(timeline, context.loop?.timeline ?? timeline)(signal);
  const step = given ?? {
    span: site.span,
    label: `[i ${ahead < 0 ? '−' : '+'} ${Math.abs(ahead)}]`,
    effect: `takes the row ${Math.abs(ahead)} ${ahead < 0 ? 'above' : 'below'}`,
  };
  return { ...overRows(context, timeline, signal, ahead, ahead, step), meaning: movedMeaning(signal, timeline, ahead) };
}

export function rowAt(
  context: Context,
  site: Site,
  table: Table | undefined,
  rows: Rows,
  key: Value,
): Opaque | undefined {
  const ahead = rowsAhead(context, rows.timeline, key);
  if (ahead === undefined) return undefined;
  const read = ({ name, signal }: Column): Column => ({
    name,
    signal:
      (table && context.loop?.written(table, name, ahead)) ?? signalAhead(context, site, rows.timeline, signal, ahead),
  });
  const row = asRow(rows, rows.columns.map(read), signalAhead(context, site, rows.timeline, stampsOf(rows), ahead));
  return rows.isList ? { ...row, itemOf: table } : row;
}

export function asRow(rows: Rows, columns: readonly Column[], stamp: Signal): Opaque {
  const signal = wholeSignal({ columns });
  const present = {
    ...signal,
    reach: signal.meaning ? signal.reach : union(signal.reach, rows.timeline.existence),
    blankWhenEmpty: false,
  };
  return rows.form === 'frame' || (rows.isList && columns.length > 1)
    ? { kind: 'opaque', signal: present, fields: columns, stamp }
    : opaque(present);
}

/** A slice such as `[i - 7 : i + 1]` or `[stamp - hour : stamp]`, which is a window. */
export function rowsAround(
  context: Context,
  site: Site,
  rows: Rows,
  { start, stop, step: stride }: Slice,
): Opaque | undefined {
  if (context.loop === undefined || stride) return undefined;
  const { timeline } = rows;
  const times = [start, stop]
    .map((bound) => bound && signalOf(bound).meaning)
    .map((meaning) => (meaning?.kind === 'stamp' ? meaning : undefined));
  const [first, end] = [start, stop].map((bound) =>
    bound?.kind === 'count' ? rowsAhead(context, timeline, bound) : undefined,
  );
  const [from, to] = times;
  if (first === undefined && end === undefined && !from && !to) return undefined;

  const step = {
    span: site.span,
    label: 'The slice',
    effect: from || first === undefined || end === undefined ? 'is a window on each row' : `covers ${end - first} rows`,
  };
  const over = (signal: Signal): Signal => {
    if (from && to) return overWindow(context, timeline, signal, { history: -from.earliest, future: to.latest }, step);
    if (first !== undefined && end !== undefined)
      return overWindow(
        context,
        timeline,
        signal,
        statedAsRows(context, timeline, rowsWindow(timeline, first, Math.max(first, end - 1), step)),
        step,
      );
    if (start === undefined)
      return accumulatedRows(
        context,
        step,
        timeline,
        to
          ? overWindow(context, timeline, signal, { history: 0, future: Math.max(0, to.latest) }, step)
          : overRows(context, timeline, signal, 0, Math.max(0, (end ?? 1) - 1), step),
      );
    return refuse(site, 'The bounds of this slice cannot be worked out from the script.');
  };
  const columns = rows.columns.map(({ name, signal }) => ({
    name,
    signal: over(signal),
  }));
  return { kind: 'opaque', signal: wholeSignal({ columns }), fields: rows.form === 'frame' ? columns : undefined };
}

export function walkOverValues(context: Context, site: Site, table: Table): Walk {
  const rows = table.cell.value;
  const unpaired = (): Value =>
    unknownResult(context, unknown(site.span, 'This loop pairs rows by position that may not belong together.'), [
      opaque(wholeSignal(rows)),
    ]);
  return {
    timeline: rows.timeline,
    item: (position) => rowAt(context, site, table, table.cell.value, position) ?? unpaired(),
  };
}

function walker(name: string, table: Table, item: (position: Count) => Value): Native {
  return { kind: 'native', name, source: table, walk: { timeline: table.cell.value.timeline, item } };
}

export const rowByRow: Family = {
  title: 'Loops over rows',
  summary:
    'A slice around the current row is a window. State that is carried from row to row is a lag if it is only overwritten, decays if it is scaled down each time, and is otherwise data-dependent.',
  methods: {
    'iterrows items': ({ context, site, name }, rows, table) => {
      if (name === 'items' && rows.form === 'frame') {
        const names = namesAsValues(rows);
        return tuple(
          rows.columns.map((column, at) =>
            tuple([names[at] ?? opaque(column.signal), context.table({ ...rows, form: 'series', columns: [column] })]),
          ),
        );
      }
      const { item } = walkOverValues(context, site, table);
      return walker(name, table, (position) =>
        tuple([rows.labels === 'time' ? opaque(stampsOf(rows)) : position, item(position)]),
      );
    },
    itertuples: (call, rows, table) => {
      call.ignore('name');
      const hasIndex = call.flag(0, 'index') ?? true;
      const { item } = walkOverValues(call.context, call.site, table);
      return walker(call.name, table, (position) => {
        const row = item(position);
        const index = {
          name: 'Index',
          signal: rows.labels === 'time' ? stampsOf(rows) : rowNumbers(call.context, call.site, rows.timeline),
        };
        return row.kind === 'opaque' && hasIndex ? { ...row, fields: [index, ...(row.fields ?? [])] } : row;
      });
    },
  },
};
