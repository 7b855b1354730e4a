// Each column's role: as it is found, as it is shown, and as it is stated.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { describeLayout } from '../../server/src/align/export/layout/layout';
import type { ReadOptions } from '../../server/src/align/export/read-export';
import { describeLookalikes } from '../../server/src/align/export/report';
import { eventsOf, read } from './support';

const FOLDER = new URL('exports/', import.meta.url);
const roles = (stated: Record<string, string>) => ({ roles: new Map(Object.entries(stated)) }) as ReadOptions;
const minute = (at: number) => new Date(Date.UTC(2026, 2, 17, 13, at)).toISOString();
const table = (header: string, count: number, row: (at: number) => string) =>
  [header, ...Array.from({ length: count }, (_, at) => row(at))].join('\n');

/** Each channel as "name ×count: first value at first time". */
async function summaryOf(file: string | Uint8Array, options?: ReadOptions) {
  const { channels } = await read(file, options);
  const stamp = (time = NaN) => new Date(time).toISOString().slice(5, 16);
  return channels.map(({ name, times, values }) => `${name} ×${times.length}: ${values[0]} at ${stamp(times[0])}`);
}
const namesOf = async (file: string, options?: ReadOptions) =>
  (await read(file, options)).channels.map((it) => it.name);
const rolesOf = async (file: string, options?: ReadOptions) =>
  describeLayout((await read(file, options)).report.layout)[1];

describe('exports that are easy to misread', () => {
  const at8 = (count: number, values: Record<string, number>) =>
    Object.entries(values).map(([name, value]) => `${name} ×${count}: ${value} at 03-17T08:00`);
  const asWritten = { timestamps: 'as-written' } as const;
  /** With the answer to its question, where it has one. */
  const files: [string, string[], ReadOptions?][] = [
    ['device-reading.csv', at8(8, { 'D1.Pressure': 3, 'D1.Reading': 1, 'D1.Temp': 70 })],
    ['good-count.csv', at8(8, { Good: 188, Reject: 2, Total: 190 })],
    ['grafana-units.csv', at8(8, { Starts: 3, 'Supply temp': 21.5 })],
    ['index-id-unit.csv', at8(8, { ID: 55.5, Temp: 7.1, Unit: 3 })],
    ['influx-same-stamps.csv', at8(40, { 'oven.temperature': 80, 'room.temperature': 20 })],
    ['influx-two-sensors.csv', ['oven.temperature ×4: 80 at 03-17T08:03', 'room.temperature ×4: 20 at 03-17T08:00']],
    ['kwh-received.csv', at8(8, { 'kWh Delivered': 81230.5, 'kWh Received': 45231.25 })],
    ['meter-type.csv', ['Export ×24: 0 at 03-16T23:00', 'Import ×24: 0.5 at 03-16T23:00']],
    ['monthly-iso.csv', ['Meter ×14: 101 at 01-01T00:00'], asWritten],
    ['morning-samples.csv', ['Chlorine ×12: 0.76 at 03-16T07:00'], asWritten],
    ['nbsp-tag.csv', ['Feed flow ×2: 1 at 03-17T08:01']],
    ['period-range.csv', ['Usage ×2: 0.5 at 03-17T00:00']],
    ['r-row-names.csv', at8(8, { CO2: 700, Temp: 20 })],
    ['ring-buffer-morning.csv', ['Flow ×24: 1 at 03-17T01:00'], asWritten],
    ['start-end.csv', at8(8, { kWh: 0.5 })],
    ['status-high.csv', at8(8, { Pressure: 3, Temp: 70 })],
    ['steam-quality.csv', at8(8, { Steam: 7.1, 'Steam Quality': 0.97 })],
    ['stray-comma.csv', at8(8, { Density: 1.025 }), { decimal: 'point' }],
    ['two-wells.csv', ['W1.Pressure ×4: 20 at 03-17T08:00', 'W2.Pressure ×4: 80 at 03-17T08:03']],
    ['usgs-tz.txt', ['1001_00060 ×8: 190 at 03-17T12:00'], { timeZone: 'America/New_York' }],
    ['valve-state.csv', at8(8, { Flow: 12.5 })],
    ['volume-stored.csv', at8(8, { Level: 3.5, 'Volume stored': 41000 })],
    ['wincc-validity.csv', at8(6, { Flow: 12.5 })],
    ['wind-direction.csv', at8(8, { Speed: 2.5, Temp: 11 })],
    ['yyyymmddhh.csv', at8(8, { Temp: 7 }), { timestamps: 'digits' }],
  ];
  const bytesOf = (name: string) => readFileSync(new URL(name, FOLDER));

  test.each(files)('%s', async (name, channels, answer) => {
    if (answer) await expect(read(bytesOf(name))).rejects.toMatchObject({ question: Object.keys(answer)[0] });
    expect(await summaryOf(bytesOf(name), answer)).toEqual(channels);
  });

  test('seconds since a start are refused', async () => {
    await expect(read(bytesOf('elapsed-seconds.csv'))).rejects.toThrow('"Time (s)" counts the time since a start');
    expect(readdirSync(FOLDER)).toHaveLength(files.length + 1);
  });
});

