// Only the tags and the period that are asked for are kept, and that changes no row.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align } from '../../server/src/align/align';
import { MAX_CHANNELS } from '../../server/src/align/limits';
import { MINUTE } from '../../server/src/time/units';
import { eventsOf, read } from './support';

const START = Date.UTC(2026, 2, 17, 13);
const stamp = (minute: number) => new Date(START + minute * MINUTE).toISOString();
const lines = (count: number, line: (at: number) => string) => Array.from({ length: count }, (_, at) => line(at));

test('the rows are those of the whole file, in any order and layout', async () => {
  const readings = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.nat(30), fc.nat(9)), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
  });
  const modes = fc.constantFrom(
    'merge-union' as const,
    'merge-align' as const,
    'interval' as const,
    'snapshot' as const,
  );
  const property = fc.asyncProperty(
    readings,
    fc.boolean(),
    modes,
    fc.nat(30),
    fc.nat(15),
    async (all, isWide, mode, start, length) => {
      const rows = [['a', 5, 1] as const, ...all].map(([tag, minute, value]) =>
        [stamp(minute), ...(isWide ? ['a', 'b', 'c'].map((it) => (it === tag ? value : '')) : [tag, value])].join(),
      );
      const file = [isWide ? 'Time,a,b,c' : 'Time,Tag,Value', ...rows].join('\n');
      const window = { from: START + start * MINUTE, to: START + (start + length + 1) * MINUTE };
      const options = { ...window, mode, interval: MINUTE, schedule: 2 * MINUTE, horizon: Infinity };
      expect(align((await read(file, { keep: window })).channels, options)).toEqual(
        align((await read(file)).channels, options),
      );
      const ofTag = (await eventsOf(file)).filter((event) => event.startsWith('a'));
      // Which of two values for one time stands depends on the order of the rows, which other tags help to show.
      const timesOf = (events: string[]) => events.map((event) => event.slice(0, -2));
      expect(timesOf(await eventsOf(file, { keep: { tags: ['A'] } }))).toEqual(timesOf(ofTag));
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

test.each([1, -1])('outside the period only the nearest readings are kept, in direction %i', async (direction) => {
  const rows = lines(1000, (at) => `${stamp(at)},${at}`);
  const file = ['Time,x', ...(direction > 0 ? rows : rows.toReversed())].join('\n');
  const { channels } = await read(file, { keep: { from: START + 500 * MINUTE, to: START + 502 * MINUTE } });
  expect([...channels[0]!.values]).toEqual([499, 500, 501, 502]);
});

test('the limit on tags is on those that are kept', async () => {
  const file = ['Tag,Time,Value', ...lines(MAX_CHANNELS + 1, (at) => `x${at},${stamp(0)},${at}`)].join('\n');
  const { channels, report } = await read(file, { keep: { tags: ['x7'] } });
  expect([channels.map(({ values }) => values[0]), report.otherTags.length]).toEqual([[7], MAX_CHANNELS]);
});

test("a file's only tag is kept under any name", async () => {
  expect(await eventsOf(`Time,Flow\n${stamp(0)},1`, { keep: { tags: ['x1'] } })).toHaveLength(1);
  expect(await eventsOf(`Time,Flow,Head\n${stamp(0)},1,2`, { keep: { tags: ['x1'] } })).toEqual([]);
});

test('other tags still show the order of the dates, the decimal mark and the good quality', async () => {
  const keep = { tags: ['a'] };
  const long = 'Tag;Time;Value;Quality\na;03/04/2026;1.234;192\na;04/04/2026;1;3\nb;13/04/2026;7.5;192';
  expect(await eventsOf(long, { keep })).toEqual(['a 2026-04-03T00:00:00Z 1.234']);
  expect(await eventsOf('Time;a;b\n2026-04-03;1.234;7.5', { keep })).toEqual(['a 2026-04-03T00:00:00Z 1.234']);
});

test('a fault in a column or a month that is not kept is still found, if it bears on those that are', async () => {
  const split = ['Time,a,b', ...lines(400, (at) => `${stamp(at)},1,2`), `${stamp(400)},7,5,2`].join('\n');
  await expect(read(split, { keep: { tags: ['a'] } })).rejects.toThrow('Line 402 has 4 cells');
  const local = ['Time,a', ...['01:30', '02:00', '02:30', '02:00', '23:00'].map((time) => `2026-10-25 ${time},1`)];
  await expect(read(local.join('\n'), { keep: { from: Date.UTC(2026, 10) } })).rejects.toMatchObject({
    question: 'timeZone',
  });
});
