import { getUnescapedString } from '@zzzen/pyright-internal/dist/parser/stringTokenUtils';
import {
  type FStringMiddleToken,
  type IdentifierToken,
  StringTokenFlags,
  TokenType,
} from '@zzzen/pyright-internal/dist/parser/tokenizerTypes';
import type { ParsedScript } from './parse';
import type { ParseNode, StringNode } from './tree';

/** The text between an f-string's fields. */
export function literalOf(token: FStringMiddleToken): string {
  return getUnescapedString({ ...token, escapedValue: token.escapedValue.replaceAll(/([{}])\1/g, '$1') }).value;
}

export function isBytes({ d }: StringNode): boolean {
  return (d.token.flags & StringTokenFlags.Bytes) !== 0;
}

/** The format specification after an f-string's field, which the tree leaves out. Absent if it is not plain text. */
export function specificationOf({ tokens }: ParsedScript, field: ParseNode): string | undefined {
  let at = tokens.getItemAtPosition(field.start + field.length - 1) + 1;
  const take = (type: TokenType): boolean => tokens.getItemAt(at).type === type && ++at > 0;
  while (take(TokenType.CloseParenthesis));
  if (take(TokenType.ExclamationMark) && (tokens.getItemAt(at++) as IdentifierToken).value !== 's') return undefined;
  const hasText = take(TokenType.Colon) && take(TokenType.FStringMiddle);
  const text = hasText ? (tokens.getItemAt(at - 1) as FStringMiddleToken).escapedValue : '';
  return take(TokenType.CloseCurlyBrace) ? text : undefined;
}
