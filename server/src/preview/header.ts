import { withBasis } from '../advice/basis';
import { headlineOf, isLongEnough, STATUS_LABELS, STATUSES } from '../advice/status';
import type { CheckedTask } from '../check/check-script';
import { isClean } from '../replay/result';
import type { AuditView, ReplayView, TaskView } from './view';

/**
 * The task's status, as it is everywhere else, unless a replay, an audit or the export's gaps show it to be worse. The header then
 * names its evidence. One export cannot show it to be better.
 */
export function headerOf(
  task: CheckedTask,
  withGaps: CheckedTask | undefined,
  replay: ReplayView,
  audit: AuditView,
): Pick<TaskView, 'status' | 'headline'> {
  const isDisproved = replay.kind === 'done' && !replay.isStale && !isClean(replay.current);
  if (isDisproved && task.status !== 'cannot-be-right') {
    return { status: 'wrong-values', headline: `${STATUS_LABELS['wrong-values']} in the replay` };
  }
  if (audit.kind === 'done' && !audit.isStale && !audit.isClean && task.status !== 'cannot-be-right') {
    return { status: 'wrong-values', headline: `${STATUS_LABELS['wrong-values']} in the audit` };
  }
  if (withGaps && STATUSES.indexOf(withGaps.status) < STATUSES.indexOf(task.status)) {
    return { status: withGaps.status, headline: `${headlineOf(withGaps)}, given the gaps in this export` };
  }
  const trouble = replay.kind === 'done' && !replay.isStale ? replay.trouble : undefined;
  const failsInTrouble = trouble?.spells.some((spell) => !isClean(spell) || spell.failure);
  if (failsInTrouble && isLongEnough(task.status) && task.conditions.every((it) => it === task.unknownMode)) {
    return { status: 'conditional', headline: 'right on healthy data, but not in the trouble that the replay tried' };
  }
  return { status: task.status, headline: withBasis(headlineOf(task), task.basis) };
}
