import { DAY, HOUR, MINUTE } from '../../time/units';
import type { Call } from '../call';
import { partsOf, rowsOf, signalOf, tablesIn } from '../domain/dependence';
import { mapSignals, single, wholeSignal, type Rows } from '../domain/rows';
import {
  bothGaps,
  combine,
  DATA_GAPS,
  eitherGaps,
  gapless,
  NO_GAPS,
  oneOf,
  POSSIBLE_GAPS,
  testOf,
  type Signal,
} from '../domain/signal';
import {
  constant,
  entriesOf,
  isCallable,
  isNone,
  itemsOf,
  method,
  numberOf,
  opaque,
  textOf,
  tuple,
  type Value,
} from '../domain/values';
import { rowwise } from './alignment';
import { operateOnSignals } from './arithmetic';
import { clockFrom, gapsOfMask } from './clock-patterns';
import { asValue, type Family, type FunctionModel, type MethodModel } from './family';
import { floorOf } from './stamps';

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
    rowwise(call.context, call.site, [table, ...givenValues(call)], (signals) => compute(signals, call));
}

function asFunction(compute: Compute): FunctionModel {
  return (call) => {
    if (call.keywords.has('out')) call.refuse(`${call.name}() writes into its out argument, which is not modelled.`);
    const operands = givenValues(call);
    const numbers = operands.map(numberOf).filter((number) => number !== undefined);
    const folded = numbers.length === operands.length ? ON_NUMBERS.get(call.name)?.(...numbers) : undefined;
    if (folded !== undefined) return constant(folded);
    return rowwise(call.context, call.site, operands, (signals) => compute(signals, call));
  };
}

function givenValues(call: Call): Value[] {
  return call.restValues().filter((value) => !isNone(value));
}

/** A kernel keeps its length through `exp` and the like. */
function keepsGaps(signals: Signal[]): Signal {
  const meaning = signals[0]?.meaning;
  return {
    ...combine(signals),
    meaning: meaning?.kind === 'vector' ? { kind: 'vector', length: meaning.length } : undefined,
  };
}

function mayFail(signals: Signal[]): Signal {
  const result = keepsGaps(signals);
  return result.gaps.kind === 'none' ? { ...result, gaps: POSSIBLE_GAPS } : result;
}

function neverBlank(signals: Signal[]): Signal {
  return gapless(combine(signals).reach);
}

/** With no gaps the answer is the same on every row that is written. */
function testForGaps([signal = combine([])]: Signal[], { name }: Call): Signal {
  if (signal.gaps.kind !== 'none' || name === 'isfinite')
    return testOf(name.replace(/^is(?:null|nan)$/, 'isna'), [signal]);
  return { ...gapless(signal.reach), meaning: { kind: 'uniform', value: constant(name.startsWith('not')) } };
}

const keepOrBlank: MethodModel = (call, rows, table) => {
  call.ignore('axis');
  const [condition, other] = [call.required(0, 'cond'), call.value(1, 'other') ?? constant(NaN)].map((value) =>
    isCallable(value) ? call.context.interpreter.call(value, [table], call.site) : value,
  );
  return rowwise(call.context, call.site, [table, condition ?? table, other ?? table], ([kept, mask, instead]) => {
    if (!kept || !mask || !instead) return combine([]);
    return choose(
      call,
      rows,
      mask,
      ...(call.name === 'where' ? ([kept, instead] as const) : ([instead, kept] as const)),
    );
  });
};

/** One of two values, as the mask says. */
export function choose(
  { context }: Pick<Call, 'context'>,
  rows: Rows | undefined,
  mask: Signal,
  ifTrue: Signal,
  ifFalse: Signal,
): Signal {
  const { reach, gaps } = oneOf([ifTrue, ifFalse]);
  const meaning = clockFrom([mask, ifTrue, ifFalse], ([test, a = 0, b = 0]) => (test ? a : b));
  const whole = { reach: combine([mask, gapless(reach)]).reach, gaps, meaning, edit: { of: ifFalse, where: mask } };
  const blanks = [ifTrue, ifFalse].map((signal) => signal === signalOf(constant(NaN)));
  if (blanks[0] === blanks[1]) return whole;
  const kept = blanks[0] ? ifFalse : ifTrue;
  return {
    ...whole,
    gaps: eitherGaps(kept.gaps, gapsOfMask(context, rows?.timeline, mask, !blanks[0])),
    blankWhenEmpty: kept.blankWhenEmpty,
  };
}

const replace: MethodModel = (call, rows) => {
  const [from, to] = [call.given(0, 'to_replace'), call.given(1, 'value')];
  call.ignore('regex');
  const replacements = to ? [to] : entriesOf(from)?.map(([, value]) => value);
  if (replacements === undefined)
    return call.refuse('replace() with no value fills from the row above on pandas 2, and raises on pandas 3.');
  if ([...partsOf(...call.args)].some((part) => part.kind === 'table')) return call.unreadable('value');
  const { reach, gaps } = signalOf(tuple([...replacements, constant('')]));
  const matched = from ? signalOf(from).reach : reach;
  return mapSignals(rows, (signal) =>
    combine([{ ...signal, blankWhenEmpty: false }, { reach, gaps }, gapless(matched)]),
  );
};

