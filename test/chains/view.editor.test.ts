import { expect, onTestFinished, test } from 'vitest';
import { startEditor } from '../support/editor';
import { FLOW, PUMPS } from './support';

test('the view shows the chain and the heavy reads, and a task follows an edit upstream', async () => {
  const editor = await startEditor({
    files: { ...FLOW, 'pumps.py': PUMPS },
    open: 'hourly.py',
    viewport: { width: 1100, height: 520 },
    scale: 1.4,
    settings: { 'breadcrumbs.enabled': false, 'editor.hover.above': false },
  });
  onTestFinished(() => editor.close());
  const { page } = editor;
  const lens = (text: string) => page.locator('.codelens-decoration', { hasText: text });
  await lens('Realtime offset: 32min').waitFor();
  await editor.squiggles('hourly.py').first().hover({ force: true });
  await page.locator('.monaco-hover', { hasText: 'is written by' }).waitFor();
  await editor.screenshot('chain-hover');

  await editor.runCommand('windowlint: Show All Tasks');
  const rows = page.locator('.panel .monaco-list-row');
  await rows.filter({ hasText: 'Chain from clean.py' }).waitFor();
  await editor.runCommand('View: Toggle Maximized Panel');
  await rows.filter({ hasText: '390 million → 1.7 billion' }).waitFor();
  const labels = await rows.locator('.label-name').allInnerTexts();
  expect(labels.join('|')).toContain('Chain from clean.py|clean.py|hourly.py|daily.py|Rows read each day|pumps.py');
  await editor.screenshot('chain', { forDocs: true });
  await editor.runCommand('View: Toggle Maximized Panel');

  await editor.open('clean.py');
  await editor.code('clean.py').locator('.view-line', { hasText: 'schedule' }).click();
  for (const key of ['End', ...Array(6).fill('Backspace')]) await page.keyboard.press(key);
  await page.keyboard.insertText('5min"');
  await editor.open('hourly.py');
  await lens('Realtime offset: 22min').waitFor();
}, 240_000);
