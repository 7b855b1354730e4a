import type { Channel } from './channel';
import { AlignError } from './errors';
import { listNames, quote } from './quote';

/** A tag as it looks: spaces of every kind are one kind, and what cannot be seen is gone. */
export function plainTag(text: string): string {
  return text
    .normalize()
    .replace(/\p{Cc}+|\s/gu, ' ')
    .replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, '')
    .trim();
}

/** The channel of that name; failing that, the only one that differs from it in letter case alone. */
export function findChannel<Named extends Pick<Channel, 'name'>>(
  channels: readonly Named[],
  typed: string,
): Named | undefined {
  const tag = plainTag(typed);
  const alike = channels.filter(({ name }) => name.toLowerCase() === tag.toLowerCase());
  return alike.length === 1 ? alike[0] : alike.find(({ name }) => name === tag);
}

/** An input that `tags` does not list takes the tag of its own name. A lone input takes a lone tag, whatever its name. */
export function channelFor<Named extends Pick<Channel, 'name'>>(
  input: string,
  channels: readonly Named[],
  inputs: readonly string[],
  tags: ReadonlyMap<string, string> | undefined,
): Named | undefined {
  const tag = tags?.get(input);
  const isLone = tag === undefined && inputs.length === 1 && channels.length === 1;
  return isLone ? channels[0] : findChannel(channels, tag ?? input);
}

/** A channel for each of a script's inputs, named after it. */
export function feedInputs(
  channels: readonly Channel[],
  inputs: readonly string[],
  tags: ReadonlyMap<string, string> = new Map(),
): Channel[] {
  return inputs.map((input) => {
    const tag = tags.get(input) ?? input;
    const channel = channelFor(input, channels, inputs, tags);
    if (channel) return { ...channel, name: input };
    const known = listNames(channels.map(({ name }) => name));
    const cure = `Say which one feeds ${input} in the channels setting.`;
    throw new AlignError(`The export has no readings of ${quote(tag)}. Its tags are ${known}. ${cure}`);
  });
}
