// Functions that work on each row alone, as numpy, scipy, pandas and the standard library all have.
import { heldWith } from '../../domain/held-as';
import { byName, words } from '../../domain/names';
import { constant, isNone, NONE, numberOf, typeOfNumbers } from '../../domain/plain';
import {
  COUNT,
  rangeOf,
  SIGNED,
  ANY,
  rangeOfMagnitude,
  rangeOfMaximum,
  rangeOfOptions,
  ties,
  withTies,
  type Range,
} from '../../domain/range';
import { withRisks } from '../../domain/reach';
import {
  combine,
  CONSTANT,
  factorOf,
  gapless,
  isBlankIfEmpty,
  mayBeBlank,
  pastInfinities,
  type Signal,
} from '../../domain/signal';
import type { Call } from '../../machine/call';
import { asValue } from '../../machine/context';
import { signalOf, tablesIn } from '../../machine/dependence';
import { isPlain, method, opaque, tuple, type Value } from '../../machine/values';
import { againstRunLength } from '../../operations/bins/run-lengths';
import { rowwise, rowwiseOnFirst } from '../../operations/pairing/alignment';
import { keptInside } from '../../operations/pairing/time-axes';
import { clockFrom } from '../../operations/stamps/clock-patterns';
import { atRisk, outside, riskOfRange, type Domain } from '../../operations/trouble/risks';
import { afterSpike, onFading, onStep, onTie } from '../../operations/trouble/small-errors';
import { unlabelled } from '../../operations/values/conversions';
import { gapTest, verdict } from '../../operations/values/verdicts';
import type { FunctionModel, MethodModel } from '../family';

export type Compute = (signals: Signal[], call: Call) => Signal;

/** Those of a ufunc, after its operands. */
export const UFUNC = '@out * @where @dtype ~casting ~order ~subok';

/** Folded when every argument is a known number, since windows are often worked out with them. */
const ON_NUMBERS = byName<(...numbers: number[]) => number>({
  'abs absolute fabs': Math.abs,
  'pow power': Math.pow,
  'round rint': roundHalfToEven,
  ceil: Math.ceil,
  floor: Math.floor,
  trunc: Math.trunc,
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: (number, base) => Math.log(number) / Math.log(base ?? Math.E),
  log2: Math.log2,
  log10: Math.log10,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  maximum: Math.max,
  minimum: Math.min,
});

const KEEPS_TYPE = words('abs absolute power round maximum minimum');

export function roundHalfToEven(number: number, digits = 0): number {
  const scaled = number * 10 ** digits;
  return (Math.abs(scaled % 1) === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled)) / 10 ** digits;
}

/** It keeps the rows of the table that it is called on. */
export function asMethod(compute: Compute): MethodModel {
  return (call, _rows, table) =>
    rowwiseOnFirst(call.context, call.site, [table, ...call.operands()], (signals) => compute(signals, call));
}

/** `prepare` is what the function does to each operand first. */
export function onEachRow(compute: Compute, prepare?: (call: Call, operand: Value) => Value): FunctionModel {
  return (call) => {
    const operands = call.operands().map((operand) => prepare?.(call, operand) ?? operand);
    const numbers = operands.map(numberOf).filter((number) => number !== undefined);
    const onNumbers = ON_NUMBERS.get(call.name);
    if (onNumbers && numbers.length === operands.length) {
      const type = KEEPS_TYPE.has(call.name)
        ? typeOfNumbers(operands.slice(0, call.name === 'round' ? 1 : 2))
        : 'float';
      return { ...constant(onNumbers(...numbers)), type };
    }
    return rowwise(call.context, call.site, operands, (signals) => {
      const clock = onNumbers && clockFrom(signals, (values) => onNumbers(...values));
      return clock ? compute(signals, call).restated({ meaning: clock }) : compute(signals, call);
    });
  };
}

/** A function that is defined everywhere. A kernel keeps its length through it. */
export function total(rangeFrom?: (own: Range, other: Range) => Range): Compute {
  return (signals) => {
    const [own = CONSTANT, other = CONSTANT] = signals;
    const length = Math.max(...signals.map(({ meaning }) => (meaning?.kind === 'vector' ? meaning.length : 0)));
    const meaning = own.meaning?.kind === 'vector' ? ({ kind: 'vector', length } as const) : undefined;
    const range = rangeFrom?.(rangeOf(own), rangeOf(other)) ?? SIGNED;
    const mayTie = signals.some(ties);
    return combine(signals, { meaning, range: mayTie ? (rangeFrom ? withTies(range) : ANY) : range });
  };
}

export const magnitude: Compute = (signals, call) =>
  total((own) => rangeOfMagnitude(own.negative === 'usual' ? withTies(own) : own))(signals, call).restated({
    heldAs: signals[0]?.heldAs,
    term: { op: 'abs', operands: signals },
  });

