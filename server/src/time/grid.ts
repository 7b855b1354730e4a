/** The instants `phase + k × step`, counted from the epoch. */
export interface Grid {
  readonly step: number;
  readonly phase: number;
}

export function gridOf(step: number, phase: number): Grid {
  return { step, phase: modulo(phase, step) };
}

/** The coarsest grid that holds both. */
export function commonGrid(a: Grid | undefined, b: Grid | undefined): Grid | undefined {
  return a && b && gridOf(greatestDivisor(greatestDivisor(a.step, b.step), Math.abs(a.phase - b.phase)), a.phase);
}

export function holdsGrid(fine: Grid | undefined, coarse: Grid | undefined): boolean {
  if (fine === undefined || coarse === undefined) return false;
  return coarse.step % fine.step === 0 && modulo(coarse.phase - fine.phase, fine.step) === 0;
}

/** The time between the instants that lie on both, or Infinity if there are none. */
export function meetingStep(a: Grid, b: Grid): number {
  const divisor = greatestDivisor(a.step, b.step);
  return modulo(a.phase - b.phase, divisor) === 0 ? (a.step / divisor) * b.step : Infinity;
}

export function greatestDivisor(a: number, b: number): number {
  return b > 0 ? greatestDivisor(b, a % b) : a;
}

/** Python's `%`: the result takes the divisor's sign. */
export function modulo(value: number, divisor: number): number {
  return value - Math.floor(value / divisor) * divisor;
}
