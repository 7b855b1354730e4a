// A list or dict that a loop over rows adds to, which makes it a column.
import { thinnedGaps, withEdge } from '../../domain/gaps';
import { byName } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { constant, NONE, numberOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH, OWN_ROW, union, withRisks, type Reach } from '../../domain/reach';
import { isExactName, mapSignals, untypedIfEmpty, type Column, type Rows } from '../../domain/rows';
import { combine, gapless, mayBeBlank, Signal } from '../../domain/signal';
import { pickedSpacing } from '../../domain/spacing';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, signalOf, tablesIn } from '../../machine/dependence';
import type { Cell } from '../../machine/store';
import {
  entriesOf,
  isImmutable,
  itemsOf,
  mayBeNone,
  method,
  opaque,
  settled,
  tuple,
  type Dict,
  type Instance,
  type List,
  type Native,
  type Value,
} from '../../machine/values';
import { heldOnEachRow } from '../../operations/loops/mapping-rows';
import { stampedAs } from '../../operations/stamps/restamping';
import { columnName } from '../../operations/tables/columns';
import { asStretch, raisesAtEdge } from '../../operations/trouble/edge-errors';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { refuse, unknownCopy, unknownResult } from '../../operations/trouble/unknown';
import { taintSignal } from '../../operations/values/either';
import { WITH_PADDING } from '../../operations/windows/edges';
import { trimmed } from '../../operations/windows/trimming';
import { overAllRows, overRows } from '../../operations/windows/windows';
import { hasChanged, stateOf } from '../builtins/iterators';
import { joinValues, unevenRecords } from '../control/joining';
import type { Carried } from './carried';
import { signalOfKept } from './carried-variable';
import type { Carry } from './carry';
import type { RowLoop } from './row-loop';

const NO_ITEM = constant(0);
const ONE_ITEM = constant(1);
const SUCCESSORS = new WeakMap<Value, Value>([[NO_ITEM, ONE_ITEM]]);

/** The same object for the same count, so that lists which grow together are seen to. */
function oneMore(count: Value): Value {
  const number = numberOf(count);
  const next = SUCCESSORS.get(count) ?? (number === undefined ? { ...count } : constant(number + 1));
  SUCCESSORS.set(count, next);
  return next;
}

export class CarriedList implements Carried {
  readonly start: Signal;
  private readonly context: Context;
  private readonly site: Site;
  private readonly carry: Carry;
  /** What this row added, which it may go on to edit. */
  private records: { readonly value: Value; readonly asAdded: readonly unknown[] }[] = [];
  /** How many items this row has added, and has taken off the front. */
  private readonly added: Cell<Value>;
  private readonly dropped: Cell<Value>;
  private readonly newest: Cell<Value | undefined>;
  private readonly key: Cell<Value | undefined>;
  private readonly initialLength: number;
  /** How many items are left over from earlier rows, for a list that drops its oldest. */
  private kept: number | undefined;
  private lastGuard: number | undefined;
  /** How many items a row at each end adds. */
  private readonly addedAt: Record<'front' | 'back', Value> = { front: ONE_ITEM, back: ONE_ITEM };
  /** Where rows at the front may not add one item each: what must be read to be clear of them. */
  private skipped: Reach | undefined;
  private mayRepeat = false;
  private stamps = 0;
  /** Some row changes it in a way that is not followed. */
  private isLost: boolean;

  constructor(
    private readonly loop: RowLoop,
    private readonly list: List | Dict,
  ) {
    this.context = loop.context;
    this.site = loop.site;
    const first = itemsOf(list.cell.value)?.at(-1);
    this.start = signalOf(list);
    this.carry = loop.newCarry(() => (first && !loop.isGuarded ? signalOf(first) : undefined));
    const { store } = loop.context;
    this.added = store.cell<Value>(NO_ITEM, 0);
    this.dropped = store.cell<Value>(NO_ITEM, 0);
    this.newest = store.cell<Value | undefined>(undefined, 0);
    this.key = store.cell<Value | undefined>(undefined, 0);
    this.initialLength = itemsOf(list.cell.value)?.length ?? 0;
    this.isLost = this.carry.isUnsteady = list.cell.value.kind !== 'tuple';
  }