const between: MethodModel = (call, _rows, table) => {
  const inclusive = call.choice(2, 'inclusive', ['both', 'neither', 'left', 'right']) ?? 'both';
  return rowwise(
    call.context,
    call.site,
    [table, call.required(0, 'left'), call.required(1, 'right')],
    ([value, low, high]) => {
      if (!value || !low || !high) return combine([]);
      const above = operateOnSignals(inclusive === 'both' || inclusive === 'left' ? '>=' : '>', value, low);
      return operateOnSignals(
        '&',
        above,
        operateOnSignals(inclusive === 'both' || inclusive === 'right' ? '<=' : '<', value, high),
      );
    },
  );
};

function isIn(call: Call, value: Value, options: Value): Value | Rows {
  if (options.kind === 'table')
    return call.refuse('isin() against a table looks through all of its rows, which is not modelled.');
  return rowwise(call.context, call.site, [value, options], (signals) => {
    const [clock, list] = signals.map(({ meaning }) => meaning);
    const [at, numbers] = [
      clock?.kind === 'clock' ? clock.at : undefined,
      list?.kind === 'vector' ? list.numbers : undefined,
    ];
    if (clock?.kind !== 'clock' || !at || !numbers) return neverBlank(signals);
    return {
      ...neverBlank(signals),
      meaning: { ...clock, field: undefined, at: (stamp) => Number(numbers.includes(at(stamp))) },
    };
  });
}

const CAST_UNITS = new Map(Object.entries({ D: DAY, h: HOUR, m: MINUTE }));

