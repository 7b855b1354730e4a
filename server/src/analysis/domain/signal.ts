import type { Condition, Rewrite } from '../result';
import { lengthOf } from './fold';
import { DATA_GAPS, eitherGaps, NO_GAPS, POSSIBLE_GAPS, type Gaps } from './gaps';
import { mapReach, type Linear } from './linear';
import type { Meaning } from './meaning';
import { numberOf, type Plain } from './plain';
import type { Range } from './range';
import { dependsOnRows, NO_REACH, union, unless, withRisks, type Reach } from './reach';
import type { RowSet } from './row-set';
import type { Formula } from './term';

/** What may be known of a column, or of one number computed from the data. A fact that is left out is the safe answer. */
export interface Facts {
  /** It leaves out what the rows' existence needs, which the timeline holds. */
  readonly reach: Reach;
  readonly gaps: Gaps;
  /** What it holds for a bin with no rows. A blank is not written, so whether such a row exists does not matter. */
  readonly ifEmpty?: 'blank' | 'no-count' | NoSum | undefined;
  /** For the columns made of a key's values: what one that a run lacks would have held on every row. */
  readonly ifAbsent?: number | undefined;
  /** As a key, it gives every run the same columns: it has fixed categories, say. False for categories that a run draws from its own values. */
  readonly hasEveryValue?: boolean | undefined;
  /**
   * pandas and numpy pick a column's type from the values that a run has. The last three are types that differ by run:
   * integers or floats, `bool` or `object`, and floats or `object`.
   */
  readonly heldAs?: 'floats' | 'short floats' | 'whole' | 'mixed' | 'flags' | 'objects' | undefined;
  readonly meaning?: Meaning | undefined;
  readonly smoothing?: Smoothing | undefined;
  readonly linear?: Linear | undefined;
  readonly range?: Range | undefined;
  readonly term?: Formula | undefined;
}

/** The weighted means that were taken last, one of the other. Together they forget sooner than their memories add up to. */
export interface Smoothing {
  readonly among: RowSet;
  readonly descending: boolean;
  /** The share of its weight that each keeps from row to row. */
  readonly kept: readonly number[];
  /** The rows that they have added to the reach, and how many of those they leave blank at the start. */
  readonly rows: number;
  readonly blank: number;
}

/** The sum of no readings, which is 0 and means nothing. */
export interface NoSum {
  /** Edits that would leave it blank. */
  readonly blanking: () => readonly Rewrite[];
}

/** It cannot be made by a spread, so each fact is lost unless the code that makes a signal keeps it by name. */
export class Signal implements Record<keyof Facts, unknown> {
  readonly reach: Reach;
  readonly gaps: Gaps;
  readonly ifEmpty: Facts['ifEmpty'];
  readonly ifAbsent: Facts['ifAbsent'];
  readonly hasEveryValue: Facts['hasEveryValue'];
  readonly heldAs: Facts['heldAs'];
  readonly meaning: Facts['meaning'];
  readonly smoothing: Facts['smoothing'];
  readonly linear: Facts['linear'];
  readonly range: Facts['range'];
  readonly term: Facts['term'];

  private constructor(facts: Facts) {
    this.reach = facts.reach;
    this.gaps = facts.gaps;
    this.ifEmpty = facts.ifEmpty;
    this.ifAbsent = facts.ifAbsent;
    this.hasEveryValue = facts.hasEveryValue;
    this.heldAs = facts.heldAs;
    this.meaning = facts.meaning;
    this.smoothing = facts.smoothing;
    this.linear = facts.linear;
    this.range = facts.range;
    this.term = facts.term;
  }

  static of(facts: Facts): Signal {
    return new Signal(facts);
  }

  /** The very same values, of which something else is now known: on fewer rows, say, or in another type. */
  restated(facts: Partial<Facts>): Signal {
    const { reach, gaps, ifEmpty, hasEveryValue, heldAs, meaning, linear, range } = this;
    const term = this.term ?? { op: 'same', operands: [this] };
    const smoothing = facts.reach ? undefined : this.smoothing;
    return new Signal({
      reach,
      gaps,
      ifEmpty,
      hasEveryValue,
      heldAs,
      smoothing,
      meaning,
      linear,
      range,
      term,
      ...facts,
    });
  }

