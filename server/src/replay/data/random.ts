import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';

/** Gives numbers in [0, 1). */
export type Random = () => number;

export function seededRandom(seed: number): Random {
  const generator = mersenne(seed);
  return () => uniformFloat64(generator);
}

/** The nth of a sequence in [0, 1) that falls evenly on any cycle, and never into step with one. */
export function goldenFraction(nth: number): number {
  return ((nth * (Math.sqrt(5) - 1)) / 2) % 1;
}

/** Up to `count` of the items, in order, from all over the list and in step with no cycle. */
export function evenSample<T>(items: readonly T[], count: number): readonly T[] {
  if (items.length <= count) return items;
  const edgeOf = (nth: number): number => Math.floor((nth * items.length) / count);
  return Array.from(
    { length: count },
    (_, nth) => items[edgeOf(nth) + Math.floor(goldenFraction(nth + 1) * (edgeOf(nth + 1) - edgeOf(nth)))]!,
  );
}
