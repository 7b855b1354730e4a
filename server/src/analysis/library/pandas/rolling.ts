import { counted } from '../../../text/count';
import { formatDuration } from '../../../time/duration';
import { DATA_GAPS, edgeOnceBridged, eitherGaps, NO_GAPS, POSSIBLE_GAPS, withEdge, type Gaps } from '../../domain/gaps';
import { isWhole } from '../../domain/held-as';
import { reachOfDifferences } from '../../domain/linear';
import { isOwnStamp } from '../../domain/meaning';
import { BY_THE_CLOCK, dataDependent, DECLARE, driftingBins, FILL_GAPS } from '../../domain/obstacles';
import { numberOf } from '../../domain/plain';
import { POSITIVE, rangeOf, rangeOfSpread, ties } from '../../domain/range';
import { union, withRisks, type Window } from '../../domain/reach';
import { numberingOf, readColumn, type Rows } from '../../domain/rows';
import {
  combine,
  gapless,
  isBlankIfEmpty,
  mayBeBlank,
  mayBeUndefined,
  pastInfinities,
  Signal,
} from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import { windowExample } from '../../explain/examples';
import { dropKeyword, rewrite } from '../../explain/rewrites';
import type { Call } from '../../machine/call';
import { opaque, type Value } from '../../machine/values';
import { thinned } from '../../operations/rows/selecting';
import { readFixedLength } from '../../operations/stamps/frequencies';
import {
  aggregationsOf,
  OWN_FUNCTION,
  type Aggregator,
  type Statistic,
} from '../../operations/statistics/aggregations';
import { viewOf } from '../../operations/tables/sharing';
import { atRisk, conditionsOf, riskOfFlatness, riskOfOutage } from '../../operations/trouble/risks';
import { inRunningSums } from '../../operations/trouble/small-errors';
import { accumulated, asTotal } from '../../operations/windows/accumulating';
import { WITH_BLANK_EDGE } from '../../operations/windows/edges';
import { chunkOf, keptForLater, windowObject } from '../../operations/windows/window-object';
import {
  edgeGaps,
  inputStep,
  inTableOrder,
  outOfOrder,
  overWindow,
  passingOverBlanks,
  rowsWindow,
  statedAsRows,
} from '../../operations/windows/windows';
import { SIDES, type Rewrite, type Step } from '../../result';
import { fresh, type Family, type MethodModel } from '../family';

const STATISTICS = aggregationsOf(
  'mean median sum min max std var sem skew kurt count nunique quantile rank first last corr cov',
);

const DRIFTING_WEIGHTS =
  'pandas counts the weights of a weighted variance from the first row that the run reads, so each run gets other values.';

type Closed = 'right' | 'left' | 'both' | 'neither';

interface Shape {
  readonly effect: string;
  readonly window: (step: Step) => Window;
  /** A gap shorter than this leaves a value in every window. */
  readonly bridges: number;
  readonly mostRows: number;
}

