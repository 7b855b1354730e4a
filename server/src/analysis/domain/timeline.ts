import type { TaskSettings } from '../../task/settings';
import { gridOf, holdsGrid } from '../../time/grid';
import type { Zone } from '../../time/zone';
import type { Bins } from './bins';
import type { Gaps } from './gaps';
import type { Held, Zoned } from './meaning';
import { OWN_ROW, union, type Reach } from './reach';
import { NO_TRIM, RowSet, type Trim } from './row-set';
import type { Signal } from './signal';
import { regularStep, type Spacing } from './spacing';

/** All that is known of where a table's rows are stamped. */
interface Parts {
  readonly id: RowSet;
  /** That of the rows in order of time. */
  readonly spacing: Spacing;
  readonly order: Order;
  readonly edges: Edges;
  /** What must be read for a stamp to be there at all. */
  readonly existence: Reach;
  /** What is enough for the stamp of a bin that has rows in it. */
  readonly existenceIfFilled: Reach;
  /** Absent for naive stamps. */
  readonly zone: Zone | undefined;
  /** Absent for timestamps. */
  readonly held?: Held | undefined;
  /** The bins that these rows stand for. */
  readonly bins: Bins | undefined;
  readonly group: Group | undefined;
}

export interface Order {
  readonly descending: boolean;
  /** Neighbours may be any distance apart, either way, until the rows are sorted. */
  readonly isShuffled: boolean;
  /** Whether rows may share a stamp, and where they then lie. */
  readonly repeats: 'none' | 'adjacent' | 'apart';
  /** All but one of a stamp's rows are blank. */
  readonly isPatchwork?: boolean | undefined;
  /** What decides the order of rows that share a stamp, after a sort that is not stable. */
  readonly ties?: Reach | undefined;
}

export interface Edges extends Trim {
  /** The rows start or stop at a fixed date, however far a run reads. */
  readonly isDated: boolean;
  /** Some filter on the data made these rows, or the rows that they came from. */
  readonly mayBeEmpty: boolean;
  /** The number of rows, where a slice such as `[:3]` has fixed it. */
  readonly fixedLength?: number | undefined;
  /** A list or a dict holds them. If there are none, pandas cannot tell that they have stamps, or which columns. */
  readonly isUntyped?: boolean | undefined;
}

/** The table is one group of a `groupby`, so "all the rows" means the group's. */
export interface Group {
  /** The rows of the whole group. Any others have been picked within it. */
  readonly rows: RowSet;
  /** Each group lies within one of these. */
  readonly bins?: Bins | undefined;
  /** Each group is a stretch of consecutive rows, as long as the data makes it. */
  readonly isRun: boolean;
  /** How many rows had been sliced off the table before it was grouped. */
  readonly trimmed?: number;
  /** The mask that is true where each such stretch starts, if that is known. */
  readonly runStarts?: Signal | undefined;
  /** A row whose key is NaN is in no group, and is left blank. */
  readonly keyGaps?: Gaps;
}

export const IN_ORDER: Order = { descending: false, isShuffled: false, repeats: 'none' };
const OPEN_EDGES: Edges = { front: 0, back: 0, isDated: false, mayBeEmpty: false };

/** It cannot be made by a spread. Whatever makes other rows must give every part, or say how they differ from these. */
export class Timeline {
  readonly id: RowSet;
  /** That of the rows as they lie. */
  readonly spacing: Spacing;

  private constructor(private readonly parts: Parts) {
    this.id = parts.id;
    this.spacing = parts.order.isShuffled
      ? { ...parts.spacing, minGap: 0, maxGap: Infinity, cycle: undefined }
      : parts.spacing;
  }

  static of(parts: Parts): Timeline {
    return new Timeline(parts);
  }

  /** Rows that owe nothing to any other timeline. */
  static fresh(id: RowSet, spacing: Spacing, existence: Reach): Timeline {
    const [zone, bins, group] = [undefined, undefined, undefined];
    return new Timeline({
      id,
      spacing,
      order: IN_ORDER,
      edges: OPEN_EDGES,
      existence,
      existenceIfFilled: existence,
      zone,
      bins,
      group,
    });
  }

  get order(): Order {
    return this.parts.order;
  }
  get edges(): Edges {
    return this.parts.edges;
  }
  get existence(): Reach {
    return this.parts.existence;
  }
  get existenceIfFilled(): Reach {
    return this.parts.existenceIfFilled;
  }
  get zone(): Zone | undefined {
    return this.parts.zone;
  }
  get held(): Held | undefined {
    return this.parts.held;
  }
  get bins(): Bins | undefined {
    return this.parts.bins;
  }
  get group(): Group | undefined {
    return this.parts.group;
  }
  get descending(): boolean {
    return this.parts.order.descending;
  }

  /** An unknown call made the rows. */
  get isUnsure(): boolean {
    return this.spacing.cause === 'unsure';
  }

  /** The very same rows, of which something else is now known. */
  restated(parts: Partial<Omit<Parts, 'id' | 'existenceIfFilled'>>): Timeline {
    return new Timeline({ ...this.parts, ...parts, existenceIfFilled: parts.existence ?? this.existenceIfFilled });
  }

  /** The very same rows, with the zone and the type of some times. */
  typedAs({ zone, isDate, isPeriod }: Zoned): Timeline {
    const held = isDate || isPeriod ? { isDate, isPeriod } : undefined;
    return zone === this.zone && !held && !this.held ? this : this.restated({ zone, held });
  }

