// What the command line keeps of each file. It holds no tree, so memory does not grow with the size of the scripts.
import { relative } from 'node:path';
import type { Advice } from '../../advice/advise';
import type { Grounds } from '../../advice/basis';
import { conditionMessage } from '../../advice/conditions';
import { type Costs, costsOf } from '../../advice/cost';
import type { Outlook } from '../../advice/formula';
import { withoutRounding } from '../../advice/rounding';
import type { Status } from '../../advice/status';
import { type Condition, isFiniteNeed, type Need, type Needs, type Place as CodePlace } from '../../analysis/result';
import type { Source } from '../../analysis/sources';
import { meterLagOf, realtimeNeededBy } from '../../chains/lag';
import type { Links } from '../../chains/links';
import { type Tags, tagsOf } from '../../chains/tags';
import type { CheckedTask } from '../../check/check-script';
import { isInside } from '../../files/folders';
import type { Finding, OffsetChange, Severity } from '../../rules/rule';
import { adviceAsKept, OFFSET_FIELDS } from '../../rules/shared/offset-changes';
import type { FolderDefaults } from '../../task/read-settings';
import type { TaskSettings } from '../../task/settings';
import { lineAt, type Position, positionsIn } from '../../text/lines';
import type { Span } from '../../text/span';
import { EXIT } from '../run-command';

export interface Outcome {
  readonly tasks: TaskOutcome[];
  readonly failures: Failure[];
  /** The files that were read and are not task scripts. */
  others: number;
  /** Those of them that were asked for by name, each with the reason. */
  readonly passedOver?: readonly Failure[];
  /** The files that name a tag, where they were left unchecked. */
  readonly waiting?: readonly Waiting[];
  /** They may name tasks that were not asked for. */
  readonly links?: Links;
  /** How many findings the baseline excuses, and how many of its entries for these scripts excuse none. */
  readonly baseline?: { readonly known: number; readonly gone: number };
}

export interface Waiting {
  readonly path: string;
  readonly tags: Tags;
}

/** A file that could not be checked or fixed. */
export interface Failure {
  readonly path: string;
  readonly message: string;
}

export interface TaskOutcome extends Grounds {
  readonly path: string;
  readonly status: Status;
  readonly reason?: string;
  readonly settings: TaskSettings;
  readonly needs: Reach;
  readonly formulas: Outlook['formulas'];
  readonly conditions: readonly ConditionOutcome[];
  readonly outputs: readonly (Reach & { readonly name: string })[];
  readonly advice: Pick<Advice, 'recommended' | 'lag'>;
  /** The same as a list of tasks shows it: without what a comment waives, or what is only rounding. */
  readonly listed: TaskOutcome['advice'];
  readonly diagnostics: readonly Diagnostic[];
  /** The absolute paths of its own modules, its config files and its pyproject.toml. */
  readonly reads: readonly string[];
  readonly tags?: Tags;
  /** The realtime offset that late events and upstream tasks ask for. Absent where there is no number. */
  readonly realtimeNeeded?: number;
  /** The longest time from a reading to its effect on this task's output, with every offset as recommended. */
  readonly meterLag?: number;
  readonly costs?: Costs;
  /** What `--fix` would record. */
  readonly fixable?: OffsetChange;
  /** What `--fix` recorded. The rest describes the script after that. */
  readonly fixed?: OffsetChange;
}

export interface Reach {
  readonly history: Side;
  readonly future: Side;
}

export interface Side {
  readonly kind: Need['kind'];
  readonly duration?: number;
  /** Where there is no duration only because the spacing of the rows is not recorded. */
  readonly rows?: number;
}

export interface ConditionOutcome {
  readonly kind: Condition['kind'];
  readonly line: number;
  readonly unless: string;
  readonly isUnknownMode: boolean;
  readonly message: string;
}

export interface Place {
  readonly start: Position;
  readonly end: Position;
}

export interface Diagnostic extends Place {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  /** One that has a `path` is in an imported file. */
  readonly related: readonly (Place & { readonly message: string; readonly path?: string })[];
  readonly recipes?: Finding['recipes'];
  /** Where offsets cure it: the most by which one of them must grow. */
  readonly shortfall?: number;
  /** Whether the baseline excuses it, if there is one. */
  readonly isKnown?: boolean;
  /** Its first line, cut where the finding starts and ends. */
  readonly excerpt: readonly [before: string, marked: string, after: string];
  /** The same fault as it stands in the folder's pyproject.toml, if that is where it is. */
  readonly inDefaults?: Diagnostic & { readonly path: string };
}

/** How much of a long line is kept on each side of a finding's start. */
const EXCERPT_REACH = 120;

export function taskOutcome(path: string, task: CheckedTask): TaskOutcome {
  const { status, basis, trusted, settings, analysis, advice } = task;
  const { recommended, lag } = withoutRounding(status, settings, adviceAsKept(task));
  return {
    path,
    status,
    basis,
    trusted,
    reason: task.reason,
    settings,
    needs: reachOf(analysis.needs, task.outlook.rows),
    formulas: task.outlook.formulas,
    conditions: conditionsOf(task),
    outputs: analysis.outputs.map((output) => ({
      name: output.name,
      ...reachOf(output, task.outlook.rowsByOutput.get(output.name) ?? {}),
    })),
    advice: { recommended: advice.recommended, lag: advice.lag },
    listed: { recommended, lag },
    diagnostics: diagnosticsOf(task.text, task.findings, task.defaults, settings),
    reads: [...task.asked.ownPaths, ...(task.defaults ? [task.defaults.path] : [])],
    tags: tagsOf(task.text, task),
    realtimeNeeded: realtimeNeededBy(task),
    meterLag: meterLagOf(task, lag.recommended),
    costs: costsOf(task, recommended),
    fixable: fixableOffsets(task),
  };
}

