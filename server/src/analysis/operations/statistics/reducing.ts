import { asCount, compared, mayLackRows } from '../../domain/counts';
import { NO_GAPS, withEdge } from '../../domain/gaps';
import { isWhole } from '../../domain/held-as';
import { words } from '../../domain/names';
import { constant, NONE, numberOf } from '../../domain/plain';
import { ANY, rangeOf, rangeOfOptions } from '../../domain/range';
import { NO_REACH, union } from '../../domain/reach';
import { isWide, mapSignals, numberingOf, single, wholeSignal, type Rows } from '../../domain/rows';
import { BLANK, combine, isBlankIfEmpty, mayBeUndefined, pastGaps, Signal } from '../../domain/signal';
import { shortestSpan } from '../../domain/spacing';
import { isTest, markedAs, negationOf, testOf } from '../../domain/term';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { opaque, tuple, type Value } from '../../machine/values';
import { SIDES } from '../../result';
import { seenAcrossColumns } from '../bins/spread-columns';
import { besideEachRow } from '../pairing/alignment';
import { noteStatistic, noteWeights } from '../trouble/failures';
import { raisesOnFewer } from '../trouble/length-guards';
import { atRisk, riskOfFlatness } from '../trouble/risks';
import { onFading } from '../trouble/small-errors';
import { asWholeNumbers } from '../values/conversions';
import { gapTest, haveSameStamps, knownValue, verdict, verdictOnRows } from '../values/verdicts';
import { raisesOnEdgeBlanks } from '../windows/edges';
import { inTableOrder } from '../windows/windows';
import { statisticNamed } from './aggregations';
import { isTally, onlyItem, tallyOf } from './tallies';
import { COUNTS, statisticOf, typicalOfRun, valueAtEdge } from './whole-run';

/** Of a column that is the same on every row, these give that value. */
const TYPICAL = words('mean median min max mode nanmean nanmedian amin amax unique');

const COUNTS_TRUE = words('any all sum count_nonzero');

export function reduce(call: Call, rows: Rows, isAcross: boolean): Value | Rows {
  const others = call.operands();
  // numpy hands most of a Series' statistics to pandas.
  const isOfPandas =
    rows.form !== 'array' && !(/^(?:median|average|percentile|quantile)$/.test(call.name) && call.has('a'));
  const skipsGaps = call.name.startsWith('nan') || (isOfPandas && call.flag('skipna') !== false);
  const signal = wholeSignal(
    isAcross
      ? seenAcrossColumns(
          rows,
          !skipsGaps || call.has('min_count') || call.has('dropna') || others.length > 0 ? undefined : call.name,
        )
      : rows,
  );
  if (isAcross) {
    if (call.name.startsWith('idx')) raisesOnEdgeBlanks(call, call.context.table(rows));
    if (call.has('numeric_only') && rows.columns.some((one) => one.signal.heldAs === 'flags'))
      call.refuse(
        'pandas holds these flags as objects in a run where one was blank, and then leaves their column out.',
        'Fix the type first, with `astype(float)`.',
      );
    for (const weights of rowsOf(call.value('weights'))?.columns ?? [])
      noteWeights(call, rows.timeline, weights.signal);
    if (statisticNamed(call.name).isList)
      call.refuse(
        `Across the columns, ${call.name}() makes as many columns as the run's longest answer needs.`,
        'For a vote of three columns, take their median.',
      );
    if (call.has('q') && numberOf(call.value('q')) === undefined)
      call.refuse(`Across the columns, windowlint can follow ${call.name}() only for one fixed number at a time.`);
    const isNeverBlank = COUNTS.has(call.name) && !call.has('min_count') && (skipsGaps || !/sum|prod/.test(call.name));
    const gaps = isNeverBlank ? NO_GAPS : signal.gaps;
    const reach = union(isNeverBlank ? pastGaps(signal.reach) : signal.reach, besideEachRow(call, rows, others).reach);
    const ifEmpty =
      TYPICAL.has(call.name) && rows.columns.every((one) => isBlankIfEmpty(one.signal)) ? 'blank' : undefined;
    const { needsSpread, jumps, origin } = statisticNamed(call.name);
    const range = rangeOfOptions([ANY, ...rows.columns.map((one) => rangeOf(one.signal))]);
    const own = Signal.of({
      reach,
      gaps,
      ifEmpty,
      range: origin === 'kept' || call.name === 'sum' ? range : undefined,
    });
    const plain = atRisk(
      call.name.startsWith('arg') ||
        call.name.startsWith('count') ||
        (call.name === 'sum' && isNeverBlank && rows.columns.every((one) => isWhole(one.signal)))
        ? asWholeNumbers(own)
        : own,
      needsSpread ? riskOfFlatness(call.site) : undefined,
    );
    const result = single(
      rows,
      rows.form === 'array' ? 'array' : 'series',
      jumps ? onFading(call.site, signal.restated({ range }), plain) : plain,
    );
    return { ...result, isTwoDimensional: call.flag('keepdims') || undefined, isWide: others.length > 0 };
  }
  if (rows.timeline.group && isWide(rows) && call.has('a') && !call.has('axis'))
    call.refuse(
      `With no axis, ${call.name}() takes in all the columns of a group, which windowlint cannot follow.`,
      "Use pandas' own method, or one column at a time.",
    );
  if (call.name.startsWith('idx') && rows.timeline.group && numberingOf(rows))
    call.refuse(
      `${call.name}() gives a row's number, which differs from run to run.`,
      'Make the timestamps the index first.',
    );
  const { meaning } = signal;
  if (call.name === 'item') raisesOnFewer(call.context, call.site.span, rows.timeline, 1, call.label());
  if (call.name === 'item') return valueAtEdge(call.context, call.site, call.label(), rows.timeline, signal, 0);
  // `unique()` also lists the blank at an edge, and numpy's may add positions or counts.
  const listsMore = call.name === 'unique' && call.args.length + call.keywords.size > 1;
  const seesBlank =
    (call.name === 'unique' || !skipsGaps || call.flag('dropna') === false) && keepsBlankEdge(rows, signal);
  const isTypical = others.length === 0 && !listsMore && !seesBlank && (TYPICAL.has(call.name) || isTally(call, rows));
  const typical = isTypical ? typicalOfRun(call.context, call.site, call.label(), rows.timeline, signal) : undefined;
  if (typical && call.name === 'nunique') return constant(1);
  if (typical && call.name === 'value_counts') return tallyOf(call, rows, typical);
  if (typical && call.name === 'mode' && rows.form === 'series') return onlyItem(call.name, typical);
  if (typical) return call.name === 'mode' || call.name === 'unique' ? tuple([typical]) : typical;
  if (meaning?.kind === 'stamp' && (call.name === 'min' || call.name === 'max')) {
    return valueAtEdge(
      call.context,
      call.site,
      call.label(),
      rows.timeline,
      signal,
      (call.name === 'min') === rows.timeline.descending ? -1 : 0,
    );
  }
  const settled =
    COUNTS_TRUE.has(call.name) && others.length === 0
      ? verdictOnRows(call.context, call.site, call.name, rows)
      : undefined;
  if (settled) return settled;
  const counted =
    call.name === 'count'
      ? verdictOnRows(
          call.context,
          call.site,
          'sum',
          mapSignals(rows, (own) => gapTest(own, false)),
        )
      : undefined;
  const share =
    call.name === 'mean' ? knownValue(verdictOnRows(call.context, call.site, 'sum', rows) ?? NONE) : undefined;
  if (counted?.kind === 'count') return counted;
  if (share && !mayLackRows(rows.timeline)) return verdict(0);
  if (/equals?$/.test(call.name) && haveSameStamps(rows, rowsOf(others[0]))) return verdict(true);

  const [foreign] = tablesIn(others).filter(({ cell }) => cell.value.timeline.group !== rows.timeline.group);
  const timeline = foreign ? rows.timeline.restated({ group: undefined }) : rows.timeline;
  const ifTooFew = call.has('min_count') || call.has('min_periods') ? [BLANK] : [];
  const source = combine([signal.restated({ ifEmpty: undefined }), signalOf(tuple(others)), ...ifTooFew]);
  noteStatistic(call, rows);
  return opaque(
    asCounting(call, rows, statisticOf(call.context, call.site, `${call.name}()`, timeline, source, call.name)),
  );
}

