// The packed extension, used with mouse and keyboard. With UPDATE_IMAGES=1 it also takes the pictures for the docs.
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFailed, beforeEach, test } from 'vitest';
import { type Editor, startEditor } from '../support/editor';
import { temporaryFolder, writeFiles } from '../support/folders';
import { withSettings } from '../support/language-client';
import { packVsix } from '../support/packages';

const FLOW = 'hourly-flow.py';

const FILES = {
  [FLOW]: withSettings(
    ['mode = "interval"', 'interval = "5min"', 'start-offset = "1h"', 'realtime-offset = "2min"'],
    '\n# Hourly mean of the feed flow, without the dips while the pump is off.\nrunning = x1.where(x1 > 0.5)\ny1 = running.resample("1h").mean()\n',
  ),
  'pyproject.toml': '[tool.windowlint]\nfunctions = { x1 = "discrete", x2 = "discrete" }\n',
  'chiller-load.py': withSettings(['start-offset = "8h"'], 'y1 = x1.rolling("24h").mean()\n'),
  'daily-energy.py': withSettings(['hold-back = "24h"', 'realtime-offset = "5min"'], 'y1 = x1.resample("D").sum()\n'),
  'feed-ratio.py': withSettings(['mode = "merge-union"'], 'y1 = x1 / x2\n'),
  'gas-total.py': 'y1 = x1.cumsum()\n',
  'pump-efficiency.py': withSettings(['mode = "merge-union"', 'hold-back = "1h"'], 'y1 = x1.mul(100).div(x2)\n'),
  'tank-level.py': 'y1 = x1.rolling("30min", center=True).median()\n',
  'vibration.py': 'import vendor\n\ny1 = vendor.envelope(x1)\n',
  'helpers.py': 'def percent(share):\n    return 100 * share\n',
};

let editor: Editor;

beforeAll(async () => {
  const folder = temporaryFolder();
  editor = await startEditor({
    files: FILES,
    open: FLOW,
    vsix: packVsix(folder),
    untrusted: true,
    viewport: { width: 1000, height: 540 },
    scale: 1.4,
    settings: {
      'breadcrumbs.enabled': false,
      'editor.codeActionsOnSave': { 'source.fixAll': 'explicit', quickfix: 'explicit' },
      'editor.hover.above': false,
      'editor.occurrencesHighlight': 'off',
      'editor.stickyScroll.enabled': false,
      'security.workspace.trust.banner': 'never',
    },
  });
  rmSync(folder, { recursive: true });
  await editor.runCommand('View: Close Primary Side Bar');
});

beforeEach(({ task }) => onTestFailed(() => editor.screenshot(`failed ${task.name.replaceAll(/\W+/g, ' ')}`)));

afterAll(() => editor?.close());

const find = (selector: string, hasText?: string | RegExp) =>
  editor.page.locator(selector, { hasText }).filter({ visible: true }).first();
const textOf = async (locator: Locator) => (await locator.innerText()).replaceAll('\u00A0', ' ');

const lens = (file: string) =>
  expect.poll(async () =>
    (await editor.code(file).locator('.codelens-decoration').allInnerTexts()).join().replaceAll(/\s+/g, ' '),
  );
const taskRow = (file: string) => editor.page.locator('.panel .monaco-list-row', { hasText: file });

async function openNew(file: string, text: string): Promise<void> {
  writeFiles(editor.folder, { [file]: text });
  await editor.open(file);
}

async function takeFix(title: string): Promise<void> {
  const row = find('.action-widget .monaco-list-row.action', title);
  await row.waitFor();
  // By keyboard, as the list ignores a pointer that has not moved.
  while (!(await row.getAttribute('class'))?.includes('focused')) await editor.page.keyboard.press('ArrowDown');
  await editor.page.keyboard.press('Enter');
}

