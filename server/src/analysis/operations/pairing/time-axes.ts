// Looking one column of times up in another, as `searchsorted` and `interp` do.
import type { Operator } from '../../domain/fold';
import { thinnedGaps } from '../../domain/gaps';
import type { Meaning } from '../../domain/meaning';
import { unknown } from '../../domain/obstacles';
import { constant, numberOf } from '../../domain/plain';
import { union, type Reach } from '../../domain/reach';
import { mapSignals, single, wholeSignal, type Rows } from '../../domain/rows';
import { CONSTANT, factorOf, gapless, Signal, uniform } from '../../domain/signal';
import { termOf } from '../../domain/term';
import { hasSameOrder, isRising, rowsTrimmed, type Timeline } from '../../domain/timeline';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Step } from '../../result';
import { refuse } from '../trouble/unknown';
import { overWindow, rowsWindow } from '../windows/windows';
import type { Direction } from './lookups';

type Stamp = Extract<Meaning, { kind: 'stamp' }>;
type Found = Extract<Meaning, { kind: 'found' }>;

/** The times that are looked up, relative to their own rows. */
export interface Sought {
  readonly among: Timeline;
  readonly earliest: number;
  readonly latest: number;
  readonly reach: Reach;
}

/** Returns nothing unless `axis` holds its rows' stamps in order, and `wanted` holds times that are counted alike. */
export function soughtIn(axis: Rows, wanted: Rows): Sought | undefined {
  const { timeline } = axis;
  const [own, other] = onOneScale(wholeSignal(axis), wholeSignal(wanted)) ?? [];
  const isInOrder = isRising(timeline) && timeline.order.repeats === 'none';
  const areOpen = !timeline.edges.isDated && !timeline.group && !wanted.timeline.group;
  if (!own || !other || own.stamp.earliest !== own.stamp.latest || !isInOrder || !areOpen) return undefined;
  const [earliest, latest] = [other.stamp.earliest - own.stamp.latest, other.stamp.latest - own.stamp.latest];
  return { among: timeline, earliest, latest, reach: union(own.reach, other.reach) };
}

/** The same origin and unit on both sides, as in `(index - start).total_seconds()`, change no position. */
function onOneScale(a: Signal, b: Signal): { stamp: Stamp; reach: Reach }[] | undefined {
  const [one, other] = [a.meaning, b.meaning];
  const areTicks =
    one?.kind === 'ticks' &&
    other?.kind === 'ticks' &&
    one.perMillisecond === other.perMillisecond &&
    one.isUnitSure === other.isUnitSure;
  const [first, second] = areTicks ? [one.of, other.of] : [one, other];
  if (first?.kind === 'stamp' && second?.kind === 'stamp')
    return first.isWallClock || second.isWallClock
      ? undefined
      : [
          { stamp: first, reach: a.reach },
          { stamp: second, reach: b.reach },
        ];
  const [left, right] = [termOf(a), termOf(b)];
  const [[x, by], [y, alsoBy]] = [left?.operands ?? [], right?.operands ?? []];
  if (!x || !y || !by || !alsoBy || left?.op !== right?.op) return undefined;
  const keepsOrder =
    left?.op === '-'
      ? isSameOrigin(by, alsoBy)
      : left?.op === '/' && (factorOf(by) ?? 0) > 0 && factorOf(by) === factorOf(alsoBy);
  return keepsOrder ? onOneScale(x, y) : undefined;
}

function isSameOrigin({ meaning: a }: Signal, { meaning: b }: Signal): boolean {
  if (a?.kind === 'instant' && b?.kind === 'instant') return a.at === b.at;
  if (a?.kind !== 'edge-stamp' || b?.kind !== 'edge-stamp') return false;
  return (
    a === b ||
    (a.timeline === b.timeline &&
      a.end === b.end &&
      [a, b].every(({ earliest, latest }) => earliest === 0 && latest === 0))
  );
}

/** A column of the rows that were searched, as far as this many of them before and after each time. */
export function aroundSought(
  context: Context,
  { among, earliest, latest, reach }: Sought,
  signal: Signal,
  [before, after]: readonly [number, number],
  step: Step,
  approximate = false,
): Signal {
  const { history, future, conditions } = rowsWindow(among, -before, after, step);
  const window = {
    history: typeof history === 'number' ? history - earliest : history,
    future: typeof future === 'number' ? future + latest : future,
    conditions,
    approximate,
  };
  const near = overWindow(context, among, signal, window, step);
  return Signal.of({ reach: union(near.reach, reach), gaps: thinnedGaps(signal.gaps) });
}

