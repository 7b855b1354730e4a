import { heldAsAnyOf, isFlag } from '../../domain/held-as';
import { textOf } from '../../domain/plain';
import { combine, type Signal } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { signalOf, tablesIn } from '../../machine/dependence';
import { describe } from '../../machine/describe';
import { entriesOf, itemsOf, mayBeNone, undecidedCell, type Value } from '../../machine/values';

/** The result of a function that pandas calls on each value or each row. */
export function onEach(
  call: Call,
  action: Value,
  args: readonly Value[],
  keywords?: ReadonlyMap<string, Value>,
): Value {
  return resultOfEach(call, () => call.context.interpreter.call(action, args, { span: call.site.span }, keywords));
}

export function resultOfEach(call: Call, run: () => Value): Value {
  const result = call.context.interpreter.repeatedly(call.site, run);
  if (tablesIn([result]).some(({ cell }) => !cell.value.timeline.isUnsure))
    call.refuse(`The function given to ${call.name}() returns a table, which windowlint cannot follow.`);
  const fieldsOf = (record: Value): string | number | undefined =>
    entriesOf(record)
      ?.map(([key]) => describe(key))
      .join() ?? itemsOf(record)?.length;
  const records = undecidedCell(result)?.value ?? result;
  if (records.kind === 'choice' && (records !== result || new Set(records.options.map(fieldsOf)).size > 1))
    call.refuse(
      `The function given to ${call.name}() may return other fields for each row, so a run may lack a column.`,
      'Return one record, with a blank where there is no value.',
    );
  return result;
}

export function resultSignal(result: Value, given: Signal): Signal {
  const signal = signalOf(result);
  const { meaning, range } = signal;
  return combine([signal, given], {
    ifEmpty: undefined,
    range,
    heldAs: heldOnEachRow(result),
    meaning: meaning?.kind === 'uniform' ? undefined : meaning,
  });
}

/** With no rows to call a function on, pandas keeps the column's own type, which suits no text, flag or time. */
export function isNumeric(value: Value): boolean {
  if (value.kind === 'choice') return value.options.every(isNumeric);
  const signal = signalOf(value);
  const isTime = ({ meaning, term }: Signal): boolean => meaning?.kind === 'stamp' || term?.op === 'label';
  const parts = signal.term?.op === '-' ? signal.term.operands : [signal];
  return textOf(value) === undefined && !isFlag(signal) && !parts.some(isTime);
}

/** How a column is held that has such a value on each row. */
export function heldOnEachRow(value: Value): Signal['heldAs'] {
  const options = (value.kind === 'choice' ? value.options : [value]).map(signalOf);
  const heldAs = options.every(isFlag) ? undefined : heldAsAnyOf(options);
  return mayBeNone(value) && heldAs !== 'flags' ? 'objects' : heldAs;
}
