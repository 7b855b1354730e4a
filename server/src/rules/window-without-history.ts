import { WHY_SINGLE_ROW } from '../advice/advise';
import { isFiniteNeed, type Need } from '../analysis/result';
import type { Span } from '../text/span';
import type { Rule } from './rule';
import { example } from './shared/example';
import { settingFix } from './shared/fixes';
import { obstaclesOf } from './shared/obstacles';

const CURES = {
  snapshot: 'Choose a mode that reads history, such as Interval.',
  'per-row': 'Make it a Timeseries Dataframe calculation.',
};

export const windowWithoutHistory: Rule = {
  name: 'window-without-history',
  check(task) {
    const { singleRow } = task.advice;
    if (singleRow === undefined || singleRow === 'none') return [];

    const causes = new Map<number, { span: Span; cause: string }>();
    for (const { obstacle } of obstaclesOf(task, ({ kind }) => kind !== 'unknown')) {
      causes.set(obstacle.span.start, { span: obstacle.span, cause: obstacle.reason });
    }
    for (const { step, own, reachesOutput } of task.analysis.windows()) {
      if (!reachesOutput || !(hasReach(own.history) || hasReach(own.future))) continue;
      causes.set(step.span.start, { span: step.span, cause: `${step.label} needs other rows.` });
    }
    const title = 'Record a Timeseries Dataframe calculation (do the same in Stream)';
    return [...causes.values()].map(({ span, cause }) => ({
      severity: 'error',
      message: `${cause} ${WHY_SINGLE_ROW[singleRow]} No offset can help. ${CURES[singleRow]}`,
      span,
      fixes: () => (singleRow === 'per-row' ? [settingFix(task, title, { calculation: 'dataframe' })] : []),
    }));
  },
  doc: {
    summary: 'The script has a window, but the task gives it one row at a time.',
    level: 'Error.',
    why: `Snapshot mode reads only each channel's latest value, and a per-row calculation receives plain numbers. A
window over one row returns that row, or nothing, or fails. No offset changes that.`,
    cure: 'Use a Timeseries Dataframe calculation, in any mode but Snapshot.',
    wrong: example(['mode = "snapshot"'], "y1 = x1.rolling('1h').mean()"),
    right: example(['mode = "merge-union"', 'start-offset = "1h"'], "y1 = x1.rolling('1h').mean()"),
  },
};

function hasReach(need: Need): boolean {
  return isFiniteNeed(need) ? need.duration > 0 : need.kind !== 'unknown';
}
