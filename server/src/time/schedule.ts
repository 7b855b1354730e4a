// When a task runs: read from what people type, and turned into instants.
import { Cron } from 'croner';
import { formatDuration, parseDuration } from './duration';
import { DAY, HOUR, MINUTE, WEEK } from './units';
import { zoneNamed } from './zone';

/** Plain data, so that it can be sent to the preview's page. */
export type Schedule = PeriodSchedule | ClockSchedule;

/** Only the time between runs is known, and not where on the clock they fall. */
export interface PeriodSchedule {
  readonly period: number;
}

export interface ClockSchedule {
  /** As it was typed. */
  readonly text: string;
  /** A run falls on each time that any of these cron lines names. */
  readonly lines: readonly string[];
  /** Absent for UTC. */
  readonly zone?: string;
}

export type ParsedSchedule =
  | { readonly schedule: Schedule; readonly problem?: undefined }
  | { readonly schedule?: undefined; readonly problem: string };

const MAX_LENGTH = 200;
const EXAMPLES = 'Write it like "every 15 min", "daily 22:00 Europe/London" or "0 6 * * 1-5".';
const NAMED_PERIODS = new Map([
  ['hourly', HOUR],
  ['daily', DAY],
  ['weekly', WEEK],
  ['minute', MINUTE],
  ['hour', HOUR],
  ['day', DAY],
  ['week', WEEK],
]);
const ZONE = /,? \(?([a-z][a-z_]+\/[a-z_/+\d-]+|utc(?:[+-]\d\d:\d\d)?|gmt)\)?$/i;
const CRON = /^(?:@[a-z]+|[\d*?][\d*?,/-]* [\d*?][\d*?,/-]*(?: [\w*?,/#-]+){3,4})$/;
const TIME =
  /(?<![\d:.])(?:(\d\d?)(?:[:.]([0-5]\d)(?::([0-5]\d))?)? ?([ap])m\b|(\d\d?)[:.]([0-5]\d)(?::([0-5]\d))?(?!\d))/g;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|(?:s|nes|rs|ur)?days?)?$/;
/** Any day will do from which to look for runs, so long as it is always the same. */
const SOME_DAY = Date.UTC(2025, 0, 1);
const RUNS_FOR_A_MEAN = 60;

/** Reads `15min`, `Every 15 min`, `Hourly`, `Daily 06:00`, `Mon 6am Europe/Berlin` or a cron line. */
export function parseSchedule(typed: string): ParsedSchedule {
  const text = typed.trim().replaceAll(/\s+/g, ' ');
  if (text.length > MAX_LENGTH) return { problem: 'This is too long to be a schedule.' };
  const [suffix = '', zoneName = 'UTC'] = ZONE.exec(text) ?? [];
  const zone = zoneNamed(zoneName.replace(/^utc/i, 'UTC'));
  if (!zone) return { problem: `"${zoneName}" is not a time zone. Name one like "Europe/London".` };
  const words = text.slice(0, text.length - suffix.length);

  const lines = CRON.test(words.toLowerCase()) ? [words] : linesOf(words.toLowerCase());
  if (!lines) return periodIn(words);
  const schedule = { text, lines, ...(zone.name !== 'UTC' && { zone: zone.name }) };
  try {
    // The zone is left out, since loading its rules takes longer than checking a script.
    return runAfter({ text, lines })(SOME_DAY) < Infinity ? { schedule } : { problem: `"${text}" never comes.` };
  } catch (error) {
    const reason = (error as Error).message.replace(/^Cron\w+: |\.$/g, '');
    return { problem: `"${text}" is not a schedule (${reason}). ${EXAMPLES}` };
  }
}

export function formatSchedule(schedule: Schedule): string {
  return 'period' in schedule ? formatDuration(schedule.period) : schedule.text;
}

/** The mean time between runs. */
export function periodOf(schedule: Schedule): number {
  if ('period' in schedule) return schedule.period;
  const next = runAfter({ ...schedule, zone: undefined });
  const first = next(SOME_DAY);
  let last = first;
  for (let run = 0; run < RUNS_FOR_A_MEAN; run++) last = next(last);
  return Math.round((last - first) / RUNS_FOR_A_MEAN);
}

/** Gives the first run after an instant, or Infinity. The runs of a bare period fall on its multiples. */
export function runAfter(schedule: Schedule): (time: number) => number {
  if ('period' in schedule) return (time) => (Math.floor(time / schedule.period) + 1) * schedule.period;
  const zone = zoneNamed(schedule.zone ?? 'UTC')!;
  const clock = zone.name.includes('/') ? { timezone: zone.name } : { utcOffset: zone.offset / MINUTE };
  const crons = schedule.lines.map((line) => new Cron(line, { ...clock, sloppyRanges: true }));
  return (time) => Math.min(...crons.map((cron) => cron.nextRun(new Date(time))?.getTime() ?? Infinity));
}

function periodIn(words: string): ParsedSchedule {
  const length = words.replace(/^(?:every|each|once (?:an?|per|every)) /i, '');
  const named = NAMED_PERIODS.get(length.toLowerCase());
  if (named) return { schedule: { period: named } };
  if (/^\d\d?:\d\d$/.test(words)) {
    return { problem: `"${words}" could be a time of day or a period. Write "daily ${words}", or one like "15min".` };
  }
  if (/^month(?:ly)?$/i.test(length)) return { problem: 'Give the day and the time, as in "monthly 1st 06:00".' };
  if (/\d.* (?!UTC)[A-Z]{1,3}[DEMS]T$/.test(words)) {
    return { problem: 'A short name can stand for several time zones. Name one like "Europe/London".' };
  }
  const { duration, problem } = parseDuration(length);
  if (duration === 0) return { problem: 'It must be longer than 0.' };
  if (duration !== undefined) return { schedule: { period: duration } };
  return { problem: problem.includes('is not a duration') ? `"${words}" is not a schedule. ${EXAMPLES}` : problem };
}

/** The cron lines for times that are given in words. */
function linesOf(words: string): string[] | undefined {
  const [, minute] = /^(?:hourly|every hour),? (?:at )?(?:xx)?:([0-5]\d)$/.exec(words) ?? [];
  if (minute !== undefined) return [`${Number(minute)} * * * *`];

  const spelt = words.replace('midnight', '00:00').replace(/\bnoon/, '12:00');
  const times = [...spelt.matchAll(TIME)];
  const days = daysOf(spelt.replace(TIME, ' '));
  if (times.length === 0 || days === undefined) return undefined;
  return times.map(([, hour12, minute12, second12, half, hour, minute24, second]) => {
    const isOnDial = half !== undefined && Number(hour12) <= 12;
    const hours = isOnDial ? (Number(hour12) % 12) + (half === 'p' ? 12 : 0) : Number(hour ?? hour12);
    return `${Number(second12 ?? second ?? 0)} ${Number(minute12 ?? minute24 ?? 0)} ${hours} ${days}`;
  });
}

/** The last three fields of a cron line. */
function daysOf(words: string): string | undefined {
  const phrase = words
    .replaceAll(/\b(?:every|each|at|on|and|the|of)\b|[,@&;]/g, ' ')
    .replaceAll(/ +/g, ' ')
    .trim();
  if (/^(?:daily|day|nightly|night)$/.test(phrase)) return '* * *';
  if (/^weekdays?$/.test(phrase)) return '* * mon-fri';
  const [, dayFirst, dayLast] =
    /^(?:(\d\d?|last)(?:st|nd|rd|th| day)? month|month(?:ly)? (?:day )?(\d\d?|last)(?:st|nd|rd|th| day)?)$/.exec(
      phrase,
    ) ?? [];
  const day = dayFirst ?? dayLast;
  if (day !== undefined) return `${day === 'last' ? 'L' : day} * *`;
  const ranges = phrase
    .replace(/^week(?:ly)? /, '')
    .replaceAll(/ ?[-\u2013] ?| to /g, '-')
    .split(' ');
  const names = ranges.map((range) => range.split('-').map((name) => WEEKDAY.exec(name)?.[1]));
  return names.flat().includes(undefined) ? undefined : `* * ${names.map((range) => range.join('-')).join(',')}`;
}
