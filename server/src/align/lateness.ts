import { DAY, HOUR, MINUTE, SECOND } from '../time/units';

const ROUND_STEPS = [DAY, HOUR, 15 * MINUTE, 5 * MINUTE, MINUTE, 15 * SECOND, 5 * SECOND];

/** A round figure a little above the worst lateness seen. */
export function suggestRealtimeOffset(worstLateness: number): number {
  const step = ROUND_STEPS.find((length) => length <= worstLateness / 3) ?? SECOND;
  return Math.ceil((worstLateness + worstLateness / 10) / step) * step;
}
