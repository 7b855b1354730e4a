import { describe, expect, test } from 'vitest';
import { checkScript } from '../../server/src/check/check-script';
import { check, finding, findings, fixed, folder, GRID, offsets, problems, script } from './check';

const HOURLY = "y1 = x1.resample('1h').mean()";
const UNKNOWN = 'import plant\ny1 = plant.smooth(x1)\n';

describe('an obstacle', () => {
  test('is reported once, however many outputs and sides it reaches', () => {
    expect(findings('a = x1 - x1.mean()\ny1 = a\ny2 = a * 2\n')).toEqual(['warning whole-frame-statistic']);
  });

  test('names the side that a declaration leaves out', () => {
    const code = 'import plant\ny1 = plant.smooth(x1)  # windowlint: history=2h\n';
    expect(finding(code, 'unknown-window').message).toContain('leaves out the future');
  });

  test('of a smoothed root gives the declaration that lifts it, which cannot shorten a longer window', () => {
    const code = (comment: string) =>
      script(GRID, `r = (x1 - x2) ** 0.5\ny1 = r.ewm(span=12).mean() - r.ewm(span=26).mean()${comment}`);
    const [, declaration] =
      /`(.*?)`/.exec(
        finding(script(GRID, 'y1 = ((x1 - x2) ** 0.5).ewm(span=12).mean()'), 'data-dependent-window').message,
      ) ?? [];
    expect(declaration).toBe('# windowlint: history=3h30min future=0');
    expect(offsets(code(`  ${declaration}`))).toEqual(['11h15min', '0']);
    expect(offsets(code('  # windowlint: history=12h'))).toEqual(['12h', '0']);
  });

  test('a declaration also stands in for the condition on a smoothed ratio', () => {
    const text = script(GRID, 'y1 = (x1 / x2).ewm(span=12).mean()  # windowlint: history=12h future=0');
    expect(offsets(text)).toEqual(['12h', '0']);
    expect(check(text).analysis.conditions).toEqual([]);
  });

  test('leaves the other side its number', () => {
    expect(offsets("y1 = x1.cumsum().resample('1h').last()")).toEqual(['no number', '1h']);
  });

  test('says so where the interval is recorded without its mode', () => {
    const text = script(['interval = "5min"'], 'y1 = x1.diff()');
    expect(finding(text, 'data-dependent-window').message).toMatch(/counts only with `mode = "interval"`/);
    expect(offsets(fixed(text, 'data-dependent-window', /Interval mode/))).toEqual(['5min', '0']);
  });

  test('of drifting bins is cured by anchoring them', () => {
    expect(offsets(fixed("y1 = x1.resample('7min').mean()", 'drifting-bins', /epoch/))).toEqual(['0', '7min']);
  });

  test('of unknown code asks for a declaration, which is an error until it is filled in', () => {
    const asked = fixed(UNKNOWN, 'unknown-window', /how far/);
    expect(asked).toContain('# windowlint: history=? future=?\ny1');
    expect([problems(asked)[0], offsets(asked)]).toEqual(['error invalid-task-setting', ['no number', 'no number']]);
    expect(offsets(asked.replace('?', '2h').replace('?', '0'))).toEqual(['2h', '0']);
  });

  test('of unknown code can be declared to work row by row', () => {
    expect(findings(fixed(UNKNOWN, 'unknown-window', /each row alone/))).toEqual([]);
  });

  test('that no offset can cure is not offered a declaration', () => {
    expect(
      finding('y1 = x1.cumsum()', 'unbounded-history')
        .fixes()
        .map(({ kind }) => kind),
    ).not.toContain('declaration');
  });
});

describe('a spelling that pandas 3 dropped', () => {
  const code = "y1 = x1.resample('1H').mean()";
  test.each([
    [[], ['warning version-dependent-window']],
    [['pandas = 2'], []],
    [['pandas = 3'], ['error invalid-frequency']],
  ])('under %j gives %j', (settings, expected) => {
    expect(problems(script([...settings, 'hold-back = "1h"'], code))).toEqual(expected);
  });
});

describe('bad settings', () => {
  test.each([['mode = "keys"'], ['mode = "keys"', 'keys = []'], ['mode = "interval"']])(
    '%s is incomplete',
    (...settings) => {
      expect(finding(script(settings, 'y1 = x1'), 'invalid-task-setting').code).toBe(settings[0]);
    },
  );

  test.each(['hold_back = "1h"', 'hold-back = 1h'])('%s has a fix', (line) => {
    expect(fixed(script([line], HOURLY), 'invalid-task-setting')).toBe(script(['hold-back = "1h"'], HOURLY));
  });

  test.each(['tolerance = "tight"', 'max_gap = "10min"', 'mode = "gird"'])(
    '%s withholds the recommendation',
    (line) => {
      expect(offsets(script([line], HOURLY))).toEqual(['no number', 'no number']);
    },
  );

  test('in an offset do not also call it short', () => {
    expect(findings(script(['hold-back = "1 huor"'], HOURLY))).toEqual(['error invalid-task-setting']);
  });

  test('in the folder are reported with their file and line', () => {
    const { message } = finding('y1 = x1', 'invalid-task-setting', folder('pandas = 3', 'colum = "v"'));
    expect(message).toMatch(/^In \/plant\/pyproject.toml, line 3: .*Did you mean "column"/);
  });
});

