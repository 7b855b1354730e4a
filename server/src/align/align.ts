import type { ChannelFunction, Mode } from '../task/settings';
import { type Channel, eventsAround, extentOf, type TimeWindow } from './channel';
import { AlignError } from './errors';
import { checkRowCount } from './limits';
import { placeChannel } from './modes/place-channel';
import { Origin, type Rows } from './rows';
import { takeSnapshots } from './modes/snapshot';
import { everyEventTime, gridTimes, allAdvancedTimes } from './modes/row-times';

/** The names match `TaskSettings`, so `{ ...settings, mode, from, to }` will do. */
export interface AlignOptions extends TimeWindow {
  readonly mode: Mode;
  /** Interval: the grid's spacing. */
  readonly interval?: number;
  /** Keys: the channels whose events make rows. */
  readonly keys?: readonly string[];
  /** Interval and Keys: a channel that is not listed is Interpolated. */
  readonly functions?: ReadonlyMap<string, ChannelFunction>;
  /** Snapshot: runs fall at from + schedule, from + 2 × schedule and so on, up to and including `to`. */
  readonly schedule?: number;
  /** Events stamped at or after this are not seen, even by interpolation. Default `to`; Infinity gives final values. */
  readonly horizon?: number;
  /** Events that arrive after this are not seen. By default all have arrived. */
  readonly now?: number;
  /**
   * Merge Align's memory: the stamp of a row from an earlier run, before `from`. The chain of rows goes on from
   * there. Without it, only events inside the window count as new.
   */
  readonly lastRow?: number;
  /** Snapshot's memory: `lastWritten` of the run before. */
  readonly lastWritten?: ReadonlyMap<string, number>;
}

export interface Alignment extends Rows {
  /** Snapshot only: for each channel, the stamp of the newest event written so far. */
  readonly lastWritten?: ReadonlyMap<string, number>;
}

/**
 * The rows that Stream makes of the channels in a window; earlier events prime it.
 * The cost follows the events in the window, not the length of the channels.
 */
export function align(allChannels: readonly Channel[], options: AlignOptions): Alignment {
  const { mode, from, to, horizon = to, now = Infinity } = options;
  if (!Number.isFinite(from) || !Number.isFinite(to)) throw new AlignError('The window needs a start and an end.');
  if (allChannels.length === 0) throw new AlignError('There is no channel to align.');

  const newFrom = mode === 'merge-align' && options.lastRow !== undefined ? options.lastRow + 1 : from;
  const channels = allChannels.map((channel) => eventsAround(channel, { from: newFrom, to }, horizon, now));
  // No row appears until every channel has a value.
  const warm = { from: Math.max(from, ...channels.map(({ times }) => times[0] ?? Infinity)), to };

  switch (mode) {
    case 'merge-union':
      return placeAll(channels, everyEventTime(channels, warm), () => 'discrete');
    case 'merge-align': {
      const rows = placeAll(channels, allAdvancedTimes(channels, warm, newFrom), () => 'discrete');
      for (const { origins } of rows.columns) origins.fill(Origin.fresh);
      return rows;
    }
    case 'interval': {
      const interval = positive(options.interval, 'Interval mode needs an interval.');
      return placeAll(channels, gridTimes(interval, warm, channels.length), functionsOf(options));
    }
    case 'keys':
      return placeAll(channels, everyEventTime(keyChannels(channels, options.keys), warm), functionsOf(options));
    case 'snapshot': {
      const schedule = positive(options.schedule, 'Snapshot mode needs a schedule.');
      return takeSnapshots(channels, { from, to }, schedule, options.lastWritten);
    }
  }
}

/** The window to use where the user gives no start, or no end: it takes in every event. */
export function defaultWindow(
  channels: readonly Channel[],
  options: Pick<Partial<AlignOptions>, 'mode' | 'schedule' | 'from' | 'to'>,
): TimeWindow {
  const extent = extentOf(channels);
  if (!extent) throw new AlignError('There is no event to align.');
  const { mode, schedule, from = extent.from } = options;
  if (options.to !== undefined) return { from, to: options.to };
  // The last run comes after the last event, so that it is seen.
  if (mode === 'snapshot' && schedule) return { from, to: from + Math.ceil((extent.to - from) / schedule) * schedule };
  return { from, to: extent.to };
}

function placeAll(
  channels: readonly Channel[],
  times: Float64Array,
  functionOf: (name: string) => ChannelFunction,
): Rows {
  checkRowCount(times.length, channels.length, 'Choose a shorter window or fewer channels.');
  return { times, columns: channels.map((channel) => placeChannel(channel, times, functionOf(channel.name))) };
}

function functionsOf({ functions }: AlignOptions): (name: string) => ChannelFunction {
  return (name) => functions?.get(name) ?? 'interpolated';
}

function keyChannels(channels: readonly Channel[], keys: readonly string[] = []): Channel[] {
  if (keys.length === 0)
    throw new AlignError('Keys mode needs at least one key channel: there is nothing to align to.');
  return keys.map((key) => {
    const channel = channels.find(({ name }) => name === key);
    if (!channel) throw new AlignError(`The key ${JSON.stringify(key)} is not one of the channels.`);
    return channel;
  });
}

function positive(duration: number | undefined, complaint: string): number {
  if (duration === undefined || !(duration > 0)) throw new AlignError(complaint);
  if (!Number.isInteger(duration)) throw new AlignError(`${complaint} It must be a whole number of milliseconds.`);
  return duration;
}
