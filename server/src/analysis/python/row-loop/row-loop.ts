// A loop over the rows of a table. Its body is run for one row that stands for all those away from the edges.
import { counted } from '../../../text/count';
import { eitherGaps } from '../../domain/gaps';
import { unboundedHistory, unknown } from '../../domain/obstacles';
import {
  dependsOnRows,
  NO_REACH,
  obstaclesOf,
  OWN_ROW,
  union,
  withoutObstacles,
  type Extent,
  type Reach,
} from '../../domain/reach';
import type { RowSet } from '../../domain/row-set';
import type { ColumnName } from '../../domain/rows';
import { combine, CONSTANT, gapless, mayBeBlank, type Signal } from '../../domain/signal';
import { regularStep, rowsAcross } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { LimitReached } from '../../machine/limits';
import type { Loop, Spread } from '../../machine/running';
import type { Cell, Changes } from '../../machine/store';
import {
  isWritten,
  newBuffer,
  opaque,
  type Content,
  type Count,
  type Dict,
  type List,
  type Opaque,
  type Table,
  type Value,
  type Walk,
} from '../../machine/values';
import { tryOut } from '../../operations/bins/part-bins';
import { hasFixedEnds } from '../../operations/loops/row-access';
import { statisticOf } from '../../operations/statistics/whole-run';
import { noteEdgeError, RAISES_AT_EDGE } from '../../operations/trouble/edge-errors';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { refuse } from '../../operations/trouble/unknown';
import { decayWindow } from '../../operations/windows/decay';
import { ANY_JUMP, WITH_PADDING } from '../../operations/windows/edges';
import { edgeGaps, inTableOrder, overAllRows, overRows, overWindow } from '../../operations/windows/windows';
import { SIDES } from '../../result';
import type { Outcome } from '../control/branches';
import { summary } from '../control/joining';
import type { Carried } from './carried';
import { CarriedColumn } from './carried-column';
import { CarriedList } from './carried-list';
import { CarriedVariable, changedTable, signalOfContent } from './carried-variable';
import { Carry, doubtTotals, solveCarries } from './carry';
import { loopPosition } from './counting';
import { numberIn, SettledVariable, settling } from './settled-variable';

/** Each pass solves at least one carried value, or finds out something new. */
const MAX_PASSES = 200;

type End = 'front' | 'back';
type Body = (item: Value) => Outcome;

export class RowLoop implements Loop {
  readonly position: Count;
  readonly timeline: Timeline;
  /** The rows at each end that the loop does not visit. */
  readonly bounds: { readonly front: number; readonly back: number };
  atEdge: Loop['atEdge'];
  hasLearnt = false;
  /** At the front, the one list that is taken to have reached its full length. */
  filled: CarriedList | undefined;
  /** What the rows at the ends of a group may depend on. Unlike those at the edges of a run, they are written. */
  inGroup = NO_REACH;
  /** What a carried variable, or the length of a list, is on the first row, by what it is on any other. */
  readonly firstValues = new WeakMap<Signal | Value, { value: Value; lasts?: boolean }>();
  readonly verdicts: Loop['verdicts'] = new Map();
  readonly guards: Loop['guards'] = new WeakMap();

  private carried: Carried[] = [];
  /** What must be read for the gains that the loop works out to have come to rest. */
  private settled = NO_REACH;
  private readonly columns: CarriedColumn[] = [];
  private readonly lists = new Map<List | Dict, CarriedList>();
  private readonly carries: Carry[] = [];
  private readonly subsets: { counts: readonly Value[]; rows: RowSet }[] = [];
  private readonly setAtEdge = new Set<Cell<unknown>>();
  /** The rows at each end where the body may take another branch. */
  private guarded = { front: 0, back: 0 };
  /** Those of them that the tests around the running code have skipped. */
  private cleared = { front: 0, back: 0 };
  private isLastPass = false;
  private reliedOn = NO_REACH;
  /** The carried values that the body has taken not to be None. */
  private tested = NO_REACH;
  private readonly guardedEnds = new Set<End>();
  private readonly limitedEnds = new Set<End>();
  /** How a row at an edge may end the loop. */
  private readonly endings = new Set<'breaks at front' | 'breaks at back' | 'returns'>();
  readonly born: number;
  /** The buffers of the values that earlier rows have handed to this one. */
  private handedOn: Cell<Value>[] = [];

