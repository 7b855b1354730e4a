import { carriedState, unknown } from '../../domain/obstacles';
import { constant, NONE, textOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH, obstaclesOf, union, type Reach } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { combine, type Signal } from '../../domain/signal';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, signalOf } from '../../machine/dependence';
import { describe } from '../../machine/describe';
import type { Cell, Changes } from '../../machine/store';
import {
  entriesOf,
  ifBound,
  isImmutable,
  isPlain,
  isSet,
  itemsOf,
  mayBeNone,
  opaque,
  settled,
  tuple,
  undecidedCell,
  withBuffer,
  type Content,
  type Count,
  type Value,
  type Walk,
} from '../../machine/values';
import { movingOn } from '../../operations/loops/roaming';
import { rowsAhead, unpaired, walkOverValues } from '../../operations/loops/row-access';
import { namesAsValues } from '../../operations/tables/columns';
import { viewOf } from '../../operations/tables/sharing';
import { fewestIn } from '../../operations/trouble/edge-errors';
import type { Decision } from '../../operations/values/either';
import { SIDES } from '../../result';
import { itemNow } from '../builtins/iterators';
import { hasNoItems } from '../builtins/types';
import { recordItems } from '../evaluate/classes';
import { countsRows, foreignObject, spoilCells } from '../evaluate/unknown-code';
import { RowLoop } from '../row-loop/row-loop';
import { fork, GOES_ON, inSequence, undecided, type Outcome } from './branches';
import { dependingOn, isFlat, summary } from './joining';

/** A loop whose count is not known is run until nothing changes, or this many times. */
const MAX_PASSES = 6;

/** The items in any order, which is all that is known of a set. */
export function knownMembers(value: Value): readonly Value[] | undefined {
  return itemsOf(value) ?? knownItems(value);
}

/** The items that iterating over the value gives, where they are known. */
export function knownItems(value: Value): readonly Value[] | undefined {
  if (value.kind === 'table')
    return value.cell.value.form === 'frame' && !value.cell.value.timeline.isUnsure
      ? namesAsValues(value.cell.value)
      : undefined;
  if (value.kind === 'instance' || value.kind === 'class') return recordItems(value);
  if (isSet(value) && (itemsOf(value)?.length ?? 0) > 1) return undefined;
  if (value.kind === 'opaque') {
    const { meaning } = value.signal;
    return meaning?.kind === 'vector' ? meaning.numbers?.map(constant) : undefined;
  }
  return itemsOf(value) ?? entriesOf(value)?.map(([key]) => key) ?? textOf(value)?.split('').map(constant);
}

export function walkOf(context: Context, site: Site, value: Value): Walk | undefined {
  if (value.kind === 'native') {
    const { walk } = value;
    // Such an item, with its stamp, is that of the loop's own row.
    const item = (position: Count): Value =>
      walk && rowsAhead(context, walk.timeline, position) === 0
        ? walk.item(position)
        : unpaired(context, site, signalOf(value));
    return walk && { ...walk, item };
  }
  if (value.kind !== 'table' || value.cell.value.form === 'frame' || value.cell.value.timeline.isUnsure)
    return undefined;
  context.usesInputsAsTables = true;
  return walkOverValues(context, site, value);
}

/** Any one item of something that cannot be taken apart. */
export function anyItem(context: Context, site: Site, value: Value): Value {
  if (value.kind === 'table' && value.cell.value.form === 'frame' && !value.cell.value.timeline.isUnsure)
    return anyItem(context, site, context.interpreter.attribute(value, 'columns', site));
  if (isSet(value) && itemsOf(value))
    return foreignObject(
      context,
      unknown(site.span, 'The items of a set come in no fixed order.', 'Put sorted() round it.'),
      [value],
    );
  const isListed = (part: Value): boolean =>
    part.kind === 'list' ||
    part.kind === 'dict' ||
    (part.kind === 'native' && (part.items !== undefined || part.name === 'list'));
  const parts = [...partsOf(value)].filter(
    (part) => part.kind !== 'tuple' && part.kind !== 'choice' && !isListed(part),
  );
  if (
    isFlat(parts) &&
    !holdsCollections(value.kind === 'tuple' ? value.items : [value]) &&
    !countsRows(context, signalOf(value))
  ) {
    // The items of a list of numbers are numbers, and those of an array are its rows.
    const isOfNumbers = parts.every(
      (part) => isImmutable(part) || (part === value && part.kind === 'opaque' && part.dimensions === 1),
    );
    const item = {
      ...opaque(combine([signalOf(value)])),
      mayBeNone: parts.some(mayBeNone),
      dimensions: isOfNumbers && value.kind !== 'tuple' ? 0 : undefined,
    };
    return isOfNumbers ? item : parts.reduce<Value>((view, part) => viewOf(context, part, view), item);
  }
  return foreignObject(context, unknown(site.span, 'windowlint cannot follow what this loop goes through.'), [value]);
}

