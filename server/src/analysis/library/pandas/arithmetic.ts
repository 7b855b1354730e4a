import { DAY } from '../../../time/units';
import { fold, isComparison, lengthOf, onNumbers, type Operator } from '../../domain/fold';
import { bothGaps, eitherGaps, NO_GAPS } from '../../domain/gaps';
import { weightedSum } from '../../domain/linear';
import { isOwnStamp, type Meaning } from '../../domain/meaning';
import { duration, numberOf, textOf } from '../../domain/plain';
import { rangeOf, rangeOfOperator, rangeOfOptions } from '../../domain/range';
import { dependsOnRows, NO_REACH, obstaclesOf, withRisks } from '../../domain/reach';
import { single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, CONSTANT, factorOf, oneOf, type Signal } from '../../domain/signal';
import { testOf } from '../../domain/term';
import { KEYWORD, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Value } from '../../machine/values';
import { rowwise } from '../../operations/alignment';
import { clockFrom } from '../../operations/clock-patterns';
import { againstEdge } from '../../operations/edge-stamps';
import { besideSmoothed, domainOf, outside } from '../../operations/risks';
import { againstRunLength, scaledRunLength } from '../../operations/run-lengths';
import { refuse } from '../../operations/unknown';
import type { Family, MethodModel } from '../family';

/** An operator where either side is computed from the data. */
export function operate(context: Context, site: Site, operator: Operator, left: Value, right: Value): Value | Rows {
  if (operator === '@' && right.kind === 'table') refuse(site, 'A product with a table on the right is not modelled.');
  const result = rowwise(context, site, [left, right], ([a, b]) =>
    a && b ? operateAt(context, site, operator, a, b) : CONSTANT,
  );
  const isCounted =
    left.kind === 'opaque' &&
    left.mask &&
    numberOf(right) === 0 &&
    (operator === '>' || operator === '!=' || operator === '==');
  if (isCounted && result.kind === 'opaque')
    return { ...result, mask: left.mask, whenEnoughRows: (operator !== '==') === left.whenEnoughRows };
  if (result.kind === 'rows' && operator === '@')
    return single(result, result.form === 'array' ? 'array' : 'series', wholeSignal(result));
  if (result.kind === 'rows' && result.form === 'index' && isComparison(operator)) return { ...result, form: 'array' };
  if (result.kind !== 'opaque') return result;
  if (result.signal.meaning?.kind !== 'uniform' || isComparison(operator)) return result;
  const { reach } = result.signal;
  // It is the same on every row but those at the edge, which a loop can note and a lambda cannot.
  if (context.loop === undefined && dependsOnRows(reach) && obstaclesOf(reach).length === 0) return result;
  context.loop?.reliesOn(reach);
  return result.signal.meaning.value;
}

export function operateOnSignals(operator: Operator, a: Signal, b: Signal): Signal {
  const operands = [a, b];
  const meaning =
    meaningOf(operator, a.meaning, b.meaning) ?? (operator === '@' ? undefined : (broadcast(a, b) ?? broadcast(b, a)));
  if (isComparison(operator)) {
    const test = testOf(operator, operands, meaning);
    return a.linear || b.linear ? test.restated({ reach: withRisks(weightedSum(operands, [1, -1]).reach, []) }) : test;
  }
  const facts = { meaning, range: rangeOfOperator(operator, a, b), term: { op: operator, operands } };
  if (operator === '+' || operator === '-') {
    const sum = weightedSum(operands, [1, operator === '+' ? 1 : -1], facts);
    return a.ifEmpty === 'no-sum' && b.ifEmpty === 'no-sum' ? sum.restated({ ifEmpty: 'no-sum' }) : sum;
  }
  const [own, by] = operator === '*' && factorOf(a) ? [b, a] : [a, b];
  const factor = operator === '*' ? factorOf(by) : operator === '/' ? 1 / (factorOf(by) ?? NaN) : undefined;
  if (factor && Number.isFinite(factor)) {
    const ifAbsent = own.ifAbsent ? undefined : own.ifAbsent;
    return weightedSum([own, by], [factor, 1], { ...facts, ifEmpty: own.ifEmpty, ifAbsent });
  }
  return combine(operands, operator === '/' && a.ifEmpty && b.ifEmpty ? { ...facts, ifEmpty: 'blank' } : facts);
}

