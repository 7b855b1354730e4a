// What the analysis says of a script's window. It sizes the data and words the advice, and never judges a value.
import { type Analysis, isFiniteNeed, type Need, type Needs } from '../../analysis/result';
import type { Reach } from '../result';

/** With no number to go by, the window is taken to be this many rows. */
const ROWS_IF_OPEN = 300;
const FEWEST_ROWS = 12;

export function needsOf({ outputs, needs }: Analysis, output: string): Needs {
  return outputs.find(({ name }) => name === output) ?? needs;
}

export function reachOf({ history, future }: Needs): Reach {
  return { history: durationOf(history), future: durationOf(future) };
}

export function isKnown({ history, future }: Needs): boolean {
  return isFiniteNeed(history) && isFiniteNeed(future);
}

export function decays({ history, future }: Needs): boolean {
  return history.kind === 'approximate' || future.kind === 'approximate';
}

/** The length of each step's own window, where it has one. */
export function stepWindows({ windows }: Analysis): number[] {
  return windows()
    .filter(({ reachesOutput }) => reachesOutput)
    .map(({ own }) => lengthOf(own))
    .filter((length) => length > 0);
}

/** The script's window, as the unit that generated data and run times are sized by. `step` is the rows' spacing. */
export function scaleOf(analysis: Analysis, step: number): number {
  const { needs } = analysis;
  if (isKnown(needs)) return Math.max(lengthOf(needs), FEWEST_ROWS * step);
  return Math.max(lengthOf(needs), ROWS_IF_OPEN * step, ...stepWindows(analysis));
}

/** History plus future. A side with no number counts as 0. */
export function lengthOf({ history, future }: Needs): number {
  return (durationOf(history) ?? 0) + (durationOf(future) ?? 0);
}

function durationOf(need: Need): number | undefined {
  return isFiniteNeed(need) ? need.duration : undefined;
}
