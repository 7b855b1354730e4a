import { heldWith, isWhole } from '../../domain/held-as';
import { isOwnStamp } from '../../domain/meaning';
import { DECLARE } from '../../domain/obstacles';
import { NONE, textOf, TRUE } from '../../domain/plain';
import { union } from '../../domain/reach';
import {
  arePositionsKnown,
  isExactName,
  isOrderUnsure,
  isStillEmpty,
  mapSignals,
  matchingColumn,
  unnamed,
  wholeSignal,
  type Column,
  type ColumnName,
  type Rows,
} from '../../domain/rows';
import { BLANK, combine, CONSTANT, gapless, mayBeUndefined, oneOf, Signal, uniform } from '../../domain/signal';
import { innerJoin, outerJoin } from '../../domain/timeline-joins';
import type { Call } from '../../machine/call';
import { rowsOf } from '../../machine/dependence';
import { entriesOf, itemsOf, tuple, type Value } from '../../machine/values';
import { carryOver, rowwise } from '../../operations/pairing/alignment';
import {
  endToEnd,
  inOneOrder,
  inOrderMet,
  joinedRows,
  sideBySide,
  withClashesUnnamed,
  withColumnsOf,
} from '../../operations/pairing/joined-tables';
import { fromNearestRow, valueByKey } from '../../operations/pairing/lookups';
import { edgeRowIn, withEdgeRows } from '../../operations/rows/edge-rows';
import { filledFrom, inCaseOfGaps } from '../../operations/rows/filling';
import { columnOfTimes, indexedBy, inOrder, resetIndex, stampsOf } from '../../operations/rows/labels';
import { filtered } from '../../operations/rows/selecting';
import { optionalDuration } from '../../operations/stamps/frequencies';
import { columnName, fixedKey } from '../../operations/tables/columns';
import { overwrite } from '../../operations/tables/sharing';
import { refuseLooseType } from '../../operations/values/conversions';
import { fresh, type Family, type FunctionModel } from '../family';

const MERGE = 'right how on left_on right_on left_index right_index ~sort ~suffixes @copy * ~validate';
const HOWS = ['left', 'right', 'outer', 'inner'] as const;

function tableArgument(call: Call, value: Value | undefined): Rows {
  return rowsOf(value) ?? call.unreadable('tables');
}

const concat: FunctionModel = (call) => {
  const sorts = call.flag('sort');
  const given = call.required('objs');
  const entries = entriesOf(given);
  const pieces =
    entries?.map(([, value]) => value) ??
    itemsOf(given) ??
    call.refuse(
      'windowlint cannot tell which tables concat() is given here.',
      `If a loop over groups collects them, give the loop's body to the groups' transform() instead. Otherwise ${DECLARE}.`,
    );
  const tables = pieces
    .filter((piece) => call.acrossColumns() || !edgeRowIn(piece))
    .map((piece) => tableArgument(call, piece));
  const keys =
    call.has('keys') && !entries
      ? (itemsOf(call.value('keys')) ?? call.unreadable('keys'))
      : entries?.map(([key]) => key);
  for (const key of keys ?? []) fixedKey(call.site, key);
  const how = call.choice('join', ['outer', 'inner']) ?? 'outer';
  if (!call.acrossColumns()) {
    const filled = tables.filter((rows) => !isStillEmpty(rows));
    if (filled.length === 0 && tables.length < pieces.length) call.unreadable('tables');
    const body =
      filled.length === 0 || filled.length === tables.length
        ? endToEnd(call, tables, keys !== undefined)
        : withColumnsOf(endToEnd(call, filled, keys !== undefined), tables.filter(isStillEmpty));
    return withEdgeRows(call, pieces, body);
  }

  const named = tables.map((rows, at): Rows => {
    const key = keys?.[at];
    if (key === undefined) return rows;
    // Under a key, a frame's columns have two levels of name, and scripts use either.
    const nameOf = (own: Column): ColumnName =>
      (rows.form === 'series' ? columnName(key) : undefined) ?? { ...unnamed([own]), known: textOf(key) };
    return { ...rows, columns: rows.columns.map((column) => ({ ...column, name: nameOf(column) })) };
  });
  const joined = inOrderMet(
    sideBySide(call, sorts ? named.map(ascending) : inOneOrder(call, named), how),
    named,
    sorts !== false,
  );
  if (!call.flag('ignore_index')) return joined;
  const areKnown = !joined.isOrderUnsure && tables.every((rows) => rows.form === 'series' || arePositionsKnown(rows));
  return {
    ...joined,
    columns: joined.columns.map((column, at) => ({ ...column, name: areKnown ? at : unnamed([column]) })),
  };
};

