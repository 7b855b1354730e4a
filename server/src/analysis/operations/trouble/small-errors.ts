// Where a small error, from rounding or from what a decaying filter leaves out, can become a large one.
import { isComparison, onNumbers, type Operator } from '../../domain/fold';
import { dataDependent, unknown } from '../../domain/obstacles';
import { isSamePlace } from '../../domain/place';
import { isInexact } from '../../domain/plain';
import { maySwamp, rangeOf, ties } from '../../domain/range';
import { dependsOnRows, extend, isApproximate, magnified, NO_REACH, type Reach } from '../../domain/reach';
import type { RowSet } from '../../domain/row-set';
import { factorOf, type Signal } from '../../domain/signal';
import { isMask, termOf } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Value } from '../../machine/values';
import type { Condition, Obstacle } from '../../result';

/** What a decaying filter leaves out of an ordinary reading is more than this. */
const NO_MARGIN = 0.001;
/** A term is a graph, so a walk that went deeper could take exponential time. */
const MAX_DEPTH = 8;

/** The weighted mean that the signal is, in whatever units, or beside a reading. */
export function meanIn(signal: Signal, depth = MAX_DEPTH): Signal | undefined {
  if (signal.smoothing) return signal;
  const { op = '', operands = [] } = signal.term ?? {};
  const isReading = ({ reach }: Signal): boolean => reach.history.span <= 0 && reach.future.span <= 0;
  const [only, another] = operands.filter((operand) =>
    op === '+' || op === '-' ? !isReading(operand) : dependsOnRows(operand.reach),
  );
  const keepsShape =
    /^(?:same|lag|[-+*])$/.test(op) ||
    (op === '/' && only === operands[0]) ||
    (op === 'cast' && signal.heldAs === 'floats');
  return only && !another && keepsShape && depth > 0 ? meanIn(only, depth - 1) : undefined;
}

/** No step has magnified what a decaying filter left out of it. */
export function isUnmagnified(signal: Signal): boolean {
  return !isApproximate(signal.reach) || meanIn(signal) !== undefined;
}

/** It is one of a few constants, as tests of such values decide. So it can be wrong only within the tolerance of a limit. */
function isAlarm(signal: Signal, depth = MAX_DEPTH): boolean {
  const { op = '', operands = [] } = signal.term ?? {};
  const holds = (part: Signal): boolean =>
    !dependsOnRows(part.reach) || (isMask(part) && !isApproximate(part.reach)) || isAlarm(part, depth - 1);
  if (depth === 0) return false;
  if (isComparison(op) || op === 'isna') return operands.every((side) => isUnmagnified(side) || holds(side));
  return /^(?:same|cast|choice|[&|*])$/.test(op) && operands.every(holds);
}

/** Rounding to decimals, as the last step, puts only the last digit at stake, and no history would rule that out. */
function unrounded(signal: Signal): Signal {
  return (signal.term?.op === 'round' && signal.term.operands[0]) || signal;
}

/** An alarm picks these rows, or a test that goes the same way on every written row, such as that of dropna(). */
function arePickedPlainly({ origin }: RowSet): boolean {
  if (origin.kind !== 'subset' || origin.where === undefined) return false;
  if (origin.where.meaning?.kind !== 'uniform') return isAlarm(origin.where);
  return origin.of.origin.kind === 'input' || arePickedPlainly(origin.of);
}

/** The reach of an output. The tolerance is enough only for a smoothed value as it is, or for an alarm on one. */
export function allowingForSteps(signal: Signal, { id, existence }: Timeline, reach: Reach): Reach {
  const isPlain = isUnmagnified(unrounded(signal)) || isAlarm(signal);
  return isPlain && (!isApproximate(existence) || arePickedPlainly(id)) ? reach : magnified(reach);
}

/** It is a flag that has been smoothed, so it gets ever closer to 0 on healthy data too. */
function isFadingFlag(signal: Signal): boolean {
  const mean = isApproximate(signal.reach) ? meanIn(signal) : undefined;
  const range = mean && rangeOf(mean);
  return range?.zero === 'usual' && range.negative !== 'usual' && range.isChange !== true;
}

function obstructed(result: Signal, obstacle: Obstacle): Signal {
  const step = { span: obstacle.span, label: '', effect: '' };
  return result.needing(extend(NO_REACH, { history: obstacle, future: 0 }, step));
}

