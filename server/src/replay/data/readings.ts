// The values of generated channels.
import type { Channel } from '../../align/channel';
import type { Random } from './random';

/** A level that one input's readings have to cross or, if it is exact, to rest on. */
export interface Threshold {
  readonly input: string;
  readonly level: number;
  readonly isExact: boolean;
}

/** A stretch of readings between two thresholds, or past the outermost. */
export interface Band {
  readonly low: number;
  readonly high: number;
}

const USUAL: Band = { low: 20, high: 80 };
/** The usual readings cross any level in here often. */
const WELL_CROSSED: Band = { low: 35, high: 65 };
/** Of the time, for all the exact levels of one input together. */
const RESTING_SHARE = 0.25;

/** Swings from a few rows to a few windows long, noise and spikes, all within 20 to 80: safe to divide by. */
export function swingingReadings(count: number, rowsPerWindow: number, random: Random): Float64Array {
  const swings = [2, 9, Math.max(30, rowsPerWindow / 2)].map((rows) => ({
    rows: rows * (1 + random()),
    phase: 2 * Math.PI * random(),
  }));
  return Float64Array.from({ length: count }, (_, row) => {
    let value = 50 + 8 * (random() + random() - 1);
    for (const { rows, phase } of swings) value += 9 * Math.sin(row / rows + phase);
    if (random() < 0.03) value += random() < 0.5 ? 20 : -20;
    const withinRange = Math.min(Math.max(value, 20 + random()), 80 - random());
    return Math.round(withinRange * 1000) / 1000;
  });
}

/** Stretches the usual readings so that they spend as long in each band as in any other. Their ups and downs stay. */
export function crossing(channels: readonly Channel[], thresholds: readonly Threshold[]): Channel[] {
  return channels.map((channel) => {
    const rests = levelsOf(thresholds, channel.name, true);
    const levels = levelsOf(thresholds, channel.name, false);
    const isUsual = levels.every((level) => WELL_CROSSED.low <= level && level <= WELL_CROSSED.high);
    if (isUsual && rests.length === 0) return channel;
    const bands = bandsOf(thresholds, channel.name);
    const resting = rests.length > 0 ? RESTING_SHARE : 0;
    const values = channel.values.map((usual) => {
      // About the share of the usual readings that are lower.
      const rank = 1 / (1 + Math.exp((50 - usual) / 7));
      if (rank < resting) return rests[Math.floor((rank / resting) * rests.length)]!;
      const place = ((rank - resting) / (1 - resting)) * bands.length;
      return within(bands[Math.floor(place)]!, place % 1);
    });
    return { ...channel, values };
  });
}

/** Lowest first. Readings keep the sign of the outermost thresholds, so they stay safe to divide by. */
export function bandsOf(thresholds: readonly Threshold[], input: string): Band[] {
  const levels = levelsOf(thresholds, input, false);
  const [lowest, highest] = [levels[0], levels.at(-1)];
  if (lowest === undefined || highest === undefined) return [USUAL];
  const marginOf = (level: number): number => 0.5 * Math.abs(level) || Math.max(highest - lowest, USUAL.low);
  const edges = [lowest - marginOf(lowest), ...levels, highest + marginOf(highest)];
  return edges.slice(1).map((high, at) => ({ low: edges[at]!, high }));
}

/** To seven digits, as an instrument might give it. */
export function within({ low, high }: Band, share: number): number {
  return Number((low + (high - low) * share).toPrecision(7));
}

function levelsOf(thresholds: readonly Threshold[], input: string, isExact: boolean): number[] {
  const own = thresholds.filter((it) => it.input === input && it.isExact === isExact);
  return [...new Set(own.map(({ level }) => level))].sort((a, b) => a - b);
}
