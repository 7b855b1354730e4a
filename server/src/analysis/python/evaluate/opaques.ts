// The members and items of what has no rows of its own: a number, a row, a window's chunk or an unknown object.
// Any of them is taken to share its memory, unless it is known not to.
import { countsIn } from '../../domain/counts';
import { DATA_GAPS } from '../../domain/gaps';
import { byName, words } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { constant, isNone, NONE, numberOf, textOf, TRUE } from '../../domain/plain';
import { dependsOnRows, NO_REACH, obstaclesOf } from '../../domain/reach';
import { isCalled, readColumn } from '../../domain/rows';
import { combine, gapless, type Signal } from '../../domain/signal';
import { isMask, partsIn } from '../../domain/term';
import { FUNCTIONS, METHODS } from '../../library/registry';
import { timeMember } from '../../library/shared/time-members';
import { NotUnderstood, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, signalOf, tablesIn } from '../../machine/dependence';
import { LimitReached, MAX_SIZE } from '../../machine/limits';
import {
  isCallable,
  isImmutable,
  isPlain,
  itemsOf,
  method,
  opaque,
  sliceOf,
  tuple,
  type Opaque,
  type Value,
} from '../../machine/values';
import { summarise } from '../../operations/statistics/whole-run';
import { vector } from '../../operations/tables/arrays';
import { viewOf, writeInto } from '../../operations/tables/sharing';
import { isAll } from '../../operations/tables/subscripts';
import { noteDoubt, noteMethodOfChunk } from '../../operations/trouble/failures';
import { asStatistic } from '../../operations/trouble/risks';
import { unknownCopy } from '../../operations/trouble/unknown';
import { cast } from '../../operations/values/conversions';
import { knownValue, verdict } from '../../operations/values/verdicts';
import { isFlat, joinValues } from '../control/joining';
import { madeOf } from './libraries';
import { IN_PLACE, spoil } from './unknown-code';
import { refuseIfVarying } from './varying';

/** These hand back the same numbers. */
const CONVERSIONS = byName({
  'to_numpy astype': 'dtype ~copy',
  'copy ravel flatten': '~order|deep',
  'item squeeze tolist': '~axis',
});
/** These describe an array, and are no part of it. */
const FACTS = words('size shape ndim nbytes empty dtype index name columns');
/** The numbers of a fit, of a test, and of a time. Any other attribute may be None, as a stamp's `tz` is. */
const NUMBERS = words(`slope intercept rvalue pvalue stderr statistic real imag
  year month day hour minute second dayofweek dayofyear days seconds`);

/** Whether a method's result may show its owner's memory: unless its model, or the call, says that it is a copy. */
function mayView({ name, args, keywords }: Call, owner: Opaque): boolean {
  // A setting may be a dict or a list, and even its copy holds the same parts.
  if (owner.dimensions === 0 && owner.signal.reach === NO_REACH) return true;
  const copy = name === 'copy' ? (keywords.get('deep') ?? args[0] ?? TRUE) : keywords.get('copy');
  if (copy) return numberOf(copy) !== 1 && textOf(copy) === undefined;
  return (METHODS.get(name) ?? FUNCTIONS.get(`numpy.${name}`))?.memory !== 'fresh';
}

/** As a list, it no longer adds or multiplies item by item. */
export function listOfVector(context: Context, given: Opaque): Value {
  const { meaning } = given.signal;
  const item = { ...opaque(combine([given.signal])), dimensions: 0 };
  if (meaning?.kind !== 'vector') return opaque(item.signal);
  context.allow(meaning.length);
  return context.list(meaning.numbers?.map(constant) ?? Array.from({ length: meaning.length }, () => item));
}

