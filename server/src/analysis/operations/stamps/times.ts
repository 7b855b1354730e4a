import { greatestDivisor, gridOf, modulo } from '../../../time/grid';
import { DAY, HOUR, MINUTE, SECOND, WEEK } from '../../../time/units';
import { UTC, type Zone } from '../../../time/zone';
import type { Bins } from '../../domain/bins';
import type { Meaning } from '../../domain/meaning';
import { byName } from '../../domain/names';
import { textOf } from '../../domain/plain';
import { POSITIVE } from '../../domain/range';
import { combine, type Signal } from '../../domain/signal';
import { signalOf } from '../../machine/dependence';
import type { Value } from '../../machine/values';
import { clockBins } from '../bins/binning';
import { codeOf } from './clock-patterns';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?))?$/;

/** A naive time that the script spells out. */
export function instantOf(value: Value): number | undefined {
  const [, date, time = '00:00'] = ISO_TIME.exec(textOf(value) ?? '') ?? [];
  const { meaning } = signalOf(value);
  const at = date === undefined ? (meaning?.kind === 'instant' ? meaning.at : NaN) : Date.parse(`${date}T${time}Z`);
  return Number.isNaN(at) ? undefined : at;
}

type Stamp = Extract<Meaning, { kind: 'stamp' }>;
type Bin = Extract<Meaning, { kind: 'bin' }>;

/** A time of day stands for a number. It counts from the day before, since Python takes midnight for true. */
export function asTimeOfDay(time: number): number {
  return DAY + modulo(time, DAY);
}

const YEAR = 366 * DAY;
export const DAY_NAMES = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

/** Each field's period, and its value at a local time where the period is a week or less. */
export const FIELDS = byName<readonly [period: number, at?: (time: number) => number]>({
  second: [MINUTE],
  'microsecond nanosecond': [SECOND],
  minute: [HOUR, (time) => Math.floor(modulo(time, HOUR) / MINUTE)],
  hour: [DAY, (time) => Math.floor(modulo(time, DAY) / HOUR)],
  'time timetz': [DAY, asTimeOfDay],
  'dayofweek day_of_week weekday': [WEEK, (time) => modulo(Math.floor(time / DAY) + 3, 7)],
  day_name: [WEEK, (time) => codeOf(DAY_NAMES[modulo(Math.floor(time / DAY) + 3, 7)] ?? '')],
  'day is_month_start is_month_end': [31 * DAY],
  [`year month month_name quarter dayofyear day_of_year days_in_month daysinmonth is_quarter_start is_quarter_end
    is_year_start is_year_end is_leap_year isocalendar`]: [YEAR],
});

const BY_MONTH = byName<(month: number) => number>({
  year: (month) => Math.floor(month / 12),
  quarter: (month) => Math.floor((month % 12) / 3) + 1,
  month: (month) => (month % 12) + 1,
});

export function fieldOf(signal: Signal, name: string): Signal {
  const [period, at] = FIELDS.get(name) ?? [YEAR];
  const { meaning } = signal;
  if (meaning?.kind === 'bin' || (meaning?.kind === 'stamp' && meaning.isPeriod))
    return combine([signal], { meaning: { kind: 'clock', period } });
  if (meaning?.kind === 'calendar-move') return combine([signal], { meaning: fieldMonthsAway(meaning, name) });
  if (meaning?.kind !== 'stamp') return combine([signal]);
  const { offset } = meaning.zone ?? UTC;
  // A time that has been moved with its zone on meets the change of the clocks on other rows.
  const isExact = meaning.earliest === meaning.latest && !isMovedInZone(meaning);
  const local = at && isExact ? (stamp: number) => at(stamp + meaning.latest + offset) : undefined;
  return combine([signal], {
    range: period > WEEK && !name.startsWith('is_') ? POSITIVE : undefined,
    meaning: {
      kind: 'clock',
      period,
      zone: meaning.zone,
      at: local,
      inMonth: meaning.earliest === 0 && meaning.latest === 0 ? BY_MONTH.get(name) : undefined,
      field: { name: name.replace('day_of_year', 'dayofyear'), of: meaning },
    },
  });
}

/** The year, quarter or month of a time that is whole months from the row's own: a year from April, say. */
function fieldMonthsAway(move: Extract<Meaning, { kind: 'calendar-move' }>, name: string): Meaning | undefined {
  const { offset, sign, from } = move;
  const field = BY_MONTH.get(name);
  if (!field || offset.kind !== 'offset' || offset.frequency.kind !== 'calendar' || !offset.frequency.keepsDay)
    return undefined;
  // With a zone, pandas raises where the move lands on a clock change.
  if (from.zone?.clockChange && !from.isWallClock) return undefined;
  const months = sign * offset.frequency.count;
  return {
    kind: 'clock',
    period: YEAR,
    zone: from.zone,
    inMonth: (month) => field(month + months),
    field: { name, of: move },
  };
}

