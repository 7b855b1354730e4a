// `value[key]`, read, written and deleted.
import { DATA_GAPS } from '../../domain/gaps';
import { unknown } from '../../domain/obstacles';
import { constant, NONE, numberOf, textOf } from '../../domain/plain';
import { columnsNamed, readColumn } from '../../domain/rows';
import { combine } from '../../domain/signal';
import { isMask } from '../../domain/term';
import { NotUnderstood, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, signalOf, tablesIn } from '../../machine/dependence';
import { isSlice, itemsOf, opaque, sliceOf, tuple, type Opaque, type Value } from '../../machine/values';
import { rowwise } from '../../operations/alignment';
import { vector } from '../../operations/arrays';
import { asViewOf, memoryOf, writeInto } from '../../operations/chunk-views';
import { writeItem } from '../../operations/editing';
import { noteDoubt, noteSubscript } from '../../operations/failures';
import { readItem } from '../../operations/subscripts';
import { orUnknown, refuse, SETTING, unknownResult } from '../../operations/unknown';
import { anyOf, blur, entryOf, setEntry } from '../builtins/collections';
import { overChoices, overOptions } from '../control/branches';
import { anyItem } from '../control/loops';
import { memberOf, recordItems } from './classes';
import { sequenceLike } from './operators';
import { spoil } from './unknown-code';

export function getItem(context: Context, site: Site, owner: Value, key: Value): Value {
  const picked = overChoices(context, site, [owner, key], (operands) => getItem(context, site, ...operands));
  if (picked) return picked;
  if (key.kind === 'slice' && [key.start, key.stop].some((bound) => bound?.kind === 'choice')) {
    const bound = key.start?.kind === 'choice' ? 'start' : 'stop';
    return overOptions(context, site, key[bound] ?? NONE, (option) =>
      getItem(context, site, owner, { ...key, [bound]: option }),
    );
  }
  noteSubscript(context, site, owner, key);
  if (key.kind === 'opaque' && owner.kind !== 'table' && owner.kind !== 'native') noteDoubt(context, site, [key]);
  if (owner.kind === 'opaque' && Math.abs((numberOf(key) ?? 0) + 0.5) > 1)
    noteDoubt(context, site, [owner], 'IndexError');
  return orUnknown(context, [owner, key], () => {
    switch (owner.kind) {
      case 'table':
        context.usesInputsAsTables = true;
        return readItem(context, site, owner, key, 'plain');
      case 'native':
        return owner.item?.(key, site) ?? refuse(site, `This subscript of ${owner.name} is not modelled.`);
      case 'dict':
        return entryOf(context, site, owner, key) ?? refuse(site, 'The dict is not known to have this key.');
      case 'opaque':
        return key.kind === 'table'
          ? rowwise(context, site, [owner, key], combine)
          : viewIfSliced(context, owner, key, itemOfOpaque(owner, key));
      case 'library':
        return tablesIn([key]).length === 0
          ? opaque(combine([SETTING.signal, signalOf(key)]))
          : refuse(site, `A subscript of ${owner.path} is not modelled.`);
      default:
        return itemOfSequence(context, site, owner, key);
    }
  });
}

function itemOfSequence(context: Context, site: Site, owner: Value, key: Value): Value {
  const own = owner.kind === 'instance' ? memberOf(context, site, owner, '__getitem__') : undefined;
  if (own) return context.interpreter.call(own, [key], site);
  const text = textOf(owner);
  const items: readonly Value[] | undefined =
    text?.split('').map(constant) ??
    (owner.kind === 'instance' || owner.kind === 'class' ? recordItems(owner) : itemsOf(owner));
  if (items === undefined)
    return owner.kind === 'list'
      ? anyOf(context, site, [anyItem(context, site, owner)], key)
      : refuse(site, 'This subscript is not modelled.');
  if (key.kind !== 'slice') {
    const position = numberOf(key);
    return position === undefined
      ? anyOf(context, site, items, key)
      : (items.at(position) ?? refuse(site, 'The list is not known to have this item.'));
  }
  const part = sliceOf(items, key);
  if (part === undefined) return anyItem(context, site, tuple([owner, key]));
  return text === undefined ? sequenceLike(context, owner, part) : constant(part.map(textOf).join(''));
}

function viewIfSliced(context: Context, owner: Opaque, key: Value, item: Value): Value {
  const isColumn = owner.memory !== undefined && owner.fields !== undefined && textOf(key) !== undefined;
  return (isSlice(key) || isColumn) && item.kind === 'opaque' && item !== owner ? asViewOf(context, owner, item) : item;
}

