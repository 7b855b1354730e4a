import { InvalidArgumentError } from 'commander';
import type { TomlValue, ValueType } from '../task/value-types';

/** An option takes the same spellings as the setting of its name. */
export function parserOf<T>(type: ValueType<T>): (typed: TomlValue) => T {
  return (typed) => {
    const reading = type.read(typed);
    if (reading.problem !== undefined) throw new InvalidArgumentError(reading.problem);
    return reading.value;
  };
}
