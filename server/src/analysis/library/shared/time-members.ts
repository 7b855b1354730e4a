import { greatestDivisor, gridOf, holdsGrid } from '../../../time/grid';
import { DAY, HOUR, MINUTE, SECOND } from '../../../time/units';
import { meetsClockChange, UTC, type Zone } from '../../../time/zone';
import { byName } from '../../domain/names';
import { constant, duration, NONE, numberOf, textOf } from '../../domain/plain';
import { RISING } from '../../domain/range';
import { mapSignals, wholeSignal, type Rows } from '../../domain/rows';
import { combine, type Signal } from '../../domain/signal';
import { reportLocalizingAtClockChange, reportRoundingAtClockChange } from '../../explain/clock-advice';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { method, opaque, type Value } from '../../machine/values';
import { calendarBins } from '../../operations/bins/binning';
import { asLabels } from '../../operations/stamps/clock-patterns';
import { readFixedLength, readPeriod } from '../../operations/stamps/frequencies';
import { changeZone, inNumpy, newZone, readClockChangeOptions, zoneObject } from '../../operations/stamps/restamping';
import { asSeconds, asTicks } from '../../operations/stamps/ticks';
import {
  fieldOf,
  FIELDS,
  forMovedStamps,
  heldAsDates,
  naive,
  onWallClock,
  rounded,
} from '../../operations/stamps/times';
import { operateOnSignals } from '../../operations/values/arithmetic';
import { inUnit } from '../../operations/values/conversions';
import { fresh, type Model } from '../family';

const CALLED_FIELDS = new Set(['day_name', 'month_name']);

const CALLED_ON_ONE_STAMP = new Set(['date', 'time', 'timetz', 'weekday']);

/** pandas rounds the time on the wall, and then has to find that time in the zone again. */
function roundedInZone(call: Call, signal: Signal, length: number, how: 'floor' | 'ceil' | 'round'): Signal {
  const result = rounded(signal, length, how);
  const { meaning } = result;
  const zone = meaning?.kind === 'edge-stamp' ? meaning.timeline.zone : undefined;
  if (zone?.clockChange) reportRoundingAtClockChange(call, zone, length);
  if (meaning?.kind !== 'bin' || meaning.isWallClock || !meaning.zone?.clockChange) return result;
  if (result !== signal) reportRoundingAtClockChange(call, meaning.zone, length);
  // One answer for every row puts both of the hours that share a time in one bin.
  const isSummer = readClockChangeOptions(call);
  if (isSummer === undefined) return result;
  const mayMistakeHour = (how === 'ceil') === isSummer && meetsClockChange(meaning.zone, gridOf(length, 0));
  return result.restated({
    meaning: { ...meaning, bins: { ...onWallClock(meaning.bins, meaning.zone), mayMistakeHour } },
  });
}

function periodOf(call: Call, signal: Signal, alias: Value): Signal {
  const text = textOf(alias);
  const frequency = readPeriod(call, alias, 'freq');
  if (frequency.kind === 'fixed' && DAY % frequency.length === 0 && /^\D+$/.test(text ?? ''))
    return naive(rounded(signal, frequency.length, 'floor'));
  const { meaning } = signal;
  const isExact = meaning?.kind === 'stamp' && meaning.earliest === meaning.latest && !meaning.isPeriod;
  if (
    frequency.kind !== 'calendar' ||
    frequency.count !== 1 ||
    !/^(?:W|[MQY]S)$/.test(frequency.unit.alias) ||
    !isExact
  )
    return combine([signal]);
  const bins = calendarBins(frequency, meaning.zone ?? UTC, frequency.unit.endsPeriod ? 'right' : 'left', 'left');
  return naive(
    combine([signal], {
      meaning: {
        kind: 'bin',
        bins: forMovedStamps(bins, meaning),
        zone: meaning.zone,
        isWallClock: meaning.isWallClock,
      },
    }),
  );
}

/** A format that runs from the year down, and pads the rest with zeros, reads back as the start of its bin. */
const ISO_FORMAT = /^%Y(?:-?%m(?:-?%d(?:[ T]?%H(?::?%M)?)?)?)?(?:(?<![dHM])-01)*(?:[ T]00|:00)*$/;

