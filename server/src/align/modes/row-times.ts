// The modes differ in what triggers a row. Each function here gives the stamps of one mode's rows.
import { type Channel, countBefore, type TimeWindow } from '../channel';
import { checkRowCount } from '../limits';

/** Merge Union and Keys. Simultaneous events share a row. */
export function everyEventTime(channels: readonly Channel[], { from, to }: TimeWindow): Float64Array {
  return unionOf(channels.map(({ times }) => times.subarray(countBefore(times, from), countBefore(times, to))));
}

/** Merge Align: each moment by which every channel has a new event. Events from `newFrom` on start out as new. */
export function allAdvancedTimes(channels: readonly Channel[], window: TimeWindow, newFrom: number): Float64Array {
  const stamps = new Float64Array(Math.min(...channels.map(({ times }) => times.length)));
  const cursors = channels.map(({ times }) => ({ times, next: 0 }));
  let count = 0;
  for (let since = newFrom; ;) {
    let stamp = since;
    for (const cursor of cursors) {
      while (cursor.next < cursor.times.length && cursor.times[cursor.next]! < since) cursor.next++;
      stamp = Math.max(stamp, cursor.times[cursor.next] ?? Infinity);
    }
    if (stamp >= window.to) return stamps.subarray(0, count);
    if (stamp >= window.from) stamps[count++] = stamp;
    since = stamp + 1;
  }
}

/** Interval. The grid is aligned to the clock: multiples of the interval since midnight UTC on 1 January 1970. */
export function gridTimes(interval: number, { from, to }: TimeWindow, channelCount: number): Float64Array {
  const first = Math.ceil(from / interval);
  const count = Math.max(0, Math.ceil(to / interval) - first);
  checkRowCount(count, channelCount, 'Choose a longer interval or a shorter window.');
  const stamps = new Float64Array(count);
  for (let row = 0; row < count; row++) stamps[row] = (first + row) * interval;
  return stamps;
}

/** Merges sorted lists by halves, so that many channels cost a logarithm more and not a factor. */
export function unionOf(lists: readonly Float64Array[]): Float64Array {
  if (lists.length <= 1) return lists[0]?.slice() ?? new Float64Array();
  const half = lists.length >>> 1;
  const left = unionOf(lists.slice(0, half));
  const right = unionOf(lists.slice(half));
  const union = new Float64Array(left.length + right.length);
  let count = 0;
  let inLeft = 0;
  let inRight = 0;
  while (inLeft < left.length && inRight < right.length) {
    const time = Math.min(left[inLeft]!, right[inRight]!);
    if (left[inLeft] === time) inLeft++;
    if (right[inRight] === time) inRight++;
    union[count++] = time;
  }
  const rest = inLeft < left.length ? left.subarray(inLeft) : right.subarray(inRight);
  union.set(rest, count);
  return union.subarray(0, count + rest.length);
}
