import type { ChannelFunction } from '../../task/settings';
import type { Channel } from '../channel';
import { type Column, Origin } from '../rows';

/** The powers of ten that a double holds exactly. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const SIGNIFICANT_DIGITS = 15;

/** A channel's value on each row. No row may be older than the channel's first event. */
export function placeChannel(channel: Channel, stamps: Float64Array, channelFunction: ChannelFunction): Column {
  const { name, times, values: readings } = channel;
  const values = new Float64Array(stamps.length);
  const origins = new Uint8Array(stamps.length);
  const last = times.length - 1;
  const isDiscrete = channelFunction === 'discrete';
  let event = 0;
  for (let row = 0; row < stamps.length; row++) {
    const stamp = stamps[row]!;
    while (event < last && times[event + 1]! <= stamp) event++;
    const time = times[event]!;
    if (time === stamp || isDiscrete || event === last) {
      values[row] = readings[event]!;
      origins[row] = time === stamp ? Origin.fresh : isDiscrete ? Origin.carried : Origin.held;
    } else {
      values[row] = interpolate(readings[event]!, readings[event + 1]!, (stamp - time) / (times[event + 1]! - time));
      origins[row] = Origin.sampled;
    }
  }
  return { name, values, origins };
}

/** Linear, to 15 digits of the larger end: beyond those is only binary noise, which would turn 7.9 into 7.8999…95. */
function interpolate(before: number, after: number, fraction: number): number {
  const value = before * (1 - fraction) + after * fraction;
  const wholeDigits = Math.floor(Math.log10(Math.max(Math.abs(before), Math.abs(after)))) + 1;
  const scale = POWERS_OF_TEN[SIGNIFICANT_DIGITS - wholeDigits];
  const rounded = scale === undefined ? value : Math.round(value * scale) / scale + 0;
  return Math.min(Math.max(rounded, Math.min(before, after)), Math.max(before, after));
}
