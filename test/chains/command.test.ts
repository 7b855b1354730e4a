import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkJson, project, windowlint } from '../cli/run';
import { FLOW } from './support';

const statuses = ({ files }) => Object.fromEntries(files.map(({ path, status }) => [path, status]));

test('one --fix puts a whole chain right', () => {
  const folder = project({ ...FLOW, 'clean.py': FLOW['clean.py'].replace('hold-back = "15min"', 'hold-back = "0"') });
  const { status, stdout } = windowlint(folder, ['check', '--fix']);
  expect(stdout.split('\n').slice(1, 4)).toEqual([
    '  clean.py: Output hold-back 15min',
    '  hourly.py: Realtime offset 32min',
    '  daily.py: Realtime offset 1h47min',
  ]);
  expect(status).toBe(0);
  expect(statuses(checkJson(folder))).toEqual({ 'clean.py': 'fine', 'hourly.py': 'fine', 'daily.py': 'fine' });
});

test('a script that is checked alone still waits for its neighbours, which are not changed', () => {
  const folder = project(FLOW);
  expect(statuses(checkJson(folder, 'daily.py'))).toEqual({ 'daily.py': 'wrong-values' });
  const piped = windowlint(folder, ['check', '--stdin-filename', 'hourly.py'], { input: FLOW['hourly.py'] });
  expect(piped.stdout).toContain('Realtime offset of 32min needed');
  expect(windowlint(folder, ['check', '--fix', 'daily.py']).stdout).toContain('daily.py: Realtime offset 1h47min');
  expect(readFileSync(join(folder, 'hourly.py'), 'utf8')).toBe(FLOW['hourly.py']);
});

test('neighbours are found in every folder under the same pyproject.toml', () => {
  const folder = project({
    'pyproject.toml': '[tool.windowlint]',
    'a/clean.py': FLOW['clean.py'],
    'b/hourly.py': FLOW['hourly.py'],
  });
  expect(statuses(checkJson(join(folder, 'b')))).toEqual({ 'hourly.py': 'wrong-values' });
});
