// How pandas and numpy match the rows of one table with another's: by label, or by position.
import { formatDuration } from '../../../time/duration';
import { mayLackRows } from '../../domain/counts';
import { DATA_GAPS, eitherGaps, NO_GAPS, thinnedGaps, withEdge, type Gaps } from '../../domain/gaps';
import { heldWith } from '../../domain/held-as';
import { mapReach } from '../../domain/linear';
import { dependsOnRows, NO_REACH, obstaclesOf, union } from '../../domain/reach';
import {
  columnsNamed,
  existenceFor,
  isExactName,
  isNumberedInTurn,
  isOrderUnsure,
  isWide,
  mapSignals,
  matchingColumn,
  wholeSignal,
  type ColumnName,
  type Rows,
} from '../../domain/rows';
import { BLANK, combine, isBlankIfEmpty, Signal } from '../../domain/signal';
import { oneColumnOf } from '../../domain/term';
import { arePaired, covers, hasInnerEdges, holdsAll, isShifted, type Timeline } from '../../domain/timeline';
import { outerJoin } from '../../domain/timeline-joins';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { isImmutable, opaque, type Opaque, type Value } from '../../machine/values';
import type { Step } from '../../result';
import { raisesOnFewer } from '../trouble/length-guards';
import { atRisk } from '../trouble/risks';
import { refuse } from '../trouble/unknown';
import { overRows, overWindow } from '../windows/windows';
import { byLabelOrPosition, byUnsurePosition, hasNoStamps, isMatchingInDoubt } from './unsure-pairing';

/** Takes a column from one table's rows to another's. */
export type Placement = (signal: Signal) => Signal;

/** Computes each row of the result from the same row of each operand. */
export function rowwise(
  context: Context,
  site: Site,
  operands: readonly Value[],
  compute: (signals: Signal[]) => Signal,
): Value | Rows {
  const tables = operands.map(rowsOf).filter((rows) => rows !== undefined);
  const scalars = operands.map((operand) => (operand.kind === 'table' ? undefined : scalarSignal(site, operand)));
  if (tables.length === 0) return opaque(compute(scalars.filter((signal) => signal !== undefined)));
  for (const { timeline, columns } of tables)
    if (timeline.bins && columns.some(({ signal }) => signal.meaning?.kind === 'stamp'))
      context.stampUses.relyOn(timeline);
  const hasOneStamp = context.isRepeating && scalars.some((signal) => isRowsTime(signal?.meaning));
  if (hasOneStamp || (context.loop && scalars.some((signal) => signal && belongsToOneRow(signal)))) {
    refuse(site, 'A whole column is combined with one row of a loop here, which windowlint cannot follow.');
  }

  if (
    tables.some(({ isTwoDimensional }) => isTwoDimensional) &&
    tables.some((rows) => rows.form === 'array' && rows.isTwoDimensional === false)
  ) {
    refuse(site, 'A column is broadcast against a row here, which pairs every row with every other.');
  }

  // A column may be broadcast against a row of constants.
  const widens =
    tables.some(isWide) ||
    (tables.some((rows) => rows.isTwoDimensional) && operands.some((one) => one.kind !== 'table' && !isImmutable(one)));
  const [first] = tables;
  const isNamed = tables.some(isLabelled) && operands.some(isFixedSeries);
  if (first && !isNamed && tables.every((rows) => isTwinColumn(rows, first))) {
    const signals = operands.map(
      (operand, at) => forOneColumn(scalars[at], first) ?? wholeSignal(rowsOf(operand) ?? first),
    );
    return {
      ...first,
      isWide: widens,
      columns: resultNames(tables, first).map((name) => ({ name, signal: compute(signals) })),
    };
  }

  const common = commonRows(site, tables);
  const names = resultNames(tables, common);
  const isMixed = names.length > 1 && tables.some((rows) => rows.form === 'frame' && isOrderUnsure(rows, common));
  const target = isMixed ? { ...common, isOrderUnsure: true } : common;
  const readers = operands.map((operand, at): ((name: ColumnName) => Signal) => {
    const rows = rowsOf(operand);
    if (isNamed && isFixedSeries(operand))
      return (name) => entryFor(site, operand, target.form === 'frame' ? name : undefined);
    if (rows === undefined) return () => forOneColumn(scalars[at], target) ?? scalarSignal(site, operand);
    const carry = carryOver(context, site, rows, target, true);
    return (name) => carry(target.form === 'frame' ? matchingColumn(rows, name) : wholeSignal(rows));
  });
  const columns = names.map((name) => ({
    name,
    signal: compute(readers.map((read) => read(name))),
  }));
  return { ...target, isWide: widens, columns };
}

