// A spreadsheet that expects the other order of day and month turns 05/03 into 3 May, and leaves 13/03 as text.
import { max, min, pairs } from 'd3-array';
import { DAY } from '../../../time/units';
import { AmbiguousExportError } from '../../errors';
import { quote } from '../../quote';
import { midnightOf, spellDate } from './dates';

const YEAR_LAST = /^\s*\d\d?([-/.]) ?\d\d?\1/;

export class SwappedDatesCheck {
  /** The first stamp on each date, in the order of the file. */
  private readonly dates = new Map<number, { readonly text: string; readonly line: number }>();
  private midnight = NaN;
  private stamps = 0;

  add(shown: number, text: string, line: number): void {
    this.stamps++;
    if (shown >= this.midnight && shown < this.midnight + DAY) return;
    this.midnight = midnightOf(shown);
    if (!this.dates.has(this.midnight)) this.dates.set(this.midnight, { text: structuredClone(text), line });
  }

  /** Throws where swapping back would sort the rows or leave no day out, or where the spelling changes at the 13th. */
  settle(): void {
    const written = [...this.dates.keys()];
    const isYearLast = (date: number): boolean => YEAR_LAST.test(this.dates.get(date)!.text);
    const late = written.filter((date) => new Date(date).getUTCDate() > 12);
    const early = written.filter((date) => swap(date) !== date);
    const respelled = late.every(isYearLast) ? early.filter((date) => !isYearLast(date)) : [];
    const suspects = new Set(respelled.length > 0 ? respelled : early);
    const [example] = suspects;
    if (late.length === 0 || example === undefined) return;

    const swapped = written.map((date) => (suspects.has(date) ? swap(date) : date));
    const [disorder, disorderLeft] = [disorderOf(written), disorderOf(swapped)];
    // The fault scatters dates over the year, so a swap that spreads them further needs strong evidence.
    if (spanOf(swapped) > spanOf(written) && (disorderLeft > 0 || disorder < 3)) return;
    // Monthly readings on the 1st would also run from 1 to 12 January.
    const closesGaps =
      isUnbroken(swapped) && !isUnbroken(written) && (late.length > 1 || this.stamps > 2 * written.length);
    const sortsRows = written.length >= 5 && 4 * disorderLeft < disorder;
    if (!closesGaps && !sortsRows && !(respelled.length > 0 && disorderLeft <= disorder)) return;
    const { text, line } = this.dates.get(example)!;
    const message =
      `A spreadsheet may have swapped day and month in the dates up to the 12th: ${quote(text)} on line ${line} ` +
      `may be ${spellDate(swap(example))}. If so, use the export as the historian wrote it.`;
    throw new AmbiguousExportError(message, 'timestamps', ['as-written']);
  }
}

/** The steps that go against most of the others. */
function disorderOf(dates: readonly number[]): number {
  const back = pairs(dates).filter(([from, to]) => to < from).length;
  return Math.min(back, dates.length - 1 - back);
}

function spanOf(dates: readonly number[]): number {
  return max(dates)! - min(dates)!;
}

function isUnbroken(dates: readonly number[]): boolean {
  return spanOf(dates) < dates.length * DAY;
}

function swap(time: number): number {
  const date = new Date(time);
  return date.getUTCDate() > 12 ? time : date.setUTCMonth(date.getUTCDate() - 1, date.getUTCMonth() + 1);
}