export function memberOfOpaque(owner: Opaque, name: string): Value {
  const { signal, fields, stamp, holds, dimensions, buffer, isOfPandas, fewestRows, numbering } = owner;
  const part = (own: Signal, left: number | undefined): Opaque => ({
    ...opaque(own),
    holds,
    dimensions: dimensions === 0 ? 0 : left,
    buffer,
    fewestRows,
  });
  if (numbering && /^(?:index|idxm(?:ax|in)|(?:fir|la)st_valid_index)$/.test(name)) return part(numbering, undefined);
  const field = fields?.find((column) => isCalled(column, name));
  if (field) return { ...part(field.signal, stamp ? 0 : 1), isOfPandas, numbering };
  if (name === 'name' && stamp) return opaque(stamp);
  if (holds) return part(combine([signal]), undefined);
  if (name === 'loc' || name === 'at') return owner;
  if (name === 'values') return part(signal, dimensions);
  if (name === 'iloc' || name === 'iat') return { ...part(combine([signal]), dimensions), isOfPandas };
  if (CONVERSIONS.has(name)) {
    const convert = (call: Call): Value => {
      if (name === 'tolist' && signal.meaning?.kind === 'vector') return listOfVector(call.context, owner);
      const type = call.value('dtype');
      return {
        ...owner,
        signal: type ? cast(call.site, signal, type) : signal,
        buffer: mayView(call, owner) ? buffer : undefined,
        isOfPandas: isOfPandas && name !== 'to_numpy',
      };
    };
    return method(name, owner, (call) => call.bind(CONVERSIONS.get(name) ?? '', convert));
  }

  // A frame's answers are the same for each column, so they are for all together.
  const known = numberOf(knownValue(owner));
  if (known !== undefined && (name === 'any' || name === 'all' || (name === 'sum' && known === 0)))
    return method(name, owner, (call) => call.bind('~axis', () => verdict(name === 'sum' ? 0 : known !== 0)));
  if (
    name === 'any' || name === 'all'
      ? countsIn(signal).length > 0
      : /^m(?:ax|in)$/.test(name) && signal.term?.op === name
  )
    return method(name, owner, (call) => call.bind('~axis', () => opaque(signal)));
  const { meaning } = signal;
  if (meaning?.kind === 'vector') {
    if (name === 'size') return constant(meaning.length);
    if (name === 'shape') return tuple([constant(meaning.length)]);
    if (name === 'sum' || name === 'max' || name === 'min')
      return method(name, owner, (call) => summarise(call, call.restValues(), owner));
  }
  const length = (): Value => opaque(combine([signal], { term: { op: 'length', operands: [signal] } }));
  if (name === 'size') return length();
  // A count of the items that pass a test guards a step as their length does.
  if (name === 'sum' && isMask(signal) && !holds)
    return method(name, owner, (call) => call.bind('~axis ~dtype', length));
  if (name === 'shape' && dimensions === 1 && !stamp) return tuple([length()]);
  const isTime =
    meaning?.kind === 'stamp' || meaning?.kind === 'bin' || meaning?.kind === 'edge-stamp' || name === 'total_seconds';
  return (
    (isTime ? timeMember(signal, name, opaque, true) : undefined) ??
    (FACTS.has(name)
      ? opaque(combine([signal]))
      : { ...part(combine([signal]), undefined), mayBeNone: !NUMBERS.has(name), isOfPandas })
  );
}

const NEVER_BLANK = words('count nunique any all');

/** Of a window's chunk, a number or a stamp, these give NaN only where it has one, or at a risk that is noted. */
const KEEP_GAPS =
  words(`mean median sum prod min max ptp std var sem skew kurt quantile rank argmax argmin idxmax idxmin dot abs round
  clip diff cumsum cummax cummin dropna sort_values argsort reshape to_series add sub mul gt ge
  lt le eq ne between isna notna timestamp total_seconds strftime date time weekday isoweekday`);

/** So do these, if the data does not decide how many. */
const PICK_SOME = words('head tail nlargest nsmallest');

/** Calls a method of something opaque, or the thing itself. Given no table, it can make nothing that reaches further. */
export function callOpaque(call: Call, callee: Opaque): Value {
  const { context, site } = call;
  const values = call.restValues();
  const [said] = callee.signal.reach.history.obstacles;
  if (callee.holds && said && tablesIn(values).length === 0) throw new NotUnderstood(said);
  if (!METHODS.has(call.name) || /^(?:idx|arg)m|^astype$/.test(call.name))
    noteDoubt(context, site, [callee, ...values]);
  if (tablesIn(values).length > 0) {
    if (said?.isSetting) call.refuse(`${call.name}() is not known. ${said.reason}`, said.advice);
    const cause =
      callee.signal.reach.history.obstacles.length > 0
        ? 'belongs to an object that windowlint does not know'
        : 'is given a table here, which windowlint cannot follow';
    return call.refuse(`${call.name}() ${cause}.`);
  }
  refuseIfVarying(call, call.name);
  noteMethodOfChunk(call, callee);
  if (IN_PLACE.has(call.name) || (call.name.startsWith('set') && dependsOnRows(signalOf(tuple(values)).reach)))
    refuseDataInSetting(context, callee, values);
  const given = combine([callee.signal, signalOf(tuple(values.filter((value) => value !== NONE)))]);
  const plain =
    KEEP_GAPS.has(call.name) || (PICK_SOME.has(call.name) && values.every(isPlain))
      ? given
      : NEVER_BLANK.has(call.name)
        ? gapless(given.reach)
        : madeOf([opaque(given)]);
  const whole = opaque(
    callee.dimensions !== 0 && dependsOnRows(given.reach) ? asStatistic(site, call.name, plain) : plain,
  );
  const resultOf = (action: Value): Value => {
    const count = action.kind === 'function' ? action.node.d.params.length - Number(action.self !== undefined) : 1;
    const args = Array.from({ length: count }, () => whole);
    return context.interpreter.repeatedly(site, () => context.interpreter.call(action, args, { span: site.span }));
  };
  const isOwnCode = (value: Value): boolean => isCallable(value) && value.kind !== 'library';
  const results = values
    .flatMap((value) => itemsOf(value) ?? value)
    .filter(isOwnCode)
    .map(resultOf);
  if (tablesIn(results).length > 0)
    call.refuse(`The function given to ${call.name}() returns a table, which windowlint cannot follow.`);
  const result = {
    ...opaque(combine([whole.signal, signalOf(tuple(results))])),
    mayBeNone: (!KEEP_GAPS.has(call.name) && !METHODS.has(call.name)) || /^get$|_valid_index$/.test(call.name),
  };
  const view = mayView(call, callee)
    ? viewOf(context, callee, { ...result, dimensions: callee.dimensions && undefined })
    : result;
  return orDefault(call, view);
}

