import { type Stats, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { AlignError, AmbiguousExportError, ExportError } from '../align/errors';
import type { ExportOptions } from '../align/export/options';
import { readExport } from '../align/export/read-export';
import type { Export } from '../align/export/summarise';
import { checkExportSize } from '../align/limits';
import { cannotRead } from '../files/file-error';

export type Load =
  | { readonly kind: 'loading'; readonly fraction: number }
  | { readonly kind: 'cancelled' }
  | { readonly kind: 'unreadable'; readonly message: string }
  | { readonly kind: 'question'; readonly doubt: AmbiguousExportError }
  | { readonly kind: 'export'; readonly key: string; readonly loaded: Export };

/** Holds one export, and reads it again only when the file or the way to read it changes. */
export class ExportLoader {
  private current?: { readonly key: string; readonly abort: AbortController; load: Load };

  private reading?: Promise<void>;

  constructor(private readonly onChange: () => void) {}

  /** How far the reading of this export has come. The first call starts it. */
  load(path: string, options: ExportOptions): Load {
    let file: Stats;
    try {
      file = statSync(path);
    } catch (error) {
      return { kind: 'unreadable', message: explain(error) };
    }
    const key = JSON.stringify([path, file.size, file.mtimeMs, options]);
    if (this.current?.key === key) return this.current.load;

    this.forget();
    const current: typeof this.current = { key, abort: new AbortController(), load: { kind: 'loading', fraction: 0 } };
    this.current = current;
    const { signal } = current.abort;
    const update = (load: Load): void => {
      if (signal.aborted) return;
      current.load = load;
      this.onChange();
    };
    const read = async (): Promise<Export> => {
      // A pipe or a device would never end.
      if (!file.isFile()) throw new ExportError('It is not a file.');
      checkExportSize(file.size);
      const onProgress = (fraction: number): void => update({ kind: 'loading', fraction });
      return readExport(await readFile(path, { signal }), { ...options, signal, onProgress });
    };
    this.reading = read().then(
      (loaded) => update({ kind: 'export', key, loaded }),
      (error: unknown) =>
        update(
          error instanceof AmbiguousExportError
            ? { kind: 'question', doubt: error }
            : { kind: 'unreadable', message: explain(error) },
        ),
    );
    return current.load;
  }

  /** Resolves when the reading under way has ended, well or not. */
  async settled(): Promise<void> {
    await this.reading;
  }

  cancel(): void {
    if (this.current?.load.kind !== 'loading') return;
    this.current.abort.abort();
    this.current.load = { kind: 'cancelled' };
  }

  forget(): void {
    this.current?.abort.abort();
    this.current = undefined;
  }
}

function explain(error: unknown): string {
  return error instanceof AlignError ? error.message : cannotRead(error);
}