const rolling: MethodModel = (call, given, table) => {
  if (call.acrossColumns()) call.refuse('windowlint cannot follow rolling() across the columns.');
  const size = call.required('window');
  const minPeriods = call.integer('min_periods');
  const center = call.flag('center') ?? false;
  const closed = call.choice('closed', ['right', 'left', 'both', 'neither']) ?? 'right';
  const stride = call.integer('step') ?? 1;
  const isWeighted = call.has('win_type');
  if (isWeighted && closed !== 'right')
    call.refuse('pandas ignores `closed` in a window with a `win_type`.', 'Use shift().');

  const on = call.text('on');
  const rows = on === undefined ? given : { ...given, columns: given.columns.filter(({ name }) => name !== on) };
  const { timeline } = rows;

  const isTimed = numberOf(size) === undefined && size.kind !== 'native';
  if (isTimed || on !== undefined) requireStamps(call, given, on);
  const shape = isTimed
    ? timeShape(call, timeline, readFixedLength(call, size, 'window'), center, closed)
    : rowShape(call, timeline, size, center, closed);
  const rewrites = (): Rewrite[] =>
    center
      ? rewrite(
          'Drop center=True (changes the values: each window then ends at its timestamp)',
          dropKeyword(call, 'center'),
        )
      : [];
  const needsAll = (minPeriods ?? (isTimed ? 1 : Infinity)) > 1;

  const aggregator = (what: string): Aggregator => {
    const example = (): string => exampleOf(what, timeline, window);
    const step = call.step(shape.effect, {
      rewrites,
      example:
        isTimed || (Number.isFinite(timeline.spacing.maxGap) && !timeline.order.isShuffled) ? example : undefined,
    });
    const window = shape.window(step);
    const result = stride > 1 ? strided(call, rows, stride) : rows;
    return {
      rows: result,
      overlap: true,
      fewestRows: minPeriods ?? (isTimed ? 1 : undefined),
      signal: (signal, statistic) => {
        const { origin, leastRows = 1 } = statistic;
        if (isWeighted && origin === 'ignored')
          call.refuse(DRIFTING_WEIGHTS, 'Work it out from weighted means instead.');
        const source =
          origin === 'ignored' ? combine([signal], { reach: reachOfDifferences(signal), term: signal.term }) : signal;
        const skipsBlanks = statistic !== OWN_FUNCTION && statistic.name !== 'count';
        const { reach, linear } = overWindow(
          call.context,
          skipsBlanks ? passingOverBlanks(timeline, signal) : timeline,
          source,
          window,
          step,
        );
        if (
          statistic.name === 'count' &&
          (minPeriods === 0 || (!needsAll && (closed === 'right' || closed === 'both')))
        ) {
          const isFull = isTimed && !center && closed === 'right' && stride === 1 && hasEveryRow(timeline, signal);
          return gapless(withRisks(reach, []), {
            meaning: isFull ? { kind: 'settled', value: shape.mostRows } : undefined,
          });
        }
        const mayBeShort = needsAll || isWeighted || closed === 'left' || closed === 'neither' || origin === 'ignored';
        const lacksOwnRow = isTimed && !regularStep(timeline) && (closed === 'left' || closed === 'neither');
        const wanted = Math.max(leastRows, minPeriods ?? 0) + Number(lacksOwnRow);
        const gaps = mayHaveTooFew(timeline, shape, signal.gaps, wanted, isTimed)
          ? DATA_GAPS
          : gapsAfter(timeline, signal.gaps, needsAll ? 0 : shape.bridges, mayBeShort, isTimed);
        const needsOwnRow = !isTimed && minPeriods === undefined && closed === 'right';
        const ifEmpty = needsOwnRow && isBlankIfEmpty(signal) ? 'blank' : undefined;
        const isSum = statistic.name === 'mean' || statistic.name === 'sum';
        const mayTie = isSum && rangeOf(signal).hasFewDigits;
        const summed = mayTie ? { ...POSITIVE, isRounded: true, hasFewDigits: true } : undefined;
        const range =
          origin === 'ignored' && statistic.range
            ? {
                ...rangeOfSpread(rangeOf(signal)),
                isRounded: true,
                hasFewDigits: isWhole(signal) || rangeOf(signal).isInWholeSteps,
              }
            : summed;
        const result = Signal.of({
          range,
          // pandas takes an infinity in a window for a gap.
          reach: pastInfinities(mayBeShort ? union(reach, WITH_BLANK_EDGE) : reach),
          gaps,
          ifEmpty,
          linear: origin === 'kept' ? linear : undefined,
        });
        const isSparse =
          mayBeShort &&
          isTimed &&
          (regularStep(timeline) === undefined || timeline.spacing.unless) &&
          !Number.isFinite(call.context.input.spacing.maxGap);
        const risked = atRisk(result, isSparse ? riskOfOutage(step, 'a window has too few readings') : undefined);
        // A spread needs two rows and sums squares, a skew three and cubes.
        const kept = isSum || leastRows > 1 ? inRunningSums(call.site, signal, risked, leastRows) : risked;
        return statistic.needsSpread ? fromRunningSums(call, statistic, signal, kept) : kept;
      },
    };
  };
  const item = (): Value => {
    // On pandas 2 each window is a view, so the loop may have edited the table through an earlier one.
    const isView = call.context.versions.includes(2);
    const { signal } = chunkOf(rows, (isView && table.cell.value !== given ? table.cell.value : rows).columns);
    const chunk = {
      ...opaque(aggregator('result').signal(signal, OWN_FUNCTION)),
      dimensions: rows.form === 'frame' ? 2 : 1,
    };
    return isView ? viewOf(call.context, table, chunk) : chunk;
  };
  return {
    ...windowObject(call, rows, STATISTICS, aggregator),
    walk: stride === 1 && !numberingOf(rows) ? { timeline, item } : undefined,
  };
};

