import type { Span } from '../text/span';

const LINE = /([ \t\f]*)([^\r\n]*)(?:\r\n?|\n|$)/y;
const CARRIES_ON = /^(?:[)\]}]|(?:elif|else|except|finally)\b)/;

/**
 * The extent of a statement that does not parse. Its brackets cannot be trusted, so it goes by indentation.
 * If the error is in a placeholder or in `previous` again, the line above is at fault: a header with no body, say.
 */
export function brokenStatementAt(source: string, offset: number, previous: Span | undefined): Span {
  const again = previous !== undefined && offset >= previous.start && offset < previous.end;
  const from = again ? Math.max(0, source.slice(0, previous.start).trimEnd().length - 1) : offset;
  LINE.lastIndex = Math.max(source.lastIndexOf('\n', from - 1), source.lastIndexOf('\r', from - 1)) + 1;
  if (from === 0) LINE.lastIndex = 0;

  let statement: { start: number; end: number; indent: number } | undefined;
  while (LINE.lastIndex < source.length) {
    const match = LINE.exec(source);
    if (match === null) break;
    const [, indent = '', code = ''] = match;
    if (code === '' || code.startsWith('#')) continue;
    const start = match.index + indent.length;
    statement ??= { start, end: start, indent: indent.length };
    const belongs = indent.length > statement.indent || (indent.length === statement.indent && CARRIES_ON.test(code));
    if (start > statement.start && !belongs) break;
    statement.end = start + code.length;
  }
  return statement === undefined ? { start: 0, end: source.length } : { start: statement.start, end: statement.end };
}

/** Puts `0` in the statement's place and keeps every offset. */
export function blankOut(source: string, { start, end }: Span): string {
  return `${source.slice(0, start)}0${source.slice(start + 1, end).replaceAll(/[^\r\n]/g, ' ')}${source.slice(end)}`;
}

const BINDERS =
  /^[ \t]*(?:(?:async )?def|class|for|import|from \S+ import)\s+([\w, ]+)|^[ \t]*([\w, ]+)(?:[.[][^=\n]*)?(?::[^=\n]+)?[-+*/|&]?=(?!=)|^[ \t]*(\w+)[.[]/gm;

/** The names that a broken statement looks set to bind or edit. */
export function namesBoundBy(statement: string): string[] {
  return [...statement.matchAll(BINDERS)].flatMap((match) => (match[1] ?? match[2] ?? match[3])?.match(/\w+/g) ?? []);
}

/** The words of a broken statement that look like variables or keywords. */
export function wordsIn(source: string, { start, end }: Span): { name: string; span: Span }[] {
  return Array.from(source.slice(start, end).matchAll(/(?<![.\w'"])[A-Za-z_]\w*/g), ({ 0: name, index }) => ({
    name,
    span: { start: start + index, end: start + index + name.length },
  }));
}
