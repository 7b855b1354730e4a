import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { DiagnosticSeverity, type PublishDiagnosticsParams } from 'vscode-languageserver';
import { MAX_SCRIPT_LENGTH } from '../../server/src/check/check-script';
import { writeFiles } from '../support/folders';
import { connect, openScript, type TestClient, withSettings } from '../support/language-client';

const HOURLY = "y1 = x1.resample('1h').mean()";
const SHORT = "short-hold-back: resample('1h')";

const pushed = (client: TestClient) => client.received<PublishDiagnosticsParams>('textDocument/publishDiagnostics');

test('a finding is on its call, and follows edits', async () => {
  const script = await openScript(withSettings(['hold-back = "10min"'], HOURLY));
  expect(await script.squiggles()).toEqual([SHORT]);
  expect(await script.diagnostics()).toMatchObject([{ source: 'windowlint', severity: DiagnosticSeverity.Error }]);
  await script.replace('10min', '1h');
  expect(await script.diagnostics()).toEqual([]);
  expect(pushed(script.client)).toEqual([]);
});

test('the other calls that add to the reach are related information', async () => {
  const script = await openScript(
    "a = x1.rolling('1h').mean()\nb = x1.rolling('2h').mean()\ny1 = a.rolling('23h').max()",
  );
  const [diagnostic] = await script.diagnostics();
  const places = [diagnostic!, ...diagnostic!.relatedInformation!.map(({ location }) => location)];
  expect(places.map(({ range }) => script.document.getText(range)).toSorted()).toEqual([
    "rolling('1h')",
    "rolling('23h')",
  ]);
  expect(diagnostic!.relatedInformation![0]!.location.uri).toBe(script.document.uri);
});

test('a hint on a call waits until the squiggles on it are gone', async () => {
  const script = await openScript("y1 = x1.rolling('2h', center=True).mean()");
  const rules = async () => (await script.diagnostics()).map(({ code }) => code);
  expect(await rules()).toEqual(['short-start-offset', 'short-hold-back']);
  await script.apply((await script.actions())[0]!);
  expect(await rules()).toEqual(['two-sided-window']);
});

test("a finding links to its rule's page on disk", async () => {
  const [diagnostic] = await (await openScript(HOURLY)).diagnostics();
  expect(readFileSync(fileURLToPath(diagnostic!.codeDescription!.href), 'utf8')).toContain('# short-hold-back');
});

test('a client that cannot pull has them pushed, with the version, and cleared on closing', async () => {
  const script = await openScript(HOURLY, { capabilities: {} });
  const latest = () => pushed(script.client).at(-1);
  expect(script.client.capabilities.diagnosticProvider).toBeUndefined();
  await expect.poll(latest).toMatchObject({ version: 1, diagnostics: [{ code: 'short-hold-back' }] });
  await script.replace('resample', 'rolling');
  await expect.poll(latest).toMatchObject({ version: 2, diagnostics: [{ code: 'short-start-offset' }] });
  await script.close();
  await expect.poll(latest).toEqual({ uri: script.document.uri, diagnostics: [] });
});

test.each([
  "import pandas as pd\nframe = pd.read_csv('a.csv').resample('1h').mean()",
  'x1, x2 = 0, 1\ny1 = x1 + x2',
  'def broken(:\n',
  '',
])('ordinary Python gets nothing from any feature: %j', async (code) => {
  const script = await openScript(code);
  expect(await script.diagnostics()).toEqual([]);
  expect(await script.lenses()).toEqual([]);
  expect(await script.actions()).toEqual([]);
  expect(await script.hinted()).toBe(code);
  expect(await script.hover()).toBeUndefined();
});

test.each([
  ['CRLF', `import pandas\r\n\r\n${HOURLY}\r\n`],
  ['CR', `import pandas\r\r${HOURLY}\r`],
  ['an encoding mark', `\uFEFF${HOURLY}`],
  ['emoji and accents', `note = '🌡️ débit'; ${HOURLY}`],
  ['tabs', `if True:\n\t${HOURLY}`],
])('positions are right after %s', async (_, code) => {
  expect(await (await openScript(code)).squiggles()).toEqual([SHORT]);
});

test.each([
  'untitled:Untitled-1',
  'file:///c%3A/Plant%20A/d%C3%A9bit.py',
  'file:///C:/Tasks/hourly.py',
  'vscode-vfs://host/repository/hourly.py',
])('%s is checked and fixed under the same address', async (uri) => {
  const script = await (await connect()).open(HOURLY, uri);
  expect(await script.squiggles()).toEqual([SHORT]);
  await script.apply((await script.actions())[0]!);
  expect(await script.squiggles()).toEqual([]);
});

test('a script past the limit says so, and spares the others', async () => {
  const client = await connect();
  const huge = await client.open(`${HOURLY}\n${'#'.repeat(MAX_SCRIPT_LENGTH)}`, client.uriOf('huge.py'));
  expect(await huge.diagnostics()).toMatchObject([{ message: expect.stringMatching(/^Not checked.*limit/) }]);
  expect(await (await client.open(HOURLY)).squiggles()).toEqual([SHORT]);
});

