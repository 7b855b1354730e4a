// A guard such as `if len(x1) < 12` takes the branch for enough rows, so every run must read that many.
import { counted } from '../text/count';
import type { Span } from '../text/span';
import type { Context } from './context';
import { extend, NO_REACH, obstaclesOf, OWN_ROW, union, type Reach } from './domain/reach';
import { rowsTrimmed, type Timeline } from './domain/timeline';
import { rowsWindow } from './models/windows';
import type { Step } from './result';

export interface LengthGuard {
  readonly step: Step;
  /** That of a value which depends on as many rows as the guard asks for. */
  readonly reach: Reach;
}

export function requireRows(context: Context, span: Span, timeline: Timeline, rows: number): void {
  const gaps = rows - 1 + Math.max(0, rowsTrimmed(timeline));
  if (gaps <= 0 || context.hasOneRow || timeline.spacing === 'unsure') return;
  const step = { span, label: 'The test of the length', effect: `asks for ${counted(rows, 'row')} in every run` };
  const inOrder = { ...(timeline.sorted ?? timeline), descending: false };
  context.requiredRows.push({
    step,
    reach: context.extend(timeline.existence, rowsWindow(inOrder, -gaps, 0, step), step),
  });
}

/** What a script of this reach needs on top. The rows may lie on either side of a stamp, so its windows often supply them. */
export function reachOfGuards(guards: readonly LengthGuard[], { history, future }: Reach): Reach {
  const ahead = Math.max(0, future.span);
  let added = NO_REACH;
  for (const { step, reach } of guards) {
    const span = reach.history.span + Math.max(0, reach.future.span);
    if (obstaclesOf(reach).length > 0) added = union(added, reach);
    else if (span > Math.max(0, history.span) + ahead)
      added = union(added, extend(OWN_ROW, { history: span - ahead, future: 0 }, step));
  }
  return added;
}
