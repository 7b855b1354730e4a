import { describe, expect, test } from 'vitest';
import { check, finding, findings, fixed, folder, GRID, offsets, problems, script, UNION } from './check';

const HOURLY = "y1 = x1.resample('1h').mean()";
const ROLLING = "y1 = x1.rolling('1h').mean()";
const CENTRED = "y1 = x1.rolling('2h', center=True).mean()";

describe('a short offset', () => {
  test('is a warning until an offset is recorded', () => {
    expect(findings(ROLLING)).toEqual(['warning short-start-offset']);
    expect(findings(script(['start-offset = "0"'], ROLLING))).toEqual(['error short-start-offset']);
    expect(findings(ROLLING, folder('start-offset = "5min"'))).toEqual(['error short-start-offset']);
  });

  test('is short only below what the grid really needs', () => {
    expect(findings(script([...GRID, 'hold-back = "55min"'], HOURLY))).toEqual([]);
    const { message } = finding(script([...GRID, 'hold-back = "50min"'], HOURLY), 'short-hold-back');
    expect(message).toMatch(/^Output hold-back of 1h needed: .* Only 50min is recorded\.$/);
  });

  test('is marked on the largest step, with the others as related', () => {
    const text = "a = x1.rolling('1h').mean()\nb = a.rolling('23h').max()\ny1 = b\ny2 = a\n";
    const { code, message, related } = finding(text, 'short-start-offset');
    expect(code).toBe("rolling('23h')");
    expect(message).toMatch(/^Start offset of 24h needed: .* 1h for rolling\('1h'\) \+ 23h for rolling\('23h'\)\.$/);
    expect(related.map(({ span }) => text.slice(span.start, span.end))).toEqual(["rolling('1h')"]);
  });

  test('has the recommended offsets as its one preferred fix, whose title points to Stream', () => {
    const preferred = finding(CENTRED, 'short-hold-back')
      .fixes()
      .filter(({ isPreferred }) => isPreferred);
    expect(preferred.map(({ title }) => title)).toEqual([
      'Record start offset 2h and output hold-back 1h (do the same in Stream)',
    ]);
  });

  test('is still found beside an output that has no number, but no number is offered', () => {
    const text = `import plant\n${HOURLY}\ny2 = plant.smooth(x1)\n`;
    const { message, fixes } = finding(text, 'short-hold-back');
    expect(message).toMatch(/^Output hold-back of at least 1h needed/);
    expect(fixes().filter(({ kind }) => kind === 'offsets')).toEqual([]);
    expect(offsets(text)).toEqual(['no number', 'no number']);
  });
});

describe('a two-sided window', () => {
  const withStart = (start: string) => script([`start-offset = "${start}"`, 'hold-back = "1h"'], CENTRED);

  test.each([
    ['59min', ['error short-start-offset']],
    ['1h', ['error short-start-offset']],
    ['119min', ['error short-start-offset']],
    ['2h', []],
  ])('with a start offset of %s gives %j', (start, expected) => {
    expect(problems(withStart(start))).toEqual(expected);
  });

  test('says what Stream does, and can be rewritten to one side', () => {
    expect(finding(withStart('2h'), 'two-sided-window').message).toMatch(/cover the hold-back, so it is 1h \+ 1h/);
    expect(offsets(fixed(withStart('2h'), 'two-sided-window', /center/))).toEqual(['2h', '0']);
  });

  test('on a live display keeps its hold-back at 0 when the start offset is fixed', () => {
    const text = fixed(fixed(CENTRED, 'short-hold-back', /live display/), 'short-start-offset');
    expect([check(text).settings.holdBack, problems(text)]).toEqual([undefined, []]);
  });
});

describe('a needless offset', () => {
  test('is a hint where it is only generous', () => {
    const text = script(['hold-back = "3h"'], HOURLY);
    expect(findings(text)).toEqual(['hint needless-hold-back']);
    expect(fixed(text, 'needless-hold-back')).toBe(script(['hold-back = "1h"'], HOURLY));
  });

  test('is an error where the start offset does not cover it', () => {
    const text = script(['start-offset = "2h"', 'hold-back = "3h"'], CENTRED);
    expect(problems(text)).toEqual(['error short-start-offset']);
    expect(finding(text, 'short-start-offset').message).toMatch(
      /^Start offset of 4h needed.* Or shorten the hold-back to 1h: the start offset then needs 2h\.$/,
    );
    expect(problems(fixed(text, 'short-start-offset', /Record/))).toEqual([]);
    expect(finding(script(['hold-back = "3h"'], CENTRED), 'short-start-offset').message).toMatch(
      /^Start offset of 2h needed.* Also shorten the hold-back to 1h, or the start offset needs 4h\.$/,
    );
    expect(problems(script(['start-offset = "4h"', 'hold-back = "3h"'], CENTRED))).toEqual([]);
  });

  test('that the author keeps is covered by the fix for the start offset', () => {
    const settings = ['start-offset = "1h"', 'hold-back = "3h"  # windowlint: ignore[needless-hold-back]'];
    const mended = fixed(script(settings, "y1 = x1.rolling('1h').mean()"), 'short-start-offset', /Record/);
    expect(mended).toContain('start-offset = "4h"\n# hold-back = "3h"');
  });

  test("is a start offset that is generous, unless it is the whole folder's or covers a hold-back", () => {
    const code = "y1 = x1.rolling('1h').mean()";
    const text = script(['start-offset = "6h"'], code);
    expect(findings(text)).toEqual(['hint needless-start-offset']);
    expect(fixed(text, 'needless-start-offset')).toBe(script(['start-offset = "1h"'], code));
    expect(check(code, folder('start-offset = "6h"')).findings).toEqual([]);
    expect(findings(script(['start-offset = "4h"', 'hold-back = "3h"'], CENTRED))).not.toContain(
      'hint needless-start-offset',
    );
  });

  test('is not claimed of code that is not understood', () => {
    const text = script(['start-offset = "1h"', 'hold-back = "1h"'], 'import plant', 'y1 = plant.smooth(x1)');
    expect(findings(text)).toEqual(['warning unknown-window']);
  });

  test('from the folder names its file, and is overridden with 0', () => {
    const defaults = folder('hold-back = "1h"');
    expect(finding('y1 = x1\n', 'needless-hold-back', defaults).message).toContain('/plant/pyproject.toml');
    expect(fixed('y1 = x1\n', 'needless-hold-back', undefined, defaults)).toBe(script(['hold-back = "0"'], 'y1 = x1'));
  });
});

