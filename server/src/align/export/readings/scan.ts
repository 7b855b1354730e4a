// One pass over an export's rows, which collects the readings of each tag that is asked for.
import { AmbiguousExportError, ExportError } from '../../errors';
import { plainTag } from '../../feed-inputs';
import { checkCount, MAX_CHANNELS, MAX_EVENTS, MAX_TAGS_IN_FILE } from '../../limits';
import { quote } from '../../quote';
import { clean } from '../../cells/grid';
import { bestNamed, isNamed } from '../layout/column-names';
import { type Column, having } from '../layout/columns';
import type { Table } from '../layout/find-header';
import { LabelWatch, type Trail } from '../layout/label-watch';
import { makePlan, type ValueColumn } from '../layout/plan';
import type { ExportOptions, Selection } from '../options';
import { LeftOutTally } from '../report';
import { DateReader } from '../times/dates';
import type { TwiceShown } from '../times/repeated-hour';
import { TimeColumn } from '../times/time-column';
import { JoinedTables } from './joined-tables';
import { QualityReader } from './quality';
import { Readings } from './readings';
import { ValueReader } from './values';

/** The rows that share a tag. A wide file is one series. */
interface Series extends Trail {
  /** By the index of the value's column. There are none for a channel that is not asked for. */
  readonly readings: ReadonlyMap<number, Readings>;
  readonly lacksTag: boolean;
}

type Group = { readonly stamps: TimeColumn; readonly sources: readonly ValueColumn[] };

export class Scan {
  readonly dates: DateReader;
  readonly values: ValueReader;
  readonly quality: QualityReader;
  readonly watch: LabelWatch;
  readonly leftOut = new LeftOutTally();
  readonly readingsByTag = new Map<string, Readings>();
  readonly otherTags = new Set<string>();
  readonly twiceShown: TwiceShown[] = [];
  readonly twiceShownArrivals: TwiceShown[] = [];
  /** Those of the readings' own stamps, and then that of their arrivals. */
  readonly timeColumns: readonly TimeColumn[];
  readonly arrivals?: TimeColumn;
  /** Marks the columns that need not be read. */
  readonly skipped: boolean[] = [];

  private readonly groups: readonly Group[];
  private readonly sources: readonly ValueColumn[];
  private readonly tags: readonly Column[];
  /** It is true where a reading is questionable. */
  private readonly doubts?: Column;
  private readonly width: number;
  private readonly joins: JoinedTables;
  private readonly wanted?: ReadonlySet<string>;
  /** By the tag's cells as they are written, which spares cleaning them on every row. */
  private readonly series = new Map<string, Series>();
  private met = 0;
  private kept = 0;

  constructor(
    table: Table,
    columns: readonly Column[],
    readonly options: ExportOptions,
    private readonly selection: Selection,
  ) {
    const plan = makePlan(columns, table, options);
    this.watch = new LabelWatch(columns);
    // Whatever the order of the columns, the well comes before its pressure.
    const last = bestNamed('tag', having(columns, 'tag'));
    this.tags = having(columns, 'tag').sort((a, b) => Number(a === last) - Number(b === last));
    this.doubts = having(columns, 'quality').find(({ name }) => isNamed(name, 'doubt'));
    this.sources = plan.flatMap(({ values }) => values);
    this.wanted = selection.tags && new Set(selection.tags.map((tag) => plainTag(tag).toLowerCase()));
    this.dates = new DateReader(options.dateOrder);
    this.values = new ValueReader(options.decimal);
    const qualityName = this.sources.find(({ quality }) => quality)?.quality!.name;
    this.quality = new QualityReader(options.goodQuality, this.tags.length === 0, qualityName);
    this.joins = new JoinedTables(table, plan[0]!);
    this.width = (table.header ?? table.body[0]!).cells.length;
    const timeColumn = (stamp: Column): TimeColumn => new TimeColumn(stamp, columns, table, this.dates, options);
    [this.arrivals] = having(columns, 'arrival').flatMap((it) => (it.holds === 'stamps' ? timeColumn(it) : []));

    const wide = this.tags.length === 0 ? this.seriesOf('', table.header?.line ?? 1) : undefined;
    for (const { index, quality } of this.sources) {
      if (!wide || wide.readings.has(index)) continue;
      this.skipped[index] = true;
      // Its first rows still show the decimal mark and the good codes.
      for (const { cells, line } of table.body) this.values.read(cells[index] ?? '', line);
      for (const cell of quality?.cells ?? []) this.quality.isGood(cell);
    }
    this.groups = plan.map(({ stamp, values }) => ({
      stamps: timeColumn(stamp),
      sources: values.filter(({ index }) => !this.skipped[index]),
    }));
    this.timeColumns = [...this.groups.map(({ stamps }) => stamps), ...(this.arrivals ? [this.arrivals] : [])];
  }

