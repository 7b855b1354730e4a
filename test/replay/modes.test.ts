import { describe, expect, test } from 'vitest';
import { Origin } from '../../server/src/align/rows';
import { DAY, HOUR, MINUTE } from '../../server/src/time/units';
import { causesOf, channel, CLEAN, GRID, run, task, writtenValues } from './support';

const MODES = [GRID, { mode: 'keys', keys: ['x3'] }, { mode: 'merge-union' }, { mode: 'merge-align' }, {}];
const WINDOWED = "y1 = (x1 - x2).rolling('3h').mean()\ny2 = x2.resample('1h').sum()";

describe('generated data', () => {
  test.each(MODES)('puts only the script on trial under %j', async (settings) => {
    const { current, recommended, rows } = await run(task(WINDOWED, settings));
    expect(causesOf(current)).toEqual(['future', 'history']);
    expect(recommended).toMatchObject(CLEAN);
    expect(rows.columns.some(({ origins }) => origins.includes(Origin.sampled) || origins.includes(Origin.held))).toBe(
      false,
    );
    expect(rows.times[0]).toBeLessThan(recommended!.runs[0]!.read.from);
  });

  test('is the same every time', async () => {
    expect((await run(task(WINDOWED))).rows).toEqual((await run(task(WINDOWED))).rows);
  });

  test('has gaps as long as max-gap, and none longer', async () => {
    const { rows, recommended } = await run(task('y1 = x1.rolling(5).mean()', { 'max-gap': '10min' }));
    expect(Math.max(...rows.times.slice(1).map((time, row) => time - rows.times[row]!))).toBe(10 * MINUTE);
    expect(recommended).toMatchObject(CLEAN);
  });
});

