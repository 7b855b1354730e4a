// The operations that raise on some readings, where most only give NaN.
import type { Operator } from '../domain/fold';
import { words } from '../domain/names';
import { numberOf, textOf } from '../domain/plain';
import { rangeOf } from '../domain/range';
import { dependsOnRows, obstaclesOf } from '../domain/reach';
import { wholeSignal, type Rows } from '../domain/rows';
import { CONSTANT, mayBeUndefined, type Signal } from '../domain/signal';
import type { Timeline } from '../domain/timeline';
import type { Call, Site } from '../machine/call';
import type { Context } from '../machine/context';
import { rowsOf, signalOf, tablesIn } from '../machine/dependence';
import type { Failure } from '../machine/raising';
import { tuple, type Value } from '../machine/values';
import { DIVISION, domainOf } from './risks';
import { statisticOf } from './whole-run';

type Kind = Pick<Failure, 'error' | 'isDoubtful' | 'isForLackOfRows'>;

const TO_INTEGER = words('builtins.int builtins.round math.floor math.ceil math.trunc');
const NEED_A_ROW = words('idxmax idxmin argmax argmin');
/** Of no rows, a Series gives NaN for these and an array raises. */
const EXTREMES = words('min max amin amax nanmin nanmax');

const BAD_VALUE: Kind = { error: 'ValueError' };
const NO_ROWS: Kind = { error: 'ValueError', isForLackOfRows: true };

function onNumber(context: Context, site: Site, { reach }: Signal, kind: Kind): void {
  const isWide = obstaclesOf(reach).some((obstacle) => obstacle.kind === 'unbounded');
  if (dependsOnRows(reach)) context.raising.note({ ...kind, site, reach, isWide });
}

function onRows(context: Context, site: Site, timeline: Timeline, signal: Signal, kind: Kind): void {
  const isWide = timeline.group === undefined;
  const { reach } = isWide ? signal : context.unshown(() => statisticOf(context, site, 'Raising', timeline, signal));
  context.raising.note({ ...kind, site, reach, isWide });
}

function needsARow(name: string, { form }: Rows): boolean {
  return NEED_A_ROW.has(name) || (EXTREMES.has(name) && form === 'array');
}

/** Across each row, a statistic of no rows is just empty. */
function isAcross({ keywords }: Call, positional: Value | undefined): boolean {
  const axis = keywords.get('axis') ?? positional;
  return Math.abs(numberOf(axis) ?? 0) === 1 || textOf(axis) === 'columns';
}

export function noteFunction(call: Call, path: string): void {
  const { context, site, name, args } = call;
  const [first] = args;
  if (!context.raising.isWatched || first === undefined) return;
  const rows = rowsOf(first);
  if (rows) {
    const raisesOnNone = needsARow(name, rows) && !isAcross(call, args[1]);
    if (rows.timeline.edges.mayBeEmpty && raisesOnNone) onRows(context, site, rows.timeline, CONSTANT, NO_ROWS);
    return;
  }
  const signal = signalOf(first);
  const raises = TO_INTEGER.has(path)
    ? args.length === 1 && mayBeUndefined(signal)
    : path.startsWith('math.') && /sqrt|log|pow/.test(name) && rangeOf(signal).negative === 'usual';
  if (raises) onNumber(context, site, signal, BAD_VALUE);
}

/** Runs the model of a method. */
export function notingMethod<T>(call: Call, rows: Rows, model: () => T): T {
  const { context, site, name } = call;
  if (!context.raising.isWatched) return model();
  const { form, timeline } = rows;
  if (timeline.edges.mayBeEmpty && needsARow(name, rows) && !isAcross(call, call.args[0]))
    onRows(context, site, timeline, CONSTANT, NO_ROWS);
  if (name === 'astype' && form !== 'array' && isToPlainInteger(call) && mayBeUndefined(wholeSignal(rows)))
    onRows(context, site, timeline, wholeSignal(rows), { ...BAD_VALUE, isDoubtful: timeline.isUnsure });
  if (name !== 'map' && name !== 'applymap' && (name !== 'apply' || form === 'frame')) return model();

  // The function is given Python's own floats, which raise on a division by zero. A filter is taken to guard it.
  const isGuarded = timeline.edges.mayBeEmpty || call.keywords.has('na_action');
  return context.raising.revising(
    (failure) =>
      failure.error === 'ZeroDivisionError' || (failure.error && isGuarded)
        ? { ...failure, isDoubtful: isGuarded }
        : failure,
    model,
  );
}

/** `Int64` holds gaps, and `int64` does not. */
function isToPlainInteger(call: Call): boolean {
  const type = call.keywords.get('dtype') ?? call.args[0];
  const name = textOf(type) ?? (type?.kind === 'library' ? type.path : '');
  return /(?:^|\.)u?int\d*$/.test(name);
}

/** numpy's numbers give an infinity, and which kind this one is is not known. */
export function noteOperator(context: Context, site: Site, operator: Operator, left: Value, right: Value): void {
  if (!context.raising.isWatched || left.kind === 'table' || right.kind !== 'opaque') return;
  if (domainOf(operator, signalOf(left), right.signal)?.[0] === DIVISION && rangeOf(right.signal).zero !== 'never')
    onNumber(context, site, right.signal, { error: 'ZeroDivisionError', isDoubtful: true });
}

export function noteSubscript(context: Context, site: Site, owner: Value, key: Value): void {
  if (!context.raising.isWatched || numberOf(key.kind === 'tuple' ? key.items[0] : key) === undefined) return;
  const kind: Kind = { error: 'IndexError', isForLackOfRows: true };
  // A mask on a window's chunk shows only in its gaps.
  if (owner.kind === 'opaque' && owner.signal.gaps.kind === 'data')
    onNumber(context, site, owner.signal, { ...kind, isDoubtful: true });
  const rows = rowsOf(owner.kind === 'native' && owner.name === 'iloc' ? owner.source : owner);
  if (rows?.timeline.edges.mayBeEmpty && (owner.kind === 'native' || rows.form !== 'frame'))
    onRows(context, site, rows.timeline, CONSTANT, kind);
}

/** Code that is not followed, or that looks a key up, may raise on some of the data that it is given. */
export function noteDoubt(context: Context, site: Site, operands: readonly Value[], error?: Failure['error']): void {
  if (!context.raising.isWatched) return;
  const kind: Kind = error ? { error, isDoubtful: true } : { isDoubtful: true };
  const tables = tablesIn(operands);
  for (const { cell } of tables) onRows(context, site, cell.value.timeline, wholeSignal(cell.value), kind);
  if (tables.length === 0) onNumber(context, site, signalOf(tuple(operands)), kind);
}