  get cells(): Cell<unknown>[] {
    return [this.added, this.dropped, this.newest, this.key, this.list.cell];
  }

  get dropsItems(): boolean {
    return this.kept !== undefined;
  }

  get addsOne(): boolean {
    return this.added.value === ONE_ITEM;
  }

  add(value: Value, key?: Value): void {
    const { context, site } = this;
    const keep = (cell: Cell<Value | undefined>, item: Value): void =>
      context.store.write(cell, joinValues(context, { site, reach: NO_REACH }, item, cell.value));
    this.mayRepeat ||= this.added.value !== NO_ITEM && !key;
    context.store.write(this.added, oneMore(this.added.value));
    keep(this.newest, this.asRecord(value));
    if (key) keep(this.key, key);
    if (!isImmutable(value)) this.records.push({ value, asAdded: stateOf(this.context, [value]) });
    if (!this.loop.atEdge) this.carry.edge = context.unshown(() => this.loop.edge());
  }

  enter(): void {
    this.records = [];
    this.context.store.write(this.list.cell, this.view());
  }

  left(): [Carry, Signal][] {
    const { loop, carry } = this;
    const added = this.added.value;
    const isSteady = added === ONE_ITEM;
    if (loop.atEdge) this.addedAt[loop.atEdge] = added;
    // One list at a time, since the next may wait for this one to fill.
    if (loop.atEdge === 'front' && !isSteady && !this.skipped && !loop.hasLearnt)
      loop.learn(() => (this.skipped = carry.edge ?? NO_REACH));
    if (!loop.atEdge && !isSteady && !carry.isUnsteady) loop.learn(() => (carry.isUnsteady = true));
    // Once it is full it must stay as long, whatever else the body tests.
    if (this.dropsItems && (!loop.atEdge || loop.filled === this) && this.dropped.value !== added) this.lose();
    // What a row at the edge adds under another time may fall on any row.
    const stamps = stampsIn(this.item()) + stampsIn(this.key.value ?? NONE);
    if (!loop.atEdge) this.stamps = stamps;
    else if (stamps < this.stamps && added !== NO_ITEM) this.lose();
    const signal = signalOf(this.item());
    return [[carry, isSteady ? signal : combine([signal, signalOf(added)])]];
  }

  private lose(): void {
    if (!this.isLost) this.loop.learn(() => (this.isLost = this.carry.isUnsteady = true));
  }

  private drop(position: number | undefined): Value {
    const { context, loop, site } = this;
    const oldest = opaque(this.latest(this.size()));
    const added = numberOf(this.added.value);
    // Near an edge the list may be of any length.
    if (position === 0 && this.dropsItems && loop.atEdge && loop.filled !== this) return oldest;
    const isByData = context.raising.isUnderTestOfData;
    if (position !== 0 || added === undefined || isByData || this.isLost || this.maxLength !== undefined) {
      this.lose();
      if (!isByData) refuse(site, 'windowlint cannot follow taking items out of this list.');
      refuse(
        site,
        'The data decides when this list drops an item, so its length cannot be worked out.',
        "For a window by time, use `rolling('1h')` with your own length.",
      );
    }
    // What only a row at the edge comes to is behind `len(items) == 6`, and that guard is for more than 6.
    const full = (this.lastGuard ?? 0) - Number(loop.atEdge !== undefined);
    if (!this.dropsItems) loop.learn(() => (this.kept = Math.max(this.initialLength, full - added)));
    context.store.write(this.dropped, oneMore(this.dropped.value));
    return oldest;
  }

  private get maxLength(): number | undefined {
    return this.list.kind === 'list' && this.list.maxLength !== Infinity ? this.list.maxLength : undefined;
  }

  finish(): () => void {
    const contents = this.contents();
    return () => this.context.store.write(this.list.cell, contents);
  }

  /** What this row added, with any edits since. */
  private item(): Value {
    const edited = this.records.flatMap(({ value, asAdded }) =>
      hasChanged(this.context, [value], asAdded) ? settled(value) : [],
    );
    const [only] = edited;
    const newest = this.newest.value ?? NONE;
    if (only === undefined) return newest;
    return numberOf(this.added.value) === 1 && this.records.length === 1
      ? this.asRecord(only)
      : opaque(signalOf(tuple([newest, ...edited])));
  }

