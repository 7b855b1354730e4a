import { modulo } from '../../../time/grid';
import { parseTimedelta } from '../../../time/timedelta';
import { DAY } from '../../../time/units';
import { DATA_GAPS, withEdge } from '../../domain/gaps';
import { BY_THE_CLOCK, driftingBins, wholeFrame } from '../../domain/obstacles';
import { numberOf, textOf } from '../../domain/plain';
import { guardedBy } from '../../domain/range';
import { NO_REACH, withRisks } from '../../domain/reach';
import { mapSignals, type Rows } from '../../domain/rows';
import { CONSTANT, gapless, type Signal } from '../../domain/signal';
import { pickedSpacing, withCycle, type Spacing } from '../../domain/spacing';
import { negatedIn, testOf, truthWhen } from '../../domain/term';
import { rowsTrimmed, type Edges, type Timeline } from '../../domain/timeline';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import type { Slice, Value } from '../../machine/values';
import { SIDES, type Obstacle, type Step } from '../../result';
import { cycleOf, isAlways } from '../stamps/clock-patterns';
import { requireRows } from '../trouble/length-guards';
import { refuse } from '../trouble/unknown';
import { trimmed } from '../windows/trimming';
import { inTableOrder, overAllRows } from '../windows/windows';
import { inOrder, stampsOf } from './labels';
import { inShortGaps } from './short-gaps';

/** The rows where a mask is true. Unless the mask follows the clock, they are no longer evenly spaced. */
export function filtered(context: Context, given: Rows, mask: Signal): Rows {
  const { timeline } = given;
  // With no window behind it, the mask holds at the edges too.
  if (isAlways(mask, true) && mask.reach.lineage === undefined) return given;
  const rows = mapSignals(given, (signal) => {
    const kept = guardedBy(inShortGaps(context, signal, mask, true), mask, true);
    // The mask keeps the blank of a run's first row in one run and not in another.
    const isByChance =
      kept.gaps.atEdge === 'every run' && !isAlways(mask, true) && truthWhen(mask, signal, NaN) === undefined;
    return isByChance ? kept.restated({ gaps: withEdge(kept.gaps, 'some runs') }) : kept;
  });
  const keep = (spacingOf: (own: Spacing) => Spacing, edges?: Partial<Edges>): Timeline => {
    const id = timeline.id.subset(mask, timeline.edges);
    const kept = timeline.subset(id, withRisks(mask.reach, []), spacingOf, edges);
    return negatedIn(mask)?.term?.op === 'duplicated' ? kept.reordered({ repeats: 'none', ties: undefined }) : kept;
  };
  if (isAlways(mask, true)) return { ...rows, timeline: keep((own) => own) };
  if (mask.meaning?.kind === 'dated') return { ...rows, timeline: keep((own) => own, { isDated: true }) };
  const edge = mask.meaning?.kind === 'uniform' ? mask.meaning.exceptNear : undefined;
  if (edge)
    return atEdge(context, edge, rows, timeline.descending === (edge.end === 'front') ? 'bottom' : 'top', undefined);
  const cycle = cycleOf(context, timeline.sorted(), [mask], true);
  return {
    ...withoutKnownGaps(rows),
    timeline: cycle ? keep((own) => withCycle(own, cycle)) : keep(pickedSpacing, { mayBeEmpty: true }),
  };
}

function withoutKnownGaps(rows: Rows): Rows {
  return mapSignals(rows, (signal) => (signal.gaps.kind === 'bounded' ? signal.restated({ gaps: DATA_GAPS }) : signal));
}

/** Which bins are left then depends on the empty ones too. */
function countingEmptyBins(rows: Rows, timeline: Timeline): Rows {
  return { ...mapSignals(rows, (signal) => signal.restated({ ifEmpty: undefined })), timeline };
}

/** One row in `stride`, counted from the top. */
export function thinned(context: Context, rows: Rows, stride: number, obstacle: Obstacle, step: Step): Rows {
  const { timeline } = rows;
  const existence = overAllRows(
    context,
    timeline,
    CONSTANT,
    [timeline.descending ? 'future' : 'history'],
    step,
    obstacle,
  );
  const spacingOf = (own: Spacing): Spacing =>
    timeline.group
      ? { ...own, maxGap: Infinity, cycle: undefined }
      : { ...own, minGap: own.minGap * stride, maxGap: own.maxGap * stride, cycle: undefined };
  return countingEmptyBins(withoutKnownGaps(rows), timeline.subset(timeline.id.subset(), existence, spacingOf));
}

