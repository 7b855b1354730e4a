import { plainTag } from '../align/feed-inputs';
import type { TaskRecord } from '../task/read-settings';

/** What links a task to others. */
export interface Tags {
  /** From an input's name to its tag. */
  readonly reads: ReadonlyMap<string, string>;
  /** From an output's name to its tag. */
  readonly writes: ReadonlyMap<string, string>;
}

/** Nothing for a task that names no tag. A folder's defaults count only for the names that the script has in it. */
export function tagsOf(text: string, { settings, table }: TaskRecord): Tags | undefined {
  if (!settings.channels && !settings.writes) return undefined;
  let words: Set<string> | undefined;
  const isMentioned = (name: string): boolean => (words ??= new Set(text.match(/[\p{L}\d_]+/gu))).has(name);
  const used = (field: 'channels' | 'writes'): Map<string, string> =>
    new Map([...(settings[field] ?? [])].filter(([name]) => table?.settings[field]?.has(name) || isMentioned(name)));
  return { reads: used('channels'), writes: used('writes') };
}

/** Historians pay no heed to letter case. */
export function keyOfTag(tag: string): string {
  return plainTag(tag).toLowerCase();
}
