// The specification's examples read plain readings. Here each reads what another step has made, and a third step uses its result.
import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { isolate, readExamples } from '../analysis/spec';
import { runs, TIMEOUT } from '../faults/runs';
import { describeVerdict, tryOnPandas, type Trial } from './cut-windows';

/** Each breaks something that a model may assume of its input. */
const SOURCES = [
  '@[@ > 60]',
  '@.where(@ > 50)',
  '@.diff()',
  '@.diff().dropna()',
  '@.shift(-2)',
  '@.rolling(3, min_periods=1).mean()',
  "@.resample('30min').mean()",
  "@.resample('20min').std()",
  '(@ > 50).astype(int)',
  '(@ - 50).clip(lower=0)',
  "@.tz_localize('UTC').tz_convert('Europe/London')",
  '@[::-1]',
  '@.iloc[2:]',
  "@.shift(freq='7min')",
  '@[@.index.minute < 30]',
  "@.groupby(@.index.floor('h')).cumsum()",
];

/** Each relies on something that a model may claim of its result. */
const PROBES = [
  '@.ffill()',
  '@.fillna(0).rolling(3).sum()',
  '@.shift(-1)',
  '@.dropna().diff()',
  "@.resample('1h').count()",
  "@.resample('1h').first()",
  '@.reindex(x1.index).fillna(-1)',
  '@.cumsum().diff()',
  'np.sqrt(@).ffill()',
  "@.add(x2['value'], fill_value=0)",
];

it('the examples still hold between other steps', { timeout: 20 * TIMEOUT }, () => {
  const { seed, numRuns } = runs(200);
  const plain = readExamples().filter(({ world }) => world === '');
  const all = plain.flatMap(({ script, expected }) => Object.keys(expected).map((output) => isolate(script, output)));
  // Each example's draws come from its own text, so a new one leaves the others' trials as they were.
  const drawn = all.map((script) => ({ script, draws: createHash('sha256').update(`${seed}${script}`).digest() }));
  const sample = drawn.toSorted((a, b) => a.draws.compare(b.draws)).slice(0, numRuns);
  const trials = sample.map(({ script, draws }): Trial => {
    const [source, probe] = [SOURCES[draws[4] % SOURCES.length], PROBES[draws[5] % PROBES.length]];
    const inputs = `s, t = x1['value'], x2['value']\n`;
    const changed = `s, t = ${source.replaceAll('@', 's')}, ${source.replaceAll('@', 't')}\n`;
    const composed = `${script.replace(inputs, inputs + changed)}y1 = ${probe.replaceAll('@', 'y1')}\n`;
    return { script: composed, world: 'fine', seed: draws[6], cuts: 3 };
  });
  const verdicts = tryOnPandas(trials, 3);
  const failures = verdicts.filter(({ wrong }) => wrong);
  expect(failures.map(describeVerdict).join('\n')).toBe('');
  expect(verdicts.filter(({ compared = 0 }) => compared > 0).length).toBeGreaterThan(trials.length / 8);
});
