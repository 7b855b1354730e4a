import { heldWith, isWhole } from '../../domain/held-as';
import { DATA_GAPS, eitherGaps, POSSIBLE_GAPS } from '../../domain/gaps';
import { NONE, numberOf } from '../../domain/plain';
import { rangeOf, rangeOfOptions, ties } from '../../domain/range';
import { unionOf, type Reach } from '../../domain/reach';
import { mapSignals } from '../../domain/rows';
import { combine, CONSTANT, isBlankIfEmpty, pastGaps, pastInfinities, Signal } from '../../domain/signal';
import { isMask } from '../../domain/term';
import { partsOf, signalOf } from '../../machine/dependence';
import { entriesOf, itemsOf } from '../../machine/values';
import { viewOf } from '../../operations/tables/sharing';
import { asFiller } from '../../operations/trouble/risks';
import { onFading } from '../../operations/trouble/small-errors';
import { cast } from '../../operations/values/conversions';
import { fresh, view, viewOnPandas2, type Family, type MethodModel } from '../family';
import {
  asMethod,
  clipped,
  magnitude,
  onEachRow,
  rounding,
  testForGaps,
  testingForGaps,
  type Compute,
} from '../shared/row-functions';

const replace: MethodModel = (call, rows) => {
  const [from, to] = [call.given('to_replace'), call.given('value')];

  const replacements = to ? [to] : entriesOf(from)?.map(([, value]) => value);
  if (replacements === undefined)
    return call.refuse('replace() with no value fills from the row above on pandas 2, and is an error on pandas 3.');
  if ([...partsOf(...replacements, from ?? NONE)].some((part) => part.kind === 'table'))
    return call.unreadable('value');
  const { reach, gaps } = combine(replacements.map((value) => asFiller(call.site, signalOf(value))));
  // Only a division by zero makes an infinity, which is as rare as the NaN that it might have made.
  const targets = (entriesOf(from)?.map(([key]) => key) ?? itemsOf(from) ?? [from]).map(numberOf);
  const added =
    gaps.kind === 'data' && targets.every((number) => Math.abs(number ?? 0) === Infinity) ? POSSIBLE_GAPS : gaps;
  const matched = from ? signalOf(from).reach : reach;
  const mended = (signal: Signal): Reach => {
    const isSigned = rangeOf(signal).negative !== 'never';
    const isFinite = targets.includes(Infinity) && (!isSigned || targets.includes(-Infinity));
    const finite = isFinite ? pastInfinities(signal.reach) : signal.reach;
    return targets.includes(NaN) && gaps.kind === 'none' ? pastGaps(finite) : finite;
  };
  return mapSignals(rows, (signal) => {
    const kept = targets.includes(0) ? { ...rangeOf(signal), zero: 'never' as const } : rangeOf(signal);
    const range = rangeOfOptions([kept, ...replacements.map((value) => rangeOf(signalOf(value)))]);
    const keepsBlanks = isBlankIfEmpty(signal) && targets.every((number) => !Number.isNaN(number ?? NaN));
    const result = Signal.of({
      reach: unionOf([mended(signal), reach, matched]),
      gaps: eitherGaps(signal.gaps, added),
      ifEmpty: keepsBlanks ? 'blank' : undefined,
      heldAs: replacements
        .map((value) => heldWith(signal, signalOf(value)))
        .reduce((a, b) => (a === 'mixed' ? a : b), undefined),
      range,
    });
    return targets.includes(0) ? onFading(call.site, signal, result) : result;
  });
};

/** Text that is empty or no number becomes a blank, and any text leaves the type to the run. What varies as a reading does is no text. */
const toNumeric: Compute = ([signal = CONSTANT], call) => {
  call.choice('errors', ['raise', 'coerce']);
  if (signal.heldAs === 'floats' || isWhole(signal) || !ties(signal)) return signal;
  return combine([signal], { heldAs: 'mixed', gaps: DATA_GAPS });
};

export const pointwise: Family = {
  title: 'Row by row',
  summary: 'These need no history or future. Some can make a value blank, and a later fill must then look further.',
  methods: {
    abs: fresh('', asMethod(magnitude)),
    round: fresh(
      '+decimals',
      asMethod(([own = CONSTANT, ...others], call) =>
        rounding([own, ...others], call).restated({
          heldAs: own.heldAs,
          ifEmpty: own.ifEmpty,
          ifAbsent: own.ifAbsent ? undefined : own.ifAbsent,
        }),
      ),
    ),
    clip: fresh('+lower +upper * ~axis @inplace', (call, rows, table) =>
      // With no limit, pandas hands back the very same table.
      call.has('lower') || call.has('upper')
        ? asMethod(clipped)(call, rows, table)
        : viewOf(call.context, table, call.context.table(rows), { as: 'object' }),
    ),
    'isna isnull': fresh('', asMethod(testForGaps(true))),
    'notna notnull': fresh('', asMethod(testForGaps(false))),
    replace: fresh('to_replace value * @inplace ~regex', replace),
    astype: fresh('dtype @copy errors', (call, rows) => {
      if (call.text('errors') === 'ignore')
        call.refuse(
          "With errors='ignore', one gap anywhere in a run leaves every value as it was.",
          'Fill the gaps first, and drop that argument.',
        );
      return mapSignals(rows, (signal) => cast(call.site, signal, call.given('dtype')));
    }),
    // It reads the same bits as another type, which is a cast only for times and flags.
    view: view('dtype', (call, rows) =>
      mapSignals(rows, (signal) =>
        cast(
          call.site,
          signal.meaning?.kind === 'stamp' || signal.meaning?.kind === 'uniform' || isMask(signal)
            ? signal
            : combine([signal]),
          call.given('dtype'),
        ),
      ),
    ),
  },
  functions: {
    'pandas: isna isnull': fresh('+x|obj', testingForGaps(true)),
    'pandas: notna notnull': fresh('+x|obj', testingForGaps(false)),
    'pandas: to_numeric': viewOnPandas2('+arg errors', onEachRow(toNumeric)),
  },
};
