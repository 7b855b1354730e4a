// The stretches to recompute. Someone has to enter each by hand, so they are merged into a few.
import type { TimeWindow } from '../align/channel';
import { Verdict } from '../replay/result';
import { DAY } from '../time/units';
import type { AuditedSeries, RecomputeRange } from './result';

const MOST_RANGES = 8;
/** A shorter stretch of right values is not worth skipping. */
const SHORTEST_BREAK = DAY;

/** Where the runs' times are a guess, so is which values they spoilt, and any fault calls for the whole period. */
export function rangesToRecompute(
  all: readonly Pick<AuditedSeries, 'times' | 'verdicts'>[],
  period: TimeWindow,
  areTimesGuessed: boolean,
): RecomputeRange[] {
  const faults: RecomputeRange[] = [];
  for (const { times, verdicts } of all) {
    verdicts.forEach((verdict, index) => {
      if (verdict === Verdict.right) return;
      // A value stands until the next one.
      faults.push({ from: times[index]!, to: times[index + 1] ?? period.to, faults: 1 });
    });
  }
  if (areTimesGuessed && faults.length > 0) return [{ ...period, faults: faults.length }];

  const ranges = joined(
    faults.sort((a, b) => a.from - b.from),
    SHORTEST_BREAK - 1,
  );
  const breaks = ranges.slice(1).map(({ from }, before) => from - ranges[before]!.to);
  return joined(ranges, breaks.sort((a, b) => b - a)[MOST_RANGES - 1] ?? 0);
}

function joined(ranges: readonly RecomputeRange[], longestBreak: number): RecomputeRange[] {
  const result: RecomputeRange[] = [];
  for (const range of ranges) {
    const last = result.at(-1);
    if (!last || range.from - last.to > longestBreak) result.push(range);
    else result.splice(-1, 1, { from: last.from, to: Math.max(last.to, range.to), faults: last.faults + range.faults });
  }
  return result;
}
