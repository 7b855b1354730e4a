import type { Span } from '../../text/span';
import type { Grid } from '../../time/grid';
import type { Zone } from '../../time/zone';
import type { Plain } from '../machine/values';
import type { Bins } from './bins';
import { NO_REACH, union, type Reach } from './reach';
import type { Timeline } from './timeline';

/** What is known of a column, or of one number computed from the data. */
export interface Signal {
  /** It leaves out what the rows' existence needs, which the timeline holds. */
  readonly reach: Reach;
  readonly gaps: Gaps;
  /** NaN wherever its bin is empty. NaN is not written, so whether such a row exists does not matter. */
  readonly blankWhenEmpty?: boolean | undefined;
  /** Zero wherever its bin is empty, so that a ratio of two is NaN there. */
  readonly zeroWhenEmpty?: boolean | undefined;
  /** As a key, it gives every run the same columns: it has fixed categories, say. */
  readonly hasEveryValue?: boolean | undefined;
  /** It is another signal one row late. */
  readonly isLagOf?: Signal | undefined;
  readonly meaning?: Meaning | undefined;
  readonly linear?: Linear | undefined;
  readonly range?: Range | undefined;
  /** It is another signal, but for the rows where a mask is true. */
  readonly edit?: { readonly of: Signal; readonly where: Signal } | undefined;
  /** It is blank wherever the mask is false. A copy with another reach has been moved, and says nothing. */
  readonly kept?: { readonly whileReach: Reach; readonly where: Signal } | undefined;
}

/** What a value can be on ordinary readings, where that differs from a reading itself. */
export interface Range {
  readonly mayBeZero: boolean;
  readonly mayBeNegative: boolean;
  /** It is a count of time, so no two rows have the same. */
  readonly isRising?: boolean | undefined;
  /** It is the sum of these, none negative, so a share of it is never infinite. */
  readonly terms?: readonly Signal[] | undefined;
}

/** What arithmetic on ordinary readings may give: NaN, or also an infinity, which outlasts `fillna`. */
export type Accident = 'nan' | 'infinity';

/** Runs of NaN, leaving aside those at the edges of what was read. */
export type Gaps = { readonly accident?: Accident | undefined } & (
  | { readonly kind: 'none' }
  /** An accident or an empty bin. They count only where the script goes on to treat gaps, or to remember across them. */
  | { readonly kind: 'possible' }
  /** At most `longest` from one value to the next. Gaps with one `pattern` fall on the same rows. */
  | { readonly kind: 'bounded'; readonly longest: number; readonly pattern: string }
  /** With `presence`, a run may lack the whole column, which matters once the gaps are filled. */
  | { readonly kind: 'data'; readonly presence?: Reach }
);

export const NO_GAPS: Gaps = { kind: 'none' };
export const POSSIBLE_GAPS: Gaps = { kind: 'possible' };
export const DATA_GAPS: Gaps = { kind: 'data' };

export type Meaning =
  /** A time between `earliest` and `latest` after the row's own stamp. */
  | ({
      readonly kind: 'stamp';
      readonly earliest: number;
      readonly latest: number;
      /** It is the same local time on the next day. */
      readonly isNextDay?: boolean | undefined;
      /** It is held as a Python `date`. */
      readonly isDate?: boolean | undefined;
    } & Zoned)
  /** The label of the bin that holds the row's stamp. */
  | ({
      readonly kind: 'bin';
      readonly bins: Bins;
      /** Text such as `31.03.2026`, which neither sorts by time nor surely reads back as the bin's start. */
      readonly isText?: boolean;
    } & Zoned)
  | Clock
  /** The same on every row, such as the time between rows of a grid. */
  | {
      readonly kind: 'uniform';
      readonly value: Plain;
      /** For a test that is true only at one end of what was read. */
      readonly exceptNear?: { readonly span: Span; readonly end: 'front' | 'back' } | undefined;
    }
  /** A time between `earliest` and `latest` after the first, or last, stamp that was read. */
  | {
      readonly kind: 'edge-stamp';
      readonly timeline: Timeline;
      readonly end: 'front' | 'back';
      readonly earliest: number;
      readonly latest: number;
      readonly grid: Grid | undefined;
    }
  | Test
  /** `offset` plus `perRow` for each row of a run so far or, if `isWhole`, in all. */
  | {
      readonly kind: 'run-length';
      readonly timeline: Timeline;
      readonly isWhole: boolean;
      /** What it takes to tell that a row counts. */
      readonly ofEachRow?: Reach | undefined;
      readonly perRow: number;
      readonly offset: number;
    }
  /** The row's own stamp plus a calendar offset. */
  | { readonly kind: 'calendar-move'; readonly offset: Plain }
  /** The row's label in an index of positions. */
  | { readonly kind: 'label' }
  /** True on one unbroken stretch of rows, between fixed dates. */
  | { readonly kind: 'dated' }
  /** A fixed time. */
  | { readonly kind: 'instant'; readonly at: number }
  /** A constant array, such as a kernel. */
  | { readonly kind: 'vector'; readonly length: number; readonly numbers?: readonly number[] | undefined }
  /** The coefficients of a designed filter. */
  | { readonly kind: 'filter'; readonly impulseResponse: () => readonly number[] | undefined };