function formatted(call: Call, signal: Signal): Signal {
  const format = (call.text('format') ?? '').replace('%F', '%Y-%m-%d');
  const fields = ['Yy', 'mbB', 'd', 'H', 'M'].map((codes) => new RegExp(`%[${codes}]`).test(format));
  const depth = fields.filter(Boolean).length;
  if (/^%H:%M$/.test(format))
    return asLabels(operateOnSignals('//', fieldOf(signal, 'time'), signalOf(constant(MINUTE))));
  // The name of the day adds nothing to a date, but splits a month.
  const hasOthers = (depth < 3 ? /%[^YymbB]/ : /%[^YymbBdHMaA]/).test(format);
  if (depth === 0 || fields.slice(0, depth).includes(false) || hasOthers) return combine([signal]);
  const length = [DAY, HOUR, MINUTE][depth - 3];
  const binned = length
    ? naive(rounded(signal, length, 'floor'))
    : periodOf(call, signal, constant(depth === 1 ? 'Y' : 'M'));
  return binned.meaning?.kind === 'bin'
    ? binned.restated({ meaning: { ...binned.meaning, isText: !ISO_FORMAT.test(format) } })
    : combine([signal]);
}

/** `replace` that sets every field below some unit to zero is a floor. */
function replaced(call: Call, signal: Signal): Signal {
  const zeroed = ['second', 'minute', 'hour'].map((name) => call.integer(name));
  const depth = zeroed.findLastIndex((value) => value !== undefined);
  const { meaning } = signal;
  const hasWholeSeconds =
    holdsGrid(gridOf(SECOND, 0), call.context.input.spacing.grid) &&
    meaning?.kind === 'stamp' &&
    meaning.latest % SECOND === 0;
  const microsecond = call.integer('microsecond') ?? (hasWholeSeconds ? 0 : undefined);
  const isFloor = [microsecond, zeroed[0], ...zeroed.slice(1, depth + 1)].every((value) => value === 0);
  return isFloor && !call.integer('nanosecond')
    ? rounded(signal, [MINUTE, HOUR, DAY][depth] ?? MINUTE, 'floor')
    : call.refuse(
        'windowlint can follow replace() of a timestamp only as a floor.',
        'Use floor(), or set every smaller field to 0, down to the microsecond.',
      );
}

/** Python adds to a `datetime` by the local clock, where pandas adds real time. */
function inPython(signal: Signal): Signal {
  const { meaning } = signal;
  const time = meaning?.kind === 'stamp' || meaning?.kind === 'bin' ? meaning : undefined;
  const zone = meaning?.kind === 'edge-stamp' ? meaning.timeline.zone : time?.isWallClock ? undefined : time?.zone;
  return zone?.clockChange ? combine([signal]) : signal;
}

const METHODS = byName<Model<(call: Call, signal: Signal) => Signal>>({
  'floor ceil round': fresh('freq ~ambiguous ~nonexistent', (call, signal) => {
    const how = call.name === 'ceil' || call.name === 'round' ? call.name : 'floor';
    return roundedInZone(call, signal, readFixedLength(call, call.required('freq'), 'frequency'), how);
  }),
  normalize: fresh('', (call, signal) => roundedInZone(call, signal, DAY, 'floor')),
  to_period: fresh('freq', (call, signal) => heldAsDates(periodOf(call, signal, call.required('freq')), false, true)),
  strftime: fresh('format|date_format', formatted),
  'tz_convert tz_localize astimezone': fresh('tz ~ambiguous ~nonexistent', changeZone),
  to_timestamp: fresh('', (_call, signal) => heldAsDates(signal, false)),
  to_pydatetime: fresh('', (_call, signal) => inPython(signal)),
  to_datetime64: fresh('', (_call, signal) => inNumpy(signal)),
  as_unit: fresh('unit', (call, signal) => inUnit(signal, call.choice('unit', ['ns', 'us', 'ms']) === 'ns')),
  total_seconds: fresh('', (_call, signal) => operateOnSignals('/', signal, signalOf(duration(SECOND)))),
  timestamp: fresh('', (_call, signal) => combine([signal], { range: RISING, meaning: asSeconds(signal.meaning) })),
  to_julian_date: fresh('', (_call, signal) => combine([signal], { range: RISING })),
});