  constructor(
    readonly context: Context,
    readonly site: Site,
    private readonly walk: Walk,
  ) {
    const { timeline } = walk;
    this.timeline = timeline;
    this.bounds = walk.bounds ?? { front: 0, back: 0 };
    this.born = context.store.tick();
    const signal = context.unshown(() => loopPosition(context, site, timeline));
    this.position = {
      kind: 'count',
      of: 'position',
      timeline,
      offset: 0,
      signal,
      onGuard: (end, rows) => this.guard(end, rows),
    };
  }

  run(body: Body): Outcome {
    const { context } = this;
    context.stampUses.relyOn(this.timeline);
    const { asTable } = this.walk;
    if (asTable) tryOut(context, () => body(asTable()));
    for (let passes = 0; !context.unshown(() => this.solve(body)) || this.settle(body); passes++) {
      if (passes > MAX_PASSES) throw new LimitReached('The state that this loop carries is too tangled to follow.');
    }
    this.isLastPass = true;
    return this.commit(body);
  }

  get isGuarded(): boolean {
    return this.guardedEnds.size > 0;
  }

  guard(end: End, rows: number): void {
    if (rows > this.bounds[end]) this.guardedEnds.add(end);
    this.guarded[end] = Math.max(this.guarded[end], rows);
    this.cleared[end] = Math.max(this.cleared[end], rows);
  }

  reliesOn(reach: Reach): void {
    this.guardedEnds.add('front');
    this.cleared.front = Math.max(this.cleared.front, this.bounds.front + 1);
    this.tested = union(this.tested, reach);
    // A total is not None once the row above has run, however far back its value reaches.
    this.reliedOn = union(
      this.reliedOn,
      withoutObstacles(reach, ({ kind }) => kind === 'unbounded'),
    );
  }

  get isSolved(): boolean {
    return this.isLastPass || this.atEdge === 'front';
  }

  lacks(end: End, rows: number, timeline = this.timeline): number {
    return Math.max(0, this.beyond(end, rows, timeline) - this.cleared[end]);
  }

  overshoots(end: End, rows: number, timeline: Timeline): boolean {
    // Only the passes for the edges show whether a test moves a position, and so holds beyond its own arm.
    const safe = this.isLastPass && !this.limitedEnds.has(end) ? this.cleared : this.guarded;
    return this.beyond(end, rows, timeline) > safe[end];
  }

  limitsPosition(): void {
    if (this.atEdge) this.limitedEnds.add(this.atEdge);
  }

  bookmark(): () => void {
    const cleared = { ...this.cleared };
    return () => (this.cleared = { ...cleared });
  }

  firstValueOf(value: Value): Value | undefined {
    // What the first rows do in their own arm may set it, which only the pass for those rows shows.
    if (this.guardedEnds.has('front') && this.atEdge !== 'front' && !this.context.raising.isWatched) return undefined;
    if (value.kind !== 'opaque') return this.firstValues.get(value)?.value;
    const { value: first, lasts } = this.firstValues.get(value.signal) ?? {};
    const isClear =
      this.lacks('front', this.bounds.front + (lasts ? 2 : 1)) === 0 ||
      (lasts && this.lacks('front', 1) === 0 && this.tested.history.span >= value.signal.reach.history.span);
    return isClear ? undefined : first;
  }

  looksUp(site: Site, timeline: Timeline, ahead: number): void {
    const { context, guarded } = this;
    const [above, below] = [this.beyond('front', -ahead, timeline), this.beyond('back', ahead, timeline)];
    const needed = Math.max(above - guarded.front, this.atEdge === 'front' && below > guarded.back ? below + 1 : 0);
    if (needed > 1) raisesOnFewer(context, site.span, this.timeline, needed, 'The lookup', 'IndexError');
    if (!this.overshoots('back', ahead, timeline)) return;
    if (this.isLastPass && context.raising.isUnderTestOfData) noteEdgeError(context, site, 'IndexError');
    // Past the last row it raises, so a handler is a guard.
    if (context.raising.isWatched) this.guard('back', below);
  }

  raises(site: Site, { history, future }: Reach): void {
    const rowsIn = ({ span }: Extent): number => rowsAcross(span, regularStep(this.timeline));
    const seesEdge =
      (history.span > 0 && this.lacks('front', rowsIn(history))) ||
      (future.span > 0 && this.lacks('back', rowsIn(future)));
    if (this.isLastPass && this.context.raising.isUnderTestOfData && (seesEdge || history.obstacles.length > 0))
      noteEdgeError(this.context, site);
  }

