import { mayLackRows } from '../../domain/counts';
import { unknown } from '../../domain/obstacles';
import { isNone, NONE, numberOf } from '../../domain/plain';
import { OWN_ROW, union } from '../../domain/reach';
import { isExactName, mapSignals, wholeSignal, type Rows } from '../../domain/rows';
import { combine, CONSTANT, gapless, mayBeBlank, Signal } from '../../domain/signal';
import { rowsTrimmed } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, signalOf, tablesIn } from '../../machine/dependence';
import type { Cell } from '../../machine/store';
import {
  entries,
  ifBound,
  isImmutable,
  isPlain,
  mayBeNone,
  opaque,
  pairsOf,
  tuple,
  withBuffer,
  type Content,
  type Table,
  type Tuple,
  type UserClass,
  type Value,
} from '../../machine/values';
import { statisticOf } from '../../operations/statistics/whole-run';
import { viewOf } from '../../operations/tables/sharing';
import { unknownCopy, unknownResult } from '../../operations/trouble/unknown';
import { SIDES } from '../../result';
import { hasShape, isFlat, withUnsure } from '../control/joining';
import { lineageOf } from '../evaluate/classes';
import type { Carried } from './carried';
import type { Carry } from './carry';
import type { RowLoop } from './row-loop';

/** A variable, or the contents of a container. A small container of numbers that keeps its shape has a carry for each. */
export class CarriedVariable implements Carried {
  readonly cells: readonly Cell<unknown>[];
  readonly start: Signal;
  private readonly before: Content;
  private shape: Tuple | undefined;
  private carries: Carry[];
  private holdsObjects = false;
  /** The functions, and the objects from before the loop, that it may be on some row. */
  private readonly aliases = new Set<Value>();

  constructor(
    private readonly loop: RowLoop,
    private readonly cell: Cell<unknown>,
  ) {
    this.cells = [cell];
    this.before = this.held();
    this.start = signalOfContent(this.before);
    const parts = this.before?.kind === 'tuple' ? itemsIn(this.before) : [];
    const isFlat =
      parts.length > 0 && parts.length <= MAX_PARTS && parts.every((part) => isPlain(part) || part.kind === 'opaque');
    this.shape = isFlat && this.before?.kind === 'tuple' ? this.before : undefined;
    this.carries = (this.shape ? parts : [this.before]).map((start) =>
      loop.newCarry(() => start && signalOfContent(start)),
    );
    if (this.before?.kind === 'table' || this.before?.kind === 'function') this.aliases.add(this.before);
  }

  get isMemory(): boolean {
    return this.carries.some(({ isMemory }) => isMemory);
  }

  enter(): void {
    const { loop, aliases, before, shape } = this;
    const first = shape ? itemsIn(shape) : [before];
    const held = [...aliases].filter(({ kind }) => kind !== 'table' && kind !== 'opaque');
    const values = this.carries.map((carry, at): Value => {
      const own = first[at];
      const isNumber = !this.holdsObjects && (own === undefined || (own.kind !== 'rows' && isImmutable(own)));
      const dimensions = isNumber ? 0 : undefined;
      const value = {
        ...opaque(carry.read(1)),
        mayBeNone: carry.mayBeNone,
        dimensions,
        holds: held.length > 0 ? held : undefined,
      };
      loop.firstValues.set(value.signal, {
        value: own === undefined || own.kind === 'rows' ? NONE : own,
        lasts: carry.isCopy,
      });
      return [...aliases].reduce<Value>((view, alias) => viewOf(loop.context, alias, view), loop.fromEarlierRow(value));
    });
    const content = this.holding(values);
    loop.context.store.write(this.cell, before === undefined ? ifAssigned(content) : content);
  }

  left(): [Carry, Signal][] {
    const held = this.held();
    if (this.shape && !(held?.kind === 'tuple' && hasShape(held, this.shape))) {
      this.loop.learn(() => {
        this.shape = undefined;
        this.carries = [this.loop.newCarry()];
      });
    }
    const parts = this.shape && held?.kind === 'tuple' ? itemsIn(held) : [held];
    return this.carries.map((carry, at) => {
      const part = parts[at];
      // What only some rows assign may stay as it began for any time.
      const options = carry.isMemory ? [part, this.shape ? itemsIn(this.shape)[at] : this.before] : [part];
      if (!carry.mayBeNone && options.some((one) => one && one.kind !== 'rows' && mayBeNone(one)))
        this.loop.learn(() => (carry.mayBeNone = true));
      const signal = part && part.kind !== 'rows' ? this.handedOn(part) : signalOfContent(part);
      const copied = part?.kind === 'opaque' ? this.loop.firstValues.get(part.signal) : undefined;
      carry.isCopy ||= isNone(copied?.value);
      if (!mayBeBlank(this.start)) this.loop.startsFrom(carry, signal);
      return [carry, signal];
    });
  }

  private handedOn(value: Value): Signal {
    const { context, site, born } = this.loop;
    const isObject = (part: Value): boolean => (part.kind === 'opaque' ? (part.dimensions ?? 0) > 0 : !isFlat([part]));
    if (!this.holdsObjects && [...partsOf(value)].some(isObject)) this.loop.learn(() => (this.holdsObjects = true));
    for (const part of [...partsOf(value)].flatMap((one) => [one, ...tablesShownBy(context, one)])) {
      const isOld = 'cell' in part ? part.cell.born < born : part.kind === 'instance' && part.members.born < born;
      const isListed = [...this.aliases].some(
        (one) =>
          one === part ||
          (one.kind === 'table' && part.kind === 'table' && one.cell === part.cell) ||
          (one.kind === 'function' && part.kind === 'function' && one.node === part.node),
      );
      if ((isOld || part.kind === 'function') && !isListed) this.loop.learn(() => this.aliases.add(part));
    }
    return signalOfKept(context, site, value);
  }

