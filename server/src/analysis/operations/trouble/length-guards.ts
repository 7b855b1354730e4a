// A guard such as `if len(x1) < 12` takes the branch for enough rows, so every run must read that many.
import { counted } from '../../../text/count';
import type { Span } from '../../../text/span';
import { mayLackRows } from '../../domain/counts';
import { dataDependent } from '../../domain/obstacles';
import { extend, NO_REACH, obstaclesOf, OWN_ROW, union, unless, type Reach, type Window } from '../../domain/reach';
import { CONSTANT, type Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { rowsTrimmed, type Timeline } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import type { Failure } from '../../machine/raising';
import type { LengthGuard } from '../../machine/running';
import { settled, type Value } from '../../machine/values';
import type { Step } from '../../result';
import { presumedRows } from '../pairing/unsure-pairing';
import { isUnknown, statisticOf } from '../statistics/whole-run';
import { rowsWindow } from '../windows/windows';

export function requireRows(context: Context, span: Span, timeline: Timeline, rows: number, label = 'The test'): void {
  const guard = guardFor(context, span, timeline, rows, label);
  if (guard) context.guards.push(guard);
}

/** No start offset gives a run this many of the rows, so a test of their number can go either way. */
export function isUpToData(timeline: Timeline, rows: number): boolean {
  return timeline.edges.mayBeEmpty || (rows <= 1 && mayLackRows(timeline));
}

function guardFor(
  context: Context,
  span: Span,
  timeline: Timeline,
  rows: number,
  label: string,
): LengthGuard | undefined {
  const between = rows - 1;
  const isCertain = between <= 0 && (timeline.existence === OWN_ROW || timeline.edges.mayBeEmpty);
  if (rows < 1 || isCertain || context.hasOneRow || timeline.isUnsure) return undefined;
  const step = { span, label, effect: `needs at least ${counted(rows, 'row')} in every run` };
  // Off a grid, an output's stamp need not be a row's.
  const gaps = between > 0 && regularStep(timeline) === undefined && !timeline.bins ? between + 1 : between;
  const inOrder = timeline.reordered({ isShuffled: false, descending: false });
  // The first of several bins may hold just its last row, and the last just its first.
  const from = timeline.bins && between > 0 ? union(timeline.existence, OWN_ROW) : timeline.existence;
  return {
    step,
    rows: { of: timeline, least: rows },
    reach: context.extend(from, rowsWindow(inOrder, -gaps, 0, step), step),
  };
}

export function requireHistory(context: Context, step: Step, timeline: Timeline, window: Window): void {
  context.guards.push({ step, reach: context.extend(timeline.existence, window, step) });
}

/**
 * For a step that raises on fewer rows. A start offset can supply them, but not after a filter, nor inside a bin, since a run
 * can end one row into it. With `maybe`, that depends on more than their number.
 */
export function raisesOnFewer(
  context: Context,
  span: Span,
  timeline: Timeline,
  least: number,
  label: string,
  error: Failure['error'] | 'maybe' = 'ValueError',
): void {
  if (timeline.isUnsure) {
    if (least < 1 || context.isDeclared) return;
    if (timeline.edges.mayBeEmpty && isUnknown(timeline))
      return raisesOnRows(context, { span }, timeline, CONSTANT, { isDoubtful: true, lack: {} });
    for (const source of presumedRows(timeline))
      if (!source.isUnsure) raisesOnFewer(context, span, source, least, label, 'maybe');
    return;
  }
  const { group } = timeline;
  const { raising } = context;
  const needed = least + rowsTrimmed(timeline) - (group?.trimmed ?? 0);
  const mayLack = mayLackRows(timeline);
  if (least < 1 || needed < (mayLack || !group ? 1 : 2)) return;
  const lack = {
    rows: { of: timeline, least },
    noneOf: needed === 1 && !group ? timeline.id : undefined,
    reason: `This can stop with an error if it gets ${least === 1 ? 'no rows' : `fewer than ${least} rows`}, ${whenShort(timeline)}.`,
    advice: `Do that step only if there are enough rows, with a test such as \`if len(rows) >= ${least}:\`.`,
  };
  const kind = error === 'maybe' ? { isDoubtful: true } : { error };
  const note = (guard?: LengthGuard): void =>
    raisesOnRows(context, { span }, timeline, CONSTANT, { ...kind, lack: { ...lack, guard } });

  if (!group && !mayLack) {
    const guard = guardFor(context, span, timeline, least, label);
    if (guard && obstaclesOf(guard.reach).length > 0) note({ ...guard, isLastResort: true });
    else if (guard) raising.require(guard, lack);
  } else if (group?.bins && !mayLack && error !== 'maybe' && !raising.isUnderTestOfData) {
    const reason = `${label} needs ${needed} rows of each ${group.bins.noun}, and stops the run with an error if there are fewer. A run can begin or end part-way through any ${group.bins.noun}.`;
    const obstacle = dataDependent(span, reason, 'Test the number of rows first, and return NaN if there are too few.');
    const step = { span, label, effect: '' };
    note({ step, reach: context.extend(timeline.existence, { history: obstacle, future: 0 }, step) });
  } else note();
}

function whenShort(timeline: Timeline): string {
  const noun = timeline.group?.bins?.noun ?? 'group';
  if (mayLackRows(timeline)) return 'as can happen in a run where a filter leaves too few';
  return timeline.group ? `and a run can begin or end part-way through any ${noun}` : 'as can happen in a short run';
}

/** Any of these rows, or their lack, can make the step raise. */
export function raisesOnRows(
  context: Context,
  site: Site,
  timeline: Timeline,
  signal: Signal,
  kind: Pick<Failure, 'error' | 'isDoubtful' | 'lack'>,
): void {
  const isWide = timeline.group === undefined;
  const { reach } = isWide ? signal : context.unshown(() => statisticOf(context, site, 'Raising', timeline, signal));
  context.raising.note({ ...kind, site, reach, isWide });
}

/** What a script of this reach needs on top. The rows may lie on either side of a stamp, so its windows often supply them. */
export function reachOfGuards(guards: readonly LengthGuard[], own: Reach): Reach {
  if (guards.length === 0) return NO_REACH;
  const ahead = Math.max(0, own.future.span);
  let added = NO_REACH;
  for (const { step, reach } of guards) {
    const span = reach.history.span + Math.max(0, reach.future.span);
    added = unless(added, reach.conditions);
    if (obstaclesOf(reach).length > 0) added = union(added, reach);
    else if (span > Math.max(0, own.history.span) + ahead)
      added = union(added, extend(OWN_ROW, { history: span - ahead, future: 0 }, step));
  }
  return added;
}

/**
 * What every output needs on account of the steps that can stop a run. A run that raises writes nothing, so its values go
 * missing, unless it had none to write.
 */
export function guardsOfUncaught({ raising }: Context, outputs: readonly (Value | undefined)[]): LengthGuard[] {
  const timelines = outputs.map((output) => rowsOf(output && settled(output))?.timeline);
  return raising.uncaught.flatMap(({ lack: { guard, noneOf } = {} }) =>
    !guard || (noneOf && timelines.every((timeline) => timeline?.id.isMadeFrom(noneOf))) ? [] : guard,
  );
}
