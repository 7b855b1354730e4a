// Whole scripts, each with an edit that changes nothing that it computes.
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { checkScript } from '../../server/src/check/check-script';
import { MINUTE } from '../../server/src/time/units';
import { runs, SCALE, TIMEOUT } from '../faults/runs';
import { pipelines } from '../proof/pipelines';
import { casesIn } from '../support/cases';
import { callPython } from '../support/python';
import { expectNoSmallerAnswers, expectSameAnswers, type Pair } from './pairs';

const BLOCK = '# /// script\n# [tool.windowlint]\n# mode = "interval"\n# interval = "30min"\n# ///\n';

/** Places where the answer turns on what an operator means, and not only on what it reads. */
const OPERATORS_THAT_MATTER = [
  ...['<', '<=', '>', '>=', '==', '!='].flatMap((operator) => [
    `on = s > 50\ny1 = on.groupby((~on).cumsum()).cumsum() ${operator} 3`,
    `on = s > 50\ny1 = 3 ${operator} on.groupby((on != on.shift()).cumsum()).transform('size')`,
    `y1 = s[s.index.to_series().dt.hour ${operator} 3].diff()`,
    `y1 = (t / s).where(s ${operator} 0, 0).ewm(span=3).mean()`,
    `y1 = s.where(s ${operator} 50).ffill()`,
  ]),
  ...['+', '-', '*', '/', '//', '%', '**'].flatMap((operator) => [
    `total = s.cumsum()\ny1 = total ${operator} total.shift(3)`,
    `y1 = (s.cumsum() ${operator} 2).diff()`,
    `y1 = (2 ${operator} s).ewm(span=3).mean()`,
    `y1 = (s ${operator} t.resample('2h').mean()).ffill()`,
  ]),
  "y1 = s.set_axis(s.index.to_series() + pd.Timedelta('1h'))",
  "y1 = s.groupby((s.index.to_series() - pd.Timedelta('6h')).dt.floor('D')).cumsum()",
  'y1 = s.groupby([s.index.date, s.index.to_series().dt.hour // 8]).cumsum()',
  'y1 = s / (s.index.to_series().diff() / pd.Timedelta(hours=1))',
].map(withColumns);

/** Answers that rest on a fact which an edit elsewhere could disturb. These get every edit, and others a sample. */
const DELICATE = [
  'y1 = (s.where(s > 5) > 7).ffill()',
  "df = x1.rolling('6h').mean()\ndf['bias'] = 1.0\ny1 = df.sum(axis=1)",
  "wall = s.tz_localize('UTC').tz_convert('Europe/Berlin').tz_localize(None)\ny1 = wall.sort_index()",
  'both = pd.concat([s, t])\ny1 = both.sort_index().diff()',
  'total = s.cumsum()\ny1 = total.diff(3)',
  'ratio = (t / s).where(s > 0, 0)\ny1 = ratio.ewm(span=3).mean()',
  "hourly = s.resample('2h').mean()\nfine = hourly.reindex(s.index)\ny1 = fine.ffill()",
  'v = s.to_numpy(copy=True)\nview = v[1:]\nview += t.to_numpy()[:-1]\ny1 = pd.Series(v, index=s.index)',
  'v = np.array(s)\nout = v * 0\ni = 1\nwhile i < len(v):\n    out[i] = v[i - 1]\n    i += 1\ny1 = pd.Series(out, index=s.index)',
].map((code) => ({ ...withColumns(code), isDelicate: true }));

function withColumns(code: string) {
  return { name: code, text: `${BLOCK}import numpy as np, pandas as pd\ns, t = x1['value'], x2['value']\n${code}\n` };
}

let pairs: Pair[];
beforeAll(async () => {
  const { seed, numRuns } = runs(60);
  const random = fc.sample(pipelines, { seed, numRuns }).map(({ script, operations }) => ({
    name: operations.map(({ code }) => code).join('\n'),
    text: BLOCK + script,
  }));
  const scripts = [...casesIn('shared', 'more', 'rough'), ...OPERATORS_THAT_MATTER, ...DELICATE, ...random].map(
    (script) => {
      const result = checkScript(script.text);
      return { ...script, spacing: (result.kind === 'task' && result.settings.interval) || 5 * MINUTE };
    },
  );
  const file = join(import.meta.dirname, 'script_edits.py');
  pairs = await callPython(3, file, 'script_pairs', scripts, seed, 2 * SCALE);
}, 10 * TIMEOUT);

test.each([
  ['an operator or its method', 'operator'],
  ['code inline or in a function', 'function'],
  ['an added comment', 'comment'],
  ['a read that reaches no output', 'dead read'],
  ['a cast that reaches no output', 'unused cast'],
  ['a filter that keeps all rows', 'filter'],
])('%s', { timeout: 5 * TIMEOUT }, (_, law) => {
  const own = pairs.filter((pair) => pair.law === law);
  expect(own.length).toBeGreaterThan(300);
  expectSameAnswers(own);
});

// On older data it drops rows, and the script then has an edge that no offset reads past. So it may cost the number.
test('a filter on the date makes no answer smaller', { timeout: 5 * TIMEOUT }, () => {
  const own = pairs.filter((pair) => pair.law === 'date filter');
  expect(own.length).toBeGreaterThan(300);
  expectNoSmallerAnswers(own);
});
