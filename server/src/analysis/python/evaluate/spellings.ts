// Scripts split rows by writing one expression twice, as in `s.diff() > 0` and `s.diff() <= 0`.
import { freeNamesIn } from '../../../syntax/names';
import { ParseNodeType, spanOf, type ExpressionNode } from '../../../syntax/tree';
import type { Context } from '../../machine/context';
import type { Scope } from '../../machine/scope';
import type { Value } from '../../machine/values';

/** Gives the column a key that it shares with any other made by the same text from the same values. */
export function noteSpelling(context: Context, scope: Scope, node: ExpressionNode, value: Value): void {
  const { spellings } = context;
  if (spellings === undefined || value.kind !== 'table' || node.nodeType === ParseNodeType.Name) return;
  const [column, another] = value.cell.value.columns;
  if (column === undefined || another || spellings.has(column.signal)) return;
  const span = spanOf(node);
  context.spend(node.length >> 4);
  const serials = scope
    .valuesOf(freeNamesIn(node))
    .map((named) => context.serialOf('cell' in named ? named.cell.value : named));
  spellings.set(column.signal, `${context.text.slice(span.start, span.end)} ${serials.join(' ')}`);
}
