import { parseFrequency, WEEKDAYS } from '../../../time/frequency';
import { timedeltaUnit } from '../../../time/timedelta';
import { DAY, HOUR, MINUTE, SECOND, WEEK } from '../../../time/units';
import { lengthOf } from '../../domain/fold';
import type { Meaning } from '../../domain/meaning';
import { unboundedHistory } from '../../domain/obstacles';
import { constant, duration, numberOf, textOf, type Plain } from '../../domain/plain';
import { dependsOnRows, NO_REACH, OWN_ROW } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { combine, CONSTANT, gapless } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { asValue } from '../../machine/context';
import { rowsOf, signalOf } from '../../machine/dependence';
import { isPlain, itemsOf, method, opaque, tuple, type Native, type Value } from '../../machine/values';
import { rowwise } from '../../operations/pairing/alignment';
import { readDuration, readFrequency } from '../../operations/stamps/frequencies';
import { converted, inNumpy, readZone } from '../../operations/stamps/restamping';
import { timeOfTicks } from '../../operations/stamps/ticks';
import { asTimeOfDay, heldAsDates, instantOf } from '../../operations/stamps/times';
import { SETTING } from '../../operations/trouble/unknown';
import { operate } from '../../operations/values/arithmetic';
import { castPlain, dtypeOf } from '../../operations/values/conversions';
import { fresh, type Family, type FunctionModel, type Model } from '../family';
import { timeMember } from '../shared/time-members';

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

const PART_NAMES = PARTS.map(([name]) => name).join(' ');

function sumOfParts(call: Call): Value {
  const parts = PARTS.flatMap(([name, unit]) => {
    const count = call.value(name);
    return count ? [[count, unit] as const] : [];
  });
  if (parts.some(([count]) => count.kind === 'table')) call.unreadable('length');
  const length = parts.reduce((sum, [count, unit]) => sum + (numberOf(count) ?? NaN) * unit, 0);
  return Number.isNaN(length)
    ? opaque(signalOf(tuple(parts.map(([count]) => count))))
    : duration(Number(length.toFixed(6)));
}

const timedelta: FunctionModel = (call) => {
  const value = call.value('value');
  if (value === undefined) return sumOfParts(call);
  const unit = call.text('unit');
  // numpy counts text, and cuts a duration, in the unit.
  if (isPlain(value) && numberOf(value) === undefined)
    return unit === undefined ? duration(readDuration(call, value, 'length')) : call.unreadable('length');
  if (unit === undefined && numberOf(value) === undefined) return value;
  const length = duration(timedeltaUnit(unit ?? 'ns') ?? call.unreadable('unit'));
  const count = numberOf(value);
  if (count === undefined) return operate(call.context, call.site, '*', value, length);
  const step = lengthOf(length) ?? 0;
  return duration(Number((count * step).toFixed(6)), call.name === 'timedelta64' ? step : undefined);
};

