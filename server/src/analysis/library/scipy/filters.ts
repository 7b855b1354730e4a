import { FILL_GAPS, unboundedHistory } from '../../domain/obstacles';
import { numberOf } from '../../domain/plain';
import { rangeOf } from '../../domain/range';
import { NO_REACH, unless } from '../../domain/reach';
import { fullReach, mapSignals, wholeSignal } from '../../domain/rows';
import { combine, CONSTANT, gapless, mayBeBlank, type Signal } from '../../domain/signal';
import { haveSameValues, termOf } from '../../domain/term';
import { NotUnderstood, type Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { opaque, tuple, type Value } from '../../machine/values';
import { ofChunk } from '../../operations/statistics/whole-run';
import { vector } from '../../operations/tables/arrays';
import { conditionsOf } from '../../operations/trouble/risks';
import { refuseLooseType } from '../../operations/values/conversions';
import { shareLeftOut } from '../../operations/windows/decay';
import { filledAtEdge } from '../../operations/windows/edges';
import {
  designOf,
  keepsLevel,
  memoryOf,
  paceOf,
  responseOfCoefficients,
  responseOfDesign,
  roundingOf,
  type Band,
} from '../../operations/windows/filter-design';
import { applied, type Support } from '../../operations/windows/filter-support';
import { edgeGaps } from '../../operations/windows/windows';
import type { Condition } from '../../result';
import { fresh, type Family, type FunctionModel } from '../family';
import { convolving, kernelLength } from '../shared/convolve';

/** No design that runs on plant data comes near this, and the work grows with it. */
const MAX_ORDER = 32;

function filter(supportOf: (call: Call, given: Signal) => Support): FunctionModel {
  return (call) => {
    const values = call.required('x');
    const rows = rowsOf(values);
    if (rows === undefined) return ofChunk(call, values);
    if (wholeSignal(rows).heldAs === 'mixed')
      refuseLooseType(call.site, `${call.name}() can cut off the fractions of its result`);
    const padsWithReadings = !/constant/.test(call.text('mode') ?? '') && call.name !== 'medfilt';
    const result = applied(call, rows, {
      padsWithReadings,
      mayWrap: call.has('mode') || call.has('origin'),
      ...supportOf(call, wholeSignal(rows)),
    });
    const padding = padsWithReadings ? undefined : call.keywords.get('cval');
    return padding ? mapSignals(result, (signal) => filledAtEdge(signal, signalOf(padding))) : result;
  };
}

function centred(call: Call, size: number | undefined, isFlipped = false): Support {
  if (size === undefined || size < 1) return call.unreadable('size');
  const origin = call.integer('origin') ?? 0;
  const first = -Math.floor(size / 2) - origin;
  return isFlipped ? { first: -(first + size - 1), last: -first } : { first, last: first + size - 1 };
}

function coefficientsOf(value: Value): readonly number[] | undefined {
  const { meaning } = signalOf(value);
  const number = numberOf(value);
  return number === undefined ? (meaning?.kind === 'vector' ? meaning.numbers : undefined) : [number];
}

/** A low-pass filter that climbs from 0 gets this much of the tolerance, which is enough for a level of a thousand swings. */
const FROM_ZERO = 0.01;

/** The state in which a filter rests at 1. Its term is the filter's ratio of coefficients. */
const restingState: FunctionModel = (call) => {
  const operands = call.operands().map(signalOf);
  return opaque(combine(operands, { term: { op: '/', operands } }));
};

/** Whether the state is this filter's `lfilter_zi(…)` times a value of its own input, so that it starts from that value. */
function isSteady(state: Value | undefined, coefficients: readonly Value[], given: Signal): boolean {
  const { op, operands = [] } = (state && signalOf(state).term) ?? {};
  const isAlike = (own: Value, other = CONSTANT): boolean =>
    signalOf(own) === other || coefficientsOf(own)?.join() === (coefficientsOf(opaque(other))?.join() ?? '');
  const isResting = ({ term }: Signal): boolean =>
    term?.op === '/' && coefficients.every((own, at) => isAlike(own, term.operands[at]));
  const isOwnValue = (value: Signal): boolean =>
    !termOf(value) && [...(value.linear?.origins.keys() ?? [])].some(({ of }) => of && haveSameValues(of, given));
  return op === '*' && operands.some(isResting) && operands.some(isOwnValue);
}

/** A design gives its sections as one value, or its numerator as a kernel beside that. */
function responseOf(
  call: Call,
  numerator: Value,
  denominator: Value,
  hasAnyState: boolean,
): { response: readonly number[]; size: number } {
  const { meaning } = signalOf(denominator);
  const [b, a] = [coefficientsOf(numerator), coefficientsOf(denominator)];
  const isDesigned =
    meaning?.kind === 'filter' &&
    (numerator === denominator || (!b && kernelLength(call, numerator, 'coefficients') === meaning.coefficients));
  const isWritten = a && b && numerator !== denominator && a.length <= MAX_ORDER;
  // The numerator can cancel a slow part of the response to the input, but not of that to a state.
  const response = isDesigned
    ? meaning.impulseResponse()
    : isWritten
      ? responseOfCoefficients(hasAnyState ? b.map((_, at) => Number(at === b.length - 1)) : b, a)
      : call.unreadable('coefficients');
  if (response === undefined) {
    const reason = `In this ${call.name}(), old readings never lose their effect.`;
    throw new NotUnderstood(unboundedHistory(call.site.span, reason, 'Use a stable filter.'));
  }
  call.context.spend(response.length >> 3);
  return { response, size: isDesigned ? meaning.coefficients : Math.max(a?.length ?? 0, b?.length ?? 0) };
}

function recursive(isTwoWay: boolean, isSections: boolean): FunctionModel {
  return (call) => {
    const { context, site } = call;
    const state = isTwoWay ? undefined : call.value('zi');
    const conditions: Condition[] = [];
    const filtered = filter((_, given) => {
      const numerator = call.required('b');
      const denominator = isSections ? numerator : call.required('a');
      const leastRows = (size: number): number => (isTwoWay ? (call.integer('padlen') ?? 3 * size) + 1 : 0);
      if (!isSections && coefficientsOf(denominator)?.length === 1) {
        const taps = (numberOf(numerator) === undefined ? kernelLength(call, numerator, 'coefficients') : 1) - 1;
        return {
          first: -taps,
          last: isTwoWay ? taps : 0,
          leastRows: leastRows(taps + 1),
          mayWrap: isTwoWay,
          padsWithReadings: isTwoWay,
        };
      }
      const { gaps, reach } = filledAtEdge(CONSTANT, state ? signalOf(state) : CONSTANT);
      const ifBlank = `With a blank zi, ${call.name}() gives only blanks for the whole run.`;
      if (gaps.atEdge === 'some runs') call.refuse(ifBlank, FILL_GAPS);
      conditions.push(...conditionsOf(reach.risks, ifBlank));
      const startsSteady = isSteady(state, isSections ? [numerator] : [numerator, denominator], given);
      const { response, size } = responseOf(call, numerator, denominator, state !== undefined && !startsSteady);
      const fromReading = shareLeftOut(context, given, { pace: paceOf(response) });
      const isLowPass = !state && !isTwoWay && keepsLevel(response);
      if (isLowPass && rangeOf(given).zero !== 'usual' && !rangeOf(given).isChange)
        conditions.push(whenFarFromZero(call));
      const fromZero = isLowPass
        ? Math.min(fromReading, context.tolerance * FROM_ZERO)
        : shareLeftOut(context, given, 'a constant');
      const leftOut = isTwoWay ? fromReading / 2 : startsSteady ? fromReading : fromZero;
      const rows = memoryOf(response, leftOut);
      return {
        first: -rows,
        last: isTwoWay ? rows : 0,
        leftOut,
        keepsState: true,
        leastRows: leastRows(size),
        padsWithReadings: isTwoWay || startsSteady,
        mayWrap: isTwoWay,
      };
    })(call);
    if (filtered.kind !== 'rows') return state ? opaque(combine([filtered, state].map(signalOf))) : filtered;
    // The first rows of a group, or after a fixed date, are written.
    const start = state && edgeGaps(filtered.timeline).kind !== 'none' ? signalOf(state).reach : NO_REACH;
    const result = mapSignals(filtered, (signal) => signal.needing(unless(start, conditions)));
    if (state === undefined) return result;
    const reason = 'The final state of a filter belongs to the last row that the run reads.';
    const obstacle = unboundedHistory(site.span, reason, 'Use the filtered values alone.');
    const last = context.obstruct(fullReach(result.timeline, wholeSignal(result)), obstacle);
    return tuple([context.table(result), opaque(gapless(last))]);
  };
}

function whenFarFromZero({ name, site: { span } }: Call): Condition {
  return {
    kind: 'other',
    span,
    unless: 'the readings lie over a thousand times their swing from 0, as a total can',
    reason:
      'The filter starts each run from 0, and has then not climbed all the way to the readings within the start offset.',
    advice: `Give it a \`zi\` that is \`${name}_zi(…)\` times the first reading. It then also returns its last state.`,
  };
}

const BANDS: readonly (readonly [RegExp, Band])[] = [
  [/^l/, 'lowpass'],
  [/^h/, 'highpass'],
  [/stop|^bs$|^bands$/, 'bandstop'],
  [/^b|pass/, 'bandpass'],
];

const design: FunctionModel = (call) => {
  const order = call.integer('N') ?? 0;
  const ripple = call.number('rp');
  const cutoffs = coefficientsOf(call.required('Wn')) ?? call.unreadable('cut-off');
  const type = call.text('btype') ?? 'low';
  const nyquist = (call.number('fs') ?? 2) / 2;
  const output = call.choice('output', ['ba', 'sos']);
  const edges = cutoffs.map((cutoff) => cutoff / nyquist);
  const band = BANDS.find(([spelling]) => spelling.test(type))?.[1];
  if (
    call.flag('analog') ||
    band === undefined ||
    order < 1 ||
    order > MAX_ORDER ||
    !edges.every((edge) => edge > 0 && edge < 1)
  ) {
    return call.refuse(`${call.label()} is not a digital filter that windowlint can follow.`);
  }
  const sections = designOf(order, band, edges, ripple);
  if (output !== 'sos' && roundingOf(sections) > call.context.tolerance)
    call.refuse(
      'In this form, the filter loses so many digits to rounding that each run gets other values.',
      "Design it with `output='sos'`, and filter with `sosfilt` or `sosfiltfilt`.",
    );
  const designed = opaque(
    gapless(NO_REACH, {
      meaning: {
        kind: 'filter',
        coefficients: order * edges.length + 1,
        impulseResponse: () => responseOfDesign(sections),
      },
    }),
  );
  return output === 'sos' ? designed : tuple([vector(order * edges.length + 1), designed]);
};

const kernelOfLength: FunctionModel = (call) => vector(call.integer('M') ?? call.unreadable('length'));

/** These fill in beyond the edges of what was read. */
const EDGES = '@out|output ~mode ~cval';

const morphology = filter((call) => {
  const structure = call.value('structure');
  const size = structure ? kernelLength(call, structure, 'structure') : 3;
  const iterations = call.integer('iterations') ?? 1;
  const rows = iterations * (/opening|closing/.test(call.name) ? size - 1 : Math.floor(size / 2));
  return iterations < 1 ? call.unreadable('iterations') : { first: -rows, last: rows };
});

const gaussian = filter((call) => {
  const sigma = call.number('sigma') ?? call.unreadable('sigma');
  const truncate = call.number('truncate') ?? 4;
  const radius = call.integer('radius') ?? Math.trunc(truncate * sigma + 0.5);
  return { first: -radius, last: radius };
});

/** A NaN upsets the order that it keeps the window's values in, for longer than it stays in the window. */
function ranking(sizeOf: (call: Call) => number | undefined): FunctionModel {
  const model = filter((call) => centred(call, sizeOf(call)));
  return (call) => {
    const rows = rowsOf(call.required('x'));
    const given = rows ? wholeSignal(rows) : CONSTANT;
    const reason = `After a blank row, what ${call.name}() gives depends on where the run began.`;
    if (!rows?.timeline.isUnsure && (mayBeBlank(given) || given.gaps.atEdge))
      call.refuse(reason, 'Fill the blanks first, or use a centred rolling window, which passes over them.');
    const result = model(call);
    const conditions = conditionsOf(given.reach.risks, reason);
    return result.kind === 'rows' ? mapSignals(result, (signal) => combine([signal]).unless(conditions)) : result;
  };
}

const bySize = ranking((call) => call.integer('size'));

const runningMean = filter((call) => ({ ...centred(call, call.integer('size') ?? 3), keepsState: true }));

const byWeights = filter((call) =>
  centred(call, kernelLength(call, call.required('weights'), 'weights'), call.name.startsWith('convolve')),
);

export const filters: Family = {
  title: 'Filters',
  summary:
    'A filter with a fixed length, such as `savgol_filter`, looks as far as it is long. A recursive one, such as `lfilter`, is cut off where its response to a spike has faded to `tolerance`.',
  functions: {
    'scipy.signal: convolve fftconvolve': fresh('a|in1 v|in2 mode', convolving(true)),
    'scipy.signal: savgol_filter': fresh(
      'x window_length ~polyorder deriv ~delta ~axis ~mode ~cval',
      filter((call, given) => {
        const half = Math.floor((call.integer('window_length') ?? call.unreadable('window_length')) / 2);
        const fitsEnds = (call.text('mode') ?? 'interp') === 'interp';
        if (
          fitsEnds &&
          !rowsOf(call.value('x'))?.timeline.isUnsure &&
          (mayBeBlank(given) || given.gaps.atEdge === 'some runs')
        )
          call.refuse(
            `${call.name}() raises if there is a blank near either end of a run.`,
            "Give it `mode='nearest'`.",
          );
        const ifBlank = `${call.name}() then stops the run with an error, and its values go missing.`;
        const reach = unless(NO_REACH, conditionsOf(fitsEnds ? given.reach.risks : [], ifBlank));
        if (reach.conditions.length > 0) call.context.raising.require({ step: call.step(''), reach });
        return {
          mayWrap: true,
          first: -half,
          last: half,
          leastRows: fitsEnds ? 2 * half + 1 : 0,
          ignoresOrigin: (call.integer('deriv') ?? 0) > 0 && call.text('mode') !== 'constant',
        };
      }),
    ),
    'scipy.signal: medfilt': fresh(
      'x|volume kernel_size',
      ranking((call) => call.integer('kernel_size') ?? 3),
    ),
    'scipy.signal: lfilter': fresh('b a x ~axis zi', recursive(false, false)),
    'scipy.signal: filtfilt': fresh('b a x ~axis ~padtype ~padlen', recursive(true, false)),
    'scipy.signal: sosfilt': fresh('b|sos x ~axis zi', recursive(false, true)),
    'scipy.signal: sosfiltfilt': fresh('b|sos x ~axis ~padtype ~padlen', recursive(true, true)),
    'scipy.signal: butter': fresh('N Wn btype analog output fs', design),
    'scipy.signal: cheby1': fresh('N rp Wn btype analog output fs', design),
    'scipy.signal: lfilter_zi sosfilt_zi': fresh('+b|sos +a', restingState),
    'scipy.signal: firwin': fresh('M|numtaps ~cutoff * ~width ~window ~pass_zero ~scale ~fs', kernelOfLength),
    'scipy.signal: savgol_coeffs': fresh('M|window_length ~polyorder ~deriv ~delta ~pos ~use', kernelOfLength),
    'scipy.signal: get_window': fresh('~window M|Nx ~fftbins', kernelOfLength),
    'scipy.signal.windows: hann hamming triang boxcar blackman bartlett': fresh('M ~sym', kernelOfLength),
    'scipy.signal.windows: gaussian': fresh('M ~std ~sym', kernelOfLength),
    'scipy.ndimage: uniform_filter1d': fresh(`x|input size ~axis ${EDGES} origin`, runningMean),
    'scipy.ndimage: uniform_filter': fresh(`x|input size ${EDGES} origin`, runningMean),
    'scipy.ndimage: minimum_filter1d maximum_filter1d': fresh(`x|input size ~axis ${EDGES} origin`, bySize),
    'scipy.ndimage: median_filter minimum_filter maximum_filter': fresh(
      `x|input size footprint ${EDGES} origin`,
      bySize,
    ),
    'scipy.ndimage: percentile_filter rank_filter': fresh(
      `x|input ~percentile|rank size footprint ${EDGES} origin`,
      bySize,
    ),
    'scipy.ndimage: binary_dilation binary_erosion': fresh(
      'x|input structure iterations mask @out|output ~border_value',
      morphology,
    ),
    'scipy.ndimage: binary_opening binary_closing': fresh(
      'x|input structure iterations @out|output * ~border_value',
      morphology,
    ),
    'scipy.ndimage: gaussian_filter1d': fresh(`x|input sigma ~axis ~order ${EDGES} truncate * radius`, gaussian),
    'scipy.ndimage: gaussian_filter': fresh(`x|input sigma ~order ${EDGES} truncate * radius`, gaussian),
    'scipy.ndimage: convolve1d correlate1d': fresh(`x|input weights ~axis ${EDGES} origin`, byWeights),
    'scipy.ndimage: convolve correlate': fresh(`x|input weights ${EDGES} origin`, byWeights),
  },
};
