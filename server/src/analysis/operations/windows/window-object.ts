// What Rolling, ExponentialMovingWindow, Resampler and GroupBy have in common: choosing columns, and statistics.
import { mayEndEmpty, type Bins } from '../../domain/bins';
import { eitherGaps, mayHaveNoValue, thinnedGaps } from '../../domain/gaps';
import { isWhole } from '../../domain/held-as';
import { reachOfDifferences } from '../../domain/linear';
import { isNone, textOf } from '../../domain/plain';
import { ANY, COUNT, POSITIVE, rangeOf, rangeOfOptions, SIGNED, ties } from '../../domain/range';
import { dependsOnRows, NO_REACH, obstaclesOf, union } from '../../domain/reach';
import { numberingOf, readColumn, single, wholeSignal, type Column, type Rows } from '../../domain/rows';
import { BLANK, combine, CONSTANT, gapless, mayBeBlank, Signal } from '../../domain/signal';
import { covers, hasSameOrder } from '../../domain/timeline';
import { blankIfEmpty } from '../../explain/condition-advice';
import type { Call } from '../../machine/call';
import { asValue } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import {
  entriesOf,
  isCallable,
  itemsOf,
  method,
  tuple,
  type Native,
  type Opaque,
  type Table,
  type Value,
} from '../../machine/values';
import { tryOnBin } from '../bins/part-bins';
import { isNumeric } from '../loops/mapping-rows';
import { signalOn } from '../pairing/alignment';
import { inOrderOfTies } from '../rows/ties';
import { OWN_FUNCTION, type Aggregator, type Statistic } from '../statistics/aggregations';
import { fixedKey, selectColumns } from '../tables/columns';
import { viewOf } from '../tables/sharing';
import { raisesIfNoRows, raisesOnBlanks } from '../trouble/failures';
import { atRisk, riskOfFlatness } from '../trouble/risks';
import { isUnmagnified, onFading, onTie } from '../trouble/small-errors';
import { jumpOf, ofWindow, unchained, WITH_JUMP } from './edges';

export type OwnMembers = (name: string, rows: Rows) => Member | undefined;

export const ANY_ARGUMENTS = 'func *args **';

/** An object such as a `Grouper`, whose arguments are read by the call that it is given to. */
export function keptForLater(call: Call): Native {
  call.rest();
  return { kind: 'native', name: call.name, options: call.again() };
}

export function windowObject(
  origin: Call,
  rows: Rows,
  statistics: ReadonlyMap<string, Statistic>,
  aggregator: (what: string) => Aggregator,
  own?: OwnMembers,
): Native {
  const { context } = origin;
  const source = context.table(rows);
  const narrowed = (key: Value): Value | undefined => {
    const selected = selectColumns(rows, key);
    return selected && windowObject(origin, selected, statistics, aggregator, own);
  };
  const modelOf = (name: string): ReturnType<OwnMembers> => {
    const statistic = statistics.get(name);
    if (statistic)
      return {
        parameters: statistic.parameters ?? '',
        run: (call) => finished(aggregator(name), (windows) => takeStatistic(call, rows, statistic, windows)),
      };
    if (name === 'pipe') return { parameters: ANY_ARGUMENTS, run: piped };
    if (name !== 'agg' && name !== 'aggregate' && name !== 'apply') return undefined;
    const parameters =
      name === 'apply'
        ? 'func raw ~engine ~engine_kwargs args kwargs'
        : 'func *args raw ~engine ~engine_kwargs args kwargs **';
    return { parameters, run: (call) => aggregated(call, rows, statistics, aggregator) };
  };
  const piped = (call: Call): Value => {
    const action = call.required('func');
    const { args, keywords } = call.rest();
    return context.interpreter.call(action, [self, ...args], call.site, keywords);
  };
  const self: Native = {
    kind: 'native',
    name: origin.name,
    source,
    item: narrowed,
    attribute: (name) => {
      const model = own?.(name, rows) ?? modelOf(name);
      if (model) return method(name, source, (call) => asValue(context, call.bind(model.parameters, model.run)));
      const isColumn =
        rows.columns.some((column) => column.name === name) || name === (context.settings.column ?? 'value');
      return isColumn ? narrowed({ kind: 'constant', value: name }) : undefined;
    },
  };
  return self;
}

