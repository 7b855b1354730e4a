import { amountOf } from '../../amounts';
import { bothGaps, edgeOnceBridged, withEdge } from '../../domain/gaps';
import { dataDependent, DECLARE } from '../../domain/obstacles';
import { numberOf } from '../../domain/plain';
import { rangeOf, rangeOfOptions } from '../../domain/range';
import { NO_REACH, obstaclesOf, union, withRisks, type Reach, type Window } from '../../domain/reach';
import { mapSignals, type Rows } from '../../domain/rows';
import { hasLooseType, mayBeBlank, mayBeUndefined, pastGaps, Signal } from '../../domain/signal';
import { longestSpan } from '../../domain/spacing';
import { testOf, type Formula } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import { rewrite, setKeyword } from '../../explain/rewrites';
import type { Call } from '../../machine/call';
import { signalOf } from '../../machine/dependence';
import type { Value } from '../../machine/values';
import type { Obstacle, Rewrite, Step } from '../../result';
import { acrossEachRow, signalOn } from '../pairing/alignment';
import { asFiller, conditionsOf } from '../trouble/risks';
import { needFixedCategories } from '../values/conversions';
import { isReading } from '../values/verdicts';
import { WITH_JUMP } from '../windows/edges';
import {
  conditionsOfSpacing,
  dependsOnEvents,
  edgeGaps,
  inTableOrder,
  outOfOrder,
  overWindow,
  unevenRows,
  untilNextReading,
} from '../windows/windows';

/** How many rows a fill may look in each direction. */
export interface Fill {
  readonly above: number;
  readonly below: number;
  readonly effect: string;
}

const SUGGESTED_LIMIT = 3;

/** With no gaps, a fill touches only the edges of what was read, where nothing is written. */
export function filled(call: Call, timeline: Timeline, signal: Signal, { above, below, effect }: Fill): Signal {
  const { gaps } = signal;
  const conditions = conditionsOf(
    signal.reach.risks,
    `${call.label()} then looks further for a value than this offset allows.`,
  );
  if (gaps.kind === 'none') return unchanged(signal).unless(conditions);
  const step = call.step(effect);
  const acrossGap = gaps.kind === 'bounded' ? Math.max(0, gaps.longest - timeline.spacing.minGap) : Infinity;
  const spanOf = (rows: number): number | Obstacle => {
    const span = Math.min(acrossGap, rows === Infinity ? Infinity : longestSpan(timeline, rows));
    if (Number.isFinite(span)) return span;
    if (dependsOnEvents(call.context, signal)) {
      const reason = `${step.label} fills each ${timeline.bins?.noun ?? 'row'} that has no reading, and those rows exist only once readings return.`;
      return untilNextReading(step.span, reason, timeline.bins?.longest);
    }
    if (rows < Infinity) return unevenRows(timeline, step, undefined, rows);
    return openGap(call, step, above === 0 || below === 0);
  };
  // The stamps of empty bins exist only once a later row does.
  const window: Window = dependsOnEvents(call.context, signal)
    ? { history: spanOf(Math.max(above, below)), future: spanOf(Infinity) }
    : inTableOrder(timeline, spanOf(above), spanOf(below));
  const limits = [above, below].filter((rows) => rows > 0);
  const closesAll =
    call.text('limit_area') !== 'outside' &&
    limits.every((rows) => rows === Infinity || rows * timeline.spacing.minGap >= acrossGap);
  // A limit bounds the fill whatever made the gap.
  const isOpen = limits.some((rows) => rows * timeline.spacing.minGap > acrossGap);
  const covered = { ...window, conditions: [...conditionsOfSpacing(timeline), ...(isOpen ? conditions : [])] };
  const result = overWindow(
    call.context,
    timeline,
    signal,
    timeline.order.isShuffled ? outOfOrder(step) : covered,
    step,
  );
  const reach = closesAll ? pastGaps(result.reach) : result.reach;
  return result.restated({
    reach,
    gaps: closesAll ? withEdge(edgeGaps(timeline), edgeOnceBridged(gaps, timeline)) : gaps,
    heldAs: hasLooseType(signal) ? signal.heldAs : undefined,
    range: signal.range,
    term: filledIn(signal, result),
  });
}

function filledIn(signal: Signal, filler: Signal): Formula {
  return { op: 'choice', operands: [testOf('isna', [signal]), filler, signal] };
}

/** A fill may touch the rows at the edge of what was read, so a column is no longer the same on every row. */
function unchanged(signal: Signal): Signal {
  return signal.restated({
    meaning: signal.meaning?.kind === 'uniform' || signal.meaning?.kind === 'steady' ? undefined : signal.meaning,
    ifEmpty: undefined,
  });
}

