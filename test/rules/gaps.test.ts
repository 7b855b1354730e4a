import { describe, expect, test } from 'vitest';
import { headlineOf } from '../../server/src/advice/status';
import { check, finding, folder, offsets, script } from './check';

const EACH = 'max-gap = { x1 = "4d", x2 = "5min" }';
const COUNTING = 'y1 = (x2 - x1).rolling(3).mean()';
const verdict = (text: string) => [headlineOf(check(text)), check(text).basis];

describe('a max-gap for each input', () => {
  test.each([
    [['mode = "keys"', 'keys = ["x1"]'], '8d5min', '5min'],
    [['mode = "keys"', 'keys = ["x2"]'], '4d10min', '4d'],
    [['mode = "keys"', 'keys = ["x1", "x2"]'], '4d10min', '4d'],
    [['mode = "merge-union"'], '10min', '0'],
    [['mode = "merge-align"'], '8d', '0'],
    [[], '8d', '0'],
    [['mode = "interval"', 'interval = "1min"', 'functions = { x1 = "discrete" }'], '8min', '5min'],
  ])('under %j', (settings, startOffset, holdBack) => {
    const single = (gap: string) => offsets(script([...settings, `max-gap = "${gap}"`], COUNTING));
    const text = script([...settings, EACH], COUNTING);
    const { needs } = check(text).analysis;
    expect(offsets(text)[1]).toBe(holdBack);
    expect(offsets(text)[0]).toBe(startOffset);
    expect(needs.history.kind).toBe('exact');
    expect(offsets(script([...settings, 'max-gap = { x1 = "4d", x2 = "4d" }'], COUNTING))).toEqual(single('4d'));
  });

  test("an input that the script does not read makes no rows, though the folder's table names it", () => {
    const defaults = folder('mode = "merge-union"', EACH);
    expect(offsets('y1 = x1.diff()', defaults)[0]).toBe('4d');
    expect(offsets('y1 = x3.diff()', defaults)[0]).toBe('no number');
  });

  test('Merge Align has no number while one input has no max-gap', () => {
    expect(offsets(script(['mode = "merge-align"', 'max-gap = { x1 = "4d" }'], COUNTING))[0]).toBe('no number');
  });

  test('an Interpolated input that the table leaves out is still a condition', () => {
    const text = script(
      ['mode = "interval"', 'interval = "1min"', 'max-gap = { x1 = "5min" }', 'hold-back = "5min"'],
      'y1 = x1 - x2',
    );
    expect(check(text).status).toBe('conditional');
    expect(finding(text, 'held-newest-rows')).toMatchObject({ code: 'x2', message: expect.stringContaining('for x2') });
  });

  test("a script's table lies over its folder's duration, and its duration over the folder's table", () => {
    const grid = ['mode = "interval"', 'interval = "1min"'];
    expect(offsets(script(['max-gap = { x1 = "5min" }'], 'y1 = x1 - x2'), folder(...grid, 'max-gap = "9min"'))[1]).toBe(
      '9min',
    );
    expect(offsets(script(['max-gap = "5min"'], 'y1 = x1 - x2'), folder(...grid, EACH))[1]).toBe('5min');
  });

  test.each([
    ['max-gap = { flow = "5min" }', '"flow" is not an input'],
    ['max-gap = { x1 = "0" }', 'longer than 0'],
    ['max-gap = { x1 = 5 }', 'no unit'],
  ])('%s is an error', (setting, words) => {
    expect(finding(script([setting], 'y1 = x1'), 'invalid-task-setting').message).toContain(words);
  });
});

describe('a measured gap', () => {
  const GRID = ['mode = "interval"', 'interval = "1min"', 'max-gap = "10min"', 'hold-back = "10min"'];

  test('that max-gap covers gives the basis "measured"', () => {
    expect(verdict(script([...GRID, 'measured-gap = "9min"'], 'y1 = x1'))).toEqual(['fine', 'measured']);
  });

  test('that max-gap leaves out is a condition, and changes no offset', () => {
    const text = script([...GRID, 'measured-gap = { x1 = "6h46min" }'], 'y1 = x1');
    expect(verdict(text)).toEqual(['right unless x1 has no reading for more than 10min', 'measured']);
    expect(finding(text, 'conditional-offsets').message).toContain('a gap of 6h46min');
    expect(offsets(text)).toEqual(['0', '10min']);
  });

  test.each([
    ['merge-union', 'y1 = (x1 + x2).diff()', 'fine', 'measured'],
    ['merge-union', 'y1 = x1.diff()', 'conditional', 'measured'],
    ['merge-align', 'y1 = (x1 + x2).diff()', 'conditional', 'measured'],
    ['merge-align', "y1 = (x1 + x2).rolling('10min').mean()", 'fine', 'analysed'],
  ])('counts only where the offsets rest on it: %s, %s', (mode, code, status, basis) => {
    const settings = [
      `mode = "${mode}"`,
      'start-offset = "10min"',
      'max-gap = "10min"',
      'measured-gap = { x1 = "6h", x2 = "9min" }',
    ];
    expect(check(script(settings, code))).toMatchObject({ status, basis });
  });
});

