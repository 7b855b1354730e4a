// What LSP 3.17 asks of a server, for editors that can do less than VS Code.
import { expect, test } from 'vitest';
import {
  type ApplyWorkspaceEditParams,
  type Command,
  ErrorCodes,
  type Hover,
  LSPErrorCodes,
} from 'vscode-languageserver';
import { openScript, startServer, withSettings } from '../support/language-client';

const HOURLY = "y1 = x1.res‸ample('1h').mean()";

test('before initialize, a request is refused and a notification is dropped', async () => {
  const client = startServer();
  const early = await client.open(HOURLY);
  await expect(early.hover()).rejects.toMatchObject({ code: ErrorCodes.ServerNotInitialized });
  await client.initialize({});
  expect(await early.diagnostics()).toEqual([]);
  await expect(client.initialize({})).rejects.toMatchObject({ code: ErrorCodes.InvalidRequest });
});

test('after shutdown, every request is refused', async () => {
  const script = await openScript(HOURLY);
  await script.client.connection.sendRequest('shutdown');
  for (const request of [script.hover(), script.diagnostics(), script.client.connection.sendRequest('shutdown')].map(
    (it) => it.catch((error) => error),
  )) {
    expect(await request).toMatchObject({ code: ErrorCodes.InvalidRequest });
  }
});

test.each([
  [{}],
  [{ contentFormat: ['plaintext' as const] }],
  [{ contentFormat: ['plaintext' as const, 'markdown' as const] }],
])('a hover is plain text for %j, and keeps the marks that are in the script', async (hover) => {
  const marked = withSettings(['col‸umn = "**a`b_c\\\\d"'], "y1 = x1.resample('1h').mean()");
  const script = await openScript(marked, { capabilities: { textDocument: { hover } } });
  const { contents } = await script.request<Hover>('textDocument/hover', { position: { line: 2, character: 4 } });
  expect(contents).toMatchObject({ kind: 'plaintext' });
  const text = (await script.hover())!;
  expect(text).toContain('Enter in Stream: Start offset 0, Output hold-back 1h.\n');
  const quoted = '"**a`b_c\\\\d"';
  expect(text).toContain(` = ${quoted}\n`);
  expect(text.replace(quoted, '')).not.toMatch(/[*`\\]|---/);
});

test("a suggestion's documentation is plain text unless the editor takes Markdown", async () => {
  const kindFor = async (documentationFormat?: ['markdown']) => {
    const capabilities = { textDocument: { completion: { completionItem: { documentationFormat } } } };
    const [item] = await (await openScript(withSettings(['‸'], 'y1 = x1'), { capabilities })).completions();
    return item!.documentation;
  };
  expect([await kindFor(), await kindFor(['markdown'])]).toMatchObject([{ kind: 'plaintext' }, { kind: 'markdown' }]);
});

test('an editor without code action literals gets commands, which edit only the text that they were made for', async () => {
  const script = await openScript(HOURLY, {
    capabilities: { textDocument: { codeAction: {} }, workspace: { applyEdit: true } },
  });
  const { client } = script;
  const run = (command: unknown) => client.connection.sendRequest('workspace/executeCommand', command as Command);
  expect(client.capabilities.codeActionProvider).toBe(true);
  const [stale] = await script.actions();
  expect(Object.keys(stale!)).toEqual(['title', 'command', 'arguments']);
  await script.replace('1h', '2h');
  await expect(run(stale)).rejects.toMatchObject({ code: LSPErrorCodes.ContentModified });

  await run((await script.actions())[0]);
  const [asked, ...others] = client.received<ApplyWorkspaceEditParams>('workspace/applyEdit');
  await script.apply({ title: '', edit: asked!.edit });
  expect([script.text, others]).toEqual([expect.stringContaining('hold-back = "2h"'), []]);
  expect(client.received('window/showMessage')).toHaveLength(1);
});

test('one that cannot apply edits either is offered none', async () => {
  const script = await openScript(HOURLY, { capabilities: { textDocument: { codeAction: {} } } });
  expect([script.client.capabilities.codeActionProvider, await script.actions()]).toEqual([false, []]);
});
