import { describe, expect, test } from 'vitest';
import { conditionRewrites } from '../../server/src/rules/shared/rewrites';
import { applyEdits } from '../../server/src/text/span';
import { check, finding, findings, fixed, GRID, offsets, script, UNION } from './check';
import { expectSoundFixes } from './sound-fixes';

const RULE = 'conditional-offsets';
const NUMPY = 'import numpy as np';
const LOG = 'y1 = np.log(x1).ewm(span=10).mean()';
const SUMS = "y1 = x1.resample('1h').sum().rolling('3h').mean()";
const SUM = "y1 = x1.resample('1h').sum()";
const INTERPOLATED = ['mode = "interval"', 'interval = "5min"'];

const onGrid = (...code: string[]) => script([...GRID, 'start-offset = "3h"'], NUMPY, ...code);

function verdict(text: string) {
  const { status, basis, conditions } = check(text);
  return [status, basis, ...conditions.map(({ kind }) => kind)];
}

describe("a condition of the script's", () => {
  test('is a warning on its call, with its cure, and the number is still given', () => {
    const text = onGrid(LOG);
    expect(finding(text, RULE)).toMatchObject({
      severity: 'warning',
      code: expect.stringContaining('log(x1)'),
      message: expect.stringMatching(/^The recommended offsets are right unless .* 0\. .*clip/),
    });
    expect(offsets(text)).not.toContain('no number');
    expect(verdict(text)).toEqual(['conditional', 'analysed', 'zero']);
  });

  test('is a hint where it only decides whether a meaningless value is written', () => {
    const text = script([UNION, 'hold-back = "1h"'], SUM);
    expect([findings(text), verdict(text)]).toEqual([[`hint ${RULE}`], ['conditional', 'analysed', 'outage']]);
  });

  test('has one finding, however many outputs it reaches', () => {
    const text = onGrid('a = np.log(x1).ewm(span=10).mean()', 'y1 = a * 2', 'y2 = a + 1');
    expect(findings(text).filter((it) => it.endsWith(RULE))).toHaveLength(1);
  });

  test('ranks below a short offset and above a needless lag', () => {
    const withOffsets = (...settings: string[]) => check(script([...GRID, ...settings], NUMPY, LOG)).status;
    expect([
      withOffsets(),
      withOffsets('start-offset = "5min"'),
      withOffsets('start-offset = "9h"', 'hold-back = "1h"'),
    ]).toEqual(['no-offsets', 'wrong-values', 'conditional']);
  });

  test('asks for the setting that ends it', () => {
    const asked = fixed(
      script([UNION, 'start-offset = "4h"', 'hold-back = "1h"'], SUMS),
      RULE,
      /max-gap, at most 10min/,
    );
    expect(verdict(asked)).toEqual(['fine', 'analysed']);
  });

  test('is waived by a comment, on its own statement alone', () => {
    const waived = fixed(onGrid(LOG), RULE, /never happens/);
    expect([findings(waived), verdict(waived)]).toEqual([[], ['fine', 'waived']]);
    expect(verdict(`${waived}y2 = np.log(x2).ewm(span=10).mean()\n`)).toEqual(['conditional', 'waived', 'zero']);
  });

  test.each([onGrid(LOG), SUM, SUMS, script(INTERPOLATED, NUMPY, LOG)])('has sound fixes in %j', (text) => {
    expect(expectSoundFixes(text)).not.toEqual([]);
  });

  test.each([
    ['x1.clip(lower=0.001)', true],
    ['x1 * 2', false],
    ['x1.clip(lower=0.001).cumsum()', false],
    ['x1.clip(lower=0.001).ffill().dropna().diff().abs() + 1 + plant(x1)', false],
  ])('is offered a rewrite to %s only if that ends it and keeps the number', (replacement, isOffered) => {
    const task = check(onGrid(LOG));
    const start = task.text.indexOf('(x1)') + 1;
    const rewrites = () => [{ title: 'Rewrite', edits: [{ start, end: start + 2, text: replacement }] }];
    const fixes = conditionRewrites(task, { ...task.conditions[0], rewrites });
    expect(fixes.map(({ edits }) => check(applyEdits(task.text, edits)).status)).toEqual(isOffered ? ['fine'] : []);
  });
});

describe('an Interpolated channel with no max-gap', () => {
  const HOURLY = "y1 = (x1 + x2).resample('1h').mean()";
  const TASK = [...INTERPOLATED, 'hold-back = "1h"'];

  test('is one condition, with one hint', () => {
    const text = script(TASK, HOURLY);
    expect(findings(text)).toEqual(['hint held-newest-rows']);
    expect(verdict(text)).toEqual(['conditional', 'analysed', 'interpolated']);
    expect(verdict(fixed(text, 'held-newest-rows', /Discrete/))).toEqual(['fine', 'analysed']);
    expect(verdict(fixed(text, 'held-newest-rows', /accept that the newest/))).toEqual(['fine', 'waived']);
  });

  test('is not said to be Interpolated unless that is recorded', () => {
    const messageWith = (...more: string[]) =>
      check(script([...INTERPOLATED, ...more], 'y1 = x1')).findings[0]!.message;
    expect(messageWith()).toContain('x1 is taken to be Interpolated (no Function is recorded)');
    expect(messageWith('functions = { x1 = "interpolated" }')).toContain('x1 is Interpolated, so');
  });

  test('is no condition once max-gap is recorded', () => {
    expect(verdict(script([...TASK, 'max-gap = "10min"'], HOURLY))).toEqual(['wrong-values', 'analysed']);
  });

  test('has Discrete as its only cure in a per-row task', () => {
    const text = script([...INTERPOLATED, 'calculation = "per-row"'], 'y1 = x1 * 2');
    const { fixes } = finding(text, 'held-newest-rows');
    expect(verdict(text)).toEqual(['conditional', 'analysed', 'interpolated']);
    expect(fixes().map(({ title }) => title)).toEqual([
      expect.stringContaining('Discrete'),
      expect.stringContaining('Ignore'),
    ]);
  });

  test('does not call offsets right where there are none', () => {
    const { message } = finding(script(INTERPOLATED, 'y1 = x1.cumsum()'), 'held-newest-rows');
    expect(message).toMatch(/^Values can also go wrong if a run ends/);
  });

  test('is named after a warning, wherever that stands', () => {
    const text = script([...INTERPOLATED, 'start-offset = "3h"'], NUMPY, 'a = x1', LOG);
    expect(verdict(text)).toEqual(['conditional', 'analysed', 'zero', 'interpolated']);
    expect(check(text).cause.rule).toBe(RULE);
  });
});