const ATTRIBUTES = byName<(signal: Signal) => Signal>({
  date: (signal) => heldAsDates(naive(rounded(signal, DAY, 'floor')), true),
  start_time: (signal) => heldAsDates(signal, false),
  asi8: (signal) => combine([signal], { meaning: asTicks(signal.meaning) }),
  days: (signal) => operateOnSignals('//', signal, signalOf(duration(DAY))),
  seconds: (signal) =>
    operateOnSignals('//', operateOnSignals('%', signal, signalOf(duration(DAY))), signalOf(duration(SECOND))),
});

export const TIME_MEMBERS = [...FIELDS.keys(), ...METHODS.keys(), ...ATTRIBUTES.keys(), 'tz', 'tzinfo'];

/** `wrap` puts a signal back in whatever held this one. */
export function timeMember(
  signal: Signal,
  name: string,
  wrap: (signal: Signal) => Value,
  isOneStamp: boolean,
): Value | undefined {
  if (name === 'replace')
    return isOneStamp
      ? method(name, wrap(signal), (call) =>
          wrap(call.bind('* hour minute second microsecond nanosecond', (own) => replaced(own, signal))),
        )
      : undefined;
  if (name === 'isocalendar') {
    const parts = ['year', 'week', isOneStamp ? 'weekday' : 'day'];
    const part = (key: string | undefined): Value | undefined =>
      parts.includes(key ?? '') ? wrap(fieldOf(signal, `iso${key}`)) : undefined;
    const item = (key: Value): Value | undefined => part(textOf(key) ?? parts[numberOf(key) ?? -1]);
    return method(name, wrap(signal), () => ({ kind: 'native', name, source: wrap(signal), attribute: part, item }));
  }
  const attribute = ATTRIBUTES.get(name) ?? (FIELDS.has(name) ? (given: Signal) => fieldOf(given, name) : undefined);
  if (attribute) {
    const isCalled = CALLED_FIELDS.has(name) || (isOneStamp && CALLED_ON_ONE_STAMP.has(name));
    return isCalled
      ? method(name, wrap(signal), (call) => call.bind('', () => wrap(attribute(signal))))
      : wrap(attribute(signal));
  }
  if (name === 'tz' || name === 'tzinfo') {
    const { meaning } = signal;
    if (meaning?.kind !== 'stamp' && meaning?.kind !== 'bin') return opaque(combine([]));
    return meaning.zone && !meaning.isWallClock ? zoneObject(constant(meaning.zone.name)) : NONE;
  }
  const model = METHODS.get(name);
  return (
    model && method(name, wrap(signal), (call) => wrap(call.bind(model.parameters, (own) => model.run(own, signal))))
  );
}

export function timeMemberOfRows(context: Context, rows: Rows, name: string): Value | undefined {
  const form = rows.form === 'index' && (name === 'date' || name === 'time') ? 'array' : rows.form;
  const member = timeMember(
    wholeSignal(rows),
    name,
    (signal) => context.table({ ...mapSignals(rows, () => signal), form }),
    false,
  );
  const run = name === 'tz_localize' && member?.kind === 'native' ? member.call : undefined;
  if (run === undefined) return member;
  return method(name, context.table(rows), (call) => {
    const zone = call.again().bind('tz ~ambiguous ~nonexistent', newZone);
    if (zone) reportLocalizing(call, zone, rows);
    return run(call);
  });
}

/** Only times that are known to be stamps, or the starts of bins, are reported. */
function reportLocalizing(call: Call, zone: Zone, rows: Rows): void {
  const { meaning } = wholeSignal(rows);
  if (meaning?.kind === 'stamp' && meaning.earliest === meaning.latest) {
    const { grid } = rows.timeline.spacing;
    const own = meaning.isWallClock ? meaning.zone : undefined;
    const times =
      grid &&
      gridOf(greatestDivisor(grid.step, own?.clockChange ?? 0), grid.phase + meaning.latest + (own?.offset ?? 0));
    reportLocalizingAtClockChange(call, zone, times, meaning.isWallClock === true && meaning.latest === 0);
  }
  if (meaning?.kind !== 'bin' || meaning.bins.localPhase === undefined) return;
  const { shortest, longest, localPhase, labelShift } = meaning.bins;
  const times = gridOf(shortest === longest ? longest : DAY, localPhase + labelShift);
  reportLocalizingAtClockChange(call, zone, times, meaning.isWallClock === true && zone.clockChange % longest === 0);
}
