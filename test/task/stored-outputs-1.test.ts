// fixtures/0.1.0 has the examples of release 0.1.0, more tasks, and in output/ what that release printed for them.
// None of it is ever renewed. A difference that the changelog lists is applied here, by name.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { contributes } from '../../package.json';
import { project, windowlint } from '../cli/run';
import { PROJECT_ROOT, pythonWithPandas } from '../support/toolchain';

const RELEASE = join(PROJECT_ROOT, 'test/task/fixtures/0.1.0');
/** Wording may change, and so may the computer. */
const FREE_TEXT = ['message', 'reason', 'cure', 'version', 'pandas'];

function released(name: string) {
  return JSON.parse(readFileSync(join(RELEASE, 'output', name), 'utf8'), (key, value) => {
    if (key === 'notes') return expect.any(Array);
    return FREE_TEXT.includes(key) && value !== null ? expect.any(String) : value;
  });
}

function run(words: string, ...more: string[]) {
  const folder = project();
  cpSync(RELEASE, folder, { recursive: true });
  return windowlint(folder, [...words.split(' '), ...more]).stdout;
}

test('check gives every field as it did, for the examples and for a task of each status', () => {
  const expected = released('check.json');
  // "A live display that waives its hold-back" in the changelog.
  const liveTrend = expected.files.find(({ path }) => path === 'examples/live_trend.py');
  liveTrend.diagnostics = [{ rule: 'needless-start-offset', severity: 'hint' }];
  // The status `data-dependent` in the changelog.
  expected.files.find(({ path }) => path === 'tasks/gaps.py').status = 'data-dependent';
  expect(JSON.parse(run('check --format json examples tasks absent.py'))).toMatchObject(expected);
});

test('--fix records the same offsets', () => {
  const expected = released('fix.json');
  // "A task with no mode recorded" in the changelog.
  expected.files.find(({ path }) => path === 'tasks/unrecorded.py').status = 'conditional';
  expect(JSON.parse(run('check --fix --format json tasks/hourly.py tasks/unrecorded.py'))).toMatchObject(expected);
});

test('a replay gives every field as it did', () => {
  const expected = released('replay.json');
  expected.python.path = pythonWithPandas();
  const printed = run('replay tasks/hourly.py --data export.csv --measure --format json --python', pythonWithPandas());
  expect(JSON.parse(printed)).toMatchObject(expected);
});

test("the report's columns keep their places", () => {
  const [names, ...rows] = Papa.parse<string[]>(readFileSync(join(RELEASE, 'output/report.csv'), 'utf8').trim()).data;
  const [namesNow, ...rowsNow] = Papa.parse<string[]>(run('report --format csv examples').trim()).data;
  const beforeReason = (row: string[]) => row.slice(0, names!.indexOf('Reason'));
  expect(namesNow!.slice(0, names!.length)).toEqual(names);
  expect(rowsNow.map(beforeReason)).toEqual(rows.map(beforeReason));
});

test("VS Code's settings keep their names, types and defaults", () => {
  expect(contributes.configuration.properties).toMatchObject({
    'windowlint.python': { type: 'string', default: '' },
    'windowlint.codeLens': { type: 'boolean', default: true },
    'windowlint.inlayHints': { type: 'boolean', default: true },
  });
});
