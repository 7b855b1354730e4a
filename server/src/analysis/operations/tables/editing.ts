// Writing into a table, and into whatever shares its memory.
import { DEFAULT_COLUMN } from '../../../task/settings';
import { mayLackRows } from '../../domain/counts';
import { eitherGaps, NO_GAPS, withEdge } from '../../domain/gaps';
import { isOwnStamp } from '../../domain/meaning';
import { constant, numberOf, textOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH, obstaclesOf, OWN_ROW, union, withRisks } from '../../domain/reach';
import {
  columnsNamed,
  isCalled,
  isNumberedInTurn,
  mapSignals,
  matchingColumn,
  mayBeMatrix,
  numberingOf,
  readColumn,
  single,
  wholeSignal,
  withColumn,
  withColumns,
  type ColumnName,
  type Rows,
} from '../../domain/rows';
import { BLANK, combine, gapless, mayBeBlank, oneOf, Signal, uniform } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { haveSameValues, oneColumnOf } from '../../domain/term';
import { hasInnerEdges, isRising, isShifted, untrimmed } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { isImmutable, itemsOf, tuple, type Slice, type Table, type Value } from '../../machine/values';
import { reachesFor, spreadOfKey } from '../loops/roaming';
import { rowsAhead } from '../loops/row-access';
import { isLabelled, signalOn } from '../pairing/alignment';
import { noteLookup } from '../pairing/lookups';
import { hasNoStamps } from '../pairing/unsure-pairing';
import { stampsOf, withIndex } from '../rows/labels';
import { boundOf, filtered } from '../rows/selecting';
import { isAlways } from '../stamps/clock-patterns';
import { againstEdge, betweenFoundRows } from '../stamps/edge-stamps';
import { timeNamedBy } from '../stamps/ticks';
import { raisesAtEdge } from '../trouble/edge-errors';
import { raisesOnFewer } from '../trouble/length-guards';
import { asFiller } from '../trouble/risks';
import { refuse } from '../trouble/unknown';
import { choose } from '../values/choosing';
import { storedIn } from '../values/conversions';
import { taintSignal } from '../values/either';
import { asMasked } from '../values/masks';
import { WITH_PADDING } from '../windows/edges';
import { requireWhole, trimmed } from '../windows/trimming';
import { adopting } from './adopting';
import { columnName, renamed } from './columns';
import { overwrite, replaceRows, shareMemory } from './sharing';
import { columnsAt, holdsLabels, isAll, maskOn, splitKey, type Access } from './subscripts';

const WHICH_ROWS = 'windowlint cannot work out which rows this writes to.';

export function writeItem(context: Context, site: Site, table: Table, key: Value, value: Value, access: Access): void {
  const [rowKey, columnKey] = splitKey(context, site, table, key, access);
  const rows = adopting(context, site, table.cell.value, rowKey, value);
  if (rows.form === 'series' && !rows.timeline.isUnsure && isAll(rowKey) && textOf(key) !== undefined)
    refuse(site, WHICH_ROWS);
  if (
    rowKey.kind === 'table' &&
    isShifted(rowKey.cell.value.timeline, rows.timeline) &&
    shareMemory(context, table, rowKey)
  )
    refuse(
      site,
      'numpy reads this mask as it writes into it, so one row can change all that follow.',
      'Use a copy() of the mask.',
    );
  const names = namesWritten(site, rows, columnKey, access);
  const isByPosition = access === 'position' || (access === 'plain' && rowKey.kind === 'slice' && isAll(columnKey));
  const sources = sourcesFor(context, names, value, access === 'label' || rowsOf(rowKey)?.form === 'frame');
  const replaces =
    access === 'plain' && rows.form === 'frame' && key.kind !== 'slice' && isAll(rowKey) && !hasNoStamps(rows);
  const ahead =
    rowKey.kind === 'table' || rowKey.kind === 'slice' ? undefined : rowsAhead(context, rows.timeline, rowKey);
  const spread =
    ahead === undefined
      ? spreadOfKey(context, site, rows, rowKey, access)
      : { first: ahead, last: ahead, decidedBy: NO_REACH };
  // A slice takes any number of copies of one value, but several values need as many rows.
  const isOfSeveral = rowKey.kind === 'slice' && !isImmutable(value);
  if (spread && (rowKey.kind !== 'slice' || isOfSeveral)) reachesFor(context, site, rows, spread);
  if (spread && isOfSeveral && context.loop?.lacks('front', -spread.first, rows.timeline))
    raisesAtEdge(context, site, NO_REACH, 'ValueError');

  const isByLabel = access === 'label' || (rows.form === 'series' && !isByPosition && numberingOf(rows) !== undefined);

  let result = rows;
  for (const [at, name] of names.entries()) {
    const source = isByPosition ? asBareArray(context, sources[at] ?? value) : (sources[at] ?? value);
    const old =
      rows.columns.find((column) => isCalled(column, name))?.signal ??
      (columnsNamed(rows.columns, name).length > 0 && !isAll(rowKey)
        ? oneOf([wholeSignal({ columns: columnsNamed(rows.columns, name) }), BLANK])
        : BLANK);
    // pandas cannot add a column in this way to a frame with no rows.
    if (old === BLANK && access === 'label' && source.kind !== 'table' && mayLackRows(rows.timeline) && !context.loop)
      raisesOnFewer(context, site.span, rows.timeline, 1, 'The assignment');
    // An array of integers stays one, whatever is written into it.
    const isOfIntegers = rows.form === 'array' && !rows.isList && old.heldAs === 'whole';
    const stored = (signal: Signal): Signal => {
      const held = replaces || rows.isList ? signal : storedIn(site, old, signal, signalOf(source), rows.form);
      return isOfIntegers ? held.restated({ heldAs: 'whole' }) : held;
    };
    if (spread === undefined)
      result = withColumn(
        result,
        name,
        stored(edited(context, site, rows, isByLabel ? asPositions(site, rows, rowKey) : rowKey, old, source)),
      );
    else if (tablesIn([source]).some(({ cell }) => !cell.value.timeline.isUnsure))
      refuse(site, 'A table is written into one row here, which windowlint cannot follow.');
    else context.loop?.write(site, table, name, spread, old, taintSignal(stored(signalOf(source)), spread.decidedBy));
  }
  if (result === table.cell.value) return;

  if (replaces) replaceRows(context, site, table, result);
  else overwrite(context, table, result);
}