  /** The very same values, which also depend on this. */
  needing(more: Reach, facts?: Partial<Facts>): Signal {
    const { reach, linear } = mapReach(this, (own) => union(own, more));
    return this.restated({ reach, linear, ...facts });
  }

  /** The very same values, whose reach holds only while none of these comes about. */
  unless(conditions: readonly Condition[]): Signal {
    return this.needing(unless(NO_REACH, conditions));
  }
}

export const CONSTANT = gapless(NO_REACH);
export const BLANK = Signal.of({ reach: NO_REACH, gaps: DATA_GAPS });

export function gapless(reach: Reach, facts?: Partial<Facts>): Signal {
  return Signal.of({ reach, gaps: NO_GAPS, ...facts });
}

export function uniform(value: Plain, reach = NO_REACH): Signal {
  return gapless(reach, { meaning: { kind: 'uniform', value } });
}

/** A value computed from these on one row, and NaN where any of them is. */
export function combine(signals: readonly Signal[], facts?: Partial<Facts>): Signal {
  let reach = NO_REACH;
  let gaps = NO_GAPS;
  for (const signal of signals) {
    reach = union(reach, signal.reach);
    gaps = eitherGaps(gaps, signal.gaps);
  }
  // Arithmetic can make NaN of an infinity.
  if (gaps.kind === 'none' && reach.risks.some(({ isUsual }) => isUsual)) gaps = eitherGaps(gaps, POSSIBLE_GAPS);
  const heldAs = signals.find((signal) => hasLooseType(signal) || signal.heldAs === 'short floats')?.heldAs;
  return Signal.of({ reach, gaps, heldAs, ifEmpty: signals.some(isBlankIfEmpty) ? 'blank' : undefined, ...facts });
}

/** A value that is one of these. */
export function oneOf(signals: readonly Signal[], facts?: Partial<Facts>): Signal {
  // A setting that is NaN blanks every row that picks it.
  const hasSetting = signals.some(({ gaps, reach }) => gaps.kind === 'possible' && !dependsOnRows(reach));
  const ifEmpty = signals.every(isBlankIfEmpty) ? 'blank' : undefined;
  return combine(hasSetting ? [...signals, BLANK] : signals, { ifEmpty, ...facts });
}

export function isBlankIfEmpty({ ifEmpty }: Signal): boolean {
  return ifEmpty === 'blank';
}

/** The value, if it is the same number or duration on every row. */
export function factorOf({ meaning }: Signal): number | undefined {
  return meaning?.kind === 'uniform' ? (numberOf(meaning.value) ?? lengthOf(meaning.value)) : undefined;
}

/** It has gaps on healthy data, and not only in trouble. */
export function mayBeBlank({ gaps, reach }: Signal): boolean {
  return gaps.kind === 'data' || gaps.kind === 'bounded' || reach.risks.some(({ isUsual }) => isUsual);
}

export function mayBeUndefined(signal: Signal): boolean {
  return mayBeBlank(signal) || signal.reach.risks.length > 0;
}

/** The reach of a result that passes over NaN or replaces it, as a sum does. An infinity stays. */
export function pastGaps(reach: Reach): Reach {
  return withRisks(
    reach,
    reach.risks.filter(({ isInfinite }) => isInfinite),
  );
}

/** The reach of a result in which each infinity has been clipped or blanked. */
export function pastInfinities(reach: Reach): Reach {
  return withRisks(
    reach,
    reach.risks.map((risk) => ({ ...risk, isInfinite: false })),
  );
}

/** Its type may differ from run to run. */
export function hasLooseType({ heldAs }: Signal): boolean {
  return heldAs === 'mixed' || heldAs === 'flags' || heldAs === 'objects';
}
