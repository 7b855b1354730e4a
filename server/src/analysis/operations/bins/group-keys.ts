// What the keys of a `groupby` mean: bins of time, a repeating clock, runs, or values of the data.
import { parseFrequency } from '../../../time/frequency';
import { DAY, HOUR, MINUTE } from '../../../time/units';
import { UTC } from '../../../time/zone';
import type { Bins } from '../../domain/bins';
import { isOwnStamp, type Meaning, type Zoned } from '../../domain/meaning';
import { DECLARE, unknown } from '../../domain/obstacles';
import { numberOf, textOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH, union } from '../../domain/reach';
import { readColumn, wholeSignal, type Column, type ColumnName, type Rows } from '../../domain/rows';
import { combine, CONSTANT, type Signal } from '../../domain/signal';
import { isMask } from '../../domain/term';
import { type Call, NotUnderstood } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { itemsOf, opaque, type Value } from '../../machine/values';
import { signalOn } from '../pairing/alignment';
import { indexedBy, stampsOf } from '../rows/labels';
import { countsYears, monthsNamedBy } from '../stamps/clock-keys';
import { floorOf, onWallClock } from '../stamps/times';
import { binsOf, calendarBins } from './binning';
import { isRunLabel, shiftsNumberedBy, type Grouping } from './groups';
import { mayNameKey } from './levels';

export interface Keys extends Grouping, Zoned {
  readonly rows: Rows;
  /** The `pd.Grouper` call, whose bins are kept even when empty. */
  readonly grouper?: Call | undefined;
  /** Every key, as the call lists them. */
  readonly listed: readonly Column[];
  readonly binName?: ColumnName | undefined;
  /** No one level of the result's index is known to hold stamps: the keys are a year and a month, say, or two times. */
  readonly hasFieldLabels: boolean;
  /** The groups are not listed in order of time, as when their labels are text. */
  readonly isText?: boolean | undefined;
}

/** `more` is a key that the call does not list. */
export function keysOf(call: Call, given: Rows, more: readonly Value[] = []): Keys {
  const by = call.value('by');
  const level = call.value('level');
  let rows = given;
  let grouper: Call | undefined;
  let binKey: Column | undefined;
  const listed: Column[] = [];

  if (by === undefined && (given.levels || (numberOf(level) !== 0 && textOf(level) === undefined)))
    call.unreadable('level');
  for (const key of [...(by ? (itemsOf(by) ?? [by]) : [undefined]), ...more]) {
    const options = key?.kind === 'native' && key.name === 'Grouper' ? key.options : undefined;
    const fromGrouper = (own: Call): Column => {
      const [column, frequency] = [own.value('key'), own.value('freq')];
      if (frequency === undefined) return keyColumn(call, rows, column ?? own.unreadable('key'));
      grouper = own;
      if (column) rows = indexedBy(own, rows, column, false);
      if (rows.timeline.descending) call.refuse('windowlint cannot follow a Grouper on reversed rows.');
      const within = own.value('level');
      if (rows.labels !== 'time' || (within && mayNameKey(rows, within)))
        call.refuse('The Grouper is given a table whose index is not known to hold its timestamps.');
      const meaning = { kind: 'bin', bins: binsOf(own, frequency, rows.timeline), zone: rows.timeline.zone } as const;
      return { name: textOf(column) ?? {}, signal: stampsOf(rows).restated({ meaning }) };
    };
    listed.push(
      options
        ? options.bind('key ~level freq * closed label origin offset ~sort ~dropna', fromGrouper)
        : keyColumn(call, rows, key),
    );
  }

  const calendar = calendarOf(listed);
  const keys = calendar ? [calendar.key, ...listed.filter((key) => !calendar.fields.includes(key))] : listed;
  for (const key of keys) if (lengthOf(key) < lengthOf(binKey)) binKey = key;
  const meaning = binKey?.signal.meaning?.kind === 'bin' ? binKey.signal.meaning : undefined;
  const others = keys.filter((key) => key !== binKey);
  for (const { signal } of others) {
    if ((isUnreadTime(signal) || countsYears(signal)) && !meaning) {
      const reason = 'The key of groupby() is made from the timestamps in a way that windowlint cannot follow.';
      const obstacle = unknown(call.site.span, reason, `Make the key as a recipe does, or ${DECLARE}.`);
      throw new NotUnderstood({ ...obstacle, recipes: ['Local day', 'Month to date', 'Year from April'] });
    }
  }
  const shifts = others.length === 1 && !meaning ? shiftsNumberedBy(others[0]?.signal ?? CONSTANT) : undefined;
  // A row is in its bin only if the run can work its key out.
  const existence = union(rows.timeline.existence, binKey?.signal.reach ?? NO_REACH);
  return {
    origin: call,
    rows: existence === rows.timeline.existence ? rows : { ...rows, timeline: rows.timeline.restated({ existence }) },
    grouper,
    bins: meaning?.bins ?? shifts,
    zone: meaning?.zone,
    isWallClock: meaning?.isWallClock,
    isDate: meaning?.isDate,
    isPeriod: meaning?.isPeriod,
    listed,
    binName: binKey?.name,
    keys: others,
    isRun: others.some(({ signal }) => isRunLabel(signal)),
    hasFieldLabels:
      calendar !== undefined || shifts !== undefined || meaning?.isText === true || others.some(mayBeTime),
    isText: meaning?.isText,
  };
}

/** It is made from the stamps alone, in a way that is not followed. */
function isUnreadTime(signal: Signal): boolean {
  const isUnread = signal.meaning === undefined || signal.meaning.kind === 'calendar-move';
  return isUnread && !dependsOnRows(signal.reach) && !isRunLabel(signal);
}

