import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RECIPES } from '../../server/src/analysis/result';
import { checkScript } from '../../server/src/check/check-script';
import { editFolderDefaults } from '../../server/src/task/edit-block';
import { readFolderDefaults } from '../../server/src/task/read-settings';
import { applyEdits } from '../../server/src/text/span';
import { check, finding, findings, fixed, GRID, offsets, problems, script } from './check';

const RULE = 'data-dependent-window';
const SPELL = "s = x1['value'] > 3\ny1 = s.groupby((s != s.shift()).cumsum()).cumcount()";

describe('a task that lacks only the spacing of its rows', () => {
  test.each([
    ['x1.rolling(12).mean()', 'Start offset of 11 rows needed. With a row every 5min, that is 55min.'],
    ['x1.diff()', 'Start offset of 1 row needed. With a row every 5min, that is 5min.'],
    ['x1.ewm(span=12).mean()', 'Start offset of 42 rows needed. With a row every 5min, that is 3h30min.'],
    ['x1.shift(-3)', 'Output hold-back of 3 rows needed. With a row every 5min, that is 15min.'],
    ['x1.where(x1 > 0).ffill(limit=3)', 'Start offset of 3 rows needed.'],
    ["x1.rolling('1h').mean().diff()", 'Start offset of 1h + 1 row needed. With a row every 5min, that is 1h5min.'],
    ["x1.rolling('2h').mean() - x1.rolling(6).mean()", 'Start offset of the longer of 5 rows and 2h needed.'],
    ['x1.rolling(11, center=True).mean()', 'Start offset of 10 rows and output hold-back of 5 rows needed.'],
    ['x1.rolling(6).mean().diff().shift(2)', 'Start offset of 8 rows needed.'],
  ])('%s gets the side and the formula, once', (code, lead) => {
    const text = `y1 = ${code}\n`;
    expect(finding(text, RULE).message.slice(0, lead.length)).toBe(lead);
    expect(check(text).status).toBe('needs-setting');
  });

  test('gets a formula in gaps, unless that leaves out part of what the script needs', () => {
    const formulaOf = (code: string) => check(code).outlook.formulas.startOffset;
    expect(formulaOf("y1 = x1.resample('5min').mean().ffill()")).toContain('5min + the longest gap');
    expect(formulaOf("y1 = x1.resample('1min').last().ffill()")).toContain('1min + the longest gap');
    const hourBefore = "[s.loc[: at - pd.Timedelta('1h')].iloc[-1] for at in s.index]";
    expect(formulaOf(`s = x1['value']\ny1 = pd.Series(${hourBefore}, index=s.index)`)).not.toBe('the longest gap');
  });

  test('gets no count of rows where the clock picks them', () => {
    for (const code of ['x1.groupby(x1.index.hour).diff()', "x1.between_time('08:00', '16:00').diff()"]) {
      const { formulas, rows } = check(`y1 = ${code}`).outlook;
      expect([formulas.startOffset, rows.history], code).toEqual([undefined, undefined]);
    }
  });

  test('has fixes that leave valid settings', () => {
    const code = 'y1 = x1.rolling(12).mean()';
    const asked = fixed(`${code}\n`, RULE, /every 5min/);
    expect(asked).toBe(script(['mode = "interval"', 'interval = "5min"'], code));
    expect([problems(asked), offsets(asked)]).toEqual([['warning short-start-offset'], ['1h', '0']]);
  });

  test('is asked only for what would help', () => {
    const { message, fixes } = finding(script(['mode = "merge-union"'], 'y1 = x1.diff()'), RULE);
    expect(JSON.stringify([message, fixes().map(({ title }) => title)])).not.toMatch(/interval/i);
    const filled = finding("y1 = x1.resample('15min').mean().interpolate()", RULE).message;
    expect(filled).toMatch(/longest gap.*has no reading.*Record max-gap/);
    expect(filled).not.toContain('counts rows');
    expect(findings('y1 = x1.diff().cummax()')).toEqual(['warning unbounded-history']);
  });

  test('is not written off for reading the interval from its timestamps', () => {
    const code = "step = x1.index.to_series().diff().median()\ny1 = x1.rolling(int(pd.Timedelta('1h') / step)).mean()";
    const { status, findings: found } = check(`import pandas as pd\n${code}`);
    expect([status, found.length]).toEqual(['needs-setting', 1]);
    expect(found[0].message).toContain('If the task is in Interval mode, record its interval.');
    expect(check(script(['mode = "merge-union"'], 'import pandas as pd', code)).status).not.toBe('needs-setting');
  });

  test('shows the next call once a comment silences the first', () => {
    const text = `a = x1.diff()  # windowlint: ignore[${RULE}]\ny1 = a.shift()\n`;
    expect(finding(text, RULE).code).toBe('shift()');
    expect(finding(text.replace(/#.*/, ''), RULE).related).toHaveLength(1);
  });
});

describe('where the data decides', () => {
  test.each([
    ["y1 = x1.where(x1 > 0).ffill().rolling('1h').mean()", '55min + the longest stretch of blanks'],
    [SPELL, '5min + the longest spell'],
  ])('%j has a formula', (code, formula) => {
    const { outlook, status } = check(script(GRID, code));
    expect([outlook.formulas.startOffset, status]).toEqual([formula, 'data-dependent']);
  });

  test.each([
    [SPELL, RULE, 'Time in a state'],
    ['y1 = x1.cumsum()', 'unbounded-history', 'Totals that never reset'],
    ['y1 = x1 - x1.mean()', 'whole-frame-statistic', 'Long baseline'],
    ['y1 = (x1 / x2).ewm(span=12).mean()', 'conditional-offsets', 'Smoothed ratio'],
  ])('%j names its recipe', (code, rule, recipe) => {
    const { recipes, message } = finding(script(GRID, code), rule);
    expect(recipes).toContain(recipe);
    expect(message).toContain(`"${recipe}"`);
  });

  test('the recipes are those of the page', () => {
    const page = readFileSync(new URL('../../docs/recipes.md', import.meta.url), 'utf8');
    expect(page.match(/(?<=^## ).*/gm)).toEqual(RECIPES);
  });
});

describe('every script is accounted for', () => {
  const HOURLY = "result = x1.resample('1h').mean()\nprint(result)";

  test.each([/as the output/, /y1 = result/])('one that assigns another name is cured by %s', (title) => {
    expect(finding(HOURLY, 'missing-output').code).toBe('result');
    expect(offsets(fixed(HOURLY, 'missing-output', title))).toEqual(['0', '1h']);
  });

  test.each(['x1 = 3\nresult = x1 + 1', 'def f():\n    result = x1 + 1', 'from sympy import *\nresult = x1 + 1'])(
    '%j is still ordinary Python',
    (text) => expect(checkScript(text).kind).toBe('not-a-task'),
  );

  test('so is one that reworks its input first', () => {
    expect(finding(`x1 = x1.dropna()\n${HOURLY}`, 'missing-output').code).toBe('result');
  });

  test('a leftover display changes nothing', () => {
    expect(offsets("y1 = x1.resample('1h').mean()\ndisplay(y1.tail())")).toEqual(['0', '1h']);
  });

  test('a loop gives one finding', () => {
    const code = 'import plant\nout = x1\nfor n in range(2):\n    a = plant.f(out)\n    out = plant.g(a)\ny1 = out';
    expect(findings(code)).toEqual(['warning unknown-window']);
  });
});

test.each([
  ['', '[tool.windowlint]\ninterval = "5min"\n'],
  ['[project]\r\nname = "a"', '[project]\r\nname = "a"\r\n\r\n[tool.windowlint]\r\ninterval = "5min"\r\n'],
  [
    '[tool.windowlint]\npandas = "3" # ours\n\n[tool.ruff]\n',
    '[tool.windowlint]\npandas = "3" # ours\ninterval = "5min"\n\n[tool.ruff]\n',
  ],
])('the interval is recorded in the pyproject.toml %j', (before, after) => {
  expect(applyEdits(before, editFolderDefaults(before, { interval: 300_000 }))).toBe(after);
  expect(readFolderDefaults('pyproject.toml', after).settings.interval).toBe(300_000);
});
