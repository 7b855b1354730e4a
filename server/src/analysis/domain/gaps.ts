import type { RowSet } from './row-set';
import type { Timeline } from './timeline';

/** Runs of NaN. */
export type Gaps = Inside & {
  /**
   * Those at the edges of what was read, where nothing is written but a step can still raise. `diff()` leaves one in every
   * run. The `std()` of a bin is blank only in a run that reads just one row of it.
   */
  readonly atEdge?: 'every run' | 'some runs' | undefined;
};

type Inside =
  | { readonly kind: 'none' }
  /** Only in trouble, which the reach's risks name. A script that goes on to fill them shows that it expects them. */
  | { readonly kind: 'possible' }
  /**
   * At most `longest` from one value to the next. Gaps with one `pattern` fall on the same rows.
   * None is on the first or last row of `inside`, as with empty bins.
   */
  | {
      readonly kind: 'bounded';
      readonly longest: number;
      readonly pattern: RowSet;
      readonly inside?: Timeline | undefined;
    }
  | { readonly kind: 'data' };

export const NO_GAPS: Gaps = { kind: 'none' };
export const EDGE_GAPS: Gaps = { kind: 'none', atEdge: 'every run' };
export const POSSIBLE_GAPS: Gaps = { kind: 'possible' };
export const DATA_GAPS: Gaps = { kind: 'data' };

/** NaN where either is. */
export function eitherGaps(a: Gaps, b: Gaps): Gaps {
  return withEdge(eitherInside(a, b), a.atEdge === 'some runs' ? a.atEdge : (b.atEdge ?? a.atEdge));
}

export function withEdge(gaps: Gaps, atEdge: Gaps['atEdge']): Gaps {
  return gaps.atEdge === atEdge ? gaps : { ...gaps, atEdge };
}

/** Whether the part of a bin that a run reads can be all blank. */
export function mayHaveNoValue({ kind, atEdge }: Gaps): boolean {
  return kind === 'data' || kind === 'bounded' || atEdge !== undefined;
}

/** What a step that bridges these gaps leaves at the edges: a run may begin or end inside one. */
export function edgeOnceBridged(gaps: Gaps, timeline: Timeline): Gaps['atEdge'] {
  return gaps.kind === 'bounded' && gaps.inside === timeline && !gaps.atEdge ? undefined : 'some runs';
}

function eitherInside(a: Gaps, b: Gaps): Gaps {
  if (a.kind === 'none' || (a.kind === b.kind && a.kind !== 'bounded')) return b;
  if (b.kind === 'none') return a;
  return a.kind === 'bounded' && b.kind === 'bounded' && a.pattern === b.pattern ? a : DATA_GAPS;
}

const FEWEST_FIRST: readonly Gaps['kind'][] = ['none', 'possible', 'bounded', 'data'];

/** NaN only where both are. */
export function bothGaps(a: Gaps, b: Gaps): Gaps {
  const fewer = FEWEST_FIRST.indexOf(a.kind) <= FEWEST_FIRST.indexOf(b.kind) ? a : b;
  return a.kind === b.kind && !b.atEdge ? withEdge(fewer, undefined) : fewer;
}

/** Once rows are left out, those that held a sparse column's values may be among them. */
export function thinnedGaps(gaps: Gaps): Gaps {
  return gaps.kind === 'bounded' ? DATA_GAPS : gaps;
}

/** The same gaps, this many rows away. */
export function movedGaps(gaps: Gaps, rows: number): Gaps {
  return gaps.kind === 'bounded'
    ? { ...gaps, pattern: gaps.pattern.derived('shifted', rows), inside: undefined }
    : gaps;
}
