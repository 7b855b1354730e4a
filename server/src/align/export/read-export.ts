import { setImmediate } from 'node:timers/promises';
import type { Channel } from '../channel';
import { checkExportSize } from '../limits';
import { findTable, type Table } from './layout/find-table';
import { findLayout, type Layout } from './layout/layout';
import type { DecimalMark, ExportOptions } from './options';
import { decode, visitRows } from './cells/csv';
import type { Repair } from './times/repair';
import { refuseRepeatedHour, resolveRepeatedHours } from './times/repeated-hour';
import { Scan } from './readings/scan';
import { type Export, summarise } from './summarise';
import { repairSwappedDates } from './times/swapped-dates';
import { unknownZone } from './times/time-column';
import { repairTwelveHourClock } from './times/twelve-hour';

export interface ReadOptions extends ExportOptions {
  /** Told the fraction read, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
  readonly signal?: AbortSignal;
}

/** Reads a historian's CSV export. Rejects with an `AlignError`, or with the signal's reason. */
export async function readExport(bytes: Uint8Array, options: ReadOptions = {}): Promise<Export> {
  const { onProgress, signal } = options;
  signal?.throwIfAborted();
  checkExportSize(bytes.length);
  const text = decode(bytes, options.encoding);
  const table = findTable(text);
  const layout = findLayout(table);

  let percentTold = -1;
  const breathe = async (fraction: number): Promise<void> => {
    const percent = Math.floor(fraction * 100);
    if (percent > percentTold) onProgress?.((percentTold = percent) / 100);
    await setImmediate();
    signal?.throwIfAborted();
  };
  let scanned = 0;
  const scanWith = async (conventions: ExportOptions, repairs: readonly Repair[] = []): Promise<Scan> => {
    // Most files need one pass. Each further one gets half of what is left of the progress.
    const from = scanned;
    const to = (scanned = from === 0 ? 0.9 : (from + 0.99) / 2);
    const scan = new Scan(table, layout, conventions, repairs);
    for (const done of visitRows(text, table, (cells, line) => scan.readRow(cells, line))) {
      await breathe(from + ((to - from) * done) / text.length);
    }
    return scan;
  };

  // The last row may be the first to show which number is the day. Then the guess was wrong, and the file is read again.
  const guess = guessConventions(text, table, layout, options);
  let scan = await scanWith(guess);
  const dateOrder = scan.dates.settle(options.dateOrder);
  if (dateOrder !== guess.dateOrder) scan = await scanWith({ ...guess, dateOrder });
  const decimal = options.decimal ?? scan.values.settle(usualMark(table, layout));
  const goodQuality = scan.quality.settle();
  if (decimal !== guess.decimal || goodQuality !== guess.goodQuality) {
    scan = await scanWith({ ...guess, dateOrder, decimal, goodQuality });
  }
  // The dates come first, because the hours are judged date by date.
  for (const findRepair of [findDateRepair, findHourRepair]) {
    const repair = findRepair(scan);
    if (repair) scan = await scanWith(scan.options, [...scan.repairs, repair]);
  }

  const isNewestFirst = [...scan.readingsByTag.values()].reduce((trend, readings) => trend + readings.trend(), 0) < 0;
  settleLocalTimes(scan, isNewestFirst);
  const channels: Channel[] = [];
  for (const readings of scan.readingsByTag.values()) {
    channels.push(readings.toChannel(isNewestFirst, scan.leftOut));
    await breathe(0.99);
  }
  const loaded = summarise(channels, scan, table, layout);
  onProgress?.(1);
  return loaded;
}

/** What the first piece of the text suggests, where the options are silent. */
function guessConventions(text: string, table: Table, layout: Layout, options: ExportOptions): ExportOptions {
  const scan = new Scan(table, layout, options);
  visitRows(text, table, (cells, line) => scan.readRow(cells, line)).next();
  return {
    ...options,
    dateOrder: options.dateOrder ?? scan.dates.possibleOrders()[0],
    decimal: options.decimal ?? scan.values.provenMark() ?? usualMark(table, layout) ?? 'point',
  };
}

/** Between tabs either mark is usual, unless ISO dates show that the file was not written to a country's taste. */
function usualMark({ delimiter, body }: Table, { groups }: Layout): DecimalMark | undefined {
  if (delimiter === ';') return 'comma';
  const hasIsoDates = body.some(({ cells }) => /^\d{4}/.test(cells[groups[0]!.stamp.index] ?? ''));
  return delimiter === ',' || hasIsoDates ? 'point' : undefined;
}

function findDateRepair({ timeColumns }: Scan): Repair | undefined {
  return repairSwappedDates(timeColumns.map(({ dateLog }) => dateLog));
}

function findHourRepair({ timeColumns, arrivals }: Scan): Repair | undefined {
  const stampLogs = timeColumns.filter((column) => column !== arrivals).map(({ hourLog }) => hourLog);
  return repairTwelveHourClock(stampLogs, arrivals?.hourLog);
}

function settleLocalTimes(scan: Scan, isNewestFirst: boolean): void {
  const { timeColumns, options } = scan;
  for (const { doubt } of timeColumns) if (doubt) throw doubt;
  const local = timeColumns.find(({ firstLocal }) => firstLocal)?.firstLocal;
  if (local && options.timeZone === undefined) {
    if (timeColumns.some(({ hasOffsetFromUtc }) => hasOffsetFromUtc)) throw unknownZone(local.text, local.line);
    for (const readings of scan.readingsByTag.values()) refuseRepeatedHour(readings, isNewestFirst);
  }
  resolveRepeatedHours(scan.twiceShown, isNewestFirst, scan.leftOut);
  // Nothing arrives before it happens.
  for (const { readings, index, repeatAfter } of scan.twiceShownArrivals) {
    if (readings.arrivals![index]! < readings.times[index]!) readings.arrivals![index]! += repeatAfter;
  }
}
