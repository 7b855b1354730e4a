import { describe, expect, test } from 'vitest';
import { withoutRounding } from '../../server/src/advice/rounding';
import { headlineOf, unlessOf } from '../../server/src/advice/status';
import { MINUTE } from '../../server/src/time/units';
import { check, finding, folder, GRID, script, UNION } from './check';

const HOURLY = "y1 = x1.resample('1h').mean()";
const ROLLING = "y1 = x1.rolling('1h').mean()";
const SMOOTH = 'y1 = plant.smooth(x1)  # windowlint: history=1h future=0';

describe('the basis', () => {
  test.each([
    [[ROLLING], 'analysed'],
    [[SMOOTH], 'declared'],
    [[`${SMOOTH} measured by hand on site`], 'declared'],
    [[`${SMOOTH} measured, not proven`], 'measured'],
    [[`${SMOOTH} Measured, not proven (March export)`], 'measured'],
    [[SMOOTH, `${SMOOTH.replace('y1', 'y2')} measured, not proven`], 'measured'],
    [[`${ROLLING}  # windowlint: history=1h`], 'analysed'],
    [[`${ROLLING}  # windowlint: ignore[short-hold-back]`], 'analysed'],
    [[SMOOTH, "y2 = x1.rolling('30T').mean()  # windowlint: ignore[version-dependent-window]"], 'waived'],
  ])('of %j is %s', (code, basis) => {
    expect(check(script(['mode = "merge-union"', 'start-offset = "1h"'], 'import plant', ...code))).toMatchObject({
      status: 'fine',
      basis,
    });
  });

  test('is not waived by a comment on a hint that leaves the status alone', () => {
    const code = "y1 = x1.rolling('2h', center=True).mean()  # windowlint: ignore[two-sided-window]";
    const task = check(script([UNION, 'start-offset = "2h"', 'hold-back = "1h"'], code));
    expect(task).toMatchObject({ status: 'fine', basis: 'analysed', findings: [] });
  });

  test('names each comment that is taken on trust', () => {
    expect(check(`import plant\n${SMOOTH}`).trusted).toEqual([
      { basis: 'declared', line: 2, text: 'The comment on line 2 declares a window, which windowlint cannot check.' },
    ]);
  });
});

describe('a task with no mode recorded', () => {
  test.each([
    [['hold-back = "1h"'], HOURLY, 'Interval, Keys or Snapshot'],
    [['start-offset = "1h"'], ROLLING, 'Interval, Keys or Snapshot'],
    [['hold-back = "10min"'], 'y1 = x1', 'Interval or Keys'],
    [[], 'y1 = max(x1, 0)', 'Interval or Keys'],
  ])('is not fine with %j, %j', (settings, code, modes) => {
    const task = check(script(settings, code));
    expect(headlineOf(task)).toBe(`right unless the mode is ${modes}`);
    expect(task.reason).toMatch(/No mode is recorded.*Record the mode/);
    expect(task.findings.filter(({ condition }) => condition)).toEqual([]);
    expect(check(task.text, folder(UNION)).conditions).toEqual([]);
  });

  test.each([HOURLY, ROLLING])('keeps its plain answer while %s has no offsets', (code) => {
    expect(check(code)).toMatchObject({ status: 'no-offsets', conditions: [], findings: [{ severity: 'warning' }] });
  });
});

test.each([
  [['a', 'a'], 'a'],
  [['a', 'b'], 'a, or b'],
  [['a', 'b', 'c'], 'a, or b (and 1 more condition)'],
])('the conditions %j are listed as %j', (all, words) => {
  expect(unlessOf(all.map((unless) => ({ unless })))).toBe(words);
});

describe('a task that is fine has no offset to lengthen', () => {
  test.each([
    [['hold-back = "5min"'], `${HOURLY}  # windowlint: ignore[short-hold-back]`, 'fine'],
    [[], `${ROLLING}  # windowlint: ignore[short-start-offset]`, 'no-offsets'],
    [
      ['max-lateness = "3min"', 'realtime-offset = "1min"  # windowlint: ignore[short-realtime-offset]'],
      'y1 = x1',
      'wrong-values',
    ],
    [['start-offset = "5min"'], `${ROLLING}  # windowlint: ignore[short-start-offset]`, 'wrong-values'],
    [['hold-back = "2h"  # windowlint: ignore[needless-hold-back]'], 'y1 = x1', 'fine'],
  ])('so a comment on %j, %j leaves it %s', (settings, code, status) => {
    expect(check(script([UNION, ...settings], code))).toMatchObject({ status, basis: 'waived', findings: [] });
  });

  test('where it is long enough, though shorter than the round figure', () => {
    const { status, settings, advice } = check(script([...GRID, 'hold-back = "55min"'], HOURLY));
    expect([status, advice.recommended.holdBack]).toEqual(['fine', 60 * MINUTE]);
    expect(withoutRounding(status, settings, advice)).toEqual({
      recommended: { startOffset: 0, holdBack: 55 * MINUTE },
      lag: { recorded: 55 * MINUTE, recommended: 55 * MINUTE },
    });
  });
});

describe('code that was not understood', () => {
  test.each([
    'y1 = x1.groupby(plant.shift_of(x1.index)).cumsum()',
    'y1 = x1.cumsum().pipe(plant.change)',
    'y1 = x1 * len(plant.limits(x1))',
  ])('may give %j a limit', (code) => {
    const { status, cause, analysis } = check(`import plant\n${code}`);
    expect([status, cause.rule, analysis.needs.history.kind]).toEqual(['not-understood', 'unknown-window', 'unknown']);
  });

  test('is named in the finding that it puts in doubt', () => {
    const text = 'import plant\ntotal = x1.cumsum()\ny1 = plant.change(total)';
    expect(finding(text, 'unbounded-history').message).toMatch(/may be a false alarm.* line 3\./);
  });

  test('does not excuse another output', () => {
    const text = 'import plant\ny1 = plant.change(x1.cumsum())\ny2 = x1.cummax()';
    const { status, cause, analysis } = check(text);
    expect([status, cause.span.start]).toEqual(['cannot-be-right', text.indexOf('cummax')]);
    expect(analysis.needs.history.obstacles[0]).toMatchObject({ kind: 'unbounded', span: cause.span });
  });
});
