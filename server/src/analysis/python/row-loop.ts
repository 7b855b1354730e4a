// A loop over the rows of a table. Its body is run for one row that stands for all those away from the edges.
import type { Site } from '../call';
import type { Context } from '../context';
import { signalOf, tablesIn } from '../domain/dependence';
import { unknown } from '../domain/obstacles';
import { NO_REACH, obstaclesOf, union, unionOf, withoutObstacles, type Reach } from '../domain/reach';
import { isCalled, mapSignals, withColumn, type ColumnName, type Rows } from '../domain/rows';
import { combine, CONSTANT, gapless, type Signal } from '../domain/signal';
import type { Cell } from '../domain/store';
import type { Timeline } from '../domain/timeline';
import {
  isNone,
  opaque,
  tuple,
  type Count,
  type Dict,
  type List,
  type Table,
  type Value,
  type Walk,
} from '../domain/values';
import { overwrite } from '../models/editing';
import { rowNumbers } from '../models/labels';
import { signalAhead } from '../models/row-access';
import { statisticOf } from '../models/statistics';
import { refuse, unknownResult } from '../models/unknown';
import { overRows } from '../models/windows';
import type { Obstacle } from '../result';
import { GOES_ON, type Outcome } from './branches';
import { Carry } from './carried-state';
import { RowList } from './row-list';

/** A column that the loop writes one row of each time. */
interface Slot {
  readonly table: Table;
  readonly name: ColumnName;
  /** Which row, counted from the loop's own. */
  readonly ahead: number;
  readonly current: Cell<Value>;
  readonly carry: Carry;
}

interface Pass {
  readonly outcome: Outcome;
  /** What each carry was left holding. */
  readonly left: Map<Carry, Signal>;
}

export class RowLoop {
  readonly position: Count;
  readonly timeline: Timeline;
  /** The rows at each end that the loop does not visit. */
  readonly bounds: { readonly front: number; readonly back: number };

  private readonly variables = new Map<Cell<unknown>, Carry>();
  private readonly slots: Slot[] = [];
  private readonly lists = new Map<List | Dict, RowList>();
  /** The rows at each end where the body may take another branch. */
  private guarded = { front: 0, back: 0 };
  private reliedOn = NO_REACH;
  private hasLearnt = false;
  private readonly born: number;

  constructor(
    private readonly context: Context,
    private readonly site: Site,
    private readonly walk: Walk,
  ) {
    this.timeline = walk.timeline;
    this.bounds = walk.bounds ?? { front: 0, back: 0 };

    this.born = context.store.tick();
    const signal = context.unshown(() => rowNumbers(context, site, this.timeline));
    this.position = {
      kind: 'count',
      of: 'position',
      timeline: this.timeline,
      offset: 0,
      signal,
      onGuard: (end, rows) => this.guard(end, rows),
    };
  }

  run(body: (item: Value) => Outcome): Outcome {
    const { context } = this;
    const pass = (): Pass => this.pass(() => body(this.walk.item(this.position)));
    context.loop = this;
    while (!context.unshown(() => this.solve(pass().left))) context.spend();
    const outcome = this.commit(body);
    context.loop = undefined;
    return outcome;
  }

  guard(end: 'front' | 'back', rows: number): void {
    this.guarded[end] = Math.max(this.guarded[end], rows);
  }

  /** The body took a branch, or used a value, that holds only once this much has been read. */
  reliesOn(reach: Reach): void {
    if (obstaclesOf(reach).length === 0) this.reliedOn = union(this.reliedOn, reach);
  }

  /** What must be read for a row to be clear of the edges, where the body may do something else. */
  edge(): Reach {
    const { front, back } = this.guarded;
    if (front <= 0 && back <= 0) return this.reliedOn;
    const step = {
      span: this.site.span,
      label: 'The loop',
      effect: 'treats the rows at the edge of what the run reads differently',
    };
    return union(
      this.reliedOn,
      overRows(this.context, this.timeline, CONSTANT, -Math.max(0, front), Math.max(0, back), step).reach,
    );
  }

  /** Something that earlier passes did not know, so that what they solved must be solved again. */
  learn(change: () => unknown): void {
    change();
    this.hasLearnt = true;
  }