/** A mask, by how it was made, so that the same one is known when it is written twice. */
export interface Test {
  readonly kind: 'test';
  readonly name: string;
  readonly operands: readonly Signal[];
}

/** A function of the stamp that repeats, such as the hour of day. */
export interface Clock {
  readonly kind: 'clock';
  /** Of any two, one is a multiple of the other or is longer than a week. */
  readonly period: number;
  readonly zone?: Zone | undefined;
  /** Its value outside summer time, where that is known. */
  readonly at?: ((stamp: number) => number) | undefined;
  /** How many operations went into it. */
  readonly size?: number;
  /** For a mask whose values are not known, such as one of the month. */
  readonly test?: Test;
  /** Present while it is still one field of a stamp, unchanged. */
  readonly field?: { readonly name: string; readonly of: Meaning } | undefined;
}

export interface Zoned {
  readonly zone?: Zone | undefined;
  /** The zone has been stripped, leaving its local time, which Stream would take for UTC. */
  readonly isWallClock?: boolean | undefined;
}

type OwnStamp = Extract<Meaning, { kind: 'stamp' }> & { readonly earliest: 0; readonly latest: 0 };

/** The row's stamp, unmoved. It may still have been stripped of its zone. */
export function isOwnStamp(meaning: Meaning | undefined): meaning is OwnStamp {
  return meaning?.kind === 'stamp' && meaning.earliest === 0 && meaning.latest === 0;
}

/**
 * The signal is `local` plus a multiple of each origin. An origin is a number that is the same on every row of a run but
 * differs between runs, such as the first stamp read or the total before it. Where the multiples cancel, `local` is all.
 */
export interface Linear {
  readonly local: Reach;
  readonly origins: ReadonlyMap<Origin, number>;
}

export interface Origin {
  readonly isRunningTotal: boolean;
  /** The mask that it is a total of, if so. Such a total never falls. */
  readonly counts?: Signal | undefined;
}

export const CONSTANT: Signal = { reach: NO_REACH, gaps: NO_GAPS };
export const BLANK: Signal = { reach: NO_REACH, gaps: DATA_GAPS };

/** A value computed from these on one row, and NaN where any of them is. */
export function combine(signals: readonly Signal[]): Signal {
  let reach = NO_REACH;
  let gaps = NO_GAPS;
  let blankWhenEmpty = false;
  for (const signal of signals) {
    reach = union(reach, signal.reach);
    gaps = eitherGaps(gaps, signal.gaps);
    blankWhenEmpty ||= signal.blankWhenEmpty === true;
  }
  // With every key present, a later spread replaces keys and adds none, which V8 does several times faster.
  return { reach, gaps, blankWhenEmpty, meaning: undefined, linear: undefined, range: undefined };
}

/** A value that is one of these. */
export function oneOf(signals: readonly Signal[]): Signal {
  return { ...combine(signals), blankWhenEmpty: signals.every((signal) => signal.blankWhenEmpty) };
}

export function gapless(reach: Reach): Signal {
  return { reach, gaps: NO_GAPS };
}

/** NaN where either is. */
export function eitherGaps(a: Gaps, b: Gaps): Gaps {
  return withAccident(widerGaps(a, b), worseAccident(a.accident, b.accident));
}

/** The gaps of a result that may also go wrong in this way. */
export function riskedGaps(gaps: Gaps, accident: Accident | undefined): Gaps {
  return withAccident(gaps.kind === 'none' ? POSSIBLE_GAPS : gaps, worseAccident(gaps.accident, accident));
}

/** Once infinities have been clipped or replaced. */
export function finiteGaps(gaps: Gaps): Gaps {
  return withAccident(gaps, gaps.kind !== 'none' && gaps.accident ? 'nan' : undefined);
}

export function withAccident(gaps: Gaps, accident: Accident | undefined): Gaps {
  return gaps.accident === accident || gaps.kind === 'data' ? gaps : { ...gaps, accident };
}

