import type { Finding, Task } from '../rules/rule';

/** Worst first. */
export const STATUSES = [
  'wrong-values',
  'cannot-be-right',
  'not-understood',
  'no-offsets',
  'needless-lag',
  'fine',
] as const;

export type Status = (typeof STATUSES)[number];

export const STATUS_LABELS: Readonly<Record<Status, string>> = {
  'wrong-values': 'writes wrong values',
  'cannot-be-right': 'cannot be made right',
  'not-understood': 'not understood',
  'no-offsets': 'no offsets recorded',
  'needless-lag': 'needless lag',
  fine: 'fine',
};

export interface Verdict {
  readonly status: Status;
  /** The finding that decided it, if one did. */
  readonly cause?: Finding;
}

const STATUS_BY_RULE: Readonly<Record<string, Status>> = {
  'short-start-offset': 'wrong-values',
  'short-hold-back': 'wrong-values',
  'held-newest-rows': 'wrong-values',
  'short-realtime-offset': 'wrong-values',
  'window-without-history': 'cannot-be-right',
  'unbounded-history': 'cannot-be-right',
  'whole-frame-statistic': 'cannot-be-right',
  'drifting-bins': 'cannot-be-right',
  'data-dependent-window': 'not-understood',
  'unknown-window': 'not-understood',
  'invalid-frequency': 'not-understood',
  'version-dependent-window': 'not-understood',
  'clock-change-error': 'not-understood',
  'invalid-task-setting': 'not-understood',
  'syntax-error': 'not-understood',
  'needless-hold-back': 'needless-lag',
};

/** A suppression can accept a short offset, but a task that has no number is never `fine`. */
export function verdictOf(task: Task, findings: readonly Finding[]): Verdict {
  const verdicts: Verdict[] = findings.map((cause) => ({ status: statusOf(task, cause), cause }));
  const { startOffset, holdBack } = task.advice.recommended;
  if (startOffset === undefined || holdBack === undefined) {
    const { history, future } = task.analysis.needs;
    const isUnbounded = history.kind === 'unbounded' || future.kind === 'unbounded';
    verdicts.push({ status: isUnbounded ? 'cannot-be-right' : 'not-understood' });
  }
  const worst = STATUSES.find((status) => verdicts.some((verdict) => verdict.status === status));
  const verdict = verdicts.find(({ status }) => status === worst);
  // A warning is worth a mention even on a task that is fine. A hint is not.
  if (verdict !== undefined && worst !== 'fine') return verdict;
  return { status: 'fine', cause: findings.find(({ severity }) => severity !== 'hint') };
}

export function hasRecordedOffsets({ settings }: Task): boolean {
  return settings.startOffset !== undefined || settings.holdBack !== undefined;
}

function statusOf(task: Task, { rule, severity }: Finding): Status {
  const status = STATUS_BY_RULE[rule] ?? 'fine';
  if (status !== 'wrong-values') return status;
  if (severity === 'hint') return 'fine';
  const isRecorded =
    rule === 'short-realtime-offset'
      ? task.settings.realtimeOffset !== undefined || hasRecordedOffsets(task)
      : hasRecordedOffsets(task) || task.advice.singleRow !== undefined;
  return isRecorded ? status : 'no-offsets';
}
