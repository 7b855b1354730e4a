import { formatDuration } from '../time/duration';
import type { Rule } from './rule';
import { demandsOf } from './shared/demands';
import { example } from './shared/example';
import { futureRewrites } from './shared/fixes';

export const twoSidedWindow: Rule = {
  name: 'two-sided-window',
  check(task) {
    const { startOffset, holdBack } = task.advice.recommended;
    if (!startOffset || !holdBack) return [];
    const [history] = demandsOf(task, 'history');
    const [future] = demandsOf(task, 'future');
    if (history === undefined) return [];

    const offsets = `Start offset of ${formatDuration(startOffset)} and output hold-back of ${formatDuration(holdBack)}`;
    const sides = `${formatDuration(history.need.duration)} before their stamp and ${formatDuration(holdBack)} after it`;
    const stream = 'With both set Stream shows a hint and uses the larger, so the start offset is their sum.';
    const isElsewhere = future !== undefined && future.step.span.start !== history.step.span.start;
    return [
      {
        severity: 'hint',
        message: `${offsets} are both needed: values depend on ${sides}. ${stream}`,
        span: (future ?? history).step.span,
        related: isElsewhere ? [{ span: history.step.span, message: `${history.step.label} needs history.` }] : [],
        fixes: () => futureRewrites(future?.need.terms ?? []),
      },
    ];
  },
  doc: {
    summary: 'The script needs both history and future, so both offsets must be set.',
    level: 'Hint.',
    why: `Stream expects one of the two offsets, and shows a hint when it finds both. It then uses the larger. Yet a
centred window needs both, as does a difference that is then resampled.

The recommended start offset is history plus hold-back. That is enough whether Stream looks back from the last written
stamp or from the end of the last window.`,
    cure: `Set both offsets as recommended. Or rewrite the script to look only backward, which is right however Stream
combines the two, but changes stamps or values.`,
    wrong: example(['start-offset = "2h"', 'hold-back = "1h"'], "y1 = x1.rolling('2h', center=True).mean()"),
    right: example(['start-offset = "2h"'], "y1 = x1.rolling('2h').mean()"),
  },
};
