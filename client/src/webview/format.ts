/** In UTC, and of one length, so that a column of them lines up. */
export function formatStamp(time: number, withMilliseconds: boolean): string {
  return new Date(time)
    .toISOString()
    .replace('T', ' ')
    .slice(0, withMilliseconds ? -1 : -5);
}

/** Whole numbers keep every digit, as a meter's reading changes only in its last. */
export function formatValue(value: number, digits = 8): string {
  const wholeDigits = Math.floor(Math.log10(Math.abs(value))) + 1;
  return String(Number(value.toPrecision(Math.min(17, Math.max(digits, wholeDigits)))));
}
