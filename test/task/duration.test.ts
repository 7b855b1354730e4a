import { expect, test } from 'vitest';
import { parseDuration } from '../../server/src/time/duration';
import { DAY, HOUR, MINUTE, SECOND } from '../../server/src/time/units';

test.each([
  [
    90 * MINUTE,
    ['90min', '90m', '90 mins', '90T', '1h30m', '1h 30min', '1H30M', '1.5h', '1,5 h', '5400s', ' 90 Minutes '],
  ],
  [
    90 * MINUTE,
    ['01:30:00', '1:30:00', 'PT90M', 'pt1h30m', 'PT1.5H', '1 hour and 30 minutes', '1 hr, 30 min', '90\u00A0min'],
  ],
  [26 * HOUR, ['1d2h', 'P1DT2H', '1.02:00:00', '1 day, 2:00:00', '1 days 02:00:00', '26:00:00']],
  [14 * DAY, ['2w', '2 weeks', 'P2W', '14D']],
  [0.25 * SECOND, ['250ms', '0.25s', '.25 sec', '0,250s', '00:00:00.250']],
  [0, ['0', '0.0', '0s', '00:00', '00:00:00', 'PT0S']],
])('%i ms can be typed as %j', (duration, spellings) => {
  expect(spellings.map(parseDuration)).toEqual(spellings.map(() => ({ duration })));
});

test.each([
  ['', /blank/],
  ['90', /no unit.*"90min"/],
  ['-1h', /negative/],
  ['1:30', /hours and minutes, or minutes and seconds.*"1:30:00" or "00:01:30"/],
  ['5M', /minutes or months/],
  ['1MS', /milliseconds or months/],
  ['1 month', /vary in length/],
  ['P1M', /vary in length/],
  ['1,500s', /decimals or thousands/],
  ['0.5ms', /whole number of milliseconds/],
  ['999999d', /limit of 100 years/],
  ['1h30', /not a duration/],
  ['1h30h', /not a duration/],
  ['01:75:00', /not a duration/],
  ['PT', /not a duration/],
  ['soon', /not a duration/],
])('%j is refused with its cause', (typed, cause) => {
  expect(parseDuration(typed)).toEqual({ problem: expect.stringMatching(cause) });
});
