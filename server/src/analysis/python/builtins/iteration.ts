// The builtins that make things to loop over.
import { constant, NONE, numberOf } from '../../domain/plain';
import { rowsTrimmed } from '../../domain/timeline';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Call } from '../../machine/call';
import { tablesIn } from '../../machine/dependence';
import { tuple, type Native, type Value, type Walk } from '../../machine/values';
import { noteUnfollowed } from '../../operations/trouble/failures';
import { asNumber } from '../../operations/values/conversions';
import { GOES_ON } from '../control/branches';
import { anyItem, holdsCollections, knownItems, knownMembers, loopOver, walkOf, listOfItems } from '../control/loops';
import { append, sortedItems } from './collections';
import { lazily, readThrough } from './iterators';
import { hasNoItems } from './types';

function walker(call: Call, walk: Walk): Native {
  return { kind: 'native', name: call.name, source: tuple(call.args), walk };
}

/** Items that Python takes from its sources one at a time, as they are then. */
export function listing(
  call: Call,
  sources: readonly Value[],
  make: (lists: (readonly Value[])[]) => Value[],
): Native | undefined {
  let made: { lists: (readonly Value[] | undefined)[]; items: Value[] | undefined } | undefined;
  const items = (): Value[] | undefined => {
    const lists = sources.map((source, at) =>
      source.kind === 'constant' && made ? made.lists[at] : knownItems(source),
    );
    if (made?.lists.every((list, at) => list === lists[at])) return made.items;
    call.context.spend((lists[0]?.length ?? 0) >> 5);
    made = { lists, items: lists.every((list) => list !== undefined) ? make(lists) : undefined };
    return made.items;
  };
  return items() && { kind: 'native', name: call.name, source: tuple(sources), items };
}

const range: FunctionModel = (call) => {
  const { args } = call.rest();
  const [start = NONE, stop = NONE, stride = constant(1)] = args.length === 1 ? [constant(0), ...args] : args;
  const [from, to, by] = [start, stop, stride].map(numberOf);
  const counted = (first: number, end: number, step: number, itemAt: (position: number) => Value): Value => {
    const length = Math.max(0, Math.ceil((end - first) / step)) || 0;
    call.context.allow(length);
    return { ...call.context.list(Array.from({ length }, (_, at) => itemAt(first + at * step))), standsFor: 'range' };
  };
  if (from !== undefined && to !== undefined && by) return counted(from, to, by, constant);
  if (start.kind === 'count' && stop.kind === 'count' && start.of === 'position' && stop.of === 'position' && by) {
    return counted(start.offset, stop.offset, by, (offset) => ({ ...start, offset }));
  }
  if (
    from !== undefined &&
    from >= 0 &&
    by === 1 &&
    stop.kind === 'count' &&
    stop.of === 'length' &&
    stop.offset <= 0
  ) {
    return walker(call, {
      timeline: stop.timeline,
      bounds: { front: from, back: -stop.offset },
      item: (position) => position,
    });
  }
  if (args.some((bound) => bound.kind === 'count' && bound.of === 'length'))
    return call.refuse(
      'windowlint cannot follow this range over the rows.',
      'Go through every row in order, or say how far it looks back and ahead, in a comment such as `# windowlint: history=2h future=0`.',
    );
  return anyItem(call.context, call.site, tuple(args));
};

