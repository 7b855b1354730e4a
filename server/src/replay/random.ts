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
