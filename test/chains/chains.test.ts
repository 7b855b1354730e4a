import fc from 'fast-check';
import { expect, test } from 'vitest';
import { meterLagOf } from '../../server/src/chains/lag';
import { Links } from '../../server/src/chains/links';
import { spacingsOf } from '../../server/src/chains/spacing';
import { formatDuration } from '../../server/src/time/duration';
import { longestBetweenRuns, runsPerDay } from '../../server/src/time/runs';
import { parseSchedule } from '../../server/src/time/schedule';
import { HOUR, MINUTE } from '../../server/src/time/units';
import { check, script } from '../rules/check';
import { checkAmong, FLOW, GRID, task } from './support';

const messages = (files: Record<string, string>, name: string) =>
  checkAmong(files, name).findings.map((it) => it.message);
const reader = (settings: string[], code?: string) => task('A', 'B', settings, code);
const writer = (settings: string[], code?: string) => task('PV', 'A', ['schedule = "5min"', ...settings], code);

test('a reader waits for the realtime offset, the hold-back and the next run of its writer', () => {
  expect(check(FLOW['hourly.py']).status).toBe('fine');
  const { status, cause } = checkAmong(FLOW, 'hourly.py');
  expect(status).toBe('wrong-values');
  expect(cause).toMatchObject({
    offsets: { realtimeOffset: 32 * MINUTE },
    message:
      'Realtime offset of 32min needed: clean.py writes FT.15 up to 32min after its timestamp. That is its realtime offset of 2min + its hold-back of 15min + 15min between its runs. Only 2min is recorded.',
  });
});

test('the figure still holds once the tasks before are corrected', () => {
  expect(messages(FLOW, 'daily.py').join()).toMatch(/1h47min needed.*corrected \(1h17min as they are now\)/);
});

test('while an earlier task has no number for its hold-back, the figure is only the least', () => {
  const files = { ...FLOW, 'clean.py': FLOW['clean.py'].replace('y1 = x1', 'import vendor\ny1 = vendor.f(x1)') };
  const daily = checkAmong(files, 'daily.py');
  expect(daily.cause?.message).toContain('Realtime offset of at least 1h47min needed');
  expect(meterLagOf(daily, daily.advice.lag.recommended)).toBeUndefined();
});

test('tags match in any letter case, and a hold-back that Stream ignores adds no wait', () => {
  const files = { 'a.py': writer(['calculation = "per-row"', 'hold-back = "1h"']), 'b.py': task(' a', 'B', []) };
  expect(checkAmong(files, 'b.py').cause?.offsets).toEqual({ realtimeOffset: 5 * MINUTE });
});

test('with no schedule upstream there is no figure, and no "fine"', () => {
  const files = (offset: string) => ({
    'a.py': task('PV', 'A', ['realtime-offset = "2min"']),
    'b.py': reader([`realtime-offset = "${offset}"`]),
  });
  expect(checkAmong(files('2min'), 'b.py').cause).toMatchObject({
    message: expect.stringMatching(/more than 2min.*Record the schedule in a.py/),
  });
  expect(checkAmong(files('12min'), 'b.py')).toMatchObject({
    status: 'conditional',
    conditions: [{ unless: 'a.py runs less often than every 10min' }],
  });
});

test.each([
  [['hold-back = "0"'], "y1 = x1.resample('1h').mean()", { status: 'wrong-values' }],
  [[], 'y1 = x1.cumsum()', { status: 'wrong-values' }],
  [
    [],
    'import vendor\ny1 = vendor.smooth(x1)',
    { status: 'conditional', conditions: [{ unless: 'a.py writes wrong values' }] },
  ],
  [
    [...GRID, 'start-offset = "1h"'],
    'import numpy as np\ny1 = np.log(x1).ewm(span=10).mean()',
    {
      status: 'conditional',
      conditions: [{ unless: expect.stringMatching(/^[^,]* in a.py, which feeds this task$/) }],
    },
  ],
  [
    ['start-offset = "1h"'],
    'import v\ny1 = v.f(x1)  # windowlint: history=1h future=0',
    { status: 'fine', basis: 'declared' },
  ],
  [[], 'y1 = x1', { status: 'fine', basis: 'analysed' }],
])('what is known of the first task reaches the third: %j %s', (settings, code, expected) => {
  const files = {
    'a.py': writer(settings, code),
    'b.py': reader(['schedule = "5min"', 'realtime-offset = "2h"']),
    'c.py': task('B', 'C', ['realtime-offset = "3h"']),
  };
  const last = checkAmong(files, 'c.py');
  expect(last).toMatchObject(expected);
  expect(last.findings.filter(({ severity }) => severity !== 'hint')).toEqual([]);
});

