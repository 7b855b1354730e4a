import type { Reach } from '../domain/reach';
import type { ColumnName } from '../domain/rows';

/** A place that the script can write to: a variable, or the contents of a mutable object. */
export interface Cell<T> {
  value: T;
  readonly born: number;
  /** It holds what has been written into an array that has no rows of its own. */
  readonly isBuffer?: boolean;
  /** It is a variable or a member, so it may hold nothing. */
  readonly isVariable?: boolean;
  /** While it holds nothing, its name may mean something else. */
  readonly hides?: boolean;
}

/** The cells that a piece of code wrote, with what it left in them. */
export type Changes = Map<Cell<unknown>, unknown>;

/** One table or array may show the memory of another. */
export interface Link {
  readonly base: Cell<unknown>;
  readonly view: Cell<unknown>;
  /** For an end that is a frame: the columns that take part, each at the position that it had. */
  readonly inBase?: ReadonlyMap<number, ColumnName> | undefined;
  readonly inView?: ReadonlyMap<number, ColumnName> | undefined;
  /** `object`: they may be one, so that even a new column counts for both. `row`: the view is the row that code has come to. */
  readonly as?: 'object' | 'row' | undefined;
  /** What decides whether they share it. */
  readonly condition?: Reach | undefined;
}

export interface Attempt<T> {
  readonly result: T;
  readonly changes: Changes;
}

interface Journal {
  readonly since: number;
  readonly before: Changes;
  readonly outer: Journal | undefined;
  /** It, or one that it is in, is for one of several arms. */
  readonly isBranch: boolean;
}

/** Makes and writes cells, so that a branch can be tried and taken back. */
export class Store {
  private clock = 0;
  /** The clock for the top levels of modules, which runs wholly before the other. */
  private earlyClock = -(2 ** 30);
  private isEarly = false;
  private journal: Journal | undefined;
  private readonly links = { base: new Map<Cell<unknown>, Link[]>(), view: new Map<Cell<unknown>, Link[]>() };

  /** A number that no earlier call gave. */
  tick(): number {
    return this.isEarly ? ++this.earlyClock : ++this.clock;
  }

  cell<T>(value: T, born = this.tick()): Cell<T> {
    return { value, born };
  }

  write<T>(cell: Cell<T>, value: T): void {
    const { journal } = this;
    // What was made inside the attempt may outlive it, so it keeps its contents.
    if (journal && cell.born < journal.since && !journal.before.has(cell)) journal.before.set(cell, cell.value);
    cell.value = value;
  }

  /** A link only says what may be shared, so none ever has to be taken back. */
  link(link: Link): void {
    for (const end of ['base', 'view'] as const) {
      const listed = this.links[end].get(link[end]);
      if (listed) listed.push(link);
      else this.links[end].set(link[end], [link]);
    }
  }

  /** The links of which the cell is this end. */
  linksOf(end: 'base' | 'view', cell: Cell<unknown>): readonly Link[] {
    return this.links[end].get(cell) ?? [];
  }

  /** Runs the action, then undoes its writes and returns them. */
  attempt<T>(action: () => T, isBranch = true): Attempt<T> {
    const outer = this.journal;
    const before: Changes = new Map();
    const changes: Changes = new Map();
    this.journal = { since: this.tick(), before, outer, isBranch: isBranch || this.isTrying };
    try {
      return { result: action(), changes };
    } finally {
      for (const [cell, value] of before) {
        if (cell.value !== value) changes.set(cell, cell.value);
        cell.value = value;
      }
      this.journal = outer;
    }
  }

  /** Undoes the action's writes only if it throws. */
  tentatively<T>(action: () => T): T {
    const { result, changes } = this.attempt(action, false);
    this.apply(changes);
    return result;
  }

  /** What the action makes counts as older than every branch, so that a branch's writes to it can be taken back. */
  beforehand<T>(action: () => T): T {
    const { isEarly } = this;
    this.isEarly = true;
    try {
      return this.tentatively(action);
    } finally {
      this.isEarly = isEarly;
    }
  }

  /** What the attempts that began after this tick have written so far, to the cells that were there before it. */
  writtenSince(tick: number): Changes {
    const changes: Changes = new Map();
    for (let { journal } = this; journal && journal.since > tick; journal = journal.outer)
      for (const cell of journal.before.keys()) if (cell.born <= tick) changes.set(cell, cell.value);
    return changes;
  }

  /** Whether what is done now may yet be taken back. */
  get isTrying(): boolean {
    return this.journal?.isBranch === true;
  }

  apply(changes: Changes): void {
    for (const [cell, value] of changes) this.write(cell, value);
  }
}
