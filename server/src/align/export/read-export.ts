import { setImmediate } from 'node:timers/promises';
import { sum } from 'd3-array';
import type { Bytes } from '../cells/grid';
import { chooseGrid, openGrids } from '../cells/read-rows';
import { type Channel, worstLateness } from '../channel';
import { ExportError } from '../errors';
import { describeColumns } from './layout/columns';
import { findTable, isStamped, markStamps, type Table } from './layout/find-header';
import { guessRoles } from './layout/guess-roles';
import type { Layout } from './layout/layout';
import type { DecimalMark, ExportOptions, Selection } from './options';
import { Scan } from './readings/scan';
import { describeLeftOut, type Export } from './report';
import { refuseRepeatedHour, resolveRepeatedHours } from './times/repeated-hour';
import { unknownZone } from './times/time-column';

export interface ReadOptions extends ExportOptions {
  readonly keep?: Selection;
  /** Told each layout as it is found, so that there is one to show beside a question or a refusal. */
  readonly onLayout?: (layout: Layout) => void;
  /** Told the fraction read, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
  readonly signal?: AbortSignal;
}

const ROWS_SHOWN = 5;

/** Reads a historian's export, be it CSV or .xlsx. Rejects with an `AlignError`, or with the signal's reason. */
export async function readExport(bytes: Bytes, options: ReadOptions = {}): Promise<Export> {
  let { keep = {} } = options;
  const { onLayout = () => {}, onProgress, signal } = options;
  signal?.throwIfAborted();
  const grids = (await openGrids(bytes, options)).map((grid) => markStamps(grid, options));
  const grid = chooseGrid(grids, options, isStamped);
  const { sheet, separator } = grid;
  const sheets = grids.flatMap((it) => it.sheet ?? []);
  let layout: Layout = {
    sheets,
    sheet,
    separator,
    headerRow: options.headerRow ?? 0,
    columns: [],
    rows: grid.head.slice(0, 2 * ROWS_SHOWN),
  };
  onLayout(layout);
  const table = findTable(grid, options);
  onLayout((layout = { ...layout, headerRow: table.header?.line ?? 0 }));
  const columns = describeColumns(table, options);

  const startScan = (conventions: ExportOptions): Scan => {
    guessRoles(columns, table);
    const shown = columns.map(({ name, key, role = 'unused' }) => ({ name, key, role }));
    onLayout((layout = { ...layout, columns: shown, rows: table.body.slice(0, ROWS_SHOWN) }));
    return new Scan(table, columns, conventions, keep);
  };
  let percentTold = -1;
  const breathe = async (fraction: number): Promise<void> => {
    const percent = Math.floor(fraction * 100);
    if (percent > percentTold) onProgress?.((percentTold = percent) / 100);
    await setImmediate();
    signal?.throwIfAborted();
  };
  let scanned = 0;
  const scanAll = async (conventions: ExportOptions): Promise<Scan> => {
    // Most files need one pass. Each further one gets half of what is left of the progress.
    const from = scanned;
    const to = (scanned = from === 0 ? 0.9 : (from + 0.99) / 2);
    const scan = startScan(conventions);
    for (const done of grid.visit(table.firstLine, scan.readRow, scan.skipped))
      await breathe(from + (to - from) * done);
    return scan;
  };

  // The first rows give a guess. If the last row shows it to be wrong, the file is read again.
  let scan: Scan;
  do {
    scan = startScan(options);
    for (const { cells, line } of table.body) scan.readRow(cells.slice(0, columns.length), line);
  } while (scan.watch.learnsRole(false));
  const usual = usualMark(table);
  const guess = {
    ...options,
    dateOrder: options.dateOrder ?? scan.dates.possibleOrders()[0],
    decimal: options.decimal ?? scan.values.provenMark() ?? usual ?? 'point',
  };
  scan = await scanAll(guess);
  const dateOrder = scan.dates.settle(options.dateOrder);
  if (dateOrder !== guess.dateOrder) scan = await scanAll({ ...guess, dateOrder });
  while (scan.watch.learnsRole(true)) scan = await scanAll(scan.options);
  if (scan.readingsByTag.size === 0 && scan.otherTags.size === 1) {
    keep = { ...keep, tags: undefined };
    scan = await scanAll(scan.options);
  }
  const decimal = options.decimal ?? scan.values.settle(usual);
  const goodQuality = scan.quality.settle();
  if (decimal !== guess.decimal || goodQuality !== guess.goodQuality) {
    scan = await scanAll({ ...scan.options, decimal, goodQuality });
  }

  const isNewestFirst = sum(scan.readingsByTag.values(), (readings) => readings.direction()) < 0;
  settleTimes(scan, isNewestFirst);
  const channels: Channel[] = [];
  for (const readings of scan.readingsByTag.values()) {
    channels.push(readings.toChannel(isNewestFirst, scan.leftOut));
    await breathe(0.99);
  }
  const loaded = summarise(channels, scan, layout);
  onProgress?.(1);
  return loaded;
}

/** Throws where no reading of the tags that were asked for can be used. */
function summarise(all: Channel[], scan: Scan, layout: Layout): Export {
  const channels = all.sort((a, b) => compareNames(a.name, b.name)).filter(({ times }) => times.length > 0);
  const report = {
    layout,
    events: sum(channels, ({ times }) => times.length),
    leftOut: [...scan.leftOut.byReason.values()].sort((a, b) => a.line - b.line),
    emptyTags: all.filter(({ times }) => times.length === 0).map(({ name }) => name),
    otherTags: [...scan.otherTags].sort(compareNames),
    hasLocalTimes: scan.timeColumns.some(({ firstLocal }) => firstLocal),
    worstLateness: Math.max(0, ...channels.map((channel) => worstLateness(channel) ?? 0)),
  };
  if (channels.length > 0 || (all.length === 0 && scan.otherTags.size > 0)) return { channels, report };
  throw new ExportError(['No reading can be used.', ...describeLeftOut(report)].join(' '));
}

/** x2 before x10, whatever the letter case. `Intl.Collator` takes longer to load than a small file to read. */
function compareNames(a: string, b: string): number {
  const key = (name: string): string => name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return `${key(a)}\0${a}` < `${key(b)}\0${b}` ? -1 : 1;
}

/** Elsewhere either mark is usual, unless ISO dates show that the file was not written to a country's taste. */
function usualMark({ grid: { separator }, body }: Table): DecimalMark | undefined {
  if (separator === 'semicolon') return 'comma';
  const hasIsoDates = body.some(({ cells, stamps }) => /^\d{4}/.test(cells[stamps[0]!]!));
  return separator === 'comma' || hasIsoDates ? 'point' : undefined;
}

function settleTimes(scan: Scan, isNewestFirst: boolean): void {
  const { timeColumns, options } = scan;
  for (const column of timeColumns) {
    if (options.timestamps === undefined) column.swaps.settle();
    // Arrivals may come in any order, so they are no evidence.
    if (options.timestamps === undefined && column !== scan.arrivals) column.hours.settle();
    if (column.doubt) throw column.doubt;
  }
  const local = timeColumns.find(({ firstLocal }) => firstLocal)?.firstLocal;
  if (local && options.timeZone === undefined) {
    if (timeColumns.some(({ isNotUtc }) => isNotUtc)) throw unknownZone(local);
    for (const readings of scan.readingsByTag.values()) refuseRepeatedHour(readings, isNewestFirst);
  }
  resolveRepeatedHours(scan.twiceShown, isNewestFirst, scan.leftOut);
  // Nothing arrives before it happens.
  for (const { readings, index, repeatAfter } of scan.twiceShownArrivals) {
    if (readings.arrivals![index]! < readings.times[index]!) readings.arrivals![index]! += repeatAfter;
  }
}