test.each([
  ['history=2h future=0 measured, not proven', 'fine'],
  ['history=2h future=0 measured, not proven; at worst 7h back', 'right unless a spell lasts longer than 2h'],
  [
    'history=2h future=0 measured, not proven; at worst 2h back and 5min ahead',
    'right unless a spell lasts longer than 0',
  ],
  ['history=2h future=0 measured, not proven; at worst 1h30min back', 'fine'],
])('a comment of %j reads as %j', (comment, headline) => {
  const settings = ['mode = "interval"', 'interval = "1min"', 'functions = { x1 = "discrete" }', 'start-offset = "2h"'];
  const text = script(settings, `y1 = x1.where(x1 > 0).ffill()  # windowlint: ${comment}`);
  expect(verdict(text)).toEqual([headline, 'measured']);
});

describe('a measured comment', () => {
  const DISCRETE = 'functions = { x1 = "discrete" }';
  const measured = (rows: string, settings: string[]) =>
    check(
      script(
        [
          ...settings,
          'start-offset = "3h"',
          'max-gap = "1min"',
          ...(settings.includes(DISCRETE) ? [] : ['hold-back = "1min"']),
        ],
        `y1 = x1.where(x1 > 0).ffill()  # windowlint: history=2h future=0 measured, not proven${rows}`,
      ),
    );
  const onGrid = (interval: string) => ['mode = "interval"', `interval = "${interval}"`, DISCRETE];

  test.each([
    ['interval 1min, x1 discrete', onGrid('60 s'), true],
    ['Interval 1 min, x1 Discrete', onGrid('1min'), true],
    ['interval 1min, x1 discrete', onGrid('5min'), false],
    ['interval 1min, x1 discrete', onGrid('1min').slice(0, 2), false],
    ['merge-union', onGrid('1min'), false],
    ['keys x2, x1 discrete', ['mode = "keys"', 'keys = ["x2"]', DISCRETE], true],
    ['keys x2, x1 discrete', ['mode = "keys"', 'keys = ["x1"]', DISCRETE], false],
    ['merge-align', [], false],
  ])('from the rows %j, on %j, fits: %s', (rows, settings, fits) => {
    const { status, conditions } = measured(`; rows: ${rows}`, settings);
    expect(status).toBe(fits ? 'fine' : 'conditional');
    expect(conditions.map(({ reason }) => reason)).toEqual(fits ? [] : [expect.stringContaining(`with "${rows}"`)]);
  });

  test('that names no rows holds, and says so', () => {
    expect(measured('', onGrid('5min'))).toMatchObject({
      status: 'fine',
      trusted: [{ text: expect.stringContaining('does not name its mode') }],
    });
  });
});

test('Merge Align waits for an input that the script does not read', () => {
  expect(offsets(script(['mode = "merge-align"', EACH], 'y1 = x2.diff()'))).toEqual(['4d', '0']);
});

test('max-gap does not stand in for the interval of a task in Interval mode', () => {
  expect(offsets(script(['mode = "interval"', 'max-gap = "1min"'], 'y1 = x1.diff()'))[0]).toBe('no number');
});

test('a max-gap that leaves out the key channel is asked for by name', () => {
  const text = script(['mode = "keys"', 'keys = ["x2"]', 'max-gap = { x1 = "5min" }'], 'y1 = x1.diff()');
  expect(finding(text, 'data-dependent-window').message).toContain('Record max-gap for x2 too.');
});

describe('an Interpolated input', () => {
  const ON_GRID = ['mode = "interval"', 'interval = "1min"'];

  test.each([
    [[], 'conditional'],
    [['max-gap = "10min"'], 'wrong-values'],
    [['functions = { x1 = "discrete" }'], 'fine'],
    [['functions = { x1 = "discrete" }', 'inputs = ["x1", "x2"]'], 'conditional'],
  ])('of a task with no calculation and %j makes it %s', (settings, status) => {
    expect(check(script([...ON_GRID, 'calculation = "none"', ...settings])).status).toBe(status);
  });

  test('may be what a hold-back is for, so that is only a hint', () => {
    expect(finding(script([...ON_GRID, 'hold-back = "10min"'], 'y1 = x1'), 'needless-hold-back').severity).toBe('hint');
  });
});
