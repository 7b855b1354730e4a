// Tells a decaying filter from a window by cutting the rows: a window's error ends at once, and a filter's fades.
import { max } from 'd3-array';
import type { Job } from '../python/protocol';
import type { Series } from '../result';
import type { Evidence } from './judge';
import { pairsIn } from './pairs';

/** The parts of the rows that each cut leaves. Most are early, since short data has little room for an error to fade. */
const PARTS_LEFT = { history: [0.99, 0.96, 0.91, 0.79, 0.53, 0.37], future: [0.98, 0.91, 0.53] };
/** Long data is tried on one end only: this many rows, or this many of the script's windows. */
const ENOUGH = { rows: 20_000, windows: 10 };
/**
 * Parts of the largest error. One that fades sinks below each of three in turn; one that ends drops past them together.
 * The lower three show a filter that follows a long window.
 */
const LEVELS = [
  [1e-2, 1e-4, 1e-6],
  [1e-5, 1e-7, 1e-9],
] as const;
/** A window's last errors can look like fading once, by chance. */
const FEWEST_CUTS = 2;

/** The names of the series whose error was seen to fade. */
export async function findFading({ feed, runner, scale, step }: Evidence, truth: readonly Series[]): Promise<string[]> {
  const { times } = feed.all;
  const length = Math.min(times.length, Math.max(ENOUGH.rows, (ENOUGH.windows * scale) / step));
  const jobs = [
    ...PARTS_LEFT.history.map((part): Job => {
      const start = times.length - Math.ceil(part * length);
      return { start, end: times.length, keep: { from: times[start]!, to: Infinity } };
    }),
    ...PARTS_LEFT.future.map((part): Job => {
      const end = Math.ceil(part * length);
      return { start: 0, end, keep: { from: -Infinity, to: times[end - 1]! + 1 } };
    }),
  ];

  const cutsThatFade = truth.map(() => 0);
  await runner.runEach(feed.all, jobs, ({ series: outputs }, index) => {
    for (const [at, wanted] of truth.entries()) {
      const got = outputs.filter(({ name }) => name === wanted.name);
      const errors = Array.from(pairsIn(jobs[index]!.keep, got, [wanted]), (it) => Math.abs(it.written - it.truth));
      const numbers = errors.filter(Number.isFinite);
      if (fades(index < PARTS_LEFT.history.length ? numbers : numbers.reverse())) cutsThatFade[at]!++;
    }
  });
  return truth.filter((_, at) => cutsThatFade[at]! >= FEWEST_CUTS).map(({ name }) => name);
}

/** `errors` lead away from the cut. */
function fades(errors: readonly number[]): boolean {
  const largest = max(errors) ?? 0;
  const lastAbove = (level: number): number => errors.findLastIndex((error) => error > level * largest);
  return LEVELS.some((levels) => {
    const [high, middle, low] = [lastAbove(levels[0]), lastAbove(levels[1]), lastAbove(levels[2])];
    // Each fall takes about as long as the one before.
    return high < middle && middle < low && 2 * (low - middle) >= middle - high;
  });
}