/** As `where` and `clip` do, it keeps the first operand's rows, whatever the others have. */
export function rowwiseOnFirst(
  context: Context,
  site: Site,
  operands: readonly Value[],
  compute: (signals: Signal[]) => Signal,
): Value | Rows {
  const own = rowsOf(operands[0]);
  const placed = operands.map((operand) => {
    const rows = rowsOf(operand);
    if (!own || !rows || rows.timeline === own.timeline || !isLabelled(own) || !isLabelled(rows) || isUnsure(own))
      return operand;
    const { timeline, labels } = own;
    return context.table({ ...mapSignals(rows, carryOver(context, site, rows, own)), timeline, labels });
  });
  return rowwise(context, site, placed, compute);
}

/** Most operations are between single columns on the very same rows, where there is nothing to match. */
function isTwinColumn(rows: Rows, { form, timeline, labels, columns }: Rows): boolean {
  const hasSameRows = rows.form === form && rows.timeline === timeline && rows.labels === labels;
  return hasSameRows && rows.columns.length === 1 && (form !== 'frame' || rows.columns[0]?.name === columns[0]?.name);
}

/** `d.mean()` is one signal, but has a number for each column. So an origin in it must not cancel between columns. */
function forOneColumn(scalar: Signal | undefined, { form, columns, isTwoDimensional }: Rows): Signal | undefined {
  // Each column meets another of the numbers.
  if (scalar?.meaning?.kind === 'vector' && columns.length > 1) return oneColumnOf(scalar);
  if (scalar?.linear === undefined || (columns.length === 1 && !isTwoDimensional)) return scalar;
  const { local, origins } = scalar.linear;
  const own = new Map([...origins].map(([origin, multiple]) => [{ ...origin }, multiple]));
  return scalar.restated({ linear: form === 'frame' && columns.length > 1 ? { local, origins: own } : undefined });
}

/** An operation with `axis=1`: any column may feed any other, but no row feeds another. */
export function acrossEachRow(call: Call, rows: Rows): Rows {
  const { reach } = combine([wholeSignal(rows), besideEachRow(call, rows, call.unread())]);
  return mapSignals(rows, () => Signal.of({ reach, gaps: DATA_GAPS }));
}

/** The other arguments of such an operation. A table among them is matched with the rows. */
export function besideEachRow({ context, site }: Call, rows: Rows, others: readonly Value[]): Signal {
  return combine(
    others.map((other) => (tablesIn([other]).length > 0 ? signalOn(context, site, other, rows) : signalOf(other))),
  );
}

function belongsToOneRow({ reach, meaning }: Signal): boolean {
  return isRowsTime(meaning) || (dependsOnRows(reach) && obstaclesOf(reach).length === 0);
}

function isRowsTime(meaning: Signal['meaning']): boolean {
  return (meaning?.kind === 'ticks' ? meaning.of : meaning)?.kind === 'stamp';
}

/** A Series of constants, which pandas matches by its own labels. */
function isFixedSeries(value: Value): value is Opaque {
  return value.kind === 'opaque' && value.fields !== undefined && !dependsOnRows(value.signal.reach);
}

function entryFor(site: Site, { fields = [] }: Opaque, column: ColumnName | undefined): Signal {
  if (column === undefined || fields.length === 0)
    refuse(site, 'A Series of constants is matched with these rows by its labels, which windowlint cannot follow.');
  const entries = columnsNamed(fields, column);
  return entries.length > 0 ? wholeSignal({ columns: entries }) : BLANK;
}

function scalarSignal(site: Site, value: Value): Signal {
  const isSimple = value.kind === 'constant' || value.kind === 'opaque' || value.kind === 'count';
  if (!isSimple && tablesIn([value]).length > 0)
    refuse(site, 'A collection of tables is used as one value here, which windowlint cannot follow.');
  return signalOf(value);
}

function resultNames(tables: readonly Rows[], target: Rows): ColumnName[] {
  const names = new Set(target.columns.map(({ name }) => name));
  const [own = {}] = names;
  if (target.form !== 'frame')
    return [tables.every(({ form, columns }) => form === 'array' || columns[0]?.name === own) ? own : {}];
  for (const { form, columns } of tables) {
    if (form === 'frame')
      for (const { name } of columns)
        if (isExactName(name) && columnsNamed(target.columns, name).length === 0) names.add(name);
  }
  return [...names];
}

export function isLabelled({ form }: Rows): boolean {
  return form === 'frame' || form === 'series';
}

const FORMS_BY_RANK: readonly Rows['form'][] = ['frame', 'series', 'index', 'array'];