function ascending(rows: Rows): Rows {
  return rows.labels === 'time' ? inOrder(rows, false) : rows;
}

/** Each side of a merge, indexed by the key that it is merged on. */
function keyedSides(call: Call, left: Rows, right: Rows): { sides: [Rows, Rows]; key: Value | undefined } {
  const on = call.value('on');
  const keys = (['left', 'right'] as const).map((side) =>
    call.flag(`${side}_index`) ? undefined : (call.value(`${side}_on`) ?? on ?? call.unreadable('key')),
  );
  const [first = left, second = right] = [left, right].map((rows, at) => {
    const key = keys[at];
    const keyed = key ? indexedBy(call, rows, key, at === 0 || nameIn(key) === nameIn(keys[0])) : rows;
    // Against an index, the result keeps the index of the side whose key is a column. merge_asof() keeps the left one.
    const keepsIndex = keys[1 - at] === undefined && (at === 0 || call.name === 'merge');
    if (keepsIndex && rows.labels === 'time' && keyed.timeline.id !== rows.timeline.id)
      call.refuse(
        `windowlint cannot follow ${call.name}() of a column of other times with an index.`,
        'Make that column the index first.',
      );
    return keyed;
  });
  if (first.labels !== 'time' || second.labels !== 'time')
    call.refuse(`windowlint can follow ${call.name}() only on the timestamps.`);
  return { sides: [first, second], key: keys[0] };
}

function nameIn(key: Value | undefined): string | undefined {
  const [only, another] = itemsOf(key) ?? [key];
  return another ? undefined : textOf(only);
}

/** The key goes back to its place among the columns, which is not known. */
function unkeyed(rows: Rows, key: Value | undefined): Rows {
  return key ? resetIndex({ ...rows, isOrderUnsure: true, indexName: nameIn(key) }, false) : rows;
}

function merge(call: Call, left: Rows, right: Rows): Rows {
  const how = call.choice('how', HOWS) ?? 'inner';
  const name = nameIn(call.value('left_on') ?? call.value('on'));
  const key = name === undefined ? undefined : columnOfTimes(left, name);
  if (name !== undefined && key?.meaning?.kind === 'bin' && (how === 'left' || how === 'inner')) {
    const rightKey = call.flag('right_index') ? undefined : (call.value('right_on') ?? call.value('on'));
    const keyed = rightKey ? indexedBy(call, right, rightKey, nameIn(rightKey) === name) : right;
    const joined = withLookedUp(call, left, keyed, key);
    const kept = how === 'left' ? joined : whereFound(call, joined, keyed, key);
    // Against an index, pandas keeps the index of the left table.
    return rightKey ? resetIndex(kept, true) : kept;
  }
  const { sides, key: leftKey } = keyedSides(call, left, right);
  return unkeyed(withClashesUnnamed(call, sideBySide(call, sides, how)), leftKey);
}

/** The rows whose key the other table has. */
function whereFound({ context, site }: Call, rows: Rows, other: Rows, key: Signal): Rows {
  const { reach, gaps } = context.unshown(() => valueByKey(context, site, other, rows.timeline, key)(CONSTANT));
  return filtered(context, rows, gaps.kind === 'none' ? uniform(TRUE, reach) : gapless(reach));
}

function withLookedUp(call: Call, left: Rows, right: Rows, key: Signal): Rows {
  const added = mapSignals(right, valueByKey(call.context, call.site, right, left.timeline, key)).columns;
  return withClashesUnnamed(call, { ...left, isOrderUnsure: true, columns: [...left.columns, ...added] });
}

const mergeAsof: FunctionModel = (call) => {
  const {
    sides: [left, right],
    key,
  } = keyedSides(call, tableArgument(call, call.value('left')), tableArgument(call, call.value('right')));
  const direction = call.choice('direction', ['backward', 'forward', 'nearest']) ?? 'backward';
  const isStrict = call.flag('allow_exact_matches') === false;
  const carry = fromNearestRow(
    call,
    right.timeline,
    left.timeline,
    direction,
    optionalDuration(call, 'tolerance'),
    isStrict,
  );
  return unkeyed(
    withClashesUnnamed(call, {
      ...left,
      form: 'frame',
      isOrderUnsure: left.isOrderUnsure || right.isOrderUnsure,
      columns: [...left.columns, ...mapSignals(right, carry).columns],
    }),
    key,
  );
};

function hasColumnBeyond(a: Rows, b: Rows): boolean {
  return a.form === 'frame' && a.columns.some(({ name }) => matchingColumn(b, name) === BLANK);
}

