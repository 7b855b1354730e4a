// Rows that the clock picks, such as those of the night, fill only part of each bin.
import { modulo } from '../../../time/grid';
import { MINUTE } from '../../../time/units';
import { UTC } from '../../../time/zone';
import { beyondBins, placeRows, type Bins, type Placing } from '../../domain/bins';
import { NO_REACH, type Extent, type Reach } from '../../domain/reach';
import type { RowSet } from '../../domain/row-set';
import { gapless, type Signal } from '../../domain/signal';
import type { Timeline } from '../../domain/timeline';
import { masksOfValues } from '../rows/ties';
import { knownClocks, MAX_ROWS_TRIED, type KnownClock } from '../stamps/clock-patterns';
import { areDaysOf } from './binning';

type Stamps = Pick<Timeline, 'id' | 'spacing'>;

/** Where the rows lie in each bin. With a column, only the rows on which it has a value count. */
export function placeHeldRows(timeline: Stamps, bins: Bins, column?: Signal): Placing {
  const placing = placeRows(bins, timeline.spacing.grid);
  if (bins.closed !== 'left' || bins.isClosedOnBoth || bins.drift) return placing;
  const clocks = [...clocksOfRows(timeline.id), ...clocksAmong(column ? masksOfValues(column) : [])];
  return clocks.reduce((narrowest, clock) => {
    const { head, tail } = placeByClock(bins, placing, clock) ?? placing;
    return { ...narrowest, head: Math.max(narrowest.head, head), tail: Math.max(narrowest.tail, tail) };
  }, placing);
}

/**
 * The same for a value of this reach. One that takes in its whole bin already adds nothing to a window that goes right
 * to the edge, but would add all of that again to a shorter one.
 */
export function placeRowsFor(reach: Reach, timeline: Stamps, bins: Bins, column?: Signal): Placing {
  const [all, held] = [placeRows(bins, timeline.spacing.grid), placeHeldRows(timeline, bins, column)];
  const insetFor = (extent: Extent, least: number, most: number): number =>
    beyondBins(extent, bins, least) === extent ? most : Math.min(most, extent.edge?.inset ?? most);
  return {
    ...held,
    head: insetFor(reach.history, all.head, held.head),
    tail: insetFor(reach.future, all.tail, held.tail),
  };
}

function clocksAmong(masks: readonly Signal[]): KnownClock[] {
  return masks.flatMap((mask) => knownClocks([mask]) ?? []);
}

/** The clocks that are true on all these rows, even if the rows have been moved since those picked them. */
function clocksOfRows(id: RowSet): KnownClock[] {
  return id.lineage().flatMap(({ origin }) => {
    if (origin.kind === 'subset') return clocksAmong(origin.where ? [origin.where] : []);
    if (origin.kind !== 'moved') return [];
    const steady = clocksOfRows(origin.of).filter(({ zone }) => !zone?.clockChange);
    return steady.map(({ period, zone, at }): KnownClock => ({
      kind: 'clock',
      period,
      zone,
      at: (stamp) => at(stamp - origin.by),
    }));
  });
}

function placeByClock(bins: Bins, placing: Placing, clock: KnownClock): Placing | undefined {
  const { longest, edges, localPhase, clockChange } = bins;
  const { at, period, zone = UTC } = clock;
  const followsClock = clockChange > 0;
  const first = followsClock ? (localPhase ?? 0) - zone.offset : edges?.phase;
  const isEven = followsClock ? areDaysOf(zone, bins) : edges?.step === longest;
  const whole = Math.max(period, longest);
  const step = placing.step || MINUTE;
  const fits = whole % period === 0 && whole % longest === 0 && longest % step === 0;
  if (first === undefined || !isEven || !fits || whole / step > MAX_ROWS_TRIED) return undefined;

  // In summer the mask holds earlier in a bin that takes no notice of the clocks.
  const holds = (stamp: number): boolean => Boolean(at(stamp) || (!followsClock && at(stamp + zone.clockChange)));
  let [from, to] = [Infinity, -Infinity];
  for (let since = placing.head; since < whole; since += step) {
    const stamp = first + since;
    const holdsAfter = placing.step === 0 && (holds(stamp + 1) || holds(stamp + step - 1));
    if (!holdsAfter && !holds(stamp)) continue;
    from = Math.min(from, since % longest);
    to = Math.max(to, (since % longest) + (holdsAfter ? step : 0));
  }
  if (from > to) return undefined;
  // The clocks may change between the stamp and the nearest row too, which brings that row closer.
  const [early, late] = bins.label === 'left' ? [clockChange, 0] : [0, clockChange];
  return { ...placing, head: from - early, tail: longest - to - late };
}

/** A mask that is true on at least the first rows of each bin, as many as these. */
export function nearStartOfBins(timeline: Timeline, bins: Bins, rows: number): Signal | undefined {
  const { longest, edges, localPhase, clockChange } = bins;
  const { zone = UTC, spacing } = timeline;
  const start = clockChange === 0 ? (edges?.step === longest ? edges.phase : undefined) : localPhase;
  const isOwnDay = clockChange === 0 || areDaysOf(zone, bins);
  const startsAtEdge = bins.closed === 'left' && !bins.isClosedOnBoth && !timeline.group;
  const isInOrder = startsAtEdge && !timeline.descending && !spacing.unless && !timeline.edges.isDated;
  const { step } = placeRows(bins, spacing.grid);
  const span = rows * spacing.maxGap + spacing.clockChange + clockChange;
  if (start === undefined || !isOwnDay || !isInOrder || span + step >= longest) return undefined;
  const first = clockChange === 0 ? start : start - zone.offset;
  const at = (stamp: number): number => Number(modulo(stamp - first, longest) < span);
  return gapless(NO_REACH, { meaning: { kind: 'clock', period: longest, zone: clockChange === 0 ? UTC : zone, at } });
}
