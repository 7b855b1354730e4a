// A generator, a zip and their like stand for the list of their items, which is right only once, and only if nothing has changed.
import { variablesIn } from '../../../syntax/names';
import { namesBoundBy } from '../../../syntax/recovery';
import { spanOf } from '../../../syntax/tree';
import type { Span } from '../../../text/span';
import { unknown } from '../../domain/obstacles';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf } from '../../machine/dependence';
import type { Scope } from '../../machine/scope';
import type { Cell } from '../../machine/store';
import { FALSE, TRUE, type UserFunction, type Value } from '../../machine/values';
import { unknownResult } from '../../operations/unknown';

export interface Iterator {
  readonly isTaken: Cell<Value>;
  /** What its code reads, which Python does not run until the items are asked for. */
  readonly reads: () => readonly Value[];
  readonly asMade: readonly unknown[];
}

/** Each is a reason and its advice. */
const SPENT = [
  'This iterator may have been used already, and gives each item only once.',
  'Make a list of it where it is created.',
] as const;
const STALE = [
  'This generator runs only now, and what it reads has changed since it was created.',
  'Write it as a plain loop.',
] as const;
const OUTDATED = [
  'An item of what this loop goes through changes before the loop comes to it.',
  'Read the item inside the loop.',
] as const;

export function asIterator(context: Context, value: Value, reads: Iterator['reads'] = () => []): Value {
  const made = { ...value };
  context.iterators.set(made, { isTaken: context.store.cell<Value>(FALSE), reads, asMade: stateOf(context, reads()) });
  return made;
}

/** A value that is read from a variable or a container. An iterator is handed on, and what stays behind is spent. */
export function taken(context: Context, site: Site, value: Value): Value {
  if (value.kind === 'choice' && value.options.some((option) => context.iterators.has(option)))
    return { ...value, options: value.options.map((option) => taken(context, site, option)) };
  const iterator = context.iterators.get(value);
  if (iterator === undefined) return value;
  const { isTaken, reads } = iterator;
  if (isTaken.value !== FALSE) return refused(context, site, SPENT, [value, ...reads()]);
  if (isStale(context, iterator)) return refused(context, site, STALE, [value, ...reads()]);
  context.store.write(isTaken, TRUE);
  return asIterator(context, value, reads);
}

/** An item that a loop asks for, which may come after its body has changed what the iterator reads. */
export function itemNow(context: Context, site: Site, iterable: Value, item: Value, position?: number): Value {
  if (position !== undefined && iterable.kind === 'tuple' && iterable.isOutdatedAt?.(position))
    return refused(context, site, OUTDATED, [item]);
  const iterator = context.iterators.get(iterable);
  return iterator && isStale(context, iterator) ? refused(context, site, STALE, [item, ...iterator.reads()]) : item;
}

/** What `map`, `zip` and their like will read: the functions that they are given, and all that their iterators will. */
export function readThrough({ iterators }: Context, args: readonly Value[]): Iterator['reads'] {
  return () => args.flatMap((arg) => (arg.kind === 'function' ? arg : (iterators.get(arg)?.reads() ?? [])));
}

/** The values of the variables in some code, but for those that it binds itself. */
export function valuesNamedIn(
  context: Context,
  scope: Scope,
  spans: readonly Span[],
  own: readonly string[] = [],
): Iterator['reads'] {
  const found = spans.map((span) => variablesIn(context.script.parsed, span));
  const locals = new Set([...own, ...found.flatMap(({ bound }) => [...bound])]);
  const names = found.flatMap(({ mentioned }) => [...mentioned]).filter((name) => !locals.has(name));
  return () => names.flatMap((name) => scope.lookUp(name) ?? []);
}

function refused(
  context: Context,
  { span }: Site,
  [reason, advice]: readonly [string, string],
  values: readonly Value[],
): Value {
  return unknownResult(context, unknown(span, reason, advice), values);
}

function isStale(context: Context, { reads, asMade }: Iterator): boolean {
  const state = stateOf(context, reads());
  return state.length !== asMade.length || state.some((part, at) => part !== asMade[at]);
}

function stateOf(context: Context, values: readonly Value[]): unknown[] {
  const parts = partsOf(...values);
  for (const part of parts)
    if (part.kind === 'function') for (const read of partsOf(...freeValuesOf(context, part))) parts.add(read);
  context.spend(parts.size >> 4);
  return [...parts].map((part) => (part.kind === 'table' ? part.cell.value : part));
}

/** What a function reads from outside itself. */
function freeValuesOf(context: Context, { node, scope }: UserFunction): readonly Value[] {
  const code = context.text.slice(node.start, node.start + node.length);
  context.spend(code.length >> 6);
  const own = [...node.d.params.flatMap(({ d }) => d.name?.d.value ?? []), ...namesBoundBy(code)];
  return valuesNamedIn(context, scope, [spanOf(node)], own)();
}
