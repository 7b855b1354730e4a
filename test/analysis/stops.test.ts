// Steps that raise only in a short or quiet run. Each leaves every output with no number, so they need a script each.
import { expect, test } from 'vitest';
import { analyse } from '../../server/src/analysis/analyse';
import { obstaclesIn } from '../../server/src/analysis/result';
import { parseScript } from '../../server/src/syntax/parse';
import { HOUR } from '../../server/src/time/units';
import { WORLDS } from '../proof/cut-windows';
import { IMPORTS } from './spec';

function troubleIn(code: string, world: keyof typeof WORLDS = 'fine') {
  const script = `${IMPORTS}import statistics\ns, t = x1['value'], x2['value']\nhours = s.resample('1h')\n${code}\n`;
  const { needs, conditions } = analyse(parseScript(script), WORLDS[world].settings, []);
  return [...obstaclesIn([needs]), ...conditions].map(({ reason }) => reason);
}

const STOPS = expect.arrayContaining([expect.stringMatching(/writes nothing/)]);

test.each([
  'y1 = hours.apply(lambda w: np.nan if len(w) == 0 else w.iloc[1])',
  'y1 = hours.apply(lambda w: w.iloc[5] if w.mean() > 0 else 0)',
  'y1 = hours.apply(lambda w: sorted(w)[1])',
  'y1 = hours.apply(statistics.stdev)',
  'y1 = hours.apply(lambda w: int(w.std()))',
  'y1 = hours.apply(lambda w: max(w[w > 45]))',
  'y1 = hours.apply(lambda w: np.average(w, weights=(w.index.minute >= 30) * 1.0))',
  'y1 = hours.apply(lambda w: float(w.sum()) / (w.index[-1] - w.index[0]).total_seconds())',
  "y1 = hours.apply(lambda w: w.loc[w.index[0].floor('h') + pd.Timedelta('30min')])",
  'def mean(w):\n    assert len(w) == 12\n    return w.mean()\ny1 = hours.apply(mean)',
  'y1 = hours.transform(lambda w: pd.qcut(w, 2, labels=False))',
  'y1 = hours.apply(lambda w: w.values.reshape(-1, 3).max(axis=1).mean())',
  'y1 = hours.apply(lambda w: w.unique()[1])',
  'y1 = hours.apply(lambda w: np.where(w > 45)[0][0])',
  'y1 = hours.apply(lambda w: w[w > 45].first_valid_index().minute)',
  "y1 = hours.apply(lambda w: w[w.index[0] + pd.Timedelta('10min'):].iloc[0])",
  'import math\ny1 = hours.apply(lambda w: math.log(w.max() - w.min()))',
  'y1 = (hours.sum() / (hours.count() - 1)).astype(int)',
  "print(s.loc['2026-10-25 00:00'])\ny1 = s",
  'print(s[s > 58].sort_values().iloc[0])\ny1 = s',
  'print((s > 58).value_counts()[True])\ny1 = s',
  'y1 = hours.std().round().astype(int)',
  "y1 = s.diff().resample('1h').max().apply(int)",
  "y1 = s.shift(2).resample('1h').apply(lambda w: w.idxmax().minute)",
  "y1 = s.loc[s.diff().groupby(s.index.floor('h')).idxmax()]",
  'y1 = hours.count()\nif (y1 < 12).any():\n    raise ValueError',
  'print(100 / len(s[s > 58]))\ny1 = s',
  'print(int(s[s > 58].mean()))\ny1 = s',
  'print(np.percentile(s[s > 58], 95))\ny1 = s',
  "print(s.between_time('06:00', '07:00').iloc[0])\ny1 = s",
  'y1 = np.sqrt(s.apply(lambda v: v if v > 55 else None).fillna(0))',
  "y1 = pd.Series({at: v for at, v in s.items() if v > 55}).resample('1h').max().reindex(s.index).fillna(0)",
  "y1 = s.diff().groupby(s.index.floor('h')).apply(lambda g: g.dropna().iloc[0])",
  'import math\ny1 = hours.apply(lambda w: math.sqrt(w.max() - 55))',
  "night = x1.between_time('01:00', '02:00').copy()\nnight['k'] = night.apply(lambda row: int(row.value), axis=1)\ny1 = s",
  'print(s.sample(5))\ny1 = s',
  'from scipy import stats\nprint(stats.normaltest(s))\ny1 = t',
  'if s.max() < 55:\n    raise ValueError\ny1 = s',
  'if s.mean() > 58:\n    raise ValueError\ny1 = s',
  'if (s > 55).sum() == 1:\n    raise ValueError\ny1 = s',
  'if (s.diff().fillna(99) > 50).any():\n    raise ValueError\ny1 = s',
  'y1 = hours.apply(lambda w: int(w.std()) if w.mean() > 1 else np.nan)',
  "y1 = s.diff().resample('1h').apply(lambda w: w.idxmax().minute if len(w) > 0 else np.nan)",
  'y1 = hours.apply(lambda w: np.nan if len(w) < 2 else np.partition(w.values, 3)[3])',
])('%s can stop a run', (code) => {
  expect(troubleIn(code)).toEqual(STOPS);
});

