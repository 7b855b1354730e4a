// Masks and keys such as `index.hour >= 6` repeat, so trying one period shows which rows they pick.
import { gridOf, modulo } from '../../../time/grid';
import { DAY, HOUR, MINUTE, WEEK } from '../../../time/units';
import { meetsClockChange, UTC, type Zone } from '../../../time/zone';
import type { Bins } from '../../domain/bins';
import { onNumbers, type Operator } from '../../domain/fold';
import { DATA_GAPS, NO_GAPS, type Gaps } from '../../domain/gaps';
import type { Clock, Meaning } from '../../domain/meaning';
import { numberOf, textOf } from '../../domain/plain';
import { combine, type Signal } from '../../domain/signal';
import { regularStep, type Cycle } from '../../domain/spacing';
import { negationOf } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import type { Context } from '../../machine/context';
import { areDaysOf, clockBins } from '../bins/binning';
import { onWallClock } from './times';

/** A week of rows six seconds apart. */
export const MAX_ROWS_TRIED = 100_800;
/** Most clocks change before this local time, also in zones that have since given it up. */
const CLOCKS_CHANGED = 4 * HOUR;

export type KnownClock = Clock & { readonly at: (stamp: number) => number };

export function knownClocks(signals: readonly Signal[]): KnownClock[] | undefined {
  const clocks = knownKeys(signals);
  return clocks?.some(({ isLabel }) => isLabel) ? undefined : clocks;
}

/** The same, where all that matters is which values are equal. */
export function knownKeys(signals: readonly Signal[]): KnownClock[] | undefined {
  const clocks = signals.flatMap(({ meaning }) =>
    meaning?.kind === 'clock' && meaning.at ? { ...meaning, at: meaning.at } : [],
  );
  return clocks.length === signals.length && changeTogether(clocks) ? clocks : undefined;
}

/** Whether one offset from UTC, in summer as in winter, gives all of them. A change of a whole hour leaves the minutes alone. */
function changeTogether(clocks: readonly Pick<Clock, 'period' | 'zone'>[]): boolean {
  const moved = clocks.filter(({ period, zone = UTC }) => period > HOUR || zone.clockChange % HOUR !== 0);
  return new Set(moved.map(({ zone }) => (zone?.clockChange ? zone.name : ''))).size <= 1;
}

function zoneOf(clocks: readonly Pick<Clock, 'period' | 'zone'>[]): Zone | undefined {
  return clocks.toSorted((a, b) => b.period - a.period)[0]?.zone;
}

/** The rows where a mask is as `wanted` or, with no `wanted`, the sparsest group of some keys. */
export function cycleOf(
  context: Context,
  timeline: Timeline,
  signals: readonly Signal[],
  wanted?: boolean,
): Cycle | undefined {
  const {
    spacing: { grid, cycle },
  } = timeline;
  const clocks = wanted === undefined ? knownKeys(signals) : knownClocks(signals);
  const step = cycle?.holds ? cycle.step : regularStep(timeline);
  if (clocks === undefined || step === undefined || grid?.step !== step) return undefined;
  const period = Math.max(cycle?.period ?? 0, ...clocks.map((clock) => clock.period));
  const all = cycle ? [...clocks, cycle] : clocks;
  const zone = zoneOf(all) ?? UTC;
  const { offset, clockChange } = zone;
  if (!changeTogether(all) || period % step !== 0 || clockChange % step !== 0 || period / step > MAX_ROWS_TRIED)
    return undefined;

  context.spend((period / step) >> 4);
  const holds = (stamp: number): boolean =>
    (cycle?.holds?.(stamp) ?? true) && (wanted === undefined || Boolean(clocks[0]?.at(stamp)) === wanted);
  const groups = new Map<string, number[]>();
  for (let stamp = modulo(grid.phase, step); stamp < period; stamp += step) {
    if (!holds(stamp)) continue;
    const key = wanted === undefined ? clocks.map(({ at }) => at(stamp)).join() : '';
    const stamps = groups.get(key) ?? [];
    groups.set(key, stamps);
    stamps.push(stamp);
  }
  if (groups.size === 0) return undefined;

  const mayBeSkipped = (time: number): boolean =>
    modulo(time, DAY) < CLOCKS_CHANGED || meetsClockChange(zone, gridOf(DAY, time));
  const spanOfGroup = (stamps: readonly number[], gaps: number): number => {
    const early = period < DAY ? 0 : stamps.filter((stamp) => mayBeSkipped(stamp + offset)).length;
    const count = gaps + Math.min(early, clockChange / step);
    const later = (at: number): number =>
      (stamps[(at + count) % stamps.length] ?? 0) + Math.floor((at + count) / stamps.length) * period;
    return stamps.reduce((longest, stamp, at) => Math.max(longest, later(at) - stamp), 0);
  };
  const longestSpan = (gaps: number): number =>
    [...groups.values()].reduce((longest, stamps) => Math.max(longest, spanOfGroup(stamps, gaps)), 0);
  return { period, step, zone, longestSpan, holds: wanted === undefined ? undefined : holds };
}

