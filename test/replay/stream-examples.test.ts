// The worked examples of Stream's page on offsets.
import { describe, expect, test } from 'vitest';
import { explainValue } from '../../server/src/replay/words/explain-value';
import { HOUR, MINUTE } from '../../server/src/time/units';
import { channel, CLEAN, everyFiveMinutes, GRID, run, scheduleOf, START, task, writtenValues } from './support';

const RIGHT_LABELLED = "y1 = x1.resample('1h', label='right').mean()";
const PLAIN = "y1 = x1.resample('1h').mean()";
/** Each reading is its own number, so the mean of an hour is easy to tell. */
const channels = [
  channel(
    'x1',
    everyFiveMinutes(12 * 12, (event) => event),
  ),
];

describe.each([2, 3])('on pandas %i', (pandas) => {
  test('the value stamped 03:00 is 1.5', async () => {
    const readings = channel('x1', [
      [120, 1],
      [150, 2],
      [180, 99],
    ]);
    const { current, python } = await run(
      task(RIGHT_LABELLED, { 'start-offset': '1h' }),
      { channels: [readings] },
      { pandas },
    );
    expect(python.pandas).toMatch(new RegExp(`^${pandas}\\.`));
    expect([...writtenValues(current)]).toEqual([[180, 1.5]]);
    expect(current.runs.at(-1)!.withheld).toBe(1);
  });

  test('the first right-labelled row is at data start + 1h, or at data start with a start offset', async () => {
    const request = { channels, from: START + 2 * HOUR, schedule: scheduleOf('daily 00:00') };
    const { current, recommended } = await run(task(RIGHT_LABELLED, {}), request, { pandas });
    expect([...writtenValues(current).keys()][0]).toBe(180);
    expect(current).toMatchObject({ wrong: 0, missing: 1 });
    expect(recommended).toMatchObject({ ...CLEAN, offsets: { startOffset: HOUR, holdBack: 0 }, lag: 0 });
    expect([...writtenValues(recommended!).keys()][0]).toBe(120);
  });

  test('at 05:30 the newest stamp is a partial 05:00, or a complete 04:00 with hold-back', async () => {
    const request = { channels, from: START + HOUR, to: START + 330 * MINUTE, schedule: scheduleOf('daily 00:00') };
    const { current, recommended } = await run(task(PLAIN, {}), request, { pandas });
    expect([...writtenValues(current)].at(-1)).toEqual([300, 62.5]);
    expect([...writtenValues(recommended!)].at(-1)).toEqual([240, 53.5]);
    expect(recommended).toMatchObject({ ...CLEAN, lag: HOUR });
    expect(explainValue(current, current.worst!).seen).toContain("saw 30min of the value's 1h window");
  });

  test('the partial 05:00 is never corrected', async () => {
    const { current } = await run(
      task(PLAIN, {}),
      { channels, schedule: scheduleOf('daily 05:30, 11:00') },
      { pandas },
    );
    expect(current.runs.length).toBeGreaterThan(2);
    const series = current.series[0]!;
    const index = series.times.indexOf(START + 5 * HOUR);
    const { run: writer, causes } = explainValue(current, { series: 0, index });
    expect(series.truth[index]).toBe(65.5);
    expect(series.written[index]).toBe(63);
    expect(writer.time).toBe(START + 330 * MINUTE + 1000);
    expect(causes).toMatchObject([{ cause: 'future', cure: 'Set the output hold-back to 1h.' }]);
  });
});

describe('page size', () => {
  const twoSided = "y1 = x1.diff().resample('1h').sum()";
  const offGrid = channel(
    'x1',
    everyFiveMinutes(300).map(([minute, value]) => [minute! + 2, value!]),
  );

  test('changes no value of a task whose offsets are right', async () => {
    const settings = { ...GRID, 'start-offset': '2h', 'hold-back': '65min', schedule: '0 */4 * * *' };
    const whole = await run(task(twoSided, settings), { channels: [offGrid] });
    for (const size of [1, 7, 25]) {
      const { current } = await run(task(twoSided, { ...settings, 'page-size': size }), { channels: [offGrid] });
      expect(current.runs.length).toBeGreaterThan(whole.current.runs.length);
      expect(current).toMatchObject(CLEAN);
      expect(writtenValues(current)).toEqual(writtenValues(whole.current));
    }
  });

  test('does not cut the runs of a table task, which is held back once for each run', async () => {
    const settings = { ...GRID, schedule: '0 */4 * * *', destination: 'table' };
    const whole = await run(task(PLAIN, settings), { channels });
    const paged = await run(task(PLAIN, { ...settings, 'page-size': 7 }), { channels });
    expect(paged.current).toEqual(whole.current);
    expect(paged.notes.join()).toContain('each run was replayed as one page');
  });

  test('makes more wrong values where they are not', async () => {
    const settings = { ...GRID, schedule: '0 */4 * * *' };
    const whole = await run(task(PLAIN, settings), { channels });
    const paged = await run(task(PLAIN, { ...settings, 'page-size': 7 }), { channels });
    expect(paged.current.wrong).toBeGreaterThan(whole.current.wrong);
    expect(explainValue(paged.current, { series: 0, index: 1 }).who).toMatch(/^Page 2 of run 2,/);
  });
});

test('the realtime offset and the hold-back stack', async () => {
  const { current } = await run(task(PLAIN, { ...GRID, 'hold-back': '1h', 'realtime-offset': '1h' }));
  expect(current).toMatchObject({ ...CLEAN, lag: 2 * HOUR });
  const last = current.runs.at(-1)!;
  expect([last.time - last.read.to, last.time - last.write.to]).toEqual([HOUR, 2 * HOUR]);
});