/** A look-up may give the very list or dict that is its default, and a later edit then shows in both. */
export function orDefault({ context, site, name, args, keywords }: Call, found: Opaque): Value {
  const fallback = /^(?:get|getenv|pop|setdefault)$/.test(name)
    ? (args[1] ?? [...keywords.values()].at(-1))
    : undefined;
  return fallback && !isFlat([fallback])
    ? joinValues(context, { site, reach: found.signal.reach }, found, fallback)
    : found;
}

export function itemOfOpaque(context: Context, owner: Opaque, key: Value): Value {
  const item = pickedFrom(owner, key);
  if (item.kind !== 'opaque' || item === owner) return item;
  const keys = key.kind === 'tuple' ? key.items : [key];

  // A mask or a list of positions gives a copy, and anything else that is not a slice takes an axis away.
  const picks = keys.filter((one) => one.kind !== 'slice' && !isNone(one));
  const isCopy = picks.some(
    (one) => one.kind === 'list' || (one.kind === 'opaque' && (isMask(one.signal) || (one.dimensions ?? 0) > 0)),
  );
  const left =
    owner.dimensions === undefined || keys.some(isNone) ? undefined : Math.max(0, owner.dimensions - picks.length);
  if (isCopy && owner.holds === undefined) return item;
  return viewOf(context, owner, { ...item, dimensions: left });
}

/** A window has a value that is not blank, and one that is at least its own mean. It need not have one above any limit. */
function mayPickNone(mask: Signal): boolean {
  return [...partsIn(mask)].some(
    ({ term }) =>
      term !== undefined &&
      (/^(?:[<>]|!=)$/.test(term.op) ||
        (/^[<>]=$/.test(term.op) && term.operands.some(({ reach }) => !dependsOnRows(reach)))),
  );
}

function fewestPicked({ fewestRows }: Opaque, key: Value, isMasked: boolean): number | undefined {
  if (fewestRows === undefined) return undefined;
  if (key.kind === 'slice') return sliceOf(Array.from({ length: Math.min(fewestRows, MAX_SIZE) }), key)?.length;
  return isMasked && mayPickNone(signalOf(key)) ? 0 : undefined;
}

function pickedFrom(owner: Opaque, key: Value): Value {
  const { meaning } = owner.signal;
  const [name, position] = [textOf(key), numberOf(key)];
  if (meaning?.kind === 'vector') {
    const number = position === undefined ? undefined : meaning.numbers?.at(position);
    if (number !== undefined) return constant(number);
    const picked = key.kind === 'slice' && meaning.numbers ? sliceOf(meaning.numbers, key) : undefined;
    if (picked) return vector(picked.length, (at) => picked[at] ?? NaN);
    // As one row of a matrix, it broadcasts just as before.
    const [first, second] = key.kind === 'tuple' ? key.items : [];
    if (isNone(first) && second && isAll(second)) return opaque(owner.signal);
    if (key.kind === 'slice' && !key.start && !key.stop && (!key.step || numberOf(key.step) === -1)) return owner;
  }
  const field = owner.fields && (name === undefined ? undefined : readColumn(owner.fields, name));
  const byPosition = position !== undefined && owner.stamp ? owner.fields?.at(position)?.signal : undefined;
  const signal = field ?? byPosition;
  const picked = combine([owner.signal, signalOf(tuple([key]))]);
  // A mask, or a bound that the data decides, may leave a window's chunk with no rows. Most statistics of none are NaN.
  const isOfData = (part: Value): boolean =>
    part.kind === 'opaque' && (isMask(part.signal) || dependsOnRows(part.signal.reach));
  const isMasked = !isImmutable(key) && [...partsOf(key)].some(isOfData);
  return {
    ...opaque(signal ?? (isMasked ? combine([picked], { gaps: DATA_GAPS }) : picked)),
    holds: owner.holds,
    // Any of some settings may be None.
    mayBeNone: owner.mayBeNone || (owner.dimensions === 0 && owner.signal.reach === NO_REACH && isOfData(key)),
    isOfPandas: owner.isOfPandas,
    numbering: owner.numbering,
    fewestRows: fewestPicked(owner, key, isMasked),
  };
}

