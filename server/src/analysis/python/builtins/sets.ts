// A set is a list in no known order, none of whose items are equal.
import { isComparison, onNumbers, type Operator } from '../../domain/fold';
import { constant, numberOf, textOf } from '../../domain/plain';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { isSet, itemsOf, tuple, type List, type Value } from '../../machine/values';
import { append, positionOf } from './collections';

export function setOf(context: Context, site: Site, items: readonly Value[]): List {
  const set = { ...context.list([]), isSet: true };
  const seen = new Set<unknown>();
  // Constants are told apart at once, so that a long table of them takes no time.
  const isOfConstants = items.every((item) => item.kind === 'constant');
  const isNew = (item: Value): boolean => {
    const key = numberOf(item) ?? textOf(item);
    return !seen.has(key) && Boolean(seen.add(key));
  };
  if (isOfConstants) context.store.write(set.cell, tuple(items.filter(isNew)));
  else for (const item of items) append(context, site, set, item);
  return set;
}

/** The operator on two sets, or the keys of a dict, where it can be told which items they share. */
export function onSets(context: Context, operator: Operator, left: Value, right: Value): Value | undefined {
  const [a, b] = [left, right].map((value) =>
    isSet(value) || (value.kind === 'native' && value.name === 'keys') ? itemsOf(value) : undefined,
  );
  if (a === undefined || b === undefined) return undefined;
  context.spend((a.length * b.length) >> 4);
  if (a.some((item) => positionOf(b, item) === undefined)) return undefined;
  const without = (items: readonly Value[], others: readonly Value[]): Value[] =>
    items.filter((item) => positionOf(others, item) === -1);
  const [onlyLeft, onlyRight] = [without(a, b), without(b, a)];
  if (isComparison(operator)) {
    const isOrdered = onlyLeft.length === 0 || onlyRight.length === 0;
    return constant(isOrdered ? onNumbers(operator, a.length, b.length) === 1 : operator === '!=');
  }
  const results: Partial<Record<Operator, Value[]>> = {
    '|': [...a, ...onlyRight],
    '&': without(a, onlyLeft),
    '-': onlyLeft,
    '^': [...onlyLeft, ...onlyRight],
  };
  const items = results[operator];
  return items && { ...context.list(items), isSet: true };
}
