import { isBytes, literalOf, specificationOf } from '../../../syntax/fields';
import { ParseNodeType, type FormatStringNode, type StringListNode } from '../../../syntax/tree';
import { constant } from '../../domain/plain';
import type { Context } from '../../machine/context';
import type { Scope } from '../../machine/scope';
import type { Value } from '../../machine/values';
import { SETTING } from '../../operations/trouble/unknown';
import { joinPieces, type Piece } from '../builtins/strings';
import { evaluate } from './expressions';

export function evaluateStrings(context: Context, scope: Scope, node: StringListNode): Value {
  const [only] = node.d.strings;
  if (only?.nodeType === ParseNodeType.String && isBytes(only)) return SETTING;
  if (only?.nodeType === ParseNodeType.String && node.d.strings.length === 1) return constant(only.d.value);
  const pieces = node.d.strings.flatMap((part) =>
    part.nodeType === ParseNodeType.String ? part.d.value : piecesOf(context, scope, part),
  );
  return joinPieces(context, context.siteOf(node), pieces);
}

function piecesOf(context: Context, scope: Scope, { d }: FormatStringNode): Piece[] {
  const literals = d.middleTokens.map((token) => ({ start: token.start, piece: literalOf(token) }));
  const fields = d.fieldExprs.map((field) => {
    const value = evaluate(context, scope, field);
    return {
      start: field.start,
      piece: { value, spec: specificationOf(context.places.fileOf(field), field) ?? 'unreadable' },
    };
  });
  // A field inside a specification, as in `{x:.{n}f}`.
  const inner = d.formatExprs.map((field) => ({
    start: field.start,
    piece: { value: evaluate(context, scope, field), spec: 'unreadable' },
  }));
  return [...literals, ...fields, ...inner].toSorted((a, b) => a.start - b.start).map(({ piece }) => piece);
}
