// In a real editor the moment between an edit and the preview's next view is too short for a test to hit.
import { beforeEach, expect, test, vi } from 'vitest';
import { ScriptEditor } from '../../client/src/preview/script-editor';

const URI = 'file:///flow.py';
const editor = vi.hoisted(() => ({ version: 0, isOpen: true, warn: vi.fn() }));
vi.mock('vscode', () => {
  const document = {
    uri: 'file:///flow.py',
    get version() {
      return editor.version;
    },
    getText: () => 'y1 = x1\n',
    positionAt: (offset: number) => offset,
  };
  return {
    Range: vi.fn(),
    Uri: { parse: (uri: string) => ({ path: new URL(uri).pathname }) },
    WorkspaceEdit: class {
      replace() {}
    },
    window: { showWarningMessage: editor.warn },
    workspace: {
      get textDocuments() {
        return editor.isOpen ? [document] : [];
      },
      applyEdit: async () => ++editor.version > 0,
    },
  };
});

beforeEach(() => void Object.assign(editor, { version: 1, isOpen: true }));

test("a change is made across the preview's own edits, but not across the user's", async () => {
  const scripts = new ScriptEditor();
  const change = (version: number) => scripts.changeSettings({ uri: URI, version }, { holdBack: 0 });
  expect(await Promise.all([change(1), change(1)])).toEqual([true, true]);
  editor.version++;
  expect([await change(3), editor.version]).toEqual([false, 4]);
  expect(editor.warn).toHaveBeenLastCalledWith(expect.stringContaining('flow.py has changed'));
  expect(await change(4)).toBe(true);
});

test('a change to a script that has been closed is refused by name', async () => {
  editor.isOpen = false;
  expect(await new ScriptEditor().changeSettings({ uri: URI, version: 1 }, { holdBack: 0 })).toBe(false);
  expect(editor.warn).toHaveBeenLastCalledWith(expect.stringContaining('flow.py has been closed'));
});