/** The result of a step that tells 0 from a value just above it. Returns nothing if healthy data cannot upset it. */
export function onFadingFlag({ span }: Site, operand: Signal, result: Signal): Signal | undefined {
  const reason =
    'While a flag or a held reading stays the same, its smoothed value gets ever closer to it. This step turns the tiny difference into a large one, so it depends on when that last changed.';
  const advice = 'Smooth with a rolling window, which forgets completely. That changes the values.';
  return isFadingFlag(operand) ? obstructed(result, dataDependent(span, reason, advice)) : undefined;
}

/** A step that jumps, or is steep, magnifies without limit, so it gets this many times the history that others do. */
const FOR_A_JUMP = 3;

export function afterJump(result: Signal): Signal {
  return isApproximate(result.reach) ? result.restated({ reach: magnified(result.reach, FOR_A_JUMP) }) : result;
}

/** The result of a step that jumps, or is steep, just where a smoothed value may come to rest. */
export function onFading(site: Site, operand: Signal, result: Signal): Signal {
  if (!isApproximate(operand.reach)) return onTie(site, operand, result);
  const condition: Condition = {
    kind: 'stuck',
    span: site.span,
    unless: 'a reading stays the same, or at 0, for a long time',
    reason:
      'The smoothed value then gets ever closer to that reading. This step turns the tiny difference into a large one, and that difference depends on where the run began.',
    advice: 'Smooth with a rolling window, which forgets completely. That changes the values.',
  };
  return onFadingFlag(site, operand, result) ?? afterJump(result).unless([condition]);
}

const ON_A_STEP = 'a smoothed value lies just on a limit or a step';

/** The result of a test, or of a step to a whole number, which the little that a decaying filter leaves out can tip. */
export function onStep({ span }: Site, operand: Signal, result: Signal): Signal {
  const { conditions } = result.reach;
  const isSaid = conditions.some((one) => one.unless === ON_A_STEP || isSamePlace(one.span, span));
  if (isMask(operand) || isAlarm(operand) || !isApproximate(operand.reach)) return result;
  const stepped = isMask(result) ? result : afterJump(result);
  if (isSaid) return stepped;
  const reason = 'The little that the start offset leaves out of the filter then decides which way this goes.';
  const advice = 'A lower tolerance makes that rarer. A rolling window rules it out, and changes the values.';
  return stepped.unless([{ kind: 'other', span, unless: ON_A_STEP, reason, advice, isHarmless: true }]);
}

/** A sum of values with few digits often lies exactly on a limit or a step, and running sums then put it on either side. */
function mayLieOnStep(signal: Signal): boolean {
  const { isRounded, hasFewDigits } = rangeOf(signal);
  return isRounded === true && hasFewDigits === true;
}

const RUNNING_SUMS =
  'pandas takes the value from running sums, whose rounding error then decides which way this goes, and differs from run to run.';

/** The result of a test or of a step. Where the step is to a decimal, only the last digit is at stake. */
export function onTie({ span }: Site, operand: Signal, result: Signal): Signal {
  if (!mayLieOnStep(operand)) return result;
  if (!result.range?.hasFewDigits) {
    const reason = `This value often lies exactly on a limit or a step. ${RUNNING_SUMS}`;
    return obstructed(result, unknown(span, reason, 'Round it to nine decimals first, with `round(9)`.'));
  }
  const [unless, advice] = [
    'a value lies exactly between two steps',
    'Round once, at the end. That changes the values a little.',
  ];
  return result.unless([{ kind: 'other', span, unless, reason: RUNNING_SUMS, advice, isHarmless: true }]);
}

/** For a step that cuts off the fraction of a known number, or tests one. `past` is how far it lies from a step or a limit. */
export function onLastDigits({ span }: Site, operands: readonly Value[], past: number): Obstacle | undefined {
  const reason =
    'This comes of a difference between times that are held as fractions. Its last digits differ from run to run, and decide the result here.';
  return operands.some(isInexact) && Math.abs(past) < 1e-6
    ? unknown(span, reason, 'Round it to six decimals first, as with `round(rows, 6)`.')
    : undefined;
}

/** The result of a step that cuts off a fraction. */
export function onTruncation(site: Site, operand: Signal, result: Signal): Signal {
  return onFadingFlag(site, operand, result) ?? onTie(site, operand, onStep(site, operand, result));
}

/** The result of a limit or a test, beside which even the little that a decaying filter leaves out of a spike is large. */
export function afterSpike({ span }: Site, operand: Signal, result: Signal): Signal {
  if (!isApproximate(operand.reach) || rangeOf(operand).leastDivisor === undefined) return result;
  const condition: Condition = {
    kind: 'zero',
    span,
    unless: 'the divisor comes near 0',
    reason: 'The ratio is then huge, and the filter needs more history than the start offset gives to forget it.',
    advice: 'Limit the ratio before you smooth it, which changes the values after such a spell.',
  };
  return result.unless([condition]);
}

