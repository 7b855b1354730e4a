// One pass over an export's rows, which collects each tag's readings.
import { formatCount } from '../../../text/count';
import { AmbiguousExportError, ExportError, LimitError } from '../../errors';
import { checkTagCount, MAX_EVENTS } from '../../limits';
import { quote } from '../../quote';
import { DateReader } from '../times/dates';
import type { Table } from '../layout/find-table';
import { JoinedTables } from './joined-tables';
import type { Layout, ValueColumn } from '../layout/layout';
import { LeftOutTally } from './left-out';
import type { ExportOptions } from '../options';
import { QualityReader } from './quality';
import { Readings } from './readings';
import { clean, detach } from '../cells/csv';
import type { Repair } from '../times/repair';
import type { TwiceShown } from '../times/repeated-hour';
import { TimeColumn } from '../times/time-column';
import { ValueReader } from './values';

interface Source extends ValueColumn {
  /** By the tag's cell as it is written, which spares cleaning it on every row. */
  readonly readingsByCell: Map<string, Readings>;
}

export class Scan {
  readonly dates: DateReader;
  readonly values: ValueReader;
  readonly quality: QualityReader;
  readonly leftOut = new LeftOutTally();
  readonly readingsByTag = new Map<string, Readings>();
  readonly twiceShown: TwiceShown[] = [];
  readonly twiceShownArrivals: TwiceShown[] = [];
  /** Those of the readings' own stamps, and then that of their arrivals. */
  readonly timeColumns: readonly TimeColumn[];
  readonly arrivals?: TimeColumn;

  private readonly groups: readonly { readonly stamps: TimeColumn; readonly sources: readonly Source[] }[];
  private readonly width: number;
  private readonly assets = new Map<Readings, string>();
  private readonly joins: JoinedTables;
  private count = 0;

  constructor(
    table: Table,
    private readonly layout: Layout,
    readonly options: ExportOptions,
    readonly repairs: readonly Repair[] = [],
  ) {
    this.dates = new DateReader(options.dateOrder);
    this.values = new ValueReader(options.decimal);
    this.quality = new QualityReader(options.goodQuality);
    this.groups = layout.groups.map(({ stamp, values }) => ({
      stamps: new TimeColumn(stamp, this.dates, options.timeZone, repairs),
      sources: values.map(({ index, name, qualityIndex, otherIndexes }) => ({
        index,
        name,
        qualityIndex,
        otherIndexes,
        readingsByCell: new Map(),
      })),
    }));
    this.arrivals = layout.arrival && new TimeColumn(layout.arrival, this.dates, options.timeZone, repairs);
    this.timeColumns = [...this.groups.map(({ stamps }) => stamps), ...(this.arrivals ? [this.arrivals] : [])];
    this.joins = new JoinedTables(table, layout);
    this.width = (table.header ?? table.body[0]!).cells.length;
    if (layout.tagIndex !== undefined) return;
    for (const { sources } of this.groups) for (const source of sources) this.readingsOf(source, '', 1);
  }

  readRow(cells: readonly string[], line: number): void {
    const { tagIndex, assetIndex, doubtIndex } = this.layout;
    const tag = tagIndex === undefined ? '' : (cells[tagIndex] ?? '');
    const arrival = this.arrivals ? this.arrivals.read(cells, tag, line) : NaN;
    for (const { stamps, sources } of this.groups) {
      const time = stamps.read(cells, tag, line);
      if (Number.isNaN(time)) {
        this.skipUnstamped(cells, line, stamps, sources);
        continue;
      }
      if (cells.length > this.width) this.refuseExtraCells(cells, line);
      for (const source of sources) {
        const cell = source.otherIndexes
          ? typedCell(cells, source.index, source.otherIndexes)
          : (cells[source.index] ?? '');
        // A wide export leaves a blank where a tag did not report.
        if (cell === '' && tagIndex === undefined) continue;
        const readings = this.readingsOf(source, tag, line);
        if (readings && assetIndex !== undefined) this.refuseSecondAsset(readings, cells[assetIndex] ?? '', line);
        const value = this.values.read(cell, line);
        const quality = source.qualityIndex === undefined ? undefined : (cells[source.qualityIndex] ?? '');
        if (Number.isNaN(value)) {
          if (tagIndex !== undefined || clean(cell) !== '') this.leftOut.add('not-a-number', line, cell);
        } else if (!readings) this.leftOut.add('no-tag', line, cell);
        else if (quality !== undefined && !this.quality.isGood(quality)) this.leftOut.add('bad-quality', line, quality);
        else if (doubtIndex !== undefined && this.values.read(cells[doubtIndex] ?? '', line) > 0)
          this.leftOut.add('bad-quality', line, 'Questionable');
        else this.keep(readings, time, value, arrival, stamps, line);
      }
    }
  }

