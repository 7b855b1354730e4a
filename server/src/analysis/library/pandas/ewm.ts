import { counted } from '../../../text/count';
import { formatDuration } from '../../../time/duration';
import { MINUTE, SECOND } from '../../../time/units';
import { dataDependent, DECLARE, FILL_GAPS } from '../../domain/obstacles';
import type { Window } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { NO_GAPS, reachOfDifferences, type Gaps } from '../../domain/signal';
import { regularStep, type Timeline } from '../../domain/timeline';
import { windowExample } from '../../explain/examples';
import { KEYWORD, type Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { numberOf } from '../../machine/values';
import { aggregationsOf } from '../../operations/aggregations';
import { readDuration } from '../../operations/frequencies';
import { windowObject } from '../../operations/window-object';
import { edgeGaps, inTableOrder, overWindow, rowsWindow } from '../../operations/windows';
import type { Step } from '../../result';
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
export function decayWindow(timeline: Timeline, gaps: Gaps, rows: number, step: Step, span = 0): Window {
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
  // A filter on the rows is taken to guard the arithmetic, as a `where` is.
  return gaps.accident && !timeline.mayBeEmpty
    ? acrossAccidents(window, step, 'keeps its last value for as long as its input is undefined')
    : window;
}

/** The window of a filter with memory, over a result that an ordinary reading can make NaN or infinite. */
export function acrossAccidents(window: Window, { span, label }: Step, effect: string): Window {
  const { history, future } = window;
  const reason = `${label} ${effect}, as a ratio is when its divisor is 0, or the root or logarithm of a negative difference.`;
  const declare =
    typeof history === 'number' && typeof future === 'number'
      ? `declare \`# windowlint: history=${formatDuration(history)} future=${formatDuration(future)}\``
      : DECLARE;
  const advice = `If that never happens, ${declare}. Otherwise give those rows a value, as \`where(divisor != 0, 0)\` does for a ratio. That changes the values: it pulls the result towards the value that you give.`;
  const unlessZero = (side: Window['history']): Window['history'] =>
    side === 0 ? 0 : typeof side === 'number' ? dataDependent(span, reason, advice, { least: side }) : side;
  return { history: unlessZero(history), future: unlessZero(future) };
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
        const source = {
          reach: statistic.ignoresOrigin ? reachOfDifferences(signal) : signal.reach,
          gaps: signal.gaps,
        };
        const window = decayWindow(timeline, signal.gaps, Math.max(count, 0), step, span);
        const { reach } = overWindow(call.context, timeline, source, window, step);
        return { reach, gaps: statistic.ignoresOrigin || minPeriods > 1 ? edgeGaps(timeline) : NO_GAPS };
      },
    };
  });
};

function timedSpan(call: Call, rows: Rows, halflife: number): number {
  const times = call.required(KEYWORD, 'times');
  const isOwn = signalOf(times).meaning?.kind === 'stamp' && rowsOf(times)?.timeline.key === rows.timeline.key;
  if (!isOwn || halflife <= 0 || rows.timeline.descending)
    call.refuse("ewm() goes by times that are not known to be the rows' own stamps.");
  const unit = rows.timeline.grid?.step ?? (halflife >= MINUTE ? MINUTE : SECOND);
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
