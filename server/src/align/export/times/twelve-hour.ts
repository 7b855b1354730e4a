// A format with `hh` for `HH` writes 13:00 as 01:00. Only the order of the rows shows it, and tells AM from PM.
import { group, max, median, pairs, sum } from 'd3-array';
import { DAY, HOUR } from '../../../time/units';
import { ExportError } from '../../errors';
import { midnightOf } from './dates';
import type { Repair } from './repair';
import type { StampColumn } from '../layout/stamp-column';

const HALF_DAY = 12 * HOUR;
/** Fewer may look like the turn of a clock by chance. */
const ENOUGH_STAMPS = 10;

interface Stamp {
  readonly shown: number;
  readonly line: number;
}

type Step = readonly [from: Stamp, to: Stamp];

/** A column's stamps by tag, for as long as all have an hour from 1 to 12 and no AM or PM. */
export class HourLog {
  private byTag?: Map<string, { readonly times: number[]; readonly lines: number[] }>;

  constructor(readonly column: StampColumn) {
    if (!column.isNumeric) this.byTag = new Map();
  }

  add(shown: number, hasHalfDay: boolean, tag: string, line: number): void {
    if (!this.byTag) return;
    const hour = hourOf(shown);
    if (hasHalfDay || hour < 1 || hour > 12) {
      this.byTag = undefined;
      return;
    }
    let logged = this.byTag.get(tag);
    if (!logged) this.byTag.set(tag, (logged = { times: [], lines: [] }));
    logged.times.push(shown);
    logged.lines.push(line);
  }

  /** Stamps that are in order and never leap from 11:59 to the next 12:00 are cleared without a closer look. */
  mayTurn(): boolean {
    let [least, most] = [0, 0];
    for (const { times } of this.byTag?.values() ?? []) {
      for (let at = 1; at < times.length; at++) {
        const step = times[at]! - times[at - 1]!;
        if (Math.abs(step) > DAY && Math.abs(step) <= DAY + HOUR) return true;
        least = Math.min(least, step);
        most = Math.max(most, step);
      }
    }
    return least < 0 && most > 0;
  }

  /** Each tag's stamps, in the order of the file. */
  sequences(): Stamp[][] {
    return Array.from(this.byTag?.values() ?? [], ({ times, lines }) =>
      times.map((shown, at) => ({ shown, line: lines[at]! })),
    );
  }
}

/** Supplies AM and PM where the rows settle them for every stamp. Throws where they only show that these are lacking. */
export function repairTwelveHourClock(stampLogs: readonly HourLog[], arrivalLog?: HourLog): Repair | undefined {
  // Arrivals may come in any order, so they are no evidence.
  const turn = stampLogs.map((log) => log.mayTurn() && findTurn(log.sequences())).find(Boolean);
  if (!turn) return undefined;
  const [from, to] = turn.map(({ shown, line }) => `${new Date(shown).toISOString().slice(11, 16)} on line ${line}`);
  const fault = `a 12-hour clock with no AM or PM: no hour is past 12, and ${to} follows ${from}`;

  const afternoons = new Map<StampColumn, ReadonlySet<number>>();
  for (const log of arrivalLog ? [...stampLogs, arrivalLog] : stampLogs) {
    const sequences = log.sequences();
    if (sequences.length === 0) continue;
    const lines = afternoonLinesOf(sequences);
    if (!lines) {
      throw new ExportError(`The times seem to be on ${fault}. Export them with AM and PM, or on a 24-hour clock.`);
    }
    afternoons.set(log.column, lines);
  }
  return {
    note: `The times are on ${fault}. The order of the rows told morning from afternoon.`,
    apply: (shown, line, column) => {
      const lines = afternoons.get(column);
      return lines ? inMorning(shown) + (lines.has(line) ? HALF_DAY : 0) : shown;
    },
  };
}

/** A step that makes sense only on a 12-hour clock, among rows that are otherwise in order. */
function findTurn(sequences: readonly Stamp[][]): Step | undefined {
  const isReversed = isNewestFirst(sequences);
  const stepsByTag = sequences.map((stamps) => pairs(isReversed ? stamps.toReversed() : stamps));
  const turns = stepsByTag.flatMap(turnsAmong);
  const steps = stepsByTag.flat();
  const strays = steps.filter(goesBack).length - turns.filter(goesBack).length;
  if (turns.length > 0 && strays <= steps.length / 10) return turns[0];
  return stepsByTag.map((ofTag) => habitualTurnAmong(ofTag, isReversed)).find(Boolean);
}

function turnsAmong(steps: readonly Step[]): Step[] {
  const withinDates = steps.filter(isWithinDate);
  const usual = median(withinDates, lengthOnDial) ?? 0;
  const isOneNight = steps.length === withinDates.length + 1 && steps.length >= ENOUGH_STAMPS;
  let firstOfDate = steps[0]?.[0].shown ?? NaN;
  return steps.filter((step) => {
    const [from, to] = step;
    const length = lengthOnDial(step);
    if (!isWithinDate(step)) {
      firstOfDate = to.shown;
      // From 11:59 to 12:00 on the next date. Among many dates, one may do that by chance.
      const isMidnight = hourOf(from.shown) === 11 && hourOf(to.shown) === 12 && to.shown - from.shown === DAY + length;
      return isOneNight && isMidnight && length <= Math.min(HOUR, 3 * usual);
    }
    if (!goesBack(step) || length > HALF_DAY / 2) return false;
    // A late reading, or an export that overlaps the last, lands among the date's earlier rows. A pause at noon does not.
    return length <= Math.max(HOUR, usual) || (length <= 3 * HOUR && to.shown < firstOfDate);
  });
}

