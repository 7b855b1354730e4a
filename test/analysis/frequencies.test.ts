import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { modernSpelling, parseFrequency } from '../../server/src/time/frequency';
import { parseTimedelta } from '../../server/src/time/timedelta';
import { runs } from '../faults/runs';
import { pythonWithPandas } from '../support/toolchain';

const ALIASES =
  `h H min Min MIN T t s S ms Ms MS L l us U ns N D d W w W-MON w-mon W-XYZ ME me M m SME SM SMS sms BME BM BMS QE Q q QS QS-APR
  QE-mar Q-MAR YE Y y A AS YS YS-APR BYE BA BYS BQE BQS B b C bh BH cbh CBME CBMS mins minute sec hour hr day days x`.split(
    /\s+/,
  );
const COUNTS = ['', '1', '2', '15', '1.5', '.5', '+1', '-1', '0', '3 '];
const COMPOUND = [
  '1h30min',
  '1h 30min',
  '1H30T',
  '1h30m',
  '1D6h',
  ' 1h ',
  '-1h30min',
  '01:00:00',
  '1 hour',
  '1h-',
  '1W1D',
  'WOM-1MON',
];
const DURATIONS = [
  '1 days 02:00:00',
  '1 hour, 5 min',
  'PT1H',
  'P1DT30M',
  '01:30:00',
  '5',
  '-90min',
  '1h 30m',
  '1day',
  '2 Hours',
];

const ASK_PANDAS = `
import json, sys, pandas as pd
from pandas.tseries.frequencies import to_offset
def attempt(read, text):
    try:
        return read(text)
    except Exception:
        return None
def frequency(text):
    offset = to_offset(text)
    return offset.nanos / 1e6 if isinstance(offset, (pd.offsets.Tick, pd.offsets.Day)) else 'calendar'
texts = json.load(sys.stdin)
print(json.dumps({t: [attempt(frequency, t), attempt(lambda t: pd.Timedelta(t).value / 1e6, t)] for t in texts}))
`;

const spellings = [...COUNTS.flatMap((count) => ALIASES.map((alias) => count + alias)), ...COMPOUND, ...DURATIONS];

describe.each([2, 3] as const)('pandas %i', (version) => {
  const answers: Record<string, [number | string | null, number | null]> = JSON.parse(
    execFileSync(pythonWithPandas(version), ['-W', 'ignore', '-c', ASK_PANDAS], {
      input: JSON.stringify(spellings),
      encoding: 'utf8',
    }),
  );
  // Which of the rarer aliases take a fraction is an accident of pandas, and `A` as a duration is one of numpy.
  const checked = spellings.filter((text) => !/\.5\s*(?:d|MIN|Ms|ns|N|C|bh|BH|cbh|CBM.)$/.test(text));

  it('reads each frequency as it does', () => {
    const read = (text: string) => {
      const frequency = parseFrequency(text, version);
      return frequency ? (frequency.kind === 'fixed' ? frequency.length + 0 : 'calendar') : null;
    };
    expect(
      checked.filter((text) => read(text) !== answers[text]?.[0]).map((text) => `${text}: ${answers[text]?.[0]}`),
    ).toEqual([]);
  });

  it('reads each duration that it takes as it does', () => {
    const taken = checked.filter((text) => answers[text]?.[1] !== null && !/^[+-]?[\d.]*\s*[MA]$/.test(text));
    expect(
      taken
        .filter((text) => parseTimedelta(text) !== answers[text]?.[1])
        .map((text) => `${text}: ${answers[text]?.[1]}`),
    ).toEqual([]);
  });
});

it('a respelled frequency means the same on both versions', () => {
  for (const text of spellings.filter((one) => parseFrequency(one, 2))) {
    expect(parseFrequency(modernSpelling(text), 3), text).toEqual(parseFrequency(text, 2));
  }
});

it('any text gives a number or nothing', () => {
  const pieces = fc.constantFrom(...ALIASES, ...COUNTS, '-', ' ', ':', ',', 'P', '9'.repeat(30), '😀');
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: pieces, maxLength: 8 }));
  fc.assert(
    fc.property(text, (given) => {
      const frequency = parseFrequency(given, 2);
      expect(frequency?.kind === 'fixed' ? frequency.length : 0).not.toBeNaN();
      expect(parseTimedelta(given) ?? 0).not.toBeNaN();
    }),
    runs(3000),
  );
});
