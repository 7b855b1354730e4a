// What code that is not understood may do to the objects that it is given.
import { mapSignals, wholeSignal } from '../../domain/rows';
import type { Context } from '../../machine/context';
import { partsOf, rowsOf, signalOf } from '../../machine/dependence';
import type { Changes } from '../../machine/store';
import type { Content, Value } from '../../machine/values';
import { overwrite } from '../../operations/sharing';
import { unknownResult } from '../../operations/unknown';
import type { Obstacle } from '../../result';

/** Any value of the targets may now depend on anything in them, or in the other operands. */
export function spoilTables(
  context: Context,
  obstacle: Obstacle,
  targets: readonly Value[],
  others: readonly Value[] = [],
): void {
  const result = unknownResult(context, obstacle, [...targets, ...others]);
  const unsure = rowsOf(result);
  for (const part of partsOf(...targets)) {
    if (part.kind === 'list' || part.kind === 'dict') context.store.write(part.cell, result);
    if (part.kind === 'opaque' && part.box) context.store.write(part.box, result);
    if (part.kind !== 'table' || unsure === undefined) continue;
    const rows = part.cell.value;
    const signal = wholeSignal(unsure);
    const { columns } = mapSignals(rows, () => signal);
    overwrite(context, part, {
      ...rows,
      columns:
        rows.form === 'frame'
          ? [...columns.filter(({ name }) => typeof name !== 'object'), { name: {}, signal }]
          : columns,
    });
  }
}

/** Each cell may hold what it does now, or what some code left in it, or anything made of those. */
export function spoilCells(context: Context, obstacle: Obstacle, changes: Changes): void {
  for (const [cell, changed] of changes) {
    const contents = [cell.value, changed] as Content[];
    const values = contents.flatMap((content) => (content?.kind === 'rows' ? context.table(content) : (content ?? [])));
    const rows = contents.findLast((content) => content?.kind === 'rows');
    const result = unknownResult(context, obstacle, values);
    context.store.write(cell, rows ? mapSignals(rows, () => signalOf(result)) : result);
  }
}