describe('a suppression', () => {
  test('silences only its rule, on only its statement', () => {
    const text =
      "y1 = x1.resample('2h').mean()  # windowlint: ignore[short-hold-back] live\ny2 = x1.resample('1h').mean()\n";
    expect(finding(text, 'short-hold-back').code).toBe("resample('1h')");
    expect(problems(`${HOURLY}  # windowlint: ignore[short-start-offset]`)).toEqual(['warning short-hold-back']);
  });

  test('works on a line of the block', () => {
    expect(findings(fixed(script(['hold-back = "1h"'], 'y1 = x1'), 'needless-hold-back', /Ignore/))).toEqual([]);
  });

  test('cannot hide a syntax error or a bad setting', () => {
    expect(problems('y1 = x1\na = = 1  # windowlint: ignore[syntax-error]\n')).toEqual(['error syntax-error']);
    const text = script(['colum = "v" # windowlint: ignore[invalid-task-setting]'], 'y1 = x1');
    expect(problems(text)).toEqual(['error invalid-task-setting']);
  });

  test.each([
    ['y1 = x1  # windowlint: ignore[short-hold-back] live\n', 'y1 = x1\n'],
    ['# windowlint: history=1h\r\ny1 = x1\r\n', 'y1 = x1\r\n'],
    ['y1 = x1  # windowlint: ignore[short-hold-back]  # noqa\n', 'y1 = x1  # noqa\n'],
    [
      `${HOURLY} # windowlint: ignore[drifting-bins, short-hold-back]`,
      `${HOURLY} # windowlint: ignore[short-hold-back]`,
    ],
  ])('that is unused is removed from %j', (text, expected) => {
    expect(fixed(text, 'unused-suppression', /Remove/)).toBe(expected);
  });

  test('with a misspelt rule gets the nearest name', () => {
    expect(findings(fixed(`${HOURLY} # windowlint: ignore[short-holdback]`, 'unused-suppression', /Change/))).toEqual(
      [],
    );
  });
});

describe('half-typed code', () => {
  const marks = (text: string) =>
    check(text).findings.flatMap(({ rule, severity, span }) =>
      rule === 'syntax-error' ? [] : [[rule, severity, span]],
    );

  test.each([
    [script(GRID, HOURLY, ''), "y2 = np.clip(x1['value'], 0, 9)"],
    [script(GRID, 'y1 = x1.cumsum()  # windowlint: ignore[unbounded-history]', ''), 'y2 = (x1 * 2).abs()'],
    [script(GRID, "hourly = x1.resample('1h').mean()", 'y1 = hourly'), '.clip(lower=0)'],
    [script(GRID, 'total = x1.cumsum()', 'y1 = total'), '.clip(lower=0)'],
  ])('after %j leaves the findings above it as they are, while %j is typed', (text, typed) => {
    const before = text.slice(0, -1);
    for (let length = 1; length < typed.length; length++) {
      const halfTyped = before + typed.slice(0, length);
      if (check(halfTyped).script.errors.length > 0) expect(marks(halfTyped), halfTyped).toEqual(marks(before));
    }
  });

  test('never calls an offset needless', () => {
    expect(findings(script(['hold-back = "1h"'], "y1 = x1.resample('1h'"))).toEqual(['error syntax-error']);
  });

  test('is still a task', () => {
    expect(findings("y1 = x1.resample('1h'")).toEqual(['error syntax-error']);
  });
});

describe('a task script', () => {
  test('needs a window to show that x1 did not come from a star import', () => {
    expect(checkScript("from sympy import *\nvar('x1')\ny1 = diff(x1**2, x1)\n").kind).toBe('not-a-task');
    expect(checkScript(`from plant import *\n${HOURLY}\n`).kind).toBe('task');
  });

  test.each([
    'import os\nprint(os.getcwd(\n',
    "def draw(x1, y1):\n    y2 = x1.rolling('1h').mean()\n",
    'x1, x2 = 0, 10\ny1 = x1 + x2\n',
    'from data import x1\ny1 = x1.cumsum()\n',
    'for x1 in range(3):\n    y1 = x1\n',
    'x1 = 3\ny1 = (x1\n',
    'print(x1.cumsum())\n',
    'def f(x1):\n    y1 = x1\nwhile True:\n    eval(input())\n',
    '# /// script\n# dependencies = ["pandas"]\n# ///\nprint(\n',
    '"""y1 = x1.cumsum()"""\n',
  ])('is not %j', (text) => {
    expect(checkScript(text)).toEqual({ kind: 'not-a-task' });
    expect(checkScript(text, { defaults: folder('hold-back = "1h"', 'bad = 1') })).toEqual({ kind: 'not-a-task' });
  });

  test('may assign its output in a function', () => {
    expect(findings('def f():\n    global y1\n    y1 = x1.cumsum()\nf()\n')).toEqual(['warning unbounded-history']);
  });

  test("is known by the folder's names", () => {
    expect(findings('total = flow.cumsum()', folder('inputs = ["flow"]', 'outputs = ["total"]'))).toEqual([
      'warning unbounded-history',
    ]);
  });

  test('with a block and no output does not look safe', () => {
    expect(findings(script(['pandas = 3'], 'result = x1.diff()'))).toEqual(['warning missing-output']);
  });
});
