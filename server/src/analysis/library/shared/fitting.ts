// What every fitted model has in common: what it learns from its data, and what it then makes of each row.
import { obstaclesOf } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { combine, type Signal } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { opaque, tuple, type Value } from '../../machine/values';
import { rowwise } from '../../operations/pairing/alignment';
import { statisticOf } from '../../operations/statistics/whole-run';
import { noteDoubt } from '../../operations/trouble/failures';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { unlabelled } from '../../operations/values/conversions';
import { raisesOnEdgeBlanks } from '../../operations/windows/edges';

/** All that a fit depends on: the rows of a window, of a group or of the whole run. */
export function learntFrom(call: Call, data: readonly Value[]): Signal {
  const { context, site } = call;
  const label = `${call.name}()`;
  noteDoubt(context, site, data);
  raisesOnEdgeBlanks(call, ...data);
  const all = combine([signalOf(tuple(data))]);
  const timelines = new Set(tablesIn(data).map(({ cell }) => cell.value.timeline));
  const fits = [...timelines].map((timeline) => {
    // A fit raises on no rows, and the first of a bin's may all be left out.
    if (timeline.group && timeline.id !== timeline.group.rows) raisesOnFewer(context, site.span, timeline, 2, label);
    return statisticOf(context, site, label, timeline, all);
  });
  return combine([all, ...fits]);
}

/** One result for each row of the input, from that row and from what was learnt. */
export function appliedToEachRow(call: Call, learnt: Signal, input: Value, isTwoDimensional: boolean): Value | Rows {
  noteDoubt(call.context, call.site, [input]);
  raisesOnEdgeBlanks(call, input);
  const given = rowsOf(input) ? unlabelled(call, input) : input;
  const result = rowwise(call.context, call.site, [given, opaque(learnt)], (signals) => combine(signals));
  // scikit-learn refuses an empty table. Where what was learnt has no number, that is the greater fault.
  if (rowsOf(given)?.timeline.edges.mayBeEmpty && obstaclesOf(learnt.reach).length === 0)
    call.refuse(`${call.name}() raises in a run where the filter leaves no rows.`, 'Call it before you filter.');
  return result.kind === 'rows'
    ? {
        ...result,
        isTwoDimensional,
        isWide: isTwoDimensional && (result.isWide === true || call.name === 'predict_proba'),
      }
    : result;
}