function itemOfOpaque(owner: Opaque, key: Value): Value {
  const { meaning } = owner.signal;
  const [name, position] = [textOf(key), numberOf(key)];
  if (meaning?.kind === 'vector') {
    const number = position === undefined ? undefined : meaning.numbers?.at(position);
    if (number !== undefined) return constant(number);
    const picked = key.kind === 'slice' && meaning.numbers ? sliceOf(meaning.numbers, key) : undefined;
    if (picked) return vector(picked.length, (at) => picked[at] ?? NaN);
    if (key.kind === 'slice' && !key.start && !key.stop && numberOf(key.step) === -1) return owner;
  }
  const field = owner.fields && (name === undefined ? undefined : readColumn(owner.fields, name));
  const byPosition = position !== undefined && owner.stamp ? owner.fields?.at(position)?.signal : undefined;
  const signal = field ?? byPosition;
  const picked = combine([owner.signal, signalOf(tuple([key]))]);
  // A mask may leave a window's chunk with no rows, and most statistics of none are NaN.
  const isMasked = [...partsOf(key)].some((part) => part.kind === 'opaque' && isMask(part.signal));
  return {
    ...opaque(signal ?? (isMasked ? combine([picked], { gaps: DATA_GAPS }) : picked)),
    holds: owner.holds,
    mayBeNone: owner.mayBeNone,
  };
}

/** Returns what the owner has become, if it is an opaque value, which has no cell of its own to change. */
export function setItem(context: Context, site: Site, owner: Value, key: Value, value: Value): Value | undefined {
  const again = ([own, at, given = value]: readonly [Value, Value, ...Value[]]): Value =>
    setItem(context, site, own, at, given) ?? NONE;
  const isStored = owner.kind !== 'table' && owner.kind !== 'native';
  if (overChoices(context, site, isStored ? [owner, key] : [owner, key, value], again)) return undefined;
  try {
    if (owner.kind === 'table') writeItem(context, site, owner, key, value, 'plain');
    else if (owner.kind === 'native' && owner.setItem) owner.setItem(key, value, site);
    else if (owner.kind === 'instance')
      context.interpreter.call(context.interpreter.attribute(owner, '__setitem__', site), [key, value], site);
    else if (owner.kind === 'dict') setEntry(context, site, owner, key, value);
    else if (owner.kind === 'list') {
      const [items, position] = [itemsOf(owner), numberOf(key)];
      if (position !== undefined && items?.at(position))
        context.store.write(owner.cell, tuple(items.with(position, value)));
      else blur(context, site, owner, [key, value]);
    } else if (owner.kind === 'opaque')
      return changedOpaque(context, site, owner, [key, value], textOf(key) ?? newColumnIn(owner, key));
    else if (owner.kind !== 'library') refuse(site, 'This assignment is not modelled.');
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    spoil(context, error.obstacle, [owner], [key, value]);
  }
  return undefined;
}

/** The `'flag'` of `rows.loc[mask, 'flag']`, if the rows have no such column yet. */
function newColumnIn({ memory, fields }: Opaque, key: Value): string | undefined {
  const name = memory && key.kind === 'tuple' ? textOf(key.items[1]) : undefined;
  return name !== undefined && fields && columnsNamed(fields, name).length === 0 ? name : undefined;
}

/** Returns what it has become, unless it has a place of its own to keep that in. */
export function changedOpaque(
  context: Context,
  site: Site,
  owner: Opaque,
  added: readonly Value[],
  field?: string,
): Value | undefined {
  const obstacle = unknown(site.span, 'What is stored in this object is not modelled.');
  const { itemOf, onEdit, holds } = owner;
  spoil(context, obstacle, holds ?? [], added);
  // A new column or index of a slice is not written into the old memory.
  if (itemOf && !(owner.memory && field !== undefined)) spoil(context, obstacle, [itemOf], added);
  onEdit?.(field, signalOf(tuple(added)));
  const changed =
    tablesIn(added).length === 0
      ? { ...opaque(combine([owner.signal, signalOf(tuple(added))])), onEdit, holds }
      : unknownResult(context, obstacle, [owner, ...added]);
  if (owner.box) {
    context.store.write(owner.box, changed);
    return undefined;
  }
  const memory = memoryOf(context, owner);
  if (memory) writeInto(context, memory, changed);
  return changed.kind === 'opaque' ? { ...changed, memory, itemOf } : changed;
}
