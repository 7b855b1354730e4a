// The stretch of time that a chart shows, which always stays inside the data's extent.
import type { TimeWindow } from '../../../../server/src/align/channel';

export const SHORTEST_SPAN = 10;

export function spanOf({ from, to }: TimeWindow): number {
  return to - from;
}

export function keepInside({ from, to }: TimeWindow, extent: TimeWindow): TimeWindow {
  const span = Math.min(spanOf(extent), Math.max(SHORTEST_SPAN, to - from));
  const start = Math.max(extent.from, Math.min(from, extent.to - span));
  return { from: start, to: start + span };
}

/** `anchor` stays where it is if it is in view; otherwise the middle does. */
export function zoomed(visible: TimeWindow, factor: number, anchor?: number): TimeWindow {
  const { from, to } = visible;
  const fixed = anchor !== undefined && anchor >= from && anchor <= to ? anchor : (from + to) / 2;
  return { from: fixed - (fixed - from) / factor, to: fixed + (to - fixed) / factor };
}

export function panned(visible: TimeWindow, share: number): TimeWindow {
  const shift = share * spanOf(visible);
  return { from: visible.from + shift, to: visible.to + shift };
}

/** Stays put if `time` is in view, and otherwise centres on it. */
export function revealing(visible: TimeWindow, time: number): TimeWindow {
  if (time >= visible.from && time <= visible.to) return visible;
  return { from: time - spanOf(visible) / 2, to: time + spanOf(visible) / 2 };
}
