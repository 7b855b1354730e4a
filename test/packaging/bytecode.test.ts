import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { bytecodePath, removeBytecode } from '../../scripts/bytecode.mjs';
import { project } from '../cli/run';
import { PROJECT_ROOT, WINDOWLINT } from '../support/toolchain';

/** A copy of the build whose source says one word otherwise than its bytecode. */
function alteredBuild() {
  const folder = project({ 'task.py': 'y1 = x1\n' });
  cpSync(dirname(WINDOWLINT), folder, { recursive: true });
  const bundle = join(folder, 'check.js');
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace('`Checked ', '`CHECKED '));
  const run = (...flags: string[]) =>
    spawnSync(process.execPath, [...flags, 'windowlint.js', 'check', 'task.py'], { cwd: folder, encoding: 'utf8' });
  return { bundle, run, check: (...flags: string[]) => run(...flags).stdout };
}

test('the bytecode of the build is what runs', () => {
  expect(alteredBuild().check()).toContain('Checked 1 task script');
});

test('the source runs where the bytecode is of another engine, cut short, missing or unreadable', () => {
  const { bundle, check } = alteredBuild();
  expect(check('--max-old-space-size=500')).toContain('CHECKED 1 task script');
  writeFileSync(bytecodePath(bundle), readFileSync(bytecodePath(bundle)).subarray(0, 100_000));
  expect(check()).toContain('CHECKED 1 task script');
  rmSync(bytecodePath(bundle));
  expect(check()).toContain('CHECKED 1 task script');
  mkdirSync(bytecodePath(bundle));
  expect(check()).toContain('CHECKED 1 task script');
});

test('a bundle that is cut short or missing is not taken for a finding', () => {
  const { bundle, run } = alteredBuild();
  const refusal = { status: 2, stdout: '', stderr: expect.stringMatching(/^windowlint: cannot start.*\n$/) };
  writeFileSync(bundle, readFileSync(bundle).subarray(0, 100_000));
  expect(run()).toMatchObject(refusal);
  rmSync(bundle);
  expect(run()).toMatchObject(refusal);
});

test('the build refuses a part that it does not have', () => {
  const result = spawnSync(process.execPath, ['esbuild.mjs', 'server'], { cwd: PROJECT_ROOT, encoding: 'utf8' });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('launcher, programs') });
});

test('a build removes the bytecode that any Node left of the bundle before', () => {
  const folder = project({ 'check.js.v1.0.0-arm.bytecode': 'old', 'server.js.v1.0.0-arm.bytecode': 'other' });
  removeBytecode(join(folder, 'check.js'));
  expect(readdirSync(folder)).toEqual(['server.js.v1.0.0-arm.bytecode']);
});
