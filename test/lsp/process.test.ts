// The built server as a process of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createMessageConnection } from 'vscode-languageserver/node';
import { TestClient } from '../support/language-client';
import { PROJECT_ROOT, WINDOWLINT } from '../support/toolchain';

/** Answers any message from the test with the size of what the heap keeps. */
const HEAP_PROBE = `process.on('message', () => { gc(); process.send(process.memoryUsage().heapUsed); });`;

async function start(...nodeOptions: string[]) {
  // With nothing on PATH, there is no Python to find.
  const child = spawn(process.execPath, [...nodeOptions, WINDOWLINT, 'server', '--stdio'], {
    env: { PATH: '' },
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  onTestFinished(() => void child.kill());
  const client = new TestClient(createMessageConnection(child.stdout!, child.stdin!), join(tmpdir(), 'nowhere'));
  await client.initialize({});
  return { child, client };
}

test('it needs no Python, and leaves when asked', async () => {
  const { child, client } = await start();
  const script = await client.open("y1 = x1.resample('1h').mean()");
  expect(await script.squiggles()).toEqual(["short-hold-back: resample('1h')"]);
  await client.connection.sendRequest('shutdown');
  await client.connection.sendNotification('exit');
  expect((await once(child, 'exit'))[0]).toBe(0);
});

test("the bundle keeps the parser's messages", async () => {
  const script = await (await start()).client.open('a = (\ny1 = x1');
  expect(await script.diagnostics()).toMatchObject([{ code: 'syntax-error' }]);
});

test('it leaves when the editor is gone', async () => {
  const { child } = await start();
  child.stdin!.end();
  expect((await once(child, 'exit'))[0]).toBe(1);
});

test('edits and closed documents leave nothing on the heap', { timeout: 180_000 }, async () => {
  const { child, client } = await start('--expose-gc', '--import', `data:text/javascript,${HEAP_PROBE}`);
  const code = readFileSync(join(PROJECT_ROOT, 'test/cases/shared/chiller-cop-smoothed.py'), 'utf8');
  const text = `${code}\n${'#'.repeat(10_000)}`;
  const script = await client.open(text);
  const heapAfter = async (from: number, to: number): Promise<number> => {
    for (let edit = from; edit < to; edit++) {
      const edited = `${text}\ny9 = x1.rolling('${edit + 1}min').mean()\n`;
      await script.change([{ text: edited }]);
      const other = await client.open(edited, `untitled:${edit}`);
      await Promise.all([script.diagnostics(), script.lenses(), other.diagnostics(), other.close()]);
    }
    child.send('measure');
    return (await once(child, 'message'))[0];
  };
  const warm = await heapAfter(0, 1000);
  // Keeping as little as each text would add 20 MB. Code that is still being compiled adds under one.
  expect((await heapAfter(1000, 3000)) - warm).toBeLessThan(2_000_000);
});
