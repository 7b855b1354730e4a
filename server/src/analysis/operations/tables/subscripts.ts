// `table[key]`, `loc`, `iloc`, `at` and `iat`: which rows and columns a key means.
import { compared, countsIn } from '../../domain/counts';
import { isOperator } from '../../domain/fold';
import { isFlag } from '../../domain/held-as';
import { constant, isNone, numberOf, textOf } from '../../domain/plain';
import { NO_REACH } from '../../domain/reach';
import {
  arePositionsKnown,
  isNumberedInTurn,
  isWide,
  mapSignals,
  presenceOf,
  single,
  wholeSignal,
  type Rows,
} from '../../domain/rows';
import { Signal } from '../../domain/signal';
import { isMask, oneColumnOf, truthWhen } from '../../domain/term';
import { isRising } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf } from '../../machine/dependence';
import { isCallable, itemsOf, sliceOf, type Slice, type Table, type Value } from '../../machine/values';
import { roamedTo } from '../loops/roaming';
import { asSettled, itemOf, rowAt } from '../loops/row-access';
import { rowsAround, unknownRows } from '../loops/row-slices';
import { byLabel, carryOver, isLabelled, rowwiseOnFirst } from '../pairing/alignment';
import { lookedUp, noteLookup } from '../pairing/lookups';
import { atPositionsFound } from '../pairing/time-axes';
import { stampsOf } from '../rows/labels';
import { asMask } from '../rows/positions';
import { asPosition } from '../rows/row-labels';
import { filtered, sliced, untilDate } from '../rows/selecting';
import { againstEdge } from '../stamps/edge-stamps';
import { timeNamedBy } from '../stamps/ticks';
import { valueAtEdge } from '../statistics/whole-run';
import { raisesOnBlanks } from '../trouble/failures';
import { raisesOnFewer } from '../trouble/length-guards';
import { refuse } from '../trouble/unknown';
import { choose } from '../values/choosing';
import { gatheredBy } from '../windows/sliding';
import { columnName, fixedKey, noteColumnsNeeded, selectColumns } from './columns';
import { viewOf } from './sharing';
import { transposed, untransposed } from './transposing';

export type Access = 'plain' | 'label' | 'position';

export const ALL: Slice = { kind: 'slice', start: undefined, stop: undefined, step: undefined };

export function isAll(key: Value): boolean {
  return key.kind === 'slice' && !key.start && !key.stop && !key.step;
}

/** A key, as the rows that it picks and the columns. */
export function splitKey(
  context: Context,
  site: Site,
  table: Table,
  given: Value,
  access: Access,
): [rows: Value, columns: Value] {
  const rows = table.cell.value;
  const resolve = (key: Value): Value =>
    isCallable(key) && key.kind !== 'library' ? context.interpreter.call(key, [table], site) : key;
  const key = resolve(given);
  if (access === 'plain' && rows.form === 'frame')
    return key.kind === 'slice' || key.kind === 'table' ? [key, ALL] : [ALL, key];
  // Only a frame with two levels of column names gives a "Series" that takes a name. Text with a year in it is a date.
  if (access === 'plain' && rows.labels === 'time' && /^(?!.*\d{4})\D/.test(textOf(key) ?? '')) return [ALL, ALL];
  const [first = ALL, second = ALL] = key.kind === 'tuple' ? key.items.map(resolve) : [key];
  if (access === 'label' && itemsOf(second)?.some((item) => isFlag(signalOf(item))))
    refuse(site, 'windowlint cannot follow a list of True and False as columns.', 'Name the columns.');
  const isLabel = access === 'label' || (access === 'plain' && rows.form === 'series' && first.kind !== 'slice');
  return [asMask(context, site, rows, isLabel ? asPosition(rows, first) : first, access), fixedKey(site, second)];
}

