import { extent } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import type { Scale } from './time-axis';

/** A flat series is drawn across the middle. */
export function valueScale(values: readonly number[], top: number, bottom: number): Scale {
  const [low = 0, high = 0] = extent(values);
  return scaleLinear([low, high], [bottom, top]);
}