/** A kernel keeps its length when it is scaled by a constant, even one whose value is not known. */
function broadcast({ meaning }: Signal, other: Signal): Meaning | undefined {
  return meaning?.kind === 'vector' && meaning.length > 1 && other.reach === NO_REACH
    ? { kind: 'vector', length: meaning.length }
    : undefined;
}

function meaningOf(operator: Operator, a: Meaning | undefined, b: Meaning | undefined): Meaning | undefined {
  if (a === undefined || b === undefined) return undefined;
  if (a.kind === 'uniform' && b.kind === 'uniform') {
    const value = fold(operator, a.value, b.value);
    return value && { kind: 'uniform', value };
  }
  if (a.kind === 'run-length') return scaledRunLength(operator, a, b);
  if (a.kind === 'clock' || b.kind === 'clock') {
    return clockFrom([{ meaning: a }, { meaning: b }], ([left = 0, right = 0]) => onNumbers(operator, left, right));
  }
  if (isDated(operator, a, b) || isDated(operator, b, a)) return { kind: 'dated' };
  if (a.kind === 'vector' || b.kind === 'vector') return vectorMeaning(operator, a, b);
  if (operator === '+' && a.kind === 'uniform') return meaningOf('+', b, a);
  if (operator !== '+' && operator !== '-') return undefined;
  if (b.kind === 'uniform') {
    const length = lengthOf(b.value);
    if (length === undefined && operator === '+' && isOwnStamp(a) && !a.isWallClock && b.value.kind === 'offset')
      return { kind: 'calendar-move', offset: b.value };
    // Python drops the hours of a duration that is added to a `date`.
    const isDate = a.kind === 'stamp' ? a.isDate : a.kind === 'bin' && a.bins.isOfDates;
    if (isDate && b.value.kind === 'duration' && b.value.length % DAY !== 0) return undefined;
    const moved = length === undefined ? undefined : later(a, operator === '+' ? length : -length);
    const fixed = b.value.kind === 'offset' && b.value.frequency.kind === 'fixed' ? b.value.frequency : undefined;
    if (!fixed?.inDays || moved?.kind !== 'stamp' || moved.isWallClock || !moved.zone?.clockChange) return moved;
    // A calendar day keeps the time of day across a clock change.
    const {
      earliest,
      latest,
      zone: { clockChange },
    } = moved;
    const isNextDay = fixed.keepsClock && earliest === DAY && latest === DAY;
    return { ...moved, earliest: earliest - clockChange, latest: latest + clockChange, isNextDay };
  }
  const apart = operator === '-' ? timeBetween(a, b) : undefined;
  return apart === undefined ? undefined : { kind: 'uniform', value: duration(apart) };
}

function isDated(operator: Operator, a: Meaning, b: Meaning): boolean {
  if (operator === '&') return a.kind === 'dated' && b.kind === 'dated';
  const isDate = b.kind === 'instant' || (b.kind === 'uniform' && textOf(b.value) !== undefined);
  return (
    isComparison(operator) &&
    operator !== '==' &&
    operator !== '!=' &&
    a.kind === 'stamp' &&
    a.earliest === a.latest &&
    isDate
  );
}

function later(time: Meaning, by: number): Meaning | undefined {
  switch (time.kind) {
    case 'stamp':
      return { ...time, earliest: time.earliest + by, latest: time.latest + by, isNextDay: undefined };
    case 'bin':
      return { ...time, bins: { ...time.bins, labelShift: time.bins.labelShift + by } };
    case 'instant':
      return { ...time, at: time.at + by };
    case 'edge-stamp':
      return {
        ...time,
        earliest: time.earliest + by,
        latest: time.latest + by,
        grid: time.grid && { ...time.grid, phase: time.grid.phase + by },
      };
    default:
      return undefined;
  }
}

function timeBetween(a: Meaning, b: Meaning): number | undefined {
  if (a.kind === 'stamp' && b.kind === 'stamp' && !a.isWallClock && !b.isWallClock) {
    return a.earliest === a.latest && b.earliest === b.latest ? a.latest - b.latest : undefined;
  }
  if (a.kind !== 'edge-stamp' || b.kind !== 'edge-stamp' || a.timeline !== b.timeline || a.end !== b.end)
    return undefined;
  return a.earliest === a.latest && b.earliest === b.latest ? a.latest - b.latest : undefined;
}

