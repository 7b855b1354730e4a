// A slice whose bounds move with the row that a loop, or a function given to `apply`, has come to.
import { fromStamp } from '../../domain/bins';
import { DATA_GAPS, eitherGaps, NO_GAPS, thinnedGaps, withEdge, type Gaps } from '../../domain/gaps';
import { unknown } from '../../domain/obstacles';
import { NONE, numberOf } from '../../domain/plain';
import { dependsOnRows, obstaclesOf, union, type Window } from '../../domain/reach';
import { fullReach, mapSignals, numberingOf, wholeSignal, type Rows } from '../../domain/rows';
import { combine, gapless, type Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { covers, type Timeline } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { opaque, tuple, type Opaque, type Slice, type Table, type Value } from '../../machine/values';
import type { SideName } from '../../result';
import { labelsOf } from '../rows/labels';
import { viewOf } from '../tables/sharing';
import type { Access } from '../tables/subscripts';
import { asStretch } from '../trouble/edge-errors';
import { unknownResult } from '../trouble/unknown';
import { WITH_PADDING } from '../windows/edges';
import { overWindow, rowsWindow, statedAsRows } from '../windows/windows';
import { openSlice, type Bound } from './open-slices';
import { asChunk, isTrueTime, rowsAhead, rowsLeft } from './row-access';

/** `[i - 7 : i + 1]` and `[stamp - hour : stamp]` are windows. Returns nothing if the slice is the same for every row. */
export function rowsAround(
  context: Context,
  site: Site,
  table: Table,
  rows: Rows,
  slice: Slice,
  access: Access,
): Value | undefined {
  const [{ loop }, { timeline }] = [context, rows];
  if (![slice.start, slice.stop].some((bound) => bound && moves(context, timeline, bound))) return undefined;
  const start = numberOf(slice.start) === 0 && access !== 'label' ? undefined : slice.start;
  const from = start && boundAt(context, rows, start, 'start');
  // A slice by label includes its stop.
  const to = slice.stop && boundAt(context, rows, slice.stop, access === 'label' ? 'last' : 'end');
  const unread = (): Value =>
    unknownRows(context, site, rows, slice, 'windowlint cannot work out the bounds of this slice.');
  if (slice.step) return unread();
  // A slice of an array is a view, so writing to it changes the array. On pandas 2, so is a slice of a Series or a frame.
  const isView = rows.form === 'array' ? !rows.isList : rows.form !== 'index' && context.versions.includes(2);
  const viewed = isView ? table : NONE;
  if (to && start === undefined) return openSlice(context, site, rows, to, viewed);

  const step = { span: site.span, label: 'The slice', effect: 'covers a stretch of time around each row' };
  const over = (window: Window, gaps: Gaps, count: number, fewest: () => number, effect = step.effect): Opaque => {
    const own = asStretch(context, { ...step, effect }, timeline, count, fewest);
    const picked = mapSignals(rows, (signal) =>
      overWindow(context, timeline, signal, window, own).needing(WITH_PADDING, {
        gaps: eitherGaps(thinnedGaps(signal.gaps), gaps),
      }),
    );
    const labels = rows.form !== 'array' && numberingOf(rows) ? labelsOf(context, site, rows) : undefined;
    const numbering = labels?.needing(wholeSignal(picked).reach, {
      meaning: undefined,
      linear: labels.linear && { ...labels.linear, local: union(labels.linear.local, wholeSignal(picked).reach) },
    });
    return viewOf(context, viewed, { ...asChunk(picked), fewestRows: fewest(), numbering });
  };
  if (from?.kind === 'time' && to?.kind === 'time') {
    const window = { history: -Math.min(from.earliest, to.earliest), future: Math.max(from.latest, to.latest) };
    const [above, below] = timeline.descending ? [window.future, window.history] : [window.history, window.future];
    const isClear = (below >= 0 || loop?.lacks('front', 1) === 0) && (above >= 0 || loop?.lacks('back', 1) === 0);
    const gaps = withEdge(gapsIfEmpty(context, timeline, window), isClear ? undefined : 'some runs');
    const gap = regularStep(timeline);
    if (!gap) return over(window, gaps, Infinity, () => Number(isClear));
    const spread = { first: Math.ceil(-above / gap), last: Math.floor(below / gap) };
    return over(window, gaps, spread.last - spread.first + 1, () => rowsLeft(context, timeline, spread));
  }
  if (from?.kind !== 'row' || to?.kind !== 'row' || to.ahead < from.ahead - 1) return unread();
  const window = rowsWindow(timeline, from.ahead, Math.max(from.ahead, to.ahead), step);
  const [spread, count] = [{ first: from.ahead, last: to.ahead }, to.ahead - from.ahead + 1];
  // Python counts a start that falls before the first row from the other end.
  const fewest = (): number =>
    loop?.overshoots('front', -from.ahead, timeline) ? 0 : rowsLeft(context, timeline, spread);
  const gaps = withEdge(NO_GAPS, loop && fewest() === 0 ? 'some runs' : undefined);
  return over(statedAsRows(context, timeline, window), gaps, count, fewest, `covers ${count} rows`);
}

/** Most statistics of no rows are NaN. */
function gapsIfEmpty(context: Context, timeline: Timeline, { history, future }: Record<SideName, number>): Gaps {
  if (timeline.edges.mayBeEmpty || timeline.edges.isDated) return DATA_GAPS;
  const holdsOwnRow = history >= 0 && future >= 0 && covers(timeline, context.loop?.timeline ?? context.input);
  return holdsOwnRow || history + future >= timeline.spacing.maxGap ? NO_GAPS : DATA_GAPS;
}

/**
 * Some rows that a loop picks in a way that is not understood. They are not made a table, of which a `mean()` would
 * cover the whole run whatever the author declares.
 */
export function unknownRows(context: Context, site: Site, rows: Rows, key: Value, reason: string): Opaque {
  const obstacle = unknown(site.span, reason);
  const picked = (signal: Signal): Signal => signalOf(unknownResult(context, obstacle, [opaque(signal)]));
  const choice = picked(signalOf(tuple([key])));
  return asChunk(mapSignals(rows, (signal) => combine([picked(gapless(fullReach(rows.timeline, signal))), choice])));
}

function moves({ loop }: Context, timeline: Timeline, bound: Value): boolean {
  if (bound.kind === 'count') return loop !== undefined && bound.of === 'position';
  if (bound.kind !== 'opaque' || bound.negativeOf) return false;
  const { meaning, reach } = bound.signal;
  if (meaning?.kind === 'stamp' || meaning?.kind === 'bin') return loop !== undefined || !timeline.group;
  if (meaning?.kind === 'edge-stamp' || !dependsOnRows(reach)) return false;
  // Outside a loop, only a function that pandas calls for each row or window sees a value with a finite reach.
  return loop !== undefined || (obstaclesOf(reach).length === 0 && !timeline.group);
}

function boundAt(context: Context, rows: Rows, bound: Value, role: 'start' | 'last' | 'end'): Bound | undefined {
  if (bound.kind === 'count') {
    const ahead = rowsAhead(context, rows.timeline, bound);
    return ahead === undefined ? undefined : { kind: 'row', ahead: role === 'end' ? ahead - 1 : ahead };
  }
  const { meaning } = signalOf(bound);
  if (rows.labels !== 'time' || rows.timeline.order.isShuffled || !isTrueTime(meaning)) return undefined;
  if (meaning.kind === 'stamp') return { kind: 'time', earliest: meaning.earliest, latest: meaning.latest };
  // As the later bound, text such as '2026-03' would take in the whole of its period.
  if (role !== 'start' || rows.timeline.descending || meaning.isText || meaning.bins.drift) return undefined;
  const { history, future } = fromStamp(meaning.bins, 0, 0);
  return { kind: 'time', earliest: -future, latest: history };
}
