import { isComparison, type Operator } from '../../domain/fold';
import { heldAfter, isFlag, isWhole } from '../../domain/held-as';
import { weightedSum } from '../../domain/linear';
import type { Meaning } from '../../domain/meaning';
import { rangeOf, rangeOfOperator } from '../../domain/range';
import { dependsOnRows, obstaclesOf, withRisks } from '../../domain/reach';
import { single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, CONSTANT, factorOf, hasLooseType, mayBeBlank, type Signal } from '../../domain/signal';
import { isTest, testOf } from '../../domain/term';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import { opaque, type Value } from '../../machine/values';
import { againstRunLength } from '../bins/run-lengths';
import { distancesFrom } from '../loops/nearest-row';
import { isLabelled, missingAtEdge, rowwise } from '../pairing/alignment';
import { foundInside } from '../pairing/time-axes';
import { againstEdge } from '../stamps/edge-stamps';
import { raisesOnRows } from '../trouble/length-guards';
import { domainOf, outside } from '../trouble/risks';
import { afterSpike, besideRounded, besideSmoothed, onStep, onTruncation } from '../trouble/small-errors';
import { orUnknown, refuse } from '../trouble/unknown';
import { WITH_JUMP } from '../windows/edges';
import { needFixedCategories, refuseLooseType } from './conversions';
import { broadcast, meaningOf } from './operator-meanings';
import { countAgainstLength } from './verdicts';

/** An operator where either side is computed from the data. Unlike pandas' methods, it does not match every pair of tables by row. */
export function operate(context: Context, site: Site, operator: Operator, left: Value, right: Value): Value | Rows {
  const [a, b] = [rowsOf(left), rowsOf(right)];
  if (a && b && [a, b].every((rows) => isLabelled(rows) && !rows.timeline.isUnsure)) {
    const mayDiffer = [missingAtEdge(a.timeline, b.timeline), missingAtEdge(b.timeline, a.timeline)].includes(
      'some runs',
    );
    const lack = {
      reason:
        'Comparing two tables stops with an error unless their timestamps are the same, and here they differ at the start or end of some runs.',
      advice: 'Compare their difference with 0, which leaves out a row that only one has.',
    };
    if (isComparison(operator) && mayDiffer)
      raisesOnRows(context, site, a.timeline, CONSTANT, { error: 'ValueError', lack });
    if (a.form !== b.form && operator !== '@')
      refuse(site, BY_COLUMN_NAME, "Take the frame's column first, as in `x1['value']`.");
  }
  return operateByRow(context, site, operator, left, right);
}

const BY_COLUMN_NAME = "pandas matches a Series with a frame's column names here, and not with its rows.";

