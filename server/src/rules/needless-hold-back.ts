import { formatDuration } from '../time/duration';
import type { Rule, Task } from './rule';
import { example } from './shared/example';
import { recommendedChange } from './shared/offset-changes';
import { placeOf, sourceOf } from './shared/places';

export const needlessHoldBack: Rule = {
  name: 'needless-hold-back',
  check(task) {
    const recorded = task.settings.holdBack ?? 0;
    const { holdBack } = task.advice.recommended;
    if (task.advice.singleRow !== undefined || holdBack === undefined || recorded <= holdBack) return [];

    const lead = `Output hold-back of ${formatDuration(recorded)}`;
    // Until max-gap says how long the wait is, the hold-back may be what makes the values right.
    const isSurelyIdle = holdBack === 0 && task.advice.withoutGap.length === 0;
    const message =
      holdBack === 0
        ? `${lead} is not needed${isSurelyIdle ? '' : ' by the script'}, and makes the values late: none depends on time after its timestamp.`
        : `${lead} is ${formatDuration(recorded - holdBack)} more than needed: ${formatDuration(holdBack)} is enough.`;
    return [
      {
        severity: isSurelyIdle ? 'warning' : 'hint',
        message: message + otherPurpose(task) + sourceOf(task, 'holdBack'),
        span: placeOf(task, 'holdBack'),
        offsets: recommendedChange(task, 'holdBack'),
      },
    ];
  },
  doc: {
    summary: 'The output hold-back delays values that are already final.',
    level:
      'Warning if the script needs no future at all. A hint if it needs less, or if an input is Interpolated and has no `max-gap`.',
    why: `A value that depends only on the time up to its timestamp is final as soon as it can be computed. Holding it back
makes it late and no more right. A hold-back also gives a script none of the history that it may need.`,
    cure: `Remove or shorten the hold-back. If it is there to wait for an Interpolated channel's next event, record
\`max-gap\`. If it is there for late data, use the realtime offset.`,
    wrong: example(['start-offset = "1h"', 'hold-back = "1h"'], "y1 = x1.rolling('1h').mean()"),
    right: example(['start-offset = "1h"'], "y1 = x1.rolling('1h').mean()"),
  },
};

function otherPurpose({ advice, settings }: Task): string {
  const missing = settings.mode === undefined ? 'the mode' : advice.withoutGap.length > 0 && 'max-gap';
  return missing ? ` If it waits for an Interpolated channel's next event, record ${missing}.` : '';
}
