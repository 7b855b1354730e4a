// Each form in which people save an export gives the channels of the clean file, and so its rows.
import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { eventsOf, read, sample } from './support';

const CLEAN = sample('three-channels.csv');
const EXPECTED = await eventsOf(CLEAN);
const READINGS = CLEAN.trim()
  .split('\n')
  .slice(1)
  .map((line) => {
    const [tag, stamp, value] = line.split(',') as [string, string, string];
    return { tag, stamp, value, time: DateTime.fromISO(stamp, { zone: 'utc', locale: 'en-US' }) };
  });
type Reading = (typeof READINGS)[number];

const long = (header: string, row: (reading: Reading, at: number) => string, readings = READINGS) =>
  `${[header, ...readings.map(row)].join('\n')}\n`;
const byTime = READINGS.toSorted((a, b) => a.stamp.localeCompare(b.stamp));
const cellsOf = ({ tag, value }: Reading, blank = '') => ['x1', 'x2', 'x3'].map((it) => (it === tag ? value : blank));
const wide = (header: string) => long(header, (it) => [it.stamp, ...cellsOf(it)].join(','), byTime);
const WIDE = wide('Timestamp,x1,x2,x3');
const [HEADER, ...LINES] = CLEAN.trim().split('\n');
const european = (file: string) => file.replaceAll(',', ';').replaceAll('.', ',');

test('the clean file', async () => {
  expect(EXPECTED).toHaveLength(20);
  expect(EXPECTED[12]).toBe('x2 2026-03-17T08:02:00Z 7.5');
  expect((await read(CLEAN)).report).toMatchObject({ events: 20, leftOut: [], hasLocalTimes: false });
});

