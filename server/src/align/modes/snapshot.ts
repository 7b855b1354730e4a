import type { Channel, TimeWindow } from '../channel';
import { checkRowCount } from '../limits';
import { type Column, Origin, type Rows } from '../rows';
import { unionOf } from './row-times';

/** A row for each run that finds something new. A channel whose stamp has not advanced is left blank. */
export function takeSnapshots(
  channels: readonly Channel[],
  window: TimeWindow,
  schedule: number,
  writtenBefore: ReadonlyMap<string, number> = new Map(),
): Rows & { readonly lastWritten: ReadonlyMap<string, number> } {
  const writes = channels.map((channel) => writesOf(channel, window, schedule, writtenBefore.get(channel.name)));
  const times = unionOf(writes.map(({ runs }) => runs));
  checkRowCount(times.length, channels.length, 'Choose a longer schedule or a shorter window.');

  const lastWritten = new Map(writtenBefore);
  const columns = writes.map(({ channel, runs, events }): Column => {
    const values = new Float64Array(times.length).fill(NaN);
    const origins = new Uint8Array(times.length).fill(Origin.blank);
    for (let row = 0, write = 0; write < runs.length; row++) {
      if (times[row] !== runs[write]) continue;
      values[row] = channel.values[events[write++]!]!;
      origins[row] = Origin.fresh;
    }
    if (events.length > 0) lastWritten.set(channel.name, channel.times[events.at(-1)!]!);
    return { name: channel.name, values, origins };
  });
  return { times, columns, lastWritten };
}

interface Writes {
  readonly channel: Channel;
  /** The times of the runs that write the channel, and the event that each one writes. */
  readonly runs: Float64Array;
  readonly events: Uint32Array;
}

/** Walks the events and not the runs, so that runs with nothing new cost nothing. */
function writesOf(channel: Channel, { from, to }: TimeWindow, schedule: number, written = -Infinity): Writes {
  const runs = new Float64Array(channel.times.length);
  const events = new Uint32Array(channel.times.length);
  let count = 0;
  for (let event = 0; event < channel.times.length; event++) {
    const time = channel.times[event]!;
    const run = from + Math.max(1, Math.ceil((time - from) / schedule)) * schedule;
    if (time <= written || run > to) continue;
    if (count === 0 || runs[count - 1] !== run) count++;
    runs[count - 1] = run;
    events[count - 1] = event;
  }
  return { channel, runs: runs.subarray(0, count), events: events.subarray(0, count) };
}
