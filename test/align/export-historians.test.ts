// Files in the manner of particular historians and spreadsheet locales.
import { expect, test } from 'vitest';
import { eventsOf, read } from './support';

const at = (tag: string, time: string, value: number) => `${tag} 2026-03-17T${time}Z ${value}`;
const TWO_TAGS = [at('FT1', '08:00:00', 1.5), at('FT1', '08:01:00', 2.5), at('TT2', '08:00:30', 7)];
const PAIRS = '17-Mar-26 08:00:00,1.5,17-Mar-26 08:00:30,7\n17-Mar-26 08:01:00,2.5,,';

test.each([
  'FT1,,TT2,',
  'FT1,,TT2,\nNumber of Values:,2,Number of Values:,1',
  'Tag:,FT1,,TT2\nNumber of Values:,2,Number of Values:,1',
  'FT1,,TT2,\nTimestamp,Value,Timestamp,Value',
])('a tag above each pair of columns: %j', async (header) => {
  expect(await eventsOf(`${header}\n${PAIRS}`)).toEqual(TWO_TAGS);
});

test("Ignition's table has a column for each type of value", async () => {
  const file = `tagid,intvalue,floatvalue,stringvalue,datevalue,dataintegrity,t_stamp
1,,1.5,,,192,1773734400000
2,7,NULL,,,192,1773734400000
1,,0,,,0,1773734460000`;
  expect(await eventsOf(file)).toEqual([at('1', '08:00:00', 1.5), at('2', '08:00:00', 7)]);
});

test.each([
  '"#NAMES"\n"t_stamp","A","V"\n"#TYPES"\n"date","D","F"\n"#ROWS","1"',
  '#NAMES,,\nt_stamp,A,V\n#TYPES,,\ndate,I,L\n#ROWS,1,',
  'Time,A,V\ndatetime,float,int32',
  'datetime,double,long\nTime,A,V',
  '#datatype dateTime:RFC3339,double,long\ntime,A,V',
])('a row of types is not the header: %j', async (header) => {
  expect(await eventsOf(`${header}\n2026-03-17 08:00:00.000,1,2`)).toEqual([
    at('A', '08:00:00', 1),
    at('V', '08:00:00', 2),
  ]);
});

test("tags may have the names of Ignition's types", async () => {
  expect(await eventsOf('Date,D,F\n2026-03-17 08:00,1,2')).toEqual([at('D', '08:00:00', 1), at('F', '08:00:00', 2)]);
});

test('numbered sensors are tags', async () => {
  const file = 'Time,Sensor,Value\n2026-03-17 08:00,101,1\n2026-03-17 08:01,102,7';
  expect(await eventsOf(file)).toEqual([at('101', '08:00:00', 1), at('102', '08:01:00', 7)]);
});

test.each([
  ['NAME,IP_TREND_TIME,IP_TREND_VALUE,IP_TREND_QSTATUS', 'Good', 'Bad'],
  ['Tag,Time,Value,Condition', 'Good', 'Bad'],
  ['', 'Good', 'Uncertain'],
  ['Etiqueta,Fecha,Valor,Calidad', 'Buena', 'Mala'],
  ['Variable,Date,Valeur,Qualité', 'Bonne', 'Mauvaise'],
  ['Name,Timestamp,Value,Good,Questionable', 'True,False', 'True,True'],
])('a bad reading is left out under %j', async (header, good, bad) => {
  const file = `${header}\nFT1,2026-03-17 08:00,1,${good}\nFT1,2026-03-17 08:01,0,${bad}`;
  expect(await eventsOf(file)).toEqual([at('FT1', '08:00:00', 1)]);
  expect((await read(file)).report.leftOut).toMatchObject([{ reason: 'bad-quality', count: 1 }]);
});

test.each([
  ['FT1_Q', 1],
  ['Battery', 2],
])('in a wide file, Good and Fault under %s leave %i readings', async (name, count) => {
  expect(await eventsOf(`Time,FT1,${name}\n2026-03-17 08:00,1,Good\n2026-03-17 08:01,0,Fault`)).toHaveLength(count);
});

test.each([
  ['Date;Time;AM/PM', '03/17/2026;01:00:00;PM', '13:00:00'],
  ['Date;Time;Millitm', '03/17/2026;08:00:00;50', '08:00:00.050'],
  ['Time;ms', '2026-03-17 08:00:00.050;50', '08:00:00.050'],
  ['Date;Time', '17.3.2026;8.10.00', '08:10:00'],
  ['Time;TimeZone', '2026-03-17 08:00;+01:00', '07:00:00'],
  ['Time (UTC);TimeZone', '2026-03-17 08:00;+01:00', '08:00:00'],
  ['Time', 'Tue Mar 17 08:00:00 UTC 2026', '08:00:00'],
  ['Time', '2026年3月17日 8:00', '08:00:00'],
  ['Fecha', '17/03/2026 1:00:00 p.\u00a0m.', '13:00:00'],
  ['Zeit', '17.03.2026 08:00 Uhr', '08:00:00'],
  ['Time CET', '2026-03-17 08:00', '07:00:00'],
  ['All times are in Europe/Berlin.\nTime', '2026-03-17 08:00', '07:00:00'],
])('the stamp under %j: %s', async (header, stamp, time) => {
  expect(await eventsOf(`${header};FT1\n${stamp};1`)).toEqual([at('FT1', time, 1)]);
});

