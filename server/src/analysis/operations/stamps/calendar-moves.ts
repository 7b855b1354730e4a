// Moving the stamps of monthly bins by whole months, as scripts do to stamp each month at its end.
import { parseFrequency } from '../../../time/frequency';
import { DAY } from '../../../time/units';
import { UTC } from '../../../time/zone';
import { movedPastBin } from '../../domain/bins';
import type { Plain } from '../../domain/plain';
import type { Reach } from '../../domain/reach';
import { mapSignals, type Rows } from '../../domain/rows';
import { Signal } from '../../domain/signal';
import { longestSpan, shortestSpan } from '../../domain/spacing';
import type { Call } from '../../machine/call';
import { calendarBins } from '../bins/binning';

const MONTHS = parseFrequency('MS', 3);

/** How many months on, and how far from the start of that month, an offset takes the first of a month. */
export interface MonthMove {
  readonly months: number;
  readonly by: number;
}

export function monthMoveOf(value: Plain, times = 1): MonthMove | undefined {
  if (value.kind !== 'offset' || value.frequency.kind !== 'calendar') return undefined;
  const count = value.frequency.count * times;
  const { alias } = value.frequency.unit;
  if (alias === 'MS' && count > 0) return { months: count, by: 0 };
  return alias === 'ME' && count >= 0 ? { months: Math.max(1, count), by: -DAY } : undefined;
}

export function movedByMonths(
  { context, site }: Pick<Call, 'context' | 'site'>,
  rows: Rows,
  { months, by }: MonthMove,
): Rows | undefined {
  const { timeline } = rows;
  const { bins, zone = UTC } = timeline;
  // In another zone than the one that drew them, the months do not start on the first.
  const isOwn = MONTHS?.kind === 'calendar' && bins?.key === calendarBins(MONTHS, zone, 'left', 'left').key;
  const isMonthStart = isOwn && bins.label === 'left' && bins.labelShift === 0;
  if (!isMonthStart || timeline.held?.isPeriod || timeline.spacing.maxGap !== bins.longest) return undefined;

  const effect = by === 0 ? 'stamps each month at its end' : 'stamps each month at the start of its last day';
  const step = {
    span: site.span,
    label: 'The new index',
    effect: months === 1 ? effect : `stamps each value ${months} months later`,
  };
  const slip = by === 0 ? 0 : bins.clockChange;
  const window = {
    history: longestSpan(timeline, months) + by + slip,
    future: slip - shortestSpan(timeline, months) - by,
  };
  const pastEnd = shortestSpan(timeline, months - 1) + by - slip;
  const move = (reach: Reach): Reach => movedPastBin(reach, context.window(reach, window, step), bins, pastEnd, step);
  return {
    ...mapSignals(rows, ({ reach, gaps, ifEmpty }) => Signal.of({ reach: move(reach), gaps, ifEmpty })),
    timeline: timeline.restamped(
      timeline.id.derived('months', months, by),
      (reach) => context.extend(reach, window, step),
      (spacing) => spacing,
    ),
  };
}