  /** Takes an item for a collection that was there before the loop. */
  adds(list: List | Dict, value: Value, key?: Value): boolean {
    if (list.cell.born > this.born) return false;
    if (!this.lists.has(list))
      this.learn(() => this.lists.set(list, new RowList(this.context, this.site, this, list, this.newCarry())));
    this.lists.get(list)?.add(value, key);
    return true;
  }

  write(site: Site, table: Table, name: ColumnName, ahead: number, old: Signal, signal: Signal): void {
    let slot = this.slotOf(table, name);
    if (slot === undefined) {
      const before = opaque(signalAhead(this.context, site, table.cell.value.timeline, old, ahead));
      const added = { table, name, ahead, current: this.context.store.cell<Value>(before, 0), carry: this.newCarry() };
      this.learn(() => this.slots.push(added));
      slot = added;
    }
    if (slot.ahead !== ahead || table.cell.born > this.born)
      refuse(site, 'This loop writes to more than one row at a time, which is not modelled.');
    const written = table.cell.value.isTwoDimensional ? combine([signal, signalOf(slot.current.value)]) : signal;
    this.context.store.write(slot.current, opaque(written));
  }

  /** A row of a column that the loop has already written. */
  written(table: Table, name: ColumnName, ahead: number): Signal | undefined {
    const slot = this.slotOf(table, name);
    if (slot === undefined || ahead > slot.ahead) return undefined;
    return ahead === slot.ahead ? signalOf(slot.current.value) : slot.carry.read(slot.ahead - ahead);
  }

  /** The columns of this table's memory that the loop writes. */
  private slotOf(table: Table, name: ColumnName): Slot | undefined {
    const isShared = (other: Table): boolean =>
      other === table || table.sharers.some((sharer) => sharer.table === other);
    const column = { name, signal: CONSTANT };
    return this.slots.find(
      (slot) =>
        isShared(slot.table) &&
        (isCalled(column, slot.name) || (slot.table !== table && slot.table.cell.value.form !== 'frame')),
    );
  }

  private newCarry(): Carry {
    return new Carry(this.context, this.site, this.timeline);
  }

  private carries(): Carry[] {
    return [...this.variables.values(), ...[...this.slots, ...this.lists.values()].map(({ carry }) => carry)];
  }

  private enter(): void {
    const { store } = this.context;
    for (const [cell, carry] of this.variables) {
      const held = cell.value as Value | Rows | undefined;
      const signal = carry.read(1);
      store.write(
        cell,
        held?.kind === 'rows' ? this.changedTable(held, signal) : { ...opaque(signal), mayBeNone: carry.mayBeNone },
      );
    }
    for (const list of this.lists.values()) store.write(list.list.cell, list.view());
  }

  private changedTable(rows: Rows, signal: Signal): Rows {
    const obstacle = unknown(this.site.span, 'This loop changes a whole table on each row, which is not modelled.');
    return mapSignals(rows, (own) => ({
      reach: this.context.obstruct(union(own.reach, signal.reach), obstacle),
      gaps: own.gaps,
    }));
  }

  private pass(body: () => Outcome): Pass {
    const left = new Map<Carry, Signal>();
    this.hasLearnt = false;
    this.guarded = { ...this.bounds };
    this.reliedOn = NO_REACH;
    const { result, changes } = this.context.store.attempt(() => {
      this.enter();
      const outcome = body();
      for (const [cell, carry] of this.variables) this.noteLeft(left, carry, cell.value as Value | Rows | undefined);
      for (const { carry, current } of this.slots) this.noteLeft(left, carry, current.value);
      for (const list of this.lists.values()) {
        const { signal, isSteady } = list.left();
        if (!isSteady && !list.carry.isUnsteady && !this.hasLearnt) this.learn(() => (list.carry.isUnsteady = true));
        this.noteLeft(left, list.carry, opaque(signal));
      }
      return outcome;
    });
    const own = new Set([
      ...this.slots.map(({ current }) => current),
      ...[...this.lists.values()].flatMap(({ cells }) => cells),
    ]);
    for (const cell of changes.keys()) {
      if (!own.has(cell) && !this.variables.has(cell)) this.learn(() => this.variables.set(cell, this.newCarry()));
    }
    return { outcome: result, left };
  }

