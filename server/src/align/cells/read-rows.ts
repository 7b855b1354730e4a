import { greatest } from 'd3-array';
import { AmbiguousExportError } from '../errors';
import { listNames, quote } from '../quote';
import type { ExportOptions } from '../export/options';
import { csvGrids } from './csv';
import { type Bytes, clean, type Grid, type Row } from './grid';

/** Every row of a CSV file or of a sheet, as text. Rejects with an `AlignError`. */
export async function readRows(
  bytes: Bytes,
  options: ExportOptions = {},
  isUseful = ({ cells }: Row): boolean => cells.filter(Boolean).length > 1,
): Promise<Row[]> {
  const grid = chooseGrid(await openGrids(bytes, options), options, isUseful);
  const rows: Row[] = [];
  Array.from(grid.visit(1, (cells, line) => rows.push({ cells: cells.map(clean), line })));
  return rows;
}

export async function openGrids(bytes: Bytes, options: ExportOptions): Promise<Grid[]> {
  const isZip = String.fromCharCode(...bytes.subarray(0, 4)) === 'PK\x03\x04';
  return isZip ? (await import('./workbook')).sheetGrids(bytes, options) : csvGrids(bytes, options);
}

/** The separator that gives the most useful rows; the sheet that is named, or the only one with such a row. */
export function chooseGrid<G extends Grid>(
  grids: readonly G[],
  { sheet }: ExportOptions,
  isUseful: (row: G['head'][number]) => boolean,
): G {
  if (grids[0]!.sheet === undefined) return greatest(grids, ({ head }) => head.filter(isUseful).length)!;
  const fitting = grids.filter((grid) =>
    sheet === undefined ? grid.head.some(isUseful) : grid.sheet!.toLowerCase() === sheet.toLowerCase(),
  );
  if (fitting.length === 1 || (fitting.length === 0 && sheet === undefined)) return fitting[0] ?? grids[0]!;
  const names = (sheet === undefined ? fitting : grids).map((grid) => grid.sheet!);
  const fault = sheet === undefined ? 'Several sheets hold a table:' : `There is no sheet ${quote(sheet)}, only`;
  throw new AmbiguousExportError(`${fault} ${listNames(names)}.`, 'sheet', names);
}
