import { type Condition, type Obstacle, SIDES, obstaclesOfNeed } from '../analysis/result';
import type { Finding, Findings, Task } from '../rules/rule';
import { counted } from '../text/count';
import { areOffsetsInDoubt, hasNumbers } from './advise';
import { type Grounds, groundsOf } from './basis';
import { conditionMessage, unknownModeCondition } from './conditions';
import { doubtAbout } from './doubts';
import { measuredOnOtherRows } from './measured';

/** Worst first. */
export const STATUSES = [
  'wrong-values',
  'cannot-be-right',
  'not-understood',
  'data-dependent',
  'needs-setting',
  'no-offsets',
  'conditional',
  'needless-lag',
  'fine',
] as const;

export type Status = (typeof STATUSES)[number];

export const STATUS_LABELS: Readonly<Record<Status, string>> = {
  'wrong-values': 'writes wrong values',
  'cannot-be-right': 'cannot be made right',
  'not-understood': 'not understood',
  'data-dependent': 'depends on the data',
  'needs-setting': 'needs a setting',
  'no-offsets': 'no offsets recorded',
  conditional: 'right unless …',
  'needless-lag': 'needless lag',
  fine: 'fine',
};

export interface Verdict extends Grounds {
  readonly status: Status;
  /** The finding that decided it, if one did. */
  readonly cause?: Finding;
  /** Why it has that status, where a finding or a condition says. */
  readonly reason?: string;
  /** The one of `conditions` that has no finding. */
  readonly unknownMode?: Condition;
  /** A comment silences that finding, so the author knows of it. */
  readonly isAccepted: boolean;
  /** Those that no comment waives: the warnings first, and then in the order of the text. */
  readonly conditions: readonly Condition[];
}

type Unless = readonly Pick<Condition, 'unless'>[];

const STATUS_BY_RULE: Readonly<Record<string, Status>> = {
  'short-start-offset': 'wrong-values',
  'short-hold-back': 'wrong-values',
  'held-newest-rows': 'wrong-values',
  'short-realtime-offset': 'wrong-values',
  'window-without-history': 'cannot-be-right',
  'unbounded-history': 'cannot-be-right',
  'whole-frame-statistic': 'cannot-be-right',
  'drifting-bins': 'cannot-be-right',
  'data-dependent-window': 'data-dependent',
  'missing-output': 'needs-setting',
  'unknown-window': 'not-understood',
  'short-declaration': 'not-understood',
  'invalid-frequency': 'not-understood',
  'version-dependent-window': 'not-understood',
  'clock-change-error': 'not-understood',
  'invalid-task-setting': 'not-understood',
  'syntax-error': 'not-understood',
  'needless-hold-back': 'needless-lag',
};

export function verdictOf(task: Task, { findings, silenced }: Findings): Verdict {
  const judged = (cause: Finding): { status: Status; cause: Finding } => ({ status: statusOf(task, cause), cause });
  const ranked = findings.toSorted((a, b) => Number(isMinor(task, a)) - Number(isMinor(task, b)));
  const waived = silenced.filter((finding) => statusOf(task, finding) !== 'fine');
  const verdicts: Pick<Verdict, 'status' | 'cause'>[] = [
    ...ranked.map(judged),
    ...waived.filter(outlastsComments).map(judged),
  ];
  if (!hasNumbers(task.advice)) verdicts.push({ status: whyNoNumber(task) });
  const worst = STATUSES.find((it) => verdicts.some((verdict) => verdict.status === it)) ?? 'fine';
  // Until the offsets are long enough, what they lack is the answer.
  const unknownMode =
    isLongEnough(worst) && measuredOnOtherRows(task).length === 0 ? unknownModeCondition(task) : undefined;
  const status = unknownMode ? 'conditional' : worst;
  const first = verdicts.find((verdict) => verdict.status === status)?.cause;
  // A warning is worth a mention even on a task that is fine. A hint is not.
  const cause = status === 'fine' && first?.severity === 'hint' ? undefined : first;
  return {
    status,
    cause,
    reason: cause?.message ?? (unknownMode && conditionMessage(task, unknownMode)),
    unknownMode,
    isAccepted: waived.some((finding) => finding === cause),
    conditions: [...ranked.flatMap(({ condition }) => condition ?? []), ...(unknownMode ? [unknownMode] : [])],
    ...groundsOf(task, waived),
  };
}

/** Whether the recorded offsets cover the recommended ones. */
export function isLongEnough(status: Status): boolean {
  return STATUSES.indexOf(status) >= STATUSES.indexOf('conditional');
}

/** It holds though a comment silences the finding. */
function whyNoNumber({ analysis: { needs, outputs }, outlook, unreadable }: Task): Status {
  if (outlook.isOnlyLacking) return 'needs-setting';
  const open = SIDES.flatMap((side) => obstaclesOfNeed(needs[side]).slice(0, 1));
  const has = (kind: Obstacle['kind']): boolean => open.some((it) => it.kind === kind && !outlook.lacking.has(it));
  if (has('unbounded')) return 'cannot-be-right';
  if (outputs.length === 0) return 'needs-setting';
  return areOffsetsInDoubt(unreadable) || open.length === 0 || has('unknown') ? 'not-understood' : 'data-dependent';
}

/** The status in full, where there is room for it: `right unless an hour has no reading`. */
export function headlineOf({ status, conditions }: { readonly status: Status; readonly conditions: Unless }): string {
  return status === 'conditional' ? `right unless ${unlessOf(conditions)}` : STATUS_LABELS[status];
}

/** What follows "right unless", for one condition or more. */
export function unlessOf(conditions: Unless, most = 2): string {
  const all = [...new Set(conditions.map(({ unless }) => unless))];
  const rest = all.length > most ? ` (and ${counted(all.length - most, 'more condition')})` : '';
  return all.slice(0, most).join(', or ') + rest;
}

export function hasRecordedOffsets({ settings }: Task): boolean {
  return settings.startOffset !== undefined || settings.holdBack !== undefined;
}

/**
 * A comment can say that some trouble never happens, or that a lag is wanted or not wanted, and the recommendation then
 * follows it. These findings still ask for a longer offset, or for another script.
 */
function outlastsComments({ rule, condition }: Finding): boolean {
  if (condition) return false;
  return (
    rule === 'short-start-offset' || rule === 'short-realtime-offset' || STATUS_BY_RULE[rule] === 'cannot-be-right'
  );
}

/** Of the findings that give one status, these are the last to be named as its cause. */
function isMinor({ analysis }: Task, { severity, span }: Finding): boolean {
  return severity === 'hint' || doubtAbout(analysis, span) !== undefined;
}

function statusOf(task: Task, { rule, condition, span, status: stated }: Finding): Status {
  if (stated) return stated;
  if (condition) return 'conditional';
  const status = STATUS_BY_RULE[rule] ?? 'fine';
  if (status === 'cannot-be-right' && doubtAbout(task.analysis, span)) return 'not-understood';
  if (status !== 'wrong-values') return status;
  const isRecorded =
    rule === 'short-realtime-offset'
      ? task.settings.realtimeOffset !== undefined || hasRecordedOffsets(task)
      : hasRecordedOffsets(task) || task.advice.singleRow !== undefined;
  return isRecorded ? status : 'no-offsets';
}
