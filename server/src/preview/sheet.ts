import { type Channel, countBefore, indexAt, indexAtOrBefore, type TimeWindow } from '../align/channel';
import { Origin, type Rows } from '../align/rows';
import { unionOf } from '../align/modes/row-times';
import type { Table } from '../align/write-csv';
import type { Series } from '../replay/result';
import { SECOND } from '../time/units';
import { outline, rangeInView, slicesInView } from './outline';
import type { Lane, LaneCell, RowAddress, SheetView, TableRow, Timeline, Viewport } from './view';

export interface SheetContent {
  readonly id: string;
  readonly channels: readonly Channel[];
  readonly window: TimeWindow;
  readonly rows: Rows;
  /** The channels whose value runs straight from one event to the next. The rest hold it. */
  readonly interpolated: readonly string[];
  readonly outputs?: readonly Series[];
  readonly problem?: string;
}

/** Any closer than this, and glyphs would hide each other. */
const PIXELS_PER_GLYPH = 5;
const OPENING_EVENTS = 30;
const MAX_ROWS_SERVED = 1000;

/** Channels, the rows made of them and perhaps the script's outputs, served a screenful at a time. */
export class Sheet {
  readonly view: SheetView;
  /** An output may have stamps at which there is no row. */
  private readonly stamps: Float64Array;
  private readonly outputs: readonly Series[];

  constructor(private readonly content: SheetContent) {
    const { id, channels, window, rows, outputs = [], problem } = content;
    this.outputs = outputs;
    this.stamps = outputs.length === 0 ? rows.times : unionOf([rows.times, ...outputs.map(({ times }) => times)]);
    const extent = {
      from: Math.min(window.from, this.stamps[0] ?? Infinity),
      to: Math.max(window.to, this.stamps.at(-1) ?? -Infinity),
    };
    const reaches = [rows, ...channels].map(({ times }) => times[countBefore(times, extent.from) + OPENING_EVENTS]);
    this.view = {
      id,
      extent,
      openingSpan: Math.min(extent.to, ...reaches.map((time) => time ?? Infinity)) - extent.from,
      rows: this.stamps.length,
      outputOnlyRows: this.stamps.length - rows.times.length,
      columns: [
        ...rows.columns.map(({ name }) => ({ name, isOutput: false })),
        ...outputs.map(({ name }) => ({ name, isOutput: true })),
      ],
      hasMilliseconds: this.stamps.some((time) => time % SECOND !== 0),
      problem,
    };
  }

  rows(first: number, count: number): TableRow[] {
    const { rows } = this.content;
    const start = Math.max(0, first);
    const stamps = this.stamps.subarray(start, start + Math.min(count, MAX_ROWS_SERVED));
    return Array.from(stamps, (time, offset) => {
      const row = indexAt(rows.times, time);
      const inputs = rows.columns.map(({ values, origins }) => ({
        value: cellOf(values[row]),
        origin: (origins[row] ?? Origin.blank) as Origin,
      }));
      const outputs = this.outputs.map(({ times, values, labels }) => ({
        value: cellOf(values[indexAt(times, time)], labels),
      }));
      return { index: start + offset, time, cells: [...inputs, ...outputs] };
    });
  }

  rowAddress(wanted: number): RowAddress | undefined {
    const index = Math.max(0, Math.min(this.stamps.length - 1, wanted));
    const time = this.stamps[index];
    return time === undefined ? undefined : { index, time };
  }

  nearestRow(time: number): RowAddress | undefined {
    const after = countBefore(this.stamps, time);
    const distance = (index: number): number => Math.abs((this.stamps[index] ?? Infinity) - time);
    return this.rowAddress(distance(after - 1) <= distance(after) ? after - 1 : after);
  }

  timeline(viewport: Viewport): Timeline {
    const { channels, rows, interpolated } = this.content;
    const isDense = (times: Float64Array): boolean => {
      const [first, end] = rangeInView(times, viewport);
      return (end - first) * PIXELS_PER_GLYPH > viewport.pixels;
    };
    const areRowsDense = isDense(rows.times);
    const lanes = channels.map((channel, column): Lane => ({
      name: channel.name,
      events: outline(channel.times, channel.values, viewport),
      isDense: isDense(channel.times),
      isStepped: !interpolated.includes(channel.name),
      cells: areRowsDense ? [] : this.cellsInView(channel, column, viewport),
    }));
    const stamps = areRowsDense
      ? Array.from(slicesInView(rows.times, viewport), ([first]) => rows.times[first]!)
      : Array.from(rows.times.subarray(...rangeInView(rows.times, viewport)));
    return { lanes, rows: stamps, areRowsDense };
  }

  /** All of it, for export. */
  table(): Table {
    const { rows } = this.content;
    if (this.outputs.length === 0) return rows;
    const sources = [...rows.columns.map((column) => ({ ...column, times: rows.times })), ...this.outputs];
    const columns = sources.map((source) => ({
      ...source,
      values: this.stamps.map((time) => source.values[indexAt(source.times, time)] ?? NaN),
    }));
    return { times: this.stamps, columns };
  }

  private cellsInView(channel: Channel, column: number, viewport: Viewport): LaneCell[] {
    const { times, columns } = this.content.rows;
    const [first, end] = rangeInView(times, viewport);
    const cells: LaneCell[] = [];
    // The next row may use an event that is in view.
    for (let row = first; row < Math.min(times.length, end + 1); row++) {
      const time = times[row]!;
      const origin = columns[column]!.origins[row] as Origin;
      const eventTime =
        channel.times[indexAtOrBefore(channel.times, Math.min(time, this.content.window.to - 1))] ?? time;
      if (origin !== Origin.blank) cells.push({ time, value: columns[column]!.values[row]!, origin, eventTime });
    }
    return cells;
  }
}

function cellOf(value: number | undefined, labels?: Series['labels']): number | string | null {
  return value === undefined || Number.isNaN(value) ? null : (labels?.get(value) ?? value);
}
