// A step that raises on a row at the edge stops every run alike, unless the data decides whether that row comes to it.
import { isComparison } from '../../domain/fold';
import { dependsOnRows, OWN_ROW, stepsOf, type Reach } from '../../domain/reach';
import type { Signal } from '../../domain/signal';
import { negatedIn, partsIn, truthWhen } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import type { Failure } from '../../machine/raising';
import type { Loop } from '../../machine/running';
import { isImmutable, type Opaque, type Value } from '../../machine/values';
import type { Step } from '../../result';

export const RAISES_AT_EDGE = {
  reason:
    'This can stop with an error on a row at the edge of what a run reads, which lacks the rows before or after it.',
  advice: 'Skip the rows that lack them, and let the run go on.',
};

/** The step that takes a slice or a list of rows near a loop's own, of which a row at an edge has fewer. */
interface Stretch extends Step {
  readonly loop: Loop | undefined;
  readonly timeline: Timeline;
  readonly rows: number;
  /** How many are sure to be there, given the tests of the position around the running code. */
  readonly fewest: () => number;
  /** What is made of it may have this many items less, as its `np.diff()` has one. */
  lost?: number;
}

const MAX_TRIED = 1000;

/** Whatever is made from a stretch has this step in its lineage. */
export function asStretch(
  { loop }: Context,
  step: Step,
  timeline: Timeline,
  rows: number,
  fewest: () => number,
): Stretch {
  return { ...step, loop, timeline, rows, fewest };
}

function isStretch(step: Step): step is Stretch {
  return 'fewest' in step;
}

export function noteShortened(context: Context, value: Value, lost = 1): void {
  for (const stretch of shortStretches(context, signalOf(value))) stretch.lost = Math.max(stretch.lost ?? 0, lost);
}

/** Those that went into a value, and may be cut short on the rows that get this far. */
export function shortStretches({ loop, isRepeating, raising }: Context, { reach }: Signal): Stretch[] {
  // The pass for a row at an edge has a choice of slices, and so cannot tell what a test of the length rules out.
  // It need judge only the code that no other row runs.
  if (loop ? loop.atEdge && !raising.isInArmForEdge : !isRepeating) return [];
  return [...stepsOf(reach)]
    .filter(isStretch)
    .filter((stretch) => stretch.loop === loop && stretch.fewest() < stretch.rows);
}

export function looksAt(tested: Reach, value: Reach): boolean {
  const [seen, steps] = [stepsOf(tested), [...stepsOf(value)]];
  return steps.length > 0 && steps.every((step) => seen.has(step));
}

/** Whether each way for a test to come out like this passes a guard. */
function passes(test: Signal, holds: boolean, isGuard: (test: Signal, holds: boolean) => boolean): boolean {
  const [negated, { op, operands = [] } = {}] = [negatedIn(test), test.term];
  if (negated) return passes(negated, !holds, isGuard);
  if (op !== '&' && op !== '|') return isGuard(test, holds);
  const passesOne = (operand: Signal): boolean => passes(operand, holds, isGuard);
  return (op === '&') === holds ? operands.some(passesOne) : operands.every(passesOne);
}

export function noteEdgeError({ raising }: Context, site: Site, error?: Failure['error']): void {
  raising.pass({ error, site, reach: OWN_ROW, isWide: false, isDoubtful: true, lack: RAISES_AT_EDGE });
}

/** A step raises where a value of this reach is incomplete. By default, any test that looks at the value guards it. */
export function raisesAtEdge(
  context: Context,
  site: Site,
  reach: Reach,
  error: Failure['error'],
  isGuard?: (test: Signal, holds: boolean) => boolean,
  isPicked = false,
): void {
  const { loop, raising } = context;
  // NaN and None differ from every number.
  const looks = (test: Signal, holds: boolean): boolean =>
    looksAt(test.reach, reach) && test.term?.op !== (holds ? '!=' : '==');
  const isGuarded = raising.isUnder(({ test, holds, reach: tested }) =>
    test ? passes(test, holds, isGuard ?? looks) : looksAt(tested, reach),
  );
  if ((isPicked || raising.isUnderTestOfData) && !isGuarded && (loop?.isSolved ?? true))
    noteEdgeError(context, site, error);
  // A handler is then a guard.
  if (!raising.isWatched || !loop) return;
  const forget = loop.bookmark();
  loop.reliesOn(reach);
  forget();
}

