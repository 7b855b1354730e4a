// The operations that raise on some readings, where most only give NaN.
import { countsIn, ensuresRows, ensuresValue, mayLackRows } from '../../domain/counts';
import type { Operator } from '../../domain/fold';
import { mayHaveNoValue } from '../../domain/gaps';
import { words } from '../../domain/names';
import { isNone, NONE, numberOf, textOf } from '../../domain/plain';
import { rangeOf } from '../../domain/range';
import { dependsOnRows, NO_REACH, obstaclesOf, unless, withoutObstacles, type Extent } from '../../domain/reach';
import { readColumn, wholeSignal, type Rows } from '../../domain/rows';
import { CONSTANT, mayBeBlank, mayBeUndefined, type Signal } from '../../domain/signal';
import { regularStep, rowsAcross } from '../../domain/spacing';
import { isTest, partsIn, rulesOut, truthWhen } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { isOfManyRows, type Failure, type Lack } from '../../machine/raising';
import {
  entriesOf,
  isImmutable,
  isPythonNumber,
  itemsOf,
  mayBeNone,
  opaque,
  tuple,
  type Opaque,
  type Value,
} from '../../machine/values';
import { rowsNeededBy, statisticNamed } from '../statistics/aggregations';
import { dtypeOf, refuseLooseType } from '../values/conversions';
import {
  needsItems,
  needsSameLength,
  needsSomeValue,
  noteShortened,
  RAISES_AT_EDGE,
  raisesAtEdge,
  shortStretches,
} from './edge-errors';
import { raisesOnFewer, raisesOnRows } from './length-guards';
import { conditionsOf, DIVISION, domainOf, riskOutside } from './risks';

type Kind = Pick<Failure, 'error' | 'isDoubtful' | 'lack'>;

export const TO_INTEGER = words('builtins.int builtins.round math.floor math.ceil math.trunc');

const BAD_VALUE: Kind = { error: 'ValueError' };
const OVERFLOW: Kind = { error: 'OverflowError', isDoubtful: true };

/** It raises where the number has this value. A spread or a length of time has that only for a single row. */
function failingAt(signal: Signal, value: number): Lack {
  const needsTwoRows = rangeOf(signal).isChange === true && !mayBeBlank(signal);
  return {
    isRuledOut: (test, holds) =>
      truthWhen(test, signal, value) === !holds ||
      (needsTwoRows && countsIn(test).some(({ among }) => ensuresRows(test, holds, among, 2))),
  };
}

/** A list that may be empty, or a stamp that may be None. Only a test of that very thing guards it. */
function noItem({ reach }: Signal): Kind {
  return { isDoubtful: true, lack: { isRuledOut: (test) => test.reach === reach } };
}

function onNumber(context: Context, site: Site, { reach }: Signal, kind: Kind): void {
  const isWide = obstaclesOf(reach).some((obstacle) => obstacle.kind === 'unbounded');
  if (dependsOnRows(reach)) context.raising.note({ ...kind, site, reach, isWide });
}

/** In a loop over rows, a step that raises on the blanks which a window leaves at an edge. */
function needsNoBlank(context: Context, site: Site, signal: Signal, error: Failure['error'] = 'ValueError'): void {
  const { loop } = context;
  const { reach, gaps } = signal;
  if (!loop || loop.atEdge || !gaps.atEdge) return;
  // The mean of a slice has a value once that has a row.
  const gap = shortStretches(context, signal).length > 0 ? undefined : regularStep(loop.timeline);
  const lacks = (end: 'front' | 'back', { span }: Extent): boolean =>
    span > 0 && loop.lacks(end, rowsAcross(span, gap)) > 0;
  if (gaps.atEdge === 'some runs' || lacks('front', reach.history) || lacks('back', reach.future))
    raisesAtEdge(context, site, reach, error);
}

