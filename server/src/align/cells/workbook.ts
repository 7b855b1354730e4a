// The sheets of an .xlsx workbook, with each cell spelt as a clean CSV file would have it.
import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { DAY, HOUR } from '../../time/units';
import { ExportError, LimitError } from '../errors';
import { checkWorkbookSize } from '../limits';
import type { ExportOptions } from '../export/options';
import { type Bytes, type Grid, HEAD_LINES } from './grid';

export async function sheetGrids(bytes: Bytes, { headerRow = 0 }: ExportOptions): Promise<Grid[]> {
  return (await readSheets(bytes)).map(({ sheet, data }) => ({
    sheet,
    head: data.slice(0, headerRow + HEAD_LINES).map((row, at) => ({ cells: row.map(spell), line: at + 1 })),
    *visit(firstLine, visitor) {
      for (let line = firstLine; line <= data.length; line++) {
        visitor(data[line - 1]!.map(spell), line);
        if (line % HEAD_LINES === 0) yield line / data.length;
      }
    },
  }));
}

async function readSheets(bytes: Bytes): ReturnType<typeof readWorkbook<number>> {
  try {
    checkWorkbookSize(bytes.length);
    const zip = new Uint8Array(bytes.subarray(0, bytes.length));
    let unpacked = 0;
    unzipSync(zip, { filter: ({ originalSize }) => !(unpacked += originalSize) });
    checkWorkbookSize(unpacked);
    const sheets = await readWorkbook(zip.buffer);
    if (sheets.length === 0) throw new Error('It has no sheet.');
    return sheets;
  } catch (cause) {
    if (cause instanceof LimitError) throw cause;
    const message =
      'It cannot be read as a workbook: it is damaged, too large or another archive. Save the sheet as CSV.';
    throw new ExportError(message, { cause });
  }
}

function spell(cell: unknown): string {
  if (cell instanceof Date) return spellDate(cell.getTime());
  if (typeof cell !== 'number') return String((cell as string | boolean | null) ?? '');
  // With a fourth decimal, 1.025 cannot be taken for a thousand and more.
  return String(cell).replace(/^-?[1-9]\d{0,2}\.\d{3}$/, '$&0');
}

function spellDate(exact: number): string {
  // A sheet holds a time as a fraction of a day, so 08:00 may come back as 07:59:59.999.
  const time = Math.round(exact / 10) * 10;
  const text =
    new Date(time)
      .toJSON()
      ?.replace('T', ' ')
      .replace(/(?:\.000)?Z/, '') ?? '?';
  // A time with no date counts from day zero, which is one of two dates.
  const length = time - (text.startsWith('1904') ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30));
  return length >= 0 && length < 366 * DAY ? `${Math.floor(length / HOUR)}${text.slice(13)}` : text;
}
