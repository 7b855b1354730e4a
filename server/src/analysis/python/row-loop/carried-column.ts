import { DEFAULT_COLUMN } from '../../../task/settings';
import { mayLackRows } from '../../domain/counts';
import { mapReach } from '../../domain/linear';
import { unknown } from '../../domain/obstacles';
import { FALSE, TRUE } from '../../domain/plain';
import { NO_REACH, OWN_ROW, union } from '../../domain/reach';
import {
  columnsNamed,
  isCalled,
  isExactName,
  mayBeMatrix,
  withColumn,
  type Column,
  type ColumnName,
} from '../../domain/rows';
import { combine, CONSTANT, oneOf, type Signal } from '../../domain/signal';
import { covers } from '../../domain/timeline';
import { signalOf } from '../../machine/dependence';
import type { Spread } from '../../machine/running';
import type { Cell } from '../../machine/store';
import { opaque, type Table, type Value } from '../../machine/values';
import { overSpread } from '../../operations/loops/roaming';
import { signalAhead } from '../../operations/loops/row-access';
import { overwrite } from '../../operations/tables/sharing';
import { withUnsure } from '../control/joining';
import type { Carried } from './carried';
import type { Carry } from './carry';
import type { RowLoop } from './row-loop';
import { seedOf } from './starts';

/** A column that the loop writes one row of each time, or any of several. */
export class CarriedColumn implements Carried {
  readonly cells: readonly Cell<unknown>[];
  readonly isNew: boolean;
  private readonly current: Cell<Value>;
  private readonly carry: Carry;
  private readonly isUnderTest: boolean;
  /** Whether the column is there once this row has run, if the table lacked it before. */
  private readonly exists: Cell<Value>;

  constructor(
    private readonly loop: RowLoop,
    private readonly table: Table,
    private readonly name: ColumnName,
    public rows: Spread,
    readonly start: Signal,
  ) {
    this.current = loop.context.store.cell<Value>(
      opaque(this.isScattered ? CONSTANT : this.moved(start, rows.first)),
      0,
    );
    const { columns, form } = table.cell.value;
    const mayBeIt = ({ name: own }: Column): boolean =>
      isExactName(own) ||
      !isExactName(name) ||
      !own.isInput ||
      own.known === name ||
      name === DEFAULT_COLUMN ||
      own.suspected?.has(name) === true;
    this.isNew = form === 'frame' && !columnsNamed(columns, name).some(mayBeIt);
    this.exists = loop.context.store.cell<Value>(this.isNew ? FALSE : TRUE, 0);
    this.isUnderTest = loop.context.raising.isUnderTestOfData;
    this.cells = [this.current, this.exists];
    // A row at the edge may give it another start.
    this.carry = loop.newCarry(() => (loop.isGuarded ? undefined : start));
    this.carry.seed = seedOf(start);
  }

  /** A view is another column, since pandas 3 does not show it what is written. */
  is(table: Table, name: ColumnName): boolean {
    const isSameName =
      isCalled({ name, signal: CONSTANT }, this.name) || isCalled({ name: this.name, signal: CONSTANT }, name);
    return (
      table.cell === this.table.cell &&
      (isSameName || table.cell.value.form !== 'frame' || (!isExactName(name) && !isExactName(this.name)))
    );
  }

  spans({ first, last }: Spread): boolean {
    return this.rows.first <= first && last <= this.rows.last;
  }

  widen({ first, last }: Spread): void {
    this.rows = { first: Math.min(first, this.rows.first), last: Math.max(last, this.rows.last) };
  }

  write(signal: Signal): void {
    this.loop.startsFrom(this.carry, signal);
    this.loop.context.store.write(this.exists, TRUE);
    const earlier = signalOf(this.current.value);
    const whole = mayBeMatrix(this.table.cell.value) ? combine([signal, earlier]) : signal;
    this.loop.context.store.write(this.current, opaque(this.isScattered ? oneOf([signal, earlier]) : whole));
  }