/** A slice by position. */
export function sliced(context: Context, site: Site, rows: Rows, { start, stop, step: by }: Slice): Rows {
  const stride =
    by === undefined ? 1 : (numberOf(by) ?? refuse(site, 'windowlint cannot work out the step of this slice.'));
  const step = { span: site.span, label: 'The slice', effect: 'leaves out rows at the edge of what the run reads' };
  const [first = NaN, last = NaN] = [start, stop].map(numberOf);
  // `x[10:0:-1]` is a mirror image of one end, to pad a filter with.
  if (stride === -1 && first > last && first < 0 === last < 0 && !rows.timeline.group && !context.hasOneRow) {
    requireRows(context, site.span, rows.timeline, first < 0 ? -last - 1 : first + 1, 'The slice');
    return inOrder(atEdge(context, site, rows, first < 0 ? 'bottom' : 'top', first - last), !rows.timeline.descending);
  }
  if (stride < 0 && (start || stop)) refuse(site, 'windowlint cannot follow a backward slice with bounds.');
  if (stride < 0 && rows.timeline.order.isShuffled) refuse(site, 'These rows are not in order of time.');
  const [from, to] = [boundOf(site, rows.timeline, start, 'front'), boundOf(site, rows.timeline, stop, 'back')];

  let result = stride < 0 ? inOrder(rows, !rows.timeline.descending) : rows;
  if (from.end === 'front' && to.end === 'back')
    result = from.rows === 0 && to.rows === 0 ? result : trimmed(context, result, from.rows, to.rows, step);
  else
    result = atEdge(
      context,
      site,
      result,
      from.end === 'back' ? 'bottom' : 'top',
      from.end === to.end ? Math.abs(to.rows - from.rows) : undefined,
      Math.min(from.rows, to.rows),
    );
  if (Math.abs(stride) === 1) return result;
  const reason = `The slice keeps one row in ${Math.abs(stride)}, counted from the first row that the run reads.`;
  return thinned(context, result, Math.abs(stride), driftingBins(site.span, reason, BY_THE_CLOCK), step);
}

/** A bound of a slice, as a number of rows in from one end. */
export function boundOf(
  site: Site,
  timeline: Timeline,
  bound: Value | undefined,
  usual: 'front' | 'back',
): { end: 'front' | 'back'; rows: number } {
  if (bound === undefined) return { end: usual, rows: 0 };
  const position = numberOf(bound);
  if (position !== undefined && Number.isSafeInteger(position))
    return position < 0 ? { end: 'back', rows: -position } : { end: 'front', rows: position };
  if (bound.kind === 'count' && bound.of === 'length' && bound.timeline.id === timeline.id) {
    return { end: 'back', rows: Math.max(0, rowsTrimmed(bound.timeline) - rowsTrimmed(timeline) - bound.offset) };
  }
  const fromEnd =
    bound.kind === 'opaque' && bound.negativeOf && usual === 'front'
      ? boundOf(site, timeline, bound.negativeOf, 'back')
      : undefined;
  return fromEnd
    ? { end: 'front', rows: fromEnd.rows }
    : refuse(site, 'windowlint cannot work out the bounds of this slice.');
}

/** The few rows at one end of what the run reads. */
function atEdge(
  context: Context,
  site: Site,
  rows: Rows,
  end: 'top' | 'bottom',
  fixedLength: number | undefined,
  skipped = 0,
): Rows {
  const { timeline } = rows;
  if (context.hasOneRow) return rows;
  const sides = inTableOrder(timeline, end === 'top', end === 'bottom');
  const step = {
    span: site.span,
    label: 'The slice',
    effect: `keeps the ${sides.history ? 'first' : 'last'} rows that the run reads`,
  };
  const obstacle = wholeFrame(site.span, `${step.label} ${step.effect}, which differ from run to run.`);
  const existence = overAllRows(
    context,
    timeline,
    CONSTANT,
    SIDES.filter((side) => sides[side] || fixedLength === undefined),
    step,
    obstacle,
  );
  return countingEmptyBins(
    rows,
    timeline.subset(timeline.id.subset(), existence, (own) => own, {
      fixedLength,
      front: skipped + Math.max(0, rowsTrimmed(timeline)),
    }),
  );
}

function timeOfDay(call: Call, name: string): number {
  const value = call.required(name);
  const text = textOf(value);
  return (
    (text === undefined
      ? numberOf(value)
      : parseTimedelta(/^\d+:\d+$/.test(text) ? `${text}:00` : text.includes(':') ? text : '')) ?? call.unreadable(name)
  );
}

/** The test that the call's first arguments describe, and how long it holds each day. */
export function timeOfDayMask(call: Call, timeline: Timeline, inclusive: string): { mask: Signal; length: number } {
  const { zone } = timeline;
  call.context.stampUses.relyOn(timeline);
  const isInstant = call.name.endsWith('at_time');
  const from = timeOfDay(call, isInstant ? 'time' : 'start_time');
  const length = isInstant ? 0 : modulo(timeOfDay(call, 'end_time') - from, DAY);
  const offset = zone?.offset ?? 0;
  const at = (stamp: number): number => {
    const since = modulo(stamp + offset - from, DAY);
    return Number(
      (since > 0 || /both|left/.test(inclusive)) &&
        (since < length || (since === length && /both|right/.test(inclusive))),
    );
  };
  return { mask: gapless(NO_REACH, { meaning: { kind: 'clock', period: DAY, zone, at } }), length };
}

/** The rows up to a fixed date, or from it on, which keep their spacing. */
export function untilDate(context: Context, rows: Rows, operator: '>=' | '<=', date: Value): Rows {
  return filtered(context, rows, testOf(operator, [stampsOf(rows), signalOf(date)], { kind: 'dated' }));
}
