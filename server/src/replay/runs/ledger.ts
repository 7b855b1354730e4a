import { countBefore, type TimeWindow } from '../../align/channel';
import type { ComparedSeries, Series } from '../result';

/** Written and true values side by side, before they are judged. */
export type PairedSeries = Pick<ComparedSeries, 'name' | 'output' | 'labels' | 'times' | 'written' | 'truth' | 'runs'>;

interface Account extends Record<'times' | 'written' | 'truth' | 'runs', number[]> {
  readonly output: string;
  readonly labels: Map<number, string>;
  readonly wanted: Pick<Series, 'times' | 'values'>;
}

const NO_VALUES = { times: new Float64Array(), values: new Float64Array() };

/** Collects what each run writes, beside what it should have written. */
export class Ledger {
  private readonly accounts = new Map<string, Account>();

  constructor(truth: readonly Series[]) {
    for (const series of truth) this.open(series, series);
  }

  /** Call it for the runs in order. All of `outputs` lies in `write`. */
  enter(run: number, write: TimeWindow, outputs: readonly Series[]): void {
    for (const series of outputs) this.open(series, NO_VALUES);
    const byName = new Map(outputs.map((series) => [series.name, series]));
    for (const [name, account] of this.accounts) {
      const [got, { wanted }] = [byName.get(name) ?? NO_VALUES, account];
      const end = countBefore(wanted.times, write.to);
      for (
        let inGot = 0, inWanted = countBefore(wanted.times, write.from);
        inGot < got.times.length || inWanted < end;
      ) {
        const gotAt = inGot < got.times.length ? got.times[inGot]! : Infinity;
        const wantedAt = inWanted < end ? wanted.times[inWanted]! : Infinity;
        account.times.push(Math.min(gotAt, wantedAt));
        account.written.push(gotAt <= wantedAt ? got.values[inGot++]! : NaN);
        account.truth.push(wantedAt <= gotAt ? wanted.values[inWanted++]! : NaN);
        account.runs.push(run);
      }
    }
  }

  close(): PairedSeries[] {
    return [...this.accounts].map(([name, { output, labels, times, written, truth, runs }]) => ({
      name,
      output,
      labels: labels.size > 0 ? labels : undefined,
      times: Float64Array.from(times),
      written: Float64Array.from(written),
      truth: Float64Array.from(truth),
      runs: Uint32Array.from(runs),
    }));
  }

  private open({ name, output, labels }: Series, wanted: Account['wanted']): void {
    if (!this.accounts.has(name)) {
      this.accounts.set(name, { output, wanted, labels: new Map(), times: [], written: [], truth: [], runs: [] });
    }
    for (const [code, text] of labels ?? []) this.accounts.get(name)!.labels.set(code, text);
  }
}
