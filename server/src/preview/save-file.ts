import { randomUUID } from 'node:crypto';
import { realpath, rename, rm, writeFile } from 'node:fs/promises';
import { describeFileError } from '../files/file-error';

/** Gives the problem, if there is one. A write that fails or is cancelled leaves the file that was there. */
export async function saveFile(
  content: Iterable<string | Uint8Array>,
  path: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const unfinished = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(unfinished, content, { flag: 'wx', signal });
    signal.throwIfAborted();
    await rename(unfinished, path);
    return undefined;
  } catch (error) {
    await rm(unfinished, { force: true });
    if (signal.aborted) return 'The export was cancelled.';
    return `Cannot write the file: ${describeFileError(error)}.`;
  }
}

/** Two paths can name one file through a link or, on Windows and macOS, by letter case. */
export async function isSameFile(path: string, other: string): Promise<boolean> {
  const [real, otherReal] = await Promise.all([path, other].map((it) => realpath(it).catch(() => it)));
  return real === otherReal;
}
