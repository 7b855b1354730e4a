import { dependsOnRows, OWN_ROW, union } from '../../domain/reach';
import { mapSignals, type Rows } from '../../domain/rows';
import { Timeline } from '../../domain/timeline';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { isImmutable, itemsOf, type Value } from '../../machine/values';
import type { Step } from '../../result';
import { requireRows } from '../trouble/length-guards';
import { WITH_PADDING } from './edges';
import { rowsWindow } from './windows';

/** The table less this many rows at each end. A negative count pads it. */
export function trimmed(context: Context, rows: Rows, front: number, back: number, step: Step): Rows {
  const { timeline } = rows;
  // Padding that is cut off again costs nothing.
  const lost = (cut: number, before: number): number => Math.max(0, Math.max(0, before + cut) - Math.max(0, before));
  const window = rowsWindow(timeline, -lost(front, timeline.edges.front), lost(back, timeline.edges.back), step);
  const isCut = window.history !== 0 || window.future !== 0;
  // Whatever a later step puts in the place of those rows is made up.
  const existence = isCut ? union(context.extend(timeline.existence, window, step), WITH_PADDING) : timeline.existence;
  const edges = { ...timeline.edges, front: timeline.edges.front + front, back: timeline.edges.back + back };
  // A padded row exists whatever was read, so it is the values that now need what the rows did.
  const padded =
    front >= 0 && back >= 0 ? rows : mapSignals(rows, (signal) => signal.needing(union(existence, WITH_PADDING)));
  return { ...padded, timeline: timeline.restated(isCut ? { edges, existence } : { edges }) };
}

/** A slice such as `[3:6]` has fewer rows in a shorter run. */
export function requireWhole(context: Context, { span }: Site, timeline: Timeline, label: string): void {
  const { fixedLength = 0, front } = timeline.edges;
  if (fixedLength + front > 1)
    requireRows(context, span, timeline.restated({ existence: OWN_ROW }), fixedLength + front, label);
}

/** How many rows this adds when joined to the end of an array. They fill only the edge, so their values do not matter. */
export function paddingOf(call: Call, value: Value | undefined): number {
  if (value === undefined) return 0;
  const { meaning, reach, term } = signalOf(value);
  if (value.kind === 'table') {
    const { timeline } = value.cell.value;
    const rows =
      timeline.edges.fixedLength ?? call.refuse(`windowlint cannot follow ${call.name}() of two tables end to end.`);
    requireWhole(call.context, call.site, timeline, `${call.name}()`);
    return rows;
  }
  const isOne = isImmutable(value) || (dependsOnRows(reach) && term?.op !== 'list');
  const rows = itemsOf(value)?.length ?? (meaning?.kind === 'vector' ? meaning.length : isOne ? 1 : undefined);
  return rows ?? call.refuse(`windowlint cannot work out how many rows ${call.name}() adds.`);
}
