// What it takes for an output to be written rightly.
import { isSamePlace } from '../../domain/place';
import { obstaclesOf, union, type Reach } from '../../domain/reach';
import { existenceFor } from '../../domain/rows';
import type { NoSum, Signal } from '../../domain/signal';
import type { Timeline } from '../../domain/timeline';
import type { Condition } from '../../result';
import { allowingForSteps } from './small-errors';

export function reachAsWritten(timeline: Timeline, signal: Signal): Reach {
  return allowingForSteps(signal, timeline, withItsRow(timeline, signal));
}

/** Where a sum is all that an empty bin would write, no more than that is at stake. */
function withItsRow(timeline: Timeline, signal: Signal): Reach {
  const { ifEmpty } = signal;
  if (typeof ifEmpty !== 'object') return union(inEarnest(signal), existenceFor(timeline, signal));
  const { existence } = timeline;
  const conditions = existence.conditions.map((condition) =>
    condition.kind === 'outage' && !timeline.existenceIfFilled.conditions.includes(condition)
      ? asHarmless(condition, ifEmpty)
      : condition,
  );
  return union(inEarnest(signal), { ...existence, conditions });
}

/** A 0/0 from a stuck sensor is harmless only while it is still a blank on its own row. */
function inEarnest({ reach, gaps }: Signal): Reach {
  const isStillBlank = ({ span }: Condition): boolean =>
    gaps.kind !== 'none' && reach.risks.some((risk) => risk.cause && risk.span === span);
  if (!reach.conditions.some(({ isHarmless }) => isHarmless)) return reach;
  return {
    ...reach,
    conditions: reach.conditions.map((condition) => ({
      ...condition,
      isHarmless: condition.isHarmless && (condition.kind === 'other' || isStillBlank(condition)),
    })),
  };
}

function asHarmless(condition: Condition, { blanking }: NoSum): Condition {
  const reason = 'Its sum is then 0, which some runs write and others leave out.';
  const advice = 'Write `sum(min_count=1)`, which leaves it blank in every run, or record max-gap.';
  return { ...condition, reason, advice, rewrites: blanking, isHarmless: true };
}

/** One for each cause, with the worst of its effects. An output with no number has none. */
export function conditionsOfOutputs(reaches: readonly Reach[]): Condition[] {
  const conditions = reaches.flatMap((reach) => (obstaclesOf(reach).length > 0 ? [] : reach.conditions));
  const isOutdone = ({ isHarmless, span }: Condition): boolean =>
    isHarmless === true && conditions.some((other) => !other.isHarmless && isSamePlace(other.span, span));
  const worstLast = conditions
    .filter((condition) => !isOutdone(condition))
    .toSorted((a, b) => Number(b.isHarmless ?? false) - Number(a.isHarmless ?? false));
  const byCause = new Map(
    worstLast.map((condition) => [`${condition.span.start} ${condition.span.end} ${condition.kind}`, condition]),
  );
  return [...byCause.values()].toSorted((a, b) => a.span.start - b.span.start);
}
