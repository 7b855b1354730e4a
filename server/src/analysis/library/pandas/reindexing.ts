// Putting a table's values on other stamps.
import { commonGrid, gridOf, holdsGrid, type Grid } from '../../../time/grid';
import { DAY } from '../../../time/units';
import { UTC } from '../../../time/zone';
import { fromStamp, placeRows } from '../../domain/bins';
import { DATA_GAPS, NO_GAPS } from '../../domain/gaps';
import { BY_THE_CLOCK, driftingBins } from '../../domain/obstacles';
import { NO_REACH, union, type Reach } from '../../domain/reach';
import { RowSet } from '../../domain/row-set';
import { mapSignals, wholeSignal, type Rows } from '../../domain/rows';
import { combine, Signal } from '../../domain/signal';
import { covers, type Timeline } from '../../domain/timeline';
import { KEYWORD, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf } from '../../machine/dependence';
import type { Value } from '../../machine/values';
import { byLabel, type Placement } from '../../operations/alignment';
import { binTimeline } from '../../operations/binned-rows';
import { calendarBins, clockBins } from '../../operations/binning';
import { optionalDuration, readFrequency } from '../../operations/frequencies';
import { withListedColumns } from '../../operations/spread-columns';
import { refuse } from '../../operations/unknown';
import { conditionsOfSpacing, overWindow, unevenRows } from '../../operations/windows';
import type { Obstacle } from '../../result';
import type { Family, FunctionModel, MethodModel } from '../family';
import { selectColumns } from './columns';
import { filledForward } from './fills';
import { stampsOf, withIndex } from './labels';

export type Direction = 'backward' | 'forward' | 'nearest';

/** Each new stamp takes the value of the nearest old row in a direction, if one is within the tolerance. */
export function fromNearestRow(
  call: Call,
  from: Timeline,
  to: Timeline,
  direction: Direction,
  tolerance = Infinity,
  isStrict = false,
): Placement {
  call.context.stampUses.noteMatch(from, to);
  if (covers(from, to) && !isStrict) return byLabel(from, to);
  if (from.descending || (from.edges.isDated && tolerance === Infinity))
    call.refuse(`${call.name}() from rows that are reversed, or that stop at a date, is not modelled.`);
  const source = from.sorted();
  const step = call.step(
    `takes the ${direction === 'nearest' ? 'nearest' : direction === 'backward' ? 'latest earlier' : 'next'} row's value`,
  );
  const gap = source.spacing.maxGap + source.spacing.clockChange;
  const apart = isStrict ? gap : gap - (commonGrid(source.spacing.grid, to.spacing.grid)?.step ?? 0);
  const farthest = Math.min(
    direction === 'nearest' && !isStrict ? Math.min(apart, Math.ceil(gap / 2)) : apart,
    tolerance,
  );
  const reach: number | Obstacle = Number.isFinite(farthest) ? farthest : unevenRows(source, step);
  const window = {
    history: direction === 'forward' ? 0 : reach,
    future: direction === 'backward' ? 0 : reach,
    conditions: farthest < tolerance ? conditionsOfSpacing(source) : [],
  };
  return (signal) => {
    const taken = overWindow(call.context, source.reordered({ descending: false }), signal, window, step);
    const gaps = signal.gaps.kind === 'bounded' ? DATA_GAPS : signal.gaps;
    return taken.restated({
      gaps: tolerance < apart || (tolerance < Infinity && source.spacing.unless) ? DATA_GAPS : gaps,
      range: signal.range,
    });
  };
}

/** For each row of `keys`, the row of `rows` whose stamp it holds. */
export function lookedUp(context: Context, site: Site, rows: Rows, keys: Rows): Rows {
  const key = wholeSignal(keys);
  const { meaning } = key;
  if (meaning?.kind !== 'bin' && rows.labels === 'time') {
    const target = withIndex(context, site, { ...keys, columns: [] }, context.table(keys));
    return { ...mapSignals(rows, byLabel(rows.timeline, target.timeline)), timeline: target.timeline, labels: 'time' };
  }
  return {
    ...mapSignals(rows, valueByKey(context, site, rows, keys.timeline, key)),
    timeline: keys.timeline,
    labels: 'other',
  };
}

