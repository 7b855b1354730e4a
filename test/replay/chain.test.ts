import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { flowExport } from '../audit/support';
import { FLOW, GRID, task } from '../chains/support';
import { project, windowlint } from '../cli/run';
import { OpenPreview } from '../preview/support';
import { pythonWithPandas } from '../support/toolchain';

const ON_THE_CLOCK = Object.fromEntries(
  Object.entries(FLOW).map(([name, text]) => [name, text.replace('schedule = "15min"', 'schedule = "*/15 * * * *"')]),
);
const METER = flowExport(4).replace('FLOW', 'FT.PV');

function run(folder, words) {
  const { status, stdout, stderr } = windowlint(folder, [
    ...words.split(' '),
    '--python',
    pythonWithPandas(),
    '--format',
    'json',
  ]);
  return { status, stderr, ...(stdout && JSON.parse(stdout)) };
}
const causesOf = ({ causes }) => causes.map(({ cause }) => cause).sort();

test('a chain of three is wrong before the fixes, and clean after', { timeout: 180_000 }, () => {
  const folder = project({ ...FLOW, 'meter.csv': METER });
  const before = run(folder, 'replay . --data meter.csv');
  const [clean, daily, hourly] = before.files;
  expect(before.status).toBe(1);
  expect(clean).toMatchObject({ path: 'clean.py', wrong: 0, missing: 0 });
  expect(hourly.wrong).toBeGreaterThan(0.9 * hourly.written);
  expect(causesOf(hourly)).toEqual(['late']);
  expect(hourly.recommended).toMatchObject({ realtimeOffset: 32 * 60, wrong: 0, missing: 0 });
  expect(causesOf(daily)).toContain('upstream');
  // No offset of its own can mend it, and that is no fault of the recommendation.
  expect(daily.alarm).toBeNull();
  expect(causesOf(daily.recommended)).toEqual(['upstream']);

  windowlint(folder, ['check', '--fix', '.']);
  const after = run(folder, 'replay . --data meter.csv');
  expect(after.status).toBe(0);
  expect(after.files.map(({ written, wrong, missing }) => [written, wrong, missing])).toEqual([
    [4 * 96 - 1, 0, 0],
    [3, 0, 0],
    [4 * 24 - 1, 0, 0],
  ]);
});

test('with no export, the head of the chain is generated; alone, the task is right', () => {
  const folder = project(FLOW);
  const fed = run(folder, 'replay hourly.py');
  expect(fed).toMatchObject({ status: 1, data: 'generated', causes: [{ cause: 'late' }] });
  expect(fed.causes[0].reason).toContain('before clean.py had written');
  expect(run(folder, 'replay hourly.py --alone')).toMatchObject({ status: 0, wrong: 0 });
});

describe('an audit', () => {
  test("gives the same faults from the meter as from an export of the upstream task's values", () => {
    const folder = project({ ...ON_THE_CLOCK, 'meter.csv': METER });
    run(folder, 'audit clean.py --data meter.csv --hold-back 0 --values quarters.csv');
    const bounds = '--from 2026-02-02 --to 2026-02-04';
    const [simulated, exported] = ['meter', 'quarters'].map((it) =>
      run(folder, `audit hourly.py --data ${it}.csv ${bounds}`),
    );
    expect(simulated).toMatchObject({ values: 48, wrong: 48, downstream: ['daily.py'] });
    expect(exported.outputs).toEqual(simulated.outputs);
  });

  test('marks the values that rest on an outage of the meter', () => {
    const meter = flowExport(2, { outage: [288 + 6, 288 + 18] }).replace('FLOW', 'FT.PV');
    const found = run(project({ ...ON_THE_CLOCK, 'meter.csv': meter }), 'audit hourly.py --data meter.csv');
    expect(found.outages).toEqual([{ tag: 'FT.PV', from: '2026-02-02T00:25:00Z', to: '2026-02-02T01:30:00Z' }]);
    expect(found.onOutage).toBe(2);
  });
});

test('an upstream script that raises is named, with its own line', () => {
  const broken = task('FT.PV', 'FT.15', [...GRID, 'schedule = "15min"'], "y1 = x1['flow']");
  const { status, stderr } = run(project({ ...FLOW, 'clean.py': broken }), 'replay hourly.py');
  expect(status).toBe(2);
  expect(stderr).toMatch(/^windowlint: In the upstream task clean.py, line \d+: KeyError/);
});

test.each([
  ['clean.py has no schedule', task('FT.PV', 'FT.15', GRID)],
  ['hourly.py is in a cycle', task('FT.HOURLY', 'FT.15', [...GRID, 'schedule = "15min"'])],
])('where %s, the replay says what it took on trust', (why, text) => {
  const { notes } = run(project({ ...FLOW, 'clean.py': text }), 'replay hourly.py');
  expect(notes.join()).toContain(`FT.15 is taken to be right and on time, which it may not be: ${why}`);
});

test("the preview feeds a replay from the meter's export, and knows when the upstream script changes", async () => {
  const files = { 'clean.py': FLOW['clean.py'], 'meter.csv': METER };
  const preview = await new OpenPreview(
    FLOW['hourly.py'].replace('# schedule', '# data = "meter.csv"\n# schedule'),
    files,
  ).loaded();
  const { current, recommended, fix } = await preview.replay();
  expect(causesOf(current)).toEqual(['late']);
  expect(recommended).toMatchObject({ wrong: 0, missing: 0 });
  expect(fix).toEqual({ realtimeOffset: 32 * 60_000 });

  appendFileSync(join(preview.folder, 'clean.py'), 'y1 = y1 * 2\n');
  preview.show(preview.text);
  expect(preview.task.replay).toMatchObject({ isStale: true });
});