export function columnsAt(site: Site, rows: Rows, key: Value, access: Access, isSure = false): Rows {
  if (isAll(key)) return rows;
  // After `...`, such a slice is of the rows.
  if (key.kind === 'slice' && rows.form === 'array' && !rows.isTwoDimensional && !isWide(rows))
    refuse(site, 'windowlint cannot work out which axis this slices.');
  if (rows.form !== 'frame')
    return {
      ...(isWide(rows) ? mapSignals(rows, (signal) => oneColumnOf(signal, numberOf(key))) : rows),
      isTwoDimensional: isNone(key) || key.kind === 'slice' || key.kind === 'library' || itemsOf(key) !== undefined,
      isWide: numberOf(key) === undefined && (rows.isWide === true || itemsOf(key) !== undefined),
    };
  if (access !== 'position' && key.kind !== 'slice')
    return selectColumns(rows, key, isSure) ?? refuse(site, 'The table is not known to have this column.');
  const position = numberOf(key);
  const listed = itemsOf(key)?.map((item) =>
    item.kind === 'constant' && typeof item.value === 'number' ? rows.columns.at(item.value) : undefined,
  );
  const picked =
    position === undefined ? (key.kind === 'slice' ? sliceOf(rows.columns, key) : listed) : [rows.columns.at(position)];
  const form = key.kind === 'slice' || listed ? 'frame' : 'series';
  if (access === 'position' && arePositionsKnown(rows) && picked?.every((column) => column !== undefined))
    return { ...rows, form, columns: picked };
  const presence = presenceOf(rows.columns);
  const any = mapSignals(rows, (signal) => oneColumnOf(signal).needing(presence));
  return { ...(form === 'frame' ? any : single(any, form, wholeSignal(any))), isOrderUnsure: true };
}

export function readItem(context: Context, site: Site, table: Table, key: Value, access: Access): Value | Rows {
  const [rowKey, columnKey] = splitKey(context, site, table, key, access);
  const rows = columnsAt(site, table.cell.value, columnKey, access, !context.store.isTrying);
  if (table.cell.value.form === 'frame' && !isAll(columnKey))
    noteColumnsNeeded(context, site, table.cell.value, access === 'position' ? undefined : columnKey);
  const column = access === 'position' ? undefined : columnName(columnKey);
  if (isAll(rowKey)) return itemsOf(columnKey) ? rows : viewOf(context, table, rows, { column });

  const turned = untransposed(rowKey);
  const gathered =
    (access === 'position' || rows.form === 'array') && gatheredBy(context, site, rows, rowsOf(turned ?? rowKey));
  if (gathered) return turned ? transposed(context, context.table(gathered)) : gathered;
  const mask = rowsOf(rowKey);
  const isForOneRow = context.loop !== undefined || (context.isRepeating && !rows.timeline.group);
  if (isForOneRow && mask?.timeline.isUnsure && !rows.timeline.isUnsure)
    return unknownRows(context, site, rows, rowKey, 'windowlint cannot work out which rows this picks.');
  if (mask) return byTable(context, site, rows, rowKey, mask, access);
  const roamed = roamedTo(context, site, table, rows, rowKey, access);
  if (roamed) return roamed;
  if (rowKey.kind === 'slice') {
    const around = rowsAround(context, site, table, rows, rowKey, access);
    if (around) return around;
    const bounds = [rowKey.start, rowKey.stop].filter((bound) => bound !== undefined);
    // Outside `loc`, a setting may as well be a number of rows.
    const isByLabel = bounds.some(
      (bound) =>
        access === 'label' ||
        textOf(bound) !== undefined ||
        (bound.kind === 'opaque' && !bound.negativeOf && bound.signal.meaning),
    );
    if (!isByLabel) return viewOf(context, table, sliced(context, site, rows, rowKey), { column });
    return viewOf(context, table, betweenStamps(context, site, rows, rowKey), { column });
  }
  const position =
    numberOf(rowKey) ??
    (rowKey.kind === 'count' && rowKey.of === 'length' && rowKey.offset < 0 ? rowKey.offset : undefined);
  if (position !== undefined) {
    raisesOnFewer(
      context,
      site.span,
      rows.timeline,
      position < 0 ? -position : position + 1,
      'The lookup by position',
      'IndexError',
    );
    const item = valueAtEdge(context, site, 'The lookup by position', rows.timeline, wholeSignal(rows), position);
    return item.kind === 'opaque' ? itemOf(context, table, rows, item) : item;
  }
  const computed = signalOf(rowKey);
  for (const { count, among, mask } of countsIn(computed)) {
    const tooFew = [3, 2, 1].find((length) => truthWhen(compared(computed, '>=', length), count, length));
    if (tooFew && !mask) raisesOnFewer(context, site.span, among, tooFew + 1, 'This position', 'IndexError');
  }
  const { term, meaning, gaps } = computed;
  const isThere = (term?.op === 'label' && gaps.atEdge !== 'some runs') || meaning?.kind === 'edge-stamp';
  const isByTime = access !== 'position' && isLabelled(rows) && rows.labels === 'time';
  if (isByTime && !isThere && !context.loop && !context.isDeclared)
    raisesOnBlanks(context, site, rows.timeline, undefined, 'KeyError');
  const reason = 'windowlint cannot work out which row this is.';
  return (
    asSettled(context, rowAt(context, site, table, rows, rowKey)) ??
    (context.loop ? unknownRows(context, site, rows, rowKey, reason) : refuse(site, reason))
  );
}

