// The members of a time or a duration, whether it is an index, a column's `dt`, or one row's stamp.
import { gridOf, modulo } from '../../../time/grid';
import { DAY, HOUR, MINUTE, SECOND, WEEK } from '../../../time/units';
import { UTC, type Zone } from '../../../time/zone';
import type { Bins } from '../../domain/bins';
import type { Meaning } from '../../domain/meaning';
import { byName } from '../../domain/names';
import { constant, duration, NONE, numberOf, textOf } from '../../domain/plain';
import { POSITIVE } from '../../domain/range';
import { mapSignals, wholeSignal, type Rows } from '../../domain/rows';
import { combine, type Signal } from '../../domain/signal';
import { reportRoundingAtClockChange } from '../../explain/clock-advice';
import { KEYWORD, type Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { method, opaque, type Native, type Value } from '../../machine/values';
import { calendarBins, clockBins } from '../../operations/binning';
import { readFixedLength, readPeriod } from '../../operations/frequencies';
import type { Family } from '../family';
import { operateOnSignals } from './arithmetic';
import { changeZone } from './restamping';

type Stamp = Extract<Meaning, { kind: 'stamp' }>;

const YEAR = 366 * DAY;

/** Each field's period, and its value at a local time where the period is a week or less. */
const FIELDS = byName<readonly [period: number, at?: (time: number) => number]>({
  second: [MINUTE],
  'microsecond nanosecond': [SECOND],
  minute: [HOUR, (time) => Math.floor(modulo(time, HOUR) / MINUTE)],
  hour: [DAY, (time) => Math.floor(modulo(time, DAY) / HOUR)],
  'time timetz': [DAY, (time) => modulo(time, DAY)],
  'dayofweek day_of_week weekday': [WEEK, (time) => modulo(Math.floor(time / DAY) + 3, 7)],
  day_name: [WEEK],
  'day is_month_start is_month_end': [31 * DAY],
  [`year month month_name quarter dayofyear day_of_year days_in_month daysinmonth is_quarter_start is_quarter_end
    is_year_start is_year_end is_leap_year isocalendar`]: [YEAR],
});

const CALLED_FIELDS = new Set(['day_name', 'month_name']);
const CALLED_ON_ONE_STAMP = new Set(['date', 'time', 'timetz', 'weekday']);

function fieldOf(signal: Signal, name: string): Signal {
  const [period, at] = FIELDS.get(name) ?? [YEAR];
  const { meaning } = signal;
  if (meaning?.kind === 'bin') return combine([signal], { meaning: { kind: 'clock', period } });
  if (meaning?.kind !== 'stamp') return combine([signal]);
  const { offset } = meaning.zone ?? UTC;
  const local =
    at && meaning.earliest === meaning.latest ? (stamp: number) => at(stamp + meaning.latest + offset) : undefined;
  return combine([signal], {
    range: period > WEEK && !name.startsWith('is_') ? POSITIVE : undefined,
    meaning: {
      kind: 'clock',
      period,
      zone: meaning.zone,
      at: local,
      field: { name: name.replace('day_of_year', 'dayofyear'), of: meaning },
    },
  });
}

/** The start of the bin that holds a time. A stamp that was moved first moves the bins the other way. */
export function floorOf(stamp: Stamp, length: number, how: 'floor' | 'ceil' | 'round' = 'floor'): Meaning | undefined {
  if (stamp.earliest !== stamp.latest) return undefined;
  const { zone, isWallClock, latest: moved } = stamp;
  const side = how === 'ceil' ? 'right' : 'left';
  const half = how === 'round' ? length / 2 : 0;
  const even = { ...clockBins(length, -moved - half, zone ?? UTC, side, side), labelShift: moved + half };
  const bins = isWallClock ? onWallClock(even, zone) : even;
  // A stamp half-way between goes to the even bin, so it can lie on either edge.
  return {
    kind: 'bin',
    bins: how === 'round' ? { ...bins, key: `round ${bins.key}`, isClosedOnBoth: true } : bins,
    zone,
    isWallClock,
  };
}

/** Without its zone, an hour of the autumn night happens twice. */
function onWallClock(bins: Bins, { clockChange }: Zone = UTC): Bins {
  return bins.clockChange === clockChange ? bins : { ...bins, key: `wall ${bins.key}`, unit: undefined, clockChange };
}

function forMovedStamps(bins: Bins, moved: number): Bins {
  if (moved === 0) return { ...bins, labelShift: 0 };
  const edges = bins.edges && gridOf(bins.edges.step, bins.edges.phase - moved);
  return {
    ...bins,
    key: `${moved} ${bins.key}`,
    unit: undefined,
    edges,
    localPhase: (bins.localPhase ?? 0) - moved,
    labelShift: moved,
  };
}

function rounded(signal: Signal, length: number, how: 'floor' | 'ceil' | 'round'): Signal {
  const { meaning } = signal;
  if (meaning?.kind === 'edge-stamp')
    return combine([signal], {
      meaning: {
        ...meaning,
        earliest: meaning.earliest - (how === 'ceil' ? 0 : length),
        latest: meaning.latest + (how === 'floor' ? 0 : length),
        grid: meaning.timeline.zone?.offset ? undefined : gridOf(length, 0),
      },
    });
  if (
    meaning?.kind === 'bin' &&
    meaning.bins.longest === length &&
    (meaning.bins.localPhase ?? NaN) + meaning.bins.labelShift === 0
  )
    return signal;
  return combine([signal], { meaning: meaning?.kind === 'stamp' ? floorOf(meaning, length, how) : undefined });
}

/** pandas rounds the time on the wall, and then has to find that time in the zone again. */
function roundedInZone(call: Call, signal: Signal, length: number, how: 'floor' | 'ceil' | 'round'): Signal {
  const result = rounded(signal, length, how);
  const { meaning } = result;
  if (meaning?.kind !== 'bin' || meaning.isWallClock || !meaning.zone?.clockChange) return result;
  if (result !== signal) reportRoundingAtClockChange(call, meaning.zone, length);
  // One answer for every row puts both of the hours that share a time in one bin.
  const mergesHours = numberOf(call.keywords.get('ambiguous')) !== undefined;
  return mergesHours
    ? result.restated({ meaning: { ...meaning, bins: onWallClock(meaning.bins, meaning.zone) } })
    : result;
}

/** Dates, periods and formatted times carry no zone. */
function naive(signal: Signal): Signal {
  const { meaning } = signal;
  if (meaning?.kind !== 'bin' || meaning.zone === undefined) return signal;
  const isUtc = meaning.zone === UTC;
  return signal.restated({
    meaning: isUtc
      ? { ...meaning, zone: undefined }
      : { ...meaning, bins: onWallClock(meaning.bins, meaning.zone), isWallClock: true },
  });
}

function periodOf(call: Call, signal: Signal, alias: Value): Signal {
  const text = textOf(alias);
  const frequency = readPeriod(call, alias, 'freq');
  if (frequency.kind === 'fixed' && DAY % frequency.length === 0 && !/\d/.test(text ?? ''))
    return naive(rounded(signal, frequency.length, 'floor'));
  const { meaning } = signal;
  const isOwnStamp = meaning?.kind === 'stamp' && meaning.earliest === meaning.latest;
  if (
    frequency.kind !== 'calendar' ||
    frequency.count !== 1 ||
    !/^(?:W|[MQY]S)$/.test(frequency.unit.alias) ||
    !isOwnStamp
  )
    return combine([signal]);
  const bins = calendarBins(frequency, meaning.zone ?? UTC, frequency.unit.endsPeriod ? 'right' : 'left', 'left');
  return naive(
    combine([signal], {
      meaning: {
        kind: 'bin',
        bins: forMovedStamps(bins, meaning.latest),
        zone: meaning.zone,
        isWallClock: meaning.isWallClock,
      },
    }),
  );
}

/** A format that runs from the year down, and pads the rest with zeros, reads back as the start of its bin. */
const ISO_FORMAT = /^%Y(?:-?%m(?:-?%d(?:[ T]?%H(?::?%M)?)?)?)?(?:-01|[ T]00|:00)*$/;

function formatted(call: Call, signal: Signal): Signal {
  const format = (call.text(0, 'date_format') ?? call.text(0, 'format') ?? '').replace('%F', '%Y-%m-%d');
  const fields = ['Yy', 'mbB', 'd', 'H', 'M'].map((codes) => new RegExp(`%[${codes}]`).test(format));
  const depth = fields.filter(Boolean).length;
  if (/^%H:%M$/.test(format)) return operateOnSignals('//', fieldOf(signal, 'time'), signalOf(constant(MINUTE)));
  if (depth === 0 || fields.slice(0, depth).includes(false) || /%[^YymbBdHMaA]/.test(format)) return combine([signal]);
  const length = [DAY, HOUR, MINUTE][depth - 3];
  const binned = length
    ? naive(rounded(signal, length, 'floor'))
    : periodOf(call, signal, constant(depth === 1 ? 'Y' : 'M'));
  return binned.meaning?.kind === 'bin'
    ? binned.restated({ meaning: { ...binned.meaning, isText: !ISO_FORMAT.test(format) } })
    : binned;
}

/** `replace` that sets every field below some unit to zero is a floor. */
function replaced(call: Call, signal: Signal): Signal {
  call.ignore('microsecond', 'nanosecond');
  const zeroed = ['second', 'minute', 'hour'].map((name) => call.integer(KEYWORD, name));
  const depth = zeroed.findLastIndex((value) => value !== undefined);
  const isFloor = zeroed.slice(1, depth + 1).every((value) => value === 0) && zeroed[0] === 0;
  return isFloor
    ? rounded(signal, [MINUTE, HOUR, DAY][depth] ?? MINUTE, 'floor')
    : call.refuse('replace() of a stamp is modelled only as a floor.');
}

const METHODS = byName<(call: Call, signal: Signal) => Signal>({
  'floor ceil round': (call, signal) => {
    call.ignore('ambiguous', 'nonexistent');
    const how = call.name === 'ceil' || call.name === 'round' ? call.name : 'floor';
    return roundedInZone(call, signal, readFixedLength(call, call.required(0, 'freq'), 'frequency'), how);
  },
  normalize: (call, signal) => roundedInZone(call, signal, DAY, 'floor'),
  to_period: (call, signal) => periodOf(call, signal, call.required(0, 'freq')),
  strftime: formatted,
  'tz_convert tz_localize astimezone': changeZone,
  'to_timestamp to_pydatetime to_datetime64': (_call, signal) => signal,
  as_unit: (call, signal) => (call.choice(0, 'unit', ['ns', 'us', 'ms']) ? signal : combine([signal])),
  total_seconds: (_call, signal) => operateOnSignals('/', signal, signalOf(duration(SECOND))),
  'timestamp to_julian_date': (_call, signal) => combine([signal]),
});

export function heldAsDates(signal: Signal, isDate: boolean): Signal {
  const { meaning } = signal;
  if (meaning?.kind === 'stamp' && meaning.isDate) return signal.restated({ meaning: { ...meaning, isDate } });
  const changes = meaning?.kind === 'bin' && Boolean(meaning.bins.isOfDates) !== isDate;
  return changes ? signal.restated({ meaning: { ...meaning, bins: { ...meaning.bins, isOfDates: isDate } } }) : signal;
}

const ATTRIBUTES = byName<(signal: Signal) => Signal>({
  date: (signal) => heldAsDates(naive(rounded(signal, DAY, 'floor')), true),
  start_time: (signal) => signal,
  asi8: (signal) => combine([signal]),
  days: (signal) => operateOnSignals('//', signal, signalOf(duration(DAY))),
  seconds: (signal) =>
    operateOnSignals('//', operateOnSignals('%', signal, signalOf(duration(DAY))), signalOf(duration(SECOND))),
});

/** `wrap` puts a signal back in whatever held this one. */
export function timeMember(
  signal: Signal,
  name: string,
  wrap: (signal: Signal) => Value,
  isOneStamp: boolean,
): Value | undefined {
  if (name === 'replace')
    return isOneStamp ? method(name, wrap(signal), (call) => wrap(replaced(call, signal))) : undefined;
  if (name === 'isocalendar') {
    const part = (key: string | undefined): Value =>
      wrap(fieldOf(signal, key === 'year' ? 'isoyear' : key === 'week' ? key : 'day_name'));
    return method(name, wrap(signal), () => ({
      kind: 'native',
      name,
      source: wrap(signal),
      attribute: part,
      item: (key) => part(textOf(key) ?? ['year', 'week'][numberOf(key) ?? 2]),
    }));
  }
  const attribute = ATTRIBUTES.get(name) ?? (FIELDS.has(name) ? (given: Signal) => fieldOf(given, name) : undefined);
  if (attribute) {
    const isCalled = CALLED_FIELDS.has(name) || (isOneStamp && CALLED_ON_ONE_STAMP.has(name));
    return isCalled ? method(name, wrap(signal), () => wrap(attribute(signal))) : wrap(attribute(signal));
  }
  if (name === 'tz' || name === 'tzinfo') {
    const { meaning } = signal;
    if (meaning?.kind !== 'stamp' && meaning?.kind !== 'bin') return opaque(combine([]));
    return meaning.zone && !meaning.isWallClock ? constant(meaning.zone.name) : NONE;
  }
  const model = METHODS.get(name);
  return model && method(name, wrap(signal), (call) => wrap(model(call, signal)));
}

export function timeMemberOfRows(context: Context, rows: Rows, name: string): Value | undefined {
  const form = rows.form === 'index' && (name === 'date' || name === 'time') ? 'array' : rows.form;
  return timeMember(
    wholeSignal(rows),
    name,
    (signal) => context.table({ ...mapSignals(rows, () => signal), form }),
    false,
  );
}

export const stamps: Family = {
  title: 'Stamps',
  summary:
    'The index, a column of times and its `dt`. Fields, floors and periods keep their meaning, so they can be grouped by or made the index.',
  attributes: {
    dt: (context, table): Native => ({
      kind: 'native',
      name: 'dt',
      source: table,
      attribute: (name) => timeMemberOfRows(context, table.cell.value, name),
    }),
  },
  members: { DatetimeIndex: [...FIELDS.keys(), ...METHODS.keys(), ...ATTRIBUTES.keys(), 'tz', 'tzinfo'] },
};
