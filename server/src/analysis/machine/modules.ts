import type { Obstacle } from '../result';
import { Hindsight } from './hindsight';
import type { Library, Value } from './values';

/** The modules that have been imported, and whether it was safe to put others off. */
export class Modules {
  /** By their dotted names. */
  readonly loaded = new Map<string, Library>();
  /** Those that were put off, and all that they import. */
  readonly putOff = new Set<string>();
  /** Code that cannot be read has run, and may have changed the user's modules, but for the package that ran it. */
  readonly doubts: { readonly obstacle: Obstacle; readonly spared: string }[] = [];
  /** The tick at which the running statement of a module's top level began. The script's own ticks are above 0. */
  statementSince = 0;
  private isDecorating = false;

  constructor(private readonly known: Hindsight) {}

  get mayPutOff(): boolean {
    return !this.known.needsEveryModule;
  }

  /** Says that what is running could see, or change, what a module that was put off does. */
  relyOnAll(): void {
    if (this.putOff.size > 0) throw new Hindsight(true, this.known.written);
  }

  /** Any module's import could have added to a list, a dict or an object that an earlier statement made. */
  noteRead(value: Value): void {
    if (this.putOff.size === 0 || this.isDecorating) return;
    const isObject = value.kind === 'instance' && value.of.style !== 'enum';
    const born = isObject ? value.members.born : value.kind === 'list' || value.kind === 'dict' ? value.cell.born : 0;
    if (born < this.statementSince) this.relyOnAll();
  }

  /** A decorator that files its function in a registry returns the same, whatever else is filed there. */
  decorating<T>(action: () => T): T {
    const outer = this.isDecorating;
    this.isDecorating = this.statementSince < 0;
    try {
      return action();
    } finally {
      this.isDecorating = outer;
    }
  }

  /** Runs a statement of a module's top level. */
  statement<T>(since: number, action: () => T): T {
    const { statementSince, isDecorating } = this;
    [this.statementSince, this.isDecorating] = [since, false];
    try {
      return action();
    } finally {
      [this.statementSince, this.isDecorating] = [statementSince, isDecorating];
    }
  }

  /** Whether the top level of a module is running. */
  get isImporting(): boolean {
    return this.statementSince < 0;
  }
}
