import { dataDependent, DECLARE, unknown } from '../../domain/obstacles';
import { NO_REACH } from '../../domain/reach';
import { combine } from '../../domain/signal';
import { namesAsValues } from '../../library/pandas/columns';
import { walkOverValues } from '../../library/pandas/row-access';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf, tablesIn } from '../../machine/dependence';
import type { Changes } from '../../machine/store';
import {
  constant,
  entriesOf,
  isPlain,
  itemsOf,
  opaque,
  settled,
  textOf,
  tuple,
  type Content,
  type Value,
  type Walk,
} from '../../machine/values';
import type { Decision } from '../../operations/either';
import { unknownResult } from '../../operations/unknown';
import { SIDES } from '../../result';
import { itemNow } from '../builtins/iterators';
import { recordItems } from '../evaluate/classes';
import { spoilCells } from '../evaluate/side-effects';
import { RowLoop } from '../row-loop/row-loop';
import { fork, GOES_ON, inSequence, undecided, type Outcome } from './branches';
import { dependingOn } from './joining';

/** A loop whose count is not known is run until nothing changes, or this many times. */
const MAX_PASSES = 6;

/** The items that iterating over the value gives, where they are known. */
export function knownItems(value: Value): readonly Value[] | undefined {
  if (value.kind === 'table')
    return value.cell.value.form === 'frame' && value.cell.value.timeline.spacing !== 'unsure'
      ? namesAsValues(value.cell.value)
      : undefined;
  if (value.kind === 'instance' || value.kind === 'class') return recordItems(value);
  if (value.kind === 'opaque') {
    const { meaning } = value.signal;
    return meaning?.kind === 'vector' ? meaning.numbers?.map(constant) : undefined;
  }
  return itemsOf(value) ?? entriesOf(value)?.map(([key]) => key) ?? textOf(value)?.split('').map(constant);
}

export function walkOf(context: Context, site: Site, value: Value): Walk | undefined {
  if (value.kind === 'native') return value.walk;
  if (value.kind !== 'table' || value.cell.value.timeline.spacing === 'unsure') return undefined;
  context.usesInputsAsTables = true;
  return walkOverValues(context, site, value);
}

/** Any one item of something that cannot be taken apart. */
export function anyItem(context: Context, site: Site, value: Value): Value {
  const holdsTables = tablesIn([value]).length > 0;
  return holdsTables
    ? unknownResult(context, unknown(site.span, 'What this loop goes through is not modelled.'), [value])
    : opaque(combine([signalOf(value)]));
}

export function loopOver(context: Context, site: Site, iterable: Value, body: (item: Value) => Outcome): Outcome {
  if (iterable.kind === 'choice') {
    const [first = iterable, ...others] = iterable.options;
    const rest = (): Outcome =>
      others.length > 0 ? loopOver(context, site, { ...iterable, options: others }, body) : GOES_ON;
    const isOnly = others.length === 0 && iterable.condition === NO_REACH;
    return fork(
      context,
      isOnly || { site, reach: iterable.condition },
      () => loopOver(context, site, settled(first), body),
      rest,
    );
  }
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
    const outcome = fork(context, condition(), body, () => GOES_ON);
    last = { ...outcome, goesOn: true, continues: false, breaks: false };
  };
  for (let pass = 1; ; pass++) {
    const { changes } = context.store.attempt(once);
    const moving: Changes = new Map(
      [...changes].filter(([cell, value]) => fingerprint(cell.value as Content) !== fingerprint(value as Content)),
    );
    context.store.apply(changes);
    if (moving.size === 0) return last;
    if (pass < MAX_PASSES) {
      for (const [cell, value] of moving) if (pass > 1) context.store.write(cell, widened(value as Content));
      continue;
    }
    spoilCells(
      context,
      unknown(site.span, 'How many times this loop runs cannot be worked out, and each time changes the reach.'),
      moving,
    );
    once();
    return last;
  }
}

function fingerprint(content: Content): string {
  if (content === undefined) return '';
  const rows = content.kind === 'rows' ? [content] : tablesIn([content]).map(({ cell }) => cell.value);
  const { reach, gaps } =
    content.kind === 'rows' ? combine(content.columns.map(({ signal }) => signal)) : signalOf(content);
  const sides = [reach, ...rows.map(({ timeline }) => timeline.existence)].flatMap((one) =>
    SIDES.map((side) => `${one[side].span} ${new Set(one[side].obstacles.map(({ kind }) => kind)).size}`),
  );
  const shape =
    content.kind === 'choice' ? content.options.length : content.kind === 'tuple' ? content.items.length : '';
  return `${content.kind} ${shape} ${gaps.kind} ${sides.join()} ${rows.map(({ timeline }) => timeline.maxGap).join()}`;
}

/** A counter would otherwise take a new value on every pass. */
function widened(content: Content): Content {
  return content?.kind === 'choice' && content.options.every(isPlain) ? opaque(signalOf(content)) : content;
}

/** Runs a function that pandas calls once for each row or window. Whatever it writes outside itself is carried state. */
export function repeatedly(context: Context, site: Site, action: () => Value): Value {
  const { result, changes } = context.repeating(undefined, () => context.store.attempt(action));
  if (changes.size === 0) return result;

  const stored = [...changes.values()]
    .map((content) => content as Content)
    .map((content) => (content?.kind === 'rows' ? context.table(content) : content));
  const held = signalOf(tuple([result, ...stored.filter((value) => value !== undefined)])).reach;
  const reason = 'The function keeps state from one call to the next, and the data decides how long it remembers.';
  const obstacle = dataDependent(site.span, reason, `If you know the longest that it can, ${DECLARE}.`);
  const reach = context.extend(
    held,
    { history: obstacle, future: 0 },
    { span: site.span, label: 'The function', effect: 'keeps state' },
  );
  spoilCells(
    context,
    unknown(site.span, 'What the function leaves behind after the last row is not modelled.'),
    changes,
  );
  return dependingOn(context, reach, result);
}
