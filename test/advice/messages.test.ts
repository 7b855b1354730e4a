// Each message that suggests code is followed, and the result is run on real pandas across both clock changes.
import { describe, expect, test } from 'vitest';
import { checkScript } from '../../server/src/check/check-script';
import { RULES } from '../../server/src/rules/all-rules';
import { splitAtCode } from '../../server/src/text/quoted-code';
import { readExamples } from '../analysis/spec';
import { describeVerdict, tryOnPandas } from '../proof/cut-windows';
import { check, findings } from '../rules/check';
import { Batch, expectSame, releaseOf, VERSIONS, written, type Data } from './pandas';
import { BY_HAND, cases, HALF_HOURS, task } from './scripts';

interface Advice {
  readonly code: string;
  readonly says: RegExp;
  /** The code once the advice is followed. `$CODE` is the first piece of code that the message quotes, leaving aside a directive. */
  readonly followed: string;
  /** Gives the same values by other means. Without it, they are those of `code`. */
  readonly gives?: string;
  readonly settings?: string[];
  readonly data?: Data;
  /** Before 2.2, in a zone that touches UTC, pandas shifts a skipped time an hour too far. */
  readonly isLateBefore22?: boolean;
  /** It needs statsmodels or scikit-learn, which only that environment has. */
  readonly isOnlyOn3?: boolean;
}

const inZone = (zone: string) => `local = s.tz_localize('UTC').tz_convert('${zone}')\n`;

function localBins(code: string, hours: number, first = 0, zone = 'Europe/Berlin'): Advice {
  return {
    code: `${inZone(zone)}y1 = local.${code}.sum()`,
    says: /local time, use/,
    followed: `${inZone(zone)}y1 = $CODE.sum()`,
    gives: `y1 = local_sums(s, ${hours}, ${first}, '${zone}')`,
  };
}

function rounding(code: string, gives: string, zone = 'Europe/Berlin'): Advice {
  const grouped = (key: string) => `${inZone(zone)}y1 = local.groupby(local.index.${key}).sum()`;
  return { code: grouped(code), says: /stops with an error when the clocks change/, followed: grouped('$CODE'), gives };
}

const FILLED = 'v = s.where(s > 40)\nfilled = v.fillna(v.shift(1)).fillna(v.shift(2)).fillna(v.shift(3))\n';
const SMOOTHED = `
def smoothed(series):
    values = [series.iloc[0]]
    for value in series.iloc[1:]:
        values.append((values[-1] + value) / 2)
    return pd.Series(values, series.index)
`;
const FILTER = 'from scipy.signal import lfilter\ny1 = pd.Series(lfilter([0.5], [1, -0.5], @), index=s.index)';
const DESPIKE = 'def despiked(window):\n    @window[window > 60] = 60\n    return window.mean()\n';
const PIECES = `values, means = s.to_numpy(copy=True), []
for i in range(len(values)):
    piece = values[max(0, i - 2) : i + 1]@
    piece[-1] = 0
    means.append(piece.mean())
`;
const WIDE = "y1 = pd.DataFrame({'flow': t, 'band': s // 30}).pivot_table('flow', s.index, 'band')";
const EARLIER = "table = pd.DataFrame({'flow': s, 'earlier': s.index - pd.Timedelta('30min')})\n";
const BY_BAND = "groups = pd.DataFrame({'flow': s, 'band': t // 20}).groupby('band', group_keys=False)[['flow']]\n";

const SAVGOL = 'from scipy.signal import savgol_filter\nhigh = s.where(s > 30).to_numpy()\n';
const BUTTER = 'from scipy.signal import butter, filtfilt, sosfiltfilt, zpk2sos\n';
const IN_DAYS =
  'days = (s.index - s.index[0]).total_seconds().to_numpy() / 86400\nrows = 0.25 / np.median(np.diff(days))\n';

const OWN_CALL = 'import plant\nrows = plant.smooth(s)  # windowlint: history=0 future=0\n';

const PEAKS = 'from scipy.signal import find_peaks\ny1 = s.iloc[find_peaks(s@)[0]]';
const FORECAST = `from sklearn.linear_model import RANSACRegressor
steps = np.arange(5).reshape(-1, 1)
y1 = s.resample('12h').mean().rolling(5).apply(lambda w: RANSACRegressor(@).fit(steps, w).predict([[5]])[0])`;
const RESIDUAL = `import statsmodels.api as sm
inputs = sm.add_constant(s@)
y1 = t - inputs['const'] - 2 * s`;

const NEXT_ROW = `table = s.values
positions = s.index.searchsorted(t.index + pd.Timedelta('10min'))
y1 = pd.Series(table[@], index=t.index)`;

const ROW_AFTER = `p = np.flatnonzero(s.to_numpy() > 60) + 1
y = np.zeros(len(s))
y[@] = 1
y1 = pd.Series(y, index=s.index)`;

const STATUS_BIT = `word = t.round().astype(int)[t.index.minute == 30].reindex(s.index, method='ffill')
y1 = s.where((word@ & 16) > 0, 0.0)`;

const PERMIT = `permit = (t > 45)[t.index.minute == 30].reindex(s.index, method='ffill')
y1 = pd.Series(np.select([permit@], [s], default=0.0), index=s.index)`;

