import { commands, type ExtensionContext, Uri, ViewColumn, window, workspace } from 'vscode';
import { copyOffsets } from './copy-offsets';
import { registerPreview } from './preview/register';
import { Scripts } from './scripts';
import { Server } from './server';
import { showStatus } from './status';
import { writeStub } from './stub';
import { TasksView } from './tasks-view';

export async function activate(context: ExtensionContext): Promise<void> {
  const log = window.createOutputChannel('windowlint', { log: true });
  const server = new Server(context, log);
  const scripts = new Scripts(context.workspaceState);
  const tasksView = new TasksView(server);
  context.subscriptions.push(
    server,
    scripts,
    tasksView,
    showStatus(server),
    commands.registerCommand('windowlint.copyOffsets', copyOffsets.bind(undefined, server, scripts)),
    commands.registerCommand('windowlint.showTasks', () => tasksView.show()),
    commands.registerCommand('windowlint.refreshTasks', () => tasksView.refresh()),
    commands.registerCommand('windowlint.writeStub', () => writeStub(server)),
    commands.registerCommand('windowlint.openExample', () => openExample(context)),
    commands.registerCommand('windowlint.openRulePage', (rule: string) => openRulePage(context, rule)),
    commands.registerCommand('windowlint.restart', () => server.restart()),
    commands.registerCommand('windowlint.showLog', () => log.show()),
    log,
  );
  registerPreview(context, scripts, log);
  await server.restart();
}

/** As an untitled copy, which is the user's to change. */
async function openExample({ extensionUri }: ExtensionContext): Promise<void> {
  const bytes = await workspace.fs.readFile(Uri.joinPath(extensionUri, 'client', 'walkthrough', 'example.py'));
  const document = await workspace.openTextDocument({ language: 'python', content: new TextDecoder().decode(bytes) });
  // Beside the walkthrough, so that its next steps have the script in sight.
  const coversPage = window.activeTextEditor === undefined && window.tabGroups.activeTabGroup.activeTab !== undefined;
  await window.showTextDocument(document, coversPage ? ViewColumn.Beside : ViewColumn.Active);
}

async function openRulePage({ extensionUri }: ExtensionContext, rule: string): Promise<void> {
  const page = Uri.joinPath(extensionUri, 'docs', 'rules', `${rule}.md`);
  await commands.executeCommand('markdown.showPreviewToSide', page);
}
