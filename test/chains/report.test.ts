import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { costInBrief, costsOf } from '../../server/src/advice/cost';
import { Batch } from '../advice/pandas';
import { checkJson, project, windowlint } from '../cli/run';
import { IN_UNION, check, script } from '../rules/check';
import { PROJECT_ROOT } from '../support/toolchain';
import { checkAmong, FLOW, GRID, PUMPS, task } from './support';

const SITE = { ...FLOW, 'pumps.py': PUMPS };

test('the table has the reasons, the chain in order, and the heavy reads', () => {
  const { stdout } = windowlint(project(SITE), ['report']);
  expect(stdout).toMatch(/hourly.py +writes wrong values .* 2min → 32min/);
  expect(stdout).toContain('  hourly.py: Realtime offset of 32min needed');
  expect(stdout).toMatch(
    /1\. +clean.py +fine +32min\n +2\. +hourly.py .* 1h47min +clean.py\n +3\. +daily.py .* 26h47min +hourly.py\n/,
  );
  expect(stdout).toMatch(
    /Heavy reads\n {2}pumps.py: On 400 assets it reads 390 million.*1.7 billion.*\n {2}Run it less often/,
  );
});

test('CSV and JSON have the chain and the exact counts', () => {
  const folder = project(SITE);
  const rows = Papa.parse(windowlint(folder, ['report', '--format', 'csv']).stdout.trim(), { header: true }).data;
  expect(rows).toContainEqual(
    expect.objectContaining({ Task: 'daily.py', 'Order to recompute': '3', 'Reads from': 'hourly.py' }),
  );
  const files = Object.fromEntries(checkJson(folder).files.map((file) => [file.path, file]));
  expect(files['hourly.py'].chain).toEqual({
    readsFrom: ['clean.py'],
    readBy: ['daily.py'],
    inCycle: false,
    realtimeOffset: 32 * 60,
    lagFromMeter: 107 * 60,
  });
  expect(files['pumps.py'].rowsPerDay).toEqual({
    recorded: 400 * 96 * (7 * 1440 + 15),
    recommended: 400 * 96 * (30 * 1440 + 15),
  });
});

test('the page says what to do, keeps text as text, and gives no folder away', () => {
  const folder = project({ ...SITE, 'a&b.py': task('<img src=x>', '<img src=x>', []) });
  const { status, stdout } = windowlint(folder, ['report', folder, '--format', 'html']);
  const text = stdout.replaceAll(/<[^>]*>/g, '').replaceAll(/\s+/g, ' ');
  expect(status).toBe(1);
  for (const said of [
    '4 of 5 tasks write wrong values',
    'Realtime offset 2min → 32min',
    'hourly.py → daily.py',
    'This adds load',
    'in a cycle',
    'a&#38;b.py',
    '&#60;img',
  ]) {
    expect(text).toContain(said);
  }
  for (const unsaid of ['<img', '<script', folder]) expect(stdout).not.toContain(unsaid);
});

test.each([
  [{ 'a.py': 'y1 = x1', ...IN_UNION }, '1 of 1 task is right<'],
  [{ 'a.py': 'y1 = x1' }, '1 of 1 task is right only under a condition'],
  [{ 'a.py': 'import v\ny1 = v.f(x1)' }, '1 of 1 task is not yet known to be right'],
  [{ 'a.py': 'y1 = x1', 'b.py': '\0' }, 'Some files could not be checked'],
  [{}, 'Found no Python files'],
])('the headline for %j', (files, headline) => {
  expect(windowlint(project(files), ['report', '--format', 'html']).stdout).toContain(`<h1>${headline}`);
});

test.each([
  [['schedule = "1h"', 'start-offset = "1d"'], 'each row 25 times'],
  [['schedule = "1min"', 'mode = "snapshot"'], '1,400'],
  [[...GRID, 'schedule = "daily 06:00"', 'hold-back = "1d"'], '2,900'],
  [GRID, undefined],
])('the cost of %j', (settings, expected) => {
  const costs = costsOf(check(script(settings, 'y1 = x1')), { startOffset: undefined, holdBack: undefined });
  expect(costs && costInBrief(costs)).toBe(expected);
});

test("the manual's cheaper way is fine, reads what it says, and gives the same values on pandas", () => {
  const page = readFileSync(join(PROJECT_ROOT, 'docs/choosing-offsets.md'), 'utf8');
  const [first, second] = [
    ...page.slice(page.indexOf('## When a task reads too much')).matchAll(/```python\n([^]*?)```/g),
  ].map(([, code]) => code);
  const tasks = ['a.py', 'b.py'].map((name) => checkAmong({ 'a.py': first, 'b.py': second }, name));
  expect(tasks.map(({ status }) => status)).toEqual(['fine', 'fine']);
  expect(
    tasks.reduce((sum, it) => sum + costsOf(it, it.advice.recommended)!.recorded.rowsPerDay!, 0) / 1e6,
  ).toBeCloseTo(8, 0);

  const batch = new Batch(3);
  const data = { step: 1, days: 18 };
  const split = batch.add(`${first}\nx1 = y1\n${second}\ny1 = y1.iloc[730:-1]`, data);
  const whole = batch.add("y1 = x1.rolling('30D').mean()\ny1 = y1[y1.index.minute == 0]", data);
  for (const [name, rows] of Object.entries(split.outputs())) {
    const expected = new Map(whole.outputs()[name]);
    expect(rows.length).toBeGreaterThan(100);
    for (const [stamp, [value]] of rows) expect(value).toBeCloseTo(expected.get(stamp)![0] as number, 8);
  }
}, 60_000);