function hasEveryRow(timeline: Timeline, signal: Signal): boolean {
  const isOpen = !timeline.group && !timeline.edges.isDated && !timeline.spacing.unless && !timeline.descending;
  return isOpen && regularStep(timeline) !== undefined && signal.gaps.kind === 'none' && !mayBeUndefined(signal);
}

function mayHaveTooFew(timeline: Timeline, shape: Shape, gaps: Gaps, leastRows: number, isTimed: boolean): boolean {
  if (shape.mostRows < leastRows) return true;
  const longestGap =
    gaps.kind === 'bounded' ? gaps.longest : isTimed && !regularStep(timeline) ? timeline.spacing.maxGap : 0;
  // A row with a value counts itself.
  const isShort =
    gaps.kind === 'bounded' ? leastRows * longestGap > shape.bridges : (leastRows - 1) * longestGap >= shape.bridges;
  return leastRows > 1 && Number.isFinite(longestGap) && longestGap > 0 && isShort;
}

function gapsAfter(timeline: Timeline, gaps: Gaps, bridges: number, mayBeShort: boolean, isTimed: boolean): Gaps {
  if (gaps.kind === 'bounded' && gaps.longest > bridges) return DATA_GAPS;
  const inherited = gaps.kind === 'bounded' ? withEdge(NO_GAPS, edgeOnceBridged(gaps, timeline)) : gaps;
  if (!mayBeShort) return inherited;
  const ifUneven = timeline.spacing.cause === 'events' ? POSSIBLE_GAPS : DATA_GAPS;
  const sparse = isTimed && regularStep(timeline) === undefined ? ifUneven : NO_GAPS;
  return eitherGaps(inherited, eitherGaps(sparse, edgeGaps(timeline)));
}

function exampleOf(what: string, { spacing: { grid } }: Timeline, window: Window): string {
  const [history = 0, future = 0] = SIDES.map((side) =>
    typeof window[side] === 'number' ? window[side] + (window.slack?.[side] ?? 0) : 0,
  );
  return windowExample(what, history, future, grid);
}

/** A window by time needs the stamps: in the index, or in the column that `on` names. */
function requireStamps(call: Call, rows: Rows, column: string | undefined): void {
  const meaning = column === undefined ? undefined : readColumn(rows.columns, column)?.meaning;
  const holdsStamps = isOwnStamp(meaning) && !meaning.isWallClock && meaning.zone === rows.timeline.zone;
  const isTimed = rows.labels === 'time' || rows.labels === 'mirrored';
  if (column === undefined ? !isTimed : !holdsStamps) {
    call.refuse(`${call.name}() goes by times that are not known to be the rows' own timestamps.`);
  }
}

const BY_DURATION = "give the window as a duration, as in `rolling('1h')`";

function rowShape(call: Call, timeline: Timeline, size: Value, center: boolean, closed: Closed): Shape {
  const indexer = size.kind === 'native' ? size.options : undefined;
  const count =
    indexer?.name === 'FixedForwardWindowIndexer'
      ? indexer.bind('index_array window_size', (own) => own.integer('window_size'))
      : call.integer('window');
  if (count === undefined || count < 1) return call.refuse('The window of rolling() must be at least one row.');

  const end = indexer ? count - 1 : center ? Math.floor((count - 1) / 2) : 0;
  const first = end - count + 1 - Number(closed === 'left' || closed === 'both');
  const last = end - Number(closed === 'left' || closed === 'neither');
  const takesDuration = !indexer && !call.has('win_type') && !call.has('step');
  const looksAhead = Boolean(indexer) !== timeline.descending;
  const where = center ? 'around' : looksAhead ? 'from' : closed === 'left' ? 'before' : 'up to';
  return {
    effect: `covers the ${counted(last - first + 1, 'row')} ${where} each timestamp${looksAhead && !center ? ' onwards' : ''}`,
    window: (step) => {
      const window = rowsWindow(timeline, first, last, step, takesDuration ? BY_DURATION : undefined);
      return closed === 'right' ? statedAsRows(call.context, timeline, window) : window;
    },
    // The weights at the ends may be 0.
    bridges: (last - first + 1 - (call.has('win_type') ? 2 : 0)) * timeline.spacing.minGap,
    mostRows: last - first + 1,
  };
}