const ADVICE: Advice[] = [
  {
    code: STATUS_BIT.replace('@', ''),
    says: /Fix the type first, with `fillna\(0\)/,
    followed: STATUS_BIT.replace('@', '.$CODE'),
    gives: "y1 = s.where(t.round()[t.index.minute == 30].reindex(s.index, method='ffill') % 32 >= 16, 0.0)",
  },
  {
    code: PERMIT.replace('@', ''),
    says: /for numbers, or `eq\(True\)` for flags/,
    followed: PERMIT.replace('@', '.eq(True)'),
    gives: "y1 = s.where(t[t.index.minute == 30].reindex(s.index, method='ffill') > 45, 0.0)",
  },
  {
    code: "y1 = s.groupby(s.index.to_period('h')).sum().resample('D').max().to_timestamp()",
    says: /Call to_timestamp\(\) first/,
    followed: "y1 = s.groupby(s.index.to_period('h')).sum().to_timestamp().resample('D').max()",
    gives: "y1 = s.resample('h').sum().resample('D').max()",
  },
  {
    code: "table = s[s > 40].to_frame('a')\ny1 = table.assign(b=t)['b']",
    says: /give it the same rows first/,
    followed: "table = s[s > 40].to_frame('a')\ny1 = table.assign(b=t.$CODE)['b']",
  },
  {
    code: 'changes = s.diff().dropna()\ny1 = changes.loc[t[t > 40].index]',
    says: /Use reindex\(\), which leaves a blank/,
    followed: 'changes = s.diff().dropna()\ny1 = changes.reindex(t[t > 40].index)',
    gives: 'y1 = s.diff()[t > 40]',
  },
  {
    code: 'both = pd.concat([s, t])\ny1 = both + both[both > 40]',
    says: /Keep one row for each first/,
    followed: 'both = pd.concat([s, t]).$CODE\ny1 = both + both[both > 40]',
    gives: 'y1 = t + t[t > 40]',
  },
  {
    code: 'y1 = s.iloc[(s.to_numpy() > 40) * 1]',
    says: /If you mean a mask/,
    followed: 'y1 = s.iloc[((s.to_numpy() > 40) * 1)$CODE]',
    gives: 'y1 = s[s > 40]',
  },
  {
    code: FILTER.replace('@', 's'),
    says: /`lfilter_zi\(…\)` times the first reading/,
    followed: `from scipy.signal import lfilter, lfilter_zi
state = lfilter_zi([0.5], [1, -0.5]) * s.iloc[0]
y1 = pd.Series(lfilter([0.5], [1, -0.5], s, zi=state)[0], index=s.index)`,
    gives: `${SMOOTHED}y1 = smoothed(s)`,
  },
  {
    code: 'y1 = pd.Series(s.index.astype(str).str.len(), s.index)',
    says: /Use `strftime\(\)`/,
    followed: "y1 = pd.Series(s.index.strftime('%Y-%m-%d %H:%M:%S').str.len(), s.index)",
  },
  {
    code: 'high = s.to_numpy() > 55\nhigh[1:][high[:-1]] = True\ny1 = pd.Series(high * 1.0, s.index)',
    says: /Use a copy\(\) of the mask/,
    followed: 'high = s.to_numpy() > 55\nhigh[1:][high[:-1].copy()] = True\ny1 = pd.Series(high * 1.0, s.index)',
    gives: 'y1 = ((s > 55) | (s.shift() > 55)) * 1.0',
  },
  {
    code: 'z = np.empty(len(s))\nz[s.values > 50] = 1\nz[s.values <= 50] = 2\ny1 = pd.Series(z, s.index)',
    says: /Use `np.zeros\(\)` or `np.full\(\)`/,
    followed: 'z = np.zeros(len(s))\nz[s.values > 50] = 1\nz[s.values <= 50] = 2\ny1 = pd.Series(z, s.index)',
  },
  {
    code: 'y1 = s[~np.ma.asarray(s.to_numpy()).mask]',
    says: /Use `np.ma.getmaskarray\(\)`/,
    followed: 'y1 = s[~np.ma.getmaskarray(np.ma.asarray(s.to_numpy()))]',
    gives: 'y1 = s',
  },
  {
    code: ROW_AFTER.replace('@', 'p'),
    says: /Leave those out first/,
    followed: ROW_AFTER.replace('@', '$CODE'),
    gives: 'y1 = (s.shift() > 60).astype(float)',
  },
  {
    code: NEXT_ROW.replace('@', 'positions'),
    says: /Limit the positions with/,
    followed: NEXT_ROW.replace('@', '$CODE'),
    gives: 'y1 = s.shift(-1).ffill()',
  },
  {
    code: PEAKS.replace('@', ', distance=3'),
    says: /Keep the rows that equal `rolling\(…, center=True\)\.max\(\)`/,
    followed: 'y1 = s[s == s.rolling(5, center=True).max()]',
    gives: 'y1 = s.iloc[[i for i in range(2, len(s) - 2) if s.iloc[i] == max(s.iloc[i - 2 : i + 3])]]',
  },
  {
    code: PEAKS.replace('@', ''),
    says: /Limit the rows in a top/,
    followed: PEAKS.replace('@', ', $CODE'),
    gives: `from scipy.signal import find_peaks
tops, found = find_peaks(s, plateau_size=1)
y1 = s.iloc[tops[found['plateau_sizes'] <= 5]]`,
  },
  {
    code: FORECAST.replace('@', ''),
    says: /Give it `random_state=0`/,
    followed: FORECAST.replace('@', '$CODE'),
    gives: FORECAST.replace('@', 'random_state=np.random.RandomState(0)'),
    isOnlyOn3: true,
  },
  {
    code: RESIDUAL.replace('@', ''),
    says: /Give it `has_constant='add'`/,
    followed: RESIDUAL.replace('@', ', $CODE'),
    gives: 'y1 = t - 1 - 2 * s',
    isOnlyOn3: true,
  },
  localBins("resample('24h', offset='9h')", 24, 9),
  localBins("resample('D', offset='9h')", 24, 9),
  localBins("resample('D', offset='-2h')", 24, 22, 'Europe/London'),
  { ...localBins("resample('24h', offset='1h')", 24, 1, 'Europe/London'), isLateBefore22: true },
  localBins("resample('24h', offset='150min')", 24, 2.5),
  localBins("resample('8h', offset='6h')", 8, 6),
  localBins("resample('8h')", 8),
  localBins("resample('2h')", 2),
  localBins("resample('3h')", 3, 0, 'Europe/Helsinki'),
  { ...localBins("resample('12h')", 12, 0, 'Atlantic/Azores'), isLateBefore22: true },
  {
    code: "y1 = local.resample('24h').sum()",
    says: /Write 'D', for days from local midnight/,
    followed: "y1 = local.resample('D').sum()",
    gives: 'y1 = local_sums(s, 24)',
  },
  {
    code: "y1 = s.resample('D', offset='9h').sum()",
    says: /Write '24h'/,
    followed: "y1 = s.resample('24h', offset='9h').sum()",
    gives: "y1 = local_sums(s, 24, 9, 'UTC')",
  },
  {
    code: "y1 = s.resample('7D', origin='2024-01-01').sum()",
    says: /Write '168h'/,
    followed: "y1 = s.resample('168h', origin='2024-01-01').sum()",
    gives: "y1 = local_sums(s, 168, 0, 'UTC')",
  },
  {
    code: "y1 = local.resample('7D').sum()",
    says: /For weeks from Monday/,
    followed: 'y1 = local.resample($CODE).sum()',
    gives: 'y1 = local_sums(s, 168)',
  },
  {
    code: "y1 = s.resample('7D', offset='6h').sum()",
    says: /Count them from a Monday/,
    followed: 'y1 = s.resample($CODE).sum()',
    gives: "y1 = local_sums(s, 168, 6, 'UTC')",
  },
  {
    code: "y1 = s.resample('7h').sum()",
    says: /Count them from 1970/,
    followed: "y1 = s.resample('7h', $CODE).sum()",
    gives: "y1 = local_sums(s, 7, -96, 'UTC')",
  },
  {
    code: "y1 = s.resample('2h', origin='start').sum()",
    says: /Leave out origin/,
    followed: "y1 = s.resample('2h').sum()",
    gives: "y1 = local_sums(s, 2, 0, 'UTC')",
  },
  rounding("floor('2h')", 'y1 = local_sums(s, 2)'),
  rounding("floor('1h')", "y1 = local_sums(s, 1, 0, 'UTC')"),
  rounding("ceil('30min')", 'y1 = s'),
  {
    ...rounding('normalize()', "y1 = local_sums(s, 24, 0, 'Atlantic/Azores')", 'Atlantic/Azores'),
    isLateBefore22: true,
  },
  ...Object.entries({ D: 24, '8h': 8 }).map(([rule, hours]) => ({
    code: `${inZone('Atlantic/Azores')}y1 = local.resample('${rule}').sum()`,
    says: /longer than an hour, take the zone off first/,
    followed: `${inZone('Atlantic/Azores')}y1 = local.tz_localize(None).resample('${rule}').sum().tz_localize('Atlantic/Azores', $CODE)`,
    gives: `y1 = local_sums(s, ${hours}, 0, 'Atlantic/Azores')`,
    isLateBefore22: true,
  })),
  {
    code: `${inZone('Atlantic/Azores')}y1 = local.resample('1h').sum()`,
    says: /convert to local time afterwards/,
    followed: "y1 = s.resample('1h').sum().tz_localize('UTC').tz_convert('Atlantic/Azores')",
    gives: "y1 = local_sums(s, 1, 0, 'UTC')",
  },
  {
    code: "y1 = s.asfreq('2h', method='ffill')",
    says: /Use resample\(\), whose bins follow the clock, with mean\(\), last\(\) or ffill\(\)/,
    followed: "y1 = s.resample('2h').ffill()",
    gives: 'y1 = s[(s.index.hour % 2 == 0) & (s.index.minute == 0)]',
  },
  {
    code: 'y1 = s.iloc[::4]',
    says: /Use resample\(\)/,
    followed: "y1 = s.resample('2h').mean()",
    gives: "y1 = local_sums(s, 2, 0, 'UTC') / local_sums(s * 0 + 1, 2, 0, 'UTC')",
  },

  {
    code: "y1 = s.resample('M').sum()",
    says: /'ME', is an error before pandas 2.2. Every version takes/,
    followed: 'y1 = s.resample($CODE).sum()',
    gives: 'y1 = sums_by(s, lambda at: pd.Timestamp(at.year, at.month % 12 + 1, 1) - pd.Timedelta(days=1))',
  },
  {
    code: "y1 = s.where(s > 40).fillna(method='ffill', limit=3)",
    says: /Every version has/,
    followed: 'y1 = s.where(s > 40).ffill(limit=3)',
    gives: `${FILLED}y1 = filled`,
  },

  {
    code: 'y1 = s.rolling(4).sum()',
    settings: [],
    says: /give the window as a duration, .* which changes the values/,
    followed: 'y1 = s.$CODE.sum()',
    gives: "y1 = s.index.to_series().map(lambda at: s[at - pd.Timedelta('59min') : at].sum())",
    data: { isIrregular: true },
  },
  {
    code: 'y1 = s[s > 0].diff()',
    says: /Keep the other rows as blanks, .* That changes the values/,
    followed: 'condition = s > 0\ny1 = s.$CODE.diff()',
    gives: 'y1 = (s - s.shift())[(s > 0) & (s.shift() > 0)]',
  },
  ...['sum', 'mean', 'min', 'max', 'count'].map((name) => ({
    code: `y1 = s[s > 40].resample('1h').${name}().fillna(0)`,
    says: /which skip blanks, use `where/,
    followed: `condition = s > 40\ny1 = s.$CODE.resample('1h').${name}().fillna(0)`,
    gives: `y1 = s[s > 40].resample('1h').${name}().reindex(s.index.floor('1h').unique()).fillna(0)`,
  })),
  {
    code: "rows = s[s > 40]\ny1 = rows.resample('1h').apply(lambda hour: hour.max() - hour.min())",
    says: /Or leave the empty bins out/,
    followed: "rows = s[s > 40]\ny1 = rows.groupby(rows.index.floor('1h')).apply(lambda hour: hour.max() - hour.min())",
  },
  {
    code: 'rows = s[s > 58]\nprint(rows.iloc[-1])\ny1 = s',
    says: /Do that step only if there are enough rows/,
    followed: 'rows = s[s > 58]\n$CODE print(rows.iloc[-1])\ny1 = s',
  },
  {
    code: 'rows = s.where(s > 58)\nprint(rows.idxmax())\ny1 = s',
    says: /Do it only if there is a value/,
    followed: 'rows = s.where(s > 58)\n$CODE print(rows.idxmax())\ny1 = s',
  },
  {
    code: 'rows = s[s > 58]\ny1 = None if rows.empty else rows * 2',
    says: /make the output an empty table/,
    followed: 'rows = s[s > 58]\ny1 = $CODE if rows.empty else rows * 2',
  },
  {
    code: 'parts = []\nfor _, day in s.groupby(s.index.date):\n    parts.append(day - day.min())\ny1 = pd.concat(parts)',
    says: /give the loop's body to the groups' transform/,
    followed: 'y1 = s.groupby(s.index.date).transform(lambda day: day - day.min())',
  },
  {
    code: 'y1 = (s.round(1).rolling(6).mean() > 50.01).astype(int)',
    says: /Round it to nine decimals first/,
    followed: 'y1 = (s.round(1).rolling(6).mean().$CODE > 50.01).astype(int)',
  },
  {
    code: 'y1 = pd.Series(s.reset_index(drop=True).rolling(6).apply(lambda w: w.max() - w.min()).values, s.index)',
    says: /give rolling windows `raw=True`/,
    followed:
      'y1 = pd.Series(s.reset_index(drop=True).rolling(6).apply(lambda w: w.max() - w.min(), $CODE).values, s.index)',
  },
  {
    code: 'y1 = s.where(s > 40).ffill()',
    says: /Cap it, .* leaves the rest of a longer gap blank/,
    followed: 'y1 = s.where(s > 40).ffill($CODE)',
    gives: `${FILLED}y1 = filled`,
  },
  {
    code: 'y1 = s.where(s > 40).interpolate(limit=2)',
    says: /A limit would not help.* changes the values/,
    followed: 'y1 = s.where(s > 40).$CODE',
    gives: `${FILLED}y1 = filled`,
  },
  {
    code: 'y1 = s.where(s > 40).pct_change()',
    settings: [...HALF_HOURS, 'pandas = 2'],
    says: /Give it `fill_method=None`/,
    followed: 'y1 = s.where(s > 40).pct_change($CODE)',
    gives: 'y1 = (s / s.shift() - 1)[(s > 40) & (s.shift() > 40)]',
  },
  {
    code: 'y1 = s.where(s > 40).ewm(alpha=0.5, adjust=False).mean()',
    says: /Fill the gaps first.* That changes the values/,
    followed: 'y1 = s.where(s > 40).$CODE.ewm(alpha=0.5, adjust=False).mean()',
    gives: `${FILLED}${SMOOTHED}y1 = smoothed(filled.fillna(0))`,
  },
  {
    code: FILTER.replace('@', 's.where(s > 40)'),
    says: /Fill the gaps first.* That changes the values/,
    followed: FILTER.replace('@', () => 's.where(s > 40).$CODE'),
    gives: FILLED + FILTER.replace('@', 'filled.fillna(0)'),
  },
  ...[
    ['s / @', 't', 'the divisor', 'a / max(b, 0.001)'],
    ['np.log(@)', 's', 'the value in the logarithm', 'np.log(max(a, 0.001))'],
    ['np.sqrt(@)', '(s - t)', 'the value under the root', 'max(a - b, 0) ** 0.5'],
    ['@ ** 1.5', '(s - t)', 'the value that is raised to a power', 'max(a - b, 0) ** 1.5'],
  ].map(([form, operand, words, byHand]) => ({
    code: `y1 = (${form.replace('@', operand)}).ewm(alpha=0.5, adjust=False).mean()`,
    says: new RegExp(`Limit ${words} first, .* which changes the values below that limit`),
    followed: `y1 = (${form.replace('@', () => `${operand}.$CODE`)}).ewm(alpha=0.5, adjust=False).mean()`,
    gives: `${SMOOTHED}y1 = smoothed(pd.Series([${byHand} for a, b in zip(s, t)], s.index))`,
  })),
  {
    code: "y1 = s.resample('1h').sum()",
    settings: [],
    says: /Write `sum\(min_count=1\)`, which leaves it blank/,
    followed: "y1 = s.resample('1h').$CODE",
    gives: "y1 = local_sums(s, 1, 0, 'UTC')",
    data: { isIrregular: true },
  },
  {
    code: 'y1 = s.map(lambda v: 0 if v < 50 else v).astype(str)',
    says: /Fix the type first/,
    followed: 'y1 = s.map(lambda v: 0 if v < 50 else v).$CODE.astype(str)',
    gives: 'y1 = s.map(lambda v: str(0.0 if v < 50 else v))',
  },
  {
    code: `${OWN_CALL}y1 = rows.resample('D').sum()`,
    says: /Put its result back on the rows of its input with reindex\(\)/,
    followed: `${OWN_CALL}y1 = rows.reindex(s.index).resample('D').sum()`,
  },
  {
    code: 'y1 = pd.concat([s, t]).sort_index().diff()',
    says: /Give it `kind='stable'`/,
    followed: 'y1 = pd.concat([s, t]).sort_index($CODE).diff()',
    gives: 'y1 = pd.Series(np.c_[s, t].ravel(), s.index.repeat(2)).diff()',
  },
  {
    code: 'y1 = pd.concat([s.between_time("12:00", "23:59"), s.between_time("00:00", "11:59")]).diff()',
    says: /If you mean them in order of time, call/,
    followed: 'y1 = pd.concat([s.between_time("12:00", "23:59"), s.between_time("00:00", "11:59")]).$CODE.diff()',
    gives: 'y1 = s - s.shift()',
  },
  {
    code: "y1 = (s[::-1] + t[::-1][t > 40]).rolling('1h').mean()",
    says: /Call sort_index\(\) first/,
    followed: "y1 = (s[::-1].sort_index() + t[::-1][t > 40].sort_index()).rolling('1h').mean()",
  },
  {
    code: "y1 = s.resample('2h').apply(np.cumsum)",
    says: /Use transform\(\)/,
    followed: "y1 = s.resample('2h').transform(np.cumsum)",
    gives: "y1 = s.index.to_series().map(lambda at: s[at.floor('2h') : at].sum())",
  },
  {
    code: `${BY_BAND}y1 = groups.apply(lambda group: group['flow'] * 2).sort_index()`,
    says: /Return a frame, with to_frame\(\)/,
    followed: `${BY_BAND}y1 = groups.apply(lambda group: (group['flow'] * 2).to_frame())['flow'].sort_index()`,
    gives: 'y1 = s * 2',
  },
  {
    code: `${WIDE}.fillna(0)[2]`,
    says: /List the columns straight after it, with reindex\(columns=\[…\]\)/,
    followed: `${WIDE}.reindex(columns=[0, 1, 2]).fillna(0)[2]`,
  },
  {
    code: 'y1 = (pd.get_dummies(s // 30, dtype=float) + 1).sum(axis=1)',
    says: /List the columns straight after it, with reindex\(columns=\[…\], fill_value=0\)/,
    followed: 'y1 = (pd.get_dummies(s // 30, dtype=float).reindex(columns=[0, 1, 2], fill_value=0) + 1).sum(axis=1)',
  },
  {
    code: 'y1 = pd.Series(np.vectorize(lambda v: 0 if v < 50 else v * 0.37)(s), index=s.index)',
    says: /Give it `otypes=\[float\]`/,
    followed: 'y1 = pd.Series(np.vectorize(lambda v: 0 if v < 50 else v * 0.37, $CODE)(s), index=s.index)',
    gives: 'y1 = (s * 0.37).where(s >= 50, 0)',
  },
  {
    code: `${DESPIKE.replace('@', '')}y1 = s.rolling(6).apply(despiked, raw=True)`,
    says: /Edit a copy\(\) of it/,
    followed: `${DESPIKE.replace('@', 'window = window.copy()\n    ')}y1 = s.rolling(6).apply(despiked, raw=True)`,
    gives: 'y1 = s.clip(upper=60).rolling(6).mean()',
  },
  {
    code: 'y1 = s / (t.abs().ewm(alpha=0.5, adjust=False).mean() + 1e-9)',
    says: /Limit the divisor to a value that is not small/,
    followed: 'y1 = s / t.abs().ewm(alpha=0.5, adjust=False).mean().$CODE',
    gives: `${SMOOTHED}y1 = s / smoothed(t.abs()).map(lambda value: max(value, 1))`,
  },
  {
    code: 'y1 = (s.clip(upper=50).rolling(4).std() == 0).astype(int)',
    says: /Round the value first/,
    followed: 'y1 = (s.clip(upper=50).rolling(4).std().$CODE == 0).astype(int)',
    gives: 'window = s.clip(upper=50).rolling(4)\ny1 = (window.max() == window.min()).astype(int)',
  },
  {
    code: 'y1 = np.arccos(s / 55).ewm(alpha=0.5, adjust=False).mean()',
    says: /Give those rows a value with `np.nan_to_num\(…, posinf=0, neginf=0\)`/,
    followed:
      'y1 = pd.Series(np.nan_to_num(np.arccos(s / 55), posinf=0, neginf=0), s.index).ewm(alpha=0.5, adjust=False).mean()',
    gives: `import math${SMOOTHED}y1 = smoothed(s.map(lambda value: math.acos(value / 55) if abs(value) <= 55 else 0))`,
  },
  {
    code: "y1 = local.tz_localize(None).tz_localize('Europe/Berlin', ambiguous='infer')",
    says: /Keep the zone on the timestamps/,
    followed: "y1 = local.tz_convert('Europe/Berlin')",
    gives: 'y1 = s',
  },
  {
    code: `${PIECES.replace('@', '')}y1 = pd.Series(means, s.index)`,
    says: /Edit a copy\(\) of the piece/,
    followed: `${PIECES.replace('@', '.copy()')}y1 = pd.Series(means, s.index)`,
    gives: 'window = s.rolling(3, min_periods=1)\ny1 = (window.sum() - s) / window.count()',
  },
  {
    code: "later = x1['value']\nlater.index += pd.Timedelta('1h')\ny1 = x1['value'] - later",
    says: /Take a copy\(\) of the column first/,
    followed: "later = x1['value'].copy()\nlater.index += pd.Timedelta('1h')\ny1 = x1['value'] - later",
    gives: "y1 = s - s.shift(freq='1h')",
  },
  {
    code: 'y1 = s.rolling(2)',
    says: /Finish the call, with a statistic such as mean\(\)/,
    followed: 'y1 = s.rolling(2).mean()',
    gives: 'y1 = (s + s.shift()) / 2',
  },
  {
    code: "y1 = s.groupby([s.index.floor('1h'), (t > 50).astype('category')], observed=False).sum().unstack().sum(axis=1)",
    says: /Write observed=True/,
    followed:
      "y1 = s.groupby([s.index.floor('1h'), (t > 50).astype('category')], observed=True).sum().unstack().sum(axis=1)",
  },
  {
    code: "y1 = s.groupby(pd.to_datetime(s.index.strftime('%d/%m/%Y'))).transform('mean')",
    says: /Give it format=/,
    followed: "y1 = s.groupby(pd.to_datetime(s.index.strftime('%d/%m/%Y'), format='%d/%m/%Y')).transform('mean')",
    gives: "y1 = s.groupby(s.index.normalize()).transform('mean')",
  },
  {
    code: `${EARLIER}y1 = table.groupby(pd.Grouper(key='earlier', freq='1h'))['flow'].transform('mean')`,
    says: /Group by that column's floor/,
    followed: `${EARLIER}y1 = table.groupby(table['earlier'].dt.floor('1h'))['flow'].transform('mean')`,
  },
  {
    code: `${inZone('Europe/Berlin')}y1 = local.groupby(local.index.floor('1h', ambiguous='NaT')).transform('sum')`,
    says: /Give it `ambiguous=True/,
    followed: `${inZone('Europe/Berlin')}y1 = local.groupby(local.index.floor('1h', $CODE)).transform('sum')`,
    gives: `${inZone('Europe/Berlin')}y1 = local.groupby(local.index.tz_localize(None).floor('1h')).transform('sum')`,
  },
  {
    code: 'y1 = x1.where(x1 > 50, t, axis=1)',
    says: /To match it by timestamp/,
    followed: 'y1 = x1.where(x1 > 50, t, $CODE)',
    gives: 'y1 = s.where(s > 50, t)',
  },
  {
    code: `${SAVGOL}y1 = pd.Series(savgol_filter(high, 5, 2), s.index)`,
    says: /Give it `mode='nearest'`/,
    followed: `${SAVGOL}y1 = pd.Series(savgol_filter(high, 5, 2, $CODE), s.index)`,
    gives: `${SAVGOL}y1 = pd.Series(np.convolve(np.pad(high, 2, 'edge'), [-3, 12, 17, 12, -3], 'valid') / 35, s.index)`,
  },
  {
    code: `${BUTTER}b, a = butter(12, 0.03)\ny1 = pd.Series(filtfilt(b, a, s), s.index)`,
    says: /Design it with `output='sos'`/,
    followed: `${BUTTER}y1 = pd.Series(sosfiltfilt(butter(12, 0.03, $CODE), s), s.index)`,
    gives: `${BUTTER}y1 = pd.Series(sosfiltfilt(zpk2sos(*butter(12, 0.03, output='zpk')), s), s.index)`,
  },
  {
    code: `${IN_DAYS}y1 = s.rolling(int(rows)).mean()`,
    says: /Round it to six decimals/,
    followed: `${IN_DAYS}y1 = s.rolling(int($CODE)).mean()`,
    gives: 'y1 = s.rolling(12).mean()',
  },
  {
    code: 'y1 = s\nfor rows in {2, 3}:\n    y1 = y1.rolling(rows).mean()',
    says: /Put sorted\(\) round it/,
    followed: 'y1 = s\nfor rows in sorted({2, 3}):\n    y1 = y1.rolling(rows).mean()',
  },
];

function follow({ code, says, followed, settings }: Advice): string {
  const message = check(task(code, settings)).findings.find((it) => says.test(it.message))?.message ?? '';
  const quoted = splitAtCode(message).filter((part, at) => at % 2 === 1 && !part.startsWith('#'));
  return task(followed.replace('$CODE', quoted[0]), settings);
}

const LATE = "\ny1 = y1.rename({pd.Timestamp('2026-03-29 01:00Z'): pd.Timestamp('2026-03-29 02:00Z')})";

const ABOUT_OFFSETS = / (?:short-start-offset|short-hold-back|two-sided-window|held-newest-rows)$/;

describe.each(ADVICE)('$code', (advice) => {
  test('has its message, and following it leaves only the offsets to record', () => {
    const { findings: before } = check(task(advice.code, advice.settings));
    expect(before.map(({ message }) => message).join('\n')).toMatch(advice.says);
    expect(findings(follow(advice)).filter((finding) => !ABOUT_OFFSETS.test(finding))).toEqual([]);
  });
});

describe.each(VERSIONS)('on pandas %s', { timeout: 300_000 }, (version) => {
  const batch = new Batch(version);
  const isOld = version === 1.5 || version === 2.1;
  const followings = ADVICE.filter(({ isOnlyOn3 }) => version === 3 || !isOnlyOn3).map((advice) => ({
    code: advice.code,
    actual: batch.add(follow(advice), advice.data),
    expected: batch.add(
      BY_HAND + task(advice.gives ?? advice.code) + (isOld && advice.isLateBefore22 ? LATE : ''),
      advice.data,
    ),
  }));
  test.each(followings)('the advice for $code gives what it says', ({ actual, expected }) => {
    expectSame(written(actual.outputs()), written(expected.outputs()));
  });

  const pages = RULES.map(({ name, doc }) => ({ name, run: batch.add(doc.right, { step: 5, days: 1 }) }));
  test.each(pages)('the cure on the page of $name writes values', ({ run }) => {
    expect(Object.values(written(run.outputs())).map((rows) => rows.length > 0)).toEqual([true, true]);
  });

  const roundings = ['Europe/London', 'Europe/Berlin', 'Atlantic/Azores', 'Asia/Kolkata'].flatMap((zone) =>
    ["floor('1h')", "floor('2h')", "ceil('3h')", "round('8h')", 'normalize()', "floor('2h', ambiguous=True)"].map(
      (key) => {
        const text = task(`${inZone(zone)}y1 = local.groupby(local.index.${key}).sum()`);
        return { zone, key, text, run: batch.add(text, { days: 1 }) };
      },
    ),
  );
  const localizings = ['Europe/London', 'Europe/Berlin', 'Asia/Kolkata'].flatMap((zone) =>
    [
      "s.tz_localize('@')",
      "s.set_axis(s.index.tz_localize('@'))",
      "s.resample('D').sum().tz_localize('@')",
      "s.groupby(s.index.floor('D').tz_localize('@')).sum()",
      "s.tz_localize('@', ambiguous=True, nonexistent='shift_forward')",
    ].map((key) => {
      const text = task(`y1 = ${key.replace('@', zone)}`);
      return { zone, key, text, run: batch.add(text, { days: 1 }) };
    }),
  );
  const binnings = ['America/Santiago', 'Atlantic/Azores', 'Asia/Beirut', 'Europe/Berlin'].flatMap((zone) =>
    ["resample('D')", "resample('1h')", "resample('1h', origin='epoch')", "resample('1h', origin='start_day')"].map(
      (key) => {
        const text = task(`${inZone(zone)}y1 = local.${key}.sum()`);
        // Only a run that starts or ends on that day raises.
        const onEachDay = `import pandas as pd
for noon in pd.date_range('2026-01-01 12:00', periods=365, tz='UTC'):
    pd.Series([1.0], [noon]).tz_convert('${zone}').${key}.sum()`;
        return { zone, key, text, run: batch.add(onEachDay, { days: 1 }) };
      },
    ),
  );
  const edges = ['Europe/Berlin', 'Africa/Cairo', 'Asia/Kolkata'].flatMap((zone) =>
    ["index[-1].floor('1h')", 'index[0].normalize()'].map((key) => {
      const text = task(`${inZone(zone)}y1 = local[local.index < local.${key}]`);
      const onEachHour = `import pandas as pd
hours = pd.date_range('2026-01-01', '2026-12-31', freq='1h', tz='UTC').tz_convert('${zone}')
for hour in hours:
    hour${key.slice(key.indexOf('.'))}`;
      return { zone, key, text, run: batch.add(onEachHour, { days: 1 }) };
    }),
  );
  test.each([...roundings, ...localizings, ...binnings, ...edges])(
    '$key in $zone is reported if, and only if, it raises',
    ({ text, run }) => {
      expect(findings(text).includes('warning clock-change-error')).toBe(run.errors().some(Boolean));
    },
  );

  const spellings = Object.entries({
    "s.resample('@').sum()":
      'H 2h T 5min M ME me 2M MS SM SME BM BME Q QE Q-MAR QE-MAR QS-APR BQ BQE A Y YE AS YS A-MAR Y-MAR YE-MAR AS-APR YS-APR BA BY BYE BY-MAR BYS-APR',
    "s.groupby(s.index.to_period('@')).sum()":
      'H h D W W-MON M m 1M ME MS Q q QE QS Q-MAR QE-MAR QS-APR A Y YE YS A-MAR Y-MAR YE-MAR YS-APR AS-APR',
  }).flatMap(([form, all]) =>
    all.split(' ').map((spelling) => {
      const textOf = (it: string, settings: string[]) => task(`y1 = ${form.replace('@', it)}`, settings);
      const text = textOf(spelling, [`pandas = "${releaseOf(version)}"`]);
      const [recorded, unrecorded] = [text, textOf(spelling, [])].map(
        (it) => check(it).analysis.frequencyProblems[0]?.message,
      );
      const named = [/spells it '(.*)'/.exec(recorded), /Every version takes '(.*)'/.exec(unrecorded)];
      const runOf = (it: string) => batch.add(textOf(it, []), { days: 1 });
      return {
        form,
        spelling,
        recorded,
        run: runOf(spelling),
        advised: named.flatMap((it) => (it ? runOf(it[1]) : [])),
      };
    }),
  );
  test.each(spellings)('$spelling in $form is reported if it raises, with a spelling that works', (trial) => {
    expect(trial.recorded !== undefined, trial.recorded).toBe(trial.run.errors().some(Boolean));
    for (const advised of trial.advised) {
      expect(advised.errors()).toEqual([undefined, undefined]);
      if (trial.recorded === undefined) expectSame(advised.outputs(), trial.run.outputs());
    }
  });
});

test('the offsets that are recommended once the advice is followed hold across both clock changes', () => {
  const scripts = [
    ...ADVICE.filter(({ settings }) => settings === undefined).map(follow),
    ...RULES.map(({ doc }) => doc.right),
  ];
  const trials = [...new Set(scripts)]
    .filter((script) => !script.includes('plant'))
    .flatMap((script) => [0, 1].map((seed) => ({ script, world: 'grid' as const, seed, cuts: 3 })));
  const failures = tryOnPandas(trials, 3).filter(({ wrong, raised }) => wrong ?? raised);
  expect(failures.map(describeVerdict).join('\n')).toBe('');
}, 300_000);

test.each([
  ['y1 = s.diff()', [], /duration/],
  ['y1 = s[s > 0].shift()', HALF_HOURS, /duration/],
  ['y1 = s.ewm(span=5).mean()', [], /duration/],
  ["y1 = s.rolling(5, win_type='triang').mean()", [], /duration/],
  ["y1 = s.resample('D').sum().cumsum()", HALF_HOURS, /each day, or/],
  ["y1 = s.groupby(s.index.to_period('Y-MAR')).sum()", HALF_HOURS, /YE-MAR/],
  ["y1 = s.rolling('1M').sum()", HALF_HOURS, /ME/],
])('%s is not given advice that it cannot take', (code, settings, advice) => {
  const messages = check(task(code, settings)).findings.map(({ message }) => message);
  expect(messages).not.toEqual([]);
  expect(messages.join('\n')).not.toMatch(advice);
});

test('an offset that pandas 3 ignores is reported when the version is recorded as 3', () => {
  const on = (pandas: string) => findings(task("y1 = local.resample('D', offset='9h').sum()", [`pandas = ${pandas}`]));
  expect(on('3')).toContain('warning version-dependent-window');
  expect(on('2')).not.toContain('warning version-dependent-window');
});

test('all advice with code in it, for the cases and the specification, is followed above', () => {
  const texts = [...cases().map(([, text]) => text), ...readExamples().map(({ script }) => task(script))];
  const advice = texts.flatMap((text) => {
    const result = checkScript(text);
    if (result.kind !== 'task') return [];
    const { outputs, conditions } = result.analysis;
    const needs = outputs.flatMap((output) => [output.history, output.future]);
    return [...conditions, ...needs.flatMap((need) => ('obstacles' in need ? need.obstacles : []))].map(
      (it) => it.advice,
    );
  });
  const withCode = [...new Set(advice)].filter((it) => /\w[(=]/.test(it.replaceAll(/`# windowlint.*?`/g, '')));
  expect(withCode.length).toBeGreaterThan(10);
  expect(withCode.filter((it) => !ADVICE.some(({ says }) => says.test(it)))).toEqual([]);
});
