import { DateTime } from 'luxon';
import { zoneNamed } from '../time/zone';
import type { AuditedSeries } from './result';

const QUOTED_ZONE = /(?<=['"])[A-Z]\w+(?:\/[A-Z][\w+-]+)+(?=['"])/g;

/**
 * Whose days and months to count by: the first of the `given` zones, else UTC. But daily values belong to the script's
 * own days, which are those of the zone in which they are all stamped at midnight. `code` may name that zone.
 */
export function calendarZone(
  all: readonly AuditedSeries[],
  given: readonly (string | undefined)[],
  code: readonly string[],
): string {
  const zones = [...given, 'UTC', ...code.flatMap((text) => text.match(QUOTED_ZONE) ?? [])]
    .flatMap((name) => (name && zoneNamed(name)?.name) || [])
    .map((name) => name.replace(/^(?=[+-])/, 'UTC'));
  const isMidnight = (time: number, zone: string): boolean =>
    DateTime.fromMillis(time, { zone }).startOf('day').toMillis() === time;
  return zones.find((zone) => all.every(({ times }) => times.every((time) => isMidnight(time, zone)))) ?? zones[0]!;
}
