import { hasNumbers } from '../../advice/advise';
import { withTrust } from '../../advice/basis';
import { unlessOf } from '../../advice/status';
import type { TaskDocument } from '../open-scripts';
import { placedConditions } from '../summary';
import { escaped } from './markdown';

const MAX_CONDITIONS = 3;

/** The trouble in which the two values do not hold, and the comments that they rest on. */
export function caveats({ document, task }: TaskDocument): string[] {
  const { conditions, basis, advice } = task;
  const placed = placedConditions({ document, task }).map(({ unless }) => ({ unless: escaped(unless) }));
  const cure = conditions.some(({ settings }) => settings?.includes('max-gap'))
    ? ' Record `max-gap` to allow for gaps.'
    : '';
  return [
    ...(hasNumbers(advice) && placed.length > 0
      ? [`These are **right unless** ${unlessOf(placed, MAX_CONDITIONS)}.${cure}`]
      : []),
    ...(basis === 'analysed' ? [] : [`Basis: **${basis}**. ${escaped(withTrust(undefined, task))}`]),
  ];
}
