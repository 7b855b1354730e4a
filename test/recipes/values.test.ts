import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { check } from '../rules/check';
import { callPython } from '../support/python';
import { RECIPES } from './recipes';

/** Each difference is the first that was found. */
interface Result {
  compared: number;
  fromPlainPython: string | null;
  inRuns: string | null;
  withHalfTheOffsets: string | null;
}

const JOBS = RECIPES.map(({ name, script }) => {
  const { interval, startOffset = 0, holdBack = 0 } = check(script).settings;
  return { name, script, interval: interval ?? null, startOffset, holdBack };
});

describe.each([2, 3] as const)('on pandas %s, over both clock changes and outages', (pandas) => {
  let results: Record<string, Result>;
  beforeAll(async () => {
    results = await callPython(pandas, join(import.meta.dirname, 'try_recipes.py'), 'try_all', JOBS);
  }, 180_000);

  describe.each(RECIPES)('$title', ({ name }) => {
    test('gives what plain Python gives', () => {
      expect(results[name].fromPlainPython).toBeNull();
      expect(results[name].compared).toBeGreaterThan(5);
    });

    test('writes the same in runs at its recorded offsets, and not at half of them', () => {
      expect(results[name]).toMatchObject({ inRuns: null, withHalfTheOffsets: expect.any(String) });
    });
  });
});
