import { findBlocks } from '../../task/block';
import { TABLE_PATH } from '../../task/table';
import { lineEndOf } from '../../text/lines';
import type { Cursor, Suggestion, Suggestions } from './suggestion';

/** After `# /`, in a file that has no block. */
export function suggestBlock(text: string, { before, after }: Cursor): Suggestions | undefined {
  if (!/^#\s*\/+$/.test(before) || after.trim() !== '' || findBlocks(text).length > 0) return undefined;
  const lines = (middle: string[]): string =>
    ['# /// script', `# [${TABLE_PATH.join('.')}]`, ...middle, '# ///'].join(lineEndOf(text));
  const block: Suggestion = { kind: 'block', label: 'Task settings', text: lines([]), snippet: lines(['# $0']) };
  return { replaces: { before: before.length, after: 0 }, items: [block] };
}
