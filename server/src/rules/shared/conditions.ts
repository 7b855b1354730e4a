import { conditionMessage } from '../../advice/conditions';
import type { Condition } from '../../analysis/result';
import type { Fix, Report, Task } from '../rule';
import { neverHappensFix, settingFixes } from './fixes';
import { conditionRewrites } from './rewrites';

export function reportCondition(task: Task, rule: string, condition: Condition, cure?: () => Fix | undefined): Report {
  const { kind, span, isHarmless, settings } = condition;
  return {
    severity: isHarmless || kind === 'interpolated' ? 'hint' : 'warning',
    message: conditionMessage(task, condition),
    span,
    condition,
    fixes: () => [
      ...conditionRewrites(task, condition),
      ...settingFixes(task, settings),
      cure?.(),
      neverHappensFix(task, rule, condition),
    ],
  };
}
