// The one door to Pyright's node types: nothing outside this folder imports the parser's package.
import * as nodes from '@zzzen/pyright-internal/dist/parser/parseNodes';
import * as tokens from '@zzzen/pyright-internal/dist/parser/tokenizerTypes';
import type { Span } from '../text/span';

export type * from '@zzzen/pyright-internal/dist/parser/parseNodes';

// The package is CommonJS, so each use of a name that is merely exported again would call a getter.
export import ArgCategory = nodes.ArgCategory;
export import ParamCategory = nodes.ParamCategory;
export import ParseNodeType = nodes.ParseNodeType;
export import KeywordType = tokens.KeywordType;
export import OperatorType = tokens.OperatorType;
export import StringTokenFlags = tokens.StringTokenFlags;

export function spanOf(node: Pick<nodes.ParseNode, 'start' | 'length'>): Span {
  return { start: node.start, end: node.start + node.length };
}
