import { asOrigin } from '../../domain/linear';
import { isOwnStamp } from '../../domain/meaning';
import { unboundedHistory } from '../../domain/obstacles';
import { textOf } from '../../domain/plain';
import { NO_REACH, union, withRisks } from '../../domain/reach';
import {
  isCalled,
  isExactName,
  mapSignals,
  numberingOf,
  positionLabels,
  readColumn,
  single,
  wholeSignal,
  type Column,
  type Rows,
} from '../../domain/rows';
import { combine, CONSTANT, gapless, type Signal } from '../../domain/signal';
import type { Timeline } from '../../domain/timeline';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import { itemsOf, type Value } from '../../machine/values';
import { byPosition } from '../pairing/alignment';
import { stampedAs } from '../stamps/restamping';
import { asTicks, NANOSECONDS, timeOfTicks } from '../stamps/ticks';
import { TIME_NAMES } from '../tables/columns';
import { refuse } from '../trouble/unknown';
import { overAllRows } from '../windows/windows';

/** Any other labels may have been looked up along with the values. */
export function stampsOf({ timeline, labels, columns }: Rows): Signal {
  return labels === 'time'
    ? gapless(NO_REACH, {
        meaning: { kind: 'stamp', earliest: 0, latest: 0, zone: timeline.zone, ...timeline.held },
      })
    : gapless(union(timeline.existence, withRisks(labels === 'other' ? wholeSignal({ columns }).reach : NO_REACH, [])));
}

/** Each row's number, which counts from wherever reading began. */
export function rowNumbers(context: Context, { span }: Site, timeline: Timeline): Signal {
  const step = { span, label: 'The row number', effect: 'counts from the first row that the run reads' };
  const obstacle = unboundedHistory(
    span,
    `${step.label} ${step.effect}, so it differs from run to run.`,
    'Use the timestamps instead.',
  );
  const reach = overAllRows(
    context,
    timeline,
    CONSTANT,
    [timeline.descending ? 'future' : 'history'],
    step,
    context.ofCount(obstacle),
  );
  return timeline.group ? gapless(reach) : asOrigin(gapless(reach), timeline.existence, { isRunningTotal: false });
}

/** Each row's entry in the index. */
export function labelsOf(context: Context, site: Site, rows: Rows): Signal {
  if (rows.labels === 'ticks')
    return gapless(NO_REACH, { meaning: asTicks({ kind: 'stamp', earliest: 0, latest: 0 }) });
  if (rows.labels === 'time' || rows.labels === 'other') return stampsOf(rows);
  // A group keeps the numbers that its rows had in the whole table.
  return context.unshown(() => rowNumbers(context, site, rows.timeline.restated({ group: undefined })));
}

export function indexOf(context: Context, site: Site, rows: Rows): Rows {
  if (rows.levels) refuse(site, 'windowlint cannot follow an index with several levels.');
  const labels = labelsOf(context, site, rows);
  const signal = numberingOf(rows) ? labels.restated({ meaning: { kind: 'label' } }) : labels;
  return single(rows, 'index', signal, rows.indexName ?? {});
}

/** The rows under a new index, which is paired with them by position. */
export function withIndex(context: Context, site: Site, rows: Rows, index: Value): Rows {
  const labels =
    rowsOf(index) ?? refuse(site, 'The new index is not made from the timestamps in a way that windowlint can follow.');
  const carried = {
    ...mapSignals(rows, byPosition(context, site, rows.timeline, labels.timeline)),
    timeline: labels.timeline,
  };
  return labelledBy(context, site, carried, labels.columns[0] ?? { name: {}, signal: CONSTANT }, labels);
}

function labelledBy(context: Context, site: Site, rows: Rows, { name, signal }: Column, source?: Rows): Rows {
  const existence = union(rows.timeline.existence, signal.reach);
  if (source && signal.meaning?.kind === 'label') return { ...rows, labels: source.labels };
  const isOwnTicks = isOwnStamp(timeOfTicks(signal.meaning, 1 / NANOSECONDS));
  if (isOwnTicks || signal.meaning?.kind === 'mirrored')
    return { ...rows, levels: undefined, labels: isOwnTicks ? 'ticks' : 'mirrored' };
  const placed = {
    ...rows,
    levels: undefined,
    indexName: typeof name === 'string' ? name : undefined,
    timeline: existence === rows.timeline.existence ? rows.timeline : rows.timeline.restated({ existence }),
  };
  if (rows.timeline.isUnsure) return { ...placed, labels: 'time' };
  return (
    stampedAs({ context, site }, placed, signal.meaning) ??
    refuse(site, 'The new index is not made from the timestamps in a way that windowlint can follow.')
  );
}

export function indexedBy(call: Call, rows: Rows, key: Value, drops: boolean): Rows {
  const [only, ...more] = itemsOf(key) ?? [key];
  if (only === undefined || more.length > 0)
    return call.refuse('windowlint cannot follow an index with several levels.');
  const name = textOf(only);
  if (name === undefined) return withIndex(call.context, call.site, rows, only);
  const signal =
    name === rows.indexName && rows.labels === 'time' && !rows.columns.some((column) => column.name === name)
      ? stampsOf(rows)
      : columnOfTimes(rows, name);
  // A copy of the column has the same signal, and stays.
  const own =
    rows.columns.find((column) => isCalled(column, name)) ?? rows.columns.find((column) => column.signal === signal);
  const columns = rows.columns.filter((column) => !drops || column !== own);
  return labelledBy(call.context, call.site, { ...rows, columns }, { name, signal: signal ?? call.unreadable('key') });
}

/** Stream does not say what it calls the index, so a name that is used as times means the column that `reset_index` made. */
export function columnOfTimes(rows: Rows, name: string): Signal | undefined {
  const isOthers = (column: Column): boolean =>
    isCalled(column, name) || (!isExactName(column.name) && !column.name.isInput && !TIME_NAMES.test(name));
  const stamps = rows.columns.some(isOthers) ? undefined : rows.columns.find((column) => column.name === UNNAMED_INDEX);
  return stamps?.signal ?? readColumn(rows.columns, name);
}

const UNNAMED_INDEX = 'index';

export function resetIndex(rows: Rows, drops: boolean): Rows {
  const stampColumn = rows.labels === 'time' ? [{ name: rows.indexName ?? UNNAMED_INDEX, signal: stampsOf(rows) }] : [];
  const columns = drops ? rows.columns : [...stampColumn, ...(rows.levels ?? []), ...rows.columns];
  // A column of the old labels does not name rows under the new ones.
  const unlabelled = (signal: Signal): Signal => (signal.meaning?.kind === 'label' ? combine([signal]) : signal);
  return {
    ...mapSignals({ ...rows, columns }, unlabelled),
    form: drops ? rows.form : 'frame',
    labels: positionLabels(rows.timeline),
    levels: undefined,
    indexName: undefined,
    isOrderUnsure: rows.isOrderUnsure || (!drops && rows.levels !== undefined && rows.labels === 'time'),
  };
}

export function inOrder(rows: Rows, descending: boolean): Rows {
  const { order } = rows.timeline;
  if (order.isShuffled ? rows.levels : order.descending === descending) return rows;
  return { ...rows, timeline: rows.timeline.reordered({ descending, isShuffled: false }) };
}
