import { expect, it } from 'vitest';
import { analyse } from '../../server/src/analysis/analyse';
import { isFiniteNeed } from '../../server/src/analysis/result';
import { parseScript } from '../../server/src/syntax/parse';
import { readDirectives } from '../../server/src/task/directives';
import { WORLDS, worldNamed } from '../proof/cut-windows';
import { readExamples, spellAnswer } from './spec';

it.each(readExamples())('$title', ({ script, world, expected }) => {
  const parsed = parseScript(script);
  const { outputs } = analyse(
    parsed,
    WORLDS[worldNamed(world)].settings,
    readDirectives(parsed, undefined).declarations,
  );
  const found = outputs.map((output) => [output.name, spellAnswer(output)]);
  expect(Object.fromEntries(found)).toEqual(expected);

  for (const need of outputs.flatMap(({ history, future }) => [history, future]).filter(isFiniteNeed)) {
    expect(need.terms.reduce((sum, { duration }) => sum + duration, 0)).toBe(need.duration);
    expect(need.duration).toBeGreaterThanOrEqual(need.least);
  }
});