test('typing a new line moves no finding elsewhere', async () => {
  const script = await openScript(withSettings(['start-offset = "0"'], `a = x1 * 2\n\n${HOURLY}\n`));
  const line = "b = x2.rolling(window='5min', min_periods=[1, 2][0]).agg({'value': f\"{'max'}\"})";
  for (let typed = 0; typed < line.length; typed++) {
    const position = { line: 5, character: typed };
    await script.edit([{ range: { start: position, end: position }, newText: line[typed]! }]);
    const elsewhere = (await script.diagnostics()).filter(({ range }) => range.start.line !== 5);
    const errors = elsewhere.filter(({ severity }) => severity !== DiagnosticSeverity.Hint).map(({ code }) => code);
    expect(errors, line.slice(0, typed + 1)).toEqual(['short-hold-back']);
  }
});

test('typing a new setting leaves the others in force', async () => {
  const script = await openScript(withSettings(['', 'hold-back = "1h"', 'realtime-offset = "2min"'], HOURLY));
  const line = 'max-lateness = "1min"';
  for (let typed = 0; typed < line.length; typed++) {
    const position = { line: 2, character: 2 + typed };
    await script.edit([{ range: { start: position, end: position }, newText: line[typed]! }]);
    const elsewhere = (await script.diagnostics()).filter(({ range }) => range.start.line !== 2);
    expect(elsewhere, line.slice(0, typed + 1)).toEqual([]);
  }
});

describe('folder defaults', () => {
  const defaults = (holdBack: string) => `[tool.windowlint]\nhold-back = "${holdBack}"\n`;
  const WITHIN = { timeout: 5000 };

  test("each folder has its own, and a script's block overrides them", async () => {
    const files = { 'a/pyproject.toml': defaults('1h'), 'b/pyproject.toml': defaults('5min') };
    const client = await connect({ files, folders: ['a', 'b'] });
    const squigglesOf = async (path: string, text: string) => (await client.open(text, client.uriOf(path))).squiggles();
    expect(await squigglesOf('a/deep/task.py', HOURLY)).toEqual([]);
    expect(await squigglesOf('b/task.py', HOURLY)).toEqual([SHORT]);
    expect(await squigglesOf('b/own.py', withSettings(['hold-back = "1h"'], HOURLY))).toEqual([]);
  });

  test('are followed as the file is made, changed and deleted, though the client watches nothing', async () => {
    const client = await connect({ capabilities: {}, folders: ['tasks'] });
    await client.open(HOURLY, client.uriOf('tasks/task.py'));
    const severities = () =>
      pushed(client)
        .at(-1)
        ?.diagnostics.map(({ severity }) => severity);
    await expect.poll(severities).toEqual([DiagnosticSeverity.Warning]);
    writeFiles(client.folder, { 'pyproject.toml': defaults('1h') });
    await expect.poll(severities, WITHIN).toEqual([]);
    writeFiles(client.folder, { 'pyproject.toml': defaults('5min') });
    await expect.poll(severities, WITHIN).toEqual([DiagnosticSeverity.Error]);
    rmSync(join(client.folder, 'pyproject.toml'));
    await expect.poll(severities, WITHIN).toEqual([DiagnosticSeverity.Warning]);
  });

  test('have their fault shown once, in their own file, until it is mended', async () => {
    const client = await connect({ files: { 'site/pyproject.toml': defaults('1 huor') } });
    for (const name of ['a', 'b']) {
      expect(await (await client.open('y1 = x1', client.uriOf(`site/${name}.py`))).diagnostics()).toEqual([]);
    }
    const uri = client.uriOf('site/pyproject.toml');
    const fault = { uri, diagnostics: [{ code: 'invalid-task-setting', range: { start: { line: 1 } } }] };
    await expect.poll(() => pushed(client), WITHIN).toMatchObject([fault]);
    writeFiles(client.folder, { 'site/pyproject.toml': defaults('0') });
    await expect.poll(() => pushed(client), WITHIN).toMatchObject([fault, { uri, diagnostics: [] }]);
  });

  test('a client that pulls is told to ask again', async () => {
    const refreshes = { refreshSupport: true };
    const workspace = { diagnostics: refreshes, codeLens: refreshes, inlayHint: refreshes };
    const script = await openScript(HOURLY, { capabilities: { textDocument: { diagnostic: {} }, workspace } });
    expect(await script.squiggles()).toEqual([SHORT]);
    writeFiles(script.client.folder, { 'pyproject.toml': defaults('1h') });
    const changes = [{ uri: script.client.uriOf('pyproject.toml'), type: 1 }];
    await script.client.connection.sendNotification('workspace/didChangeWatchedFiles', { changes });
    expect(await script.squiggles()).toEqual([]);
    for (const feature of ['diagnostic', 'codeLens', 'inlayHint']) {
      await expect.poll(() => script.client.received(`workspace/${feature}/refresh`)).toHaveLength(1);
    }
  });
});
