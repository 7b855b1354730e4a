import { bisectLeft, bisectRight } from 'd3-array';

/** One tag's events, oldest first. Times are whole milliseconds and strictly increase; values are finite. */
export interface Channel {
  readonly name: string;
  readonly times: Float64Array;
  readonly values: Float64Array;
  /** When each event reached the historian, if that is known. */
  readonly arrivals?: Float64Array;
}

/** The instants in [from, to). */
export interface TimeWindow {
  readonly from: number;
  readonly to: number;
}

/** How many of the sorted `times` are before `time`; also the index of the first one at or after it. */
export function countBefore(times: Float64Array, time: number): number {
  return bisectLeft(times, time);
}

/** The index of the newest of the sorted `times` at or before `time`, or −1. */
export function indexAtOrBefore(times: Float64Array, time: number): number {
  return bisectRight(times, time) - 1;
}

/** The index of `time` among the sorted `times`, or −1. */
export function indexAt(times: Float64Array, time: number): number {
  const index = countBefore(times, time);
  return times[index] === time ? index : -1;
}

/** The smallest window that holds every event, if there is any. */
export function extentOf(channels: readonly Channel[]): TimeWindow | undefined {
  let from = Infinity;
  let last = -Infinity;
  for (const { times } of channels) {
    from = Math.min(from, times[0] ?? Infinity);
    last = Math.max(last, times.at(-1) ?? -Infinity);
  }
  return from <= last ? { from, to: last + 1 } : undefined;
}

/** The longest time between two events in a row; 0 with fewer than two. */
export function longestGap({ times }: Channel): number {
  let longest = 0;
  for (let event = 1; event < times.length; event++) longest = Math.max(longest, times[event]! - times[event - 1]!);
  return longest;
}

/** The longest that an event took to arrive, where arrivals are known. */
export function worstLateness({ times, arrivals }: Channel): number | undefined {
  if (!arrivals) return undefined;
  let worst = 0;
  for (let event = 0; event < times.length; event++) worst = Math.max(worst, arrivals[event]! - times[event]!);
  return worst;
}

/**
 * The events that bear on a window: those inside it, the one before that primes it, and the one after that ends
 * an interpolation. Events stamped at or after `horizon`, or arriving after `now`, are not seen.
 */
export function eventsAround(channel: Channel, { from, to }: TimeWindow, horizon: number, now: number): Channel {
  const { name, times, values, arrivals } = channel;
  const hasArrived = (event: number): boolean => !arrivals || arrivals[event]! <= now;
  const seen = countBefore(times, horizon);

  let first = Math.max(0, Math.min(seen, countBefore(times, from)) - 1);
  while (first > 0 && !hasArrived(first)) first--;
  let last = countBefore(times, to);
  while (last < seen && !hasArrived(last)) last++;
  const end = Math.min(seen, last + 1);

  const cut = (column: Float64Array): Float64Array => {
    const slice = column.subarray(first, end);
    return arrivals && now < Infinity ? slice.filter((_, offset) => hasArrived(first + offset)) : slice;
  };
  return { name, times: cut(times), values: cut(values) };
}
