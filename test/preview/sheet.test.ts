import { describe, expect, test } from 'vitest';
import { align } from '../../server/src/align/align';
import type { Channel } from '../../server/src/align/channel';
import { Origin } from '../../server/src/align/rows';
import { writeCsv } from '../../server/src/align/write-csv';
import { Sheet, type SheetContent } from '../../server/src/preview/sheet';
import type { Mode } from '../../server/src/task/settings';

const channel = (name: string, times: number[], values = times): Channel => ({
  name,
  times: Float64Array.from(times),
  values: Float64Array.from(values),
});

function sheetOf(channels: Channel[], mode: Mode, to: number, outputs?: SheetContent['outputs']): Sheet {
  const window = { from: 0, to };
  const rows = align(channels, { mode, ...window, schedule: to / 2 });
  return new Sheet({ id: '', channels, window, rows, interpolated: [], outputs });
}

describe('a million rows', () => {
  const times = Array.from({ length: 1e6 }, (_, row) => row * 1000);
  const values = times.map((time) => (time === 123_456_000 ? 99 : (time / 1000) % 7));
  const sheet = sheetOf([channel('x1', times, values)], 'merge-union', 1e9);

  test('are thinned to the width of the timeline, and keep a spike of one event', () => {
    const { lanes, rows } = sheet.timeline({ from: 0, to: 1e9, pixels: 800 });
    expect(rows.length).toBeLessThanOrEqual(801);
    expect(lanes[0]?.events.length).toBeLessThanOrEqual(1604);
    expect(lanes[0]?.events).toContainEqual([123_456_000, 99]);
    expect(lanes[0]?.cells).toEqual([]);
  });

  test('show every event once zoomed in', () => {
    const { lanes, rows } = sheet.timeline({ from: 5000, to: 7000, pixels: 800 });
    expect(rows).toEqual([5000, 6000, 7000]);
    expect(lanes[0]?.events.map(([time]) => time)).toEqual([4000, 5000, 6000, 7000, 8000]);
  });

  test('open on a stretch whose events can be told apart', () => {
    expect(sheet.timeline({ from: 0, to: sheet.view.openingSpan, pixels: 250 }).areRowsDense).toBe(false);
  });

  test('are found by index and by time', () => {
    expect(sheet.rows(999_998, 300).map(({ index }) => index)).toEqual([999_998, 999_999]);
    expect([-5, 1400, 1600, 2e9].map((time) => sheet.nearestRow(time)?.index)).toEqual([0, 1, 2, 999_999]);
  });
});

test('under Merge Align a fresh cell points back at its event', () => {
  const sheet = sheetOf([channel('x1', [1, 2, 3]), channel('x2', [5])], 'merge-align', 10);
  const [fast] = sheet.timeline({ from: 0, to: 10, pixels: 500 }).lanes;
  expect(fast?.cells).toEqual([{ time: 5, value: 3, origin: Origin.fresh, eventTime: 3 }]);
});

test('a channel that Snapshot skips is blank', () => {
  const sheet = sheetOf([channel('x1', [1, 7]), channel('x2', [2])], 'snapshot', 10);
  expect(sheet.rows(1, 1)[0]?.cells[1]).toEqual({ value: null, origin: Origin.blank });
});

test('outputs keep their own stamps, and their text stays text', () => {
  const output = { ...channel('y1', [0, 2000], [0, 1]), output: 'y1', labels: new Map([[1, '=1+1']]) };
  const sheet = sheetOf([channel('x1', [1000, 2000], [5, 6])], 'merge-union', 3000, [output]);
  expect(sheet.rows(0, 9).map(({ time, cells }) => [time, ...cells.map(({ value }) => value)])).toEqual([
    [0, null, 0],
    [1000, 5, null],
    [2000, 6, '=1+1'],
  ]);
  expect([...writeCsv(sheet.table())].join('').split('\n').slice(1, 4)).toEqual([
    '1970-01-01T00:00:00Z,,0',
    '1970-01-01T00:00:01Z,5,',
    `1970-01-01T00:00:02Z,6,"'=1+1"`,
  ]);
});
