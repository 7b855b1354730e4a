import { expect, it } from 'vitest';
import { isolate, readExamples } from '../analysis/spec';
import { describeVerdict, tryOnPandas, worldNamed } from './cut-windows';

const examples = readExamples().filter(({ world }) => !world.includes('unrun'));
const files = [...new Set(examples.map(({ file }) => file))];

it.each(files)('every number in %s holds on real pandas', { timeout: 300_000 }, (name) => {
  const trials = examples
    .filter(({ file }) => file === name)
    .flatMap(({ script, world, expected }) =>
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
