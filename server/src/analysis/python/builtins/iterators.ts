// A generator, a zip and their like stand for the list of their items, which is right only once, and only if nothing has changed.
import { unknown } from '../../domain/obstacles';
import { FALSE, TRUE } from '../../domain/plain';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { reachedFrom } from '../../machine/dependence';
import { isCallable, isWritten, settled, type Iteration, type Value } from '../../machine/values';
import { unknownResult } from '../../operations/trouble/unknown';
import { spoilCells } from '../evaluate/unknown-code';
import { append } from './collections';

/** Each is a reason and its advice. */
const SPENT = [
  'This iterator may have been used already, and gives each item only once.',
  'Make a list of it where it is created.',
] as const;
const STALE = [
  'This generator runs only now, and what it reads has changed since it was created.',
  'Write it as a plain loop.',
] as const;

export function asIterator(context: Context, value: Value, reads: Iteration['reads']): Value {
  const iteration = { isTaken: context.store.cell<Value>(FALSE), reads, asMade: stateOf(context, reads()) };
  return { ...value, iteration } as Value;
}

function iterationOf(value: Value): Iteration | undefined {
  return 'iteration' in value ? value.iteration : undefined;
}

export function isOlderIterator(value: Value, since: number): boolean {
  if (value.kind === 'choice') return value.options.some((option) => isOlderIterator(option, since));
  return (iterationOf(value)?.isTaken.born ?? since) < since;
}

/** Runs code that Python runs later, or in part, or never. Nothing is then known of what it writes. */
export function lazily(context: Context, site: Site, reads: Iteration['reads'], run: () => Value): Value {
  const { result, changes } = context.store.attempt(run);
  spoilCells(
    context,
    unknown(site.span, 'When this generator changes what is outside it is not followed.', STALE[1]),
    changes,
  );
  return asIterator(context, settled(result), reads);
}

/** A generator is run to its end at once, and stands for the list of what it yields. */
export function yielded(context: Context, site: Site, run: (onYield: (item: Value) => void) => void): Value {
  const list = context.list([]);
  const items: [Value, unknown[]][] = [];
  run((item) => {
    items.push([item, stateOf(context, [item])]);
    append(context, site, list, item);
  });
  if (!items.some(([item, state]) => hasChanged(context, [item], state))) return list;
  const reason = 'This generator changes an item, or what the item reads, after it has yielded it.';
  return unknownResult(context, unknown(site.span, reason, 'Yield a copy, or write it as a plain loop.'), [
    list,
    ...items.map(([item]) => item),
  ]);
}

/** A value that is read from a variable or a container. An iterator is handed on, and what stays behind is spent. */
export function taken(context: Context, site: Site, value: Value): Value {
  if (value.kind === 'choice' && value.options.some(iterationOf))
    return { ...value, options: value.options.map((option) => taken(context, site, option)) };
  const iteration = iterationOf(value);
  if (iteration === undefined) return value;
  const { isTaken, reads } = iteration;
  if (isTaken.value !== FALSE) return refused(context, site, SPENT, [value, ...reads()]);
  if (isStale(context, iteration)) return refused(context, site, STALE, [value, ...reads()]);
  context.store.write(isTaken, TRUE);
  return asIterator(context, value, reads);
}

/** An item that a loop asks for, which may come after its body has changed what the iterator reads. */
export function itemNow(context: Context, site: Site, iterable: Value, item: Value): Value {
  const iteration = iterationOf(iterable);
  return iteration && isStale(context, iteration) ? refused(context, site, STALE, [item, ...iteration.reads()]) : item;
}

/** What `map`, `zip` and their like will read: the functions that they are given, and all that their iterators will. */
export function readThrough(args: readonly Value[]): Iteration['reads'] {
  return () => args.flatMap((arg) => (isCallable(arg) ? arg : (iterationOf(arg)?.reads() ?? [])));
}

function refused(
  context: Context,
  { span }: Site,
  [reason, advice]: readonly [string, string],
  values: readonly Value[],
): Value {
  return unknownResult(context, unknown(span, reason, advice), values);
}

function isStale(context: Context, { reads, asMade }: Iteration): boolean {
  return hasChanged(context, reads(), asMade);
}

export function hasChanged(context: Context, values: readonly Value[], before: readonly unknown[]): boolean {
  const state = stateOf(context, values);
  return state.length !== before.length || state.some((part, at) => part !== before[at]);
}

/** It differs once anything has been written that code given these values could read. */
export function stateOf(context: Context, values: readonly Value[]): unknown[] {
  const parts = reachedFrom(values);
  context.spend(parts.size >> 4);
  return [...parts].map((part) =>
    part.kind === 'table'
      ? part.cell.value
      : part.kind === 'opaque' && part.buffer && isWritten(part.buffer)
        ? part.buffer.value
        : part,
  );
}
