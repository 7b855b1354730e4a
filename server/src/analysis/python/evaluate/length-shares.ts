// A number that grows with a table's length, such as `min(len(x) // 4, 50)`. As with the length, every run is asked for
// enough rows to settle it.
import { isComparison, onNumbers, type Operator } from '../../domain/fold';
import type { Meaning } from '../../domain/meaning';
import { byName, words } from '../../domain/names';
import { constant, numberOf, TRUE } from '../../domain/plain';
import { NO_REACH } from '../../domain/reach';
import { combine } from '../../domain/signal';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf, tablesIn } from '../../machine/dependence';
import { opaque, type Value } from '../../machine/values';
import { itemOf } from '../../operations/loops/row-access';
import { lengthOfRows } from '../../operations/statistics/whole-run';
import { viewOf } from '../../operations/tables/sharing';
import { applyOperator } from './operators';

type Share = Extract<Meaning, { kind: 'share' }>;

/** More rows than any run reads. */
const ENOUGH = 2 ** 32;

/** Takes a limit just below a whole number, so that the number itself is above it. */
const HAIR = 1e-9;

const RISING = byName<(...numbers: number[]) => number>({
  'builtins.int math.trunc': Math.trunc,
  'builtins.float': Number,
  'math.floor numpy.floor': Math.floor,
  'math.ceil numpy.ceil': Math.ceil,
  'builtins.min numpy.minimum': Math.min,
  'builtins.max numpy.maximum': Math.max,
});

const INDEXERS = words('iloc iat');

function shareOf(value: Value | undefined): Share | undefined {
  const meaning = value?.kind === 'opaque' && value.dimensions === 0 ? signalOf(value).meaning : undefined;
  return meaning?.kind === 'share' ? meaning : undefined;
}

function changed(value: Value, { timeline, at }: Share, change: (number: number) => number): Value {
  const meaning = { kind: 'share', timeline, at: (rows: number) => change(at(rows)) } as const;
  return { ...opaque(combine([signalOf(value)], { meaning })), dimensions: 0 };
}

/** The number that it stops at, if it does. */
function capOf(share: Share | undefined): number | undefined {
  return share && share.at(ENOUGH) === share.at(2 * ENOUGH) ? share.at(ENOUGH) : undefined;
}

/** Asks for the rows that put it on the same side of a limit as any more would. Returns whether a run is sure to have them. */
function settles(context: Context, site: Site, { timeline, at }: Share, limit: number): boolean {
  const sideAt = (rows: number): number => Math.sign(at(rows) - limit);
  let [few, enough] = [-1, ENOUGH];
  while (enough - few > 1) {
    const rows = Math.floor((few + enough) / 2);
    if (sideAt(rows) === sideAt(ENOUGH)) enough = rows;
    else few = rows;
  }
  return numberOf(applyOperator(context, site, '>=', lengthOfRows(context, site, timeline), constant(enough))) === 1;
}

/** Its cap, for a use that needs the number itself. Any other value stays as it is. */
export function atCap(context: Context, site: Site, value: Value): Value {
  const share = shareOf(value);
  const cap = capOf(share);
  return share && cap !== undefined && settles(context, site, share, cap) ? constant(cap) : value;
}

export function onShares(context: Context, site: Site, operator: Operator, a: Value, b: Value): Value | undefined {
  const isFlipped = numberOf(a) !== undefined;
  const [own, number = NaN] = isFlipped ? [b, numberOf(a)] : [a, numberOf(b)];
  const isLength = own.kind === 'count' && own.of === 'length';
  const share: Share | undefined = isLength
    ? { kind: 'share', timeline: own.timeline, at: (rows) => rows + own.offset }
    : shareOf(own);
  if (share && Number.isFinite(number)) {
    const apply = (value: number): number =>
      isFlipped ? onNumbers(operator, number, value) : onNumbers(operator, value, number);
    const scales = number > 0 && (operator === '*' || (!isFlipped && (operator === '/' || operator === '//')));
    if (scales || operator === '+' || (operator === '-' && !isFlipped)) return changed(own, share, apply);
    // With `>=`, the limit itself is already on the far side.
    const isIncluded = operator === (isFlipped ? '<=' : '>=') || operator === (isFlipped ? '>' : '<');
    if (isComparison(operator) && settles(context, site, share, isIncluded ? number - HAIR : number))
      return constant(apply(share.at(ENOUGH)) === 1);
  }
  const [left, right] = [atCap(context, site, a), atCap(context, site, b)];
  return left === a && right === b ? undefined : applyOperator(context, site, operator, left, right);
}

/** `int()`, `min()` and the like of one share and constants. */
export function callOnShare(callee: Value, args: readonly Value[]): Value | undefined {
  const action = callee.kind === 'library' ? RISING.get(callee.path) : undefined;
  const own = action && args.find(shareOf);
  const share = shareOf(own);
  const others = args.filter((value) => value !== own).map((value) => numberOf(value) ?? NaN);
  return action && own && share && others.every(Number.isFinite)
    ? changed(own, share, (number) => action(number, ...others))
    : undefined;
}

/** A warm-up of `x[:n]`, and the rest in `x[n:]`, take no more rows than the cap, however few a run has. */
export function readUpToCap(
  context: Context,
  site: Site,
  owner: Value,
  key: Value,
  read: (key: Value) => Value,
): Value | undefined {
  const isCapped = (bound: Value | undefined): bound is Value => capOf(shareOf(bound)) !== undefined;
  const capped = (key.kind === 'slice' ? [key.start, key.stop] : [key]).filter(isCapped);
  const [only] = capped;
  const share = shareOf(only);
  if (!only || !share) return undefined;
  const withBounds = (fix: (bound: Value) => Value): Value =>
    key.kind === 'slice' ? { ...key, start: key.start && fix(key.start), stop: key.stop && fix(key.stop) } : fix(key);
  const [table] =
    owner.kind === 'table' || (owner.kind === 'native' && INDEXERS.has(owner.name)) ? tablesIn([owner]) : [];
  const isFromTop = share.at(ENOUGH) >= 0 && settles(context, site, share, -HAIR);
  // A shorter warm-up may end among the blanks that a window leaves at the top.
  const isFull = table && !signalOf(table).gaps.atEdge;
  if (!isFull || !isFromTop || capped.length > 1 || (key.kind === 'slice' && key.step)) {
    const isSettled = !capped.some((bound) => isCapped(atCap(context, site, bound)));
    return isSettled ? read(withBounds((bound) => atCap(context, site, bound))) : undefined;
  }
  if (key.kind !== 'slice')
    return itemOf(context, table, table.cell.value, opaque(combine([signalOf(owner), signalOf(key)])));
  const result = read(withBounds((bound) => (bound === only ? constant(share.at(ENOUGH)) : bound)));
  if (result.kind !== 'table') return opaque(combine([signalOf(result), signalOf(key)]));
  // These can be paired by position only with rows that the same number has cut.
  const rows = result.cell.value;
  const { id, edges } = rows.timeline;
  const isClearOfCut = signalOf(only).restated({ meaning: { kind: 'uniform', value: TRUE } });
  const timeline = rows.timeline.subset(id.subset(isClearOfCut), NO_REACH, (spacing) => spacing, {
    front: edges.front,
    back: edges.back,
  });
  return viewOf(context, result, { ...rows, timeline });
}
