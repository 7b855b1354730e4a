import { mapReach } from '../../domain/linear';
import { union } from '../../domain/reach';
import { isCalled, isExactName, withColumn, type ColumnName } from '../../domain/rows';
import { combine, CONSTANT, oneOf, type Signal } from '../../domain/signal';
import { covers } from '../../domain/timeline';
import { signalOf } from '../../machine/dependence';
import type { Cell } from '../../machine/store';
import { opaque, type Table, type Value } from '../../machine/values';
import { signalAhead } from '../../operations/row-access';
import { overwrite } from '../../operations/sharing';
import type { Carried } from './carried';
import type { Carry } from './carry';
import type { RowLoop } from './row-loop';

/** A column that the loop writes one row of each time. */
export class CarriedColumn implements Carried {
  readonly cells: readonly Cell<unknown>[];
  private readonly current: Cell<Value>;
  private readonly carry: Carry;

  constructor(
    private readonly loop: RowLoop,
    private readonly table: Table,
    private readonly name: ColumnName,
    /** Which row it writes, counted from the loop's own. */
    readonly ahead: number,
    private readonly original: Signal,
  ) {
    this.current = loop.context.store.cell<Value>(opaque(this.moved(original, ahead)), 0);
    this.cells = [this.current];
    this.carry = loop.newCarry();
  }

  /** Whether this is the column that a table has under a name: its own, or one of which it is a direct view. */
  is(table: Table, name: ColumnName): boolean {
    const isSameName =
      isCalled({ name, signal: CONSTANT }, this.name) || isCalled({ name: this.name, signal: CONSTANT }, name);
    if (table.cell === this.table.cell)
      return isSameName || table.cell.value.form !== 'frame' || (!isExactName(name) && !isExactName(this.name));
    const isView =
      table.cell.value.timeline === this.table.cell.value.timeline &&
      [
        [table, this.table],
        [this.table, table],
      ].some(
        ([view, base]) =>
          view && this.loop.context.store.linksOf('view', view.cell).some((link) => link.base === base?.cell),
      );
    return isView && isSameName;
  }

  write(signal: Signal): void {
    const written = this.table.cell.value.isTwoDimensional ? combine([signal, signalOf(this.current.value)]) : signal;
    this.loop.context.store.write(this.current, opaque(written));
  }

  read(ahead: number): Signal {
    if (ahead > this.ahead) return this.moved(this.original, ahead);
    return ahead === this.ahead ? signalOf(this.current.value) : this.carry.read(this.ahead - ahead);
  }

  /** Read in any other way, a row of it may or may not have been written yet. */
  enter(): void {
    const written = this.carry.solved ? this.moved(this.carry.solved, -this.ahead) : this.carry.read(1);
    this.store(oneOf([this.original, written]));
  }

  left(): [Carry, Signal][] {
    return [[this.carry, signalOf(this.current.value)]];
  }

  finish(): () => void {
    const { timeline } = this.loop;
    const own = this.table.cell.value.timeline;
    const edge = timeline === own ? this.loop.edge() : union(this.loop.edge(), timeline.existence);
    const written = mapReach(signalOf(this.current.value), (reach) => union(reach, edge));
    return () => {
      const moved = this.moved(written, -this.ahead);
      // The rows that the loop does not visit keep what they had.
      this.store(covers(timeline, own) ? moved : oneOf([moved, this.original]));
    };
  }

  private moved(signal: Signal, ahead: number): Signal {
    return signalAhead(this.loop.context, this.loop.site, this.table.cell.value.timeline, signal, ahead);
  }

  private store(signal: Signal): void {
    overwrite(this.loop.context, this.table, withColumn(this.table.cell.value, this.name, signal));
  }
}