async function pointAtSquiggle(file: string): Promise<void> {
  const squiggle = editor.squiggles(file).first();
  await squiggle.waitFor();
  const { x, y, height } = (await squiggle.boundingBox())!;
  await editor.page.mouse.move(x + 20, y + height / 2, { steps: 5 });
}

async function clickSquiggle(file: string): Promise<void> {
  await pointAtSquiggle(file);
  await editor.page.mouse.down();
  await editor.page.mouse.up();
}

async function openQuickFixes(file: string): Promise<void> {
  // The lens moves the text, and may come after the squiggle.
  await lens(file).toContain('Start offset');
  await clickSquiggle(file);
  await editor.page.mouse.move(900, 100);
  await find('.lightBulbWidget, .glyph-margin-widgets [class*="codicon-gutter-lightbulb"]').waitFor();
  await editor.page.keyboard.press('ControlOrMeta+.');
  await find('.action-widget .monaco-list-row.action').waitFor();
}

// Each test goes on from where the one before it stopped.

test('in Restricted Mode, a wrong offset has a squiggle, and its hover explains it', async () => {
  await find('.statusbar-item', 'Restricted Mode').waitFor();
  // The lens and the hint move the text, and may come after the squiggle.
  await find('.codelens-decoration', 'Output hold-back').waitFor();
  await find('.view-line', /1h\sfuture/).waitFor();
  await pointAtSquiggle(FLOW);
  const hover = find('.monaco-hover', 'Enter in Stream');
  expect(await textOf(hover)).toContain('Output hold-back of 1h needed');
  expect(await textOf(hover)).toContain('09:00–10:00 is stamped 09:00');
  expect(await textOf(hover)).toContain('1h2min behind now');
  const link = (await find('.monaco-hover .action', 'Quick Fix').boundingBox())!;
  const frame = (await hover.boundingBox())!;
  expect(link.y + link.height, 'the Quick Fix link shows without scrolling').toBeLessThanOrEqual(
    frame.y + frame.height,
  );
  await editor.screenshot('hover', { forDocs: true });
});

test("the finding's link shows its rule's page", async () => {
  await find('.monaco-hover a', 'short-hold-back').click();
  await editor.webview().locator('h1', { hasText: 'short-hold-back' }).waitFor();
  await editor.screenshot('rule-page');
  await find('.tab[aria-label*="short-hold-back"] .codicon-close').click();
});

test('so does its link in the Problems panel', async () => {
  await editor.runCommand('View: Focus Problems');
  await find('.markers-panel a', 'short-hold-back').click();
  await editor.webview().locator('h1', { hasText: 'short-hold-back' }).waitFor();
  await find('.tab[aria-label*="short-hold-back"] .codicon-close').click();
  await editor.runCommand('View: Toggle Panel Visibility');
});

test('saving fixes nothing', async () => {
  await clickSquiggle(FLOW);
  await editor.page.keyboard.press('End');
  await editor.page.keyboard.type(' ');
  await editor.page.keyboard.press('ControlOrMeta+s');
  await expect.poll(() => readFileSync(join(editor.folder, FLOW), 'utf8')).toBe(`${FILES[FLOW].trimEnd()} \n`);
});

test('the tasks view lists the worst first, and follows the disk', async () => {
  await editor.runCommand('windowlint: Show All Tasks');
  const rows = editor.page.locator('.panel .monaco-list-row');
  await find('.panel .monaco-list-row', 'chiller-load.py').waitFor();
  await editor.runCommand('View: Toggle Maximized Panel');
  await expect
    .poll(() => rows.locator('.label-name').allInnerTexts())
    .toEqual([
      ...'Writes wrong values|chiller-load.py|hourly-flow.py|Cannot be made right|gas-total.py'.split('|'),
      ...'Not understood|vibration.py|No offsets recorded|tank-level.py'.split('|'),
      ...'Right unless …|daily-energy.py|Needless lag|pump-efficiency.py|Fine|feed-ratio.py'.split('|'),
    ]);
  expect(await textOf(rows.filter({ hasText: FLOW }))).toMatch(
    /start offset 1h → 0.*hold-back 0 → 1h.*lag 2min → 1h2min/,
  );
  await editor.screenshot('tasks', { forDocs: true });

  writeFiles(editor.folder, { 'new-task.py': 'y1 = x1.abs()\n' });
  await rows.filter({ hasText: 'new-task.py' }).waitFor();
  await editor.runCommand('View: Toggle Maximized Panel');
  await editor.runCommand('View: Toggle Panel Visibility');
});

