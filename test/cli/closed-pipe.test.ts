// A reader such as `head` may leave before the run ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WINDOWLINT } from '../support/toolchain';
import { project } from './run';

const HOURLY = "y1 = x1.resample('1h').mean()\n";

async function exitCodeWithout(stream: 'stdout' | 'stderr', cwd: string, args: string[], input = '') {
  const child = spawn(process.execPath, [WINDOWLINT, ...args], { cwd });
  child[stream].destroy();
  child.stdin.end(input);
  const [code] = await once(child, 'exit');
  return code;
}

test.each(['stdout', 'stderr'] as const)('the exit code is the same with %s closed', async (stream) => {
  const folder = project({ 'hourly.py': HOURLY });
  expect(await exitCodeWithout(stream, folder, ['check'])).toBe(1);
  expect(await exitCodeWithout(stream, folder, ['check', 'hourly.py', 'absent.py'])).toBe(2);
  expect(await exitCodeWithout(stream, folder, ['align', 'absent.csv', '--mode', 'merge-union'])).toBe(2);
});

test.each([
  ['stdout', 'text'],
  ['stderr', 'json'],
] as const)('nothing is fixed if %s, which takes the list for %s, is closed', async (stream, format) => {
  const folder = project({ 'hourly.py': HOURLY });
  expect(await exitCodeWithout(stream, folder, ['check', '--fix', '--format', format])).toBe(2);
  expect(readFileSync(join(folder, 'hourly.py'), 'utf8')).toBe(HOURLY);
});

test('files are fixed even if nobody reads the script from standard input', async () => {
  const folder = project({ 'hourly.py': HOURLY });
  expect(await exitCodeWithout('stdout', folder, ['check', '--fix', '-', '.'], 'y1 = x1.cumsum()\n')).toBe(1);
  expect(readFileSync(join(folder, 'hourly.py'), 'utf8')).toContain('hold-back = "1h"');
  expect(readdirSync(folder)).toEqual(['hourly.py']);
});
