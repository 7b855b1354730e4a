import type { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { type CheckedTask, type CheckResult, checkScript } from '../check/check-script';
import { FolderDefaultsCache } from '../files/folder-defaults';
import type { FolderDefaults } from '../task/read-settings';

export interface CheckedDocument {
  readonly document: TextDocument;
  readonly result: CheckResult;
}

/** What a feature works on. */
export interface TaskDocument {
  readonly document: TextDocument;
  readonly task: CheckedTask;
}

interface OpenScript {
  document: TextDocument;
  defaults: FolderDefaults | undefined;
  result?: CheckResult;
}

/** The open documents. Each is checked when first asked about, and keeps one result: that of its present text. */
export class OpenScripts {
  private readonly byUri = new Map<string, OpenScript>();

  constructor(private readonly log: (message: string) => void) {}

  get uris(): string[] {
    return [...this.byUri.keys()];
  }

  update(document: TextDocument): void {
    const known = this.byUri.get(document.uri);
    const defaults = known ? known.defaults : defaultsOf(document.uri, new FolderDefaultsCache());
    this.byUri.set(document.uri, { document, defaults });
  }

  close(uri: string): void {
    this.byUri.delete(uri);
  }

  checked(uri: string): CheckedDocument | undefined {
    const script = this.byUri.get(uri);
    if (script === undefined) return undefined;
    if (script.result === undefined) {
      script.result = checkScript(script.document.getText(), script.defaults);
      if (script.result.kind === 'internal-error') this.log(`${uri}: ${script.result.stack}`);
    }
    return { document: script.document, result: script.result };
  }

  task(uri: string): TaskDocument | undefined {
    const checked = this.checked(uri);
    return checked?.result.kind === 'task' ? { document: checked.document, task: checked.result } : undefined;
  }

  /** Gives the documents whose folder defaults are no longer what they were. */
  rereadDefaults(): string[] {
    const cache = new FolderDefaultsCache();
    const changed: string[] = [];
    for (const [uri, { document, defaults: before }] of this.byUri) {
      const defaults = defaultsOf(uri, cache);
      if (defaults?.path === before?.path && defaults?.text === before?.text) continue;
      this.byUri.set(uri, { document, defaults });
      changed.push(uri);
    }
    return changed;
  }
}

/** An untitled or virtual document has none. */
export function pathOf(uri: string): string | undefined {
  return /^file:/i.test(uri) ? URI.parse(uri).fsPath : undefined;
}

function defaultsOf(uri: string, cache: FolderDefaultsCache): FolderDefaults | undefined {
  const path = pathOf(uri);
  return path === undefined ? undefined : cache.forScript(path);
}
