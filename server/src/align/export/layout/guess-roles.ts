// Gives a role to each column that has no known one, by its name and by what its first rows hold.
import { group, least } from 'd3-array';
import type { ColumnRole } from '../../../task/settings';
import { holdsQuality, isFaultText } from '../readings/quality';
import { isValue } from '../readings/values';
import { bestNamed, isNamed, namesQualityOf, namesTime, zoneInName } from './column-names';
import { type Column, countsRows, having, mayBeCodes } from './columns';
import type { Table } from './find-header';
import { isStateText, mayNameSource } from './label-watch';

export function guessRoles(columns: readonly Column[], table: Table): void {
  for (const column of columns) column.role = column.known;
  const open = (holding = /numbers|text|nothing/): Column[] =>
    columns.filter((it) => !it.role && holding.test(it.holds));
  const lacks = (role: ColumnRole): boolean => having(columns, role).length === 0;
  const give = (role: ColumnRole, ...some: (Column | undefined)[]): void => {
    for (const column of some) if (column) column.role ??= role;
  };

  give('tag', findNamedTag(open()));
  if (lacks('tag')) give('tag', findUnnamedTag(open(), table));
  if (lacks('tag')) give('quality', ...open().filter((it) => isWideQuality(it, columns[it.index - 1])));
  else if (lacks('quality')) give('quality', findLongQuality(open()));
  if (!lacks('tag')) give('quality', ...open().filter(({ name }) => isNamed(name, 'doubt')));
  if (table.header || lacks('value')) give('value', ...findValues(open(), columns, table));

  const stated = having(columns, 'time').filter(({ holds }) => holds === 'stamps');
  if (lacks('arrival') && stated.length + open(/stamps/).length > 1) give('arrival', findArrival(open(/stamps/)));
  const stamps = [...stated, ...open(/stamps/)];
  if (lacks('tag') && isEachBeforeValues(stamps, having(columns, 'value'))) give('time', ...stamps);
  else if (stated.length === 0) give('time', ...likeliestStamps(stamps));
  for (const role of ['time', 'arrival'] as const) {
    const parts = [...having(columns, role).filter((it) => it.holds !== 'stamps'), ...open(/times|half-days|milli/)];
    for (const it of having(columns, role)) if (it.holds === 'stamps') give(role, ...findTimeParts(it, parts));
  }
  if (lacks('zone')) give('zone', open(/zones/)[0]);
}

/** The value column whose channel is called by the tag alone. Any other adds its own name, as in `P1.Flow`. */
export function mainValue(columns: readonly Column[], tags: readonly Column[]): Column | undefined {
  const value = tags.length > 0 ? bestNamed('value', columns) : undefined;
  return /^(?:reading|result)$/i.test(value?.name ?? '') && tags.every(({ kind }) => kind !== 'tag')
    ? undefined
    : value;
}

export function isEachBeforeValues(stamps: readonly Column[], values: readonly Column[]): boolean {
  const marks = [...stamps, ...values].sort((a, b) => a.index - b.index).map(({ holds }) => holds === 'stamps');
  return marks[0] === true && marks.every((isStamp, at) => !isStamp || marks[at + 1] === false);
}

/** Those of the candidates that complete a stamp: its time of day, and its AM or PM or its milliseconds. */
export function findTimeParts({ index, cells }: Column, candidates: readonly Column[]): Column[] {
  const isBareDate = cells.every((cell) => !cell.includes(':') || /[ T]0?0:00(?::00)?$/.test(cell));
  const times = isBareDate ? candidates.filter(({ holds }) => holds === 'times' || holds === 'numbers') : [];
  const time = least(times, (it) => (it.known ? 0 : Math.abs(it.index - index - 0.1)));
  const next = candidates.find((it) => it.index === (time?.index ?? index) + 1 && /half-days|milli/.test(it.holds));
  return [time, next].filter((part) => part !== undefined);
}

/** Beside a Value, tags may be numbers such as 101. */
function findNamedTag(columns: readonly Column[]): Column | undefined {
  const mayHoldTags = (column: Column): boolean =>
    !column.cells.every(isValue) ||
    /tag/i.test(column.name) ||
    (isNamed(column.name, 'numbered') && mayBeCodes(column));
  const hasValue = bestNamed('value', columns) !== undefined;
  const candidates = columns.filter((it) => it.holds === 'text' || (hasValue && mayHoldTags(it)));
  const filled = candidates.filter(({ holds }) => holds !== 'nothing');
  return bestNamed('tag', filled) ?? bestNamed('asset', filled) ?? bestNamed('tag', candidates);
}