/** Readings that are hours apart, as at 06:00, 02:00 and 10:00, show the clock only by going back on many dates. */
function habitualTurnAmong(steps: readonly Step[], isReversed: boolean): Step | undefined {
  const withinDates = steps.filter(isWithinDate);
  const back = steps.filter(goesBack);
  // Daily exports that were joined with the newest first go back at every step.
  if (!back.every(isWithinDate) || (isReversed && back.length === withinDates.length)) return undefined;
  const datesOf = (some: readonly Step[]): number => new Set(some.map(([from]) => midnightOf(from.shown))).size;
  const noons = withinDates.filter(passesNoon);
  return noons.length === datesOf(noons) && datesOf(back) >= Math.max(3, datesOf(withinDates) / 4)
    ? back[0]
    : undefined;
}

/** Where the tags take turns, the quick ones place the slow ones. Otherwise each must settle itself. */
function afternoonLinesOf(sequences: readonly Stamp[][]): Set<number> | undefined {
  const all = sequences.flat().sort((a, b) => a.line - b.line);
  if (all.length < ENOUGH_STAMPS) return undefined;
  const isReversed = isNewestFirst(sequences);
  const settle = (stamps: readonly Stamp[]): Stamp[] | undefined =>
    afternoonsAmong(isReversed ? stamps.toReversed() : stamps);

  const takeTurns = pairs(sequences).some(([one, next]) => next[0]!.line < one.at(-1)!.line);
  const together = takeTurns ? settle(all) : undefined;
  const settled = together ? [together] : sequences.map(settle);
  if (!settled.every((stamps) => stamps !== undefined)) return undefined;
  const afternoons = settled.flat();
  // A single time after 12:59 may be a morning's reading that came late.
  const moved = new Set(afternoons.map(({ shown }) => shown).filter((shown) => hourOf(shown) < 12));
  return moved.size > 1 ? new Set(afternoons.map(({ line }) => line)) : undefined;
}

/** Each date must pass noon once. The first may instead run up to midnight, and the last start from it. */
function afternoonsAmong(stamps: readonly Stamp[]): Stamp[] | undefined {
  const steps = pairs(stamps);
  const longestPlain = max(steps, (step) => (isWithinDate(step) && !goesBack(step) ? lengthOnDial(step) : 0)) ?? 0;
  const isShort = (length: number): boolean => length <= Math.min(2 * longestPlain, HALF_DAY / 2);
  if (steps.some((step) => goesBack(step) && !(isWithinDate(step) && isShort(lengthOnDial(step))))) return undefined;

  const dates = [...group(stamps, ({ shown }) => midnightOf(shown)).values()];
  // Between readings that are hours apart, a pause of twelve more would be no surprise.
  const runOnOverMidnight = (before?: Stamp[], after?: Stamp[]): boolean =>
    longestPlain <= HOUR &&
    before !== undefined &&
    after !== undefined &&
    isShort(inMorning(after[0]!.shown) - inMorning(before.at(-1)!.shown) - HALF_DAY);
  const afternoons: Stamp[][] = [];
  for (const [at, date] of dates.entries()) {
    const noons = pairs(date).filter(passesNoon);
    if (noons.length > 1) return undefined;
    if (noons[0]) afternoons.push(date.slice(date.indexOf(noons[0][1])));
    else if (at === 0 && runOnOverMidnight(date, dates[1])) afternoons.push(date);
    else if (at < dates.length - 1 || !runOnOverMidnight(dates[at - 1], date)) return undefined;
  }
  return afternoons.flat();
}

/** The dates decide, since the times may be what is wrong. */
function isNewestFirst(sequences: readonly Stamp[][]): boolean {
  const steps = sequences.flatMap((stamps) => pairs(stamps));
  const trendOf = (some: readonly Step[]): number => sum(some, ([from, to]) => Math.sign(to.shown - from.shown));
  return (trendOf(steps.filter((step) => !isWithinDate(step))) || trendOf(steps)) < 0;
}

function goesBack([from, to]: Step): boolean {
  return to.shown < from.shown;
}

function passesNoon([from, to]: Step): boolean {
  return inMorning(to.shown) < inMorning(from.shown);
}

function isWithinDate([from, to]: Step): boolean {
  return midnightOf(from.shown) === midnightOf(to.shown);
}

/** How far the hands move forward. */
function lengthOnDial([from, to]: Step): number {
  return (((to.shown - from.shown) % HALF_DAY) + HALF_DAY) % HALF_DAY;
}

/** The time if it is AM, so that 12:30 is 00:30. */
function inMorning(shown: number): number {
  return hourOf(shown) === 12 ? shown - HALF_DAY : shown;
}

function hourOf(shown: number): number {
  return Math.floor((shown - midnightOf(shown)) / HOUR);
}
