import type { Tags } from '../../chains/tags';
import type { Upstream } from '../../chains/upstream';
import { type CheckFailure, type CheckResult, checkScript, internalError } from '../../check/check-script';
import type { Disk } from '../../files/disk';
import { taggedScript } from '../../files/site';
import type { FolderDefaults } from '../../task/read-settings';
import { positionsIn } from '../../text/lines';
import { type Failure, type Outcome, taskOutcome, type Waiting } from './file-outcome';

export interface ScriptFile {
  readonly path: string;
  readonly text: string | CheckFailure;
  readonly upstream?: Upstream;
}

/** Whatever goes wrong with one file is recorded, and spares the rest. With `taggedWait`, a file that names a tag is only listed. */
export function checkBatch(files: Iterable<ScriptFile>, disk: Disk, taggedWait = false): Outcome {
  const waiting: Waiting[] = [];
  const outcome: Outcome = { tasks: [], failures: [], others: 0, waiting };
  for (const { path, text, upstream } of files) {
    const around = disk.around(path);
    const tags = taggedWait && typeof text === 'string' ? tagsIn(text, around.defaults) : undefined;
    if (tags) waiting.push({ path, tags });
    else record(outcome, path, typeof text === 'string' ? checkScript(text, around, upstream) : text, around.defaults);
  }
  return outcome;
}

export function outcomeOf(path: string, result: CheckResult, defaults?: FolderDefaults): Outcome {
  const outcome: Outcome = { tasks: [], failures: [], others: 0 };
  record(outcome, path, result, defaults);
  return outcome;
}

function tagsIn(text: string, defaults: FolderDefaults | undefined): Tags | undefined {
  try {
    return taggedScript(text, defaults)?.tags;
  } catch {
    // The check meets the same error, and reports it.
    return undefined;
  }
}

function record(outcome: Outcome, path: string, result: CheckResult, defaults?: FolderDefaults): void {
  if (result.kind === 'task') {
    try {
      outcome.tasks.push(taskOutcome(path, result));
    } catch (error) {
      record(outcome, path, internalError(error));
    }
  } else if (result.kind === 'not-a-task') {
    outcome.others++;
    if (defaults) outcome.failures.push(...problemsThatHideTasks(defaults));
  } else outcome.failures.push({ path, message: result.message });
}

/** Without the folder's names for inputs and outputs, its tasks would pass for ordinary Python. */
function problemsThatHideTasks({ path, text, unreadable, problems }: FolderDefaults): Failure[] {
  if (!unreadable.has('inputs') && !unreadable.has('outputs')) return [];
  const positionOf = positionsIn(text);
  // A file that could not be read has no text, and so no line.
  return problems.map(({ span, message }) => ({
    path,
    message: text === '' ? message : `Line ${positionOf(span.start).line}: ${message}`,
  }));
}
