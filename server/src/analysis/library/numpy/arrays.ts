// numpy arrays with one entry for each row, and the constant ones that scripts use as kernels.
import { reachOfDifferences } from '../../domain/linear';
import { constant, numberOf } from '../../domain/plain';
import { NO_REACH, union } from '../../domain/reach';
import { mapSignals, single, wholeSignal, type Rows } from '../../domain/rows';
import { BLANK, combine, CONSTANT, gapless, oneOf, type Signal } from '../../domain/signal';
import { Call, KEYWORD } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { MAX_SIZE } from '../../machine/limits';
import { itemsOf, method, opaque, tuple, type Count, type Native, type Value } from '../../machine/values';
import { rowwise } from '../../operations/alignment';
import { asArray, cast, unlabelled } from '../../operations/conversions';
import { paddingOf, trimmed } from '../../operations/trimming';
import { refuse } from '../../operations/unknown';
import { overRows } from '../../operations/windows';
import { asValue, type AttributeModel, type Family, type FunctionModel, type MethodModel } from '../family';
import { viewOf } from '../pandas/columns';
import { ofChunk } from '../pandas/cumulative';
import { inOrder, rowNumbers } from '../pandas/labels';
import { statisticOf } from '../pandas/statistics';

export function vector(length: number, numberAt?: (position: number) => number): Value {
  const numbers =
    numberAt && length <= MAX_SIZE ? Array.from({ length }, (_, position) => numberAt(position)) : undefined;
  return opaque(gapless(NO_REACH, { meaning: { kind: 'vector', length, numbers } }));
}

function arrayOf(rows: Rows): Rows {
  const signal = wholeSignal(rows);
  const { meaning } = signal;
  // numpy has no zones: it gets the times in UTC.
  const isZoned = meaning?.kind === 'stamp' && !meaning.isWallClock && meaning.zone;
  return {
    ...single(rows, 'array', isZoned ? signal.restated({ meaning: { ...meaning, zone: undefined } }) : signal),
    isTwoDimensional: rows.form === 'array' ? rows.isTwoDimensional : rows.form === 'frame',
  };
}

const values: AttributeModel = (context, table) => viewOf(context, table, arrayOf(table.cell.value));

/** A transposed table has a column for each row. Only what works down those columns is modelled. */
const transposed: AttributeModel = (context, table) => {
  const { form, isTwoDimensional } = table.cell.value;
  if (form !== 'frame' && !isTwoDimensional) return table;
  const attribute: Native['attribute'] = (name, site) => {
    if (name === 'T') return table;
    if (!/^(?:mean|median|sum|min|max|std|var|count|any|all)$/.test(name) || form !== 'frame') return undefined;
    return method(name, table, () =>
      context.interpreter.call(context.interpreter.attribute(table, name, site), [constant(1)], site),
    );
  };
  const setItem: Native['setItem'] = (_key, _value, site) =>
    refuse(site, 'Writing into a transposed table is not modelled.');
  return { kind: 'native', name: 'T', source: table, attribute, setItem };
};

/** An array as long as a table, give or take a few rows. */
function sized({ timeline, offset }: Count, signal: Signal): Rows {
  const edges = { ...timeline.edges, back: timeline.edges.back - offset };
  return {
    kind: 'rows',
    form: 'array',
    labels: 'other',
    timeline: offset === 0 ? timeline : timeline.restated({ edges }),
    columns: [{ name: {}, signal }],
  };
}

export function repeated(count: Count, value: Value): Rows {
  const signal = signalOf(value);
  return sized(count, signal === BLANK ? BLANK : combine([signal]));
}

const filledArray: FunctionModel = (call) => {
  const given = call.required(0, 'shape');
  const fill = call.name.startsWith('full')
    ? (call.given(1, 'fill_value') ?? constant(0))
    : constant(Number(call.name.startsWith('ones')));
  call.rest();
  const like = rowsOf(given);
  if (like) return single(arrayOf(like), 'array', signalOf(fill) === BLANK ? BLANK : combine([signalOf(fill)]));
  const [size, width] = itemsOf(given) ?? [given];
  if (size?.kind === 'count' && size.of === 'length')
    return { ...repeated(size, fill), isTwoDimensional: width !== undefined };
  const [length, number] = [numberOf(size), numberOf(fill)];
  if (length === undefined || width || call.name.endsWith('like'))
    return opaque(combine([signalOf(given), signalOf(fill)]));
  return number === undefined || Number.isNaN(number)
    ? opaque(combine([signalOf(fill)], { meaning: { kind: 'vector', length } }))
    : vector(length, () => number);
};

function editable(model: FunctionModel): FunctionModel {
  return (call) => {
    const result = model(call);
    return result.kind === 'opaque' ? call.context.boxed(result) : result;
  };
}

