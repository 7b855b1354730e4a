import { counted } from '../../../text/count';
import { MINUTE } from '../../../time/units';
import { amountOf } from '../../amounts';
import { dataDependent, DECLARE, FILL_GAPS } from '../../domain/obstacles';
import { rangeOf } from '../../domain/range';
import { USUAL_GROWTH, type Window } from '../../domain/reach';
import type { Signal } from '../../domain/signal';
import type { Timeline } from '../../domain/timeline';
import type { Context } from '../../machine/context';
import type { Step } from '../../result';
import { acrossRisks } from '../trouble/risks';
import { ANY_JUMP, jumpOf } from './edges';
import { inTableOrder, outOfOrder, rowsWindow } from './windows';

/** What is left out stays within ten times the tolerance, as a share of the result's own swing. */
const MARGIN = 10;

/** Where a filter starts each run. `pace` is the share of a single reading that gets into its result. */
export type Start = { readonly pace: number } | 'a mean' | 'a constant';

/** The share of its weight that a decaying filter of this signal may leave out. */
export function shareLeftOut({ tolerance }: Context, signal: Signal, start: Start): number {
  if (start === 'a constant') return tolerance / ANY_JUMP;
  // A first reading counts in full, and the result may never swing by more than a later one moves it.
  // Changes cancel in a mean, so the result swings less still.
  const margin = rangeOf(signal).isChange ? MARGIN / 2 : MARGIN;
  const ofFirst = start === 'a mean' ? 1 : Math.min(1, (margin * start.pace) / (1 - start.pace));
  return tolerance * Math.min(ofFirst, 1 / jumpOf(signal));
}

/** What makes a window that of a filter which leaves out this share. One that already leaves out far less need not grow. */
export function decaying({ tolerance }: Context, { spacing }: Timeline, share: number): Partial<Window> {
  const growth = Math.max(0, ((1 + USUAL_GROWTH) * Math.log(tolerance)) / Math.log(share) - 1);
  return { approximate: true, growth, unit: Number.isFinite(spacing.maxGap) ? spacing.maxGap : MINUTE };
}

export function weightWithin(share: number): string {
  return share < 1e-8 ? 'almost all of its weight' : `${Number((100 * (1 - share)).toPrecision(7))}% of its weight`;
}

/** A decaying filter over this many rows of a column that may have gaps, and over `span` if it decays by time. */
export function decayWindow(
  context: Context,
  timeline: Timeline,
  { gaps, reach }: Signal,
  rows: number,
  step: Step,
  share = context.tolerance,
  span = 0,
): Window {
  if (timeline.order.isShuffled) return outOfOrder(step);
  const past = (history: Window['history']): Window => inTableOrder(timeline, history, 0);
  if (gaps.kind === 'data') {
    const reason = `${step.label} keeps its last value through blank rows, and they can last any time.`;
    const amount =
      span > 0
        ? amountOf('the longest stretch of blanks', 1, span)
        : amountOf(`the longest wait for ${counted(rows + 1, 'value')}`);
    return past(
      dataDependent(step.span, reason, `${FILL_GAPS} Or ${DECLARE}.`, { amount, recipes: ['Smoothed ratio'] }),
    );
  }
  // Only rows with a value wear the old weight down.
  const longestGap = gaps.kind === 'bounded' ? gaps.longest : 0;
  const byRows = longestGap > 0 ? past((rows + 1) * longestGap) : rowsWindow(timeline, -rows, 0, step);
  const { history } = byRows;
  const window =
    span > 0 && typeof history === 'number' ? { ...byRows, history: Math.max(history, span + longestGap) } : byRows;
  return acrossRisks(
    context,
    { ...window, ...decaying(context, timeline, share) },
    reach.risks,
    step,
    'repeats its last value until the blanks end, and a run that starts among them never saw that value',
  );
}
