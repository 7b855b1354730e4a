// Reading some of a table's rows: by mask, by slice, or one at a time.
import { modulo } from '../../../time/grid';
import { parseTimedelta } from '../../../time/timedelta';
import { DAY } from '../../../time/units';
import { DATA_GAPS, NO_GAPS } from '../../domain/gaps';
import { BY_THE_CLOCK, driftingBins, wholeFrame } from '../../domain/obstacles';
import { numberOf, textOf, TRUE } from '../../domain/plain';
import { guardedBy } from '../../domain/range';
import { NO_REACH, withRisks } from '../../domain/reach';
import { RowSet } from '../../domain/row-set';
import { fullReach, mapSignals, single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, CONSTANT, gapless, isBlankIfEmpty, pastGaps, uniform, type Signal } from '../../domain/signal';
import { pickedSpacing, withCycle, type Spacing } from '../../domain/spacing';
import { negatedIn, negationOf, testOf } from '../../domain/term';
import { rowsTrimmed, type Edges, type Timeline } from '../../domain/timeline';
import { KEYWORD, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Slice, Value } from '../../machine/values';
import { signalOn } from '../../operations/alignment';
import { cycleOf, isAlways } from '../../operations/clock-patterns';
import { conditionsOf, riskOfOutage } from '../../operations/risks';
import { hasDistinctStamps, repeatedStamps } from '../../operations/ties';
import { trimmed } from '../../operations/trimming';
import { refuse } from '../../operations/unknown';
import { repeatedWallClock } from '../../operations/wall-clock-repeats';
import { dependsOnEvents, inTableOrder, overAllRows } from '../../operations/windows';
import { SIDES, type Obstacle, type Step } from '../../result';
import type { Family, MethodModel } from '../family';
import { selectColumns } from './columns';
import { inOrder } from './labels';

/** The rows where a mask is true. Unless the mask follows the clock, they are no longer evenly spaced. */
export function filtered(context: Context, given: Rows, mask: Signal): Rows {
  const { timeline } = given;
  const rows = mapSignals(given, (signal) => guardedBy(signal, mask, true));
  const keep = (spacingOf: (own: Spacing) => Spacing, edges?: Partial<Edges>): Timeline => {
    const kept = timeline.subset(timeline.id.subset(mask), withRisks(mask.reach, []), spacingOf, edges);
    return negatedIn(mask)?.term?.op === 'duplicated' ? kept.reordered({ repeats: 'none', ties: undefined }) : kept;
  };
  if (isAlways(mask, true)) return { ...rows, timeline: keep((own) => own) };
  if (mask.meaning?.kind === 'dated') return betweenDates({ ...rows, timeline: keep((own) => own) });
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
    by === undefined
      ? 1
      : (numberOf(by) ?? refuse(site, 'The step of this slice cannot be worked out from the script.'));
  const step = { span: site.span, label: 'The slice', effect: 'leaves out rows at the edge of what the run reads' };
  if (stride < 0 && (start || stop)) refuse(site, 'A backward slice with bounds is not modelled.');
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
    : refuse(site, 'The bounds of this slice cannot be worked out from the script.');
}

/** The few rows at one end of what the run reads. */
function atEdge(
  context: Context,
  site: Site,
  rows: Rows,
  end: 'top' | 'bottom',
  fixedLength: number | undefined,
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
    timeline.subset(timeline.id.subset(), existence, (own) => own, { fixedLength }),
  );
}

/** The rows between two fixed dates keep their spacing. */
export function betweenDates(rows: Rows): Rows {
  return { ...rows, timeline: rows.timeline.subset(RowSet.fresh(), NO_REACH, (own) => own, { isDated: true }) };
}

const dropna: MethodModel = (call, rows) => {
  const { timeline } = rows;
  const subset = call.value(KEYWORD, 'subset');
  const needsAll =
    (call.choice(KEYWORD, 'how', ['any', 'all']) ?? 'any') === 'any' && call.integer(KEYWORD, 'thresh') === undefined;
  if (call.acrossColumns(KEYWORD))
    call.refuse('dropna() of columns looks through all their rows, which is not modelled.');
  const tested = subset ? (selectColumns(rows, subset) ?? call.unreadable('subset')) : rows;
  const whole = wholeSignal(tested);
  const { reach, gaps } = combine(tested.columns.map(({ signal }) => signal));
  const kept = filtered(
    call.context,
    rows,
    gaps.kind === 'none' ? uniform(TRUE, reach) : negationOf(testOf('isna', [whole])),
  );
  const isClean = (signal: Signal): boolean =>
    (needsAll || tested.columns.length === 1) && tested.columns.some((column) => column.signal === signal);
  const columns = rows.columns.map((column, at) =>
    isClean(column.signal)
      ? { ...column, signal: column.signal.restated({ reach: pastGaps(column.signal.reach), gaps: NO_GAPS }) }
      : (kept.columns[at] ?? column),
  );
  const existence = isBlankIfEmpty(whole) ? withRisks(fullReach(timeline, whole), []) : kept.timeline.existence;
  const left = kept.timeline.restated({ existence });
  if (gaps.kind === 'bounded') {
    const spaced = left.respaced({
      maxGap: gaps.longest,
      cause: timeline.spacing.cause,
      unless: conditionsOf(reach.risks, 'dropna() then leaves a longer gap between rows than this offset allows.')[0],
    });
    return {
      ...kept,
      columns,
      timeline: spaced.restated({ edges: { ...left.edges, mayBeEmpty: timeline.edges.mayBeEmpty } }),
    };
  }
  return {
    ...kept,
    columns,
    timeline: dependsOnEvents(call.context, whole) ? left.respaced({ cause: 'events' }) : left,
  };
};

