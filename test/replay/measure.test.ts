import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { MINUTE } from '../../server/src/time/units';
import { temporaryFolder } from '../support/folders';
import { channel, CLEAN, everyFiveMinutes, run, task } from './support';

const measured = async (text, request = {}) => (await run(text, { ...request, measure: true })).measurement!;

test.each([
  ['x1 * 2', 0, 0],
  ["x1.rolling('24h').mean()", 1435, 0],
  ["x1.resample('1h').mean()", 0, 55],
  ["x1.resample('1h', label='right').mean()", 60, 0],
  ['x1.rolling(4, center=True).std()', 10, 5],
  ['x1.mask(x1 > 68).ffill(limit=4)', 20, 0],
  ['x1.shift(6, fill_value=x1.value.mean())', 30, 0],
  ["x1.resample('8h', offset='6h').transform('mean')", 475, 475],
])('%s needs %i and %i minutes', async (code, history, future) => {
  const { measurement, choices } = await run(task(`y1 = ${code}`), { measure: true });
  const { offsets, summary } = measurement!;
  expect(offsets).toEqual({
    startOffset: history && (history + future) * MINUTE,
    holdBack: future * MINUTE,
    realtimeOffset: 0,
  });
  expect(summary).toContain('measured, not proven');
  expect(choices).toBeUndefined();
});

test.each([
  ['x1.cumsum()', 'no start offset up to'],
  ['x1 - x1.mean()', 'no start offset or output hold-back up to'],
  ["x1.resample('7min').mean()", 'no start offset up to'],
])('nothing is enough for %s', async (code, words) => {
  const { offsets, summary } = await measured(task(`y1 = ${code}`));
  expect(offsets).toBeUndefined();
  expect(summary).toContain(words);
});

test('offsets that pass only by luck are not said to have failed', async () => {
  const channels = [channel('x1', everyFiveMinutes(300))];
  const request = { channels, offsets: { startOffset: 2000 * MINUTE }, measure: true };
  const { current, measurement } = await run(task('y1 = x1.cumsum()'), request);
  expect(current).toMatchObject(CLEAN);
  expect(measurement!.summary).toMatch(/^The current offsets pass only at these run times, or on so little data\./);
});

test('what is measured for a maximum, which hides its reach from most cuts, replays clean', async () => {
  const text = task("y1 = x1.rolling('6h').max()");
  const { offsets } = await measured(text);
  expect((await run(text, { offsets })).current).toMatchObject(CLEAN);
});

test('on an export it takes in held rows and late events', async () => {
  const events = everyFiveMinutes(500).map(([minute, value], index) => [minute! + 2, value!, index % 7 === 0 ? 9 : 0]);
  const { offsets, reach } = await measured(task('y1 = x1.diff()'), { channels: [channel('x1', events)] });
  expect(reach).toEqual({ history: 5 * MINUTE, future: 0 });
  expect(offsets).toEqual({ startOffset: 7 * MINUTE, holdBack: 2 * MINUTE, realtimeOffset: 9 * MINUTE });
});

describe('for a call that cannot be read', () => {
  const folder = temporaryFolder({ 'vendor.py': "def smooth(x):\n    return x.rolling('2h').mean()\n" });
  const path = join(folder, 'task.py');
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each([
    ['y1 = vendor.smooth(x1)', 'history=2h future=0'],
    ["smooth = vendor.smooth(x1)\ny1 = smooth.rolling('6h').mean()", 'history=2h future=0'],
    ["y1 = vendor.smooth(x1) + x1.rolling('6h').mean()", 'history=6h future=0'],
    ["smooth = vendor.smooth(x1)\ny1 = smooth.shift(freq='-1h')", 'history=2h future=0'],
    ['smooth = vendor.smooth(x1)\ny1 = smooth.diff(12)', 'history=3h future=0'],
  ])('a declaration is offered, under which the recommendation is clean: %j', async (code, words) => {
    const text = task(`import vendor\n${code}`);
    const declared = (await run(text, { path, measure: true })).choices!.options[0]!.text;
    expect(declared).toContain(`import vendor\n# windowlint: ${words} measured, not proven; rows: interval 5min\n`);
    expect((await run(declared, { path })).recommended).toMatchObject(CLEAN);
  });
});
