// `get_dummies`, `unstack` and `pivot_table` make a column for each value of a key, but only for those that a run reads.
import { KEYWORD, type Call } from '../call';
import type { Bins } from '../domain/bins';
import { rowsOf, signalOf } from '../domain/dependence';
import { dataDependent, DECLARE } from '../domain/obstacles';
import { dependsOnRows, NO_REACH, obstaclesOf, union, withoutObstacles, type Reach } from '../domain/reach';
import { isExactName, wholeSignal, type AnyName, type Column, type ColumnName, type Rows } from '../domain/rows';
import { DATA_GAPS, gapless, type Signal } from '../domain/signal';
import { regularStep, type Timeline } from '../domain/timeline';
import { constant, isPlain, itemsOf, numberOf, textOf, type Value } from '../domain/values';
import { onNumbers, type Operator } from '../fold';
import { words, type FunctionModel } from './family';

/** A column of zeros changes none of these. */
const IGNORE_ZEROS = words('sum max idxmax any');

/** An operator that gives the same for both of these is taken to give it for any reading. */
const READINGS = [-1e9, 1e9];

/** All the new columns as one. A column that is missing is as good as a blank one, until its gaps are filled. */
export function spreadColumn(call: Call, reach: Reach, fill: Value | undefined, hasEveryValue: boolean): Column {
  if (hasEveryValue) return { name: {}, signal: { reach, gaps: DATA_GAPS } };
  const reason = `${call.name}() makes a column only for a value that the run reads, so a run without that value has none to fill.`;
  const advice = `List the columns with reindex(columns=[…], fill_value=0), or ${DECLARE}.`;
  const presence = call.context.obstruct(NO_REACH, dataDependent(call.site.span, reason, advice));
  return {
    name: { presence, ifAbsent: fill && (numberOf(fill) ?? Infinity) },
    signal: { reach: fill ? union(reach, presence) : reach, gaps: { kind: 'data', presence } },
  };
}

/** Whether every bin holds every value of a key, as a day does the hours. */
export function fillsEachBin({ meaning }: Signal, timeline: Timeline, bins: Bins | undefined): boolean {
  const step = regularStep(timeline);
  if (meaning?.kind !== 'clock' || step === undefined || bins === undefined) return false;
  return meaning.period <= bins.shortest && meaning.period % step === 0 && !meaning.zone?.clockChange;
}

/** pandas 3 leaves out the categories that no row has, unless it is told not to. */
export function keepsEveryCategory(call: Call): boolean {
  return !(call.flag(KEYWORD, 'observed') ?? call.context.versions.includes(3));
}

/** The table once `reindex` has listed its columns. One that it adds is blank unless it is given a value. */
export function withListedColumns(rows: Rows, names: Value, hasFill: boolean): Rows {
  const isFixed = itemsOf(names)?.every(isPlain) ?? (names.kind === 'opaque' && !dependsOnRows(signalOf(names).reach));
  return isFixed ? { ...rows, columns: rows.columns.map((column) => asPresent(column, hasFill)) } : rows;
}

/** The table as an output or a statistic of each row sees it. Both pass over a blank column and a missing one alike. */
export function seenAcrossColumns(rows: Rows, statistic = ''): Rows {
  if (!rows.columns.some(({ name }) => isSpread(name))) return rows;
  const ignoresZeros = IGNORE_ZEROS.has(statistic);
  const columns = rows.columns.map((column) => {
    const { name, signal } = column;
    if (!isSpread(name)) return column;
    const held = heldIfAbsent(column);
    if (Number.isNaN(held) || (held === 0 && ignoresZeros)) return asPresent(column, ignoresZeros);
    return asPresent({ name, signal: { ...signal, reach: union(signal.reach, name.presence) } }, false);
  });
  return { ...rows, columns };
}

/** The result of an operation, with what it would have left in a column that the run lacks. */
export function followingAbsent<Result extends Value | Rows>(result: Result, held: () => number): Result {
  if (result.kind !== 'rows' || !result.columns.some(({ name }) => isSpread(name))) return result;
  const ifAbsent = held();
  const columns = result.columns.map((column) =>
    isSpread(column.name) ? { ...column, name: { ...column.name, ifAbsent } } : column,
  );
  return { ...result, columns };
}

/** The same for an operator. */
export function operatedOnAbsent(result: Value | Rows, operator: Operator, left: Value, right: Value): Value | Rows {
  return followingAbsent(result, () => {
    const [low = NaN, high] = READINGS.map((reading) =>
      onNumbers(operator, heldBy(left) ?? reading, heldBy(right) ?? reading),
    );
    return low === high || Number.isNaN(low) ? low : Infinity;
  });
}

/** What a constant is, or a missing column would hold. Anything else is a reading. */
export function heldBy(operand: Value | Rows): number | undefined {
  if (operand.kind !== 'rows' && operand.kind !== 'table') return numberOf(operand);
  const rows = operand.kind === 'rows' ? operand : operand.cell.value;
  const column = rows.columns.find(({ name }) => isSpread(name));
  return column ? heldIfAbsent(column) : undefined;
}

/** A sum or a count makes a blank column one of zeros. */
function heldIfAbsent({ name, signal }: Column): number {
  const held = (isSpread(name) ? name.ifAbsent : undefined) ?? NaN;
  return Number.isNaN(held) && signal.gaps.kind !== 'data' ? 0 : held;
}

function isSpread(name: ColumnName): name is AnyName & { readonly presence: Reach } {
  return !isExactName(name) && name.presence !== undefined;
}

function asPresent(column: Column, evenIfFilled: boolean): Column {
  const { name, signal } = column;
  if (!isSpread(name)) return column;
  const lifted = evenIfFilled ? obstaclesOf(name.presence) : [];
  const reach = withoutObstacles(signal.reach, (obstacle) => lifted.includes(obstacle));
  return { name: {}, signal: { reach, gaps: signal.gaps.kind === 'data' ? DATA_GAPS : signal.gaps } };
}

export const getDummies: FunctionModel = (call) => {
  const rows = rowsOf(call.required(0, 'data')) ?? call.unreadable('data');
  const listed = itemsOf(call.value(4, 'columns'))?.map(textOf);
  const dropsFirst = call.flag(6, 'drop_first') ?? false;
  call.rest();
  const isListed = ({ name }: Column): boolean => listed?.some((other) => other === name) === true;
  const named = rows.columns.filter(isListed);
  const encoded = named.length === listed?.length ? named : rows.columns;
  const hasEveryValue = encoded.every(({ signal }) => signal.hasEveryValue);
  const { name, signal } = spreadColumn(call, wholeSignal({ columns: encoded }).reach, constant(0), hasEveryValue);
  // Which column comes first differs by run, and listing the columns does not bring it back.
  const dummies = { name: dropsFirst ? {} : name, signal: gapless(signal.reach) };
  const kept = rows.columns.filter((column) => !encoded.includes(column));
  return {
    ...rows,
    form: 'frame',
    isList: false,
    isTwoDimensional: undefined,
    isOrderUnsure: true,
    columns: [...kept, dummies],
  };
};

export const categoricalType: FunctionModel = (call) => {
  const categories = call.required(0, 'categories');
  call.value(1, 'ordered');
  if (dependsOnRows(signalOf(categories).reach)) call.unreadable('categories');
  return { kind: 'native', name: call.name };
};
