import { dirname } from 'node:path';
import { type Disposable, RelativePattern, Uri, workspace } from 'vscode';

/** Watches the files that a preview reads beside its script: the folders' defaults, the export, and modules. */
export class InputWatcher implements Disposable {
  private readonly defaults: Disposable;
  private readonly byFolder = new Map<string, Disposable>();

  constructor(private readonly onChange: () => void) {
    this.defaults = this.watch('**/pyproject.toml');
  }

  watchOnly(paths: readonly string[]): void {
    // A file's name is not used as the pattern, as brackets in it would have a meaning.
    const folders = new Set(paths.map(dirname));
    for (const [folder, watcher] of this.byFolder) {
      if (folders.delete(folder)) continue;
      watcher.dispose();
      this.byFolder.delete(folder);
    }
    for (const folder of folders) this.byFolder.set(folder, this.watch(new RelativePattern(Uri.file(folder), '*')));
  }

  dispose(): void {
    this.defaults.dispose();
    this.watchOnly([]);
  }

  private watch(pattern: string | RelativePattern): Disposable {
    const watcher = workspace.createFileSystemWatcher(pattern);
    for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) event(this.onChange);
    return watcher;
  }
}