  /** The list as the loop's body sees it. */
  private view(): Native {
    const whole = (): Value => opaque(this.latest(this.size()));
    const members = byName<(call: Call) => Value>({
      append: (call) => {
        this.add(call.given('x') ?? NONE);
        return NONE;
      },
      extend: (call) => {
        const items = itemsOf(call.given('x'));
        if (items === undefined) this.lose();
        for (const item of items ?? call.unreadable('items')) this.add(item);
        return NONE;
      },
      pop: (call) => this.drop(numberOf(call.given('x'))),
      popleft: () => this.drop(0),
    });
    return {
      kind: 'native',
      name: 'list',
      get source() {
        return whole();
      },
      attribute: (name) => {
        const member = members.get(name);
        if (name === 'maxlen') return constant(this.maxLength ?? null);
        if (member === undefined) this.lose();
        return member && method(name, undefined, (call) => call.bind('x', member));
      },
      length: () => this.length(),
      item: (key, site) =>
        this.itemAt(key, site) ?? opaque(combine([this.latest(this.size()), signalOf(tuple([key]))])),
      setItem: (key, value) => {
        if (numberOf(key) === -1 && this.added.value === ONE_ITEM && !this.loop.atEdge)
          return this.context.store.write(this.newest, this.asRecord(value));
        if (this.list.kind === 'list') this.lose();
        this.add(value, this.list.kind === 'dict' ? key : undefined);
      },
    };
  }

  /** What the list holds once the loop is over. */
  private contents(): Value {
    const { context, site, loop } = this;
    const newest = this.item();
    const signal = signalOf(newest);
    const fields = newest.kind === 'opaque' ? newest.fields : undefined;
    const all: Rows = {
      kind: 'rows',
      form: 'array',
      labels: 'other',
      isList: true,
      isTwoDimensional: fields !== undefined,
      isOrderUnsure: fields?.some(({ name }) => !isExactName(name) && name.presence !== undefined),
      mayHoldArrays: !isImmutable(newest),
      timeline: loop.timeline,
      columns: fields ?? [{ name: {}, signal: signal.restated({ heldAs: heldOnEachRow(newest) }) }],
    };
    // The constants that it began with may be far from the rest.
    const isMadeUp = this.initialLength > 0 && !dependsOnRows(this.start.reach) && !mayBeBlank(this.start);
    const rows = mapSignals(all, (own) =>
      loop
        .withEdgeGaps(taintSignal(own, union(loop.edge(), isMadeUp ? WITH_PADDING : NO_REACH)))
        .restated({ meaning: own.meaning?.kind === 'uniform' ? undefined : own.meaning }),
    );
    const count = numberOf(this.added.value);
    const isByKey = this.key.value !== undefined;
    const made = this.onItsRows(rows);
    const result = this.key.value
      ? stampedAs({ context, site }, { ...made, form: fields ? 'frame' : 'series' }, signalOf(this.key.value).meaning)
      : made;
    // An object that outlives its row is in the list as it will be in the end.
    const objects = [...partsOf(...this.records.map(({ value }) => value))].filter(
      (part) => part.kind === 'list' || part.kind === 'dict' || part.kind === 'instance',
    );
    const isReused = ({ of, members }: Instance): boolean => of.style !== 'enum' && members.born < loop.born;
    const isEditedLater =
      objects.length > 0 &&
      (loop.editsEarlierRows ||
        objects.some((part) => (part.kind === 'instance' ? isReused(part) : loop.isCarried(part.cell))));
    // What it began with has no rows, so it can only pad a list that is in step with them.
    const isPadded = !isByKey && made.timeline.id === loop.timeline.id;
    const isColumn =
      (this.initialLength === 0 || isPadded) &&
      (count ?? 1) === 1 &&
      !this.isLost &&
      this.size() === Infinity &&
      !(isByKey && fields);
    if (result && !isEditedLater && isColumn) return context.table(result);
    return unknownResult(
      context,
      unknown(
        site.span,
        isEditedLater
          ? 'This loop edits an item that an earlier row added, which windowlint cannot follow.'
          : 'This loop does not add one item for each row, so windowlint cannot follow what it builds.',
      ),
      [context.table(rows)],
    );
  }