/** The shorter bins that clock keys cut these into, if they cut them evenly, as `hour // 8` does a day. */
export function subdivided(bins: Bins, signals: readonly Signal[]): Bins | undefined {
  const clocks = knownKeys(signals);
  const zone = zoneOf(clocks ?? []) ?? UTC;
  const { localPhase = 0 } = bins;
  if (!clocks?.every(({ period }) => DAY % period === 0 && period >= HOUR) || !areDaysOf(zone, bins)) return undefined;

  const keyAt = (stamp: number): string => clocks.map(({ at }) => at(stamp)).join();
  const keys = Array.from({ length: DAY / MINUTE }, (_, minute) => keyAt(localPhase - zone.offset + minute * MINUTE));
  const minutes = keys.length / new Set(keys).size;
  const isEven =
    Number.isInteger(minutes) &&
    keys.every(
      (key, minute) =>
        key === keys[minute - (minute % minutes)] &&
        key === keyAt(localPhase - zone.offset + (minute + 1) * MINUTE - 1),
    );
  return isEven ? onWallClock(clockBins(minutes * MINUTE, localPhase, zone, 'left', 'left'), zone) : undefined;
}

/** A constant or a clock, as a function of the stamp. Text counts as a number that stands for it alone. */
function asClock({ meaning }: Pick<Signal, 'meaning'>): Clock | undefined {
  if (meaning?.kind !== 'uniform') return meaning?.kind === 'clock' ? meaning : undefined;
  const text = textOf(meaning.value);
  const number = text === undefined ? numberOf(meaning.value) : codeOf(text);
  return number === undefined ? undefined : { kind: 'clock', period: 0, at: () => number, inMonth: () => number };
}

/** A clock that has been written as text, or given labels. */
export function asLabels(signal: Signal): Signal {
  const { meaning } = signal;
  if (meaning?.kind !== 'clock' || meaning.field?.name === 'day_name') return signal;
  return combine([signal], { meaning: { ...meaning, isLabel: true }, hasEveryValue: signal.hasEveryValue });
}

/** Text stands for a number above this, and no number that is followed is as large. */
const FIRST_CODE = 2 ** 45;

export function codeOf(text: string): number {
  return FIRST_CODE + text.split('').reduce((code, letter) => (code * 131 + letter.charCodeAt(0)) % FIRST_CODE, 1);
}

/** It still repeats, but its values are not known. */
export function unfollowed({ period, zone }: Clock): Clock {
  return { kind: 'clock', period, zone };
}

