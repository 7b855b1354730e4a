import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOUR } from '../../server/src/time/units';
import { pythonWithPandas } from '../support/toolchain';
import { OpenPreview, script, THREE_CHANNELS } from './support';

const HOURLY = script("y1 = x1.resample('1h').mean()", 'mode = "interval"', 'interval = "5min"');

test('a wrong value is plotted and explained, and the recommendation cures it', async () => {
  const preview = new OpenPreview(HOURLY);
  const { session } = preview;
  const { current, recommended, extent, fix } = await preview.replay();
  expect(current.wrong).toBeGreaterThan(0);
  expect(recommended?.wrong).toBe(0);
  expect(fix).toEqual({ holdBack: HOUR });

  const viewport = { ...extent, pixels: 4000 };
  expect(session.plot('current', 0, viewport)?.faults).toHaveLength(current.wrong);
  expect(session.plot('recommended', 0, viewport)?.faults).toEqual([]);

  const worst = session.explain(current.worst!)!;
  expect(worst.who).toContain(`Run ${worst.run + 1},`);
  expect(worst.seenPart?.[1]).toBeLessThan(1);
  expect(worst.causes[0]?.cure).toContain('hold-back to 1h');
  const { write } = session.run('current', worst.run)!;
  expect(worst.fault.time).toBeGreaterThanOrEqual(write.from);
  expect(worst.fault.time).toBeLessThan(write.to);

  let choice = current.worst!;
  for (let steps = 0; steps < current.wrong; steps++) choice = session.neighbouringFault(choice, 1)!;
  expect(choice).toEqual(current.worst);

  preview.change(fix);
  expect(await preview.replay()).toMatchObject({ current: { wrong: 0, missing: 0 }, isAlreadyRecommended: true });
});

test('trouble, warnings and what was let through reach the page', async () => {
  const settings = ['mode = "interval"', 'interval = "5min"', 'functions = { x1 = "discrete" }', 'start-offset = "4h"'];
  const preview = new OpenPreview(script('import numpy as np\ny1 = np.sqrt(x1).ewm(span=12).mean()', ...settings));
  const { current, trouble, warnings } = await preview.replay();
  expect(current).toMatchObject({ wrong: 0, missing: 0, letThrough: expect.stringContaining('as decay') });
  expect(trouble?.spells.filter(({ missing }) => missing > 0)).toMatchObject([{ kind: 'negative' }]);
  expect(warnings).toMatchObject([{ message: expect.stringContaining('invalid value encountered in sqrt') }]);
});

test('the outputs join the rows until the script changes', async () => {
  const preview = new OpenPreview(HOURLY);
  await preview.replay();
  expect(preview.task.sheet?.columns.map(({ name }) => name)).toEqual(['x1', 'y1']);
  const hour = preview.session.rows(0, 40).slice(12);
  const start = hour.findIndex(({ cells }) => cells[1]?.value !== null);
  const sum = hour.slice(start, start + 12).reduce((total, { cells }) => total + Number(cells[0]?.value), 0);
  expect(hour[start]?.cells[1]?.value).toBeCloseTo(sum / 12);

  preview.show(HOURLY.replace('mean', 'max'));
  expect(preview.task.replay).toMatchObject({ isStale: true });
  expect(preview.task.replay).not.toHaveProperty('fix');
  expect(preview.task.sheet?.columns).toHaveLength(1);
});

test.each([
  ['interval', 'interval = "5min"', "y1 = x1.resample('1h').mean() + x2.resample('1h').mean()"],
  ['merge-union', '', "y1 = (x1 + x2).resample('1h').mean()"],
  ['merge-align', '', 'y1 = x1 + x2'],
  ['keys', 'keys = ["x2"]', 'y1 = x1 + x2'],
  ['snapshot', '', 'y1 = x1 + x2'],
])('under %s, the cards count the channels that the table shows', async (mode, setting, code) => {
  const preview = new OpenPreview(script(code, `mode = "${mode}"`, setting));
  const before = preview.counts;
  await preview.replay();
  const { sheet, alignment } = preview.task;
  expect(alignment.modes.find((card) => card.mode === mode)?.rows).toBe(sheet!.rows - sheet!.outputOnlyRows);
  preview.counts.forEach((count, card) => expect(count).toBeGreaterThan(before[card]!));
  if (mode === 'snapshot') {
    const [first, second] = preview.session.rows(0, 2);
    expect(alignment.schedule).toBe(second!.time - first!.time);
  }
  preview.session.showOutputs(false);
  expect(preview.counts).toEqual(before);
});

test('a replay belongs to its script, and outlives the replay of another', async () => {
  const preview = new OpenPreview(HOURLY);
  await preview.replay();
  preview.show(HOURLY, 'other.py');
  expect(preview.task.replay.kind).toBe('idle');
  expect(preview.session.run('current', 0)).toBeUndefined();
  await preview.replay();
  preview.show(HOURLY);
  expect(preview.task.replay).toMatchObject({ kind: 'done', id: 1, isStale: false });
});

