// Made-up channels for a script with no export. They are irregular, so that the five modes differ.
// A replay makes its own, in replay/data/.
import type { Channel, TimeWindow } from '../align/channel';
import type { Needs } from '../analysis/result';
import { lengthOf } from '../replay/task/window-size';
import { DAY, HOUR, MINUTE, SECOND } from '../time/units';

/** A fast, a middling and a slow channel: the ticks at which each reports, in a cycle of 24. */
const RHYTHMS = [
  { ticks: [1, 3, 5, 8, 10, 13, 15, 17, 20, 22], level: 58, swing: 8 },
  { ticks: [2, 9, 14, 21], level: 7.8, swing: 0.9 },
  { ticks: [6, 16, 23], level: 128, swing: 12 },
] as const;
const CYCLE_TICKS = 24;
const TICKS_PER_INTERVAL = 4;
const MAX_CYCLES = 5000;
const WINDOWS_SHOWN = 4;
const START = Date.UTC(2026, 2, 17, 8);

const ROUND_INTERVALS = [
  10,
  100,
  ...[1, 5, 10, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 6, 12].map((count) => count * HOUR),
  DAY,
];

export interface SampleShape {
  readonly interval: number;
  readonly cycles: number;
}

/** Long enough for several of the script's windows, and fine enough for a window to hold about ten rows. */
export function sampleShape(needs: Needs, recordedInterval: number | undefined): SampleShape {
  const window = lengthOf(needs);
  const interval = recordedInterval ?? (window > 0 ? roundInterval(window / 10) : TICKS_PER_INTERVAL * MINUTE);
  const cycles = Math.ceil((WINDOWS_SHOWN * window) / (CYCLE_TICKS * tickOf(interval)));
  return { interval, cycles: Math.min(MAX_CYCLES, Math.max(1, cycles)) };
}

/** The longest round interval that is no longer than `duration`. */
export function roundInterval(duration: number): number {
  return ROUND_INTERVALS.findLast((interval) => interval <= duration) ?? 1;
}

export function makeSample(
  inputs: readonly string[],
  { interval, cycles }: SampleShape,
): { channels: Channel[]; window: TimeWindow } {
  const tick = tickOf(interval);
  const from = Math.floor(START / interval) * interval;
  const channels = inputs.map((name, position): Channel => {
    const { ticks, level, swing } = RHYTHMS[position % RHYTHMS.length]!;
    const delay = Math.floor(position / RHYTHMS.length) % CYCLE_TICKS;
    const all = Array.from({ length: cycles + 2 }, (_, cycle) =>
      ticks.map((at) => at + delay + (cycle - 2) * CYCLE_TICKS),
    )
      .flat()
      .filter((at) => at < cycles * CYCLE_TICKS);
    // One event before the window primes it.
    const kept = all.slice(all.findLastIndex((at) => at < 0));
    const wave = (at: number): number => 0.7 * Math.sin(at / 11 + 2 * position) + 0.3 * Math.sin(at * 1.3 + position);
    return {
      name,
      times: Float64Array.from(kept, (at) => from + at * tick),
      values: Float64Array.from(kept, (at) => Number((level + swing * wave(at)).toPrecision(3))),
    };
  });
  return { channels, window: { from, to: from + cycles * CYCLE_TICKS * tick } };
}

function tickOf(interval: number): number {
  return Math.ceil(interval / TICKS_PER_INTERVAL);
}
