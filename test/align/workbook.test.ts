// samples/plant.xlsx was written by XlsxWriter. Its sheets are Notes, Boiler, Lab and Tasks.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readRows } from '../../server/src/align/cells/read-rows';
import { LimitError } from '../../server/src/align/errors';
import { describeLayout } from '../../server/src/align/export/layout/layout';
import { eventsOf, read } from './support';

const WORKBOOK = readFileSync(new URL('samples/plant.xlsx', import.meta.url));

test('the sheets that hold readings are offered', async () => {
  await expect(read(WORKBOOK)).rejects.toMatchObject({ question: 'sheet', choices: ['Boiler', 'Lab'] });
  await expect(read(WORKBOOK, { sheet: 'March' })).rejects.toThrow('There is no sheet "March", only "Notes", "Boiler"');
});

test('the only sheet with readings needs no choice', async () => {
  const files = { ...unzipSync(WORKBOOK), 'xl/worksheets/sheet2.xml': strToU8('<worksheet><sheetData/></worksheet>') };
  expect((await read(zipSync(files))).report.layout.sheet).toBe('Lab');
});

test('dates come back to the second, and numbers as they are whatever the decimal mark', async () => {
  const { channels, report } = await read(WORKBOOK, { sheet: 'boiler', decimal: 'comma' });
  expect(describeLayout(report.layout)).toEqual([
    'Read from the sheet "Boiler", and the header on row 3.',
    'Time: "Timestamp". Value: "Density", "Pump".',
  ]);
  expect([...channels[0]!.times]).toEqual(Array.from({ length: 200 }, (_, at) => Date.UTC(2026, 2, 17, 8, 7 * at, at)));
  expect(channels.map(({ values }) => Array.from(values.slice(0, 2)))).toEqual([
    [1.025, 1.026],
    [0, 1],
  ]);
});

test('a date and a time of day may have a cell each, and a cell may be text', async () => {
  expect(await eventsOf(WORKBOOK, { sheet: 'Lab' })).toEqual([
    'pH 2026-03-17T00:00:00Z 7.1',
    'pH 2026-03-17T16:30:00Z 7.2',
  ]);
});

test('a workbook that unpacks to more than the limit is refused before it is unpacked', async () => {
  const zip = Buffer.from(zipSync({ 'big.xml': randomBytes(400_000) }));
  const unpackedSizeAt = zip.lastIndexOf('PK\x01\x02') + 24;
  zip.writeUInt32LE(300_000_000, unpackedSizeAt);
  await expect(read(zip)).rejects.toThrow(LimitError);
});

test('any table gives the same rows from a sheet as from a CSV file', async () => {
  const rows = [
    { line: 1, cells: ['Task', 'Start offset', 'Assets'] },
    { line: 2, cells: ['Flow, daily', '36:00:00', '3'] },
  ];
  expect(await readRows(WORKBOOK, { sheet: 'Tasks' })).toEqual(rows);
  expect(await readRows(Buffer.from('Task;Start offset;Assets\r\nFlow, daily; 36:00:00;3\r\n'))).toEqual(rows);
  expect(await readRows(Buffer.from('Task,Start offset,Assets\n"Flow, daily",36:00:00,3'))).toEqual(rows);
});