test.each([
  ['one beside it', 'import lib', 'lib.py', 'done'],
  ['one that another imports', 'import outer', 'lib.py', 'done'],
  ['one in another folder', "import sys\nsys.path.append('shared')\nimport far", 'shared/far.py', 'done'],
  ['one that fails to import', 'import broken', 'broken.py', 'failed'],
])('a result is out of date once a module changes: %s', async (_, imports, changed, kind) => {
  const files = { 'lib.py': '', 'outer.py': 'import lib', 'shared/far.py': '', 'broken.py': '1 / 0', 'unused.py': '' };
  const preview = new OpenPreview(script(`${imports}\ny1 = x1`), files);
  await preview.session.replay({ python: pythonWithPandas(), measure: false });
  const afterChanging = (file: string) => {
    writeFileSync(join(preview.folder, file), 'WINDOW = 12\n');
    preview.show(preview.text);
    return preview.task.replay;
  };
  expect(afterChanging('unused.py')).toMatchObject({ kind, isStale: false });
  expect(afterChanging(changed)).toMatchObject({ kind, isStale: true });
});

test('a cancelled replay leaves the last result', async () => {
  const preview = new OpenPreview(HOURLY);
  const { id } = await preview.replay();
  expect(preview.task.status).toBe('wrong-values');
  const started = [1, 2].map(() => preview.session.replay({ python: pythonWithPandas(), measure: false }));
  preview.session.cancelReplay();
  await Promise.all(started);
  expect(preview.task).toMatchObject({ isReplayCancelled: true, replay: { kind: 'done', id } });
  await preview.replay();
  expect(preview.task.isReplayCancelled).toBe(false);
});

test('a replay waits for its export, and recommends the same as the figure', async () => {
  const text = script('y1 = x1', 'mode = "interval"', 'interval = "1min"', 'data = "plant.csv"');
  const preview = new OpenPreview(text, { 'plant.csv': THREE_CHANNELS });
  const { current, fix } = await preview.replay();
  expect(current.causes.map(({ cause }) => cause)).toEqual(['held']);
  expect(fix).toEqual(preview.task.offsets.fix);
});

test('an export that cannot be read is not replaced by generated data', async () => {
  const preview = new OpenPreview(script('y1 = x1', 'data = "missing.csv"'));
  await expect(preview.replay()).rejects.toThrow(/nothing was replayed/);
});

/** Python can run it, and windowlint cannot read it. */
const UNREADABLE = {
  'lib.py': `smooth = eval("lambda x: x.rolling(7).mean()")\ntotal = eval("lambda x: x.resample('1h').sum()")\n`,
};

test('an unknown call is measured, and the result can be declared', async () => {
  const text = script('import lib\ny1 = lib.smooth(x1)', 'mode = "interval"', 'interval = "5min"');
  const preview = new OpenPreview(text, UNREADABLE);
  expect((await preview.replay()).choices?.options[0]?.declarations[0]?.comment).toMatch(/history=30min.*not proven/);
  expect(preview.session.editsOfChoice(`\n${text}`, 'longest')).toBeUndefined();
  preview.record('longest');
  expect(preview.task.offsets.recorded).toEqual({ startOffset: HOUR / 2 });
});

test('a task is not called fine once a replay has shown wrong values', async () => {
  const text = script(
    'import lib\ny1 = lib.smooth(x1)  # windowlint: history=0 future=0',
    'mode = "interval"',
    'interval = "5min"',
    'functions = { x1 = "discrete" }',
  );
  const preview = new OpenPreview(text, UNREADABLE);
  expect(preview.task.status).toBe('fine');
  expect((await preview.replay()).alarm).toBeDefined();
  expect(preview.task.status).toBe('wrong-values');
});

test('an exception has its line, and a missing Python says so', async () => {
  const preview = new OpenPreview("print('hello')\ny1 = x1['flow']\n");
  await preview.session.replay({ python: pythonWithPandas(), measure: false });
  expect(preview.task.replay).toMatchObject({ kind: 'failed', line: 2, message: expect.stringContaining('KeyError') });
  await preview.session.replay({ python: `${preview.folder}/python`, measure: false });
  expect(preview.task.replay).toMatchObject({ kind: 'failed', culprit: 'python' });
});

test('a replay that hangs can be cancelled', async () => {
  const preview = new OpenPreview('import time\ntime.sleep(600)\ny1 = x1\n');
  const finished = preview.session.replay({ python: pythonWithPandas(), measure: false });
  await expect
    .poll(() => preview.task.replay, { timeout: 30_000 })
    .toMatchObject({ message: expect.stringContaining('all the data') });
  preview.session.cancelReplay();
  await finished;
  expect(preview.task.replay).toEqual({ kind: 'idle' });
  expect(preview.task.isReplayCancelled).toBe(true);
});

test('the header says so once a replay has shown that a task fails in trouble', async () => {
  const text = script('import lib\ny1 = lib.total(x1)  # windowlint: history=0 future=1h', 'hold-back = "1h"');
  const preview = new OpenPreview(text, UNREADABLE);
  expect(preview.task.status).toBe('conditional');
  expect((await preview.replay()).current).toMatchObject({ wrong: 0, missing: 0 });
  expect(preview.task.headline).toContain('not in the trouble that the replay tried');
});
