import { DAY, HOUR, MINUTE, SECOND, WEEK } from './units';

const UNITS = [
  ['d', DAY],
  ['h', HOUR],
  ['min', MINUTE],
  ['s', SECOND],
  ['ms', 1],
] as const;

/** `90min` is `1h30min`. Under two days it counts in hours, as people do: `24h`, `25h`. */
export function formatDuration(duration: number): string {
  if (duration < 0) return `−${formatDuration(-duration)}`;
  let rest = Math.ceil(duration);
  let text = '';
  for (const [name, length] of duration < 2 * DAY ? UNITS.slice(1) : UNITS) {
    if (rest >= length) text += `${Math.floor(rest / length)}${name}`;
    rest %= length;
  }
  return text || '0';
}

export type ParsedDuration =
  | { readonly duration: number; readonly problem?: undefined }
  | { readonly duration?: undefined; readonly problem: string };

/** Far above any real offset, and low enough that sums stay exact. */
export const MAX_DURATION = 36_500 * DAY;
const MAX_LENGTH = 100;

const UNIT_SPELLINGS = [
  [/^(?:w|wks?|weeks?)$/, WEEK],
  [/^(?:d|days?)$/, DAY],
  [/^(?:h|hrs?|hours?)$/, HOUR],
  [/^(?:m|t|mins?|minutes?)$/, MINUTE],
  [/^(?:s|secs?|seconds?)$/, SECOND],
  [/^(?:ms|msecs?|millis|milliseconds?)$/, 1],
] as const;

const NUMBER = String.raw`(\d+(?:[.,]\d+)?|\.\d+)`;
const PART = new RegExp(String.raw`${NUMBER} ?([a-z]+)\.?(?:,? and |, | |,)?`, 'gy');
const ISO = new RegExp(`^p(?:${NUMBER}w)?(?:${NUMBER}d)?(?:t(?=.)(?:${NUMBER}h)?(?:${NUMBER}m)?(?:${NUMBER}s)?)?$`);
/** Days come first as Python prints them (`1 day, 02:00:00`) or as .NET does (`1.02:00:00`). */
const CLOCK = /^(?:(\d+)(?:\.| ?d(?:ays?)?,? ))?(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$/;
const CALENDAR_UNIT = /\d ?(?:mo|mos|mths?|months?|me|y|yrs?|years?|q|quarters?)\b|^p[^t]*[ym]/;

/** Reads what people type: `90min`, `1h30m`, `1 hour`, `01:30:00`, `PT90M`, `0`. The problem is a whole sentence. */
export function parseDuration(typed: string): ParsedDuration {
  const spaced = typed.trim().replaceAll(/\s+/g, ' ');
  const text = spaced.toLowerCase();
  if (/^0+(?:[.,:]0+)?$/.test(text)) return { duration: 0 };
  if (text.length > MAX_LENGTH) return { problem: 'This is too long to be a duration.' };

  const problem = ambiguityOf(spaced);
  if (problem !== undefined) return { problem };
  const exact = readClock(text) ?? readIso(text) ?? readParts(text);
  if (exact === undefined) return { problem: whyUnreadable(spaced) };
  if (exact > MAX_DURATION) return { problem: `"${spaced}" is longer than the limit of 100 years.` };

  const duration = Math.round(exact);
  const isWhole = Math.abs(exact - duration) < 1e-3 && (duration > 0 || exact === 0);
  return isWhole ? { duration } : { problem: `"${spaced}" is not a whole number of milliseconds.` };
}

function ambiguityOf(text: string): string | undefined {
  const [, months, unit] = /^(\d+) ?(M|MS)$/.exec(text) ?? [];
  if (months !== undefined) {
    const [name, spelling] = unit === 'M' ? ['minutes', 'min'] : ['milliseconds', 'ms'];
    return `"${text}" could be ${name} or months. Write "${months}${spelling}", or give days.`;
  }
  if (/^\d+:[0-5]\d$/.test(text)) {
    return `"${text}" could be hours and minutes, or minutes and seconds. Write "${text}:00" or "00:${text.padStart(5, '0')}".`;
  }
  return /[1-9]\d*,\d{3}(?!\d)/.test(text)
    ? `The comma in "${text}" could mark decimals or thousands. Use a point, or leave it out.`
    : undefined;
}

function whyUnreadable(text: string): string {
  if (text === '') return 'The duration is blank. Enter one, such as "5min" or "1h30min".';
  if (/^[-\u2212]/.test(text)) return 'A duration cannot be negative.';
  if (/^\d+(?:[.,]\d+)?$/.test(text)) return `"${text}" has no unit. Write "${text}s", "${text}min" or "${text}h".`;
  if (CALENDAR_UNIT.test(text.toLowerCase())) return 'Months and years vary in length. Give days, such as "31d".';
  return `"${text}" is not a duration. Write it like "90min", "1h30min" or "01:30:00".`;
}

function readClock(text: string): number | undefined {
  const match = CLOCK.exec(text);
  return match === null ? undefined : sumOf(match.slice(1), [DAY, HOUR, MINUTE, SECOND]);
}

function readIso(text: string): number | undefined {
  const match = text === 'p' ? null : ISO.exec(text);
  return match === null ? undefined : sumOf(match.slice(1), [WEEK, DAY, HOUR, MINUTE, SECOND]);
}

/** Units must fall from left to right, which catches slips such as `1h30h`. */
function readParts(text: string): number | undefined {
  const counts: (string | undefined)[] = [];
  const lengths: number[] = [];
  let end = 0;
  for (const [part, count, unit = ''] of text.matchAll(PART)) {
    const length = UNIT_SPELLINGS.find(([spelling]) => spelling.test(unit))?.[1];
    if (length === undefined || length >= (lengths.at(-1) ?? Infinity)) return undefined;
    counts.push(count);
    lengths.push(length);
    end += part.length;
  }
  return end > 0 && end === text.length ? sumOf(counts, lengths) : undefined;
}

function sumOf(counts: readonly (string | undefined)[], lengths: readonly number[]): number {
  return lengths.reduce((sum, length, index) => sum + length * Number(counts[index]?.replace(',', '.') ?? 0), 0);
}
