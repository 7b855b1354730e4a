import { formatDuration } from '../../time/duration';
import { MINUTE, SECOND } from '../../time/units';
import type { ReplayProgress } from '../request';

/** `Current offsets: run 1,200 of 35,040, about 15s left` */
export function describeProgress({ message, remaining = 0 }: ReplayProgress): string {
  const unit = remaining > 2 * MINUTE ? MINUTE : 5 * SECOND;
  return remaining < SECOND ? message : `${message}, about ${formatDuration(Math.ceil(remaining / unit) * unit)} left`;
}
