import { describe, expect, test } from 'vitest';
import { editSettings, type SettingsChange } from '../../server/src/task/edit-block';
import { applyEdits } from '../../server/src/text/span';
import { HOUR, MINUTE } from '../../server/src/time/units';

const block = (...lines: string[]) => ['/// script', ...lines, '///'].map((line) => `${`# ${line}`.trim()}\n`).join('');
const edit = (text: string, change: SettingsChange) => applyEdits(text, editSettings(text, change));
const functions = (table: Record<string, 'discrete' | 'interpolated'>) => ({
  functions: new Map(Object.entries(table)),
});

describe('a new block', () => {
  const added = block('[tool.windowlint]', 'hold-back = "1h"');

  test.each([
    ['first', '', 'y1 = x1\n'],
    ['after an encoding mark', '\uFEFF', 'y1 = x1'],
    ['after a shebang', '#!/usr/bin/env python\n', '"""Doc."""\n'],
    ['after a shebang and a coding comment', '#!/usr/bin/env python\n# -*- coding: utf-8 -*-\n', 'y1 = x1\n'],
    ['after a coding comment on the second line', '# Hourly\n# coding=utf-8\n', 'y1 = x1\n'],
    ['into an empty file', '', ''],
  ])('goes %s', (_, above, below) => {
    expect(edit(above + below, { holdBack: HOUR })).toBe(above + added + below);
  });

  test('stands apart from a comment', () => {
    expect(edit('# Hourly\n', { holdBack: HOUR })).toBe(`${added}\n# Hourly\n`);
  });

  test("takes the file's line ends", () => {
    expect(edit('y1 = x1\r\n', { holdBack: HOUR })).toBe(`${added}y1 = x1\n`.replaceAll('\n', '\r\n'));
  });

  test('is not made just to remove a key', () => {
    expect(editSettings('y1 = x1\n', { holdBack: null })).toEqual([]);
  });
});

test.each<[string, string[], SettingsChange, string[]]>([
  [
    'replaces a value and keeps its comment',
    ['[tool.windowlint]', "hold-back  =  '5 min'  # by ops, 2 °C"],
    { holdBack: 90 * MINUTE },
    ['[tool.windowlint]', 'hold-back  =  "1h30min"  # by ops, 2 °C'],
  ],
  [
    'adds a key to our table and no other',
    ['[tool.windowlint]', '  mode = "keys" # lab', '', '[tool.uv]', 'hold-back = 1'],
    { holdBack: HOUR },
    ['[tool.windowlint]', '  mode = "keys" # lab', '  hold-back = "1h"', '', '[tool.uv]', 'hold-back = 1'],
  ],
  [
    "adds our table after other tools' keys",
    ['dependencies = [', '  "pandas",', ']'],
    { mode: 'keys', keys: ['x2'] },
    ['dependencies = [', '  "pandas",', ']', '', '[tool.windowlint]', 'mode = "keys"', 'keys = ["x2"]'],
  ],
  [
    'adds a key above a table of functions',
    ['[tool.windowlint]', '[tool.windowlint.functions]', 'x1 = "discrete"'],
    { holdBack: HOUR },
    ['[tool.windowlint]', 'hold-back = "1h"', '[tool.windowlint.functions]', 'x1 = "discrete"'],
  ],
  [
    'moves a value to the other side',
    ['[tool.windowlint]', 'hold-back = "1h"', 'pandas = 3'],
    { startOffset: HOUR, holdBack: null },
    ['[tool.windowlint]', 'pandas = 3', 'start-offset = "1h"'],
  ],
  [
    'keeps the comment of a removed key',
    ['[tool.windowlint]', 'hold-back = "1h" # ticket 12'],
    { holdBack: null },
    ['[tool.windowlint]', '# ticket 12'],
  ],
  [
    'removes a value of several lines',
    ['[tool.windowlint]', 'keys = [', ' "x1",', ']', 'pandas = 3'],
    { keys: null },
    ['[tool.windowlint]', 'pandas = 3'],
  ],
  [
    'follows dotted keys',
    ['[tool]', 'windowlint.pandas = 3'],
    { holdBack: HOUR },
    ['[tool]', 'windowlint.pandas = 3', 'windowlint.hold-back = "1h"'],
  ],
  [
    'follows an inline table',
    ['tool.windowlint = { hold-back = "1h", pandas = 3 }'],
    { startOffset: HOUR, holdBack: null },
    ['tool.windowlint = { pandas = 3, start-offset = "1h" }'],
  ],
  [
    'edits a table of functions member by member',
    ['[tool.windowlint.functions]', 'x1 = "discrete" # valve', 'x2 = "discrete"'],
    functions({ x1: 'interpolated', x3: 'discrete' }),
    ['[tool.windowlint.functions]', 'x1 = "interpolated" # valve', 'x3 = "discrete"'],
  ],
  [
    'removes a table of functions',
    ['[tool.windowlint]', '[tool.windowlint.functions]', 'x1 = "discrete"'],
    { functions: null },
    ['[tool.windowlint]'],
  ],
  [
    'keeps a tag and a path as text',
    ['[tool.windowlint]'],
    { data: 'C:\\new\\a.csv', channels: new Map([['x1', 'a"\nimport os']]) },
    ['[tool.windowlint]', 'data = "C:\\\\new\\\\a.csv"', 'channels = { x1 = "a\\"\\nimport os" }'],
  ],
])('an edit %s', (_, before, change, after) => {
  for (const lineEnd of ['\n', '\r\n']) {
    const file = (lines: string[]) => `\uFEFF${block(...lines)}y1 = x1\n`.replaceAll('\n', lineEnd);
    expect(edit(file(before), change)).toBe(file(after));
  }
});

test.each([block('[tool.windowlint]', 'mode = '), '# /// script\n# [tool.windowlint]\ny1 = x1\n'])(
  'a broken block is left alone: %j',
  (text) => {
    expect(editSettings(text, { holdBack: HOUR })).toBeUndefined();
  },
);