function keepsBlankEdge({ timeline }: Rows, { gaps, reach }: Signal): boolean {
  const cut = inTableOrder(timeline, timeline.edges.front, timeline.edges.back);
  return gaps.atEdge !== undefined && SIDES.some((side) => shortestSpan(timeline, cut[side]) < reach[side].span);
}

/** The result, marked if it names a row, lists values, counts rows or asks whether there are any. */
function asCounting({ name }: Call, rows: Rows, result: Signal): Signal {
  const signal = wholeSignal(rows);
  const count = (mask: Signal): Signal => asCount(result, rows.timeline, mask);
  // Where there is no such row, the call itself raises.
  if (name === 'idxmax' || name === 'idxmin')
    return markedAs('label', result.restated({ gaps: withEdge(result.gaps, undefined) }));
  const isOfReadings = signal.reach.lineage === undefined && !mayBeUndefined(signal) && !mayLackRows(rows.timeline);
  if ((name === 'max' || name === 'min') && isOfReadings && !rows.timeline.group) return markedAs(name, result);
  if (statisticNamed(name).isList) return markedAs('list', result);
  // `mask.all()` asks whether `~mask` leaves no rows.
  if (name === 'all') return compared(count(negationOf(signal)), '==', 0);
  if (name === 'any') return compared(count(signal), '>', 0);
  if (rows.columns.length > 1 || rows.isTwoDimensional) return result;
  if (name === 'count' || name === 'nunique') return count(negationOf(testOf('isna', [signal])));
  return COUNTS_TRUE.has(name) && isTest(signal) ? count(signal) : result;
}

export function isAcross(call: Call, rows: Rows): boolean {
  const isLastAxis = numberOf(call.value('axis')) === -1;
  return isLastAxis ? rows.form === 'frame' || rows.isTwoDimensional === true : call.acrossColumns();
}

/** A table in which any value may depend on any row. */
export function throughout(call: Call, rows: Rows): Rows {
  noteStatistic(call, rows);
  const others = signalOf(tuple(call.unread()));
  return mapSignals(rows, (signal) =>
    combine([
      statisticOf(call.context, call.site, `${call.name}()`, rows.timeline, combine([signal, others]), call.name),
      Signal.of({ reach: NO_REACH, gaps: signal.gaps }),
    ]),
  );
}