  finish(): () => void {
    const { context, site, timeline } = this.loop;
    const { before } = this;
    const last = this.left().map(([{ isMemory }, signal], at): Value => {
      const first = this.shape ? itemsIn(this.shape)[at] : before;
      const own = context.unshown(() =>
        statisticOf(context, site, 'What the loop ends with', timeline, signal.needing(this.loop.inGroup)),
      );
      const value = withBuffer(context.store, {
        ...opaque(own),
        isPythonNumber: !this.holdsObjects && numberOf(first) !== undefined,
      });
      // What only some rows assign is still None in a run that has none of them.
      return isMemory && isNone(first) ? { kind: 'choice', options: [value, NONE], condition: own.reach } : value;
    });
    const isContainer =
      before !== undefined &&
      before.kind !== 'rows' &&
      this.shape === undefined &&
      (before.kind === 'tuple' ||
        tablesIn([before]).length > 0 ||
        (before.kind === 'opaque' && before.dimensions === 1));
    const obstacle = unknown(site.span, 'windowlint cannot follow how this loop fills a container.');
    const unread = (): Value =>
      unknownResult(context, obstacle, [
        context.table({ kind: 'rows', form: 'array', labels: 'other', timeline, columns: [] }),
        opaque(signalOfContent(this.held())),
      ]);
    const whole = before?.kind === 'rows' ? changedTable(this.loop, before, signalOfContent(this.held())) : undefined;
    const result = whole ?? (isContainer || this.cell.isBuffer ? unread() : this.holding(last));
    const { front, back } = this.loop.bounds;
    const mayBeUnbound =
      before === undefined && (front + back + rowsTrimmed(timeline) > 0 || mayLackRows(timeline) || this.isMemory);
    return () => context.store.write(this.cell, mayBeUnbound ? ifAssigned(result) : result);
  }

  private held(): Content {
    const held = this.cell.value as Content;
    return held?.kind === 'rows' ? held : ifBound(held);
  }

  private holding(values: readonly Value[]): Content {
    const { shape, before } = this;
    if (shape)
      return shape.isEntries ? entries(pairsOf(shape).map(([key], at) => [key, values[at] ?? key])) : tuple(values);
    return before?.kind === 'rows' ? changedTable(this.loop, before, signalOf(tuple(values))) : values[0];
  }
}

const MAX_PARTS = 16;

/** The tables of which a row or a chunk may be a view. */
function tablesShownBy({ store }: Context, value: Value): Table[] {
  const cells = new Set<Cell<unknown>>(
    value.kind === 'opaque' && value.buffer && value.dimensions !== 0 ? [value.buffer] : [],
  );
  for (const cell of cells) for (const { base } of store.linksOf('view', cell)) cells.add(base);
  const holdsRows = (cell: Cell<unknown>): cell is Cell<Rows> => (cell.value as Content)?.kind === 'rows';
  return [...cells].filter(holdsRows).map((cell) => ({ kind: 'table', cell }));
}

/** The variable is there only if the rows that its value comes from have run. */
function ifAssigned(content: Content): Content {
  if (content === undefined || content.kind === 'rows') return content;
  return { kind: 'choice', options: [content], condition: signalOf(content).reach, mayBeUnbound: true };
}

function itemsIn(contents: Tuple): readonly Value[] {
  return contents.isEntries ? pairsOf(contents).map(([, value]) => value) : contents.items;
}

/** A loop keeps only what a value depends on, which is not enough for one that has code of its own. */
export function signalOfKept(context: Context, site: Site, value: Value): Signal {
  const hasMethods = (of: UserClass): boolean =>
    lineageOf(of).some(({ members }) =>
      members.names().some((name) => members.own(name)?.kind === 'function' && !name.endsWith('init__')),
    );
  const hasCode = (part: Value): boolean =>
    part.kind === 'function' ||
    part.kind === 'class' ||
    (part.kind === 'native' && part.call !== undefined) ||
    (part.kind === 'instance' && hasMethods(part.of));
  if (![...partsOf(value)].some(hasCode)) return signalOf(value);
  const obstacle = unknown(site.span, 'This loop keeps a function, or an object with methods, from row to row.');
  return signalOf(unknownCopy(context, obstacle, [opaque(signalOf(value)), opaque(gapless(OWN_ROW))]));
}

export function signalOfContent(content: Content): Signal {
  if (content === undefined) return CONSTANT;
  return content.kind === 'rows' ? combine(content.columns.map(({ signal }) => signal)) : signalOf(content);
}

export function changedTable({ context, site }: RowLoop, rows: Rows, added: Signal): Rows {
  const obstacle = unknown(site.span, 'This loop changes a whole table as it goes, which windowlint cannot follow.');
  // One report is enough.
  const isUnknown = SIDES.every((side) => added.reach[side].obstacles.some(({ kind }) => kind === 'unknown'));
  const changed = mapSignals(rows, ({ reach, gaps }) =>
    Signal.of({
      reach: isUnknown ? union(reach, added.reach) : context.obstruct(union(reach, added.reach), obstacle),
      gaps,
    }),
  );
  if (rows.form === 'series')
    return { ...changed, columns: changed.columns.map(({ signal }) => ({ name: { presence: signal.reach }, signal })) };
  const isDoubted = rows.form !== 'frame' || rows.columns.some(({ name }) => !isExactName(name) && name.presence);
  return isDoubted
    ? changed
    : { ...changed, columns: withUnsure(changed.columns, () => false, wholeSignal(changed).reach) };
}
