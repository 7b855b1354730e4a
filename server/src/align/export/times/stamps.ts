// From the text of a timestamp to what the clock showed, and the offset that was written with it.
import { DAY, HOUR, MINUTE, SECOND } from '../../../time/units';
import { calendarDate, type DateReader } from './dates';

const CLOCK = String.raw`(\d{1,2})[:.](\d\d)(?:[:.](\d\d)(?:(?:[.,]|:(?=\d{3}))(\d+))?)?(?:\s*([ap])\.?\s?m\.?|\s*(?:uhr|h))?`;
/** Letters that are no zone's may be another language's PM, so they make the stamp unreadable. */
const ZONE = String.raw`(?:\s*(?:(z|utc|gmt)|([a-z]{1,4}t|mes?z|msk|wib))?\s*(?:([-+])(\d{1,2})(?::?(\d\d))?)?(?:\s*[[(].*[\])])?)`;
const DATE_AND_TIME = new RegExp(String.raw`^(.{5,40}?)(?:[T\s,_:]+|\sat\s)${CLOCK}${ZONE}$`, 'i');
const TIME_OF_DAY = new RegExp(String.raw`^(?=\d+:)${CLOCK}${ZONE}$`, 'i');
const COMPACT = /^(\d{8})[T _]?(\d\d)(\d\d)(\d\d)(?!\d)/;
/** Java, and so Ignition, prints Tue Mar 17 08:00:00 UTC 2026. */
const YEAR_LAST = /^(?:[a-z]{3} )?([a-z]{3}) +(\d{1,2}) (\d.+) (\d{4})$/i;
const PLAIN_NUMBER = /^\d+(?:[.,](\d+))?$/;
const LONGEST_STAMP = 100;
const MILLISECONDS_BY_PLACE = [100, 10, 1];

/** Spreadsheets count days from here. */
const SERIAL_EPOCH = Date.UTC(1899, 11, 30);

/** Reads one column's stamps. `read` leaves the rest of its answer in fields, which spares an object a stamp. */
export class StampReader {
  /** How far the last stamp is ahead of UTC; NaN if it does not say. */
  offset = NaN;
  /** Whether it named its zone by letters such as CST, which stand for several zones. */
  hasAbbreviation = false;
  /** Whether it said AM or PM. */
  hasHalfDay = false;

  private lastDate = NaN;
  private lastMidnight = NaN;

  /** A bare number is a stamp only in a column of them: Unix time, or a spreadsheet's serial date. */
  constructor(
    private readonly dates: DateReader,
    private readonly takesNumbers = false,
  ) {}

  /** What the clock showed, as if in UTC; NaN if the text is no stamp. */
  read(text: string, line: number): number {
    this.offset = NaN;
    this.hasAbbreviation = this.hasHalfDay = false;
    const time = this.readIso(text);
    return Number.isNaN(time) ? this.readAnyForm(text.trim(), (date) => this.dates.read(date, line)) : time;
  }

  /** Whether the text is a stamp under any order of day and month. */
  isStamp(text: string): boolean {
    return !Number.isNaN(this.readAnyForm(text, (date) => (this.dates.isDate(date) ? 0 : NaN)));
  }

  /** The commonest form, several times quicker than by pattern: 2026-03-17T08:00:00, any fraction, and Z or +01:00. */
  private readIso(text: string): number {
    if (text[4] !== '-' || text[7] !== '-' || text[13] !== ':' || text[16] !== ':') return NaN;
    if (text[10] !== 'T' && text[10] !== ' ') return NaN;

    const year = twoDigits(text, 0) * 100 + twoDigits(text, 2);
    const month = twoDigits(text, 5);
    const day = twoDigits(text, 8);
    const date = (year * 100 + month) * 100 + day;
    if (date !== this.lastDate) {
      this.lastDate = date;
      this.lastMidnight = calendarDate(year, month, day);
    }

    let at = 19;
    let milliseconds = 0;
    if (text[at] === '.') {
      for (let digit; (digit = digitAt(text, ++at)) >= 0;)
        milliseconds += digit * (MILLISECONDS_BY_PLACE[at - 20] ?? 0);
    }
    if (at < text.length) {
      this.offset = text[at] === 'Z' && at === text.length - 1 ? 0 : isoOffset(text, at);
      if (Number.isNaN(this.offset)) return NaN;
    }
    return this.lastMidnight + timeOfDay(twoDigits(text, 11), twoDigits(text, 14), twoDigits(text, 17), milliseconds);
  }

