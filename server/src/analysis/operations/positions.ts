import { unknown } from '../domain/obstacles';
import { positionLabels, single, type Rows } from '../domain/rows';
import type { Signal } from '../domain/signal';
import type { Call } from '../machine/call';
import { rowsOf } from '../machine/dependence';
import type { Value } from '../machine/values';
import { filtered } from './selecting';
import type { Access } from './subscripts';
import { unknownResult } from './unknown';
import { lengthOfRows } from './whole-run';

const NAME = 'positions';

export function positionsOf({ context, site }: Call, rows: Rows, test: Signal): Value {
  const mask = single(rows, 'array', test);
  const source = context.table(mask);
  return {
    kind: 'native',
    name: NAME,
    source,
    setItem: (key, value, { span }) => {
      const edited = unknownResult(context, unknown(span, 'An edit to positions is not modelled.'), [
        source,
        key,
        value,
      ]);
      context.store.write(source.cell, rowsOf(edited) ?? mask);
    },
    length: () => lengthOfRows(context, site, filtered(context, mask, test).timeline),
  };
}

/** The mask that a key stands for, if it holds positions and pandas takes them as such. */
export function asMask(rows: Rows, key: Value, access: Access): Value {
  if (key.kind !== 'native' || key.name !== NAME) return key;
  const hasNoLabels = rows.form === 'array' || rows.form === 'index';
  const arePositions = access === 'position' || hasNoLabels || rows.labels === positionLabels(rows.timeline);
  return (arePositions ? key.source : undefined) ?? key;
}
