import { unknown } from '../../domain/obstacles';
import { isNone } from '../../domain/plain';
import { union } from '../../domain/reach';
import { mapSignals, type Rows } from '../../domain/rows';
import { combine, CONSTANT, Signal } from '../../domain/signal';
import { signalOf, tablesIn } from '../../machine/dependence';
import type { Cell } from '../../machine/store';
import {
  entries,
  ifBound,
  isPlain,
  opaque,
  pairsOf,
  tuple,
  type Content,
  type Tuple,
  type Value,
} from '../../machine/values';
import { unknownResult } from '../../operations/unknown';
import { statisticOf } from '../../operations/whole-run';
import { hasShape } from '../control/joining';
import type { Carried } from './carried';
import type { Carry } from './carry';
import type { RowLoop } from './row-loop';

/** A variable, or the contents of a container. A small container of numbers that keeps its shape has a carry for each. */
export class CarriedVariable implements Carried {
  readonly cells: readonly Cell<unknown>[];
  private readonly before: Content;
  private shape: Tuple | undefined;
  private carries: Carry[];

  constructor(
    private readonly loop: RowLoop,
    private readonly cell: Cell<unknown>,
  ) {
    this.cells = [cell];
    this.before = this.held();
    const parts = this.before?.kind === 'tuple' ? partsOf(this.before) : [];
    const isFlat =
      parts.length > 0 && parts.length <= MAX_PARTS && parts.every((part) => isPlain(part) || part.kind === 'opaque');
    this.shape = isFlat && this.before?.kind === 'tuple' ? this.before : undefined;
    this.carries = (this.shape ? parts : [undefined]).map(() => loop.newCarry());
  }

  enter(): void {
    const values = this.carries.map((carry): Value => ({ ...opaque(carry.read(1)), mayBeNone: carry.mayBeNone }));
    this.loop.context.store.write(this.cell, this.holding(values));
  }

  left(): [Carry, Signal][] {
    const held = this.held();
    if (this.shape && !(held?.kind === 'tuple' && hasShape(held, this.shape))) {
      this.loop.learn(() => {
        this.shape = undefined;
        this.carries = [this.loop.newCarry()];
      });
    }
    const parts = this.shape && held?.kind === 'tuple' ? partsOf(held) : [held];
    return this.carries.map((carry, at) => {
      const part = parts[at];
      const mayBeNone = part?.kind !== 'rows' && (isNone(part) || (part?.kind === 'opaque' && part.mayBeNone));
      if (mayBeNone && !carry.mayBeNone) this.loop.learn(() => (carry.mayBeNone = true));
      return [carry, signalOfContent(part)];
    });
  }

  finish(): () => void {
    const { context, site, timeline } = this.loop;
    const { before } = this;
    const last = this.left().map(([, signal]) =>
      opaque(context.unshown(() => statisticOf(context, site, 'What the loop ends with', timeline, signal))),
    );
    const isContainer =
      before !== undefined &&
      before.kind !== 'rows' &&
      this.shape === undefined &&
      (before.kind === 'tuple' || tablesIn([before]).length > 0);
    const obstacle = unknown(site.span, 'How this loop fills a container is not modelled.');
    const unread = (): Value =>
      unknownResult(context, obstacle, [
        context.table({ kind: 'rows', form: 'array', labels: 'other', timeline, columns: [] }),
        opaque(signalOfContent(this.held())),
      ]);
    const whole = before?.kind === 'rows' ? changedTable(this.loop, before, signalOfContent(this.held())) : undefined;
    const result = whole ?? (isContainer || this.cell.isArray ? unread() : this.holding(last));
    return () => context.store.write(this.cell, result);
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

function partsOf(contents: Tuple): readonly Value[] {
  return contents.isEntries ? pairsOf(contents).map(([, value]) => value) : contents.items;
}

export function signalOfContent(content: Content): Signal {
  if (content === undefined) return CONSTANT;
  return content.kind === 'rows' ? combine(content.columns.map(({ signal }) => signal)) : signalOf(content);
}

export function changedTable({ context, site }: RowLoop, rows: Rows, added: Signal): Rows {
  const obstacle = unknown(site.span, 'This loop changes a whole table as it goes, which is not modelled.');
  return mapSignals(rows, ({ reach, gaps }) =>
    Signal.of({
      reach: context.obstruct(union(reach, added.reach), obstacle),
      gaps,
    }),
  );
}
