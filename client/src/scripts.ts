// Which documents are scripts, and which one a command is about.
import {
  type Disposable,
  languages,
  type Memento,
  type Range,
  TabInputText,
  type TextDocument,
  type TextEditor,
  Uri,
  ViewColumn,
  window,
  workspace,
} from 'vscode';

/** Not the old sides of a diff, nor notebook cells: neither is a script that Stream will run. */
export const SCRIPTS = ['file', 'untitled', 'vscode-vfs'].map((scheme) => ({ language: 'python', scheme }));

export function isScript(document: TextDocument): boolean {
  return languages.match(SCRIPTS, document) > 0;
}

const LAST_SCRIPT = 'lastScript';

/** Remembers the script that was last in front, even across a reload. */
export class Scripts implements Disposable {
  private readonly subscription = window.onDidChangeActiveTextEditor(() => this.remember());

  constructor(private readonly state: Memento) {
    this.remember();
  }

  /** The active script, or else one that is on screen, or else the last one if it still has a tab. */
  async current(): Promise<TextDocument | undefined> {
    const visible = [window.activeTextEditor, ...window.visibleTextEditors]
      .map((editor) => editor?.document)
      .find((document) => document !== undefined && !document.isClosed && isScript(document));
    if (visible) return visible;
    const last = this.state.get<string>(LAST_SCRIPT);
    if (last === undefined || columnOf(last) === undefined) return undefined;
    const document = await workspace.openTextDocument(Uri.parse(last)).then(undefined, () => undefined);
    return document && isScript(document) ? document : undefined;
  }

  /** The editor's title passes a URI, a code lens a string, and the palette nothing. */
  async of(target: unknown): Promise<TextDocument | undefined> {
    const uri = typeof target === 'string' ? Uri.parse(target) : target;
    return uri instanceof Uri ? workspace.openTextDocument(uri) : this.current();
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private remember(): void {
    const document = window.activeTextEditor?.document;
    if (document && isScript(document)) void this.state.update(LAST_SCRIPT, document.uri.toString());
  }
}

/** The group in which a file has a tab. One where it is in front comes first. */
export function columnOf(uri: string): ViewColumn | undefined {
  const tabs = window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof TabInputText && input.uri.toString() === uri);
  return (tabs.find(({ isActive }) => isActive) ?? tabs[0])?.group.viewColumn;
}

/** Where it has a tab, or else among the other text, so that it covers no preview. It gets the focus. */
export async function showFile(uri: Uri, selection?: Range): Promise<TextEditor> {
  const viewColumn =
    columnOf(uri.toString()) ?? window.visibleTextEditors.find((it) => it.viewColumn)?.viewColumn ?? ViewColumn.One;
  return window.showTextDocument(uri, { viewColumn, selection });
}
