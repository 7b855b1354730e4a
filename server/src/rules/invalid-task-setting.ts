import { positionsIn } from '../text/lines';
import type { Report, Rule, Task } from './rule';
import { example } from './shared/example';
import { blankSettingFix, correctionFix } from './shared/fixes';
import { placeOf, placeOfTask, sourceOf } from './shared/places';

export const invalidTaskSetting: Rule = {
  name: 'invalid-task-setting',
  cannotBeSuppressed: true,
  check(task) {
    const own = [...task.problems, ...task.directives.problems].map((problem): Report => ({
      severity: 'error',
      message: problem.message,
      span: problem.span,
      fixes: () => [correctionFix(problem)],
    }));
    return [...own, ...folderProblems(task), ...incompleteMode(task)];
  },
  doc: {
    summary: 'The settings or a `# windowlint:` comment cannot be read, or describe a task that Stream would not run.',
    level: 'Error.',
    why: `This covers bad TOML, an unknown key, a bad value, Keys mode with no key, Interval mode with no interval, and
a Function other than Interpolated or Discrete on a task with a calculation. A fault in the folder's \`pyproject.toml\`
is reported on each script that it applies to.

No offset is recommended while a setting that it depends on cannot be read.`,
    cure: 'Correct the setting. [Settings](../settings.md) lists every key and its values.',
    wrong: example(['holdback = "1h"'], "y1 = x1.resample('1h').mean()"),
    right: example(['hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
  },
};

function folderProblems(task: Task): Report[] {
  const { defaults } = task;
  if (!defaults?.problems.length) return [];
  const positionOf = positionsIn(defaults.text);
  return defaults.problems.map(({ span, message }) => ({
    severity: 'error',
    message: `In ${defaults.path}, line ${positionOf(span.start).line}: ${message}`,
    span: task.block?.opener ?? placeOfTask(task),
  }));
}

function incompleteMode(task: Task): Report[] {
  const { mode, interval, keys = [] } = task.settings;
  const missing = (field: 'interval' | 'keys', message: string, title: string): Report[] => {
    if (task.unreadable.has(field)) return [];
    const fixes = () => [blankSettingFix(task, title, field)];
    return [{ severity: 'error', message: message + sourceOf(task, 'mode'), span: placeOf(task, 'mode'), fixes }];
  };
  if (mode === 'interval' && interval === undefined) {
    return missing(
      'interval',
      'Interval mode needs an interval, such as interval = "5min".',
      "Record the task's interval",
    );
  }
  if (mode === 'keys' && keys.length === 0) {
    return missing(
      'keys',
      'Keys mode needs at least one key channel, such as keys = ["x1"].',
      'Record the key channel',
    );
  }
  return [];
}
