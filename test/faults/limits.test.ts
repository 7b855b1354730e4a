// Past a limit, the answer is a refusal or "no number": never a hang, a stack trace or a clean result.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, windowlint } from '../cli/run';
import { script } from '../rules/check';

const CAPS = { timeout: 20_000, env: { NODE_OPTIONS: '--max-old-space-size=384' } };
const WINDOW = "x1.rolling('1h').mean()";

function checkUnderCaps(folder: string) {
  const { status, stdout, stderr } = windowlint(folder, ['check', '--format', 'json'], CAPS);
  expect(stderr).not.toMatch(/internal error|\n\s+at |heap/);
  expect([0, 1, 2]).toContain(status);
  return { status, stderr, ...JSON.parse(stdout) };
}

test.each(
  Object.entries({
    'deep brackets': `y1 = ${'('.repeat(20_000)}${WINDOW}${')'.repeat(20_000)}`,
    'deep blocks': `${Array.from({ length: 900 }, (_, depth) => `${' '.repeat(depth)}if x1:\n`).join('')}${' '.repeat(900)}y1 = ${WINDOW}`,
    'a long chain of calls': `y1 = x1${".rolling('1h').mean()".repeat(5000)}`,
    'a long sum': `y1 = ${WINDOW}${' + x1'.repeat(50_000)}`,
    'while True': `a = x1\nwhile True:\n    a = a.rolling('1h').mean()\ny1 = a`,
    'an empty while True': `while True:\n    pass\ny1 = ${WINDOW}`,
    'range(10**12)': `a = x1\nfor _ in range(10**12):\n    a = a.rolling('1h').mean()\ny1 = a`,
    'a huge list': `y1 = x1.rolling(len([0] * 10**10) + len(list(range(10**12)))).mean()`,
    'doubling recursion': `def f(a, n):\n    return a if n == 0 else f(a, n - 1) + f(a.diff(), n - 1)\ny1 = f(x1, 60)`,
    'endless recursion': `def f(a):\n    return f(a.diff())\ny1 = f(x1)`,
    'a doubling string': `s = 'h'\nfor _ in range(99):\n    s = s + s\ny1 = x1.rolling(s).mean()`,
    "'h' * 10**10": `y1 = x1.rolling('h' * 10**10).mean()`,
    '9**9**9': `y1 = x1.rolling(9**9**9).mean()`,
    'many syntax errors': `y1 = ${WINDOW}\n${'a = (1 +\nb = 2\n'.repeat(20_000)}`,
    'deep TOML': script([`keys = ${'['.repeat(50_000)}`], `y1 = ${WINDOW}`),
    'deep TOML that is closed': script([`keys = ${'['.repeat(20_000)}${']'.repeat(20_000)}`], `y1 = ${WINDOW}`),
    'a long block': script(
      Array.from({ length: 30_000 }, (_, index) => `key${index} = 1`),
      `y1 = ${WINDOW}`,
    ),
    'a long line of blanks': script(
      [`mode${' '.repeat(400_000)}`],
      `y1 = ${WINDOW} # windowlint:${' '.repeat(400_000)}x`,
    ),
    'many directives': `y1 = [\n${'# windowlint: ignore[short-hold-back]\n1,\n'.repeat(20_000)}${WINDOW}][-1]`,
    'many findings': Array.from({ length: 20_000 }, (_, index) => `y${index + 1} = x1.cumsum()`).join('; '),
  }),
)('%s gives a finding', (_, text) => {
  const { status, files } = checkUnderCaps(project({ 'a.py': text }));
  expect([status, files.length]).toEqual([1, 1]);
  expect(files[0].status).not.toBe('fine');
});

test('a script just inside the size limit is checked', () => {
  const text = `a = x1\n${'a = (a * 2 + x1).clip(lower=0)\n'.repeat(32_000)}y1 = a.cumsum()\n`;
  expect(checkUnderCaps(project({ 'a.py': text })).status).toBe(1);
});

test.each([
  ['a 2 MB script', () => 'y1 = x1\n'.repeat(250_000), /limit of 1,000,000 characters/],
  ['a 40 MB script', () => 'y1 = x1\n'.repeat(5_000_000), /limit of 16 MB/],
  ['a binary file', () => Uint8Array.from({ length: 4096 }, (_, index) => index * 7), /binary/],
])('%s is refused, and the others are checked', (_, content, cause) => {
  const { status, stderr, files } = checkUnderCaps(project({ 'a.py': content(), 'b.py': 'y1 = x1' }));
  expect([status, stderr, files]).toMatchObject([2, expect.stringMatching(cause), [{ path: 'b.py' }]]);
});

test('a large file that is plainly no task is passed over', () => {
  expect(checkUnderCaps(project({ 'a.py': 'table = [1, 2]\n'.repeat(500_000) })).status).toBe(0);
});

test('a loop of links is named', () => {
  const folder = project({ 'c.py': 'y1 = x1' });
  symlinkSync('b.py', join(folder, 'a.py'));
  symlinkSync('a.py', join(folder, 'b.py'));
  expect(checkUnderCaps(folder)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/a.py: .*symbolic links/),
    files: [{}],
  });
});