describe.each([
  ['long', CLEAN],
  ['wide', WIDE],
])('a %s file', (layout, file) => {
  const [header, ...lines] = file.trim().split('\n');
  const units = layout === 'long' ? ',UTC,bar' : 'yyyy-mm-dd hh:mm,m³/h,bar,°C';
  test.each<[string, string | Uint8Array]>([
    ['with a byte-order mark', `\ufeff${file}`],
    ['in UTF-16LE', Buffer.from(`\ufeff${file}`, 'utf16le')],
    ['in UTF-16BE', Buffer.from(`\ufeff${file}`, 'utf16le').swap16()],
    ["as Excel's Unicode text", Buffer.from(`\ufeff${file.replaceAll(',', '\t').replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['with CRLF', file.replaceAll('\n', '\r\n')],
    ['with CR', file.replaceAll('\n', '\r')],
    ['with mixed line ends', file.replace('\n', '\r\n')],
    ['with no last line end', file.trim()],
    ['with tabs', file.replaceAll(',', '\t')],
    ['with bars', file.replaceAll(',', '|')],
    ['with semicolons', file.replaceAll(',', ';')],
    ['with semicolons and decimal commas', european(file)],
    ['with tabs and decimal commas', european(file).replaceAll(';', '\t')],
    ['with quoted decimal commas', file.replace(/(\d+)\.(\d)/g, '"$1,$2"')],
    ['with every cell quoted', file.replace(/[^,\n]+/g, '"$&"')],
    ['with padding', file.replaceAll(',', ' , ')],
    ['with padding before quotes', file.replace(/,([^,\n]+)/g, ', "$1"')],
    ['with a separator after each row', file.replaceAll('\n', ',\n')],
    ["with Excel's separator line", `sep=;\n${european(file)}`],
    ['with a title', `Boiler 2, trend export\n\n${file}`],
    ['with a title in quotation marks', `"Boiler 2" trend\n"Draft\n${file}`],
    ['with export details', `Server,PI01\nStart,2026-03-17 07:00\nEnd,2026-03-17 09:00\nRows,20\n\n${file}`],
    ['with details as wide as the table', `Exported,2026-03-18 07:00,5,\nSite,North,Unit,Two\n,,,\n${file}`],
    ['with a row of units', [header, units, ...lines].join('\n')],
    ['with units in Windows-1252', Buffer.from([header, units, ...lines].join('\n'), 'latin1')],
    ['with group names above', `,Boiler,Boiler${layout === 'wide' ? ',Boiler' : ''}\n${file}`],
    ['with empty rows', `\n\n${file.replaceAll('\n', '\n\n,,\n  \n')}`],
    ['newest first', [header, ...lines.toReversed()].join('\n')],
    ['in no order', [header, ...lines.toSorted((a, b) => a.at(-3)!.localeCompare(b.at(-3)!))].join('\n')],
    ['joined from two exports', [header, ...lines.slice(0, 9), '', header, ...lines.slice(9)].join('\n')],
  ])('%s', async (_, form) => {
    expect(await eventsOf(form)).toEqual(EXPECTED);
    expect((await read(form)).report).toMatchObject({ leftOut: [], emptyTags: [] });
  });
});

test.each([
  ['in another order and case', long('VALUE,timestamp,TagName', (it) => `${it.value},${it.stamp},${it.tag}`)],
  ['with quality', long('quality,Value,Tag,Time', (it) => `Good,${it.value},${it.tag},${it.stamp}`)],
  ['with OPC quality', long('Tag,Time,Value,Quality,OPCQuality', (it) => `${it.tag},${it.stamp},${it.value},0,192`)],
  ['with one unknown quality', long('Tag,Time,Value,Status', (it) => `${it.tag},${it.stamp},${it.value},0`)],
  [
    'with other columns',
    long('id,Asset,Tag,Time,Value,Unit,Batch', (it, at) => `${at},P1,${it.tag},${it.stamp},${it.value},bar,7`),
  ],
  ['with tags under ID', CLEAN.replace('Tag', 'ID')],
  ['with values under Measurement', CLEAN.replace('Value', 'Measurement')],
  [
    'from InfluxDB',
    long(
      ',table,_start,_time,_value,_field,_measurement',
      (it) => `,0,2026-03-17T00:00:00Z,${it.stamp},${it.value},${it.tag},pump`,
    ),
  ],
  ['in German', european(CLEAN.replace(HEADER!, 'Messstelle,Zeitstempel,Wert'))],
  ['in a language with no known name', CLEAN.replace(HEADER!, 'Etiket,Zaman,Değer')],
  ['with no header', LINES.join('\n')],
  ['with a remark over two lines', long('Tag,Time,Value,Comment', (it) => `${it.tag},${it.stamp},${it.value},"a,\nb"`)],
  [
    'with date and time apart',
    long('Date,Time,Tag,Value', (it) => `${it.time.toFormat('dd/MM/yyyy,HH:mm')},${it.tag},${it.value}`),
  ],
  [
    'with local and UTC times',
    long(
      'Local time,Time UTC,Tag,Value',
      (it) => `${it.time.plus({ hours: 1 }).toFormat('yyyy-MM-dd HH:mm')},${it.stamp},${it.tag},${it.value}`,
    ),
  ],
  [
    'wide, with its columns in another order',
    long('x3,x2,x1,Time', (it) => [it.stamp, ...cellsOf(it)].reverse().join(',')),
  ],
  ['wide, with no name for the time', wide(',x1,x2,x3')],
  ['wide, with tags above units', wide(',x1,x2,x3\nTimestamp,kW,bar,°C')],
  ['wide, with descriptions under tags', wide('Timestamp,x1,x2,x3\n,Feed flow,Drum level,Steam')],
  ['wide, with short rows', WIDE.replace(/,+$/gm, '')],
  ["wide, with pandas' row numbers", long(',Time,x1,x2,x3', (it, at) => [at, it.stamp, ...cellsOf(it)].join(','))],
  [
    'wide, with a quality beside each value',
    long(
      'Time,x1,x1 Quality,x2,x2 Quality,x3,x3.Status',
      (it) =>
        `${it.stamp},${cellsOf(it, '0')
          .map((cell) => `${cell},${cell === '0' ? 'Bad' : 'Good'}`)
          .join(',')}`,
    ),
  ],
  [
    'wide, with a time beside each value',
    long('Time,x1,Time,x2,Time,x3', (_, at) =>
      ['x1', 'x2', 'x3']
        .map((tag) => READINGS.filter((it) => it.tag === tag)[at])
        .map((it) => `${it?.stamp ?? ''},${it?.value ?? ''}`)
        .join(','),
    ),
  ],
  [
    'wide, with a column of states in words',
    long('Time,x1,x2,x3,Mode', (it, at) => [it.stamp, ...cellsOf(it), at % 2 ? 'Auto' : 'Hand'].join(',')),
  ],
  ['with every reading twice', [HEADER, ...LINES, ...LINES].join('\n')],
  ['with a corrected reading', [HEADER, 'x1,2026-03-17T08:01:00Z,999', ...LINES].join('\n')],
  ['with a corrected reading, newest first', [HEADER, ...LINES.toReversed(), 'x1,2026-03-17T08:01:00Z,999'].join('\n')],
  ['with faults for values', `${CLEAN}x1,2026-03-17T08:04:00Z,Bad\nx2,2026-03-17T08:04:00Z,I/O Timeout\n`],
  ['with a footer', `${CLEAN}\nTotal,,1234\nEnd of report\n`],
])('a file %s', async (_, file) => {
  expect(await eventsOf(file)).toEqual(EXPECTED);
});

const stamped = (format: (time: DateTime) => string | number, name = 'Timestamp') =>
  long(`Tag;${name};Value`, (it) => `${it.tag};${format(it.time)};${it.value}`);

test.each([
  'yyyy-MM-dd HH:mm:ss',
  'yyyy-MM-dd HH:mm',
  "yyyy-MM-dd'T'HH:mm:ss.SSS'0000Z'",
  'yyyy-MM-dd HH:mm:ss,SSS',
  "yyyy-MM-dd HH:mm:ss 'UTC'",
  "yyyyMMdd'T'HHmmss'Z'",
  'yyyyMMddHHmmss',
  'yyyy/MM/dd H:mm',
  'dd/MM/yyyy HH:mm:ss',
  'dd.MM.yyyy HH:mm',
  'd.M.yyyy H.mm.ss',
  'dd-MM-yyyy HH:mm',
  'dd/MM/yy HH:mm',
  'M/d/yyyy h:mm:ss a',
  'M/d/yy, h:mm a',
  'dd-MMM-yy HH:mm:ss',
  'dd-MMM-yyyy HH:mm:ss.SSS',
  'ddMMMyyyy:HH:mm:ss',
  'd MMMM yyyy HH:mm',
  'MMM d, yyyy h:mm a',
  "EEEE, MMMM d'th', yyyy 'at' h:mm a",
  "EEE, dd MMM yyyy HH:mm:ss 'GMT'",
])('dates like %s', async (format) => {
  expect(await eventsOf(stamped((time) => time.toFormat(format)))).toEqual(EXPECTED);
});

test.each<[string, (time: DateTime) => string | number, string?]>([
  ['at +05:30', (time) => time.setZone('Asia/Kolkata').toISO()!],
  ['at -0400', (time) => time.setZone('America/New_York').toFormat('yyyy-MM-dd HH:mm:ss ZZZ')],
  ['in German', (time) => time.setLocale('de').toFormat('d. MMMM yyyy HH:mm')],
  ['in French', (time) => time.setLocale('fr').toFormat('d MMM yyyy HH:mm')],
  ['in Unix seconds', (time) => time.toSeconds()],
  ['in Unix milliseconds', (time) => time.toMillis()],
  ['in Unix nanoseconds', (time) => `${time.toMillis()}000000`],
  ["as a spreadsheet's serial dates", (time) => (time.toSeconds() / 86400 + 25569).toFixed(6)],
  [
    'in the zone that the header names',
    (time) => time.setZone('Asia/Tokyo').toFormat('yyyy-MM-dd HH:mm'),
    'Time (Asia/Tokyo)',
  ],
  [
    'at the offset that the header names',
    (time) => time.setZone('UTC-3').toFormat('yyyy-MM-dd HH:mm'),
    'Time (UTC-03:00)',
  ],
])('times %s', async (_, format, name) => {
  expect(await eventsOf(stamped(format, name))).toEqual(EXPECTED);
});

test('local times, in a zone that is given or that a title states', async () => {
  const file = stamped((time) => time.setZone('Europe/Berlin').toFormat('dd.MM.yyyy HH:mm'));
  expect(await eventsOf(file, { timeZone: 'Europe/Berlin' })).toEqual(EXPECTED);
  expect(await eventsOf(file, { timeZone: '+01:00' })).toEqual(EXPECTED);
  expect(await eventsOf(`Time zone: Europe/Berlin\n${file}`)).toEqual(EXPECTED);
});

test.each([
  ['2026-03-17 12:00:00 AM', '2026-03-17T00:00:00Z'],
  ['2026-03-17 12:30 p.m.', '2026-03-17T12:30:00Z'],
  ['2026-03-17 24:00:00', '2026-03-18T00:00:00Z'],
  ['2026-03-17T08:00:00.1239Z', '2026-03-17T08:00:00.123Z'],
  ['2026-03-17T08:00:00.5Z', '2026-03-17T08:00:00.500Z'],
  ['2026-03-17', '2026-03-17T00:00:00Z'],
  ['03/03/2026 08:00', '2026-03-03T08:00:00Z'],
  ['29-Feb-24 08:00', '2024-02-29T08:00:00Z'],
])('the stamp %s', async (stamp, expected) => {
  expect(await eventsOf(`Time,x\n${stamp},1`)).toEqual([`x ${expected} 1`]);
});

test.each([
  ['ON', 1],
  ['off', 0],
  ['TRUE', 1],
  ['False', 0],
  ['1.5e3', 1500],
  ['1,234E+03', 1234],
  ['1,234.5', 1234.5],
  ['1.234,5', 1234.5],
  ['1\u00a0234,5', 1234.5],
  ["1'234.5", 1234.5],
  ['1.234.567', 1234567],
  ['1,234', 1.234],
  ['0.123', 0.123],
  ['−7', -7],
  ['(7.5)', -7.5],
  ['7,5-', -7.5],
  ['+.5', 0.5],
  ['0.30000000000000004', 0.30000000000000004],
])('the value %s', async (text, value) => {
  expect(await eventsOf(`Time;x\n2026-03-17;${text}`)).toEqual([`x 2026-03-17T00:00:00Z ${value}`]);
});

test('tags are sorted as a person would sort them, and may be numbers', async () => {
  const namesOf = async (file: string) => (await read(file)).channels.map(({ name }) => name);
  expect(await namesOf('Time,x10,X2,x1\n2026-03-17,1,2,3')).toEqual(['x1', 'X2', 'x10']);
  expect(await namesOf('Time,102,101\n2026-03-17,1,2')).toEqual(['101', '102']);
  expect(await namesOf('TagID,Time,Value\n8,2026-03-17,1\n7,2026-03-17,2')).toEqual(['7', '8']);
  expect(await namesOf('Time,Pump,Pump Status,Status\n2026-03-17,1,ON,OFF')).toEqual(['Pump', 'Pump Status', 'Status']);
  expect(await namesOf('Time,A,pH\n,Current,Acidity\n2026-03-17,1,2')).toEqual(['A', 'pH']);
  expect(await namesOf('Time,Meter,Result\n2026-03-17,100.5,2')).toEqual(['Meter', 'Result']);
  expect(await namesOf('Tag,Time,Value\n10-11-12,2026-03-17,1')).toEqual(['10-11-12']);
  expect(await namesOf('Asset,Time,Flow,Head\nP1,2026-03-17,1,2')).toEqual(['P1.Flow', 'P1.Head']);
  expect(await namesOf('Time,"a\u001b[31m\nb\0"\n2026-03-17,1')).toEqual(['a [31m b']);
});
