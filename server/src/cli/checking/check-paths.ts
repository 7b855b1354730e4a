// The part that `check` and `report` share: from paths to what was found in them.
import { Disk } from '../../files/disk';
import { findScripts } from '../../files/find-scripts';
import { MAX_FILE_BYTES, readText, textOf, TOO_LARGE } from '../../files/read-script';
import { readUpTo } from '../../files/read-stream';
import { Site } from '../../files/site';
import { whyNotATask } from '../../task/is-task';
import { readSettings } from '../../task/read-settings';
import { fixFiles, fixStandardInput } from '../fixing/fix';
import type { FixList } from '../fixing/fix-list';
import { expandWildcards } from '../options/wildcards';
import { checkBatch } from './check-batch';
import { checkWithChains, withChains } from './check-chains';
import { readersOf } from './check-readers';
import { type Failure, joinOutcomes, type Outcome } from './file-outcome';

export interface CheckOptions {
  /** With it, the scripts are fixed. */
  readonly fixList?: FixList;
  readonly stdinFilename?: string;
  readonly python?: string;
}

export const STANDARD_INPUT = '-';

export async function checkPaths(paths: readonly string[], options: CheckOptions): Promise<Outcome> {
  const disk = new Disk({ python: options.python });
  const typed = paths.includes(STANDARD_INPUT) ? [await checkStandardInput(options, disk)] : [];
  const named = expandWildcards(paths.filter((path) => path !== STANDARD_INPUT));
  const own = await checkWithChains([...findScripts(named)], disk, options.python);
  const { readers, unread } = await readersOf(named, own, options.python);
  const found = { ...own, tasks: [...own.tasks, ...readers] };
  const fixed = options.fixList && (await fixFiles(found, options.fixList, disk));
  const linked = fixed || readers.length > 0 ? withChains(fixed ?? found, disk) : own;
  return { ...joinOutcomes([...typed, linked]), links: linked.links, passedOver: passedOver(unread, disk) };
}

/** Why each of these files, which were asked for by name, is not a task. */
function passedOver(paths: readonly string[], { defaults }: Disk): Failure[] {
  return paths.flatMap((path) => {
    const text = readText({ path });
    return typeof text === 'string'
      ? { path, message: whyNotATask(text, readSettings(text, defaults.forScript(path))) }
      : [];
  });
}

async function checkStandardInput(
  { fixList, stdinFilename: path = STANDARD_INPUT }: CheckOptions,
  disk: Disk,
): Promise<Outcome> {
  const script = (await readUpTo(process.stdin, MAX_FILE_BYTES)) ?? TOO_LARGE;
  const text = textOf(script);
  const upstream =
    typeof text === 'string' && path !== STANDARD_INPUT ? Site.around(path, text, disk).upstreamOf(path) : undefined;
  if (fixList) return fixStandardInput(path, script, fixList, disk, upstream);
  return checkBatch([{ path, text, upstream }], disk);
}
