// Runs a model, and then does what is the same for all of them: casts, views, and writes into an operand.
import { isNone, NONE, numberOf } from '../domain/plain';
import { NO_REACH } from '../domain/reach';
import { mapSignals, type Rows } from '../domain/rows';
import type { Call } from '../machine/call';
import { asValue } from '../machine/context';
import { rowsOf, signalOf, tablesIn } from '../machine/dependence';
import { signatureOf } from '../machine/signature';
import { itemsOf, settled, type Table, type Value } from '../machine/values';
import { overwrite, replaceRows, viewOf } from '../operations/tables/sharing';
import { noteCast } from '../operations/trouble/failures';
import { orUnknown } from '../operations/trouble/unknown';
import { cast, refuseLooseType, unlabelled } from '../operations/values/conversions';
import type { FunctionModel, MethodModel, Model } from './family';

export function runFunction(given: Call, { parameters, memory, run }: Model<FunctionModel>): Value {
  return given.bind(parameters, (call) => {
    const [first] = signatureOf(parameters).parameters[0]?.names ?? [];
    const out = call.effect('out');
    // scipy takes either an array or a type there.
    const type = out?.kind === 'library' || out?.kind === 'constant' ? out : undefined;
    const target = type ? undefined : (itemsOf(out)?.[0] ?? out);
    if (target === undefined)
      return withEffects(
        call,
        memory,
        () => inType(call, run(call), type),
        () => (first ? call.value(first) : undefined),
      );
    const { context, site } = call;
    const where = call.effect('where');
    const result = resultOrUnknown(call, [], () => {
      const value = withEffects(call, 'fresh', () => run(call));
      return where
        ? context.interpreter.call({ kind: 'library', path: 'numpy.where' }, [where, value, target], site)
        : value;
    });
    context.interpreter.overwrite(target, rowsOf(target)?.form === 'array' ? unlabelled(call, result) : result, site);
    return settled(target);
  });
}

export function runMethod(
  given: Call,
  table: Table,
  { parameters, ofFrames = parameters, memory, run }: Model<MethodModel>,
): Value {
  return given.bind(table.cell.value.form === 'frame' ? ofFrames : parameters, (call) => {
    const { context, site } = call;
    const compute = (): Value | Rows => run(call, table.cell.value, table);
    const inPlace = call.effect('inplace');
    if (inPlace === undefined || numberOf(inPlace) === 0) return withEffects(call, memory, compute, () => table);
    const writing = (): Value => {
      if (/^(?:clip|where|mask|replace)$/.test(call.name) && signalOf(table).heldAs === 'mixed')
        refuseLooseType(site, 'pandas 3 refuses to write fractions into it');
      return withEffects(call, 'fresh', compute);
    };
    const rows = rowsOf(resultOrUnknown(call, [table], () => (call.flag('inplace') ? writing() : NONE)));
    // A method that changes the rows cannot do so in the old memory.
    if (rows?.timeline === table.cell.value.timeline || rows?.timeline.isUnsure) overwrite(context, table, rows);
    else if (rows) replaceRows(context, site, table, rows);
    // pandas 3 returns the table from some of these. The others, and pandas 2, return None.
    return context.versions.includes(3) ? { kind: 'choice', options: [table, NONE], condition: NO_REACH } : NONE;
  });
}

/** For a result that is written somewhere, which must happen even if the call is not understood. */
function resultOrUnknown(call: Call, others: readonly Value[], compute: () => Value): Value {
  return orUnknown(call.context, [...others, ...call.args, ...call.keywords.values()], () => {
    const result = compute();
    call.finish();
    return result;
  });
}

function withEffects(
  call: Call,
  memory: Model<unknown>['memory'],
  compute: () => Value | Rows,
  operand?: () => Value | undefined,
): Value {
  const { context } = call;
  const result = inType(call, compute(), call.effect('dtype'));
  // To numpy, `copy=None` means only if it has to.
  const copy = call.effect('copy') ?? (isNone(call.keywords.get('copy')) ? NONE : undefined);
  const shares =
    copy === undefined ? memory : numberOf(copy) === 1 ? 'fresh' : memory === 'view' ? memory : 'view-on-pandas-2';
  const viewed = shares === 'fresh' ? undefined : operand?.();
  if (viewed && result.kind === 'opaque') return viewOf(context, viewed, result);
  const value = asValue(context, result);
  if (viewed === undefined || result.kind !== 'rows' || value.kind !== 'table') return value;
  // The tables in a list or a dict are copied, unless the call is told not to.
  for (const table of viewed.kind === 'table' || copy ? tablesIn([viewed]) : []) {
    const { form, isList } = table.cell.value;
    const isShared = !isList && (shares === 'view' || form === 'array' || context.versions.includes(2));
    const isOneColumn =
      result.columns.length === 1 && (form === 'frame') !== (result.form === 'frame') && result.form !== 'array';
    if (isShared) viewOf(context, table, value, { column: isOneColumn ? result.columns[0]?.name : undefined });
  }
  return value;
}

function inType(call: Call, result: Value | Rows, dtype: Value | undefined): Value | Rows {
  const { site } = call;
  if (dtype === undefined) return result;
  if (result.kind === 'rows') noteCast(call, result, dtype);
  if (result.kind === 'rows') return mapSignals(result, (signal) => cast(site, signal, dtype));
  return result.kind === 'opaque' ? { ...result, signal: cast(site, result.signal, dtype) } : result;
}
