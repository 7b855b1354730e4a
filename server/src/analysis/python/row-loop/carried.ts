import type { Signal } from '../../domain/signal';
import type { Cell } from '../../machine/store';
import type { Carry } from './carry';

/** Something from before a loop over rows that the loop writes to: a variable, a list or a column. */
export interface Carried {
  /** The cells that it answers for. */
  readonly cells: readonly Cell<unknown>[];
  /** What it held before the loop. */
  readonly start: Signal;
  /** Puts in what the rows above have left. */
  enter(): void;
  /** What this row leaves for those below. */
  left(): [Carry, Signal][];
  /** Called at the end of the last pass. What it returns is called once that pass is undone, to store the loop's result. */
  finish(): () => void;
}
