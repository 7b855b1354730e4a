// A run of several hundred files is shared between threads, and one of a hundred is not.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../support/toolchain';
import { project, windowlint } from './run';

const CASES = join(PROJECT_ROOT, 'test/cases/shared');
const SITES = Array.from({ length: 8 }, (_, at) => `site-${at}`);

function plant() {
  const scripts = readdirSync(CASES).filter((name) => name.endsWith('.py'));
  const files = SITES.flatMap((site, at) => [
    ...scripts.map((name) => [`${site}/${name}`, readFileSync(join(CASES, name))]),
    [`${site}/pyproject.toml`, `[tool.windowlint]\nmax-gap = "${at + 1}min"\n`],
    [`${site}/binary.py`, new Uint8Array(9)],
    [`${site}/deep.py`, `y1 = ${'('.repeat(20_000)}x1${')'.repeat(20_000)}`],
    [`${site}/library.py`, 'import os\n'],
  ]);
  return project(Object.fromEntries(files));
}

test('a large run gives what its parts give, in the same order', () => {
  const folder = plant();
  const check = (path: string) => windowlint(folder, ['check', '--format', 'json', path]);
  const [whole, parts] = [check('.'), SITES.map(check)];

  const { files } = JSON.parse(whole.stdout);
  expect(files.length).toBeGreaterThan(900);
  expect(files).toEqual(parts.flatMap(({ stdout }) => JSON.parse(stdout).files));
  expect(whole.stderr).toBe(parts.map(({ stderr }) => stderr).join(''));
  expect([whole.status, whole.stderr.match(/binary file/g)?.length]).toEqual([2, SITES.length]);
});

test("a fault in a folder's defaults is told once, whichever thread meets it", () => {
  const files = Array.from({ length: 900 }, (_, at) => [`${at}.py`, 'total = flow\n']);
  const folder = project({ ...Object.fromEntries(files), 'pyproject.toml': '[tool.windowlint]\ninputs = 5\n' });
  const { stdout, stderr } = windowlint(folder, ['check']);
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining('pyproject.toml: inputs')]);
  expect(stdout).toContain('900 Python files');
});

test('--fix records each offset of a large run once', () => {
  const files = Array.from({ length: 320 }, (_, at) => [`${at}.py`, `y1 = x1.rolling('${at + 1}s').mean()\n`]);
  const folder = project(Object.fromEntries(files));
  expect(windowlint(folder, ['check', '--fix']).stdout).toContain('Recorded offsets in 320 scripts');
  expect(readFileSync(join(folder, '44.py'), 'utf8')).toContain('start-offset = "45s"');
  expect(windowlint(folder, ['check']).status).toBe(0);
});