  readonly readRow = (cells: readonly string[], line: number): void => {
    const { tags, doubts } = this;
    let tag = tags.length > 0 ? (cells[tags[0]!.index] ?? '') : '';
    for (let at = 1; at < tags.length; at++) tag += `\0${cells[tags[at]!.index] ?? ''}`;
    const arrival = this.arrivals ? this.arrivals.read(cells, tag, line) : NaN;
    for (const group of this.groups) {
      const { stamps, sources } = group;
      const time = stamps.read(cells, tag, line);
      if (Number.isNaN(time)) {
        this.skipUnstamped(cells, line, group);
        continue;
      }
      if (cells.length > this.width) this.refuseExtraCells(cells, line);
      const series = this.series.get(tag) ?? this.seriesOf(tag, line);
      if (this.watch.tallies.length > 0 && stamps === this.timeColumns[0]) this.watch.see(series, cells, time);
      for (const { index, name, quality, typed } of sources) {
        const cell = typed ? typedCell(cells, typed) : (cells[index] ?? '');
        // Where a row has several channels, a blank means that one did not report.
        if (name !== '' && (cell === '' || (cell < '!' && clean(cell) === ''))) continue;
        const isDoubted = doubts && this.values.read(cells[doubts.index] ?? '', line) > 0;
        const value = this.values.read(cell, line);
        const code = quality && (cells[quality.index] ?? '');
        const isGood = Number.isNaN(value) || code === undefined || this.quality.isGood(code);
        const readings = series.readings.get(index);
        if (!readings && !series.lacksTag) continue;
        if (Number.isNaN(value)) this.leftOut.add('not-a-number', line, cell);
        else if (!readings) this.leftOut.add('no-tag', line, cell);
        else if (!isGood || isDoubted) this.leftOut.add('bad-quality', line, isGood ? 'Questionable' : code);
        else this.keep(readings, time, value, arrival, stamps.repeatAfter, line);
      }
    }
  };

  private keep(
    readings: Readings,
    time: number,
    value: number,
    arrival: number,
    repeatAfter: number,
    line: number,
  ): void {
    const { unit } = this.values;
    if (unit !== '' && unit !== (readings.unit ||= unit)) {
      const both = `${quote(readings.unit)} and, on line ${line}, in ${quote(unit)}`;
      throw new ExportError(`${quote(readings.name)} is written in ${both}. Export plain numbers, in one unit.`);
    }
    const ordinal = this.met++;
    const index = readings.count;
    const arrivesAgain = this.arrivals?.repeatAfter ?? 0;
    if (repeatAfter > 0) this.twiceShown.push({ readings, index, ordinal, repeatAfter });
    if (arrivesAgain > 0) this.twiceShownArrivals.push({ readings, index, ordinal, repeatAfter: arrivesAgain });
    // With no arrival time, a reading counts as having come at once.
    this.kept += readings.add(
      time,
      value,
      Number.isNaN(arrival) ? time : arrival,
      line,
      repeatAfter + arrivesAgain === 0,
    );
    checkCount(this.kept, MAX_EVENTS, 'readings');
  }

  private seriesOf(cells: string, line: number): Series {
    const parts = cells.split('\0').map(clean).filter(Boolean);
    const lacksTag = parts.length === 0 && this.tags.length > 0;
    const readings = new Map<number, Readings>();
    for (const source of lacksTag ? [] : this.sources) {
      // A cell is a slice of a piece of the file, and would keep all of that in memory.
      const name = structuredClone(plainTag([...parts, source.name].filter(Boolean).join('.')));
      if (name.includes('\ufffd')) {
        const message = `The tag ${quote(name)} on line ${line} is not in the encoding that the file was read with.`;
        throw new AmbiguousExportError(message, 'encoding', ['windows-1252', 'windows-1250', 'windows-1251']);
      }
      if (this.wanted?.has(name.toLowerCase()) === false) this.otherTags.add(name);
      else {
        if (!this.readingsByTag.has(name))
          this.readingsByTag.set(name, new Readings(name, !!this.arrivals, this.selection));
        readings.set(source.index, this.readingsByTag.get(name)!);
      }
    }
    checkCount(this.readingsByTag.size, MAX_CHANNELS, 'tags');
    checkCount(this.otherTags.size, MAX_TAGS_IN_FILE, 'tags');
    const series = { readings, lacksTag, time: NaN, trend: 0, labels: [] };
    this.series.set(structuredClone(cells), series);
    return series;
  }

  /** An empty row, a footer, a header again where two exports were joined, or readings with a spoilt stamp. */
  private skipUnstamped(cells: readonly string[], line: number, { stamps, sources }: Group): void {
    if (this.joins.isHeaderAgain(cells, line, this.met)) return;
    for (const { index } of sources) {
      if (clean(cells[index] ?? '') !== '') this.leftOut.add('bad-stamp', line, stamps.textOf(cells));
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

function typedCell(cells: readonly string[], columns: readonly Column[]): string {
  return columns.map(({ index }) => cells[index] ?? '').find((cell) => !/^(?:null|\\N)?$/i.test(clean(cell))) ?? '';
}
