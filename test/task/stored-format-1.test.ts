// What users stored with format version 1. These texts never change: a later release must read each as it is.
import { describe, expect, test } from 'vitest';
import { readFolderDefaults, readSettings } from '../../server/src/task/read-settings';
import { DAY, HOUR, MINUTE, SECOND } from '../../server/src/time/units';
import { findings, offsets, script } from '../rules/check';

const KEYS: [line: string, field: string, value: unknown][] = [
  ['mode = "Merge Union"', 'mode', 'merge-union'],
  ...['merge-align', 'interval', 'keys', 'snapshot'].map(choice('mode', 'mode')),
  ['interval = "5min"', 'interval', 5 * MINUTE],
  ['keys = ["x1"]', 'keys', ['x1']],
  ['functions = { x1 = "discrete" }', 'functions', new Map([['x1', 'discrete']])],
  ['functions = { x1 = "interpolated" }', 'functions', new Map([['x1', 'interpolated']])],
  ['start-offset = "1h"', 'startOffset', HOUR],
  ['hold-back = "1h"', 'holdBack', HOUR],
  ['realtime-offset = "2min"', 'realtimeOffset', 2 * MINUTE],
  ...['dataframe', 'per-row', 'none'].map(choice('calculation', 'calculation')),
  ...['channel', 'table', 'json', 'sql'].map(choice('destination', 'destination')),
  ['schedule = "15min"', 'schedule', expect.objectContaining({ period: 15 * MINUTE })],
  ['page-size = 10000', 'pageSize', 10_000],
  ['max-gap = "10min"', 'maxGap', 10 * MINUTE],
  ['max-lateness = "90s"', 'maxLateness', 90 * SECOND],
  ['tolerance = 0.01', 'tolerance', 0.01],
  ['inputs = ["flow", "level"]', 'inputs', ['flow', 'level']],
  ['outputs = ["hourly_flow"]', 'outputs', ['hourly_flow']],
  ['column = "Value"', 'column', 'Value'],
  ['data = "exports/march.csv"', 'data', 'exports/march.csv'],
  ['channels = { x1 = "FT-101.PV" }', 'channels', new Map([['x1', 'FT-101.PV']])],
  ['time-zone = "Europe/Berlin"', 'timeZone', 'Europe/Berlin'],
  ...['day-first', 'month-first', 'year-first'].map(choice('date-order', 'dateOrder')),
  ...['point', 'comma'].map(choice('decimal', 'decimal')),
  ['good-quality = "0, OK"', 'goodQuality', '0, OK'],
  ['encoding = "windows-1252"', 'encoding', 'windows-1252'],
  ...Object.entries({
    '90min': 90 * MINUTE,
    '1h30m': 90 * MINUTE,
    '1.5h': 90 * MINUTE,
    '2d': 2 * DAY,
    '1w': 7 * DAY,
    '250ms': 250,
    '1 hour and 30 minutes': 90 * MINUTE,
    '01:30:00': 90 * MINUTE,
    '1.02:00:00': 26 * HOUR,
    '1 day, 02:00:00': 26 * HOUR,
    PT90M: 90 * MINUTE,
    P1DT2H: 26 * HOUR,
    0: 0,
  }).map(([text, length]): [string, string, number] => [`hold-back = "${text}"`, 'holdBack', length]),
];

function choice(key: string, field: string) {
  return (value: string): [string, string, string] => [`${key} = "${value}"`, field, value];
}

describe.each(KEYS)('%s', (line, field, value) => {
  const expected = { settings: { [field]: value }, problems: [] };

  test('reads from a block', () => {
    expect(readSettings(script([line]))).toMatchObject(expected);
  });

  test('reads from pyproject.toml', () => {
    expect(readFolderDefaults('/plant/pyproject.toml', `[tool.windowlint]\n${line}`)).toMatchObject(expected);
  });
});

test('a major version of pandas still decides how a frequency is spelt', () => {
  const hourly = (version: number) =>
    script([`pandas = ${version}`, 'hold-back = "1h"'], "y1 = x1.resample('H').mean()");
  expect(findings(hourly(3))).toContain('error invalid-frequency');
  expect(findings(hourly(2))).not.toContain('error invalid-frequency');
});

test('the directives of the manual still declare and waive', () => {
  const text = `# /// script
# [tool.windowlint]
# start-offset = "2h"
# ///
from plant import smooth

# windowlint: history=2h future=0 the filter's manual gives its length
y1 = smooth(x1)

y2 = x1.resample('10min').mean()  # windowlint: ignore[short-hold-back] live display
`;
  expect(findings(text).filter((finding) => !finding.startsWith('hint'))).toEqual([]);
  expect(offsets(text.slice(0, text.indexOf('\ny2')))).toEqual(['2h', '0']);
});
