import { readFileSync, statSync } from 'node:fs';
import { type CheckFailure, type CheckResult, checkScript } from '../check/check-script';
import type { FolderDefaults } from '../task/read-settings';
import { describeFileError } from './file-error';
import type { FolderDefaultsCache } from './folder-defaults';

/** A file past this is not even searched for the signs of a task. */
export const MAX_FILE_BYTES = 16_000_000;

export const TOO_LARGE: CheckFailure = {
  kind: 'refused',
  message: `Not checked: the file is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB.`,
};

/** Never throws: a file that cannot be read is `refused`. */
export function checkFile(path: string, defaults: FolderDefaultsCache): CheckResult {
  const bytes = readScript(path);
  return Buffer.isBuffer(bytes) ? checkBytes(bytes, defaults.forScript(path)) : bytes;
}

export function readScript(path: string): Buffer | CheckFailure {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return { kind: 'refused', message: 'Not checked: it is not a regular file.' };
    return stats.size > MAX_FILE_BYTES ? TOO_LARGE : readFileSync(path);
  } catch (error) {
    return { kind: 'refused', message: `Cannot read it: ${describeFileError(error)}.` };
  }
}

export function checkBytes(bytes: Buffer, defaults: FolderDefaults | undefined): CheckResult {
  if (!bytes.includes(0)) return checkScript(bytes.toString('utf8'), defaults);
  return { kind: 'refused', message: 'Not checked: it is a binary file, or text in UTF-16. Python needs UTF-8.' };
}
