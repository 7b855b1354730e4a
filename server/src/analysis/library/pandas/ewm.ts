import { counted } from '../../../text/count';
import { formatDuration } from '../../../time/duration';
import { MINUTE, SECOND } from '../../../time/units';
import { edgeOnceBridged, eitherGaps, mayHaveNoValue, NO_GAPS, withEdge } from '../../domain/gaps';
import { reachOfDifferences } from '../../domain/linear';
import { isOwnStamp } from '../../domain/meaning';
import { numberOf } from '../../domain/plain';
import { ties } from '../../domain/range';
import { union, unless, withRisks } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { Signal, type Smoothing } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import { windowExample } from '../../explain/examples';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf } from '../../machine/dependence';
import { readDuration } from '../../operations/stamps/frequencies';
import { aggregationsOf, type Statistic } from '../../operations/statistics/aggregations';
import { conditionsOf, riskOfFlatness } from '../../operations/trouble/risks';
import { decayWindow, shareLeftOut, weightWithin } from '../../operations/windows/decay';
import { jumpOf, unchained, WITH_BLANK_EDGE } from '../../operations/windows/edges';
import { windowObject } from '../../operations/windows/window-object';
import { edgeGaps, overWindow } from '../../operations/windows/windows';
import type { Condition, Step } from '../../result';
import { fresh, type Family, type MethodModel } from '../family';

const STATISTICS = aggregationsOf('mean sum std var corr cov');
const IF_FLAT =
  'These values can stay the same for any time. They then have no correlation, and what a run writes depends on when they last changed.';

/** The rows after which all but `tolerance` of the weight is in, when each row keeps this share of the one before. */
function decayRows(kept: number, tolerance: number): number {
  return kept === 0 ? 0 : Math.ceil(Math.log(tolerance) / Math.log(Math.abs(kept)));
}

const ewm: MethodModel = (call, rows) => {
  const { context } = call;
  const { timeline } = rows;
  const { minGap } = timeline.spacing;
  const minPeriods = call.integer('min_periods') ?? 0;
  const halflife = timedHalflife(call, rows);
  // Rows that are no known time apart are taken to be a thousandth of the halflife apart.
  const alpha = halflife ? 1 - 0.5 ** (minGap / halflife || 1e-3) : alphaOf(call);
  const startsFromOne = call.has('adjust') && numberOf(call.value('adjust')) !== 1;
  // A row that a filter has kept may stand alone against all those of an earlier spell.
  const mayStandAlone = halflife !== undefined && timeline.spacing.cause !== 'events';
  const skipsBlanks = call.has('ignore_na') && numberOf(call.value('ignore_na')) !== 0;
  const steps = new Map<string, Step>();

  const smoothed = (signal: Signal, { name, origin, needsSpread }: Statistic): Signal => {
    if (halflife && name !== 'mean') call.refuse('pandas goes by `times` only for the mean of ewm().');
    if (halflife && skipsBlanks && signal.gaps.kind === 'bounded')
      call.refuse(
        'With `ignore_na`, the time between blank rows does not count, so old values fade more slowly.',
        'Drop the blank rows first, or leave it out. Either changes the values.',
      );
    if (needsSpread && ties(signal))
      call.refuse(
        IF_FLAT,
        'Correlate the readings before they are rounded, limited or filled. Or use the covariance, which does not divide by the spread.',
      );
    const start = name === 'sum' ? 'a constant' : startsFromOne || mayStandAlone ? { pace: alpha } : 'a mean';
    const usual = shareLeftOut(context, signal, start);
    // A spread squares what it leaves out: a jump, or how far a trend has moved.
    const share = origin === 'ignored' ? Math.min(usual, context.tolerance ** 2) / jumpOf(signal) : usual;
    const span = halflife && timedSpan(timeline, halflife, share);
    const count = Math.max(span ? 0 : decayRows(1 - alpha, share), minPeriods - 1);
    const isPlain = name === 'mean' && !span && signal.gaps.kind === 'none' && !timeline.group && regularStep(timeline);
    const chain = isPlain ? chained(call, timeline, signal, count, minPeriods, share) : undefined;
    const added = Math.max(0, chain?.added ?? count);

    const covered = span ?? (regularStep(timeline) ?? NaN) * count;
    const effect =
      added < count
        ? `adds ${counted(added, 'row')} to the memory of the smoothing before it`
        : `has ${weightWithin(share)} in the last ${span ? formatDuration(span) : counted(count, 'row')}`;
    const example = (): string => windowExample(`weighted ${name}`, covered, 0);
    const step = steps.get(effect) ?? call.step(effect, Number.isNaN(covered) || added < count ? {} : { example });
    steps.set(effect, step);

    const source = Signal.of({
      reach: {
        ...withRisks(origin === 'ignored' ? reachOfDifferences(signal) : signal.reach, []),
        jump: jumpOf(signal),
        jumpIfFilled: 1,
      },
      gaps: signal.gaps,
    });
    const own = decayWindow(context, timeline, signal, added, step, share, span);
    // A stage of a chain has no time to spare.
    const window = { ...own, growth: own.growth && (own.growth * count) / Math.max(1, added) };
    const { reach } = overWindow(context, timeline, source, window, step);
    const atEdge = signal.gaps.kind === 'bounded' ? edgeOnceBridged(signal.gaps, timeline) : signal.gaps.atEdge;
    const startsBlank = origin === 'ignored' || minPeriods > 1 || mayHaveNoValue(signal.gaps);
    return Signal.of({
      reach: unless(startsBlank ? union(reach, WITH_BLANK_EDGE) : reach, [
        ...(span ? whenRowsBunch(call, timeline) : []),
        ...(needsSpread ? whenFlat(call) : []),
      ]),
      smoothing: chain?.smoothing ?? (needsSpread ? undefined : unchained(timeline)),
      gaps: startsBlank ? eitherGaps(edgeGaps(timeline), withEdge(NO_GAPS, atEdge)) : NO_GAPS,
    });
  };
  return windowObject(call, rows, STATISTICS, () => ({ rows, signal: smoothed }));
};