export function aggregated(
  call: Call,
  rows: Rows,
  statistics: ReadonlyMap<string, Statistic>,
  aggregator: (what: string) => Aggregator,
): Rows {
  const how = textOf(call.value('func'));
  const named = statistics.get(how ?? '');
  return finished(aggregator(how ?? 'result'), (windows) => {
    if (named === undefined) return aggregate(call, rows, statistics, windows);
    const { args, keywords } = call.rest();
    return call
      .with(args, keywords, named.name)
      .bind(named.parameters ?? '', (own) => takeStatistic(own, rows, named, windows));
  });
}

function finished(windows: Aggregator, compute: (windows: Aggregator) => Rows): Rows {
  const result = compute(windows);
  return windows.finish?.(result) ?? result;
}

/** The bins that the rows are gathered into, if the windows are such. */
function binsOver({ timeline }: Rows, windows: Aggregator): Bins | undefined {
  return windows.overlap || windows.rows.timeline === timeline ? undefined : windows.rows.timeline.bins;
}

function mayBeWithoutValue(bins: Bins | undefined, { gaps }: Signal): boolean {
  return bins !== undefined && (mayHaveNoValue(gaps) || mayEndEmpty(bins));
}

function ofWindows({ site }: Call, windows: Aggregator, rows: Rows, given: Signal, statistic: Statistic): Signal {
  const { timeline } = rows;
  const { name, origin, goesByOrder } = statistic;
  const plain = windows.signal(goesByOrder ? inOrderOfTies(timeline, given) : given, statistic);
  const range = rangeOf(given);
  const isFraction = name === 'mean' && (range === COUNT || range.isInWholeSteps || isWhole(given));
  const own = statistic.range?.(isFraction ? { ...range, hasFewDigits: true } : range);
  const mayHaveNoRows = statistic.ofNoRows !== undefined && (mayBeBlank(given) || timeline.edges.mayBeEmpty);
  const isMean =
    name === 'mean' ? windows.overlap || binsOver(rows, windows) : name === 'last' && binsOver(rows, windows);
  const smoothing = isUnmagnified(given) ? (plain.smoothing ?? (isMean ? unchained(timeline) : undefined)) : undefined;
  // The sum of part of a window is far from that of a whole one.
  const result = plain.needing(origin ? NO_REACH : WITH_JUMP, {
    range: own ? rangeOfOptions([own, mayHaveNoRows ? COUNT : POSITIVE, plain.range ?? POSITIVE]) : plain.range,
    ifAbsent: plain.ifAbsent,
    smoothing,
    term: windows.overlap && !smoothing ? ofWindow() : undefined,
  });
  const risk = statistic.needsSpread ? { ...riskOfFlatness(site), isUsual: ties(given) } : undefined;
  return atRisk(statistic.jumps ? onFading(site, given, result) : result, risk);
}

function takeStatistic(call: Call, rows: Rows, given: Statistic, aggregator: Aggregator): Rows {
  const share = call.value('q');
  if (share && dependsOnRows(signalOf(share).reach)) call.unreadable('q');
  const hasLevel = itemsOf(share) !== undefined || given.name === 'value_counts';
  const leastRows = call.integer('min_count') ?? 0;
  const spread = call.has('ddof') && { leastRows: Math.max(given.leastRows ?? 1, (call.integer('ddof') ?? 0) + 1) };
  const statistic =
    leastRows > 0
      ? { ...given, ofNoRows: undefined, leastRows }
      : { ...given, ...spread, blanking: () => blankIfEmpty(call) };
  if (given.name === 'size')
    return single(
      aggregator.rows,
      'series',
      ofWindows(call, aggregator, rows, gapless(rows.timeline.existence), statistic),
    );

  if (given.needsValue && mayBeWithoutValue(binsOver(rows, aggregator), wholeSignal(rows)))
    raisesOnBlanks(call.context, call.site, rows.timeline);
  const isSeveral = given.name === 'ohlc' || given.name === 'describe';
  const other = call.value('other');
  const otherRows = rowsOf(other);
  if (/^co(?:rr|v)$/.test(given.name) && rows.form === 'frame' && (call.flag('pairwise') ?? !other))
    call.refuse(
      `${call.name}() of every pair of columns gives several rows for each timestamp.`,
      'Call it on one column, and give it the other.',
    );
  // pandas first aligns the two, which sorts them if they differ.
  if (otherRows && rows.timeline.descending && !hasSameOrder(rows.timeline, otherRows.timeline))
    call.refuse(
      `windowlint cannot follow ${call.name}() of reversed rows with others.`,
      'Reverse both in the same way.',
    );
  if (
    otherRows &&
    !otherRows.timeline.isUnsure &&
    !rows.timeline.isUnsure &&
    !covers(rows.timeline, otherRows.timeline)
  )
    call.refuse(
      `The other column of ${call.name}() can have more timestamps, and pandas then counts those rows too.`,
      'Put both on the same timestamps first.',
    );
  const partner = other ? signalOn(call.context, call.site, other, rows) : wholeSignal(rows);
  const paired = (signal: Signal): Signal => {
    if (given.name !== 'corr' && given.name !== 'cov') return signal;
    const gaps = eitherGaps(signal.gaps, partner.gaps);
    const { leastDivisor } = rangeOfOptions([signal, partner].map(rangeOf));
    const plain = [signal, partner].some(mayRest) ? ANY : SIGNED;
    const range = leastDivisor === undefined ? plain : { ...plain, leastDivisor };
    const jump = Math.max(jumpOf(signal), jumpOf(partner));
    return Signal.of({
      reach: { ...union(reachOfDifferences(signal), reachOfDifferences(partner)), jump },
      gaps,
      range,
    });
  };
  const columns = rows.columns.map(({ name, signal }) => ({
    name: isSeveral ? {} : name,
    signal: ofWindows(call, aggregator, rows, paired(signal), statistic),
  }));
  const level =
    given.name === 'value_counts' ? gapless(NO_REACH, { hasEveryValue: wholeSignal(rows).hasEveryValue }) : CONSTANT;
  const stacked = hasLevel && {
    levels: [...(aggregator.rows.levels ?? []), { name: {}, signal: level }],
    timeline: aggregator.rows.timeline.respaced({ minGap: 0 }).reordered({ repeats: 'apart' }),
  };
  return {
    ...aggregator.rows,
    ...stacked,
    isOrderUnsure: rows.isOrderUnsure || call.has('numeric_only'),
    form: isSeveral ? 'frame' : rows.form,
    columns,
  };
}

