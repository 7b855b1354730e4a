import { describe, expect, test } from 'vitest';
import { checkScript } from '../../server/src/check/check-script';
import { DAY, HOUR, MINUTE } from '../../server/src/time/units';
import { channel, CLEAN, everyFiveMinutes, GRID, run, task } from './support';

const FORTNIGHT = 14 * 288;
const DISCRETE = { ...GRID, functions: { x1: 'discrete' } };
const within = (at: number, from: number, count: number) => from <= at && at < from + count;
/** Each day lacks one reading, and on 27 March there is none for 6h40min. */
const withOutage = (name: string) =>
  channel(
    name,
    everyFiveMinutes(FORTNIGHT).filter((_, at) => at % 288 !== 100 && !within(at, 2900, 79)),
  );

describe('the gaps of an export', () => {
  test('one outage is a choice, and each option replays as it says', async () => {
    const channels = [withOutage('x1')];
    const { choices, current } = await run(task('y1 = x1'), { channels });
    expect(choices!.evidence).toEqual([
      'x1: 10min covers 99.9% of gaps. One outage, from 27 March 2026 at 01:35 UTC, would need 6h40min.',
    ]);
    expect(current.causes[0]!.cure).toMatch(/^Set the output hold-back to 10min.* 7h/);
    const [usual, longest] = choices!.options;
    expect(usual).toMatchObject({
      offsets: { holdBack: 10 * MINUTE },
      effect: expect.stringContaining('repeats the last reading'),
    });
    expect(longest).toMatchObject({ offsets: { holdBack: 7 * HOUR }, proof: CLEAN });

    expect(checkScript(usual!.text)).toMatchObject({ status: 'conditional', basis: 'measured' });
    const again = await run(usual!.text, { channels });
    expect(again.current.wrong).toBeGreaterThan(0);
    expect(again.current.wrong).toBeLessThanOrEqual(80);
    expect(again.choices!.options.map(({ isRecorded }) => isRecorded)).toEqual([true, false]);

    expect(checkScript(longest!.text)).toMatchObject({ status: 'fine', basis: 'measured' });
    expect((await run(longest!.text, { channels })).current).toMatchObject(CLEAN);
  });

  test("a lab's gaps lengthen the start offset, and add no lag", async () => {
    const lab = [0, 1, 2, 3, 7, 8, 9, 10, 13].map((day) => [day * 1440 + 542, day]);
    const channels = [channel('x1', lab), channel('x2', everyFiveMinutes(FORTNIGHT))];
    const text = task('y1 = (x2 - x1).rolling(3).mean()', { mode: 'keys', keys: ['x1'] });
    expect((await run(text, { channels })).choices!.options).toMatchObject([
      { offsets: { startOffset: 8 * DAY + 5 * MINUTE, holdBack: 5 * MINUTE }, proof: CLEAN },
    ]);
  });

  test.each([
    ['y1 = x1', DISCRETE],
    ["y1 = x1.rolling('1h').mean()", { mode: 'merge-union' }],
    ['y1 = x1', { ...GRID, 'max-gap': '1d' }],
  ])('leave nothing to record for %s with %j', async (code, settings) => {
    expect((await run(task(code, settings), { channels: [withOutage('x1')] })).choices).toBeUndefined();
  });

  test('an outage that an earlier export showed is not forgotten', async () => {
    const text = task('y1 = x1', { ...GRID, 'max-gap': '10min', 'measured-gap': '6h45min' });
    const { choices } = await run(text, { channels: [channel('x1', everyFiveMinutes(500))] });
    expect(choices!.options.map((it) => checkScript(it.text))).toMatchObject([{ status: 'conditional' }]);
  });
});