  /** The rows that have added an item. */
  private onItsRows(all: Rows): Rows {
    const { context, site, loop, addedAt } = this;
    const added = this.added.value;
    const counts = [added, addedAt.front, addedAt.back];
    if (counts.every((count) => count === ONE_ITEM)) {
      const step = { span: site.span, label: 'The loop', effect: 'leaves out rows at the edge of what the run reads' };
      const padding = this.key.value ? 0 : this.initialLength;
      // In a shorter run the list is longer than the table.
      if (padding > 1)
        raisesOnFewer(context, site.span, loop.timeline, Math.min(padding, loop.bounds.front), 'The list', 'maybe');
      return untypedIfEmpty(trimmed(context, all, loop.bounds.front - padding, loop.bounds.back, step));
    }
    const [id, decidedBy] = [loop.rowsAddedBy(counts), withRisks(union(signalOf(added).reach, loop.edge()), [])];
    if (added === ONE_ITEM)
      return untypedIfEmpty({ ...all, timeline: all.timeline.subset(id, decidedBy, (own) => own) });
    const picked = all.timeline.subset(id, decidedBy, pickedSpacing, { mayBeEmpty: true });
    const isRepeated = this.mayRepeat && picked.order.repeats === 'none';
    return untypedIfEmpty({
      ...mapSignals(all, (signal) => signal.restated({ gaps: thinnedGaps(signal.gaps) })),
      timeline: isRepeated ? picked.reordered({ repeats: 'adjacent' }) : picked,
    });
  }

  private asRecord(value: Value): Value {
    if (tablesIn([value]).length > 0) {
      return opaque(
        signalOf(
          tuple([
            unknownResult(
              this.context,
              unknown(this.site.span, 'This loop adds a table for each row, which windowlint cannot follow.'),
              [value],
            ),
          ]),
        ),
      );
    }
    const named = entriesOf(value)?.map(([key, item]): Column => ({
      name: columnName(key) ?? {},
      signal: signalOfKept(this.context, this.site, item),
    }));
    const fields =
      named ??
      itemsOf(value)?.map((item, name): Column => ({ name, signal: signalOfKept(this.context, this.site, item) }));
    if (fields) return { ...opaque(signalOf(tuple([value]))), fields };
    // A table that is made of such records has the columns that those of each run give it.
    const isRagged =
      value.kind === 'opaque'
        ? value.stamp !== undefined && value.fields === undefined
        : [...partsOf(value)].some(({ kind }) => kind === 'list' || kind === 'dict' || kind === 'tuple');
    if (isRagged)
      return opaque(signalOf(unknownCopy(this.context, unevenRecords(this.site), [value, opaque(gapless(OWN_ROW))])));
    if (value.kind === 'opaque') return value;
    const signal = signalOfKept(this.context, this.site, value);
    return { ...opaque(signal), mayBeNone: mayBeNone(value), dimensions: isImmutable(value) ? 0 : undefined };
  }

  private size(): number {
    const kept = (this.isLost ? undefined : this.kept) ?? Infinity;
    const size = kept + (numberOf(this.added.value) ?? 1) - (numberOf(this.dropped.value) ?? 0);
    return (this.isLost ? undefined : this.maxLength) ?? size;
  }

  private length(): Value {
    const { context, loop, site, skipped } = this;
    const [added, size] = [numberOf(this.added.value), this.size()];
    if (added === undefined || this.carry.isUnsteady) return opaque(this.latest(size));
    const needs = (rows: number): void => {
      loop.guard('front', rows);
      const step = { span: site.span, label: 'The list', effect: 'has to fill up first' };
      if (skipped && rows > 0) loop.reliesOn(overRows(context, loop.timeline, gapless(skipped), -rows, 0, step).reach);
    };
    if (size < Infinity && (loop.atEdge !== 'front' || loop.filled === this)) {
      const full = constant(size);
      if (!this.isSureToHold(1)) loop.firstValues.set(full, { value: NO_ITEM });
      needs(loop.bounds.front + size - added);
      return full;
    }
    const offset = this.initialLength - loop.bounds.front + added;
    const onGuard = (end: 'front' | 'back', rows: number): void => {
      this.lastGuard = rows + offset;
      if (end === 'front') needs(rows);
      else loop.guard(end, rows);
    };
    return { ...loop.position, offset, onGuard };
  }

