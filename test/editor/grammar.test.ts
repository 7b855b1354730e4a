import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import oniguruma from 'vscode-oniguruma';
import textmate, { type IGrammar } from 'vscode-textmate';
import { beforeAll, describe, expect, test } from 'vitest';
import { PROJECT_ROOT } from '../support/toolchain';

const read = (path: string) => readFileSync(join(PROJECT_ROOT, path));
const [injection] = JSON.parse(read('package.json').toString()).contributes.grammars;
const GRAMMARS = {
  'source.python': 'node_modules/tm-grammars/grammars/python.json',
  [injection.scopeName]: injection.path,
};

let plain: IGrammar;
let injected: IGrammar;

beforeAll(async () => {
  await oniguruma.loadWASM(read('node_modules/vscode-oniguruma/release/onig.wasm'));
  const load = (injections: string[]) =>
    new textmate.Registry({
      onigLib: Promise.resolve(oniguruma),
      loadGrammar: async (scope) => (scope in GRAMMARS ? JSON.parse(read(GRAMMARS[scope]).toString()) : null),
      getInjections: (scope) => (injection.injectTo.includes(scope) ? injections : []),
    }).loadGrammar('source.python');
  plain = (await load([]))!;
  injected = (await load([injection.scopeName]))!;
});

function tokens(grammar: IGrammar, text: string) {
  let state = textmate.INITIAL;
  return text.split('\n').flatMap((line) => {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    return result.tokens.map(({ startIndex, endIndex, scopes }) => ({
      text: line.slice(startIndex, endIndex),
      scopes,
    }));
  });
}

/** Each piece that the injection gives a colour other than a comment's, with the first part of its scope. */
function coloured(text: string): string[] {
  return tokens(injected, text)
    .map((token) => ({ ...token, scope: token.scopes.at(-1)! }))
    .filter(({ scope }) => scope.endsWith('.windowlint') && !/^(comment|punctuation|keyword\.operator)/.test(scope))
    .map((token) => `${token.scope.split('.')[0]} ${token.text}`);
}

describe('the settings block', () => {
  test('has tables, keys and values coloured, and its comments left alone', () => {
    const block = `# /// script
# dependencies = ["pandas"]
# [tool.windowlint]
# hold-back = "1h"  # was = "2h"
# tolerance = 1e-3
# keys = ['x1']
# [tool.windowlint.functions]
# x2 = "discrete"
# [tool.ruff]
# line-length = 100
# ///`;
    expect(coloured(block)).toEqual([
      'entity [tool.windowlint]',
      'support hold-back',
      'string "1h"',
      'support tolerance',
      'constant 1e-3',
      'support keys',
      "string 'x1'",
      'entity [tool.windowlint.functions]',
      'support x2',
      'string "discrete"',
    ]);
  });

  test.each(['# ///\n# a = 1\n', ''])('ends before the code, closed by %j', (close) => {
    const code = 'y1 = x1 * 2';
    const all = tokens(injected, `# /// script\n# [tool.windowlint]\n# mode = "inter\n${close}${code}`);
    const expected = tokens(plain, code);
    expect(all.slice(-expected.length)).toEqual(expected);
    expect(all.map(({ text }) => text)).not.toContain('a');
  });
});

test('directives', () => {
  expect(coloured('y1 = f(x1)  # windowlint: history=2h future=0')).toEqual([
    'keyword windowlint:',
    'support history',
    'constant 2h',
    'support future',
    'constant 0',
  ]);
  expect(coloured('# windowlint: ignore[short-hold-back, drifting-bins] future=bright\ny1 = x1')).toEqual([
    'keyword windowlint:',
    'keyword ignore',
    'entity short-hold-back',
    'entity drifting-bins',
  ]);
});

test.each([
  ["x1.resample('1h').mean()", '1h'],
  ['x1.rolling("1h30min", center=True)', '1h30min'],
  ["x1.rolling(window='24h')", '24h'],
  ["x1.resample('W-MON')", 'W-MON'],
  ["x1.groupby(pd.Grouper(freq='MS'))", 'MS'],
  ["x1.ewm(halflife='2 days', times=x1.index)", '2 days'],
  ["x1.shift(freq='-5min')", '-5min'],
  ["x1.index.floor('D')", 'D'],
])('the frequency in %s', (code, frequency) => {
  expect(coloured(code)).toEqual([`constant ${frequency}`]);
});

test.each([
  "print('1h')",
  "get_window(window='hamming')",
  'note = "x1.resample(\'1h\')  # windowlint: history=1h"',
  "# x1.resample('1h')",
  '"""\n# [tool.windowlint]\n# mode = "keys"\n"""',
  '# /// script\n# dependencies = ["pandas"]\n# ///',
])('other Python is coloured as before: %s', (code) => {
  expect(tokens(injected, code)).toEqual(tokens(plain, code));
});
