import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { keepInside, revealing, zoomed } from '../../client/src/webview/chart/visible-time';
import { formatValue } from '../../client/src/webview/format';
import { type FigureInput, layOutFigure } from '../../client/src/webview/offsets/figure-layout';
import { firstRowAt, firstRowShowing, ROWS_IN_VIEW, scrollLength } from '../../client/src/webview/rows/table-scroll';
import { DAY, HOUR, MINUTE } from '../../server/src/time/units';

const exact = (duration: number, least = duration) => ({ kind: 'exact', duration, least }) as const;

function figure(input: Partial<FigureInput>, width = 600) {
  const none = { lookBack: 0, holdBack: 0, realtimeOffset: 0, history: exact(0), future: exact(0) };
  return layOutFigure({ ...none, written: HOUR, isSingleRow: false, ...input }, width);
}

describe('the offsets figure', () => {
  test('the hold-back moves the last-written tick away from the end of the window', () => {
    const { bands } = figure({ holdBack: HOUR, realtimeOffset: 2 * MINUTE });
    expect(bands.written.right).toBeLessThan(bands.unread.left);
    const without = figure({}).bands;
    expect(without.written.right).toBe(without.unread.left);
  });

  test('a reach sticks out of what is read exactly when the offset is too short for a value that is written', () => {
    const duration = fc.oneof(fc.constant(0), fc.integer({ min: 1, max: 400 * DAY }), fc.integer({ min: 1, max: 9 }));
    const durations = fc.tuple(duration, duration, duration, duration, duration, duration);
    const property = fc.property(durations, fc.integer({ min: 200, max: 1500 }), (values, width) => {
      const [lookBack, holdBack, realtimeOffset, written, before, after] = values;
      const input = { lookBack, holdBack, realtimeOffset, written, history: exact(before), future: exact(after) };
      const { bands, history, future } = figure(input, width);
      expect(history !== undefined && history.end < bands.lookback.left - 10).toBe(written > 0 && before > lookBack);
      expect(future !== undefined && future.end > bands.held.right + 10).toBe(written > 0 && after > holdBack);
      for (const band of Object.values(bands)) {
        expect(band.left).toBeGreaterThanOrEqual(0);
        expect(band.right).toBeLessThanOrEqual(width);
        expect(band.right - band.left > 10).toBe(band.duration > 0);
      }
    });
    fc.assert(property, { seed: 4, numRuns: 500 });
  });

  test('an offset that is exact on the grid is not called short', () => {
    const future = exact(HOUR, 55 * MINUTE);
    expect(figure({ future, holdBack: 55 * MINUTE }).future).toMatchObject({ state: 'covered' });
    expect(figure({ future, holdBack: 50 * MINUTE }).future).toMatchObject({ state: 'short', shortfall: 10 * MINUTE });
  });

  test('no offset covers a reach that has no number, or one in a per-row task', () => {
    expect(figure({ lookBack: DAY, history: { kind: 'unknown' } }).history?.state).toBe('open');
    expect(figure({ lookBack: DAY, history: exact(HOUR), isSingleRow: true }).history?.state).toBe('short');
  });
});

describe('the table', () => {
  test.each([5, 100, 1e6, 20e6])('scrolls from the first of %d rows to the last', (rows) => {
    expect(scrollLength(rows)).toBeLessThan(17e6);
    expect(firstRowAt(0, rows)).toBe(0);
    expect(Math.min(rows, firstRowAt(1, rows) + ROWS_IN_VIEW)).toBe(rows);
  });

  test('moves as little as it can for a step, and centres on a jump', () => {
    const firsts = [99, 100, 100 + ROWS_IN_VIEW, 5000, 1e6 - 1].map((row) => firstRowShowing(row, 100, 1e6));
    expect(firsts).toEqual([99, 100, 101, 5000 - ROWS_IN_VIEW / 2, 1e6 - ROWS_IN_VIEW]);
  });

  test("keeps every digit of a meter's reading, and drops binary noise", () => {
    expect([1234567890123, 0.1 + 0.2, 0, -1.5e-9].map((it) => formatValue(it))).toEqual([
      '1234567890123',
      '0.3',
      '0',
      '-1.5e-9',
    ]);
  });
});

test('zooming keeps the selected row in place, and the view stays on the data', () => {
  const extent = { from: 0, to: 1000 };
  expect(zoomed(extent, 2, 200)).toEqual({ from: 100, to: 600 });
  expect(keepInside(zoomed(extent, 1 / 2), extent)).toEqual(extent);
  expect(keepInside(revealing({ from: 0, to: 100 }, 990), extent)).toEqual({ from: 900, to: 1000 });
});