/** Looks each row's key up in the index of another table. */
export function valueByKey(context: Context, site: Site, source: Rows, timeline: Timeline, key: Signal): Placement {
  const { meaning } = key;
  const open = source.timeline.existence;
  // A table of statistics by hour of day, say, already has no number, whichever row is taken from it.
  if (open.history.obstacles.length > 0 && open.future.obstacles.length > 0)
    return (signal) => Signal.of({ reach: union(union(signal.reach, open), key.reach), gaps: signal.gaps });
  if (source.labels !== 'time' || source.levels || (meaning?.kind !== 'bin' && meaning?.kind !== 'stamp')) {
    return refuse(site, 'Rows are looked up here by a key that is not known to be a stamp.');
  }
  const { head, tail } = meaning.kind === 'bin' ? placeRows(meaning.bins, timeline.spacing.grid) : { head: 0, tail: 0 };
  const back =
    meaning.kind === 'bin'
      ? fromStamp(meaning.bins, head, tail)
      : { history: meaning.latest, future: -meaning.earliest };
  const { offset = 0, clockChange = 0 } = (meaning.isWallClock ? meaning.zone : undefined) ?? {};
  const window = { history: back.future - offset, future: back.history + offset + clockChange };
  const step = {
    span: site.span,
    label: 'The lookup',
    effect:
      meaning.kind === 'bin'
        ? `takes the value of each row's ${meaning.bins.noun}`
        : 'takes the value of another stamp',
  };
  const own = source.timeline.bins;
  const isOwnBin =
    meaning.kind === 'bin' &&
    own?.key === meaning.bins.key &&
    own.label === meaning.bins.label &&
    own.labelShift === meaning.bins.labelShift;
  return (signal) => {
    const { edge } = signal.reach.future;
    const taken = overWindow(context, source.timeline, signal, window, step);
    // The value of a row's own bin reaches that bin's edge, however the row lies in it.
    const future = isOwnBin && edge?.bins.key === own.key ? { ...taken.reach.future, edge } : taken.reach.future;
    return taken.restated({
      reach: union({ ...taken.reach, future }, key.reach),
      gaps:
        isOwnBin && source.timeline.spacing.maxGap <= own.longest && !source.timeline.edges.isDated
          ? signal.gaps
          : DATA_GAPS,
    });
  };
}

const METHODS = {
  ffill: 'backward',
  pad: 'backward',
  bfill: 'forward',
  backfill: 'forward',
  nearest: 'nearest',
} as const;

/** A limit counts the new rows, so those that have used it up must be read, even if the value needs none of them. */
function rowsCounted(call: Call, target: Timeline, direction: 'backward' | 'forward' | 'nearest', span: number): Reach {
  if (!Number.isFinite(span)) return NO_REACH;
  const window = { history: direction === 'forward' ? 0 : span, future: direction === 'backward' ? 0 : span };
  return call.context.extend(target.existence, window, call.step('counts the rows that each value has filled'));
}

function onto(call: Call, rows: Rows, target: Rows, methodPosition: number): Rows {
  const method = call.choice(methodPosition, 'method', ['ffill', 'pad', 'bfill', 'backfill', 'nearest']);
  const limit = call.integer(KEYWORD, 'limit');
  const limited =
    limit === undefined ? Infinity : limit * target.timeline.spacing.maxGap + target.timeline.spacing.clockChange;
  call.context.stampUses.noteMatch(rows.timeline, target.timeline);
  const tolerance = Math.min(optionalDuration(call, KEYWORD, 'tolerance') ?? Infinity, limited);
  const carry = method
    ? fromNearestRow(call, rows.timeline, target.timeline, METHODS[method], tolerance)
    : byLabel(rows.timeline, target.timeline);
  const fill = call.value(KEYWORD, 'fill_value');
  const counted =
    method && limit !== undefined
      ? rowsCounted(call, target.timeline, METHODS[method], Math.min(tolerance, rows.timeline.spacing.maxGap))
      : NO_REACH;
  const place = (signal: Signal): Signal => {
    const placed = carry(fill ? signal.restated({ ifEmpty: undefined }) : signal);
    const carried = counted === NO_REACH ? placed : placed.needing(counted);
    if (fill === undefined || carried.gaps === signal.gaps)
      return fill ? carried.restated({ meaning: undefined }) : carried;
    return Signal.of({
      reach: union(carried.reach, signalOf(fill).reach),
      gaps: signal.gaps.kind === 'none' ? NO_GAPS : DATA_GAPS,
    });
  };
  return { ...mapSignals(rows, place), timeline: target.timeline, labels: target.labels };
}

const reindex: MethodModel = (call, rows) => {
  const { context, site } = call;
  const names = call.value(KEYWORD, 'columns') ?? (call.acrossColumns(KEYWORD) ? call.value(0, 'labels') : undefined);
  const listed = names ? withListedColumns(rows, names, call.value(KEYWORD, 'fill_value')) : rows;
  const chosen = names ? (selectColumns(listed, names) ?? listed) : rows;
  const index = call.keywords.has('axis') && names ? undefined : (call.value(0, 'index') ?? call.value(0, 'labels'));
  if (index === undefined) return chosen;
  const keys = rowsOf(index) ?? call.unreadable('index');
  if (rows.labels !== 'time' || rows.levels || wholeSignal(keys).meaning?.kind === 'bin')
    return lookedUp(context, site, chosen, keys);
  return onto(call, chosen, withIndex(context, site, { ...keys, columns: [] }, index), KEYWORD);
};

