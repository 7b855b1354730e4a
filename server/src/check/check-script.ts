import { advise } from '../advice/advise';
import { type Verdict, verdictOf } from '../advice/status';
import { analyse } from '../analysis/analyse';
import type { Finding, Task } from '../rules/rule';
import { runRules } from '../rules/run-rules';
import { parseScript } from '../syntax/parse';
import { readDirectives } from '../task/directives';
import { isTask, mayAssignOutput, mayBeTask } from '../task/is-task';
import { type FolderDefaults, readSettings } from '../task/read-settings';
import { formatCount } from '../text/count';

export type CheckResult = CheckedTask | NotATask | CheckFailure;

export interface CheckedTask extends Task, Verdict {
  readonly kind: 'task';
  /** In the order of the text, without those that are suppressed. */
  readonly findings: readonly Finding[];
}

export interface NotATask {
  readonly kind: 'not-a-task';
}

export interface CheckFailure {
  readonly kind: 'refused' | 'internal-error';
  /** Whole sentences. */
  readonly message: string;
  /** For the log. */
  readonly stack?: string;
}

/** In characters: some 20,000 lines. */
export const MAX_SCRIPT_LENGTH = 1_000_000;

export interface ScriptToCheck {
  readonly text: string;
  readonly defaults: FolderDefaults | undefined;
}

/** A check that pauses after each stage. */
type Stages = Generator<void, CheckResult>;

/** The one way from a script's text to all that is known about it. It does no I/O and never throws. */
export function checkScript(text: string, defaults?: FolderDefaults): CheckResult {
  const stages = stagesOf({ text, defaults });
  for (;;) {
    const result = advance(stages);
    if (result) return result;
  }
}

/** The same for several. All go through each stage together, which keeps its code in the processor's cache. */
export function checkScripts(scripts: readonly ScriptToCheck[]): CheckResult[] {
  const checks = scripts.map(stagesOf);
  let results: (CheckResult | undefined)[] = [];
  do results = checks.map((stages, at) => results[at] ?? advance(stages));
  while (!results.every((result) => result !== undefined));
  return results;
}

export function internalError(thrown: unknown): CheckFailure {
  const { message, stack } = thrown instanceof Error ? thrown : new Error(String(thrown));
  return {
    kind: 'internal-error',
    message: `Not checked, because of an internal error in windowlint: ${message}`,
    stack,
  };
}

function advance(stages: Stages): CheckResult | undefined {
  try {
    return stages.next().value ?? undefined;
  } catch (error) {
    return internalError(error);
  }
}

function* stagesOf({ text, defaults }: ScriptToCheck): Stages {
  const record = readSettings(text, defaults);
  if (!mayBeTask(text, record)) return { kind: 'not-a-task' };
  if (text.length > MAX_SCRIPT_LENGTH) {
    const limit = formatCount(MAX_SCRIPT_LENGTH);
    return { kind: 'refused', message: `Not checked: the script is longer than the limit of ${limit} characters.` };
  }
  yield;

  const script = parseScript(text);
  if (!mayAssignOutput(script, record)) return { kind: 'not-a-task' };
  yield;

  const directives = readDirectives(script, record.block);
  const analysis = analyse(script, record.settings, directives.declarations);
  if (!isTask(record, analysis)) return { kind: 'not-a-task' };
  yield;

  const advice = advise(analysis, record.settings, record.unreadable);
  const task = Object.assign(record, { text, script, directives, analysis, advice });
  const findings = runRules(task);
  return Object.assign(task, { kind: 'task', findings } as const, verdictOf(task, findings));
}
