// Random task scripts, composed from the operations that the analysis models. Each step turns the Series `s` into another.
import fc from 'fast-check';

export interface Operation {
  readonly code: string;
  /** On a grid, random data shows its whole reach, so the analysis can be held to it. */
  readonly isPlain: boolean;
  /** It changes the stamps or works in bins. Two such steps can cancel in ways that the analysis does not follow. */
  readonly isCoarse: boolean;
}

/** `{{a|b}}` stands for a choice. */
function expand(template: string): fc.Arbitrary<string> {
  const parts = template
    .split(/\{\{(.*?)\}\}/s)
    .map((part, at) => fc.constantFrom(...(at % 2 ? part.split('|') : [part])));
  return fc.tuple(...parts).map((texts) => texts.join(''));
}

function operations(templates: readonly string[], isPlain: boolean, isCoarse: boolean): fc.Arbitrary<Operation>[] {
  return templates.map((template) => expand(template).map((code) => ({ code, isPlain, isCoarse })));
}

const ROWS = '{{1|2|3|4|7}}';
const SIGNED = '{{1|2|5|-1|-3}}';
const SPAN = "'{{45min|1h|2h|150min|5h}}'";
const BIN = "'{{1h|90min|2h|8h|24h|D}}'";
const SIDES = "{{|, label='right'}}{{|, closed='right'}}";
const CLOSED = "{{|, closed='left'|, closed='both'}}";
const STATISTIC = '{{mean|sum|mean|max|std|count|first|last|median}}';
const DAY_KEY =
  "{{s.index.date|s.index.floor('4h')|s.index.ceil('2h')|s.index.round('3h')|(s.index - pd.Timedelta('6h')).floor('D')|s.index.normalize()|pd.Grouper(freq='3h')|pd.Grouper(freq='8h', offset='6h', closed='right')}}";

const PLAIN = [
  `s = s.rolling(${ROWS}{{|, center=True}}${CLOSED}).{{mean|sum}}()`,
  `s = s.rolling(${SPAN}{{|, center=True}}${CLOSED}).{{mean|sum}}()`,
  `s = s[::-1].rolling({{3|'2h'}}).mean()[::-1]`,
  's = s.rolling(pd.api.indexers.FixedForwardWindowIndexer(window_size={{2|5}})).mean()',
  `s = s.shift(${SIGNED})`,
  `s = 50 + s.diff(${SIGNED})`,

  's = pd.Series(np.gradient(s.to_numpy()), index=s.index) + 50',
  "s = pd.Series(np.convolve(s.values, np.ones({{3|4}}) / 3, mode='same'), index=s.index)",
  's = pd.Series(np.convolve(s.values, [0.2, 0.5, 0.3])[:len(s)], index=s.index)',
  "s = pd.Series(np.convolve(s.values, [0.2, 0.5, 0.3], 'valid'), index=s.index[{{2:|1:-1|:-2}}])",
  's = pd.Series(np.diff(s.values), index=s.index[{{1:|:-1}}]) + 50',
  's = pd.Series({{np.r_[np.nan, s.values[:-1]]|np.append(s.values[2:], [0, 0])|np.roll(s.values, 2)}}, index=s.index)',
  's = pd.Series(ndimage.{{convolve1d|correlate1d}}(s.values, {{[0.1, 0.2, 0.3, 0.4]|[0.2, 0.3, 0.5]}}{{|, origin=1|, origin=-1}}), index=s.index)',
  's = pd.Series(signal.lfilter([0.5, 0.3, 0.2], 1, s.values), index=s.index)',
  'a, b = s.to_numpy(), np.full(len(s), np.nan)\nfor i in range(3, len(a) - 1):\n    b[i] = a[i - 3 : i + {{1|2}}].mean()\ns = pd.Series(b, index=s.index)',
  'out, last = [], None\nfor v in s:\n    out.append(0 if last is None else v + last)\n    last = v\ns = pd.Series(out, index=s.index)',
  'out, held = [], deque(maxlen=4)\nfor v in s:\n    held.append(v)\n    out.append(sum(held) / len(held))\ns = pd.Series(out, index=s.index)',
  'a = s.to_numpy()\ns = pd.Series([{{a[: i + 1][-4:]|a[i:][:3]|a[: i + 3][-5:-1]}}.sum() for i in range(len(a))], index=s.index)',
  's = s * 2 - 3',
];

