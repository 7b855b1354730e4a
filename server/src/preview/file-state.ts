import { statSync } from 'node:fs';

/** Differs whenever the file has been written or removed. */
export function fileState(path: string): string | undefined {
  try {
    const { size, mtimeMs } = statSync(path);
    return `${size} ${mtimeMs}`;
  } catch {
    return undefined;
  }
}
