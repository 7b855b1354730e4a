import { formatDuration } from '../../time/duration';
import type { Constant } from '../domain/plain';
import type { Value } from './values';

const MAX_QUOTED = 40;

/** A value as it appears in a step's label: resolved where it is known, and otherwise as written, if that is short. */
export function describe(value: Value, written = '…'): string {
  switch (value.kind) {
    case 'constant':
      if (typeof value.value !== 'string') return spell(value);
      return `'${value.value.length > MAX_QUOTED ? '…' : value.value.replaceAll(/\s/g, ' ')}'`;
    case 'duration':
      return formatDuration(value.length);
    case 'offset':
      return value.spelling;
    case 'library':
      return value.path.slice(value.path.lastIndexOf('.') + 1);
    case 'native':
      return value.options?.label() ?? '…';
    default:
      return written.length > MAX_QUOTED || written.includes('\n') ? '…' : written;
  }
}

/** Python's `str`. Floats and integers are not told apart, since `2.0h` and `2h` are one frequency. */
export function spell({ value }: Constant): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'string' || Number.isFinite(value)) return String(value);
  return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
}
