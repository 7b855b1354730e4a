import { isDeepStrictEqual } from 'node:util';
import { advise } from '../advice/advise';
import { withDoubts } from '../advice/doubts';
import { outlookOf } from '../advice/formula';
import { type Verdict, verdictOf } from '../advice/status';
import { analyse } from '../analysis/analyse';
import type { Analysis } from '../analysis/result';
import type { Resolver } from '../analysis/sources';
import { withUpstreamSpacing } from '../chains/spacing';
import { NO_UPSTREAM, type Upstream } from '../chains/upstream';
import type { Finding, Task } from '../rules/rule';
import { runRules } from '../rules/run-rules';
import { parseScript } from '../syntax/parse';
import { readDirectives } from '../task/directives';
import { isTask, likelyOutput, mayAssignOutput, mayBeTask } from '../task/is-task';
import { type FolderDefaults, readSettings } from '../task/read-settings';
import type { TaskSettings } from '../task/settings';
import { formatCount } from '../text/count';
import { Asked } from './asked';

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

/** What a script's place on disk adds to its text. */
export interface Surroundings {
  readonly defaults?: FolderDefaults;
  readonly resolverFor?: (settings: TaskSettings) => Resolver;
}

/** In characters: some 20,000 lines. */
export const MAX_SCRIPT_LENGTH = 1_000_000;

/** The one way from a script's text to all that is known about it. It does no I/O and never throws. */
export function checkScript(text: string, surroundings: Surroundings = {}, upstream = NO_UPSTREAM): CheckResult {
  try {
    return check(text, surroundings, upstream);
  } catch (error) {
    return internalError(error);
  }
}

/** The task as it would be with this text. */
export function checkEdited(task: Task, text: string): CheckedTask | undefined {
  const checked = checkScript(text, task, task.upstream);
  return checked.kind === 'task' ? checked : undefined;
}

export function internalError(thrown: unknown): CheckFailure {
  const { message, stack } = thrown instanceof Error ? thrown : new Error(String(thrown));
  return {
    kind: 'internal-error',
    message: `Not checked, because of an internal error in windowlint: ${message}`,
    stack,
  };
}

function check(text: string, { defaults, resolverFor }: Surroundings, upstream: Upstream): CheckResult {
  const record = readSettings(text, defaults);
  if (!mayBeTask(text, record)) return { kind: 'not-a-task' };
  if (text.length > MAX_SCRIPT_LENGTH) {
    const limit = formatCount(MAX_SCRIPT_LENGTH);
    return { kind: 'refused', message: `Not checked: the script is longer than the limit of ${limit} characters.` };
  }

  const script = parseScript(text);
  if (!mayAssignOutput(script, record) && !likelyOutput(script, record.settings)) return { kind: 'not-a-task' };

  const directives = readDirectives(script, record.block);
  const asked = new Asked(resolverFor?.(record.settings));
  const analyseWith = onceForEach((settings) => withDoubts(analyse(script, settings, directives.declarations, asked)));
  const alone = analyseWith(record.settings);
  if (!isTask(script, record, alone)) return { kind: 'not-a-task' };

  const { settings, spacedBy, analysis = analyseWith(settings) } = withUpstreamSpacing(record, alone, upstream);
  const advice = advise(analysis, settings, record.unreadable, upstream);
  const outlook = outlookOf({ analysis, advice, settings }, record.unreadable, analyseWith);
  const { block, table, unreadable, problems } = record;
  const task = {
    kind: 'task' as const,
    block,
    table,
    defaults,
    unreadable,
    problems,
    asked,
    settings,
    text,
    script,
    directives,
    analysis,
    analyseWith,
    advice,
    outlook,
    upstream,
    spacedBy,
    resolverFor,
  };
  const found = runRules(task);
  return Object.assign(task, { findings: found.findings }, verdictOf(task, found));
}

/** Several rules ask what the answer would be under other settings, and mostly under the same ones. */
function onceForEach(analyseWith: Task['analyseWith']): Task['analyseWith'] {
  const made: { readonly settings: TaskSettings; readonly analysis: Analysis }[] = [];
  return (settings) => {
    const known = made.find((it) => isDeepStrictEqual(it.settings, settings));
    if (known) return known.analysis;
    const analysis = analyseWith(settings);
    made.push({ settings, analysis });
    return analysis;
  };
}
