// The part that `check` and `report` share: from paths to what was found in them.
import type { CheckFailure } from '../check/check-script';
import { MAX_FILE_BYTES, textOf, TOO_LARGE } from '../files/read-script';
import { findScripts } from '../files/find-scripts';
import { FolderDefaultsCache } from '../files/folder-defaults';
import { readUpTo } from '../files/read-stream';
import { checkBatch } from './check-batch';
import { checkInThreads } from './check-threads';
import { joinOutcomes, type Outcome } from './file-outcome';
import { stdout } from './output';

export interface CheckOptions {
  readonly fix?: boolean;
  readonly stdinFilename?: string;
}

export const STANDARD_INPUT = '-';

export async function checkPaths(paths: readonly string[], options: CheckOptions): Promise<Outcome> {
  const found = joinOutcomes(await checkInThreads([...findScripts(paths.filter((path) => path !== STANDARD_INPUT))]));
  const files = options.fix ? await (await import('./fix')).fixFiles(found) : found;
  // Last, because a reader that has left would end the run in the middle of fixing the files.
  return paths.includes(STANDARD_INPUT) ? joinOutcomes([await checkStandardInput(options), files]) : files;
}

/** With `fix`, the script is written to standard output, changed or not. */
async function checkStandardInput({ fix, stdinFilename: path = STANDARD_INPUT }: CheckOptions): Promise<Outcome> {
  let script: Buffer | CheckFailure = (await readUpTo(process.stdin, MAX_FILE_BYTES)) ?? TOO_LARGE;
  const folders = new FolderDefaultsCache();
  if (!fix) return checkBatch([{ path, text: textOf(script) }], folders);

  const { fixScript } = await import('./fix');
  const outcome = await fixScript(path, script, folders, async (fixed) => void (script = fixed));
  if (Buffer.isBuffer(script)) stdout.write(script);
  return outcome;
}
