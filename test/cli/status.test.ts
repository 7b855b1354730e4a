// Every format tells one story about a task.
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { STATUS_LABELS } from '../../server/src/advice/status';
import { IN_UNION, GRID, script } from '../rules/check';
import { checkJson, project, windowlint } from './run';

const HOURLY = "y1 = x1.resample('1h').mean()";
const TASKS = {
  ...IN_UNION,
  'held.py': script(['mode = "interval"', 'interval = "5min"', 'hold-back = "1h"'], HOURLY),
  'live.py': `${HOURLY}  # windowlint: ignore[short-hold-back] live display`,
  'measured.py': script(
    ['mode = "merge-union"'],
    'import plant',
    'y1 = plant.f(x1)  # windowlint: history=0 future=0 measured, not proven',
  ),
  'tight.py': script([...GRID, 'hold-back = "55min"'], HOURLY),
};
const VERDICTS = [
  ['held.py', 'conditional', 'analysed'],
  ['live.py', 'fine', 'waived'],
  ['measured.py', 'fine', 'measured'],
  ['tight.py', 'fine', 'analysed'],
];

const run = (...args: string[]) => windowlint(project(TASKS), args);

test('json', () => {
  const { files } = checkJson(project(TASKS));
  expect(files.map(({ path, status, basis }) => [path, status, basis])).toEqual(VERDICTS);
  expect(files.flatMap(({ conditions }) => conditions)).toEqual([
    { kind: 'interpolated', line: 7, message: files[0].diagnostics[0].message },
  ]);
});

test('json counts the rows of a side that lacks only their spacing', () => {
  const { files } = checkJson(
    project({ 'a.py': 'y1 = x1.rolling(12).mean().shift(1)', 'b.py': 'y1 = x1.shift(-2)', 'c.py': 'y1 = x1.cumsum()' }),
  );
  expect(files.map(({ needs }) => [needs.history.rows, needs.future.rows])).toEqual([
    [12, undefined],
    [undefined, 2],
    [undefined, undefined],
  ]);
});

test('sarif', () => {
  const [{ artifacts }] = JSON.parse(run('check', '--format', 'sarif').stdout).runs;
  expect(artifacts.map(({ location, properties: it }) => [location.uri, it.status, it.basis])).toEqual(VERDICTS);
});

test('csv', () => {
  const { data } = Papa.parse(run('report', '--format', 'csv').stdout.trim(), { header: true });
  expect(data.map((row) => [row.Task, row.Status, row.Basis])).toEqual(
    VERDICTS.map(([path, status, basis]) => [path, STATUS_LABELS[status], basis]),
  );
  expect(data[0]['Right unless']).toBe('a run ends between two readings of x1 (line 7)');
  expect(data[1].Reason).toBe('The comment on line 1 accepts values that are written before they are final.');
});

test('the table, where a task that is fine has no arrow to a longer offset', () => {
  expect(run('report').stdout.split('\n').slice(0, 5)).toEqual([
    'Task         Status          Basis     Start offset  Hold-back  Lag    Unless',
    'held.py      right unless …  analysed  0             1h         1h     a run ends between two readings of x1 (line 7)',
    'live.py      fine            waived    0             0          0',
    'measured.py  fine            measured  0             0          0',
    'tight.py     fine            analysed  0             55min      55min',
  ]);
});

test('text, where a hint leaves the exit code alone', () => {
  const { status, stdout } = run('check');
  expect([status, stdout.trimEnd().split('\n').at(-1)]).toEqual([
    0,
    'Checked 4 task scripts: 1 hint. 1 is right only under a condition. Taken on trust from comments: 1 measured, 1 waived.',
  ]);
});

test('github', () => {
  expect(run('check', '--format', 'github').stdout.trimEnd().split('\n')).toEqual([
    expect.stringMatching(/^::notice file=held.py,line=7,.*::The recommended offsets are right unless a run ends/),
    expect.stringMatching(/^::notice file=live.py,line=1,title=windowlint \(waived\)::.* Status: fine\.$/),
    expect.stringMatching(/^::notice file=measured.py,line=6,title=windowlint \(measured\)::.* Status: fine\.$/),
  ]);
});