export function operateByRow(
  context: Context,
  site: Site,
  operator: Operator,
  left: Value,
  right: Value,
): Value | Rows {
  const own =
    (left.kind === 'native' ? left.operate?.(operator, right, site) : undefined) ??
    (right.kind === 'native' && operator === '+' ? right.operate?.(operator, left, site) : undefined);
  if (own) return own;
  const unpaired = (): Value => orUnknown(context, [left, right], () => rowwise(context, site, [left, right], combine));
  const distances = operator === '-' ? distancesFrom(context, left, right, unpaired) : undefined;
  if (distances) return distances;
  if (operator === '@' && right.kind === 'table')
    refuse(site, 'windowlint cannot follow a product with a table on the right.');
  const result = rowwise(context, site, [left, right], ([a = CONSTANT, b = CONSTANT]) => {
    if (left.kind === 'table' || right.kind === 'table') needFixedTypes(site, operator, a, b);
    // `~1` is -2, which is as true as 1.
    return operateAt(context, site, operator, isInversion(operator, b) && a.heldAs === 'whole' ? combine([a]) : a, b);
  });
  const asksForAll =
    countAgainstLength(operator, left, right) ??
    (operator === '==' || operator === '!=' ? countAgainstLength(operator, right, left) : undefined);
  if (asksForAll && result.kind === 'opaque') return opaque(asksForAll);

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

/** `~a` is run as `a == False`. */
function isInversion(operator: Operator, b: Signal): boolean {
  return operator === '==' && isFlag(b) && factorOf(b) === 0;
}

/** Integers have no negative powers and overflow in large ones. `~True` and `True + True` differ between `bool` and `object`. */
export function needFixedTypes(site: Site, operator: Operator, a: Signal, b: Signal): void {
  if (!isComparison(operator) || [a, b].every((side) => side.hasEveryValue !== undefined))
    for (const side of [a, b]) needFixedCategories(site, side);
  const exponent = factorOf(b) ?? Infinity;
  const isFilled = a.term?.op === 'choice' && !a.reach.isNullable && a.term.operands.some(mayBeBlank);
  const isOfFlags = '+-'.includes(operator) && [a, b].every((side) => side.heldAs === 'flags' || isFlag(side));
  const differs = isInversion(operator, b)
    ? hasLooseType(a) || (isFilled && a.heldAs === undefined)
    : (isOfFlags && [a, b].some(hasLooseType)) || (operator === '*' && a.heldAs === 'flags' && exponent === -1);
  if (differs)
    refuse(
      site,
      'pandas holds these flags as objects in a run where one was blank, and this then gives other values.',
      'Fix the type first, with `astype(bool)`.',
    );
  if ('&|^'.includes(operator) && [a, b].some((side) => side.heldAs === 'mixed' && !isTest(side)))
    refuseLooseType(site, 'this works. Any other run holds floats, and stops here with an error', FOR_BITS);
  if (heldAfter(operator, [a, b]) !== 'mixed') return;
  if (operator === '<<') refuseLooseType(site, 'this overflows', FOR_BITS);
  const mayWrap = /^(?:[-+*]|\*\*)$/.test(operator) && (a.reach.mayWrap || b.reach.mayWrap);
  if (mayWrap || (operator === '*' && [a, b].some((side) => Math.abs(factorOf(side) ?? 0) > MAX_FACTOR)))
    refuseLooseType(site, 'this overflows');
  if (operator === '**' && (exponent < 0 || exponent > MAX_EXPONENT))
    refuseLooseType(site, 'this power fails or overflows');
  if ((operator === '//' || operator === '%') && rangeOf(b).zero !== 'never')
    refuseLooseType(site, 'a division by 0 gives 0');
}

const MAX_EXPONENT = 3;
/** Floats have no bit operations, so the usual cure would stop every run. */
const FOR_BITS = 'fillna(0).astype(int)';
const MAX_FACTOR = 1e6;

/** With what may go wrong there. */
export function operateAt(context: Context, site: Site, operator: Operator, a: Signal, b: Signal): Signal {
  if (isComparison(operator)) {
    const special = againstEdge(context, site, operator, a, b) ?? foundInside(context, site, operator, a, b);
    if (special) return special;
    const ofRun = againstRunLength(context, site, a, b) ?? againstRunLength(context, site, b, a);
    if (ofRun) return ofRun.restated({ term: { op: operator, operands: [a, b] } });
    const test = besideRounded(site, operator, a, b, operateOnSignals(operator, a, b));
    const checked = afterSpike(site, a, afterSpike(site, b, besideSmoothed(site, operator, a, b, test)));
    return onStep(site, a, onStep(site, b, checked));
  }
  const [result, failing] = [operateOnSignals(operator, a, b), domainOf(operator, a, b)];
  const defined = failing ? outside(failing[0], site, failing[1], result) : result;
  // A power of ten spans decades, so its first value can be far from the later ones.
  if (operator === '**' && dependsOnRows(b.reach)) return defined.needing(WITH_JUMP);
  return operator === '//' || operator === '%' ? onTruncation(site, a, defined) : defined;
}

/** A test of a window goes the other way at the edge of a run, where a number would be blank. */
function meaningIn(operator: Operator, signal: Signal): Meaning | undefined {
  const value = factorOf(signal);
  const isCounted = value !== undefined && !isComparison(operator) && !'&|^'.includes(operator);
  return isCounted && isTest(signal) && signal.reach.lineage ? { kind: 'settled', value } : signal.meaning;
}

export function operateOnSignals(operator: Operator, a: Signal, b: Signal): Signal {
  const operands = [a, b];
  // Two flags add up to 2 in Python, and to True in numpy.
  const known =
    operator === '+' && operands.every(isFlag)
      ? undefined
      : meaningOf(operator, meaningIn(operator, a), meaningIn(operator, b));
  // A factor that is taken from other rows is no part of a run's length.
  const isMeasured = known?.kind === 'run-length' && b.reach.lineage !== undefined;
  const meaning = isMeasured
    ? undefined
    : (known ?? (operator === '@' ? undefined : (broadcast(a, b) ?? broadcast(b, a))));
  if (isComparison(operator)) {
    const test = testOf(operator, operands, meaning);
    return a.linear || b.linear ? test.restated({ reach: withRisks(weightedSum(operands, [1, -1]).reach, []) }) : test;
  }
  // `status & 3` picks bits, and is no mask.
  const isOfBits =
    (operator === '|' || (operator === '&' && !operands.some(isTest))) &&
    operands.some((side) => isWhole(side) && !isTest(side));
  const facts = {
    heldAs: heldAfter(operator, operands),
    meaning,
    range: rangeOfOperator(operator, a, b),
    term: isOfBits ? undefined : { op: operator, operands },
  };
  if (operator === '+' || operator === '-') {
    const sum = weightedSum(operands, [1, operator === '+' ? 1 : -1], facts);
    // If either is left blank, so is this.
    return typeof a.ifEmpty === 'object' && typeof b.ifEmpty === 'object' ? sum.restated({ ifEmpty: a.ifEmpty }) : sum;
  }
  const [own, by] = operator === '*' && factorOf(a) ? [b, a] : [a, b];
  const factor = operator === '*' ? factorOf(by) : operator === '/' ? 1 / (factorOf(by) ?? NaN) : undefined;
  if (factor && Number.isFinite(factor)) {
    const ifAbsent = own.ifAbsent ? undefined : own.ifAbsent;
    return weightedSum([own, by], [factor, 1], { ...facts, ifEmpty: own.ifEmpty, ifAbsent });
  }
  // NaN ** 0 and 1 ** NaN are both 1, and NaN counts as true.
  if ((operator === '**' && !factorOf(b)) || operator === '&' || operator === '|')
    return combine(operands, { ...facts, ifEmpty: undefined });
  return combine(operands, operator === '/' && a.ifEmpty && b.ifEmpty ? { ...facts, ifEmpty: 'blank' } : facts);
}
