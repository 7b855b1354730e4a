// Which documents are scripts, and which one a command is about.
import { languages, type TextDocument, Uri, window, workspace } from 'vscode';

/** Not the old sides of a diff, nor notebook cells: neither is a script that Stream will run. */
export const SCRIPTS = ['file', 'untitled', 'vscode-vfs'].map((scheme) => ({ language: 'python', scheme }));

export function isScript(document: TextDocument): boolean {
  return languages.match(SCRIPTS, document) > 0;
}

/** The active script, or else any that is on screen. */
export function visibleScript(): TextDocument | undefined {
  return [window.activeTextEditor, ...window.visibleTextEditors]
    .map((editor) => editor?.document)
    .find((document) => document !== undefined && !document.isClosed && isScript(document));
}

/** The editor's title passes a URI, a code lens a string, and the palette nothing. */
export async function scriptOf(target: unknown): Promise<TextDocument | undefined> {
  const uri = typeof target === 'string' ? Uri.parse(target) : target;
  return uri instanceof Uri ? workspace.openTextDocument(uri) : visibleScript();
}