test('the quick fix records the offsets, the squiggle goes, and a reminder names Stream', async () => {
  await openQuickFixes(FLOW);
  await editor.screenshot('quick-fix', { forDocs: true });
  await editor.page.keyboard.press('Enter');
  await expect.poll(() => editor.squiggles(FLOW).count()).toBe(0);
  expect(await editor.visibleText(FLOW)).toContain('# hold-back = "1h"');
  expect(await editor.visibleText(FLOW)).not.toContain('start-offset');
  await find('.notification-toast', 'Output hold-back to 1h').waitFor();
  await editor.screenshot('fixed');
  await editor.runCommand('Notifications: Clear All Notifications');
});

test('the code lens copies a value', async () => {
  await find('.codelens-decoration a', 'Output hold-back').click();
  await find('.statusbar-item', 'Copied 1h').waitFor();
  expect(await editor.page.evaluate(() => navigator.clipboard.readText())).toBe('1h');
});

test('the language status item gives the verdict', async () => {
  await find('[id="status.languageStatus"]').click();
  await find('.hover-language-status', 'windowlint: fine').waitFor();
  await editor.screenshot('status');
  await editor.page.keyboard.press('Escape');
});

test('keys are suggested while typing in the settings block', async () => {
  await editor.code(FLOW).locator('.view-line', { hasText: 'tool.windowlint' }).click();
  await editor.page.keyboard.press('End');
  await editor.page.keyboard.type('\n# max-g', { delay: 100 });
  await find('.suggest-widget .monaco-list-row.focused', 'max-gap').waitFor();
  await editor.screenshot('completion');
  await editor.page.keyboard.press('Enter');
  await editor.page.keyboard.type('5min');
  await expect.poll(() => editor.visibleText(FLOW)).toContain('# max-gap = "5min"\n');
});

test('a fix that needs a value leaves it ready to be typed', async () => {
  await editor.open('vibration.py');
  await openQuickFixes('vibration.py');
  // The first fix measures it on an export.
  await editor.page.keyboard.press('ArrowDown');
  await editor.page.keyboard.press('Enter');
  await find('.statusbar-item', '1 selected').waitFor();
  await editor.page.keyboard.type('2h');
  await expect.poll(() => editor.visibleText('vibration.py')).toContain('history=2h');
});

test("a user's own stub is added to only on request, and left for them to save", async () => {
  const stub = '__builtins__.pyi';
  writeFiles(editor.folder, { [stub]: 'x1: float\n' });
  await editor.runCommand('windowlint: Declare the Inputs');
  await find('.notification-toast .monaco-button', 'Add Them').click();
  await expect.poll(() => editor.visibleText(stub)).toMatch(/^x1: float\n[^]*\n\nx2: _DataFrame/);
  expect(readFileSync(join(editor.folder, stub), 'utf8')).toBe('x1: float\n');
});

test('the log shows that the server started, and no error', async () => {
  await editor.runCommand('windowlint: Show Log');
  const log = find('.panel .view-lines', /windowlint\s[\d.]+\shas\sstarted/);
  expect(await textOf(log)).not.toContain('[error]');
  await editor.runCommand('View: Toggle Panel Visibility');
});