/** A new list of the same items, which is no one number. */
export function listOfItems(context: Context, site: Site, value: Value): Value {
  const item = anyItem(context, site, value);
  if (item.kind !== 'opaque' || item.dimensions !== 0 || !dependsOnRows(item.signal.reach)) return item;
  return withBuffer(context.store, { ...item, dimensions: 1, fewestRows: fewestIn(context, value) });
}

/** Whether an item of these collections is itself a list or a dict, which an edit could reach through the item. */
export function holdsCollections(collections: readonly Value[]): boolean {
  const contents = collections.flatMap((one) =>
    one.kind === 'list' || one.kind === 'dict' ? one.cell.value : one.kind === 'tuple' ? one : [],
  );
  return [...partsOf(...contents)].some(({ kind }) => kind === 'list' || kind === 'dict');
}

export function loopOver(context: Context, site: Site, iterable: Value, body: (item: Value) => Outcome): Outcome {
  const cell = undecidedCell(iterable);
  const chosen = cell?.value ?? iterable;
  if (chosen.kind === 'choice') {
    const from = ([first, ...others]: readonly Value[]): Outcome => {
      if (first === undefined) return GOES_ON;
      const isOnly = others.length === 0 && chosen.condition === NO_REACH;
      const run = (): Outcome => {
        if (cell) context.store.write(cell, first);
        const outcome = loopOver(context, site, settled(cell ? iterable : first), body);
        if (cell?.value === first) context.store.write(cell, chosen);
        return outcome;
      };
      return fork(context, isOnly || { site, reach: chosen.condition }, run, () => from(others));
    };
    return from(chosen.options);
  }
  if (hasNoItems(iterable)) context.raising.noteStop(site);
  const onItem = (item: Value): Outcome => body(itemNow(context, site, iterable, item));
  const items = knownItems(iterable);
  if (items) {
    const isLive = itemsOf(iterable) !== undefined;
    let [next, isLost] = [0, false];
    return repeat(context, () => {
      if (isLost) return undefined;
      // A list can change while it is gone through.
      const now = isLive ? itemsOf(iterable) : items;
      isLost = now === undefined;
      const item = now?.[next++];
      return isLost ? overAnyItems(context, site, iterable, onItem) : item && onItem(settled(item));
    });
  }
  const walk = context.loop ? undefined : walkOf(context, site, iterable);
  return walk ? new RowLoop(context, site, walk).run(onItem) : overAnyItems(context, site, iterable, onItem);
}

function overAnyItems(context: Context, site: Site, iterable: Value, onItem: (item: Value) => Outcome): Outcome {
  const item = anyItem(context, site, iterable);
  return repeatUntilSettled(
    context,
    site,
    () => undecided(site, signalOf(tuple([item])).reach),
    () => onItem(item),
  );
}

/** Runs iterations until there is none left. A `break` in the outcome says that the loop may have been left by one. */
export function repeat(context: Context, next: () => Outcome | undefined): Outcome {
  return inSequence(context, () => {
    context.spend();
    const outcome = next();
    return outcome?.continues ? { ...outcome, goesOn: true, continues: false } : outcome;
  });
}