const arange: FunctionModel = (call) => {
  const args = call.rest().args;
  const [start, stop = constant(0), stride = constant(1)] = args.length === 1 ? [constant(0), ...args] : args;
  const [from, to, by] = [start, stop, stride].map(numberOf);
  if (from !== undefined && by === 1 && stop.kind === 'count' && stop.of === 'length') {
    const rows = sized({ ...stop, offset: stop.offset - from }, CONSTANT);
    return single(rows, 'array', rowNumbers(call.context, call.site, rows.timeline));
  }
  if (from === undefined || to === undefined || !by) return ofChunk(call, tuple(args));
  return vector(Math.max(0, Math.ceil((to - from) / by)), (position) => from + position * by);
};

const toArray: FunctionModel = (call) => {
  const data = call.required(0, 'object');
  const type = call.value(1, 'dtype');
  if (data.kind === 'table') {
    const rows = mapSignals(arrayOf(data.cell.value), (signal) => (type ? cast(call.site, signal, type) : signal));
    return call.name === 'array' || call.name === 'copy' ? rows : viewOf(call.context, data, rows);
  }
  // Tables stacked as the rows of a matrix are kept apart, ready for a statistic along axis 0.
  const items = itemsOf(data);
  return items && tablesIn(items).length > 0 ? tuple(items) : opaque(signalOf(data));
};

/** One array with constants, or its own edge values, joined to its ends. */
function padded(call: Call, parts: readonly Value[]): Value | Rows {
  const isBody = (part: Value): boolean =>
    part.kind === 'table' && part.cell.value.timeline.edges.fixedLength === undefined;
  const at = parts.findIndex(isBody);
  const body = rowsOf(parts[at]);
  if (body === undefined) return ofChunk(call, tuple(parts));
  if (body.timeline.group) call.refuse(`${call.name}() inside a group is not modelled.`);
  const count = (ends: readonly Value[]): number => ends.reduce((sum, end) => sum + paddingOf(call, end), 0);
  const rows = mapSignals(arrayOf(body), (signal) => signal.restated({ meaning: undefined }));
  return trimmed(call.context, rows, -count(parts.slice(0, at)), -count(parts.slice(at + 1)), call.step(''));
}

/** `np.r_[…]` and `np.c_[…]` */
export function arrayJoiner(context: Context, name: 'r_' | 'c_'): Native {
  const item: Native['item'] = (key, site) => {
    const parts = key.kind === 'tuple' ? key.items : [key];
    const call = new Call(context, name, site, [tuple(parts)], new Map());
    return asValue(context, name === 'r_' ? padded(call, parts) : sideBySide(call));
  };
  return { kind: 'native', name, item };
}

const pad: FunctionModel = (call) => {
  const [array, width] = [call.required(0, 'array'), call.required(1, 'pad_width')];
  const [front, back = front] = (itemsOf(width) ?? [width]).map(
    (count) => numberOf(count) ?? call.unreadable('pad_width'),
  );
  call.rest();
  return padded(call, [vector(front ?? 0), array, vector(back ?? 0)]);
};

function sideBySide(call: Call): Value | Rows {
  const items = itemsOf(call.required(0)) ?? call.unreadable('arrays');
  const result = asArray(
    rowwise(
      call.context,
      call.site,
      items.map((item) => unlabelled(call, item)),
      oneOf,
    ),
  );
  if (result.kind !== 'rows' || call.name === 'reduce') return result;
  return { ...result, isTwoDimensional: true, columns: items.flatMap(() => result.columns) };
}

const polyfit: FunctionModel = (call) => {
  const [x, y] = [call.required(0, 'x'), call.required(1, 'y')];
  const degree = call.integer(2, 'deg') ?? 1;
  const windows = y.kind === 'native' && y.name === 'T' && x.kind !== 'table' ? rowsOf(y.source) : undefined;
  const table = rowsOf(y) ?? rowsOf(x);
  const whole = combine([signalOf(x), signalOf(y), signalOf(tuple(call.restValues()))]);
  call.context.allow(degree);
  if (windows)
    return tuple(Array.from({ length: degree + 1 }, () => call.context.table(single(windows, 'array', whole))));
  if (table === undefined && tablesIn([x, y]).length > 0) call.unreadable('data');
  if (table) return opaque(statisticOf(call.context, call.site, 'polyfit()', table.timeline, whole));
  // The leading coefficient is the same wherever the axes start.
  const leading =
    degree > 0 && call.keywords.size <= 1
      ? combine([whole], { reach: union(reachOfDifferences(signalOf(x)), reachOfDifferences(signalOf(y))) })
      : whole;
  return tuple([opaque(leading), ...Array.from({ length: degree }, () => opaque(whole))]);
};

