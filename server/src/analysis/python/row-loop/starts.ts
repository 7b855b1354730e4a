// Whether a value that a loop smooths starts about where it settles. Only then is the usual tolerance enough.
import { isOperator } from '../../domain/fold';
import { numberOf } from '../../domain/plain';
import { dependsOnRows, obstaclesOf } from '../../domain/reach';
import { wholeSignal, type Rows } from '../../domain/rows';
import { factorOf, mayBeBlank, type Signal } from '../../domain/signal';
import { haveSameValues } from '../../domain/term';
import { signalOf } from '../../machine/dependence';
import type { Value } from '../../machine/values';
import type { Obstacle } from '../../result';

const MAX_DEPTH = 4;

/** What a signal does not show: the column that a `values[0]` is from, what `level[0] = …` has put in one, and which are sums. */
const COLUMNS = new WeakMap<Obstacle, Signal>();
const SEEDS = new WeakMap<Signal, Signal>();
const SUMS = new WeakSet<Signal>();

export function noteTaken(rows: Rows | undefined, key: Value, item: Value): void {
  if (rows === undefined || item.kind !== 'opaque' || numberOf(key) === undefined) return;
  const column = wholeSignal(rows);
  for (const obstacle of obstaclesOf(item.signal.reach))
    if (!obstaclesOf(column.reach).includes(obstacle)) COLUMNS.set(obstacle, column);
}

export function noteResult(name: string, result: Value): void {
  if (result.kind === 'opaque' && name.endsWith('sum')) SUMS.add(result.signal);
}

export function noteSeed(before: Rows, after: Rows, value: Value): void {
  for (const [at, { signal }] of after.columns.entries())
    if (signal !== before.columns[at]?.signal) SEEDS.set(signal, signalOf(value));
}

export function seedOf(column: Signal): Signal | undefined {
  return SEEDS.get(column);
}

/** `next` is what a row makes of the old values, which are those that hold a marker. */
export function startsNear(
  start: Signal | undefined,
  next: Signal,
  isMarker: (obstacle: Obstacle) => boolean,
): boolean {
  const isMeanOf = (isReading: (signal: Signal) => boolean): boolean =>
    gainsOf(next, isReading, isMarker).some((gain) => Math.abs(gain - 1) < 1e-9);
  const isMean = isMeanOf(({ reach }) => dependsOnRows(reach));
  // The first row replaces a blank.
  if (start === undefined || !dependsOnRows(start.reach)) return isMean && (start === undefined || mayBeBlank(start));
  const { reach, term } = start;
  const obstacles = obstaclesOf(reach);
  if (obstacles.length > 0 && isOperator(term?.op ?? '')) return false;
  // A smoothed sum starts from a sum of the first rows, and a mean from another statistic of them.
  if (obstacles.some(({ cause }) => cause === 'whole-frame-statistic'))
    return SUMS.has(start) !== isMean && reach.history.obstacles.some((one) => !reach.future.obstacles.includes(one));
  const [column = start] = obstacles.flatMap((obstacle) => COLUMNS.get(obstacle) ?? []);
  return isMeanOf((signal) => haveSameValues(signal, column));
}

/** What the weights may add up to, in a sum of old values and a reading. */
function gainsOf(
  signal: Signal,
  isReading: (signal: Signal) => boolean,
  isMarker: (obstacle: Obstacle) => boolean,
  depth = MAX_DEPTH,
): number[] {
  const { op = '', operands: [left, right] = [] } = signal.term ?? {};
  const whole = (obstaclesOf(signal.reach).some(isMarker) ? !isOperator(op) : isReading(signal)) ? [1] : [];
  if (!left || !right || depth === 0) return whole;
  const [firsts = [], seconds = []] = [left, right].map((part) => gainsOf(part, isReading, isMarker, depth - 1));
  const [a, b] = [left, right].map(factorOf);
  if (op === '+' || op === '-')
    return [
      ...whole,
      ...firsts.flatMap((first) => seconds.map((second) => (op === '+' ? first + second : first - second))),
    ];
  if (op === '*' && a !== undefined) return [...whole, ...seconds.map((gain) => gain * a)];
  if (b === undefined || (op !== '*' && op !== '/')) return whole;
  return [...whole, ...firsts.map((gain) => (op === '*' ? gain * b : gain / b))];
}
