// One kind of value taken as another: a cast, a table as an array, an input as one row's number.
import { DAY, HOUR, MINUTE } from '../../time/units';
import { single, wholeSignal, type Rows } from '../domain/rows';
import { combine, gapless, type Signal } from '../domain/signal';
import { floorOf, heldAsDates } from '../library/pandas/stamps';
import type { Call } from '../machine/call';
import { rowsOf, signalOf } from '../machine/dependence';
import { opaque, textOf, tuple, type Value } from '../machine/values';
import { RISING } from './accidents';
import { clockFrom } from './clock-patterns';
import { needingEveryColumn } from './spread-columns';

const CAST_UNITS = new Map(Object.entries({ D: DAY, h: HOUR, m: MINUTE }));

/** A cast to a float, or to what a value already is, keeps all that is known of it. */
export function cast(signal: Signal, type: Value | undefined): Signal {
  const name = textOf(type) ?? (type?.kind === 'library' ? type.path : '');
  const { meaning } = signal;
  if (type?.kind === 'native' && type.name === 'CategoricalDtype') return { ...combine([signal]), hasEveryValue: true };
  if (signal.hasEveryValue && name !== 'category') return cast({ ...signal, hasEveryValue: false }, type);
  if (meaning?.kind === 'clock' && /int|bool/i.test(name)) {
    return {
      ...signal,
      meaning: clockFrom([signal], ([value = 0]) => (/bool/.test(name) ? Number(value !== 0) : Math.trunc(value))),
    };
  }
  if (meaning?.kind === 'clock' || (meaning?.kind === 'test' && /int|bool|float/i.test(name))) return signal;
  if (meaning?.kind === 'vector')
    return /float|double/.test(name) ? signal : { ...signal, meaning: { kind: 'vector', length: meaning.length } };
  const unit = CAST_UNITS.get(/^datetime64\[(.)\]$/.exec(name)?.[1] ?? '');
  if (unit && meaning?.kind === 'stamp')
    return {
      ...combine([signal]),
      meaning: floorOf({ ...meaning, zone: meaning.isWallClock ? meaning.zone : undefined }, unit),
    };
  if (/datetime64\[[nu]s/.test(name)) return heldAsDates(signal, false);
  if (name === 'object' || (meaning?.kind === 'bin' && /str/.test(name))) return signal;
  if (/float|double/i.test(name))
    return meaning?.kind === 'uniform' && meaning.value.kind === 'constant'
      ? signal
      : // A short float rounds a total by its size, so its origin no longer cancels.
        { ...signal, meaning: undefined, linear: /16|32/.test(name) ? undefined : signal.linear };
  // pandas' own `boolean`, like its `Int64`, has a missing value.
  if (!/bool|int/.test(name) || name === 'boolean') return combine([signal]);
  return meaning?.kind === 'stamp' ? { ...gapless(signal.reach), range: RISING } : gapless(signal.reach);
}

export function asArray(result: Value | Rows): Value | Rows {
  return result.kind === 'rows' ? single(result, 'array', wholeSignal(result)) : result;
}

/** numpy takes no notice of labels. */
export function unlabelled({ context }: Call, value: Value): Value {
  const rows = rowsOf(value);
  return rows ? context.table(single(rows, 'array', wholeSignal(needingEveryColumn(rows)))) : value;
}

/** A table given where Python takes only a number: the script must be one that Stream runs on each row. */
export function asNumber({ context }: Pick<Call, 'context'>, value: Value): Value {
  if (value.kind !== 'table') return value;
  // What an unknown call made of a table may well be a number, so only an input's own rows are evidence.
  if (value.cell.value.timeline === context.input) context.usesInputsAsNumbers = true;
  return opaque(signalOf(tuple([value])));
}