function aggregate(call: Call, rows: Rows, statistics: ReadonlyMap<string, Statistic>, windows: Aggregator): Rows {
  const isRaw = call.flag('raw') ?? false;
  const isShared = windows.overlap === true && (isRaw || call.context.versions.includes(2));
  const bins = binsOver(rows, windows);
  const how = call.value('func');
  const extraArgs = itemsOf(call.value('args')) ?? [];
  const extraKeywords =
    entriesOf(call.value('kwargs'))?.map(([key, value]) => [textOf(key) ?? '', value] as const) ?? [];
  const { args, keywords } = call.rest();

  const apply = (
    columns: readonly Column[],
    what: Value,
    extra: readonly Value[] = [],
    named?: ReadonlyMap<string, Value>,
  ): Signal => {
    const given = wholeSignal({ columns });
    // Unlike pandas' own statistics, a function need not pass over blanks.
    const isNumpy = what.kind === 'library' && /^(?:numpy|builtins)\./.test(what.path);
    const name =
      isNumpy && !mayBeBlank(given) && !(bins && mayEndEmpty(bins)) ? what.path.replace(/.*\./, '') : textOf(what);
    const statistic = extra.length + (named?.size ?? 0) === 0 ? statistics.get(name ?? '') : undefined;
    if (statistic?.needsValue && mayBeWithoutValue(bins, given)) raisesOnBlanks(call.context, call.site, rows.timeline);
    if (statistic) return ofWindows(call, windows, rows, given, statistic);
    if (textOf(what) !== undefined) return call.refuse(`windowlint cannot follow the statistic ${name}.`);
    // A window's labels are not followed, so only a trial on a bin can show that they are not used.
    let mayUseLabels = !isRaw && !isNumpy;
    if (!windows.overlap && windows.rows.timeline !== rows.timeline && isCallable(what)) {
      const form = rows.form === 'frame' && call.name === 'apply' ? 'frame' : 'series';
      tryOnBin(call, { ...rows, form, columns }, bins, (bin) => {
        const result = call.context.interpreter.call(what, [bin, ...extra], { span: call.site.span }, named);
        if (!isNumeric(result)) raisesIfNoRows(call, rows);
        mayUseLabels &&= obstaclesOf(signalOf(tuple([result])).reach).length > 0;
        return result;
      });
    }
    if (mayUseLabels && numberingOf(rows))
      call.refuse(
        `The function given to ${call.name}() can read the rows' numbers, which differ from run to run.`,
        'Make the timestamps the index first. Or, if the function needs only the values, give rolling windows `raw=True`.',
      );
    const result = resultOnChunk(
      call,
      rows,
      { ...chunkOf(rows, columns), fewestRows: windows.fewestRows, isOfPandas: windows.overlap && !isRaw },
      what,
      isShared,
      extra,
      named,
    );
    // What the function does with a value that lies on a step is not followed.
    return ofWindows(call, windows, rows, onTie(call.site, given, result), OWN_FUNCTION);
  };
  const columnsCalled = (key: Value | undefined): readonly Column[] => {
    const name = textOf(fixedKey(call.site, key));
    const signal = name === undefined ? undefined : readColumn(rows.columns, name);
    return name !== undefined && signal && rows.form === 'frame' ? [{ name, signal }] : rows.columns;
  };
  const frameOf = (columns: Column[], isOrderUnsure = false): Rows => ({
    ...windows.rows,
    form: 'frame',
    columns,
    isOrderUnsure,
  });

  if (how === undefined) {
    return frameOf(
      [...keywords].map(([name, spec]) => {
        const [column, what] = itemsOf(spec) ?? [undefined, spec];
        return { name, signal: apply(columnsCalled(column), what ?? spec) };
      }),
    );
  }
  const perColumn = entriesOf(how);
  if (perColumn) {
    const hasLists = perColumn.some(([, what]) => itemsOf(what));
    return frameOf(
      perColumn.flatMap(([key, what]) =>
        (itemsOf(what) ?? [what]).map((one) => ({
          // With a list anywhere, the columns have two levels of name, and answer to the first.
          name: hasLists ? { known: textOf(key) } : (textOf(key) ?? {}),
          signal: apply(columnsCalled(key), one),
        })),
      ),
    );
  }
  const list = itemsOf(how);
  if (list)
    return frameOf(
      list.map((what) => ({
        name: rows.form === 'frame' ? {} : (textOf(what) ?? {}),
        signal: apply(rows.columns, what),
      })),
      rows.form === 'frame',
    );

  const named = new Map([...keywords, ...extraKeywords]);
  // A resampler hands its function the whole frame if it cannot take one column.
  const seesAll =
    call.name === 'apply' &&
    rows.form === 'frame' &&
    windows.rows.timeline !== rows.timeline &&
    how.kind === 'function';
  if (seesAll) return frameOf([{ name: {}, signal: apply(rows.columns, how, [...args, ...extraArgs], named) }]);
  const columns = rows.columns.map((column) => ({
    name: column.name,
    signal: apply([column], how, [...args, ...extraArgs], named),
  }));
  return { ...windows.rows, form: rows.form, columns };
}