const PLAIN_AND_COARSE = [
  `s = s.cumsum()\ns = s - s.shift(${ROWS})`,
  `s = s.resample(${BIN}${SIDES}).{{mean|sum}}()`,
  `s = s.resample('{{2h|8h}}'${SIDES}, offset='{{1h|6h|20min}}').mean()`,
  `s = s.resample('{{7h|100min}}', origin='epoch'${SIDES}).mean()`,
  `s = s.groupby(${DAY_KEY}).transform('mean')`,
  `s = s.groupby(${DAY_KEY}).cumsum()`,
  "s = s.groupby(s.index.{{floor|ceil|round}}('{{2h|3h}}')).mean()",
  "s = s.shift(freq='{{45min|2h|-1h}}')",
];

const OTHERS = [
  `s = s.resample(${BIN}${SIDES}).${STATISTIC}()`,
  `s = s.resample('{{W|W|W-WED|B|MS|ME|SMS|SME|BME}}'{{|, label='right'|, label='left'}}{{|, closed='right'|, closed='left'}}).${STATISTIC}()`,
  `s = s.resample('{{10min|30min|45min|2h}}'${SIDES}).{{ffill()|bfill()|nearest()|asfreq()|interpolate()|ffill(limit=1)|mean().ffill()|sum()}}`,
  `s = s.resample(${BIN}${SIDES}).{{apply(lambda c: c.sum())|agg(['min', 'max'])['max']|transform('sum')}}`,
  `s = s.rolling(${SPAN}{{|, min_periods=2}}{{|, closed='neither'}}).{{max()|std()|count()|apply(np.ptp, raw=True)}}`,
  `s = s.rolling(4, min_periods=1{{|, center=True}}).{{min|median}}()`,
  `s = s.groupby(${DAY_KEY}).{{diff()|shift(1, fill_value=0)|shift(-1)|cummax()|ffill()|cumcount()|rank()|transform('first')|transform('last')|transform(lambda g: g - g.mean())|transform(lambda g: g.rolling(3).mean())|transform(lambda g: g - g.iloc[0])}}`,
  `s = s.groupby(${DAY_KEY}).${STATISTIC}()`,
  's = s.groupby(s.index.{{hour|minute|hour // 8}}).{{shift(1)|diff(2)|transform(lambda g: g.rolling(2).mean())}}',
  "s = s.groupby([s.index.date, s.index.hour // 6]).transform('{{mean|cumsum}}')",
  `s = s.ewm({{span=3|alpha=0.7|halflife=1, adjust=False|halflife='20min', times=s.index}}).mean()`,
  's = pd.Series(signal.{{lfilter|filtfilt}}(*signal.butter({{1|2}}, 0.4), s.fillna(50).values), index=s.index)',
  's = pd.Series(signal.medfilt(s.fillna(50).values, 3), index=s.index)',
  's = pd.Series(ndimage.{{uniform_filter1d|maximum_filter1d|median_filter|gaussian_filter1d}}(s.fillna(50).values, {{2|3|4}}), index=s.index)',
  'out, level = [], 0\nfor v in s.fillna(50):\n    level += 0.6 * (v - level)\n    out.append(level)\ns = pd.Series(out, index=s.index)',
  'out, total = [], 0\nfor v in s.fillna(50):\n    total += v\n    out.append(total)\ns = pd.Series(out, index=s.index).diff({{1|3}})',
  `s = pd.Series([s.loc[{{: at].tail(3)|at :].head(2)|: at - pd.Timedelta('100min')].tail(2)|at - pd.Timedelta('2h') : at]}}.to_numpy().sum() for at in s.index], index=s.index)`,
  's = s.iloc[signal.argrelextrema(s.round(6).values, np.{{greater|less_equal}}, order={{1|3}})[0]]',
  's = s.where(s > {{30|55}})',
  "s = s.resample('MS').{{sum|mean}}()\ns.index = s.index + {{pd.DateOffset(months=1)|pd.offsets.MonthEnd(0)|pd.offsets.MonthEnd(1)}}",
  's = 30.0 * pd.Series(ndimage.binary_{{opening|closing|dilation|erosion}}(s.values > 40{{|, np.ones(4)|, iterations=2}}), index=s.index) + s',
  "on = s > 35\ns = (on.groupby({{(~on)|(on != on.shift())}}.cumsum()).{{cumsum()|cumcount()|transform('sum')|transform('size')}} {{>= 3|* 5 < 12|== 2}}) * 30.0 + s",
  "s = s.between_time('{{02:00|10:10}}', '{{14:00|23:50}}').resample('{{D|24h}}'{{|, label='right'}}).{{min|sum|first|last}}()",
  "t = pd.DataFrame({'a': s, 'b': s * s})[s > 60].resample('2h').sum()\ns = t.b / t.a",
  's = s.where(s.index.hour {{>= 3|% 2 == 0}})',
  "s = {{s[s > 35]|s[s.shift(2) > 35]|s.iloc[2:]|s[s.index >= s.index[0] + pd.Timedelta('2h')]|s[s.index < x1.index[-1].floor('h')]|s.dropna()|s.between_time('05:00', '21:00')|s[s.index.hour != 2]|s.iloc[1:]|s.iloc[:-1]}}",
  's = s.{{ffill()|bfill()|ffill(limit=2)|bfill(limit=1)|interpolate()|interpolate(limit=1)|fillna(0)|fillna(s.mean())|pct_change(fill_method=None) + 2}}',
  "s = s.reindex(x1.index{{|, method='ffill'|, method='bfill'|, method='nearest'|, method='ffill', limit=2|, fill_value=0}})",
  "s = s{{ + | - |.combine_first}}(x2['value']{{|.rolling('1h').mean()|.resample('2h').mean()|.shift(-2)}})",
  "s = s.add(x2['value'].resample('1h', label='right').mean(), fill_value=0)",
  "s = pd.concat([s, x2['value']], axis=1, sort=True{{|, join='inner'}}){{|.ffill()}}.mean(axis=1)",
  "s = pd.merge_asof(x2, s.to_frame('s'), left_index=True, right_index=True{{|, direction='forward'|, direction='nearest'}}{{|, tolerance=pd.Timedelta('40min')}}{{|, allow_exact_matches=False}})['s']",
  "s = s - s.resample('{{D|3h}}').mean().reindex(s.index, method='ffill')",
  "s = s - pd.Series(s.index.floor('D').map(s.resample('D').mean().shift({{0|1}})), index=s.index)",
  "s = pd.Series(s.{{reindex|asof}}(s.index - pd.Timedelta('{{1h|100min}}')).values, index=s.index)",
  "s = x2['value'][x2['value'] > 60].resample('1h').mean().to_frame('a').{{assign(b=s)|join(s.rename('b'), how='outer')|join(s.rename('b'), how='inner')}}[{{'b'|'a'}}]",
  "s = s.asfreq('{{10min|30min|1h}}'{{|, method='ffill'}})",
  "s = s.set_axis(s.index {{+|-}} pd.Timedelta('{{30min|100min}}'))",
  "s = s.set_axis(s.index.floor('2h')).groupby(level=0).mean()",
  "t = s.to_frame('v').rename_axis('time').reset_index()\nt['v'] = t['v'].shift(1) + t['time'].dt.hour\ns = t.set_index('time')['v']",
  's = (s / s.index.to_series().diff().dt.total_seconds() * 1800).clip(upper=500)',
  's = s.{{cumsum()|expanding().mean()|sub(s.iloc[0])|sub(s.mean())}}{{|.diff()|.rolling(3).std()}}',
];

