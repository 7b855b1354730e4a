/** A place that the script can write to: a variable, or the contents of a mutable object. */
export interface Cell<T> {
  value: T;
  readonly born: number;
  /** It holds the contents of an array or a Series. */
  readonly isArray?: boolean;
}

/** The cells that a piece of code wrote, with what it left in them. */
export type Changes = Map<Cell<unknown>, unknown>;

/** Makes and writes cells, so that a branch can be tried and taken back. */
export class Store {
  private clock = 0;
  private journal: { readonly since: number; readonly before: Changes } | undefined;

  /** A number that no earlier call gave. */
  tick(): number {
    return ++this.clock;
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

  /** Runs the action, then undoes its writes and returns them. */
  attempt<T>(action: () => T): { result: T; changes: Changes } {
    const outer = this.journal;
    const before: Changes = new Map();
    const changes: Changes = new Map();
    this.journal = { since: this.tick(), before };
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

  /** What the innermost attempt has written so far. */
  soFar(): Changes {
    return new Map([...(this.journal?.before.keys() ?? [])].map((cell) => [cell, cell.value]));
  }

  apply(changes: Changes): void {
    for (const [cell, value] of changes) this.write(cell, value);
  }
}
