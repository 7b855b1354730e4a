/**
 * The fault tests are seeded and quick. To run them long, on other inputs:
 *
 *     FUZZ_SCALE=100 FUZZ_SEED=7 npx vitest run test/faults
 */
export const SCALE = Number(process.env.FUZZ_SCALE ?? 1);

export const TIMEOUT = 60_000 * SCALE;

export function runs(quick: number) {
  return { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: quick * SCALE };
}
