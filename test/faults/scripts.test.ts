import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RULES } from '../../server/src/rules/all-rules';
import { parseScript } from '../../server/src/syntax/parse';
import { expectSoundFixes } from '../rules/sound-fixes';
import { PROJECT_ROOT, pythonWithPandas } from '../support/toolchain';
import { runs, SCALE, TIMEOUT } from './runs';

function scriptsIn(folder: string) {
  const names = readdirSync(join(PROJECT_ROOT, folder)).filter((name) => name.endsWith('.py'));
  return names.map((name) => readFileSync(join(PROJECT_ROOT, folder, name), 'utf8'));
}

const EXAMPLES = [...scriptsIn('examples'), ...RULES.flatMap(({ doc }) => [doc.wrong, doc.right])];
const CASES = scriptsIn('test/cases/shared');

const SCRAPS = [
  ...'( ) [ ] { } \' " """ , . : = # \\ * - 0 1 9999999 1.5 é 🔥 x1 y2 None lambda if def .mean() .cumsum() .shift(-1)'.split(
    ' ',
  ),
  ' ',
  '\t',
  '\n',
  '\r\n',
  '\r',
  '\n    ',
  '\f',
  '\uFEFF',
  ', center=True',
  ".resample('W')",
  '\n# ///\n',
  '\n# /// script\n',
  '\n# hold-back = "2h"',
  '\n# max-gap = "9min"',
  '\n# mode = "keys"',
  '\n# calculation = "per-row"',
  '\n# [tool.other]',
  ' # windowlint: history=1h',
  ' # windowlint: ignore[short-hold-back, a]',
  '\n# windowlint: future=0\n',
];

test('every prefix of every example is checked, and its fixes are sound', { timeout: TIMEOUT }, () => {
  for (const text of SCALE > 1 ? [...EXAMPLES, ...CASES] : EXAMPLES) {
    for (let length = 0; length <= text.length; length++) expectSoundFixes(text.slice(0, length));
  }
});

test('so is an example after random edits', { timeout: TIMEOUT }, () => {
  const edit = fc.record({
    at: fc.noBias(fc.nat(99_999)),
    cut: fc.constantFrom(0, 0, 1, 2, 9, 40),
    scrap: fc.constantFrom('', ...SCRAPS),
  });
  const edited = fc
    .tuple(fc.noBias(fc.constantFrom(...EXAMPLES, ...CASES)), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([example, edits]) =>
      edits.reduce((text, { at, cut, scrap }) => {
        const start = at % (text.length + 1);
        return text.slice(0, start) + scrap + text.slice(start + cut);
      }, example),
    );
  fc.assert(
    fc.property(edited, (text) => void expectSoundFixes(text)),
    runs(1000),
  );
});

const JUDGE = String.raw`
import ast, json, re, sys, tomllib
for source in json.load(sys.stdin):
    ast.parse(source.encode())
    blocks = re.findall(r"(?m)^# /// script$\s((?:^#(?:| .*)$\s)+)^# ///$", source.lstrip("\ufeff").replace("\r\n", "\n"))
    assert len(blocks) == source.count("/// script") <= 1, source
    for block in blocks:
        tomllib.loads("".join(line[2:] if line.startswith("# ") else line[1:] for line in block.splitlines(True)))
`;

test('Python itself accepts the code and the block that each fix leaves', () => {
  const valid = [...EXAMPLES, ...CASES].filter((text) => parseScript(text).errors.length === 0);
  const withoutBlocks = valid.map((text) =>
    `\uFEFF${text.replace(/^# \/\/\/ script\n.*?^# \/\/\/\n/ms, '')}`.replaceAll('\n', '\r\n'),
  );
  const fixed = [...valid, ...withoutBlocks].flatMap(expectSoundFixes);
  expect(fixed.length).toBeGreaterThan(500);
  const { status, stderr } = spawnSync(pythonWithPandas(), ['-c', JUDGE], {
    input: JSON.stringify(fixed),
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([0, '']);
});
