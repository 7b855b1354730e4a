// The rows and columns of tables that are put side by side, or end to end.
import { mayLackRows } from '../../domain/counts';
import { DATA_GAPS, type Gaps } from '../../domain/gaps';
import { NO_REACH } from '../../domain/reach';
import { RowSet } from '../../domain/row-set';
import {
  columnsNamed,
  isCalled,
  isExactName,
  isStillEmpty,
  knownName,
  mapSignals,
  unnamed,
  wholeSignal,
  type Column,
  type Rows,
} from '../../domain/rows';
import { BLANK, combine, gapless, oneOf } from '../../domain/signal';
import { longestSpan, type Spacing } from '../../domain/spacing';
import { covers, hasSameOrder, isRising, rowsTrimmed, Timeline, type Order } from '../../domain/timeline';
import { innerJoin, outerJoin } from '../../domain/timeline-joins';
import type { Call } from '../../machine/call';
import { orderOfPieces } from '../rows/ties';
import { raisesOnFewer } from '../trouble/length-guards';
import { carryOver, commonRows, refuseRepeats } from './alignment';

type How = 'left' | 'right' | 'outer' | 'inner';

export function joinedRows(call: Call, tables: readonly Rows[], how: How): Rows {
  const [first] = tables;
  const last = tables.at(-1);
  if (first === undefined || last === undefined) return call.unreadable('tables');
  const maySort = how === 'outer' || call.has('sort');
  if (call.name !== 'concat' && tables.some(({ timeline }) => (maySort ? !isRising(timeline) : timeline.descending)))
    call.refuse(
      `windowlint cannot follow ${call.name}() of rows that are not in order of time.`,
      'Call sort_index() first.',
    );
  const filled = tables.filter((rows) => !isStillEmpty(rows));
  const outer = commonRows(call.site, filled.length > 0 ? filled : tables);
  if (how === 'outer') return outer;
  const kept = how === 'right' ? last : first;
  for (const { timeline } of tables) if (timeline.id !== kept.timeline.id) refuseRepeats(call.site, timeline);
  if (how !== 'inner') return kept;
  return { ...first, timeline: tables.map(({ timeline }) => timeline).reduce((a, b) => innerJoin(a, b)) };
}

export function sideBySide(call: Call, tables: readonly Rows[], how: How): Rows {
  // In a run with no rows, such a frame has no columns either.
  for (const { form, timeline } of tables)
    if (form === 'frame' && timeline.edges.isUntyped)
      raisesOnFewer(call.context, call.site.span, timeline, 1, `${call.name}()`, 'maybe');
  const target = joinedRows(call, tables, how);
  const columns = tables.flatMap((rows) =>
    isStillEmpty(rows)
      ? rows.columns
      : mapSignals(rows, carryOver(call.context, call.site, rows, target, how === 'outer')).columns,
  );
  return { ...target, form: 'frame', columns, isOrderUnsure: tables.some((rows) => rows.isOrderUnsure) };
}

/** The columns of both. Those that clash are renamed by suffixes, so any name may then mean them. */
export function withClashesUnnamed(call: Call, rows: Rows): Rows {
  const isHidden = ({ name }: Column): boolean => !isExactName(name) && name.known === undefined;
  const mayAllClash = ['lsuffix', 'rsuffix', 'suffixes'].some((name) => call.has(name)) && rows.columns.some(isHidden);
  const clashes = ({ name }: Column): boolean =>
    mayAllClash || rows.columns.filter((other) => isCalled(other, knownName(name))).length > 1;
  return {
    ...rows,
    columns: rows.columns.map((column) => (clashes(column) ? { ...column, name: unnamed([column]) } : column)),
  };
}