/** These work on each item alone, or hand back the same items. */
const OF_ANY_LENGTH = words(`abs absolute fabs sqrt square power exp log log2 log10 log1p sign floor ceil round clip
  sin cos tan tanh arctan arctan2 hypot radians degrees deg2rad rad2deg maximum minimum fmax fmin where nan_to_num
  isnan isinf isfinite isclose isin isna notna isnull notnull between logical_and logical_or logical_not
  gt ge lt le eq ne add sub subtract mul multiply div divide cumsum cumprod cummax cummin dropna fillna ffill bfill
  array asarray Series to_numpy tolist astype copy flip roll shift nonzero flatnonzero ones_like zeros_like
  head tail append extend pop popleft`);

/** A call on a window, a slice or a list, or on what is made of one. */
function noteCallOnChunks(
  { context, site, name, keywords }: Call,
  operands: readonly Value[],
  isOfPandas?: boolean,
): void {
  const { raisesIn, needsValue } = statisticNamed(name);
  // The first of a ramp of weights is 0.
  const least = keywords.has('weights') ? 2 : rowsNeededBy(name);
  const needed = (raisesIn && isOfPandas) || OF_ANY_LENGTH.has(name) ? 0 : least;
  for (const value of operands) needsItems(context, site, value, needed);
  needsSameLength(context, site, operands);
  const weights = keywords.get('weights');
  for (const value of operands)
    if (value === weights ? rangeOf(signalOf(value)).zero === 'usual' : needsValue && mayBeBlank(signalOf(value)))
      needsSomeValue(context, site, value);
  if (name === 'dropna' || (name === 'diff' && !isOfPandas))
    noteShortened(context, tuple(operands), name === 'diff' && operands.length === 1 ? 1 : Infinity);
}

export function noteMethodOfChunk(call: Call, chunk: Opaque): void {
  noteCallOnChunks(call, [chunk, ...call.args], chunk.isOfPandas);
}

/** For a step that raises on None, which a carried variable may be on the first row. */
export function needsObject(context: Context, site: Site, value: Value): void {
  if (isNone(value)) context.raising.noteStop(site);
  else if (context.raising.isWatched && mayBeNone(value))
    onNumber(context, site, signalOf(value), { error: 'TypeError', isDoubtful: true });
  if (isNone(context.loop?.firstValueOf(value))) raisesAtEdge(context, site, signalOf(value).reach, 'TypeError');
}

/** The first row has none above it to differ from, so a change, a spread or a time between rows is 0 there. */
function isChangeOverOneRow({ loop }: Context, signal: Signal): boolean {
  const { isChange, isRising, zero } = rangeOf(signal);
  const mayBeFirst = loop?.atEdge === 'front' && loop.lacks('front', 1) > 0;
  return mayBeFirst && signal.reach.history.span > 0 && Boolean(isChange ? zero !== 'never' : isRising);
}

function needsNonZero(context: Context, site: Site, value: Value, error: Failure['error']): void {
  const { loop } = context;
  const signal = signalOf(value);
  const { op, operands: [items] = [] } = signal.term ?? {};
  const startsAtZero =
    value.kind === 'count'
      ? value.onGuard && loop?.lacks('front', 1 - value.offset)
      : numberOf(loop?.firstValueOf(value)) === 0 || (isPythonNumber(value) && isChangeOverOneRow(context, signal));
  if (startsAtZero) raisesAtEdge(context, site, signal.reach, error);
  else if (op === 'length' && items) needsItems(context, site, opaque(items), 1, error);
  else if (isPythonNumber(value) && rangeOf(signal).isChange && rangeOf(signal).zero !== 'never') {
    // A single row has no spread.
    if (shortStretches(context, signal).some(({ fewest }) => fewest() < 2))
      raisesAtEdge(context, site, signal.reach, error);
  }
}

