import type { StampColumn } from '../layout/stamp-column';

/** Undoes a fault in the stamps that only the whole file shows. The file is then read again with it. */
export interface Repair {
  /** Tells the user what was done. */
  readonly note: string;
  /** What the clock really showed. */
  readonly apply: (shown: number, line: number, column: StampColumn) => number;
}
