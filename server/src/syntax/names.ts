import {
  KeywordType,
  OperatorType,
  TokenType,
  type IdentifierToken,
  type KeywordToken,
  type OperatorToken,
} from '@zzzen/pyright-internal/dist/parser/tokenizerTypes';
import type { Span } from '../text/span';
import type { ParsedScript } from './parse';

/** The variables that some code mentions, and those of them that a `for` or a `lambda` in it binds. */
export function variablesIn(
  { tokens }: ParsedScript,
  { start, end }: Span,
): { mentioned: Set<string>; bound: Set<string> } {
  const [mentioned, bound] = [new Set<string>(), new Set<string>()];
  let isBinding = false;
  for (let at = Math.max(0, tokens.getItemAtPosition(start)); at + 1 < tokens.count; at++) {
    const [token, next] = [tokens.getItemAt(at), tokens.getItemAt(at + 1)];
    if (token.start >= end) break;
    if (token.type === TokenType.Keyword) {
      const { keywordType } = token as KeywordToken;
      isBinding = keywordType === KeywordType.For || keywordType === KeywordType.Lambda;
    }
    if (token.type === TokenType.Colon) isBinding = false;
    if (token.type !== TokenType.Identifier || (at > 0 && tokens.getItemAt(at - 1).type === TokenType.Dot)) continue;
    const isAssigned = next.type === TokenType.Operator && (next as OperatorToken).operatorType === OperatorType.Assign;
    if (isBinding) bound.add((token as IdentifierToken).value);
    if (!isAssigned) mentioned.add((token as IdentifierToken).value);
  }
  return { mentioned, bound };
}
