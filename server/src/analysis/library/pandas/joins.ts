import { bothGaps, DATA_GAPS } from '../../domain/gaps';
import { isOwnStamp } from '../../domain/meaning';
import { NONE, textOf } from '../../domain/plain';
import { NO_REACH, union } from '../../domain/reach';
import { RowSet } from '../../domain/row-set';
import {
  columnsNamed,
  isExactName,
  mapSignals,
  wholeSignal,
  type AnyName,
  type Column,
  type Rows,
} from '../../domain/rows';
import { combine, oneOf, pastGaps, Signal } from '../../domain/signal';
import { covers, hasSameOrder } from '../../domain/timeline';
import { innerJoin, outerJoin } from '../../domain/timeline-joins';
import { KEYWORD, type Call } from '../../machine/call';
import { rowsOf } from '../../machine/dependence';
import { entriesOf, itemsOf, tuple, type Value } from '../../machine/values';
import { carryOver, commonRows, rowwise } from '../../operations/alignment';
import { optionalDuration } from '../../operations/frequencies';
import { overwrite } from '../../operations/sharing';
import { orderOfPieces } from '../../operations/ties';
import type { Family, FunctionModel } from '../family';
import { columnName } from './columns';
import { columnOfTimes, indexedBy, inOrder, resetIndex, stampsOf } from './labels';
import { fromNearestRow, valueByKey } from './reindexing';

type How = 'left' | 'right' | 'outer' | 'inner';
const HOWS = ['left', 'right', 'outer', 'inner'] as const;

function joinedRows(call: Call, tables: readonly Rows[], how: How): Rows {
  const [first] = tables;
  const last = tables.at(-1);
  if (first === undefined || last === undefined) return call.unreadable('tables');
  if (tables.some(({ timeline }) => timeline.descending) && call.name !== 'concat')
    call.refuse(`${call.name}() of reversed rows is not modelled.`);
  const outer = commonRows(call.site, tables);
  if (how === 'outer') return outer;
  if (how !== 'inner') return how === 'left' ? first : last;
  return { ...first, timeline: tables.map(({ timeline }) => timeline).reduce((a, b) => innerJoin(a, b)) };
}

function sideBySide(call: Call, tables: readonly Rows[], how: How): Rows {
  const target = joinedRows(call, tables, how);
  const columns = tables.flatMap(
    (rows) => mapSignals(rows, carryOver(call.context, call.site, rows, target, how === 'outer')).columns,
  );
  return { ...target, form: 'frame', columns };
}

/** Columns that clash are renamed by suffixes, so any name may then mean them. */
function withClashesUnnamed(rows: Rows): Rows {
  const clashes = (column: Column): boolean =>
    rows.columns.some((other) => other !== column && other.name === column.name);
  return { ...rows, columns: rows.columns.map((column) => (clashes(column) ? { ...column, name: {} } : column)) };
}

function tableArgument(call: Call, value: Value | undefined): Rows {
  return rowsOf(value) ?? call.unreadable('tables');
}

const concat: FunctionModel = (call) => {
  call.ignore('names');
  const sorts = call.flag(KEYWORD, 'sort');
  const given = call.required(0, 'objs');
  const entries = entriesOf(given);
  const tables = (entries?.map(([, value]) => value) ?? itemsOf(given) ?? call.unreadable('tables')).map((value) =>
    tableArgument(call, value),
  );
  const keys = entries?.map(([key]) => key) ?? itemsOf(call.value(KEYWORD, 'keys'));
  const how = call.choice(KEYWORD, 'join', ['outer', 'inner']) ?? 'outer';
  if (!call.acrossColumns(1)) return endToEnd(call, tables, keys !== undefined);

  const named = tables.map((rows, at): Rows => {
    const key = keys?.[at];
    const isOneColumn = rows.form === 'series';
    return key
      ? {
          ...rows,
          columns: [
            { name: (isOneColumn ? columnName(key) : undefined) ?? guessed(textOf(key)), signal: wholeSignal(rows) },
          ],
        }
      : rows;
  });
  const joined = inOrderMet(
    sideBySide(call, sorts ? named.map(ascending) : inOneOrder(call, named), how),
    named,
    sorts !== false,
  );
  return call.flag(KEYWORD, 'ignore_index')
    ? { ...joined, columns: joined.columns.map(({ signal }, name) => ({ name, signal })) }
    : joined;
};

