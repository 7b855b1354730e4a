import type { Rule } from './rule';
import { example } from './shared/example';
import { reportObstacles } from './shared/obstacles';

export const dataDependentWindow: Rule = {
  name: 'data-dependent-window',
  check: (task) => reportObstacles(task, 'data-dependent-window'),
  doc: {
    summary: 'The data decides how far the script reaches, so no offset can be given yet.',
    level: 'Warning.',
    why: `Twelve rows are an hour on a five-minute grid, and any length at all on irregular rows. A fill with no limit
reaches back over a gap of any length. So does an \`ewm\` of a ratio, for as long as the divisor is 0.`,
    cure: `Tell windowlint what the code cannot: record the mode and \`interval\`, or \`max-gap\`. Or bound the code, with a
window in time or a \`limit\`, which changes the values. Or give your word on the statement's reach, as in \`# windowlint: history=2h\`.

Recipes: [alarm with hysteresis](../recipes.md#alarm-with-hysteresis), [time in a state](../recipes.md#time-in-a-state),
[flat line](../recipes.md#flat-line), [smoothed ratio](../recipes.md#smoothed-ratio). If no cap will do,
[store increments and total them downstream](../recipes.md#totals-that-never-reset).`,
    wrong: example(['start-offset = "1h"'], 'y1 = x1.rolling(12).mean()'),
    right: example(['mode = "interval"', 'interval = "5min"', 'start-offset = "1h"'], 'y1 = x1.rolling(12).mean()'),
  },
};
