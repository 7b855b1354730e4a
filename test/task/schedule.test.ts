import { expect, test } from 'vitest';
import { formatSchedule, parseSchedule, periodOf, runAfter } from '../../server/src/time/schedule';
import { DAY, HOUR, MINUTE, WEEK } from '../../server/src/time/units';

function runs(typed, from, count) {
  const next = runAfter(parseSchedule(typed).schedule!);
  let time = Date.parse(from);
  return Array.from({ length: count }, () => new Date((time = next(time))).toISOString().slice(5, 16)).join(' ');
}

test.each([
  ['15min', 15 * MINUTE],
  ['1d', DAY],
  ['06:00:00', 6 * HOUR],
  ['PT1H', HOUR],
  ['Every 15 min', 15 * MINUTE],
  ['  every  2 hours ', 2 * HOUR],
  ['every minute', MINUTE],
  ['Hourly', HOUR],
  ['DAILY', DAY],
  ['once a week', WEEK],
])('%j is a bare period', (typed, period) => {
  expect(parseSchedule(typed)).toEqual({ schedule: { period } });
  expect(parseSchedule(formatSchedule({ period }))).toEqual({ schedule: { period } });
});

// 27 March 2026 is a Friday, and Europe's clocks go forward on the 29th.
test.each([
  ['Daily 06:00', '03-27T06:00 03-28T06:00 03-29T06:00'],
  ['daily 22:00 Europe/London', '03-27T22:00 03-28T22:00 03-29T21:00'],
  ['Every day at 10pm (europe/london)', '03-27T22:00 03-28T22:00 03-29T21:00'],
  ['daily at midnight UTC+05:30', '03-27T18:30 03-28T18:30 03-29T18:30'],
  ['daily 12:15 am', '03-27T00:15 03-28T00:15 03-29T00:15'],
  ['Daily 06:00, 14:30 and 22.00', '03-27T06:00 03-27T14:30 03-27T22:00'],
  ['hourly at :05', '03-27T00:05 03-27T01:05 03-27T02:05'],
  ['weekdays 06:00', '03-27T06:00 03-30T06:00 03-31T06:00'],
  ['Mon - Fri 06:00', '03-27T06:00 03-30T06:00 03-31T06:00'],
  ['Weekly on Tuesday and Thursday at 6:00', '03-31T06:00 04-02T06:00 04-07T06:00'],
  ['monthly 1st 06:00', '04-01T06:00 05-01T06:00 06-01T06:00'],
  ['last day of the month 23:00', '03-31T23:00 04-30T23:00 05-31T23:00'],
  ['*/20 * * * *', '03-27T00:20 03-27T00:40 03-27T01:00'],
  ['0 0/20 * * * ?', '03-27T00:20 03-27T00:40 03-27T01:00'],
  ['0 6 * * MON-FRI Europe/Berlin', '03-27T05:00 03-30T04:00 03-31T04:00'],
  ['@daily', '03-28T00:00 03-29T00:00 03-30T00:00'],
])('%j runs at %s', (typed, expected) => {
  expect(runs(typed, '2026-03-27T00:00Z', 3)).toBe(expected);
  expect(formatSchedule(parseSchedule(typed).schedule!)).toBe(typed);
});

test('a time of day that comes twice runs once, and one that is skipped still runs', () => {
  expect(runs('daily 01:30 Europe/London', '2025-10-25T12:00Z', 2)).toBe('10-26T00:30 10-27T01:30');
  expect(runs('daily 01:30 Europe/London', '2026-03-28T12:00Z', 2)).toBe('03-29T01:00 03-30T00:30');
});

test('the period of clock times is their mean spacing', () => {
  expect(periodOf(parseSchedule('daily 06:00, 08:00').schedule!)).toBe(12 * HOUR);
});

test.each([
  ['22:00', 'Write "daily 22:00"'],
  ['monthly', 'Give the day and the time'],
  ['daily 25:00', 'is not a schedule'],
  ['daily 06:00 BST', 'several time zones'],
  ['daily 06:00 Europe/Londn', '"Europe/Londn" is not a time zone'],
  ['0 0 30 2 *', 'never comes'],
  ['61 * * * *', 'minute: 61'],
  ['every 15', 'has no unit'],
  ['0', 'longer than 0'],
  ['when the pump runs', 'is not a schedule'],
])('%j is refused', (typed, problem) => {
  expect(parseSchedule(typed).problem).toContain(problem);
});