const WIDE = "s.{{rolling('5h').mean()|shift(-3)|rolling(5, center=True).sum()}}";

/** Some of these write through to another table on pandas 2, and not on 3. */
const EDITS = [
  // Views and aliases.
  `new = np.array(${WIDE})\na = np.array(s)\nv = {{a|a[:]|a[::-1][::-1]|a.view()|a.ravel()|a.reshape(-1)|a.T|np.asarray(a)|np.squeeze(a)|a.astype(float, copy=False)|a.copy()}}\n{{v[:] = new|v += new|v[v > 50] = new[v > 50]|np.add(v, new, out=v)|np.copyto(v, new)|v[...] = new}}\ns = pd.Series(a, index=s.index)`,
  `new = np.array(${WIDE})\na = np.array(s)\nv = {{a[:]|a.view()|np.asarray(a)|a.reshape(-1)}}\na {{+=|*=}} new\ns = pd.Series(v, index=s.index)`,
  'a = np.array(s)\nv = a[{{1:|2:}}]\nv {{+=|-=}} np.array(s)[: len(v)]\ns = pd.Series(a, index=s.index)',
  `new = np.array(${WIDE})\na = np.array(s)\nt = pd.{{Series|DataFrame}}(a, index=s.index{{|, copy=False|, copy=True}})\na[:] = new\ns = pd.DataFrame(t).iloc[:, 0]`,
  `new = ${WIDE}\nt = s.copy()\nv = {{t|t[:]|t.iloc[:]|t.copy(deep=False)|t.rename('v', copy=False)|t.loc[:]|pd.Series(t)}}\n{{v[:] = new|v.iloc[:] = new.values|v += new|v.update(new)|v[v > 50] = new}}\ns = t`,
  `new = ${WIDE}\nt = s.to_frame('a').copy()\nv = {{t['a']|t.a|t.iloc[:, 0]|t.loc[:, 'a']}}\n{{v[:] = new|v += new|v.mask(v > 50, new, inplace=True)|t['a'] = new|t.loc[:, 'a'] = new}}\ns = {{v|t['a']}}`,
  // Edits in place.
  `s = s.copy()\ns.{{where|mask}}(s > 50, ${WIDE}, inplace=True)`,
  's = s.where(s > 30)\ns.{{ffill(limit=2, |bfill(limit=1, |fillna(0, |dropna(|interpolate(limit=1, |clip(40, 60, }}inplace=True)',
  `s = s.copy()\n{{s[s > 50]|s.loc[s > 50]|s.loc[s.index.hour < 12]}} {{=|+=}} ${WIDE}`,
  `new = ${WIDE}\nt = s.to_frame('a')\n{{t.insert(1, 'b', new)|t['b'] = new|t.loc[:, 'b'] = new|t[['b']] = new.to_frame()}}\n{{|t.pop('a')|del t['a']|t.drop(columns='a', inplace=True)|t.rename(columns=dict(a='b', b='a'), inplace=True)|t.eval('a = a + b', inplace=True)}}\ns = {{t.sum(axis=1)|t.iloc[:, 0]}}`,
  `def edit(target, new):\n    {{target[:] = new|target += new|target = new}}\ns = s.copy()\nedit(s, ${WIDE})`,
  // Arrays.
  `a, b = np.array(${WIDE}), np.array(s)\nz = np.zeros(len(s))\nnp.{{divide(a, b, out=z, where=b > 50)|add(a, b, z)|clip(a, 0, 1e9, z)|maximum(a, b, out=z)|putmask(z, b > 50, a)|sqrt(a, out=z)}}\ns = pd.Series(z, index=s.index)`,
  `a = np.column_stack([s, ${WIDE}])\n{{|a[:, 0] += a[:, 1]|a.T[0] = a.T[1]|a = a[:, ::-1]|a[:, [0, 1]] = a[:, [1, 0]]}}\ns = pd.Series({{a[:, 0]|a.T[0]|a.sum(axis=1)|a @ [1, 0.5]}}, index=s.index)`,
  'a = np.array(s)\n{{a[1:] += a[:-1].copy()|a[:-2] = a[2:].copy()|a[2:] = a[2:] - a[:-2] + 50}}\ns = pd.Series(a, index=s.index)',
  'a, out = np.array(s), np.full(len(s), np.nan)\nfor i in range(3, len(a)):\n    w = a[i - 3 : i + 1]{{|.copy()}}\n    w {{-= 0.1 * w.mean()|*= 0.9}}\n    out[i] = w[{{0|-1}}]\ns = pd.Series(out, index=s.index)',
  'a = np.lib.stride_tricks.sliding_window_view(np.array(s), 4)\ns = pd.Series(a{{.mean(axis=1)|[:, 0]|[:, -1]}}, index=s.index[{{3:|:-3}}])',
  // Dicts and lists.
  `d = dict(a=s, b=${WIDE})\ne = {{d|d.copy()|dict(d)}}\n{{e['a'] = e['b']|e.update(a=e['b'])|e['a'] = e.pop('b')|e.setdefault('a', e['b'])|e['a'] = e['a'] + e['b']}}\ns = {{d['a']|d.get('a')|pd.DataFrame(d).sum(axis=1)|sum(d.values())}}`,
  `d = dict(a=s.copy(), b=${WIDE})\nfor v in {{d.values()|list(d.values())[:1]|dict(d).values()}}:\n    v += d['b']\ns = d['a']`,
  `d = dict(a=s, b=${WIDE})\n{{|d['a'] = d.pop('a')|del d['a']|d = dict(reversed(d.items()))}}\ns = {{next(iter(d.values()))|list(d.values())[-1]|d.popitem()[1]|pd.DataFrame(d).iloc[:, 0]}}`,
  `held = [s, ${WIDE}]\nother = {{held|held[:]}}\nother{{.reverse()|.pop(0)|.insert(0, held[1])|[0] = held[1]}}\ns = held[0]`,
  'seen, out = dict(), []\nfor v in s:\n    out.append(v + seen.get({{0|1}}, 0))\n    seen[1], seen[0] = seen.get(0, 0), v\ns = pd.Series(out, index=s.index)',
];

