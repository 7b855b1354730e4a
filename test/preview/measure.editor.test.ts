import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFailed, test } from 'vitest';
import { type Editor, startEditor } from '../support/editor';
import { pythonSetting, script } from './support';

const GRID = ['mode = "interval"', 'interval = "5min"'];
const ROWS = Array.from({ length: 14 * 288 }, (_, row) => row);
const exportOf = (rows: number[], valueAt: (row: number) => number) =>
  [
    'Timestamp,LT-101',
    ...rows.map((row) => `${new Date(Date.UTC(2026, 1, 5, 0, 5 * row)).toISOString()},${valueAt(row)}`),
  ].join('\n');

const FILES = {
  ...pythonSetting(),
  'level.py': script("y1 = x1.rolling('30min').mean()", ...GRID, 'start-offset = "30min"', 'data = "outage.csv"'),
  'fill.py': script('y1 = x1.where(x1 > 0).ffill()', ...GRID, 'functions = { x1 = "discrete" }'),
  'outage.csv': exportOf(
    ROWS.filter((row) => row % 288 !== 100 && (row < 2900 || row > 2978)),
    (row) => Math.round(400 + 80 * Math.sin(row / 45)) / 100,
  ),
  'zeros.csv': exportOf(ROWS.slice(0, 1000), (row) => (row % 72 > 65 || (row > 700 && row < 790) ? 0 : 1 + (row % 17))),
};

let editor: Editor;
const card = (name: string) => editor.webview().getByRole('region', { name });
const header = () => expect.poll(() => editor.webview().locator('header.top .status').innerText());

beforeAll(async () => {
  editor = await startEditor({ files: FILES, open: 'fill.py', settings: { 'files.simpleDialog.enable': true } });
  await editor.runCommand('View: Close Primary Side Bar');
});
beforeEach(({ task }) => onTestFailed(() => editor.screenshot(`failed ${task.name.replaceAll(/\W+/g, ' ')}`)));
afterAll(() => editor?.close());

test('the quick fix asks for an export, measures the spells, and records the choice', async () => {
  await editor.squiggles('fill.py').first().waitFor();
  await editor.runCommand('Go to Next Problem (Error');
  await editor.page
    .locator('.lightBulbWidget, .glyph-margin-widgets [class*="codicon-gutter-lightbulb"]')
    .first()
    .waitFor();
  const action = editor.page.locator('.action-widget .monaco-list-row.action').first();
  // Just after it starts, the editor can answer the key with "No code actions available", though it shows the bulb.
  await expect
    .poll(
      async () => {
        if (!(await action.isVisible())) await editor.page.keyboard.press('ControlOrMeta+.');
        return action.isVisible();
      },
      { interval: 2000 },
    )
    .toBe(true);
  await expect.poll(() => action.innerText()).toContain('Measure it on an export');
  await editor.screenshot('measure-quick-fix');
  await editor.page.keyboard.press('Enter');
  await editor.enterPath(join(editor.folder, 'zeros.csv'));

  await card('Cover all the spells in the export').getByText('are right').waitFor({ timeout: 150_000 });
  await editor.screenshot('preview-measure', { forDocs: true });
  await card('Cover the usual spells').getByRole('button').click();
  await expect
    .poll(() => editor.visibleText('fill.py'))
    .toContain('history=30min future=0 measured, not proven; at worst');
  await header().toContain('right unless a spell lasts longer than 30min (measured)');
}, 240_000);

test("an export's gaps are a choice at once, with no replay", async () => {
  await editor.page.locator('.editor-group-container').first().locator('.tab.active').click();
  await editor.open('level.py');
  await editor.webview().getByText('10min covers 99.9% of gaps. One outage, from 15 February').waitFor();
  await card('Cover the usual gaps').getByRole('button').click();
  await header().toContain('right unless x1 has no reading for more than 10min (measured)');
  await expect.poll(() => editor.visibleText('level.py')).toContain('# hold-back = "10min"');
  await editor.screenshot('measure-gaps');
  await card('Cover all the gaps in the export').getByRole('button').click();
  await header().toContain('fine (measured)');
});
