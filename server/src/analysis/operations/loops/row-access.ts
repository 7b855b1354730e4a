import { counted } from '../../../text/count';
import { isOwnStamp, type Meaning } from '../../domain/meaning';
import { unknown } from '../../domain/obstacles';
import { constant } from '../../domain/plain';
import { NO_REACH, obstaclesOf } from '../../domain/reach';
import { wholeSignal, type Column, type Rows } from '../../domain/rows';
import { CONSTANT, type Signal } from '../../domain/signal';
import { covers, type Timeline } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import type { Spread } from '../../machine/running';
import { opaque, type Opaque, type Table, type Value, type Walk } from '../../machine/values';
import type { Step } from '../../result';
import { byLabel, movedMeaning } from '../pairing/alignment';
import { labelsOf } from '../rows/labels';
import { labelAt } from '../rows/row-labels';
import { viewOf } from '../tables/sharing';
import { unknownResult } from '../trouble/unknown';
import { WITH_PADDING } from '../windows/edges';
import { overRows } from '../windows/windows';

/** How many rows of a stretch around the loop's own a row at an edge is sure to have. */
export function rowsLeft({ loop }: Context, timeline: Timeline, { first, last }: Spread): number {
  const above = loop?.lacks('front', -first, timeline) ?? Math.max(0, -first);
  const below = loop?.lacks('back', last, timeline) ?? Math.max(0, last);
  return Math.max(0, last - first + 1 - above - below);
}

/** How many rows below the loop's own row of this table the key points, if it follows the loop. */
export function rowsAhead(context: Context, timeline: Timeline, key: Value): number | undefined {
  const loop = context.loop?.timeline;
  if (loop === undefined) return undefined;
  if (key.kind === 'count' && key.of === 'position') {
    const isInOrder = loop.descending === timeline.descending && !loop.order.isShuffled && !timeline.order.isShuffled;
    const isSame = key.timeline === loop && loop.id === timeline.id && (isInOrder || loop.order === timeline.order);
    // Python counts a negative position from the other end, and in a group those rows are written.
    if (key.offset < 0 && hasFixedEnds(loop)) key.onGuard?.('front', -key.offset);
    return isSame ? key.offset + timeline.edges.front - loop.edges.front : undefined;
  }
  const { meaning } = signalOf(key);
  return isOwnStamp(meaning) && isTrueTime(meaning) && covers(timeline, loop) ? 0 : undefined;
}

/** Its first and last rows are the same in every run that has them, and are written like any other. */
export function hasFixedEnds({ group, edges: { isDated } }: Timeline): boolean {
  return isDated || group !== undefined;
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
    label: 'The lookup',
    effect: `takes the value from ${counted(Math.abs(ahead), 'row')} ${ahead < 0 ? 'above' : 'below'}`,
  };
  return overRows(context, timeline, signal, ahead, ahead, step).restated({
    meaning: movedMeaning(signal, timeline, ahead),
  });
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
  if (key.kind === 'count') context.loop?.looksUp(site, rows.timeline, ahead);
  // Python counts a negative position from the other end.
  const wrapped = ahead < 0 && context.loop?.lacks('front', -ahead, rows.timeline) ? WITH_PADDING : NO_REACH;
  const read = ({ name, signal }: Column): Column => ({
    name,
    signal:
      (table && context.loop?.written(table, name, ahead)) ??
      signalAhead(context, site, rows.timeline, signal, ahead).needing(wrapped),
  });
  const row = asRow(
    rows,
    rows.columns.map(read),
    signalAhead(context, site, rows.timeline, labelsOf(context, site, rows), ahead),
  );
  return table ? itemOf(context, table, rows, row, ahead === 0) : row;
}

/** One row's value as a constant, where it is that on every row which is clear of the edge. */
export function asSettled({ loop }: Context, item: Opaque | undefined): Value | undefined {
  const { meaning, reach } = item?.signal ?? CONSTANT;
  if (meaning?.kind !== 'settled' || item?.dimensions !== 0 || !loop || loop.atEdge) return item;
  if (obstaclesOf(reach).length > 0 || reach.future.span > 0) return item;
  loop.reliesOn(reach);
  return constant(meaning.value);
}

/** A row of an array is a view of it, and so on pandas 2 is that of a frame. A list's item is the very object. */
export function itemOf(context: Context, table: Table, rows: Rows, item: Opaque, isLoopsOwn = false): Opaque {
  const isWide = rows.form === 'frame' || rows.isTwoDimensional === true;
  const row = { ...item, dimensions: !isWide && rows.isList && rows.mayHoldArrays ? undefined : Number(isWide) };
  const isShared = rows.form === 'array' || (rows.form === 'frame' && context.versions.includes(2));
  return isShared ? viewOf(context, table, row, { as: isLoopsOwn && !rows.isList ? 'row' : undefined }) : row;
}

export function asRow(rows: Rows, columns: readonly Column[], stamp: Signal): Opaque {
  const signal = wholeSignal({ columns });
  const present = signal.needing(signal.meaning ? NO_REACH : rows.timeline.existence, { ifEmpty: undefined });
  return rows.form === 'frame' || (rows.isList && columns.length > 1)
    ? { kind: 'opaque', signal: present, fields: columns, stamp }
    : opaque(present);
}

/** Several rows, of which nothing is known but what they depend on. */
export function asChunk(rows: Rows): Opaque {
  const fields = rows.form === 'frame' ? rows.columns : undefined;
  const dimensions = fields || rows.isTwoDimensional ? 2 : 1;
  return { kind: 'opaque', signal: wholeSignal(rows), fields, dimensions, isOfPandas: rows.form !== 'array' };
}

/** A local time that has lost its zone is hours away from the stamp that it came from. */
export function isTrueTime(meaning: Meaning | undefined): meaning is Extract<Meaning, { kind: 'stamp' | 'bin' }> {
  if (meaning?.kind !== 'stamp' && meaning?.kind !== 'bin') return false;
  return !meaning.isWallClock || (!meaning.zone?.offset && !meaning.zone?.clockChange);
}

export function unpaired(context: Context, { span }: Site, signal: Signal): Value {
  const obstacle = unknown(span, 'This loop pairs rows by position that may not belong together.');
  return unknownResult(context, obstacle, [opaque(signal)]);
}

export function walkOverValues(context: Context, site: Site, table: Table): Walk {
  const rows = table.cell.value;
  const holdsLabels = rows.form === 'index' && wholeSignal(rows).meaning?.kind === 'label';
  return {
    timeline: rows.timeline,
    item: (position) =>
      holdsLabels && rowsAhead(context, rows.timeline, position) === 0
        ? labelAt(rows, position)
        : (rowAt(context, site, table, table.cell.value, position) ?? unpaired(context, site, wholeSignal(rows))),
  };
}
