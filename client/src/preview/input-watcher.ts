import { dirname } from 'node:path';
import { type Disposable, RelativePattern, Uri, workspace } from 'vscode';

/** Watches the files that a preview reads beside its script: the folders' defaults, and the export. */
export class InputWatcher implements Disposable {
  private readonly defaults: Disposable;
  private export?: { readonly path: string; readonly watcher: Disposable };

  constructor(private readonly onChange: () => void) {
    this.defaults = this.watch('**/pyproject.toml');
  }

  watchExport(path: string | undefined): void {
    if (path === this.export?.path) return;
    this.export?.watcher.dispose();
    // The name is not used as the pattern, as brackets in it would have a meaning.
    this.export =
      path === undefined ? undefined : { path, watcher: this.watch(new RelativePattern(Uri.file(dirname(path)), '*')) };
  }

  dispose(): void {
    this.defaults.dispose();
    this.watchExport(undefined);
  }

  private watch(pattern: string | RelativePattern): Disposable {
    const watcher = workspace.createFileSystemWatcher(pattern);
    for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) event(this.onChange);
    return watcher;
  }
}
