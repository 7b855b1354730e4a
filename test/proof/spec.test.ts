import { expect, it } from 'vitest';
import { isolate, readExamples } from '../analysis/spec';
import { describeVerdict, tryOnPandas, worldNamed } from './cut-windows';

it('every number in the specification holds on real pandas', { timeout: 900_000 }, () => {
  const examples = readExamples().filter(({ world }) => !world.includes('unrun'));
  const trials = examples.flatMap(({ script, world, expected }) =>
    Object.keys(expected).map((output, seed) => ({
      script: isolate(script, output),
      world: worldNamed(world),
      seed,
      cuts: 4,
    })),
  );
  const failures = tryOnPandas(trials, 3).filter(({ wrong, raised, compared }) => wrong ?? raised ?? compared === 0);
  expect(failures.map(describeVerdict).join('\n')).toBe('');
});
