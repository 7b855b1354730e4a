// Tells the causes of wrong values apart by taking them away one at a time: upstream faults, lateness, holding,
// pandas' running sums, then the cut on each side of the window.
import type { TimeWindow } from '../../align/channel';
import { evenSample } from '../data/random';
import type { Slice } from '../python/protocol';
import type { RunOptions } from '../python/script-runner';
import { CAUSE_BITS, type ComparedSeries, type ValueAddress, Verdict } from '../result';
import type { MadeRun } from '../runs/trial';
import type { Simulation } from '../simulation';
import { valueAt } from './pairs';

interface Fault {
  readonly series: ComparedSeries;
  readonly index: number;
  readonly name: string;
  readonly stamp: number;
  /** The true value; with fresh sums, once those are in use. */
  wanted: number;
  /** What the run gives, with the causes so far taken away. */
  value: number;
}

/** A run, and those of its faults that are not yet explained. */
interface Case {
  readonly run: MadeRun;
  faults: Fault[];
}

type Side = 'history' | 'future';
const SIDES = ['history', 'future'] as const;
/** Each round traces a sample of the runs that the rounds before do not explain. */
const ROUNDS = 3;

/** Fills in `causes` for every wrong or missing value. */
export async function traceCauses(
  simulation: Simulation,
  runs: readonly MadeRun[],
  all: readonly ComparedSeries[],
  { worst, runsToTrace }: { readonly worst: ValueAddress; readonly runsToTrace: number },
): Promise<void> {
  const { feed, judge } = simulation;
  let cases = casesIn(runs, all);
  for (const fault of simulation.mendedTruth ? cases.flatMap(({ faults }) => faults) : []) {
    const mended = fault.wanted;
    fault.wanted = valueAt(judge.truth, fault);
    const hasMoved = !judge.isSame(fault.name, fault.wanted, mended);
    if (hasMoved || isCured(simulation, fault)) blame(fault, CAUSE_BITS.upstream);
  }
  cases = keep(cases, (fault) => !isCured(simulation, fault));
  for (const fault of cases.flatMap(({ faults }) => faults)) {
    if (!judge.freshTruth.some(({ name }) => name === fault.name)) continue;
    if (judge.isSame(fault.name, fault.value, valueAt(judge.freshTruth, fault))) blame(fault, CAUSE_BITS.sums);
  }
  cases = keep(cases, ({ series, index }) => !(series.causes[index]! & CAUSE_BITS.sums));

  const unsettled = cases.filter(({ run }) => !run.hasFinalRows);
  if (feed.hasLateEvents) await takeAway(simulation, unsettled, 'late', (run) => feed.punctual(run));
  await takeAway(simulation, unsettled, 'held', (run) => feed.final(run.read));
  cases = keep(cases, (fault) => !isCured(simulation, fault));

  const cuts = new CutsSeen();
  const worstRun = runs[all[worst.series]!.runs[worst.index]!];
  for (let round = 0; round < ROUNDS && cases.length > 0; round++) {
    const traced = new Set([...evenSample(cases, runsToTrace), ...cases.filter(({ run }) => run === worstRun)]);
    const sample = [...traced].map(({ run, faults }) => ({ run, faults }));
    await findSides(simulation, sample);
    for (const { run, faults } of traced) for (const fault of faults) cuts.learn(run, fault);
    const untraced = cases.filter((it) => !traced.has(it));
    cases = keep(untraced, (fault, run) => !blame(fault, cuts.explain(run, fault)));
  }
  for (const fault of cases.flatMap(({ faults }) => faults)) blame(fault, cuts.causesIn(fault));
}

/** How far from each end of a run's rows the traced faults of each series lay, so that the rest need no experiment. */
class CutsSeen {
  private readonly seen = new Map<string, Record<Side, number> & { causes: number }>();

  learn(run: MadeRun, fault: Fault): void {
    const known = this.seen.get(fault.name) ?? { history: -1, future: -1, causes: 0 };
    const causes = fault.series.causes[fault.index]! & ~(CAUSE_BITS.late | CAUSE_BITS.held | CAUSE_BITS.upstream);
    for (const side of SIDES) {
      if (causes & CAUSE_BITS[side]) known[side] = Math.max(known[side], distanceToCut(run, fault, side));
    }
    this.seen.set(fault.name, { ...known, causes: known.causes | causes });
  }

  explain(run: MadeRun, fault: Fault): number {
    const known = this.seen.get(fault.name);
    const bitOf = (side: Side): number =>
      known && distanceToCut(run, fault, side) <= known[side] ? CAUSE_BITS[side] : 0;
    return bitOf('history') | bitOf('future');
  }

  causesIn({ name }: Fault): number {
    return this.seen.get(name)?.causes || CAUSE_BITS.history | CAUSE_BITS.future;
  }
}

