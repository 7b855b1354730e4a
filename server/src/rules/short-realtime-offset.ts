import { formatDuration } from '../time/duration';
import type { Rule } from './rule';
import { example } from './shared/example';
import { placeOf } from './shared/places';

export const shortRealtimeOffset: Rule = {
  name: 'short-realtime-offset',
  check(task) {
    const { realtimeOffset = 0, maxLateness = 0 } = task.settings;
    if (realtimeOffset >= maxLateness || task.unreadable.has('realtimeOffset')) return [];
    const lead = `Realtime offset of ${formatDuration(maxLateness)} needed: max-lateness says that an event can be that late.`;
    return [
      {
        severity: 'warning',
        message: lead + (realtimeOffset > 0 ? ` Only ${formatDuration(realtimeOffset)} is recorded.` : ''),
        span: placeOf(task, task.table?.entries.has('realtimeOffset') ? 'realtimeOffset' : 'maxLateness'),
        offsets: { realtimeOffset: maxLateness },
      },
    ];
  },
  doc: {
    summary: 'The realtime offset is shorter than the worst lateness that is recorded.',
    level: 'Warning.',
    why: `An event that arrives after a run has read its stretch of time is missing from that run's values, and they are
not written again. This is a matter of delivery, which the script cannot show, so it is checked against
\`max-lateness\`.`,
    cure: 'Set the realtime offset to `max-lateness` or a little more. Its lag adds to that of the hold-back.',
    wrong: example(['max-lateness = "3min"', 'realtime-offset = "1min"'], 'y1 = x1 / x2'),
    right: example(['max-lateness = "3min"', 'realtime-offset = "4min"'], 'y1 = x1 / x2'),
  },
};