/** The positions of times among rows. They count from the first row read, but the rows that they lead to do not. */
export function positionsFound(call: Call, axis: Rows, wanted: Rows, direction?: Direction): Rows {
  const { context, site } = call;
  const sought =
    soughtIn(axis, wanted) ??
    call.refuse(`windowlint can follow ${call.name}() only for times among the timestamps of a table.`);
  context.stampUses.relyOn(axis.timeline);
  context.stampUses.relyOn(wanted.timeline);
  const reason = `The positions that ${call.name}() finds are followed only where they pick rows of the table that was searched.`;
  const reach = context.obstruct(union(sought.reach, axis.timeline.existence), unknown(site.span, reason));
  // A time before one of the very rows that are searched is not after the last of them.
  const isInside =
    sought.latest < 0 &&
    wanted.timeline.id.isPickedFrom(axis.timeline.id) &&
    rowsTrimmed(axis.timeline) === 0 &&
    wanted.timeline.edges.back >= 0;
  const found: Found = {
    kind: 'found',
    ...sought,
    offset: direction === 'backward' ? -1 : 0,
    isCapped: isInside || direction !== undefined,
    mayBeOneLess: direction === 'nearest',
  };
  return single(wanted, 'array', gapless(reach, { meaning: direction ? limited(call, found) : found }));
}

/** The values at such positions. The row at an offset of -1 is the last before the time, and at 0 the first after it. */
export function atPositionsFound(context: Context, site: Site, rows: Rows, keys: Rows, found: Found): Rows {
  const { among, offset, isCapped } = found;
  if (!hasSameOrder(rows.timeline, among))
    refuse(site, 'These positions were found among other rows than those that they are taken from.');
  if (offset >= 0 && !isCapped)
    refuse(
      site,
      'A time after the last row has a position past the end, so this can raise.',
      'Limit the positions with `np.clip(positions, 0, len(table) - 1)`.',
    );

  const sought = { ...found, among: rows.timeline };
  const taken = (signal: Signal): Signal => aroundSought(context, sought, signal, rowsNear(found), lookupAt(site));
  return { ...mapSignals(rows, taken), timeline: keys.timeline, labels: 'other', levels: undefined };
}

function lookupAt({ span }: Site): Step {
  return { span, label: 'The lookup', effect: 'takes the row next to each time' };
}

/** A position that is clipped, or marked as not found, is right only if its own row was read, however it is moved later. */
function limited({ context, site }: Call, found: Found): Found {
  return { ...found, reach: aroundSought(context, found, CONSTANT, rowsNear(found), lookupAt(site)).reach };
}

function rowsNear({ offset, mayBeOneLess }: Found): [before: number, after: number] {
  return [Math.max(0, Number(mayBeOneLess) - offset), Math.max(0, offset + 1)];
}

/** `positions >= 0` fails only near the start of what was read. */
export function foundInside(
  context: Context,
  { span }: Site,
  operator: Operator,
  { meaning }: Signal,
  limit: Signal,
): Signal | undefined {
  const number = factorOf(limit);
  if (meaning?.kind !== 'found' || number === undefined || !Number.isSafeInteger(number) || number > MAX_GUARDED)
    return undefined;
  // A search forward gives -1 after the last row too.
  const after = Number(meaning.isCapped && meaning.offset >= 0);
  const step = { span, label: 'The test', effect: 'asks for a row before each time' };
  const rows = Math.max(
    0,
    number - meaning.offset + Number(meaning.mayBeOneLess) + Number(operator !== '>=' && operator !== '<'),
  );
  const { reach } = aroundSought(context, meaning, CONSTANT, [rows, after], step);
  return uniform(constant(operator.includes('>') || operator === '!='), reach);
}

const MAX_GUARDED = 100;

/** Positions that are limited to those that the rows have. That changes them only near the edges. */
export function keptInside(call: Call, own: Signal): Signal | undefined {
  const [lower, upper] = [call.value('lower'), call.value('upper')];
  const { meaning } = own;
  const isLast = upper?.kind === 'count' && upper.of === 'length' && upper.offset === -1;
  if (meaning?.kind !== 'found' || (lower && numberOf(lower) !== 0)) return undefined;
  if (upper && !(isLast && hasSameOrder(upper.timeline, meaning.among))) return undefined;
  return gapless(own.reach, { meaning: limited(call, { ...meaning, isCapped: meaning.isCapped || isLast }) });
}
