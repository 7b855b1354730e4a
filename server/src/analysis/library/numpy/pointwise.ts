import { bothGaps, DATA_GAPS, eitherGaps, POSSIBLE_GAPS } from '../../domain/gaps';
import { constant, isNone, numberOf } from '../../domain/plain';
import { POSITIVE, rangeOf, rangeOfMagnitude, rangeOfMaximum, rangeOfOptions, type Range } from '../../domain/range';
import { unionOf, withRisks, type Reach } from '../../domain/reach';
import { mapSignals } from '../../domain/rows';
import {
  combine,
  CONSTANT,
  gapless,
  isBlankIfEmpty,
  mayBeUndefined,
  pastGaps,
  pastInfinities,
  Signal,
  uniform,
} from '../../domain/signal';
import { negationOf, testOf } from '../../domain/term';
import type { Call } from '../../machine/call';
import { partsOf, signalOf, tablesIn } from '../../machine/dependence';
import { entriesOf, itemsOf, method, opaque, tuple, type Value } from '../../machine/values';
import { rowwise, rowwiseOnFirst } from '../../operations/alignment';
import { clockFrom } from '../../operations/clock-patterns';
import { asArray, asNumber, cast } from '../../operations/conversions';
import { atRisk, domainOf, LOGARITHM, outside, riskOfRange, ROOT } from '../../operations/risks';
import { categoricalType, getDummies } from '../../operations/spread-columns';
import { asValue, type Family, type FunctionModel, type MethodModel } from '../family';

type Compute = (signals: Signal[], call: Call) => Signal;

/** Folded when every argument is a known number, since windows are often worked out with them. */
const ON_NUMBERS = new Map<string, (...numbers: number[]) => number>(
  Object.entries({
    abs: Math.abs,
    absolute: Math.abs,
    fabs: Math.abs,
    ceil: Math.ceil,
    floor: Math.floor,
    trunc: Math.trunc,
    sqrt: Math.sqrt,
    exp: Math.exp,
    log2: Math.log2,
    log10: Math.log10,
    pow: Math.pow,
    power: Math.pow,
    sin: Math.sin,
    cos: Math.cos,
    tan: Math.tan,
    maximum: Math.max,
    minimum: Math.min,
    log: (number: number, base?: number) => Math.log(number) / Math.log(base ?? Math.E),
    round: roundHalfToEven,
    rint: roundHalfToEven,
  }),
);

export function roundHalfToEven(number: number, digits = 0): number {
  const scaled = number * 10 ** digits;
  return (Math.abs(scaled % 1) === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled)) / 10 ** digits;
}

function asMethod(compute: Compute): MethodModel {
  return (call, _rows, table) =>
    rowwiseOnFirst(call.context, call.site, [table, ...givenValues(call)], (signals) => compute(signals, call));
}

function asFunction(compute: Compute): FunctionModel {
  return (call) => {
    if (call.keywords.has('out')) call.refuse(`${call.name}() writes into its out argument, which is not modelled.`);
    const operands = givenValues(call);
    const numbers = operands.map(numberOf).filter((number) => number !== undefined);
    const folded = numbers.length === operands.length ? ON_NUMBERS.get(call.name)?.(...numbers) : undefined;
    if (folded !== undefined) return constant(folded);
    const onNumbers = ON_NUMBERS.get(call.name);
    const result = (call.name === 'clip' ? rowwiseOnFirst : rowwise)(call.context, call.site, operands, (signals) => {
      const clock = onNumbers && clockFrom(signals, (values) => onNumbers(...values));
      return clock ? compute(signals, call).restated({ meaning: clock }) : compute(signals, call);
    });
    return result;
  };
}

function givenValues(call: Call): Value[] {
  return call.restValues().filter((value) => !isNone(value));
}

/** A kernel keeps its length through `exp` and the like. */
function keepsGaps(signals: Signal[], { name }: Call): Signal {
  const meaning = signals[0]?.meaning;
  return combine(signals, {
    meaning: meaning?.kind === 'vector' ? { kind: 'vector', length: meaning.length } : undefined,
    range: rangeOfPointwise(name, signals),
    term: name.includes('abs') ? { op: 'abs', operands: signals } : undefined,
  });
}

function bounded(signals: Signal[], call: Call): Signal {
  return keepsGaps(signals, call);
}

function mayFail(signals: Signal[], call: Call): Signal {
  const [own = CONSTANT, other] = signals;
  const result = keepsGaps(signals, call);
  const found = other && call.name.includes('pow') ? domainOf('**', own, other) : undefined;
  const domain = found?.[0] ?? (call.name === 'sqrt' ? ROOT : /^log\d*$/.test(call.name) ? LOGARITHM : undefined);
  return domain
    ? outside(domain, call.site, own, result)
    : atRisk(result, call.name.includes('pow') ? undefined : riskOfRange(call.site, call.name, own));
}

