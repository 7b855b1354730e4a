import { counted } from '../../../text/count';
import { formatDuration } from '../../../time/duration';
import { MINUTE, SECOND } from '../../../time/units';
import { NO_GAPS } from '../../domain/gaps';
import { reachOfDifferences } from '../../domain/linear';
import { dataDependent, DECLARE, FILL_GAPS } from '../../domain/obstacles';
import { numberOf } from '../../domain/plain';
import { unless, withRisks, type Window } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import { windowExample } from '../../explain/examples';
import { KEYWORD, type Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf } from '../../machine/dependence';
import { aggregationsOf } from '../../operations/aggregations';
import { readDuration } from '../../operations/frequencies';
import { acrossRisks, conditionsOf, riskOfFlatness } from '../../operations/risks';
import { windowObject } from '../../operations/window-object';
import { edgeGaps, inTableOrder, overWindow, rowsWindow } from '../../operations/windows';
import type { Condition, Step } from '../../result';
import type { Family, MethodModel } from '../family';

const STATISTICS = aggregationsOf('mean sum std var corr cov');

/** The rows after which all but `tolerance` of the weight is in, when each row keeps this share of the one before. */
function decayRows(kept: number, tolerance: number): number {
  return kept === 0 ? 0 : Math.ceil(Math.log(tolerance) / Math.log(Math.abs(kept)));
}

export function weightWithin(tolerance: number): string {
  return `${Number((100 * (1 - tolerance)).toPrecision(8))}% of its weight`;
}

/** A decaying filter over this many rows of a column that may have gaps, and over `span` if it decays by time. */
export function decayWindow(
  context: Context,
  timeline: Timeline,
  { gaps, reach }: Signal,
  rows: number,
  step: Step,
  span = 0,
): Window {
  const past = (history: Window['history']): Window => ({ ...inTableOrder(timeline, history, 0), approximate: true });
  if (gaps.kind === 'data') {
    const reason = `${step.label} keeps its last value through a gap, and the data decides how long the gaps are.`;
    return past(dataDependent(step.span, reason, `${FILL_GAPS} Or ${DECLARE}.`));
  }
  // Only rows with a value wear the old weight down.
  const longestGap = gaps.kind === 'bounded' ? gaps.longest : 0;
  const byRows =
    longestGap > 0 ? past((rows + 1) * longestGap) : { ...rowsWindow(timeline, -rows, 0, step), approximate: true };
  const { history } = byRows;
  const window =
    span > 0 && typeof history === 'number' ? { ...byRows, history: Math.max(history, span + longestGap) } : byRows;
  return acrossRisks(
    context,
    window,
    reach.risks,
    step,
    'keeps its last value for as long as its input is blank, so it remembers further back',
  );
}

const ewm: MethodModel = (call, rows) => {
  const { tolerance } = call.context;
  const { timeline } = rows;
  call.ignore('adjust', 'ignore_na');
  const minPeriods = call.integer(4, 'min_periods') ?? 0;
  const halflife = call.value(2, 'halflife');
  const span =
    halflife && numberOf(halflife) === undefined
      ? timedSpan(call, rows, readDuration(call, halflife, 'halflife'))
      : undefined;
  const count = span === undefined ? Math.max(decayRows(1 - alphaOf(call), tolerance), minPeriods - 1) : minPeriods - 1;
  const covered = span ?? (regularStep(timeline) ?? NaN) * count;
  const effect = `has ${weightWithin(tolerance)} in the last ${span === undefined ? counted(count, 'row') : formatDuration(span)}`;

  return windowObject(call, rows, STATISTICS, (what) => {
    const step = call.step(
      effect,
      Number.isNaN(covered) ? {} : { example: () => windowExample(`weighted ${what}`, covered, 0) },
    );
    return {
      rows,
      signal: (signal, statistic) => {
        const source = Signal.of({
          reach: withRisks(statistic.origin === 'ignored' ? reachOfDifferences(signal) : signal.reach, []),
          gaps: signal.gaps,
        });
        const window = decayWindow(call.context, timeline, signal, Math.max(count, 0), step, span);
        const inTrouble = [
          ...(span === undefined ? [] : whenRowsBunch(call, timeline)),
          ...(statistic.needsSpread ? whenFlat(call) : []),
        ];
        const { reach } = overWindow(call.context, timeline, source, window, step);
        return Signal.of({
          reach: unless(reach, inTrouble),
          gaps: statistic.origin === 'ignored' || minPeriods > 1 ? edgeGaps(timeline) : NO_GAPS,
        });
      },
    };
  });
};

function timedSpan(call: Call, rows: Rows, halflife: number): number {
  const times = call.required(KEYWORD, 'times');
  const isOwn = signalOf(times).meaning?.kind === 'stamp' && rowsOf(times)?.timeline.id === rows.timeline.id;
  if (!isOwn || halflife <= 0 || rows.timeline.descending)
    call.refuse("ewm() goes by times that are not known to be the rows' own stamps.");
  const unit = rows.timeline.spacing.grid?.step ?? (halflife >= MINUTE ? MINUTE : SECOND);
  return Math.ceil((halflife * Math.log2(1 / call.context.tolerance)) / unit) * unit;
}

function alphaOf(call: Call): number {
  const [com, span, halflife] = [call.number(0, 'com'), call.number(1, 'span'), call.number(2, 'halflife')];
  const alpha =
    call.number(3, 'alpha') ??
    (com === undefined ? (span === undefined ? 1 - 0.5 ** (1 / (halflife ?? NaN)) : 2 / (span + 1)) : 1 / (1 + com));
  return alpha > 1e-12 && alpha <= 1
    ? alpha
    : call.refuse('The decay of ewm() is missing or out of range, so pandas raises.');
}

export const exponentialWindows: Family = {
  title: 'Exponential windows',
  summary:
    'The reach is approximate: it leaves out at most `tolerance` of the weight. Over gaps that the data decides there is no number, and an unguarded ratio of readings has such gaps wherever its divisor is 0.',
  methods: { ewm },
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
    'The correlation is then a ratio of two values that both fade, so it remembers the whole spell.',
  );
}
