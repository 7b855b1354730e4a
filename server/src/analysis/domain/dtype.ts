import { DAY, HOUR, MINUTE, SECOND } from '../../time/units';

/** A type that values are cast to. */
export interface Dtype {
  readonly kind: 'float' | 'short-float' | 'integer' | 'bool' | 'time' | 'text' | 'object' | 'category' | 'other';
  /** It is one of pandas' own, such as `Int64`, which holds gaps and passes them through a comparison. */
  readonly isNullable: boolean;
  /** For times, the unit that they are cut to. */
  readonly unit?: number | undefined;
  readonly isNanoseconds: boolean;
  /** For durations, the unit that they are counted in. */
  readonly countedIn: number | undefined;
  /** It has 64 bits, so a time fits in it. */
  readonly isWide: boolean;
  /** It is unsigned or has few bits, so everyday arithmetic wraps round in it. */
  readonly mayWrap: boolean;
}

const KINDS: readonly (readonly [RegExp, Dtype['kind']])[] = [
  [/^(?:float(?:16|32)|half|single|f[24]?)$/i, 'short-float'],
  [/^(?:float(?:64|_)?|double|f8|d)$/i, 'float'],
  [/^(?:u?int(?:\d*|_|p|c)|[iu][1248]?)$/i, 'integer'],
  [/^bool(?:_|ean)?$/, 'bool'],
  [/^datetime64/, 'time'],
  [/^(?:str_?|string|U\d*)$/, 'text'],
  [/^object$/, 'object'],
  [/^category$/, 'category'],
];
const UNITS = new Map(Object.entries({ 'datetime64[D]': DAY, 'datetime64[h]': HOUR, 'datetime64[m]': MINUTE }));
const DURATION_UNITS = new Map(Object.entries({ D: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 }));
const FINE_TIMES = /^datetime64\[[num]s/;

/** By pandas' or numpy's name for it. Of one that is not known, the worst is assumed. */
export function dtypeNamed(name: string | undefined): Dtype {
  const unit = UNITS.get(name ?? '');
  const named = KINDS.find(([spelling]) => spelling.test(name ?? ''))?.[1] ?? 'other';
  const kind = named === 'time' && unit === undefined && !FINE_TIMES.test(name ?? '') ? 'other' : named;
  return {
    kind,
    unit,
    countedIn: DURATION_UNITS.get(/^(?:timedelta64|<?m8)\[(\w+)\]$/.exec(name ?? '')?.[1] ?? ''),
    isNanoseconds: name?.startsWith('datetime64[ns') === true,
    isWide: /^(?:u?int(?:64)?|float(?:64)?|double|[iuf]8)$/.test(name ?? ''),
    mayWrap: /^(?:u|int(?:8|16)$|i[12]$)/i.test(name ?? ''),
    isNullable: name === undefined || /^(?:Float|U?Int)\d+$|^(?:boolean|string)$|\[pyarrow\]$/.test(name),
  };
}