  /** So many rows of a table, less those that it has beyond the loop's own. */
  private beyond(end: End, rows: number, { edges }: Timeline): number {
    return rows + edges[end] - this.timeline.edges[end];
  }

  /** What must be read for a row to be clear of the edges, where the body may do something else. */
  edge(): Reach {
    const { front, back } = this.guarded;
    // What the rows at an edge give may be far from the rest.
    const reliedOn = this.isGuarded ? union(this.reliedOn, WITH_PADDING) : this.reliedOn;
    if (front <= 0 && back <= 0) return reliedOn;
    const effect = 'treats the rows at the edge of what the run reads differently';
    const step = { span: this.site.span, label: 'The loop', effect };
    return union(reliedOn, overRows(this.context, this.timeline, CONSTANT, -front, back, step).reach);
  }

  /** At the ends of a group the body may have done something else, and left a blank. */
  withEdgeGaps(signal: Signal): Signal {
    const isEdged = hasFixedEnds(this.timeline) && (this.isGuarded || this.bounds.front + this.bounds.back > 0);
    return isEdged ? combine([signal], { gaps: eitherGaps(signal.gaps, edgeGaps(this.timeline)) }) : signal;
  }

  /** Something that earlier passes did not know, so that what they solved must be solved again. */
  learn(change: () => unknown): void {
    change();
    this.hasLearnt = true;
  }

  /** A blank that a row at the front leaves is handed on like any other. */
  startsFrom(carry: Carry, signal: Signal): void {
    if (this.atEdge === 'front' && dependsOnRows(signal.reach) && mayBeBlank(signal) && !carry.mayBeBlank)
      this.learn(() => (carry.mayBeBlank = true));
  }

  /** The rows that add to a list. Two lists have the same if each way through the body counted their items alike. */
  rowsAddedBy(counts: readonly Value[]): RowSet {
    const known = this.subsets.find((one) => one.counts.every((count, at) => count === counts[at]));
    const rows = known?.rows ?? this.timeline.id.subset();
    if (!known) this.subsets.push({ counts, rows });
    return rows;
  }

  /** A value that an earlier row has left. */
  fromEarlierRow(value: Opaque): Opaque {
    const buffer = newBuffer(this.context.store);
    if (value.dimensions !== 0) this.handedOn.push(buffer);
    return { ...value, buffer };
  }

  /** The run's first row then decides the order of those columns. */
  get addsSeveralColumns(): boolean {
    return this.columns.filter(({ isNew }) => isNew).length > 1;
  }

  isCarried(cell: Cell<unknown>): boolean {
    return this.carried.some(({ cells }) => cells.includes(cell));
  }

  get editsEarlierRows(): boolean {
    return this.handedOn.some(isWritten);
  }

  newCarry(start: () => Signal | undefined = () => undefined): Carry {
    const carry = new Carry(this.context, this.site, this.timeline, start);
    this.carries.push(carry);
    return carry;
  }

  adds(list: List | Dict, value: Value, key?: Value): boolean {
    if (list.cell.born < this.born && !this.lists.has(list) && !this.atEdge) {
      this.learn(() => {
        const added = new CarriedList(this, list);
        this.lists.set(list, added);
        this.carried.push(added);
      });
    }
    this.lists.get(list)?.add(value, key);
    return this.lists.has(list);
  }

  write(site: Site, table: Table, name: ColumnName, rows: Spread, old: Signal, signal: Signal): void {
    if (table.cell.born < this.born && !this.columns.some((column) => column.is(table, name))) {
      const added = new CarriedColumn(this, table, name, rows, old);
      this.columns.push(added);
      this.learn(() => this.carried.push(added));
    }
    const column = this.columns.find((one) => one.is(table, name));
    if (column === undefined) return refuse(site, 'windowlint cannot follow a loop that writes through a view.');
    if (!column.spans(rows)) this.learn(() => column.widen(rows));
    column.write(signal);
  }

  written(table: Table, name: ColumnName, ahead: number): Signal | undefined {
    return this.columns.find((column) => column.is(table, name))?.read(ahead);
  }