/** The rows of one window, as a function sees them. Whatever it makes of them alone stays within the window. */
export function chunkOf(rows: Rows, columns: readonly Column[]): Opaque {
  const { reach, gaps } = wholeSignal({ columns });
  return {
    kind: 'opaque',
    signal: Signal.of({ reach: union(reach, rows.timeline.existence), gaps }),
    fields: columns.length > 1 ? columns : undefined,
    dimensions: Math.min(2, columns.length),
  };
}

function resultOnChunk(
  call: Call,
  rows: Rows,
  chunk: Opaque,
  what: Value,
  isShared: boolean,
  extra: readonly Value[],
  named?: ReadonlyMap<string, Value>,
): Signal {
  const { interpreter } = call.context;
  let source: Table | undefined;
  const result = interpreter.repeatedly(call.site, () => {
    source = isShared ? call.context.table(rows) : undefined;
    return interpreter.call(what, [source ? viewOf(call.context, source, chunk) : chunk, ...extra], call.site, named);
  });
  const isUnknown = obstaclesOf(signalOf(tuple([result])).reach).some(({ kind }) => kind === 'unknown');
  if (source && source.cell.value !== rows && !isUnknown)
    call.refuse(
      `The function given to ${call.name}() edits its window, and later windows see the edit.`,
      'Edit a copy() of it.',
    );
  const isUnsure = rowsOf(result)?.timeline.isUnsure;
  if (!isUnsure && tablesIn([result]).length > 0)
    call.refuse(`The function given to ${call.name}() returns a table of its own, which windowlint cannot follow.`);
  return combine([
    signalOf(isNone(result) ? result : tuple([result])),
    Signal.of({ reach: chunk.signal.reach, gaps: thinnedGaps(chunk.signal.gaps) }),
  ]);
}

/** A member that only some of these objects have. */
export interface Member {
  readonly parameters: string;
  readonly run: (call: Call) => Value | Rows;
}

/** It can stay the same on healthy data. Blanking some rows does not make the others alike. */
export function mayRest(signal: Signal): boolean {
  const arms = signal.term?.op === 'choice' ? signal.term.operands.slice(1) : [];
  const [kept, another] = arms.filter((arm) => arm !== BLANK);
  return kept && !another ? kept.meaning !== undefined || mayRest(kept) : ties(signal);
}
