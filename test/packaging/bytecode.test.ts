import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { bytecodePath, removeBytecode } from '../../scripts/bytecode.mjs';
import { project } from '../cli/run';
import { WINDOWLINT } from '../support/toolchain';

/** A copy of the build whose source says one word otherwise than its bytecode. */
function alteredBuild() {
  const folder = project({ 'task.py': 'y1 = x1\n' });
  cpSync(dirname(WINDOWLINT), folder, { recursive: true });
  const bundle = join(folder, 'check.js');
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace('`Checked ', '`CHECKED '));
  const check = (...flags: string[]) =>
    spawnSync(process.execPath, [...flags, 'windowlint.js', 'check', 'task.py'], { cwd: folder, encoding: 'utf8' })
      .stdout;
  return { bundle, check };
}

test('the bytecode of the build is what runs', () => {
  expect(alteredBuild().check()).toContain('Checked 1 task script');
});

test('the source runs where the bytecode is of another engine, damaged or missing', () => {
  const { bundle, check } = alteredBuild();
  expect(check('--max-old-space-size=500')).toContain('CHECKED 1 task script');
  writeFileSync(bytecodePath(bundle), readFileSync(bytecodePath(bundle)).subarray(0, 100_000));
  expect(check()).toContain('CHECKED 1 task script');
  rmSync(bytecodePath(bundle));
  expect(check()).toContain('CHECKED 1 task script');
});

test('a build removes the bytecode that any Node left of the bundle before', () => {
  const folder = project({ 'check.js.v1.0.0-arm.bytecode': 'old', 'server.js.v1.0.0-arm.bytecode': 'other' });
  removeBytecode(join(folder, 'check.js'));
  expect(readdirSync(folder)).toEqual(['server.js.v1.0.0-arm.bytecode']);
});