function worseAccident(a: Accident | undefined, b: Accident | undefined): Accident | undefined {
  return a === 'infinity' ? a : (b ?? a);
}

function widerGaps(a: Gaps, b: Gaps): Gaps {
  if (a.kind === 'none' || a === b) return b;
  if (b.kind === 'none') return a;
  return a.kind === 'bounded' && b.kind === 'bounded' && a.pattern === b.pattern ? a : worseOfTwo(a, b);
}

/** It has gaps on ordinary data, and not only by accident. */
export function mayBeBlank({ gaps }: Signal): boolean {
  return gaps.kind === 'data' || gaps.kind === 'bounded';
}

export function mayBeUndefined(signal: Signal): boolean {
  return mayBeBlank(signal) || signal.gaps.accident !== undefined;
}

export function presenceOf(gaps: Gaps): Reach {
  return (gaps.kind === 'data' ? gaps.presence : undefined) ?? NO_REACH;
}

function worseOfTwo(a: Gaps, b: Gaps): Gaps {
  if (a.kind === 'data' && a.presence) return a;
  if (b.kind === 'data') return b;
  return a.kind === 'possible' && b.kind === 'possible' ? a : DATA_GAPS;
}

/** Once rows are left out, those that held a sparse column's values may be among them. */
export function thinnedGaps(gaps: Gaps): Gaps {
  return gaps.kind === 'bounded' ? DATA_GAPS : gaps;
}

/** The same gaps on other rows. */
export function movedGaps(gaps: Gaps, by: string): Gaps {
  return gaps.kind === 'bounded' ? { ...gaps, pattern: `${gaps.pattern} ${by}` } : gaps;
}

/** NaN only where both are. */
export function bothGaps(a: Gaps, b: Gaps): Gaps {
  const order = ['none', 'possible', 'bounded', 'data'];
  const fewer = order.indexOf(a.kind) <= order.indexOf(b.kind) ? a : b;
  return a.accident === 'infinity' || b.accident === 'infinity' ? withAccident(fewer, 'infinity') : fewer;
}

/** Those of a result that passes over NaN, as a sum does. It keeps an infinity. */
export function filledGaps(gaps: Gaps): Gaps {
  return bothGaps(gaps, NO_GAPS);
}

export function testOf(name: string, operands: readonly Signal[]): Signal {
  return { reach: combine(operands).reach, gaps: NO_GAPS, meaning: { kind: 'test', name, operands } };
}

export function isSameTest(a: Signal, b: Signal): boolean {
  const [first, second] = [a.meaning, b.meaning];
  if (first?.kind === 'uniform' && second?.kind === 'uniform') return JSON.stringify(first) === JSON.stringify(second);
  if (a === b || first?.kind !== 'test' || second?.kind !== 'test') return a === b;
  return (
    first.name === second.name &&
    first.operands.every((operand, at) => isSameTest(operand, second.operands[at] ?? CONSTANT))
  );
}

export function asOrigin(signal: Signal, local: Reach, origin: Origin): Signal {
  return { ...signal, linear: { local, origins: new Map([[origin, 1]]) } };
}

/** The reach of anything that adding a constant to the signal would not change. */
export function reachOfDifferences(signal: Signal): Reach {
  return signal.linear?.local ?? signal.reach;
}

/** The sum of each signal times its factor. */
export function weightedSum(terms: readonly (readonly [Signal, number])[]): Signal {
  const sum = combine(terms.map(([signal]) => signal));
  if (!terms.some(([signal]) => signal.linear)) return sum;

  let local = NO_REACH;
  const origins = new Map<Origin, number>();
  for (const [signal, factor] of terms) {
    local = union(local, reachOfDifferences(signal));
    for (const [origin, multiple] of signal.linear?.origins ?? []) {
      const before = origins.get(origin) ?? 0;
      const after = before + factor * multiple;
      if (Math.abs(after) <= 1e-12 * Math.abs(before)) origins.delete(origin);
      else origins.set(origin, after);
    }
  }
  if (origins.size === 0) return { ...sum, reach: local };
  return origins.size > MAX_ORIGINS ? sum : { ...sum, linear: { local, origins } };
}

const MAX_ORIGINS = 8;

/** The signal under a window whose weights add up to one, which leaves its origins as they are. */
export function mapReach(signal: Signal, change: (reach: Reach) => Reach): Signal {
  const linear = signal.linear && { ...signal.linear, local: change(signal.linear.local) };
  return { reach: change(signal.reach), gaps: signal.gaps, linear };
}
