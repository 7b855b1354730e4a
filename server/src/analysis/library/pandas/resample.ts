import { holdsGrid, meetingStep } from '../../../time/grid';
import type { Bins } from '../../domain/bins';
import { DATA_GAPS, eitherGaps, thinnedGaps, type Gaps } from '../../domain/gaps';
import { mapSignals, type Rows } from '../../domain/rows';
import { regularStep } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import { labelRight } from '../../explain/bin-advice';
import { KEYWORD, type Call } from '../../machine/call';
import { tablesIn } from '../../machine/dependence';
import { isCallable } from '../../machine/values';
import { aggregationsOf, type Aggregator } from '../../operations/aggregations';
import { byLabel, isLabelled } from '../../operations/alignment';
import { binAggregator, binsStep, binTimeline } from '../../operations/binned-rows';
import { binsOf } from '../../operations/binning';
import { asGroup, transformGroups, type Grouping } from '../../operations/groups';
import { aggregated, windowObject, type OwnMembers } from '../../operations/window-object';
import { unevenRows } from '../../operations/windows';
import type { Rewrite } from '../../result';
import type { Family, MethodModel } from '../family';
import { interpolate } from './fills';
import { indexedBy, inOrder } from './labels';
import { fromNearestRow } from './reindexing';

export const BIN_STATISTICS =
  'mean median sum min max std var sem count size nunique prod quantile first last ohlc skew kurt any all idxmax idxmin';
const STATISTICS = aggregationsOf(BIN_STATISTICS);
const SAMPLERS = { ffill: 'backward', bfill: 'forward', nearest: 'nearest' } as const;

const resample: MethodModel = (call, given) => {
  const on = call.value(KEYWORD, 'on');
  const rows = on ? indexedBy(call, given, on, true) : given;
  if (rows.labels !== 'time' || rows.levels)
    call.refuse('resample() is given a table whose index is not known to hold its stamps.');
  call.ignore('group_keys');
  const bins = binsOf(call, call.required(0, 'rule'), rows.timeline);
  const rewrites = (): Rewrite[] => labelRight(call, bins);
  const aggregator = (what: string): Aggregator =>
    binAggregator(call.context, rows, bins, true, binsStep(call, bins, rows.timeline, what, rewrites));

  const own: OwnMembers = (name, selected) => {
    const grouping: Grouping = { origin: call, bins, keys: [], isRun: false };
    if (name === 'transform') return (next) => transformGroups(next, inOrder(selected, false), grouping, STATISTICS);
    if (name === 'apply' || name === 'agg' || name === 'aggregate')
      return (next) => {
        refuseRowsOfBins(next.again(), asGroup(inOrder(selected, false), grouping));
        return aggregated(next, selected, STATISTICS, aggregator);
      };
    if (name === 'asfreq') return (next) => sampled(call, next, selected, bins);
    if (name === 'interpolate') return (next) => interpolate(next, sampled(call, next, selected, bins));
    if (name !== 'ffill' && name !== 'bfill' && name !== 'nearest') return undefined;
    return (next) => {
      const timeline = waitingForNextRow(next, selected.timeline, sampleTimeline(call, selected.timeline, bins));
      const limit = next.integer(0, 'limit');
      const tolerance = limit === undefined ? undefined : limit * bins.longest + bins.clockChange;
      return {
        ...mapSignals(selected, fromNearestRow(next, selected.timeline, timeline, SAMPLERS[name], tolerance)),
        timeline,
      };
    };
  };
  return windowObject(call, rows, STATISTICS, aggregator, own);
};

/**
 * Where the function returns rows, pandas keeps their own stamps, unless the first bin of the run has just one row.
 * A chunk cannot show what is returned, so the function is tried on a table, and all that it did is undone.
 */
function refuseRowsOfBins(call: Call, bin: Rows): void {
  const { context, site } = call;
  const how = call.value(0, 'func');
  if (how === undefined || !isCallable(how)) return;
  const { args, keywords } = call.rest();
  const { raising, guards } = context;
  const guardsBefore = guards.length;
  const { result: returnsRows } = context.store.attempt(() => {
    const result = context.unshown(() =>
      raising.watching([], () =>
        context.interpreter.call(how, [context.table(bin), ...args], { span: site.span }, keywords),
      ),
    );
    return tablesIn([result]).some(
      ({ cell: { value: rows } }) =>
        isLabelled(rows) && !rows.timeline.isUnsure && rows.timeline.edges.fixedLength !== 1,
    );
  });

  guards.length = guardsBefore;
  if (returnsRows)
    call.refuse(
      `The function given to ${call.name}() returns rows, and what pandas makes of them depends on where the run starts.`,
      'Use transform() for a value on each row, or return one number for each bin.',
    );
}

/** Sampling takes no notice of `label`: it stamps the edge that each bin is closed on. */
function sampleTimeline(call: Call, source: Timeline, bins: Bins): Timeline {
  const label = bins.closed === 'right' || bins.labelShift < 0 ? 'right' : 'left';
  return binTimeline(
    call.context,
    source,
    { ...bins, label, labelledBy: undefined },
    true,
    call.step(`makes a row for each ${bins.noun}`),
  );
}

/** A script that fills bins expects some to be empty, and their stamps exist only once a later row does. */
function waitingForNextRow(call: Call, source: Timeline, timeline: Timeline): Timeline {
  if (Number.isFinite(source.spacing.maxGap)) return timeline;
  const step = call.step('');
  const open = unevenRows(source, step);
  const window = { history: call.name === 'ffill' ? 0 : open, future: open };
  return timeline.restated({ existence: call.context.extend(timeline.existence, window, step) });
}

function sampled(origin: Call, call: Call, rows: Rows, bins: Bins): Rows {
  const timeline = sampleTimeline(origin, rows.timeline, bins);
  const carry = byLabel(rows.timeline, timeline);
  const missing = gapsOfSampling(rows.timeline, timeline);
  if (call.name === 'asfreq' && call.value(0, 'fill_value')) call.refuse('asfreq() with a fill value is not modelled.');
  return {
    ...mapSignals(rows, (signal) =>
      carry(signal).restated({
        ifEmpty: undefined,
        gaps: missing ? eitherGaps(thinnedGaps(signal.gaps), missing) : carry(signal).gaps,
      }),
    ),
    timeline,
  };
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
    'Every frequency spelling, with `label`, `closed`, `origin`, `offset`, `on` and the defaults of each frequency; upsampling too. Business hours, custom calendars and a function that returns rows to `apply` are unknown.',
  methods: { resample },
  functions: {
    'pandas: Grouper': (call) => {
      call.rest();
      return { kind: 'native', name: call.name, options: call };
    },
  },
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
