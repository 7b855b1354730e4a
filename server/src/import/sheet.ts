// From the rows of a settings sheet to one row for each script.
import type { Row } from '../align/cells/grid';
import { type Column, describeColumn, type Header } from './columns';
import type { ScriptFinder } from './find-script';

export interface SheetProblem {
  readonly line: number;
  readonly column?: Column;
  readonly message: string;
}

export interface Sheet {
  /** By the script's path. */
  readonly rows: ReadonlyMap<string, Row>;
  /** Every script that some row names, even a row that is left out. */
  readonly named: ReadonlySet<string>;
  readonly problems: readonly SheetProblem[];
}

const TOTAL = /^(?:grand |sub-?)?totals?:?$/i;

export function readSheet(all: readonly Row[], header: Header, finder: ScriptFinder): Sheet {
  const rows = new Map<string, Row>();
  const firstRows = new Map<string, Row>();
  const problems: SheetProblem[] = [];
  const settingsIn = ({ cells }: Row): string[] => header.settings.map(({ index }) => cells[index] ?? '');
  const isSame = (a: Row, b: Row): boolean => settingsIn(a).every((cell, at) => cell === settingsIn(b)[at]);

  for (const row of all) {
    const { line, cells } = row;
    // Headings, notes and a header that is repeated on each page.
    if (line <= header.row.line || settingsIn(row).every((cell) => cell === '') || isSame(row, header.row)) continue;
    const name = cells[header.script.index] ?? '';
    if (cells.some((cell) => TOTAL.test(cell)) && (name === '' || TOTAL.test(name)) && finder.find(name).problem)
      continue;
    const found = name === '' ? { problem: 'The row names no script.' } : finder.find(name);
    if (found.problem !== undefined) {
      problems.push({ line, column: header.script, message: found.problem });
      continue;
    }
    const first = firstRows.get(found.path);
    if (!first) firstRows.set(found.path, row);
    if (cells.slice(header.row.cells.length).some((cell) => cell !== '')) {
      const message =
        'It has more cells than the header, so they may have slipped. Put a cell that has a separator in quotes.';
      problems.push({ line, message });
    } else if (first && !isSame(row, first)) {
      const message = `Row ${first.line} has other settings for the same script, so neither is used. A script records one task.`;
      problems.push({ line, column: header.script, message });
      rows.delete(found.path);
    } else if (!first) rows.set(found.path, row);
  }
  return { rows, named: new Set(firstRows.keys()), problems };
}

/** Whole sentences, if two columns hold one setting. */
export function clashIn({ settings }: Header): string | undefined {
  for (const column of settings) {
    const first = settings.find(({ field }) => field === column.field)!;
    if (first !== column)
      return `Both ${describeColumn(first)} and ${describeColumn(column)} hold one setting. Rename one of them.`;
  }
  return undefined;
}
