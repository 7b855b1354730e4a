import type { Rule } from './rule';
import { example } from './shared/example';
import { settingFix } from './shared/fixes';
import { reportFrequencies } from './shared/frequencies';

export const versionDependentWindow: Rule = {
  name: 'version-dependent-window',
  check(task) {
    if (task.unreadable.has('pandas')) return [];
    const versions = task.settings.pandas === undefined ? ([2, 3] as const) : [];
    return reportFrequencies(task, 'version-dependent-window', 'warning').map((report) => ({
      ...report,
      fixes: () => [
        ...(report.fixes?.() ?? []),
        ...versions.map((pandas) => settingFix(task, `Record that Stream runs pandas ${pandas}`, { pandas })),
      ],
    }));
  },
  doc: {
    summary: 'pandas 2 and pandas 3 treat this window differently.',
    level: 'Warning.',
    why: `pandas 3 raises an error on \`H\`, \`T\`, \`S\` and \`M\`, which pandas 2 takes. \`'5m'\` is five months to pandas 2.
\`resample('D', offset='6h')\` starts each day at 06:00 on pandas 2 and at midnight on pandas 3.`,
    cure: 'Use a spelling that means the same to both, or record the version that Stream runs, as in `pandas = 2`.',
    wrong: example(['hold-back = "1h"'], "y1 = x1.resample('1H').mean()"),
    right: example(['hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
  },
};
