import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFailed, test } from 'vitest';
import { pythonSetting, script } from '../preview/support';
import { type Editor, startEditor } from '../support/editor';
import { flowExport } from './support';

const SETTINGS = ['mode = "interval"', 'interval = "5min"', 'functions = { x1 = "discrete" }', 'start-offset = "1d"'];
const FILES = {
  ...pythonSetting(),
  'billing.py': script(
    "volume = x1['value'] * 0.3\ny1 = volume.resample('D').sum()",
    ...SETTINGS,
    'data = "flow.csv"',
    'writes = { y1 = "BULK.DAILY" }',
  ),
  'flow.csv': flowExport(89, { outage: [40 * 288 + 100, 42 * 288] }),
  'stored.csv': 'Timestamp,BULK.DAILY\n2026-02-03 00:00,4000\n2026-02-06 00:00,4100\n',
};

let editor: Editor;
const button = (name: string) => editor.webview().getByRole('button', { name, exact: true });
const see = (text: string | RegExp) => editor.webview().getByText(text).first().waitFor();

beforeAll(async () => {
  editor = await startEditor({ files: FILES, open: 'billing.py', settings: { 'files.simpleDialog.enable': true } });
  await editor.runCommand('Open Preview to the Side');
});
beforeEach(({ task }) => onTestFailed(() => editor.screenshot(`failed ${task.name.replaceAll(/\W+/g, ' ')}`)));
afterAll(() => editor?.close());

test('an audit asks for the schedule, shows what is wrong, and is saved as a page', async () => {
  await button('Audit').click();
  await see('An audit needs to know when the task runs');
  const field = editor.webview().getByRole('textbox', { name: 'When it runs' });
  await field.fill('daily 22:00');
  await field.press('Enter');
  await expect.poll(() => editor.visibleText('billing.py')).toContain('# schedule = "daily 22:00"');

  await button('Audit').click();
  await see('89 of 89 values are wrong');
  await editor
    .webview()
    .getByRole('row', { name: /^Mar 2026 31 31 0/ })
    .waitFor();
  await editor.screenshot('preview-audit', { forDocs: true });
  await editor.webview().getByRole('heading', { name: 'Outages' }).scrollIntoViewIfNeeded();
  await editor.screenshot('preview-audit-end');

  await button('Save as a page…').click();
  await editor.enterPath(join(editor.folder, 'sent.html'));
  const saved = join(editor.folder, 'sent.html');
  await expect.poll(() => existsSync(saved) && readFileSync(saved, 'utf8')).toContain('89 of 89 values are wrong');
});

test('stored values are chosen in a dialog, and a mismatch is plain', async () => {
  await button('Audit stored values…').click();
  await editor.enterPath(join(editor.folder, 'stored.csv'));
  await see('The simulation does NOT match the historian: 4 of 4 values differ');
  await editor.screenshot('preview-audit-stored');
});
