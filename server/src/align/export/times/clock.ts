// From what a local clock showed to UTC.
import { Info, type Zone } from 'luxon';
import { DAY, MINUTE } from '../../../time/units';
import { ExportError } from '../../errors';
import { quote } from '../../quote';

/** A zone's offsets around one day. Unless the clocks change then, the two are equal. */
interface Offsets {
  readonly before: number;
  readonly after: number;
  readonly changeAt: number;
}

export class Clock {
  private readonly zone: Zone;
  private readonly offsetsByDay = new Map<number, Offsets>();

  /** Takes an IANA name, or an offset such as +01:00 or UTC+1. */
  constructor(readonly name: string) {
    this.zone = zoneNamed(name);
    if (this.zone.isValid) return;
    throw new ExportError(`${quote(name)} is not a time zone. Give a name such as Europe/Berlin, or +01:00.`);
  }

  /** The first instant at which the clock showed this; NaN if it skipped it in spring. */
  toUtc(shown: number): number {
    const { before, after, changeAt } = this.offsetsAround(shown);
    if (shown - before < changeAt) return shown - before;
    return shown - after >= changeAt ? shown - after : NaN;
  }

  /** How much later the clock showed this again, in autumn; otherwise 0. */
  repeatAfter(shown: number): number {
    const { before, after, changeAt } = this.offsetsAround(shown);
    return shown - before < changeAt && shown - after >= changeAt ? before - after : 0;
  }

  /** Asking the zone takes microseconds, so it is asked twice a day and not for every stamp. */
  private offsetsAround(shown: number): Offsets {
    const day = Math.floor(shown / DAY);
    let offsets = this.offsetsByDay.get(day);
    if (!offsets) {
      offsets = this.offsetsBetween((day - 1) * DAY, (day + 2) * DAY);
      this.offsetsByDay.set(day, offsets);
    }
    return offsets;
  }

  private offsetsBetween(from: number, to: number): Offsets {
    const offsetAt = (time: number): number => Math.round(this.zone.offset(time) * MINUTE);
    const before = offsetAt(from);
    const after = offsetAt(to);
    if (before === after) return { before, after, changeAt: Infinity };
    while (to - from > 1) {
      const middle = Math.floor((from + to) / 2);
      if (offsetAt(middle) === before) from = middle;
      else to = middle;
    }
    return { before, after, changeAt: to };
  }
}

export function isTimeZone(name: string): boolean {
  return zoneNamed(name).isValid;
}

function zoneNamed(name: string): Zone {
  const offset = /^(?:utc|gmt)?\s*([-+](?:0?\d|1[0-4]))(?::?([0-5]\d))?$/i.exec(name.trim());
  if (offset) return Info.normalizeZone(`UTC${offset[1]}:${offset[2] ?? '00'}`);
  // Intl takes abbreviations too, and its BST is in Bangladesh and its EST has no summer time.
  const isAbbreviation = !name.includes('/') && !/^(?:utc|gmt|z|cet|eet|wet)$/i.test(name.trim());
  return Info.normalizeZone(isAbbreviation ? '' : name.trim().replace(/^z$/i, 'utc'));
}