function timeOfDay(call: Call, position: number, name: string): number {
  const value = call.required(position, name);
  const text = textOf(value);
  return (
    (text === undefined ? numberOf(value) : parseTimedelta(/^\d+:\d+$/.test(text) ? `${text}:00` : text)) ??
    call.unreadable(name)
  );
}

/** The test that the call's first arguments describe, and how long it holds each day. */
export function timeOfDayMask(call: Call, timeline: Timeline, inclusive: string): { mask: Signal; length: number } {
  const { zone } = timeline;
  call.context.stampUses.relyOn(timeline);
  const isInstant = call.name.endsWith('at_time');
  const from = timeOfDay(call, 0, isInstant ? 'time' : 'start_time');
  const length = isInstant ? 0 : modulo(timeOfDay(call, 1, 'end_time') - from, DAY);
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

const byTimeOfDay: MethodModel = (call, rows) => {
  const inclusive = call.choice(2, 'inclusive', ['both', 'neither', 'left', 'right']) ?? 'both';
  const { mask, length } = timeOfDayMask(call, rows.timeline, inclusive);
  const clockChange = rows.timeline.zone?.clockChange ?? 0;
  const result = filtered(call.context, rows, mask);
  const isEvents =
    rows.timeline.spacing.cause === 'events' &&
    !Number.isFinite(result.timeline.spacing.maxGap) &&
    length > (Number.isFinite(rows.timeline.spacing.maxGap) ? rows.timeline.spacing.maxGap : 0);
  if (!isEvents) return result;
  const outage = riskOfOutage(call.site, 'that part of a day has no reading');
  const [condition] = conditionsOf([outage], 'The rows that are kept are then more than a day apart.');
  const unless = Number.isFinite(rows.timeline.spacing.maxGap) ? rows.timeline.spacing.unless : condition;
  return {
    ...result,
    timeline: result.timeline.respaced({ maxGap: DAY + length + clockChange, cause: 'events', unless }),
  };
};

function sliceMethod(bounds: (count: number) => readonly [number | undefined, number | undefined]): MethodModel {
  return (call, rows) => {
    const [start, stop] = bounds(call.integer(0, 'n') ?? 5).map((value) =>
      value === undefined ? undefined : ({ kind: 'constant', value } as const),
    );
    return sliced(call.context, call.site, rows, { kind: 'slice', start, stop, step: undefined });
  };
}

export const selection: Family = {
  title: 'Masks and slices',
  summary:
    'A filter on the data breaks the grid, so a later count of rows has no duration. A filter on the clock leaves gaps of a known length. Rows counted from an end of what was read differ from run to run.',
  methods: {
    dropna,
    'between_time at_time': byTimeOfDay,
    head: sliceMethod((count) => [undefined, count]),
    tail: sliceMethod((count) => [-count, undefined]),
    query: (call, rows) => {
      const lookUp = (name: string): Value | undefined => {
        const column = selectColumns(rows, { kind: 'constant', value: name });
        return column && call.context.table(column);
      };
      call.ignore('parser');
      const mask =
        call.context.interpreter.evaluateFormula(call.text(0, 'expr') ?? '', lookUp, call.site) ??
        call.unreadable('expression');
      return filtered(call.context, rows, signalOn(call.context, call.site, mask, rows));
    },
    truncate: (call, rows) =>
      call.restValues().every((bound) => textOf(bound) !== undefined) ? betweenDates(rows) : call.unreadable('bounds'),

    duplicated: (call, rows) => {
      const keepsOne = numberOf(call.value(0, 'keep')) !== 0;
      call.rest();
      const { meaning } = wholeSignal(rows);
      const areDistinct =
        meaning?.kind === 'stamp' && meaning.earliest === meaning.latest && hasDistinctStamps(rows.timeline);
      if (!areDistinct && (meaning?.kind !== 'stamp' || meaning.earliest !== meaning.latest))
        call.refuse('duplicated() looks through every earlier row, which is not modelled.');
      const local = repeatedWallClock(call, rows.timeline, wholeSignal(rows));
      if (local) return single(rows, 'array', local);
      return {
        ...mapSignals(rows, () =>
          areDistinct
            ? gapless(NO_REACH, { meaning: { kind: 'uniform', value: { kind: 'constant', value: false } } })
            : repeatedStamps(rows.timeline, keepsOne),
        ),
        form: 'array',
      };
    },
  },
};
