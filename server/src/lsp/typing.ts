// Which statement is half typed. Nothing is said against it, and no offset is given, until it is whole.
import type { CheckedTask } from '../check/check-script';
import type { Finding } from '../rules/rule';
import { statementAt } from '../task/directives';
import { contains, type Span } from '../text/span';

/** The last edit, where it stayed within one line. */
export interface Typing {
  /** Where it ended, in the new text. */
  readonly cursor: number;
  /** It was a single key, and the user has not paused since. */
  readonly isUnderWay: boolean;
}

export interface Unfinished {
  readonly statement: Span;
  /** Those that only say that it is unfinished. */
  readonly findings: readonly Finding[];
}

const RULES_OF_UNFINISHED_CODE = new Set(['syntax-error', 'unknown-window', 'invalid-frequency']);
/** A bracket or a quote comes with its closing one. */
const KEYSTROKE_LENGTH = 2;
const HALF_NAME = /(?:[A-Za-z_]\d*|[)\]])\.\w*$/;
const LONGEST_NAME = 100;

/** Read from the two texts, as editors differ in how they send an edit. */
export function typingBetween(before: string, after: string): Typing | undefined {
  const shorter = Math.min(before.length, after.length);
  let [start, kept] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (kept < shorter - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  const changed = before.slice(start, before.length - kept) + after.slice(start, after.length - kept);
  if (/[\r\n]/.test(changed)) return undefined;
  return { cursor: after.length - kept, isUnderWay: changed.length <= KEYSTROKE_LENGTH };
}

/**
 * `x1.rolling(12).me` is unfinished however long the user thinks. `x1.rol` may be a column and `smooth(x1)` may be
 * whole, so those wait only for a pause.
 */
export function unfinishedIn({ script, text, findings }: CheckedTask, typing: Typing): Unfinished | undefined {
  const { cursor, isUnderWay } = typing;
  const statement = statementAt(script, cursor - 1);
  if (!statement || !contains(statement, { start: cursor, end: cursor })) return undefined;
  const own = findings.filter(({ rule, span }) => RULES_OF_UNFINISHED_CODE.has(rule) && contains(statement, span));
  const isInName = HALF_NAME.test(text.slice(Math.max(0, cursor - LONGEST_NAME), cursor));
  const endsInHalfName = isInName && cursor === statement.end && own.length > 0;
  return endsInHalfName || (isUnderWay && (isInName || own.length > 0)) ? { statement, findings: own } : undefined;
}
