// From the text of a timestamp to what the clock showed, and the offset that was written with it.
import { DAY, HOUR, MINUTE, SECOND } from '../../../time/units';
import { clean } from '../../cells/grid';
import type { TimestampForm } from '../options';
import { calendarDate, type DateReader } from './dates';

const CLOCK = String.raw`(\d{1,2})[:.](\d\d)(?:[:.](\d\d)(?:(?:[.,]|:(?=\d{3}))(\d+))?)?(?:\s*([ap])\.?\s?m\.?|\s*(?:uhr|h))?`;
/** Letters that are no zone's may be another language's PM, so they make the stamp unreadable. */
const ZONE = String.raw`(?:\s*(?:(z|utc|gmt)|([a-z]{1,4}t|mes?z|msk|wib))?\s*(?:([-+])(\d{1,2})(?::?(\d\d))?)?(?:\s*[[(].*[\])])?)`;
const DATE_AND_TIME = new RegExp(String.raw`^(.{5,40}?)(?:[T\s,_:]+|\sat\s)${CLOCK}${ZONE}$`, 'i');
const TIME_OF_DAY = new RegExp(String.raw`^(?=\d+:)${CLOCK}${ZONE}$`, 'i');
const COMPACT = /^(\d{8})[T _]?(\d\d)(\d\d)?(\d\d)?(?![\d:])/;
/** A period, and the zone that may follow its end. A dash with no space or date after it starts an offset. */
const RANGE =
  /^(.{4,}?)(?:\s(?:-|to|bis|until)\s|\s?[–—~]\s?|(?<=:\d\dZ?)[-/](?=\d+[-/.]\d))(?=\d).*?(Z|\s[a-z]{3,4}|(?<=:\d\d)\s?[-+]\d\d:?\d\d)?$/i;
/** Java, and so Ignition, prints Tue Mar 17 08:00:00 UTC 2026. */
const YEAR_LAST = /^(?:[a-z]{3} )?([a-z]{3}) +(\d{1,2}) (\d.+) (\d{4})$/i;
export const PLAIN_NUMBER = /^\d+(?:[.,](\d+))?$/;
/** No Unix time has this many digits and starts like a year. With ten it could. */
const DIGITS = /^(?:19|20)\d{6}(?:\d{4}|\d{6})?$/;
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

  private lastText?: string;
  private lastShown = NaN;
  private lastDate = NaN;
  private lastMidnight = NaN;

  /** A bare number is a stamp only in a column of them. `as-written` takes each kind by its size. */
  constructor(
    private readonly dates: DateReader,
    readonly numbers?: TimestampForm,
  ) {}

  /** What the clock showed, as if in UTC; NaN if the text is no stamp. */
  read(text: string, line: number): number {
    if (text === this.lastText) return this.lastShown;
    this.offset = NaN;
    this.hasAbbreviation = this.hasHalfDay = false;
    this.lastText = text;
    const time = this.readIso(text);
    return (this.lastShown = time || this.readStart(clean(text), (date) => this.dates.read(date, line)));
  }

  /** Whether the text is a stamp under any order of day and month. */
  isStamp(text: string): boolean {
    return !Number.isNaN(this.readStart(text, (date) => (this.dates.isDate(date) ? 0 : NaN)));
  }

  /** A period is stamped at its start. */
  private readStart(text: string, readDate: (date: string) => number): number {
    if (text.length > LONGEST_STAMP) return NaN;
    const time = this.readAnyForm(text, readDate);
    const range = Number.isNaN(time) && RANGE.exec(text);
    if (!range) return time;
    const zoned = this.readAnyForm(`${range[1]}${range[2] ?? ''}`, readDate);
    return Number.isNaN(zoned) ? this.readAnyForm(range[1]!, readDate) : zoned;
  }

  /** The commonest form, several times quicker than by pattern: 2026-03-17T08:00:00, any fraction, and Z or +01:00. */
  private readIso(text: string): number {
    if (text[4] !== '-' || text[7] !== '-' || text[13] !== ':' || text[16] !== ':') return NaN;
    if (text[10] !== 'T' && text[10] !== ' ') return NaN;

    const year = twoDigits(text, 0) * 100 + twoDigits(text, 2);
    const date = (year * 100 + twoDigits(text, 5)) * 100 + twoDigits(text, 8);
    if (date !== this.lastDate) this.lastMidnight = calendarDate(year, twoDigits(text, 5), twoDigits(text, 8));
    this.lastDate = date;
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
    const number = PLAIN_NUMBER.exec(text);
    if (number && !this.numbers) return NaN;
    if (number && this.numbers !== 'digits' && !DIGITS.test(text)) return this.readNumber(text, number[1]?.length ?? 0);

    const match = DATE_AND_TIME.exec(text) ?? DATE_AND_TIME.exec(respell(text));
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
    if (this.numbers === 'serial' ? number < 100_000 : this.numbers !== 'unix' && number >= 30_000 && number < 70_000) {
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

function respell(text: string): string {
  const [all, date, hour, minute = '00', second = '00'] = COMPACT.exec(text) ?? [];
  return all ? `${date}T${hour}:${minute}:${second}${text.slice(all.length)}` : text.replace(YEAR_LAST, '$1 $2 $4 $3');
}

/** Whether the cell is a time, or a period, with no date. */
export function isTimeOfDay(text: string): boolean {
  return text.length < LONGEST_STAMP && TIME_OF_DAY.test(RANGE.exec(text)?.[1] ?? text);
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
