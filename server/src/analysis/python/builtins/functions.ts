import { lengthOf } from '../../domain/fold';
import { byName } from '../../domain/names';
import { constant, isNone, NONE, numberOf, textOf, typeOfNumbers } from '../../domain/plain';
import { rangeOf, rangeOfMaximum } from '../../domain/range';
import { NO_REACH } from '../../domain/reach';
import { isStillEmpty, single, wholeSignal } from '../../domain/rows';
import { combine, CONSTANT, gapless, mayBeBlank } from '../../domain/signal';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { LimitReached } from '../../machine/limits';
import { isPlain, isSet, opaque, tuple, type Value } from '../../machine/values';
import { countOfColumns } from '../../operations/bins/spread-columns';
import { roams } from '../../operations/loops/roaming';
import { lengthOfRows } from '../../operations/statistics/whole-run';
import { viewOf } from '../../operations/tables/sharing';
import { onStep } from '../../operations/trouble/small-errors';
import { SETTING } from '../../operations/trouble/unknown';
import { asNumber } from '../../operations/values/conversions';
import { forkValues, truthOf } from '../control/branches';
import { isFlat, joinValues } from '../control/joining';
import { anyItem, knownItems, knownMembers, listOfItems } from '../control/loops';
import { getAttribute } from '../evaluate/attributes';
import { isForeign } from '../evaluate/libraries';
import { listOfVector } from '../evaluate/opaques';
import { applyOperator, negation } from '../evaluate/operators';
import { writtenOut } from '../evaluate/unknown-code';
import { mergedDict, noteLookUp } from './collections';
import { introspection } from './introspection';
import { iteration } from './iteration';
import { setOf } from './sets';
import { joinPieces, toDecimals, unknownText } from './strings';
import { hasNoItems, reachOfType, typeOf } from './types';

const MAX_PLACES = 20;

function viaNumpy(call: Call, name: string, args: readonly Value[]): Value {
  return call.context.interpreter.call({ kind: 'library', path: `numpy.${name}` }, args, call.site);
}

/** Python's own `sum` and `max` pass over no NaN, where numpy would hand a Series to its own method, which does. */
function withBlanks(call: Call, values: Value): Value {
  return rowsOf(values)?.form === 'series' ? viaNumpy(call, 'asarray', [values]) : values;
}

const length: FunctionModel = (call) => {
  const value = call.required('x');
  const rows = rowsOf(value);
  if (rows && isStillEmpty(rows)) return constant(0);
  if (rows) {
    call.context.usesInputsAsTables ||= !rows.timeline.isUnsure;
    return lengthOfRows(call.context, call.site, rows.timeline);
  }
  if (hasNoItems(value)) call.context.raising.fail(call.site);
  const { meaning, reach } = signalOf(value);
  const items = knownMembers(value);
  const width = countOfColumns(items?.flatMap((item) => (item.kind === 'opaque' ? (item.column ?? []) : [])) ?? []);
  // A name that is tied to no one column may stand for several, or for none.
  const isOpen = items?.some((item) => item.kind === 'opaque' && item.signal === CONSTANT && item.column === undefined);
  if (width.reach !== NO_REACH || isOpen) return opaque(width);
  const count = items?.length ?? (meaning?.kind === 'vector' ? meaning.length : undefined);
  if (count !== undefined) return constant(count);
  if (value.kind === 'native' && value.length) return value.length();
  if (value.kind === 'instance')
    return call.context.interpreter.call(getAttribute(call.context, call.site, value, '__len__'), [], call.site);
  return tablesIn([value]).length > 0
    ? call.refuse('windowlint cannot follow the length of this.')
    : opaque(gapless(reach, { term: { op: 'length', operands: [signalOf(value)] } }));
};

const toNumber: FunctionModel = (call) => {
  const given = call.given('x') ?? constant(0);
  const value = asNumber(call, given);
  const text = textOf(value)?.trim().toLowerCase();
  const number = text === undefined ? numberOf(value) : Number(text.replace(/^([+-]?)inf.*/, '$1Infinity') || 'nan');
  if (number !== undefined && Number.isNaN(number) && text !== undefined && !text.endsWith('nan')) {
    call.context.raising.noteStop(call.site);
    call.unreadable('text');
  }
  if (number !== undefined)
    return call.name === 'int'
      ? { ...constant(Math.trunc(number)), type: 'int' }
      : { ...constant(number), type: 'float' };
  if (value.kind === 'count' || roams(call.context, value)) return value;
  return {
    ...opaque(call.name === 'int' ? onStep(call.site, signalOf(value), combine([signalOf(value)])) : signalOf(value)),
    dimensions: 0,
  };
};