  private noteLeft(left: Map<Carry, Signal>, carry: Carry, value: Value | Rows | undefined): void {
    const signal =
      value === undefined
        ? CONSTANT
        : value.kind === 'rows'
          ? combine(value.columns.map((column) => column.signal))
          : signalOf(value);
    const mayBeNone =
      value?.kind !== 'rows' && (isNone(value) || (value?.kind === 'opaque' && value.mayBeNone === true));
    if (mayBeNone && !carry.mayBeNone) this.learn(() => (carry.mayBeNone = true));
    if (signal.gaps.kind === 'data' && !carry.mayBeBlank) this.learn(() => (carry.mayBeBlank = true));
    left.set(carry, signal);
  }

  /** Solves each carry that waits on no other. Returns whether all are solved. */
  private solve(left: Map<Carry, Signal>): boolean {
    const carries = this.carries();
    if (this.hasLearnt) {
      for (const carry of carries) carry.solved = undefined;
      return false;
    }
    const open = carries.filter(({ solved }) => solved === undefined);
    const markers = new Set<Obstacle>(open.map(({ marker }) => marker));
    const isMarker = (obstacle: Obstacle): boolean => markers.has(obstacle);
    const leftIn = (carry: Carry): Signal => left.get(carry) ?? CONSTANT;
    const ready = open.filter((carry) =>
      obstaclesOf(leftIn(carry).reach).every((obstacle) => obstacle === carry.marker || !isMarker(obstacle)),
    );
    const edgeOf = (carry: Carry): Reach =>
      [...this.lists.values()].find((list) => list.carry === carry)?.edgeWhenAdded ?? this.edge();
    for (const carry of ready) {
      if (carry.isUnsteady) carry.giveUp({ ...leftIn(carry), reach: withoutObstacles(leftIn(carry).reach, isMarker) });
      else carry.solve(leftIn(carry), edgeOf(carry), isMarker);
    }
    if (ready.length > 0) return ready.length === open.length;

    // They wait on each other, so any of them may remember whatever went into the others.
    const reach = withoutObstacles(unionOf(open.map((carry) => leftIn(carry).reach)), isMarker);
    for (const carry of open) carry.giveUp({ reach, gaps: leftIn(carry).gaps });
    return true;
  }

  /** Runs the body with everything solved, and leaves what the whole loop would. */
  private commit(body: (item: Value) => Outcome): Outcome {
    const { context, site, timeline } = this;
    const built = new Map<List | Dict, Value>();
    const columns = new Map<Slot, Signal>();
    let ending: Reach | undefined;
    const { outcome, left } = this.pass(() => {
      const result = body(this.walk.item(this.position));
      if (result.breaks || result.returned) {
        ending = statisticOf(
          context,
          site,
          'Where the loop stops',
          timeline,
          gapless(result.condition?.reach ?? NO_REACH),
        ).reach;
        this.reliedOn = union(this.reliedOn, ending);
      }
      context.loop = undefined;
      for (const [list, rowList] of this.lists) built.set(list, rowList.finish());
      for (const slot of this.slots) columns.set(slot, signalOf(slot.current.value));
      return result;
    });

    const edge = this.edge();
    for (const [list, contents] of built) context.store.write(list.cell, contents);
    for (const [{ table, name, ahead }, signal] of columns) {
      const placed = signalAhead(
        context,
        site,
        timeline,
        { reach: union(signal.reach, edge), gaps: signal.gaps },
        -ahead,
      );
      overwrite(context, table, withColumn(table.cell.value, name, placed));
    }
    for (const [cell, carry] of this.variables)
      context.store.write(cell, this.afterwards(cell.value as Value | Rows | undefined, left.get(carry) ?? CONSTANT));
    if (outcome.returned === undefined || ending === undefined) return GOES_ON;
    return {
      goesOn: true,
      returned: opaque(combine([signalOf(outcome.returned), gapless(ending)])),
      condition: { site, reach: ending },
    };
  }

  private afterwards(before: Value | Rows | undefined, left: Signal): Value | Rows {
    const { context, site } = this;
    if (before?.kind === 'rows') return this.changedTable(before, left);
    const last = opaque(
      context.unshown(() => statisticOf(context, site, 'What the loop ends with', this.timeline, left)),
    );
    if (before === undefined || tablesIn([before]).length === 0) return last;
    return unknownResult(
      context,
      unknown(site.span, 'This loop changes a whole table on each row, which is not modelled.'),
      [tuple([before, last])],
    );
  }
}