  private keep(
    readings: Readings,
    time: number,
    value: number,
    arrival: number,
    stamps: TimeColumn,
    line: number,
  ): void {
    const ordinal = this.count++;
    if (ordinal === MAX_EVENTS) {
      const limit = `the limit of ${formatCount(MAX_EVENTS)} readings`;
      throw new LimitError(`The export has more than ${limit}. Export fewer tags or a shorter period.`);
    }
    const index = readings.count;
    if (stamps.repeatAfter > 0) this.twiceShown.push({ readings, index, ordinal, repeatAfter: stamps.repeatAfter });
    if (this.arrivals?.repeatAfter) {
      this.twiceShownArrivals.push({ readings, index, ordinal, repeatAfter: this.arrivals.repeatAfter });
    }
    // With no arrival time, a reading counts as having come at once.
    readings.add(time, value, Number.isNaN(arrival) ? time : arrival, line);
  }

  private readingsOf(source: Source, tagCell: string, line: number): Readings | undefined {
    const known = source.readingsByCell.get(tagCell);
    if (known) return known;
    const tag = clean(tagCell);
    if (tag === '' && this.layout.tagIndex !== undefined) return undefined;
    const name = detach(
      `${tag}${source.name}`
        .normalize()
        .replace(/\p{Cc}+/gu, ' ')
        .trim(),
    );
    if (name.includes('\ufffd')) {
      const message = `The tag ${quote(name)} on line ${line} is not in the encoding that the file was read with.`;
      throw new AmbiguousExportError(message, 'encoding', name, ['windows-1252', 'windows-1250', 'windows-1251']);
    }
    const readings = this.readingsByTag.get(name) ?? new Readings(name, this.arrivals !== undefined);
    this.readingsByTag.set(name, readings);
    source.readingsByCell.set(tagCell, readings);
    checkTagCount(this.readingsByTag.size);
    return readings;
  }

  /** An empty row, a footer, a header again where two exports were joined, or readings with a spoilt stamp. */
  private skipUnstamped(cells: readonly string[], line: number, stamps: TimeColumn, sources: readonly Source[]): void {
    if (stamps.textOf(cells) !== '' && this.joins.isHeaderAgain(cells, line, this.count)) return;
    this.joins.noteTitle(cells, this.count);
    for (const { index } of sources) {
      if (clean(cells[index] ?? '') !== '') this.leftOut.add('bad-stamp', line, stamps.textOf(cells));
    }
  }

  private refuseSecondAsset(readings: Readings, asset: string, line: number): void {
    const first = this.assets.get(readings);
    if (!first) this.assets.set(readings, clean(asset));
    else if (asset !== first && clean(asset) !== first && clean(asset) !== '') {
      const both = `${quote(first)} and, on line ${line}, to ${quote(asset)}`;
      throw new ExportError(`The tag ${quote(readings.name)} belongs to ${both}. Export one asset at a time.`);
    }
  }

  /** The cells have moved, so 7,5 would be read as 7. */
  private refuseExtraCells(cells: readonly string[], line: number): void {
    if (cells.slice(this.width).every((cell) => clean(cell) === '')) return;
    throw new ExportError(
      `Line ${line} has ${cells.length} cells where the table has ${this.width}. ` +
        'A cell that holds the separator, such as a number with a decimal comma, needs quotation marks.',
    );
  }
}

function typedCell(cells: readonly string[], index: number, otherIndexes: readonly number[]): string {
  const filled = [index, ...otherIndexes]
    .map((at) => cells[at] ?? '')
    .find((cell) => !/^(?:null|\\N)?$/i.test(clean(cell)));
  return filled ?? '';
}
