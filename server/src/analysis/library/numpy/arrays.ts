// numpy arrays with one entry for each row, and the constant ones that scripts use as kernels.
import { reachOfDifferences } from '../../domain/linear';
import { unknown } from '../../domain/obstacles';
import { constant, numberOf } from '../../domain/plain';
import { rangeOf } from '../../domain/range';
import { NO_REACH, obstaclesOf, union } from '../../domain/reach';
import {
  isWide,
  mapSignals,
  mayBeMatrix,
  single,
  untypedIfEmpty,
  wholeSignal,
  withoutLabels,
  type Rows,
} from '../../domain/rows';
import { BLANK, combine, CONSTANT, gapless, type Signal } from '../../domain/signal';
import { hasInnerEdges, rowsTrimmed } from '../../domain/timeline';
import { Call } from '../../machine/call';
import { asValue, type Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { areEqual, isImmutable, isPlain, itemsOf, opaque, tuple, type Native, type Value } from '../../machine/values';
import { isLabelled } from '../../operations/pairing/alignment';
import { inOrder, rowNumbers } from '../../operations/rows/labels';
import { reduce } from '../../operations/statistics/reducing';
import { ofChunk, statisticOf, typicalValue } from '../../operations/statistics/whole-run';
import {
  arrayOf,
  flattenedKernel,
  inNumpyType,
  repeated,
  sized,
  vector,
  withoutZone,
} from '../../operations/tables/arrays';
import { viewOf } from '../../operations/tables/sharing';
import { transposed, untransposed } from '../../operations/tables/transposing';
import { raisesIfNoRows } from '../../operations/trouble/failures';
import { raisesOnFewer, requireRows } from '../../operations/trouble/length-guards';
import { asFiller } from '../../operations/trouble/risks';
import { dtypeOf, refuseLooseType, storedIn } from '../../operations/values/conversions';
import { filledAtEdge, raisesOnEdgeBlanks } from '../../operations/windows/edges';
import { paddingOf, trimmed } from '../../operations/windows/trimming';
import { fresh, view, type AttributeModel, type Family, type FunctionModel } from '../family';
import { asColumns } from '../shared/reductions';

const values: AttributeModel = (context, table) =>
  viewOf(context, table, mapSignals(arrayOf(table.cell.value), withoutZone));

/** The rows that the script does not write hold whatever was in that memory. */
function unwritten({ context, site, name }: Call): Signal {
  const reason = `${name}() holds whatever was in memory, and windowlint cannot tell that the script overwrites every row.`;
  return gapless(
    context.obstruct(NO_REACH, unknown(site.span, reason, 'Use `np.zeros()` or `np.full()` in its place.')),
  );
}

const filledArray: FunctionModel = (call) => {
  const given = call.required('shape');
  const fill = call.name.startsWith('full')
    ? (call.given('fill_value') ?? constant(0))
    : constant(Number(call.name.startsWith('ones')));
  const filler = call.name.startsWith('empty')
    ? unwritten(call)
    : signalOf(fill) === BLANK
      ? BLANK
      : combine([asFiller(call.site, signalOf(fill))], { range: rangeOf(signalOf(fill)) });
  if (fill.kind === 'table') call.unreadable('fill_value');
  const like = rowsOf(given);
  if (like)
    return withoutLabels(
      like,
      storedIn(call.site, call.effect('dtype') ? CONSTANT : wholeSignal(like), filler, signalOf(fill)),
    );
  const [size, ...across] = itemsOf(given) ?? [given];
  if (size?.kind === 'count' && size.of === 'length')
    return {
      ...sized(size, across.length > 0 ? filler.needing(signalOf(tuple(across)).reach) : filler),
      isTwoDimensional: across.length > 0,
      isWide: across.length > 0,
    };
  if (tablesIn([given]).length > 0) call.unreadable('shape');
  // The array may well be as long as a table, and its values do not depend on that length.
  if (obstaclesOf(signalOf(given).reach).some((obstacle) => call.context.countObstacles.has(obstacle)))
    call.refuse('windowlint cannot work out which rows this array has.');
  const [length, number] = [numberOf(size), numberOf(fill)];
  if (length === undefined || across.length > 0 || call.name.endsWith('like'))
    return opaque(combine([signalOf(given), signalOf(fill)]));
  return number === undefined || Number.isNaN(number)
    ? opaque(combine([signalOf(fill)], { meaning: { kind: 'vector', length } }))
    : vector(length, () => number);
};

/** The same number, or the same row of numbers, on each row. */
const repeat: FunctionModel = (call) => {
  const [value, times, axis] = [call.required('a'), call.required('repeats'), call.integer('axis')];
  const [only = value, ...others] = itemsOf(value) ?? [];
  const isRow = axis === 0 && only !== value && itemsOf(only) !== undefined;
  const isOne = others.length === 0 && (isRow || isImmutable(only));
  if (tablesIn([value]).length > 0 || (times.kind === 'count' && !isOne))
    call.refuse('windowlint can follow repeat() only for one value, or one row of values, on every row.');
  const length = isImmutable(value) ? numberOf(times) : undefined;
  if (length !== undefined) return opaque(combine([signalOf(value)], { meaning: { kind: 'vector', length } }));
  if (times.kind !== 'count' || times.of !== 'length') return ofChunk(call, tuple([value, times]));
  return { ...repeated(times, value), isTwoDimensional: isRow, isWide: isRow };
};

const arange: FunctionModel = (call) => {
  const args = call.operands();
  const { kind, mayWrap } = dtypeOf(call.value('dtype') ?? constant('int'));
  if (mayWrap || (kind !== 'integer' && kind !== 'float')) call.unreadable('dtype');
  const [start, stop = constant(0), stride = constant(1)] = args.length === 1 ? [constant(0), ...args] : args;
  const [from, to, by] = [start, stop, stride].map(numberOf);
  if (from !== undefined && by === 1 && stop.kind === 'count' && stop.of === 'length') {
    const rows = sized({ ...stop, offset: stop.offset - from }, CONSTANT);
    const { id, edges, descending, order } = rows.timeline;
    const meaning =
      descending || order.isShuffled
        ? undefined
        : ({ kind: 'position', among: id, offset: from - edges.front } as const);
    return single(rows, 'array', rowNumbers(call.context, call.site, rows.timeline).restated({ meaning }));
  }
  if (from === undefined || to === undefined || !by) return ofChunk(call, tuple(args));
  return vector(Math.max(0, Math.ceil((to - from) / by)), (position) => from + position * by);
};

const toArray: FunctionModel = (call) => {
  const data = call.required('a');
  if (data.kind === 'table') return mapSignals(arrayOf(data.cell.value), inNumpyType);
  // Tables stacked as the rows of a matrix are kept apart, ready for a statistic along axis 0.
  const items = itemsOf(data);
  if (call.name === 'vstack' && items?.some((item) => item.kind === 'table' && mayBeMatrix(arrayOf(item.cell.value))))
    call.refuse('vstack() puts these tables end to end, which windowlint cannot follow.');
  const copied = items?.map((item) => (item.kind === 'table' ? call.context.table(item.cell.value) : item));
  if (copied && tablesIn(copied).length > 0) return tuple(copied);
  const signal = signalOf(data);
  const isOfNumbers = items !== undefined && signal.meaning === undefined && items.every(isImmutable);
  return opaque(
    isOfNumbers
      ? signal.restated({ meaning: { kind: 'vector', length: items.length }, range: rangeOf(signal) })
      : signal,
  );
};

function flattened(call: Call, array: Value, sizes: readonly Value[]): Value | Rows {
  const rows = rowsOf(array);
  if (rows === undefined) return ofChunk(call, tuple([array, ...sizes]));
  const isOwnLength = (size: Value): boolean =>
    size.kind === 'count' &&
    size.of === 'length' &&
    size.timeline.id === rows.timeline.id &&
    rowsTrimmed(size.timeline) - size.offset === rowsTrimmed(rows.timeline);
  const shape = sizes
    .flatMap((size) => itemsOf(size) ?? [size])
    .map((size, at) => (at === 0 && isOwnLength(size) ? -1 : numberOf(size)));
  if (isWide(rows) || rows.mayHoldArrays || (shape.length > 0 && shape[0] !== -1) || Math.abs(shape[1] ?? 1) !== 1)
    call.refuse(`${call.label()} changes which value belongs to which row, which windowlint cannot follow.`);
  if (shape[1] === -1) raisesIfNoRows(call, rows);
  return { ...arrayOf(rows), isTwoDimensional: shape.length > 1 };
}

const ravel: FunctionModel = (call) => {
  const array = call.required('a');
  const rows = rowsOf(array);
  // One row is squeezed to a plain number.
  if (rows && call.name === 'squeeze' && !call.has('axis'))
    raisesOnFewer(call.context, call.site.span, rows.timeline, 2, 'squeeze()', 'maybe');
  const flat = rows && flattened(call, array, []);
  // numpy hands a table to its own `squeeze()`, which keeps the labels.
  if (flat && isLabelled(rows) && call.name === 'squeeze') return single(rows, 'series', wholeSignal(rows));
  return flat ?? opaque(flattenedKernel(withoutTables(call, array)));
};

function withoutTables(call: Call, value: Value): Signal {
  if (tablesIn([value]).length > 0) call.refuse(`windowlint cannot follow ${call.name}() with these arguments.`);
  return signalOf(value);
}

const kernel: FunctionModel = (call) => {
  const length = call.value('M') ?? constant(50);
  const [count, others] = [numberOf(length), withoutTables(call, tuple([length, ...call.operands()]))];
  const isFlat = call.operands().every((end) => signalOf(end).meaning?.kind !== 'vector');
  return opaque(
    count === undefined || !isFlat ? others : gapless(others.reach, { meaning: { kind: 'vector', length: count } }),
  );
};

/** One array with constants, or its own edge values, joined to its ends. */
function padded(call: Call, parts: readonly Value[]): Value | Rows {
  const isBody = (part: Value): boolean =>
    part.kind === 'table' && part.cell.value.timeline.edges.fixedLength === undefined;
  const at = parts.findIndex(isBody);
  const body = rowsOf(parts[at]);
  const count = (ends: readonly Value[]): number => ends.reduce((sum, end) => sum + paddingOf(call, end), 0);
  if (body === undefined) {
    const joined = ofChunk(call, tuple(parts));
    const { reach, gaps } = signalOf(joined);
    const isKnown = (part: Value): boolean =>
      (itemsOf(part) ?? [part]).every((item) => numberOf(item) !== undefined) ||
      flattenedKernel(signalOf(part)).meaning?.kind === 'vector';
    return reach === NO_REACH && gaps.kind === 'none' && parts.every(isKnown) ? vector(count(parts)) : joined;
  }
  if (isWide(body) && (call.name === 'append' || call.name === 'insert'))
    call.refuse(`${call.name}() puts the columns end to end, which windowlint cannot follow.`);
  if (hasInnerEdges(body.timeline))
    call.refuse(`windowlint cannot follow ${call.name}() inside a group, or of rows that are cut at a date.`);
  const isCounted = (end: Value): boolean =>
    end.kind === 'table' ||
    isImmutable(end) ||
    itemsOf(end)?.every((item) => !itemsOf(item) && item.kind !== 'table') === true ||
    signalOf(end).meaning?.kind === 'vector';
  if (!parts.every(isCounted)) call.refuse(`windowlint cannot work out how many rows ${call.name}() adds.`);
  // These keep the array's own type.
  if (/^(?:insert|pad)$/.test(call.name) && wholeSignal(body).heldAs === 'mixed')
    refuseLooseType(call.site, `${call.name}() cannot add a blank or a fraction`);
  // A run with fewer rows would pad with fewer.
  for (const part of parts)
    raisesOnFewer(
      call.context,
      call.site.span,
      body.timeline,
      rowsOf(part)?.timeline.edges.fixedLength ?? 0,
      call.label(),
      'maybe',
    );
  // A run of fewer rows than were sliced off would come out longer than it was.
  if (rowsTrimmed(body.timeline) > 1) requireRows(call.context, call.site.span, body.timeline, 1, call.label());
  // Blanks at the ends, or more of the same, leave the usual value as it is.
  const ends = parts.toSpliced(at, 1).flatMap((end) => itemsOf(end) ?? end);
  const isLike = (usual: Value | undefined): boolean =>
    usual !== undefined && ends.every((end) => Number.isNaN(numberOf(end)) || areEqual(end, usual));
  const rows = mapSignals(arrayOf(body), (signal) =>
    ends
      .map(signalOf)
      .reduce(filledAtEdge, signal)
      .restated({ meaning: isLike(typicalValue(signal)) ? signal.meaning : undefined }),
  );
  return trimmed(call.context, rows, -count(parts.slice(0, at)), -count(parts.slice(at + 1)), call.step(''));
}

/** `np.r_[…]` and `np.c_[…]` */
export function arrayJoiner(context: Context, name: 'r_' | 'c_'): Native {
  const item: Native['item'] = (key, site) => {
    const parts = key.kind === 'tuple' ? key.items : [key];
    const join = (call: Call): Value | Rows =>
      name === 'r_' ? padded(call, itemsOf(call.required('a')) ?? []) : sideBySide(call);
    return asValue(context, new Call(context, name, site, [tuple(parts)], new Map()).bind('a', join));
  };
  return { kind: 'native', name, item };
}

const pad: FunctionModel = (call) => {
  const [array, width] = [call.required('array'), call.required('pad_width')];
  const [front, back = front] = (itemsOf(width) ?? [width]).map(
    (count) => numberOf(count) ?? call.unreadable('pad_width'),
  );
  if (rowsOf(array)?.isTwoDimensional || rowsOf(array)?.form === 'frame')
    call.refuse(
      'pad() adds columns to a matrix as well as rows, which windowlint cannot follow.',
      'Pad one column at a time.',
    );
  // What fills the ends lands only on the edge of what was read.
  const fill = signalOf(tuple(call.operands()));
  const result = padded(call, [vector(front ?? 0), array, vector(back ?? 0)]);
  return result.kind === 'rows' ? mapSignals(result, (signal) => filledAtEdge(signal, fill)) : result;
};

function sideBySide(call: Call): Value | Rows {
  const items = itemsOf(call.required('a')) ?? call.unreadable('arrays');
  const result = asColumns(call, items);
  if (result.kind !== 'rows' || call.name === 'reduce') return result;
  return { ...result, isTwoDimensional: true, isWide: true };
}

const polyfit: FunctionModel = (call) => {
  const [x, y] = [call.required('x'), call.required('y')];
  const degree = call.integer('deg') ?? 1;
  const windows = y.kind === 'native' && y.name === 'T' && x.kind !== 'table' ? rowsOf(y.source) : undefined;
  const table = rowsOf(y) ?? rowsOf(x);
  const whole = combine([signalOf(x), signalOf(y), signalOf(tuple(call.operands()))]);
  call.context.allow(degree);
  raisesOnEdgeBlanks(call, x);
  if (windows)
    return tuple(Array.from({ length: degree + 1 }, () => call.context.table(single(windows, 'array', whole))));
  if (table === undefined && tablesIn([x, y]).length > 0) call.unreadable('data');
  if (table) raisesOnFewer(call.context, call.site.span, table.timeline, 2, 'polyfit()');
  if (table) return opaque(statisticOf(call.context, call.site, 'polyfit()', table.timeline, whole));
  // The leading coefficient is the same wherever the axes start.
  const leading =
    degree > 0 && call.operands().length === 0
      ? combine([whole], { reach: union(reachOfDifferences(signalOf(x)), reachOfDifferences(signalOf(y))) })
      : whole;
  return tuple([opaque(leading), ...Array.from({ length: degree }, () => opaque(whole))]);
};

export const arrays: Family = {
  title: 'Arrays',
  summary:
    'An array keeps the rows of the table that it came from. Slicing and padding it, and pairing it by position, shift those rows.',
  attributes: { values, T: (context, table) => transposed(context, table) },
  methods: {
    to_numpy: view('@dtype @copy na_value', (call, rows) => {
      const filler = call.value('na_value');
      return mapSignals(arrayOf(rows), (signal) =>
        filler ? combine([signal, signalOf(filler)], { ifEmpty: undefined }) : inNumpyType(signal),
      );
    }),
    transpose: view('', ({ context }, _rows, table) => transposed(context, table)),
    'tolist to_list': fresh('', (_call, rows) => untypedIfEmpty({ ...arrayOf(rows), isList: true })),
    'ravel flatten reshape': view('*args', (call, _rows, table) => flattened(call, table, call.rest().args)),
  },
  functions: {
    'numpy: array': fresh('a|object @dtype * @copy ~order ~subok', toArray),
    'numpy: copy vstack': fresh('a|tup * ~order', toArray),
    'numpy: asarray asanyarray ascontiguousarray': view('a @dtype ~order * @copy', toArray),
    'numpy: stack': fresh('a|arrays axis', (call) => (call.integer('axis') ? sideBySide(call) : toArray(call))),
    'numpy: zeros ones empty zeros_like ones_like empty_like': fresh('shape|a|prototype @dtype ~order', filledArray),
    'numpy: full full_like': fresh('shape|a fill_value @dtype ~order', filledArray),
    'numpy: arange': fresh('+start +stop +step * dtype', arange),
    'numpy: linspace': fresh('+start +stop M|num ~endpoint * ~dtype', kernel),
    'numpy: hanning hamming blackman bartlett kaiser': fresh('M +beta', kernel),
    'numpy: concatenate hstack': fresh('a|arrays|tup axis @out * @dtype', (call) => {
      const parts = itemsOf(call.required('a')) ?? call.unreadable('arrays');
      const isAcross =
        call.name === 'hstack' || call.integer('axis') === -1
          ? parts.every((part) => rowsOf(part)?.isTwoDimensional)
          : call.integer('axis');
      return isAcross ? sideBySide(call) : padded(call, parts);
    }),
    'numpy: append': fresh('arr values', (call) =>
      padded(call, [call.required('arr'), call.given('values') ?? constant(0)]),
    ),
    'numpy: insert': fresh('arr obj values', (call) => {
      const [array, added] = [call.required('arr'), call.given('values') ?? constant(0)];
      return call.integer('obj') === 0
        ? padded(call, [added, array])
        : call.refuse('windowlint can follow insert() only at the front.');
    }),
    'numpy: pad': fresh('array pad_width ~mode * +constant_values +end_values ~stat_length ~reflect_type', pad),
    'numpy: column_stack maximum.reduce minimum.reduce add.reduce logical_and.reduce logical_or.reduce': fresh(
      'a|tup|array',
      sideBySide,
    ),
    'numpy: flip flipud': view('m', (call) => {
      const array = call.required('m');
      const rows = rowsOf(array);
      return rows
        ? inOrder(rows.form === 'series' ? rows : arrayOf(rows), !rows.timeline.descending)
        : opaque(combine([withoutTables(call, array)]));
    }),
    'numpy: ravel squeeze': view('a ~axis|order', ravel),
    'numpy: atleast_1d': view('a', (call) =>
      call.required('a').kind === 'table' ? toArray(call) : ofChunk(call, call.required('a')),
    ),
    'numpy: polyfit': fresh('x y deg * +rcond +w', polyfit),
    'numpy: dot': fresh('a +b @out', (call) => {
      const left = call.required('a');
      const rows = rowsOf(left);
      const isMatrix = rows?.form === 'frame' || rows?.isTwoDimensional === true;
      return rows ? reduce(call, rows, isMatrix && tablesIn(call.operands()).length === 0) : ofChunk(call, left);
    }),
    'numpy: transpose': view('a', (call) => {
      const array = call.required('a');
      return untransposed(array) ?? (array.kind === 'table' ? transposed(call.context, array) : ofChunk(call, array));
    }),
    'numpy: reshape': view('a shape|newshape *args', (call) =>
      flattened(call, call.required('a'), [call.required('shape'), ...call.rest().args]),
    ),

    'numpy: ndim shape size': fresh('a', (call) => {
      const array = call.required('a');
      return array.kind === 'table'
        ? call.context.interpreter.attribute(array, call.name, call.site)
        : isPlain(array) && call.name === 'ndim'
          ? constant(0)
          : ofChunk(call, array);
    }),
    'numpy: repeat': fresh('a repeats axis', repeat),
  },
};
