import type { FrequencyProblem } from '../../analysis/result';
import type { Report, Severity, Task } from '../rule';
import { rewriteFixes } from './fixes';

/** A call in a loop or a function is reported once. */
export function reportFrequencies(task: Task, rule: FrequencyProblem['rule'], severity: Severity): Report[] {
  if (task.advice.singleRow === 'none') return [];
  const problems = task.analysis.frequencyProblems.filter((problem) => problem.rule === rule);
  const distinct = new Map(problems.map((problem) => [`${problem.span.start} ${problem.message}`, problem]));
  return [...distinct.values()].map(({ span, message, rewrites }) => ({
    severity,
    message,
    span,
    fixes: () => rewriteFixes(rewrites),
  }));
}
