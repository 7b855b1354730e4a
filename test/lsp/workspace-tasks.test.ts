import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CancellationTokenSource, LSPErrorCodes } from 'vscode-languageserver';
import { TaskRequest, TasksRequest } from '../../server/src/protocol';
import { IN_UNION } from '../rules/check';
import { connect, type TestClient, withSettings } from '../support/language-client';

const HOURLY = "y1 = x1.resample('1h').mean()";

async function listed(client: TestClient): Promise<string[]> {
  const tasks = await client.connection.sendRequest(TasksRequest);
  return tasks.map(({ uri, status }) => `${uri.replace(client.uriOf('/'), '')} ${status}`);
}

const many = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.py`, HOURLY]));

test('one line a task, worst first, without what git ignores or what is no task', async () => {
  const client = await connect({
    files: {
      'a.py': withSettings(['hold-back = "1h"'], HOURLY),
      'b.py': withSettings(['hold-back = "1h"'], 'y1 = x1 * 2'),
      'c.py': HOURLY,
      'd.py': 'import vendor\ny1 = vendor.smooth(x1)',
      'deep/e.py': 'y1 = x1.cumsum()',
      'f.py': withSettings(['start-offset = "1h"'], HOURLY),
      'g.py': new Uint8Array([0, 1, 2]),
      'helpers.py': 'def double(x):\n    return 2 * x',
      'old/h.py': HOURLY,
      ...IN_UNION,
      '.gitignore': 'old/',
    },
  });
  expect(await listed(client)).toEqual([
    'f.py wrong-values',
    'deep/e.py cannot-be-right',
    'd.py not-understood',
    'g.py not-understood',
    'c.py no-offsets',
    'b.py needless-lag',
    'a.py fine',
  ]);
});

test('a task has its recorded and recommended offsets, its lag and the place of its fault', async () => {
  const client = await connect();
  const { document } = await client.open(withSettings(['start-offset = "1h"', 'realtime-offset = "2min"'], HOURLY));
  expect(await client.connection.sendRequest(TaskRequest, { uri: document.uri })).toMatchObject({
    statusLabel: 'writes wrong values',
    offsets: [
      { label: 'Start offset', recorded: '1h', recommended: '0' },
      { label: 'Output hold-back', recommended: '1h' },
    ],
    lag: { recorded: '2min', recommended: '1h2min' },
    cause: { range: { start: { line: 5, character: 8 } } },
    inputs: ['x1'],
  });
  expect(await client.connection.sendRequest(TaskRequest, { uri: client.uriOf('closed.py') })).toBeNull();
});

test('within a status the worst shortfall is first, and every task has a reason', async () => {
  const rolling = (window: string) => withSettings(['start-offset = "1h"'], `y1 = x1.rolling('${window}').mean()`);
  const client = await connect({
    files: {
      'a.py': rolling('2h'),
      'b.py': rolling('24h'),
      'c.py': withSettings(['colum = "v"', 'start-offset = "2h"'], 'y1 = x1'),
      'd.py': rolling('1h'),
      ...IN_UNION,
      'site/e.py': 'y1 = x1',
      'site/pyproject.toml': '[tool.windowlint]\nhold-back = "1 huor"',
    },
  });
  const row = (name: string, reason: RegExp) => ({ uri: client.uriOf(name), reason: expect.stringMatching(reason) });
  expect(await client.connection.sendRequest(TasksRequest)).toMatchObject([
    row('b.py', /24h needed/),
    row('a.py', /2h needed/),
    row('c.py', /Did you mean "column"/),
    { ...row('site/e.py', /^In pyproject.toml, line 2/), cause: { uri: client.uriOf('site/pyproject.toml') } },
    row('d.py', /cover all/),
  ]);
});

test('an open script whose file has been renamed is listed under its new name alone', async () => {
  const client = await connect({ files: { 'task.py': HOURLY } });
  await client.open(HOURLY);
  renameSync(join(client.folder, 'task.py'), join(client.folder, 'flow.py'));
  expect(await listed(client)).toEqual(['flow.py no-offsets']);
});

test('unsaved text counts in place of the file, however its address is spelt', async () => {
  const client = await connect({ files: { 'a+b.py': HOURLY, 'c.py': HOURLY, ...IN_UNION } });
  const fixed = await client.open(withSettings(['hold-back = "1h"'], HOURLY), client.uriOf('/') + 'a+b.py');
  await client.open('print()', client.uriOf('c.py'));
  await client.open(HOURLY, 'untitled:Untitled-1');
  expect(await listed(client)).toEqual(['untitled:Untitled-1 no-offsets', 'a+b.py fine']);
  await fixed.close();
  expect(await listed(client)).toContain('a%2Bb.py no-offsets');
});

test('a task that is not open follows a change of its file, its defaults and its helper', async () => {
  const client = await connect({ files: { 'a.py': 'y1 = x1 * 2', 'lib.py': 'def f(x):\n    return x', ...IN_UNION } });
  const after = (name: string, text: string): Promise<string[]> => {
    writeFileSync(join(client.folder, name), text);
    return listed(client);
  };
  expect(await listed(client)).toEqual(['a.py fine']);
  expect(await after('a.py', `import lib\n${HOURLY}.pipe(lib.f)`)).toEqual(['a.py no-offsets']);
  expect(await after('pyproject.toml', `${IN_UNION['pyproject.toml']}hold-back = "1h"`)).toEqual(['a.py fine']);
  expect(await after('lib.py', 'def f(x):\n    return x.cumsum()')).toEqual(['a.py cannot-be-right']);
});

test('folders come and go, and one inside another is listed once', async () => {
  const files = { 'a/one.py': HOURLY, 'a/in/two.py': HOURLY, 'b/three.py': HOURLY };
  const client = await connect({
    files,
    folders: ['a', 'a/in'],
    capabilities: { workspace: { workspaceFolders: true } },
  });
  expect(await listed(client)).toEqual(['a/in/two.py no-offsets', 'a/one.py no-offsets']);
  const event = { added: [{ name: 'b', uri: client.uriOf('b') }], removed: [{ name: 'a', uri: client.uriOf('a') }] };
  await client.connection.sendNotification('workspace/didChangeWorkspaceFolders', { event });
  expect(await listed(client)).toEqual(['a/in/two.py no-offsets', 'b/three.py no-offsets']);
});

test('diagnostics do not wait for a folder of 200 tasks', async () => {
  const client = await connect({ files: many(200) });
  const script = await client.open(HOURLY, client.uriOf('0.py'));
  const tasks = listed(client);
  expect(await Promise.race([tasks, script.squiggles()])).toEqual(["short-hold-back: resample('1h')"]);
  expect(await tasks).toHaveLength(200);
});

test('it can be cancelled', async () => {
  const client = await connect({ files: many(200) });
  const source = new CancellationTokenSource();
  const tasks = client.connection.sendRequest(TasksRequest, source.token);
  source.cancel();
  await expect(tasks).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
});
