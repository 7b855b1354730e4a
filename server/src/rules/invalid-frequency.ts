import type { Rule } from './rule';
import { example } from './shared/example';
import { reportFrequencies } from './shared/frequencies';

export const invalidFrequency: Rule = {
  name: 'invalid-frequency',
  check: (task) => reportFrequencies(task, 'invalid-frequency', 'error'),
  doc: {
    summary: 'pandas would raise an error on this frequency.',
    level: 'Error.',
    why: 'Every run of the task would fail. pandas takes fewer spellings than the settings block does.',
    cure: 'Use one of the spellings that every version takes, such as `30s`, `5min`, `1h` or `1D`. A month is `MS` in `resample` and `M` in `to_period`. `rolling` and `floor` take no months or weeks.',
    wrong: example(['hold-back = "1h"'], "y1 = x1.resample('1 hour').mean()"),
    right: example(['hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
  },
};
