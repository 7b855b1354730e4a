import { contains, type Span } from '../text/span';
import { nodesIn, remembered } from './names';
import type { ParsedScript } from './parse';
import { type ParseNode, ParseNodeType, spanOf } from './tree';

/** The outermost `for` or `while` statement that holds a span. */
export function loopAround({ module }: ParsedScript, span: Span): Span | undefined {
  return outerLoopsIn(module).find((loop) => contains(loop, span));
}

const outerLoopsIn = remembered((root) => [...nodesIn(root, mayHoldLoop)].filter(isLoop).map(spanOf));

function mayHoldLoop(node: ParseNode): boolean {
  return !isLoop(node) && node.nodeType !== ParseNodeType.StatementList;
}

function isLoop({ nodeType }: ParseNode): boolean {
  return nodeType === ParseNodeType.For || nodeType === ParseNodeType.While;
}
