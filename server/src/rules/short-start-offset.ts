import { startOffsetFor } from '../advice/advise';
import { isFiniteNeed } from '../analysis/result';
import { formatDuration } from '../time/duration';
import type { Report, Rule, Task } from './rule';
import {
  type Demand,
  demandsOf,
  explain,
  needed,
  otherSteps,
  recordedInstead,
  shortfallSeverity,
} from './shared/demands';
import { example } from './shared/example';
import { isWaived, recommendedChange } from './shared/offset-changes';

export const shortStartOffset: Rule = {
  name: 'short-start-offset',
  showsOne: true,
  check(task) {
    if (task.unreadable.has('startOffset')) return [];
    const recorded = task.settings.startOffset ?? 0;
    const demands = demandsOf(task, 'history');
    const unmet = demands.filter(({ need }) => recorded < need.least);
    const atRisk = demands.filter(({ need }) => recorded >= need.least && recorded < need.least + leastHoldBack(task));
    return [...unmet.map((demand) => tooShort(task, demand)), ...atRisk.map((demand) => belowTheSum(task, demand))];
  },
  doc: {
    summary: 'The start offset is shorter than the history that the script needs.',
    level:
      'Error. A warning while neither offset is recorded, and where the start offset covers the history but not the hold-back as well.',
    why: `A run starts to read at its window less the start offset. If that is too late, the first values of every run
come from part of their window. They look plausible, and no later run writes them again.

Where a hold-back is needed too, Stream uses the larger of the two, and does not say from which point it looks back.
History plus hold-back is enough in either case.`,
    cure: 'Enter the recommended start offset in Stream, and record it in the block. It costs reads and adds no lag.',
    wrong: example(['start-offset = "1h"'], "y1 = x1.rolling('24h').mean()"),
    right: example(['start-offset = "24h"'], "y1 = x1.rolling('24h').mean()"),
  },
};

function tooShort(task: Task, demand: Demand): Report {
  const because = explain(demand, [[task.advice.recommended.holdBack ?? 0, 'the output hold-back']]);
  return report(task, demand, shortfallSeverity(task), because + recordedInstead(task, 'startOffset'));
}

function belowTheSum(task: Task, demand: Demand): Report {
  const recorded = formatDuration(task.settings.startOffset ?? 0);
  const because = `${recorded} covers the history of ${demand.step.label}, but not the output hold-back as well.`;
  return report(
    task,
    demand,
    'warning',
    `${because} Stream uses the larger of the two, and only their sum is sure to be enough.`,
  );
}

function report(task: Task, demand: Demand, severity: Report['severity'], because: string): Report {
  const startOffset = startOffsetFor(demand.need.duration, task.advice.recommended.holdBack ?? 0);
  return {
    severity,
    message: `${needed(task, 'startOffset', startOffset)}: ${because}`,
    span: demand.step.span,
    related: otherSteps(demand, 'history'),
    offsets: recommendedChange(task, 'startOffset'),
  };
}

function leastHoldBack(task: Task): number {
  const { future } = task.analysis.needs;
  if (!isFiniteNeed(future) || task.advice.recommended.holdBack === undefined) return 0;
  const least = future.least + task.advice.alignmentFuture;
  return isWaived(task, 'holdBack') ? Math.min(least, task.settings.holdBack ?? 0) : least;
}
