import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { layOutFigure } from '../../client/src/webview/offsets/figure-layout';
import { Origin } from '../../server/src/align/rows';
import { checkScript } from '../../server/src/check/check-script';
import { DAY, HOUR, MINUTE } from '../../server/src/time/units';
import { OpenPreview, script } from './support';

const invalidSetting = expect.objectContaining({ rule: 'invalid-task-setting' });
const SUM = 'y1 = x1 + x2 + x3';

describe('on the sample channels', () => {
  test("the five modes give the row counts of Stream's example", () => {
    expect(new OpenPreview(script(SUM, 'keys = ["x2"]')).counts).toEqual([17, 3, 6, 4, 3]);
  });

  test.each([SUM, "y1 = (x1 + x2).resample('1h').mean()"])('choosing a mode changes no count: %s', (code) => {
    const preview = new OpenPreview(script(code));
    const { counts } = preview;
    for (const [position, { mode }] of preview.task.alignment.modes.entries()) {
      preview.change(preview.task.alignment.modes[position]!.change);
      expect(preview.task.alignment.recordedMode).toBe(mode);
      expect(preview.counts).toEqual(counts);
      expect(preview.task.sheet?.rows).toBe(counts[position]);
      expect(checkScript(preview.text)).toMatchObject({ findings: expect.not.arrayContaining([invalidSetting]) });
    }
  });

  test.each([
    ['10min', 10 * MINUTE],
    ['24h', DAY],
    ['30D', 30 * DAY],
  ])('they span a few windows of %s', (text, window) => {
    const { extent } = new OpenPreview(script(`y1 = x1.rolling('${text}').mean()`)).task.sheet!;
    expect((extent.to - extent.from) / window).toBeGreaterThanOrEqual(4);
    expect((extent.to - extent.from) / window).toBeLessThan(5);
  });

  test.each([SUM, 'y1 = (x1 + x2).rolling(12).mean()'])("another interval moves only Interval's count: %s", (code) => {
    const preview = new OpenPreview(script(code, 'mode = "interval"', 'interval = "4min"'));
    const { counts } = preview;
    preview.change({ interval: 2 * MINUTE });
    expect(preview.counts).toEqual(counts.with(2, 2 * counts[2]!));
  });

  test('a year of milliseconds is not made', () => {
    const preview = new OpenPreview(script("y1 = x1.rolling('365D').mean()", 'mode = "interval"', 'interval = "1ms"'));
    expect(preview.task.sheet?.rows).toBeLessThan(200_000);
  });

  test('a function changes how cells are filled', () => {
    const preview = new OpenPreview(script(SUM, 'mode = "interval"', 'interval = "4min"'));
    const origins = () => preview.session.rows(2, 1)[0]!.cells.map(({ origin }) => origin);
    expect(origins()).toEqual([Origin.fresh, Origin.sampled, Origin.sampled]);
    preview.change({ functions: [['x3', 'discrete']] });
    expect(origins()).toEqual([Origin.fresh, Origin.sampled, Origin.carried]);
  });

  test('a key that the script does not read still makes the rows', () => {
    const { task } = new OpenPreview(script('y1 = x1', 'mode = "keys"', 'keys = ["x2"]'));
    expect(task.sheet).toMatchObject({ rows: 4, columns: [{ name: 'x1' }, { name: 'x2' }] });
  });
});

