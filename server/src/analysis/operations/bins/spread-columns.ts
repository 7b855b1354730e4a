// `get_dummies`, `unstack` and `pivot_table` make a column for each value of a key, but only for those that a run reads.
import type { Bins } from '../../domain/bins';
import { DATA_GAPS } from '../../domain/gaps';
import { dataDependent, DECLARE } from '../../domain/obstacles';
import { constant, numberOf } from '../../domain/plain';
import { rangeOf, rangeOfOptions } from '../../domain/range';
import { dependsOnRows, NO_REACH, obstaclesOf, union, unionOf, withoutObstacles } from '../../domain/reach';
import { isExactName, withColumns, type Column, type ColumnName, type Rows } from '../../domain/rows';
import { combine, gapless, isBlankIfEmpty, Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import type { Call } from '../../machine/call';
import { signalOf } from '../../machine/dependence';
import { describe } from '../../machine/describe';
import { isPlain, itemsOf, type Value } from '../../machine/values';
import { requireRows } from '../trouble/length-guards';

/** All the new columns as one. It needs to know which of them a run has, until a step shows that that does not matter. */
export function spreadColumn(call: Call, signal: Signal, fill: Value | undefined, hasEveryValue: boolean): Column {
  const ifEmpty = !fill && isBlankIfEmpty(signal) ? 'blank' : undefined;
  if (hasEveryValue) return { name: {}, signal: Signal.of({ reach: signal.reach, gaps: DATA_GAPS, ifEmpty }) };
  const reason = `${call.name}() makes a column only for a value that the run reads, so a run without that value lacks the column.`;
  const advice = `List the columns straight after it, with reindex(columns=[…]${fill ? `, fill_value=${describe(fill)}` : ''}), or ${DECLARE}.`;
  const presence = call.context.obstruct(NO_REACH, dataDependent(call.site.span, reason, advice));
  const range = rangeOfOptions([rangeOf(signal), rangeOf(signalOf(fill ?? constant(NaN)))]);
  const facts = { gaps: fill ? signal.gaps : DATA_GAPS, ifAbsent: fill ? numberOf(fill) : NaN, range };
  return { name: { presence }, signal: Signal.of({ reach: union(signal.reach, presence), ifEmpty, ...facts }) };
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

/** Whether every bin holds every value of a key, as a day does the hours. If so, every run is made to read them all. */
export function fillsEachBin(call: Call, { meaning }: Signal, timeline: Timeline, bins: Bins | undefined): boolean {
  const step = regularStep(timeline);
  if (meaning?.kind !== 'clock' || !meaning.at || !step || !bins || timeline.edges.isDated) return false;
  const fills = meaning.period <= bins.shortest && meaning.period % step === 0 && !meaning.zone?.clockChange;
  if (fills) requireRows(call.context, call.site.span, timeline, meaning.period / step, call.label());
  return fills;
}

/** pandas 3 leaves out the categories that no row has, unless it is told not to. */
export function keepsEveryCategory(call: Call): boolean {
  return !(call.flag('observed') ?? call.context.versions.includes(3));
}

/** The table once `reindex` has listed its columns. One that it adds is blank unless it is given a value. */
export function withListedColumns(rows: Rows, names: Value, fill: Value | undefined): Rows {
  const isFixed = itemsOf(names)?.every(isPlain) ?? (names.kind === 'opaque' && !dependsOnRows(signalOf(names).reach));
  return isFixed ? unlessAbsent(rows, (held) => Object.is(held, fill ? numberOf(fill) : NaN)) : rows;
}

/** The table as an output or a statistic of each row sees it. Both pass over a blank column and a missing one alike. */
export function seenAcrossColumns(rows: Rows, statistic: string | undefined): Rows {
  if (statistic === undefined) return rows;
  const passesOverZeros = (signal: Signal): boolean =>
    statistic === 'sum' || statistic === 'any' || (statistic === 'max' && rangeOf(signal).negative === 'never');
  return unlessAbsent(rows, (held, signal) => Number.isNaN(held) || (held === 0 && passesOverZeros(signal)));
}
