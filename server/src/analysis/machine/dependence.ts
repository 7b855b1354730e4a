import { freeNamesIn } from '../../syntax/names';
import { numberOf, type Constant } from '../domain/plain';
import { NO_REACH } from '../domain/reach';
import { existenceFor, wholeSignal, type Rows } from '../domain/rows';
import { BLANK, combine, CONSTANT, gapless, uniform, type Signal } from '../domain/signal';
import { isPlain, isWritten, itemsOf, writtenIn, type Table, type Value } from './values';

/** The value as one signal: all that anything computed from it alone can depend on. */
export function signalOf(value: Value): Signal {
  if (value.kind === 'opaque' && value.buffer && isWritten(value.buffer))
    return combine([value.signal, writtenIn(value.buffer)]);
  if (value.kind === 'opaque' || value.kind === 'count') return value.signal;
  if (value.kind === 'table') return standingAlone(value.cell.value);
  if (value.kind === 'constant' && isBlank(value)) return BLANK;
  if (isPlain(value)) return uniform(value);

  const items = itemsOf(value);
  const numbers = items?.map(numberOf).filter((number) => number !== undefined);
  if (items && numbers?.length === items.length && !numbers.some(Number.isNaN)) {
    return gapless(NO_REACH, { meaning: { kind: 'vector', length: items.length, numbers } });
  }
  return combine([...partsOf(value)].map(signalOfPart));
}

/** The text `'nan'` is one `float()` away from a blank. */
function isBlank({ value }: Constant): boolean {
  return typeof value === 'string' ? /^nan$/i.test(value) : value === null || Number.isNaN(value);
}

function signalOfPart(part: Value): Signal {
  if (part.kind === 'table') return wholeSignal(part.cell.value).needing(part.cell.value.timeline.existence);
  if (part.kind === 'choice') return gapless(part.condition);
  return part.kind === 'opaque' || part.kind === 'count' || part.kind === 'constant' ? signalOf(part) : CONSTANT;
}

export function tablesIn(values: readonly Value[]): Table[] {
  return [...partsOf(...values)].filter((part) => part.kind === 'table');
}

export function rowsOf(value: Value | undefined): Rows | undefined {
  return value?.kind === 'table' ? value.cell.value : undefined;
}

/** The values and all that they hold, however deep. */
export function partsOf(...values: readonly Value[]): Set<Value> {
  const parts = new Set(values);
  for (const part of parts) for (const child of childrenOf(part)) if (child) parts.add(child);
  return parts;
}

/** The same, with all that the functions among them read from outside themselves. */
export function reachedFrom(values: readonly Value[]): Set<Value> {
  const parts = new Set(values);
  for (const part of parts) {
    const members =
      part.kind === 'class'
        ? [...part.members.values(), ...part.ancestors]
        : part.kind === 'library'
          ? (part.members?.values() ?? [])
          : [];
    const read =
      part.kind === 'function' ? [...part.defaults, ...part.scope.valuesOf(freeNamesIn(part.node))] : members;
    for (const child of [...childrenOf(part), ...read, part.kind === 'instance' ? part.of : undefined])
      if (child) parts.add(child);
  }
  return parts;
}

function childrenOf(value: Value): readonly (Value | undefined)[] {
  switch (value.kind) {
    case 'tuple':
      return value.items;
    case 'list':
    case 'dict':
      return [value.cell.value];
    case 'opaque':
      return value.holds ?? [];
    case 'slice':
      return [value.start, value.stop, value.step];
    case 'choice':
      return value.options;
    case 'native':
      return [value.source];
    case 'instance':
      return value.members.values();
    case 'function':
      return [value.self, ...value.members.values()];
    default:
      return [];
  }
}

/** A column that leaves its table takes with it what the rows need in order to exist. */
function standingAlone(rows: Rows): Signal {
  const signal = wholeSignal(rows);
  return signal.needing(existenceFor(rows.timeline, signal));
}
