// What the models and the evaluator may ask of the script, and of the loop over rows that is running.
import type { ParsedScript } from '../../syntax/parse';
import type { ExpressionNode } from '../../syntax/tree';
import type { Span } from '../../text/span';
import type { RowsNeeded } from '../domain/counts';
import type { Reach } from '../domain/reach';
import type { ColumnName } from '../domain/rows';
import type { Signal } from '../domain/signal';
import type { Timeline } from '../domain/timeline';
import type { NameUse, Step } from '../result';
import type { Site } from './call';
import type { Scope } from './scope';
import type { Count, Dict, List, Table, Value } from './values';

export interface Script {
  readonly parsed: ParsedScript;
  readonly scope: Scope;
  /** Each at its first use. */
  readonly inputs: ReadonlyMap<string, NameUse>;
  /** Where each output was last assigned. */
  readonly outputs: ReadonlyMap<string, Span>;
  /** When the script could not be run to its end, its tree says what it would have read and written. */
  guessInputsAndOutputs(): void;
}

/** Some rows, counted from a loop's own. Either end may be infinite. */
export interface Spread {
  readonly first: number;
  readonly last: number;
}

export interface Loop {
  readonly timeline: Timeline;
  readonly position: Count;
  /** The body is being run for a row at this end, so that a guard such as `i == 0` may go either way. */
  readonly atEdge: 'front' | 'back' | undefined;
  /** The body took a branch, or used a value, that holds only once this much has been read. */
  reliesOn(reach: Reach): void;
  /** The values that it carries are solved, so that an error which this pass finds is real. */
  readonly isSolved: boolean;
  /** The body takes the one row of a table that is this many below its own, which raises if there is none. */
  looksUp(site: Site, timeline: Timeline, ahead: number): void;
  /** Whether a position this many rows towards an end may fall outside a table, as no test has seen to. */
  overshoots(end: 'front' | 'back', rows: number, timeline: Timeline): boolean;
  /** A row at an edge may get another position than the rest, as from `max(0, i - 5)`. */
  limitsPosition(): void;
  /** How each test comes out away from the edges, and what decides it at an edge if the data does. */
  readonly verdicts: Map<ExpressionNode, { usual: boolean; atEdge?: Reach }>;
  /** What the answer to a test of the position vouches for, wherever it is used, as after `warm = i >= 3`. */
  readonly guards: WeakMap<Value, () => void>;
  /** How many of these rows of a table, towards that end, the tests around the running code do not vouch for. */
  lacks(end: 'front' | 'back', rows: number, timeline?: Timeline): number;
  /** Returns what puts back the tests of the position that hold now. One holds only in its own arm. */
  bookmark(): () => void;
  /** What a carried variable, or the length of a list, is on the first row, if the body has not tested for that row. */
  firstValueOf(value: Value): Value | undefined;
  /** The script itself raises, on tests of this reach. */
  raises(site: Site, tested: Reach): void;
  /** Takes an item for a collection, if that was there before the loop. */
  adds(collection: List | Dict, value: Value, key?: Value): boolean;
  /** Writes one row of a column or, of a wider spread, any of the rows. */
  write(site: Site, table: Table, name: ColumnName, rows: Spread, old: Signal, signal: Signal): void;
  /** A row of a column that the loop writes. */
  written(table: Table, name: ColumnName, ahead: number): Signal | undefined;
}

/** The rows that a test of a length expects each run to have. */
export interface LengthGuard {
  readonly step: Step;
  /** That of a value which depends on as many rows as the guard asks for. */
  readonly reach: Reach;
  readonly rows?: RowsNeeded;
  /** It says only that a run may stop, which is no news in a script that cannot be followed anyway. */
  readonly isLastResort?: boolean;
}
