import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align, type AlignOptions } from '../../server/src/align/align';
import type { Channel } from '../../server/src/align/channel';
import type { Rows } from '../../server/src/align/rows';
import { writeCsv } from '../../server/src/align/write-csv';
import { channel, read } from './support';

const RUNS = { seed: 4, numRuns: 1000 };
const END = 60;

const time = fc.integer({ min: 0, max: END });
const events = fc.array(fc.tuple(time, fc.integer({ min: -99, max: 99 })), { maxLength: 15 });
const channels = fc
  .array(events, { minLength: 1, maxLength: 4 })
  .map((lists) => lists.map((list, at) => channel(`x${at}`, Object.fromEntries(list))));

const task = channels.chain((channels) => {
  const names = channels.map(({ name }) => name);
  return fc.record({
    channels: fc.constant(channels),
    options: fc.record({
      mode: fc.constantFrom('merge-union', 'merge-align', 'interval', 'keys', 'snapshot'),
      from: time,
      to: time,
      interval: fc.integer({ min: 1, max: 9 }),
      schedule: fc.integer({ min: 1, max: 9 }),
      keys: fc.subarray(names, { minLength: 1 }),
      functions: fc.subarray(names).map((some) => new Map(some.map((name) => [name, 'discrete' as const]))),
    }),
  });
});

const listed = ({ times, columns }: Rows) =>
  Array.from(times, (time, row) => [time, ...columns.map(({ values }) => values[row]!)]);
const rounded = (rows: number[][]) => rows.map((row) => row.map((cell) => Math.round(cell * 1e7) + 0));

/** Stream's rules put as plainly as can be: look at every millisecond in turn. */
function byTheBook(channels: Channel[], { mode, from, to, interval, schedule, keys, functions }: AlignOptions) {
  const all = channels.map(({ name, times, values }) => ({
    name,
    seen: Array.from(times, (time, at) => ({ time, value: values[at]! })).filter(({ time }) => time < to),
    written: -1,
  }));
  const rows: number[][] = [];
  for (let now = from, lastRow = from - 1; now <= to; now++) {
    const latest = all.map(({ seen }) => seen.findLast(({ time }) => time <= now));
    if (mode === 'snapshot') {
      if (now === from || (now - from) % schedule! !== 0) continue;
      const cells = latest.map((event, at) => (event && event.time > all[at]!.written ? event.value : NaN));
      latest.forEach((event, at) => (all[at]!.written = event?.time ?? -1));
      if (!cells.every(Number.isNaN)) rows.push([now, ...cells]);
      continue;
    }
    if (now === to || latest.includes(undefined)) continue;
    const isRow = {
      'merge-union': latest.some((event) => event!.time === now),
      'merge-align': latest.every((event) => event!.time > lastRow),
      interval: now % interval! === 0,
      keys: latest.some((event, at) => event!.time === now && keys!.includes(all[at]!.name)),
    }[mode];
    if (!isRow) continue;
    lastRow = now;
    const cells = all.map(({ name, seen }, at) => {
      const { time, value } = latest[at]!;
      const next = seen.find((event) => event.time > now);
      const interpolates = next && !mode.startsWith('merge') && !functions!.has(name);
      return interpolates ? value + ((next.value - value) * (now - time)) / (next.time - time) : value;
    });
    rows.push([now, ...cells]);
  }
  return rows;
}

test('every mode gives the rows of a plain reading of the rules', () => {
  const property = fc.property(task, ({ channels, options }) => {
    expect(rounded(listed(align(channels, options)))).toEqual(rounded(byTheBook(channels, options)));
  });
  fc.assert(property, { ...RUNS, numRuns: 4000 });
});

test('two runs with their memory give the rows of one', () => {
  const property = fc.property(task, fc.nat(8), fc.nat(8), ({ channels, options }, before, after) => {
    const cut = options.from + before * options.schedule;
    const whole = { ...options, to: cut + after * options.schedule, horizon: Infinity };
    const first = align(channels, { ...whole, to: cut });
    const lastRow = first.times.at(-1) ?? options.from - 1;
    const second = align(channels, { ...whole, from: cut, lastRow, lastWritten: first.lastWritten });
    expect([...listed(first), ...listed(second)]).toEqual(listed(align(channels, whole)));
  });
  fc.assert(property, RUNS);
});

test('an event that has not arrived is as good as absent', () => {
  const property = fc.property(task, fc.func(fc.boolean()), ({ channels, options }, isLate) => {
    const late = channels.map((it) => ({
      ...it,
      arrivals: it.times.map((time) => (isLate(it.name, time) ? 999 : time)),
    }));
    const without = channels.map(({ name, times, values }) => ({
      name,
      times: times.filter((time) => !isLate(name, time)),
      values: values.filter((_, at) => !isLate(name, times[at])),
    }));
    const far = { ...options, horizon: Infinity };
    expect(listed(align(late, { ...far, now: END }))).toEqual(listed(align(without, far)));
  });
  fc.assert(property, RUNS);
});

test('a sampled value lies between its neighbours, however large or small they are', () => {
  const value = fc.double({ noNaN: true, noDefaultInfinity: true });
  const property = fc.property(value, value, (before, after) => {
    const { columns } = align([channel('x', { 0: before, 7: after })], {
      mode: 'interval',
      interval: 1,
      from: 0,
      to: 8,
    });
    const isBetween = (cell: number) => cell >= Math.min(before, after) && cell <= Math.max(before, after);
    expect(columns[0]!.values.every(isBetween)).toBe(true);
  });
  fc.assert(property, RUNS);
});

test('written rows read back exactly', async () => {
  const value = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc
      .tuple(fc.maxSafeInteger(), fc.nat(15), fc.nat(15))
      .map(([digits, length, decimals]) => (digits % 10 ** length) / 10 ** decimals),
  );
  const rows = fc.uniqueArray(fc.tuple(fc.integer({ min: -2e12, max: 7e12 }), value), {
    minLength: 1,
    selector: ([time]) => time,
  });
  const property = fc.asyncProperty(rows, async (unsorted) => {
    const sorted = unsorted.toSorted(([a], [b]) => a - b);
    const times = Float64Array.from(sorted, ([time]) => time);
    const values = Float64Array.from(sorted, ([, value]) => value + 0);
    const { channels } = await read([...writeCsv({ times, columns: [{ name: 'x1', values }] })].join(''));
    expect(channels).toEqual([{ name: 'x1', times, values }]);
  });
  await fc.assert(property, { ...RUNS, numRuns: 300 });
});