test('at 1280×800, the hover of a script that needs both offsets has the two values in sight', async () => {
  await editor.page.setViewportSize({ width: 1280, height: 800 });
  await editor.runCommand('Notifications: Clear All Notifications');
  await editor.open('tank-level.py');
  await lens('tank-level.py').toContain('Start offset: 30min');
  await find('.view-line', /15min\sfuture/).waitFor();
  await pointAtSquiggle('tank-level.py');
  const values = (await find('.monaco-hover p', 'Enter in Stream').boundingBox())!;
  const frame = (await find('.monaco-hover', 'Enter in Stream').boundingBox())!;
  await editor.screenshot('hover-two-sided');
  expect(values.y + values.height).toBeLessThanOrEqual(frame.y + frame.height);
});

test('once a live display is accepted, the lens leaves the hold-back out of both offsets', async () => {
  await openQuickFixes('tank-level.py');
  await takeFix('This feeds a live display');
  await lens('tank-level.py').toMatch(/Start offset: 15min.*Output hold-back: 0 \(15min waived\)/);
  await editor.screenshot('live-display');
});

test('a half-typed line has no squiggle, and the lens waits for it', async () => {
  await openNew('typed.py', withSettings(['mode = "interval"', 'interval = "5min"', 'start-offset = "6h"'], 'y1 = x1'));
  await lens('typed.py').toContain('Start offset: 0');
  await editor.page.keyboard.press('ControlOrMeta+End');
  await editor.page.keyboard.type('.rolling(12).me', { delay: 50 });
  await editor.page.keyboard.press('Escape');
  await lens('typed.py').toContain('waiting for line 7');
  await expect.poll(() => editor.squiggles('typed.py').count()).toBe(0);
  await editor.screenshot('half-typed');
  await editor.page.keyboard.type('an()', { delay: 50 });
  await lens('typed.py').toContain('Start offset: 1h (6h recorded)');
});

test('a start offset that the window no longer needs can be shortened from the window', async () => {
  await find('.lightBulbWidget, .glyph-margin-widgets [class*="codicon-gutter-lightbulb"]').waitFor();
  await editor.page.keyboard.press('ControlOrMeta+.');
  await takeFix('Record start offset 1h');
  await expect.poll(() => editor.visibleText('typed.py')).toContain('start-offset = "1h"');
});

test('a block can be started in an empty file', async () => {
  await openNew('empty.py', '');
  await editor.page.keyboard.type('# /', { delay: 100 });
  await find('.suggest-widget .monaco-list-row.focused', 'Task settings').waitFor();
  await editor.page.keyboard.press('Enter');
  await expect.poll(() => editor.visibleText('empty.py')).toContain('# /// script\n# [tool.windowlint]');
  await editor.page.keyboard.press('Escape');
});

test('the list puts the worst shortfall first and gives reasons, and a click on a row leads to the fix', async () => {
  writeFiles(editor.folder, {
    'weekly.py': withSettings(['start-offset = "1h"'], 'y1 = x1.rolling("7D").mean()\n'),
    'misspelt.py': withSettings(['colum = "v"', 'start-offset = "1h"'], 'y1 = x1\n'),
  });
  await editor.runCommand('windowlint: Show All Tasks');
  await editor.runCommand('View: Toggle Maximized Panel');
  await taskRow('misspelt.py').filter({ hasText: 'Did you mean "column"' }).waitFor();
  const names = () => editor.page.locator('.panel .monaco-list-row .label-name').allInnerTexts();
  await expect.poll(async () => (await names()).slice(1, 3)).toEqual(['weekly.py', 'chiller-load.py']);
  await editor.screenshot('tasks-reasons');
  await editor.runCommand('View: Toggle Maximized Panel');

  await taskRow('weekly.py').click();
  await editor.code('weekly.py').and(editor.page.locator('.focused')).waitFor();
  await find('.lightBulbWidget, .glyph-margin-widgets [class*="codicon-gutter-lightbulb"]').waitFor();
  await editor.page.keyboard.press('ControlOrMeta+.');
  await find('.action-widget .monaco-list-row.action', 'Record start offset 7d').waitFor();
  await editor.page.keyboard.press('Escape');
});

