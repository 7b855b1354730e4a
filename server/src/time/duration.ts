import { DAY, HOUR, MINUTE, SECOND } from './units';

const UNITS = [
  ['d', DAY],
  ['h', HOUR],
  ['min', MINUTE],
  ['s', SECOND],
  ['ms', 1],
] as const;

/** `90min` is `1h30min`. Under two days it counts in hours, as people do: `24h`, `25h`. */
export function formatDuration(duration: number): string {
  if (duration < 0) return `−${formatDuration(-duration)}`;
  let rest = Math.ceil(duration);
  let text = '';
  for (const [name, length] of duration < 2 * DAY ? UNITS.slice(1) : UNITS) {
    if (rest >= length) text += `${Math.floor(rest / length)}${name}`;
    rest %= length;
  }
  return text || '0';
}
