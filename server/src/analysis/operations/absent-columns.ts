// What a column that a run lacks would have held, had the run had it. A statistic across the columns turns on that.
import { onNumbers, type Operator } from '../domain/fold';
import { obstaclesOf, union, unionOf, withoutObstacles, type Reach } from '../domain/reach';
import { isExactName, type AnyName, type Column, type ColumnName, type Rows } from '../domain/rows';
import { DATA_GAPS, gapless, mayBeBlank, type Signal } from '../domain/signal';
import { words } from '../library/family';
import type { Call } from '../machine/call';
import { rowsOf } from '../machine/dependence';
import { entriesOf, isNone, itemsOf, numberOf, textOf, type Value } from '../machine/values';

export const NOT_KNOWN = Infinity;

/** An operator that gives the same for both of these is taken to give it for any reading. */
const READINGS = [-1e9, 1e9];

/** These move or pick values, or give the value of a column that never changes. */
const KEEP_ANY = words(`add_prefix add_suffix align array asarray asfreq asof assign at_time backfill between_time
  bfill concat convert_dtypes copy cummax cummin DataFrame drop droplevel dropna ffill filter first float32 float64 get
  head infer_objects interpolate join last max mean median merge merge_asof min nearest nth pad pop quantile query reindex
  reindex_like rename rename_axis reset_index select_dtypes set_axis set_flags set_index shift sort_index sort_values tail
  to_frame to_numeric to_numpy to_period to_timestamp truncate tz_convert tz_localize`);
const KEEP_ZERO =
  words(`abs absolute any around astype ceil cumsum diff expm1 fabs floor log1p nan_to_num rint round sign sqrt
  square std sum tanh trunc var`);
const MAKE_BLANK_ZERO = words('any count nan_to_num nunique');
/** These may put a value in a gap and still leave others. */
const MAY_FILL = words('applymap combine combine_first fmax fmin map vectorize');
const TAKE_A_NAME = words('agg aggregate apply transform');

export function isSpread(name: ColumnName): name is AnyName & { readonly presence: Reach } {
  return !isExactName(name) && name.presence !== undefined;
}

export function hasSpreadColumns({ columns }: Rows): boolean {
  return columns.some(({ name }) => isSpread(name));
}

export function countOfColumns(names: readonly ColumnName[]): Signal {
  return gapless(unionOf(names.flatMap((name) => (isSpread(name) && !name.isListed ? name.presence : []))));
}

/** A sum or a count makes a blank column one of zeros. */
export function heldIfAbsent({ name, signal }: Column): number {
  const held = recordedFor(name);
  return Number.isNaN(held) && signal.gaps.kind !== 'data' ? 0 : held;
}

/** What a constant is, or a missing column would hold. Anything else is a reading. */
export function heldBy(operand: Value | Rows): number | undefined {
  if (operand.kind !== 'rows' && operand.kind !== 'table') return numberOf(operand);
  const rows = operand.kind === 'rows' ? operand : operand.cell.value;
  const column = rows.columns.find(({ name }) => isSpread(name));
  return column ? heldIfAbsent(column) : undefined;
}

/** The result of an operation, with what it would have left in a column that the run lacks. */
export function followingAbsent<Result extends Value | Rows>(result: Result, held: (column: Column) => number): Result {
  if (result.kind !== 'rows' || !hasSpreadColumns(result)) return result;
  const columns = result.columns.map((column) => {
    const { name, signal } = column;
    if (!isSpread(name)) return column;
    const ifAbsent = held(column);
    // A later step may lose the name, as `DataFrame(array)` does, so the reach must tell too.
    const reach = ifAbsent === NOT_KNOWN ? union(signal.reach, name.presence) : signal.reach;
    return { ...column, name: { ...name, ifAbsent }, signal: { ...signal, reach } };
  });
  return { ...result, columns };
}

/** `filler` stands in for one operand that is blank, but not for both. */
export function operatedOnAbsent(
  result: Value | Rows,
  operator: Operator,
  operands: readonly Value[],
  filler?: Value,
): Value | Rows {
  return followingAbsent(result, () => {
    // A gap is unequal to anything, where 0 is not.
    if (operator === '!=' && operands.some(mayHoldEither)) return NOT_KNOWN;
    const [low = NaN, high] = READINGS.map((reading) => {
      const held = operands.map((operand) => heldBy(operand) ?? reading);
      const isFilled = filler !== undefined && !held.every(Number.isNaN);
      const [a = NaN, b = NaN] = held.map((one) => (isFilled && Number.isNaN(one) ? (heldBy(filler) ?? reading) : one));
      return onNumbers(operator, a, b);
    });
    return low === high || Number.isNaN(low) ? low : NOT_KNOWN;
  });
}

