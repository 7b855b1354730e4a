import { DATA_GAPS, POSSIBLE_GAPS } from '../../domain/gaps';
import { unknown } from '../../domain/obstacles';
import { dependsOnRows, NO_REACH, OWN_ROW, union, withoutObstacles, type Reach } from '../../domain/reach';
import { RowSet } from '../../domain/row-set';
import type { Rows } from '../../domain/rows';
import { Signal } from '../../domain/signal';
import { hasSameTrim, IN_ORDER, Timeline } from '../../domain/timeline';
import { NotUnderstood, type Site } from '../../machine/call';
import { asValue, type Context } from '../../machine/context';
import { partsOf, signalOf, tablesIn } from '../../machine/dependence';
import { isImmutable, opaque, tuple, withBuffer, type Opaque, type Value } from '../../machine/values';
import { SIDES, type Obstacle } from '../../result';
import { hasNoStamps, presumedRows } from '../pairing/unsure-pairing';
import { viewOf } from '../tables/sharing';
import { holdsLabels } from '../tables/subscripts';

/** The result of an operation that is not understood: if any table went in, a table with rows of its own. */
export function unknownResult(context: Context, obstacle: Obstacle, operands: readonly Value[]): Value {
  const result = unknownCopy(context, obstacle, operands);
  // It may be any part of them, unless the author has said what it is.
  const shared = context.isDeclared
    ? []
    : [...partsOf(...operands)].filter((part) => !isImmutable(part) && part.kind !== 'native');
  return shared.reduce((view, operand) => viewOf(context, operand, view), withBuffer(context.store, result));
}

/** The same, where it is known to share no memory with its operands. */
export function unknownCopy(context: Context, obstacle: Obstacle, operands: readonly Value[]): Value {
  // An operation that is not understood may well use a length or a position soundly.
  let reach = withoutObstacles(signalOf(tuple(operands)).reach, (other) => context.countObstacles.has(other));
  const tables = tablesIn(operands).map(({ cell }) => cell.value);
  if (tables.length === 0) return opaque(Signal.of({ reach: context.obstruct(reach, obstacle), gaps: DATA_GAPS }));

  // An unknown object that the data has not touched needs no report, or declaration, of its own.
  const objects = [...partsOf(...operands)].filter((part) => part.kind === 'opaque').map(({ signal }) => signal.reach);
  const superseded = objects.filter((object) => !dependsOnRows(object)).flatMap(({ history }) => history.obstacles);
  reach = withoutObstacles(reach, (other) => other.cause === 'unknown-window' && superseded.includes(other));
  const rows = unsureRows(context.obstruct(union(reach, OWN_ROW), obstacle));
  return context.table({ ...rows, timeline: madeFrom(tables, rows.timeline) });
}

/** A declaration gives the reach and no more, so the rows are taken to keep their zone, their order and their holes. */
function madeFrom(tables: readonly Rows[], unsure: Timeline): Timeline {
  const given = tables.map(({ timeline }) => timeline);
  const presumed = given.flatMap(presumedRows);
  const timelines = presumed.filter(
    (one, at) => presumed.findLastIndex((other) => other.id === one.id && hasSameTrim(one, other)) === at,
  );
  const areBare = tables.every((rows) => hasNoStamps(rows) || (rows.form === 'array' && !holdsLabels(rows)));
  const zones = given.flatMap(({ zone }) => zone ?? []);
  const descending = given.some((timeline) => timeline.descending);
  const result = unsure.restated({
    spacing: { ...unsure.spacing, madeFrom: { timelines, areBare } },
    zone: zones.find(({ clockChange }) => clockChange > 0) ?? zones[0],
    edges: { ...unsure.edges, mayBeEmpty: given.some(({ edges }) => edges.mayBeEmpty) },
    order: { ...IN_ORDER, descending },
  });
  const isOutOfOrder = given.some((timeline) => timeline.order.isShuffled || timeline.descending !== descending);
  // Until the call is declared, a second report on the order would only repeat the first.
  const isDeclared = SIDES.some((side) => unsure.existence[side].obstacles.length === 0);
  return isOutOfOrder && isDeclared ? result.shuffled() : result;
}

export function unsureRows(reach: Reach, id = RowSet.fresh()): Rows {
  return {
    kind: 'rows',
    form: 'frame',
    labels: 'time',
    columns: [{ name: {}, signal: Signal.of({ reach, gaps: DATA_GAPS }) }],
    timeline: Timeline.fresh(
      id,
      { grid: undefined, minGap: 0, maxGap: Infinity, cause: 'unsure', clockChange: 0 },
      reach,
    ),
  };
}

/** Runs a model, and gives an unknown result if it refuses. */
export function orUnknown(context: Context, operands: readonly Value[], model: () => Value | Rows): Value {
  try {
    return asValue(context, model());
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    return unknownResult(context, error.obstacle, operands);
  }
}

export function refuse({ span }: Site, reason: string, advice?: string): never {
  throw new NotUnderstood(unknown(span, reason, advice));
}

/** A value from outside the data, such as a setting read from a file. It may be NaN. */
export const SETTING: Opaque = { ...opaque(Signal.of({ reach: NO_REACH, gaps: POSSIBLE_GAPS })), dimensions: 0 };