function ascending(rows: Rows): Rows {
  return rows.labels === 'time' && rows.timeline.descending ? inOrder(rows, false) : rows;
}

/** Whether reversed rows stay so beside others depends on the version, and on whether a filter took any away. */
function inOneOrder(call: Call, tables: readonly Rows[]): readonly Rows[] {
  const reversed = tables.find(({ timeline }) => timeline.descending)?.timeline;
  if (reversed && !tables.every(({ timeline }) => hasSameOrder(timeline, reversed)))
    call.refuse(`${call.name}() of reversed rows with others is not modelled.`, 'Call sort_index() first.');
  return tables;
}

/** With `sort=False`, rows that the first table lacks come after all of its own. */
function inOrderMet(joined: Rows, [first]: readonly Rows[], isSorted: boolean): Rows {
  return isSorted || first === undefined || covers(first.timeline, joined.timeline)
    ? joined
    : { ...joined, timeline: joined.timeline.shuffled() };
}

/** Under a key, a frame's columns have two levels of name, and scripts use either. */
function guessed(known: string | undefined): AnyName {
  return { known };
}

function endToEnd(call: Call, tables: readonly Rows[], hasKeys: boolean): Rows {
  const [first] = tables;
  if (first && tables.length === 1 && !hasKeys) return first;
  if (first === undefined || hasKeys || tables.some(({ labels }) => labels !== 'time'))
    return call.refuse('concat() of these tables end to end is not modelled.');
  const timeline = tables.map((rows) => rows.timeline).reduce((a, b) => outerJoin(a, b));
  const signal = oneOf(
    tables.map((rows) =>
      Signal.of({
        reach: union(wholeSignal(rows).reach, rows.timeline.existence),
        gaps: wholeSignal(rows).gaps,
      }),
    ),
  );
  const stacked = timeline.subset(RowSet.fresh(), NO_REACH, (own) => ({ ...own, minGap: 0, cycle: undefined }));
  return {
    ...first,
    timeline: stacked.restated({ order: orderOfPieces(tables) }),
    columns: [{ name: {}, signal: first.form === 'series' ? signal : combine([signal], { gaps: DATA_GAPS }) }],
  };
}

/** Each side of a merge, indexed by the key that it is merged on. */
function keyedSides(call: Call, left: Rows, right: Rows): { sides: [Rows, Rows]; key: Value | undefined } {
  const on = call.value(KEYWORD, 'on');
  const keys = (['left', 'right'] as const).map((side) =>
    call.flag(KEYWORD, `${side}_index`)
      ? undefined
      : (call.value(KEYWORD, `${side}_on`) ?? on ?? call.unreadable('key')),
  );
  const [first = left, second = right] = [left, right].map((rows, at) => {
    const key = keys[at];
    return key ? indexedBy(call, rows, key, true) : rows;
  });
  if (first.labels !== 'time' || second.labels !== 'time')
    call.refuse(`${call.name}() is modelled only on the stamps.`);
  return { sides: [first, second], key: keys[0] };
}

function unkeyed(rows: Rows, key: Value | undefined): Rows {
  return key ? resetIndex({ ...rows, indexName: textOf(itemsOf(key)?.[0] ?? key) }, false) : rows;
}

function merge(call: Call, left: Rows, right: Rows): Rows {
  call.ignore('suffixes', 'sort');
  const how = call.choice(KEYWORD, 'how', HOWS) ?? 'inner';
  const name = textOf(call.value(KEYWORD, 'left_on') ?? call.value(KEYWORD, 'on'));
  const key = name === undefined ? undefined : columnOfTimes(left, name);
  if (name !== undefined && key?.meaning?.kind === 'bin' && how === 'left') {
    const rightKey = call.flag(KEYWORD, 'right_index')
      ? undefined
      : (call.value(KEYWORD, 'right_on') ?? call.value(KEYWORD, 'on'));
    return resetIndex(withLookedUp(call, left, rightKey ? indexedBy(call, right, rightKey, true) : right, key), true);
  }
  const { sides, key: leftKey } = keyedSides(call, left, right);
  return unkeyed(withClashesUnnamed(sideBySide(call, sides, how)), leftKey);
}

function withLookedUp(call: Call, left: Rows, right: Rows, key: Signal): Rows {
  const added = mapSignals(right, valueByKey(call.context, call.site, right, left.timeline, key)).columns;
  return withClashesUnnamed({ ...left, columns: [...left.columns, ...added] });
}