/** For a call that makes something of all the rows of a table. */
export function noteStatistic(call: Call, rows: Rows): void {
  const { context, site, name } = call;
  const { timeline, form } = rows;
  const { raisesBelow = 0, raisesIn, needsValue } = statisticNamed(name);
  if (rowsNeededBy(name) === undefined) noteUnknownNeed(call, timeline);
  else if (raisesIn === undefined || (raisesIn === 'arrays' ? form === 'array' : call.has('a')))
    raisesOnFewer(context, site.span, timeline, raisesBelow, `${name}()`, raisesBelow > 1 ? 'maybe' : 'ValueError');
  const { gaps } = wholeSignal(rows);
  const mayBeAllBlank = timeline.group ? mayHaveNoValue(gaps) : gaps.kind === 'data';
  if (needsValue && !timeline.group && gaps.atEdge) needsClearRow(call, wholeSignal(rows));
  if (!/quantile|percentile|histogram/.test(name)) noteKernels(context, site, rows, call.operands());
  if (needsValue && mayBeAllBlank) raisesOnBlanks(context, site, timeline, wholeSignal(rows));
  if (call.has('weights')) noteWeights(call, timeline, signalOf(call.required('weights')));
}

/** A call of numpy's or pandas' that has no model. Unless it is known how many rows it needs, any run may have too few. */
export function noteUnfollowed(call: Call, operands: readonly Value[]): void {
  const { context, site, name } = call;
  const needed = rowsNeededBy(name) ?? (OF_ANY_TABLE.has(name) ? 0 : undefined);
  for (const { timeline } of context.isDeclared ? [] : tablesIn(operands).map(({ cell }) => cell.value))
    if (needed === undefined) noteUnknownNeed(call, timeline);
    else raisesOnFewer(context, site.span, timeline, needed, `${name}()`, 'maybe');
}

function noteUnknownNeed({ context, site, name }: Call, timeline: Timeline): void {
  const reason = `windowlint does not know how many rows ${name}() needs, and a run with too few may stop with an error.`;
  const lack = { reason, advice: 'Put the call in a `try` block, or remove it if no output needs it.' };
  raisesOnRows(context, site, timeline, CONSTANT, { isDoubtful: true, lack });
}

/** A kernel fits only a bin, or a slice, that has all its rows. */
function noteKernels(
  context: Context,
  site: Site,
  { timeline, form, isTwoDimensional }: Rows,
  others: readonly Value[],
): void {
  if ((!timeline.group && timeline.edges.fixedLength === undefined) || form === 'frame' || isTwoDimensional) return;
  for (const { meaning } of others.map(signalOf))
    if (meaning?.kind === 'vector') raisesOnFewer(context, site.span, timeline, meaning.length, 'This');
}

/** The stamp of a row that a run may lack is then None or NaT. */
export function noteUseOfLabel(context: Context, site: Site, { signal }: Opaque): void {
  if (signal.term?.op === 'label' && signal.gaps.atEdge === 'some runs')
    onNumber(context, site, signal, noItem(signal));
}

/** A statistic of a column that a window leaves blank at its edge has a value once a row is clear of that. */
function needsClearRow({ context, site: { span }, name }: Call, { reach }: Signal): void {
  const step = { span, label: `${name}()`, effect: 'needs a value that is not blank in every run' };
  const own = withoutObstacles(reach, ({ cause }) => cause === 'whole-frame-statistic');
  if (obstaclesOf(own).length === 0) context.raising.require({ step, reach: own });
}

/** For a step that raises if the rows that a run has of a table, or of a bin, lack a value. Any value of `signal` is enough. */
export function raisesOnBlanks(
  context: Context,
  site: Site,
  timeline: Timeline,
  signal?: Signal,
  error: Failure['error'] = 'ValueError',
): void {
  const lack: Lack | undefined = signal && {
    isRuledOut: (test, holds) => ensuresValue(test, holds, timeline, signal),
    reason: `This stops with an error if all its values are blank, as they can be in ${timeline.group ? 'the part of a group that a run reads' : 'a short run'}.`,
    advice: 'Do it only if there is a value, with a test such as `if rows.notna().any():`.',
  };
  if (!timeline.isUnsure) raisesOnRows(context, site, timeline, CONSTANT, { error, lack: lack ?? {} });
}

