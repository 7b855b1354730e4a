import { parseFrequency, WEEKDAYS } from '../../../time/frequency';
import { timedeltaUnit } from '../../../time/timedelta';
import { DAY, HOUR, MINUTE, SECOND, WEEK } from '../../../time/units';
import { lengthOf } from '../../domain/fold';
import { unboundedHistory } from '../../domain/obstacles';
import { constant, duration, numberOf, textOf, type Plain } from '../../domain/plain';
import { NO_REACH, OWN_ROW } from '../../domain/reach';
import { combine, CONSTANT, gapless } from '../../domain/signal';
import { KEYWORD, type Call } from '../../machine/call';
import { signalOf } from '../../machine/dependence';
import { isPlain, method, opaque, tuple, type Value } from '../../machine/values';
import { rowwise } from '../../operations/alignment';
import { readDuration, readFrequency } from '../../operations/frequencies';
import type { Family, FunctionModel } from '../family';
import { operate } from './arithmetic';
import { readZone } from './restamping';
import { heldAsDates, timeMember } from './stamps';

/** In the order that `datetime.timedelta` takes them. */
const PARTS = Object.entries({
  days: DAY,
  seconds: SECOND,
  microseconds: 1e-3,
  milliseconds: 1,
  minutes: MINUTE,
  hours: HOUR,
  weeks: WEEK,
});

function sumOfParts(call: Call, takesPositions: boolean): Value {
  const parts = PARTS.flatMap(([name, unit], position) => {
    const count = call.value(takesPositions ? position : KEYWORD, name);
    return count ? [[count, unit] as const] : [];
  });
  if (parts.some(([count]) => count.kind === 'table')) call.unreadable('length');
  const length = parts.reduce((sum, [count, unit]) => sum + (numberOf(count) ?? NaN) * unit, 0);
  return Number.isNaN(length)
    ? opaque(signalOf(tuple(parts.map(([count]) => count))))
    : duration(Number(length.toFixed(6)));
}

const timedelta: FunctionModel = (call) => {
  const value = call.value(0, call.name === 'to_timedelta' ? 'arg' : 'value');
  if (value === undefined) return sumOfParts(call, false);
  const unit = call.text(1, 'unit');
  if (isPlain(value) && numberOf(value) === undefined) return duration(readDuration(call, value, 'length'));
  if (unit === undefined && numberOf(value) === undefined) return value;
  const length = duration(timedeltaUnit(unit ?? 'ns') ?? call.unreadable('unit'));
  const count = numberOf(value);
  return count === undefined
    ? operate(call.context, call.site, '*', value, length)
    : duration(Number((count * (lengthOf(length) ?? 0)).toFixed(6)));
};

function offsetOf(call: Call, alias: string, count: number): Plain {
  const frequency = parseFrequency(`${count}${alias}`, 3) ?? call.unreadable('length');
  return { kind: 'offset', frequency, spelling: call.label() };
}

const OFFSET_ALIASES = {
  Milli: 'ms',
  Second: 's',
  Minute: 'min',
  Hour: 'h',
  Day: 'D',
  BDay: 'B',
  BusinessDay: 'B',
  MonthBegin: 'MS',
  MonthEnd: 'ME',
  SemiMonthBegin: 'SMS',
  SemiMonthEnd: 'SME',
  BMonthBegin: 'BMS',
  BMonthEnd: 'BME',
  BusinessMonthBegin: 'BMS',
  BusinessMonthEnd: 'BME',
  QuarterEnd: 'QE',
  QuarterBegin: 'QS-MAR',
  YearBegin: 'YS',
  YearEnd: 'YE',
};

const offsets: Record<string, FunctionModel> = Object.fromEntries(
  Object.entries(OFFSET_ALIASES).map(([name, alias]) => [
    `pandas.offsets: ${name}`,
    (call: Call) => offsetOf(call, alias, call.integer(0, 'n') ?? 1),
  ]),
);

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?))?$/;

/** A naive time that the script spells out. */
export function instantOf(value: Value): number | undefined {
  const [, date, time = '00:00'] = ISO_TIME.exec(textOf(value) ?? '') ?? [];
  const { meaning } = signalOf(value);
  const at = date === undefined ? (meaning?.kind === 'instant' ? meaning.at : NaN) : Date.parse(`${date}T${time}Z`);
  return Number.isNaN(at) ? undefined : at;
}

