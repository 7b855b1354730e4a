// The preview of the packed extension. With UPDATE_IMAGES=1 it also takes the pictures for the docs.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Editor, startEditor, THEMES } from '../support/editor';
import { temporaryFolder } from '../support/folders';
import { packVsix } from '../support/packages';
import { pythonSetting, script } from './support';

const TASK = script(
  `"""Heat removed per kW drawn."""

flow = x1['value']
rise = x2['value']
power = x3['value']

cop = 1.163 * flow * rise / power
y1 = cop.resample('1h').mean()`,
  'mode = "interval"',
  'interval = "5min"',
  'functions = { x3 = "discrete" }',
  'max-gap = "15min"',
  'hold-back = "20min"',
  'realtime-offset = "2min"',
);

let editor: Editor;

beforeAll(async () => {
  const folder = temporaryFolder();
  editor = await startEditor({
    files: { ...pythonSetting(), 'chiller.py': TASK, 'chiller.csv': 'time,x1\n' },
    open: 'chiller.py',
    vsix: packVsix(folder),
    viewport: { width: 1640, height: 920 },
    settings: {
      'breadcrumbs.enabled': false,
      'windowlint.codeLens': false,
      'windowlint.inlayHints': false,
      'workbench.activityBar.location': 'hidden',
      'workbench.statusBar.visible': false,
    },
  });
  rmSync(folder, { recursive: true });
  await editor.runCommand('Toggle Primary Side Bar Visibility');
  await editor.page.getByRole('button', { name: 'Open Preview to the Side' }).click();
  await editor.webview().getByRole('grid').waitFor();
});
afterAll(() => editor?.close());

async function resizePreview(width: number) {
  const { page } = editor;
  const frame = page.locator('iframe.webview.ready');
  const { x, y, width: before } = (await frame.boundingBox())!;
  await page.mouse.move(x - 1, y + 300);
  await page.mouse.down();
  await page.mouse.move(x - 1 + before - width, y + 300, { steps: 4 });
  await page.mouse.up();
  await page.mouse.move(0, 0);
  await expect.poll(async () => Math.abs((await frame.boundingBox())!.width - width)).toBeLessThan(5);
}

const overflow = () =>
  editor
    .webview()
    .locator('main, .column, .top')
    .evaluateAll((panes) => panes.filter((it) => it.scrollWidth > it.clientWidth).length);

test('a wide preview shows the offsets, the modes and the timeline at once', async () => {
  await resizePreview(1270);
  await editor.webview().getByRole('row').nth(4).click();
  await editor.webview().getByRole('row', { selected: true }).waitFor();
  const timeline = (await editor.webview().locator('.timeline').boundingBox())!;
  expect(timeline.y + timeline.height).toBeLessThan(920);
  for (const glyph of ['event', 'fresh', 'carried', 'sampled', 'row']) {
    expect(await editor.webview().locator(`.timeline .glyph.${glyph}`).count()).toBeGreaterThan(0);
  }
  const icons = () =>
    editor
      .webview()
      .locator('body')
      .evaluate(() => [...document.fonts].map((it) => it.status));
  expect(await icons()).toEqual(['loaded']);
  expect(await overflow()).toBe(0);
  await editor.screenshot('preview', { forDocs: true });
});

test('a replay scrolls into view, with its two plots side by side', async () => {
  await editor.webview().getByRole('button', { name: 'Replay', exact: true }).click();
  await editor.webview().getByRole('region', { name: 'Chosen value' }).waitFor();
  await editor.webview().getByRole('region', { name: 'Runs' }).getByRole('img', { name: 'One run' }).waitFor();
  const [current, recommended] = await Promise.all(
    [0, 1].map((it) => editor.webview().locator('.plot').nth(it).boundingBox()),
  );
  expect(current!.y).toBe(recommended!.y);
  expect(current!.y).toBeLessThan(400);
  await editor.page.mouse.move(0, 0);
  await editor.screenshot('preview-replay', { forDocs: true });
});

test('nothing sticks out of a narrow column', async () => {
  await resizePreview(280);
  await expect.poll(overflow).toBe(0);
  const figure = editor.webview().getByRole('img', { name: 'One run' }).first();
  await figure.scrollIntoViewIfNeeded();
  const cutLabels = () =>
    figure.evaluate((svg) => {
      const frame = svg.getBoundingClientRect();
      const labels = [...svg.querySelectorAll('.reach text')].map((label) => label.getBoundingClientRect());
      return labels.filter(
        ({ left, right, bottom }) => left < frame.left - 1 || right > frame.right + 1 || bottom > frame.bottom + 1,
      ).length;
    });
  await expect.poll(cutLabels).toBe(0);
  expect(await figure.textContent()).toMatch(/✕.*short/);
  await editor.screenshot('preview-narrow');
});

test.each([
  [THEMES.light, 'vscode-light'],
  [THEMES.highContrast, 'vscode-high-contrast'],
])('the page takes the theme %s, narrow and wide', async (theme, kind) => {
  writeFileSync(join(editor.folder, '.vscode/settings.json'), JSON.stringify({ 'workbench.colorTheme': theme }));
  await editor.webview().locator(`body.${kind}`).waitFor();
  for (const width of [420, 1270]) {
    await resizePreview(width);
    await editor
      .webview()
      .getByRole('button', { name: /^Merge Union/ })
      .focus();
    await expect.poll(overflow).toBe(0);
    await editor.screenshot(`preview-${kind}-${width}`);
  }
});

test('after a reload with an export in front, the preview still shows its script', async () => {
  await editor.code('chiller.py').click();
  await editor.open('chiller.csv');
  await editor.reload();
  await editor.code('chiller.csv').waitFor();
  await editor.webview().getByRole('heading', { name: 'chiller.py' }).waitFor();
});
