// A script that gets both numbers, and writes a wrong value on rough plant data, must have a condition.
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { isFiniteNeed } from '../../server/src/analysis/result';
import { checkScript } from '../../server/src/check/check-script';
import { runs, TIMEOUT } from '../faults/runs';
import { casesIn, type NamedScript } from '../support/cases';
import { breakingTroubles, type Trouble } from './rough-data';

const { seed, numRuns } = runs(60);

/** As it is, and as people paste it. */
function withAndWithoutBlock(script: NamedScript): NamedScript[] {
  const text = script.text.replace(/^# \/\/\/ script\n[^]*?^# \/\/\/\n/m, '');
  return text === script.text ? [script] : [script, { name: `${script.name} without its block`, text }];
}

function withNumbers(scripts: NamedScript[]) {
  return scripts.flatMap(withAndWithoutBlock).flatMap(({ name, text }) => {
    const result = checkScript(text);
    if (result.kind !== 'task') throw new Error(`${name} is ${result.kind}`);
    const { history, future } = result.analysis.needs;
    if (!isFiniteNeed(history) || !isFiniteNeed(future)) return [];
    const { interval, maxGap } = result.settings;
    const isApproximate = history.kind === 'approximate' || future.kind === 'approximate';
    // The rows are made without alignment, so the wait for an Interpolated channel excuses nothing.
    const hasCondition = result.analysis.conditions.some(({ kind }) => kind !== 'interpolated');
    const trial = { text, history: history.duration, future: future.duration, isApproximate, interval, maxGap, seed };
    return { name, hasCondition, trial };
  });
}

let tried: { name: string; hasCondition: boolean; broken: Trouble[] }[];
beforeAll(async () => {
  const ordinary = withNumbers(casesIn('shared', 'more'));
  const size = Math.min(numRuns, ordinary.length);
  const [sample] = fc.sample(fc.subarray(ordinary, { minLength: size, maxLength: size }), { seed, numRuns: 1 });
  const scripts = [...withNumbers(casesIn('rough')), ...sample];
  const troubles = await breakingTroubles(scripts.map(({ trial }) => trial));
  tried = scripts.flatMap((script, at) => (troubles[at] ? { ...script, broken: troubles[at] } : []));
  expect(tried.length).toBeGreaterThan(0.8 * scripts.length);
}, 10 * TIMEOUT);

test('no script writes a wrong value on healthy data', () => {
  expect(tried.filter(({ broken }) => broken.includes('healthy')).map(({ name }) => name)).toEqual([]);
});

test('each script that trouble breaks has a condition', () => {
  const unwarned = tried.filter(({ broken, hasCondition }) => broken.length > 0 && !hasCondition);
  expect(unwarned.map(({ name, broken }) => `${name}: ${broken.join(', ')}`)).toEqual([]);
});

test('at most a tenth of the ordinary scripts that survive have a condition', () => {
  const survivors = tried.filter(({ name, broken }) => broken.length === 0 && !name.startsWith('rough/'));
  const needless = survivors.filter(({ hasCondition }) => hasCondition).map(({ name }) => name);
  expect(needless.length, needless.join('\n')).toBeLessThanOrEqual(survivors.length / 10);
});
