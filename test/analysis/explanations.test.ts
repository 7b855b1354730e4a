// What the analysis says beside its numbers: steps, examples, rewrites, and which names are inputs and outputs.
import { describe, expect, it } from 'vitest';
import { analyse } from '../../server/src/analysis/analyse';
import { isFiniteNeed, type Analysis } from '../../server/src/analysis/result';
import { parseScript } from '../../server/src/syntax/parse';
import type { TaskSettings } from '../../server/src/task/settings';
import { applyEdits } from '../../server/src/text/span';
import { formatDuration } from '../../server/src/time/duration';
import { MINUTE } from '../../server/src/time/units';
import { spellNeed } from './spec';

function run(script: string, settings: TaskSettings = { mode: 'interval', interval: 5 * MINUTE }): Analysis {
  return analyse(parseScript(script), settings, []);
}

function needs(script: string, settings?: TaskSettings): string {
  const { history, future } = run(script, settings).needs;
  return `${spellNeed(history)}, ${spellNeed(future)}`;
}

describe('worked examples', () => {
  it.each([
    ["resample('1h').mean()", 'the mean of 09:00–10:00 is stamped 09:00'],
    ["resample('8h', offset='6h', label='right').sum()", 'the sum of 06:00–14:00 is stamped 14:00'],
    ["resample('W').max()", 'the maximum of Mon 16 Mar 00:00 to Mon 23 Mar 00:00 is stamped Sun 22 Mar 00:00'],
    ["resample('ME').sum()", 'the sum of 1 Mar 00:00 to 1 Apr 00:00 is stamped 31 Mar 00:00'],
    ["resample('B').sum()", 'the sum of Fri 00:00 to Mon 00:00 is stamped Fri 00:00'],
    ["resample('D').sum().rolling(3).mean()", 'the mean of Sat 00:00 to Mon 00:00 is stamped Mon 00:00'],
    ['rolling(12).std()', 'the standard deviation of 09:00–10:00 is stamped 10:00'],
    ["rolling('2h', center=True).mean()", 'the mean of 11:00–13:00 is stamped 12:00'],
    ['shift(-6)', 'the value of 09:00 is stamped 08:30'],
    ['diff()', 'the change from 09:00 to 09:05 is stamped 09:05'],
    ["groupby(x1.index.floor('h')).cumsum()", 'the result of 09:00–09:30 is stamped 09:30'],
  ])('%s', (call, example) => {
    expect(run(`y1 = x1.${call}`).windows().at(-1)?.step.example?.()).toBe(example);
  });
});

it('shows the arithmetic of the longest chain, with arguments resolved', () => {
  const { history } = run("W = '23h'\na = x1.rolling('1h').mean()\ny1 = a.rolling(W).max() - x2.diff()").needs;
  const terms = isFiniteNeed(history) ? history.terms : [];
  expect(terms.map(({ step, duration }) => `${formatDuration(duration)} ${step.label}`)).toEqual([
    "1h rolling('1h')",
    "23h rolling('23h')",
  ]);
});

it('says which windows reach an output', () => {
  const { windows } = run("a = x1.rolling('1h').mean()\nb = x1.diff()\ny1 = b.shift(2)");
  expect(
    windows().map(({ step, reachesOutput, running }) => [step.label, reachesOutput, spellNeed(running.history)]),
  ).toEqual([
    ["rolling('1h')", false, '1h'],
    ['diff()', true, '5min'],
    ['shift(2)', true, '15min'],
  ]);
});

