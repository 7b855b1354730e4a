import type { TaskSettings } from '../../task/settings';
import { commonGrid, gridOf, holdsGrid, type Grid } from '../../time/grid';
import type { Zone } from '../../time/zone';
import type { Bins } from './bins';
import { OWN_ROW, unionOf, type Reach } from './reach';
import type { Gaps, Signal } from './signal';

/** Where a table's rows are stamped. */
export interface Timeline {
  /** Equal for timelines with the same rows, leaving aside `trim` and order. */
  readonly key: string;
  /** Holds every stamp, though not every point need have a row. */
  readonly grid: Grid | undefined;
  readonly minGap: number;
  /** Infinity where nothing bounds it; `spacing` then says why. */
  readonly maxGap: number;
  readonly spacing: 'events' | 'filtered' | 'unsure';
  /** How much a clock change can stretch or shrink any number of gaps. */
  readonly clockChange: number;
  readonly cycle?: Cycle | undefined;
  /** What must be read for a stamp to be there at all. */
  readonly existence: Reach;
  /** What is enough for the stamp of a bin that has rows in it. It holds only while `existence` is still `partOf`. */
  readonly ofFilledBins?: { readonly partOf: Reach; readonly existence: Reach } | undefined;
  /** Some filter on the data made these rows, or the rows that they came from. */
  readonly mayBeEmpty: boolean;
  /** The rows start or stop at a fixed date, however far a run reads. */
  readonly isDated?: boolean | undefined;
  /** The keys of the timelines that it was joined from. */
  readonly holds?: { readonly whileKey: string; readonly keys: readonly string[] } | undefined;
  /** It has a row only where this mask is true. */
  readonly kept?: { readonly whileKey: string; readonly where: Signal } | undefined;
  /** For the result of an unknown call: the rows of its operands, and whether those were all arrays of readings. */
  readonly madeFrom?: { readonly timelines: readonly Timeline[]; readonly areBare: boolean } | undefined;
  readonly descending: boolean;
  /** Present where the rows are out of order: the timeline that sorting them gives. */
  readonly sorted?: Timeline | undefined;
  /** Tables were put end to end that may share a stamp. */
  readonly mayRepeat?: boolean | undefined;
  /** With `mayRepeat`: all but one of a stamp's rows are blank. */
  readonly isPatchwork?: boolean | undefined;
  /** What decides the order of rows that share a stamp, after a sort that is not stable. */
  readonly orderOfTies?: Reach | undefined;
  /** Rows sliced off each end, in the table's own order. Padding makes them negative. */
  readonly trim: { readonly front: number; readonly back: number };
  /** The number of rows, where a slice such as `[:3]` has fixed it. */
  readonly fixedLength?: number | undefined;
  /** Absent for naive stamps. */
  readonly zone?: Zone | undefined;
  /** The bins that these rows stand for. */
  readonly bins?: Bins | undefined;
  readonly group?: Group | undefined;
}

/** The table is one group of a `groupby`, so "all the rows" means the group's. */
export interface Group {
  /** Each group lies within one of these. */
  readonly bins?: Bins | undefined;
  /** Each group is a stretch of consecutive rows, as long as the data makes it. */
  readonly isRun: boolean;
  /** The mask that is true where each such stretch starts, if that is known. */
  readonly runStarts?: Signal | undefined;
  /** A row whose key is NaN is in no group, and is left blank. */
  readonly keyGaps?: Gaps;
}

/** Rows that the clock picks from a grid, which bounds a long count of them better than `maxGap` does. */
export interface Cycle {
  readonly period: number;
  readonly step: number;
  readonly zone: Zone;
  readonly longestSpan: (gaps: number) => number;
  /** Whether a point of the grid has a row. A group has no one answer. */
  readonly holds: ((stamp: number) => boolean) | undefined;
}

/** That of a table which the script made with no rows, to fill later. */
export const EMPTY_KEY = 'empty';

export const UNTRIMMED = { front: 0, back: 0 };

/** Assumed about Stream: the Interval grid is aligned to the clock, and every input has the same rows. */
export function inputTimeline({ mode, interval, maxGap }: TaskSettings): Timeline {
  const step = mode === 'interval' && interval !== undefined && interval > 0 ? interval : undefined;
  return {
    key: 'input',
    grid: step === undefined ? undefined : gridOf(step, 0),
    minGap: step ?? 0,
    maxGap: step ?? maxGap ?? Infinity,
    spacing: 'events',
    clockChange: 0,
    existence: OWN_ROW,
    mayBeEmpty: false,
    descending: false,
    trim: UNTRIMMED,
  };
}

export function existenceOfFilledBins({ existence, ofFilledBins }: Timeline): Reach {
  return ofFilledBins?.partOf === existence ? ofFilledBins.existence : existence;
}

/** The fields for rows whose existence is made from that of others, in the same way for empty and filled bins. */
export function existenceFrom(
  sources: readonly Timeline[],
  make: (existence: Reach) => Reach,
): Pick<Timeline, 'existence' | 'ofFilledBins'> {
  const existence = make(unionOf(sources.map((source) => source.existence)));
  const hasBins = sources.some(({ ofFilledBins }) => ofFilledBins);
  return {
    existence,
    ofFilledBins: hasBins
      ? { partOf: existence, existence: make(unionOf(sources.map(existenceOfFilledBins))) }
      : undefined,
  };
}

/** The time between rows, if it is always the same. */
export function regularStep({ minGap, maxGap, clockChange }: Timeline): number | undefined {
  return minGap === maxGap && clockChange === 0 ? minGap : undefined;
}

