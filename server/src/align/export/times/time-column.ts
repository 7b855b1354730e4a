// From a column of stamps to UTC.
import { SECOND } from '../../../time/units';
import { AmbiguousExportError } from '../../errors';
import { quote } from '../../quote';
import { clean } from '../../cells/grid';
import { zoneInName, zoneInNote } from '../layout/column-names';
import { type Column, having } from '../layout/columns';
import type { Table } from '../layout/find-header';
import { findTimeParts } from '../layout/guess-roles';
import type { ExportOptions } from '../options';
import { Clock, isTimeZone } from './clock';
import type { DateReader } from './dates';
import { PLAIN_NUMBER, StampReader } from './stamps';
import { SwappedDatesCheck } from './swapped-dates';
import { TwelveHourCheck } from './twelve-hour';

/** Letters stand for several zones, so these are only offered. */
const AMERICAN_ZONES: Record<string, string> = { E: 'New_York', C: 'Chicago', M: 'Denver', P: 'Los_Angeles' };
/** In 08:00-08:15, it would pass for an offset. */
const PERIOD_END = /(?<=(?:^|\s)\d\d?:\d\d)-\d\d?:\d\d\s*$/;

export class TimeColumn {
  /** How much later the last time read occurred again; 0 outside a repeated hour. */
  repeatAfter = 0;
  /** The first stamp whose zone had to be taken from the options, or assumed. */
  firstLocal?: { readonly text: string; readonly line: number };
  /** Whether the file shows that its times are not in UTC. */
  isNotUtc = false;
  /** Raised only once the file is read, because under another order of day and month there may be no fault. */
  doubt?: AmbiguousExportError;
  readonly swaps = new SwappedDatesCheck();
  readonly hours = new TwelveHourCheck();

  private readonly stamps: StampReader;
  /** The time of day, and then AM or PM, where they have columns of their own. */
  private readonly clockParts: readonly Column[];
  private readonly milliseconds?: Column;
  private readonly zones?: Column;
  /** What the file says of the zone of all its rows. */
  private readonly zone: string;
  private readonly hasPeriods: boolean;
  private readonly given?: Clock;
  private readonly clocks = new Map<string, Clock | undefined>();

  constructor(
    private readonly column: Column,
    columns: readonly Column[],
    { notes, subheaders }: Table,
    dates: DateReader,
    { timeZone, timestamps = 'as-written' }: ExportOptions,
  ) {
    const parts = findTimeParts(column, having(columns, column.role!));
    this.clockParts = parts.filter(({ holds }) => holds !== 'milliseconds');
    this.milliseconds = parts.find(({ holds }) => holds === 'milliseconds');
    const { index, name, cells } = this.clockParts[0] ?? column;
    const ownZone = [column.name, name, ...subheaders.map((row) => row.cells[index] ?? '')]
      .map(zoneInName)
      .find(Boolean);
    this.zone = ownZone ?? notes.map(zoneInNote).find(Boolean) ?? '';
    // A column that names a zone of its own is not the one that the row's zone speaks of.
    this.zones = this.clockOf(ownZone ?? '') ? undefined : having(columns, 'zone')[0];
    this.hasPeriods = new Set(cells.map((cell) => PERIOD_END.exec(cell)?.[0])).size > 2;
    this.stamps = new StampReader(dates, column.cells.some((cell) => PLAIN_NUMBER.test(cell)) ? timestamps : undefined);
    this.given = timeZone === undefined ? undefined : new Clock(timeZone);
  }

  /** The stamp as it is written. */
  textOf(cells: readonly string[]): string {
    let text = cells[this.column.index] ?? '';
    for (const { index } of this.clockParts) {
      // A blank part spoils the stamp, and a bare number is an hour.
      const part = (clean(cells[index] ?? '') || '?').replace(/^\d\d?$/, '$&:00');
      // A spreadsheet gives a bare date a time of midnight.
      text = `${/^\d/.test(part) ? clean(text).replace(/[ T]0?0:00(?::00)?$/, '') : clean(text)} ${part}`;
    }
    return this.hasPeriods ? text.replace(PERIOD_END, '') : text;
  }

  /** NaN if the row has no readable stamp. */
  read(cells: readonly string[], tag: string, line: number): number {
    const text = this.textOf(cells);
    let shown = this.stamps.read(text, line);
    // A stamp may show the fraction itself as well.
    if (this.milliseconds && shown % SECOND === 0) shown += Number(cells[this.milliseconds.index] ?? 0);
    const { offset, hasHalfDay } = this.stamps;
    this.repeatAfter = 0;
    if (Number.isNaN(shown)) return NaN;
    this.swaps.add(shown, text, line);
    this.hours.add(shown, hasHalfDay || this.stamps.numbers !== undefined, tag, line);
    if (Number.isNaN(offset)) return this.fromLocal(shown, text, cells, line);
    if (offset !== 0) this.isNotUtc = true;
    return shown - offset;
  }

  private fromLocal(shown: number, text: string, cells: readonly string[], line: number): number {
    const rowZone = this.zones ? clean(cells[this.zones.index] ?? '') : '';
    const own = this.clockOf(rowZone) ?? this.clockOf(this.zone);
    if (!own) this.firstLocal ??= { text: `${text} ${rowZone}`.trim(), line };
    if (!own && (this.stamps.hasAbbreviation || this.zones || this.zone)) this.isNotUtc = true;
    const clock = own ?? this.given;
    if (!clock) return shown;
    const time = clock.toUtc(shown);
    if (Number.isNaN(time)) {
      const fault = `does not occur in ${clock.name}, where the clocks skipped it, so the zone may be another`;
      this.doubt ??= new AmbiguousExportError(`The time ${quote(text)} on line ${line} ${fault}.`, 'timeZone');
    }
    this.repeatAfter = clock.repeatAfter(shown);
    return time;
  }

  private clockOf(zone: string): Clock | undefined {
    if (zone === '') return undefined;
    // -300 may count minutes.
    if (!this.clocks.has(zone))
      this.clocks.set(zone, isTimeZone(zone) && !/^.\d{3}$/.test(zone) ? new Clock(zone) : undefined);
    return this.clocks.get(zone);
  }
}

export function unknownZone({ text, line }: NonNullable<TimeColumn['firstLocal']>): AmbiguousExportError {
  const message = `The time ${quote(text)} on line ${line} is local, and does not show its offset from UTC.`;
  const city = AMERICAN_ZONES[/\b([ECMP])[SD]T\b/.exec(text)?.[1] ?? ''];
  return new AmbiguousExportError(message, 'timeZone', city ? [`America/${city}`] : []);
}