  /** Some of these rows. `decidedBy` is what picks them. */
  subset(id: RowSet, decidedBy: Reach, spacingOf: (own: Spacing) => Spacing, edges?: Partial<Edges>): Timeline {
    const { spacing, order, zone, held, bins, group } = this.parts;
    const [existence, existenceIfFilled] = [union(this.existence, decidedBy), union(this.existenceIfFilled, decidedBy)];
    return new Timeline({
      id,
      spacing: spacingOf(spacing),
      order,
      edges: { ...untrimmed(this.edges), ...edges },
      existence,
      existenceIfFilled,
      zone,
      held,
      bins,
      group,
    });
  }

  /** These rows under other stamps. `move` is what that does to a reach. */
  restamped(id: RowSet, move: (reach: Reach) => Reach, spacingOf: (own: Spacing) => Spacing): Timeline {
    const { spacing, order, edges, zone, held, group } = this.parts;
    const [existence, existenceIfFilled] = [move(this.existence), move(this.existenceIfFilled)];
    return new Timeline({
      id,
      spacing: spacingOf(spacing),
      order,
      edges,
      existence,
      existenceIfFilled,
      zone,
      held,
      bins: undefined,
      group: group && { rows: id, isRun: false },
    });
  }

  /** The same rows and, in some runs, others that are blank. */
  withBlankRows(decidedBy: Reach): Timeline {
    return new Timeline({ ...this.parts, existence: union(this.existence, decidedBy) });
  }

  respaced(change: Partial<Spacing>): Timeline {
    return this.restated({ spacing: { ...this.parts.spacing, ...change } });
  }

  reordered(change: Partial<Order>): Timeline {
    const { front, back } = this.edges;
    const isTurned = change.descending === !this.descending;
    return this.restated({
      order: { ...this.order, ...change },
      edges: isTurned ? { ...this.edges, front: back, back: front } : this.edges,
    });
  }

  shuffled(): Timeline {
    return this.reordered({ isShuffled: true });
  }

  sorted(): Timeline {
    return this.order.isShuffled ? this.reordered({ isShuffled: false }) : this;
  }
}

/** The edges of other rows that are made from these, where no position is known any longer. */
export function untrimmed({ isDated, mayBeEmpty }: Edges): Edges {
  return { front: 0, back: 0, isDated, mayBeEmpty };
}

/** Assumed about Stream: the Interval grid is aligned to the clock, and every input has the same rows. */
export function inputTimeline({ mode, interval, maxGap }: TaskSettings): Timeline {
  const step = mode === 'interval' && interval !== undefined && interval > 0 ? interval : undefined;
  const grid = step === undefined ? undefined : gridOf(step, 0);
  return Timeline.fresh(
    RowSet.fresh('input'),
    {
      grid,
      minGap: step ?? 0,
      maxGap: step ?? (typeof maxGap === 'number' ? maxGap : Infinity),
      cause: 'events',
      clockChange: 0,
    },
    OWN_ROW,
  );
}

/** That of a table which the script made with no rows, to fill later. */
export function isUnfilled({ id }: Timeline): boolean {
  return id.origin.kind === 'empty';
}

/** Away from the edges of what was read, every stamp of `other` is one of `timeline` too. */
export function covers(timeline: Timeline, other: Timeline): boolean {
  if (timeline.id.holds(other.id)) return true;
  const { grid, unless } = timeline.spacing;
  const step = timeline.edges.isDated || unless ? undefined : regularStep(timeline);
  return step !== undefined && step === grid?.step && holdsGrid(grid, other.spacing.grid);
}

/** The same, at the edges too. */
export function holdsAll({ id, edges }: Timeline, other: Timeline): boolean {
  const picked = other.id.lineage().find(({ origin }) => origin.kind === 'subset' && origin.of === id)?.origin;
  const { front, back } = id === other.id ? other.edges : picked?.kind === 'subset' ? picked.trim : NO_TRIM;
  return id.holds(other.id) && edges.front <= front && edges.back <= back;
}

/** Its ends can lie among the rows that a run writes. */
export function hasInnerEdges({ group, edges }: Timeline): boolean {
  return group !== undefined || edges.isDated;
}

export function isRising({ order }: Timeline): boolean {
  return !order.descending && !order.isShuffled;
}

export function hasSameTrim({ edges: a }: Timeline, { edges: b }: Timeline): boolean {
  return a.front === b.front && a.back === b.back;
}

/** The very same rows, the same way up. */
export function hasSameOrder(a: Timeline, b: Timeline): boolean {
  return a.id === b.id && a.descending === b.descending && hasSameTrim(a, b);
}

export function rowsTrimmed({ edges }: Timeline): number {
  return edges.front + edges.back;
}

/** As many rows, each made from the row in the same place of the other, or the same number of places away. */
export function arePaired(a: Timeline, b: Timeline): boolean {
  const isSameWay = (['descending', 'isShuffled', 'ties'] as const).every((part) => a.order[part] === b.order[part]);
  return a.id.unmoved.of === b.id.unmoved.of && isSameWay && rowsTrimmed(a) === rowsTrimmed(b);
}

/** They are paired, but have other stamps, so that matching by position and by label differ. */
export function isShifted(a: Timeline, b: Timeline): boolean {
  return arePaired(a, b) && (a.id !== b.id || a.edges.front !== b.edges.front);
}
