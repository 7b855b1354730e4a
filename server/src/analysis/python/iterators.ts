// A generator, a zip and their like stand for the list of their items, which is right only once, and only if nothing has changed.
import type { Site } from '../call';
import type { Context } from '../context';
import { partsOf } from '../domain/dependence';
import { unknown } from '../domain/obstacles';
import type { Cell } from '../domain/store';
import { FALSE, TRUE, type Value } from '../domain/values';
import { unknownResult } from '../models/unknown';

export interface Iterator {
  readonly isTaken: Cell<Value>;
  /** What its code reads, which Python does not run until the items are asked for. */
  readonly reads: () => readonly Value[];
  readonly asMade: readonly unknown[];
}

export function asIterator(context: Context, value: Value, reads: Iterator['reads'] = () => []): Value {
  const made = { ...value };
  context.iterators.set(made, { isTaken: context.store.cell<Value>(FALSE), reads, asMade: stateOf(reads()) });
  return made;
}

/** A value that is read from a variable or a container. An iterator is handed on, and what stays behind is spent. */
export function taken(context: Context, site: Site, value: Value): Value {
  if (value.kind === 'choice' && value.options.some((option) => context.iterators.has(option)))
    return { ...value, options: value.options.map((option) => taken(context, site, option)) };
  const iterator = context.iterators.get(value);
  if (iterator === undefined) return value;
  const { isTaken, reads, asMade } = iterator;
  const refused = (reason: string): Value =>
    unknownResult(context, unknown(site.span, reason, 'Make a list of it where it is created.'), [value, ...reads()]);
  if (isTaken.value !== FALSE)
    return refused('This iterator may have been used already, and gives each item only once.');
  const state = stateOf(reads());
  if (state.length !== asMade.length || state.some((part, at) => part !== asMade[at]))
    return refused('This generator runs only now, and what it reads has changed since it was created.');
  context.store.write(isTaken, TRUE);
  return asIterator(context, value, reads);
}

/** The values of the names in some code. */
export function valuesNamedIn(code: string, lookUp: (name: string) => Value | undefined): Iterator['reads'] {
  const names = [...new Set(code.match(/(?<![\w.])[a-z_]\w*/gi))];
  return () => names.flatMap((name) => lookUp(name) ?? []);
}

function stateOf(values: readonly Value[]): unknown[] {
  return [...partsOf(...values)].map((part) => (part.kind === 'table' ? part.cell.value : part));
}