function boundsOf(call: Call, first: number): (Value | undefined)[] {
  return [
    ['lower', 'a_min', 'min'],
    ['upper', 'a_max', 'max'],
  ].map((names, at) => names.map((name) => call.value(first + at, name)).find((bound) => bound !== undefined));
}

function clipped(signals: Signal[], call: Call, first: number): Signal {
  const [lower, upper] = boundsOf(call, first);
  const [own = CONSTANT] = signals;
  const range = lower ? rangeOfMaximum(rangeOf(signalOf(lower)), rangeOf(own)) : rangeOf(own);
  const { reach } = combine(signals);
  const isFinite = upper && (lower || range.negative === 'never');
  // A bound that is NaN leaves the value as it was.
  return combine(signals, {
    reach: isFinite ? pastInfinities(reach) : reach,
    range,
    ifEmpty: isBlankIfEmpty(own) ? 'blank' : undefined,
  });
}

function neverBlank(signals: Signal[]): Signal {
  return gapless(withRisks(combine(signals).reach, []));
}

/** With no gaps the answer is the same on every row that is written. */
function testForGaps([signal = CONSTANT]: Signal[], { name }: Call): Signal {
  if (name === 'isfinite') return testOf(name, [signal]);
  const isNegated = name.startsWith('not');
  if (signal.gaps.kind === 'none' && !mayBeUndefined(signal)) return uniform(constant(isNegated), signal.reach);
  return isNegated ? negationOf(testOf('isna', [signal])) : testOf('isna', [signal]);
}

const replace: MethodModel = (call, rows) => {
  const [from, to] = [call.given(0, 'to_replace'), call.given(1, 'value')];
  call.ignore('regex');
  const replacements = to ? [to] : entriesOf(from)?.map(([, value]) => value);
  if (replacements === undefined)
    return call.refuse('replace() with no value fills from the row above on pandas 2, and raises on pandas 3.');
  if ([...partsOf(...call.args)].some((part) => part.kind === 'table')) return call.unreadable('value');
  const { reach, gaps } = signalOf(tuple([...replacements, constant('')]));
  // Only a division by zero makes an infinity, which is as rare as the NaN that it might have made.
  const targets = (entriesOf(from)?.map(([key]) => key) ?? itemsOf(from) ?? [from]).map(numberOf);
  const added =
    gaps.kind === 'data' && targets.every((number) => Math.abs(number ?? 0) === Infinity) ? POSSIBLE_GAPS : gaps;
  const matched = from ? signalOf(from).reach : reach;
  const mended = (signal: Signal): Reach => {
    const isSigned = rangeOf(signal).negative !== 'never';
    const isFinite = targets.includes(Infinity) && (!isSigned || targets.includes(-Infinity));
    const finite = isFinite ? pastInfinities(signal.reach) : signal.reach;
    return targets.includes(NaN) && gaps.kind === 'none' ? pastGaps(finite) : finite;
  };
  return mapSignals(rows, (signal) => {
    const kept = targets.includes(0) ? { ...rangeOf(signal), zero: 'never' as const } : rangeOf(signal);
    const range = rangeOfOptions([kept, ...replacements.map((value) => rangeOf(signalOf(value)))]);
    return Signal.of({ reach: unionOf([mended(signal), reach, matched]), gaps: eitherGaps(signal.gaps, added), range });
  });
};

const cut: FunctionModel = (call) => {
  const [values, edges] = [call.required(0, 'x'), call.required(1, 'bins')];
  if (numberOf(edges) !== undefined)
    return call.refuse(
      'cut() into a number of bins takes its edges from all the rows that were read.',
      'Give the edges as a list.',
    );
  if (edges.kind === 'table') return call.unreadable('bins');
  const isRightClosed = call.flag(2, 'right') ?? true;
  call.rest();
  return rowwise(call.context, call.site, [values, edges], (signals) => {
    const [value = CONSTANT, { meaning } = CONSTANT] = signals;
    const numbers = meaning?.kind === 'vector' ? meaning.numbers : undefined;
    const band =
      numbers &&
      clockFrom([value], ([at = 0]) => numbers.filter((edge) => (isRightClosed ? edge < at : edge <= at)).length);
    // Labels may repeat, and then one label covers several bands.
    return combine(signals, {
      gaps: numbers?.[0] === -Infinity && numbers.at(-1) === Infinity ? value.gaps : DATA_GAPS,
      hasEveryValue: numberOf(call.value(3, 'labels')) !== 0,
      meaning: band && call.keywords.has('ordered') ? { ...band, at: undefined } : band,
    });
  });
};

