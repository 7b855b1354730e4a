import { NotUnderstood, type Site } from '../call';
import type { Context } from '../context';
import { partsOf, signalOf, tablesIn } from '../domain/dependence';
import { unknown } from '../domain/obstacles';
import { dependsOnRows, NO_REACH, OWN_ROW, union, withoutObstacles } from '../domain/reach';
import type { Rows } from '../domain/rows';
import { DATA_GAPS } from '../domain/signal';
import { UNTRIMMED } from '../domain/timeline';
import { opaque, tuple, type Value } from '../domain/values';
import type { Obstacle } from '../result';
import { asValue } from './family';

/** The result of an operation that is not understood: if any table went in, a table with rows of its own. */
export function unknownResult(context: Context, obstacle: Obstacle, operands: readonly Value[]): Value {
  context.lastRefusal = obstacle;
  // An operation that is not understood may well use a length or a position soundly.
  let reach = withoutObstacles(signalOf(tuple(operands)).reach, (other) => context.countObstacles.has(other));
  const [table] = tablesIn(operands);
  if (table === undefined) return opaque({ reach: context.obstruct(reach, obstacle), gaps: DATA_GAPS });

  // An unknown object that the data has not touched needs no report, or declaration, of its own.
  const objects = [...partsOf(...operands)].filter((part) => part.kind === 'opaque').map(({ signal }) => signal.reach);
  const superseded = objects.filter((object) => !dependsOnRows(object)).flatMap(({ history }) => history.obstacles);
  reach = withoutObstacles(reach, (other) => other.cause === 'unknown-window' && superseded.includes(other));
  return context.table(unsureRows(context, context.obstruct(union(reach, OWN_ROW), obstacle)));
}

export function unsureRows(context: Context, reach: Rows['timeline']['existence']): Rows {
  return {
    kind: 'rows',
    form: 'frame',
    labels: 'time',
    columns: [{ name: {}, signal: { reach, gaps: DATA_GAPS } }],
    timeline: {
      key: `unsure${context.store.tick()}`,
      grid: undefined,
      minGap: 0,
      maxGap: Infinity,
      spacing: 'unsure',
      clockChange: 0,
      existence: reach,
      mayBeEmpty: false,
      descending: false,
      trim: UNTRIMMED,
    },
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

/** A value from outside the data, such as a setting read from a file. */
export const SETTING = opaque({ reach: NO_REACH, gaps: { kind: 'none' } });