  /** Runs the body once and takes it back. Returns the cells that it wrote and nothing answers for. */
  private pass<T>(body: Body, read: (outcome: Outcome) => T): { result: T; strays: Changes; raised: number } {
    const { store, raising } = this.context;
    const { raised } = raising;
    this.guarded = { ...this.bounds };
    this.cleared = { ...this.bounds };
    this.handedOn = [];
    this.reliedOn = this.settled;
    this.tested = NO_REACH;
    const { result: inner } = store.attempt(() => {
      const repeating = <R>(action: () => R): R => this.context.repeating(this, action);
      repeating(() => this.carried.forEach((carried) => carried.enter()));
      return store.attempt(() => read(repeating(() => body(this.walk.item(this.position)))));
    });
    const own = new Set(this.carried.flatMap(({ cells }) => cells));
    return {
      result: inner.result,
      raised: raising.raised - raised,
      strays: new Map([...inner.changes].filter(([cell]) => !own.has(cell) && cell.born < this.born)),
    };
  }

  /** Returns whether every carry was solved already, and neither this pass nor those at the edges found anything new. */
  private solve(body: Body): boolean {
    this.hasLearnt = false;
    const { result: left, strays, raised } = this.pass(body, () => this.left());
    for (const cell of strays.keys()) this.learn(() => this.carried.push(new CarriedVariable(this, cell)));
    for (const [carry, { gaps }] of left) {
      if (gaps.kind === 'data' && !carry.mayBeBlank) this.learn(() => (carry.mayBeBlank = true));
    }
    const isSolved = !this.hasLearnt && solveCarries(left, this.edge(), this.tested);
    if (isSolved) {
      this.hasLearnt = doubtTotals([...left.keys()]);
      const atEdges = [...this.guardedEnds].flatMap((end) => {
        const bounded = end === 'front' ? [...this.lists.values()].filter(({ dropsItems }) => dropsItems) : [];
        return [...bounded, undefined].flatMap((filled) => this.tryEdge(body, end, filled, raised));
      });
      if (hasFixedEnds(this.timeline)) this.inGroup = this.reachOfEnds([...left.values(), ...atEdges]);
    }
    if (this.hasLearnt) for (const carry of this.carries) carry.solved = undefined;
    return isSolved && !this.hasLearnt;
  }

  private left(): Map<Carry, Signal> {
    return new Map(this.carried.flatMap((carried) => carried.left()));
  }

  private reachOfEnds(left: readonly Signal[]): Reach {
    const { context, site, timeline, carried, isGuarded } = this;
    const { reach } = combine(carried.map(({ start }) => start));
    return isGuarded ? union(reach, statisticOf(context, site, 'The loop', timeline, combine(left)).reach) : reach;
  }

  /** Where the loop seems to remember for ever, some of its numbers may come to rest. Returns whether any do. */
  private settle(body: Body): boolean {
    const { context, site, timeline, carried } = this;
    // A row at an edge may start them from other values.
    if (this.settled !== NO_REACH || this.isGuarded) return false;
    const variables = carried.filter((one) => one instanceof CarriedVariable);
    const numbersIn = (cells: Iterable<Cell<unknown>>): Map<Cell<unknown>, number> =>
      new Map(
        [...cells].flatMap((cell) =>
          [numberIn(cell)].filter((number) => number !== undefined).map((number) => [cell, number]),
        ),
      );
    const start = numbersIn(variables.filter(({ isMemory }) => isMemory).flatMap(({ cells }) => cells));
    const holding = (numbers: ReadonlyMap<Cell<unknown>, number>): Carried[] => [
      ...carried.filter(({ cells }) => !cells.some((cell) => numbers.has(cell))),
      ...[...numbers].map(([cell, number]) => new SettledVariable(this, cell, number)),
    ];
    const next = (now: ReadonlyMap<Cell<unknown>, number>): Map<Cell<unknown>, number> => {
      this.carried = holding(now);
      // Until they rest, a row may do nothing that a later one would not.
      const { result, strays, raised } = this.pass(body, ({ breaks, returned }) =>
        numbersIn(!breaks && !returned && [...this.lists.values()].every(({ addsOne }) => addsOne) ? now.keys() : []),
      );
      return strays.size + raised === 0 ? result : new Map();
    };
    const found = context.unshown(() => settling(start, next, context.tolerance));
    this.carried = found ? holding(found.rest) : carried;
    if (found === undefined) return false;
    const step = {
      span: site.span,
      label: 'The loop',
      effect: `works out a gain that takes ${counted(found.rows, 'row')} to settle`,
    };
    const window = decayWindow(context, timeline, CONSTANT, found.rows, step);
    this.settled = overWindow(context, timeline, CONSTANT, window, step).reach;
    for (const carry of this.carries) [carry.solved, carry.isMemory] = [undefined, false];
    return true;
  }

