import type { TaskSettings } from '../task/settings';
import type { Advice } from './advise';
import { type Status, STATUSES } from './status';

export interface Rank {
  readonly status: Status;
  /** How far the recorded offsets fall short, or else how much needless lag they bring. */
  readonly shortfall: number;
}

export function worstFirst(a: Rank, b: Rank): number {
  return STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || b.shortfall - a.shortfall;
}

export function shortfallOf(
  status: Status,
  settings: TaskSettings,
  { recommended, lag }: Pick<Advice, 'recommended' | 'lag'>,
): number {
  const lagToAdd = (lag.recommended ?? lag.recorded) - lag.recorded;
  if (status === 'needless-lag') return -lagToAdd;
  const short = (field: keyof typeof recommended): number => (recommended[field] ?? 0) - (settings[field] ?? 0);
  return Math.max(0, short('startOffset'), short('holdBack'), lagToAdd);
}
