// The part that `check` and `report` share: from paths to what was found in them.
import { setFlagsFromString } from 'node:v8';
import { type CheckFailure, type CheckResult, internalError } from '../check/check-script';
import { checkBytes, MAX_FILE_BYTES, readScript, TOO_LARGE } from '../files/check-file';
import { describeFileError } from '../files/file-error';
import { findScripts } from '../files/find-scripts';
import { FolderDefaultsCache } from '../files/folder-defaults';
import { replaceFile } from '../files/replace-file';
import type { OffsetChange } from '../rules/rule';
import type { FolderDefaults } from '../task/read-settings';
import { type Outcome, taskOutcome } from './file-outcome';
import { fixableOffsets, withOffsets } from './fix';

export interface CheckOptions {
  readonly fix?: boolean;
  readonly stdinFilename?: string;
}

export const STANDARD_INPUT = '-';

/** With `fix`, a script from standard input is written to standard output, changed or not. */
export async function checkPaths(paths: readonly string[], { fix, stdinFilename }: CheckOptions): Promise<Outcome> {
  optimiseLater();
  const run = new CheckRun(fix ?? false);
  if (paths.includes(STANDARD_INPUT)) {
    let script = await readStandardInput();
    await run.check(stdinFilename ?? STANDARD_INPUT, script, async (fixed) => void (script = fixed));
    if (fix && Buffer.isBuffer(script)) process.stdout.write(script);
  }
  for (const { path, problem } of findScripts(paths.filter((it) => it !== STANDARD_INPUT))) {
    const script = problem === undefined ? readScript(path) : ({ kind: 'refused', message: problem } as const);
    await run.check(path, script, (fixed) => replaceFile(path, fixed));
  }
  return run.outcome;
}

/**
 * A run is over before most optimised code has paid for its compiling, which took a third of the processor time.
 * The flag is that of Node 20's engine. Others would print a complaint about it.
 */
function optimiseLater(): void {
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--interrupt-budget=1000000');
}

type Save = (bytes: Buffer) => Promise<void>;

class CheckRun {
  readonly outcome: Outcome = { tasks: [], failures: [], others: 0 };
  private readonly folders = new FolderDefaultsCache();
  private readonly reportedDefaults = new Set<FolderDefaults>();

  constructor(private readonly shouldFix: boolean) {}

  /** Whatever goes wrong with one file is recorded, and spares the rest. */
  async check(path: string, script: Buffer | CheckFailure, save: Save): Promise<void> {
    if (!Buffer.isBuffer(script)) return this.record(path, script);
    try {
      const defaults = this.folders.forScript(path);
      const result = checkBytes(script, defaults);
      if (result.kind === 'not-a-task' && defaults !== undefined) this.reportHiddenTasks(defaults);

      const change = this.shouldFix && result.kind === 'task' ? fixableOffsets(result) : undefined;
      const fixed = change && (await this.fix(path, script, change, save));
      if (fixed === undefined) this.record(path, result);
      else this.record(path, checkBytes(fixed, defaults), change);
    } catch (error) {
      this.record(path, internalError(error));
    }
  }

  private async fix(path: string, script: Buffer, change: OffsetChange, save: Save): Promise<Buffer | undefined> {
    const fixed = withOffsets(script, change);
    let cause = 'its "# /// script" block is not valid TOML';
    try {
      if (fixed !== undefined) return await save(fixed).then(() => fixed);
    } catch (error) {
      cause = describeFileError(error);
    }
    this.outcome.failures.push({ path, message: `Not fixed, and left as it was: ${cause}.` });
    return undefined;
  }

  private record(path: string, result: CheckResult, fixed?: OffsetChange): void {
    if (result.kind === 'task') this.outcome.tasks.push(taskOutcome(path, result, fixed));
    else if (result.kind === 'not-a-task') this.outcome.others++;
    else this.outcome.failures.push({ path, message: result.message });
  }

  /** Without the folder's names for inputs and outputs, its tasks would pass for ordinary Python. */
  private reportHiddenTasks(defaults: FolderDefaults): void {
    const hidesTasks = defaults.unreadable.has('inputs') || defaults.unreadable.has('outputs');
    if (!hidesTasks || this.reportedDefaults.has(defaults)) return;
    this.reportedDefaults.add(defaults);
    for (const { message } of defaults.problems) this.outcome.failures.push({ path: defaults.path, message });
  }
}

async function readStandardInput(): Promise<Buffer | CheckFailure> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) return TOO_LARGE;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
