// `max-gap` for each input, and what that says of the time between rows.
import type { Gaps, TaskSettings } from './settings';

/** Stands for the inputs that a table leaves out, where it lies over a single duration. It is never written. */
const OTHER_INPUTS = '*';

export function gapOf(gaps: Gaps | undefined, input: string): number | undefined {
  return typeof gaps === 'object' ? (gaps.get(input) ?? gaps.get(OTHER_INPUTS)) : gaps;
}

/** Input by input. A single duration speaks of them all. */
export function overlaidGaps(under: Gaps | undefined, over: Gaps): Gaps {
  if (under === undefined || typeof over === 'number') return over;
  return new Map([...(typeof under === 'number' ? [[OTHER_INPUTS, under] as const] : under), ...over]);
}

/** The inputs whose events make the rows, given those that the script reads. */
export function rowMakersOf({ mode, interval, keys, inputs, maxGap }: TaskSettings, read: readonly string[]): string[] {
  if (mode === 'interval' && interval !== undefined) return [];
  if (mode === 'keys' && keys?.length) return [...keys];
  // Merge Align also waits for an input that the script does not read.
  const named = mode === 'merge-align' && typeof maxGap === 'object' ? [...maxGap.keys()] : [];
  return [...new Set([...(inputs ?? named.filter((name) => name !== OTHER_INPUTS)), ...read])];
}

/**
 * The longest time between two rows, where events make them. Under Merge Union and Keys any one event makes a row, so
 * the busiest channel decides. Merge Align waits for the slowest, and a mode that is not recorded may be that one.
 */
export function rowGapOf(settings: TaskSettings, read: readonly string[]): number | undefined {
  const { mode, interval, keys, maxGap } = settings;
  if (mode === 'interval' && interval === undefined) return undefined;
  if (typeof maxGap !== 'object') return maxGap;
  const gaps = rowMakersOf(settings, read).map((input) => gapOf(maxGap, input) ?? Infinity);
  const isAnyEnough = mode === 'merge-union' || (mode === 'keys' && Boolean(keys?.length));
  const gap = isAnyEnough ? Math.min(...gaps) : Math.max(...gaps);
  return Number.isFinite(gap) ? gap : undefined;
}
