/** `2026-03-17 08:04` in UTC, with seconds only where there are any. */
export function formatInstant(time: number): string {
  return new Date(time)
    .toISOString()
    .replace('T', ' ')
    .replace(/(:00)?\.000Z|Z/, '');
}

/** `2026-03-17T08:04:00Z`, with milliseconds only where there are any. */
export function isoOf(time: number): string {
  return new Date(time).toISOString().replace('.000Z', 'Z');
}
