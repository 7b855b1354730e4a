import { readFileSync, statSync } from 'node:fs';
import type { CheckFailure } from '../check/check-script';
import { cannotRead } from './file-error';
import type { FoundFile } from './find-scripts';

/** A file past this is not even searched for the signs of a task. */
export const MAX_FILE_BYTES = 16_000_000;

export const TOO_LARGE: CheckFailure = {
  kind: 'refused',
  message: `Not checked: the file is larger than the limit of ${MAX_FILE_BYTES / 1e6} MB.`,
};

/** Never throws: a file that cannot be read is `refused`. */
export function readText({ path, problem }: FoundFile): string | CheckFailure {
  return problem === undefined ? textOf(readScript(path)) : { kind: 'refused', message: problem };
}

export function readScript(path: string): Buffer | CheckFailure {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return { kind: 'refused', message: 'Not checked: it is not a regular file.' };
    return stats.size > MAX_FILE_BYTES ? TOO_LARGE : readFileSync(path);
  } catch (error) {
    return { kind: 'refused', message: cannotRead(error) };
  }
}

export function textOf(script: Buffer | CheckFailure): string | CheckFailure {
  if (!Buffer.isBuffer(script)) return script;
  if (!script.includes(0)) return script.toString('utf8');
  return { kind: 'refused', message: 'Not checked: it is a binary file, or text in UTF-16. Python needs UTF-8.' };
}