/** A cast to a float, or to what a value already is, keeps all that is known of it. */
export function cast(signal: Signal, type: Value | undefined): Signal {
  const name = textOf(type) ?? (type?.kind === 'library' ? type.path : '');
  const { meaning } = signal;
  if (meaning?.kind === 'clock' || meaning?.kind === 'vector')
    return /float|double/.test(name) || meaning.kind === 'clock' ? signal : keepsGaps([signal]);
  const unit = CAST_UNITS.get(/^datetime64\[(.)\]$/.exec(name)?.[1] ?? '');
  if (unit && meaning?.kind === 'stamp')
    return {
      ...combine([signal]),
      meaning: floorOf({ ...meaning, zone: meaning.isWallClock ? meaning.zone : undefined }, unit),
    };
  if (/datetime64\[[nu]s|^object$/.test(name) || (meaning?.kind === 'bin' && /str/.test(name))) return signal;
  if (/float|double/i.test(name))
    return meaning?.kind === 'uniform' && meaning.value.kind === 'constant'
      ? signal
      : { ...signal, meaning: undefined };
  return /bool|int/.test(name) ? gapless(signal.reach) : combine([signal]);
}

const cut: FunctionModel = (call) => {
  const [values, edges] = [call.required(0, 'x'), call.required(1, 'bins')];
  if (numberOf(edges) !== undefined)
    return call.refuse(
      'cut() into a number of bins takes its edges from all the rows that were read.',
      'Give the edges as a list.',
    );
  if (edges.kind === 'table') return call.unreadable('bins');
  call.rest();
  return rowwise(call.context, call.site, [values, edges], (signals) => ({
    ...combine(signals),
    gaps: DATA_GAPS,
    meaning: banded(signals),
  }));
};

function banded([values, edges]: readonly Signal[]): Signal['meaning'] {
  const { meaning } = values ?? {};
  return meaning?.kind === 'clock' && edges ? { kind: 'clock', period: meaning.period } : undefined;
}

/** A calibration curve through fixed points. */
const curve: FunctionModel = (origin) => {
  const points = tuple(givenValues(origin));
  if (tablesIn([points]).length > 0) origin.refuse(`${origin.name}() through the data is not modelled.`);
  const shape = opaque(gapless(signalOf(points).reach));
  return method(origin.name, shape, (call) =>
    asValue(call.context, asArray(rowwise(call.context, call.site, [call.required(0), shape], mayFail))),
  );
};

const select: FunctionModel = (call) => {
  const [conditions, choices] = [itemsOf(call.value(0, 'condlist')), itemsOf(call.value(1, 'choicelist'))];
  if (conditions === undefined || choices === undefined) return call.unreadable('lists');
  const operands = [...conditions, ...choices, call.given(2, 'default') ?? constant(0)];
  return asArray(
    rowwise(call.context, call.site, operands, (signals) => ({
      ...neverBlank(signals),
      gaps: oneOf(signals.slice(conditions.length)).gaps,
      meaning: clockFrom(
        signals,
        (values) => values[conditions.length + [...values.slice(0, conditions.length), 1].findIndex(Boolean)] ?? 0,
      ),
    })),
  );
};

export function asArray(result: Value | Rows): Value | Rows {
  return result.kind === 'rows' ? single(result, 'array', wholeSignal(result)) : result;
}

/** numpy takes no notice of labels. */
export function unlabelled({ context }: Call, value: Value): Value {
  const rows = rowsOf(value);
  return rows ? context.table(single(rows, 'array', wholeSignal(rows))) : value;
}

export const pointwise: Family = {
  title: 'Row by row',
  summary:
    'These add no reach of their own. Those that can blank a value are noted, because a later fill must then look further.',
  methods: {
    'abs round clip': asMethod(keepsGaps),
    'isna isnull notna notnull': asMethod(testForGaps),
    'where mask': keepOrBlank,
    replace,
    between,
    isin: (call, _rows, table) => isIn(call, table, call.required(0, 'values')),
    'astype view': (call, rows) => {
      const type = call.given(0, 'dtype');
      return mapSignals(rows, (signal) => cast(signal, type));
    },
    case_when: (call, _rows, table) => {
      const cases = itemsOf(call.value(0, 'caselist'))?.flatMap((pair) => itemsOf(pair) ?? call.unreadable('caselist'));
      if (!cases || cases.some(({ kind }) => kind === 'function')) return call.unreadable('caselist');
      return rowwise(call.context, call.site, [table, ...cases], oneOf);
    },
  },
  functions: {
    [`numpy: abs absolute fabs sign ceil floor trunc fix rint round around clip square cbrt exp exp2 expm1 sin cos tan sinh cosh tanh
      arctan arctan2 arcsinh hypot deg2rad rad2deg radians degrees maximum minimum negative positive reciprocal copysign fmod real imag
      angle conj heaviside float32 float64 int32 int64 sinc`]: asFunction(keepsGaps),
    'numpy: sqrt log log2 log10 log1p power float_power arcsin arccos arccosh arctanh': asFunction(mayFail),
    'numpy: isinf isclose logical_not logical_xor invert greater greater_equal less less_equal equal not_equal nan_to_num signbit':
      asFunction(neverBlank),
    'numpy: isnan isfinite': asFunction(testForGaps),
    'pandas: isna isnull notna notnull': asFunction(testForGaps),
    'numpy: fmax fmin': asFunction((signals) => ({
      ...neverBlank(signals),
      gaps: signals.map(({ gaps }) => gaps).reduce(bothGaps, DATA_GAPS),
    })),
    'scipy.special: erf erfc expit logit gamma': asFunction(keepsGaps),
    [`math: fabs ceil floor trunc sqrt exp log log2 log10 log1p pow sin cos tan asin acos atan atan2 sinh cosh tanh hypot radians degrees
      copysign fmod isnan isinf isfinite isclose erf`]: (call) => {
      const operands = call.args.map((value) => asNumber(call, value));
      call.rest();
      return asFunction(call.name === 'isnan' ? testForGaps : call.name.startsWith('is') ? neverBlank : combine)(
        call.with(operands),
      );
    },
    'numpy: where': (call) => {
      if (call.args.length < 3)
        return call.refuse('where() with one argument gives positions, which are not modelled.');
      const rows = call.args.map(rowsOf).find((found) => found !== undefined);
      const operands = call.restValues().map((value) => unlabelled(call, value));
      return rowwise(call.context, call.site, operands, ([mask, a, b]) =>
        mask && a && b ? choose(call, rows, mask, a, b) : combine([]),
      );
    },
    'numpy: select': select,
    'numpy: isin': (call) => asArray(isIn(call, call.required(0), call.required(1, 'second'))),
    'numpy: polyval digitize searchsorted': (call) => {
      if (call.args[call.name === 'digitize' ? 1 : 0]?.kind === 'table')
        call.refuse(`${call.name}() over a table is not modelled.`);
      return asFunction(combine)(call);
    },
    'numpy: poly1d polynomial.Polynomial': curve,
    'scipy.interpolate: interp1d CubicSpline PchipInterpolator Akima1DInterpolator UnivariateSpline make_interp_spline':
      curve,
    'pandas: cut': cut,
    'pandas: to_numeric': (call) => {
      call.ignore('downcast');
      const gaps = call.text(1, 'errors') === 'coerce' ? POSSIBLE_GAPS : NO_GAPS;
      return rowwise(call.context, call.site, [call.required(0, 'arg')], ([signal = combine([])]) => ({
        ...signal,
        gaps: eitherGaps(signal.gaps, gaps),
      }));
    },
  },
};

/** A table given where Python takes only a number: the script must be one that Stream runs on each row. */
export function asNumber({ context }: Pick<Call, 'context'>, value: Value): Value {
  if (value.kind !== 'table') return value;
  // What an unknown call made of a table may well be a number, so only an input's own rows are evidence.
  if (value.cell.value.timeline === context.input) context.usesInputsAsNumbers = true;
  return opaque(signalOf(tuple([value])));
}
