import { spawnSync } from 'node:child_process';
import { cpSync, rmSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../cli/run';
import { PROJECT_ROOT, WINDOWLINT } from '../support/toolchain';

test('a bundle that is cut short or missing is not taken for a finding', () => {
  const cwd = project({ 'task.py': 'y1 = x1\n' });
  cpSync(dirname(WINDOWLINT), cwd, { recursive: true });
  const check = () => spawnSync(process.execPath, ['windowlint.js', 'check', 'task.py'], { cwd, encoding: 'utf8' });
  const refusal = { status: 2, stdout: '', stderr: expect.stringMatching(/^windowlint: cannot start.*\n$/) };
  expect(check().status).toBe(0);
  truncateSync(join(cwd, 'check.js'), 100_000);
  expect(check()).toMatchObject(refusal);
  rmSync(join(cwd, 'check.js'));
  expect(check()).toMatchObject(refusal);
});

test('the build refuses a part that it does not have', () => {
  const result = spawnSync(process.execPath, ['esbuild.mjs', 'server'], { cwd: PROJECT_ROOT, encoding: 'utf8' });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('launcher, programs') });
});
