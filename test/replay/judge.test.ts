import { describe, expect, test } from 'vitest';
import { explainValue } from '../../server/src/replay/explain';
import { DAY, HOUR, MINUTE } from '../../server/src/time/units';
import { channel, CLEAN, everyFiveMinutes, GRID, run, task } from './support';

const DISCRETE = { ...GRID, functions: { x1: 'discrete', x2: 'discrete' } };

describe.each([2, 3])('rounding is not a wrong value on pandas %i', (pandas) => {
  const readings = {
    'a large level': (_event, chance) => 1e6 + chance,
    'a sensor that sticks': (event, chance) => (event % 100 < 40 ? 71.3 : Math.round(700 + 50 * chance) / 10),
    'a wild reading': (event, chance) => (event === 300 ? 1e9 : 50 + chance),
  };
  const code = [
    "a, b = x1['value'], x2['value']",
    "y1 = a.rolling('1h').std()",
    "y2 = a.rolling('1h').corr(b)",
    'y3 = a.rolling(4).mean().round(1)',
    "y4 = (a - a.rolling('1h').mean()) / a.rolling('1h').std()",
  ].join('\n');

  test.each(Object.entries(readings))('with %s', async (_name, valueOf) => {
    const channels = ['x1', 'x2'].map((name, seed) => channel(name, everyFiveMinutes(3000, valueOf, seed)));
    const { current, recommended } = await run(task(code, DISCRETE), { channels }, { pandas });
    expect(recommended).toMatchObject(CLEAN);
    expect(current.wrong).toBeGreaterThan(100);
  });
});

test('a small error is still an error', async () => {
  const { current } = await run(task("y1 = x1 + x1.rolling('1h').mean() / 10_000"));
  expect(current.wrong).toBeGreaterThan(200);
});

describe('a decaying filter is judged by the tolerance', () => {
  const oneSpan = { offsets: { startOffset: 100 * MINUTE } };

  test('one span is too short by default, and enough at 0.2', async () => {
    const strict = await run(task('y1 = x1.ewm(span=20).mean()'), oneSpan);
    expect(strict.current.wrong).toBeGreaterThan(0);
    expect(strict.recommended).toMatchObject(CLEAN);
    const lenient = await run(task('y1 = x1.ewm(span=20).mean()', { ...GRID, tolerance: 0.2 }), oneSpan);
    expect(lenient.current).toMatchObject(CLEAN);
  });

  test.each([
    'ewm(span=400, adjust=False).mean()',
    'ewm(span=20).std()',
    'ewm(span=20).corr(x2)',
    'ewm(span=12).mean().round(1)',
    'ewm(span=12).mean() - x1.ewm(span=26).mean()',
    'diff().ewm(alpha=0.05, adjust=False).mean()',
  ])('%s is clean as recommended', async (call) => {
    expect((await run(task(`y1 = x1.${call}`))).recommended).toMatchObject(CLEAN);
  });

  test('another output of the same script is not', async () => {
    const code = "y1 = x1.ewm(span=3).mean()\ny2 = x1 + x1.rolling('6h').mean() / 1000";
    const { current } = await run(task(code), { offsets: { startOffset: 3 * HOUR } });
    expect(current.series.map(({ verdicts }) => verdicts.some(Boolean))).toEqual([false, true]);
  });
});

describe('a replay that compares nothing is an error', () => {
  const channels = [channel('x1', everyFiveMinutes(50))];

  test.each([
    ['only NaN', "y1 = x1 * float('nan')", {}],
    ['only NaN', 'y1 = x1 / 0', {}],
    ['no output', 'y1 = x1.iloc[:0]', {}],
    ['no output', 'z = x1', {}],
    ['a hold-back of 2d withholds', 'y1 = x1', { channels, offsets: { holdBack: 2 * DAY } }],
    ['no rows in that period', 'y1 = x1', { channels, from: 0, to: HOUR }],
  ])('%s: %s', async (message, code, request) => {
    await expect(run(task(code), request)).rejects.toThrow(new RegExp(`^Nothing was compared: .*${message}`));
  });

  test('one empty output among others is named', async () => {
    const { notes } = await run(task("y1 = x1\ny2 = x1 * float('nan')"));
    expect(notes).toContain('Nothing was compared for "y2": no value, or only NaN.');
  });
});

test('a NaN is not written, so a window that waits for enough rows leaves holes', async () => {
  const { current } = await run(task('y1 = x1.rolling(6).mean()'));
  expect(current.wrong).toBe(0);
  expect(explainValue(current, current.worst!).what).toContain('was never written');
});

test('text is compared as text', async () => {
  const code = "y1 = (x1['value'].rolling('2h').mean() > 50).map({True: 'high', False: 'low'})";
  const { current, recommended } = await run(task(code), { offsets: { startOffset: 0 } });
  expect(explainValue(current, current.worst!).what).toMatch(/written as "(high|low)"; the true value is "(high|low)"/);
  expect(recommended ?? (await run(task(code), { offsets: { startOffset: 2 * HOUR } })).current).toMatchObject(CLEAN);
});

test('a script with no repeatable answer is refused, and no offset is blamed', async () => {
  await expect(run(task('import random\ny1 = x1 + random.random()'))).rejects.toThrow('y1 differs between two runs');
});

test('a pass that rests on lucky run times says so', async () => {
  const { current, notes } = await run(
    task("y1 = x1.resample('1h').mean()", { ...GRID, schedule: '1h', 'hold-back': '5min' }),
  );
  expect(current).toMatchObject(CLEAN);
  expect(notes.join()).toContain("shorter than the script's reach");
});