const now: FunctionModel = (call) => {
  call.rest();
  const reason = `${call.name}() is the time of the run, so each run gets a different value.`;
  return opaque(
    gapless(call.context.obstruct(OWN_ROW, unboundedHistory(call.site.span, reason, "Use the rows' own stamps."))),
  );
};

const toTime: FunctionModel = (call) => {
  const value = call.required(0, 'arg');
  if (/^(?:now|today)$/.test(textOf(value) ?? '')) return now(call);
  const { meaning } = signalOf(value);
  const isTime = meaning?.kind === 'stamp' || meaning?.kind === 'bin';
  if (!isTime) {
    const at = call.args.length + call.keywords.size === 1 ? instantOf(value) : undefined;
    if (at !== undefined) return opaque(gapless(NO_REACH, { meaning: { kind: 'instant', at } }));
    return call.args.length + call.keywords.size === 1 && meaning?.kind === 'edge-stamp'
      ? value
      : rowwise(call.context, call.site, [value, ...call.restValues()], combine);
  }
  call.ignore('format', 'name', 'freq');
  const given = call.value(KEYWORD, 'tz');
  const zone = call.flag(KEYWORD, 'utc') ? readZone(call, constant('UTC')) : given && readZone(call, given);
  if (zone && (meaning.isWallClock || (zone.name !== 'UTC' && !meaning.zone)))
    call.refuse(`${call.name}() gives naive times a zone, which is not modelled.`);
  const result = rowwise(call.context, call.site, [value], ([signal = CONSTANT]) =>
    heldAsDates(zone ? signal.restated({ meaning: { ...meaning, zone } }) : signal, false),
  );
  return result.kind === 'rows' && (result.form === 'array' || call.name === 'DatetimeIndex')
    ? { ...result, form: 'index' }
    : result;
};

export function durationMember(value: Plain, name: string): Value | undefined {
  const length = lengthOf(value);
  if (length === undefined) return undefined;
  if (name === 'delta') return duration(length);
  if (name === 'nanos' || name === 'value') return constant(length * 1e6);
  if (name === 'to_pytimedelta' || name === 'to_timedelta64') return method(name, value, () => duration(length));
  return timeMember(
    signalOf(duration(length)),
    name,
    (signal) => (signal.meaning?.kind === 'uniform' ? signal.meaning.value : opaque(signal)),
    true,
  );
}

export const durations: Family = {
  title: 'Durations and times',
  summary:
    'Windows may be built from any of these, and from arithmetic on them. The time of the run itself has no offset that makes it right.',
  functions: {
    'pandas: Timedelta to_timedelta': timedelta,
    'numpy: timedelta64': timedelta,
    'datetime: timedelta': (call) => sumOfParts(call, true),
    'pandas: DateOffset offsets.DateOffset': (call) => {
      // Only the first of a month is modelled as moving by months, and there the two are alike.
      if (call.keywords.size === 1 && call.keywords.has('months'))
        return offsetOf(call, 'MS', call.integer(KEYWORD, 'months') ?? 0);
      const value = sumOfParts(call, false);
      const inDays = call.keywords.has('days') || call.keywords.has('weeks');
      return value.kind === 'duration'
        ? {
            kind: 'offset',
            frequency: { kind: 'fixed', length: value.length, inDays, keepsClock: inDays },
            spelling: call.label(),
          }
        : value;
    },
    ...offsets,
    'pandas.offsets: Week': (call) => {
      const [count, weekday] = [call.integer(0, 'n') ?? 1, call.integer(KEYWORD, 'weekday')];
      return weekday === undefined
        ? call.refuse('Week() with no weekday is not modelled.')
        : offsetOf(call, `W-${WEEKDAYS[weekday]}`, count);
    },
    'pandas.tseries.frequencies: to_offset': (call) => ({
      kind: 'offset',
      frequency: readFrequency(call, call.required(0, 'freq'), 'frequency'),
      spelling: call.label(),
    }),
    'pandas: Timestamp to_datetime DatetimeIndex': toTime,
    'datetime: datetime date datetime.strptime datetime.fromisoformat datetime.combine': (call) =>
      rowwise(call.context, call.site, call.restValues(), combine),
    'numpy: datetime64': toTime,
    'datetime: time': (call) => {
      const parts = ['hour', 'minute', 'second'].map((name, position) => call.number(position, name) ?? 0);
      return constant(parts.reduce((sum, part) => 60 * sum + part, 0) * SECOND);
    },
    'pandas.Timestamp: now today utcnow': now,
    'datetime: datetime.now datetime.today datetime.utcnow date.today': now,
    'time: time': now,
  },
};
