// The arithmetic of a side that has no number yet.
import type { Amount } from './result';

/** More chains than this are merged. */
const MAX_CHAINS = 3;

export function amountOf(unit: string, count = 1, span = 0): Amount {
  return { span, counts: { [unit]: count } };
}

export function plus(a: Amount, b: Amount): Amount {
  return { span: a.span + b.span, counts: combined(a, b, (x, y) => x + y) };
}

/** Without those that another covers, whatever the data is. */
export function longestOf(amounts: readonly Amount[]): readonly Amount[] {
  let kept: Amount[] = [];
  for (const amount of amounts) {
    if (!kept.some((other) => covers(other, amount)))
      kept = [...kept.filter((other) => !covers(amount, other)), amount];
  }
  return kept.length <= MAX_CHAINS ? kept : [coverOf(kept)];
}

/** One that is as long as any of these, of which there is at least one. */
export function coverOf(amounts: readonly Amount[]): Amount {
  return amounts.reduce((a, b) => ({ span: Math.max(a.span, b.span), counts: combined(a, b, Math.max) }));
}

export function covers(a: Amount, b: Amount): boolean {
  return a.span >= b.span && Object.entries(b.counts).every(([unit, count]) => (a.counts[unit] ?? 0) >= count);
}

function combined(a: Amount, b: Amount, combine: (x: number, y: number) => number): Amount['counts'] {
  const units = Object.keys({ ...a.counts, ...b.counts });
  return Object.fromEntries(units.map((unit) => [unit, combine(a.counts[unit] ?? 0, b.counts[unit] ?? 0)]));
}
