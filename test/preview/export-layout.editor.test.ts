import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFailed, test } from 'vitest';
import { type Editor, startEditor } from '../support/editor';
import { script } from './support';

const period = (hour: number) => `2026-03-17 ${hour}:00;2026-03-17 ${hour + 1}:00`;
const FILES = {
  'meter.py': script('y1 = x1', 'mode = "merge-union"', 'data = "meter.csv"', 'channels = { x1 = "kWh" }'),
  'meter.csv': `Meter 7\nFrom;Until;kWh;<b id=tag>Note</b>\n${[14, 15, 16].map((hour) => `${period(hour)};${hour},5;read`).join('\n')}`,
  'rooms.py': script('y1 = x1', 'mode = "merge-union"', 'data = "rooms.csv"', 'channels = { x1 = "Dach" }'),
  'rooms.csv': `Zeit,Ort,Temp\n${Array.from({ length: 10 }, (_, at) => `2026-03-17 14:0${at},${at % 2 ? 'Keller' : 'Dach'},${at}`).join('\n')}`,
  'book.py': script('y1 = x1', 'mode = "merge-union"', 'data = "plant.xlsx"', 'channels = { x1 = "Density" }'),
};

let editor: Editor;
const button = (name: string) => editor.webview().getByRole('button', { name, exact: true });
const seeRows = (name: string) => editor.webview().getByRole('heading', { name, exact: true }).waitFor();
const rows = () => expect.poll(() => editor.webview().getByRole('grid').textContent());
const roles = () => editor.webview().locator('.first-rows vscode-single-select');
const shownRoles = () =>
  expect.poll(() => roles().evaluateAll((all: HTMLSelectElement[]) => all.map((it) => it.value)));

async function follow(file: string) {
  await editor.page.locator('.editor-group-container').first().locator('.tab.active').click();
  await editor.open(file);
  await editor.webview().getByRole('heading', { name: file }).waitFor();
}

beforeAll(async () => {
  editor = await startEditor({ files: FILES, open: 'meter.py', settings: { 'workbench.editor.enablePreview': false } });
  copyFileSync(new URL('../align/samples/plant.xlsx', import.meta.url), join(editor.folder, 'plant.xlsx'));
  await editor.runCommand('Open Preview to the Side');
});
beforeEach(({ task }) => onTestFailed(() => editor.screenshot(`failed ${task.name.replaceAll(/\W+/g, ' ')}`)));
afterAll(() => editor?.close());

test("correcting a column's role changes the rows and the script, until the choice is forgotten", async () => {
  await rows().toMatch(/14:00:00\D*14\.5/);
  await shownRoles().toEqual(['time', 'unused', 'value', 'unused']);
  expect(await editor.webview().locator('#tag').count()).toBe(0);

  await editor.webview().getByRole('grid').scrollIntoViewIfNeeded();
  await roles().nth(1).click();
  await editor.screenshot('export-roles-open');
  await roles().nth(1).getByRole('option', { name: 'Time' }).click();
  await rows().toMatch(/15:00:00\D*14\.5/);
  await shownRoles().toEqual(['unused', 'time', 'value', 'unused']);
  await expect.poll(() => editor.visibleText('meter.py')).toContain('# roles = { Until = "time" }');
  await editor.screenshot('export-roles');

  await button('Forget my choices').click();
  await rows().toMatch(/14:00:00\D*14\.5/);
  await expect.poll(() => editor.visibleText('meter.py')).toBe(FILES['meter.py']);
});

test('a column in doubt is asked about, beside the first rows', async () => {
  await follow('rooms.py');
  await button('Ort is part of the tag').waitFor();
  await shownRoles().toEqual(['time', 'unused', 'value']);
  await editor.screenshot('export-question');
  await button('Ort is part of the tag').click();
  await seeRows('5 rows');
  await shownRoles().toEqual(['time', 'tag', 'value']);
});

test("a workbook's sheet is chosen, and a wrong header row can be put right", async () => {
  await follow('book.py');
  await button('Boiler').click();
  await seeRows('200 rows');
  await editor.screenshot('export-workbook');

  const headerRow = editor.webview().getByRole('textbox', { name: 'Header row' });
  await headerRow.fill('900');
  await headerRow.press('Enter');
  await editor.webview().getByText('No timestamp was found below line 900').waitFor();
  await editor.screenshot('export-no-table');
  await headerRow.fill('3');
  await headerRow.press('Enter');
  await seeRows('200 rows');
});