describe('run times', () => {
  test('with no schedule, none falls on a row or a bin', async () => {
    const { current } = await run(task("y1 = x1.resample('1h').mean()"));
    expect(current.runs.filter(({ time }) => time % (5 * MINUTE) === 0)).toEqual([]);
  });

  test.each([
    ["resample('1D').mean()", { holdBack: DAY - 2 * HOUR }],
    ["resample('1D', label='right').mean()", { startOffset: DAY - HOUR }],
    ["resample('MS').mean()", { holdBack: 31 * DAY - 2 * HOUR }],
    ["rolling('24h').mean()", { startOffset: 22 * HOUR }],
  ])('an offset that is one row short of %s is caught', async (call, offsets) => {
    const { current } = await run(task(`y1 = x1.${call}`, { mode: 'interval', interval: '1h' }), { offsets });
    expect(current.wrong).toBeGreaterThan(0);
  });

  test('a recorded schedule that is too quick for a long window is thinned, and a note says so', async () => {
    const text = task("y1 = x1.resample('W').mean()", { mode: 'interval', interval: '1h', schedule: '5min' });
    const { current, notes } = await run(text);
    expect(current.runs.length).toBeLessThan(1000);
    expect(notes.join()).toMatch(/Only \d+ of the schedule's runs/);
  });
});

test("Merge Align's first row counts the events before it as new", async () => {
  const channels = [
    channel('x1', [
      [0, 1],
      [12, 2],
      [30, 3],
    ]),
    channel('x2', [
      [10, 10],
      [20, 20],
      [25, 30],
    ]),
  ];
  const { current } = await run(task('y1 = x1 + x2', { mode: 'merge-align' }), { channels });
  expect([...writtenValues(current)]).toEqual([
    [10, 11],
    [20, 22],
    [30, 33],
  ]);
});

describe('a per-row task', () => {
  test('is given plain numbers, one row at a time', async () => {
    const code = 'assert type(x1) is float\ny1 = x1 / x2 if x2 > 50 else None\ny2 = "hot" if x1 > 60 else "cold"';
    const { current, truth, rows } = await run(task(code, { ...GRID, calculation: 'per-row' }));
    expect(current).toMatchObject(CLEAN);
    const series = (name) => truth.find((it) => it.name === name)!;
    expect(series('y1').times.length).toBe(rows.columns[1]!.values.filter((value) => value > 50).length);
    expect([...series('y2').labels!.values()].sort()).toEqual(['cold', 'hot']);
  });

  test('is recognised without the setting', async () => {
    const { current } = await run(task('import math\ny1 = math.sqrt(x1) if x1 > 30 else 0'));
    expect(current).toMatchObject(CLEAN);
  });
});

describe('a Snapshot task', () => {
  const SNAPSHOT = { mode: 'snapshot', schedule: '10min' };

  test('makes one row for each run that finds something new, with a value for every input', async () => {
    const channels = [
      channel('x1', [
        [0, 1],
        [4, 2],
        [10, 3],
        [33, 4],
      ]),
      channel('x2', [
        [0, 100],
        [18, 200],
      ]),
    ];
    const { current } = await run(task('y1 = x1 + x2', SNAPSHOT), { channels });
    expect([...writtenValues(current)]).toEqual([
      [0, 101],
      [10, 103],
      [20, 203],
      [40, 204],
    ]);
    expect(current).toMatchObject(CLEAN);
  });

  test.each([SNAPSHOT, { mode: 'snapshot' }, { ...SNAPSHOT, calculation: 'per-row' }])(
    'is clean under %j',
    async (settings) => {
      expect((await run(task('y1 = x1 / x2', settings))).current).toMatchObject(CLEAN);
    },
  );

  test.each(['x1.iloc[-1] * 2', "x1['value'].iloc[0] * 2"])('stamps %s with its run', async (value) => {
    const channels = [
      channel('x1', [
        [0, 1],
        [8, 2],
        [15, 3],
      ]),
    ];
    const { current } = await run(task(`y1 = ${value}`, SNAPSHOT), { channels });
    expect([...writtenValues(current)]).toEqual([
      [0, 2],
      [10, 4],
      [20, 6],
    ]);
    expect(current).toMatchObject(CLEAN);
  });

  test('gets a window wrong whatever its offsets', async () => {
    const { current, recommended } = await run(
      task("y1 = x1.rolling('1h').mean()", { ...SNAPSHOT, 'start-offset': '2h' }),
    );
    expect(current.wrong).toBeGreaterThan(0);
    expect(current.causes).toMatchObject([{ cause: 'history', cure: expect.stringContaining('No offset helps') }]);
    expect(recommended).toBeUndefined();
  });
});

test('inputs, outputs, the column and the tags may have other names', async () => {
  const settings = { inputs: ['flow'], outputs: ['double'], column: 'reading', channels: { flow: 'FT-101' } };
  const { current } = await run(task("double = flow['reading'] * 2", settings), {
    channels: [
      channel('FT-101', [
        [0, 1],
        [7, 2],
      ]),
    ],
  });
  expect([...writtenValues(current)]).toEqual([
    [0, 2],
    [7, 4],
  ]);
});

describe('past a limit the answer is a refusal, before Python is even looked for', () => {
  test.each([
    ['rows', task("y1 = x1.resample('MS').sum()", { mode: 'interval', interval: '1ms' }), {}],
    [
      'rows',
      task('y1 = x1', { mode: 'interval', interval: '1ms' }),
      {
        channels: [
          channel('x1', [
            [0, 1],
            [525_600, 2],
          ]),
        ],
      },
    ],
    ['runs', task("y1 = x1.rolling('24h').sum()"), { schedule: { period: 1 } }],
    ['pages', task("y1 = x1.rolling('60D').sum()", { mode: 'interval', interval: '1min', 'page-size': 1 }), {}],
    [
      'rows over all its runs',
      task("y1 = x1.rolling('30D').sum()", { mode: 'interval', interval: '1min' }),
      { schedule: { period: MINUTE } },
    ],
  ])('too many %s', async (things, text, request) => {
    await expect(run(text, request, { python: 'no-such-python' })).rejects.toThrow(`${things}; the limit is`);
  });
});