  private itemAt(key: Value, site: Site): Value | undefined {
    if (key.kind === 'slice') {
      const from = key.start && this.fromEnd(key.start);
      const isBounded = key.stop === undefined || this.fromEnd(key.stop) !== undefined;
      const isForward = key.step === undefined || (numberOf(key.step) ?? 0) > 0;
      return from !== undefined && from < 0 && isBounded && isForward ? opaque(this.latest(-from)) : undefined;
    }
    const [added, fromEnd] = [numberOf(this.added.value), this.fromEnd(key)];
    if (this.list.kind === 'list' && fromEnd === undefined && !this.isSureToHold((numberOf(key) ?? 0) + 1))
      raisesAtEdge(this.context, site, this.latest(this.size()).reach, 'IndexError');
    if (this.list.kind === 'dict' && added !== 1)
      raisesAtEdge(this.context, site, this.latest(this.size()).reach, 'KeyError');
    if (added === undefined || fromEnd === undefined || fromEnd >= 0) return undefined;
    if (added > 0 && fromEnd === -1) return this.newest.value;
    const earlier = this.carry.read(-fromEnd - added);
    if (!this.isSureToHold(-fromEnd)) raisesAtEdge(this.context, site, earlier.reach, 'IndexError');
    return this.loop.fromEarlierRow(opaque(earlier));
  }

  private isSureToHold(items: number): boolean {
    return this.lacking(items) === 0;
  }

  private lacking(items: number, added = numberOf(this.added.value) ?? 0): number {
    return this.loop.lacks('front', this.loop.bounds.front + items - this.initialLength - added);
  }

  /** A position counted from just past the newest item, where that is the same on every row. */
  private fromEnd(key: Value): number | undefined {
    const [added, position] = [numberOf(this.added.value), numberOf(key)];
    if (position !== undefined) return position < 0 ? position : undefined;
    const keepsStep = added !== undefined && !this.carry.isUnsteady && !this.skipped && this.size() === Infinity;
    return keepsStep && key.kind === 'count' && key.of === 'position'
      ? key.offset + this.loop.bounds.front - this.initialLength - added
      : undefined;
  }

  /** The last so many items together. */
  private latest(count: number): Signal {
    const { context, loop, site } = this;
    const earlier = combine([this.carry.read(1)]);
    const older = count - 1 - (numberOf(this.added.value) ?? 0);
    const effect =
      count === Infinity ? 'holds every row that the loop has been through' : `holds the last ${count} rows`;
    const step = { span: site.span, label: 'The list', effect };
    const obstacle = unknown(site.span, `${step.label} ${effect}, and how many of them are used cannot be worked out.`);
    const side = loop.timeline.descending ? 'future' : 'history';
    this.carry.isMemory = true;
    const added = numberOf(this.added.value) ?? 0;
    const stretch = asStretch(context, step, loop.timeline, count, () => count - this.lacking(count, added));
    const past =
      count === Infinity
        ? Signal.of({ reach: overAllRows(context, loop.timeline, earlier, [side], step, obstacle), gaps: earlier.gaps })
        : overRows(context, loop.timeline, earlier, -Math.max(0, older), 0, stretch);
    const items = combine([past, signalOf(this.newest.value ?? constant(0)), signalOf(this.added.value)]);
    return this.isSureToHold(1) ? items : items.restated({ gaps: withEdge(items.gaps, 'some runs') });
  }
}

/** How many of its parts are known to be times near the row's own. */
function stampsIn(item: Value): number {
  const signals = item.kind === 'opaque' && item.fields ? item.fields.map(({ signal }) => signal) : [signalOf(item)];
  return signals.filter(({ meaning }) => meaning?.kind === 'stamp' || meaning?.kind === 'bin').length;
}
