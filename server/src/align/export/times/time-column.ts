// From a column of stamps to UTC.
import { SECOND } from '../../../time/units';
import { AmbiguousExportError } from '../../errors';
import { quote } from '../../quote';
import { Clock, isTimeZone } from './clock';
import type { DateReader } from './dates';
import { clean } from '../cells/csv';
import type { Repair } from './repair';
import type { StampColumn } from '../layout/stamp-column';
import { StampReader } from './stamps';
import { DateLog } from './swapped-dates';
import { HourLog } from './twelve-hour';

export class TimeColumn {
  /** How much later the last time read occurred again; 0 outside a repeated hour. */
  repeatAfter = 0;
  /** The first stamp whose zone had to be taken from the options, or assumed. */
  firstLocal?: { readonly text: string; readonly line: number };
  hasOffsetFromUtc = false;
  /** Raised only once the file is read, because under another order of day and month there may be no fault. */
  doubt?: AmbiguousExportError;
  readonly dateLog = new DateLog();
  readonly hourLog: HourLog;

  private readonly stamps: StampReader;
  private readonly clock?: Clock;
  private readonly statesZone: boolean;

  constructor(
    private readonly column: StampColumn,
    dates: DateReader,
    timeZone: string | undefined,
    private readonly repairs: readonly Repair[],
  ) {
    this.hourLog = new HourLog(column);
    this.stamps = new StampReader(dates, column.isNumeric);
    this.statesZone = column.zone !== undefined && isTimeZone(column.zone);
    const zone = this.statesZone ? column.zone : timeZone;
    this.clock = zone === undefined ? undefined : new Clock(zone);
  }

  /** The stamp as it is written. */
  textOf(cells: readonly string[]): string {
    const { index, timeIndex, halfDayIndex } = this.column;
    let text = cells[index] ?? '';
    // A spreadsheet gives a bare date a time of midnight.
    if (timeIndex !== undefined) text = `${clean(text).replace(/[ T]0?0:00(?::00)?$/, '')} ${partAt(cells, timeIndex)}`;
    return halfDayIndex === undefined ? text : `${clean(text)} ${partAt(cells, halfDayIndex)}`;
  }

  /** NaN if the row has no readable stamp. */
  read(cells: readonly string[], tag: string, line: number): number {
    const text = this.textOf(cells);
    const { millisecondsIndex, offsetIndex } = this.column;
    let shown = this.stamps.read(text[0] === ' ' ? clean(text) : text, line);
    if (offsetIndex !== undefined && Number.isNaN(this.stamps.offset)) {
      shown = this.stamps.read(`${clean(text)} ${clean(cells[offsetIndex] ?? '')}`, line);
    }
    // A stamp may show the fraction itself as well.
    if (millisecondsIndex !== undefined && shown % SECOND === 0) shown += Number(cells[millisecondsIndex] ?? 0);
    const { offset, hasHalfDay } = this.stamps;
    this.repeatAfter = 0;
    if (Number.isNaN(shown)) return NaN;
    for (const repair of this.repairs) shown = repair.apply(shown, line, this.column);
    this.dateLog.add(shown, text, line);
    this.hourLog.add(shown, hasHalfDay, tag, line);
    if (Number.isNaN(offset)) return this.fromLocal(shown, text, line);
    if (offset !== 0) this.hasOffsetFromUtc = true;
    return shown - offset;
  }

  private fromLocal(shown: number, text: string, line: number): number {
    if (!this.statesZone) this.firstLocal ??= { text, line };
    if (!this.clock) {
      if (this.stamps.hasAbbreviation || this.column.zone) this.doubt ??= unknownZone(text, line);
      return shown;
    }
    const time = this.clock.toUtc(shown);
    if (Number.isNaN(time)) {
      const fault = `does not occur in ${this.clock.name}, where the clocks skipped it, so the zone may be another`;
      this.doubt ??= new AmbiguousExportError(`The time ${quote(text)} on line ${line} ${fault}.`, 'timeZone', text);
    }
    this.repeatAfter = this.clock.repeatAfter(shown);
    return time;
  }
}

/** A blank part spoils the stamp. */
function partAt(cells: readonly string[], index: number): string {
  return clean(cells[index] ?? '') || '?';
}

export function unknownZone(text: string, line: number): AmbiguousExportError {
  const message = `The time ${quote(text)} on line ${line} is local, and does not show its offset from UTC.`;
  return new AmbiguousExportError(message, 'timeZone', text);
}
