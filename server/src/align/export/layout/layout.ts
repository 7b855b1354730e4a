// Gives each column of an export its role, by its name and by what it holds.
import { ExportError } from '../../errors';
import { listNames, quote } from '../../quote';
import {
  bestNamed,
  mayNameArrival,
  namesArrival,
  namesDoubt,
  namesQualityOf,
  namesState,
  namesTime,
  namesTypedValue,
  roleOf,
  zoneInName,
} from './column-names';
import { type Column, describeColumns } from './columns';
import type { Table } from './find-table';
import { isFaultText } from '../readings/quality';
import { describeStamp, type StampColumn } from './stamp-column';
import { isValue } from '../readings/values';

export interface ValueColumn {
  readonly index: number;
  /** Wide: the tag. Long: what follows the tag, which is nothing unless there are several value columns. */
  readonly name: string;
  readonly qualityIndex?: number;
  /** Where the value is if that column is blank, in a table with a column for each type. */
  readonly otherIndexes?: readonly number[];
}

export interface Layout {
  /** Only a long export has one. */
  readonly tagIndex?: number;
  /** Where the tags' asset has a column too. */
  readonly assetIndex?: number;
  /** Most exports have one stamp a row; some wide ones have a stamp beside each value. */
  readonly groups: readonly { readonly stamp: StampColumn; readonly values: readonly ValueColumn[] }[];
  readonly arrival?: StampColumn;
  /** The column that is true where a reading is questionable. */
  readonly doubtIndex?: number;
}

const STAMP_PARTS = new Set<Column['holds']>(['stamps', 'times', 'half-days', 'milliseconds', 'zones']);

export function findLayout(table: Table): Layout {
  const columns = describeColumns(table);
  const stamps = columns.filter(({ holds }) => holds === 'stamps');
  if (stamps.length === 0) throw new ExportError('No column holds a timestamp on most rows.');
  if (!table.header && table.body.length === 1 && stamps.length > 1 && stamps.length >= columns.length - 1) {
    throw new ExportError('The timestamps run along a row. Transpose the table, so that they run down a column.');
  }
  const arrival = findArrival(stamps);
  const eventStamps = stamps.filter((column) => column !== arrival);
  const others = columns.filter(({ holds }) => !STAMP_PARTS.has(holds));
  const stampColumn = (column: Column): StampColumn => describeStamp(column, columns, table);

  const tag = findTagColumn(others, table, eventStamps[0]!);
  if (!tag && !table.header) throw new ExportError('There is no header row to name the tags.');
  const rest = others.filter((column) => column !== tag);
  const values = tag ? longValues(rest) : wideValues(others, stamps[0]!);
  if (values.length === 0) {
    throw new ExportError(`There is no column of values among ${listNames(columns.map(({ name }) => name))}.`);
  }

  const beside = eventStamps.map((stamp, at) => {
    const end = eventStamps[at + 1]?.index ?? Infinity;
    return { stamp, values: values.filter(({ index }) => index > stamp.index && index < end) };
  });
  const isPaired = !tag && beside.every((group) => group.values.length > 0) && values[0]!.index > eventStamps[0]!.index;
  const groups = isPaired ? beside : [{ stamp: chooseStamp(eventStamps), values }];
  return {
    tagIndex: tag?.index,
    assetIndex:
      tag &&
      bestNamed(
        'asset',
        rest.filter(({ index }) => index !== values[0]!.index),
      )?.index,
    groups: groups.map((group) => ({ ...group, stamp: stampColumn(group.stamp) })),
    arrival: arrival && stampColumn(arrival),
    doubtIndex: tag && rest.find(({ name }) => namesDoubt(name))?.index,
  };
}

function findArrival(stamps: readonly Column[]): Column | undefined {
  if (stamps.length === 1) return undefined;
  const arrival = stamps.findLast(({ name }) => namesArrival(name));
  return arrival ?? (bestNamed('stamp', stamps) && stamps.findLast(({ name }) => mayNameArrival(name)));
}

function chooseStamp(stamps: readonly Column[]): Column {
  if (stamps.length === 1) return stamps[0]!;
  const inUtc = stamps.filter(({ name }) => zoneInName(name)?.toUpperCase() === 'UTC');
  const timeNamed = stamps.filter(({ name }) => namesTime(name));
  const chosen =
    bestNamed('stamp', inUtc) ?? bestNamed('stamp', stamps) ?? (timeNamed.length === 1 ? timeNamed[0] : undefined);
  if (chosen) return chosen;
  const names = listNames(stamps.map(({ name }) => name));
  throw new ExportError(`Several columns hold times: ${names}. Rename the readings' own to Timestamp.`);
}

