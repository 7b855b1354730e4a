// One kind of value taken as another: a cast, a table as an array, an input as one row's number.
import { DAY } from '../../../time/units';
import { dtypeNamed, type Dtype } from '../../domain/dtype';
import { DATA_GAPS } from '../../domain/gaps';
import { isFlag, isWhole } from '../../domain/held-as';
import { constant, textOf, type Plain } from '../../domain/plain';
import { RISING } from '../../domain/range';
import { dependsOnRows, NO_REACH, union, type Reach } from '../../domain/reach';
import { withoutLabels, wholeSignal, type Rows } from '../../domain/rows';
import { BLANK, combine, gapless, uniform, type Facts, type Signal } from '../../domain/signal';
import { isMask, isTest, termOf, testOf } from '../../domain/term';
import type { Call, Site } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { opaque, tuple, type Value } from '../../machine/values';
import { asLabels, clockFrom, unfollowed } from '../stamps/clock-patterns';
import { asTicks, NANOSECONDS, timeOfTicks } from '../stamps/ticks';
import { floorOf, heldAsDates } from '../stamps/times';
import { onFading, onTruncation } from '../trouble/small-errors';
import { refuse } from '../trouble/unknown';
import { isFloatType } from './value-types';

const HELD_AS: Partial<Record<Dtype['kind'], Facts['heldAs']>> = {
  float: 'floats',
  'short-float': 'short floats',
  integer: 'whole',
};

export function cast(site: Site, signal: Signal, type: Value | undefined): Signal {
  if (type?.kind === 'native' && type.name === 'CategoricalDtype')
    // A value that is not among the categories becomes a blank.
    return combine([signal], { hasEveryValue: true, gaps: DATA_GAPS });
  const dtype = dtypeOf(type);
  const known = signal.meaning?.kind === 'uniform' ? castPlain(signal.meaning.value, dtype) : undefined;
  if (known) return signal.restated({ meaning: { kind: 'uniform', value: known }, heldAs: undefined, term: undefined });
  if (dtype.kind === 'text') needFixedText(site, signal);
  const plain = converted(
    site,
    dtype.kind === 'category' ? signal : signal.restated({ hasEveryValue: undefined }),
    dtype,
  );
  const result = dtype.kind === 'integer' ? onTruncation(site, signal, plain) : plain;
  const ifAbsent = dtype.kind === 'float' || signal.ifAbsent === 0 ? signal.ifAbsent : undefined;
  const ofType = dtype.isNullable ? NULLABLE : dtype.mayWrap && dependsOnRows(signal.reach) ? WRAPPING : NO_REACH;
  return result.needing(union(ofType, type ? signalOf(type).reach : NO_REACH), {
    ifAbsent,
    heldAs: dtype.isNullable && dtype.kind === 'integer' ? undefined : HELD_AS[dtype.kind],
  });
}

/** A duration in a unit, or the count of those. pandas and numpy agree where nothing is rounded. */
export function castPlain(value: Plain, { kind, countedIn, isNullable }: Dtype): Plain | undefined {
  if (value.kind !== 'duration' || isNullable) return undefined;
  if (countedIn) return value.length % countedIn === 0 ? { ...value, unit: countedIn } : undefined;
  return value.unit && (kind === 'float' || kind === 'integer') ? constant(value.length / value.unit) : undefined;
}

/** A cast to a float, or to what a value already is, keeps all that is known of it. */
function converted(
  site: Site,
  signal: Signal,
  { kind, isNullable, unit, isNanoseconds, isWide, mayWrap }: Dtype,
): Signal {
  const { meaning } = signal;
  const isToWhole = kind === 'integer' || kind === 'bool';
  const term = { op: 'cast', operands: [signal] } as const;
  if (meaning?.kind === 'clock' && (mayWrap || kind === 'short-float' || kind === 'other'))
    return combine([signal], { meaning: unfollowed(meaning) });
  if (meaning?.kind === 'uniform' && /nan|inf/i.test(textOf(meaning.value) ?? '')) return combine([signal, BLANK]);
  if (isMask(signal) && (isToWhole || kind === 'float' || kind === 'short-float')) return signal;
  if (
    meaning?.kind === 'settled' &&
    (kind === 'float' || (kind === 'integer' && isWide && Number.isInteger(meaning.value)))
  )
    return signal;
  if (meaning?.kind === 'clock' && isToWhole)
    return combine([signal], {
      meaning: clockFrom([signal], ([value = 0]) => (kind === 'bool' ? Number(value !== 0) : Math.trunc(value))),
    });
  if (meaning?.kind === 'clock' && kind === 'text') return asLabels(signal);
  if (meaning?.kind === 'clock' || kind === 'object' || (meaning?.kind === 'bin' && kind === 'text')) return signal;
  if (meaning?.kind === 'vector')
    return kind === 'float' ? signal : combine([signal], { meaning: { kind: 'vector', length: meaning.length } });
  if (unit && meaning?.kind === 'stamp')
    return combine([signal], {
      meaning: floorOf({ ...meaning, zone: meaning.isWallClock ? meaning.zone : undefined }, unit),
    });
  if (kind === 'time' && !unit) return inUnit(heldAsDates(signal, false), isNanoseconds);
  if (kind === 'float' && (meaning?.kind === 'ticks' || meaning?.kind === 'steady')) return signal;
  if (kind === 'float' && asTicks(meaning)) return signal.restated({ meaning: asTicks(meaning), term });
  if (kind === 'float')
    return meaning?.kind === 'uniform' && meaning.value.kind === 'constant'
      ? signal
      : signal.restated({ meaning: undefined, term });
  // A short float rounds a total by its size, so its origin no longer cancels.
  if (kind === 'short-float') return combine([signal], { range: signal.range, term });
  if (kind === 'text') return combine([signal], { ifEmpty: undefined });
  if (kind === 'category') return combine([signal], { hasEveryValue: signal.hasEveryValue ?? false });
  if (!isToWhole || isNullable) return combine([signal], { term });
  if (kind === 'bool' && signal.heldAs === 'objects')
    refuse(
      site,
      'None is false in a run where every row has it, and becomes NaN, which is true, in any other.',
      'Return 0 in place of None, so that those rows are false in every run.',
    );
  if (kind === 'bool') return onFading(site, signal, testOf('!=', [signal, uniform(constant(0))]));
  return gapless(signal.reach, {
    range: meaning?.kind === 'stamp' && isWide ? RISING : undefined,
    // The NaT at the edge of a run becomes a huge number, which a statistic takes in.
    meaning: isWide && !(meaning?.kind === 'uniform' && signal.gaps.atEdge) ? asTicks(meaning) : undefined,
    term,
  });
}

