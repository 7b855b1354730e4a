import { join } from 'node:path';
import { callPython } from '../support/python';

/** A script, and the reach to try it with. */
export interface RoughTrial {
  readonly text: string;
  readonly history: number;
  readonly future: number;
  readonly isApproximate: boolean;
  readonly interval?: number;
  readonly maxGap?: number;
  readonly seed: number;
}

export type Trouble = 'healthy' | 'stuck' | 'zero' | 'negative' | 'outage' | 'burst';

/** For each, the troubles in which it writes a wrong value, or `null` if it does not run or needs too many rows. */
export function breakingTroubles(trials: readonly RoughTrial[]): Promise<(Trouble[] | null)[]> {
  return callPython(3, join(import.meta.dirname, 'rough_data.py'), 'breaking_troubles', trials);
}
