// Measures a script's reach: cut the rows short, and see how far from the cut a value changes.
import type { SideName } from '../../analysis/result';
import type { Simulation, ReportProgress } from '../simulation';
import { type Pair, pairsIn } from '../judge/pairs';
import { ALWAYS } from '../python/protocol';
import { goldenFraction } from '../data/random';

const CUTS = 16;
/** Cuts fall between these parts of the data, counted from the side that is cut. */
const CUT_BAND = { from: 0.1, to: 0.35 };
/** A change beyond this part of the data has not been seen to end. */
const FAR_END = 0.8;

/** A cut lies between the row of that index and the one before. */
interface Probe {
  readonly cut: number;
  readonly reach: number;
  /** The stamp farthest from the cut whose value changed. */
  readonly stamp: number;
}

/** The longest reach that the data is sure to show in full. */
export function measurableReach({ feed: { all } }: Simulation): number {
  return Math.floor((all.times.at(-1)! - all.times[0]!) * (FAR_END - CUT_BAND.to));
}

/** The least offset that covers one side, or `undefined` if changes go on as far as the data does. */
export async function measureSide(
  simulation: Simulation,
  side: SideName,
  report: ReportProgress,
): Promise<number | undefined> {
  const { times } = simulation.feed.all;
  const [first, last] = [times[0]!, times.at(-1)!];
  const fromCutSide = (stamp: number): number => (side === 'history' ? stamp - first : last - stamp) / (last - first);
  const rowAt = (part: number): number => Math.round((side === 'history' ? part : 1 - part) * times.length);
  const cuts = Array.from({ length: CUTS }, (_, index) => {
    const row = rowAt(CUT_BAND.from + (CUT_BAND.to - CUT_BAND.from) * goldenFraction(index));
    return Math.min(Math.max(row, 1), times.length - 1);
  });

  const probes: Probe[] = [];
  for (const cut of new Set(cuts)) {
    report(probes.length / CUTS / 2, side);
    const probe = await probeAt(simulation, side, cut);
    if (probe.reach > 0 && fromCutSide(probe.stamp) > FAR_END) return undefined;
    probes.push(probe);
  }
  // Bins differ in length, as months do, so the few worst are followed to their edges.
  const worst = probes.filter(({ reach }) => reach > 0).sort((a, b) => b.reach - a.reach);
  const distinct = worst.filter(({ stamp }, index) => worst.findIndex((it) => it.stamp === stamp) === index);
  let reach = 0;
  for (const [index, probe] of distinct.slice(0, 3).entries()) {
    report(0.5 + index / 6, side);
    reach = Math.max(reach, await followToEdge(simulation, side, probe));
  }
  return reach;
}

/** The reach that one cut shows. */
export async function reachAtCut(simulation: Simulation, side: SideName, cut: number): Promise<number> {
  if (cut < 1 || cut >= simulation.feed.all.times.length) return 0;
  const probe = await probeAt(simulation, side, cut);
  return probe.reach > 0 ? followToEdge(simulation, side, probe) : 0;
}

/** Moves the cut away from the probe's stamp for as long as the value there still changes. */
async function followToEdge(simulation: Simulation, side: SideName, probe: Probe): Promise<number> {
  const outward = side === 'history' ? -1 : 1;
  const rows = simulation.feed.all.times.length;
  let { cut, reach } = probe;
  let isGrowing = true;
  for (let stride = 1; stride >= 1; stride *= isGrowing ? 2 : 0.5) {
    const next = cut + outward * stride;
    const found = next >= 1 && next < rows ? await probeAt(simulation, side, next) : undefined;
    reach = Math.max(reach, found?.reach ?? 0);
    if (found && found.reach > 0 && outward * (found.stamp - probe.stamp) <= 0) cut = next;
    else isGrowing = false;
  }
  return reach;
}

async function probeAt({ feed, timetable, runner, judge }: Simulation, side: SideName, cut: number): Promise<Probe> {
  const { times } = feed.all;
  const [before, after] = [times[cut - 1]!, times[cut]!];
  const read = side === 'history' ? { from: after, to: Infinity } : { from: -Infinity, to: after };
  const { series } = await runner.run(feed.all, { ...feed.final(read), keep: ALWAYS });

  // The first rows of the data are history, and what the script makes of them is never written.
  const floor = Math.min(timetable.from, times[Math.floor(CUT_BAND.from * times.length)]!);
  const written = side === 'history' ? { from: before, to: Infinity } : { from: floor, to: after };
  const reachTo = ({ stamp }: Pair): number => (side === 'history' ? stamp - before : after - stamp);
  let farthest: Pair | undefined;
  for (const pair of pairsIn(written, series, judge.truth)) {
    if (farthest && reachTo(pair) <= reachTo(farthest)) continue;
    if (!judge.isSettled(pair.name, pair.written, pair.truth)) farthest = pair;
  }
  return { cut, reach: farthest ? reachTo(farthest) : 0, stamp: farthest?.stamp ?? after };
}