export function unknownModeOf({ conditions }: TaskOutcome): ConditionOutcome | undefined {
  return conditions.find(({ isUnknownMode }) => isUnknownMode);
}

export function outcomeOfTask(task: TaskOutcome): Outcome {
  return { tasks: [task], failures: [], others: 0 };
}

/** A fault in a folder's defaults is met with each of its files, and is kept once. */
export function joinOutcomes(outcomes: readonly Outcome[]): Outcome {
  const failures = outcomes.flatMap((outcome) => outcome.failures);
  return {
    tasks: outcomes.flatMap(({ tasks }) => tasks),
    failures: [...new Map(failures.map((failure) => [`${failure.path} ${failure.message}`, failure])).values()],
    others: outcomes.reduce((sum, { others }) => sum + others, 0),
  };
}

/** A fault in a folder's defaults is listed once, in that file. */
export function findingsOf({ tasks }: Outcome): (Diagnostic & { readonly path: string })[] {
  const all = tasks.flatMap(({ path, diagnostics }) =>
    diagnostics.map((it) => (it.inDefaults ? { ...it.inDefaults, isKnown: it.isKnown } : { path, ...it })),
  );
  return [...new Map(all.map((it) => [JSON.stringify([it.path, it.start, it.message, it.isKnown]), it])).values()];
}

/** `line 14`, or `lib/plantlib.py:14:9`, which a terminal makes a link. */
export function relatedPlace({ path, start }: Diagnostic['related'][number]): string {
  return path === undefined ? `line ${start.line}` : `${path}:${start.line}:${start.column}`;
}

export function exitCodeOf({ tasks, failures }: Outcome): number {
  if (failures.length > 0) return EXIT.failure;
  const isWrong = tasks.some(({ diagnostics }) => diagnostics.some(failsTheRun));
  return isWrong ? EXIT.findings : EXIT.clean;
}

export function failsTheRun({ severity, isKnown }: Diagnostic): boolean {
  return severity !== 'hint' && !isKnown;
}

/** A hint is the author's to weigh, and a file that is not fully read is left alone. */
function fixableOffsets({ findings }: CheckedTask): OffsetChange | undefined {
  if (findings.some(({ rule }) => rule === 'syntax-error' || rule === 'invalid-task-setting')) return undefined;
  const changes = findings.flatMap(({ severity, offsets }) => (severity === 'hint' ? [] : (offsets ?? [])));
  const change: OffsetChange = Object.assign({}, ...changes);
  return Object.keys(change).length > 0 ? change : undefined;
}

function reachOf({ history, future }: Needs, rows: Outlook['rows']): Reach {
  const sideOf = (need: Need, count: number | undefined): Side =>
    isFiniteNeed(need) ? { kind: need.kind, duration: need.duration } : { kind: need.kind, rows: count };
  return { history: sideOf(history, rows.history), future: sideOf(future, rows.future) };
}

function conditionsOf(task: CheckedTask): ConditionOutcome[] {
  const { text, conditions } = task;
  if (conditions.length === 0) return [];
  const positionOf = positionsIn(text);
  return conditions.map((it) => ({
    kind: it.kind,
    line: positionOf(it.span.start).line,
    unless: it.unless,
    isUnknownMode: it === task.unknownMode,
    message: conditionMessage(task, it),
  }));
}

/** Many tasks point into the same few files. */
const positionsOfSources = new WeakMap<Source, ReturnType<typeof positionsIn>>();

function diagnosticsOf(
  text: string,
  findings: readonly Omit<Finding, 'fixes'>[],
  defaults?: FolderDefaults,
  settings: TaskSettings = {},
): Diagnostic[] {
  if (findings.length === 0) return [];
  const positionOf = positionsIn(text);
  const placeOf = (place: CodePlace): Place & { path?: string } => {
    const { inside } = place;
    if (inside === undefined) return { start: positionOf(place.start), end: positionOf(place.end) };
    const { source, span } = inside;
    if (!positionsOfSources.has(source)) positionsOfSources.set(source, positionsIn(source.parsed.text));
    const at = positionsOfSources.get(source)!;
    const path = isInside(source.path, '.') ? relative('.', source.path) : source.path;
    return { path, start: at(span.start), end: at(span.end) };
  };
  return findings.map(({ rule, severity, message, span, related, recipes, inDefaults, offsets }) => ({
    rule,
    severity,
    message,
    recipes,
    start: positionOf(span.start),
    end: positionOf(span.end),
    related: related.map((it) => ({ message: it.message, ...placeOf(it.span) })),
    shortfall: offsets && Math.max(0, ...OFFSET_FIELDS.map((field) => (offsets[field] ?? 0) - (settings[field] ?? 0))),
    excerpt: excerptOf(text, span),
    inDefaults: defaults &&
      inDefaults && {
        path: defaults.path,
        ...diagnosticsOf(defaults.text, [{ rule, severity, related, ...inDefaults }])[0]!,
      },
  }));
}

function excerptOf(text: string, span: Span): Diagnostic['excerpt'] {
  const from = Math.max(0, span.start - EXCERPT_REACH);
  const near = text.slice(from, span.start + EXCERPT_REACH);
  const line = lineAt(near, span.start - from);
  const start = Math.max(span.start - from, line.start);
  const end = Math.max(start, Math.min(span.end - from, line.end));
  const lead = from > 0 && line.start === 0 ? '…' : '';
  const tail = line.end === near.length && from + near.length < text.length ? '…' : '';
  return [lead + near.slice(line.start, start), near.slice(start, end), near.slice(end, line.end) + tail];
}
