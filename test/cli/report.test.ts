import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { IN_UNION, script } from '../rules/check';
import { project, windowlint } from './run';

const HOURLY = "y1 = x1.resample('1h').mean()";
const TASKS = {
  'a.py': script(['hold-back = "1h"', 'realtime-offset = "2min"'], HOURLY),
  'b.py': script(['hold-back = "3h"'], HOURLY),
  'c.py': HOURLY,
  'd.py': 'import plant\ny1 = plant.smooth(x1)',
  'e.py': 'y1 = x1.cumsum()',
  'f.py': script(['start-offset = "1h"'], HOURLY),
  'helper.py': 'pass',
  ...IN_UNION,
};

test('the table has one line for each task, worst first', () => {
  const { status, stdout } = windowlint(project(TASKS), ['report']);
  expect(status).toBe(1);
  expect(stdout.split('\n').slice(0, 8)).toEqual([
    'Task  Status                Basis     Start offset  Hold-back  Lag',
    'f.py  writes wrong values   analysed  1h → 0        none → 1h  0 → 1h',
    'e.py  cannot be made right  analysed  none → ?      0          0',
    'd.py  not understood        analysed  none → ?      none → ?   0 → ?',
    'c.py  no offsets recorded   analysed  0             none → 1h  0 → 1h',
    'b.py  needless lag          analysed  0             3h → 1h    3h → 1h',
    'a.py  fine                  analysed  0             1h         1h2min',
    '',
  ]);
});

test('csv has the figures and the reason', () => {
  const { stdout } = windowlint(project(TASKS), ['report', '--format', 'csv']);
  const { data } = Papa.parse(stdout.trim(), { header: true });
  expect(data).toHaveLength(6);
  expect(data[0]).toEqual({
    Task: 'f.py',
    Status: 'writes wrong values',
    'Recorded start offset': '1h',
    'Recommended start offset': '0',
    'Recorded hold-back': '',
    'Recommended hold-back': '1h',
    'Realtime offset': '',
    'Recorded lag': '0',
    'Recommended lag': '1h',
    Reason: expect.stringMatching(/^Output hold-back of 1h needed/),
    Basis: 'analysed',
    'Right unless': '',
    'Recommended realtime offset': '0',
    Chain: '',
    'Order to recompute': '',
    'Reads from': '',
    'Lag from the meter': '',
    Assets: '',
    'Recorded rows a day': '',
    'Recommended rows a day': '',
  });
});

test('a csv cell stays text in a spreadsheet', () => {
  const names = [' =1.py', '+1.py', '-1.py', '=SUM(1,"2")\n.py', '@a.py'];
  const folder = project(Object.fromEntries([...names, 'a;=1.py'].map((name) => [name, 'y1 = x1'])));
  const { status, stdout } = windowlint(folder, ['report', '--format', 'csv']);
  expect(status).toBe(0);
  expect(Papa.parse(stdout.trim()).data.map(([task]) => task)).toEqual([
    'Task',
    ...names.map((name) => `'${name}`),
    "a;'=1.py",
  ]);
  expect(stdout).toContain(`"a;'=1.py"`);
});

test('csv is marked as UTF-8 for Excel, on standard output and in a file', () => {
  const folder = project({ 'Kühler.py': 'y1 = x1', 'tasks.csv': 'older', ...IN_UNION });
  const { stdout } = windowlint(folder, ['report', '--format', 'csv']);
  expect(stdout).toMatch(/^\uFEFFTask,.*\nKühler\.py,fine,/);
  expect(windowlint(folder, ['report', '--format', 'csv', '--output', 'tasks.csv'])).toEqual({
    status: 0,
    stdout: '',
    stderr: '',
  });
  expect(readFileSync(join(folder, 'tasks.csv'), 'utf8')).toBe(stdout);
});

test.each([
  ['a.py', 'would write over a.py'],
  ['.', 'a folder or a device has that name'],
  ['absent/tasks.csv', 'Cannot write the file: no such file or directory'],
])('--output %s is a failure, and costs no script', (output, message) => {
  const folder = project({ 'a.py': 'y1 = x1' });
  expect(windowlint(folder, ['report', '--output', output])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readFileSync(join(folder, 'a.py'), 'utf8')).toBe('y1 = x1');
});
