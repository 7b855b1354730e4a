import { constant, NONE } from '../domain/plain';
import { isCalled, single, wholeSignal, type Rows } from '../domain/rows';
import { KEYWORD, NotUnderstood, type Call, type Site } from '../machine/call';
import type { Context } from '../machine/context';
import { rowsOf } from '../machine/dependence';
import { method, type Native, type Table, type Value } from '../machine/values';
import { notingMethod } from '../operations/failures';
import { overwrite, replaceRows } from '../operations/sharing';
import { refuse, unknownResult } from '../operations/unknown';
import { MAKE_WINDOWS, unreadWindow } from '../operations/unread-window';
import { resultOfMethod } from '../operations/views';
import { asValue, type MethodModel } from './family';
import { selectColumns, viewOf } from './pandas/columns';
import { timeMemberOfRows } from './pandas/stamps';
import { ATTRIBUTES, METHODS } from './registry';
import { DELIBERATELY_UNKNOWN } from './unmodelled';

/** On an index of times these mean what they do on one stamp, and not what they do on a Series. */
const OF_TIMES = new Set(['round', 'to_period', 'to_timestamp']);

export function tableMember(context: Context, site: Site, table: Table, name: string): Value | Rows {
  const rows = table.cell.value;
  const model = METHODS.get(name);
  const holdsTimes = rows.form === 'index' || (rows.form === 'array' && wholeSignal(rows).meaning !== undefined);
  const ofTimes =
    holdsTimes && (model === undefined || (OF_TIMES.has(name) && rows.form === 'index'))
      ? timeMemberOfRows(context, rows, name)
      : undefined;
  if (ofTimes) return ofTimes;
  if (model && !(rows.isList && /^(?:insert|pop|count)$/.test(name)))
    return method(name, table, (call) => notingMethod(call, table.cell.value, () => callModel(call, table, model)));
  const attribute = ATTRIBUTES.get(name);
  const isColumnCalledName = name === 'name' && rows.form === 'frame' && !table.groupKey;
  if (attribute && !isColumnCalledName) return attribute(context, table, site);
  if (rows.isList && (name === 'append' || name === 'insert'))
    return method(name, table, (call) => padList(call, table));

  const isOwn = rows.columns.some((column) => isCalled(column, name));
  const column =
    (rows.form === 'frame' || (rows.form === 'series' && name === 'value')) &&
    (isOwn || !DELIBERATELY_UNKNOWN['Series and DataFrame'].has(name))
      ? selectColumns(
          rows.form === 'frame' ? rows : single(rows, 'frame', wholeSignal(rows)),
          constant(name),
          isOwn && !context.store.isTrying,
        )
      : undefined;
  return column ? viewOf(context, table, column, name) : refuse(site, `${name} is not modelled.`);
}

function callModel(call: Call, table: Table, model: MethodModel): Value {
  const { context } = call;
  if (MAKE_WINDOWS.has(call.name)) return followingEdits(call, table, model);
  if (call.flag(KEYWORD, 'inplace') !== true)
    return asValue(context, resultOfMethod(call, table, runModel(call, table, model)));
  let result: Value;
  try {
    result = asValue(context, runModel(call, table, model));
    call.finish();
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    result = unknownResult(context, error.obstacle, [table, ...call.args, ...call.restValues()]);
  }
  const rows = rowsOf(result);
  // A method that changes the rows cannot do so in the old memory.
  if (rows?.timeline === table.cell.value.timeline || rows?.timeline.isUnsure) overwrite(context, table, rows);
  else if (rows) replaceRows(context, call.site, table, rows);
  // pandas 3 returns the table from most of these, and pandas 2 returns None.
  return context.versions.includes(3) ? table : NONE;
}

function runModel(call: Call, table: Table, model: MethodModel): Value | Rows {
  const rows = table.cell.value;
  return model(call, rows, table);
}

/** pandas reads the table's columns when a statistic is taken, which may be after they have changed. */
function followingEdits(call: Call, table: Table, model: MethodModel): Value {
  const [madeFrom, window] = [table.cell.value, windowOrUnread(call, table, model)];
  if (window.kind !== 'native') return window;
  const current = (): Native => {
    const remade = table.cell.value === madeFrom ? window : windowOrUnread(call.again(), table, model);
    return remade.kind === 'native' ? remade : window;
  };
  return {
    ...window,
    attribute: (name, site) => current().attribute?.(name, site),
    item: (key, site) => current().item?.(key, site),
  };
}

function windowOrUnread(call: Call, table: Table, model: MethodModel): Value {
  try {
    const window = asValue(call.context, model(call, table.cell.value, table));
    call.finish();
    return window;
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    return unreadWindow(call, table, error.obstacle);
  }
}

function padList(call: Call, table: Table): Value {
  const { context, site, name } = call;
  const padded = rowsOf(
    context.interpreter.call({ kind: 'library', path: `numpy.${name}` }, [table, ...call.rest().args], site),
  );
  if (padded) context.store.write(table.cell, { ...padded, isList: true });
  return NONE;
}