const zip: FunctionModel = (call) => {
  const isStrict = call.flag('strict') === true;
  const { args } = call.rest();
  const listed = listing(call, args, (lists) => {
    const length = Math.min(...lists.map((items) => items.length), lists[0]?.length ?? 0);
    return Array.from({ length }, (_, at) => tuple(lists.map((items) => items[at] ?? NONE)));
  });
  if (listed) return listed;
  const walks = args.map((value) => walkOf(call.context, call.site, value)).filter((walk) => walk !== undefined);
  const cut = ({ timeline }: Walk): number => rowsTrimmed(timeline);
  const [shortest] = walks.toSorted((a, b) => cut(b) - cut(a));
  const arePaired =
    walks.length === args.length &&
    walks.every(({ timeline, bounds }) => timeline.id === shortest?.timeline.id && !bounds?.front && !bounds?.back);
  if (isStrict && !(arePaired && new Set(walks.map(cut)).size === 1)) noteUnfollowed(call, args);
  if (shortest === undefined || !arePaired)
    return anyItem(
      call.context,
      call.site,
      tuple(args.map((arg) => (arg.kind === 'opaque' ? anyItem(call.context, call.site, arg) : arg))),
    );
  return walker(call, {
    timeline: shortest.timeline,
    item: (position) => tuple(walks.map(({ item }) => item(position))),
  });
};

const enumerate: FunctionModel = (call) => {
  const values = call.required('iterable');
  const start = call.integer('start') ?? 0;
  const listed = listing(call, [values], ([items = []]) =>
    items.map((item, at) => tuple([constant(start + at), item])),
  );
  if (listed) return listed;
  const walk = walkOf(call.context, call.site, values);
  if (walk === undefined) return anyItem(call.context, call.site, values);
  return walker(call, {
    ...walk,
    item: (position) => tuple([{ ...position, offset: start - (walk.bounds?.front ?? 0) }, walk.item(position)]),
  });
};

const map: FunctionModel = (call) => {
  const { context, site } = call;
  const [action = NONE, ...sources] = call.rest().args;
  const zipped = context.interpreter.call({ kind: 'library', path: 'builtins.zip' }, sources, site);
  return lazily(
    context,
    site,
    () => [action, ...sources, ...readThrough(sources)()],
    () => {
      const results = context.list([]);
      loopOver(context, site, zipped, (item) => {
        const args = item.kind === 'tuple' ? item.items : sources.map(() => item);
        append(context, site, results, context.interpreter.call(action, args, { span: site.span }));
        return GOES_ON;
      });
      return results;
    },
  );
};

export const iteration: Readonly<Record<string, Model<FunctionModel>>> = {
  'builtins: range': fresh('*args', range),
  'numba: prange': fresh('*args', range),
  'builtins: zip': fresh('*args strict', zip),
  'builtins: enumerate': fresh('iterable start', enumerate),
  'builtins: map': fresh('*args', map),
  'builtins: iter': fresh('iterable', (call) => {
    const values = call.required('iterable');
    if (hasNoItems(values)) call.context.raising.fail(call.site);
    return (
      listing(call, [values], ([items = []]) => [...items]) ?? call.refuse('windowlint cannot follow iter() of this.')
    );
  }),
  'builtins: next': fresh('iterable default', (call) => {
    const items = knownItems(call.required('iterable')) ?? call.refuse('windowlint cannot follow next() of this.');
    const fallback = call.given('default');
    return items[0] ?? fallback ?? call.unreadable('item');
  }),
  'builtins: reversed sorted': fresh('iterable * key reverse', (call) => {
    const values = call.required('iterable');
    const isReversed = call.name === 'reversed' || call.flag('reverse') === true;
    if (values.kind === 'table' && call.name === 'reversed')
      return call.context.interpreter.call({ kind: 'library', path: 'numpy.flip' }, [values], call.site);
    const items =
      call.name === 'sorted' ? knownMembers(values)?.map((item) => asNumber(call, item)) : knownItems(values);
    const ordered = items && call.name === 'sorted' ? sortedItems(items) : items;
    // Python counts down from the length that the list had.
    const live =
      call.name === 'reversed' &&
      items &&
      listing(call, [values], ([now = []]) => items.map((_, at) => now[items.length - 1 - at] ?? NONE));
    if (live) return live;
    if (ordered) return call.context.list(isReversed ? ordered.toReversed() : ordered);
    return tablesIn(items ?? [values]).length > 0
      ? call.refuse(`windowlint cannot follow ${call.name}() of a table.`)
      : listOfItems(call.context, call.site, items && !holdsCollections([values]) ? tuple(items) : values);
  }),
};
