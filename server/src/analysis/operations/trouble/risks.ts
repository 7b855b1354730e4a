// Where arithmetic gives NaN or an infinity, and what that does to a later step that has a memory.
import { formatDuration } from '../../../time/duration';
import { amountOf } from '../../amounts';
import type { Operator } from '../../domain/fold';
import { eitherGaps, POSSIBLE_GAPS } from '../../domain/gaps';
import { dataDependent, DECLARE } from '../../domain/obstacles';
import { ANY, mayFade, rangeOf, ties, type Chance, type Range } from '../../domain/range';
import { dependsOnRows, isApproximate, NO_REACH, withRisks, type Window } from '../../domain/reach';
import type { Risk } from '../../domain/risk';
import { CONSTANT, factorOf, type Signal } from '../../domain/signal';
import { zeroUnderRoot } from '../../explain/condition-advice';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Condition, Step } from '../../result';
import { statisticNamed } from '../statistics/aggregations';
import { WITH_JUMP } from '../windows/edges';
import { afterJump, meanIn, onFading, onFadingFlag, onTie, whenRounded } from './small-errors';

/** Where a function is not defined. */
export interface Domain {
  /** What its argument is called in a message. */
  readonly operand: string;
  readonly zero: boolean;
  readonly negative: boolean;
  readonly isInfinite: boolean;
}

export const DIVISION: Domain = { operand: 'the divisor', zero: true, negative: false, isInfinite: true };
export const ROOT: Domain = { operand: 'the value under the root', zero: false, negative: true, isInfinite: false };
export const LOGARITHM: Domain = {
  operand: 'the value in the logarithm',
  zero: true,
  negative: true,
  isInfinite: true,
};

export function atRisk(signal: Signal, risk: Risk | undefined): Signal {
  if (risk === undefined) return signal;
  const added = withRisks(NO_REACH, [risk]);
  return signal.needing(added, {
    gaps: signal.gaps.kind === 'none' ? eitherGaps(signal.gaps, POSSIBLE_GAPS) : signal.gaps,
  });
}

/** The chance that the operand lies outside the domain. */
function chanceOf({ zero, negative }: Domain, range: Range): { chance: Chance; kind: Risk['kind'] } {
  const isNegative = negative && range.negative !== 'never';
  const chances = [zero ? range.zero : 'never', negative ? range.negative : 'never'];
  const chance = (['usual', 'trouble'] as const).find((one) => chances.includes(one)) ?? 'never';
  return { chance, kind: isNegative && !zero ? 'negative' : range.isChange ? 'stuck' : 'zero' };
}

function troubleWith({ operand, zero, negative }: Domain, { isChange }: Range): Pick<Risk, 'unless' | 'advice'> {
  const where = zero ? (negative ? 'at or below 0' : 'at 0') : 'below 0';
  const limited = `Limit ${operand} first, as with \`clip(lower=${zero ? '0.001' : '0'})\`, which changes the values below that limit.`;
  return {
    unless: `${operand} stays ${where}${isChange && zero ? ', as it does when a sensor is stuck' : ''}`,
    // Dividing by the limit gives no blank, but a number that is out of all proportion.
    advice: zero && !negative ? `${limited} The result can then be huge.` : limited,
  };
}

export function riskOutside(domain: Domain, site: Site, operand: Signal): Risk | undefined {
  const { span } = site;
  const range = rangeOf(operand);
  const { chance, kind } = chanceOf(domain, range);
  if (chance === 'never') return undefined;
  const failsAt = (value: number): boolean => (domain.zero && value === 0) || (domain.negative && value < 0);
  const { unless, advice } = troubleWith(domain, range);
  return {
    kind,
    span,
    unless,
    advice,
    isInfinite: domain.isInfinite,
    isUsual: chance === 'usual',
    cause: { operand, failsAt },
    recipes: domain === DIVISION ? ['Smoothed ratio'] : undefined,
    rewrites: domain === ROOT ? () => zeroUnderRoot(site) : undefined,
  };
}

/** For a function whose domain is not followed. */
export function riskOfRange({ span }: Site, name: string, operand: Signal): Risk | undefined {
  if (operand === CONSTANT || factorOf(operand) !== undefined) return undefined;
  const advice = `Give those rows a value with \`np.nan_to_num(…, posinf=0, neginf=0)\`, which changes the values: they then count as 0.`;
  return {
    kind: 'other',
    span,
    unless: `${name}() is given values outside its range`,
    advice,
    isInfinite: true,
    isUsual: true,
  };
}

const LEAST_CODE = 9999;

/** For a value that the script puts on some rows, which may be `np.inf` or a code such as -9999. */
export function asFiller({ span }: Site, signal: Signal): Signal {
  const size = Math.abs(factorOf(signal) ?? 0);
  if (size !== Infinity) return size >= LEAST_CODE ? signal.needing(WITH_JUMP) : signal;
  const advice = 'Use a finite number in its place, which changes the values.';
  return atRisk(signal, {
    kind: 'other',
    span,
    unless: 'a row is given infinity',
    advice,
    isInfinite: true,
    isUsual: true,
  });
}

