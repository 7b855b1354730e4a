// Keys that a script works out from the fields of a stamp, and that name a period: a gas day, a financial year.
import { parseFrequency } from '../../../time/frequency';
import { greatestDivisor, gridOf, modulo } from '../../../time/grid';
import { DAY, MINUTE } from '../../../time/units';
import { meetsClockChange, UTC } from '../../../time/zone';
import type { Bins } from '../../domain/bins';
import type { Meaning } from '../../domain/meaning';
import { mapSignals, type Rows } from '../../domain/rows';
import type { Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { haveSameValues, isMask, partsIn } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import type { Call } from '../../machine/call';
import { calendarBins, clockBins } from '../bins/binning';
import { clockFrom, knownClocks, knownKeys, MAX_ROWS_TRIED, type KnownClock } from './clock-patterns';

/** What is known of a value that is `a` where a mask is true, and `b` elsewhere. */
export function chosenByClock(mask: Signal, a: Signal, b: Signal): Meaning | undefined {
  return (
    clockFrom([mask, a, b], ([test, yes = 0, no = 0]) => (test ? yes : no)) ?? movedDay(mask, a.meaning, b.meaning)
  );
}

/** The date, or the day before it until some hour, is the date of a day that starts at that hour. */
function movedDay(mask: Signal, a: Meaning | undefined, b: Meaning | undefined): Meaning | undefined {
  const [clock] = knownClocks([mask]) ?? [];
  if (!clock || clock.period !== DAY || a?.kind !== 'bin' || b?.kind !== 'bin') return undefined;
  const [earlier, later] = a.bins.labelShift < b.bins.labelShift ? [a, b] : [b, a];
  const { zone = UTC, isWallClock, bins } = later;
  const { key } = clockBins(DAY, 0, zone, 'left', 'left');
  const areDays = [a, b].every((one) => one.bins.key === key && one.bins.label === 'left' && !one.isText);
  const areAlike = a.zone === b.zone && !a.isWallClock === !b.isWallClock && (clock.zone ?? UTC) === zone;
  // With a zone, 24 hours before a midnight is not always a midnight.
  const isExact = isWallClock === true || zone.clockChange === 0;
  if (!areDays || !areAlike || !isExact || bins.labelShift - earlier.bins.labelShift !== DAY) return undefined;
  const [cut, another] = changesOf(clock)?.filter((time) => time > 0) ?? [];
  const startsEarlier = Boolean(clock.at(-zone.offset)) === (earlier === a);
  if (cut === undefined || another !== undefined || !startsEarlier || meetsClockChange(zone, gridOf(DAY, cut)))
    return undefined;
  return { ...later, bins: { ...clockBins(DAY, cut, zone, 'left', 'left'), labelShift: bins.labelShift - cut } };
}

/** The local times in its period at which a clock changes its value, if each is a whole minute. */
function changesOf({ at, period, zone = UTC }: KnownClock): number[] | undefined {
  if (period % MINUTE !== 0 || period / MINUTE > MAX_ROWS_TRIED) return undefined;
  const changes: number[] = [];
  let before = at(-zone.offset - 1);
  for (let time = 0; time < period; time += MINUTE) {
    const value = at(time - zone.offset);
    if (value !== at(time - zone.offset + MINUTE - 1)) return undefined;
    if (value !== before) changes.push(time);
    before = value;
  }
  return changes;
}

/** The months that are tried, as counted from the year 0. */
const [FIRST_MONTH, LAST_MONTH] = [1990 * 12, 2080 * 12];
const MONTHS = 'JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC'.split(' ');

/** The periods that some keys name, if each value of theirs lasts some months and never comes back. */
export function monthsNamedBy(keys: readonly Signal[]): Meaning | undefined {
  const clocks = keys.flatMap(({ meaning }) => (meaning?.kind === 'clock' && meaning.inMonth ? meaning : []));
  const zone = clocks[0]?.zone;
  if (clocks.length === 0 || clocks.length < keys.length || clocks.some((clock) => clock.zone !== zone))
    return undefined;
  const keyOf = (month: number): string => clocks.map(({ inMonth }) => inMonth?.(month)).join();
  const months = Array.from({ length: LAST_MONTH - FIRST_MONTH }, (_, at) => FIRST_MONTH + at);
  const starts = months.filter((month) => keyOf(month) !== keyOf(month - 1));
  const [first = 0, second = 0] = starts;
  const length = second - first;
  const isEven = starts.every((month, at) => month === first + at * length) && starts.length * length === months.length;
  if (!isEven || 12 % length !== 0 || new Set(starts.map(keyOf)).size < starts.length) return undefined;
  const anchor = first % 12 === 0 ? '' : `-${MONTHS[first % 12]}`;
  const spelling = length === 12 ? `YS${anchor}` : length === 3 ? `QS${anchor}` : `${length}MS`;
  const frequency = parseFrequency(spelling, 3);
  if (frequency?.kind !== 'calendar') return undefined;
  const bins = calendarBins(frequency, zone ?? UTC, 'left', 'left');
  const rises = (month: number): boolean =>
    (clocks.map(({ inMonth = () => NaN }) => inMonth(month) - inMonth(month - 1)).find((rise) => rise !== 0) ?? 0) > 0;
  const isText = clocks.some(({ isLabel }) => isLabel) || !starts.every(rises);
  return { kind: 'bin', bins: frequency.count === 1 ? bins : { ...bins, key: `${bins.key}${anchor}` }, isText };
}

/** The stretches that a running count of this mask numbers, where the clock alone starts each: shifts, say. */
function runsOfClock(timeline: Timeline, starts: Signal): Bins | undefined {
  const { maxGap, unless } = timeline.spacing;
  const [now, before] = starts.term?.op === '!=' ? starts.term.operands : [];
  const [lagged] = before?.term?.op === 'lag' ? before.term.operands : [];
  const isChange = now !== undefined && lagged !== undefined && haveSameValues(now, lagged);
  const [clock] = (isChange ? knownKeys([now]) : knownClocks([starts])) ?? [];
  // On rows that were thinned after the test, the very row that starts a stretch may be gone.
  const isOnTheseRows = !isChange || starts.reach.history.span >= timeline.existence.history.span + maxGap;
  if (!clock || !isOnTheseRows || unless || timeline.group || timeline.descending) return undefined;
  const { period, zone = UTC } = clock;
  const changes = (isChange ? changesOf(clock) : isMask(starts) ? markedRows(timeline, clock) : undefined) ?? [];
  const [first] = changes;
  if (first === undefined || changes.some((time) => meetsClockChange(zone, gridOf(DAY, time)))) return undefined;
  const lengths = changes.map((time, at) => (changes[at + 1] ?? first + period) - time);
  const [shortest, longest] = [lengths.reduce((a, b) => Math.min(a, b)), lengths.reduce((a, b) => Math.max(a, b))];
  // A stretch with no row would join its neighbours into one.
  if (maxGap > shortest - Math.max(zone.clockChange, timeline.spacing.clockChange)) return undefined;
  return {
    key: `runs ${period} ${zone.name} ${changes.join()}`,
    noun: 'shift',
    shortest,
    longest,
    clockChange: zone.clockChange,
    edges: gridOf([...lengths, zone.clockChange].reduce(greatestDivisor), first - zone.offset),
    localPhase: first,
    closed: 'left',
    label: 'left',
    labelShift: 0,
  };
}

/** A key that is made from the year does not repeat as the other fields of a stamp do. */
export function countsYears(signal: Signal): boolean {
  return (
    signal.meaning?.kind === 'clock' &&
    [...partsIn(signal)].some(
      ({ meaning }) => meaning?.kind === 'clock' && /^(?:iso)?year$/.test(meaning.field?.name ?? ''),
    )
  );
}

/** The local times in its period of the rows on which a clock is true, if the rows are even. */
function markedRows(timeline: Timeline, { at, period, zone = UTC }: KnownClock): number[] | undefined {
  const [step, { grid }] = [regularStep(timeline), timeline.spacing];
  if (
    !step ||
    grid?.step !== step ||
    period % step !== 0 ||
    zone.clockChange % step !== 0 ||
    period / step > MAX_ROWS_TRIED
  )
    return undefined;
  const first = modulo(grid.phase + zone.offset, step);
  return Array.from({ length: period / step }, (_, row) => first + row * step).filter((time) => at(time - zone.offset));
}

/** `(day != day.shift()).cumsum()` gives each shift a number. */
export function numberingShifts(call: Call, { timeline, columns }: Rows, totals: Rows): Rows {
  const [only, another] = columns;
  const isOfOneMask = call.name === 'cumsum' && only && !another && !call.acrossColumns();
  const bins = isOfOneMask ? runsOfClock(timeline, only.signal) : undefined;
  return bins ? mapSignals(totals, (total) => total.restated({ meaning: { kind: 'bin-number', bins } })) : totals;
}
