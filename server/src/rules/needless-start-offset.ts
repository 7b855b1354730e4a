import { formatDuration } from '../time/duration';
import type { Rule } from './rule';
import { example } from './shared/example';
import { recommendedChange } from './shared/offset-changes';
import { placeOf, sourceOf } from './shared/places';

export const needlessStartOffset: Rule = {
  name: 'needless-start-offset',
  check(task) {
    const { startOffset, holdBack } = task.settings;
    if (!startOffset || task.advice.recommended.startOffset !== 0) return [];
    const lead = `Start offset of ${formatDuration(startOffset)} buys only extra reads: the script needs no history.`;
    const both = holdBack ? ' With an output hold-back set too, Stream uses the larger of the two.' : '';
    return [
      {
        severity: 'hint',
        message: lead + both + sourceOf(task, 'startOffset'),
        span: placeOf(task, 'startOffset'),
        offsets: recommendedChange(task, 'startOffset'),
      },
    ];
  },
  doc: {
    summary: 'A start offset is recorded, but the script needs no history.',
    level: 'Hint.',
    why: `Every run reads rows that no written value depends on. No value is harmed. If a hold-back is set too, Stream
uses the larger of the two.`,
    cure: 'Remove the start offset.',
    wrong: example(['start-offset = "1h"', 'hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
    right: example(['hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
  },
};
