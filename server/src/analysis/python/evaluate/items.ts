// `value[key]`, read, written and deleted.
import { constant, NONE, numberOf, textOf } from '../../domain/plain';
import { dependsOnRows } from '../../domain/reach';
import { type Rows } from '../../domain/rows';
import { combine } from '../../domain/signal';
import { isTest } from '../../domain/term';
import { NotUnderstood, type Site } from '../../machine/call';
import { asValue, type Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { LimitReached } from '../../machine/limits';
import { isOfManyRows } from '../../machine/raising';
import { itemsOf, sliceOf, tuple, type Value } from '../../machine/values';
import { rowwise } from '../../operations/pairing/alignment';
import { writeItem } from '../../operations/tables/editing';
import { readItem } from '../../operations/tables/subscripts';
import { noteDoubt, noteSubscript } from '../../operations/trouble/failures';
import { refuse, SETTING } from '../../operations/trouble/unknown';
import { anyOf, blur, entryOf, noteLookUp, setEntry } from '../builtins/collections';
import { forEachChoice, overChoices, overOptions } from '../control/branches';
import { anyItem } from '../control/loops';
import { noteSeed, noteTaken } from '../row-loop/starts';
import { memberOf, recordItems } from './classes';
import { readUpToCap } from './length-shares';
import { isNumeric } from './libraries';
import { itemOfOpaque, refuseDataInSetting, writeOpaque } from './opaques';
import { sequenceLike } from './operators';
import { orUnknownPart, spoil, storeOutside, withDoubtsOf } from './unknown-code';
import { noteChance } from './varying';

export function getItem(context: Context, site: Site, owner: Value, key: Value): Value {
  const picked = overChoices(context, site, [owner, key], (operands) => getItem(context, site, ...operands));
  if (picked) return picked;
  const getter = owner.kind === 'instance' ? memberOf(context, site, owner, '__getitem__') : undefined;
  if (getter) return context.interpreter.call(getter, [key], { span: site.span });
  if (key.kind === 'slice' && [key.start, key.stop].some((bound) => bound?.kind === 'choice')) {
    const bound = key.start?.kind === 'choice' ? 'start' : 'stop';
    return overOptions(context, site, key[bound] ?? NONE, (option) =>
      getItem(context, site, owner, { ...key, [bound]: option }),
    );
  }
  const capped = readUpToCap(context, site, owner, key, (fixed) => getItem(context, site, owner, fixed));
  if (capped) return capped;
  noteSubscript(context, site, owner, key);
  if (key.kind === 'opaque' && owner.kind === 'dict' && dependsOnRows(key.signal.reach) && !isTest(key.signal))
    context.raising.note({ error: 'KeyError', site, reach: key.signal.reach, isWide: isOfManyRows(key.signal.reach) });
  if (key.kind === 'opaque' && owner.kind !== 'table' && owner.kind !== 'native') noteDoubt(context, site, [key]);
  if (key.kind !== 'slice' && ['list', 'tuple', 'dict'].includes(owner.kind) && key.kind !== 'table') {
    noteLookUp(context, site, owner, key);
    noteChance(context, site, key);
  }
  if (owner.kind === 'opaque' && Math.abs((numberOf(key) ?? 0) + 0.5) > 1)
    noteDoubt(context, site, [owner], 'IndexError');
  const item = orUnknownPart(context, site, [owner, key], () => {
    switch (owner.kind) {
      case 'table':
        context.usesInputsAsTables = true;
        return withDoubtsOf(context, [key], asValue(context, readItem(context, site, owner, key, 'plain')));
      case 'native':
        return (
          owner.item?.(key, site) ?? refuse(site, `windowlint cannot follow […] on the result of ${owner.name}().`)
        );
      case 'dict':
        return entryOf(context, site, owner, key) ?? missing(context, site, 'The dict is not known to have this key.');
      case 'opaque':
        return key.kind === 'table' ? rowwise(context, site, [owner, key], combine) : itemOfOpaque(context, owner, key);
      case 'library':
        if (owner.path === 'sys.modules') return loadedModule(context, textOf(key) ?? '');
        if (/^(?:numpy\.s_|pandas\.IndexSlice)$/.test(owner.path)) return key;
        return tablesIn([key]).length === 0 && !isNumeric(owner.path) && !(owner.unread && context.hasLeaked)
          ? { ...SETTING, signal: combine([SETTING.signal, signalOf(key)]) }
          : refuse(site, `windowlint cannot follow ${owner.path}[…].`);
      default:
        return itemOfSequence(context, site, owner, key);
    }
  });
  noteTaken(indexedRows(owner), key, item);
  return item;
}

/** Those of a table, or of its `loc` or `iloc`. */
function indexedRows(owner: Value): Rows | undefined {
  return rowsOf(owner.kind === 'native' ? owner.source : owner);
}

function loadedModule({ modules }: Context, name: string): Value {
  const module = modules.loaded.get(name);
  if (module?.members) return module;
  modules.relyOnAll();
  throw new LimitReached('The script gets at its variables through sys.modules.');
}

const NO_ITEM = 'The list is not known to have this item.';

function missing(context: Context, site: Site, reason: string): never {
  context.raising.fail(site);
  return refuse(site, reason);
}

/** One such may stand for several. */
function isColumnName(item: Value): boolean {
  return item.kind === 'opaque' && item.column !== undefined;
}

function itemOfSequence(context: Context, site: Site, owner: Value, key: Value): Value {
  const text = textOf(owner);
  const items: readonly Value[] | undefined =
    text?.split('').map(constant) ??
    (owner.kind === 'instance' || owner.kind === 'class' ? recordItems(owner) : itemsOf(owner));
  if (items === undefined)
    return owner.kind === 'list'
      ? anyOf(context, site, [anyItem(context, site, owner)], key)
      : refuse(site, 'windowlint cannot follow what is in these square brackets.');
  if (key.kind !== 'slice') {
    const position = numberOf(key);
    return position === undefined
      ? anyOf(context, site, items, key)
      : (items.at(position) ?? (items.some(isColumnName) ? refuse(site, NO_ITEM) : missing(context, site, NO_ITEM)));
  }
  const part = sliceOf(items, key);
  if (part === undefined) return anyItem(context, site, tuple([owner, key]));
  return text === undefined ? sequenceLike(context, owner, part) : constant(part.map(textOf).join(''));
}

export function setItem(context: Context, site: Site, owner: Value, key: Value, value: Value): void {
  const again = ([own, at, given = value]: readonly [Value, Value, ...Value[]]): void =>
    setItem(context, site, own, at, given);
  const isStored = owner.kind !== 'table' && owner.kind !== 'native';
  if (forEachChoice(context, site, isStored ? [owner, key] : [owner, key, value], again)) return;
  const before = indexedRows(owner);
  try {
    if (owner.kind === 'table') writeItem(context, site, owner, key, value, 'plain');
    else if (owner.kind === 'native' && owner.setItem) owner.setItem(key, value, site);
    else if (owner.kind === 'dict') setEntry(context, site, owner, key, value);
    else if (owner.kind === 'list') {
      const [items, position] = [itemsOf(owner), numberOf(key)];
      if (position !== undefined && items?.at(position))
        context.store.write(owner.cell, tuple(items.with(position, value)));
      else if (position !== undefined && items && !items.some(isColumnName)) missing(context, site, NO_ITEM);
      else blur(context, site, owner, [key, value]);
    } else if (owner.kind === 'opaque') {
      if (key.kind !== 'tuple') refuseDataInSetting(context, owner, [key, value]);
      writeOpaque(context, site, owner, [key, value], textOf(key));
    } else if (owner.kind === 'library') storeOutside(context, owner, value);
    else refuse(site, 'windowlint cannot follow this assignment.');
    const [after, row] = [indexedRows(owner), key.kind === 'tuple' ? key.items[0] : key];
    if (before && after && row?.kind !== 'table' && textOf(row) === undefined) noteSeed(before, after, value);
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    spoil(context, error.obstacle, [owner], [key, value]);
  }
}
