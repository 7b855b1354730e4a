import type { Operator } from '../../domain/fold';
import { NO_GAPS } from '../../domain/gaps';
import { dataDependent, DECLARE } from '../../domain/obstacles';
import { constant } from '../../domain/plain';
import { obstaclesOf, OWN_ROW, union, withoutObstacles } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { gapless, Signal } from '../../domain/signal';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import type { Slice } from '../../machine/values';
import type { Obstacle } from '../../result';
import { conditionsOfSpacing, unevenRows } from '../windows/windows';

/**
 * A test of each stamp against the first or last one read, as when a script drops its own warm-up or its unfinished bin.
 * Far enough from that edge, the answer is always the same.
 */
export function againstEdge(
  context: Context,
  { span }: Site,
  operator: Operator,
  a: Signal,
  b: Signal,
): Signal | undefined {
  const isFlipped = a.meaning?.kind === 'edge-stamp';
  const [own, other] = isFlipped ? [b, a] : [a, b];
  const [stamp, edge] = [own.meaning, other.meaning];
  if (stamp?.kind !== 'stamp' || stamp.isWallClock || edge?.kind !== 'edge-stamp') return undefined;

  const { timeline, end } = edge;
  const step = {
    span,
    label: 'The test',
    effect: `sets apart the rows near the ${end === 'front' ? 'first' : 'last'} one that the run reads`,
  };
  const distance = end === 'front' ? edge.latest - stamp.earliest : stamp.latest - edge.earliest;
  const reach = distance + timeline.spacing.maxGap + timeline.spacing.clockChange;
  const side = Number.isFinite(reach) ? reach : unevenRows(timeline, step);
  const sides = end === 'front' ? { history: side, future: 0 } : { history: 0, future: side };
  const window = { ...sides, conditions: conditionsOfSpacing(timeline) };
  const isLater = (end === 'front') !== isFlipped;
  const holds = operator === '!=' || operator.includes(isLater ? '>' : '<');
  return Signal.of({
    reach: union(own.reach, context.window(timeline.existence, window, step)),
    gaps: NO_GAPS,
    meaning: { kind: 'uniform', value: constant(holds), exceptNear: holds ? undefined : { span, end } },
  });
}

/** A slice such as `[first_good : last_good]`, whose bounds the script has searched the data for. */
export function betweenFoundRows(context: Context, { span }: Site, rows: Rows, slice: Slice): Signal | undefined {
  const { reach } = signalOf(slice);
  const isAtEdge = [slice.start, slice.stop].some((bound) => bound && signalOf(bound).meaning?.kind === 'edge-stamp');
  const isSearch = (it: Obstacle): boolean => it.kind === 'unbounded';
  const searches = obstaclesOf(reach).filter((it) => isSearch(it) && !context.countObstacles.has(it));
  if (rows.labels !== 'time' || context.loop || isAtEdge || searches.length === 0) return undefined;
  const reason =
    'This slice starts or ends at a row that is looked for in the data, and that row can be any time away.';
  const obstacle = dataDependent(span, reason, `Pick the rows with a mask instead, or ${DECLARE}.`);
  return gapless(context.obstruct(union(withoutObstacles(reach, isSearch), OWN_ROW), obstacle));
}
