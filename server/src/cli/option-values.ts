import { InvalidArgumentError } from 'commander';
import type { TimeWindow } from '../align/channel';
import { AlignError } from '../align/errors';
import { parseInstant } from '../align/export/times/instant';
import type { ExportOptions } from '../align/export/options';
import type { TomlValue, ValueType } from '../task/value-types';

/** An option takes the same spellings as the setting of its name. */
export function parserOf<T>(type: ValueType<T>): (typed: TomlValue) => T {
  return (typed) => {
    const reading = type.read(typed);
    if (reading.problem !== undefined) throw new InvalidArgumentError(reading.problem);
    return reading.value;
  };
}

/** `--from` and `--to`, which follow the export's zone and order of dates. */
export function readBounds(
  typed: { readonly from?: string; readonly to?: string },
  { timeZone, dateOrder }: ExportOptions,
): Partial<TimeWindow> {
  const [from, to] = [typed.from, typed.to].map((text) =>
    text === undefined ? undefined : parseInstant(text, timeZone, dateOrder),
  );
  if (from !== undefined && to !== undefined && from >= to) throw new AlignError('--from must be before --to.');
  return { from, to };
}
