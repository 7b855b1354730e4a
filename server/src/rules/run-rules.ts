import type { Finding, Task } from './rule';

export function runRules(_task: Task): Finding[] {
  return [];
}
