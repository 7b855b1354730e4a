import { expect, test } from 'vitest';
import { analyse } from '../../server/src/analysis/analyse';
import { parseScript } from '../../server/src/syntax/parse';
import { readDirectives } from '../../server/src/task/directives';
import { WORLDS } from '../proof/cut-windows';
import { IMPORTS } from './spec';

function troubleIn(body: string, { handler = 'except Exception:\n    y1 = s * 0', header = 'try:' } = {}) {
  const parsed = parseScript(`${IMPORTS}import math, plant\ns = x1['value']\n${header}\n    ${body}\n${handler}\n`);
  const { needs, conditions } = analyse(parsed, WORLDS.fine.settings, readDirectives(parsed, undefined).declarations);
  expect(needs.history.kind).toBe('exact');
  return conditions.filter(({ kind }) => kind === 'other').map(({ reason }) => /line \d+/.exec(reason)?.[0] ?? reason);
}

const FIT = 'y1 = s.rolling(6).apply(lambda w: np.polyfit(w, np.arange(6), 1)[0], raw=True)';

test.each([
  FIT,
  'y1 = s.rolling(6).apply(lambda w: np.linalg.inv(w.reshape(2, 3)[:, :2]).sum(), raw=True)',
  'y1 = s.rolling(6).apply(lambda w: w.idxmax().hour)',
  'y1 = s.rolling(12).apply(lambda w: w[w > 50][-3], raw=True)',
  'y1 = pd.Series(signal.savgol_filter(s, 5, 2), index=s.index)',
  'y1 = s.apply(lambda v: math.log(v - 1) if v > 0 else 0)',
  'y1 = plant.smooth(s)  # windowlint: history=1h future=0',
  "with np.errstate(all='raise'): y1 = 1 / s",
])('the data may send %s to its handler', (body) => {
  expect(troubleIn(body)).toEqual(['line 7']);
});

test.each([
  "y1 = s.rolling('1h').mean().diff().clip(lower=0)",
  'y1 = np.abs(s - s.shift()) / 2',
  'y1 = s.rolling(6).apply(lambda w: w[-1] - np.median(w) + w.mean(), raw=True)',
  "print(s.describe()); y1 = s.resample('1h').mean()",
])('%s cannot raise on data', (body) => {
  expect(troubleIn(body)).toEqual([]);
});

test.each([
  { handler: 'except ImportError:\n    y1 = s * 0' },
  { handler: 'except Exception as error:\n    print(error)' },
  { handler: 'except Exception:\n    raise' },
  { header: 'try:  # windowlint: history=0 future=0' },
])('a fit needs no condition with %j', (options) => {
  expect(troubleIn(FIT, options)).toEqual([]);
});
