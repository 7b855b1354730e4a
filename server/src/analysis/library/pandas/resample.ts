import { holdsGrid, meetingStep } from '../../../time/grid';
import type { Bins } from '../../domain/bins';
import { DATA_GAPS, eitherGaps, thinnedGaps, withEdge, type Gaps } from '../../domain/gaps';
import { mapSignals, type Rows } from '../../domain/rows';
import type { Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import { labelRight } from '../../explain/bin-advice';
import type { Call } from '../../machine/call';
import { binAggregator, binsStep, binTimeline } from '../../operations/bins/binned-rows';
import { binsOf } from '../../operations/bins/binning';
import { inOwnIndex, transformGroups, withOwnIndex, type Grouping } from '../../operations/bins/groups';
import { tryOnFrame } from '../../operations/bins/part-bins';
import { byLabel } from '../../operations/pairing/alignment';
import { fromNearestRow } from '../../operations/pairing/lookups';
import { INTERPOLATE, interpolate } from '../../operations/rows/filling';
import { indexedBy, inOrder } from '../../operations/rows/labels';
import { aggregationsOf, BIN_STATISTICS, OF_BINS, type Aggregator } from '../../operations/statistics/aggregations';
import { requireRows } from '../../operations/trouble/length-guards';
import {
  aggregated,
  ANY_ARGUMENTS,
  keptForLater,
  windowObject,
  type OwnMembers,
} from '../../operations/windows/window-object';
import { unevenRows } from '../../operations/windows/windows';
import type { Rewrite } from '../../result';
import { fresh, type Family, type MethodModel } from '../family';

const STATISTICS = aggregationsOf(BIN_STATISTICS, OF_BINS);
const SAMPLERS = { ffill: 'backward', bfill: 'forward', nearest: 'nearest' } as const;

const resample: MethodModel = (call, given) => {
  if (call.acrossColumns()) call.refuse('windowlint cannot follow resample() across the columns.');
  const on = call.value('on');
  const rows = on ? indexedBy(call, given, on, true) : given;
  if (rows.labels !== 'time' || rows.levels)
    call.refuse('resample() is given a table whose index is not known to hold its timestamps.');

  const bins = binsOf(call, call.required('rule'), rows.timeline);
  const rewrites = (): Rewrite[] => labelRight(call, bins);
  const aggregator = (what: string): Aggregator =>
    inOwnIndex(
      call,
      binAggregator(call.context, rows, bins, true, binsStep(call, bins, rows.timeline, what, rewrites)),
      rows,
      given,
    );

  const own: OwnMembers = (name, selected) => {
    const grouping: Grouping = { origin: call, bins, keys: [], isRun: false };
    const aggregate = (next: Call): Rows => aggregated(next, selected, STATISTICS, aggregator);
    if (name === 'transform')
      return {
        parameters: 'func|arg *args **',
        run: (next) => {
          tryOnFrame(next, selected, grouping);
          return transformGroups(next, inOrder(withOwnIndex(next, selected, given), false), grouping, STATISTICS);
        },
      };
    if (name === 'apply' || name === 'agg' || name === 'aggregate')
      return { parameters: ANY_ARGUMENTS, run: aggregate };
    if (name === 'asfreq') return { parameters: '', run: () => sampled(call, selected, bins) };
    if (name === 'interpolate')
      return { parameters: INTERPOLATE, run: (next) => interpolate(next, sampled(call, selected, bins)) };
    if (name !== 'ffill' && name !== 'bfill' && name !== 'nearest') return undefined;
    const run = (next: Call): Rows => {
      const timeline = waitingForNextRow(next, selected.timeline, sampleTimeline(call, selected.timeline, bins));
      const limit = next.integer('limit');
      const tolerance = limit === undefined ? undefined : limit * bins.longest + bins.clockChange;
      const nearest = fromNearestRow(next, selected.timeline, timeline, SAMPLERS[name], tolerance);
      // It takes a blank row's value as it is, but passes over a row that the run lacks.
      return sampledOn(selected, timeline, (signal) =>
        nearest(signal.needing(selected.timeline.existence, { ifEmpty: undefined })),
      );
    };
    return { parameters: 'limit', run };
  };
  return windowObject(call, rows, STATISTICS, aggregator, own);
};

/** Sampling takes no notice of `label`: it stamps the edge that each bin is closed on. */
function sampleTimeline(call: Call, source: Timeline, bins: Bins): Timeline {
  const label = bins.closed === 'right' || bins.labelShift < 0 ? 'right' : 'left';
  // Given three rows that are one bin apart, pandas 2 only relabels them, even if they lie off the bins' edges.
  if (call.context.versions.includes(2) && isOneBinApartOffEdges(source, bins))
    requireRows(call.context, call.site.span, source, 3, `${call.label()} on pandas 2`);
  return binTimeline(
    call.context,
    source,
    { ...bins, label, labelledBy: undefined },
    true,
    call.step(`makes a row for each ${bins.noun}, but only between two readings`),
  );
}

function isOneBinApartOffEdges({ spacing: { grid, maxGap, cycle } }: Timeline, { edges, longest }: Bins): boolean {
  if (grid === undefined || edges === undefined || maxGap !== longest) return false;
  return !(cycle?.holds ? cycle.holds(edges.phase) : holdsGrid(edges, grid));
}

/** A script that fills bins expects some to be empty, and their stamps exist only once a later row does. */
function waitingForNextRow(call: Call, source: Timeline, timeline: Timeline): Timeline {
  if (Number.isFinite(source.spacing.maxGap)) return timeline;
  const step = call.step('');
  const open = unevenRows(source, step);
  const window = { history: call.name === 'ffill' ? 0 : open, future: open };
  return timeline.restated({ existence: call.context.extend(timeline.existence, window, step) });
}

function sampled(origin: Call, rows: Rows, bins: Bins): Rows {
  const timeline = sampleTimeline(origin, rows.timeline, bins);
  const carry = byLabel(rows.timeline, timeline);
  const missing = gapsOfSampling(rows.timeline, timeline);
  return sampledOn(rows, timeline, (signal) => {
    const carried = carry(signal);
    const gaps = missing ? eitherGaps(thinnedGaps(signal.gaps), missing) : carried.gaps;
    return carried.restated({ ifEmpty: undefined, gaps });
  });
}

/** Unless every row lies on a new stamp, the outermost of those can be beyond all the rows of a run, and so blank. */
function sampledOn(rows: Rows, timeline: Timeline, sample: (signal: Signal) => Signal): Rows {
  const isInside = regularStep(timeline) !== undefined && holdsGrid(timeline.spacing.grid, rows.timeline.spacing.grid);
  const atEdges = (signal: Signal): Signal => signal.restated({ gaps: withEdge(signal.gaps, 'some runs') });
  return { ...mapSignals(rows, (signal) => (isInside ? sample(signal) : atEdges(sample(signal)))), timeline };
}

/** Only a row that falls on a new stamp is kept. */
function gapsOfSampling(source: Timeline, target: Timeline): Gaps | undefined {
  if (regularStep(source) !== undefined && holdsGrid(source.spacing.grid, target.spacing.grid)) return undefined;
  if (!source.spacing.grid || !target.spacing.grid || regularStep(target) === undefined) return DATA_GAPS;
  const keepsAll = holdsGrid(target.spacing.grid, source.spacing.grid);
  const meeting = regularStep(source) ? meetingStep(source.spacing.grid, target.spacing.grid) : Infinity;
  const longest = keepsAll ? source.spacing.maxGap + source.spacing.clockChange : meeting;
  return Number.isFinite(longest) ? { kind: 'bounded', longest, pattern: source.id } : DATA_GAPS;
}

export const resampling: Family = {
  title: 'Resampling',
  summary:
    'Every spelling of a frequency is understood, with `label`, `closed`, `origin`, `offset` and `on`, and so is upsampling. Business hours and custom calendars are unknown. So is an `apply` whose function returns several rows for a bin.',
  methods: { resample: fresh('rule ^axis closed label convention ^kind on level origin offset ~group_keys', resample) },
  functions: { 'pandas: Grouper': fresh('*args **', keptForLater) },
  members: {
    Resampler: [
      ...STATISTICS.keys(),
      ...Object.keys(SAMPLERS),
      'asfreq',
      'interpolate',
      'transform',
      'agg',
      'aggregate',
      'apply',
      'pipe',
    ],
  },
};