/** Stamps a fixed step apart, from a first one that lies on `start`, to the end of the rows that were read. */
function evenStamps(call: Call, source: Timeline, start: Grid | undefined, frequencyValue: Value): Timeline {
  const { context } = call;
  const frequency = readFrequency(call, frequencyValue, 'frequency');
  const zone = source.zone ?? UTC;
  const unit = frequency.kind === 'fixed' ? frequency.length : DAY;
  if (unit <= 0 || (frequency.kind === 'calendar' && frequency.count < 1)) call.unreadable('frequency');
  const isAnchored =
    start !== undefined &&
    start.step % unit === 0 &&
    (frequency.kind === 'fixed' || (frequency.count === 1 && holdsGrid(gridOf(DAY, 0), start)));
  const bins =
    frequency.kind === 'fixed'
      ? clockBins(
          unit,
          isAnchored ? start.phase : undefined,
          { ...UTC, clockChange: frequency.inDays ? zone.clockChange : 0 },
          'left',
          'left',
        )
      : calendarBins(frequency, zone, 'left', 'left');
  const reason = `${call.label()} counts its stamps from the first row that the run reads, so each run makes different ones.`;
  const drift = {
    history: driftingBins(call.site.span, reason, BY_THE_CLOCK),
    future: 0,
  };
  const step = call.step('makes evenly spaced stamps');
  const timeline = binTimeline(context, source, isAnchored ? bins : { ...bins, edges: undefined, drift }, true, step);
  // A stamp is made only if a row lies at or before it, and another at or after it.
  const gap = Number.isFinite(source.spacing.maxGap)
    ? source.spacing.maxGap - (commonGrid(source.spacing.grid, timeline.spacing.grid)?.step ?? 0)
    : unevenRows(source, step);
  const between = covers(source, timeline)
    ? source.existence
    : context.extend(source.existence, { history: gap, future: gap }, step);
  return timeline
    .subset(RowSet.fresh(), between, (own) => own)
    .restated({ existence: union(timeline.existence, between) });
}

const dateRange: FunctionModel = (call) => {
  call.ignore('name');
  const isInclusive = (call.text(KEYWORD, 'inclusive') ?? 'both') === 'both';
  const [start, end] = [call.required(0, 'start'), call.required(1, 'end')].map((bound) => signalOf(bound).meaning);
  if (
    start?.kind !== 'edge-stamp' ||
    end?.kind !== 'edge-stamp' ||
    start.timeline.id !== end.timeline.id ||
    start.end !== 'front' ||
    end.end !== 'back'
  ) {
    return call.refuse('date_range() is modelled only from the first stamp read to the last.');
  }
  const zone = call.text(KEYWORD, 'tz');
  if (zone !== undefined && zone !== start.timeline.zone?.name)
    call.refuse('date_range() gives the stamps another zone, which is not modelled.');
  const even = evenStamps(call, start.timeline, start.grid, call.value(3, 'freq') ?? { kind: 'constant', value: 'D' });
  // Each end may have been moved inwards, and the stamps outside it are missing.
  const open = isInclusive ? 0 : even.spacing.maxGap;
  const inwards = { history: Math.max(0, start.latest) + open, future: Math.max(0, -end.earliest) + open };
  if (!Number.isFinite(inwards.history + inwards.future)) call.unreadable('bounds');
  const step = call.step('leaves out stamps near the ends of what the run reads');
  const timeline = even.restated({ existence: call.context.extend(even.existence, inwards, step) });
  const rows: Rows = { kind: 'rows', form: 'index', labels: 'time', timeline, columns: [] };
  return { ...rows, columns: [{ name: {}, signal: stampsOf(rows) }] };
};

export const reindexing: Family = {
  title: 'Reindexing',
  summary:
    'A value taken from the nearest row reaches as far as the rows are apart. `asfreq` counts from the first row read, so it drifts unless every row lies on the new stamps.',
  methods: {
    reindex,
    asof: (call, rows) => {
      const where = call.required(0, 'where');
      const keys = rowsOf(where) ?? call.refuse('asof() is modelled only for an index of stamps.');
      const { timeline } = withIndex(call.context, call.site, { ...keys, columns: [] }, where);
      const carry = fromNearestRow(call, rows.timeline, timeline, 'backward');
      // It passes over any row that has a NaN.
      const whole = filledForward(call, rows.timeline, combine(rows.columns.map(({ signal }) => signal)));
      return { ...mapSignals(rows, () => carry(whole)), timeline };
    },
    reindex_like: (call, rows) => onto(call, rows, rowsOf(call.required(0, 'other')) ?? call.unreadable('table'), 1),
    asfreq: (call, rows) => {
      const frequency = call.required(0, 'freq');
      if (rows.labels !== 'time') call.refuse('asfreq() is given a table whose index is not known to hold its stamps.');
      const timeline = evenStamps(call, rows.timeline, rows.timeline.spacing.grid, frequency);
      return mapSignals(onto(call, rows, { ...rows, timeline }, 1), (signal) =>
        signal.restated({ ifEmpty: undefined }),
      );
    },
  },
  functions: { 'pandas: date_range': dateRange },
};
