import { fold, type Operator } from '../../domain/fold';
import { bothGaps, DATA_GAPS } from '../../domain/gaps';
import { isFlag, isWhole } from '../../domain/held-as';
import { constant, FALSE, type Plain } from '../../domain/plain';
import {
  ANY,
  POSITIVE,
  rangeOf,
  rangeOfMagnitude,
  rangeOfMaximum,
  rangeOfOptions,
  ties,
  withTies,
  type Range,
} from '../../domain/range';
import { union, withRisks } from '../../domain/reach';
import {
  combine,
  CONSTANT,
  factorOf,
  hasLooseType,
  mayBeBlank,
  pastGaps,
  pastInfinities,
  Signal,
  uniform,
} from '../../domain/signal';
import { isTest, partsIn, testOf } from '../../domain/term';
import { asValue } from '../../machine/context';
import { rowsOf, signalOf } from '../../machine/dependence';
import { isPlain, type Value } from '../../machine/values';
import { againstRunLength } from '../../operations/bins/run-lengths';
import { ofDistances } from '../../operations/loops/nearest-row';
import { rowwise, rowwiseOnFirst } from '../../operations/pairing/alignment';
import { positionsFound } from '../../operations/pairing/time-axes';
import { viewOf } from '../../operations/tables/sharing';
import { asFiller, DIVISION, LOGARITHM, outside, ROOT } from '../../operations/trouble/risks';
import { afterSpike, onTie, onTruncation } from '../../operations/trouble/small-errors';
import { operate } from '../../operations/values/arithmetic';
import { asWholeNumbers, cast, unlabelled } from '../../operations/values/conversions';
import { isReading } from '../../operations/values/verdicts';
import { fresh, view, type Family, type FunctionModel, type Model } from '../family';
import {
  clipped,
  curve,
  definedOn,
  jumping,
  magnitude,
  neverBlank,
  onEachRow,
  partial,
  rounding,
  testingForGaps,
  total,
  UFUNC,
  type Compute,
} from '../shared/row-functions';

const ONE = `+x ${UFUNC}`;
const TWO = `+x1 +x2 ${UFUNC}`;

function operator(symbol: Operator): Model<FunctionModel> {
  return fresh(TWO, (call) => {
    const [left, right] = [call.required('x1'), call.required('x2')];
    const areFlags = [left, right].every((side) => isTest(signalOf(side)));
    const folded = isPlain(left) && isPlain(right) && !areFlags ? fold(symbol, left, right) : undefined;
    return folded ?? operate(call.context, call.site, symbol, left, right);
  });
}

/** Each operand that is not a test is tested against 0. */
function logical(symbol: Operator): Model<FunctionModel> {
  return fresh(TWO, (call) => {
    const { context, site } = call;
    const tested = (value: Value): Value =>
      isTest(signalOf(value)) ? value : asValue(context, operate(context, site, '!=', value, constant(0)));
    return operate(context, site, symbol, tested(call.required('x1')), tested(call.required('x2')));
  });
}

function withConstant(symbol: Operator, other: Plain): Model<FunctionModel> {
  return fresh(ONE, (call) => operate(call.context, call.site, symbol, call.required('x'), other));
}

const bounded: Compute = (signals, call) => {
  const result = total((own) => ({ ...withTies(own), leastDivisor: undefined }))(signals, call);
  return afterSpike(call.site, signals[0] ?? CONSTANT, result.restated({ reach: pastInfinities(result.reach) }));
};

/** For a function that gives whole numbers of whole numbers. */
function ofOneType(compute: Compute): Compute {
  return (signals, call) =>
    signals.every(isWhole) && !signals.every(isFlag)
      ? compute(signals, call).restated({ heldAs: 'whole' })
      : compute(signals, call);
}

function passingOverGaps(rangeFrom: (own: Range, other: Range) => Range): Compute {
  return (signals, call) =>
    total(signals.some(mayBeBlank) ? eitherRange : rangeFrom)(signals, call).restated({
      ifEmpty: undefined,
      gaps: signals.map(({ gaps }) => gaps).reduce(bothGaps, DATA_GAPS),
    });
}

/** A test that all readings answer alike. */
function ofReadings(answer: boolean, otherwise: Compute): Compute {
  return (signals, call) =>
    signals.every(isReading) ? uniform(constant(answer), combine(signals).reach) : otherwise(signals, call);
}

const eitherRange = (own: Range, other: Range): Range => withTies(rangeOfOptions([own, other]));

