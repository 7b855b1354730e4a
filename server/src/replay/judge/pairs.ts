import { countBefore, indexAt, type TimeWindow } from '../../align/channel';
import type { Series } from '../result';

/** One stamp of one series. A side that has no value is NaN. */
export interface Pair {
  readonly name: string;
  readonly output: string;
  readonly stamp: number;
  readonly written: number;
  readonly truth: number;
}

/** Every stamp in the window that has a written or a true value, series by series and oldest first. */
export function* pairsIn(window: TimeWindow, written: readonly Series[], truth: readonly Series[]): Generator<Pair> {
  const [got, wanted] = [byName(written), byName(truth)];
  for (const { name, output } of byName([...truth, ...written]).values()) {
    const [left, right] = [within(window, got.get(name)), within(window, wanted.get(name))];
    for (let inLeft = 0, inRight = 0; inLeft < left.times.length || inRight < right.times.length;) {
      const stamp = Math.min(left.times[inLeft] ?? Infinity, right.times[inRight] ?? Infinity);
      yield {
        name,
        output,
        stamp,
        written: left.times[inLeft] === stamp ? left.values[inLeft++]! : NaN,
        truth: right.times[inRight] === stamp ? right.values[inRight++]! : NaN,
      };
    }
  }
}

/** NaN where there is none. */
export function valueAt(all: readonly Series[], { name, stamp }: Pick<Pair, 'name' | 'stamp'>): number {
  const series = all.find((it) => it.name === name);
  return series?.values[indexAt(series.times, stamp)] ?? NaN;
}

/** Infinite where only one of the two exists. */
export function distance(a: number, b: number): number {
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) && Number.isNaN(b) ? 0 : Infinity;
  return Math.abs(a - b);
}

function byName(all: readonly Series[]): Map<string, Series> {
  return new Map(all.map((series) => [series.name, series]));
}

function within({ from, to }: TimeWindow, series: Series | undefined): Pick<Series, 'times' | 'values'> {
  const { times, values } = series ?? { times: new Float64Array(), values: new Float64Array() };
  const [start, end] = [countBefore(times, from), countBefore(times, to)];
  return { times: times.subarray(start, end), values: values.subarray(start, end) };
}
