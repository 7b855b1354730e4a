/**
 * How far before its first written timestamp a run reads. Stream looks back from the last window's end by the larger
 * of the two offsets, and the hold-back takes up the nearest part of that.
 */
export function lookBackOf({ startOffset, holdBack }: { startOffset: number; holdBack: number }): number {
  return Math.max(startOffset, holdBack) - holdBack;
}