/** To cap the length of a run, it is enough to read as many rows as the cap. */
const lesser: Compute = (signals, call) => {
  const [a = CONSTANT, b = CONSTANT] = signals;
  const capped = againstRunLength(call.context, call.site, a, b) ?? againstRunLength(call.context, call.site, b, a);
  const either = ofOneType(total(eitherRange))(signals, call);
  const isLimited = signals.some((signal) => Number.isFinite(factorOf(signal)));
  const result =
    isLimited && either.range?.leastDivisor !== undefined
      ? afterSpike(call.site, either, either.restated({ range: { ...either.range, leastDivisor: undefined } }))
      : either;
  return capped ? result.restated({ reach: capped.reach }) : result;
};

const nanToNumber: FunctionModel = (call) => {
  // By default an infinity becomes the largest float, which spoils as much.
  const compute: Compute = ([own = CONSTANT, ...fillers]) => {
    const isFinite = call.has('posinf') && (call.has('neginf') || rangeOf(own).negative === 'never');
    const given = combine(fillers.map((filler) => asFiller(call.site, filler)));
    const reach = isFinite ? withRisks(own.reach, []) : pastGaps(own.reach);
    const isHuge = reach.risks.length > 0;
    const range = { ...ANY, mayTie: ties(own) || mayBeBlank(own), leastDivisor: Number.MIN_VALUE };
    return Signal.of({
      reach: union(reach, given.reach),
      gaps: given.gaps,
      heldAs: hasLooseType(own) ? own.heldAs : undefined,
      range: isHuge ? range : undefined,
    });
  };
  const result = asValue(call.context, onEachRow(compute, unlabelled)(call));
  // `copy=None` means only if it has to.
  if (call.flag('copy') ?? call.given('copy') === undefined) return result;
  call.context.interpreter.overwrite(call.required('x'), result, call.site);
  return result.kind === 'table' ? viewOf(call.context, call.required('x'), result) : result;
};

/** Scripts divide by a reading, or scale it down, before they raise e to it. One that is scaled up can overflow. */
const exponential =
  (range: (own: Range) => Range): Compute =>
  (signals, call) => {
    const parts = signals.flatMap((signal) => [...partsIn(signal)]);
    const factors = parts.flatMap(({ term: { op, operands: [a = CONSTANT, b = CONSTANT] = [] } = {} }) =>
      op === '*' ? (factorOf(a) ?? factorOf(b) ?? []) : op === '/' ? 1 / (factorOf(b) ?? Infinity) : [],
    );
    const mayOverflow = Math.abs(factors.reduce((a, b) => a * b, 1)) > 1;
    return mayOverflow ? partial(signals, call) : total(range)(signals, call);
  };

const amongEdges: Compute = (signals, call) =>
  onTie(call.site, signals[0] ?? CONSTANT, asWholeNumbers(neverBlank(signals, call)));

const asType: Compute = ([signal = CONSTANT], { site, name }) => cast(site, signal, constant(name));

/** Of the two, only the values may be a table. */
function lookingUp(values: string, edges: string, compute: Compute): FunctionModel {
  return (call) => {
    if (call.required(edges).kind === 'table') call.refuse(`windowlint cannot follow ${call.name}() over a table.`);
    const operands = [unlabelled(call, call.required(values)), call.required(edges)];
    return rowwise(call.context, call.site, operands, (signals) => compute(signals, call));
  };
}

