import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect } from 'vitest';
import { pythonWithPandas } from '../support/toolchain';

export const VERSIONS = [1.5, 2.1, 2, 3] as const;
export type Version = (typeof VERSIONS)[number];

export function releaseOf(version: Version) {
  return version === 2 ? '2.2' : String(version);
}

export interface Data {
  /** Minutes between rows. */
  step?: number;
  /** On each side of the clock change. */
  days?: number;
  /** Rows are missing, and there are outages. */
  isIrregular?: boolean;
  /** Reading starts this many rows later. */
  skip?: number;
}

export type Row = [stamp: number, cells: unknown[]];
export type Outputs = Record<string, Row[]>;

/** Scripts are gathered while tests are listed, and all run in one process when the first result is asked for. */
export class Batch {
  private readonly jobs = new Map<string, number>();
  private results: { outputs?: Outputs; raised?: string }[][] | string | undefined;

  constructor(private readonly version: Version) {}

  add(script: string, data: Data = {}) {
    const job = JSON.stringify({ script, step: 30, days: 4, isIrregular: false, skip: 0, ...data });
    const at = this.jobs.get(job) ?? this.jobs.size;
    this.jobs.set(job, at);
    const seasons = () => {
      // A failure is kept too, or each test would start Python again.
      this.results ??= this.runAll();
      if (typeof this.results === 'string') throw new Error(this.results);
      return this.results[at];
    };
    return {
      /** In spring and in autumn. */
      errors: () => seasons().map(({ raised }) => raised),
      /** Each output under `spring y1` and `autumn y1`. */
      outputs: (): Outputs =>
        Object.fromEntries(
          seasons().flatMap(({ outputs, raised }, season) => {
            expect(raised, script).toBeUndefined();
            return Object.entries(outputs).map(([name, rows]) => [`${['spring', 'autumn'][season]} ${name}`, rows]);
          }),
        ),
    };
  }

  private runAll() {
    const driver = join(import.meta.dirname, 'run_scripts.py');
    const input = `[${[...this.jobs.keys()].join()}]`;
    const { status, stdout, stderr } = spawnSync(pythonWithPandas(this.version), [driver], {
      input,
      encoding: 'utf8',
      maxBuffer: 1 << 29,
    });
    return status === 0 ? JSON.parse(stdout) : stderr || 'Python did not finish.';
  }
}

/** Stream does not write a blank. */
export function written(outputs: Outputs): Outputs {
  return mapOutputs(outputs, (rows) => rows.filter(([, cells]) => cells.some((cell) => cell !== null)));
}

export function mapOutputs(outputs: Outputs, change: (rows: Row[]) => Row[]): Outputs {
  return Object.fromEntries(Object.entries(outputs).map(([name, rows]) => [name, change(rows)]));
}

export function isSameRow([stamp, cells]: Row, other: Row | undefined) {
  const isClose = (cell, at) =>
    cell === other[1][at] ||
    (cell !== null && other[1][at] !== null && Math.abs(cell - other[1][at]) <= 1e-6 * (1 + Math.abs(cell)));
  return stamp === other?.[0] && cells.length === other[1].length && cells.every(isClose);
}

/** The first difference, which is quicker to find and to read than all of them. */
export function difference(actual: Outputs, expected: Outputs): string | undefined {
  for (const name of new Set([...Object.keys(actual), ...Object.keys(expected)])) {
    const [rows = [], others = []] = [actual[name], expected[name]];
    const at = rows.findIndex((row, index) => !isSameRow(row, others[index]));
    if (at >= 0) return `${name} has ${show(rows[at])} for ${show(others[at])}`;
    if (rows.length !== others.length) return `${name} has ${rows.length} rows for ${others.length}`;
  }
  return undefined;
}

export function expectSame(actual: Outputs, expected: Outputs) {
  expect(Object.values(expected).flat().length).toBeGreaterThan(0);
  expect(difference(actual, expected)).toBeUndefined();
}

function show(row: Row | undefined) {
  return row ? `${new Date(row[0]).toISOString()} ${JSON.stringify(row[1])}` : 'no row';
}
