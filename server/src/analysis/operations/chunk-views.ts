// A slice of an array shares its memory. Its items are not told apart, so what is written through one shows in all.
import { dependsOnRows } from '../domain/reach';
import { combine, CONSTANT } from '../domain/signal';
import type { Context } from '../machine/context';
import { signalOf } from '../machine/dependence';
import { opaque, type Memory, type Opaque, type Value } from '../machine/values';

const UNWRITTEN = opaque(CONSTANT);

export function newMemory({ store }: Context): Memory {
  return { cell: store.cell<Value>(UNWRITTEN), seen: UNWRITTEN };
}

/** Call it on what the script has shown to be an array, by slicing it or writing into it. */
export function memoryOf(context: Context, array: Opaque): Memory | undefined {
  if (array.box) return { cell: array.box, seen: array.box.value };
  // One value stands for many that do not depend on rows, and for every row of a table.
  if (dependsOnRows(array.signal.reach) && !array.stamp) array.memory ??= newMemory(context);
  return array.memory;
}

export function asViewOf(context: Context, array: Opaque, part: Opaque): Opaque {
  return { ...part, memory: memoryOf(context, array), itemOf: array.itemOf };
}

export function copyOf(context: Context, array: Opaque): Opaque {
  return array.memory || array.itemOf ? { ...array, memory: newMemory(context), itemOf: undefined } : { ...array };
}

export function writeInto({ store }: Context, { cell }: Memory, written: Value): void {
  store.write(cell, written.kind === 'opaque' ? opaque(combine([signalOf(cell.value), written.signal])) : written);
}
