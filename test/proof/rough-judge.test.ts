// The judge of conditions.test.ts, on scripts whose faults are known. No analysis is involved.
import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../server/src/time/units';
import { breakingTroubles, type RoughTrial, type Trouble } from './rough-data';

const SMOOTHED = { interval: 5 * MINUTE, history: 4 * HOUR, isApproximate: true };

const KNOWN: [code: string, reach: Partial<RoughTrial>, broken: Trouble[] | null][] = [
  ["x1.resample('1h').mean()", { future: HOUR }, []],
  ["x1.rolling('24h').mean()", { history: 24 * HOUR }, []],
  ['x1.ewm(span=12).mean()', SMOOTHED, []],
  ["x1.resample('1h').sum()", { future: HOUR, maxGap: 10 * MINUTE }, []],
  ["x1.resample('1h').sum()", { future: HOUR }, ['outage']],
  ["x1.ewm(halflife='30min', times=x1.index).mean()", { history: 5 * HOUR, isApproximate: true }, ['burst']],
  ['np.sqrt(x1).ewm(span=12).mean()', SMOOTHED, ['negative']],
  ['(x1 / x2).ewm(span=12).mean()', SMOOTHED, ['zero', 'negative']],
  ['x1.where(x1.diff().abs() > 0).ffill()', SMOOTHED, ['stuck', 'zero', 'negative']],
  ["x1.rolling('2h').mean()", { history: HOUR }, ['healthy', 'stuck', 'zero', 'negative', 'outage', 'burst']],
  ["x1['value'].apply(lambda v: v if v > 0 else 0).astype(str)", { interval: 5 * MINUTE }, ['zero', 'negative']],
  ['x1.absent()', {}, null],
];

test('the judge finds each kind of trouble, and passes a sound script', { timeout: 300_000 }, async () => {
  const plain = { history: 0, future: 0, isApproximate: false, seed: 1 };
  const found = await breakingTroubles(
    KNOWN.map(([code, reach]) => ({ ...plain, ...reach, text: `import numpy as np\ny1 = ${code}` })),
  );
  expect(KNOWN.map(([code], at) => [code, found[at]])).toEqual(KNOWN.map(([code, , broken]) => [code, broken]));
});
