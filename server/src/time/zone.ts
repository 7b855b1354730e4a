import { HOUR, MINUTE } from './units';

/** A time zone, as far as reach is concerned. */
export interface Zone {
  readonly name: string;
  /** The lesser of its distances ahead of UTC. */
  readonly offset: number;
  /** How far its clocks move in a year. */
  readonly clockChange: number;
}

export const UTC: Zone = { name: 'UTC', offset: 0, clockChange: 0 };

/** Midwinter and midsummer of the years that a task may read, and the weeks when Morocco's clocks go back. */
const SAMPLE_DATES = ['2022-01-15', '2022-07-15', '2026-01-15', '2026-03-01', '2026-07-15'];

/** Looking a zone up takes as long as checking a script. */
const knownZones = new Map<string, Zone>();

export function zoneNamed(name: string): Zone | undefined {
  const zone = knownZones.get(name) ?? lookUp(name);
  if (zone) knownZones.set(name, zone);
  return zone;
}

function lookUp(name: string): Zone | undefined {
  if (/^(?:utc|gmt|z|etc\/utc)$/i.test(name)) return UTC;
  if (/^(?:UTC)?[+-]\d\d:\d\d$/.test(name)) return { name, offset: offsetIn(name), clockChange: 0 };
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
  } catch {
    return undefined;
  }
  const offsets = SAMPLE_DATES.map((date) => offsetIn(format.format(new Date(date))));
  const offset = Math.min(...offsets);
  return { name, offset, clockChange: Math.max(...offsets) - offset };
}

function offsetIn(text: string): number {
  const [, sign = '+', hours = '0', minutes = '0'] = /([+-])(\d\d):(\d\d)$/.exec(text) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}