/** A longer chain, or a longer memory, would take too long to work through. */
const MAX_STAGES = 8;
const MAX_CHAINED_ROWS = 20_000;

/** The rows that a mean adds to the reach. `alone` is what it would add to anything but another such mean. */
function chained(
  call: Call,
  { id, descending }: Timeline,
  signal: Signal,
  alone: number,
  minPeriods: number,
  share: number,
): { added: number; smoothing: Smoothing } {
  const earlier = signal.smoothing;
  const canChain =
    earlier?.among === id &&
    earlier.descending === descending &&
    earlier.kept.length < MAX_STAGES &&
    earlier.rows + alone <= MAX_CHAINED_ROWS;
  const before = canChain ? earlier : { kept: [], rows: 0, blank: 0 };
  const kept = [...before.kept, 1 - alphaOf(call)];
  const blank = Math.max(0, minPeriods - 1);
  const together = canChain ? rowsToForget(call.context, kept, before.rows + alone, share) + before.blank : Infinity;
  const added = Math.min(alone, Math.max(together - before.rows, blank));
  return { added, smoothing: { among: id, descending, kept, rows: before.rows + added, blank: before.blank + blank } };
}

/** Each stage starts wrong by a whole step, and passes its error on to the next. */
function rowsToForget(context: Context, kept: readonly number[], most: number, left: number): number {
  const errors = kept.map(() => 1);
  let rows = 0;
  for (; rows < most && (errors.at(-1) ?? 0) > left; rows++)
    for (const [at, share] of kept.entries())
      errors[at] = share * (errors[at] ?? 0) + (1 - share) * (errors[at - 1] ?? 0);
  context.spend(rows >> 6);
  return rows;
}

function timedHalflife(call: Call, { timeline }: Rows): number | undefined {
  const given = call.value('halflife');
  if (given === undefined || numberOf(given) !== undefined) return undefined;
  const [halflife, times] = [readDuration(call, given, 'halflife'), call.required('times')];
  const { meaning } = signalOf(times);
  const isOwn = isOwnStamp(meaning) && !meaning.isWallClock && rowsOf(times)?.timeline.id === timeline.id;
  if (!isOwn || halflife <= 0 || timeline.descending)
    call.refuse("ewm() goes by times that are not known to be the rows' own timestamps.");
  return halflife;
}

function timedSpan({ spacing: { grid } }: Timeline, halflife: number, share: number): number {
  const unit = grid?.step ?? (halflife >= MINUTE ? MINUTE : SECOND);
  return Math.ceil((halflife * Math.log2(1 / share)) / unit) * unit;
}

function alphaOf(call: Call): number {
  const [com, span, halflife] = [call.number('com'), call.number('span'), call.number('halflife')];
  const alpha =
    call.number('alpha') ??
    (com === undefined ? (span === undefined ? 1 - 0.5 ** (1 / (halflife ?? NaN)) : 2 / (span + 1)) : 1 / (1 + com));
  return alpha > 1e-12 && alpha <= 1
    ? alpha
    : call.refuse('The decay of ewm() is missing or out of range, so pandas stops with an error.');
}

export const exponentialWindows: Family = {
  title: 'Exponential windows',
  summary:
    'Old readings never drop out, so the history is cut off where at most `tolerance` of the weight is left. It is longer where that would still show: after a step that fills in the first rows of a run, or before one that can magnify the rest, such as a difference or a ratio. There is no number if the input can be blank for any length of time. `x1 / x2` can be blank while `x2` is 0, which gives the number a condition.',
  methods: { ewm: fresh('com span halflife alpha min_periods adjust ignore_na * times', ewm) },
  members: { ExponentialMovingWindow: [...STATISTICS.keys(), 'agg', 'aggregate'] },
};

/** Each row counts alike, however close it is to the next. */
function whenRowsBunch(call: Call, timeline: Timeline): Condition[] {
  const reason = `${call.label()} gives each row the same weight, so a burst of rows outweighs a later quiet spell for longer than this offset.`;
  const advice = 'Use Interval mode, which spaces the rows evenly and so changes the values.';
  return regularStep(timeline)
    ? []
    : [{ kind: 'burst', span: call.site.span, unless: 'the readings bunch up', reason, advice }];
}

function whenFlat(call: Call): Condition[] {
  return conditionsOf(
    [riskOfFlatness(call.site)],
    'The correlation is then a ratio of two values that both get ever closer to 0, so it depends on how long the reading has been stuck.',
  );
}