/** A divisor that has steps or limits can rest at its guard on healthy data. One that varies cannot. */
function isHugeOnlyInTrouble(signal: Signal, depth = MAX_DEPTH): boolean {
  const { op, operands = [] } = signal.term ?? {};
  const huge = operands.filter((operand) => rangeOf(operand).leastDivisor !== undefined);
  if (op === '/' && operands.slice(1).some(ties)) return false;
  return huge.length === 0 ? op === '/' : depth > 0 && huge.every((part) => isHugeOnlyInTrouble(part, depth - 1));
}

/** The result of a step that keeps running sums of this power of the operand. */
export function inRunningSums({ span }: Site, operand: Signal, result: Signal, power?: number): Signal {
  if (!maySwamp(rangeOf(operand), power)) return result;
  const effect = 'so large that the running sums in this step have no digits left for the values after it.';
  const advice = 'Limit the value before this step, which changes the result where it is that large.';
  if (ties(operand) && !isHugeOnlyInTrouble(operand))
    return obstructed(result, unknown(span, `A value here can be ${effect}`, advice));
  const reason = `The ratio is then ${effect}`;
  return result.unless([{ kind: 'zero', span, unless: 'the divisor comes near 0', reason, advice }]);
}

/** A smoothed value creeps up to a steady reading for ever, so which side of it it lies on is never forgotten. */
export function besideSmoothed(site: Site, operator: Operator, a: Signal, b: Signal, result: Signal): Signal {
  const isRest = (side: Signal): boolean =>
    isFadingFlag(side) || isMask(side) || factorOf(side) === 0 || factorOf(side) === 1;
  const never = isRest(a) && isRest(b) && (onFadingFlag(site, a, result) ?? onFadingFlag(site, b, result));
  if (never) return never;
  const { span } = site;
  const isExact = operator === '==' || operator === '!=';
  const mayMeet =
    isExact || [a, b].every((side) => dependsOnRows(side.reach) || Math.abs(factorOf(side) ?? 1) <= NO_MARGIN);
  if (
    !mayMeet ||
    isMask(a) ||
    isMask(b) ||
    hasMargin(a) !== hasMargin(b) ||
    !(isApproximate(a.reach) || isApproximate(b.reach))
  )
    return result;
  const condition: Condition = {
    kind: 'stuck',
    span,
    unless: 'a reading stays the same for a long time',
    reason:
      'Both sides of this test then come as close as you like, and which is the larger depends on how the spell began.',
    advice:
      'Compare their difference with a small margin, as in `a - b > 0.01`, which changes the result where they are closer than that.',
  };
  return result.unless([condition]);
}

function hasMargin(signal: Signal): boolean {
  const term = termOf(signal);
  return (
    (term?.op === '+' || term?.op === '-') &&
    term.operands.some((operand) => Math.abs(factorOf(operand) ?? 0) > NO_MARGIN)
  );
}

const LEAST_SPREAD = 0.1;

/** A test that tells a spread of 0 from one just above it. */
export function besideRounded(site: Site, operator: Operator, a: Signal, b: Signal, result: Signal): Signal {
  // A spread of whole numbers is either 0 or well above it.
  const isNearZero = (side: Signal, limit: Signal): boolean =>
    rangeOf(side).negative === 'never' &&
    Boolean(rangeOf(side).isChange) &&
    Math.abs(factorOf(limit) ?? 1) < LEAST_SPREAD;
  const tied = mayLieOnStep(a) && !isNearZero(a, b) ? a : mayLieOnStep(b) && !isNearZero(b, a) ? b : undefined;
  if (tied) return onTie(site, tied, result);
  const [left, right] = [rangeOf(a), rangeOf(b)];
  const tips = (above: number, below: number): boolean =>
    onNumbers(operator, above, below) !== onNumbers(operator, 0, 0);
  const mayBeZero = (side: Signal): boolean => rangeOf(side).zero !== 'never';
  const isAtRisk = (left.isRounded && mayBeZero(b) && tips(1, 0)) || (right.isRounded && mayBeZero(a) && tips(0, 1));
  return isAtRisk ? result.unless([whenRounded(site, 'true or false', false)]) : result;
}

export function whenRounded({ span }: Site, outcome: string, isHarmless: boolean): Condition {
  return {
    kind: 'stuck',
    span,
    unless: 'a reading stays the same for a whole window',
    reason: `pandas then gives an exact result in some runs, and one with a tiny rounding error in others. That decides whether a run writes ${outcome}.`,
    advice: 'Round the value first, as with `round(4)`, which changes the values a little.',
    isHarmless,
  };
}