describe('a rewrite gives the script a number, or takes its future away', () => {
  it.each([
    ["x1.resample('1h').mean()", '1h, 0'],
    ["x1.resample('1h', label='left',).mean()", '1h, 0'],
    ['x1.rolling(center=True, window=12).mean()', '1h, 0'],
    ['x1.cumsum()', '24h, 0'],
    ["x1.resample('35min').mean()", '0, 35min'],
    ["x1.resample('2D').mean()", '0, 2d'],
    ["x1.resample('1h', origin='start').mean()", '0, 1h'],
    ['x1.rolling(12, step=3).mean()', '1h, 0'],
    ['x1.where(x1 > 0).ffill()', '15min, 0'],
    ["x1.resample('15m').mean()", '0, 15min'],
    ["x1.resample('2 hrs').mean()", '0, 2h'],
    ["x1.rolling('1W').mean()", '7d, 0'],
  ])('%s', (code, after) => {
    const script = `y1 = ${code}`;
    const { needs: before, windows, frequencyProblems } = run(script);
    const obstacles = isFiniteNeed(before.history) ? [] : before.history.obstacles;
    const [rewrite] = [
      ...frequencyProblems.flatMap(({ rewrites }) => rewrites()),
      ...[...obstacles, ...windows().map(({ step }) => step)].flatMap(({ rewrites }) => rewrites?.() ?? []),
    ];
    expect(needs(applyEdits(script, rewrite?.edits ?? []))).toBe(after);
  });
});

describe('pandas 2 and 3', () => {
  it.each([
    ["x1.resample('1H').mean()", ['version-dependent-window', undefined, 'invalid-frequency']],
    ["x1.resample('D', offset='6h').mean()", ['version-dependent-window', undefined, 'version-dependent-window']],
    ["x1.resample('24h', offset='6H').mean()", [undefined, undefined, undefined]],
    ['x1.where(x1 > 0).pct_change()', ['version-dependent-window', undefined, undefined]],
    ["x1.resample('5m').mean()", ['version-dependent-window', 'version-dependent-window', 'invalid-frequency']],
  ])('%s', (code, rules) => {
    const ruleOn = (pandas?: '2' | '3') => run(`y1 = ${code}`, { pandas }).frequencyProblems[0]?.rule;
    expect([ruleOn(), ruleOn('2'), ruleOn('3')]).toEqual(rules);
  });
});

describe('per-row scripts', () => {
  it.each([
    'y1 = sorted([x1, x2, x3])[1]',
    'ok = [v for v in (x1, x2) if v > 0]\ny1 = sum(ok) / len(ok)',
    'y1 = 1 if x1 > 5 else 0',
    'import math\ny1 = math.sqrt(x1)',
    'import steam\ny1 = steam.h(max(x1, x2))',
  ])('%s', (script) => {
    expect([run(script).perRow, needs(script)]).toEqual([true, '0, 0']);
  });

  it.each(['y1 = x1 * 2', 'import plant\ny1 = x1 if plant.score(x1) > 5 else 0', "print(f'{x1}')\ny1 = x1"])(
    'not %s',
    (script) => {
      expect(run(script).perRow).toBe(false);
    },
  );

  it("a snapshot's last row is its only row", () => {
    expect(needs("y1 = x1['value'].iloc[-1] + x2.tail(1)", { mode: 'snapshot' })).toBe('0, 0');
  });
});

describe('inputs and outputs', () => {
  it.each([
    ['y1 = x1 + x2', 'x1 x2 → y1'],
    ['x1 = 3\ny1 = x1', ' → y1'],
    ['def f(x1):\n    y1 = x1\n    return y1\nf(2)', ' → '],
    ['x1 = x1.dropna()\ny1, y2 = x1, x1', 'x1 → y1 y2'],
    ["for n in (1, 2):\n    globals()[f'y{n}'] = globals()[f'x{n}']", 'x1 x2 → y1 y2'],
    ['y1 = x1.resample(', 'x1 → y1'],
    ['while True:\n    pass\ny1 = x1', 'x1 → y1'],
  ])('%j', (script, names) => {
    const { inputs, outputs } = run(script);
    expect([inputs, outputs].map((uses) => uses.map(({ name }) => name).join(' ')).join(' → ')).toBe(names);
  });
});