export const joins: Family = {
  title: 'Joins',
  summary:
    'Tables are matched on their timestamps. Joining hourly rows to minute rows leaves gaps of a known length. `merge_asof` looks as far as the rows are apart, or as far as its `tolerance`.',
  methods: {
    join: fresh('other on how ~lsuffix ~rsuffix ~sort ~validate', (call, rows) => {
      const other = call.required('other');
      const others = (itemsOf(other) ?? [other]).map((value) => tableArgument(call, value));
      const on = call.text('on');
      const how = call.choice('how', HOWS) ?? 'left';
      if (on === undefined) return withClashesUnnamed(call, sideBySide(call, [rows, ...others], how));
      if (how !== 'left') call.refuse('windowlint can follow join() on a column only as a left join.');
      return withLookedUp(call, rows, tableArgument(call, other), columnOfTimes(rows, on) ?? call.unreadable('key'));
    }),
    merge: fresh(MERGE, (call, rows) => merge(call, rows, tableArgument(call, call.value('right')))),
    align: fresh('other join axis', (call, rows) => {
      const other = tableArgument(call, call.value('other'));
      // With no axis, two frames get each other's columns too.
      if (call.has('axis') ? call.acrossColumns() : hasColumnBeyond(rows, other) || hasColumnBeyond(other, rows))
        call.refuse('windowlint cannot follow align() of columns.');
      const how = call.choice('join', HOWS) ?? 'outer';
      const target = joinedRows(call, [rows, other], how);
      return tuple(
        [rows, other].map((side) =>
          call.context.table({
            ...mapSignals(side, carryOver(call.context, call.site, side, target, how === 'outer')),
            timeline: target.timeline,
            isOrderUnsure: isOrderUnsure(rows, other),
          }),
        ),
      );
    }),
    combine_first: fresh('other', (call, rows, table) => {
      const other = call.required('other');
      const given = rowsOf(other);
      // pandas may or may not sort the rows, which makes no difference to those that are in order.
      const [filled, empty] = given && isStillEmpty(rows) ? [given, rows] : [rows, given];
      if (empty && isStillEmpty(empty) && !filled.timeline.descending) return withColumnsOf({ ...filled }, [empty]);
      // A column whose name is not known may be one that only one frame has.
      const names = [rows, given]
        .flatMap((side) => (side?.form === 'frame' ? side.columns : []))
        .map(({ name }) => name);
      const areMatched = names.every(isExactName) || names.every((name) => !isExactName(name) && name.isInput);
      return rowwise(call.context, call.site, [table, other], ([own, fallback]) => {
        if (!own || !fallback) return wholeSignal(rows);
        if (!areMatched) return oneOf([own, fallback]);
        return own.gaps.kind === 'none' && !mayBeUndefined(own)
          ? combine([own]).needing(inCaseOfGaps(own, fallback))
          : filledFrom(own, fallback);
      });
    }),
    update: fresh('other * ~overwrite', (call, rows, table) => {
      const other = tableArgument(call, call.value('other'));
      const carry = carryOver(call.context, call.site, other, rows);
      const columns = rows.columns.map(({ name, signal }) => {
        const source = matchingColumn(other, name);
        const reach = union(signal.reach, carry(source).reach);
        if (signal.heldAs === 'mixed' && !isWhole(source)) refuseLooseType(call.site, 'pandas 3 refuses fractions');
        const heldAs = heldWith(signal, source);
        return { name, signal: source === BLANK ? signal : Signal.of({ reach, gaps: signal.gaps, heldAs }) };
      });
      overwrite(call.context, table, { ...rows, columns });
      return NONE;
    }),
    'union intersection': fresh('other', (call, rows) => {
      const other = tableArgument(call, call.value('other'));
      const isOwnStamps = [rows, other]
        .map((side) => wholeSignal(side).meaning)
        .every((meaning) => isOwnStamp(meaning) && !meaning.isWallClock);
      if (!isOwnStamps) call.refuse(`windowlint can follow ${call.name}() only for the timestamps of two tables.`);
      inOneOrder(call, [rows, other]);
      const timeline =
        call.name === 'union' ? outerJoin(rows.timeline, other.timeline) : innerJoin(rows.timeline, other.timeline);
      return { ...mapSignals(rows, () => stampsOf({ ...rows, timeline })), timeline };
    }),
  },
  functions: {
    'pandas: concat': fresh('objs * axis join ignore_index keys ~names ~verify_integrity sort @copy', concat),
    'pandas: merge': fresh(`left ${MERGE}`, (call) =>
      merge(call, tableArgument(call, call.value('left')), tableArgument(call, call.value('right'))),
    ),
    'pandas: merge_asof': fresh(
      'left right on left_on right_on left_index right_index * ~suffixes tolerance allow_exact_matches direction',
      mergeAsof,
    ),
  },
};