export const numpyRowByRow: Family = {
  title: 'numpy, row by row',
  summary: 'These need no history or future. With `out`, the result is written into that array.',
  functions: {
    'numpy: add': operator('+'),
    'numpy: subtract': operator('-'),
    'numpy: multiply': operator('*'),
    'numpy: divide true_divide': operator('/'),
    'numpy: floor_divide': operator('//'),
    'numpy: mod remainder fmod': fresh(
      TWO,
      onEachRow(([own = CONSTANT, divisor = CONSTANT], { site }) =>
        onTruncation(site, own, outside(DIVISION, site, divisor, combine([own, divisor], { range: ANY }))),
      ),
    ),
    'numpy: power float_power': operator('**'),
    'numpy: bitwise_and': operator('&'),
    'numpy: bitwise_or': operator('|'),
    'numpy: logical_and': logical('&'),
    'numpy: logical_or': logical('|'),
    'numpy: greater': operator('>'),
    'numpy: greater_equal': operator('>='),
    'numpy: less': operator('<'),
    'numpy: less_equal': operator('<='),
    'numpy: equal': operator('=='),
    'numpy: not_equal': operator('!='),
    'numpy: logical_not invert': withConstant('==', FALSE),
    'numpy: negative': withConstant('*', constant(-1)),
    'numpy: positive conj': withConstant('*', constant(1)),
    'numpy: reciprocal': withConstant('**', constant(-1)),
    'numpy: abs absolute fabs': fresh(
      ONE,
      (call) => ofDistances(call, call.required('x')) ?? onEachRow(magnitude)(call),
    ),
    'numpy: square': fresh(ONE, onEachRow(total(rangeOfMagnitude))),
    'numpy: exp exp2 cosh': fresh(ONE, onEachRow(exponential(() => POSITIVE))),
    'numpy: expm1 sinh': fresh(ONE, onEachRow(exponential((own) => own))),
    'numpy: cbrt': fresh(ONE, onEachRow(jumping(total((own) => own)))),
    'numpy: arcsinh deg2rad rad2deg radians degrees': fresh(ONE, onEachRow(total((own) => own))),
    'numpy: sin cos tan': fresh(ONE, onEachRow(total())),
    'numpy: tanh arctan': fresh(ONE, onEachRow(bounded)),
    'numpy: rint': fresh(ONE, onEachRow(rounding)),
    'numpy: ceil floor trunc sign': fresh(ONE, onEachRow(ofOneType(jumping(rounding)))),
    'numpy: fix': fresh('+x @out', onEachRow(jumping(rounding))),
    'numpy: round around': fresh('+a +decimals @out', onEachRow(rounding)),
    'numpy: sqrt': fresh(ONE, onEachRow(definedOn(ROOT, rangeOfMagnitude))),
    'numpy: log log2 log10': fresh(ONE, onEachRow(definedOn(LOGARITHM))),
    'numpy: log1p': fresh(ONE, onEachRow(definedOn({ ...LOGARITHM, zero: false }, (own) => own))),
    'numpy: arcsin arccos arccosh arctanh': fresh(ONE, onEachRow(partial)),
    'numpy: arctan2 copysign heaviside': fresh(TWO, onEachRow(jumping(total()))),
    'numpy: logaddexp': fresh(TWO, onEachRow(total())),
    'numpy: hypot': fresh(TWO, onEachRow(total(rangeOfMagnitude))),
    'numpy: maximum': fresh(TWO, onEachRow(ofOneType(total(rangeOfMaximum)))),
    'numpy: minimum': fresh(TWO, onEachRow(lesser)),
    'numpy: fmax': fresh(TWO, onEachRow(passingOverGaps(rangeOfMaximum))),
    'numpy: fmin': fresh(TWO, onEachRow(passingOverGaps(eitherRange))),
    'numpy: clip': fresh('+a +lower|a_min|min +upper|a_max|max @out * @where @dtype', (call) =>
      rowwiseOnFirst(call.context, call.site, call.operands(), (signals) => clipped(signals, call)),
    ),
    'numpy: isnan': fresh(ONE, testingForGaps(true)),
    'numpy: isfinite': fresh(ONE, onEachRow(ofReadings(true, (signals) => testOf('isfinite', signals)))),
    'numpy: isinf': fresh(ONE, onEachRow(ofReadings(false, jumping(neverBlank)))),
    'numpy: signbit': fresh(ONE, onEachRow(jumping(neverBlank))),
    'numpy: isneginf isposinf': fresh('+x @out', onEachRow(jumping(neverBlank))),
    'numpy: logical_xor': fresh(TWO, onEachRow(neverBlank)),
    'numpy: isclose': fresh('+a +b +rtol +atol ~equal_nan', onEachRow(neverBlank, unlabelled)),
    'numpy: nan_to_num': fresh('+x copy +nan +posinf +neginf', nanToNumber),
    'numpy: real': view(
      '+val',
      onEachRow(
        total((own) => own),
        unlabelled,
      ),
    ),
    'numpy: imag': fresh('+val', onEachRow(neverBlank, unlabelled)),
    'numpy: sinc': fresh('+x', onEachRow(total(), unlabelled)),
    'numpy: angle': fresh('+z ~deg', onEachRow(jumping(total(() => ANY)), unlabelled)),
    'numpy: float64 float32 int32 int64': view('+value', onEachRow(asType, unlabelled)),
    'numpy: polyval': fresh('p x', lookingUp('x', 'p', total())),
    'numpy: digitize': fresh('x bins ~right', lookingUp('x', 'bins', amongEdges)),
    'numpy: searchsorted': fresh('a v ~side ~sorter', (call) => {
      const [axis, wanted] = [rowsOf(call.value('a')), rowsOf(call.value('v'))];
      return axis && wanted && !call.has('sorter')
        ? positionsFound(call, axis, wanted)
        : lookingUp('v', 'a', amongEdges)(call);
    }),
    'numpy: poly1d': fresh('+c_or_r ~r ~variable', curve),
    'numpy: polynomial.Polynomial': fresh('+coef +domain +window ~symbol', curve),
  },
};