/** A weighted mean raises if its weights come to 0. Readings do so only in trouble, but a change does on any single row. */
export function noteWeights({ context, site }: Call, timeline: Timeline, weights: Signal): void {
  const risk = riskOutside({ ...DIVISION, operand: 'the weight' }, site, weights);
  if (risk === undefined) return;
  if (risk.isUsual || risk.kind !== 'zero') return raisesOnBlanks(context, site, timeline);
  const reason = `Then ${context.places.describe(site.span)} stops the run with an error, and its values go missing.`;
  const advice = 'Test the sum of the weights first, and return NaN if it is 0.';
  const reach = unless(NO_REACH, conditionsOf([{ ...risk, advice, recipes: undefined }], reason));
  const guard = { step: { span: site.span, label: '', effect: '' }, reach };
  const isRuledOut: Lack['isRuledOut'] = (test, holds) =>
    [...partsIn(test)].some((part) => truthWhen(test, part, 0) === !holds && !part.term?.among);
  raisesOnRows(context, site, timeline, CONSTANT, { error: 'ZeroDivisionError', lack: { guard, isRuledOut } });
}

/** With no rows to call a function on, pandas hands back the frame's own columns, and what uses the result may raise. */
export function raisesIfNoRows({ context, site, name }: Call, { timeline }: Rows): void {
  if (mayLackRows(timeline)) raisesOnFewer(context, site.span, timeline, 1, `${name}()`, 'maybe');
}

/** As a ratio to a count of rows is. */
export function isInfiniteInSomeRuns({ reach }: Signal): boolean {
  return isOfManyRows(reach) && reach.risks.some(({ isInfinite, isUsual }) => isInfinite && isUsual);
}

const TAKE_ANY_TYPE = words('where array asarray');

function noteTypesInNumpy(call: Call): void {
  for (const { cell } of tablesIn(call.args)) {
    noteObjects(call, cell.value);
    const { heldAs, reach } = wholeSignal(cell.value);
    if (heldAs === 'mixed' && reach.mayWrap) refuseLooseType(call.site, `${call.name}() can overflow`);
  }
}

export function noteFunction(call: Call, path: string): void {
  const { context, site, name, args } = call;
  const [first] = args;
  if (first === undefined) return;
  if (path.startsWith('numpy.') && !TAKE_ANY_TYPE.has(name)) noteTypesInNumpy(call);
  const rows = rowsOf(first);
  if (rows) {
    // Python's own statistics raise where those of pandas give NaN.
    if (/^(?:statistics\.|builtins\.(?:max|min)$)/.test(path) && args.length === 1 && !call.keywords.has('default'))
      raisesOnFewer(context, site.span, rows.timeline, 1, `${name}()`);
    return;
  }
  const signal = signalOf(first);
  const isToWhole = TO_INTEGER.has(path) && args.length === 1;
  if (isToWhole) needsNoBlank(context, site, signal);
  else if (path.startsWith('statistics.'))
    needsItems(context, site, first, Math.max(1, rowsNeededBy(name) ?? Infinity));
  else if (/^(?:numpy|scipy|pandas)\./.test(path))
    noteCallOnChunks(call, [...args, ...call.keywords.values()], first.kind === 'opaque' && first.isOfPandas);
  else if (args.length === 1 && !call.keywords.has('default'))
    needsItems(context, site, first, rowsNeededBy(name) ?? 0);
  if (/^(?:math\.|numpy\.|builtins\.(?:abs|float|int|round|min|max)$)/.test(path))
    for (const value of path.startsWith('numpy.') ? args.filter((arg) => !isNone(arg)) : args)
      needsObject(context, site, value);
  if (path.startsWith('math.log')) needsNonZero(context, site, first, 'ValueError');
  const { zero, negative, isChange } = rangeOf(signal);
  const hasDomain = /^math\.(?:sqrt|log|pow|acos|asin|atanh)/.test(path);
  const mayBeOutside = hasDomain && (negative === 'usual' || name.startsWith('a'));
  if (mayBeOutside && isOfManyRows(signal.reach))
    onNumber(context, site, signal, {
      ...BAD_VALUE,
      lack: { isRuledOut: (test, holds) => rulesOut(test, holds, signal, (value) => value < 0) },
    });
  // The spread of one row is 0.
  const isLogOfSpread = path.startsWith('math.log') && isChange && zero !== 'never' && isOfManyRows(signal.reach);
  const isBlankInSomeRuns = signal.gaps.atEdge === 'some runs' && (!context.loop || isOfManyRows(signal.reach));
  if (isLogOfSpread || (isToWhole && (isBlankInSomeRuns || isInfiniteInSomeRuns(signal))))
    onNumber(context, site, signal, { ...BAD_VALUE, lack: failingAt(signal, isToWhole ? NaN : 0) });
  else if (isToWhole && signal.gaps.atEdge && isOfManyRows(signal.reach)) needsClearRow(call, signal);
  // A bad value stops a run over all the data too, so only a handler makes it matter.
  if (!context.raising.isWatched) return;
  const raises = isToWhole ? mayBeUndefined(signal) : mayBeOutside;
  if (raises) onNumber(context, site, signal, BAD_VALUE);
  if (/^math\.(?:exp|pow|cosh|sinh)/.test(path) || (isToWhole && signal.reach.risks.some((risk) => risk.isInfinite)))
    onNumber(context, site, signalOf(tuple(args)), OVERFLOW);
}

