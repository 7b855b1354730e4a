// What is sent to runner/serve.py, and what comes back.
import type { TimeWindow } from '../../align/channel';
import type { Rows } from '../../align/rows';
import type { ScriptFailure, Series } from '../result';

/** The rows that one run reads: a stretch of those that Python holds, and then any that only this run sees. */
export interface Slice {
  readonly start: number;
  readonly end: number;
  readonly tail?: Rows;
}

export interface Job extends Slice {
  /** Only the values with these stamps are sent back. */
  readonly keep: TimeWindow;
  /** Values from this stamp on are counted as `withheld`. */
  readonly horizon?: number;
}

/** What one run of the script gave. A run that raised has a failure and no series. */
export interface Outcome {
  readonly series: readonly Series[];
  readonly withheld: number;
  readonly failure?: ScriptFailure;
}

/** What a watched run showed. */
export interface Survey {
  /** The comparisons that readings decide. `null` if the script raised. */
  readonly tests: readonly ReadingTest[] | null;
  /** The short strings in the code, among which are its time zones. */
  readonly strings: readonly string[];
  readonly hasValues?: boolean;
}

export interface ReadingTest {
  /** The name of an imported file, or empty for the script. */
  readonly file: string;
  readonly line: number;
  readonly source: string;
  /** It came out both ways. */
  readonly hasVaried: boolean;
  /** A `clip`, which counts as varied so long as some readings get through. */
  readonly isLimit: boolean;
  /** What the readings, or a figure made from them, are compared with; and the median of that figure. */
  readonly level: number;
  readonly usual: number;
  /** Readings have to equal the level, and need not pass it. */
  readonly isExact: boolean;
  /** The input, if it is compared as it is with a fixed number. */
  readonly input: string | null;
}

export interface Reply {
  readonly warnings: readonly { readonly message: string; readonly line: number | null }[];
  readonly imported: readonly string[];
}

export interface JobsReply extends Reply {
  readonly results: readonly (
    | { readonly columns: readonly ColumnHeader[]; readonly withheld: number }
    | { readonly error: string; readonly line: number | null; readonly isMemory: boolean }
  )[];
  /** Of every column of every result, in order. */
  readonly times: string;
  readonly values: string;
}

/** `label` is empty for a Series. `codes` has the number that stands for each text. */
export type ColumnHeader = readonly [output: string, label: string, count: number, codes: Record<string, number>];

export const ALWAYS: TimeWindow = { from: -Infinity, to: Infinity };
/** Past any stamp of pandas, and short of its blank one. */
const FARTHEST = 9e12;

export function encodeJob({ start, end, tail, keep, horizon = Infinity }: Job): object {
  const bounds = [keep.from, keep.to, horizon].map((time) => Math.min(Math.max(time, -FARTHEST), FARTHEST));
  return { start, end, keep: bounds, tail: tail && encodeRows(tail) };
}

export function encodeRows({ times, columns }: Rows): object {
  return { times: encode(times), columns: columns.map(({ values }) => encode(values)) };
}

export function rowCountOf({ start, end, tail }: Slice): number {
  return end - start + (tail?.times.length ?? 0);
}

export function decode(text: string): Float64Array {
  // A copy, because a small Buffer lies at any offset of a shared pool.
  return new Float64Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
}

/** As Stream would write them: oldest first, with no NaN or infinity, and the last of several under one stamp. */
export function asWritten(times: Float64Array, values: Float64Array): Pick<Series, 'times' | 'values'> {
  let isTidy = true;
  for (let at = 0; at < times.length && isTidy; at++) {
    isTidy = Number.isFinite(values[at]) && (at === 0 || times[at - 1]! < times[at]!);
  }
  if (isTidy) return { times, values };
  const finite = Uint32Array.from(times.keys()).filter((at) => Number.isFinite(values[at]));
  const sorted = [...finite].sort((a, b) => times[a]! - times[b]!);
  const kept = sorted.filter((at, rank) => times[at] !== times[sorted[rank + 1]!]);
  return { times: Float64Array.from(kept, (at) => times[at]!), values: Float64Array.from(kept, (at) => values[at]!) };
}

function encode(values: Float64Array): string {
  return Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString('base64');
}
