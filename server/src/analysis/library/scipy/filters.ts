import { counted } from '../../../text/count';
import { DATA_GAPS } from '../../domain/gaps';
import { reachOfDifferences } from '../../domain/linear';
import { FILL_GAPS, unboundedHistory } from '../../domain/obstacles';
import { numberOf } from '../../domain/plain';
import { NO_REACH, union } from '../../domain/reach';
import { single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, gapless, Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { windowExample } from '../../explain/examples';
import { KEYWORD, type Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { itemsOf, opaque, tuple, type Value } from '../../machine/values';
import { memoryOf, responseOfCoefficients, responseOfDesign, type Band } from '../../operations/filter-design';
import { requireRows } from '../../operations/length-guards';
import { acrossRisks } from '../../operations/risks';
import { trimmed } from '../../operations/trimming';
import { overAllRows, overWindow, rowsWindow } from '../../operations/windows';
import type { Family, FunctionModel } from '../family';
import { vector } from '../numpy/arrays';
import { ofChunk } from '../pandas/cumulative';
import { weightWithin } from '../pandas/ewm';

/** No design that runs on plant data comes near this, and the work grows with it. */
const MAX_ORDER = 32;

/** The rows around each one that a filter covers. */
interface Support {
  readonly first: number;
  readonly last: number;
  readonly isDecaying?: boolean;
  /** It keeps a running sum or state, so that one NaN spoils every later value. */
  readonly keepsState?: boolean;
  readonly ignoresOrigin?: boolean;
  /** It raises on fewer. */
  readonly leastRows?: number;
}

function filter(position: number, name: string, supportOf: (call: Call) => Support | undefined): FunctionModel {
  return (call) => {
    const values = call.required(position, name);
    const rows = rowsOf(values);
    if (rows === undefined) return ofChunk(call, values);
    call.ignore('axis', 'mode', 'cval');
    return applied(call, rows, supportOf(call));
  };
}

function applied(call: Call, rows: Rows, support: Support | undefined): Rows {
  const { context } = call;
  const { timeline } = rows;
  if (support?.leastRows && !timeline.group)
    requireRows(context, call.site.span, timeline, support.leastRows, `${call.name}()`);
  const given = wholeSignal(rows);
  const signal: Signal = Signal.of({
    reach: support?.ignoresOrigin ? reachOfDifferences(given) : given.reach,
    gaps: given.gaps.kind === 'bounded' ? DATA_GAPS : given.gaps,
  });
  if (support === undefined || (support.keepsState && signal.gaps.kind === 'data')) {
    const reason = support
      ? `One NaN spoils all that ${call.name}() gives after it, and the data decides where NaNs fall.`
      : `The memory of this ${call.name}() never dies away.`;
    const obstacle = unboundedHistory(call.site.span, reason, support ? FILL_GAPS : 'Use a stable filter.');
    const sides = /filtfilt|^fft/.test(call.name)
      ? (['history', 'future'] as const)
      : ([timeline.descending ? 'future' : 'history'] as const);
    const local = support
      ? overWindow(
          context,
          timeline,
          signal,
          rowsWindow(timeline, support.first, support.last, call.step('')),
          call.step('covers neighbouring rows'),
        )
      : signal;
    return single(
      rows,
      'array',
      Signal.of({
        reach: overAllRows(context, timeline, local, sides, call.step('never forgets'), obstacle),
        gaps: signal.gaps,
      }),
    );
  }
  const { first, last, isDecaying = false } = support;
  const where = `${counted(-first, 'row')} before each stamp${last > 0 ? ` and ${last} after` : ''}`;
  const gap = regularStep(timeline);
  const step = call.step(
    isDecaying ? `has ${weightWithin(context.tolerance)} in the ${where}` : `covers ${where}`,
    gap ? { example: () => windowExample('filtered value', -first * gap, last * gap) } : {},
  );
  const window = { ...rowsWindow(timeline, first, last, step), approximate: isDecaying };
  const risks = support.keepsState ? signal.reach.risks : [];
  const covered = acrossRisks(context, window, risks, step, 'gives NaN for the rest of the run');
  return single(rows, 'array', overWindow(context, timeline, signal, covered, step));
}

function lengthOf(call: Call, kernel: Value, name: string): number {
  const { meaning } = signalOf(kernel);
  return meaning?.kind === 'vector' && meaning.length > 0
    ? meaning.length
    : (itemsOf(kernel)?.length ?? call.unreadable(name));
}

function centred(call: Call, size: number | undefined, isFlipped = false): Support {
  if (size === undefined || size < 1) return call.unreadable('size');
  const origin = call.integer(KEYWORD, 'origin') ?? 0;
  const first = -Math.floor(size / 2) - origin;
  return isFlipped ? { first: -(first + size - 1), last: -first } : { first, last: first + size - 1 };
}

const convolve: FunctionModel = (call) => {
  const operands = [call.required(0), call.required(1, 'second')];
  const mode = call.choice(2, 'mode', ['full', 'same', 'valid']) ?? (call.name === 'correlate' ? 'valid' : 'full');
  const [values = tuple([]), kernel = tuple([])] =
    operands[0]?.kind === 'table' || call.name === 'correlate' ? operands : operands.toReversed();
  const rows = rowsOf(values);
  if (rows === undefined) return ofChunk(call, tuple(operands));
  const size = lengthOf(call, kernel, 'kernel');
  const last = mode === 'same' ? Math.floor((size - 1) / 2) : 0;
  const result = applied(call, rows, {
    first: last - size + 1,
    last,
    keepsState: call.name === 'fftconvolve',
    // With fewer rows than the kernel has, numpy swaps the two.
    leastRows: mode === 'full' ? 0 : size,
  });
  const weighted = single(result, 'array', combine([wholeSignal(result), gapless(signalOf(kernel).reach)]));
  return mode === 'same'
    ? weighted
    : trimmed(call.context, weighted, mode === 'valid' ? size - 1 : 0, mode === 'full' ? 1 - size : 0, call.step(''));
};

function coefficientsOf(value: Value): readonly number[] | undefined {
  const { meaning } = signalOf(value);
  const number = numberOf(value);
  return number === undefined ? (meaning?.kind === 'vector' ? meaning.numbers : undefined) : [number];
}

function recursive(isTwoWay: boolean, isSections: boolean): (call: Call) => Support | undefined {
  return (call) => {
    // These shape only the start-up, which has died away by the first written row.
    call.ignore('zi', 'padtype', 'padlen');
    const numerator = call.required(0, isSections ? 'sos' : 'b');
    const denominator = isSections ? numerator : call.required(1, 'a');
    const a = coefficientsOf(denominator);
    if (a?.length === 1) {
      const taps = (numberOf(numerator) === undefined ? lengthOf(call, numerator, 'coefficients') : 1) - 1;
      const padding = call.integer(KEYWORD, 'padlen') ?? 3 * (taps + 1);
      return { first: -taps, last: isTwoWay ? taps : 0, leastRows: isTwoWay ? padding + 1 : 0 };
    }
    const { meaning } = signalOf(denominator);
    const b = coefficientsOf(numerator);
    if (a && a.length > MAX_ORDER) call.unreadable('coefficients');
    const simulated = (): readonly number[] | undefined =>
      a && b ? responseOfCoefficients(b, a) : call.unreadable('coefficients');
    const response = meaning?.kind === 'filter' ? meaning.impulseResponse() : simulated();
    if (response === undefined) return undefined;
    call.context.spend(response.length >> 3);
    const rows = memoryOf(response, call.context.tolerance / (isTwoWay ? 2 : 1));
    return { first: -rows, last: isTwoWay ? rows : 0, isDecaying: true, keepsState: true };
  };
}

function withState(model: FunctionModel): FunctionModel {
  return (call) => {
    const result = model(call);
    if (!call.keywords.has('zi') || result.kind !== 'rows') return result;
    const state = call.context.obstruct(
      union(wholeSignal(result).reach, result.timeline.existence),
      unboundedHistory(
        call.site.span,
        'The final state of a filter belongs to the last row that the run reads.',
        'Use the filtered values alone.',
      ),
    );
    return tuple([call.context.table(result), opaque(gapless(state))]);
  };
}

const BANDS: readonly (readonly [RegExp, Band])[] = [
  [/^l/, 'lowpass'],
  [/^h/, 'highpass'],
  [/stop|^bs$/, 'bandstop'],
  [/^b|pass/, 'bandpass'],
];

const design: FunctionModel = (call) => {
  const shift = Number(call.name === 'cheby1');
  const order = call.integer(0, 'N') ?? 0;
  const ripple = shift ? call.number(1, 'rp') : undefined;
  const cutoffs = coefficientsOf(call.required(1 + shift, 'Wn')) ?? call.unreadable('cut-off');
  const type = call.text(2 + shift, 'btype') ?? 'low';
  const nyquist = (call.number(KEYWORD, 'fs') ?? 2) / 2;
  const output = call.choice(KEYWORD, 'output', ['ba', 'sos']);
  const edges = cutoffs.map((cutoff) => cutoff / nyquist);
  const band = BANDS.find(([spelling]) => spelling.test(type))?.[1];
  if (
    call.flag(3 + shift, 'analog') ||
    band === undefined ||
    order < 1 ||
    order > MAX_ORDER ||
    !edges.every((edge) => edge > 0 && edge < 1)
  ) {
    return call.refuse(`${call.label()} is not a digital filter that can be modelled.`);
  }
  const designed = opaque(
    gapless(NO_REACH, {
      meaning: { kind: 'filter', impulseResponse: () => responseOfDesign(order, band, edges, ripple) },
    }),
  );
  return output === 'sos' ? designed : tuple([designed, designed]);
};

function kernelOfLength(position: number, name: string): FunctionModel {
  return (call) => {
    const length = call.integer(position, name) ?? call.unreadable(name);
    call.rest();
    return vector(length);
  };
}

export const filters: Family = {
  title: 'Filters',
  summary:
    "A finite kernel reaches as far as it is long. A recursive filter's reach is approximate, and is read from its impulse response.",
  functions: {
    'numpy: convolve correlate': convolve,
    'scipy.signal: convolve fftconvolve': convolve,
    'scipy.signal: savgol_filter': filter(0, 'x', (call) => {
      const half = Math.floor((call.integer(1, 'window_length') ?? call.unreadable('window_length')) / 2);
      call.value(2, 'polyorder');
      const order = call.integer(3, 'deriv') ?? 0;
      call.number(4, 'delta');
      return { first: -half, last: half, ignoresOrigin: order > 0 };
    }),
    'scipy.signal: medfilt': filter(0, 'volume', (call) => centred(call, call.integer(1, 'kernel_size') ?? 3)),
    'scipy.signal: lfilter': withState(filter(2, 'x', recursive(false, false))),
    'scipy.signal: filtfilt': filter(2, 'x', recursive(true, false)),
    'scipy.signal: sosfilt': withState(filter(1, 'x', recursive(false, true))),
    'scipy.signal: sosfiltfilt': filter(1, 'x', recursive(true, true)),
    'scipy.signal: butter cheby1': design,
    'scipy.signal: lfilter_zi sosfilt_zi': (call) => opaque(combine(call.restValues().map(signalOf))),
    'scipy.signal: firwin savgol_coeffs': kernelOfLength(0, 'numtaps'),
    'scipy.signal: get_window': kernelOfLength(1, 'Nx'),
    'scipy.signal.windows: hann hamming gaussian triang boxcar blackman bartlett': kernelOfLength(0, 'M'),
    'scipy.ndimage: uniform_filter1d uniform_filter': filter(0, 'input', (call) => ({
      ...centred(call, call.integer(1, 'size') ?? 3),
      keepsState: true,
    })),
    'scipy.ndimage: minimum_filter1d maximum_filter1d median_filter minimum_filter maximum_filter': filter(
      0,
      'input',
      (call) => centred(call, call.integer(1, 'size')),
    ),
    'scipy.ndimage: binary_dilation binary_erosion binary_opening binary_closing': filter(0, 'input', (call) => {
      const structure = call.value(1, 'structure');
      const size = structure ? lengthOf(call, structure, 'structure') : 3;
      const iterations = call.integer(2, 'iterations') ?? 1;
      call.ignore('border_value');
      const rows = iterations * (/opening|closing/.test(call.name) ? size - 1 : Math.floor(size / 2));
      return iterations < 1 ? call.unreadable('iterations') : { first: -rows, last: rows };
    }),
    'scipy.ndimage: percentile_filter rank_filter': filter(0, 'input', (call) => {
      call.number(1, call.name.replace('_filter', ''));
      return centred(call, call.integer(2, 'size'));
    }),
    'scipy.ndimage: gaussian_filter1d gaussian_filter': filter(0, 'input', (call) => {
      const sigma = call.number(1, 'sigma') ?? call.unreadable('sigma');
      const radius =
        call.integer(KEYWORD, 'radius') ?? Math.trunc((call.number(KEYWORD, 'truncate') ?? 4) * sigma + 0.5);
      call.ignore('order');
      return { first: -radius, last: radius };
    }),
    'scipy.ndimage: convolve1d correlate1d convolve correlate': filter(0, 'input', (call) =>
      centred(call, lengthOf(call, call.required(1, 'weights'), 'weights'), call.name.startsWith('convolve')),
    ),
  },
};
