// The positions of the rows that pass a test. They stand for a mask, so long as they are only moved, bounded and used as keys.
import { asCount } from '../../domain/counts';
import type { Operator } from '../../domain/fold';
import { unknown } from '../../domain/obstacles';
import { numberOf } from '../../domain/plain';
import { isNumberedInTurn, single, wholeSignal, type Rows } from '../../domain/rows';
import type { Signal } from '../../domain/signal';
import { rowsTrimmed } from '../../domain/timeline';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import { method, tuple, type Native, type Table, type Value } from '../../machine/values';
import type { Step } from '../../result';
import { lengthOfRows } from '../statistics/whole-run';
import type { Access } from '../tables/subscripts';
import { refuse, unknownResult } from '../trouble/unknown';
import { trimmed } from '../windows/trimming';
import { filtered } from './selecting';

const NAME = 'positions';

interface Positions extends Native {
  /** The mask. */
  readonly source: Table;
  /** The position that its first row stands for. */
  readonly first: number;
}

/** A test of positions, such as `hits < len(y) - 1`, which leaves out those of some rows at each end. */
interface Bounds extends Native {
  readonly source: Positions;
  readonly front: number;
  readonly back: number;
}

function arePositions(value: Value): value is Positions {
  return value.kind === 'native' && value.name === NAME;
}

function areBounds(value: Value, of: Positions): value is Bounds {
  return value.kind === 'native' && value.name === 'bounds' && value.source === of;
}

export function positionsOf({ context, site }: Call, rows: Rows, test: Signal): Value {
  return positions(context, site, single(rows, 'array', test), 0);
}

function positions(context: Context, site: Site, mask: Rows, first: number): Positions {
  const source = context.table(mask);
  const length = (): Value => {
    const count = lengthOfRows(context, site, filtered(context, mask, wholeSignal(mask)).timeline);
    return count.kind === 'count'
      ? { ...count, signal: asCount(count.signal, mask.timeline, wholeSignal(mask)) }
      : count;
  };
  const self: Positions = {
    kind: 'native',
    name: NAME,
    source,
    first,
    length,
    attribute: (name) =>
      name === 'size'
        ? length()
        : name === 'shape'
          ? tuple([length()])
          : /^(?:flatten|ravel)$/.test(name)
            ? method(name, source, () => self)
            : undefined,
    operate: (operator, other, at) => {
      const by = numberOf(other) ?? NaN;
      if (operator !== '+' && operator !== '-') return boundsOf(self, operator, other);
      return Number.isSafeInteger(by)
        ? positions(context, at, source.cell.value, operator === '+' ? first + by : first - by)
        : undefined;
    },
    item: (key, at) =>
      areBounds(key, self)
        ? positions(
            context,
            at,
            trimmed(context, source.cell.value, key.front, key.back, leavingOut(at)),
            first + key.front,
          )
        : undefined,
    setItem: (key, value, { span }) => {
      const edited = unknownResult(context, unknown(span, 'windowlint cannot follow an edit to positions.'), [
        source,
        key,
        value,
      ]);
      context.store.write(source.cell, rowsOf(edited) ?? mask);
    },
  };
  return self;
}

function leavingOut({ span }: Site): Step {
  return { span, label: 'The test', effect: 'leaves out rows at the edge of what the run reads' };
}

function boundsOf(of: Positions, operator: Operator, limit: Value): Bounds | undefined {
  const { timeline } = of.source.cell.value;
  const least = numberOf(limit) ?? NaN;
  if ((operator === '>' || operator === '>=') && Number.isSafeInteger(least))
    return bounds(of, Math.max(0, least + Number(operator === '>') - of.first), 0);
  const isLength = limit.kind === 'count' && limit.of === 'length' && limit.timeline.id === timeline.id;
  if (!isLength || (operator !== '<' && operator !== '<=')) return undefined;
  const end = limit.offset + Number(operator === '<=') - rowsTrimmed(limit.timeline);
  return bounds(of, 0, Math.max(0, of.first - rowsTrimmed(timeline) - end));
}

function bounds(source: Positions, front: number, back: number): Bounds {
  const operate: Native['operate'] = (operator, other) =>
    operator === '&' && areBounds(other, source)
      ? bounds(source, Math.max(front, other.front), Math.max(back, other.back))
      : undefined;
  return { kind: 'native', name: 'bounds', source, front, back, operate };
}

/** The mask that a key stands for, if it holds positions and pandas takes them as such. */
export function asMask(context: Context, site: Site, rows: Rows, key: Value, access: Access): Value {
  if (!arePositions(key)) return key;
  const hasNoLabels = rows.form === 'array' || rows.form === 'index';
  if (access !== 'position' && !hasNoLabels && !isNumberedInTurn(rows)) return key;
  const { source, first } = key;
  const { timeline } = source.cell.value;
  if (timeline.isUnsure || rows.timeline.isUnsure) return first === 0 ? source : key;
  const spare = rowsTrimmed(timeline) - rowsTrimmed(rows.timeline) - first;
  if (first < 0 || spare < 0)
    refuse(
      site,
      'These positions can lie outside the table, where Python raises or counts from the other end.',
      'Leave those out first, as with `p[(p >= 0) & (p < len(y))]`.',
    );
  return first === 0 && spare === 0
    ? source
    : context.table(trimmed(context, source.cell.value, -first, -spare, leavingOut(site)));
}