function mayBeTime({ signal }: Column): boolean {
  return (
    signal.meaning?.kind === 'bin' || signal.meaning?.kind === 'stamp' || (isUnreadTime(signal) && !isMask(signal))
  );
}

function lengthOf(key: Column | undefined): number {
  const { meaning, gaps } = key?.signal ?? CONSTANT;
  return meaning?.kind === 'bin' && gaps.kind === 'none' ? meaning.bins.longest : Infinity;
}

function keyColumn(call: Call, rows: Rows, key: Value | undefined): Column {
  const { context, site } = call;
  const name = textOf(key);
  if (name !== undefined) {
    const level = rows.levels?.find((column) => column.name === name)?.signal;
    const signal = name === rows.indexName ? stampsOf(rows) : (level ?? readColumn(rows.columns, name));
    return {
      name,
      signal: ownStampAsBins(
        signal ?? call.refuse(`groupby() names a column, '${name}', that the table is not known to have.`),
      ),
    };
  }
  if (key === undefined) return { name: rows.indexName ?? {}, signal: ownStampAsBins(stampsOf(rows)) };
  if (key.kind === 'function') {
    const label = context.interpreter.repeatedly(site, () =>
      context.interpreter.call(key, [opaque(stampsOf(rows))], { span: site.span }),
    );
    return { name: {}, signal: signalOf(label) };
  }
  const keyRows = rowsOf(key) ?? call.unreadable('key');
  const signal = keyRows.timeline === rows.timeline ? wholeSignal(keyRows) : signalOn(context, site, key, rows);
  return { name: keyRows.columns[0]?.name ?? {}, signal: ownStampAsBins(signal) };
}

/** Grouping by the stamp itself merges the rows that share one, so each is a bin of no length. */
function ownStampAsBins(signal: Signal): Signal {
  const { meaning } = signal;
  if (!isOwnStamp(meaning) || meaning.isWallClock) return signal;
  const bins: Bins = {
    key: 'stamp',
    noun: 'stamp',
    shortest: 0,
    longest: 0,
    clockChange: 0,
    edges: undefined,
    closed: 'left',
    label: 'left',
    labelShift: 0,
  };
  const { zone, isDate, isPeriod } = meaning;
  return signal.restated({ meaning: { kind: 'bin', bins, zone, isDate, isPeriod } });
}

/** Each set of fields of one stamp that names a period, finest first. */
const PERIODS: readonly (readonly [fields: string, period: number | string])[] = [
  ['date hour minute', MINUTE],
  ['year month day hour', HOUR],
  ['date hour', HOUR],
  ['year month day', DAY],
  ['year dayofyear', DAY],
  ['isoyear isoweek', 'W'],
  ['year month', 'MS'],
  ['year quarter', 'QS'],
  ['year', 'YS'],
];

function periodsOf(stamp: Extract<Meaning, { kind: 'stamp' }>, period: number | string): Bins | undefined {
  if (typeof period === 'number') {
    const floor = floorOf(stamp, period);
    return floor && onWallClock(floor.bins, stamp.zone);
  }
  const frequency = parseFrequency(period, 3);
  return frequency?.kind === 'calendar' && stamp.earliest === 0 && stamp.latest === 0
    ? calendarBins(frequency, stamp.zone ?? UTC, frequency.unit.endsPeriod ? 'right' : 'left', 'left')
    : undefined;
}

function isInText({ meaning }: Signal): boolean {
  return Boolean(meaning?.kind === 'bin' ? meaning.isText : meaning?.kind === 'clock' && meaning.isLabel);
}

function calendarOf(keys: readonly Column[]): { key: Column; fields: Column[] } | undefined {
  const fieldOf = ({ signal: { meaning } }: Column): { name: string; of?: Meaning } | undefined => {
    if (meaning?.kind === 'bin') {
      const { longest, localPhase, closed, labelShift } = meaning.bins;
      const isDate = longest === DAY && localPhase === 0 && closed === 'left' && labelShift === 0;
      return isDate ? { name: 'date', of: { kind: 'stamp', earliest: 0, latest: 0, zone: meaning.zone } } : undefined;
    }
    return meaning?.kind === 'clock' ? meaning.field : undefined;
  };
  for (const [names, period] of PERIODS) {
    const fields = names.split(' ').flatMap((name) => keys.find((key) => fieldOf(key)?.name === name) ?? []);
    const [stamp, ...others] = fields.map((key) => fieldOf(key)?.of);
    if (stamp?.kind !== 'stamp' || fields.length < names.split(' ').length) continue;
    const isSame = (other: Meaning | undefined): boolean =>
      other?.kind === 'stamp' &&
      other.earliest === stamp.earliest &&
      other.latest === stamp.latest &&
      other.zone === stamp.zone &&
      (stamp.latest === 0 || !other.isWallClock === !stamp.isWallClock);
    const bins = others.every(isSame) ? periodsOf(stamp, period) : undefined;
    const signals = fields.map(({ signal }) => signal);
    // pandas sorts by the first key first, and text by its letters.
    const isText =
      keys.filter((key) => fields.includes(key)).some((key, at) => key !== fields[at]) || signals.some(isInText);
    if (bins)
      return { key: { name: {}, signal: combine(signals, { meaning: { kind: 'bin', bins, isText } }) }, fields };
  }
  const fields = keys.filter(({ signal: { meaning } }) => meaning?.kind === 'clock' && meaning.inMonth);
  const signals = fields.map(({ signal }) => signal);
  const meaning = monthsNamedBy(signals);
  return meaning && { key: { name: {}, signal: combine(signals, { meaning }) }, fields };
}
