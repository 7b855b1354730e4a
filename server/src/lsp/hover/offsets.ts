import { WHY_SINGLE_ROW } from '../../advice/advise';
import { isFiniteNeed } from '../../analysis/result';
import type { CheckedTask } from '../../check/check-script';
import type { OffsetField, OffsetSummary } from '../../protocol';
import { formatDuration } from '../../time/duration';
import type { TaskDocument } from '../open-scripts';
import { offsetsOf } from '../summary';
import { code } from './markdown';

/** The two values to enter in Stream, and the lag that they bring. */
export function offsetsToEnter(script: TaskDocument): string[] {
  const { task } = script;
  const values = offsetsOf(script).map((offset) => `- ${valueInWords(task, offset)}`);
  const { singleRow } = task.advice;
  const ignored = singleRow ? [`${WHY_SINGLE_ROW[singleRow]} Stream ignores the hold-back.`] : [];
  return [`Enter on Stream's Time Alignment tab:\n${values.join('\n')}`, ...ignored, ...lagInWords(task)];
}

function valueInWords(task: CheckedTask, { field, label, answer, recommended, recorded }: OffsetSummary): string {
  if (recommended === undefined) return `${label}: **${answer}**`;
  const differs = recorded !== undefined && recorded !== recommended;
  return `${label} **${recommended}**${working(task, field)}${differs ? ` (${recorded} is recorded)` : ''}`;
}

/** Only where the offset is more than its side's reach. */
function working({ advice, analysis }: CheckedTask, field: OffsetField): string {
  const { history, future } = analysis.needs;
  const { startOffset, holdBack } = advice.recommended;
  if (field === 'startOffset' && startOffset && holdBack && isFiniteNeed(history)) {
    return ` = ${formatDuration(history.duration)} of history + ${formatDuration(holdBack)} of hold-back`;
  }
  if (field === 'holdBack' && advice.alignmentFuture > 0 && isFiniteNeed(future)) {
    const own = future.duration > 0 ? `${formatDuration(future.duration)} of future + ` : '';
    return ` = ${own}${formatDuration(advice.alignmentFuture)} of ${code('max-gap')}, to wait for an Interpolated channel's next event`;
  }
  return '';
}

function lagInWords({ advice: { lag, recommended } }: CheckedTask): string[] {
  const { holdBack } = recommended;
  if (lag.recommended === undefined || holdBack === undefined) {
    return lag.recorded > 0 ? [`As recorded, the newest value is ${formatDuration(lag.recorded)} behind now.`] : [];
  }
  const parts = `realtime offset ${formatDuration(lag.recommended - holdBack)} + hold-back ${formatDuration(holdBack)}`;
  const behind = lag.recommended === 0 ? '**not lag** behind' : `be **${formatDuration(lag.recommended)}** behind`;
  return [`The newest value will ${behind} now: ${parts}.`];
}
