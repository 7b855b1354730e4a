// The suite that runs inside the extension host, under code-server or @vscode/test-electron.
import assert from 'node:assert/strict';
import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { HOURLY, RESULTS_FILE } from './suite-workspace';

const { commands, window, workspace } = vscode;

const cases: Record<string, () => Promise<void>> = {
  async 'a task gets a finding, and its preferred fix clears it'() {
    const document = await open('hourly.py');
    await untilRules(document, ['short-hold-back']);
    const [finding] = findings(document);
    assert.equal(document.getText(finding!.range), "resample('1h')");
    await applyPreferredFix(document);
    await untilRules(document, []);
    assert.match(document.getText(), /^# hold-back = "1h"$/m);
    await commands.executeCommand('undo');
    await untilRules(document, ['short-hold-back']);
  },

  async 'hover, code lens, inlay hint and completion'() {
    const document = await open('recorded.py');
    const { uri } = document;
    const call = document.positionAt(document.getText().indexOf('resample'));
    const hovers = await commands.executeCommand<vscode.Hover[]>('vscode.executeHoverProvider', uri, call);
    assert.match((hovers[0]!.contents[0] as vscode.MarkdownString).value, /09:00–10:00 is stamped 09:00/);
    assert.deepEqual(await lensTitles(uri), [
      '$(copy)\u00A0Start offset: 0',
      '$(copy)\u00A0Output hold-back: 1h',
      '$(open-preview)\u00A0Preview',
    ]);
    assert.deepEqual(await hintLabels(document), ['1h future']);
    const key = new vscode.Position(2, 2);
    const { items } = await commands.executeCommand<vscode.CompletionList>(
      'vscode.executeCompletionItemProvider',
      uri,
      key,
    );
    assert.ok(items.some(({ label }) => label === 'start-offset'));
  },

  async 'the code lens and inlay hints can be turned off'() {
    const document = await open('recorded.py');
    const set = (value?: boolean) =>
      Promise.all(
        ['codeLens', 'inlayHints'].map((key) => workspace.getConfiguration('windowlint').update(key, value, true)),
      );
    await set(false);
    await until(async () => assert.deepEqual([await lensTitles(document.uri), await hintLabels(document)], [[], []]));
    await set(undefined);
    await until(async () => assert.equal((await lensTitles(document.uri)).length, 3));
  },

  async 'ordinary Python is left alone'() {
    const { uri } = await open('helpers.py');
    assert.deepEqual(await lensTitles(uri), []);
    assert.deepEqual(vscode.languages.getDiagnostics(uri), []);
  },

  async 'a fix keeps Windows line ends'() {
    const document = await open('windows.py');
    await untilRules(document, ['short-hold-back']);
    await applyPreferredFix(document);
    await untilRules(document, []);
    await document.save();
    assert.match(readFileSync(document.uri.fsPath, 'utf8'), /^([^\r\n]*\r\n){5,}$/);
  },

  async "a folder's defaults reach its own scripts, and not those of another root"() {
    const other = await open('hourly.py');
    const document = await open('inherits.py', 1);
    await untilRules(document, ['short-hold-back']);
    writeFileSync(uriOf('pyproject.toml', 1).fsPath, '[tool.windowlint]\nhold-back = "1h"\n');
    await untilRules(document, []);
    await untilRules((await window.showTextDocument(other)).document, ['short-hold-back']);
  },

  async 'the example opens untitled, and can be fixed'() {
    await commands.executeCommand('windowlint.openExample');
    const { document } = window.activeTextEditor!;
    assert.equal(document.uri.scheme, 'untitled');
    await untilRules(document, ['short-hold-back']);
    await applyPreferredFix(document);
    await untilRules(document, []);
    assert.doesNotMatch(document.getText(), /start-offset/);
    await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  },

  async 'the stub is written, but never over a file that is there'() {
    const stub = uriOf('__builtins__.pyi').fsPath;
    writeFileSync(stub, 'mine: int\n');
    await open('hourly.py');
    await commands.executeCommand('windowlint.writeStub');
    assert.equal(readFileSync(stub, 'utf8'), 'mine: int\n');
    assert.equal(window.activeTextEditor?.document.getText(), 'mine: int\n');

    await commands.executeCommand('workbench.action.closeAllEditors');
    rmSync(stub);
    await open('hourly.py');
    await commands.executeCommand('windowlint.writeStub');
    assert.match(readFileSync(stub, 'utf8'), /^x1: _DataFrame$[^]*^flow: _DataFrame$/m);
  },

  async 'the server comes back when it dies; once it has died too often, the restart command revives it'() {
    const started: ChildProcess[] = [];
    const onSpawn = (message: unknown) => void started.push((message as { process: ChildProcess }).process);
    const servers = () => started.filter(({ spawnargs }) => /windowlint\.js server/.test(spawnargs?.join(' ')));
    subscribe('child_process', onSpawn);
    const document = await open('hourly.py');
    await commands.executeCommand('windowlint.restart');
    for (let deaths = 0; deaths < 5; deaths++) {
      await until(() => assert.equal(servers().length, deaths + 1));
      await until(async () => assert.equal((await lensTitles(document.uri)).length, 3));
      await untilRules(document, ['short-hold-back']);
      servers().at(-1)!.kill('SIGKILL');
    }
    await until(() => assert.rejects(async () => commands.executeCommand('windowlint.writeStub'), /not running/));
    await commands.executeCommand('windowlint.restart');
    await untilRules(document, ['short-hold-back']);
    assert.equal(servers().length, 6);
    assert.equal(document.getText(), HOURLY);
    unsubscribe('child_process', onSpawn);
  },

  async 'every command in the manifest is there'() {
    const declared = vscode.extensions.getExtension('windowlint.windowlint')!.packageJSON.contributes.commands;
    const registered = await commands.getCommands();
    assert.deepEqual(
      declared.filter(({ command }) => !registered.includes(command)),
      [],
    );
  },
};

export async function run(): Promise<void> {
  await vscode.extensions.getExtension('windowlint.windowlint')!.activate();
  const results: Record<string, string> = {};
  for (const [name, check] of Object.entries(cases)) {
    results[name] = await check().then(
      () => 'passed',
      (error: Error) => error.stack ?? String(error),
    );
  }
  // An extension host that is killed reports success, so only this file shows that the suite got to its end.
  writeFileSync(uriOf(`../${RESULTS_FILE}`).fsPath, JSON.stringify(results));
}

function uriOf(path: string, root = 0): vscode.Uri {
  return vscode.Uri.joinPath(workspace.workspaceFolders![root]!.uri, path);
}

async function open(path: string, root = 0): Promise<vscode.TextDocument> {
  return (await window.showTextDocument(uriOf(path, root), { preview: false })).document;
}

function findings({ uri }: vscode.TextDocument): vscode.Diagnostic[] {
  return vscode.languages.getDiagnostics(uri).filter(({ severity }) => severity !== vscode.DiagnosticSeverity.Hint);
}

function untilRules(document: vscode.TextDocument, rules: string[]): Promise<void> {
  return until(() =>
    assert.deepEqual(
      findings(document).map(({ code }) => (code as { value: string }).value),
      rules,
    ),
  );
}

async function until(check: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 15_000; ; await sleep(100)) {
    try {
      await check();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

async function applyPreferredFix(document: vscode.TextDocument): Promise<void> {
  const { range } = findings(document)[0]!;
  const actions = await commands.executeCommand<vscode.CodeAction[]>(
    'vscode.executeCodeActionProvider',
    document.uri,
    range,
    'quickfix',
    10,
  );
  assert.ok(await workspace.applyEdit(actions.find(({ isPreferred }) => isPreferred)!.edit!));
}

async function lensTitles(uri: vscode.Uri): Promise<(string | undefined)[]> {
  const lenses = await commands.executeCommand<vscode.CodeLens[]>('vscode.executeCodeLensProvider', uri);
  return lenses.map(({ command }) => command?.title);
}

async function hintLabels({ uri, lineCount }: vscode.TextDocument): Promise<unknown[]> {
  const all = new vscode.Range(0, 0, lineCount, 0);
  return (await commands.executeCommand<vscode.InlayHint[]>('vscode.executeInlayHintProvider', uri, all)).map(
    ({ label }) => label,
  );
}
