// How often a schedule runs, at worst and on average.
import { type ClockSchedule, runAfter, type Schedule } from './schedule';
import { DAY, HOUR } from './units';
import { zoneNamed } from './zone';

interface Rhythm {
  readonly longestGap: number;
  readonly runsPerDay: number;
}

const FIRST_DAY = Date.UTC(2025, 0, 1);

/** A site has few schedules and many tasks. */
const rhythms = new Map<string, Rhythm>();

/** For weekdays only, that is the weekend. A night on which the clocks go back is longer. */
export function longestBetweenRuns(schedule: Schedule): number {
  if ('period' in schedule) return schedule.period;
  const { longestGap } = rhythmOf(schedule);
  return longestGap + (schedule.zone && longestGap > HOUR ? (zoneNamed(schedule.zone)?.clockChange ?? 0) : 0);
}

export function runsPerDay(schedule: Schedule): number {
  return 'period' in schedule ? DAY / schedule.period : rhythmOf(schedule).runsPerDay;
}

/** Each day that has runs has them at the same times, so only the first is gone through run by run. */
function rhythmOf({ text, lines }: ClockSchedule): Rhythm {
  const known = rhythms.get(text);
  if (known) return known;
  const next = runAfter({ text, lines });
  const first = next(FIRST_DAY - 1);
  const endOfDay = (time: number): number => (Math.floor(time / DAY) + 1) * DAY;

  let [longestGap, runs, last] = [0, 1, first];
  for (let run = next(last); run < endOfDay(first); run = next(run)) {
    [longestGap, runs, last] = [Math.max(longestGap, run - last), runs + 1, run];
  }
  let [days, day] = [0, first];
  while (day < first + daysToSearch(lines) * DAY) {
    const following = next(endOfDay(day) - 1);
    if (following === Infinity) break;
    [longestGap, days, day] = [Math.max(longestGap, following - day - (last - first)), days + 1, following];
  }
  const rhythm = { longestGap, runsPerDay: days === 0 ? 0 : (runs * days * DAY) / (day - first) };
  rhythms.set(text, rhythm);
  return rhythm;
}

/** Until the days repeat: a day, a week, or else a year and enough of the next to take in the gap between the two. */
function daysToSearch(lines: readonly string[]): number {
  if (lines.every((line) => line.endsWith(' * * *'))) return 1;
  return lines.every((line) => / \* \* [^#l ]+$/i.test(line)) ? 7 : 371;
}