function offsetOf(call: Call, alias: string, count: number, keepsDay = false): Plain {
  const parsed = parseFrequency(`${count}${alias}`, 3) ?? call.unreadable('length');
  const frequency = keepsDay && parsed.kind === 'calendar' ? { ...parsed, keepsDay } : parsed;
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

const offsets: Record<string, Model<FunctionModel>> = Object.fromEntries(
  Object.entries(OFFSET_ALIASES).map(([name, alias]) => [
    `pandas.offsets: ${name}`,
    fresh('n', (call: Call) => offsetOf(call, alias, call.integer('n') ?? 1)),
  ]),
);

const now: FunctionModel = (call) => {
  const reason = `${call.name}() is the time of the run, so each run gets a different value.`;
  return opaque(
    gapless(call.context.obstruct(OWN_ROW, unboundedHistory(call.site.span, reason, "Use the rows' own timestamps."))),
  );
};

/** A time with no date may be given that of the run. Only its time of day is fixed. */
function timeToday(call: Call): Native {
  call.unread();
  const attribute: Native['attribute'] = (name) =>
    name === 'time'
      ? method(name, undefined, () => SETTING)
      : /^(?:hour|minute|second)$/.test(name)
        ? SETTING
        : undefined;
  return { kind: 'native', name: call.name, source: asValue(call.context, now(call)), attribute };
}

function fromTicks(call: Call, value: Value, ticks: Meaning): Value | Rows {
  const time = timeOfTicks(ticks, timedeltaUnit(call.text('unit') ?? 'ns') ?? call.unreadable('unit'));
  const zone = call.flag('utc') ? readZone(call, constant('UTC')) : undefined;
  // pandas 3 may count microseconds, and every time is then in 1970. That is plain to see only in a table's own index.
  const isInDoubt = ticks.kind === 'ticks' && !ticks.isUnitSure && call.context.versions.includes(3);
  if (isInDoubt && rowsOf(value)?.labels !== 'ticks')
    call.refuse('The unit of these numbers depends on the version of pandas.', 'Use the timestamps themselves.');
  const meaning = time?.kind === 'stamp' ? { ...time, zone } : undefined;
  const result = rowwise(call.context, call.site, [value], (signals) => combine(signals, { meaning }));
  return result.kind === 'rows' && result.form === 'array' ? { ...result, form: 'index' } : result;
}

const YEAR_DOWN = /^(?:ISO8601|mixed|(?:%F|%Y(?:.?%m(?:.?%d)?)?)(?:(?<=[Fd]).?%H(?:.?%M(?:.?%S(?:.%f)?)?)?)?[^%]*)$/;

const toTime: FunctionModel = (call) => {
  const value = call.required('arg');
  if (/^(?:now|today)$/.test(textOf(value) ?? '')) return now(call);
  if (/^\s*\d\d?:\d\d/.test(textOf(value) ?? '')) return timeToday(call);
  if (itemsOf(value)?.length === 0 && call.unread().every(isPlain)) return { ...tuple([]), standsFor: 'index' };
  if (textOf(call.keywords.get('freq')) === 'infer') call.unreadable('freq');
  const { meaning } = signalOf(value);
  if (meaning?.kind === 'ticks' && call.name === 'to_datetime') return fromTicks(call, value, meaning);
  const isTime = meaning?.kind === 'stamp' || meaning?.kind === 'bin';
  const isText = meaning?.kind === 'bin' ? meaning.isText : !meaning && !dependsOnRows(signalOf(value).reach);
  const isGuessed = isText ? !call.has('format') && !call.has('unit') : isTime && call.has('dayfirst');
  if (call.name === 'to_datetime' && value.kind === 'table' && isGuessed)
    call.refuse('to_datetime() guesses the format of text from the first row that the run reads.', 'Give it format=.');
  if (!isTime) {
    const at = call.args.length + call.keywords.size === 1 ? instantOf(value) : undefined;
    if (at !== undefined) return opaque(gapless(NO_REACH, { meaning: { kind: 'instant', at } }));
    return call.args.length + call.keywords.size === 1 && meaning?.kind === 'edge-stamp'
      ? opaque(heldAsDates(signalOf(value), false))
      : rowwise(call.context, call.site, [value, ...call.unread()], combine);
  }

  // The label of a bin may be text that runs from the year down.
  const mayBeText = meaning.kind === 'bin' ? !meaning.isText : rowsOf(value)?.timeline.id !== call.context.input.id;
  if (mayBeText && call.has('format') && !YEAR_DOWN.test(call.text('format') ?? ''))
    call.refuse(
      'With this format, to_datetime() may read text as another time than it stands for.',
      'Leave the format out.',
    );

  const given = call.value('tz');
  const zone = call.flag('utc') ? readZone(call, constant('UTC')) : given && readZone(call, given);
  if (zone && (meaning.isWallClock || (zone.name !== 'UTC' && !meaning.zone)))
    call.refuse(`${call.name}() gives naive times a zone, which windowlint cannot follow.`);
  const result = rowwise(call.context, call.site, [value], ([signal = CONSTANT]) =>
    heldAsDates(
      zone
        ? signal.restated({ meaning: converted(meaning, zone) })
        : call.name === 'datetime64'
          ? inNumpy(signal)
          : signal,
      false,
    ),
  );
  if (result.kind !== 'rows' || (result.form !== 'array' && call.name !== 'DatetimeIndex')) return result;
  const { timeline } = result;
  const typed = timeline.edges.isUntyped
    ? timeline.restated({ edges: { ...timeline.edges, isUntyped: false } })
    : timeline;
  return { ...result, form: 'index', timeline: typed };
};

export function durationMember(value: Plain, name: string): Value | undefined {
  const length = lengthOf(value);
  if (length === undefined) return undefined;
  if (name === 'astype')
    return method(name, value, (call) =>
      call.bind('dtype', (own) => castPlain(value, dtypeOf(own.value('dtype'))) ?? SETTING),
    );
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

const dateOffset: FunctionModel = (call) => {
  // From the first of a month, it moves as `MonthBegin` does.
  if (call.has('months')) return offsetOf(call, 'MS', call.integer('months') ?? 0, true);
  const isBare = !PARTS.some(([name]) => call.has(name));
  const value = isBare ? duration((call.integer('n') ?? 1) * DAY) : sumOfParts(call);
  const inDays = isBare || call.has('days') || call.has('weeks');
  if (value.kind !== 'duration') return value;
  return {
    kind: 'offset',
    frequency: { kind: 'fixed', length: value.length, inDays, keepsClock: !isBare },
    spelling: call.label(),
  };
};

export const durations: Family = {
  title: 'Durations and times',
  summary:
    'A window may be built from any of these, and from arithmetic on them. No offset makes a value right if it depends on the time of the run, as with `now()`.',
  functions: {
    'pandas: Timedelta to_timedelta': fresh(`value|arg unit ~errors * ${PART_NAMES}`, timedelta),
    'numpy: timedelta64': fresh('value unit', timedelta),
    'datetime: timedelta': fresh(PART_NAMES, sumOfParts),
    'pandas: DateOffset offsets.DateOffset': fresh(`n * months ${PART_NAMES}`, dateOffset),
    ...offsets,
    'pandas.offsets: Week': fresh('n * weekday', (call) => {
      const [count, weekday] = [call.integer('n') ?? 1, call.integer('weekday')];
      return weekday === undefined
        ? call.refuse('windowlint cannot follow Week() with no weekday.')
        : offsetOf(call, `W-${WEEKDAYS[weekday]}`, count);
    }),
    'pandas.tseries.frequencies: to_offset': fresh('freq', (call) => ({
      kind: 'offset',
      frequency: readFrequency(call, call.required('freq'), 'frequency'),
      spelling: call.label(),
    })),
    'pandas: to_datetime': fresh('arg ~errors ~dayfirst ~yearfirst utc ~format unit *args **', toTime),
    'pandas: Timestamp DatetimeIndex': fresh('arg|ts_input|data *args tz ~name ~freq **', toTime),
    'numpy: datetime64': fresh('arg *args', toTime),
    'datetime: datetime date datetime.strptime datetime.fromisoformat datetime.combine': fresh('*args **', (call) =>
      rowwise(call.context, call.site, call.unread(), (signals) => combine(signals)),
    ),
    'datetime: time': fresh('hour minute second', (call) => {
      const parts = ['hour', 'minute', 'second'].map((name) => call.number(name) ?? 0);
      const text = parts.map((part) => String(part).padStart(2, '0')).join(':');
      return { ...constant(asTimeOfDay(parts.reduce((sum, part) => 60 * sum + part, 0) * SECOND)), text };
    }),
    'pandas.Timestamp: now today utcnow': fresh('~tz', now),
    'datetime: datetime.now datetime.today datetime.utcnow date.today': fresh('~tz', now),
    'time: time': fresh('', now),
  },
};
