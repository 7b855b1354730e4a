// `get_dummies`, `unstack` and `pivot_table` make a column for each value of a key, but only for those that a run reads.
import type { Bins } from '../domain/bins';
import { DATA_GAPS } from '../domain/gaps';
import { dataDependent, DECLARE } from '../domain/obstacles';
import { constant, numberOf, textOf } from '../domain/plain';
import { COUNT, rangeOf, rangeOfOptions } from '../domain/range';
import { dependsOnRows, NO_REACH, obstaclesOf, union, unionOf, withoutObstacles } from '../domain/reach';
import { isExactName, wholeSignal, withColumns, type Column, type ColumnName, type Rows } from '../domain/rows';
import { combine, gapless, Signal } from '../domain/signal';
import { regularStep } from '../domain/spacing';
import type { Timeline } from '../domain/timeline';
import type { FunctionModel } from '../library/family';
import { KEYWORD, type Call } from '../machine/call';
import { rowsOf, signalOf } from '../machine/dependence';
import { describe } from '../machine/describe';
import { isPlain, itemsOf, type Value } from '../machine/values';

/** All the new columns as one. It needs to know which of them a run has, until a step shows that that does not matter. */
export function spreadColumn(call: Call, signal: Signal, fill: Value | undefined, hasEveryValue: boolean): Column {
  if (hasEveryValue) return { name: {}, signal: Signal.of({ reach: signal.reach, gaps: DATA_GAPS }) };
  const reason = `${call.name}() makes a column only for a value that the run reads, so a run without that value lacks the column.`;
  const advice = `List the columns straight after it, with reindex(columns=[…]${fill ? `, fill_value=${describe(fill)}` : ''}), or ${DECLARE}.`;
  const presence = call.context.obstruct(NO_REACH, dataDependent(call.site.span, reason, advice));
  const range = rangeOfOptions([rangeOf(signal), rangeOf(signalOf(fill ?? constant(NaN)))]);
  const facts = { gaps: fill ? signal.gaps : DATA_GAPS, ifAbsent: fill ? numberOf(fill) : NaN, range };
  return { name: { presence }, signal: Signal.of({ reach: union(signal.reach, presence), ...facts }) };
}

export function countOfColumns(names: readonly ColumnName[]): Signal {
  return gapless(unionOf(names.flatMap((name) => (isExactName(name) ? [] : (name.presence ?? [])))));
}

/** The table for a step to which it is all one whether a column is missing or holds some harmless value throughout. */
function unlessAbsent(rows: Rows, isHarmless: (held: number, signal: Signal) => boolean): Rows {
  const columns = rows.columns.map((column) => {
    const { name, signal } = column;
    const presence = isExactName(name) ? undefined : name.presence;
    if (!presence || signal.ifAbsent === undefined || !isHarmless(signal.ifAbsent, signal)) return column;
    const reach = withoutObstacles(signal.reach, (obstacle) => obstaclesOf(presence).includes(obstacle));
    return { name: {}, signal: combine([signal], { reach, range: signal.range }) };
  });
  return withColumns(rows, columns);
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
export function withListedColumns(rows: Rows, names: Value, fill: Value | undefined): Rows {
  const isFixed = itemsOf(names)?.every(isPlain) ?? (names.kind === 'opaque' && !dependsOnRows(signalOf(names).reach));
  return isFixed ? unlessAbsent(rows, (held) => Object.is(held, fill ? numberOf(fill) : NaN)) : rows;
}

/** The table as an output or a statistic of each row sees it. Both pass over a blank column and a missing one alike. */
export function seenAcrossColumns(rows: Rows, statistic = ''): Rows {
  const passesOverZeros = (signal: Signal): boolean =>
    statistic === 'sum' || statistic === 'any' || (statistic === 'max' && rangeOf(signal).negative === 'never');
  return unlessAbsent(rows, (held, signal) => Number.isNaN(held) || (held === 0 && passesOverZeros(signal)));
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
  const { name, signal } = spreadColumn(
    call,
    gapless(wholeSignal({ columns: encoded }).reach, { range: COUNT }),
    constant(0),
    hasEveryValue,
  );
  // Which column comes first differs by run, and listing the columns does not bring it back.
  const dummies = {
    name,
    signal: gapless(signal.reach, { ifAbsent: dropsFirst ? undefined : signal.ifAbsent, range: COUNT }),
  };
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
