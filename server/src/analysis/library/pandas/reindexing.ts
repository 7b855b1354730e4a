// Putting a table's values on other stamps.
import { DATA_GAPS, eitherGaps, thinnedGaps } from '../../domain/gaps';
import { heldWith } from '../../domain/held-as';
import { unknown } from '../../domain/obstacles';
import { constant, numberOf } from '../../domain/plain';
import { NO_REACH, union, type Reach } from '../../domain/reach';
import { mapSignals, wholeSignal, type Rows } from '../../domain/rows';
import { BLANK, combine, gapless, oneOf, Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { hasInnerEdges, rowsTrimmed, type Timeline } from '../../domain/timeline';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { opaque, type Native, type Value } from '../../machine/values';
import { byLabel, isPadded, refuseRepeats } from '../../operations/pairing/alignment';
import { evenStamps, fromNearestRow, lookedUp } from '../../operations/pairing/lookups';
import { positionsFound } from '../../operations/pairing/time-axes';
import { filledForward } from '../../operations/rows/filling';
import { stampsOf, withIndex } from '../../operations/rows/labels';
import { optionalDuration, readFrequency } from '../../operations/stamps/frequencies';
import { readZone } from '../../operations/stamps/restamping';
import { instantOf } from '../../operations/stamps/times';
import { withColumnsListed } from '../../operations/tables/columns';
import { asFiller } from '../../operations/trouble/risks';
import { unknownCopy } from '../../operations/trouble/unknown';
import { WITH_JUMP } from '../../operations/windows/edges';
import { fresh, type Family, type FunctionModel, type MethodModel } from '../family';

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

function onto(call: Call, rows: Rows, target: Rows): Rows {
  const method = call.choice('method', ['ffill', 'pad', 'bfill', 'backfill', 'nearest']);
  if (isPadded(rows.timeline)) refuseRepeats(call.site, rows.timeline);
  const limit = call.integer('limit');
  // Once the nearer row has used up its limit, the farther one is taken.
  if (method === 'nearest' && limit !== undefined && !regularStep(target.timeline)) call.unreadable('limit');
  // The count starts afresh where the new rows do, and an outage can part them by any time.
  const limited =
    limit === undefined || hasInnerEdges(target.timeline) || target.timeline.spacing.unless
      ? Infinity
      : limit * target.timeline.spacing.maxGap + target.timeline.spacing.clockChange;
  call.context.stampUses.noteMatch(rows.timeline, target.timeline);
  const tolerance = Math.min(optionalDuration(call, 'tolerance') ?? Infinity, limited);
  const carry = method
    ? fromNearestRow(call, rows.timeline, target.timeline, METHODS[method], tolerance)
    : byLabel(rows.timeline, target.timeline);
  const fill = call.value('fill_value');
  const counted =
    method && limit !== undefined
      ? rowsCounted(call, target.timeline, METHODS[method], Math.min(tolerance, rows.timeline.spacing.maxGap))
      : NO_REACH;
  // The limit counts new rows, which may lie closer together than they can lie apart.
  const mayRunOut = limit !== undefined && (limit + 1) * target.timeline.spacing.minGap < rows.timeline.spacing.maxGap;
  const place = (signal: Signal): Signal => {
    const placed = carry(fill ? signal.restated({ ifEmpty: undefined }) : signal);
    const carried = limit === undefined ? placed : placed.needing(counted, mayRunOut ? { gaps: DATA_GAPS } : {});
    if (fill === undefined) return carried;
    const { reach, gaps } = asFiller(call.site, signalOf(fill));
    if (carried.gaps.kind === 'none')
      return carried.needing(carried.gaps.atEdge ? WITH_JUMP : NO_REACH, {
        meaning: undefined,
        gaps: eitherGaps(thinnedGaps(signal.gaps), gaps),
      });
    return Signal.of({
      reach: union(carried.reach, reach),
      gaps: eitherGaps(thinnedGaps(signal.gaps), gaps),
      heldAs: heldWith(signal, signalOf(fill)),
    });
  };
  return { ...mapSignals(rows, place), timeline: target.timeline, labels: target.labels };
}

/** A method fills a new column too, from the one whose name is next to it. */
function onColumns(call: Call, rows: Rows, names: Value, fill?: Value): Rows {
  const options = [wholeSignal(rows), fill ? signalOf(fill) : BLANK];
  return withColumnsListed(rows, names, call.has('method') ? opaque(oneOf(options)) : fill);
}

const reindex: MethodModel = (call, rows) => {
  const { context, site } = call;
  const names = call.value('columns') ?? (call.acrossColumns() ? call.value('labels') : undefined);
  const chosen = names ? onColumns(call, rows, names, call.value('fill_value')) : rows;
  const index = call.has('axis') && names ? undefined : call.value('labels');
  if (index === undefined) return chosen;
  const keys = rowsOf(index) ?? call.unreadable('index');
  if (rows.labels !== 'time' || rows.levels || wholeSignal(keys).meaning?.kind === 'bin')
    return lookedUp(context, site, chosen, keys);
  return onto(call, chosen, withIndex(context, site, { ...keys, columns: [] }, index));
};

/** Stamps from a fixed date on. Only their items and their step are followed, since no run's rows are among them for sure. */
function fixedRange(call: Call, first: number, count: number): Native {
  const frequency = readFrequency(call, call.value('freq') ?? constant('D'), 'frequency');
  if (frequency.kind !== 'fixed') return call.refuse(ONLY_READ_STAMPS);
  const item: Native['item'] = (key) => {
    const position = numberOf(key) ?? NaN;
    const at = first + frequency.length * (position < 0 ? count + position : position);
    return Number.isNaN(at) ? undefined : opaque(gapless(NO_REACH, { meaning: { kind: 'instant', at } }));
  };
  const source = unknownCopy(call.context, unknown(call.site.span, ONLY_READ_STAMPS), []);
  const attribute: Native['attribute'] = (name) =>
    name === 'freq' ? { kind: 'offset', frequency, spelling: call.label() } : undefined;
  return { kind: 'native', name: call.name, source, item, attribute, length: () => constant(count) };
}

const ONLY_READ_STAMPS = 'windowlint can follow date_range() only from the first stamp read to the last.';

const dateRange: FunctionModel = (call) => {
  const first = instantOf(call.required('start'));
  if (first !== undefined && call.has('periods')) return fixedRange(call, first, call.integer('periods') ?? 0);
  const isInclusive = (call.text('inclusive') ?? 'both') === 'both';
  const [start, end] = [call.required('start'), call.required('end')].map((bound) => signalOf(bound).meaning);
  if (
    start?.kind !== 'edge-stamp' ||
    end?.kind !== 'edge-stamp' ||
    start.timeline.id !== end.timeline.id ||
    start.end !== 'front' ||
    end.end !== 'back'
  ) {
    return call.refuse(ONLY_READ_STAMPS);
  }
  const zone = call.value('tz');
  if (zone && readZone(call, zone) !== start.timeline.zone)
    call.refuse('date_range() gives the timestamps another zone, which windowlint cannot follow.');
  const even = evenStamps(call, start.timeline, start.grid, call.value('freq') ?? { kind: 'constant', value: 'D' });
  // Each end may have been moved inwards, and the stamps outside it are missing.
  const open = isInclusive ? 0 : even.spacing.maxGap;
  // Off a grid the first row lies strictly within one gap, and a stamp that is missing lies a whole step before `start`.
  const spared = start.timeline.spacing.grid ? 0 : even.spacing.minGap;
  const inwards = { history: Math.max(0, start.latest - spared) + open, future: Math.max(0, -end.earliest) + open };
  if (!Number.isFinite(inwards.history + inwards.future)) call.unreadable('bounds');
  const step = call.step('leaves out timestamps near the ends of what the run reads');
  const isInside =
    start.earliest >= 0 && end.latest <= 0 && [start, end].every((edge) => rowsTrimmed(edge.timeline) === 0);
  const timeline = (isInside ? even.subset(start.timeline.id.between(), NO_REACH, (own) => own) : even).restated({
    existence: call.context.extend(union(even.existence, end.timeline.existence), inwards, step),
  });
  const rows: Rows = { kind: 'rows', form: 'index', labels: 'time', timeline, columns: [] };
  return { ...rows, columns: [{ name: {}, signal: stampsOf(rows) }] };
};

export const reindexing: Family = {
  title: 'Reindexing',
  summary:
    'Taking the nearest row looks as far as the rows are apart. `asfreq` counts from the first row that a run reads, so its timestamps move from run to run unless every row already lies on them.',
  methods: {
    reindex: fresh('labels|index * columns axis method @copy fill_value limit tolerance', reindex),
    asof: fresh('where', (call, rows) => {
      const where = call.required('where');
      const keys = rowsOf(where) ?? call.refuse('windowlint can follow asof() only for an index of timestamps.');
      const { timeline } = withIndex(call.context, call.site, { ...keys, columns: [] }, where);
      const carry = fromNearestRow(call, rows.timeline, timeline, 'backward');
      // It passes over any row that has a NaN.
      const whole = filledForward(call, rows.timeline, combine(rows.columns.map(({ signal }) => signal)));
      return { ...mapSignals(rows, () => carry(whole)), timeline };
    }),
    searchsorted: fresh('value ~side', (call, rows) =>
      positionsFound(call, rows, rowsOf(call.value('value')) ?? call.unreadable('value')),
    ),
    get_indexer: fresh('target method', (call, rows) => {
      const method = call.choice('method', ['ffill', 'pad', 'bfill', 'backfill', 'nearest']);
      if (!method)
        return call.refuse(
          'windowlint can follow get_indexer() only with a method.',
          'Use reindex() to take the values.',
        );
      const wanted = rowsOf(call.value('target')) ?? call.unreadable('target');
      return positionsFound(call, rows, wanted, METHODS[method]);
    }),
    reindex_like: fresh('other method @copy limit tolerance', (call, rows) => {
      const { context, site } = call;
      const other = call.required('other');
      const target = rowsOf(other);
      if (rows.labels !== 'time' || target?.labels !== 'time') return call.unreadable('table');
      const names = rows.form === 'frame' && context.interpreter.attribute(other, 'columns', site);
      return onto(call, names ? onColumns(call, rows, names) : rows, target);
    }),
    asfreq: fresh('freq method * fill_value', (call, rows) => {
      const frequency = call.required('freq');
      if (rows.labels !== 'time')
        call.refuse('asfreq() is given a table whose index is not known to hold its timestamps.');
      const timeline = evenStamps(call, rows.timeline, rows.timeline.spacing.grid, frequency);
      return mapSignals(onto(call, rows, { ...rows, timeline }), (signal) => signal.restated({ ifEmpty: undefined }));
    }),
  },
  functions: { 'pandas: date_range': fresh('start end periods freq tz * ~name inclusive', dateRange) },
};
