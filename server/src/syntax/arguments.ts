// Edits to the arguments of a call that leave its comments and its layout alone.
import { TokenType, type Token } from '@zzzen/pyright-internal/dist/parser/tokenizerTypes';
import { lineAt, startOfNextLine } from '../text/lines';
import type { Span, TextEdit } from '../text/span';
import type { ParsedScript } from './parse';
import { ArgCategory, spanOf, type ArgumentNode, type CallNode } from './tree';

function keywordOf(call: CallNode, name: string): ArgumentNode | undefined {
  return call.d.args.find((arg) => arg.d.name?.d.value === name);
}

/** Gives a keyword argument this value, whether or not the call has it yet. */
export function keywordSet(script: ParsedScript, call: CallNode, name: string, value: string): TextEdit[] | undefined {
  const present = keywordOf(call, name);
  if (present) return without(script, valueOf(script, call, present), value);
  // The keyword may be inside `**options`, and giving it twice would raise.
  if (call.d.args.some((arg) => arg.d.argCategory !== ArgCategory.Simple)) return undefined;

  const last = script.tokens.getItemAt(closingOf(script, call) - 1);
  const keyword = `${name}=${value}`;
  const text = last.type === TokenType.Comma ? ` ${keyword},` : call.d.args.length > 0 ? `, ${keyword}` : keyword;
  return [{ start: endOf(last), end: endOf(last), text }];
}

export function keywordDropped(script: ParsedScript, call: CallNode, name: string): TextEdit[] | undefined {
  const arg = keywordOf(call, name);
  if (arg === undefined) return undefined;
  const { text, tokens } = script;
  const before = tokens.getItemAt(tokens.getItemAtPosition(arg.start) - 1);
  const after = separatorAfter(script, call, arg);
  const hasComma = tokens.getItemAt(after).type === TokenType.Comma;
  const end = endOf(tokens.getItemAt(hasComma ? after : after - 1));
  const next = tokens.getItemAt(hasComma ? after + 1 : after);

  const [first, last] = [lineAt(text, arg.start), lineAt(text, end)];
  if (before.start >= first.start) {
    const isLastOnLine = !hasComma || next.start >= last.end;
    if (!isLastOnLine) return without(script, { start: arg.start, end: next.start }, '');
    return without(
      script,
      { start: hasComma || before.type !== TokenType.Comma ? endOf(before) : before.start, end },
      '',
    );
  }
  const rest = text.slice(end, last.end).trimStart();
  return rest === ''
    ? without(script, { start: first.start, end: startOfNextLine(text, last) }, '')
    : without(script, { start: arg.start, end: last.end - rest.length }, '');
}

/** No edit is made that would take a comment with it. */
function without({ tokens }: ParsedScript, span: Span, text: string): TextEdit[] | undefined {
  for (let at = tokens.getItemAtPosition(span.start); at <= tokens.getItemAtPosition(span.end); at++) {
    if (tokens.getItemAt(at).comments?.some(({ start }) => span.start < start && start <= span.end)) return undefined;
  }
  return [{ ...span, text }];
}

/** A node's own span may leave out the brackets round it. */
function valueOf(script: ParsedScript, call: CallNode, arg: ArgumentNode): Span {
  const { tokens } = script;
  const afterEquals = tokens.getItemAt(tokens.getItemAtPosition(arg.start) + 2);
  return { start: afterEquals.start, end: endOf(tokens.getItemAt(separatorAfter(script, call, arg) - 1)) };
}

/** The index of the comma, or of the call's closing bracket, that ends an argument. */
function separatorAfter(script: ParsedScript, call: CallNode, arg: ArgumentNode): number {
  const closing = closingOf(script, call);
  let at = script.tokens.getItemAtPosition(spanOf(arg).end - 1) + 1;
  while (at < closing && script.tokens.getItemAt(at).type !== TokenType.Comma) at++;
  return at;
}

/** The index of the call's closing bracket. */
function closingOf({ tokens }: ParsedScript, call: CallNode): number {
  let at = tokens.getItemAtPosition(spanOf(call.d.leftExpr).end - 1) + 1;
  while (at < tokens.count && tokens.getItemAt(at).type !== TokenType.OpenParenthesis) at++;
  for (let depth = 0; at < tokens.count - 1; at++) {
    const { type } = tokens.getItemAt(at);
    depth += Number(type === TokenType.OpenParenthesis) - Number(type === TokenType.CloseParenthesis);
    if (depth === 0) break;
  }
  return at;
}

function endOf(token: Token): number {
  return spanOf(token).end;
}