/** The shape of an operation's result: that of its widest operand, with the rows of all the labelled ones. */
export function commonRows(site: Site, tables: readonly Rows[]): Rows {
  const rank = (rows: Rows): number => FORMS_BY_RANK.indexOf(rows.form) + (isUnsure(rows) ? FORMS_BY_RANK.length : 0);
  const widest = tables.reduce((best, rows) => (rank(rows) < rank(best) ? rows : best));
  let { timeline } = widest;
  for (const rows of tables) {
    if (isLabelled(rows) && isLabelled(widest) && matchesByLabel(site, rows, widest)) {
      const [zone, other] = [timeline.zone, rows.timeline.zone];
      // The result is in UTC, unless a run finds that their timestamps are equal.
      if (zone && other && zone.name !== other.name)
        refuse(site, 'Tables in two time zones are matched here.', 'Give both the same zone, with tz_convert().');
      if (isMatchingInDoubt(rows.timeline, widest.timeline))
        refuse(
          site,
          'Whether these rows are matched by label or by position depends on what an unknown call returns.',
          'Make a Series of it first, with the index that it belongs on.',
        );
      const isReversed = timeline.descending || rows.timeline.descending;
      timeline = outerJoin(timeline, rows.timeline);
      if (isReversed && timeline.order.isShuffled)
        refuse(
          site,
          'A reversed table is matched with other rows here, which pandas may or may not sort.',
          'Call sort_index() first.',
        );
    }
  }
  return timeline === widest.timeline ? widest : { ...widest, timeline };
}

function isUnsure({ timeline }: Rows): boolean {
  return timeline.isUnsure;
}

function matchesByLabel(site: Site, from: Rows, to: Rows): boolean {
  if (!isLabelled(from) || !(isLabelled(to) || to.form === 'index')) return false;
  if (isUnsure(from) || isUnsure(to)) return !hasNoStamps(from) && !hasNoStamps(to);
  const [a, b] = [from.timeline, to.timeline];
  // pandas pairs such rows one to one if the indexes are equal, as a short run can find them, and if not each with each.
  const mayMultiply = (a.order.repeats !== 'none' && b.order.repeats !== 'none') || isPadded(a);
  if (mayMultiply && from.labels === 'time' && (!arePaired(a, b) || isShifted(a, b))) refuseRepeats(site, a);
  if (from.labels === to.labels) return from.labels !== 'other' && from.labels !== 'mirrored';
  if (isNumberedInTurn(from) && isNumberedInTurn(to)) return false;
  return refuse(
    site,
    from.labels === 'time' || to.labels === 'time'
      ? 'One table here is indexed by time and the other is not, so pandas matches none of their rows.'
      : 'pandas matches these tables by their row numbers, which may belong to other rows in each.',
    'Give both the same index.',
  );
}

/** A row that the script has added at the edge may or may not fall on a stamp that is there. */
export function isPadded({ edges }: Timeline): boolean {
  return edges.front < 0 || edges.back < 0;
}

export function refuseRepeats(site: Site, from: Timeline): void {
  if (from.order.repeats !== 'none' || isPadded(from))
    refuse(
      site,
      'Rows are matched here on timestamps that can come more than once.',
      'Keep one row for each first, as with `groupby(level=0).last()`.',
    );
}

/** Takes signals from one table onto the rows of another. `keepsAll` says that those include all of its own. */
export function carryOver(context: Context, site: Site, from: Rows, to: Rows, keepsAll = false): Placement {
  if (from.timeline === to.timeline && from.labels === to.labels) return (signal) => signal;
  context.stampUses.noteMatch(from.timeline, to.timeline);
  return isLabelled(to) && matchesByLabel(site, from, to)
    ? byLabelOrPosition(context, site, from.timeline, to.timeline, keepsAll)
    : byPosition(context, site, from.timeline, to.timeline);
}

/** In which runs some of the wanted stamps are missing at the edge of what was read. */
export function missingAtEdge(own: Timeline, wanted: Timeline): Gaps['atEdge'] {
  if (own.isUnsure || wanted.isUnsure || holdsAll(own, wanted)) return undefined;
  // With no window behind a filter, it keeps a row in every run that reads it.
  const source = own.id.lineage().at(-1);
  if (source && own.existence.lineage === undefined && wanted.id.isPickedFrom(source)) return undefined;
  // Bins, and stamps made from them, begin and end where the clock says.
  const isOfSameRows = source?.unmoved.of.lineage().at(-1)?.origin.kind === 'input';
  return wanted.bins || mayLackRows(wanted) || !isOfSameRows ? 'some runs' : 'every run';
}

/** The blanks where some rows are put on others that run on past their ends, as they may past those of each group. */
export function gapsAtEdge(from: Timeline, to: Timeline, atEdge: Gaps['atEdge']): Gaps {
  const isShort = from.group ? to.group === undefined || !holdsAll(from, to) : atEdge !== undefined;
  return isShort && hasInnerEdges(from) ? DATA_GAPS : withEdge(NO_GAPS, atEdge);
}