test('the row of units may state the zone', async () => {
  expect(await eventsOf('Time,FT1\nUTC+1,bar\n2026-03-17 08:00,1')).toEqual([at('FT1', '07:00:00', 1)]);
});

test("a spreadsheet's TRUE and FALSE are in its own language", async () => {
  const file = 'Zeit;P1\n17.03.2026 08:00;WAHR\n17.03.2026 08:01;FALSCH';
  expect(await eventsOf(file)).toEqual([at('P1', '08:00:00', 1), at('P1', '08:01:00', 0)]);
});

test.each([
  ['Time,wwTimeZone,FT1\n2026-03-17 08:00,W. Europe Standard Time,1', 'timeZone'],
  ['Time EST,FT1\n2026-03-17 08:00,1', 'timeZone'],
  ['Times are local\nTime,FT1\n2026-03-17 08:00,1', 'timeZone'],
  ['Time,FT1\n26-Mar-17 08:00,1\n26-Mar-18 08:00,2', 'dateOrder'],
  ['Time,FT1\n17/03/26 08:00,1\n31/02/26 08:00,2', 'dateOrder'],
  ['Time,FT1\n17-Mar-26 08:00,1\n31-Feb-26 08:00,2', 'dateOrder'],
])('asks about %j', async (file, question) => {
  await expect(read(file)).rejects.toMatchObject({ question });
});

test('a short year may come before the name of the month', async () => {
  expect(await eventsOf('Time,FT1\n26-Mar-17 08:00,1', { dateOrder: 'year-first' })).toEqual([
    at('FT1', '08:00:00', 1),
  ]);
});

test.each([
  ['Date,Hour,FT1\n2026-03-17,8,1\n2026-03-17,9,2', /"Hour" seems to hold the time of day/],
  ['Date,Time,FT1\n46098,0.333333,1\n46098,0.375,2', /"Time" seems to hold the time of day/],
  ['Tag,2026-03-17 08:00,2026-03-17 08:01\nFT1,1,2', /Transpose/],
  ['Tijd;FT1\n17/03/2026 1:00:00 nm;1', /No timestamp/],
  ['Time;FT1\n17/03/2026 08:00:00:5;1', /No timestamp/],
  ['Tag: FT1\nTime,Value\n2026-03-17 08:00,1\n\nTag: TT2\nTime,Value\n2026-03-17 08:01,70', /Line 6 .* another title/],
])('refuses %j', async (file, message) => {
  await expect(read(file, { timeZone: 'UTC' })).rejects.toThrow(message);
});

test('two exports of one tag may be joined', async () => {
  const part = (time: string) => `Tag: FT1\nTime,Value\n2026-03-17 ${time},1\n\n`;
  expect(await eventsOf(part('08:00') + part('08:01'))).toHaveLength(2);
});

test.each([
  ['Time,Mode,FT1\n2026-03-17 08:00,Auto,1\n2026-03-17 08:01,Manual,2', ['FT1']],
  ['No.,Time,FT1,NO\n1,2026-03-17 08:00,1,2', ['FT1', 'NO']],
  ['No.,Tag,Time,PV\n1,FT1,2026-03-17 08:00,1', ['FT1']],
  ['Time,FT1,TZ\n2026-03-17 08:00,1,55.5', ['FT1', 'TZ']],
])('the tags of %j', async (file, tags) => {
  expect((await read(file)).channels.map(({ name }) => name)).toEqual(tags);
});

test('a second column of stamps may start late', async () => {
  const early = (rest: string) =>
    Array.from(
      { length: 400 },
      (_, second) => `${new Date(Date.UTC(2026, 2, 16, 0, 0, second)).toISOString()},${rest}\n`,
    ).join('');
  const paired = `Time,FT1,Time,TT2\n${early('1,,')}2026-03-17 08:00,1,2026-03-17 08:05,7`;
  expect((await eventsOf(paired)).at(-1)).toBe(at('TT2', '08:05:00', 7));
  const late = `Time,Tag,Value,Arrival\n${early('FT1,1,')}2026-03-17 08:00,FT1,1,2026-03-17 08:05`;
  expect((await read(late)).report.worstLateness).toBe(300_000);
});