function timeShape(call: Call, timeline: Timeline, length: number, center: boolean, closed: Closed): Shape {
  if (length <= 0) call.refuse('The window of rolling() must be longer than zero.');
  const step = timeline.spacing.grid?.step;
  const farthest = (span: number, isIncluded: boolean): number => {
    if (step === undefined) return span;
    return (isIncluded ? Math.floor(span / step) : Math.ceil(span / step) - 1) * step;
  };
  const [above, below] = center ? [length / 2, length / 2] : [length, 0];
  const reachAbove = farthest(above, closed === 'left' || closed === 'both');
  const reachBelow = farthest(below, closed === 'right' || closed === 'both');
  const rounds = inputStep(call.context, timeline) > 0;
  const slack = inTableOrder(timeline, rounds ? above - reachAbove : 0, rounds ? below - reachBelow : 0);
  const where = center ? 'around' : timeline.descending ? 'after' : 'before';
  return {
    effect: `covers the ${formatDuration(length)} ${where} each timestamp`,
    window: (own) =>
      timeline.order.isShuffled ? outOfOrder(own) : { ...inTableOrder(timeline, reachAbove, reachBelow), slack },
    bridges: closed === 'neither' ? length - (step ?? 1) : length,
    mostRows:
      timeline.spacing.minGap > 0 ? Math.floor((reachAbove + reachBelow) / timeline.spacing.minGap) + 1 : Infinity,
  };
}

function strided(call: Call, rows: Rows, stride: number): Rows {
  const reason = `step=${stride} keeps one row in ${stride}, counted from the first row that the run reads.`;
  const rewrites = (): Rewrite[] =>
    rewrite(
      'Drop step= (gives a value on every row, which changes all that is made from them)',
      dropKeyword(call, 'step'),
    );
  const obstacle = driftingBins(call.site.span, reason, BY_THE_CLOCK, { rewrites });
  return thinned(call.context, rows, stride, obstacle, call.step(''));
}

const expanding: MethodModel = (call, rows) => {
  const waits = (call.integer('min_periods') ?? 1) > 1;
  return windowObject(call, rows, STATISTICS, () => ({
    rows,
    signal: (signal, { name }): Signal => {
      const total = name === 'sum' && !waits && !mayBeUndefined(signal) ? asTotal(call, signal, []) : undefined;
      const result = accumulated(call, rows.timeline, total ?? signal, total !== undefined);
      return result.restated({ gaps: eitherGaps(signal.gaps, edgeGaps(rows.timeline)) });
    },
  }));
};

export const rollingWindows: Family = {
  title: 'Rolling windows',
  summary:
    'By time or by rows, with `center`, `closed`, `step`, `on`, a forward indexer or a reversed table. A function given to `apply` is followed, so anything it reads beyond its window counts.',
  methods: {
    rolling: fresh('window min_periods center ~win_type on ^axis closed step', rolling),
    expanding: fresh('min_periods', expanding),
  },
  functions: { 'pandas.api.indexers: FixedForwardWindowIndexer': fresh('*args **', keptForLater) },
  members: { Rolling: [...STATISTICS.keys(), 'agg', 'aggregate', 'apply', 'pipe'] },
};

/** pandas carries sums of powers from one window to the next, so what it makes of a flat or blank window depends on the rows before. */
function fromRunningSums(call: Call, { name }: Statistic, given: Signal, result: Signal): Signal {
  if (name === 'corr') {
    if (ties(given))
      call.refuse(
        'These values can stay the same for a whole window. Then the correlation is 0/0, and rounding decides whether a run writes a number for it.',
        'Correlate the readings before they are rounded, limited or filled. Or use the covariance, which does not divide by the spread.',
      );
    const reason = 'The correlation is then 0/0, and rounding decides whether a run writes a number for it.';
    return result.unless(conditionsOf([riskOfFlatness(call.site)], reason));
  }
  const reason = `On pandas 3, ${name}() stays blank for the rest of the run after a window with no values.`;
  if (!call.context.versions.includes(3)) return result;
  if (!mayBeBlank(given)) return result.unless(conditionsOf(given.reach.risks, reason));
  const obstacle = dataDependent(call.site.span, reason, `${FILL_GAPS} Or ${DECLARE}.`);
  return combine([result], {
    reach: call.context.extend(result.reach, { history: obstacle, future: 0 }, call.step('')),
  });
}
