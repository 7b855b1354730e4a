// Tasks that are linked are checked on one thread, each after those that feed it.
import { relative, resolve } from 'node:path';
import { Chains } from '../../chains/chains';
import { Links } from '../../chains/links';
import { type CheckResult, checkScript } from '../../check/check-script';
import type { Disk } from '../../files/disk';
import type { FoundFile } from '../../files/find-scripts';
import type { FolderDefaultsCache } from '../../files/folder-defaults';
import { readText } from '../../files/read-script';
import { neighboursOf, readTagged } from '../../files/site';
import { outcomeOf } from './check-batch';
import { checkInThreads } from './check-threads';
import { joinOutcomes, type Outcome, outcomeOfTask, type TaskOutcome } from './file-outcome';

/** A file that names a tag waits until the links are known, so that it is checked only once. */
export async function checkWithChains(
  files: readonly FoundFile[],
  disk: Disk,
  python: string | undefined,
): Promise<Outcome> {
  const batches = await checkInThreads(files, python, true);
  const waiting = batches.flatMap((it) => it.waiting ?? []);
  const links = linksOf(waiting, disk.defaults);
  const linked = new Set(links.order);
  const alone = await checkInThreads(
    waiting.filter(({ path }) => !linked.has(path)),
    python,
  );
  const chained = checkChains(links, new Set(waiting.map(({ path }) => path)), disk);

  const { tasks, failures, others } = joinOutcomes([...batches, ...alone, ...chained.values()]);
  const places = new Map(files.map(({ path }, at) => [path, at]));
  tasks.sort((a, b) => places.get(a.path)! - places.get(b.path)!);
  return { tasks, failures, others, links };
}

/** Paths are as they were reached. Tasks that were not asked for count too, so one script gets the answer that its folder would. */
export function linksOf(scripts: readonly Pick<TaskOutcome, 'path' | 'tags'>[], folders: FolderDefaultsCache): Links {
  const tagged = new Map(scripts.flatMap(({ path, tags }) => (tags ? [[path, tags] as const] : [])));
  if (tagged.size === 0) return new Links(tagged);
  const known = new Set(scripts.map(({ path }) => resolve(path)));
  const others = neighboursOf(tagged.keys(), folders).filter((path) => !known.has(path));
  for (const [path, { tags }] of readTagged(others, folders)) tagged.set(relative('.', path), tags);
  return new Links(tagged);
}

/** Checks the linked ones again, for when some have changed or others have joined them. */
export function withChains(found: Outcome, disk: Disk): Outcome {
  const links = linksOf(found.tasks, disk.defaults);
  const chained = checkChains(links, new Set(found.tasks.map(({ path }) => path)), disk);
  const outcomes = found.tasks.map((before) => {
    const after = chained.get(before.path);
    if (!after) return outcomeOfTask(before);
    return { ...after, tasks: after.tasks.map((task) => ({ ...task, fixed: before.fixed })) };
  });
  return { ...joinOutcomes([{ ...found, tasks: [] }, ...outcomes]), links };
}

function checkChains(links: Links, wanted: ReadonlySet<string>, disk: Disk): Map<string, Outcome> {
  const chains = new Chains(links);
  const outcomes = new Map<string, Outcome>();
  for (const path of links.order) {
    const result = checkLinked(path, chains, disk);
    if (wanted.has(path)) outcomes.set(path, outcomeOf(path, result, disk.defaults.forScript(path)));
  }
  return outcomes;
}

/** Checks the file as it now is, and passes the result on to its readers. */
export function checkLinked(path: string, chains: Chains, disk: Disk): CheckResult {
  const text = readText({ path });
  const result = typeof text === 'string' ? checkScript(text, disk.around(path), chains.upstreamOf(path)) : text;
  chains.record(path, result);
  return result;
}
