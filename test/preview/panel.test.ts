import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { expandInterpreter } from '../../client/src/preview/interpreter-path';
import { dataSetting, editsFor, NO_EXPORT } from '../../client/src/preview/settings-change';
import type { Change } from '../../server/src/preview/view';
import { applyEdits } from '../../server/src/text/span';
import { script } from './support';

const changed = (text: string, change: Change) => applyEdits(text, editsFor(text, change)!);

test("one input's function changes, and the others stay", () => {
  expect(changed(script('y1 = x1', 'functions = { x1 = "discrete" }'), { functions: [['x2', 'discrete']] })).toBe(
    script('y1 = x1', 'functions = { x1 = "discrete", x2 = "discrete" }'),
  );
});

test('a tag stays a string in the block, whatever is in it', () => {
  const text = changed('y1 = x1\n', { channels: [['x1', '"\nimport os']] });
  expect(text.split('\n').filter((line) => line !== '' && !line.startsWith('#'))).toEqual(['y1 = x1']);
});

test('what was answered about one export is not applied to the next', () => {
  const before = script('y1 = x1', 'data = "a.csv"', 'date-order = "day-first"', 'time-zone = "Asia/Tokyo"');
  expect(changed(before, { ...NO_EXPORT, data: 'b.csv' })).toBe(script('y1 = x1', 'data = "b.csv"'));
});

test('a broken block is left alone', () => {
  expect(editsFor(script('y1 = x1', 'mode = "inter'), { mode: 'keys' })).toBeUndefined();
});

test('an export is recorded relative to the script', () => {
  const file = resolve('/plant/exports/march.csv');
  expect(dataSetting(file, resolve('/plant/tasks'))).toBe('../exports/march.csv');
  expect(dataSetting(file, undefined)).toBe(file);
});

test.each([
  ['python3.12', 'python3.12'],
  ['.venv/bin/python', resolve('/plant/.venv/bin/python')],
  ['${workspaceFolder}/.venv/bin/python', resolve('/plant/.venv/bin/python')],
  ['~/envs/python', join(homedir(), 'envs/python')],
])('the interpreter setting %s', (setting, path) => {
  expect(expandInterpreter(setting, resolve('/plant'))).toBe(path);
});