const extreme: FunctionModel = (call) => {
  const [only] = call.args;
  const key = call.value('key');
  const fallback = call.given('default');
  if (only?.kind === 'table' && call.args.length === 1 && !key && (fallback === undefined || isPlain(fallback)))
    return call.context.raising.givenRows(fallback ? [{ of: only.cell.value.timeline, least: 1 }] : [], () =>
      viaNumpy(
        call,
        call.name,
        call.rest().args.map((table) => withBlanks(call, table)),
      ),
    );
  const { args } = call.rest();
  const values = (only && args.length === 1 ? knownMembers(only) : args)?.map((value) => asNumber(call, value));
  if (key && (key.kind !== 'library' || isForeign(key.path) || tablesIn(args).length > 0))
    call.refuse(`windowlint cannot follow ${call.name}() with a key.`);
  if (values?.length === 0 && !fallback) call.context.raising.fail(call.site);
  if (only?.kind === 'list' && !fallback && mayBeBlank(signalOf(only))) noteLookUp(call.context, call.site, only, NONE);
  if (values === undefined || key)
    return tablesIn(args).length > 0
      ? call.unreadable('values')
      : anyItem(call.context, call.site, tuple([...args, ...(fallback ? [fallback] : [])]));

  if (!isFlat(values)) call.unreadable('values');
  const counts = values.filter((value) => value.kind === 'count');
  const [first = fallback ?? NONE, ...others] = values;
  const canCompare = values.every(
    (value) => value.kind === 'count' || (isPlain(value) && (numberOf(value) ?? lengthOf(value)) !== undefined),
  );
  // The smaller of a length and a constant is the constant, given enough rows.
  if (
    !canCompare ||
    counts.some((count) => count.timeline.edges.mayBeEmpty && count.of === 'length' && call.name === 'max')
  )
    return opaque(
      combine(values.map(signalOf), {
        // `max(0, nan)` is 0.
        ifEmpty: undefined,
        range: call.name === 'max' ? values.map((value) => rangeOf(signalOf(value))).reduce(rangeOfMaximum) : undefined,
      }),
    );
  return others.reduce((best, value) => {
    // The comparison skips no row.
    const forget = call.context.loop?.bookmark();
    const isBetter = applyOperator(call.context, call.site, call.name === 'max' ? '>' : '<', value, best);
    forget?.();
    if (isBetter.kind === 'constant') return isBetter.value ? value : best;
    return forkValues(
      call.context,
      truthOf(call.context, call.site, isBetter),
      () => value,
      () => best,
    );
  }, first);
};

const sum: FunctionModel = (call) => {
  const values = call.required('x');
  const start = call.value('start') ?? constant(0);
  const items = values.kind === 'table' ? undefined : knownMembers(values);
  if (items) {
    const total = items.reduce((sofar, item) => applyOperator(call.context, call.site, '+', sofar, item), start);
    // From Python 3.12 it makes up for rounding, so that ten times 0.1 is 1.
    const number = items.length > 2 ? numberOf(total) : undefined;
    const isNearWhole =
      number !== undefined && !Number.isInteger(number) && Math.abs(number - Math.round(number)) < 1e-12;
    return isNearWhole
      ? joinValues(call.context, { site: call.site, reach: NO_REACH }, total, {
          ...constant(Math.round(number)),
          type: 'float',
        })
      : total;
  }
  return applyOperator(call.context, call.site, '+', start, viaNumpy(call, 'sum', [withBlanks(call, values)]));
};

const anyOrAll: FunctionModel = (call) => {
  const values = call.required('x');
  const truths =
    values.kind === 'table' ? undefined : knownMembers(values)?.map((item) => truthOf(call.context, call.site, item));
  if (truths === undefined) return viaNumpy(call, call.name, [values]);
  if (truths.includes(call.name === 'any')) return constant(call.name === 'any');
  const open = truths.filter((truth) => typeof truth !== 'boolean');
  return open.length === 0 ? constant(call.name === 'all') : opaque(combine(open.map(({ reach }) => gapless(reach))));
};

const makeDict: FunctionModel = (call) => {
  const { args, keywords } = call.rest();
  return mergedDict(
    call.context,
    [...args, call.context.dict([...keywords].map(([name, value]) => [constant(name), value]))],
    call.site,
  );
};

function decorator(binding: 'static' | 'class' | 'property'): FunctionModel {
  return (call) => {
    const value = call.required('x');
    return value.kind === 'function' ? { ...value, binding } : call.unreadable('function');
  };
}

