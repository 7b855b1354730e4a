import { conditionMessage, scriptConditions } from '../advice/conditions';
import { leftOutConditions, measuredOnOtherRows } from '../advice/measured';
import type { Condition } from '../analysis/result';
import type { Fix, Report, Rule, Task } from './rule';
import { reportCondition, reportLeftOut } from './shared/conditions';
import { example } from './shared/example';
import { settingFix } from './shared/fixes';

const TASK = ['mode = "interval"', 'interval = "1min"', 'functions = { x1 = "discrete" }', 'start-offset = "35min"'];

export const conditionalOffsets: Rule = {
  name: 'conditional-offsets',
  check: (task) => [
    ...scriptConditions(task).map((condition) => reportCondition(task, conditionalOffsets.name, condition)),
    ...leftOutConditions(task).map((condition) => reportLeftOut(task, condition)),
    ...measuredOnOtherRows(task).map((condition) => reportOtherRows(task, condition)),
  ],
  doc: {
    summary: 'The offsets are right on healthy data, and too short in some kind of trouble, such as an outage.',
    level: `Warning. A hint where the trouble only decides whether a value that means nothing is written, such as the sum of
no readings, or which way a value tips when it lies just on a limit. Also a hint where you [measured](../measuring.md) it and chose not to cover it, or measured with no mode recorded.`,
    why: `Some scripts look further back when the plant misbehaves. The logarithm of 0 is not a number, so while a pump is
off, \`ewm\` keeps repeating its last value. A run that starts during the stop never saw that value, and writes something else.

| Kind | The offsets hold unless | Example |
| --- | --- | --- |
| \`outage\` | a bin has no reading | \`resample('1h').sum().rolling('3h')\` on irregular rows |
| \`zero\`, \`negative\` | a reading stays at or below 0 | \`np.log(x1).ewm(…)\`, a smoothed ratio |
| \`stuck\` | a reading stays the same | A ratio of two smoothed values |
| \`burst\` | readings bunch up | \`ewm(times=…)\` on irregular rows |
| \`other\` | something that the message names | An \`except\` that the data can trigger; a window that was measured in another mode, or with none recorded |

You can still enter and record the recommended offsets. The task's status is then "right unless …", and not "fine".`,
    cure: `Rule the trouble out, as the message says: record \`max-gap\`, or change the script with \`clip\` or \`min_count=1\`.
A change to the script changes the values that it writes during the trouble.

If it never happens at your plant, say so with an \`ignore\` comment. The status then rests on your word, and its
[basis](../command-line.md#status-and-basis) is "waived". A [replay](../replay.md) on your own export shows whether it has happened.

Recipes: [smoothed ratio](../recipes.md#smoothed-ratio) for a pump that stops, and
[time-weighted mean](../recipes.md#time-weighted-mean) for a sensor that goes quiet.`,
    wrong: example(TASK, 'import numpy as np', '', 'y1 = np.log(x1).ewm(span=10).mean()'),
    right: example(TASK, 'import numpy as np', '', 'y1 = np.log(x1.clip(lower=0.001)).ewm(span=10).mean()'),
  },
};

function reportOtherRows(task: Task, condition: Condition): Report {
  const report = { message: conditionMessage(task, condition), span: condition.span, condition };
  if (task.settings.mode !== undefined) return { ...report, severity: 'warning', isMeasurable: true };
  const fixes = (): (Fix | undefined)[] => [
    settingFix(task, 'Record that the task runs in Merge Union mode', { mode: 'merge-union' }),
  ];
  return { ...report, severity: 'hint', fixes };
}
