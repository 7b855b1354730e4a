import {
  commands,
  Disposable,
  EventEmitter,
  type Memento,
  Range,
  type TextDocument,
  type TreeDataProvider,
  type TreeItem,
  type TreeView,
  Uri,
  window,
  workspace,
} from 'vscode';
import type { TaskSummary } from '../../server/src/protocol';
import { Delayed } from './delayed';
import { isScript, showFile } from './scripts';
import type { Server } from './server';
import { type Group, groupsOf, type Row } from './task-items';

const VIEW = 'windowlint.tasks';
const HAS_TASKS = 'windowlint.hasTasks';

type Node = Group | Row;

/** Every task of the workspace, worst first. VS Code asks for them only while the view is showing. */
export class TasksView implements TreeDataProvider<Node>, Disposable {
  private readonly changes = new EventEmitter<void>();
  private readonly view: TreeView<Node>;
  private readonly subscriptions: Disposable;

  readonly onDidChangeTreeData = this.changes.event;

  constructor(
    private readonly server: Server,
    private readonly state: Memento,
  ) {
    if (state.get(HAS_TASKS)) void this.offer();
    this.view = window.createTreeView(VIEW, { treeDataProvider: this });
    const update = new Delayed(500, () => this.refresh());
    const request = (): void => update.request();
    const requestFor = (document: TextDocument): unknown => isScript(document) && request();
    // Not only scripts: a folder that is moved or deleted gives one event, under its own name.
    const files = workspace.createFileSystemWatcher('**/*', false, true, false);
    const contents = workspace.createFileSystemWatcher('**/{*.py,pyproject.toml,.gitignore}', true, false, true);
    this.subscriptions = Disposable.from(
      this.view,
      this.changes,
      update,
      files,
      contents,
      files.onDidCreate(request),
      files.onDidDelete(request),
      contents.onDidChange(request),
      server.onDidChange(request),
      workspace.onDidChangeWorkspaceFolders(request),
      workspace.onDidChangeTextDocument(({ document }) => requestFor(document)),
      workspace.onDidOpenTextDocument(requestFor),
      workspace.onDidCloseTextDocument(requestFor),
    );
  }

  /** Gives the view its tab. A workspace that has had tasks keeps the tab, whatever is in front after a reload. */
  async offer(): Promise<void> {
    if (!this.state.get(HAS_TASKS)) void this.state.update(HAS_TASKS, true);
    await commands.executeCommand('setContext', HAS_TASKS, true);
  }

  async show(): Promise<void> {
    await this.offer();
    await commands.executeCommand(`${VIEW}.focus`);
  }

  refresh(): void {
    this.changes.fire();
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    if (parent !== undefined) return 'rows' in parent ? [...parent.rows] : [];
    try {
      const tasks = await this.server.tasks();
      this.view.message = undefined;
      return groupsOf(tasks);
    } catch (error) {
      this.view.message = error instanceof Error ? error.message : String(error);
      return [];
    }
  }

  getTreeItem(node: Node): TreeItem {
    return node.item;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

/** With the focus, so that the next key reaches the quick fix. `vscode.open` would leave it in the list. */
export async function openTask({ uri, cause }: TaskSummary): Promise<void> {
  const start = cause?.range.start;
  const selection = start && new Range(start.line, start.character, start.line, start.character);
  await showFile(Uri.parse(cause?.uri ?? uri), selection);
}
