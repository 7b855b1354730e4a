import { roundToNanoseconds } from './frequency';
import { DAY, HOUR, MINUTE, SECOND, WEEK } from './units';

const UNITS = new Map(
  (
    [
      ['w week weeks', WEEK],
      ['d day days', DAY],
      ['h hr hour hours', HOUR],
      ['m t min minute minutes', MINUTE],
      ['s sec second seconds', SECOND],
      ['l ms milli millis millisecond milliseconds', 1],
      ['u us micro micros microsecond microseconds', 1e-3],
      ['n ns nano nanos nanosecond nanoseconds', 1e-6],
    ] as const
  ).flatMap(([names, length]) => names.split(' ').map((name) => [name, length] as const)),
);

const PART = /(\d+):(\d+):(\d+(?:\.\d+)?)|(\d+(?:\.\d*)?|\.\d+)([A-Za-z]+)/y;
const ISO = /^P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$/;
const MAX_LENGTH = 64;

/** The length of a unit as `pandas.Timedelta` names it. A capital `M` is a month, which it refuses. */
export function timedeltaUnit(name: string): number | undefined {
  return name === 'M' ? undefined : UNITS.get(name.toLowerCase());
}

/** What `pandas.Timedelta` makes of the text. Its grammar is not that of frequencies: `5m` is five minutes. */
export function parseTimedelta(text: string): number | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const compact = text.replaceAll(/[\s,+]/g, '');
  if (compact.startsWith('-')) {
    // In `-1 days 02:00:00` the sign belongs to the days alone.
    const length = /[a-z].*:|^--/i.test(compact) ? undefined : parseTimedelta(compact.slice(1));
    return length === undefined ? undefined : -length;
  }
  const iso = compact.length > 1 ? ISO.exec(compact) : null;
  if (iso) return [WEEK, DAY, HOUR, MINUTE, SECOND].reduce((sum, unit, at) => sum + unit * Number(iso[at + 1] ?? 0), 0);
  if (/^\d+$/.test(compact)) return roundToNanoseconds(Number(compact) * 1e-6);

  let length: number | undefined;
  PART.lastIndex = 0;
  while (PART.lastIndex < compact.length) {
    const match = PART.exec(compact);
    if (match === null) return undefined;
    const [, hours, minutes, seconds, count, name] = match;
    const unit = name === undefined ? 0 : timedeltaUnit(name);
    if (unit === undefined) return undefined;
    const onClock = Number(hours ?? 0) * HOUR + Number(minutes ?? 0) * MINUTE + Number(seconds ?? 0) * SECOND;
    length = (length ?? 0) + onClock + Number(count ?? 0) * unit;
  }
  return length === undefined ? undefined : roundToNanoseconds(length);
}
