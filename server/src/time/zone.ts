import { greatestDivisor, modulo, type Grid } from './grid';
import { DAY, HOUR, MINUTE } from './units';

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
  // Intl knows short names such as PST, which Python does not.
  if (/^[a-z]{3}$/i.test(name) && !/^(?:[CEMW]ET|[EHM]ST|UCT|PRC|RO[CK])$/i.test(name)) return undefined;
  let format: Intl.DateTimeFormat;
  try {
    format = formatOf(name);
  } catch {
    return undefined;
  }
  const offsets = SAMPLE_DATES.map((date) => offsetIn(format.format(new Date(date))));
  const offset = Math.min(...offsets);
  return { name, offset, clockChange: Math.max(...offsets) - offset };
}

/** Whether a point of this grid, on the local clock, is a time that the clocks skip or repeat. */
export function meetsClockChange(zone: Zone, { step, phase }: Grid): boolean {
  const spacing = greatestDivisor(step, DAY);
  return zone.clockChange > 0 && changeTimes(zone).some((from) => modulo(phase - from, spacing) < zone.clockChange);
}

const knownChanges = new Map<Zone, number[]>();

/** The local times at which the skipped and the repeated hour begin. */
function changeTimes(zone: Zone): number[] {
  const known = knownChanges.get(zone);
  if (known) return known;
  const format = formatOf(zone.name);
  const offsetAt = (instant: number): number => offsetIn(format.format(instant));
  const dates = [...SAMPLE_DATES, '2027-01-15']
    .map((date) => Date.parse(date))
    .filter((date) => date > Date.UTC(2026, 0));
  const times = dates.slice(1).flatMap((end, at) => {
    let [before, after] = [dates[at] ?? end, end];
    const [from, to] = [offsetAt(before), offsetAt(after)];
    if (from === to) return [];
    while (after - before > MINUTE) {
      const middle = before + Math.floor((after - before) / MINUTE / 2) * MINUTE;
      if (offsetAt(middle) === from) before = middle;
      else after = middle;
    }
    return after + Math.min(from, to);
  });
  knownChanges.set(zone, times);
  return times;
}

function formatOf(name: string): Intl.DateTimeFormat {
  return new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
}

function offsetIn(text: string): number {
  const [, sign = '+', hours = '0', minutes = '0'] = /([+-])(\d\d):(\d\d)$/.exec(text) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}
