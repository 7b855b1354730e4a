// The kinds of trouble in which a task's offsets do not hold: the script's own, and the one that alignment brings.
import { type Condition, isFiniteNeed, namesOf, type NameUse, SIDES } from '../analysis/result';
import type { Task } from '../rules/rule';
import { hasNumbers, isReachInDoubt, WHY_SINGLE_ROW } from './advise';

const MAX_NAMED = 3;

export const HOW_TO_MEASURE =
  'To measure it on your own data, use the quick fix in VS Code, or `windowlint replay SCRIPT --data EXPORT --measure`.';

/** It stands in place of a line number. */
export const NO_MODE = 'none is recorded';

export function scriptConditions({ analysis, advice, unreadable }: Task): readonly Condition[] {
  // A script that is given one row at a time has no window to fall short.
  if (advice.singleRow !== undefined || isReachInDoubt(unreadable)) return [];
  // A max-gap that cannot be read has its own finding.
  return analysis.conditions.filter(({ settings }) => !(settings?.includes('max-gap') && unreadable.has('maxGap')));
}

/** Without `max-gap`, no hold-back is known to outlast the wait for a channel's next event. */
export function interpolatedCondition(task: Task): Condition | undefined {
  const { advice, unreadable } = task;
  const [first, second] = advice.withoutGap;
  const isInDoubt = (['maxGap', 'functions', 'keys'] as const).some((field) => unreadable.has(field));
  if (first === undefined || isInDoubt) return undefined;

  const held = `${areInterpolated(task, advice.withoutGap)}, so Stream repeats the last reading until the next one comes, and the run writes values that a backfill would not.`;
  const cause = {
    kind: 'interpolated',
    span: first.span,
    unless: `a run ends between two readings of ${second ? 'an input' : first.name}`,
    reason: held,
  } as const;
  if (advice.singleRow !== undefined) {
    return {
      advice: `${WHY_SINGLE_ROW[advice.singleRow]} It takes no hold-back, so set the Function to Discrete.`,
      ...cause,
    };
  }
  return {
    advice: `Record max-gap${advice.slowest ? ` for ${listed(advice.withoutGap)}` : ''} to include that wait in the output hold-back, or set the Function to Discrete.`,
    settings: ['max-gap'],
    ...cause,
  };
}

/**
 * With no mode, the offsets are those of Merge Union and Merge Align. It has no finding, since nothing in the script is
 * amiss and one line can record the mode of a whole folder.
 */
export function unknownModeCondition({ settings, analysis, advice }: Task): Condition | undefined {
  const [input] = advice.inputs;
  if (settings.mode !== undefined || !input) return undefined;
  const hasWindow = SIDES.map((side) => analysis.needs[side]).some((need) => isFiniteNeed(need) && need.duration > 0);
  const snapshot = hasWindow ? ' In Snapshot mode, the script gets only one row.' : '';
  return {
    kind: 'interpolated',
    span: input.span,
    unless: `the mode is ${hasWindow ? 'Interval, Keys or Snapshot' : 'Interval or Keys'}`,
    reason: `No mode is recorded. In Interval or Keys mode, the newest values of an Interpolated input are wrong until its next reading comes.${snapshot}`,
    advice: "Record the mode that is on the task's Time Alignment tab in Stream.",
  };
}

export function conditionMessage(task: Task, condition: Condition): string {
  const { unless, reason, advice } = condition;
  const lead = hasNumbers(task.advice) ? 'The recommended offsets are right unless' : 'Values can also go wrong if';
  return `${lead} ${unless}. ${reason} ${advice}${isWorthMeasuring(condition) ? ` ${HOW_TO_MEASURE}` : ''}`;
}

export function isWorthMeasuring({ isHarmless, settings = [] }: Condition): boolean {
  return !isHarmless && settings.includes('max-gap');
}

/** Interpolated is only the default, and the author may not know that there is a Function to record. */
export function areInterpolated({ settings }: Task, inputs: readonly NameUse[]): string {
  const are = `${listed(inputs)} ${inputs.length === 1 ? 'is' : 'are'}`;
  const isRecorded = inputs.every(({ name }) => settings.functions?.has(name));
  return isRecorded ? `${are} Interpolated` : `${are} taken to be Interpolated (no Function is recorded)`;
}

export function interpolatedNames({ advice }: Task): string {
  return listed(advice.interpolated);
}

function listed(inputs: readonly NameUse[]): string {
  const names = namesOf(inputs);
  const last = names.length > MAX_NAMED ? `${names.splice(MAX_NAMED - 1).length} other inputs` : names.pop();
  return names.length === 0 ? `${last}` : `${names.join(', ')} and ${last}`;
}