function asBareArray(context: Context, value: Value): Value {
  return value.kind === 'table' && isLabelled(value.cell.value)
    ? context.table({ ...value.cell.value, form: 'array' })
    : value;
}

/** Labels that are numbers, as the positions of the same rows. A slice by label includes its stop. */
function asPositions(site: Site, rows: Rows, key: Value): Value {
  const labels = key.kind === 'slice' ? [key.start, key.stop] : (itemsOf(key) ?? [key]);
  const numbers = labels.flatMap((label) => (label?.kind === 'count' ? 0 : (numberOf(label) ?? [])));
  if (numbers.some((number) => number < 0 || !isNumberedInTurn(rows))) refuse(site, WHICH_ROWS);
  const stop = key.kind === 'slice' ? numberOf(key.stop) : undefined;
  return key.kind === 'slice' && stop !== undefined ? { ...key, stop: constant(stop + 1) } : key;
}

function namesWritten(site: Site, rows: Rows, key: Value, access: Access): ColumnName[] {
  if (rows.form !== 'frame' || isAll(key)) return rows.columns.map(({ name }) => name);
  const picked = access === 'position' ? columnsAt(site, rows, key, access) : undefined;
  // A name that is not known stands for any column.
  if (picked) return picked.isOrderUnsure ? [{}] : picked.columns.map(({ name }) => name);
  const names = (key.kind === 'list' ? itemsOf(key) : [key])?.map(columnName);
  return names?.every((name) => name !== undefined)
    ? names
    : refuse(site, 'windowlint cannot work out which column this is.');
}

/** What goes into each column. A frame's columns are matched by name or by position. */
function sourcesFor(context: Context, names: readonly ColumnName[], value: Value, isByName: boolean): readonly Value[] {
  const rows = rowsOf(value);
  if (rows?.form === 'array' && names.length > 1)
    return names.map(() => context.table(mapSignals(rows, (signal) => oneColumnOf(signal))));
  if (rows?.form !== 'frame')
    return names.length > 1 && itemsOf(value)?.length === names.length ? (itemsOf(value) ?? []) : [];
  const inTurn = rows.columns.length === names.length && !rows.isOrderUnsure ? rows.columns : [];
  return names.map((name, at) => {
    const placed = inTurn[at]?.signal ?? oneColumnOf(wholeSignal(rows));
    const named = isByName ? matchingColumn(rows, name) : placed;
    // A new column takes the frame's values whatever they are called.
    return context.table(single(rows, 'series', named === BLANK ? combine([placed, named]) : named));
  });
}