/** As a key, it names rows, where any other table is a mask. */
export function holdsLabels(key: Rows): boolean {
  const kind = timeNamedBy(wholeSignal(key).meaning)?.kind;
  return kind === 'stamp' || kind === 'bin' || kind === 'label';
}

/** A key that holds no labels, as a test of each row. */
export function maskOn(context: Context, site: Site, mask: Rows, rows: Rows): Signal {
  const signal = wholeSignal(mask);
  const op = signal.term?.op ?? '';
  const isField = signal.meaning?.kind === 'clock' && signal.meaning.field?.name.startsWith('is_') === false;
  const isNumbers =
    signal.heldAs === 'whole' ||
    signal.heldAs === 'mixed' ||
    isField ||
    (isOperator(op) && op !== '^' && !isMask(signal));
  // pandas makes flags of a flag and a number, and numpy does not.
  const isJoined =
    mask.form === 'series' && isMask(signal) && signal.term?.operands.some(isFlag) && (op === '&' || op === '|');
  if (isNumbers && !isJoined)
    refuse(site, 'Whole numbers pick rows by their position in the run.', 'If you mean a mask, add `.astype(bool)`.');
  if (signal.heldAs === 'flags' && signal.gaps.kind === 'none' && signal.gaps.atEdge === 'some runs')
    refuse(
      site,
      'This mask has blanks in some runs, and pandas then stops with an error.',
      'Fill them with False first.',
    );
  if (mask.form === 'series' && isLabelled(rows)) noteLookup(context, site, mask.timeline, rows.timeline);
  return carryOver(context, site, mask, rows)(signal);
}

/** A slice by label, whose bounds are fixed dates or the first and last stamps read. */
function betweenStamps(context: Context, site: Site, rows: Rows, { start, stop, step }: Slice): Rows {
  if (rows.labels !== 'time' || step || !isRising(rows.timeline) || rows.timeline.order.repeats === 'apart')
    refuse(site, 'windowlint cannot work out the bounds of this slice.');
  return (
    [
      ['>=', start],
      ['<=', stop],
    ] as const
  ).reduce((kept, [operator, bound]) => {
    if (bound === undefined) return kept;
    const limit = signalOf(bound);
    const test = againstEdge(context, site, operator, stampsOf(rows), limit);
    if (test) return filtered(context, kept, test);
    const isFixed = limit.reach === NO_REACH && numberOf(bound) === undefined && limit.meaning?.kind !== 'stamp';
    return isFixed
      ? untilDate(context, kept, operator, bound)
      : refuse(site, 'windowlint cannot work out the bounds of this slice.');
  }, rows);
}

function byTable(context: Context, site: Site, rows: Rows, key: Value, mask: Rows, access: Access): Value | Rows {
  const { meaning } = wholeSignal(mask);
  const isByPosition = access === 'position' || !isLabelled(rows);
  if (meaning?.kind === 'label' && mask.labels === rows.labels && (!isByPosition || isNumberedInTurn(rows))) {
    noteLookup(context, site, rows.timeline, mask.timeline);
    return { ...mapSignals(rows, byLabel(rows.timeline, mask.timeline)), timeline: mask.timeline };
  }
  if (meaning?.kind === 'found' && isByPosition) return atPositionsFound(context, site, rows, mask, meaning);
  if (holdsLabels(mask)) return lookedUp(context, site, rows, mask, true);
  // A mask has an entry for every row, so this must hold labels.
  if (
    mask.timeline.bins &&
    mask.timeline.spacing.minGap > rows.timeline.spacing.minGap &&
    !rows.timeline.isUnsure &&
    !rows.timeline.bins
  )
    refuse(site, 'windowlint cannot work out the rows that this key names.');
  if (mask.form !== 'frame' || access !== 'plain') return filtered(context, rows, maskOn(context, site, mask, rows));
  // A frame as the mask keeps every row and blanks the rest.
  return rowwiseOnFirst(context, site, [context.table(rows), key, constant(NaN)], ([kept, test, blank]) =>
    kept && test && blank ? choose({ context }, rows, test, kept, blank) : wholeSignal(rows),
  );
}
