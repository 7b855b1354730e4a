import { ReplayError } from './errors';
import type { ReplayOptions, ReplayRequest } from './request';
import type { Replay } from './result';

/** Rejects with a `ReplayError`, an `AlignError` or the signal's reason. Python has ended by the time it settles. */
export async function replay(_request: ReplayRequest, _options: ReplayOptions = {}): Promise<Replay> {
  throw new ReplayError('Replay is not built yet.');
}
