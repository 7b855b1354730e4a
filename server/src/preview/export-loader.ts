import { type Stats, statSync } from 'node:fs';
import { AlignError, AmbiguousExportError, ExportError } from '../align/errors';
import type { Layout } from '../align/export/layout/layout';
import { type ExportOptions, keyOfReading } from '../align/export/options';
import { readExport } from '../align/export/read-export';
import type { Export } from '../align/export/report';
import { withFileBytes } from '../files/file-bytes';
import { cannotRead } from '../files/file-error';

export type Load =
  | { readonly kind: 'loading'; readonly fraction: number }
  | { readonly kind: 'cancelled' }
  | { readonly kind: 'unreadable'; readonly message: string }
  | { readonly kind: 'question'; readonly doubt: AmbiguousExportError }
  | { readonly kind: 'export'; readonly key: string; readonly loaded: Export };

/** Up to this size every tag is kept, so that choosing another does not read the file again. */
const SMALL_FILE_BYTES = 20_000_000;

/** Holds one export, and reads it again only when the file or the way to read it changes. */
export class ExportLoader {
  /** The last that was found in this file. It stays while the file is read again, and after a refusal. */
  layout?: Layout;

  private path?: string;
  private current?: { readonly key: string; readonly abort: AbortController; load: Load };

  private reading?: Promise<void>;

  constructor(private readonly onChange: () => void) {}

  /** How far the reading of this export has come. The first call starts it. */
  load(path: string, options: ExportOptions, tags: readonly string[]): Load {
    if (path !== this.path) this.layout = undefined;
    this.path = path;
    let file: Stats;
    try {
      file = statSync(path);
    } catch (error) {
      return { kind: 'unreadable', message: explain(error) };
    }
    const keep = file.size > SMALL_FILE_BYTES ? { tags } : {};
    const key = JSON.stringify([path, file.size, file.mtimeMs, keyOfReading(options), keep]);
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
      const onProgress = (fraction: number): void => update({ kind: 'loading', fraction });
      const onLayout = (layout: Layout): void => {
        if (!signal.aborted) this.layout = layout;
      };
      return withFileBytes(path, (bytes) => readExport(bytes, { ...options, keep, signal, onLayout, onProgress }));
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