/** Known only for a window, a slice or a loop's list that still has an item for each of its rows. */
export function fewestIn({ loop }: Context, value: Value): number | undefined {
  return value.kind === 'opaque' ? value.fewestRows : value.kind === 'native' && loop ? 0 : undefined;
}

/** What numpy makes of each item of a window, or of each pair, is as short as that is. */
export function withFewestItems({ context, name, args: [given] }: Call, result: Opaque): Opaque {
  const fewest =
    given && !context.loop && /^(?:diff|abs|sort|square)$/.test(name) ? fewestIn(context, given) : undefined;
  return fewest === undefined ? result : { ...result, fewestRows: Math.max(0, fewest - Number(name === 'diff')) };
}

/** For a step that raises if all its items are blank, or 0, as the few of a window or a slice at an edge can be. */
export function needsSomeValue(context: Context, site: Site, value: Value): void {
  const signal = signalOf(value);
  const isShort = shortStretches(context, signal).length > 0 || (!context.loop && fewestIn(context, value) === 0);
  if (isShort) raisesAtEdge(context, site, signal.reach, 'ValueError', undefined, true);
}

/** For a step that needs this many items of a window, a slice or a list. By default, it needs them all. */
export function needsItems(
  context: Context,
  site: Site,
  value: Value,
  items = Infinity,
  error: Failure['error'] = 'ValueError',
): void {
  const signal = signalOf(value);
  const stretches = items > 0 && !isImmutable(value) ? shortStretches(context, signal) : [];
  const own = fewestIn(context, value);
  const rows = stretches.length > 0 ? Math.max(...stretches.map((one) => one.rows)) : Infinity;
  const isWindow = stretches.length === 0 && !context.loop && own !== undefined;
  const lost = own === undefined ? Math.max(0, ...stretches.map((one) => one.lost ?? 0)) : 0;
  const fewest = isWindow ? own : Math.max(0, Math.min(...stretches.map((one) => one.fewest())) - lost);
  if (fewest >= items || (stretches.length === 0 && !isWindow)) return;

  const isGuard = (test: Signal, holds: boolean): boolean => {
    if (!isWindow && !looksAt(test.reach, signal.reach)) return false;
    const length = [...partsIn(test)].find(({ term }) => term?.op === 'length');
    // Any comparison with the NaN that an empty stretch gives is false.
    if (length === undefined) return items === 1 && ((holds && !isWindow) || !isComparison(test.term?.op ?? ''));
    const needed = Math.min(rows, length.term?.operands[0] === signal ? items : items + lost);
    const tooFew = Array.from({ length: needed > MAX_TRIED ? fewest + 1 : needed }, (_, count) => count).slice(fewest);
    return tooFew.every((count) => truthWhen(test, length, count) === !holds);
  };
  // A loop over the rows that a filter leaves is as much up to the data as a test inside it. So is a run's first window.
  const isPicked = isWindow
    ? items < Infinity
    : stretches.some(({ loop, timeline }) =>
        loop
          ? loop.timeline.edges.mayBeEmpty && loop.timeline.id !== timeline.id
          : own !== undefined && items < Infinity,
      );
  raisesAtEdge(context, site, signal.reach, error, isGuard, isPicked);
}

/** For a step that pairs the items of its operands, and so needs them to be cut short alike. */
export function needsSameLength(context: Context, site: Site, operands: readonly Value[]): void {
  const several = operands.filter((value) => !isImmutable(value) && value.kind !== 'count' && value.kind !== 'library');
  const cutOf = (value: Value): string =>
    dependsOnRows(signalOf(value).reach)
      ? [...new Set(shortStretches(context, signalOf(value)).map(({ rows, fewest }) => `${fewest()}/${rows}`))].join()
      : 'fixed';
  if (several.length > 1 && new Set(several.map(cutOf)).size > 1)
    for (const value of several) needsItems(context, site, value);
}