/**
 * For an edit of what is not known to be an array or a row. It may be a dict or a list inside some settings, which any
 * other setting may hold too. Unlike an array of zeros, a setting may be blank.
 */
export function refuseDataInSetting(context: Context, owner: Opaque, added: readonly Value[]): void {
  const { signal, holds, fields, dimensions } = owner;
  const isArray = Boolean(fields ?? dimensions) || signal.meaning?.kind === 'vector' || signal.gaps.kind === 'none';
  if (isArray || holds || obstaclesOf(signal.reach).length > 0) return;
  const isOfData = dependsOnRows(signalOf(tuple(added)).reach) || context.raising.isUnderTestOfData;
  if (isOfData && (dimensions === 0 || !dependsOnRows(signal.reach)))
    throw new LimitReached(
      'The script stores readings in an object that windowlint cannot look into, such as its settings.',
    );
}

/** An assignment to an item or a member, or a call that edits it. */
export function writeOpaque(
  context: Context,
  site: Site,
  owner: Opaque,
  added: readonly Value[],
  field?: string,
): void {
  const obstacle = unknown(site.span, 'windowlint cannot follow what is stored in this object.');
  // Only an array takes slices on several axes, and it copies the numbers out of nested lists.
  const [key] = added;
  const isOfBlock = key?.kind === 'tuple' && key.items.some(({ kind }) => kind === 'slice');
  const opened = (value: Value): readonly Value[] => (owner.dimensions === 0 ? undefined : itemsOf(value)) ?? [value];
  // It keeps only what the value depends on, so an edit to the value itself would be lost.
  const isLost = !isFlat(
    added
      .map((value) => (value.kind === 'native' ? (value.source ?? NONE) : value))
      .flatMap((value) => (field === undefined ? opened(value) : value))
      .flatMap((value) => (isOfBlock ? opened(value) : value)),
  );
  // What is kept under a name can be edited through the owner from now on.
  const kept = field === undefined || owner.dimensions === 1 || owner.dimensions === 2 ? [] : added;
  spoil(
    context,
    obstacle,
    [...(owner.holds ?? []), ...kept.filter((value) => value.kind !== 'table' && !isFlat([value]))],
    added,
  );
  for (const table of tablesIn(kept)) viewOf(context, table, owner);
  writeInto(context, site, owner, signalOf(isLost ? unknownCopy(context, obstacle, added) : tuple(added)), field);
}

const STATISTICS = words(
  'mean median sum prod min max std var ptp count nanmean nanmedian nansum nanmin nanmax nanstd argmax argmin idxmax idxmin',
);

/** Whether a call is known to give one number, so that `+=` on its result changes nothing else. */
export function givesNumber({ name, args, keywords }: Call, callee: Value): boolean {
  const isOfSeries =
    callee.kind === 'native' && callee.source?.kind === 'table' && callee.source.cell.value.form === 'series';
  if (isOfSeries && STATISTICS.has(name)) return args.length + keywords.size === 0;
  const operands = callee.kind === 'opaque' ? [callee, ...args] : args;
  const [only] = operands;
  if (keywords.size > 0 || only === undefined || (callee.kind !== 'opaque' && callee.kind !== 'library')) return false;
  if (STATISTICS.has(name) && operands.length === 1)
    return !(only.kind === 'opaque' && (only.holds ?? (only.dimensions ?? 0) > 1));
  // numpy's functions of each value are those that take `where`.
  const isOfEachValue = callee.kind === 'library' && FUNCTIONS.get(callee.path)?.parameters.includes('@where') === true;
  return isOfEachValue && operands.every(isImmutable);
}