  private readAnyForm(text: string, readDate: (date: string) => number): number {
    if (text.length > LONGEST_STAMP) return NaN;
    const number = PLAIN_NUMBER.exec(text);
    if (number && !this.takesNumbers) return NaN;
    if (number && !/^(?:\d{8}|\d{14})$/.test(text)) return this.readNumber(text, number[1]?.length ?? 0);

    const match =
      DATE_AND_TIME.exec(text) ??
      DATE_AND_TIME.exec(text.replace(COMPACT, '$1T$2:$3:$4').replace(YEAR_LAST, '$1 $2 $4 $3'));
    if (!match) return readDate(text);
    const [, date, hour, minute, second = '0', fraction, half, utc, letters, sign, hours, minutes = '0'] = match;
    if (sign) {
      this.offset = offsetOf(sign, +hours!, +minutes);
      if (Number.isNaN(this.offset)) return NaN;
    } else if (utc) this.offset = 0;
    else this.hasAbbreviation = letters !== undefined;

    this.hasHalfDay = half !== undefined;
    if (half && +hour! > 12) return NaN;
    const hourOfDay = half ? (+hour! % 12) + (half === 'p' || half === 'P' ? 12 : 0) : +hour!;
    const milliseconds = fraction ? +fraction.slice(0, 3).padEnd(3, '0') : 0;
    return readDate(date!) + timeOfDay(hourOfDay, +minute!, +second, milliseconds);
  }

  private readNumber(text: string, decimals: number): number {
    const number = Number(text.replace(',', '.'));
    if (number >= 30_000 && number < 70_000) {
      // Eight decimals of a day are needed to tell milliseconds apart.
      const step = decimals < 8 ? SECOND : 1;
      return SERIAL_EPOCH + Math.round((number * DAY) / step) * step;
    }
    // Seconds, milliseconds, microseconds or nanoseconds: only one falls between 1980 and 2100.
    const time = [1e3, 1, 1e-3, 1e-6].map((unit) => number * unit).find((time) => time >= 3.2e11 && time < 4.1e12);
    this.offset = 0;
    return time === undefined ? NaN : Math.floor(time + 0.001);
  }
}

/** Whether the cell is a time with no date. */
export function isTimeOfDay(text: string): boolean {
  return text.length < LONGEST_STAMP && TIME_OF_DAY.test(text);
}

/** Finnish and Danish write 8.00.00. With one point it would be a number. */
export function isDottedTime(text: string): boolean {
  return /^\d{1,2}\.[0-5]\d\.[0-5]\d$/.test(text);
}

/** Some systems end a day with 24:00. */
function timeOfDay(hour: number, minute: number, second: number, milliseconds: number): number {
  const time = hour * HOUR + minute * MINUTE + second * SECOND + milliseconds;
  return minute < 60 && second < 60 && time <= DAY ? time : NaN;
}

function isoOffset(text: string, at: number): number {
  if (text.length !== at + 6 || text[at + 3] !== ':' || (text[at] !== '+' && text[at] !== '-')) return NaN;
  return offsetOf(text[at], twoDigits(text, at + 1), twoDigits(text, at + 4));
}

function offsetOf(sign: string, hours: number, minutes: number): number {
  return hours <= 14 && minutes < 60 ? (sign === '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE) : NaN;
}

function twoDigits(text: string, at: number): number {
  return digitAt(text, at) * 10 + digitAt(text, at + 1);
}

function digitAt(text: string, at: number): number {
  const digit = text.charCodeAt(at) - 48;
  return digit >= 0 && digit <= 9 ? digit : NaN;
}