function edited(context: Context, site: Site, rows: Rows, rowKey: Value, old: Signal, value: Value): Signal {
  if (isAll(rowKey)) {
    if (context.loop && value.kind === 'opaque' && dependsOnRows(value.signal.reach))
      refuse(site, 'One row of a loop fills a whole column here, which windowlint cannot follow.');
    const signal = signalOn(context, site, value, rows);
    return mayBeMatrix(rows) ? oneOf([old, signal]) : signal;
  }
  const nearEdge = rowKey.kind === 'slice' ? betweenEdgeStamps(context, site, rows, rowKey) : undefined;
  if (nearEdge) return old.needing(union(nearEdge.reach, WITH_PADDING), { linear: undefined, meaning: undefined });
  const stretch = rowKey.kind === 'slice' ? betweenFoundRows(context, site, rows, rowKey) : undefined;
  if (stretch && value.kind !== 'table')
    return choose({ context }, rows, stretch, signalOn(context, site, value, rows), old);
  const mask = rowsOf(rowKey);
  if (mask) {
    const test = holdsLabels(mask) ? amongLabels(context, site, rows, mask) : maskOn(context, site, mask, rows);
    return choose(
      { context },
      rows,
      test,
      signalOn(context, site, value, filtered(context, withColumns(rows, []), test)),
      old,
    );
  }
  if (
    rowKey.kind === 'slice' &&
    !rowKey.step &&
    ![rowKey.start, rowKey.stop].some((bound) => textOf(bound) !== undefined)
  ) {
    const [from, to] = [
      boundOf(site, rows.timeline, rowKey.start, 'front'),
      boundOf(site, rows.timeline, rowKey.stop, 'back'),
    ];
    const count = Math.max(from.rows, to.rows);
    if (from.end === to.end && itemsOf(value))
      raisesOnFewer(context, site.span, rows.timeline, count, 'The assignment');
    const piece = rowsOf(value)?.timeline;
    if (from.end === to.end && piece && piece.edges.front > Math.min(from.rows, to.rows))
      requireWhole(context, site, piece, 'The assignment');
    if (from.end === to.end) return editedAtEdge(context, site, rows, old, value, from.end, count);
    if (from.end === 'front') return editedInside(context, site, rows, old, value, from.rows, to.rows);
  }
  const positions = (itemsOf(rowKey) ?? [rowKey]).map(numberOf);
  if (positions.every((position) => position !== undefined)) {
    const [front, back] = [Math.max(-1, ...positions) + 1, -Math.min(0, ...positions)];
    raisesOnFewer(context, site.span, rows.timeline, Math.max(front, back), 'The assignment', 'IndexError');
    if (front === 1 && back === 0 && isLikeLaterRows(rows, old, signalOf(value)))
      return signalOf(value).needing(OWN_ROW);
    return editedAtEdge(
      context,
      site,
      rows,
      editedAtEdge(context, site, rows, old, value, 'front', front),
      value,
      'back',
      back,
    );
  }
  const { meaning } = signalOf(rowKey);
  if (
    meaning?.kind === 'edge-stamp' &&
    meaning.timeline === rows.timeline &&
    meaning.earliest === 0 &&
    meaning.latest === 0
  )
    return editedAtEdge(
      context,
      site,
      rows,
      old,
      value,
      rows.timeline.descending === (meaning.end === 'front') ? 'back' : 'front',
      1,
    );
  if (itemsOf(value))
    refuse(site, 'A run that reads only some of these rows cannot take this list.', 'Write one value to each slice.');
  context.stampUses.relyOn(rows.timeline);
  const isDate = (date: Value): boolean => textOf(date) !== undefined || signalOf(date).meaning?.kind === 'instant';
  if (isDate(rowKey))
    refuse(site, 'A run that does not read this date gets a new row for it.', 'Write it as a slice, `loc[date:date]`.');
  return rowKey.kind === 'slice' &&
    [rowKey.start, rowKey.stop, rowKey.step].every((bound) => !bound || isDate(bound)) &&
    isRising(rows.timeline)
    ? oneOf([old, asFiller(site, signalOn(context, site, value, rows))])
    : refuse(site, WHICH_ROWS);
}

/** A slice by label that covers only rows near one end of what was read, such as `[: index[0] + window]`. */
function betweenEdgeStamps(context: Context, site: Site, rows: Rows, { start, stop }: Slice): Signal | undefined {
  const tests = (
    [
      ['>=', start],
      ['<=', stop],
    ] as const
  ).map(([operator, bound]) => bound && againstEdge(context, site, operator, stampsOf(rows), signalOf(bound)));
  return rows.timeline.descending ? undefined : tests.find((test) => test && isAlways(test, false));
}

