// A true value is only as good as its readings. Across an outage, alignment holds or interpolates them.
import { pairs } from 'd3-array';
import { countBefore, indexAtOrBefore } from '../align/channel';
import type { Simulation } from '../replay/simulation';
import type { Sides } from './period';
import type { AuditedSeries, Outage } from './result';

/** An outage is this many times as long as the gap that most of a tag's gaps do not pass. */
const OUTAGE = { timesUsual: 5, shareUsual: 0.9 };

/** Oldest first. A tag that stops before the others do is out until the export ends. */
export function findOutages({ task, feed }: Simulation, maxGap = Infinity): Outage[] {
  const outages = feed.channels.flatMap(({ name, times }) => {
    const gaps = times.subarray(1).map((time, event) => time - times[event]!);
    const usual = gaps.sort()[Math.floor(OUTAGE.shareUsual * (gaps.length - 1))] ?? Infinity;
    const longest = Math.min(maxGap, OUTAGE.timesUsual * usual);
    const tag = task.settings.channels?.get(name) ?? name;
    const afterLast = feed.extent.to - 1;
    return pairs([...times, afterLast], (from, to) => (to - from > longest ? { tag, from, to } : undefined));
  });
  return outages.filter((outage) => outage !== undefined).sort((a, b) => a.from - b.from);
}

export function markOutages(
  { times, truth }: Pick<AuditedSeries, 'times' | 'truth'>,
  outages: readonly Outage[],
  { history, future }: Sides,
): Uint8Array {
  const marks = new Uint8Array(times.length);
  let done = 0;
  for (const { from, to } of outages) {
    const end = countBefore(times, to + history);
    for (let index = Math.max(done, indexAtOrBefore(times, from - future) + 1); index < end; index++) {
      marks[index] = Number(!Number.isNaN(truth[index]));
    }
    done = Math.max(done, end);
  }
  return marks;
}
