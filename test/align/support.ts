import { readFileSync } from 'node:fs';
import type { Channel } from '../../server/src/align/channel';
import { readExport, type ReadOptions } from '../../server/src/align/export/read-export';

export const sample = (name: string) => readFileSync(new URL(`samples/${name}`, import.meta.url), 'utf8');

/** `channel('x1', { 0: 5, 10: 7 })` has 5 at time 0 and 7 at time 10. */
export function channel(name: string, events: Record<number, number>, arrivals?: number[]): Channel {
  return {
    name,
    times: Float64Array.from(Object.keys(events), Number),
    values: Float64Array.from(Object.values(events)),
    arrivals: arrivals && Float64Array.from(arrivals),
  };
}

export const read = (file: string | Uint8Array, options?: ReadOptions) =>
  readExport(typeof file === 'string' ? Buffer.from(file) : file, options);

/** Every event of a file as "tag stamp value". */
export async function eventsOf(file: string | Uint8Array, options?: ReadOptions) {
  const { channels } = await read(file, options);
  return channels.flatMap(({ name, times, values }) =>
    Array.from(times, (time, at) => `${name} ${new Date(time).toISOString().replace('.000', '')} ${values[at]}`),
  );
}