describe('an Interpolated channel', () => {
  const INTERPOLATED = ['mode = "interval"', 'interval = "5min"'];
  const GAP = [...INTERPOLATED, 'max-gap = "10min"'];

  test('gets a hint that asks for max-gap, and no number is made up', () => {
    const text = script(INTERPOLATED, 'y1 = x1');
    expect([findings(text), offsets(text)]).toEqual([['hint held-newest-rows'], ['0', '0']]);
    const asked = fixed(text, 'held-newest-rows', /max-gap/);
    expect(asked).toBe(script([...INTERPOLATED, 'max-gap = "10min"'], 'y1 = x1'));
    const { start, end } = finding(text, 'held-newest-rows').fixes()[0].blank;
    expect(asked.slice(start, end)).toBe('10min');
  });

  test.each([
    ['y1 = x1', ['0', '10min']],
    [HOURLY, ['0', '1h10min']],
    [ROLLING, ['1h10min', '10min']],
  ])('adds max-gap to the future of %j', (code, expected) => {
    const text = script(GAP, code);
    expect(offsets(text)).toEqual(expected);
    expect(problems(fixed(text, 'held-newest-rows'))).toEqual([]);
  });

  test("leaves the script's own needs as they are", () => {
    expect(check(script(GAP, 'y1 = x1')).analysis.needs.future).toMatchObject({ duration: 0 });
  });

  test('is cured by Discrete', () => {
    const text = fixed(script(GAP, 'y1 = x1 + x2'), 'held-newest-rows', /Discrete/);
    expect([findings(text), offsets(text)]).toEqual([[], ['0', '0']]);
  });

  test('on a live display is accepted together with the window', () => {
    expect(
      problems(fixed(script(GAP, 'a = x1 * 2', "y1 = a.resample('1h').mean()"), 'short-hold-back', /live/)),
    ).toEqual([]);
  });

  test.each([
    [['mode = "merge-union"'], '0'],
    [['mode = "keys"', 'keys = ["x1"]', 'functions = { x2 = "discrete" }'], '0'],
    [['mode = "keys"', 'keys = ["x1"]'], '10min'],
    [['mode = "keys"', 'keys = ["x1", "x2"]', 'functions = { x2 = "discrete" }'], '10min'],
  ])('under %j needs a hold-back of %s', (settings, holdBack) => {
    expect(offsets(script([...settings, 'max-gap = "10min"'], 'y1 = x1 - x2'))[1]).toBe(holdBack);
  });

  test('in a per-row task has Discrete as its only cure', () => {
    const text = script([...GAP, 'calculation = "per-row"'], 'y1 = x1 * 2');
    expect(
      finding(text, 'held-newest-rows')
        .fixes()
        .map(({ kind }) => kind),
    ).toEqual(['setting', 'suppression']);
  });
});

describe('a task that sees one row', () => {
  test.each(['mode = "snapshot"', 'calculation = "per-row"'])('under %s cannot have a window', (shape) => {
    for (const code of [ROLLING, HOURLY, 'y1 = x1.cumsum()', 'y1 = x1.diff()']) {
      const text = script([shape], code);
      expect([findings(text), offsets(text)]).toEqual([['error window-without-history'], ['no number', 'no number']]);
    }
  });

  test.each([
    'import math\ny1 = math.sqrt(x1) if x1 > 0 else 0.0\n',
    script(['calculation = "per-row"'], 'import steam', 'y1 = steam.enthalpy(x1, x2)'),
    script(['mode = "snapshot"'], "y1 = x1['value'].iloc[-1] / x2['value'].iloc[0]"),
    script(['calculation = "none"', 'destination = "table"']),
    script(['mode = "snapshot"'], "unused = x1.rolling('1h').mean()", 'y1 = x1'),
  ])('is quiet on %j', (text) => {
    expect([findings(text), offsets(text)]).toEqual([[], ['0', '0']]);
  });
});

test.each([
  [script(['start-offset = "5min"'], ROLLING), 'wrong-values'],
  [script(['start-offset = "5min"'], ROLLING, 'y2 = x1.cumsum()'), 'wrong-values'],
  ['y1 = x1.cumsum()', 'cannot-be-right'],
  ['y1 = x1.cumsum()  # windowlint: ignore[unbounded-history]', 'cannot-be-right'],
  [script(['mode = "snapshot"'], ROLLING), 'cannot-be-right'],
  ['import plant\ny1 = plant.smooth(x1)  # windowlint: ignore[unknown-window]', 'not-understood'],
  ['y1 = x1.diff()', 'needs-setting'],
  ['y1 = x1\nprint(', 'not-understood'],
  [ROLLING, 'no-offsets'],
  [script([UNION, 'hold-back = "2h"'], HOURLY), 'needless-lag'],
  [script([UNION, 'hold-back = "1h"'], HOURLY), 'fine'],
  [script([UNION], 'y1 = x1'), 'fine'],
])('the status of %j is %s', (text, status) => {
  expect(check(text).status).toBe(status);
});
