// A number that a loop works out from its own last value and no reading, as a Kalman filter does its variance.
import { constant, numberOf } from '../../domain/plain';
import { CONSTANT } from '../../domain/signal';
import type { Cell } from '../../machine/store';
import { opaque, withBuffer, type Content } from '../../machine/values';
import { statisticOf } from '../../operations/statistics/whole-run';
import type { Carried } from './carried';
import type { RowLoop } from './row-loop';

/** A gain that has not come to rest after this many rows is taken never to. */
const MAX_ROWS = 1000;
/** It is at rest when a row moves it by less than this share of the tolerance. */
const AT_REST = 1e-4;

type Numbers = ReadonlyMap<Cell<unknown>, number>;

/** Once it has come to rest, it is the same in every run. */
export class SettledVariable implements Carried {
  readonly cells: readonly Cell<unknown>[];
  readonly start = CONSTANT;

  constructor(
    private readonly loop: RowLoop,
    private readonly cell: Cell<unknown>,
    private readonly value: number,
  ) {
    this.cells = [cell];
  }

  enter(): void {
    this.loop.context.store.write(this.cell, constant(this.value));
  }

  left(): [] {
    return [];
  }

  finish(): () => void {
    const { context, site, timeline } = this.loop;
    const last = context.unshown(() => statisticOf(context, site, 'What the loop ends with', timeline, CONSTANT));
    return () => context.store.write(this.cell, withBuffer(context.store, opaque(last)));
  }
}

export function numberIn(cell: Cell<unknown>): number | undefined {
  const number = numberOf(cell.value as Content);
  return Number.isFinite(number) ? number : undefined;
}

/**
 * Runs the loop row by row on the variables that stay known numbers. `next` gives what one row makes of them.
 * Returns where they come to rest, and after how many rows they are within the tolerance of that.
 */
export function settling(
  start: Numbers,
  next: (now: Numbers) => Numbers,
  tolerance: number,
): { rest: Numbers; rows: number } | undefined {
  const steps = [start];
  let moved = Infinity;
  for (let now = start; now.size > 0 && steps.length < MAX_ROWS; steps.push(now)) {
    const before = now;
    now = next(before);
    if (now.size < before.size) return settling(new Map([...start].filter(([cell]) => now.has(cell))), next, tolerance);
    const distance = [...now].reduce((sum, [cell, value]) => sum + Math.abs(value - (before.get(cell) ?? 0)), 0);
    // What is left to go is the sum of ever smaller steps, which takes two of them to tell.
    const slowing = moved === Infinity ? 0 : Math.max(0, 1 - distance / moved);
    if (distance === 0 || (slowing > 0 && isNear(before, now, AT_REST * tolerance * Math.min(1, 100 * slowing))))
      return { rest: now, rows: steps.findLastIndex((step) => !isNear(step, now, tolerance, start)) + 1 };
    // A count or a cycle shows itself at once.
    if (distance >= moved && steps.length > 3) return undefined;
    moved = distance;
  }
  return undefined;
}

/** A number that starts near its rest, as a pressure in Pa does, is measured by how far it has to go. */
function isNear(a: Numbers, b: Numbers, share: number, start?: Numbers): boolean {
  return [...b].every(([cell, value]) => {
    const scale = Math.min(Math.abs(value), Math.abs(value - (start?.get(cell) ?? 0)) || Infinity);
    return Math.abs(value - (a.get(cell) ?? 0)) <= Math.max(share, 1e-13) * scale;
  });
}
