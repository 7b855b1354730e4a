import { describe, expect, test } from 'vitest';
import { readFolderDefaults, readSettings } from '../../server/src/task/read-settings';
import { SETTINGS } from '../../server/src/task/schema';
import { HOUR, MINUTE } from '../../server/src/time/units';
import { folder, script } from '../rules/check';

const block = (...lines: string[]) => ['/// script', ...lines, '///'].map((line) => `# ${line}\n`).join('');

function problemsOf(text: string) {
  return readSettings(text).problems.map(({ span, message }) => [text.slice(span.start, span.end), message]);
}

test.each(SETTINGS)('the example of $key is read', ({ key, field, example }) => {
  const { settings, problems } = readSettings(script([`${key} = ${example}`]));
  expect([Object.keys(settings), problems]).toEqual([[field], []]);
});

describe('the block', () => {
  const plain = script(['hold-back = "1h"', 'functions = { x1 = "discrete" }']);

  test.each(
    Object.entries({
      plain,
      'CRLF and an encoding mark': `\uFEFF${plain.replaceAll('\n', '\r\n')}`,
      'CR alone': plain.replaceAll('\n', '\r'),
      'trailing blanks': plain.replaceAll('\n', ' \t\n'),
      'no space after the hash': plain.replaceAll('# ', '#'),
      'a blank line inside': plain.replace('# hold', '\n# hold'),
      'a comment on the first fence': plain.replace('script', 'script  # noqa'),
      'no final line end': plain.trimEnd(),
      'code and a docstring above': `"""It's a # task."""\nimport os  # don't\n${plain}`,
      'a comment below': `${plain}# Hourly means.\n`,
      'another kind of block below': `${plain}# /// other\n# a = \n# ///\n`,
      'other tables': block(
        'dependencies = ["pandas"]',
        '[tool.windowlint]',
        "hold-back = '1 hour'",
        'functions.x1 = "Discrete"',
        '[tool.uv]',
        'mode = 1',
      ),
      'a table for the functions': block(
        '[tool.windowlint]',
        'hold-back = 01:00:00',
        '[tool.windowlint.functions]',
        'x1 = "discrete"',
      ),
      'dotted keys': block('[tool]', 'windowlint.hold-back = "1h"', 'windowlint.functions.x1 = "discrete"'),
      'an inline table': block('tool.windowlint = { hold-back = "1h", functions = { x1 = "discrete" } }'),
    }),
  )('gives the same settings with %s', (_, text) => {
    const { settings, problems } = readSettings(text);
    expect([settings, problems]).toEqual([{ holdBack: HOUR, functions: new Map([['x1', 'discrete']]) }, []]);
  });

  test.each([
    ['quoted in a docstring', `'''Usage:\n${plain}'''\n`],
    ['of another tool', block('dependencies = ["windowlint"]')],
    ['of another tool, broken, that only depends on us', block('dependencies = ["windowlint"')],
  ])('is not ours when %s', (_, text) => {
    expect(readSettings(text).table).toBeUndefined();
  });

  test('gives the place of each key and value', () => {
    const { keySpan, valueSpan } = readSettings(plain).table.entries.get('holdBack');
    expect([keySpan, valueSpan].map(({ start, end }) => plain.slice(start, end))).toEqual(['hold-back', '"1h"']);
  });
});

test.each([
  ['mode = "Merge Union"', { mode: 'merge-union' }],
  ['mode = "MERGE_ALIGN"', { mode: 'merge-align' }],
  ['calculation = "Timeseries Dataframe"', { calculation: 'dataframe' }],
  ['calculation = "scalar"', { calculation: 'per-row' }],
  ['start-offset = 0', { startOffset: 0 }],
  ['keys = "x1, x2"', { keys: ['x1', 'x2'] }],
  ['pandas = 2', { pandas: '2' }],
  ['pandas = "2.x"', { pandas: '2' }],
  ['pandas = "2.2.3"', { pandas: '2.2' }],
  ['pandas = "2.0.3"', { pandas: '2.0' }],
  ['pandas = 1.5', { pandas: '1.5' }],
  ['pandas = "1.5.3"', { pandas: '1.5' }],
  ['pandas = 3.0', { pandas: '3' }],
  ['pandas = "3.0.6"', { pandas: '3' }],
  ['pandas = 2.2', { pandas: '2.2' }],
  ['page-size = "500"', { pageSize: 500 }],
])('%s is read as people mean it', (line, settings) => {
  expect(readSettings(script([line])).settings).toEqual(settings);
});