function distanceToCut({ read }: MadeRun, { stamp }: Fault, side: Side): number {
  return side === 'history' ? stamp - read.from : read.to - stamp;
}

/** Reading further on one side at a time shows which side was cut. */
async function findSides(simulation: Simulation, sample: Case[]): Promise<void> {
  const { feed, judge, scale } = simulation;
  const options = { hasFreshSums: judge.freshTruth.length > 0 };
  let cases = sample;
  if (options.hasFreshSums) {
    for (const fault of cases.flatMap(({ faults }) => faults)) {
      if (judge.freshTruth.some(({ name }) => name === fault.name)) fault.wanted = valueAt(judge.freshTruth, fault);
    }
    await takeAway(simulation, cases, 'sums', ({ read }) => feed.final(read), options);
    cases = keep(cases, (fault) => !(isCured(simulation, fault) && blame(fault, CAUSE_BITS.sums)));
  }
  // The nearer margin nearly always tells, and keeps the cost of a run apart from the length of the data.
  for (const margin of [2 * scale, Infinity]) {
    const widened = (widen: (read: TimeWindow) => TimeWindow): Promise<Map<Fault, number>> =>
      rerun(simulation, cases, ({ read }) => feed.final(widen(read)), options);
    const earlier = await widened(({ from, to }) => ({ from: from - margin, to }));
    const later = await widened(({ from, to }) => ({ from, to: to + margin }));
    cases = keep(cases, (fault) => {
      const isSame = (a: number, b: number): boolean => judge.isSame(fault.name, a, b);
      const matters = (value: number, other: number): boolean =>
        isSame(value, fault.wanted) || (!isSame(value, fault.value) && !isSame(other, fault.wanted));
      const [withHistory, withFuture] = [earlier.get(fault)!, later.get(fault)!];
      const history = matters(withHistory, withFuture) ? CAUSE_BITS.history : 0;
      return !blame(fault, history | (matters(withFuture, withHistory) ? CAUSE_BITS.future : 0));
    });
  }
  // A value that neither side alone moves needs both, as a centred window does before it gives anything.
  for (const fault of cases.flatMap(({ faults }) => faults)) blame(fault, CAUSE_BITS.history | CAUSE_BITS.future);
}

/** Makes the runs again without one cause, and blames it for the values that then change. */
async function takeAway(
  simulation: Simulation,
  cases: readonly Case[],
  cause: 'late' | 'held' | 'sums',
  sliceOf: (run: MadeRun) => Slice,
  options?: RunOptions,
): Promise<void> {
  for (const [fault, value] of await rerun(simulation, cases, sliceOf, options)) {
    const [before, wasCured] = [fault.value, isCured(simulation, fault)];
    fault.value = value;
    // Each step may be within what is allowed while their sum is not; then the step that ends the fault has it.
    const hasHelped = isCured(simulation, fault) || !simulation.judge.isSame(fault.name, before, value);
    if (!wasCured && hasHelped) blame(fault, CAUSE_BITS[cause]);
  }
}

async function rerun(
  { feed, runner }: Simulation,
  cases: readonly Case[],
  sliceOf: (run: MadeRun) => Slice,
  options?: RunOptions,
): Promise<Map<Fault, number>> {
  const values = new Map<Fault, number>();
  const jobs = cases.map(({ run }) => ({ ...sliceOf(run), keep: run.write }));
  await runner.runEach(
    feed.all,
    jobs,
    ({ series }, index) => {
      for (const fault of cases[index]!.faults) values.set(fault, valueAt(series, fault));
    },
    options,
  );
  return values;
}

function casesIn(runs: readonly MadeRun[], all: readonly ComparedSeries[]): Case[] {
  const cases = runs.map((run): Case => ({ run, faults: [] }));
  for (const series of all) {
    const { name, times, written, truth } = series;
    series.verdicts.forEach((verdict, index) => {
      if (verdict === Verdict.right) return;
      const fault = { series, index, name, stamp: times[index]!, wanted: truth[index]!, value: written[index]! };
      cases[series.runs[index]!]!.faults.push(fault);
    });
  }
  return cases.filter(({ faults }) => faults.length > 0);
}

function keep(cases: readonly Case[], isOpen: (fault: Fault, run: MadeRun) => boolean): Case[] {
  for (const it of cases) it.faults = it.faults.filter((fault) => isOpen(fault, it.run));
  return cases.filter(({ faults }) => faults.length > 0);
}

function isCured({ judge }: Simulation, { name, value, wanted }: Fault): boolean {
  return judge.isSame(name, value, wanted);
}

/** Gives whether there was anything to blame. */
function blame({ series, index }: Fault, causes: number): boolean {
  series.causes[index]! |= causes;
  return causes !== 0;
}