const anyOperation = fc.oneof(
  ...operations(PLAIN, true, false),
  ...operations(PLAIN_AND_COARSE, true, true),
  ...operations(OTHERS, false, true),
);
const anyEdit = fc.oneof(...operations(EDITS, false, false));
const plainOperation = fc.oneof(...operations(PLAIN, true, false), ...operations(PLAIN_AND_COARSE, true, true));

const HEADER = `from collections import deque
import numpy as np
import pandas as pd
from scipy import ndimage, signal
`;

export interface Pipeline {
  readonly script: string;
  readonly operations: readonly Operation[];
  readonly isLocal: boolean;
}

export function scriptOf(code: string, zone?: string): string {
  const local = zone ? `x1, x2 = (x.tz_localize('UTC').tz_convert('${zone}') for x in (x1, x2))\n` : '';
  return `${HEADER}${local}s = x1['value']\n${code}\ny1 = s\n`;
}

/** An edit among few other steps, whose reach would hide one that was lost. */
export const editingPipelines: fc.Arbitrary<Pipeline> = fc
  .tuple(fc.array(plainOperation, { maxLength: 1 }), fc.array(anyEdit, { minLength: 1, maxLength: 2 }))
  .map((groups) => groups.flat())
  .map((steps) => ({ script: scriptOf(steps.map(({ code }) => code).join('\n')), operations: steps, isLocal: false }));

export const pipelines: fc.Arbitrary<Pipeline> = fc
  .tuple(
    fc.oneof(
      { weight: 4, arbitrary: fc.array(anyOperation, { minLength: 1, maxLength: 4 }) },
      { weight: 1, arbitrary: fc.array(plainOperation, { minLength: 1, maxLength: 3 }) },
    ),
    fc.constantFrom(undefined, undefined, undefined, 'Europe/Berlin', 'Europe/London', 'Asia/Kolkata'),
    fc.constantFrom('', '', '', '\ns = s.tz_localize(None)'),
  )
  .map(([steps, zone, ending]) => ({
    script: scriptOf(steps.map(({ code }) => code).join('\n') + (zone ? ending : ''), zone),
    operations: steps,
    isLocal: zone !== undefined,
  }));
