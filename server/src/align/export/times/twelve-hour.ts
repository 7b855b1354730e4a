// A format with `hh` for `HH` writes 13:00 as 01:00. Only the order of the rows shows it.
import { DAY, HOUR } from '../../../time/units';
import { AmbiguousExportError } from '../../errors';
import { midnightOf } from './dates';

/** The steps in one direction of time. */
interface Steps {
  /** Those from one date to another, and the short ones within a date. */
  dates: number;
  short: number;
  /** The first that would be a short step the other way on a clock's face, as from 12:50 back to 01:00. */
  turn?: string;
}

export class TwelveHourCheck {
  /** Each tag's last stamp, for as long as all have an hour from 1 to 12 and no AM or PM. */
  private lastByTag?: Map<string, { readonly shown: number; readonly step: number }> = new Map();
  private readonly forward: Steps = { dates: 0, short: 0 };
  private readonly back: Steps = { dates: 0, short: 0 };

  add(shown: number, isCertain: boolean, tag: string, line: number): void {
    if (!this.lastByTag) return;
    if (isCertain || hourOf(shown) < 1 || hourOf(shown) > 12) return (this.lastByTag = undefined);
    const last = this.lastByTag.get(tag) ?? { shown, step: Infinity };
    const step = Math.abs(shown - last.shown);
    this.lastByTag.set(tag, { shown, step: step || last.step });
    if (step === 0) return;
    const [steps, opposite] = shown > last.shown ? [this.forward, this.back] : [this.back, this.forward];
    const where = (): string => `${clockOf(shown)} follows ${clockOf(last.shown)} on line ${line}`;
    if (midnightOf(shown) !== midnightOf(last.shown)) {
      steps.dates++;
      // From 11:59 to 12:00 on the next date.
      const isMidnight = hourOf(Math.max(shown, last.shown)) === 12 && hourOf(Math.min(shown, last.shown)) === 11;
      if (isMidnight && step > DAY && step - DAY <= last.step && last.step <= HOUR) opposite.turn ??= where();
    } else if (step < 4 * HOUR) steps.short++;
    else steps.turn ??= where();
  }

  /** Throws where the rows are in order but for such a turn. */
  settle(): void {
    const { forward, back } = this;
    const isNewestFirst = (back.dates - forward.dates || back.short - forward.short) > 0;
    const [usual, contrary] = isNewestFirst ? [back, forward] : [forward, back];
    if (!this.lastByTag || !contrary.turn || contrary.short > usual.short / 10) return;
    const message = `The times may be on a 12-hour clock with no AM or PM: no hour is past 12, and ${contrary.turn}.`;
    throw new AmbiguousExportError(`${message} If so, export them on a 24-hour clock.`, 'timestamps', ['as-written']);
  }
}

function hourOf(shown: number): number {
  return Math.floor((shown - midnightOf(shown)) / HOUR);
}

function clockOf(shown: number): string {
  return new Date(shown).toISOString().slice(11, 16);
}