test('a writer with no mode recorded leaves its reader with that condition', () => {
  const files = { 'a.py': writer([]).replace(/# mode.*\n/, ''), 'b.py': reader(['realtime-offset = "1h"']) };
  expect(checkAmong(files, 'b.py').conditions).toMatchObject([
    { unless: 'the mode is Interval or Keys in a.py, which feeds this task' },
  ]);
});

test.each([
  [GRID, 'y1 = x1 * 2', { gap: MINUTE, mayBeBlank: false }],
  [GRID, "y1 = x1.resample('1h').mean()", { gap: HOUR, mayBeBlank: false }],
  [GRID, "y1 = x1.where(x1 > 0).resample('1h').mean()", { gap: HOUR, mayBeBlank: true }],
  [[], "y1 = x1.resample('1h').mean()", { gap: HOUR, mayBeBlank: true }],
  [[], 'y1 = x1 * 2', undefined],
  [GRID, "y1 = x1[x1['value'] > 0]", undefined],
  [GRID, 'import v\ny1 = v.f(x1)', undefined],
])('the spacing of %j %s', (settings, code, expected) => {
  expect(spacingsOf(check(script(settings, code)), ['y1']).y1).toEqual(expected);
});

test('each output of one task has its own spacing', () => {
  const code = [
    "y1 = x1.where(x1 > 0).resample('1h').mean()",
    'y2 = x1.iloc[-1, 0]',
    'y3 = x1 * 2',
    "y4 = x1.resample('2h').mean()",
  ];
  expect(spacingsOf(check(script(GRID, code.join('\n'))), ['y1', 'y2', 'y3', 'y4', 'y5'])).toEqual({
    y1: { gap: HOUR, mayBeBlank: true },
    y3: { gap: MINUTE, mayBeBlank: false },
    y4: { gap: 2 * HOUR, mayBeBlank: false },
  });
});

test("a count of rows takes the writer's spacing, under a condition if it can leave blanks", () => {
  const counting = reader(['realtime-offset = "2h"', 'start-offset = "3h"'], 'y1 = x1.rolling(3).mean()');
  const after = (settings: string[]) =>
    checkAmong(
      { 'a.py': writer([...settings, 'hold-back = "1h"'], "y1 = x1.resample('1h').mean()"), 'b.py': counting },
      'b.py',
    );
  expect(check(counting).status).toBe('needs-setting');
  expect(after(GRID)).toMatchObject({ status: 'fine', analysis: { needs: { history: { least: 2 * HOUR } } } });
  expect(after([])).toMatchObject({ status: 'conditional', conditions: [{ unless: 'a.py leaves a value blank' }] });
});

test('the spacing passes through a task that has no window', () => {
  const files = {
    'a.py': writer([...GRID, 'hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
    'b.py': reader(['schedule = "5min"', 'realtime-offset = "2h"']),
    'c.py': task('B', 'C', ['realtime-offset = "3h"'], 'y1 = x1.diff()'),
  };
  expect(checkAmong(files, 'c.py').advice.recommended.startOffset).toBe(HOUR);
});

test("a max-gap that is shorter than the writer's spacing is not believed", () => {
  const files = {
    'a.py': writer([...GRID, 'hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
    'b.py': reader(['realtime-offset = "2h"', 'max-gap = "1min"', 'start-offset = "5min"'], 'y1 = x1.diff()'),
  };
  expect(checkAmong(files, 'b.py').advice.recommended.startOffset).toBe(HOUR);
});

test("a writer's spacing speaks only of the input that it feeds", () => {
  const holdBackWith = (discrete: string) => {
    const settings = [
      'mode = "interval"',
      'interval = "1min"',
      `functions = { ${discrete} = "discrete" }`,
      'max-gap = { x2 = "5min" }',
    ];
    const files = {
      'a.py': writer([...GRID, 'hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
      'b.py': reader(settings, 'y1 = x1 - x2'),
    };
    return checkAmong(files, 'b.py').advice.recommended.holdBack;
  };
  expect([holdBackWith('x1'), holdBackWith('x2')]).toEqual([5 * MINUTE, HOUR]);
});

test('of many writers of one tag, the slowest and the faulty one still count', () => {
  const writers = Array.from({ length: 40 }, (_, at) => [`w${at}.py`, writer(GRID)]);
  const files = {
    ...Object.fromEntries(writers),
    'w20.py': writer([...GRID, 'realtime-offset = "1h"']),
    'w30.py': writer(GRID, 'y1 = x1.cumsum()'),
    'b.py': reader([]),
  };
  const { findings, upstream } = checkAmong(files, 'b.py');
  expect(findings.map((it) => it.message).join()).toMatch(/1h5min needed: w20\.py.*depends on w30\.py/);
  expect(upstream.feeds.length).toBeLessThan(20);
});

test('a cycle is named, has no fix, and spoils what follows it', () => {
  const files = {
    'a.py': task('B', 'A', ['schedule = "5min"']),
    'b.py': reader(['schedule = "5min"']),
    'c.py': task('B', 'C', ['realtime-offset = "1d"']),
    'd.py': task('D', 'D', []),
  };
  const { status, cause } = checkAmong(files, 'a.py');
  expect([status, cause?.offsets]).toEqual(['cannot-be-right', undefined]);
  expect(cause?.message).toMatch(/[ab].py, [ab].py feed each other in a cycle/);
  expect(checkAmong(files, 'c.py').status).toBe('wrong-values');
  expect(messages(files, 'd.py')).toEqual([expect.stringContaining('which it writes itself')]);
});

const linksOf = (reads: number[][]) =>
  new Links(
    new Map(
      reads.map((tags, at) => [
        `${at}`,
        { reads: new Map(tags.map((tag, input) => [`x${input}`, `T${tag}`])), writes: new Map([['y1', `T${at}`]]) },
      ]),
    ),
  );

test('writers come first, and a cycle is just the tasks that reach each other', () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 2 }), { minLength: 8, maxLength: 8 });
  const holds = (reads: number[][]) => {
    const links = linksOf(reads);
    const reached = reads.map((direct) => new Set(direct));
    for (const set of reached) for (const at of set) for (const next of reads[at]) set.add(next);
    for (const [at, set] of reached.entries()) {
      const ring = [...set].filter((other) => reached[other].has(at));
      expect(new Set(links.cycleOf(`${at}`))).toEqual(new Set(ring.map(String)));
      for (const other of set) {
        if (!ring.includes(other)) expect(links.order.indexOf(`${other}`)).toBeLessThan(links.order.indexOf(`${at}`));
      }
    }
  };
  fc.assert(fc.property(graphs, holds), { seed: 1, numRuns: 200 });
});

test('a chain may be longer than the call stack', () => {
  const links = linksOf(Array.from({ length: 20_000 }, (_, at) => [at + 1]));
  expect([links.order[0], links.order.at(-1), links.groups().length]).toEqual(['19999', '0', 1]);
});

test.each([
  ['every 15 min', '15min', 96],
  ['daily 06:00 and 08:00', '22h', 2],
  ['daily 22:00 Europe/London', '25h', 1],
  ['*/5 8-17 * * 1-5', '2d14h5min', (120 * 5) / 7],
  ['monthly 1st 06:00', '31d', 12 / 365],
])('%s leaves at most %s between runs', (typed, longest, perDay) => {
  const schedule = parseSchedule(typed).schedule!;
  expect(formatDuration(longestBetweenRuns(schedule))).toBe(longest);
  expect(runsPerDay(schedule)).toBeCloseTo(perDay);
});
