import type { Grid } from '../../time/grid';
import type { Zone } from '../../time/zone';
import type { Condition } from '../result';
import type { Timeline } from './timeline';

/** How far apart a table's rows are. */
export interface Spacing {
  /** Holds every stamp, though not every point need have a row. */
  readonly grid: Grid | undefined;
  readonly minGap: number;
  /** Infinity where nothing bounds it; `cause` then says why. */
  readonly maxGap: number;
  readonly cause: 'events' | 'filtered' | 'unsure';
  /** How much a clock change can stretch or shrink any number of gaps. */
  readonly clockChange: number;
  readonly cycle?: Cycle | undefined;
  /** In this trouble the rows are further apart than `maxGap`. */
  readonly unless?: Condition | undefined;
  /** For the result of an unknown call: the rows of its operands, and whether those were all arrays of readings. */
  readonly madeFrom?: { readonly timelines: readonly Timeline[]; readonly areBare: boolean } | undefined;
}

/** What is left of it once the data has picked some of the rows. */
export function pickedSpacing({ grid, minGap, clockChange, madeFrom }: Spacing): Spacing {
  return { grid, minGap, maxGap: Infinity, cause: 'filtered', clockChange, madeFrom };
}

export function withCycle(spacing: Spacing, cycle: Cycle): Spacing {
  return { ...spacing, cycle, maxGap: cycle.longestSpan(1), clockChange: cycle.zone.clockChange };
}

/** The time between rows, if it is always the same. */
export function regularStep({ spacing: { minGap, maxGap, clockChange } }: Timeline): number | undefined {
  return minGap === maxGap && clockChange === 0 ? minGap : undefined;
}

/** The most time that this many gaps between rows can cover. */
export function longestSpan({ spacing: { maxGap, clockChange, cycle } }: Timeline, gaps: number): number {
  if (gaps === 0) return 0;
  return (cycle && Number.isFinite(maxGap) ? cycle.longestSpan(gaps) : gaps * maxGap) + clockChange;
}

export function shortestSpan({ spacing: { minGap, clockChange } }: Timeline, gaps: number): number {
  return Math.max(0, gaps * minGap - clockChange);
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

/** How many rows a window of this span surely reaches across. */
export function rowsAcross(span: number, step: number | undefined): number {
  return step ? Math.floor(span / step) : 1;
}
