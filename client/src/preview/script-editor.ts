import { Range, type TextDocument, TextEditorRevealType, ViewColumn, window, workspace, WorkspaceEdit } from 'vscode';
import type { Change } from '../../../server/src/preview/view';
import type { TextEdit } from '../../../server/src/text/span';
import { editsFor } from './settings-change';

/** Makes the preview's edits one after another, so that each is worked out on the text that the last one left. */
export class ScriptEditor {
  private last: Promise<unknown> = Promise.resolve();

  changeSettings(document: TextDocument, change: Change): Promise<boolean> {
    const refusal = 'The settings block cannot be changed while it has an error. Mend it in the script first.';
    return this.edit(document, async (text) => editsFor(text, change), refusal);
  }

  /** The edits are one step of undo. */
  edit(
    document: TextDocument,
    editsOf: (text: string) => Promise<readonly TextEdit[] | undefined>,
    refusal: string,
  ): Promise<boolean> {
    const done = this.last.then(async () => {
      const { version } = document;
      const edits = await editsOf(document.getText());
      if (!edits || document.version !== version) return refuse(refusal);
      const edit = new WorkspaceEdit();
      for (const { start, end, text } of edits) {
        edit.replace(document.uri, new Range(document.positionAt(start), document.positionAt(end)), text);
      }
      return (await workspace.applyEdit(edit)) || refuse('The script could not be edited. It may be read-only.');
    });
    this.last = done.catch(() => undefined);
    return done;
  }
}

/** The code on a line, counted from 1, without its indentation. */
export function codeOnLine(document: TextDocument, line: number): Range {
  const { range, firstNonWhitespaceCharacterIndex } = document.lineAt(Math.min(line, document.lineCount) - 1);
  return range.with(range.start.with({ character: firstNonWhitespaceCharacterIndex }));
}

export async function revealLine(document: TextDocument, line: number): Promise<void> {
  const viewColumn = window.visibleTextEditors.find((it) => it.document === document)?.viewColumn ?? ViewColumn.One;
  const selection = codeOnLine(document, line);
  const editor = await window.showTextDocument(document, { viewColumn, selection });
  editor.revealRange(selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

function refuse(message: string): false {
  void window.showWarningMessage(message);
  return false;
}
