import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isFiniteNeed } from '../../server/src/analysis/result';
import { MINUTE } from '../../server/src/time/units';
import { runs } from '../faults/runs';
import { describeVerdict, tryOnPandas, type Trial, type Verdict } from './cut-windows';
import { pipelines } from './pipelines';

const ROW = 30 * MINUTE;
const ONE_HOUR = 3_600_000;

/** A cut on a row shows one row less than the reach, and the analysis may add one more. */
function isLoose(verdict: Verdict): boolean {
  return (['history', 'future'] as const).some((side) => {
    const need = verdict.needs[side];
    return !isFiniteNeed(need) || need.least > (verdict[side] ?? 0) + 2 * ROW;
  });
}

describe.each([2, 3] as const)('random pipelines on pandas %i', (pandas) => {
  const { seed, numRuns } = runs(150);
  const sample = fc.sample(pipelines, { seed: seed + pandas, numRuns });
  const trials = sample.map(({ script, operations, isLocal }, at): Trial => {
    const isPlain =
      !isLocal && operations.every((step) => step.isPlain) && operations.filter((step) => step.isCoarse).length <= 1;
    const everyCut = isPlain && at % 2 === 0;
    return {
      script,
      seed: at,
      everyCut,
      world: everyCut ? 'grid' : (['grid', 'sparse', 'grid', 'sparse', 'dense'] as const)[at % 5]!,
    };
  });

  it('let no wrong value through, and ask for no more than they need', { timeout: 2 * ONE_HOUR }, () => {
    const verdicts = tryOnPandas(trials, pandas);
    const compared = verdicts.filter((verdict) => (verdict.compared ?? 0) > 0);
    const measured = verdicts.filter(
      (verdict) => verdict.trial.everyCut && !verdict.raised && verdict.compared !== 0 && !verdict.wrong,
    );
    console.log(
      `pandas ${pandas}: ${trials.length} scripts, ${compared.length} compared, ${measured.length} at every cut`,
    );

    expect
      .soft(
        verdicts
          .filter(({ wrong }) => wrong)
          .map(describeVerdict)
          .join('\n'),
      )
      .toBe('');
    expect.soft(measured.filter(isLoose).map(describeVerdict).join('\n')).toBe('');
    expect(compared.length).toBeGreaterThan(trials.length / 2);
  });
});