/** True on the rows whose labels are in an index that was taken from this table. */
function amongLabels(context: Context, site: Site, rows: Rows, index: Rows): Signal {
  const { meaning, reach } = wholeSignal(index);
  const isOwn = meaning?.kind === 'label' || isOwnStamp(timeNamedBy(meaning));
  if (!isOwn || index.labels !== rows.labels) refuse(site, WHICH_ROWS);
  noteLookup(context, site, rows.timeline, index.timeline);
  return gapless(meaning?.kind === 'label' ? index.timeline.existence : union(reach, index.timeline.existence));
}

/** `steps.iloc[0] = step`: every row but the first already has this value, so none then depends on where a run starts. */
function isLikeLaterRows({ timeline, form }: Rows, { meaning, reach }: Signal, value: Signal): boolean {
  const isPlainGrid = form === 'series' && timeline.existence === OWN_ROW && !timeline.descending && !timeline.group;
  const isOneRowBack =
    reach.history.span === regularStep(timeline) && reach.future.span <= 0 && obstaclesOf(reach).length === 0;
  return isPlainGrid && isOneRowBack && meaning?.kind === 'uniform' && haveSameValues(uniform(meaning.value), value);
}

/** Those rows are wrong and no others, so the value does not matter: they must only not be written. */
function editedAtEdge(
  context: Context,
  site: Site,
  rows: Rows,
  old: Signal,
  value: Value,
  end: 'front' | 'back',
  count: number,
): Signal {
  const step = {
    span: site.span,
    label: 'The assignment',
    effect: 'overwrites rows at the edge of what the run reads',
  };
  const { existence } = trimmed(
    context,
    { ...rows, timeline: rows.timeline.restated({ edges: untrimmed(rows.timeline.edges) }) },
    end === 'front' ? count : 0,
    end === 'back' ? count : 0,
    step,
  ).timeline;
  const written = signalOf(tuple([value]));
  const isBlank = count > 0 && (written.gaps.kind !== 'none' || written.gaps.atEdge !== undefined);
  const kept = old.needing(count > 0 && !isBlank ? union(existence, WITH_PADDING) : existence, {
    meaning: undefined,
    gaps: eitherGaps(
      old.gaps,
      withEdge(NO_GAPS, isBlank ? (signalOf(value) === BLANK ? 'every run' : 'some runs') : undefined),
    ),
  });
  // An infinity there spoils a running total.
  const risks = withRisks(
    NO_REACH,
    asFiller(site, signalOf(value)).reach.risks.filter(({ isInfinite }) => isInfinite),
  );
  return hasInnerEdges(rows.timeline) ? oneOf([kept, written]) : kept.needing(risks);
}

function editedInside(
  context: Context,
  site: Site,
  rows: Rows,
  old: Signal,
  value: Value,
  front: number,
  back: number,
): Signal {
  const step = {
    span: site.span,
    label: 'The assignment',
    effect: 'leaves out rows at the edge of what the run reads',
  };
  const { timeline } = trimmed(context, rows, front, back, step);
  const signal = signalOn(context, site, value, { ...rows, timeline });
  const gaps = eitherGaps(
    signal.gaps,
    withEdge(NO_GAPS, mayBeBlank(old) && old !== BLANK ? 'some runs' : old === BLANK ? 'every run' : old.gaps.atEdge),
  );
  const written = Signal.of({ reach: union(signal.reach, timeline.existence), gaps });
  return hasInnerEdges(rows.timeline) || mayBeMatrix(rows) ? oneOf([old, written]) : written;
}

export function writeAttribute(context: Context, site: Site, table: Table, name: string, value: Value): void {
  const rows = table.cell.value;
  if (name === 'index') replaceRows(context, site, table, withIndex(context, site, rows, value));
  else if (name === 'mask' && rows.form === 'array')
    overwrite(
      context,
      table,
      asMasked(mapSignals(rows, (signal) => combine([signal, signalOn(context, site, value, rows)]))),
    );
  else if (rows.form === 'array' && name !== 'fill_value') refuse(site, `windowlint cannot follow setting ${name}.`);
  else if (name === 'columns') replaceRows(context, site, table, renamed(context, site, rows, value));
  else if (name === 'name' && rows.form !== 'frame')
    context.store.write(table.cell, single(rows, rows.form, wholeSignal(rows), columnName(value) ?? {}));
  // pandas makes no new column in this way.
  else if (rows.form === 'frame' && name !== 'name' && name !== 'attrs' && readColumn(rows.columns, name)) {
    const isColumn = name === DEFAULT_COLUMN || rows.columns.some((column) => isCalled(column, name));
    if (!isColumn && tablesIn([value]).some(({ cell }) => cell.value.timeline.id !== rows.timeline.id))
      refuse(site, `windowlint cannot tell whether ${name} is a column here.`, 'Keep the value in a variable.');
    writeItem(context, site, table, { kind: 'constant', value: name }, value, 'plain');
  }
}