/** Tables with no rows add only their columns, which are blank and may change the order. */
export function withColumnsOf(rows: Rows, empties: readonly Rows[]): Rows {
  const frames = empties.filter(({ form }) => form === 'frame');
  const added = frames
    .flatMap(({ columns }) => columns)
    .filter(({ name }) => !rows.columns.some((own) => isCalled(own, name)));
  // A column whose name is not known may be one of those.
  const columns = added.map(({ name }) => ({
    name,
    signal: oneOf([BLANK, ...columnsNamed(rows.columns, name).map(({ signal }) => signal)]),
  }));
  const isOrderUnsure = rows.isOrderUnsure || frames.some((frame) => frame.columns.length > 0);
  return frames.length === 0 ? rows : { ...rows, form: 'frame', isOrderUnsure, columns: [...rows.columns, ...columns] };
}

/** Whether reversed rows stay so beside others depends on the version, and on whether a filter took any away. */
export function inOneOrder(call: Call, tables: readonly Rows[]): readonly Rows[] {
  const reversed = tables.find(({ timeline }) => timeline.descending)?.timeline;
  if (reversed && !tables.every(({ timeline }) => hasSameOrder(timeline, reversed)))
    call.refuse(`windowlint cannot follow ${call.name}() of reversed rows with others.`, 'Call sort_index() first.');
  return tables;
}

/** With `sort=False`, rows that the first table lacks come after all of its own. */
export function inOrderMet(joined: Rows, [first]: readonly Rows[], isSorted: boolean): Rows {
  if (isSorted || first === undefined) return joined;
  const { timeline } = joined;
  if (
    first.timeline.order.isShuffled === timeline.order.isShuffled &&
    covers(first.timeline, timeline) &&
    (isRising(timeline) || timeline.id === first.timeline.id)
  )
    return joined;
  return { ...joined, timeline: timeline.subset(RowSet.union([timeline.id]), NO_REACH, (own) => own).shuffled() };
}

/** The rows of all these, end to end. */
export function stacked(pieces: readonly Timeline[], order: Order): Timeline {
  const timeline = pieces.reduce((a, b) => outerJoin(a, b));
  const id = RowSet.union(pieces.flatMap((piece) => (rowsTrimmed(piece) === 0 ? piece.id : [])));
  const spacingOf = (own: Spacing): Spacing => ({ ...own, minGap: 0, cycle: undefined });
  return timeline.subset(id, NO_REACH, spacingOf, { mayBeEmpty: mayLackRows(timeline) }).restated({ order });
}

export function endToEnd(call: Call, tables: readonly Rows[], hasKeys: boolean): Rows {
  const [first] = tables;
  if (first && tables.length === 1 && !hasKeys) return first;
  if (first === undefined || hasKeys || tables.some(({ labels }) => labels !== 'time'))
    return call.refuse('windowlint cannot follow concat() of these tables end to end.');
  const signal = oneOf(
    tables.map((rows) => combine([wholeSignal(rows), gapless(rows.timeline.existence)], { ifEmpty: undefined })),
  );
  // Rows that are added between those of a whole column make no gap longer than its own.
  const whole = tables.filter(
    (rows) => wholeSignal(rows).gaps.kind === 'none' && !rows.timeline.edges.isDated && !rows.timeline.spacing.unless,
  );
  const longest = Math.min(...whole.map((rows) => longestSpan(rows.timeline.sorted(), 1)));
  const isBounded = signal.gaps.kind === 'data' && Number.isFinite(longest);
  const gaps: Gaps = isBounded ? { kind: 'bounded', longest, pattern: RowSet.fresh() } : signal.gaps;
  const form = tables.some((rows) => rows.form === 'frame') ? 'frame' : first.form;
  return {
    ...first,
    form,
    timeline: stacked(
      tables.map(({ timeline }) => timeline),
      orderOfPieces(tables),
    ),
    columns: [
      {
        name: unnamed(tables.flatMap(({ columns }) => columns)),
        signal: form === 'series' ? signal.restated({ gaps }) : combine([signal], { gaps: DATA_GAPS }),
      },
    ],
  };
}
