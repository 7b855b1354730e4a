import type { Channel } from './channel';
import { AlignError } from './errors';
import { listNames, quote } from './quote';

/** The channel of that name; failing that, the only one that differs from it in letter case alone. */
export function findChannel(channels: readonly Channel[], tag: string): Channel | undefined {
  const alike = channels.filter(({ name }) => name.toLowerCase() === tag.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find(({ name }) => name === tag);
}

/** A channel for each of a script's inputs, named after it. An input that `tags` does not list takes its own name. */
export function feedInputs(
  channels: readonly Channel[],
  inputs: readonly string[],
  tags: ReadonlyMap<string, string> = new Map(),
): Channel[] {
  return inputs.map((input) => {
    const tag = tags.get(input) ?? input;
    const channel = findChannel(channels, tag);
    if (channel) return { ...channel, name: input };
    const known = listNames(channels.map(({ name }) => name));
    const cure = `Say which one feeds ${input} in the channels setting.`;
    throw new AlignError(`The export has no readings of ${quote(tag)}. Its tags are ${known}. ${cure}`);
  });
}
