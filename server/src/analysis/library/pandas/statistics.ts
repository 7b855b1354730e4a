import { thinnedGaps } from '../../domain/gaps';
import { isOwnStamp } from '../../domain/meaning';
import { constant, numberOf, textOf, TRUE } from '../../domain/plain';
import { dependsOnRows, union } from '../../domain/reach';
import {
  fullReach,
  isExactName,
  isStillEmpty,
  isWide,
  mapSignals,
  wholeSignal,
  type Column,
  type Rows,
} from '../../domain/rows';
import { combine, CONSTANT, Signal } from '../../domain/signal';
import { pickedSpacing } from '../../domain/spacing';
import { markedAs } from '../../domain/term';
import type { Call, Site } from '../../machine/call';
import { asValue, type Context } from '../../machine/context';
import { signalOf, tablesIn } from '../../machine/dependence';
import { opaque, tuple, type Value } from '../../machine/values';
import { countOfColumns } from '../../operations/bins/spread-columns';
import { acrossEachRow } from '../../operations/pairing/alignment';
import { stampsOf } from '../../operations/rows/labels';
import { hasDistinctStamps } from '../../operations/rows/ties';
import { timeNamedBy } from '../../operations/stamps/ticks';
import { isAcross, reduce, throughout } from '../../operations/statistics/reducing';
import { lengthOfRows, statisticOf, valueAtEdge } from '../../operations/statistics/whole-run';
import { selectColumns } from '../../operations/tables/columns';
import { onFading } from '../../operations/trouble/small-errors';
import { unsureRows } from '../../operations/trouble/unknown';
import { areDistinctStamps, gapTest, isFull, verdictOnRows } from '../../operations/values/verdicts';
import { fresh, type Family, type MethodModel } from '../family';
import { wholeTable } from '../shared/reductions';

const reducingMethod: MethodModel = (call, rows) => reduce(call, rows, isAcross(call, rows));

/** Which rows are kept, or their order, depends on all of them. */
const rearranged: MethodModel = (call, rows) => {
  if (rows.timeline.group) return rearrangedInGroup(call, rows);
  const { reach } = signalOf(tuple([call.context.table(throughout(call, rows))]));
  const { timeline } = unsureRows(union(reach, fullReach(rows.timeline, CONSTANT)));
  return { ...mapSignals(rows, (signal) => Signal.of({ reach, gaps: signal.gaps })), timeline };
};

function rearrangedInGroup(call: Call, rows: Rows): Rows {
  const { reach } = signalOf(asValue(call.context, reduce(call, rows, false)));
  const kept = rows.timeline.subset(rows.timeline.id.subset(), reach, pickedSpacing);
  return {
    ...mapSignals(rows, ({ gaps }) => Signal.of({ reach, gaps: thinnedGaps(gaps) })),
    timeline: kept.shuffled(),
  };
}

/** Rows that hold their own stamps are never alike. */
const dropDuplicates: MethodModel = (call, rows, table) => {
  const subset = call.value('subset');
  const tested = subset ? selectColumns(rows, subset) : rows;
  const isStamp = ({ signal: { meaning } }: Column): boolean =>
    meaning?.kind === 'stamp' && meaning.earliest === meaning.latest && !meaning.isWallClock;
  // One timestamp is as good as another that is equal to it, so it does not matter which is kept.
  if (
    rows.form === 'index' &&
    isOwnStamp(timeNamedBy(wholeSignal(rows).meaning)) &&
    textOf(call.value('keep') ?? constant('first'))
  )
    return { ...rows, timeline: rows.timeline.reordered({ repeats: 'none', ties: undefined }) };
  if (!tested?.columns.some(isStamp) || !hasDistinctStamps(rows.timeline)) return rearranged(call, rows, table);

  return rows;
};

function anyAnswer(context: Context, site: Site, rows: Rows): Value {
  return opaque(statisticOf(context, site, 'This test', rows.timeline, wholeSignal(rows)));
}