const slidingWindows: FunctionModel = (call) => {
  const rows = rowsOf(call.required(0, 'x')) ?? call.unreadable('array');
  const size = call.integer(1, 'window_shape') ?? call.unreadable('window_shape');
  const step = call.step(`covers the ${size} rows up to each one`);
  const windows = single(
    rows,
    'array',
    combine([overRows(call.context, rows.timeline, wholeSignal(rows), 1 - size, 0, step)]),
  );
  return { ...trimmed(call.context, windows, size - 1, 0, step), isTwoDimensional: true };
};

const flatten: MethodModel = (call, rows, table) => {
  const shape =
    call.name === 'reshape'
      ? call
          .rest()
          .args.flatMap((size) => itemsOf(size) ?? [size])
          .map(numberOf)
      : [-1];
  if (rows.columns.length > 1 || shape[0] !== -1 || (shape[1] ?? 1) !== 1)
    call.refuse(`${call.label()} changes which value belongs to which row, which is not modelled.`);
  return viewOf(call.context, table, { ...arrayOf(rows), isTwoDimensional: shape.length > 1 });
};

function asMethod(name: string): FunctionModel {
  return (call) => {
    const array = call.required(0);
    if (array.kind !== 'table') return opaque(signalOf(array));
    const { interpreter } = call.context;
    return interpreter.call(interpreter.attribute(array, name, call.site), call.rest().args, call.site);
  };
}

export const arrays: Family = {
  title: 'Arrays',
  summary:
    'An array keeps the rows of the table that it came from. Slicing and padding it, and pairing it by position, shift those rows.',
  attributes: { 'values array': values, T: transposed },
  methods: {
    to_numpy: (call, rows, table) => {
      const type = call.value(0, 'dtype');
      const filler = call.value(KEYWORD, 'na_value');
      const filled = (signal: Signal): Signal =>
        filler ? combine([signal, signalOf(filler)], { ifEmpty: undefined }) : signal;
      const array = mapSignals(arrayOf(rows), (signal) => filled(type ? cast(call.site, signal, type) : signal));
      return call.flag(1, 'copy') ? array : viewOf(call.context, table, array);
    },
    'tolist to_list': (_call, rows) => ({ ...arrayOf(rows), isList: true }),
    'ravel flatten reshape': flatten,
  },
  functions: {
    'numpy: array asarray asanyarray ascontiguousarray copy vstack': editable(toArray),
    'numpy: stack': (call) =>
      call.integer(1, 'axis') ? sideBySide(call) : toArray(call.with([call.required(0, 'arrays')])),
    'numpy: zeros ones empty full zeros_like ones_like empty_like full_like': editable(filledArray),
    'numpy: arange': arange,
    'numpy: linspace hanning hamming blackman bartlett kaiser': (call) => {
      const length = call.name === 'linspace' ? (call.value(2, 'num') ?? constant(50)) : call.required(0, 'M');
      const count = numberOf(length);
      const others = signalOf(tuple([length, ...call.restValues()]));
      return opaque(
        count === undefined ? others : gapless(others.reach, { meaning: { kind: 'vector', length: count } }),
      );
    },
    'numpy: concatenate hstack': (call) => {
      const parts = itemsOf(call.required(0)) ?? call.unreadable('arrays');
      const isAcross =
        call.name === 'hstack' ? parts.every((part) => rowsOf(part)?.isTwoDimensional) : call.integer(1, 'axis');
      return isAcross ? sideBySide(call) : padded(call, parts);
    },
    'numpy: append': (call) => padded(call, [call.required(0, 'arr'), call.given(1, 'values') ?? constant(0)]),
    'numpy: insert': (call) => {
      const [array, added] = [call.required(0, 'arr'), call.given(2, 'values') ?? constant(0)];
      return call.integer(1, 'obj') === 0
        ? padded(call, [added, array])
        : call.refuse('insert() is modelled only at the front.');
    },
    'numpy: pad': pad,
    'numpy: column_stack maximum.reduce minimum.reduce add.reduce logical_and.reduce logical_or.reduce': sideBySide,
    'numpy: flip flipud': (call) => {
      const array = call.required(0);
      const rows = rowsOf(array);
      return rows ? inOrder(arrayOf(rows), !rows.timeline.descending) : opaque(combine([signalOf(array)]));
    },
    'numpy: ravel squeeze': asMethod('ravel'),
    'numpy: polyfit': polyfit,
    'numpy: dot': (call) => {
      const [left, right] = [call.required(0), call.required(1, 'second')];
      const { interpreter } = call.context;
      return left.kind === 'table'
        ? interpreter.call(interpreter.attribute(left, 'dot', call.site), [right], call.site)
        : ofChunk(call, tuple([left, right]));
    },
    'numpy.lib.stride_tricks: sliding_window_view': slidingWindows,
  },
};