function findTagColumn(columns: readonly Column[], { header, body }: Table, stamp: Column): Column | undefined {
  const value = bestNamed('value', columns);
  const candidates = columns.filter(
    (column) => column.holds === 'text' || (value && (column.holds === 'nothing' || mayHoldTags(column))),
  );
  const filled = candidates.filter(({ holds }) => holds !== 'nothing');
  const named = bestNamed('tag', filled) ?? bestNamed('asset', filled) ?? bestNamed('tag', candidates);
  if (named) return named;

  // Under an unknown name, a tag differs from a state or a remark by its place, or by how often it changes.
  const numbers = columns.filter(({ holds }) => holds === 'values');
  return columns.find(({ index, holds, name, cells }) => {
    if (holds !== 'text' || roleOf(name) || cells.length < body.length || cells.some(isFaultText)) return false;
    if (namesState(name)) return false;
    const leadsValues = index < (numbers[0]?.index ?? -1);
    const changesOften = cells.filter((cell, at) => at > 0 && cell !== cells[at - 1]).length > cells.length / 3;
    if (!header || (leadsValues && (numbers.length === 1 || index < stamp.index))) return true;
    return changesOften && (leadsValues || value !== undefined);
  });
}

/** Among the numbers: tags such as 101, but neither a measurement nor a count of the rows. */
function mayHoldTags({ name, cells }: Column): boolean {
  if (!cells.every(isValue) || /tag/i.test(name)) return true;
  const countsRows = /^id$/i.test(name) && new Set(cells).size === cells.length;
  return (
    /id$|channel|point|sensor|signal|variable|messstelle|kanal/i.test(name) &&
    cells.every((cell) => /^\d+$/.test(cell)) &&
    !countsRows
  );
}

function longValues(columns: readonly Column[]): ValueColumn[] {
  const numbers = columns.filter(({ holds }) => holds === 'values');
  const unnamed = numbers.filter(({ name }) => !roleOf(name));
  const mayBeValue = ({ name }: Column): boolean => /^(?:status|measurement)$/i.test(name);
  const value = bestNamed('value', columns) ?? (unnamed.length === 0 ? numbers.find(mayBeValue) : undefined);
  const rest = columns.filter((column) => column !== value);
  const named = bestNamed('quality', rest);
  const quality = named?.holds === 'quality' ? named : (rest.find(({ holds }) => holds === 'quality') ?? named);
  const qualityIndex = quality?.index;
  if (value && namesTypedValue(value.name)) {
    const otherIndexes = rest.filter(({ name }) => namesTypedValue(name)).map(({ index }) => index);
    return [{ index: value.index, name: '', qualityIndex, otherIndexes }];
  }
  const found = value ? [value] : unnamed;
  if (found.length === 1) return [{ index: found[0]!.index, name: '', qualityIndex }];
  if (found.length > 1 && found.every(({ name }) => name === '')) {
    throw new ExportError('Several columns hold numbers. Add a header row that calls the right one Value.');
  }
  return found.filter(({ name }) => name !== '').map(({ index, name }) => ({ index, name: `.${name}`, qualityIndex }));
}

function wideValues(columns: readonly Column[], firstStamp: Column): ValueColumn[] {
  const values: { index: number; name: string; qualityIndex?: number }[] = [];
  for (const column of columns) {
    const { index, name, holds } = column;
    const previous = values.at(-1);
    if (previous && (isQuality(column) || namesQualityOf(name, previous.name))) previous.qualityIndex ??= index;
    else if (name !== '' && roleOf(name) !== 'note' && !/^id$/i.test(name) && !isQuality(column))
      values.push({ index, name });
    else if (name === '' && holds === 'values' && index > firstStamp.index) {
      throw new ExportError(`Column ${index + 1} has values, such as ${quote(column.cells[0]!)}, but no name.`);
    }
  }
  // One quality column, before or after all the values, speaks for the whole row.
  const [quality, another] = columns.filter(isQuality);
  const isAmong = quality && values.some(({ index }) => index < quality.index) && values.at(-1)!.index > quality.index;
  const names = new Set<string>();
  for (const value of values) {
    if (names.has(value.name)) throw new ExportError(`Two columns are called ${quote(value.name)}. Rename one.`);
    names.add(value.name);
    if (!another && !isAmong) value.qualityIndex ??= quality?.index;
  }
  return values;
}

/** In a wide export, a Status of ON and OFF or of numbers is a channel. */
function isQuality({ name, holds }: Column): boolean {
  // Good and Fault under a name such as Battery are that device's states, and say nothing of its neighbours.
  if (holds === 'quality' && /qual|(?<![a-z])q(?![a-z])|^(?:flags?|state|)$/i.test(name)) return true;
  return roleOf(name) === 'quality' && !(holds === 'values' && /^status$/i.test(name));
}