describe('nothing vanishes', () => {
  test('every unused column is named', async () => {
    const remarks = Array.from({ length: 12 }, (_, at) => `r${at}`);
    const line = await rolesOf(`,Time,x,${remarks.join()}\n1,${minute(0)},1${',a'.repeat(12)}`);
    expect(line).toBe(`Time: "Time". Value: "x". Unused: column 1, "${remarks.join('", "')}".`);
  });

  test('beside a tag and its value, numbers that change are channels too', async () => {
    const file = table('Tag,Time,Value,Max,Latitude', 4, (at) => `t${at % 2},${minute(at)},1,${at},5${at % 2}.5`);
    expect(await namesOf(file)).toEqual(['t0', 't0.Max', 't1', 't1.Max']);
  });

  test('a second time, and codes, are plainly no channels', async () => {
    const file = `Unix.Timestamp;Time UTC;peak;peak_cd\n1773752400;${minute(0)};1;5\n1773752460;${minute(1)};2;2,5,8`;
    expect(await rolesOf(file)).toBe('Time: "Time UTC". Value: "peak". Unused: "Unix.Timestamp", "peak_cd".');
  });

  test('columns that share a name are told apart by their numbers', async () => {
    expect(await namesOf(`Time,a,a\n${minute(0)},1,2`)).toEqual(['a 2', 'a 3']);
  });

  test('tags that differ only in letter case are kept apart, and said to be', async () => {
    const loaded = await read(`Tag,Time,Value\nFT1,${minute(0)},1\nft1,${minute(1)},2\nFT2,${minute(1)},2`);
    expect(describeLookalikes(loaded)).toEqual(['These look alike, but are read as separate tags: "FT1", "ft1".']);
  });

  test('a sensor that reports in words at first is a channel', async () => {
    const file = table('Time,a,b', 500, (at) => `${minute(at)},1,${at < 400 ? 'Configure' : at}`);
    expect((await summaryOf(file))[1]).toBe('b ×100: 400 at 03-17T19:40');
  });
});

describe('a column of words', () => {
  test.each<[string, string, (at: number) => string, string[]]>([
    ['a second well, far down', 'Time,Well,Tag,Value', (at) => `W${at < 900 ? 1 : 2},P`, ['W1.P', 'W2.P']],
    ['the well after the tag', 'Time,Tag,Well,Value', (at) => `P,W${at % 2}`, ['W0.P', 'W1.P']],
    ['numbered wells', 'Time,Well,Tag,Value', (at) => `${at % 2},P`, ['0.P', '1.P']],
    ['names that take turns', 'Time,Pump,Flow', (at) => `P${at % 2}`, ['P0', 'P1']],
    ['one such name', 'Zaman,Etiket,Değer', () => 'FT101', ['FT101']],
    ['orders that follow each other', 'Time,Order,Flow', (at) => `B${Math.floor(at / 400)}`, ['Flow']],
    ['one well', 'Time,Well,Tag,Value', () => 'W1,P', ['P']],
    ['numbered sites', 'Time,site_no,Flow', (at) => (at < 900 ? '0123' : '0456'), ['0123', '0456']],
    [
      'site and parameter',
      'Time,Site,Parameter,Result',
      (at) => `S${at % 2},${at % 4 < 2 ? 'pH' : 'Cl'}`,
      ['S0.Cl', 'S0.pH', 'S1.Cl', 'S1.pH'],
    ],
    ['a state that changes late', 'Time,Tank,Level', (at) => (at < 900 ? 'Filling' : 'Draining'), ['Level']],
    ['a remark on each row', 'Time,Ref,Level,Flow', (at) => `r${at},1`, ['Flow', 'Level']],
  ])('%s', async (_, header, cells, names) => {
    expect(await namesOf(table(header, 1000, (at) => `${minute(at)},${cells(at)},${at}`))).toEqual(names);
  });

  test('is the tag where the times start again with each word', async () => {
    const file = table('Time,Flow,Where', 1000, (at) => `${minute(at % 500)},${at},${at < 500 ? 'North' : 'South'}`);
    expect(await namesOf(file)).toEqual(['North', 'South']);
  });

  test.each(['Turbine', 'Unit'])('may be numbers, under %s', async (name) => {
    expect(await namesOf(table(`Time,${name},MW`, 10, (at) => `${minute(at >> 1)},${at % 2},${at}`))).toEqual([
      '0',
      '1',
    ]);
  });

  test('is the tag where there is no header, however many words it has', async () => {
    expect(await namesOf(table(`a,${minute(0)},1`, 400, (at) => `t${at},${minute(at)},1`))).toHaveLength(401);
  });

  test('is asked about where its words take turns', async () => {
    const file = table('Time,Ort,Temp', 20, (at) => `${minute(at)},${at % 2 ? 'Keller' : 'Dach'},${at}`);
    await expect(read(file)).rejects.toMatchObject({ question: 'roles', choices: ['Ort=tag', 'Ort=unused'] });
    expect(await namesOf(file, roles({ Ort: 'tag' }))).toEqual(['Dach', 'Keller']);
    expect(await namesOf(file, roles({ ort: 'unused' }))).toEqual(['Temp']);
  });
});

