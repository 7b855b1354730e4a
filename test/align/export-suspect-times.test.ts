// Stamps that were spoilt on their way to the file: each still reads as a time, but as the wrong one. The reader asks.
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../server/src/time/units';
import { read } from './support';

type Spelling = (time: DateTime) => string;

const instant = (text: string) => Date.parse(`2026-${text}Z`);
const every = (step: number, from: string, to: string) =>
  Array.from({ length: (instant(to) - instant(from)) / step + 1 }, (_, at) => instant(from) + at * step);
const utc = (time: number) => DateTime.fromMillis(time, { zone: 'utc', locale: 'en-US' });
const like =
  (format: string): Spelling =>
  (time) =>
    time.toFormat(format);
const CLEAN = like('yyyy-MM-dd HH:mm:ss');

const rowOf = (tag: string, time: number, spell: Spelling) => `${tag},${spell(utc(time))},${(time / MINUTE) % 997}`;
const fileOf = (rows: string[]) => ['Tag,Timestamp,Value', ...rows].join('\n');
const oneTag = (times: number[], spell: Spelling) => fileOf(times.map((time) => rowOf('a', time, spell)));
const ORDERS: Record<string, (times: number[], spell: Spelling) => string> = {
  'oldest first': (times, spell) => fileOf(times.flatMap((time) => ['a', 'b'].map((tag) => rowOf(tag, time, spell)))),
  'newest first': (times, spell) => oneTag(times.toReversed(), spell),
  'by tag': (times, spell) => fileOf(['a', 'b'].flatMap((tag) => times.map((time) => rowOf(tag, time, spell)))),
};

async function expectAsked(file: string, message: RegExp) {
  await expect(read(file)).rejects.toMatchObject({
    question: 'timestamps',
    choices: ['as-written'],
    message: expect.stringMatching(message),
  });
}

async function expectUntouched(times: number[], file = oneTag(times, CLEAN), timestamps?: 'as-written') {
  const { channels } = await read(file, { timeZone: 'UTC', timestamps });
  expect([...channels[0]!.times]).toEqual([...new Set(times)].sort((a, b) => a - b));
}

describe('a 12-hour clock with no AM or PM', () => {
  const twelve = like('yyyy-MM-dd hh:mm:ss');
  const NO_HALF_DAY = /12-hour clock with no AM or PM: .* on line \d+/;

  describe.each(Object.entries(ORDERS))('%s', (_, write) => {
    test.each([
      ['a working day', every(10 * MINUTE, '03-17T08:00', '03-17T17:00')],
      ['a whole day', every(HOUR, '03-17T00:00', '03-18T00:00')],
      ['days cut at both ends', every(15 * MINUTE, '03-17T15:00', '03-20T09:00')],
      ['a night', every(5 * MINUTE, '03-17T22:00', '03-18T00:30')],
      ['every fourth hour', every(4 * HOUR, '03-17T00:00', '03-20T20:00')],
      ['day shifts', [17, 18].flatMap((day) => every(HOUR, `03-${day}T08:00`, `03-${day}T17:00`))],
      ['a morning or an afternoon', every(10 * MINUTE, '03-17T00:00', '03-17T11:50')],
      [
        'a pause at noon',
        [...every(MINUTE, '03-17T11:00', '03-17T11:30'), ...every(MINUTE, '03-17T13:00', '03-17T13:30')],
      ],
      ['a lone reading on another day', [...every(HOUR, '03-17T06:00', '03-17T18:00'), instant('03-19T15:00')]],
      ['a few readings', ['11:00', '12:00', '13:00'].map((time) => instant(`03-17T${time}`))],
      ['three shifts a day', every(8 * HOUR, '03-17T06:00', '03-20T22:00')],
    ])('is asked about in %s', (_, times) => expectAsked(write(times, twelve), NO_HALF_DAY));
  });

  test.each(['M/d/yyyy h:mm', "yyyy-MM-dd'T'hh:mm:ss'Z'", 'dd-MMM-yy hh:mm:ss'])('is found in %s', (format) =>
    expectAsked(oneTag(every(HOUR, '03-17T06:00', '03-18T18:00'), like(format)), NO_HALF_DAY),
  );

  const morning = every(10 * MINUTE, '03-17T01:00', '03-17T12:50');
  test.each(Object.entries(ORDERS))('a morning on a 24-hour clock is left alone, %s', (_, write) =>
    expectUntouched(morning, write(morning, CLEAN)),
  );

  test.each([
    ['in no order', morning.toSorted((a, b) => Math.sin(a) - Math.sin(b))],
    ['on several days', [17, 18, 19].flatMap((day) => every(HOUR, `03-${day}T01:00`, `03-${day}T12:00`))],
    ['with the newest day first', [19, 18, 17].flatMap((day) => every(HOUR, `03-${day}T01:00`, `03-${day}T12:00`))],
    ['sampled at about noon', ['17T08:00', '17T11:30', '18T12:00'].map((time) => instant(`03-${time}`))],
  ])('so is one %s', (_, times) => expectUntouched(times));

  test.each([
    ['with a late reading at the end', [...morning, instant('03-17T03:05')]],
    ['pasted twice', [...morning.slice(6, 60), ...morning.slice(6, 60)]],
    ['joined the wrong way round', [...morning.slice(50, 60), ...morning.slice(20, 50)]],
  ])('a morning %s is read once the user says that it is as written', async (_, times) => {
    await expectAsked(oneTag(times, CLEAN), NO_HALF_DAY);
    await expectUntouched(times, undefined, 'as-written');
  });

  test('a morning that says AM is left alone in any order', () => {
    const times = [...morning.slice(30, 66), ...morning.slice(0, 30)];
    return expectUntouched(times, oneTag(times, like('yyyy-MM-dd hh:mm a')));
  });
});