describe('a fault', () => {
  test.each([
    ['start_offset = "1h"', 'start_offset', /Did you mean "start-offset"/],
    ['output-hold-back = "1h"', 'output-hold-back', /Did you mean "hold-back"/],
    ['colour = "red"\n# column = "v"', 'colour', /no setting "colour"/],
    ['__proto__ = 1', '__proto__', /no setting "__proto__"\. The settings are mode, /],
    ['mode = "intervall"', '"intervall"', /Did you mean "interval"/],
    ['hold-back = 60', '60', /hold-back: "60" has no unit/],
    ['hold-back = 1h', 'hold-back = 1h', /needs quotes: hold-back = "1h"/],
    ['hold-back = "1h', 'hold-back = "1h', /not valid TOML/],
    ['hold-back = ["1h"]', '["1h"]', /Expected a duration/],
    ['interval = "0"', '"0"', /longer than 0/],
    ['tolerance = 1', '1', /between 0 and 1/],
    ['page-size = 2.5', '2.5', /whole number/],
    ['pandas = 1', '1', /one of "1.5", "2", .*"3"\.$/],
    ['inputs = ["FT-101"]', '["FT-101"]', /names as the script spells them/],
    ['functions = { x1 = "average" }', '{ x1 = "average" }', /x1 is wrong.*"interpolated", "discrete"/],
  ])('in %j is marked and named', (line, marked, message) => {
    expect(problemsOf(script([line]))).toEqual([[marked, expect.stringMatching(message)]]);
  });

  test.each([
    ['# /// script\n# [tool.windowlint]\ny1 = x1\n', /not closed/],
    [script(['mode = "snapshot"']) + block('dependencies = []'), /only one/],
    ['# [tool.windowlint]\n# hold-back = "1h"\ny1 = x1\n', /not read/],
    [block('tool.windowlint = 3'), /must be a table/],
    [block('[tool.windowlint', 'hold-back = "1h"'), /not valid TOML/],
    [script(['mode = "keys"', 'mode = "keys"']), /not valid TOML/],
  ])('in the layout of %j is named', (text, message) => {
    expect(problemsOf(text)).toEqual([[expect.any(String), expect.stringMatching(message)]]);
  });

  test('in one line leaves the other lines standing', () => {
    const { settings, unreadable } = readSettings(script(['interval = "5min"', 'hold-back = "1', 'mode = "interval"']));
    expect([settings, [...unreadable]]).toEqual([{ interval: 5 * MINUTE, mode: 'interval' }, ['holdBack']]);
  });

  test.each(['max-gap = "10min"', 'keys = ["x1", "x2"]', 'functions = { x1 = "discrete" }', "data = 'a.csv'"])(
    'stays on its own line while %s is typed above other keys',
    (typed) => {
      for (let length = 1; length < typed.length; length++) {
        const line = typed.slice(0, length);
        const text = script(['pandas = 3', line, '# why', 'mode = "interval"', 'interval = "5min"']);
        expect(problemsOf(text).map(([marked]) => marked)).toEqual([line]);
        expect(readSettings(text).settings).toEqual({ pandas: '3', mode: 'interval', interval: 5 * MINUTE });
      }
    },
  );

  test.each([[['[tool.u', 'index = 1']], [['[tool.uv]', 'list = [', '"a"', '"b",', ']']]])(
    "in another tool's table, %j, is one fault and leaves ours standing",
    (lines) => {
      const { settings, problems, unreadable } = readSettings(script(['pandas = 3', ...lines]));
      expect([settings, problems.length, unreadable.size]).toEqual([{ pandas: '3' }, 1, 0]);
    },
  );

  test('that hides the rest of the table leaves those settings in doubt', () => {
    const { unreadable } = readSettings(script(['[', 'keys = ["x1"]', 'max-gap = "1h"']));
    expect([unreadable.has('keys'), unreadable.has('maxGap')]).toEqual([true, true]);
  });

  test('in a function is none on a task with no calculation', () => {
    const text = script(['functions = { x1 = "average", x2 = "discrete" }', 'calculation = "none"']);
    expect(problemsOf(text)).toEqual([]);
    expect(readSettings(text).settings.functions).toEqual(new Map([['x2', 'discrete']]));
  });
});

describe('folder defaults', () => {
  const defaults = folder('mode = "interval"', 'interval = "5min"', 'functions = { x1 = "discrete", x2 = "discrete" }');

  test("give way to the script's own, input by input", () => {
    const { settings } = readSettings(script(['interval = "1h"', 'functions = { x2 = "interpolated" }']), defaults);
    const functions = new Map(Object.entries({ x1: 'discrete', x2: 'interpolated' }));
    expect(settings).toEqual({ mode: 'interval', interval: HOUR, functions });
  });

  test('do not stand in for a value that the script got wrong', () => {
    expect(readSettings(script(['interval = "1 huor"']), defaults).settings.interval).toBeUndefined();
    expect(readSettings(script(['intervl = "1h"']), defaults).settings.interval).toBeUndefined();
  });

  test('come only from a file that has our table', () => {
    expect(readFolderDefaults('p', '[project]\ndependencies = ["windowlint"]')).toBeUndefined();
    expect(readFolderDefaults('p', '[project\ndependencies = ["windowlint"]')).toBeUndefined();
    expect(readFolderDefaults('p', '\uFEFF[tool.windowlint]\r\npandas = 3\r\n').settings).toEqual({ pandas: '3' });
  });
});
