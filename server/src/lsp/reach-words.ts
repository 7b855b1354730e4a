import { isFiniteNeed, SIDES, type Need, type Needs, type SideName } from '../analysis/result';
import { formatDuration } from '../time/duration';

/** `23h history, 1h future` */
export function reachInWords(needs: Needs): string {
  const sides = SIDES.filter((side) => reaches(needs[side]));
  if (sides.length === 0) return 'no reach';
  const { history, future } = needs;
  if (!isFiniteNeed(history) && history.kind === future.kind) return `${history.kind} reach`;
  return sides.map((side) => sideInWords(needs[side], side)).join(', ');
}

export function reaches(need: Need): boolean {
  return !isFiniteNeed(need) || need.duration > 0;
}

function sideInWords(need: Need, side: SideName): string {
  if (!isFiniteNeed(need)) return `${need.kind} ${side}`;
  return `${need.kind === 'approximate' ? '≈' : ''}${formatDuration(need.duration)} ${side}`;
}