export function inUnit(signal: Signal, isInNanoseconds: boolean): Signal {
  const { meaning } = signal;
  if (meaning?.kind === 'ticks')
    return combine([signal], {
      meaning: isInNanoseconds && meaning.isUnitSure ? timeOfTicks(meaning, 1 / NANOSECONDS) : undefined,
    });
  return meaning?.kind === 'stamp' ? signal.restated({ meaning: { ...meaning, isInNanoseconds } }) : signal;
}

/** How pandas writes a value depends on the others in the run: 2 or 2.0, a time or only its date. */
function needFixedText(site: Site, signal: Signal): void {
  const { reach, meaning, heldAs, hasEveryValue } = signal;
  const hasTime =
    meaning?.kind === 'stamp'
      ? !meaning.isDate
      : meaning?.kind === 'bin'
        ? !meaning.isText && meaning.bins.longest < DAY
        : meaning?.kind === 'calendar-move';
  if (hasTime)
    refuse(
      site,
      'pandas leaves the time out of this text in a run whose rows are all at midnight.',
      'Use `strftime()`.',
    );
  const isKnown = !dependsOnRows(reach) || meaning !== undefined || isTest(signal) || termOf(signal)?.op === 'cast';
  if (heldAs === 'mixed' || (!isKnown && !hasEveryValue && heldAs !== 'floats' && heldAs !== 'whole'))
    refuseLooseType(site, 'this writes 2 where another run writes 2.0');
}

/** `astype('category')` takes its categories from the values that a run reads. */
export function needFixedCategories(site: Site, { hasEveryValue }: Signal): void {
  if (hasEveryValue === false)
    refuse(
      site,
      'These categories are the values that the run happens to read, so this can stop some runs with an error.',
      'Keep the column as numbers or text for this step.',
    );
}

/** What a column becomes once the value is stored in its memory. */
export function storedIn(
  site: Site,
  column: Signal,
  result: Signal,
  value = result,
  form: Rows['form'] = 'array',
): Signal {
  if (value !== BLANK) needFixedCategories(site, column);
  // An array of integers cuts off the fractions. pandas makes floats of them in a run that writes to some row.
  if (column.heldAs === 'whole' && !isWhole(value))
    return combine([result], {
      term: result.term?.op === 'choice' ? result.term : undefined,
      heldAs: 'mixed',
    });
  if (isFlag(column) && value === BLANK) return result.restated({ heldAs: 'flags' });
  if (column.heldAs !== 'mixed') return result;
  // pandas makes room for a blank, and numpy does not.
  if (!isWhole(value) && (value !== BLANK || form === 'array'))
    refuseLooseType(site, 'the fractions that are written here are cut off or refused');
  return result.restated({ heldAs: 'mixed' });
}

/** The result of a step that gives positions, which as a key are no mask. */
export function asWholeNumbers(signal: Signal): Signal {
  return signal.restated({ heldAs: 'whole', term: { op: 'cast', operands: [signal] } });
}

export function refuseLooseType(site: Site, effect: string, cure = 'astype(float)'): never {
  const reason = `In a run with only whole numbers this column can hold integers, and then ${effect}.`;
  return refuse(site, reason, `Fix the type first, with \`${cure}\`.`);
}

export function asArray(result: Value | Rows): Value | Rows {
  return result.kind === 'rows' ? withoutLabels(result, wholeSignal(result)) : result;
}

/** numpy takes no notice of labels. */
export function unlabelled({ context }: Call, value: Value): Value {
  const rows = rowsOf(value);
  return rows ? context.table(withoutLabels(rows, wholeSignal(rows))) : value;
}

/** A table given where Python takes only a number: the script must be one that Stream runs on each row. */
export function asNumber({ context }: Pick<Call, 'context'>, value: Value): Value {
  if (value.kind !== 'table') return value;
  // What an unknown call made of a table may well be a number, so only an input's own rows are evidence.
  if (value.cell.value.timeline === context.input) context.usesInputsAsNumbers = true;
  return opaque(signalOf(tuple([value])));
}

export function dtypeOf(type: Value | undefined): Dtype {
  if (isFloatType(type)) return dtypeNamed('float64');
  return dtypeNamed(type?.kind === 'library' ? type.path.split('.').at(-1) : textOf(type));
}

export const NULLABLE: Reach = { ...NO_REACH, isNullable: true };
const WRAPPING: Reach = { ...NO_REACH, mayWrap: true };