/** A calibration curve through fixed points. */
const curve: FunctionModel = (origin) => {
  const points = tuple(givenValues(origin));
  if (tablesIn([points]).length > 0) origin.refuse(`${origin.name}() through the data is not modelled.`);
  const shape = opaque(gapless(signalOf(points).reach));
  return method(origin.name, shape, (call) =>
    asValue(
      call.context,
      asArray(rowwise(call.context, call.site, [call.required(0), shape], (signals) => mayFail(signals, call))),
    ),
  );
};

export const pointwise: Family = {
  title: 'Row by row',
  summary:
    'These add no reach of their own. Those that can blank a value are noted, because a later fill must then look further.',
  methods: {
    'abs round': asMethod(keepsGaps),
    clip: asMethod((signals, call) => clipped(signals, call, 0)),
    'isna isnull notna notnull': asMethod(testForGaps),
    replace,
    'astype view': (call, rows) => {
      const type = call.given(0, 'dtype');
      return mapSignals(rows, (signal) => cast(call.site, signal, type));
    },
  },
  functions: {
    [`numpy: abs absolute fabs sign ceil floor trunc fix rint round around square cbrt exp exp2 expm1 sin cos tan sinh cosh
      arctan2 arcsinh hypot deg2rad rad2deg radians degrees maximum negative positive copysign real imag
      angle conj heaviside float32 float64 int32 int64 sinc`]: asFunction(keepsGaps),
    'numpy: clip': asFunction((signals, call) => clipped(signals, call, 1)),
    'numpy: minimum tanh arctan': asFunction(bounded),
    'numpy: reciprocal fmod sqrt log log2 log10 log1p power float_power arcsin arccos arccosh arctanh':
      asFunction(mayFail),
    'numpy: isinf isclose logical_not logical_xor invert greater greater_equal less less_equal equal not_equal nan_to_num signbit':
      asFunction(neverBlank),
    'numpy: isnan isfinite': asFunction(testForGaps),
    'pandas: isna isnull notna notnull': asFunction(testForGaps),
    'numpy: fmax fmin': asFunction((signals, { name }) =>
      combine(signals, {
        ifEmpty: undefined,
        gaps: signals.map(({ gaps }) => gaps).reduce(bothGaps, DATA_GAPS),
        range: rangeOfPointwise(name, signals),
      }),
    ),
    'scipy.special: erf erfc expit logit gamma': asFunction(mayFail),
    [`math: fabs ceil floor trunc sqrt exp log log2 log10 log1p pow sin cos tan asin acos atan atan2 sinh cosh tanh hypot radians degrees
      copysign fmod isnan isinf isfinite isclose erf`]: (call) => {
      const operands = call.args.map((value) => asNumber(call, value));
      call.rest();
      return asFunction(call.name === 'isnan' ? testForGaps : call.name.startsWith('is') ? neverBlank : mayFail)(
        call.with(operands),
      );
    },
    'numpy: polyval digitize searchsorted': (call) => {
      if (call.args[call.name === 'digitize' ? 1 : 0]?.kind === 'table')
        call.refuse(`${call.name}() over a table is not modelled.`);
      return asFunction(call.name === 'polyval' ? (signals) => combine(signals) : neverBlank)(call);
    },
    'numpy: poly1d polynomial.Polynomial': curve,
    'scipy.interpolate: interp1d CubicSpline PchipInterpolator Akima1DInterpolator UnivariateSpline make_interp_spline':
      curve,
    'pandas: cut': cut,
    'pandas: get_dummies': getDummies,
    'pandas: CategoricalDtype': categoricalType,
    // Every input is a number already.
    'pandas: to_numeric': (call) => {
      call.ignore('downcast');
      call.text(1, 'errors');
      return rowwise(call.context, call.site, [call.required(0, 'arg')], ([signal = CONSTANT]) => signal);
    },
  },
};

function rangeOfPointwise(name: string, signals: readonly Signal[]): Range | undefined {
  const [own = POSITIVE, other = POSITIVE] = signals.map(rangeOf);
  if (/^(?:abs|absolute|fabs|square|sqrt)$/.test(name)) return rangeOfMagnitude(own);
  if (/^(?:round|around|rint|floor|ceil|trunc|fix|sign)$/.test(name))
    return { ...own, zero: own.negative === 'usual' ? 'usual' : 'trouble' };
  if (/^(?:exp|exp2|cosh)$/.test(name)) return POSITIVE;
  return name === 'maximum' || name === 'fmax' ? rangeOfMaximum(own, other) : undefined;
}