  /** Runs the body for a row at an edge, and returns what that leaves. `usual` is how often any other row may raise. */
  private tryEdge(body: Body, end: End, filled: CarriedList | undefined, usual: number): Signal[] {
    [this.atEdge, this.filled] = [end, filled];
    const { result, strays, raised } = this.pass(body, ({ breaks, returned }) => {
      if (breaks) this.endings.add(`breaks at ${end}`);
      if (returned) this.endings.add('returns');
      const left = this.left();
      for (const [carry, { reach }] of left)
        if (reach.jump >= ANY_JUMP && !carry.isMadeUp) this.learn(() => (carry.isMadeUp = true));
      return [...left.values()];
    });
    [this.atEdge, this.filled] = [undefined, undefined];
    // Each run has another row there.
    if (raised > usual)
      this.context.raising.pass({ site: this.site, reach: OWN_ROW, isWide: true, lack: RAISES_AT_EDGE });
    for (const [cell, content] of strays)
      if (!this.setAtEdge.has(cell)) this.learn(() => this.keepFromEdge(cell, content as Content, end));
    return result;
  }

  /** What only the rows at an edge write, every later row sees. */
  private keepFromEdge(cell: Cell<unknown>, content: Content, end: End): void {
    const { context, site, timeline } = this;
    this.setAtEdge.add(cell);
    const signal = signalOfContent(content);
    if (content?.kind === 'rows') {
      // The rows that the loop writes one by one would hide such an edit.
      if (end === 'back' || obstaclesOf(signal.reach).some(({ kind }) => kind === 'unknown'))
        this.carried.push(new CarriedVariable(this, cell));
      return context.store.write(cell, changedTable(this, content, signal));
    }
    const step = {
      span: site.span,
      label: 'The loop',
      effect: 'keeps something from the rows at an edge of what the run reads',
    };
    const obstacle =
      dependsOnRows(signal.reach) || signal.meaning?.kind === 'stamp'
        ? unboundedHistory(
            site.span,
            `${step.label} ${step.effect}, which differ from run to run.`,
            'Use a fixed value, or a rolling window. Either changes the values.',
          )
        : unknown(site.span, `${step.label} ${step.effect}, and windowlint cannot work out what.`);
    const isAtSide = inTableOrder(timeline, true, end === 'back');
    const sides = SIDES.filter((side) => isAtSide[side]);
    const reach = overAllRows(context, timeline, signal, sides, step, obstacle);
    context.store.write(cell, summary(context, { site, reach }, content ? [content] : []));
  }

  /** Runs the body with everything solved, and leaves what the whole loop would. */
  private commit(body: Body): Outcome {
    const { context, site, timeline, endings } = this;
    const mayStopEarly = endings.has('breaks at front') || endings.has('returns');
    const { result } = this.pass(body, ({ breaks, returned, condition }) => {
      const decided = mayStopEarly && !condition ? this.position.signal : gapless(condition?.reach ?? NO_REACH);
      const ending =
        breaks || returned || mayStopEarly
          ? statisticOf(context, site, 'Where the loop stops', timeline, decided).reach
          : NO_REACH;
      this.reliedOn = union(this.reliedOn, union(ending, this.inGroup));
      const given = [...(returned ? [signalOf(returned)] : []), gapless(union(ending, this.inGroup))];
      const outcome = {
        goesOn: true,
        breaks: breaks === true || endings.has('breaks at front') || endings.has('breaks at back'),
        returned: returned || endings.has('returns') ? opaque(combine(given)) : undefined,
        condition: { site, reach: endings.has('breaks at back') ? union(ending, this.edge()) : ending },
      };
      // What is known of a whole table has the last word over its single columns.
      const ordered = this.carried.toSorted(
        (a, b) => Number(a instanceof CarriedVariable) - Number(b instanceof CarriedVariable),
      );
      return { outcome, stores: ordered.map((carried) => carried.finish()) };
    });
    for (const store of result.stores) store();
    return result.outcome;
  }
}
