import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { STUB_FILE, stubLines } from '../../client/src/stub-text';
import { temporaryFolder, type Files } from '../support/folders';
import { PYRIGHT, pythonWithPandas } from '../support/toolchain';

function pyright(files: Files): string[] {
  const folder = temporaryFolder({ 'pyrightconfig.json': '{}', ...files });
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const args = [PYRIGHT, '--outputjson', '--pythonpath', pythonWithPandas()];
  const { stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  return JSON.parse(stdout).generalDiagnostics.map(({ message }) => message);
}

const SCRIPTS = {
  'tasks/hourly.py': 'reveal_type(x1)\nreveal_type(flow)\ny1 = x1 + flow + pd',
  'tasks/root.py': 'import math\ny1 = math.sqrt(x2)',
};
const TASKS = [
  { inputs: ['x1', 'flow'], perRow: false },
  { inputs: ['x2'], perRow: true },
];

test('without the stub, pyright calls the inputs undefined', () => {
  expect(pyright(SCRIPTS)).toEqual(expect.arrayContaining(['"x1" is not defined', '"x2" is not defined']));
});

test('with it, inputs are DataFrames, per-row scripts are left in peace, and a missing import is still found', () => {
  expect(pyright({ ...SCRIPTS, [STUB_FILE]: stubLines(TASKS).text })).toEqual([
    'Type of "x1" is "DataFrame"',
    'Type of "flow" is "DataFrame"',
    '"pd" is not defined',
  ]);
});

test('names that a stub has already are left out', () => {
  expect(stubLines(TASKS, stubLines(TASKS).text).names).toEqual([]);
  expect(stubLines(TASKS, stubLines([]).text).names).toEqual(['flow']);
  expect(stubLines([], 'x1: float\r\nx10: int\r\n').names).toEqual(['x2', 'x3', 'x4', 'x5', 'x6', 'x7', 'x8', 'x9']);
});
