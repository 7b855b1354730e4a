// Which rows a comment's figures were measured on.
import { formatDuration } from '../time/duration';
import { type TaskSettings, usesFunctions } from './settings';

/**
 * The settings that decide the rows of these inputs: `merge-union`, or `interval 1min, x1 discrete`. With no mode, a replay
 * makes those of Merge Union. Scripts store these words, so they must not change.
 */
export function rowsInWords(
  { mode = 'merge-union', interval, keys, functions }: TaskSettings,
  inputs: readonly string[],
): string {
  const details =
    mode === 'interval' && interval ? [formatDuration(interval)] : mode === 'keys' ? (keys ?? []).toSorted() : [];
  const discrete = usesFunctions(mode) ? inputs.filter((name) => functions?.get(name) === 'discrete').toSorted() : [];
  return [[mode, ...details].join(' '), ...discrete.map((name) => `${name} discrete`)].join(', ');
}

export function areSameRows(a: string, b: string): boolean {
  const plain = (words: string): string => words.toLowerCase().replaceAll(/\s+/g, '');
  return plain(a) === plain(b);
}