/** Rounding to this many decimals only takes off the error of running sums. */
const FINE_DIGITS = 9;

/** Whatever is near 0 becomes 0, and a sign is never forgotten. */
export const rounding: Compute = (signals, call) => {
  const [own = CONSTANT, digits] = signals;
  const hasFewDigits = digits !== undefined && (factorOf(digits) ?? 1) > 0;
  const range = (of: Range): Range => ({
    ...of,
    zero: 'usual',
    mayTie: true,
    isRounded: false,
    isRising: false,
    hasFewDigits,
    isInWholeSteps: !hasFewDigits,
  });
  const rounded = total(range)(signals, call);
  const isFine = digits !== undefined && (factorOf(digits) ?? 0) >= FINE_DIGITS;
  const result = isFine ? rounded : onTie(call.site, own, rounded);
  return hasFewDigits ? result.restated({ term: { op: 'round', operands: signals } }) : onStep(call.site, own, result);
};

/** For a function that jumps at 0, or at each whole number. Some of them make a number of a NaN. */
export function jumping(compute: Compute): Compute {
  return (signals, call) => {
    const result = compute(signals, call);
    return onFading(
      call.site,
      signals.length > 1 ? combine(signals) : (signals[0] ?? CONSTANT),
      signals.length > 1 ? result.restated({ ifEmpty: undefined, range: ANY }) : result,
    );
  };
}

export function definedOn(domain: Domain, rangeFrom?: (own: Range) => Range): Compute {
  return (signals, call) => outside(domain, call.site, signals[0] ?? CONSTANT, total(rangeFrom)(signals, call));
}

/** A function that gives NaN outside some range. */
export const partial: Compute = (signals, call) =>
  atRisk(total()(signals, call), riskOfRange(call.site, call.name, signals[0] ?? CONSTANT));

export const neverBlank: Compute = (signals, { site }) =>
  signals.reduce(
    (result, one) => onStep(site, one, result),
    gapless(withRisks(combine(signals).reach, []), { range: COUNT }),
  );

export function testForGaps(answer: boolean): Compute {
  return ([signal = CONSTANT]) => gapTest(signal, answer);
}

/** Scripts also ask it of an argument, which may be None. */
export function testingForGaps(answer: boolean): FunctionModel {
  return (call) => {
    const value = call.given('x') ?? NONE;
    if (!isPlain(value)) return onEachRow(testForGaps(answer))(call);
    return verdict((isNone(value) || Number.isNaN(numberOf(value))) === answer);
  };
}

/** For parameters called `lower` and `upper`. */
export const clipped: Compute = (signals, call) => {
  const [own = CONSTANT] = signals;
  const positions = keptInside(call, own);
  if (positions) return positions;
  const [lower, upper] = [call.has('lower') ? signals[1] : undefined, call.has('upper') ? signals.at(-1) : undefined];
  // A bound that is NaN leaves the value as it was.
  const raised = lower && !mayBeBlank(lower) ? rangeOfMaximum(rangeOf(lower), rangeOf(own)) : rangeOf(own);
  const range = withTies(upper ? rangeOfOptions([raised, rangeOf(upper)]) : raised);
  const capped = upper && againstRunLength(call.context, call.site, own, upper);
  const { reach } = combine(capped ? [capped, ...signals.slice(1)] : signals);
  const isFinite = isLimit(upper) && (isLimit(lower) || raised.negative === 'never');
  const result = combine(signals, {
    reach: isFinite ? pastInfinities(reach) : reach,
    range: { ...range, leastDivisor: isLimit(upper) ? undefined : rangeOf(own).leastDivisor },
    heldAs: signals
      .slice(1)
      .map((bound) => heldWith(own, bound))
      .reduce((a, b) => (a === 'mixed' ? a : b), own.heldAs),
    ifEmpty: isBlankIfEmpty(own) ? 'blank' : undefined,
  });
  return upper ? afterSpike(call.site, own, result) : result;
};

/** No infinity gets past this bound. */
function isLimit(bound: Signal | undefined): boolean {
  return bound !== undefined && !mayBeBlank(bound) && Number.isFinite(factorOf(bound) ?? 0);
}

/** A calibration curve through fixed points. */
export const curve: FunctionModel = (origin) => {
  const points = tuple(origin.operands());
  if (tablesIn([points]).length > 0) origin.refuse(`windowlint cannot follow ${origin.name}() through the data.`);
  const shape = opaque(gapless(signalOf(points).reach));
  const evaluate = (call: Call): Value =>
    asValue(
      call.context,
      rowwise(call.context, call.site, [unlabelled(call, call.required('x')), shape], (signals) =>
        (origin.name.toLowerCase().startsWith('poly') ? total() : partial)(signals, call),
      ),
    );
  return method(origin.name, shape, (call) => call.bind('x', evaluate));
};
