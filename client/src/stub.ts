import { Uri, window, workspace, WorkspaceEdit, type WorkspaceFolder } from 'vscode';
import type { TaskSummary } from '../../server/src/protocol';
import type { Server } from './server';
import { STUB_FILE, stubLines } from './stub-text';

/** Writes the stub at the root of a workspace folder. One that is already there is only ever added to, on request. */
export async function writeStub(server: Server): Promise<void> {
  if (!workspace.workspaceFolders?.length) {
    return void window.showInformationMessage(
      'Open the folder that holds your scripts first. The stub goes at its root.',
    );
  }
  const folder = await chooseFolder(workspace.workspaceFolders);
  if (folder === undefined) return;
  const tasks = (await server.tasks()).filter(({ uri }) => {
    const home = workspace.getWorkspaceFolder(Uri.parse(uri));
    return home === undefined || home.index === folder.index;
  });

  const uri = Uri.joinPath(folder.uri, STUB_FILE);
  const exists = await workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
  if (exists) return offerMissingNames(uri, tasks);

  const edit = new WorkspaceEdit();
  edit.createFile(uri, { overwrite: false, contents: new TextEncoder().encode(stubLines(tasks).text) });
  if (await workspace.applyEdit(edit)) await window.showTextDocument(uri);
  else void window.showErrorMessage(`${STUB_FILE} could not be written.`);
}

async function chooseFolder(folders: readonly WorkspaceFolder[]): Promise<WorkspaceFolder | undefined> {
  if (folders.length === 1) return folders[0];
  const active = window.activeTextEditor && workspace.getWorkspaceFolder(window.activeTextEditor.document.uri);
  return active ?? window.showWorkspaceFolderPick({ placeHolder: 'Which folder holds the task scripts?' });
}

async function offerMissingNames(uri: Uri, tasks: readonly TaskSummary[]): Promise<void> {
  const { document } = await window.showTextDocument(uri);
  const { names, text } = stubLines(tasks, document.getText());
  if (names.length === 0) return void window.showInformationMessage(`${STUB_FILE} already declares every input.`);

  const message = `${STUB_FILE} is already there, and was left as it is. It does not declare ${names.join(', ')}.`;
  void window.showInformationMessage(message, 'Add Them').then(async (answer) => {
    if (answer === undefined) return;
    const edit = new WorkspaceEdit();
    edit.insert(uri, document.lineAt(document.lineCount - 1).range.end, `\n${text}`);
    await workspace.applyEdit(edit);
  });
}
