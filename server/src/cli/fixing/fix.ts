// `check --fix`.
import { Chains } from '../../chains/chains';
import type { Upstream } from '../../chains/upstream';
import type { CheckFailure } from '../../check/check-script';
import type { Disk } from '../../files/disk';
import { withSettings } from '../../files/edit-bytes';
import { describeFileError } from '../../files/file-error';
import { readScript, textOf } from '../../files/read-script';
import { replaceFile } from '../../files/replace-file';
import type { OffsetChange } from '../../rules/rule';
import { counted } from '../../text/count';
import { checkBatch, outcomeOf } from '../checking/check-batch';
import { checkLinked, linksOf } from '../checking/check-chains';
import { joinOutcomes, type Outcome, outcomeOfTask } from '../checking/file-outcome';
import { stdout } from '../output';
import type { FixList } from './fix-list';
import { warnOfUv } from './uv-notice';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

type Save = (fixed: Buffer, change: OffsetChange) => Promise<void>;

/**
 * A signal, or a list that takes no more, ends the fixing between two files. What was done is still reported.
 * Linked tasks come last, each after those that feed it, since its realtime offset depends on their fixes.
 */
export async function fixFiles(found: Outcome, list: FixList, disk: Disk): Promise<Outcome> {
  const chains = new Chains(linksOf(found.tasks, disk.defaults));
  const linked = new Set(chains.links.order);
  const outcomes = new Map(found.tasks.map((task) => [task.path, outcomeOfTask(task)]));
  const paths = [...[...outcomes.keys()].filter((path) => !linked.has(path)), ...linked];
  const left: string[] = [];
  const interrupt = (): void => list.stop('--fix was interrupted');
  for (const signal of STOP_SIGNALS) process.once(signal, interrupt);
  for (const path of paths) {
    const now = linked.has(path) ? outcomeOf(path, checkLinked(path, chains, disk)) : outcomes.get(path);
    if (!outcomes.has(path) || !now?.tasks[0]?.fixable) continue;
    if (list.whyStopped !== undefined) left.push(path);
    else {
      outcomes.set(path, await fixFile(path, disk, list, chains.upstreamOf(path)));
      if (linked.has(path)) checkLinked(path, chains, disk);
    }
  }
  for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
  return joinOutcomes([{ ...found, tasks: [] }, ...outcomes.values(), leftUnfixed(left, list.whyStopped)]);
}

/** The script is written to standard output, changed or not. */
export async function fixStandardInput(
  path: string,
  script: Buffer | CheckFailure,
  list: FixList,
  disk: Disk,
  upstream: Upstream | undefined,
): Promise<Outcome> {
  const outcome = await fixScript(path, script, disk, upstream, async (fixed, change) => {
    await list.add(path, change);
    script = fixed;
  });
  if (Buffer.isBuffer(script)) stdout.write(script);
  return outcome;
}

/** The file is read and checked afresh, because it may have changed since the run began. */
function fixFile(path: string, disk: Disk, list: FixList, upstream: Upstream): Promise<Outcome> {
  const save: Save = (fixed, change) => replaceFile(path, fixed, () => list.add(path, change));
  return fixScript(path, readScript(path), disk, upstream, save);
}

/** One failure stands for all, or thousands would push the list off the screen. */
function leftUnfixed([path, ...later]: readonly string[], cause: string | undefined): Outcome {
  const others = later.length > 0 ? `, with ${counted(later.length, 'script')} after it` : '';
  return {
    tasks: [],
    failures: path === undefined ? [] : [{ path, message: `Not fixed${others}: ${cause}.` }],
    others: 0,
  };
}

async function fixScript(
  path: string,
  script: Buffer | CheckFailure,
  disk: Disk,
  upstream: Upstream | undefined,
  save: Save,
): Promise<Outcome> {
  const check = (bytes: typeof script): Outcome => checkBatch([{ path, text: textOf(bytes), upstream }], disk);
  const before = check(script);
  const change = before.tasks[0]?.fixable;
  if (change === undefined || !Buffer.isBuffer(script)) return before;

  const notFixed = (cause: string): Outcome => ({
    ...before,
    failures: [{ path, message: `Not fixed, and left as it was: ${cause}.` }],
  });
  let fixed: Buffer | undefined;
  try {
    fixed = withSettings(script, change);
    if (fixed === undefined) return notFixed('its "# /// script" block is not valid TOML');
    await save(fixed, change);
  } catch (error) {
    return notFixed(describeFileError(error));
  }
  warnOfUv(path, script, fixed);
  const after = check(fixed);
  return { ...after, tasks: after.tasks.map((task) => ({ ...task, fixed: change })) };
}
