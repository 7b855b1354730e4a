import { numberOf } from '../../domain/plain';
import { ANY, rangeOf, rangeOfOptions } from '../../domain/range';
import type { Rows } from '../../domain/rows';
import { oneOf, type Signal } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { rowsOf, tablesIn } from '../../machine/dependence';
import { itemsOf, type Value } from '../../machine/values';
import { ofDistances } from '../../operations/loops/nearest-row';
import { acrossEachRow, rowwise } from '../../operations/pairing/alignment';
import { isAcross, reduce, throughout } from '../../operations/statistics/reducing';
import { ofChunk, summarise } from '../../operations/statistics/whole-run';
import { asArray, unlabelled } from '../../operations/values/conversions';
import type { FunctionModel } from '../family';

/** A function that makes one number of the argument called `a`, or one for each of its rows. */
export const reducing: FunctionModel = (call) => {
  const values = call.required('a');
  const rows = rowsOf(values);
  if (rows) return reduce(call, rows, isAcross(call, rows));
  const nearest = call.name === 'argmin' ? ofDistances(call, values) : undefined;
  if (nearest) return nearest;
  const items = itemsOf(values);
  const isDown = numberOf(call.value('axis')) === 0;
  const others = call.unread();
  if (tablesIn([values, ...others]).length === 0) return summarise(call, others, values);
  if (!items || !isDown || tablesIn(others).length > 0)
    return call.refuse(`windowlint cannot follow ${call.name}() over several whole tables.`);
  const columns = asColumns(call, items);
  return columns.kind === 'rows' ? reduce(call, columns, true) : columns;
};

/** Arrays side by side, as one. */
export function asColumns(call: Call, items: readonly Value[]): Value | Rows {
  const arrays = items.map((item) => unlabelled(call, item));
  const either = (signals: Signal[]): Signal =>
    oneOf(signals, { range: rangeOfOptions([ANY, ...signals.map(rangeOf)]) });
  return asArray(rowwise(call.context, call.site, arrays, either));
}

/** A function of the argument called `a`, in whose result any value may depend on any row. */
export const wholeTable: FunctionModel = (call) => {
  const values = call.required('a');
  const rows = rowsOf(values);
  if (rows && isAcross(call, rows)) return acrossEachRow(call, rows);
  return rows ? throughout(call, rows) : ofChunk(call, values);
};