function isMovedInZone({ latest, zone, isWallClock }: Stamp): boolean {
  return latest !== 0 && !isWallClock && Boolean(zone?.clockChange);
}

/** The start of the bin that holds a time. A stamp that was moved first moves the bins the other way. */
export function floorOf(stamp: Stamp, length: number, how: 'floor' | 'ceil' | 'round' = 'floor'): Bin | undefined {
  if (stamp.earliest !== stamp.latest || stamp.isPeriod || length <= 0) return undefined;
  const { zone, isWallClock, latest: moved } = stamp;
  const side = how === 'ceil' ? 'right' : 'left';
  const half = how === 'round' ? length / 2 : 0;
  let bins: Bins = { ...clockBins(length, -moved - half, zone ?? UTC, side, side), labelShift: moved + half };
  if (isMovedInZone(stamp)) bins = { ...bins, key: `${moved} ${bins.key}` };
  if (isWallClock) bins = onWallClock(bins, zone);
  // A stamp half-way between goes to the even bin, so it can lie on either edge.
  if (how === 'round') bins = { ...bins, key: `round ${bins.key}`, isClosedOnBoth: true };
  return { kind: 'bin', bins, zone, isWallClock };
}

/** Without its zone, an hour of the autumn night happens twice. */
export function onWallClock(bins: Bins, { clockChange }: Zone = UTC): Bins {
  return bins.clockChange === clockChange ? bins : { ...bins, key: `wall ${bins.key}`, unit: undefined, clockChange };
}

export function forMovedStamps(bins: Bins, { latest: moved, isWallClock = false }: Stamp): Bins {
  if (moved === 0) return { ...bins, labelShift: 0 };
  const edges = bins.edges && gridOf(bins.edges.step, bins.edges.phase - moved);
  return {
    ...bins,
    key: `${moved} ${isWallClock} ${bins.key}`,
    unit: undefined,
    edges,
    localPhase: (bins.localPhase ?? 0) - moved,
    labelShift: moved,
  };
}

export function rounded(signal: Signal, length: number, how: 'floor' | 'ceil' | 'round'): Signal {
  const { meaning } = signal;
  if (meaning?.kind === 'edge-stamp') {
    const { offset, clockChange } = meaning.timeline.zone ?? UTC;
    const slip = clockChange % length === 0 ? 0 : clockChange;
    const earliest = meaning.earliest - (how === 'ceil' ? 0 : length + slip);
    const latest = meaning.latest + (how === 'floor' ? 0 : length + slip);
    const grid = gridOf(greatestDivisor(length, slip), -offset);
    return combine([signal], { meaning: { ...meaning, earliest, latest, grid } });
  }
  if (meaning?.kind === 'bin') {
    const { shortest, longest, localPhase = NaN, labelShift } = meaning.bins;
    if (shortest === length && longest === length && localPhase + labelShift === 0) return signal;
  }
  return combine([signal], { meaning: meaning?.kind === 'stamp' ? floorOf(meaning, length, how) : undefined });
}

/** Dates, periods and formatted times carry no zone. */
export function naive(signal: Signal): Signal {
  const { meaning } = signal;
  if (meaning?.kind === 'edge-stamp' && (meaning.timeline.zone ?? UTC) !== UTC) return combine([signal]);
  if (meaning?.kind !== 'bin' || meaning.zone === undefined) return signal;
  const isUtc = meaning.zone === UTC;
  return signal.restated({
    meaning: isUtc
      ? { ...meaning, zone: undefined }
      : { ...meaning, bins: onWallClock(meaning.bins, meaning.zone), isWallClock: true },
  });
}

/** The same times as dates, as periods or, with neither, as timestamps. */
export function heldAsDates(signal: Signal, isDate: boolean, isPeriod = false): Signal {
  const { meaning } = signal;
  if (meaning?.kind !== 'stamp' && meaning?.kind !== 'bin' && meaning?.kind !== 'edge-stamp') return signal;
  const changes = Boolean(meaning.isDate) !== isDate || Boolean(meaning.isPeriod) !== isPeriod;
  return changes ? signal.restated({ meaning: { ...meaning, isDate, isPeriod } }) : signal;
}
