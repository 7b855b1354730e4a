import type { Rule } from './rule';
import { example } from './shared/example';
import { reportFrequencies } from './shared/frequencies';

const LOCAL = "local = x1.tz_localize('UTC').tz_convert('Europe/Berlin')";

export const clockChangeError: Rule = {
  name: 'clock-change-error',
  check: (task) => reportFrequencies(task, 'clock-change-error', 'warning'),
  doc: {
    summary:
      'Rounding or resampling local timestamps, or giving timestamps a zone, raises an error on the night that the clocks change.',
    level: 'Warning.',
    why: `In Berlin, 02:00 is skipped in March and happens twice in October. \`floor\`, \`ceil\`, \`round\` and \`normalize\`
raise an error when they land on such a time, and so does \`tz_localize\`. The task works for months, and then each run that reads that night fails.
\`resample\` does the same where the clocks change at midnight, as in Chile, Cuba and Egypt.`,
    cure: `Say which time is meant, with \`ambiguous=True, nonexistent='shift_forward'\`. For bins of an hour or less, round in
UTC instead, which keeps the two hours apart. The message gives the code.

Before pandas 2.2, \`shift_forward\` goes an hour too far in the UK, Ireland and Portugal. A bin that starts in the skipped
hour is then stamped an hour late, and needs 1h of history. Bins that start at midnight or on an even hour in London are not affected.

Recipes: [local day](../recipes.md#local-day), [shift mean](../recipes.md#shift-mean).`,
    wrong: example(['hold-back = "3h"'], LOCAL, "y1 = local.groupby(local.index.floor('2h')).sum()"),
    right: example(
      ['hold-back = "3h"'],
      LOCAL,
      "y1 = local.groupby(local.index.floor('2h', ambiguous=True, nonexistent='shift_forward')).sum()",
    ),
  },
};