export const statistics: Family = {
  title: 'Statistics of the whole frame',
  summary:
    '`x1.mean()` depends on which rows a run happens to read, so no offset makes it right. With `axis=1` these work row by row, and inside a `groupby` they cover one group. In Interval mode, the mean or median time between rows is known to be the interval.',
  methods: {
    'mean median min max skew kurt kurtosis idxmax idxmin argmax argmin': fresh(
      'axis ~skipna ~numeric_only',
      reducingMethod,
    ),
    'sum prod product': fresh('axis ~skipna ~numeric_only ~min_count', reducingMethod),
    'std var sem': fresh('axis ~skipna ~ddof ~numeric_only', reducingMethod),
    'any all': fresh('axis ~bool_only ~skipna', reducingMethod),
    'count mode ptp': { ...fresh('~dropna * axis', reducingMethod), ofFrames: 'axis ~numeric_only ~dropna' },
    nunique: { ...fresh('~dropna', reducingMethod), ofFrames: 'axis ~dropna' },
    quantile: {
      ...fresh('+q ~interpolation', reducingMethod),
      ofFrames: '+q axis ~numeric_only ~interpolation',
    },
    'corr equals': fresh('+other ~method ~min_periods * ~numeric_only', reducingMethod),
    cov: fresh('+other ~min_periods ~ddof * ~numeric_only', reducingMethod),
    corrwith: fresh('+other axis ~drop ~method ~numeric_only ~min_periods', reducingMethod),
    'autocorr describe value_counts unique item memory_usage to_dict to_json to_string to_markdown to_html to_latex':
      fresh('*args **', (call, rows) => {
        if (call.unread().some((option) => dependsOnRows(signalOf(option).reach))) call.unreadable('options');
        return reduce(call, rows, false);
      }),
    dot: fresh('+other', (call, rows) =>
      reduce(call, rows, rows.form === 'frame' && tablesIn(call.operands()).length === 0),
    ),
    rank: fresh('axis ~method ~numeric_only ~na_option ~ascending ~pct', (call, rows) =>
      mapSignals(call.acrossColumns() ? acrossEachRow(call, rows) : throughout(call, rows), (signal) =>
        onFading(call.site, signal, signal),
      ),
    ),
    'nlargest nsmallest': fresh('+n ~columns ~keep', rearranged),
    sample: fresh('+n +frac ~replace +weights ~random_state', (call, rows, table) =>
      rows.timeline.group && numberOf(call.value('random_state')) === undefined
        ? call.refuse('sample() draws other random numbers in each run.', 'Give it `random_state=0`.')
        : rearranged(call, rows, table),
    ),
    argsort: fresh('~axis ~kind', rearranged),
    drop_duplicates: fresh('subset * ~keep @inplace', dropDuplicates),
    'first_valid_index last_valid_index': fresh('', (call, rows) =>
      valueAtEdge(
        call.context,
        call.site,
        call.label(),
        rows.timeline,
        rows.labels === 'time' && isFull(rows) ? stampsOf(rows) : markedAs('label', combine([wholeSignal(rows)])),
        call.name.startsWith('first') ? 0 : -1,
      ),
    ),
  },
  attributes: {
    size: (context, { cell: { value: rows } }, site) => {
      const length = isStillEmpty(rows) ? constant(0) : lengthOfRows(context, site, rows.timeline);
      // With several columns it passes a limit no later than the length does, but is not the length.
      return isWide(rows) && length.kind === 'count' ? opaque(length.signal) : length;
    },
    shape: (context, { cell: { value: rows } }, site) => {
      const length = isStillEmpty(rows) ? constant(0) : lengthOfRows(context, site, rows.timeline);
      const isCounted =
        rows.form === 'frame' &&
        !rows.isOrderUnsure &&
        rows.columns.every(({ name }) => isExactName(name) || (name.isInput && rows.columns.length === 1));
      const width = isCounted
        ? constant(rows.columns.length)
        : opaque(countOfColumns(rows.columns.map(({ name }) => name)));
      return tuple(rows.form === 'frame' || rows.isTwoDimensional ? [length, width] : [length]);
    },
    hasnans: (context, { cell: { value: rows } }, site) =>
      verdictOnRows(
        context,
        site,
        'any',
        mapSignals(rows, (signal) => gapTest(signal, true)),
      ) ?? anyAnswer(context, site, rows),
    is_unique: (context, { cell: { value: rows } }, site) =>
      areDistinctStamps(rows) ? TRUE : anyAnswer(context, site, rows),
  },
  functions: { 'pandas: qcut': fresh('a|x +q ~labels * ~precision ~duplicates', wholeTable) },
};
