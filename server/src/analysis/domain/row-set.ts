import { NO_REACH } from './reach';
import { factorOf, type Signal } from './signal';
import { haveSameValues } from './term';

/** Masks that were applied longer ago than this are no longer looked for. */
const MAX_REMEMBERED = 32;

/** Rows sliced off each end, in the table's own order. Padding makes them negative. */
export interface Trim {
  readonly front: number;
  readonly back: number;
}

export const NO_TRIM: Trim = { front: 0, back: 0 };

interface Subset {
  readonly kind: 'subset';
  readonly of: RowSet;
  readonly alsoOf?: RowSet;
  readonly where: Signal | undefined;
  /** That of the rows which these were picked from. */
  readonly trim: Trim;
}

/** Which rows a table has, by how they were made. Two tables have the same rows if they have the same `RowSet`. */
export class RowSet {
  private subsets: RowSet[] | undefined;
  private groupings: (readonly [Signal, RowSet])[] | undefined;
  private derivations: Map<string, RowSet> | undefined;

  private constructor(
    readonly origin:
      | { readonly kind: 'input' | 'empty' | 'other' }
      | { readonly kind: 'derived' | 'between'; readonly of: RowSet }
      | Subset
      | { readonly kind: 'moved'; readonly of: RowSet; readonly by: number }
      | { readonly kind: 'union'; readonly of: readonly RowSet[] },
  ) {}

  /** `empty` is for a table that the script makes with no rows, to fill later. */
  static fresh(kind: 'input' | 'empty' | 'other' = 'other'): RowSet {
    return new RowSet({ kind });
  }

  static union(of: readonly RowSet[]): RowSet {
    return new RowSet({ kind: 'union', of });
  }

  /** The rows where a mask is true or, with none, some that no other table is known to have. */
  subset(where?: Signal, trim = NO_TRIM): RowSet {
    const isSame = ({ origin }: RowSet): boolean =>
      origin.kind === 'subset' &&
      origin.trim.front === trim.front &&
      origin.trim.back === trim.back &&
      origin.where !== undefined &&
      where !== undefined &&
      haveSameValues(origin.where, where);
    const known = this.subsets?.find(isSame);
    if (known) return known;
    const made = new RowSet({ kind: 'subset', of: this, where, trim });
    if (where) this.subsets = [made, ...(this.subsets ?? []).slice(0, MAX_REMEMBERED)];
    return made;
  }

  intersection(other: RowSet): RowSet {
    return new RowSet({ kind: 'subset', of: this, alsoOf: other, where: undefined, trim: NO_TRIM });
  }

  /** Other stamps, none of which is before the first of these or after the last. */
  between(): RowSet {
    return new RowSet({ kind: 'between', of: this });
  }

  /** A row for each value of a key, which are the same rows whenever the key is the same. */
  groupedBy(key: Signal): RowSet {
    const known = this.groupings?.find(([earlier]) => haveSameValues(earlier, key));
    if (known) return known[1];
    const made = RowSet.fresh();
    this.groupings = [[key, made], ...(this.groupings ?? []).slice(0, MAX_REMEMBERED)];
    return made;
  }

  moved(by: number): RowSet {
    const { origin } = this;
    if (origin.kind === 'moved') return origin.of.moved(origin.by + by);
    return by === 0 ? this : this.remembered(String(by), { kind: 'moved', of: this, by });
  }

  /** Other rows, which are the same ones whenever they are made from these by the same recipe. */
  derived(...recipe: readonly [name: string, ...(string | number | boolean | undefined)[]]): RowSet {
    return this.remembered(recipe.join(), { kind: 'derived', of: this });
  }

  /** The rows that these were before all were moved alike, and how far they went. */
  get unmoved(): { readonly of: RowSet; readonly by: number } {
    return this.origin.kind === 'moved' ? this.origin : { of: this, by: 0 };
  }

  /** These rows, and each set that they were picked from. */
  lineage(): RowSet[] {
    const sets = new Set<RowSet>([this]);
    for (const { origin } of sets) if (origin.kind === 'subset') sets.add(origin.of).add(origin.alsoOf ?? origin.of);
    return [...sets];
  }

  isPickedFrom(other: RowSet): boolean {
    return this === other || this.lineage().includes(other);
  }

  /** So that there are none of these if there are none of the others. */
  isMadeFrom(other: RowSet): boolean {
    return this.sources().includes(other);
  }

  /** No filter or move went into these that did not go into the others. */
  isDerivedFrom(other: RowSet): boolean {
    return this.sources().every((rows) => rows.origin.kind === 'derived' || other.isMadeFrom(rows));
  }

  private sources(): RowSet[] {
    const sets: RowSet[] = [this];
    for (const { origin } of sets) if ('of' in origin && origin.kind !== 'union') sets.push(origin.of);
    return sets;
  }

  holds(other: RowSet): boolean {
    const { origin } = this;
    if (other.isPickedFrom(this)) return true;
    if (origin.kind === 'union') return origin.of.some((part) => other.isPickedFrom(part));
    return (
      origin.kind === 'subset' &&
      origin.where?.reach === NO_REACH &&
      factorOf(origin.where) === 1 &&
      origin.of.holds(other)
    );
  }

  private remembered(key: string, origin: RowSet['origin']): RowSet {
    const made = this.derivations?.get(key) ?? new RowSet(origin);
    (this.derivations ??= new Map()).set(key, made);
    return made;
  }
}