/** For any call. A model that has worked it out itself has given the column a name that no operand has. */
export function calledOnAbsent(call: Call, own: Rows | undefined, result: Value | Rows): Value | Rows {
  const followed = followingAbsent(result, (column) => {
    const isCarried = [own, ...call.args.map(rowsOf)].some((rows) =>
      rows?.columns.some(({ name }) => name === column.name),
    );
    // As a `bool`, a gap is true.
    if (call.name === 'astype' && own && mayHoldEither(own) && !mayBeBlank(column.signal)) return NOT_KNOWN;
    return isCarried ? heldAfter(call, column) : recordedFor(column.name);
  });
  return followed !== result && actionOf(call) === 'sum' ? withGapsAlike(followed, 0) : followed;
}

/** One of two values, as the mask says. Zero stands for zero or blank too, since a sum passes over both. */
export function chosenForAbsent(mask: Value, ifTrue: number | undefined, ifFalse: number | undefined): number {
  const [test = NOT_KNOWN, a = NOT_KNOWN, b = NOT_KNOWN] = [heldBy(mask), ifTrue, ifFalse];
  if (Number.isFinite(test)) return test === 0 ? b : a;
  return Object.is(a, b) ? a : !a && !b ? 0 : NOT_KNOWN;
}

/** A missing column would hold a number on some rows and be blank on others. */
export function mayHoldEither(operand: Value | Rows): boolean {
  const { columns = [] } = (operand.kind === 'rows' ? operand : rowsOf(operand)) ?? {};
  return columns.some(({ name, signal }) => !Number.isNaN(recordedFor(name)) && mayBeBlank(signal));
}

/** Once a fill or a sum has put in every gap what `reindex` adds, a listed column is the same in every run. */
export function withGapsAlike<Result extends Value | Rows>(result: Result, filler: number | undefined): Result {
  if (result.kind !== 'rows' || !hasSpreadColumns(result)) return result;
  const columns = result.columns.map((column) => {
    const { name, signal } = column;
    const isAlike = isSpread(name) && name.isListed && name.ifAbsent === filler && !mayBeBlank(signal);
    return isAlike ? { ...asPresent(column, true), name: name.guess ?? {} } : column;
  });
  return { ...result, columns };
}

export function asPresent(column: Column, evenIfFilled: boolean): Column {
  const { name, signal } = column;
  if (!isSpread(name)) return column;
  const lifted = evenIfFilled ? obstaclesOf(name.presence) : [];
  const reach = withoutObstacles(signal.reach, (obstacle) => lifted.includes(obstacle));
  return { name: {}, signal: { reach, gaps: signal.gaps.kind === 'data' ? DATA_GAPS : signal.gaps } };
}

function recordedFor(name: ColumnName): number {
  return (isSpread(name) ? name.ifAbsent : undefined) ?? NaN;
}

function actionOf({ name, args: [given] }: Call): string {
  if (!TAKE_A_NAME.has(name)) return name;
  return textOf(given) ?? (given?.kind === 'library' ? /^numpy\.(\w+)$/.exec(given.path)?.[1] : undefined) ?? name;
}

function heldAfter(call: Call, { name, signal }: Column): number {
  const before = recordedFor(name);
  const action = actionOf(call);
  const filler = call.keywords.has('columns') ? undefined : call.keywords.get('fill_value');
  if (filler && !Object.is(numberOf(filler), before)) return NOT_KNOWN;
  if (KEEP_ANY.has(action)) return before;
  if (action === 'replace') return afterReplace(call, before);
  if (Number.isNaN(before)) {
    if (MAKE_BLANK_ZERO.has(action) || (action === 'sum' && !mayStayBlank(call, signal))) return 0;
    const isFilled =
      isSpread(name) && obstaclesOf(name.presence).some((one) => obstaclesOf(signal.reach).includes(one));
    return signal.gaps.kind === 'data' && !isFilled && !MAY_FILL.has(action) ? NaN : NOT_KNOWN;
  }
  return before === 0 && KEEP_ZERO.has(action) ? 0 : NOT_KNOWN;
}

/** A sum of no values is 0, unless it is a rolling one or has a `min_count`. */
function mayStayBlank({ keywords }: Call, signal: Signal): boolean {
  return keywords.has('min_count') || mayBeBlank(signal);
}

function afterReplace({ args, keywords }: Call, held: number): number {
  const [from = keywords.get('to_replace'), to = keywords.get('value')] = args;
  const pairs = entriesOf(from) ?? (itemsOf(from) ?? [from]).map((target) => [target, to] as const);
  const numberIn = (value: Value | undefined): number | undefined => (isNone(value) ? NaN : numberOf(value));
  if (pairs.some(([target]) => numberIn(target) === undefined)) return NOT_KNOWN;
  const pair = pairs.find(([target]) => [held].includes(numberIn(target) ?? NOT_KNOWN));
  return pair ? (numberIn(pair[1]) ?? NOT_KNOWN) : held;
}
