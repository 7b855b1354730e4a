// The index: reading it, moving it into a column and back, and replacing it.
import { spellFrequency } from '../../../time/frequency';
import { mayLackRows } from '../../domain/counts';
import { dataDependent } from '../../domain/obstacles';
import { constant, FALSE, NONE, textOf, TRUE } from '../../domain/plain';
import { NO_REACH, obstaclesOf, OWN_ROW, union, unionOf } from '../../domain/reach';
import { numberingOf, single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, CONSTANT, gapless, Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { isRising } from '../../domain/timeline';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import { itemsOf, opaque, type Value } from '../../machine/values';
import { withoutLevels } from '../../operations/bins/levels';
import { spreadColumn } from '../../operations/bins/spread-columns';
import {
  columnOfTimes,
  indexedBy,
  indexOf,
  inOrder,
  labelsOf,
  resetIndex,
  withIndex,
} from '../../operations/rows/labels';
import { afterSort } from '../../operations/rows/ties';
import { statisticOf } from '../../operations/statistics/whole-run';
import { selectColumns, withNames } from '../../operations/tables/columns';
import { raisesOnFewer, requireRows } from '../../operations/trouble/length-guards';
import { areDistinctStamps } from '../../operations/values/verdicts';
import { fresh, type Family, type MethodModel } from '../family';
import { timeMemberOfRows } from '../shared/time-members';

const resetIndexMethod: MethodModel = (call, rows) => {
  const drops = call.flag('drop') ?? false;
  if (call.has('level') && rows.levels && rows.labels === 'time') {
    const { taken, rest } = withoutLevels(call, rows, call.required('level'));
    return drops ? rest : { ...rest, form: 'frame', columns: [...taken, ...rows.columns] };
  }
  call.value('level');
  const indexName = call.text('names') ?? rows.indexName;
  const name = call.text('name');
  const named = name === undefined ? rows : single(rows, rows.form, wholeSignal(rows), name);
  if (drops || rows.levels || rows.labels === 'time') return resetIndex({ ...named, indexName }, drops);
  const free = rows.columns.some((column) => column.name === 'index') ? 'level_0' : 'index';
  return resetIndex(
    { ...named, levels: [{ name: indexName ?? free, signal: labelsOf(call.context, call.site, rows) }] },
    false,
  );
};

const sortIndex: MethodModel = (call, rows) => {
  if (call.acrossColumns()) return { ...rows, isOrderUnsure: true };
  const numbered = numberingOf(rows)?.order;
  if (rows.labels === 'other' || rows.labels === 'mirrored' || numbered?.isShuffled)
    call.refuse('windowlint cannot follow sort_index() on an index that does not hold the timestamps.');
  const descending = !(call.flag('ascending') ?? true);
  const sorted = inOrder(rows, numbered?.descending ? !descending : descending);
  return rows.labels === 'time' || rows.labels === 'ticks' ? afterSort(call, sorted, sorted === rows) : sorted;
};

const sortValues: MethodModel = (call, rows) => {
  const keys = rows.form === 'frame' ? (itemsOf(call.value('by')) ?? [call.required('by')]) : [];
  const [first = wholeSignal(rows), ...others] = keys.map((key) => {
    const column = selectColumns(rows, key);
    return (column ? wholeSignal(column) : columnOfTimes(rows, textOf(key) ?? '')) ?? call.unreadable('key');
  });
  if (!risesWithTime(first))
    call.refuse('sort_values() takes the rows out of order of time, which windowlint cannot follow.');
  const sorted = inOrder(rows, !(call.flag('ascending') ?? true));
  const { timeline } = sorted;
  if (others.length === 0 || timeline.order.repeats === 'none') return afterSort(call, sorted, false);
  // A sort by several columns is always stable.
  return {
    ...sorted,
    timeline: timeline.reordered({ ties: union(timeline.order.ties ?? NO_REACH, combine(others).reach) }),
  };
};

function risesWithTime({ meaning, gaps }: Signal): boolean {
  return (
    !gaps.atEdge &&
    meaning?.kind === 'stamp' &&
    meaning.earliest === meaning.latest &&
    !(meaning.isWallClock && meaning.zone?.clockChange)
  );
}

/** A fact about an index that is not known to be the same in every run. */
function ofThisRun(context: Context, site: Site, label: string, rows: Rows): Value {
  return opaque(statisticOf(context, site, label, rows.timeline, wholeSignal(rows), 'any'));
}

function frequencyOf(context: Context, site: Site, rows: Rows, name: 'freq' | 'freqstr' | 'inferred'): Value {
  const { timeline } = rows;
  const areStamps = risesWithTime(wholeSignal(rows)) && isRising(timeline);
  const length = areStamps ? regularStep(timeline) : undefined;
  const { kind } = timeline.id.unmoved.of.origin;
  // Bins have a frequency, and irregular events have none, though a few of them can be evenly spaced.
  const isFixed =
    name !== 'inferred' && (timeline.bins ? kind === 'derived' && !mayLackRows(timeline) : kind === 'input');
  if (!length && !(areStamps && isFixed)) {
    if (kind !== 'input' || regularStep(timeline)) return ofThisRun(context, site, 'The frequency', rows);
    const reason =
      'The frequency is worked out from the rows that the run reads, and the time between rows is not recorded.';
    return opaque(gapless(context.obstruct(OWN_ROW, dataDependent(site.span, reason, '', { settings: ['interval'] }))));
  }
  if (name === 'inferred') requireRows(context, site.span, timeline, 3, 'Inferring the frequency');
  if (!length) return opaque(CONSTANT);
  const spelling = spellFrequency(length);
  // pandas leaves out a count of 1.
  const text = constant(spelling.replace(/^1(?=\D)/, ''));
  if (name === 'inferred') return text;
  const frequency = { kind: 'fixed', length, inDays: false } as const;
  const recorded: Value = name === 'freq' ? { kind: 'offset', frequency, spelling: `'${spelling}'` } : text;
  // Evenly spaced timestamps need not have a frequency recorded.
  return { kind: 'choice', condition: NO_REACH, options: [recorded, NONE] };
}

function throughIndex(call: Call, rows: Rows): Value | Rows {
  const { context, site } = call;
  const member =
    timeMemberOfRows(context, rows.form === 'index' ? rows : indexOf(context, site, rows), call.name) ?? NONE;
  const { args, keywords } = call.rest();
  const index = context.interpreter.call(member, args, site, keywords);
  return rows.form === 'index' ? index : withIndex(context, site, rows, index);
}

export const labels: Family = {
  title: 'The index',
  summary:
    "You can move the timestamps into a column and back. Moving them, as with `index + pd.Timedelta('1h')`, changes the history and the future. In Interval mode, a sampling rate read from the index is the interval. If rows share a timestamp, sort with `kind='stable'` to keep their order.",
  attributes: {
    index: (context, { cell }, site) => indexOf(context, site, cell.value),
    freq: (context, { cell }, site) => frequencyOf(context, site, cell.value, 'freq'),
    freqstr: (context, { cell }, site) => frequencyOf(context, site, cell.value, 'freqstr'),
    inferred_freq: (context, { cell }, site) => frequencyOf(context, site, cell.value, 'inferred'),
    is_monotonic_increasing: (context, { cell: { value: rows } }, site) => {
      const { timeline } = rows;
      const isInOrder = risesWithTime(wholeSignal(rows)) && isRising(timeline) && timeline.order.repeats === 'none';
      return rows.form === 'index' && isInOrder ? TRUE : ofThisRun(context, site, 'This test', rows);
    },
    has_duplicates: (context, { cell }, site) =>
      areDistinctStamps(cell.value) ? FALSE : ofThisRun(context, site, 'This test', cell.value),
  },
  methods: {
    reset_index: fresh('level * drop name names @inplace ~allow_duplicates', resetIndexMethod),
    set_index: fresh('keys * drop @inplace ~verify_integrity', (call, rows) =>
      indexedBy(call, rows, call.required('keys'), call.flag('drop') ?? true),
    ),
    sort_index: fresh('* axis ascending @inplace ~kind ~na_position', sortIndex),
    sort_values: fresh('by * ascending @inplace ~kind ~na_position', sortValues),
    droplevel: fresh('~level axis', (call, rows) =>
      call.acrossColumns() ? withNames(rows, NONE) : withoutLevels(call, rows, call.required('level')).rest,
    ),
    unstack: fresh('level fill_value', (call, rows) => {
      if (!rows.levels || rows.labels !== 'time' || !rows.timeline.bins)
        return call.refuse('windowlint can follow unstack() only after grouping by time and a key.');
      const fill = call.value('fill_value');
      const { taken, rest } = withoutLevels(call, rows, call.value('level') ?? constant(-1));
      // unstack() leaves out the values that a filter has left no row for.
      const hasEveryValue =
        !rows.timeline.edges.mayBeEmpty && taken.every(({ signal }) => signal === CONSTANT || signal.hasEveryValue);
      const timeline = rest.levels
        ? rows.timeline
        : rows.timeline.respaced({ minGap: rows.timeline.bins.shortest }).reordered({ repeats: 'none' });
      // A running count names other columns in each run.
      const { existence } = rows.timeline;
      const named = unionOf(
        taken
          .map(({ signal }) => signal.reach)
          .filter((reach) => obstaclesOf(reach).length > obstaclesOf(existence).length),
      );
      const { name, signal } = spreadColumn(call, wholeSignal(rows).needing(named), fill, hasEveryValue);
      return { ...single(rest, 'frame', signal, name), timeline };
    }),
    rename_axis: fresh('mapper|index * ~columns axis @copy @inplace', (call, rows) => {
      const indexName = call.text('mapper');
      return call.acrossColumns() || !call.given('mapper') ? rows : { ...rows, indexName };
    }),
    to_series: fresh('index ~name', (call, rows) => {
      const series: Rows = { ...rows, form: 'series' };
      const index = call.value('index');
      return withIndex(call.context, call.site, series, index ?? call.context.table(rows));
    }),
    'to_period to_timestamp': fresh('*args **', throughIndex),
  },
  functions: {
    'pandas: infer_freq': fresh('index', (call) => {
      const rows = rowsOf(call.required('index')) ?? call.unreadable('index');
      raisesOnFewer(call.context, call.site.span, rows.timeline, 3, 'infer_freq()');
      return frequencyOf(call.context, call.site, rows, 'inferred');
    }),
  },
};