test('a position asks for rows, where nothing says how far apart they are', () => {
  expect(troubleIn('print(s.index[1])\ny1 = s', 'dense')).toEqual([expect.stringMatching(/counts rows/)]);
});

test('so does one among other rows than a test of the length counts', () => {
  const script = `${IMPORTS}if len(x1) > 3:\n    print(x1.resample('1h').mean().iloc[2])\ny1 = x1\n`;
  expect(analyse(parseScript(script), WORLDS.fine.settings, []).needs.history).toMatchObject({ duration: 2 * HOUR });
});

test('weights that are all 0 stop a run only in trouble', () => {
  const reasons = troubleIn(
    "df = pd.DataFrame({'s': s, 't': t})\ny1 = df.groupby(s.index.floor('h')).apply(lambda g: np.average(g.s, weights=g.t))",
  );
  expect(reasons).toEqual([expect.stringMatching(/^Then line \d+ stops the run/)]);
});

test.each([
  'assert (s > -99).all()\ny1 = s',
  'assert s.max() < 1000 and s.min() >= 0\ny1 = s',
  'assert not (pd.concat([s, t], axis=1) < 0).any().any()\ny1 = s',
  'assert (s.diff().dropna().abs() < 100).all()\ny1 = s',
  "print(s.describe(), s.nlargest(3))\ns.to_csv('flow.csv')\ny1 = s",
  'from scipy import stats\ntry:\n    print(stats.normaltest(s))\nexcept Exception:\n    pass\ny1 = s',
  "y1 = s.where(s > 55).resample('1h').apply(lambda w: w.idxmax().minute if w.notna().any() else np.nan)",
  'y1 = hours.apply(lambda w: np.nan if len(w) < 2 else float(w.sum()) / (w.index[-1] - w.index[0]).total_seconds())',
  'hits = np.flatnonzero(s > 58)\ny1 = s.copy()\ny1.iloc[hits[hits < len(y1) - 1] + 1] = 0',
  'print(s[s > 58].max(), s[s > 58].quantile(0.9), s[s > 58].sum() / len(s[s > 58]))\ny1 = s',
  "day = s.between_time('06:00', '18:00')\nif not day.empty:\n    print(day.iloc[0])\ny1 = s",
  "y1 = s.iloc[1:].resample('1h').apply(lambda w: w.iloc[-1] - w.iloc[0])",
  'y1 = np.sqrt(s.apply(lambda v: v if v > 55 else None).astype(float))',
  'y1 = pd.Series({at: v for at, v in s.items() if v > 55}, dtype=float).reindex(s.index).fillna(0)',
])('%s cannot', (code) => {
  expect(troubleIn(code)).toEqual([]);
});

test('a per-row script that keeps a value in a file has no number', () => {
  const script =
    "import json\ny1 = float(x1) - json.load(open('last.json'))\njson.dump(float(x1), open('last.json', 'w'))\n";
  expect(analyse(parseScript(script), {}, [])).toMatchObject({ perRow: true, needs: { history: { kind: 'unknown' } } });
});