/** Words are plainly tags before the time or before a Value. Elsewhere only the whole file can show it. */
function findUnnamedTag(columns: readonly Column[], { header, body }: Table): Column | undefined {
  const end = Math.max(body[0]!.stamps[0]!, bestNamed('value', columns)?.index ?? 0);
  return columns.find(({ index, name, kind, cells, holds }) => {
    if (holds !== 'text' || kind || cells.length < body.length || cells.every(isStateText)) return false;
    const isOther = isNamed(name, 'state') || isNamed(name, 'code') || new Set(cells).size > 20 + cells.length / 2;
    return !header || (index < end && !isOther);
  });
}

function findLongQuality(columns: readonly Column[]): Column | undefined {
  const hasValue = columns.some(({ kind, holds }) => holds === 'numbers' && kind !== 'quality');
  const candidates = columns.filter((column) => mayHoldQuality(column) && (hasValue || column.holds === 'text'));
  const named = bestNamed('quality', candidates);
  return named && holdsQuality(named.cells) ? named : (columns.find(({ cells }) => holdsQuality(cells)) ?? named);
}

/** A Status of ON and OFF or of numbers is a channel. Good and Fault under Battery say nothing of its neighbours. */
function isWideQuality(column: Column, previous?: Column): boolean {
  const { name, kind, cells } = column;
  if (/^status$/i.test(name)) return cells.some((cell) => /^(?:good|ok|normal|valid|bad)/i.test(cell));
  if (kind === 'quality' || namesQualityOf(name, previous?.name ?? '')) return mayHoldQuality(column);
  return /qual|(?<![a-z])q(?![a-z])|^(?:flags?|state|)$/i.test(name) && holdsQuality(cells);
}

/** A steam quality of 0.97 is a measurement, and so is a count of good parts. */
function mayHoldQuality({ name, cells }: Column): boolean {
  const numbers = [...new Set(cells.filter((cell) => /^-?[\d.,]+$/.test(cell)))];
  const code = /^good$/i.test(name) ? /^[01]$/ : /^-?\d+(?:[.,]0+)?$/;
  return numbers.every((number) => code.test(number)) && (numbers.length < 12 || numbers.includes('192'));
}

function findValues(open: readonly Column[], columns: readonly Column[], { header, body }: Table): Column[] {
  const tags = having(columns, 'tag');
  const sharesTimes =
    tags.length > 0 || new Set(body.map(({ cells, stamps }) => cells[stamps[0]!])).size < body.length * 0.7;
  const numbers = open.filter((column) => {
    const { name, kind, cells, holds, index } = column;
    if (isNamed(name, 'code') && (mayBeCodes(column) || !cells.every(isValue))) return false;
    // A sensor may be dead, or silent, throughout the first rows.
    if (holds !== 'numbers') return tags.length === 0 && name !== '' && kind !== 'note' && cells.every(isFaultText);
    if (countsRows(column) || (header && name === '' && index < body[0]!.stamps[0]!)) return false;
    if ((kind === 'note' && !cells.every(isValue)) || (kind === 'stamp' && name.length > 2)) return false;
    const numbersSources = sharesTimes && mayNameSource(name) && new Set(cells).size <= cells.length / 2;
    return !(mayBeCodes(column) && (numbersSources || cells.every((cell) => /^0\d{3}|\d{16}/.test(cell))));
  });
  const main = mainValue([...having(columns, 'value'), ...open], tags);
  if (!main) return numbers;
  // Beside a tag and its value, a number that never changes describes the tag, as a limit or a latitude does.
  const series = [...group(body, ({ cells }) => tags.map(({ index }) => cells[index]).join()).values()];
  const isMeasured = ({ index, name, kind }: Column): boolean =>
    !(/note|quality|counter/.test(kind ?? '') || isNamed(name, 'state')) &&
    series.some((rows) => rows.some(({ cells }) => cells[index] !== rows[0]!.cells[index]));
  return [main, ...open.filter(({ name }) => isNamed(name, 'typed')), ...numbers.filter(isMeasured)];
}

/** "Recorded" is the reading's own time in some exports and its arrival in others. */
function findArrival(stamps: readonly Column[]): Column | undefined {
  const arrival = stamps.findLast(({ name }) => isNamed(name, 'arrival'));
  return arrival ?? (bestNamed('stamp', stamps) && stamps.findLast(({ name }) => /record|logged/i.test(name)));
}

/** More than one is a question for the user. A period is stamped at its start. */
function likeliestStamps(stamps: readonly Column[]): readonly Column[] {
  const inUtc = stamps.filter(({ name }) => zoneInName(name)?.toUpperCase() === 'UTC');
  const likeliest = [inUtc, stamps].flatMap((some) => [
    [bestNamed('stamp', some) ?? []].flat(),
    some.filter(({ name }) => isNamed(name, 'start')),
    some.filter(({ name }) => namesTime(name)),
  ]);
  return likeliest.find((some) => some.length === 1) ?? stamps;
}