/** A value computed from clocks and constants repeats as the slowest of them does. */
export function clockFrom(
  signals: readonly Pick<Signal, 'meaning'>[],
  compute: (values: number[]) => number,
): Clock | undefined {
  const clocks = signals.map(asClock).filter((clock) => clock !== undefined);
  const period = Math.max(...clocks.map((clock) => clock.period));
  if (clocks.length < signals.length || period === 0) return undefined;
  const readers = clocks.flatMap(({ at }) => at ?? []);
  const monthly = clocks.flatMap(({ inMonth }) => inMonth ?? []);
  const zone = zoneOf(clocks);
  const size = 1 + clocks.reduce((sum, clock) => sum + (clock.size ?? 0), 0);
  const isFollowed = size <= MAX_CLOCK_SIZE && !clocks.some(({ isLabel }) => isLabel);
  const isOneCalendar = clocks.every((one) => one.period === 0 || one.zone === zone);
  const isMonthly = isFollowed && isOneCalendar && monthly.length === clocks.length;
  const isKnown = isFollowed && changeTogether(clocks) && readers.length === clocks.length;
  return {
    kind: 'clock',
    period,
    zone,
    size,
    inMonth: isMonthly ? composed(monthly, compute) : undefined,
    at: isKnown ? composed(readers, compute) : undefined,
  };
}

/** It is run for every minute of a period, so it fills the same list each time. */
function composed(
  parts: readonly ((at: number) => number)[],
  compute: (values: number[]) => number,
): (at: number) => number {
  const values = parts.map(() => NaN);
  return (at) => {
    for (let part = 0; part < parts.length; part++) values[part] = parts[part]?.(at) ?? NaN;
    return compute(values);
  };
}

/** An operator, where its result is what it would be on plain numbers. */
export function onClocks(operator: Operator, a: Meaning, b: Meaning): Clock | undefined {
  const sides = [{ meaning: a }, { meaning: b }];
  const result = clockFrom(sides, ([left = 0, right = 0]) => onNumbers(operator, left, right));
  if (!result || operator === '==' || operator === '!=') return result;
  const clocks = sides.flatMap((side) => asClock(side) ?? []);
  const hasText = clocks.some(({ at, inMonth }) => ((at ?? inMonth)?.(0) ?? 0) >= FIRST_CODE);
  // True + True is True in an array, and the fields of a stamp are 32-bit integers, which wrap round.
  const mayBeFlags =
    operator === '+' && clocks.every((one) => one.period > 0 && isEach(one, (it) => it === 0 || it === 1));
  const isSmall = (value: number): boolean => !(Math.abs(value) >= MAX_TERM);
  const terms = /^(?:\*+|<<)$/.test(operator)
    ? [result]
    : clocks.filter(({ period }) => period === 0 && '+-'.includes(operator));
  const mayWrap = !terms.every((term) => isEach(term, isSmall));
  return hasText || (mayBeFlags && !isEach(result, (value) => value < 2)) || mayWrap ? unfollowed(result) : result;
}

/** Whether each value that is known passes the test, at both ends of every minute. */
function isEach({ at, inMonth, period }: Clock, test: (value: number) => boolean): boolean {
  const end = at ? Math.min(period, WEEK) : 0;
  for (let stamp = 0; at && stamp < end; stamp += MINUTE)
    if (!test(at(stamp)) || !test(at(stamp + MINUTE - 1))) return false;
  return !inMonth || Array.from({ length: 12 }, (_, month) => inMonth(2080 * 12 + month)).every(test);
}

/** The operations in one clock. Each is run for every row of a period. */
const MAX_CLOCK_SIZE = 40;
/** That many of these add up to less than 32 bits hold. */
const MAX_TERM = 2 ** 25;

export function isAlways({ meaning }: Signal, wanted: boolean): boolean {
  return meaning?.kind === 'uniform' && numberOf(meaning.value) === Number(wanted);
}

/** Whether it holds wherever the rows may lie. */
export function isAlwaysTrue(context: Context, clock: Clock): boolean {
  context.spend((clock.period / MINUTE) >> 4);
  return clock.at !== undefined && clock.period <= WEEK && isEach(clock, Boolean);
}

/** The gaps left by blanking each row where the mask is not as `wanted`. */
export function gapsOfMask(context: Context, timeline: Timeline | undefined, mask: Signal, wanted: boolean): Gaps {
  if (isAlways(mask, wanted)) return NO_GAPS;
  const cycle = timeline && cycleOf(context, timeline, [mask], wanted);
  if (!timeline || !cycle) return DATA_GAPS;
  const longest = cycle.longestSpan(1) + cycle.zone.clockChange;
  return { kind: 'bounded', longest, pattern: timeline.id.subset(wanted ? mask : negationOf(mask)) };
}