describe('a stated role', () => {
  test.each<[string, string, Record<string, string>, string[]]>([
    ['the end of a period', 'From,Until,x\n2026-03-17 08:00,2026-03-17 09:00,1', { Until: 'time' }, ['x 09:00 1']],
    ['the end of a period, beside a date', 'Date,From,To,x\n2026-03-17,08:00,09:00,1', { To: 'time' }, ['x 09:00 1']],
    ['an hour', 'Date,Hour,x\n2026-03-17,8,1\n2026-03-17,9,2', { Hour: 'time' }, ['x 08:00 1', 'x 09:00 2']],
    ['Unix time under any name', 'x,when\n1,1773734400', { 2: 'time' }, ['x 08:00 1']],
    ['a zone', 'Time,x,Where\n2026-03-17 09:00,1,Europe/Berlin', { Where: 'zone' }, ['x 08:00 1']],
    ['a quality', 'Time,x,Flag\n2026-03-17 08:00,1,192\n2026-03-17 09:00,2,0', { Flag: 'quality' }, ['x 08:00 1']],
    ['no quality', 'Time,x,Quality\n2026-03-17 08:00,1,24', { Quality: 'value' }, ['Quality 08:00 24', 'x 08:00 1']],
    ['no tag', 'Time,Device,x\n2026-03-17 08:00,D1,1', { Device: 'unused' }, ['x 08:00 1']],
    ['the value, with no header', 'x,2026-03-17 08:00,1,192', { 3: 'value' }, ['x 08:00 1']],
    ['a column with no name', 'Time,x,\n2026-03-17 08:00,1,2', { 3: 'value' }, ['column 3 08:00 2', 'x 08:00 1']],
  ])('%s', async (_, file, stated, events) => {
    expect((await eventsOf(file, roles(stated))).map((it) => it.replace(/2026-03-17T|:00Z/g, ''))).toEqual(events);
  });

  test('an arrival', async () => {
    const file = 'Time,Seen,x\n2026-03-17 08:00,2026-03-17 08:01,1';
    expect((await read(file, roles({ Seen: 'arrival' }))).report.worstLateness).toBe(60_000);
  });

  test.each([
    [{ Note: 'time' }, '"Note" holds no timestamps, but "new"'],
    [{ Time: 'unused' }, 'There is no column of times'],
    [{ x: 'unused' }, 'There is no column of values'],
  ])('%j is refused, and the layout is still told', async (stated, message) => {
    const told: number[] = [];
    const options: ReadOptions = { ...roles(stated), onLayout: ({ columns }) => told.push(columns.length) };
    await expect(read(`Time,x,Note\n${minute(0)},1,new`, options)).rejects.toThrow(message);
    expect(told.at(-1)).toBe(3);
  });
});

test('the header row may be stated, however far down it is, or said to be missing', async () => {
  expect(await namesOf(`Time,a\nTime,Feed flow\n${minute(0)},1`, { headerRow: 1 })).toEqual(['a']);
  expect(await namesOf(`${'# remark\n'.repeat(400)}Time,a\n${minute(0)},1`, { headerRow: 401 })).toEqual(['a']);
  expect(await namesOf(`${minute(0)},1,2`, { headerRow: 0 })).toEqual(['column 2', 'column 3']);
});

test.each([
  ['Period', '17.03.2026 08:00 - 17.03.2026 09:00'],
  ['Period', '2026-03-17T08:00:00Z/2026-03-17T09:00:00Z'],
  ['Period', '2026-03-17 09:00 – 10:00 +01:00'],
  ['Period', '2026-03-17 09:00+01:00 to 2026-03-17 10:00+01:00'],
  ['Date;Time', '17/03/2026;08:00 - 08:15'],
])('a period under %s, %s, is stamped at its start', async (header, period) => {
  expect(await eventsOf(`${header};x\n${period};1`)).toEqual(['x 2026-03-17T08:00:00Z 1']);
});

test.each([
  'Start Time,End Time,x\n46098.5,46098.75,1',
  'Details,,Energy\nStart Time,End Time,x\n2026-03-17 12:00,2026-03-17 18:00,1',
])('the start of %j is its time', async (file) => expect(await eventsOf(file)).toEqual(['x 2026-03-17T12:00:00Z 1']));

test('the end of a period is not taken for an offset', async () => {
  const file = table('Time,x', 3, (at) => `2026-03-17 0${at}:00-0${at + 1}:00,1`);
  expect(await eventsOf(file)).toEqual([0, 1, 2].map((hour) => `x 2026-03-17T0${hour}:00:00Z 1`));
});

test('whole numbers under Time may be seconds of the day', async () => {
  await expect(read('Time,x\n46098,1\n46099,2')).rejects.toMatchObject({ question: 'timestamps', choices: ['serial'] });
  expect(await eventsOf('Time,x\n46098,1', { timestamps: 'serial' })).toEqual(['x 2026-03-17T00:00:00Z 1']);
  expect(await eventsOf('Date,x\n46098,1')).toEqual(['x 2026-03-17T00:00:00Z 1']);
});
