// Reading some of a table's rows: by mask, by slice, or one at a time.
import { DAY } from '../../../time/units';
import { NO_GAPS } from '../../domain/gaps';
import { isOwnStamp } from '../../domain/meaning';
import { dataDependent } from '../../domain/obstacles';
import { constant, FALSE, numberOf, TRUE } from '../../domain/plain';
import { NO_REACH, withRisks } from '../../domain/reach';
import { fullReach, isWide, single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, CONSTANT, gapless, isBlankIfEmpty, pastGaps, uniform, type Signal } from '../../domain/signal';
import { negationOf, oneColumnOf, testOf } from '../../domain/term';
import { Call } from '../../machine/call';
import { signalOn } from '../../operations/pairing/alignment';
import { positionsOf } from '../../operations/rows/positions';
import { filtered, sliced, timeOfDayMask, untilDate } from '../../operations/rows/selecting';
import { hasDistinctStamps, repeatedStamps } from '../../operations/rows/ties';
import { formulaOn, selectColumns } from '../../operations/tables/columns';
import { conditionsOf, riskOfOutage } from '../../operations/trouble/risks';
import { dependsOnEvents, inTableOrder, overWindow } from '../../operations/windows/windows';
import { fresh, viewOnPandas2, type Family, type MethodModel } from '../family';

function withoutBlankColumns({ context, site }: Call, rows: Rows): Rows {
  const reason =
    'dropna() of columns keeps or drops each by all the rows that the run reads, so runs differ in their columns.';
  const presence = context.obstruct(
    NO_REACH,
    dataDependent(site.span, reason, 'Leave it out: a blank is not written.'),
  );
  return {
    ...rows,
    columns: rows.columns.map(({ signal }) => ({ name: { presence }, signal: signal.needing(presence) })),
  };
}

const dropna: MethodModel = (call, rows) => {
  const { timeline } = rows;
  const [how, least] = [call.choice('how', ['any', 'all']) ?? 'any', call.integer('thresh')];
  if (call.acrossColumns()) return withoutBlankColumns(call, rows);
  if (least !== undefined && least < 1) call.unreadable('thresh');
  const subset = call.value('subset');
  const tested = subset ? (selectColumns(rows, subset) ?? call.unreadable('subset')) : rows;
  const needsAll = (how === 'any' && least === undefined) || !isWide(tested);
  const whole = wholeSignal(tested);
  const { reach, gaps } = combine(tested.columns.map(({ signal }) => signal));
  const kept = filtered(
    call.context,
    rows,
    gaps.kind === 'none' ? uniform(TRUE, reach) : negationOf(testOf('isna', [needsAll ? whole : oneColumnOf(whole)])),
  );
  const isClean = (signal: Signal): boolean => needsAll && tested.columns.some((column) => column.signal === signal);
  const columns = rows.columns.map((column, at) =>
    isClean(column.signal)
      ? {
          ...column,
          signal: column.signal.restated({ reach: pastGaps(column.signal.reach), gaps: NO_GAPS, ifEmpty: undefined }),
        }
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

const byTimeOfDay: MethodModel = (call, rows) => {
  const inclusive = call.choice('inclusive', ['both', 'neither', 'left', 'right']) ?? 'both';
  const { mask, length } = timeOfDayMask(call, rows.timeline, inclusive);
  const clockChange = rows.timeline.zone?.clockChange ?? 0;
  const result = filtered(call.context, rows, mask);
  const { cause, minGap, maxGap } = rows.timeline.sorted().spacing;
  const isEvents =
    cause === 'events' &&
    !Number.isFinite(result.timeline.sorted().spacing.maxGap) &&
    length > (Number.isFinite(maxGap) ? maxGap : minGap);
  if (!isEvents) return result;
  const outage = riskOfOutage(call.site, 'that part of a day has no reading');
  const [condition] = conditionsOf([outage], 'The rows that are kept are then more than a day apart.');
  const unless = Number.isFinite(maxGap) ? rows.timeline.spacing.unless : condition;
  // So short a part of the day may be the very hour that the clocks skip.
  const days = length <= clockChange ? 2 : 1;
  return {
    ...result,
    timeline: result.timeline.respaced({ maxGap: days * DAY + length + clockChange, cause: 'events', unless }),
  };
};

function sliceMethod(bounds: (count: number) => readonly [number | undefined, number | undefined]): MethodModel {
  return (call, rows) => {
    const [start, stop] = bounds(call.integer('n') ?? 5).map((value) =>
      value === undefined ? undefined : ({ kind: 'constant', value } as const),
    );
    return sliced(call.context, call.site, rows, { kind: 'slice', start, stop, step: undefined });
  };
}

const positionsByTime: MethodModel = (call, rows) => {
  const { meaning } = wholeSignal(rows);
  if (!isOwnStamp(meaning) || meaning.isWallClock || meaning.zone?.name !== rows.timeline.zone?.name)
    call.refuse(`windowlint can follow ${call.name}() only for the index of a table.`);
  return positionsOf(call, rows, timeOfDayMask(call, rows.timeline, 'both').mask);
};

const truncate: MethodModel = (call, rows) => {
  const [before, after] = [call.text('before'), call.text('after')];
  const later = before === undefined ? rows : untilDate(call.context, rows, '>=', constant(before));
  return after === undefined ? later : untilDate(call.context, later, '<=', constant(after));
};

const query: MethodModel = (call, rows) => {
  const mask = formulaOn(call, rows, call.text('expr') ?? '');
  return filtered(call.context, rows, signalOn(call.context, call.site, mask, rows));
};

const duplicated: MethodModel = (call, rows) => {
  const { timeline } = rows;
  const keep = numberOf(call.value('keep')) === 0 ? undefined : (call.text('keep') ?? 'first');
  const { meaning, reach } = wholeSignal(rows);
  if (meaning?.kind !== 'stamp' || meaning.earliest !== meaning.latest)
    return call.refuse('duplicated() looks through every earlier row, which windowlint cannot follow.');
  const change = meaning.isWallClock ? meaning.zone?.clockChange : undefined;
  if (!change)
    return single(
      rows,
      'array',
      hasDistinctStamps(timeline) ? uniform(FALSE, reach) : repeatedStamps(timeline, keep !== undefined).needing(reach),
    );
  const kept = timeline.order.isShuffled ? undefined : keep;
  const window = inTableOrder(timeline, kept === 'last' ? 0 : change, kept === 'first' ? 0 : change);
  const step = call.step('looks for the same local time, which comes twice when the clocks go back');
  return single(rows, 'array', gapless(overWindow(call.context, timeline, CONSTANT, window, step).reach));
};

export const selection: Family = {
  title: 'Masks and slices',
  summary:
    '`x1[x1 > 0]` leaves gaps of any length, so a `rolling(12)` after it has no known duration. `between_time` leaves gaps of a known length. `head` and `tail` of the whole table pick other rows in each run.',
  methods: {
    dropna: fresh('* axis how thresh subset @inplace', dropna),
    between_time: fresh('start_time end_time inclusive', byTimeOfDay),
    at_time: fresh('time', byTimeOfDay),
    indexer_between_time: fresh('start_time end_time', positionsByTime),
    indexer_at_time: fresh('time', positionsByTime),
    head: viewOnPandas2(
      'n',
      sliceMethod((count) => [undefined, count]),
    ),
    tail: viewOnPandas2(
      'n',
      sliceMethod((count) => (count === 0 ? [undefined, 0] : [-count, undefined])),
    ),
    query: fresh('expr * @inplace ~parser ~engine', query),
    truncate: fresh('before after * @copy', truncate),
    duplicated: fresh('keep', duplicated),
  },
};
