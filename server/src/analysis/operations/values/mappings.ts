// `map` with a dict or a constant Series, which gives NaN for a key that it lacks.
import { DATA_GAPS, eitherGaps, NO_GAPS, type Gaps } from '../../domain/gaps';
import { heldAsEither, isFlag, isWhole } from '../../domain/held-as';
import { byName } from '../../domain/names';
import { constant, FALSE, TRUE } from '../../domain/plain';
import { rangeOf, rangeOfOptions, withTies } from '../../domain/range';
import { NO_REACH } from '../../domain/reach';
import { isExactName } from '../../domain/rows';
import { combine, gapless, type Signal } from '../../domain/signal';
import { isTest } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { entriesOf, isSameKey, opaque, type Entry, type Value } from '../../machine/values';
import { clockFrom, gapsOfMask, isAlwaysTrue } from '../stamps/clock-patterns';
import { DAY_NAMES } from '../stamps/times';
import { asFiller } from '../trouble/risks';

function upTo(first: number, last: number): Value[] {
  return Array.from({ length: last - first + 1 }, (_, at) => constant(first + at));
}

function named(names: string): Value[] {
  return names.split(' ').map(constant);
}

/** All that a field of a stamp can be, for when its value at each stamp is not known. */
const VALUES_OF_FIELDS = byName<readonly Value[]>({
  'second minute': upTo(0, 59),
  hour: upTo(0, 23),
  'dayofweek day_of_week weekday': upTo(0, 6),
  day: upTo(1, 31),
  'days_in_month daysinmonth': upTo(28, 31),
  month: upTo(1, 12),
  quarter: upTo(1, 4),
  day_name: DAY_NAMES.map(constant),
  month_name: named('January February March April May June July August September October November December'),
});

export function mapped({ context, site }: Call, timeline: Timeline, signal: Signal, mapping: Value): Signal {
  const pairs = knownEntries(mapping);
  const keys = pairs.map(([key]) => key);
  const values = pairs.map(([, value]) => signalOf(value));
  const missing = gapsOfMissingKeys(context, timeline, signal, keys);
  const sources = [signal, signalOf(mapping), ...values.map((value) => asFiller(site, value))];
  const { meaning } = signal;
  const clock =
    missing === NO_GAPS && signal.gaps.kind === 'none' && meaning?.kind === 'clock'
      ? clockFrom(
          [signal, ...keys.map(signalOf), ...values],
          ([key = NaN, ...table]) => table[keys.length + table.indexOf(key)] ?? NaN,
        )
      : undefined;
  return combine(sources, {
    ifEmpty: undefined,
    // Categories stay so in a run where no two are given the same value.
    hasEveryValue: signal.hasEveryValue === false ? false : undefined,
    heldAs:
      missing !== NO_GAPS
        ? values.some(isFlag)
          ? 'flags'
          : values.some(isWhole)
            ? 'mixed'
            : undefined
        : values.some(isTest)
          ? undefined
          : heldAsEither(values),
    range: values.length > 0 ? withTies(rangeOfOptions(values.map(rangeOf))) : undefined,
    gaps: eitherGaps(combine(sources).gaps, missing),
    meaning: clock ?? (meaning?.kind === 'clock' ? { kind: 'clock', period: meaning.period } : undefined),
  });
}

function knownEntries(mapping: Value): Entry[] {
  const fields = (mapping.kind === 'opaque' ? mapping.fields : undefined) ?? [];
  return (
    entriesOf(mapping) ??
    fields.flatMap(({ name, signal }): Entry[] => (isExactName(name) ? [[constant(name), opaque(signal)]] : []))
  );
}

function gapsOfMissingKeys(context: Context, timeline: Timeline, signal: Signal, keys: readonly Value[]): Gaps {
  const { meaning } = signal;
  const isKey = clockFrom([signal, ...keys.map(signalOf)], ([key = NaN, ...known]) => Number(known.includes(key)));
  if (isKey?.at)
    return isAlwaysTrue(context, isKey)
      ? NO_GAPS
      : gapsOfMask(context, timeline, gapless(NO_REACH, { meaning: isKey }), true);

  const field = meaning?.kind === 'clock' ? VALUES_OF_FIELDS.get(meaning.field?.name ?? '') : undefined;
  const needed = field ?? (isTest(signal) ? [TRUE, FALSE] : undefined);
  return needed?.every((value) => keys.some((key) => isSameKey(key, value))) ? NO_GAPS : DATA_GAPS;
}
