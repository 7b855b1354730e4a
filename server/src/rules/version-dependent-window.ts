import type { Rule } from './rule';
import { example } from './shared/example';
import { settingFix } from './shared/fixes';
import { reportFrequencies } from './shared/frequencies';

const RELEASES = ['1.5', '2', '3'] as const;

export const versionDependentWindow: Rule = {
  name: 'version-dependent-window',
  check(task) {
    if (task.unreadable.has('pandas')) return [];
    const versions = task.settings.pandas === undefined ? RELEASES : [];
    return reportFrequencies(task, 'version-dependent-window', 'warning').map((report) => ({
      ...report,
      fixes: () => [
        ...(report.fixes?.() ?? []),
        ...versions.map((pandas) => settingFix(task, `Record that Stream runs pandas ${pandas}`, { pandas })),
      ],
    }));
  },
  doc: {
    summary: 'Versions of pandas treat this window differently.',
    level: 'Warning.',
    why: `pandas 3 raises an error on \`H\`, \`T\`, \`S\` and \`M\`, which earlier versions take. \`ME\` raises before pandas 2.2.
\`'5m'\` is five months before pandas 3.

\`resample('D', offset='6h')\` starts each day at 06:00 before pandas 3. pandas 3 ignores the offset and starts at midnight,
so that warning stays when the version is recorded as 3.`,
    cure: `Write what the message gives, which means the same to every version. Or record the version that Stream runs, as in
\`pandas = "2.2"\`. \`print(pd.__version__)\` in a task shows it.

For a day that does not start at midnight, use the [local day](../recipes.md#local-day) recipe.`,
    wrong: example(['hold-back = "1h"'], "y1 = x1.resample('1H').mean()"),
    right: example(['hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
  },
};