const mergeAsof: FunctionModel = (call) => {
  call.ignore('suffixes');
  const {
    sides: [left, right],
    key,
  } = keyedSides(call, tableArgument(call, call.value(0, 'left')), tableArgument(call, call.value(1, 'right')));
  const direction = call.choice(KEYWORD, 'direction', ['backward', 'forward', 'nearest']) ?? 'backward';
  const isStrict = call.flag(KEYWORD, 'allow_exact_matches') === false;
  const carry = fromNearestRow(
    call,
    right.timeline,
    left.timeline,
    direction,
    optionalDuration(call, KEYWORD, 'tolerance'),
    isStrict,
  );
  return unkeyed(
    withClashesUnnamed({ ...left, form: 'frame', columns: [...left.columns, ...mapSignals(right, carry).columns] }),
    key,
  );
};

export const joins: Family = {
  title: 'Joins',
  summary:
    'Tables are matched on their stamps. A coarser grid leaves gaps of a known length, and `merge_asof` reaches as far as the rows are apart, or its tolerance.',
  methods: {
    join: (call, rows) => {
      call.ignore('lsuffix', 'rsuffix', 'sort');
      const other = call.required(0, 'other');
      const others = (itemsOf(other) ?? [other]).map((value) => tableArgument(call, value));
      const on = call.text(1, 'on');
      const how = call.choice(2, 'how', HOWS) ?? 'left';
      if (on === undefined) return withClashesUnnamed(sideBySide(call, [rows, ...others], how));
      if (how !== 'left') call.refuse('join() on a column is modelled only as a left join.');
      return withLookedUp(call, rows, tableArgument(call, other), columnOfTimes(rows, on) ?? call.unreadable('key'));
    },
    merge: (call, rows) => merge(call, rows, tableArgument(call, call.value(0, 'right'))),
    align: (call, rows) => {
      if (call.acrossColumns(KEYWORD)) call.refuse('align() of columns is not modelled.');
      const other = tableArgument(call, call.value(0, 'other'));
      const how = call.choice(1, 'join', HOWS) ?? 'outer';
      const target = joinedRows(call, [rows, other], how);
      return tuple(
        [rows, other].map((side) =>
          call.context.table({
            ...mapSignals(side, carryOver(call.context, call.site, side, target, how === 'outer')),
            timeline: target.timeline,
          }),
        ),
      );
    },
    combine_first: (call, rows, table) => {
      const other = call.required(0, 'other');
      return rowwise(call.context, call.site, [table, other], ([own, fallback]) => {
        if (!own || !fallback) return wholeSignal(rows);
        return own.gaps.kind === 'none'
          ? combine([own])
          : Signal.of({ reach: union(pastGaps(own.reach), fallback.reach), gaps: bothGaps(own.gaps, fallback.gaps) });
      });
    },
    update: (call, rows, table) => {
      call.ignore('overwrite');
      const other = tableArgument(call, call.value(0, 'other'));
      const carry = carryOver(call.context, call.site, other, rows);
      const columns = rows.columns.map(({ name, signal }) => {
        const sources = isExactName(name) && other.form === 'frame' ? columnsNamed(other.columns, name) : other.columns;
        return {
          name,
          signal:
            sources.length === 0
              ? signal
              : Signal.of({
                  reach: union(signal.reach, carry(wholeSignal({ columns: sources })).reach),
                  gaps: signal.gaps,
                }),
        };
      });
      overwrite(call.context, table, { ...rows, columns });
      return NONE;
    },
    'union intersection': (call, rows) => {
      const other = tableArgument(call, call.value(0, 'other'));
      const isOwnStamps = [rows, other]
        .map((side) => wholeSignal(side).meaning)
        .every((meaning) => isOwnStamp(meaning) && !meaning.isWallClock);
      if (!isOwnStamps) call.refuse(`${call.name}() is modelled only for the stamps of two tables.`);
      inOneOrder(call, [rows, other]);
      const timeline =
        call.name === 'union' ? outerJoin(rows.timeline, other.timeline) : innerJoin(rows.timeline, other.timeline);
      return { ...mapSignals(rows, () => stampsOf({ ...rows, timeline })), timeline };
    },
  },
  functions: {
    'pandas: concat': concat,
    'pandas: merge': (call) =>
      merge(call, tableArgument(call, call.value(0, 'left')), tableArgument(call, call.value(1, 'right'))),
    'pandas: merge_asof': mergeAsof,
  },
};
