import {
  type CheckFailure,
  type CheckResult,
  checkScripts,
  internalError,
  type ScriptToCheck,
} from '../check/check-script';
import type { FolderDefaultsCache } from '../files/folder-defaults';
import type { FolderDefaults } from '../task/read-settings';
import { positionsIn } from '../text/lines';
import { type Failure, type Outcome, taskOutcome } from './file-outcome';

export interface ScriptFile {
  readonly path: string;
  readonly text: string | CheckFailure;
}

/** The trees of scripts that are checked together are all in memory at once. */
const MAX_CHARACTERS_TOGETHER = 10_000;

/** Whatever goes wrong with one file is recorded, and spares the rest. */
export function checkBatch(files: Iterable<ScriptFile>, folders: FolderDefaultsCache): Outcome {
  const outcome: Outcome = { tasks: [], failures: [], others: 0 };
  let waiting: (ScriptToCheck & { readonly path: string })[] = [];
  let characters = 0;
  const checkWaiting = (): void => {
    const results = checkScripts(waiting);
    waiting.forEach(({ path, defaults }, at) => record(outcome, path, results[at], defaults));
    waiting = [];
    characters = 0;
  };

  for (const { path, text } of files) {
    if (typeof text !== 'string' || characters + text.length > MAX_CHARACTERS_TOGETHER) checkWaiting();
    if (typeof text === 'string') {
      waiting.push({ path, text, defaults: folders.forScript(path) });
      characters += text.length;
    } else record(outcome, path, text);
  }
  checkWaiting();
  return outcome;
}

function record(outcome: Outcome, path: string, result: CheckResult | undefined, defaults?: FolderDefaults): void {
  if (result?.kind === 'task') {
    try {
      outcome.tasks.push(taskOutcome(path, result));
    } catch (error) {
      record(outcome, path, internalError(error));
    }
  } else if (result?.kind === 'not-a-task') {
    outcome.others++;
    if (defaults) outcome.failures.push(...problemsThatHideTasks(defaults));
  } else if (result) outcome.failures.push({ path, message: result.message });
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
