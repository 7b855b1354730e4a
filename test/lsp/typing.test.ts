import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { type OpenScript, openScript, withSettings } from '../support/language-client';

const SETTINGS = ['mode = "interval"', 'interval = "5min"', 'functions = { x1 = "discrete" }', 'start-offset = "1h"'];
const WAITING = 'Start offset: waiting for line 8';
const capabilities = { textDocument: { diagnostic: {} }, workspace: { diagnostics: { refreshSupport: true } } };

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

const start = (code: string) => openScript(withSettings(SETTINGS, code), { capabilities });
const shown = async (script: OpenScript) => [await script.squiggles(), (await script.lenses())[0]!.title];

async function pause(script: OpenScript) {
  await script.diagnostics();
  vi.advanceTimersByTime(60_000);
}

test('a statement is quiet, and the lens steady, from the first dot until it is whole', async () => {
  const script = await start('y1 = x1');
  for (const key of '.rolling(12).mean(') {
    await script.type(key);
    expect(await shown(script), script.text).toEqual([[], WAITING]);
    expect(await script.hinted()).not.toContain('‹');
  }
  await script.type(')');
  expect(await shown(script)).toEqual([[], 'Start offset: 1h']);
});

test.each<[string, (script: OpenScript) => Promise<void>]>([
  [
    'a save',
    ({ client, document: { uri } }) =>
      client.connection.sendNotification('textDocument/didSave', { textDocument: { uri } }),
  ],
  ['a new line', (script) => script.type('\n')],
  ['an edit elsewhere', (script) => script.replace('1h', '2h')],
])('half a name stays quiet through a pause, until %s', async (_, leave) => {
  const script = await start('y1 = x1.rolling(12)');
  await script.type('.me');
  await pause(script);
  expect(await shown(script)).toEqual([[], WAITING]);
  expect(await script.actions()).toEqual([]);
  await leave(script);
  expect(await script.squiggles()).toEqual(['unknown-window: me']);
});

test('a statement that may be whole is judged after a pause, and the editor is told', async () => {
  const script = await start('y1 = x1');
  await script.type('.smooth()');
  await pause(script);
  expect(await shown(script)).toEqual([
    [expect.stringContaining('unknown-window')],
    expect.stringContaining('cannot tell'),
  ]);
  expect(script.client.received('workspace/diagnostic/refresh')).toHaveLength(1);
});

test('what is opened or pasted is judged at once', async () => {
  expect(await (await start('y1 = x1.rolling(12).me')).squiggles()).toHaveLength(1);
  const script = await start('y1 = x1');
  await script.replace('y1 = x1', 'y1 = x1.smooth()');
  expect(await script.squiggles()).toHaveLength(1);
});