/** These work on any empty table. Another member may need stamps, or a column, that it does not have. */
const OF_ANY_TABLE =
  words(`empty size shape values index name loc iloc copy astype rename fillna dropna sort_index reindex
  to_frame to_numpy tolist sum count mean min max round abs clip head tail`);

export function noteMember(context: Context, site: Site, rows: Rows, name: string): void {
  const { form, timeline } = rows;
  // A column of blanks holds no text.
  // A function that is mapped over no rows leaves a column of floats.
  if (name === 'str' && mayLackRows(timeline)) raisesOnFewer(context, site.span, timeline, 1, name, 'maybe');
  if (name === 'str' && mayBeBlank(wholeSignal(rows))) raisesOnBlanks(context, site, timeline, wholeSignal(rows));
  if (timeline.edges.isUntyped && form !== 'array' && !OF_ANY_TABLE.has(name))
    raisesOnFewer(context, site.span, timeline, 1, name, 'maybe');
}

/** These methods take a column of objects as they do one of floats. */
const ON_OBJECTS = words(`astype where mask fillna ffill bfill dropna isna isnull notna notnull copy rename
  to_frame to_numpy tolist reindex sort_index set_index reset_index assign join drop replace combine_first shift clip between
  isin eq ne pipe items iterrows itertuples rolling ewm resample groupby mean sum min max count head tail`);

/** In a run where a function gave None on every row, or a flag is blank, the column holds objects. Much raises on those. */
function noteObjects({ context, site }: Pick<Call, 'context' | 'site'>, rows: Rows | undefined): void {
  if (rows?.columns.some(({ signal }) => signal.heldAs === 'objects' || signal.heldAs === 'flags'))
    raisesOnRows(context, site, rows.timeline, CONSTANT, {
      lack: {
        reason: 'pandas holds this column as objects in some runs, and this step can stop with an error on those.',
        advice: 'Fix the type first: `astype(float)` for numbers, or `eq(True)` for flags.',
      },
      isDoubtful: true,
    });
}

