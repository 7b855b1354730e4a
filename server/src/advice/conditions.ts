// The kinds of trouble in which a task's offsets do not hold: the script's own, and the one that alignment brings.
import type { Condition } from '../analysis/result';
import type { Task } from '../rules/rule';
import { hasNumbers, isReachInDoubt, WHY_SINGLE_ROW } from './advise';

const MAX_NAMED = 3;

export function scriptConditions({ analysis, advice, unreadable }: Task): readonly Condition[] {
  // A script that is given one row at a time has no window to fall short.
  if (advice.singleRow !== undefined || isReachInDoubt(unreadable)) return [];
  // A max-gap that cannot be read has its own finding.
  return analysis.conditions.filter(({ settings }) => !(settings?.includes('max-gap') && unreadable.has('maxGap')));
}

/** Without `max-gap`, no hold-back is known to outlast the wait for a channel's next event. */
export function interpolatedCondition(task: Task): Condition | undefined {
  const { advice, settings, unreadable } = task;
  const [first, second] = advice.interpolated;
  const isInDoubt = (['maxGap', 'functions', 'keys'] as const).some((field) => unreadable.has(field));
  if (first === undefined || settings.maxGap !== undefined || isInDoubt) return undefined;

  const held = `${areInterpolated(task)}, so until then Stream repeats the last reading, and the run writes values that a backfill would not.`;
  const cause = {
    kind: 'interpolated',
    span: first.span,
    unless: `a run ends before ${second ? 'a channel' : first.name}'s next event`,
    reason: held,
  } as const;
  if (advice.singleRow !== undefined) {
    return {
      ...cause,
      advice: `${WHY_SINGLE_ROW[advice.singleRow]} It takes no hold-back, so set the Function to Discrete.`,
    };
  }
  return {
    ...cause,
    advice: 'Record max-gap to include that wait in the output hold-back, or set the Function to Discrete.',
    settings: ['max-gap'],
  };
}

export function conditionMessage(task: Task, { unless, reason, advice }: Condition): string {
  const lead = hasNumbers(task.advice) ? 'The recommended offsets are right unless' : 'Values can also go wrong if';
  return `${lead} ${unless}. ${reason} ${advice}`;
}

export function areInterpolated(task: Task): string {
  return `${interpolatedNames(task)} ${task.advice.interpolated.length === 1 ? 'is' : 'are'} Interpolated`;
}

export function interpolatedNames({ advice }: Task): string {
  const names = advice.interpolated.map(({ name }) => name);
  const last = names.length > MAX_NAMED ? `${names.splice(MAX_NAMED - 1).length} more` : names.pop();
  return names.length === 0 ? `${last}` : `${names.join(', ')} and ${last}`;
}
