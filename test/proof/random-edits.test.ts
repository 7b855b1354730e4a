import fc from 'fast-check';
import { expect, it } from 'vitest';
import { runs, TIMEOUT } from '../faults/runs';
import { describeVerdict, tryOnPandas, type Trial } from './cut-windows';
import { editingPipelines } from './pipelines';

it.each([2, 3] as const)(
  'random views and edits in place lose no reach on pandas %i',
  { timeout: 10 * TIMEOUT },
  (pandas) => {
    const { seed, numRuns } = runs(200);
    const sample = fc.sample(editingPipelines, { seed: seed + pandas, numRuns });
    const trials = sample.map(({ script }, at): Trial => ({ script, seed: at, world: 'grid', cuts: 3 }));
    const verdicts = tryOnPandas(trials, pandas);
    expect(
      verdicts
        .filter(({ wrong }) => wrong)
        .map(describeVerdict)
        .join('\n'),
    ).toBe('');
    expect(verdicts.filter(({ compared = 0 }) => compared > 0).length).toBeGreaterThan(trials.length / 3);
  },
);