/** A flat stretch has no correlation and no skew. */
export function riskOfFlatness({ span }: Pick<Step, 'span'>, operands: readonly Signal[] = []): Risk {
  const advice =
    'Blank the result where the standard deviation of an input is near 0, and then fill it with a fixed value.';
  return {
    kind: 'stuck',
    span,
    unless: 'a reading stays the same for a whole window',
    advice,
    isInfinite: true,
    isUsual: operands.some(ties),
  };
}

/** For a statistic that the script's own function takes of a window or a group. */
export function riskOfStatistic(site: Site, name: string, operand?: Signal): Risk | undefined {
  const { needsSpread, leastRows = 1 } = statisticNamed(name);
  if (needsSpread) return riskOfFlatness(site, operand && [operand]);
  if (leastRows < 2) return undefined;
  return {
    kind: 'other',
    span: site.span,
    unless: `${name}() is given only one row`,
    advice: 'Fill its blank results with a fixed value, which changes the values there.',
    isInfinite: false,
    isUsual: false,
  };
}

export function riskOfOutage({ span }: Pick<Step, 'span'>, unless: string): Risk {
  const advice = 'Record max-gap, the longest time between two readings, so that the offsets allow for it.';
  return {
    kind: 'outage',
    span,
    unless,
    advice,
    settings: ['max-gap'],
    recipes: ['Time-weighted mean'],
    isInfinite: false,
    isUsual: false,
  };
}

/** The operand that an operator can fail on, and where. */
export function domainOf(operator: Operator, a: Signal, b: Signal): readonly [Domain, Signal] | undefined {
  if (operator === '/' || operator === '//' || operator === '%') return [DIVISION, b];
  if (operator !== '**') return undefined;
  const exponent = factorOf(b);
  const [zero, negative] = [
    exponent === undefined ? dependsOnRows(b.reach) : exponent < 0,
    !Number.isInteger(exponent),
  ];
  return zero || negative
    ? [{ operand: 'the value that is raised to a power', zero, negative, isInfinite: zero }, a]
    : undefined;
}

/** The result of a function that is not defined everywhere. Near 0 it also magnifies what a decaying filter left out. */
export function outside(domain: Domain, site: Site, operand: Signal, result: Signal): Signal {
  const risked = atRisk(result, riskOutside(domain, site, operand));
  const range = rangeOf(operand);
  if (domain.negative && range.negative === 'usual' && range.isRounded)
    return onTie(site, operand, risked.restated({ range: { ...rangeOf(risked), hasFewDigits: false } }));
  if (domain.zero && range.isRounded) return risked.unless([whenRounded(site, 'a number for 0/0', true)]);
  if (!mayFade(range) || !isApproximate(operand.reach)) return risked;
  if (!domain.zero) return range.zero === 'never' ? risked : onFading(site, operand, risked);
  const always = onFadingFlag(site, operand, risked);
  if (always) return always;
  const reason = `The smoothed value then gets ever closer to 0, so ${domain.operand} depends on how long that has lasted, which a run cannot see.`;
  const condition = {
    kind: range.isChange ? 'stuck' : 'zero',
    span: site.span,
    reason,
    unless: troubleWith(domain, range).unless,
    advice: `Limit ${domain.operand} to a value that is not small beside your readings, as with \`clip(lower=1)\`, which changes the values below that limit.`,
  } as const;
  // A value of either sign passes close to 0 on healthy data.
  return (range.negative === 'usual' && meanIn(operand) ? afterJump(risked) : risked).unless([condition]);
}

export function conditionsOf(risks: readonly Risk[], reason: string): Condition[] {
  return risks.map(({ kind, span, unless, advice, settings, recipes, rewrites }) => ({
    kind,
    span,
    unless,
    advice,
    settings,
    recipes,
    rewrites,
    reason,
  }));
}

/** The window of a step that remembers across rows where its input is undefined. `effect` says what it does there. */
export function acrossRisks(
  context: Context,
  window: Window,
  risks: readonly Risk[],
  { span, label }: Step,
  effect: string,
): Window {
  const usual = risks.find(({ isUsual }) => isUsual);
  const first = usual ?? risks[0];
  if (first === undefined) return window;
  if (!usual && !context.isDeclared)
    return {
      ...window,
      conditions: [...(window.conditions ?? []), ...conditionsOf(risks, `Then ${label} ${effect}.`)],
    };
  const { history, future } = window;
  const declare =
    typeof history === 'number' && typeof future === 'number'
      ? `add the comment \`# windowlint: history=${formatDuration(history)} future=${formatDuration(future)}\``
      : DECLARE;
  const reason = `If ${first.unless}, ${label} ${effect}. That can last any time.`;
  const advice = `If it never happens, ${declare}. ${first.advice}`;
  const unlessZero = (side: Window['history']): Window['history'] =>
    side === 0
      ? 0
      : typeof side === 'number'
        ? dataDependent(span, reason, advice, {
            least: side,
            amount: amountOf('the longest stretch of blanks', 1, side),
            recipes: first.recipes,
          })
        : side;
  return { history: unlessZero(history), future: unlessZero(future) };
}

/** The result of a statistic that the script's own function takes of a window. */
export function asStatistic(site: Site, name: string, result: Signal): Signal {
  const { jumps, range } = statisticNamed(name);
  const own = range?.(ANY).isChange ? result.restated({ range: { ...rangeOf(result), isChange: true } }) : result;
  const risked = atRisk(own, riskOfStatistic(site, name, result));
  return jumps ? onFading(site, result, risked) : risked;
}