describe('the spells of an export', () => {
  /** A spell of 6 rows comes twice a day, and one of 100 rows near the end, where no sampled cut falls. */
  const isInSpell = (at: number) => at % 144 >= 138 || within(at, 3620, 100);
  const readings = (inSpell: number) => [
    channel(
      'x1',
      everyFiveMinutes(FORTNIGHT, (at, chance) => (isInSpell(at) ? inSpell : 50 + chance)),
    ),
  ];
  const LATCH = `import pandas as pd
state, out = 0, []
for v in x1['value']:
    state = 1 if v > 40 else 0 if v < 10 else state
    out.append(state)
y1 = pd.Series(out, index=x1.index)`;

  test.each([
    ['a fill', 'y1 = x1.where(x1 > 40).ffill()', 'startOffset'],
    ['a fill backwards', 'y1 = x1.where(x1 > 40).bfill()', 'holdBack'],
    ['a line across a gap', 'y1 = x1.where(x1 > 40).interpolate()', 'holdBack'],
    ['a flat line', "s = x1['value']\ny1 = s.groupby((s != s.shift()).cumsum()).cumcount()", 'startOffset'],
    ['a latch', LATCH, 'startOffset'],
  ])('%s', async (_, code, field) => {
    const channels = readings(20);
    channels[0]!.values[500] = 5;
    const { choices } = await run(task(code, DISCRETE), { channels, measure: true });
    const [usual, longest] = choices!.options;
    expect(choices!.evidence[0]).toMatch(/30min covers the usual spells|25min covers the usual spells/);
    expect(choices!.evidence[0]).toMatch(/One spell, from 29 March 2026 .* would need 8h(15|20)min/);
    expect(usual!.offsets[field]).toBeLessThanOrEqual(40 * MINUTE);
    expect(checkScript(usual!.text)).toMatchObject({ status: 'conditional', basis: 'measured' });
    expect(checkScript(longest!.text)).toMatchObject({ status: 'fine', basis: 'measured' });
    const everyRow = { channels, schedule: { period: 25 * MINUTE }, from: channels[0]!.times[3400] };
    expect((await run(longest!.text, everyRow)).current).toMatchObject(CLEAN);
  });

  test('a figure that was measured with no mode is not called fine', async () => {
    const code = 'y1 = x1.where(x1 > 40).ffill()';
    const { choices, notes } = await run(code, { channels: readings(20), measure: true });
    const longest = choices!.options.at(-1)!;
    expect(choices!.evidence[0]).toMatch(/^No mode is recorded/);
    expect(notes).toContainEqual(expect.stringMatching(/^No mode is recorded/));
    expect(longest.status).toBe('right unless the task is in a mode other than Merge Union (measured)');
    const withMode = longest.text.replace('[tool.windowlint]\n', '$&# mode = "merge-union"\n');
    expect(checkScript(withMode)).toMatchObject({ status: 'fine', basis: 'measured' });
    expect(checkScript(withMode.replace('merge-union', 'merge-align'))).toMatchObject({ status: 'conditional' });
  });

  test('a choice that its own replay disproves is not called fine', async () => {
    const code = '# windowlint: history=5min future=0\ny1 = x1.where(x1 > 40).ffill()';
    const channels = readings(20);
    const { choices } = await run(task(code), { channels, schedule: { period: 2 * HOUR + 5 * MINUTE } });
    expect(choices!.options.at(-1)).toMatchObject({ status: 'writes wrong values in the replay' });
  });

  test('a second measurement replaces the first', async () => {
    const channels = readings(20);
    const measure = async (text: string) => (await run(text, { channels, measure: true })).choices!.options;
    const first = await measure(task('y1 = x1.where(x1 > 40).ffill()', DISCRETE));
    expect(await measure(first[0]!.text)).toMatchObject([{ isRecorded: true }, { text: first[1]!.text }]);
  });

  test('an export with no spell gives nothing to record', async () => {
    const channels = [channel('x1', everyFiveMinutes(500))];
    const { choices, measurement } = await run(task('y1 = (x1 // x1.diff(2)).ffill()', DISCRETE), {
      channels,
      measure: true,
    });
    expect(choices).toBeUndefined();
    expect(measurement!.summary).toContain('nothing to record');
  });
});
