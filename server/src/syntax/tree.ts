// The one door to Pyright's node types: nothing outside this folder imports the parser's package.
import type { ParseNode } from '@zzzen/pyright-internal/dist/parser/parseNodes';
import type { Span } from '../text/span';

export type * from '@zzzen/pyright-internal/dist/parser/parseNodes';
export { ArgCategory, ParamCategory, ParseNodeType } from '@zzzen/pyright-internal/dist/parser/parseNodes';
export { KeywordType, OperatorType, StringTokenFlags } from '@zzzen/pyright-internal/dist/parser/tokenizerTypes';

export function spanOf(node: Pick<ParseNode, 'start' | 'length'>): Span {
  return { start: node.start, end: node.start + node.length };
}