  read(ahead: number): Signal {
    const { first, last } = this.rows;
    // A write above the first row goes to one of the last.
    if (ahead > last)
      return this.moved(this.start, ahead).needing(first < 0 ? this.moved(CONSTANT, ahead - first).reach : NO_REACH);
    if (!this.isScattered) {
      const signal = ahead === last ? signalOf(this.current.value) : this.carry.read(last - ahead);
      // The entries of a row are not told apart, so one less another does not cancel.
      return mayBeMatrix(this.table.cell.value) ? combine([signal]) : signal;
    }
    // The row may have been written by this row of the loop, by those above it, or not at all.
    const above = { first: ahead - last, last: Math.min(-1, ahead - first) };
    const { solved } = this.carry;
    const earlier = ahead === last ? CONSTANT : solved ? this.over(solved, above) : this.carry.read(1);
    return oneOf([this.moved(this.start, ahead), signalOf(this.current.value), earlier]);
  }

  /** Read in any other way, a row of it may or may not have been written yet. */
  enter(): void {
    if (this.isScattered) this.loop.context.store.write(this.current, opaque(CONSTANT));
    this.store(oneOf([this.start, this.carry.solved ? this.placed(this.carry.solved) : this.carry.read(1)]));
  }

  left(): [Carry, Signal][] {
    return [[this.carry, signalOf(this.current.value)]];
  }

  finish(): () => void {
    const { timeline } = this.loop;
    const own = this.table.cell.value.timeline;
    const edge = timeline === own ? this.loop.edge() : union(this.loop.edge(), timeline.existence);
    const last = signalOf(this.current.value);
    const written = mapReach(last, (reach) => union(reach, edge), {
      heldAs: this.table.cell.value.isList ? last.heldAs : undefined,
    });
    const isWritten = this.exists.value === TRUE;
    return () => {
      const placed = this.placed(this.loop.withEdgeGaps(written));
      // The rows that the loop does not visit keep what they had.
      this.store(covers(timeline, own) && !this.isScattered ? placed : oneOf([placed, this.start]));
      const mayLack = this.isNew && (!isWritten || mayLackRows(timeline));
      if (mayLack || (this.isNew && this.isUnderTest && this.loop.addsSeveralColumns)) this.doubtPresence(mayLack);
    };
  }

  private doubtPresence(mayLack: boolean): void {
    const { context, site } = this.loop;
    const rows = this.table.cell.value;
    const obstacle = unknown(
      site.span,
      'This loop makes a new column when some row passes its test, so a run may lack that column, or have it in another place.',
      'Make the column before the loop, with a blank on every row.',
    );
    const columns = withUnsure(
      rows.columns,
      (column) => mayLack && column.name === this.name,
      context.obstruct(OWN_ROW, obstacle),
    );
    overwrite(context, this.table, { ...rows, columns });
  }

  private get isScattered(): boolean {
    return this.rows.first < this.rows.last;
  }

  /** What each row of the loop writes, on the rows that it goes to. */
  private placed(signal: Signal): Signal {
    const { first, last } = this.rows;
    return this.isScattered ? this.over(signal, { first: -last, last: -first }) : this.moved(signal, -first);
  }

  private over(signal: Signal, rows: Spread): Signal {
    return overSpread(this.loop.context, this.loop.site, this.table.cell.value.timeline, signal, rows);
  }

  private moved(signal: Signal, ahead: number): Signal {
    return signalAhead(this.loop.context, this.loop.site, this.table.cell.value.timeline, signal, ahead);
  }

  private store(signal: Signal): void {
    const rows = this.table.cell.value;
    // An array keeps its type, whatever is written into it.
    const stored = rows.form === 'array' && !rows.isList ? signal.restated({ heldAs: this.start.heldAs }) : signal;
    overwrite(this.loop.context, this.table, withColumn(rows, this.name, stored));
  }
}