describe('dates with day and month swapped up to the 12th', () => {
  const serial: Spelling = (time) => (time.toMillis() / DAY + 25569).toFixed(8);
  const halfSwapped =
    (converted: Spelling, text: Spelling): Spelling =>
    (time) =>
      time.day > 12 ? text(time) : converted(time.set({ month: time.day, day: time.month }));
  const dayFirst = like('dd/MM/yyyy HH:mm:ss');
  const excel = halfSwapped(like('yyyy-MM-dd HH:mm'), dayFirst);
  const SWAPPED = /day and month.* on line \d+ may be \d+ \w+ 2026/;
  const march = every(6 * HOUR, '03-08T00:00', '03-16T18:00');

  describe.each(Object.entries(ORDERS))('%s', (_, write) => {
    test.each([
      ['part of a month', march],
      ['two days', every(HOUR, '03-12T20:00', '03-13T04:00')],
      ['the turn of a month', every(6 * HOUR, '03-30T00:00', '04-02T18:00')],
      ['days that stay in order', every(6 * HOUR, '12-10T00:00', '12-14T18:00')],
      ['a whole year', every(DAY, '01-01T06:00', '12-31T06:00')],
      ['weekly samples', every(7 * DAY, '03-02T06:00', '04-27T06:00')],
    ])('are asked about in %s', (_, times) => expectAsked(write(times, excel), SWAPPED));
  });

  test.each([
    ['with named months', halfSwapped(like('d-MMM-yy H:mm'), dayFirst)],
    ['as serial dates', halfSwapped(serial, dayFirst)],
    ['without their seconds', halfSwapped(like('dd/MM/yyyy HH:mm'), dayFirst)],
    ['from a month-first file', halfSwapped(like('yyyy-MM-dd HH:mm'), like('M/d/yyyy h:mm:ss a'))],
    ['in one spelling', halfSwapped(CLEAN, CLEAN)],
  ])('are asked about %s', (_, spell) => expectAsked(oneTag(march, spell), SWAPPED));

  const rows = (times: number[], spell: Spelling) => times.map((time) => rowOf('a', time, spell));
  test.each([
    ['sorted afterwards', fileOf(rows(march, halfSwapped(CLEAN, CLEAN)).sort())],
    ['that are few and far apart', oneTag(every(7 * DAY, '03-09T06:00', '03-23T06:00'), excel)],
    [
      'in one of two joined exports',
      fileOf([
        ...rows(every(DAY, '02-01T06:00', '02-28T06:00'), dayFirst),
        ...rows(every(DAY, '03-01T06:00', '03-31T06:00'), excel),
      ]),
    ],
    [
      'beside a column that does not show it',
      ['Time,a,Time,b', ...march.map((time, at) => `${excel(utc(time))},1,${excel(utc(march[at % 8]!))},2`)].join('\n'),
    ],
  ])('are asked about, %s', (_, file) => expectAsked(file, SWAPPED));

  const year = every(DAY, '01-01T06:00', '12-31T06:00');
  const monthly = year.filter((time) => utc(time).day === 1);
  const respelled: Spelling = (time) => time.toFormat(time.day > 12 ? 'dd/MM/yyyy HH:mm:ss' : 'd/M/yyyy H:mm');
  test.each<[string, number[], string?]>([
    ['a spreadsheet kept the order of the numbers', march, oneTag(march, respelled)],
    ['it did so for a year', year, oneTag(year, respelled)],
    ['two exports meet at the 13th', march, oneTag(march, (time) => (time.day > 12 ? dayFirst : CLEAN)(time))],
    ['the rows were sorted as text', year, fileOf(rows(year, dayFirst).sort())],
    ['a meter is read monthly', monthly],
    ['and once more', [monthly[0]!, instant('01-13T06:00'), ...monthly.slice(1)]],
  ])('nothing is swapped where %s', (_, times, file) => expectUntouched(times, file));

  test('nor in any file that is in order', async () => {
    const days = fc.uniqueArray(fc.nat(500), { minLength: 1, maxLength: 30 });
    const property = fc.asyncProperty(days, fc.boolean(), (some, isNewestFirst) => {
      const times = some.map((day) => year[0]! + day * DAY).sort((a, b) => (isNewestFirst ? b - a : a - b));
      return expectUntouched(times);
    });
    await fc.assert(property, { seed: 4, numRuns: 500 });
  });
});
