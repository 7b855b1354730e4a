import { isFiniteNeed, type Needs, type Step } from '../../analysis/result';
import { reaches } from '../reach-words';
import { escaped } from './markdown';

const MAX_EXAMPLES = 3;

/** Answers the question that decides between the two offsets, with a worked example. `subject` is Markdown. */
export function direction(subject: string, needs: Needs, examples = examplesOf(stepsOf(needs))): string[] {
  const answer = `${subject} stamped T ${sideOf(needs)}.`;
  return examples.length === 0 ? [answer] : [answer, `For example, ${examples.join('; and ')}.`];
}

export function examplesOf(steps: readonly Step[]): string[] {
  const examples = new Set(steps.flatMap(({ example }) => example?.() ?? []));
  return [...examples].slice(0, MAX_EXAMPLES).map(escaped);
}

function sideOf({ history, future }: Needs): string {
  if (history.kind === 'unknown' || future.kind === 'unknown') {
    return 'may describe time before or after T: windowlint **cannot tell**';
  }
  if (reaches(history) && reaches(future)) return 'describes time both **before** and **after** T';
  if (reaches(history)) return 'describes time **before** T';
  return reaches(future) ? 'describes time **after** T' : 'describes **T alone**, and no time before or after it';
}

function stepsOf({ history, future }: Needs): Step[] {
  return [history, future].flatMap((need) => (isFiniteNeed(need) ? need.terms.map(({ step }) => step) : []));
}