/** Runs the model of a method. */
export function notingMethod<T>(call: Call, rows: Rows, model: () => T): T {
  const { context, name } = call;
  const { form, timeline } = rows;

  if (!ON_OBJECTS.has(name)) noteObjects(call, rows);
  if (name === 'astype') noteCast(call, rows, call.keywords.get('dtype') ?? call.args[0]);
  if (name !== 'map' && name !== 'applymap' && (name !== 'apply' || form === 'frame')) return model();

  // The function is given Python's own floats, which raise on a division by zero. A filter is taken to guard it,
  // though it keeps no row away from an edge.
  const isGuarded = timeline.edges.mayBeEmpty || call.keywords.has('na_action');
  return context.raising.revising(
    (failure) =>
      failure.lack?.reason !== RAISES_AT_EDGE.reason &&
      (failure.error === 'ZeroDivisionError' || (failure.error && isGuarded))
        ? { ...failure, isDoubtful: isGuarded, lack: isGuarded && !failure.lack?.rows ? undefined : failure.lack }
        : failure,
    model,
  );
}

/** pandas raises on a blank that the type cannot hold. `Int64` holds them, and `int64` does not. */
export function noteCast({ context, site }: Call, rows: Rows, type: Value | undefined): void {
  for (const [name, own] of entriesOf(type) ?? [[NONE, type]]) {
    const { kind, isNullable } = dtypeOf(own);
    const signal = (isNone(name) ? undefined : readColumn(rows.columns, textOf(name) ?? '')) ?? wholeSignal(rows);
    const refusesBlanks = !isNullable && (kind === 'integer' || (kind === 'bool' && signal.reach.isNullable));
    if (!refusesBlanks || rows.form === 'array') continue;
    const { timeline } = rows;
    if (mayBeUndefined(signal))
      raisesOnRows(context, site, timeline, signal, { ...BAD_VALUE, isDoubtful: timeline.isUnsure });
    // What is undefined for a whole bin only now and then is so more often for part of one.
    const mayFail = mayBeBlank(signal) || signal.reach.risks.some(({ kind: trouble }) => trouble !== 'outage');
    if (signal.gaps.atEdge === 'some runs' || (timeline.bins && mayFail)) raisesOnBlanks(context, site, timeline);
  }
}

function isNumber(value: Value): boolean {
  if (value.kind !== 'opaque') return value.kind === 'count' || numberOf(value) !== undefined;
  return value.dimensions === 0 && /^(?:count|length|max|min)$/.test(value.signal.term?.op ?? '');
}

/** Python's own numbers raise on a division by zero. One that is not known to be Python's may give an infinity. */
export function noteOperator(context: Context, site: Site, operator: Operator, left: Value, right: Value): void {
  for (const side of [left, right])
    if (rowsOf(side)?.form === 'array' || (side === right && operator === '/'))
      noteObjects({ context, site }, rowsOf(side));
  if (/^[/%]/.test(operator) && numberOf(right) === 0 && isPythonNumber(left)) context.raising.noteStop(site);
  if (operator !== '==' && operator !== '!=') for (const value of [left, right]) needsObject(context, site, value);
  if (/^(?:\/|\/\/|%)$/.test(operator) && context.loop && [left, right].some(isImmutable))
    needsNonZero(context, site, right, 'ZeroDivisionError');
  if (operator === '+' && [left, right].some((side) => textOf(side) !== undefined) && [left, right].some(isNumber))
    context.raising.noteStop(site);
  if (operator === '**' && context.raising.isWatched && [left, right].every(isImmutable))
    onNumber(context, site, signalOf(tuple([left, right])), OVERFLOW);
  needsSameLength(context, site, [left, right]);
  const table = rowsOf(left) ?? rowsOf(right);
  if (table)
    noteKernels(
      context,
      site,
      table,
      [left, right].filter(({ kind }) => kind !== 'table'),
    );
  // numpy refuses a negative power of an integer.
  if (left.kind === 'table' && operator === '**' && (numberOf(right) ?? 0) < 0 && signalOf(left).heldAs === 'mixed')
    raisesOnRows(context, site, left.cell.value.timeline, CONSTANT, {
      isDoubtful: true,
      lack: { advice: 'Fix the type first, with `astype(float)`.' },
    });
  if (left.kind === 'table' || (right.kind !== 'opaque' && right.kind !== 'count')) return;
  const { signal } = right;
  if (domainOf(operator, signalOf(left), signal)?.[0] !== DIVISION || rangeOf(signal).zero === 'never') return;
  const kind: Kind = { error: 'ZeroDivisionError', isDoubtful: true };
  if (!context.raising.isStrict && (!isPythonNumber(left) || !isPythonNumber(right))) {
    if (context.raising.isWatched && right.kind === 'opaque') onNumber(context, site, signal, kind);
    return;
  }
  const [counted] = countsIn(signal);
  const zeroAt = (count: Signal): number | undefined =>
    right.kind === 'count' ? -right.offset : [3, 2, 1, 0].find((rows) => truthWhen(signal, count, rows) === false);
  const rows = counted && !counted.mask ? zeroAt(counted.count) : undefined;
  if (counted && rows !== undefined)
    raisesOnFewer(context, site.span, counted.among, rows + 1, 'The division', 'ZeroDivisionError');
  else
    onNumber(context, site, signal, { ...kind, lack: isOfManyRows(signal.reach) ? failingAt(signal, 0) : undefined });
}