function vectorMeaning(operator: Operator, a: Meaning, b: Meaning): Meaning | undefined {
  if (operator === '@' || [a, b].some(({ kind }) => kind !== 'vector' && kind !== 'uniform')) return undefined;
  const length = Math.max(...[a, b].map((meaning) => (meaning.kind === 'vector' ? meaning.length : 0)));
  const [left, right] = [a, b].map((meaning) => {
    if (meaning.kind === 'vector') return meaning.length === length ? meaning.numbers : undefined;
    const number = meaning.kind === 'uniform' ? numberOf(meaning.value) : undefined;
    return number === undefined ? undefined : Array.from({ length }, () => number);
  });
  return {
    kind: 'vector',
    length,
    numbers: right && left?.map((number, at) => onNumbers(operator, number, right[at] ?? NaN)),
  };
}

function operatorMethod(operator: Operator): MethodModel {
  return (call, _rows, table) => {
    call.ignore('axis');
    const other = call.required(0, 'other');
    const operands: [Value, Value] = call.name.startsWith('r') ? [other, table] : [table, other];
    const fill = call.value(KEYWORD, 'fill_value');
    if (fill === undefined) return operate(call.context, call.site, operator, ...operands);
    return rowwise(call.context, call.site, [...operands, fill], ([a = CONSTANT, b = CONSTANT, filler = CONSTANT]) => {
      const [left = a, right = b] = [a, b].map((side) =>
        side.gaps.kind === 'none'
          ? side
          : oneOf([side, filler], { gaps: NO_GAPS, range: rangeOfOptions([side, filler].map(rangeOf)) }),
      );
      const result = operateAt(call.context, call.site, operator, left, right);
      return result.restated({ gaps: eitherGaps(result.gaps, bothGaps(a.gaps, b.gaps)) });
    });
  };
}

function operatorFunction(operator: Operator): (call: Call) => Value | Rows {
  return (call) => {
    const operands = [call.required(0), call.required(1, 'second')] as const;
    const [out, where] = [call.value(2, 'out'), call.value(KEYWORD, 'where')];
    if (out === undefined) return operate(call.context, call.site, operator, ...operands);
    if (where === undefined) return call.refuse(`${call.name}() writes into its out argument, which is not modelled.`);
    return rowwise(call.context, call.site, [...operands, out, where], (signals) => combine(signals));
  };
}

export const arithmetic: Family = {
  title: 'Arithmetic',
  summary:
    'Operators work row by row, after matching rows as pandas does. An origin that both sides share cancels, so a running total minus its own shift needs only the shift.',
  methods: {
    'add radd': operatorMethod('+'),
    'sub subtract rsub': operatorMethod('-'),
    'mul multiply rmul': operatorMethod('*'),
    'div divide truediv rdiv rtruediv': operatorMethod('/'),
    'floordiv rfloordiv': operatorMethod('//'),
    'mod rmod': operatorMethod('%'),
    'pow rpow': operatorMethod('**'),
    eq: operatorMethod('=='),
    ne: operatorMethod('!='),
    lt: operatorMethod('<'),
    le: operatorMethod('<='),
    gt: operatorMethod('>'),
    ge: operatorMethod('>='),
  },
  functions: {
    'numpy: add': operatorFunction('+'),
    'numpy: subtract': operatorFunction('-'),
    'numpy: multiply': operatorFunction('*'),
    'numpy: divide true_divide': operatorFunction('/'),
    'numpy: floor_divide': operatorFunction('//'),
    'numpy: mod remainder': operatorFunction('%'),
    'numpy: logical_and bitwise_and': operatorFunction('&'),
    'numpy: logical_or bitwise_or': operatorFunction('|'),
  },
};

/** With what may go wrong there. */
function operateAt(context: Context, site: Site, operator: Operator, a: Signal, b: Signal): Signal {
  if (isComparison(operator)) {
    const special =
      againstEdge(context, site, operator, a, b) ??
      againstRunLength(context, site, a, b) ??
      againstRunLength(context, site, b, a);
    return special ?? besideSmoothed(site, a, b, operateOnSignals(operator, a, b));
  }
  const [result, failing] = [operateOnSignals(operator, a, b), domainOf(operator, a, b)];
  return failing ? outside(failing[0], site, failing[1], result) : result;
}
