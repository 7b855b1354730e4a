import { lineAt, startOfNextLine } from '../text/lines';
import type { Span } from '../text/span';

export interface BrokenPart {
  /** The line to blame, without its indentation. */
  readonly line: Span;
  /** The end of what cannot be read without that line. */
  readonly end: number;
}

const HEADER = /^\[\[?[\w. "'-]+\]/;
const PAIR = /^[\w.-]+[ \t]*=/;
/** Each costs a parse. */
const MAX_SUSPECTS = 4;

/**
 * The parser finds a missing `=` or bracket only at the next token, often on a line that is right. The fault is in the
 * last statement that has only valid TOML before it.
 */
export function brokenPartAt(toml: string, index: number, isValid: (toml: string) => boolean): BrokenPart {
  const reported = lastTextUpTo(toml, lineAt(toml, Math.min(index, toml.length)).end);
  const suspects = [reported];
  for (let line = reported; suspects.length < MAX_SUSPECTS;) {
    const above = lastTextUpTo(toml, line.start);
    if (above.end >= line.end || above.start === above.end) break;
    line = above;
    if (/[\w[-]/.test(toml.charAt(line.start))) suspects.push(line);
  }
  const line = suspects.find(({ start }) => isValid(toml.slice(0, start))) ?? reported;
  return { line, end: endOfDependents(toml, line) };
}

/** A header takes its keys with it, or they would pass for those of the table above. A bracket takes its items. */
function endOfDependents(toml: string, first: Span): number {
  const text = toml.slice(first.start, first.end);
  const isHeader = text.startsWith('[');
  if (!/[[{]/.test(text)) return first.end;

  let last = first;
  while (startOfNextLine(toml, last) < toml.length) {
    const line = lineAt(toml, startOfNextLine(toml, last));
    const code = toml.slice(line.start, line.end).trimStart();
    if (HEADER.test(code) || (!isHeader && PAIR.test(code))) break;
    last = line;
  }
  return last.end;
}

function lastTextUpTo(toml: string, offset: number): Span {
  const { start, end } = lineAt(toml, toml.slice(0, offset).trimEnd().length);
  return { start: start + Math.max(0, toml.slice(start, end).search(/[^ \t]/)), end };
}