describe('the offsets', () => {
  test.each([
    ["y1 = x1.rolling('2h').mean()", /^Before: .*2h.*start offset/, { startOffset: 2 * HOUR }],
    ["y1 = x1.resample('1h').mean()", /^After: .*1h.*hold-back/, { holdBack: HOUR }],
    ["y1 = x1.rolling('2h', center=True).mean()", /^Both/, { startOffset: 2 * HOUR, holdBack: HOUR }],
    ['y1 = x1 * 2', /^Neither/, undefined],
    ['y1 = x1.cumsum()', /no offset can make it right/, undefined],
    ['import lib\ny1 = lib.smooth(x1)', /^Cannot tell/, undefined],
  ])('%s', (code, answer, fix) => {
    const { offsets } = new OpenPreview(script(code)).task;
    expect(offsets.answer).toMatch(answer);
    expect(offsets.fix).toEqual(fix);
  });

  test('no offset is suggested for a window under Snapshot', () => {
    const { offsets } = new OpenPreview(script("y1 = x1.rolling('2h').mean()", 'mode = "snapshot"')).task;
    expect(offsets.answer).toMatch(/no offset helps/);
    expect(offsets.fix).toBeUndefined();
  });

  test('a side with no number has a line and no duration', () => {
    const { offsets } = new OpenPreview(script('import lib\ny1 = lib.smooth(x1)')).task;
    expect(offsets.reach.history).toEqual({ kind: 'unknown', line: 2 });
  });

  test('no reach is shown while a setting that shapes it cannot be read', () => {
    const { offsets } = new OpenPreview(
      script("y1 = x1.rolling('2h').mean().ewm(times=x1.index, halflife='1h').mean()", 'tolerance = "small"'),
    ).task;
    expect(offsets).toMatchObject({ answer: expect.stringMatching(/^Cannot tell/), reasons: [] });
    expect(offsets.reach).toMatchObject({ history: { kind: 'unknown' }, future: { kind: 'unknown' } });
  });

  test('a hold-back is not shown as enough while max-gap cannot be read', () => {
    const settings = ['mode = "interval"', 'interval = "5min"', 'max-gap = "15"', 'hold-back = "1h"'];
    const { reach } = new OpenPreview(script("y1 = x1.resample('1h').mean()", ...settings)).task.offsets;
    expect(reach.future).toEqual({ kind: 'unknown' });
  });

  test('the recommendation leaves alone an offset that a comment waives', () => {
    const code = "y1 = x1.rolling('2h', center=True).mean()  # windowlint: ignore[short-hold-back] live display";
    expect(new OpenPreview(script(code)).task.offsets.fix).toEqual({ startOffset: HOUR });
  });

  test('the recommendation, once recorded, leaves nothing to do', () => {
    const preview = new OpenPreview(
      script("y1 = x1.resample('1h').mean()", 'mode = "merge-union"', 'start-offset = "1h"'),
    );
    expect(preview.task.status).toBe('wrong-values');
    preview.change(preview.task.offsets.fix);
    expect(preview.task.status).toBe('fine');
    expect(preview.task.offsets.fix).toBeUndefined();
  });

  test.each(['mode = "snapshot"', 'calculation = "per-row"', 'calculation = "none"'])(
    'hold-back can do nothing with %s',
    (setting) => {
      expect(new OpenPreview(script('y1 = x1', setting)).task.offsets.whyNoHoldBack).toMatch(/row/);
    },
  );

  test("the folder's defaults count", () => {
    const files = { 'pyproject.toml': '[tool.windowlint]\nmode = "interval"\ninterval = "5min"\n' };
    const { task } = new OpenPreview(script('y1 = x1.rolling(13).mean()'), files);
    expect(task.alignment.recordedMode).toBe('interval');
    expect(task.offsets.reach.history.least).toBe(HOUR);
  });
});

test('ordinary Python is not a task', () => {
  expect(new OpenPreview('print(1)\n').views).toEqual([{ kind: 'not-a-task', name: 'task.py' }]);
});

test('Keys mode with no key is refused, and no key is guessed', () => {
  const { task } = new OpenPreview(script(SUM, 'mode = "keys"'));
  expect(task.sheet).toMatchObject({ rows: 0, problem: expect.stringContaining('at least one key') });
  expect(task.alignment.inputs.some(({ isKey }) => isKey)).toBe(false);
});

test('every sample script gets rows, and a figure that agrees with its recommendation', () => {
  const folder = new URL('../cases/shared/', import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith('.py'));
  expect(names.length).toBeGreaterThan(100);
  const preview = new OpenPreview('');
  for (const name of names) {
    preview.show(readFileSync(new URL(name, folder), 'utf8'), name);
    expect(preview.task.sheet?.rows, name).toBeGreaterThan(0);
    if (preview.task.offsets.fix) preview.change(preview.task.offsets.fix);
    if (preview.task.status !== 'fine') continue;
    const { recorded, reach } = preview.task.offsets;
    const offsets = { startOffset: 0, holdBack: 0, realtimeOffset: 0, ...recorded };
    const { history, future } = layOutFigure({ ...offsets, ...reach, written: HOUR }, 600);
    if (!reach.isSingleRow)
      expect(
        [history, future].map((it) => it?.state ?? 'covered'),
        name,
      ).toEqual(['covered', 'covered']);
  }
});
