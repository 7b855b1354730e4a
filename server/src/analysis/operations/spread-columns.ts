// `get_dummies`, `unstack` and `pivot_table` make a column for each value of a key, but only for those that a run reads.
import type { Bins } from '../domain/bins';
import { dataDependent, DECLARE } from '../domain/obstacles';
import { dependsOnRows, NO_REACH, union } from '../domain/reach';
import { wholeSignal, withColumns, type Column, type Rows } from '../domain/rows';
import { DATA_GAPS, gapless, mayBeBlank, type Signal } from '../domain/signal';
import { regularStep, type Timeline } from '../domain/timeline';
import { words, type FunctionModel } from '../library/family';
import { KEYWORD, type Call } from '../machine/call';
import { rowsOf, signalOf } from '../machine/dependence';
import { constant, isPlain, itemsOf, numberOf, textOf, type Value } from '../machine/values';
import { asPresent, hasSpreadColumns, heldIfAbsent, isSpread, NOT_KNOWN } from './absent-columns';

/** A column of zeros changes none of these, nor the next unless the other values are negative. */
const IGNORE_ZEROS = words('sum any');
const LARGEST = words('max idxmax');

/** All the new columns as one. A column that is missing is as good as a blank one, until its gaps are filled. */
export function spreadColumn(
  call: Call,
  { reach, gaps, range }: Signal,
  fill: Value | undefined,
  hasEveryValue: boolean,
): Column {
  if (hasEveryValue) return { name: {}, signal: { reach, gaps: DATA_GAPS } };
  const reason = `${call.name}() makes a column only for a value that the run reads, so a run without that value has none to fill.`;
  const advice = `List the columns with reindex(columns=[…], fill_value=0), and fill any gaps with the same, or ${DECLARE}.`;
  const presence = call.context.obstruct(NO_REACH, dataDependent(call.site.span, reason, advice));
  return {
    name: { presence, ifAbsent: fill && (numberOf(fill) ?? NOT_KNOWN) },
    signal: {
      reach: fill ? union(reach, presence) : reach,
      gaps: fill && gaps.kind !== 'data' ? gaps : { kind: 'data', presence },
      range: range?.mayBeNegative ? { mayBeZero: true, mayBeNegative: true } : undefined,
    },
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
export function withListedColumns(rows: Rows, names: Value, fill: Value | undefined): Rows {
  const isFixed = itemsOf(names)?.every(isPlain) ?? (names.kind === 'opaque' && !dependsOnRows(signalOf(names).reach));
  if (!isFixed) return rows;
  const added = fill ? numberOf(fill) : NaN;
  const columns = rows.columns.flatMap((column): Column | Column[] => {
    const { name, signal } = column;
    if (!isSpread(name)) return column;
    const held = heldIfAbsent(column);
    if (Number.isNaN(held) && Number.isNaN(added)) return asPresent(column, false);
    if (added === undefined || !(held === added || Number.isNaN(held))) return asNeeded(column);
    if (held === added && !mayBeBlank(signal)) return asPresent(column, true);
    const needed = { ...signal, reach: union(signal.reach, name.presence) };
    return (itemsOf(names)?.map((item) => textOf(item) ?? numberOf(item)) ?? [undefined]).map((guess) => ({
      name: { guess, presence: name.presence, ifAbsent: added, isListed: true },
      signal: needed,
    }));
  });
  return { ...rows, columns };
}

/** The table as an output or a statistic of each row sees it. Both pass over a blank column and a missing one alike. */
export function seenAcrossColumns(rows: Rows, statistic = ''): Rows {
  if (!hasSpreadColumns(rows)) return rows;
  const columns = rows.columns.map((column) => {
    const { name, signal } = column;
    if (!isSpread(name)) return column;
    const held = heldIfAbsent(column);
    const ignoresZeros = IGNORE_ZEROS.has(statistic) || (LARGEST.has(statistic) && !signal.range?.mayBeNegative);
    if (Number.isNaN(held) || (held === 0 && ignoresZeros)) return asPresent(column, ignoresZeros);
    return asNeeded(column);
  });
  return { ...rows, columns };
}

/** For what takes the columns as a block of numbers, whose width then differs from run to run. */
export function needingEveryColumn(rows: Rows): Rows {
  return withColumns(rows, rows.columns.map(asNeeded));
}

/** It matters whether the run has it. */
function asNeeded(column: Column): Column {
  const { name, signal } = column;
  if (!isSpread(name)) return column;
  return asPresent({ name, signal: { ...signal, reach: union(signal.reach, name.presence) } }, false);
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
    gapless(wholeSignal({ columns: encoded }).reach),
    constant(0),
    hasEveryValue,
  );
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
