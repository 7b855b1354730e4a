import { sep } from 'node:path';
import type { AddedFolder, Resolver, Unread } from '../sources';
import { Hindsight } from './hindsight';

/** A path that cannot be worked out may be any file. */
type Target = string | undefined;

/** What the code has done with files so far, in any branch. */
export class OpenedFiles {
  /** By name, why what a file holds is not known. Its values are then settings that may be anything. */
  readonly unread = new Map<string, Unread>();
  /** The name of the file that each text came from. */
  readonly names = new Map<string, string>();
  /** The code has left the script's folder, so a relative path may be any file. */
  hasMoved = false;

  private readonly takenForSettings = new Set<Target>();
  private readonly written: Set<Target>;
  /** What the code has put on `sys.path`. */
  private readonly folders: { readonly path: Target; readonly place: AddedFolder['place'] }[] = [];

  constructor(private readonly known: Hindsight) {
    this.written = new Set(known.written);
  }

  /** Gives whether an earlier run may have written it. If not, it is taken for a setting from here on. */
  noteRead(path: Target): boolean {
    if ([...this.written].some((target) => mayChange(target, path))) return true;
    this.takenForSettings.add(path);
    return false;
  }

  noteWrite(path: Target): void {
    if (this.written.has(path)) return;
    this.written.add(path);
    if (![...this.takenForSettings].some((read) => mayChange(path, read))) return;
    // A script with many such files would otherwise start again for each.
    const isOften = this.known.written.length > MAX_WRITTEN;
    throw new Hindsight(this.known.needsEveryModule, isOften ? [undefined] : [...this.written]);
  }

  addFolder(path: Target, place: AddedFolder['place']): void {
    if (!this.folders.some((it) => it.path === path && it.place === place)) this.folders.push({ path, place });
  }

  /** Whether a folder that cannot be worked out comes before the user's own. */
  get mayHideModules(): boolean {
    return this.folders.some(({ path, place }) => path === undefined && place !== 'last');
  }

  /** The same, with the folders that the code has added by the time that it asks. */
  through(resolver: Resolver): Resolver {
    const added = (): AddedFolder[] => this.folders.filter((it): it is AddedFolder => it.path !== undefined);
    return {
      scriptPath: resolver.scriptPath,
      findModule: (name) => resolver.findModule(name, added()),
      readFile: (path) => resolver.readFile(path),
    };
  }
}

const MAX_WRITTEN = 4;

/** numpy adds a suffix to the path that it is given, and a new file changes the folders that it is in. */
function mayChange(written: Target, read: Target): boolean {
  if (written === undefined || read === undefined) return true;
  return read === written || read.startsWith(`${written}.np`) || written.startsWith(read + sep);
}
