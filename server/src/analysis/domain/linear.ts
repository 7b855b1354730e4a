// Sums in which what differs from run to run may cancel, as it does in a running total less its own shift.
import { unionOf, type Reach } from './reach';
import { combine, Signal, type Facts } from './signal';

/**
 * The signal is `local` plus a multiple of each origin. An origin is a number that is the same on every row of a run but
 * differs between runs, such as the first stamp read or the total before it. Where the multiples cancel, `local` is all.
 */
export interface Linear {
  readonly local: Reach;
  readonly origins: ReadonlyMap<Origin, number>;
}

export interface Origin {
  readonly isRunningTotal: boolean;
  /** The mask that it is a total of, or the column that it is one value of. */
  readonly of?: Signal | undefined;
}

/** The reach of anything that adding a constant to the signal would not change. */
export function reachOfDifferences(signal: Signal): Reach {
  return signal.linear?.local ?? signal.reach;
}

const MAX_ORIGINS = 8;

export function asOrigin({ reach, gaps, meaning, range }: Signal, local: Reach, origin: Origin): Signal {
  return Signal.of({ reach, gaps, meaning, range, linear: { local, origins: new Map([[origin, 1]]) } });
}

/** The sum of each signal times its factor. */
export function weightedSum(signals: readonly Signal[], factors: readonly number[], facts?: Partial<Facts>): Signal {
  if (!signals.some(({ linear }) => linear)) return combine(signals, facts);

  const origins = new Map<Origin, number>();
  for (const [at, { linear }] of signals.entries()) {
    for (const [origin, multiple] of linear?.origins ?? []) {
      const before = origins.get(origin) ?? 0;
      const after = before + (factors[at] ?? 1) * multiple;
      if (Math.abs(after) <= 1e-12 * Math.abs(before)) origins.delete(origin);
      else origins.set(origin, after);
    }
  }
  const local = unionOf(signals.map(reachOfDifferences));
  if (origins.size === 0) {
    const isRounded = signals.some(({ linear }) => [...(linear?.origins.keys() ?? [])].some(isTotalOfReadings));
    const range = isRounded && facts?.range ? { ...facts.range, isRounded } : facts?.range;
    return combine(signals, { ...facts, range, reach: local });
  }
  return combine(signals, origins.size > MAX_ORIGINS ? facts : { ...facts, linear: { local, origins } });
}

function isTotalOfReadings({ isRunningTotal, of }: Origin): boolean {
  return isRunningTotal && of === undefined;
}

/** The signal under a window whose weights add up to one, which leaves its origins as they are. */
export function mapReach(signal: Signal, change: (reach: Reach) => Reach, facts?: Partial<Facts>): Signal {
  const linear = signal.linear && { origins: signal.linear.origins, local: change(signal.linear.local) };
  return Signal.of({ reach: change(signal.reach), gaps: signal.gaps, linear, ...facts });
}
