// A matrix with a window in each row, which numpy code builds from strides or from positions.
import { single, wholeSignal, type Rows } from '../../domain/rows';
import { combine } from '../../domain/signal';
import { rowsTrimmed } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Step } from '../../result';
import { trimmed } from './trimming';
import { overRows } from './windows';

/** One row for each run of this many. `spare` is how many it leaves out at each end. */
export function slidingWindows(
  context: Context,
  rows: Rows,
  size: number,
  step: Step,
  spare = { front: 0, back: 0 },
): Rows {
  const windows = single(
    rows,
    'array',
    combine([overRows(context, rows.timeline, wholeSignal(rows), 1 - size, 0, step)]),
  );
  return {
    ...trimmed(context, windows, size - 1 + spare.front, spare.back, step),
    isTwoDimensional: true,
    isWide: true,
  };
}

/** The rows that a key of consecutive positions picks, if they are all there. */
export function gatheredBy(context: Context, { span }: Site, rows: Rows, key: Rows | undefined): Rows | undefined {
  const meaning = key && wholeSignal(key).meaning;
  if (key === undefined || meaning?.kind !== 'position' || key.timeline.descending || key.timeline.order.isShuffled)
    return undefined;
  const { among, offset, width } = meaning;
  const front = key.timeline.edges.front + offset;
  const back = rowsTrimmed(key.timeline) - rowsTrimmed(rows.timeline) - ((width ?? 1) - 1) - front;
  if (among !== rows.timeline.id || among !== key.timeline.id || front < 0 || back < 0) return undefined;
  const label = 'The subscript';
  if (width === undefined)
    return key.isTwoDimensional
      ? undefined
      : trimmed(context, rows, front, back, {
          span,
          label,
          effect: 'leaves out rows at the edge of what the run reads',
        });
  return slidingWindows(
    context,
    rows,
    width,
    { span, label, effect: `covers the ${width} rows up to each one` },
    { front, back },
  );
}