/** The type of a column that is put on rows where it leaves such blanks. Those of every run widen it in all alike. */
export function heldBeside(signal: Signal, { kind, atEdge }: Gaps): Signal['heldAs'] {
  return kind === 'none' && atEdge !== 'some runs' ? signal.heldAs : heldWith(signal, BLANK);
}

export function byLabel(given: Timeline, to: Timeline, keepsAll = false): Placement {
  if (given === to) return (signal) => signal;
  const from = given.sorted();
  const { maxGap, clockChange, unless } = from.spacing;
  const keepsEach = keepsAll || covers(to, from);
  const isSparse = keepsEach && Number.isFinite(maxGap) && !from.edges.isDated;
  const missing: Gaps = isSparse ? { kind: 'bounded', longest: maxGap + clockChange, pattern: from.id } : DATA_GAPS;
  const atEdge = gapsAtEdge(from, to, missingAtEdge(from, to));
  return (signal) => {
    // Where the result has the very same bins, its own rows answer for the empty ones.
    const isTwin = keepsAll && from.id === to.id;
    const needed = isTwin ? from.existenceIfFilled : existenceFor(from, signal);
    const ifEmpty = isTwin || (isBlankIfEmpty(signal) && (keepsAll || from.id === to.id)) ? signal.ifEmpty : undefined;
    if (covers(from, to))
      return signal.needing(needed, {
        gaps: eitherGaps(keepsEach ? signal.gaps : thinnedGaps(signal.gaps), atEdge),
        heldAs: heldBeside(signal, atEdge),
        ifEmpty,
      });
    const { range, hasEveryValue } = signal;
    const placed = mapReach(signal, (reach) => union(reach, needed), {
      gaps: eitherGaps(signal.gaps, from.group ? DATA_GAPS : missing),
      heldAs: heldWith(signal, BLANK),
      ifEmpty,
      range,
      hasEveryValue,
    });
    return atRisk(placed, unless && { ...unless, isInfinite: false, isUsual: false });
  };
}

export function byPosition(context: Context, site: Site, from: Timeline, to: Timeline): Placement {
  if (from === to) return (signal) => signal;
  if (from.isUnsure || to.isUnsure) return byUnsurePosition(context, site, from, to);
  if (!arePaired(from, to)) refuse(site, 'Values are paired by position here with rows that may not be their own.');
  const step = (effect: string): Step => ({ span: site.span, label: 'The pairing by position', effect });
  const ahead = from.edges.front - to.edges.front;
  const paired: Placement = (signal) => {
    if (ahead === 0) return signal.needing(from.existence);
    const effect = `pairs each row with the one ${Math.abs(ahead)} ${ahead > 0 ? 'below' : 'above'} it`;
    return overRows(context, from, signal, ahead, ahead, step(effect)).restated({
      meaning: movedMeaning(signal, from, ahead),
    });
  };
  const later = to.id.unmoved.by - from.id.unmoved.by;
  if (later === 0) return paired;
  const move = step(`stamps each value ${formatDuration(Math.abs(later))} ${later > 0 ? 'later' : 'earlier'}`);
  return (signal) =>
    overWindow(
      context,
      from.restated({ existence: NO_REACH }),
      paired(signal),
      { history: later, future: -later },
      move,
    );
}

/** What a column means once each row has taken the value of the one `ahead` rows below it. */
export function movedMeaning(
  { meaning }: Pick<Signal, 'meaning'>,
  timeline: Timeline,
  ahead: number,
): Signal['meaning'] {
  if (meaning?.kind === 'uniform' || meaning?.kind === 'steady') return meaning;
  if (meaning?.kind === 'ticks') {
    const of = movedMeaning({ meaning: meaning.of }, timeline, ahead);
    return of && { ...meaning, of };
  }
  if (
    meaning?.kind !== 'stamp' ||
    timeline.spacing.minGap !== timeline.spacing.maxGap ||
    timeline.spacing.clockChange > 0
  )
    return undefined;
  const later = (timeline.descending ? -ahead : ahead) * timeline.spacing.minGap;
  return { ...meaning, earliest: meaning.earliest + later, latest: meaning.latest + later };
}

/** A value, as a column on these rows. */
export function signalOn(context: Context, site: Site, value: Value, to: Rows, keepsAll = false): Signal {
  const rows = rowsOf(value);
  if (rows) return carryOver(context, site, rows, to, keepsAll)(wholeSignal(rows));
  const signal = isFixedSeries(value) ? entryFor(site, value, undefined) : scalarSignal(site, value);
  if (signal.meaning?.kind !== 'vector') return signal;
  if (!to.isTwoDimensional) raisesOnFewer(context, site.span, to.timeline, signal.meaning.length, 'This list');
  return combine([signal]);
}