export function repeatUntilSettled(
  context: Context,
  site: Site,
  condition: () => Decision,
  body: () => Outcome,
): Outcome {
  let last: Outcome = GOES_ON;
  const once = (): void => {
    const test = condition();
    // A pass is made only if no earlier one has left the loop.
    const reach = union(test.reach, last.condition?.reach ?? NO_REACH);
    const outcome = fork(context, reach === test.reach ? test : { site, reach }, body, () => GOES_ON);
    last = { ...outcome, goesOn: true, continues: false };
  };
  const spoiled = new Set<Cell<unknown>>();
  const since = context.store.tick();
  for (let pass = 1; ; pass++) {
    const { changes } = context.store.attempt(once);
    const moving: Changes = new Map(
      [...changes].filter(
        ([cell, value]) =>
          !spoiled.has(cell) &&
          (pass <= MAX_PASSES || cell.born < since) &&
          !areAlike(cell.value as Content, value as Content),
      ),
    );
    const before = new Map([...moving.keys()].map((cell) => [cell, cell.value as Content]));
    context.store.apply(changes);
    if (moving.size === 0) return last;
    if (pass >= MAX_PASSES) {
      const reason = 'windowlint cannot tell how often this loop repeats, and each time makes the window longer.';
      spoilCells(context, unknown(site.span, reason), moving);
      for (const cell of moving.keys()) spoiled.add(cell);
    } else if (pass > 1)
      for (const [cell, value] of moving)
        context.store.write(cell, widened(context, site, value as Content, before.get(cell)));
  }
}

/** Whether another pass over the body would make the same of both. */
function areAlike(a: Content, b: Content): boolean {
  const [first = [], second = []] = [a, b].map((content) =>
    content?.kind === 'rows' ? factsOfRows(content) : [...partsOf(content ?? NONE)].flatMap(factsOfPart),
  );
  return first.length === second.length && first.every((fact, at) => Object.is(fact, second[at]));
}

function factsOfPart(part: Value): unknown[] {
  if (isPlain(part)) return [describe(part)];
  if (part.kind === 'table') return factsOfRows(part.cell.value);
  if (part.kind === 'opaque') return [part.mayBeNone === true, ...factsOfSignal(part.signal)];
  if (part.kind === 'count') return [part.of, part.offset];
  if (part.kind === 'choice') return factsOfReach(part.condition);
  return [part.kind === 'function' ? part.node : part.kind === 'library' ? part.path : part.kind];
}

function factsOfRows({ timeline, columns }: Rows): unknown[] {
  return [
    timeline.spacing.maxGap,
    ...factsOfReach(timeline.existence),
    ...columns.flatMap(({ signal }) => factsOfSignal(signal)),
  ];
}

function factsOfSignal({ reach, gaps, meaning, range }: Signal): unknown[] {
  const spread = meaning?.kind === 'roaming' ? [meaning.first, meaning.last] : [];
  return [gaps.kind, meaning?.kind, ...spread, range?.negative === 'never', ...factsOfReach(reach)];
}

function factsOfReach(reach: Reach): unknown[] {
  const sides = SIDES.map((side) => reach[side]);
  return [
    reach.conditions.length,
    ...sides.flatMap(({ span, obstacles }) => [span, new Set(obstacles.map(({ kind }) => kind)).size]),
  ];
}

/** A counter or a list would otherwise take a new value on every pass. */
function widened(context: Context, site: Site, content: Content, before?: Content): Content {
  if (content?.kind === 'opaque' && before?.kind !== 'rows') return movingOn(context, ifBound(before), content);
  if (content?.kind === 'tuple')
    return { ...content, items: content.items.map((item) => widened(context, site, item) as Value) };
  if (content?.kind !== 'choice') return content;
  if (content.mayBeUnbound)
    return { ...content, options: content.options.map((option) => widened(context, site, option, before) as Value) };
  return isFlat([content]) ? summary(context, { site, reach: NO_REACH }, [content]) : content;
}

/** Runs a function that pandas calls once for each row or window. Whatever it writes outside itself is carried state. */
export function repeatedly(context: Context, site: Site, action: () => Value): Value {
  const { result, changes } = context.repeating(undefined, () => context.store.attempt(action));
  if (changes.size === 0) return result;

  const stored = [...changes.values()]
    .map((content) => content as Content)
    .map((content) => (content?.kind === 'rows' ? context.table(content) : content));
  const held = signalOf(tuple([result, ...stored.filter((value) => value !== undefined)])).reach;
  const reason = 'The function keeps a value from one call to the next, and each run starts that value afresh.';
  const obstacle = carriedState(site.span, reason);
  const reach = context.extend(
    held,
    { history: obstacle, future: 0 },
    { span: site.span, label: 'The function', effect: 'keeps a value from one call to the next' },
  );
  spoilCells(
    context,
    unknown(site.span, 'windowlint cannot follow what the function leaves behind after the last row.'),
    changes,
  );
  // One report on unknown code is enough.
  const isUnknown = obstaclesOf(held).some(({ kind }) => kind === 'unknown');
  return dependingOn(context, isUnknown ? held : reach, result);
}
