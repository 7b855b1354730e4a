// The part that `check` and `report` share: from paths to what was found in them.
import { MAX_FILE_BYTES, textOf, TOO_LARGE } from '../files/read-script';
import { findScripts } from '../files/find-scripts';
import { FolderDefaultsCache } from '../files/folder-defaults';
import { readUpTo } from '../files/read-stream';
import { checkBatch } from './check-batch';
import { checkInThreads } from './check-threads';
import { joinOutcomes, type Outcome } from './file-outcome';
import { fixFiles, fixStandardInput } from './fix';
import type { FixList } from './fix-list';

export interface CheckOptions {
  /** With it, the scripts are fixed. */
  readonly fixList?: FixList;
  readonly stdinFilename?: string;
}

export const STANDARD_INPUT = '-';

export async function checkPaths(paths: readonly string[], options: CheckOptions): Promise<Outcome> {
  const typed = paths.includes(STANDARD_INPUT) ? [await checkStandardInput(options)] : [];
  const found = joinOutcomes(await checkInThreads([...findScripts(paths.filter((path) => path !== STANDARD_INPUT))]));
  return joinOutcomes([...typed, options.fixList ? await fixFiles(found, options.fixList) : found]);
}

async function checkStandardInput({ fixList, stdinFilename: path = STANDARD_INPUT }: CheckOptions): Promise<Outcome> {
  const script = (await readUpTo(process.stdin, MAX_FILE_BYTES)) ?? TOO_LARGE;
  if (fixList) return fixStandardInput(path, script, fixList);
  return checkBatch([{ path, text: textOf(script) }], new FolderDefaultsCache());
}
