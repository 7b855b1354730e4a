// Rows of cells, whether they come from a CSV file or from a sheet.
import type { Separator } from '../export/options';

/** A `Uint8Array` will do. So will an open file, which is then never held whole. */
export interface Bytes {
  readonly length: number;
  subarray(start: number, end: number): Uint8Array;
}

export interface Row {
  readonly cells: readonly string[];
  /** Counted from 1. In a sheet, the row's number. */
  readonly line: number;
}

export type RowVisitor = (cells: readonly string[], line: number) => void;

/** One way to see a file as rows: a sheet of a workbook, or a CSV file under one separator. */
export interface Grid {
  readonly sheet?: string;
  readonly separator?: Separator;
  /** The first rows, cleaned. */
  readonly head: readonly Row[];
  /** Yields the fraction done now and then. A row may have holes in the columns that `skipped` marks. */
  visit(firstLine: number, visitor: RowVisitor, skipped?: readonly boolean[]): Generator<number>;
}

export const HEAD_LINES = 300;

/** A cell without its padding. After a space, the CSV parser takes quotation marks for part of the text. */
export function clean(cell: string): string {
  const text = cell.trim();
  return text !== cell && text.length > 1 && text.startsWith('"') && text.endsWith('"') ? text.slice(1, -1) : text;
}
