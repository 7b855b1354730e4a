import { expect, test } from 'vitest';
import { parseScript } from '../../server/src/syntax/parse';
import { readDirectives } from '../../server/src/task/directives';
import { declarationEdit } from '../../server/src/task/edit-directives';
import { readSettings } from '../../server/src/task/read-settings';
import { applyEdits } from '../../server/src/text/span';
import { HOUR, MINUTE } from '../../server/src/time/units';
import { script } from '../rules/check';

const read = (text: string) => readDirectives(parseScript(text), readSettings(text).block);

test.each([
  ['history=2h future=0', 2 * HOUR, 0],
  ['future = 1 hour, history = 1h 30min', 90 * MINUTE, HOUR],
  ['history="2h" the vendor says so', 2 * HOUR, undefined],
  ['History=01:00:00 future=0 measured, not proven', HOUR, 0],
  ['history=2h future=0 (measured on 3 days, so the history could be longer)', 2 * HOUR, 0],
])('%j is a declaration', (body, history, future) => {
  const { declarations, problems } = read(`y1 = f(x1)  # noqa  #windowlint:${body}\n`);
  expect([declarations.map((it) => [it.history, it.future]), problems]).toEqual([[[history, future]], []]);
});

test.each([
  ['history=2', /no unit/],
  ['history=1h 30', /not a duration/],
  ['history=1h 30mni', /not a duration/],
  ['history=1 month', /vary in length/],
  ['history=? future=?', /Replace the \?/],
  ['history=1h history=2h', /twice/],
  ['histroy=1h', /not understood/],
  ['history=1h futrue=1h', /not understood/],
  ['ignore', /ignore\[rule\]/],
  ['ignore[]', /ignore\[rule\]/],
])('%j is an error, and declares nothing', (body, message) => {
  const { declarations, problems } = read(`y1 = f(x1)  # windowlint: ${body}\n`);
  expect([declarations, problems.map((it) => it.message)]).toEqual([[], [expect.stringMatching(message)]]);
});

test.each([
  ['a = 1\nb = 2  @\nc = 3\n', 'b = 2'],
  ['a = 1\n@\n\nb = 2\nc = 3\n', 'b = 2'],
  ['b = (x1  @\n  .diff())\nc = 3\n', expect.stringMatching(/^b = .*diff\(\)\)$/s)],
  ['if a:\n    @\n    b = 2\n', 'b = 2'],
  [script(['@', 'pandas = 3'], 'b = 2'), '# pandas = 3'],
  [script(['pandas = 3 @'], 'b = 2'), expect.stringMatching(/^# pandas = 3 #/)],
])('a comment at the @ in %j speaks of one statement or setting', (template, statement) => {
  const text = template.replace('@', '# windowlint: ignore[a, b] why');
  const [{ scope, rules }] = read(text).suppressions;
  expect([text.slice(scope.start, scope.end), rules.map(({ name }) => name)]).toEqual([statement, ['a', 'b']]);
});

test('text in a string is no directive', () => {
  for (const text of ['a = "# windowlint: ignore[a]"\n', script(['data = "# windowlint: ignore[a]"'])]) {
    expect(read(text)).toEqual({ suppressions: [], declarations: [], problems: [] });
  }
});

test('a declaration is added above its statement, or joins the one that is there', () => {
  const declare = (text: string) => {
    const span = { start: text.indexOf('f('), end: text.indexOf('f(') + 1 };
    return applyEdits(text, [
      declarationEdit({ script: parseScript(text), directives: read(text) }, span, { future: 0 }),
    ]);
  };
  expect(declare('if a:\r\n\ty1 = f(x1)\r\n')).toBe('if a:\r\n\t# windowlint: future=0\r\n\ty1 = f(x1)\r\n');
  expect(declare('y1 = f(x1) # windowlint: history=2h\n')).toBe('y1 = f(x1) # windowlint: history=2h future=0\n');
  expect(declare('y1 = f(x1) # windowlint: history=2h see manual\n')).toBe(
    'y1 = f(x1) # windowlint: history=2h future=0 see manual\n',
  );
});
