// Reading some of a table's rows: by mask, by slice, or one at a time.
import { modulo } from '../../../time/grid';
import { parseTimedelta } from '../../../time/timedelta';
import { DAY } from '../../../time/units';
import { BY_THE_CLOCK, driftingBins, wholeFrame } from '../../domain/obstacles';
import { union } from '../../domain/reach';
import { fullReach, mapSignals, single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, CONSTANT, NO_GAPS, thinnedGaps, type Signal } from '../../domain/signal';
import {
  existenceFrom,
  hasDistinctStamps,
  rowsTrimmed,
  subsetKey,
  UNTRIMMED,
  type Timeline,
} from '../../domain/timeline';
import { KEYWORD, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { numberOf, textOf, type Slice, type Value } from '../../machine/values';
import { signalOn } from '../../operations/alignment';
import { cycleOf, isAlways, withCycle } from '../../operations/clock-patterns';
import { both, dropsRepeats, EVERYWHERE, hasValue, repeatedStamps, UNTIED, whereRowsOf } from '../../operations/ties';
import { trimmed } from '../../operations/trimming';
import { refuse } from '../../operations/unknown';
import { repeatedWallClock } from '../../operations/wall-clock-repeats';
import { dependsOnEvents, inTableOrder, overAllRows } from '../../operations/windows';
import { SIDES, type Obstacle, type Step } from '../../result';
import type { Family, MethodModel } from '../family';
import { selectColumns } from './columns';
import { inOrder } from './labels';

/** The rows where a mask is true. Unless the mask follows the clock, they are no longer evenly spaced. */
export function filtered(context: Context, rows: Rows, mask: Signal, serial: number): Rows {
  const { timeline } = rows;
  const key = subsetKey(timeline, serial);
  const kept = {
    ...timeline,
    key,
    kept: { whileKey: key, where: both(whereRowsOf(rows), mask) },
    ...existenceFrom([timeline], (existence) => union(existence, mask.reach)),
    trim: UNTRIMMED,
    sorted: undefined,
    ...(dropsRepeats(mask) && UNTIED),
  };
  if (timeline.sorted)
    return {
      ...rows,
      timeline: { ...kept, sorted: filtered(context, { ...rows, timeline: timeline.sorted }, mask, serial).timeline },
    };
  if (isAlways(mask, true) || mask.meaning?.kind === 'dated')
    return {
      ...rows,
      timeline: mask.meaning?.kind === 'dated' ? betweenDates(context, { ...rows, timeline: kept }).timeline : kept,
    };

  const edge = mask.meaning?.kind === 'uniform' ? mask.meaning.exceptNear : undefined;
  if (edge)
    return atEdge(context, edge, rows, timeline.descending === (edge.end === 'front') ? 'bottom' : 'top', undefined);
  const cycle = cycleOf(context, timeline, [mask], true);
  const thin: Timeline = cycle
    ? withCycle(kept, cycle)
    : { ...kept, maxGap: Infinity, cycle: undefined, spacing: 'filtered', mayBeEmpty: true };
  return { ...withoutKnownGaps(rows), timeline: thin };
}

function withoutKnownGaps(rows: Rows): Rows {
  return mapSignals(rows, (signal) =>
    signal.gaps.kind === 'bounded' ? { ...signal, gaps: thinnedGaps(signal.gaps) } : signal,
  );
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
  const maxGap = timeline.maxGap * stride + (timeline.group ? Infinity : 0);
  const thin = {
    ...timeline,
    key: subsetKey(timeline, context.store.tick()),
    maxGap,
    minGap: timeline.group ? timeline.minGap : timeline.minGap * stride,
    existence,
    trim: UNTRIMMED,
    cycle: undefined,
  };
  return { ...mapSignals(withoutKnownGaps(rows), (signal) => ({ ...signal, blankWhenEmpty: false })), timeline: thin };
}

/** A slice by position. */
export function sliced(context: Context, site: Site, rows: Rows, { start, stop, step: by }: Slice): Rows {
  const stride =
    by === undefined
      ? 1
      : (numberOf(by) ?? refuse(site, 'The step of this slice cannot be worked out from the script.'));
  const step = { span: site.span, label: 'The slice', effect: 'leaves out rows at the edge of what the run reads' };
  if (stride < 0 && (start || stop)) refuse(site, 'A backward slice with bounds is not modelled.');
  if (stride < 0 && rows.timeline.sorted) refuse(site, 'These rows are not in order of time.');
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
  if (bound.kind === 'count' && bound.of === 'length' && bound.timeline.key === timeline.key) {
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
  const kept = { ...timeline, key: subsetKey(timeline, context.store.tick()), existence, fixedLength, trim: UNTRIMMED };
  return { ...mapSignals(rows, (signal) => ({ ...signal, blankWhenEmpty: false })), timeline: kept };
}

/** The rows between two fixed dates keep their spacing. */
export function betweenDates(context: Context, rows: Rows): Rows {
  return {
    ...rows,
    timeline: { ...rows.timeline, key: `dated${context.store.tick()}`, isDated: true, trim: UNTRIMMED },
  };
}

const dropna: MethodModel = (call, rows) => {
  const subset = call.value(KEYWORD, 'subset');
  const needsAll =
    (call.choice(KEYWORD, 'how', ['any', 'all']) ?? 'any') === 'any' && call.integer(KEYWORD, 'thresh') === undefined;
  if (call.acrossColumns(KEYWORD))
    call.refuse('dropna() of columns looks through all their rows, which is not modelled.');
  const tested = subset ? (selectColumns(rows, subset) ?? call.unreadable('subset')) : rows;
  const { reach, gaps } = combine(tested.columns.map(({ signal }) => signal));
  const test = tested.columns.length === 1 ? hasValue(wholeSignal(tested)) : undefined;
  const mask = { reach, gaps: NO_GAPS, meaning: (gaps.kind === 'none' ? EVERYWHERE : test)?.meaning };
  const kept = filtered(call.context, rows, mask, needsAll ? call.context.serialOf(tested) : call.context.store.tick());

  const isBlankWhenEmpty = wholeSignal(tested).blankWhenEmpty === true;
  const existence = isBlankWhenEmpty ? fullReach(rows.timeline, wholeSignal(tested)) : kept.timeline.existence;
  const spacing =
    gaps.kind === 'bounded'
      ? { maxGap: gaps.longest, cycle: undefined, spacing: rows.timeline.spacing, mayBeEmpty: rows.timeline.mayBeEmpty }
      : {};
  const isClean = (signal: Signal): boolean =>
    (needsAll || tested.columns.length === 1) && tested.columns.some((column) => column.signal === signal);
  const cleaned = rows.columns.map((column, at) =>
    isClean(column.signal) ? { ...column, signal: { ...column.signal, gaps: NO_GAPS } } : (kept.columns[at] ?? column),
  );
  return {
    ...kept,
    columns: cleaned,
    timeline: {
      ...kept.timeline,
      existence,
      ...spacing,
      ...(dependsOnEvents(call.context, wholeSignal(tested)) && { spacing: 'events' }),
    },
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
  return { mask: { ...CONSTANT, meaning: { kind: 'clock', period: DAY, zone, at } }, length };
}

const byTimeOfDay: MethodModel = (call, rows) => {
  const inclusive = call.choice(2, 'inclusive', ['both', 'neither', 'left', 'right']) ?? 'both';
  const { mask, length } = timeOfDayMask(call, rows.timeline, inclusive);
  const clockChange = rows.timeline.zone?.clockChange ?? 0;
  const result = filtered(call.context, rows, mask, call.context.store.tick());
  // Assumed about Stream: the same stretch of each day has rows in it.
  const isEvents =
    rows.timeline.spacing === 'events' &&
    !Number.isFinite(result.timeline.maxGap) &&
    length > (Number.isFinite(rows.timeline.maxGap) ? rows.timeline.maxGap : 0);
  return isEvents
    ? { ...result, timeline: { ...result.timeline, maxGap: DAY + length + clockChange, spacing: 'events' } }
    : result;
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
      return filtered(call.context, rows, signalOn(call.context, call.site, mask, rows), call.context.store.tick());
    },
    truncate: (call, rows) =>
      call.restValues().every((bound) => textOf(bound) !== undefined)
        ? betweenDates(call.context, rows)
        : call.unreadable('bounds'),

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
            ? { ...CONSTANT, meaning: { kind: 'uniform', value: { kind: 'constant', value: false } } }
            : repeatedStamps(rows.timeline, keepsOne, call.context.store.tick()),
        ),
        form: 'array',
      };
    },
  },
};
