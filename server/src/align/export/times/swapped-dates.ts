// A spreadsheet that expects the other order of day and month turns 05/03 into 3 May, and leaves 13/03 as text.
import { DAY } from '../../../time/units';
import { ExportError } from '../../errors';
import { quote } from '../../quote';
import { midnightOf, spellDate } from './dates';
import type { Repair } from './repair';

const YEAR_LAST = /^\s*\d\d?([-/.]) ?\d\d?\1/;
/** Fewer may fall into order by chance. */
const FEWEST_DATES_TO_SHOW_ORDER = 5;

interface LoggedDate {
  readonly midnight: number;
  /** The first stamp on that date. */
  readonly text: string;
  readonly line: number;
}

/** A column's dates, in the order in which they first appear. */
export class DateLog {
  readonly dates = new Map<number, LoggedDate>();
  /** Within dates, where a swap changes nothing: the steps forward, less the steps back. */
  trend = 0;
  private midnight = NaN;
  private last = NaN;

  add(shown: number, text: string, line: number): void {
    if (shown >= this.midnight && shown < this.midnight + DAY) this.trend += Math.sign(shown - this.last);
    else {
      const midnight = (this.midnight = midnightOf(shown));
      if (!this.dates.has(midnight)) this.dates.set(midnight, { midnight, text, line });
    }
    this.last = shown;
  }
}

/** Swaps the dates back where every column proves the fault. Throws where it is only likely. */
export function repairSwappedDates(logs: readonly DateLog[]): Repair | undefined {
  const findings = logs.filter((log) => [...log.dates.keys()].some(isSwappable)).map(examine);
  const example = findings.find(Boolean)?.example;
  if (!example) return undefined;
  const where = `${quote(example.text)} on line ${example.line}`;
  const meant = spellDate(swap(example.midnight));
  if (findings.every((finding) => finding?.isProven)) {
    return { note: `Swapped day and month back in the dates up to the 12th: ${where} is ${meant}.`, apply: swap };
  }
  throw new ExportError(
    `A spreadsheet seems to have swapped day and month in the dates up to the 12th: ${where} may be ${meant}. ` +
      'Use the export as the historian wrote it, or correct those dates and write all in one form.',
  );
}

interface Finding {
  readonly example: LoggedDate;
  readonly isProven: boolean;
}

function examine(log: DateLog): Finding | undefined {
  const dates = [...log.dates.values()];
  const late = dates.filter(({ midnight }) => isLate(midnight));
  if (late.length === 0) return undefined;
  const swappable = dates.filter(({ midnight }) => isSwappable(midnight));
  const lateSpellings = new Set(late.map(spellingOf));
  const wereLeftAsText = late.every(({ text }) => YEAR_LAST.test(text));
  const respelled = wereLeftAsText ? swappable.filter((date) => !lateSpellings.has(spellingOf(date))) : [];

  const finding = weigh(log, swappable, respelled.length === swappable.length);
  if (finding || respelled.length === 0) return finding;
  // Of two joined exports, only one may have been through the spreadsheet.
  const partial = weigh(log, respelled, true);
  return partial && { ...partial, isProven: false };
}

/** There are three signs: the spelling changes at the 13th; a swap sorts the rows; a swap leaves no day out. */
function weigh({ dates, trend }: DateLog, suspects: readonly LoggedDate[], areRespelled: boolean): Finding | undefined {
  const isSuspect = new Set(suspects.map(({ midnight }) => midnight));
  const written = [...dates.keys()];
  const swapped = written.map((midnight) => (isSuspect.has(midnight) ? swap(midnight) : midnight));
  const [disorder, disorderLeft] = [disorderOf(written, trend), disorderOf(swapped, trend)];
  // The fault scatters dates over the year, so a swap that spreads them further needs strong evidence.
  if (spanOf(swapped) > spanOf(written) && (disorderLeft > 0 || disorder < 3)) return undefined;

  // Monthly readings on the 1st would also run from 1 to 12 January.
  const isMoreThanMonthly = Math.abs(trend) > written.length || written.filter(isLate).length > 1;
  const closesGaps = isUnbroken(swapped) && !isUnbroken(written) && isMoreThanMonthly;
  const sortsRows = (closesGaps || written.length >= FEWEST_DATES_TO_SHOW_ORDER) && 4 * disorderLeft < disorder;
  const changesSpelling = areRespelled && disorderLeft <= disorder;

  const example = suspects[0]!;
  const signs = [changesSpelling, sortsRows, closesGaps].filter(Boolean).length;
  // One date may fit by chance.
  if (sortsRows || closesGaps) return { example, isProven: signs >= (suspects.length > 1 ? 2 : 3) };
  // A spreadsheet that saves 05/03 as 5/3 has done no harm.
  return changesSpelling && !YEAR_LAST.test(example.text) ? { example, isProven: false } : undefined;
}

/** Padding does not count, as the days from the 13th on cannot show it. */
function spellingOf({ text }: LoggedDate): string {
  return text.replace(/\d+/g, (digits) => (digits.length > 2 ? '0000' : '0')).replace(/\p{L}+/gu, 'a');
}

/** The steps that go against the trend or, with no trend, against most of the others. */
function disorderOf(midnights: readonly number[], trend: number): number {
  const back = midnights.filter((midnight, at) => at > 0 && midnight < midnights[at - 1]!).length;
  const forward = midnights.length - 1 - back;
  return trend > 0 ? back : trend < 0 ? forward : Math.min(back, forward);
}

function spanOf(midnights: readonly number[]): number {
  const sorted = Float64Array.from(midnights).sort();
  return sorted.at(-1)! - sorted[0]!;
}

function isUnbroken(midnights: readonly number[]): boolean {
  return spanOf(midnights) < midnights.length * DAY;
}

function isLate(time: number): boolean {
  return new Date(time).getUTCDate() > 12;
}

function isSwappable(time: number): boolean {
  return swap(time) !== time;
}

function swap(time: number): number {
  if (isLate(time)) return time;
  const date = new Date(time);
  return date.setUTCMonth(date.getUTCDate() - 1, date.getUTCMonth() + 1);
}