test('a script whose value was copied from its row has one row after a rename', async () => {
  await taskRow('chiller-load.py').hover();
  await taskRow('chiller-load.py').getByRole('button', { name: 'Copy Offsets' }).click();
  await find('.quick-input-list .monaco-list-row', 'Start offset').click();
  await find('.statusbar-item', 'Copied 24h').waitFor();
  renameSync(join(editor.folder, 'chiller-load.py'), join(editor.folder, 'chiller-duty.py'));
  await taskRow('chiller-duty.py').waitFor();
  await expect.poll(() => taskRow('chiller-').count()).toBe(1);
});

test('a bad value in pyproject.toml is one finding, there, and the rows lead to it', async () => {
  writeFiles(editor.folder, { 'pyproject.toml': `${FILES['pyproject.toml']}tolerance = "small"\n` });
  await taskRow('In pyproject.toml, line 3').first().click();
  await editor.squiggles('pyproject.toml').waitFor();
  await editor.screenshot('pyproject-fault');
  await editor.open('weekly.py');
  await lens('weekly.py').toContain('until pyproject.toml is corrected');
  await expect.poll(() => editor.squiggles('weekly.py').count()).toBe(0);
  writeFiles(editor.folder, { 'pyproject.toml': FILES['pyproject.toml'] });
  await editor.squiggles('weekly.py').waitFor();
});

test('after a reload with no task in front, the Stream Tasks tab is still there', async () => {
  await editor.runCommand('File: Save All');
  await editor.runCommand('View: Close All Editors');
  await editor.open('pyproject.toml');
  await editor.reload();
  await editor.code('pyproject.toml').waitFor();
  await editor.page.locator('.panel').getByRole('tab', { name: 'Stream Tasks' }).waitFor();
  await editor.runCommand('View: Toggle Panel Visibility');
});

test('at 1920×1080, each step of the walkthrough shows its page and has the example to work on', async () => {
  const seeInAnyPage = (text: string) =>
    expect
      .poll(async () =>
        (
          await Promise.all(
            editor.page.frames().map((it) =>
              it
                .getByText(text)
                .first()
                .isVisible()
                .catch(() => false),
            ),
          )
        ).includes(true),
      )
      .toBe(true);
  const step = async (title: string, text: string, button: string) => {
    await find('.getting-started-step .step-title', title).click();
    await seeInAnyPage(text);
    const page = (await editor.page.locator('.getting-started-media').boundingBox())!;
    expect(Math.min(page.width, page.height)).toBeGreaterThan(200);
    await find('.getting-started-step.expanded .monaco-button', button).click();
  };
  await editor.page.setViewportSize({ width: 1920, height: 1080 });
  await editor.runCommand('View: Close All Editors');
  await editor.runCommand('View: Toggle Primary Side Bar Visibility');
  await editor.runCommand('Welcome: Open Walkthrough');
  await find('.quick-input-list .monaco-list-row', 'Get started with windowlint').click();

  await step('Fix an example task', 'no later run corrects it', 'Open an Example Task');
  await openQuickFixes('Untitled-1');
  await editor.page.keyboard.press('Enter');
  await expect.poll(() => editor.visibleText('Untitled-1')).toContain('hold-back = "1h"');
  expect(await editor.visibleText('Untitled-1')).not.toContain('wrong values');

  await step('Preview and replay', 'the only part of windowlint that needs Python', 'Open the Preview');
  await seeInAnyPage('Does a value use readings from before');
  expect(await editor.code('Untitled-1').isVisible()).toBe(true);

  await step('Enter the values in Stream', 'This does not change Stream', 'Copy Offsets for Stream');
  await find('.quick-input-list .monaco-list-row', 'Output hold-back').click();
  await find('.statusbar-item', 'Copied 1h').waitFor();
  await editor.screenshot('walkthrough');

  await step('Check a whole folder', 'lists every task script', 'Show All Tasks');
  await taskRow('weekly.py').waitFor();
  await editor.screenshot('walkthrough-end');
});
