// Thins a series to what a screen can show, so that drawing costs the same at any length.
import { countBefore } from '../align/channel';
import type { Point, Viewport } from './view';

/** The indices [first, end) of the stamps in view. */
export function rangeInView(times: Float64Array, { from, to }: Viewport): [first: number, end: number] {
  return [countBefore(times, from), countBefore(times, Math.floor(to) + 1)];
}

/** Splits the stamps in view into the slices of time that are `width` pixels wide, and skips the empty ones. */
export function* slicesInView(times: Float64Array, viewport: Viewport, width = 1): Generator<[number, number]> {
  const [first, last] = rangeInView(times, viewport);
  const span = ((viewport.to - viewport.from) * width) / viewport.pixels;
  for (let start = first; start < last;) {
    // Slices are fixed in time and not on screen, so that panning does not make the outline shimmer.
    const limit = (Math.floor(times[start]! / span) + 1) * span;
    const end = Math.min(last, Math.max(start + 1, countBefore(times, limit)));
    yield [start, end];
    start = end;
  }
}

/** The lowest and highest point of each pixel, so that no spike is lost, and the neighbour past each edge. */
export function outline(times: Float64Array, values: Float64Array, viewport: Viewport): Point[] {
  const [first, end] = rangeInView(times, viewport);
  const kept = [first - 1];
  for (const [start, stop] of slicesInView(times, viewport)) {
    let [lowest, highest] = [start, start];
    for (let index = start + 1; index < stop; index++) {
      const value = values[index]!;
      if (value < values[lowest]! || Number.isNaN(values[lowest])) lowest = index;
      if (value >= values[highest]! || Number.isNaN(values[highest])) highest = index;
    }
    kept.push(Math.min(lowest, highest));
    if (lowest !== highest) kept.push(Math.max(lowest, highest));
  }
  kept.push(end);
  return kept.filter((index) => Number.isFinite(values[index])).map((index) => [times[index]!, values[index]!]);
}