const runsText: FunctionModel = (call) => {
  throw new LimitReached(`${call.name}() runs code that cannot be read.`);
};

export const BUILTINS = byName<Model<FunctionModel>>({
  ...iteration,
  ...introspection,
  'builtins: len': fresh('x', length),
  'builtins: int float': fresh('x', toNumber),
  'builtins: bool': fresh('x', (call) =>
    negation(call.context, call.site, negation(call.context, call.site, call.given('x') ?? NONE)),
  ),
  'builtins: str format': fresh('x|object spec', (call) =>
    joinPieces(call.context, call.site, [{ value: call.given('x') ?? constant(''), spec: call.text('spec') ?? '' }]),
  ),
  'builtins: repr': fresh('x', (call) => unknownText(call.context, call.site, [call.given('x') ?? NONE])),
  'builtins: type': fresh('x', (call) => {
    const value = call.given('x') ?? NONE;
    return typeOf(value) ?? { ...SETTING, signal: gapless(reachOfType(value)) };
  }),
  'builtins: id hash input': fresh('*args', (call) =>
    call.refuse(`${call.name}() may give another value in each run.`),
  ),
  'builtins: abs': fresh('x', (call) => {
    const value = call.required('x');
    return value.kind === 'duration' ? { ...value, length: Math.abs(value.length) } : viaNumpy(call, 'abs', [value]);
  }),
  'builtins: round': fresh('number ndigits', (call) => {
    const [value, digits] = [call.required('number'), call.value('ndigits') ?? constant(0)];
    const [number, places] = [numberOf(value), numberOf(digits)];
    return number === undefined || places === undefined || places < 0 || places > MAX_PLACES
      ? viaNumpy(call, 'round', [value, digits])
      : { ...constant(Number(toDecimals(number, places))), type: call.has('ndigits') ? typeOfNumbers([value]) : 'int' };
  }),
  'builtins: pow': fresh('x|base y|exp', (call) =>
    applyOperator(call.context, call.site, '**', call.required('x'), call.required('y')),
  ),
  'builtins: divmod': fresh('x y', (call) =>
    tuple(
      (['//', '%'] as const).map((operator) =>
        applyOperator(call.context, call.site, operator, call.required('x'), call.required('y')),
      ),
    ),
  ),
  'builtins: min max': fresh('*args key default', extreme),
  'builtins: sum': fresh('x start', sum),
  'builtins: any all': fresh('x', anyOrAll),
  'builtins: list tuple set frozenset': fresh('x', (call) => {
    const given = call.value('x') ?? tuple([]);
    const items = call.name.endsWith('set') ? knownMembers(given) : knownItems(given);
    const rows = rowsOf(given);
    if (items && call.name.endsWith('set'))
      return { ...setOf(call.context, call.site, items), standsFor: call.name === 'set' ? undefined : 'frozenset' };
    if (items) return call.name === 'tuple' ? tuple(items) : call.context.list(items);
    if (isSet(given)) return anyItem(call.context, call.site, given);
    // It holds the very same records, or views of an array's rows.
    if (rows?.isTwoDimensional && !call.name.endsWith('set'))
      return viewOf(call.context, given, { ...rows, isList: true });
    if (rows && !call.name.endsWith('set')) return { ...single(rows, 'array', wholeSignal(rows)), isList: true };
    if (given.kind === 'native' && given.walk && !call.name.endsWith('set')) return { ...given, iteration: undefined };
    return tablesIn([given]).length > 0
      ? call.refuse(`windowlint cannot follow ${call.name}() of this.`)
      : given.kind === 'opaque' && !given.holds && !call.name.endsWith('set')
        ? listOfVector(call.context, given)
        : listOfItems(call.context, call.site, given);
  }),
  'builtins: dict': fresh('*args **', makeDict),
  'collections: OrderedDict': fresh('*args **', makeDict),
  'builtins: slice': fresh('*args', (call) => {
    const [start, stop, step] = (call.args.length === 1 ? [NONE, ...call.rest().args] : call.rest().args).map(
      (bound) => (isNone(bound) ? undefined : bound),
    );
    return { kind: 'slice', start, stop, step };
  }),
  'builtins: staticmethod': fresh('x', decorator('static')),
  'builtins: classmethod': fresh('x', decorator('class')),
  'builtins: property': fresh('x|fget', decorator('property')),
  'builtins: print exit quit': fresh('*args file **', (call) => {
    const file = call.value('file');
    call.context.hasLeaked ||= file?.kind === 'opaque' && file.holds !== undefined;
    writtenOut(call.context, call.site, call.restValues());
    return NONE;
  }),
  'builtins: exec eval': fresh('*args **', runsText),
});
