// Every rule of thumb and worked example in Stream's page on offsets, and the places where pandas overrules it.
import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../server/src/time/units';
import { check, finding, findings, fixed, GRID, offsets, problems, script } from './check';

const HOURLY = "y1 = x1.resample('1h').mean()";
const HOURLY_RIGHT = "y1 = x1.resample('1h', label='right').mean()";
const DAILY_ROLLING = "y1 = x1.rolling('24h').mean()";

describe('a value that describes the time before its stamp', () => {
  test.each([
    [DAILY_ROLLING, '24h'],
    [HOURLY_RIGHT, '1h'],
    ['y1 = x1.diff()', '5min'],
    ["y1 = x1.rolling('1h').mean()\ny2 = x1.rolling('24h').max()", '24h'],
  ])('%j takes its longest window, %s, as start offset, and no hold-back', (code, window) => {
    expect(offsets(script(GRID, code))).toEqual([window, '0']);
    expect(findings(script([...GRID, `start-offset = "${window}"`], code))).toEqual([]);
  });

  test('is wrong with less than its window', () => {
    expect(problems(script(['start-offset = "23h"'], DAILY_ROLLING))).toEqual(['error short-start-offset']);
  });

  test('leaves a hole at the front of a run with a start offset of 0', () => {
    expect(problems(script(['start-offset = "0"'], HOURLY_RIGHT))).toEqual(['error short-start-offset']);
  });

  test('gets only lag from a hold-back', () => {
    const text = script(['hold-back = "24h"'], DAILY_ROLLING);
    expect(problems(text)).toEqual(['warning needless-hold-back', 'error short-start-offset']);
    expect(fixed(text, 'needless-hold-back')).toBe(script(['start-offset = "24h"'], DAILY_ROLLING));
  });

  test('has no lag from its start offset', () => {
    expect(check(script(['start-offset = "24h"'], DAILY_ROLLING)).advice.lag).toEqual({ recorded: 0, recommended: 0 });
  });

  test('has a window that the spacing of its output does not show', () => {
    expect(offsets(script(['mode = "interval"', 'interval = "1min"'], DAILY_ROLLING))).toEqual(['24h', '0']);
  });
});

describe('a value that describes the time after its stamp', () => {
  test('takes its window as hold-back, and no start offset', () => {
    expect(offsets(HOURLY)).toEqual(['0', '1h']);
    expect(findings(script(['hold-back = "1h"'], HOURLY))).toEqual([]);
  });

  test('is written unfinished without one, and the message says so in the words of the design', () => {
    const { severity, message, code } = finding(script(['hold-back = "0"'], HOURLY), 'short-hold-back');
    expect([severity, code]).toEqual(['error', "resample('1h')"]);
    expect(message).toBe("Output hold-back of 1h needed: resample('1h') stamps each hour at its start.");
  });

  test('gets only extra reads from a start offset', () => {
    const text = script(['start-offset = "1h"'], HOURLY);
    expect(findings(text)).toEqual(['hint needless-start-offset', 'error short-hold-back']);
    expect(fixed(text, 'short-hold-back')).toBe(script(['hold-back = "1h"'], HOURLY));
  });

  test('costs exactly one window of lag', () => {
    expect(check(HOURLY).advice.lag).toEqual({ recorded: 0, recommended: HOUR });
  });

  test('changes sides with its label alone', () => {
    expect(offsets(fixed(HOURLY, 'short-hold-back', /label='right'/))).toEqual(['1h', '0']);
  });

  test('may do without hold-back on a live display', () => {
    const text = fixed(HOURLY, 'short-hold-back', /live display/);
    expect([findings(text), check(text).basis]).toEqual([[], 'waived']);
  });

  test.each(['channel', 'table', 'json', 'sql'])('needs the same hold-back when it goes to %s', (destination) => {
    expect(offsets(script([`destination = "${destination}"`], HOURLY))).toEqual(['0', '1h']);
  });
});

test.each(['y1 = x1 / x2', 'y1 = x1 * 1.8 + 32', 'y1 = x1 > 80'])('%j is point by point, and needs neither', (code) => {
  expect([offsets(code), findings(code)]).toEqual([['0', '0'], []]);
  expect(findings(script(['hold-back = "1h"'], code))).toEqual(['warning needless-hold-back']);
});

test.each(['mode = "snapshot"', 'calculation = "per-row"', 'calculation = "none"'])(
  '%s ignores the hold-back',
  (shape) => {
    const text = script([shape, 'hold-back = "1h"', 'realtime-offset = "2min"'], 'y1 = x1 / x2');
    expect(findings(text)).toEqual(['warning ignored-hold-back']);
    expect(check(text).advice.lag.recorded).toBe(2 * MINUTE);
    expect(findings(fixed(text, 'ignored-hold-back'))).toEqual([]);
  },
);

describe('the realtime offset', () => {
  test('must cover a reading of 10:03 that arrives at 10:06, and a hold-back does not', () => {
    const text = script(['max-lateness = "3min"', 'hold-back = "1h"'], HOURLY);
    expect(finding(text, 'short-realtime-offset').message).toMatch(/^Realtime offset of 3min needed/);
    expect(findings(fixed(text, 'short-realtime-offset'))).toEqual([]);
  });

  test('does not stand in for a hold-back', () => {
    expect(problems(script(['realtime-offset = "1h"'], HOURLY))).toEqual(['warning short-hold-back']);
  });

  test('stacks with the hold-back', () => {
    expect(check(script(['realtime-offset = "1h"', 'hold-back = "1h"'], HOURLY)).advice.lag.recorded).toBe(2 * HOUR);
  });
});

test('both offsets set is only a hint, which says that Stream uses the larger', () => {
  const text = script(['start-offset = "1h"', 'hold-back = "1h"'], HOURLY);
  expect(findings(text)).toEqual(['hint needless-start-offset']);
  expect(finding(text, 'needless-start-offset').message).toMatch(/larger of the two/);
});

describe('pandas overrules the guide:', () => {
  test('chained windows add, where the guide takes the longest', () => {
    expect(offsets("y1 = x1.rolling('1h').mean().rolling('23h').max()")).toEqual(['24h', '0']);
  });

  test('a script can need both offsets', () => {
    expect(offsets(script(GRID, "y1 = x1.diff().resample('1h').sum()"))).toEqual(['1h5min', '1h']);
  });

  test.each(['W', 'ME'])('%s labels right and still needs a day of hold-back', (frequency) => {
    expect(offsets(`y1 = x1.resample('${frequency}').mean()`)[1]).toBe('24h');
  });

  test('an ewm needs about 3.45 spans', () => {
    const spans = check(script(GRID, 'y1 = x1.ewm(span=120).mean()')).advice.recommended.startOffset / (10 * HOUR);
    expect(spans).toBeGreaterThan(3.44);
    expect(spans).toBeLessThan(3.7);
  });

  test('no start offset makes cumsum right', () => {
    const text = script(['start-offset = "365d"'], 'y1 = x1.cumsum()');
    expect([offsets(text), findings(text)]).toEqual([['no number', '0'], ['warning unbounded-history']]);
  });
});