function openGap(call: Call, { span, label }: Step, isOneSided: boolean): Obstacle {
  const reason = `${label} looks across blank rows for the nearest value, and they can last any time.`;
  const amount = amountOf('the longest stretch of blanks');
  if (call.name === 'pct_change') {
    const advice = 'Give it `fill_method=None`, which leaves the result blank in a gap and just after it.';
    return dataDependent(span, reason, advice, { amount });
  }
  const declare = `Or, if you know the longest, ${DECLARE}.`;
  if (!isOneSided || !/fill|pad/.test(call.name)) {
    const advice = `A limit would not help, as it still needs the value beyond the blanks. Use \`ffill(limit=${SUGGESTED_LIMIT})\`, which changes the values: it repeats the last one.`;
    return dataDependent(span, reason, `${advice} ${declare}`, { amount });
  }
  const title = `Fill at most ${SUGGESTED_LIMIT} rows (changes the values: the rest of a longer gap is not filled)`;
  const rewrites = (): Rewrite[] => rewrite(title, setKeyword(call, 'limit', String(SUGGESTED_LIMIT)));
  const advice = `Cap it, as with \`limit=${SUGGESTED_LIMIT}\`, which leaves the rest of a longer gap blank. ${declare}`;
  return dataDependent(span, reason, advice, {
    rewrites,
    amount,
    recipes: ['Alarm with hysteresis', 'Time in a state'],
  });
}

export function filledForward(call: Call, timeline: Timeline, signal: Signal): Signal {
  return filled(call, timeline, signal, {
    above: Infinity,
    below: 0,
    effect: 'carries the last value through each gap',
  });
}

export function fillWith(call: Call, rows: Rows, signal: Signal, value: Value): Signal {
  needFixedCategories(call.site, signal);
  const result = withFiller(call, rows, signal, value);
  const isNoChange = numberOf(value) === 0 && rangeOf(signal).isChange;
  return signal.gaps.atEdge && !isNoChange ? result.needing(WITH_JUMP, { ifAbsent: result.ifAbsent }) : result;
}

/** A statistic can be blank on every row, as the spread of one column is. So a filler that has a number counts, unless it fills readings. */
export function inCaseOfGaps(signal: Signal, { reach }: Signal): Reach {
  return isReading(signal) || !reach.lineage || obstaclesOf(reach).length > 0 ? NO_REACH : withRisks(reach, []);
}

function withFiller(call: Call, rows: Rows, signal: Signal, value: Value): Signal {
  if (signal.gaps.kind === 'none' && !mayBeUndefined(signal))
    return unchanged(signal).needing(inCaseOfGaps(signal, signalOf(value)), {
      gaps: bothGaps(
        signal.gaps,
        (signal.gaps.atEdge && value.kind === 'table'
          ? signalOn(call.context, call.site, value, rows)
          : signalOf(value)
        ).gaps,
      ),
    });
  const result = filledFrom(signal, asFiller(call.site, signalOn(call.context, call.site, value, rows)));
  return Number.isNaN(signal.ifAbsent) ? result.restated({ ifAbsent: numberOf(value) }) : result;
}

export function filledFrom(signal: Signal, filler: Signal): Signal {
  return Signal.of({
    reach: union(mayBeBlank(filler) ? signal.reach : pastGaps(signal.reach), filler.reach),
    gaps: bothGaps(signal.gaps, filler.gaps),
    heldAs: hasLooseType(signal) || signal.heldAs === 'short floats' ? signal.heldAs : undefined,
    range: rangeOfOptions([signal, filler].map(rangeOf)),
    term: filledIn(signal, filler),
  });
}

export const INTERPOLATE = 'method * axis limit limit_direction limit_area ~order';
const LOCAL_METHODS = ['linear', 'time', 'index', 'values', 'nearest', 'zero'] as const;

/** A value in a gap comes from both its ends, so `limit` bounds only the side that the fill runs from. */
export const interpolate = (call: Call, rows: Rows): Rows => {
  if (call.acrossColumns()) return acrossEachRow(call, rows);
  // A spline is fitted even for a blank at the edge, and raises in a run with too few rows.
  if (rows.columns.some(({ signal: { gaps } }) => gaps.kind !== 'none' || gaps.atEdge))
    call.choice('method', LOCAL_METHODS);
  else call.text('method');
  const limit = call.integer('limit') ?? Infinity;
  const direction = call.choice('limit_direction', ['forward', 'backward', 'both']) ?? 'forward';
  call.text('limit_area');
  const fill = {
    above: direction === 'forward' ? limit : Infinity,
    below: direction === 'backward' ? limit : Infinity,
    effect: 'draws a line between the values on either side of each gap',
  };
  return mapSignals(rows, (signal) => {
    const result = filled(call, rows.timeline, signal, fill);
    return direction === 'both' && limit < Infinity ? result.restated({ gaps: signal.gaps }) : result;
  });
};