/** Assumed about Stream: simultaneous events share a row, so no stamp of an input repeats. */
export function hasDistinctStamps({ minGap, key }: Timeline): boolean {
  return minGap > 0 || /^input(?:\/|$)/.test(key);
}

/** The most time that this many gaps between rows can cover. */
export function longestSpan({ maxGap, clockChange, cycle }: Timeline, gaps: number): number {
  if (gaps === 0) return 0;
  return (cycle && Number.isFinite(maxGap) ? cycle.longestSpan(gaps) : gaps * maxGap) + clockChange;
}

export function shortestSpan({ minGap, clockChange }: Timeline, gaps: number): number {
  return Math.max(0, gaps * minGap - clockChange);
}

/** Away from the edges of what was read, every stamp of `other` is one of `timeline` too. */
export function covers(timeline: Timeline, other: Timeline): boolean {
  if (timeline.key === other.key || other.key.startsWith(`${timeline.key}/`)) return true;
  if (timeline.holds?.whileKey === timeline.key && timeline.holds.keys.includes(other.key)) return true;
  const step = timeline.isDated ? undefined : regularStep(timeline);
  return step !== undefined && step === timeline.grid?.step && holdsGrid(timeline.grid, other.grid);
}

/** The key of a timeline that keeps some of another's rows. */
export function subsetKey(timeline: Timeline, serial: number): string {
  return `${timeline.key}/${serial}`;
}

export function movedKey({ key }: Timeline, earliest: number, latest: number): string {
  return `moved(${key} ${earliest} ${latest})`;
}

/** For rows whose stamps were all moved alike, the key that they had and how far they went. */
export function unmoved({ key }: Timeline): { key: string; by: number } {
  const [, before = key, by = 0] = /^moved\((.*) (\S+) \2\)$/.exec(key) ?? [];
  return { key: before, by: Number(by) };
}

/** The same rows in no known order: neighbours may be any distance apart until they are sorted. */
export function shuffled(timeline: Timeline): Timeline {
  return { ...timeline, minGap: 0, maxGap: Infinity, cycle: undefined, sorted: timeline.sorted ?? timeline };
}

/** The very same rows, the same way up. */
export function hasSameOrder(a: Timeline, b: Timeline): boolean {
  return (
    a.key === b.key && a.descending === b.descending && a.trim.front === b.trim.front && a.trim.back === b.trim.back
  );
}

/** The rows that are in either. */
export function outerJoin(a: Timeline, b: Timeline, serial: number): Timeline {
  if (a === b) return a;
  if (a.sorted || b.sorted) return outerJoin(a.sorted ?? a, b.sorted ?? b, serial);
  const shared = {
    ...existenceFrom([a, b], (existence) => existence),
    mayBeEmpty: a.mayBeEmpty && b.mayBeEmpty,
    // pandas sorts the union of two indexes that differ.
    descending: a.descending && hasSameOrder(a, b),
    trim: { front: Math.min(a.trim.front, b.trim.front), back: Math.min(a.trim.back, b.trim.back) },
    group: a.group === b.group ? a.group : undefined,
  };
  if (a.key === b.key) return { ...(a.group ? b : a), ...shared };
  const wider = covers(a, b) ? a : covers(b, a) ? b : undefined;
  // Rows from elsewhere may run on past its ends, so its rows no longer pair by position.
  if (wider) return { ...wider, ...shared, key: isSubset(a, b) ? wider.key : `join${serial}` };
  const grid = commonGrid(a.grid, b.grid);
  const denser = a.maxGap <= b.maxGap ? a : b;
  return {
    ...denser,
    ...shared,
    key: `join${serial}`,
    holds: { whileKey: `join${serial}`, keys: [a.key, b.key] },
    isDated: a.isDated || b.isDated,
    grid,
    minGap: grid?.step ?? 0,
    bins: undefined,
    cycle: undefined,
  };
}

/** The rows of one or the other, when it is not known which. */
export function eitherTimeline(a: Timeline, b: Timeline, serial: number): Timeline {
  const joined = outerJoin(a, b, serial);
  const isAlike = a.key === b.key && a.trim.front === b.trim.front && a.trim.back === b.trim.back;
  const sparser = a.maxGap >= b.maxGap ? a : b;
  const either = {
    ...joined,
    maxGap: sparser.maxGap,
    spacing: sparser.spacing,
    cycle: undefined,
    clockChange: Math.max(a.clockChange, b.clockChange),
    mayBeEmpty: a.mayBeEmpty || b.mayBeEmpty,
  };
  const keyed = isAlike ? either : { ...either, key: `either${serial}`, bins: undefined };
  return a.descending === b.descending && !a.sorted && !b.sorted ? keyed : shuffled(keyed);
}

function isSubset(a: Timeline, b: Timeline): boolean {
  return a.key.startsWith(`${b.key}/`) || b.key.startsWith(`${a.key}/`);
}

export function rowsTrimmed({ trim }: Timeline): number {
  return trim.front + trim.back;
}

/** As many rows in the same order, but with other stamps, so that matching by position and by label differ. */
export function isShifted(a: Timeline, b: Timeline): boolean {
  const areAlike = rowsTrimmed(a) === rowsTrimmed(b) && a.descending === b.descending && a.sorted === b.sorted;
  return areAlike && (a.key === b.key ? a.trim.front !== b.trim.front : unmoved(a).key === unmoved(b).key);
}