function itemAt(position: number | undefined, list: Signal): Kind {
  return position === 0 || position === -1 ? noItem(list) : { isDoubtful: true, lack: {} };
}

export function noteSubscript(context: Context, site: Site, owner: Value, key: Value): void {
  const position = numberOf(key.kind === 'tuple' ? key.items[0] : key);
  const picksOne = key.kind !== 'slice' && key.kind !== 'table';
  if (position !== undefined && owner.kind === 'native' && owner.name === 'positions')
    onNumber(context, site, signalOf(owner), itemAt(position, signalOf(owner)));
  if (picksOne && owner.kind === 'opaque' && owner.signal.term?.op === 'list') {
    const isThere = (position === 0 || position === -1) && owner.signal.gaps.atEdge !== 'some runs';
    if (!isThere) onNumber(context, site, owner.signal, itemAt(position, owner.signal));
  }
  const table = rowsOf(owner);
  if (table?.form === 'frame' && key.kind === 'constant') noteMember(context, site, table, 'The column');
  needsObject(context, site, owner);
  if (key.kind === 'opaque' && owner.kind === 'dict' && !isTest(key.signal))
    needsNoBlank(context, site, key.signal, 'KeyError');
  if (key.kind === 'opaque' && owner.kind === 'opaque' && isImmutable(key))
    needsItems(context, site, owner, 1, 'IndexError');
  if (key.kind === 'slice' && owner.kind === 'opaque') noteShortened(context, owner);
  if (position === undefined) return;
  // What an unknown call made of a table may be a list, as `sorted()` gives.
  const timeline = table?.timeline;
  if (timeline?.isUnsure)
    raisesOnFewer(context, site.span, timeline, position < 0 ? -position : position + 1, 'The subscript');
  const items = position < 0 ? -position : position + 1;
  if (owner.kind === 'opaque' ? !owner.stamp : owner.kind === 'list' && !itemsOf(owner))
    needsItems(context, site, owner, items, 'IndexError');
  if (owner.kind !== 'opaque') return;
  // A mask on a window's chunk shows only in its gaps.
  if (owner.signal.gaps.kind === 'data')
    onNumber(context, site, owner.signal, { error: 'IndexError', isDoubtful: true });
}

/** Code that is not followed, or that looks a key up, may raise on some of the data that it is given. */
export function noteDoubt(context: Context, site: Site, operands: readonly Value[], error?: Failure['error']): void {
  if (!context.raising.isWatched) return;
  const kind: Kind = error ? { error, isDoubtful: true } : { isDoubtful: true };
  const tables = tablesIn(operands);
  for (const { cell } of tables) raisesOnRows(context, site, cell.value.timeline, wholeSignal(cell.value), kind);
  if (tables.length === 0) onNumber(context, site, signalOf(tuple(operands)), kind);
}
