import { words } from '../domain/names';
import { constant, NONE } from '../domain/plain';
import { isCalled, mapSignals, single, wholeSignal, type Rows } from '../domain/rows';
import { combine } from '../domain/signal';
import { NotUnderstood, type Call, type Site } from '../machine/call';
import type { Context } from '../machine/context';
import { rowsOf } from '../machine/dependence';
import { method, type Native, type Table, type Value } from '../machine/values';
import { signalOn } from '../operations/pairing/alignment';
import { noteColumnsNeeded, selectColumns } from '../operations/tables/columns';
import { viewOf } from '../operations/tables/sharing';
import { noteMember, notingMethod } from '../operations/trouble/failures';
import { refuse } from '../operations/trouble/unknown';
import { isMaskedArray, memberOfMasked } from '../operations/values/masks';
import { MAKE_WINDOWS, unreadWindow } from '../operations/windows/unread-window';
import { runFunction, runMethod } from './binder';
import type { MethodModel, Model } from './family';
import { ATTRIBUTES, FUNCTIONS, METHODS } from './registry';
import { timeMemberOfRows } from './shared/time-members';
import { DELIBERATELY_UNKNOWN } from './unmodelled';

/** On an index of times these mean what they do on one stamp, and not what they do on a Series. */
const OF_TIMES = new Set(['round', 'to_period', 'to_timestamp', 'tz_convert', 'tz_localize']);

/** Any other attribute is a Series' or an index's, so on a frame `df.freq` and `df.dt` are columns. */
export const OF_FRAMES = words('T at columns dtypes empty flags iat iloc index loc ndim shape size values');

export function tableMember(context: Context, site: Site, table: Table, name: string): Value | Rows {
  const rows = table.cell.value;
  noteMember(context, site, rows, name);
  const model = METHODS.get(name);
  const ofMasked = isMaskedArray(rows) ? memberOfMasked(context, site, table, name) : undefined;
  if (ofMasked) return ofMasked;
  if (name === 'fill' && rows.form === 'array')
    return method(name, table, (call) => call.bind('value', (own) => fillArray(own, table)));
  const holdsTimes = rows.form === 'index' || (rows.form === 'array' && wholeSignal(rows).meaning !== undefined);
  const ofTimes =
    holdsTimes && (model === undefined || (OF_TIMES.has(name) && rows.form === 'index'))
      ? timeMemberOfRows(context, rows, name)
      : undefined;
  if (ofTimes) return ofTimes;
  const twin =
    model && rows.form === 'array' && !rows.isList && !rows.timeline.isUnsure
      ? FUNCTIONS.get(`numpy.${name}`)
      : undefined;
  if (twin)
    return method(name, table, (call) =>
      notingMethod(call, table.cell.value, () => runFunction(call.handedTo(table), twin)),
    );
  if (model && !(rows.isList && /^(?:append|insert|pop|count)$/.test(name)))
    return method(name, table, (call) =>
      notingMethod(call, table.cell.value, () =>
        MAKE_WINDOWS.has(name) ? followingEdits(call, table, model) : runMethod(call, table, model),
      ),
    );
  const attribute = ATTRIBUTES.get(name);
  const isOwn = rows.columns.some((column) => isCalled(column, name));
  // What unknown code has made may be a Series.
  const isColumn =
    rows.form === 'frame' &&
    (name === 'name' ? !table.groupKey : !OF_FRAMES.has(name) && (isOwn || !rows.timeline.isUnsure));
  if (attribute && !isColumn) return attribute(context, table, site);
  if (rows.isList && (name === 'append' || name === 'insert'))
    return method(name, table, (call) => padList(call, table));

  const column =
    (rows.form === 'frame' || (rows.form === 'series' && name === 'value')) &&
    (isOwn || !DELIBERATELY_UNKNOWN['Series and DataFrame'].has(name))
      ? selectColumns(
          rows.form === 'frame' ? rows : single(rows, 'frame', wholeSignal(rows)),
          constant(name),
          isOwn && !context.store.isTrying,
        )
      : undefined;
  if (column) noteColumnsNeeded(context, site, rows, constant(name));
  return column ? viewOf(context, table, column, { column: name }) : refuse(site, `windowlint cannot follow ${name}.`);
}

/** pandas reads the table's columns when a statistic is taken, which may be after they have changed. */
function followingEdits(call: Call, table: Table, model: Model<MethodModel>): Value {
  const [madeFrom, window] = [table.cell.value, windowOrUnread(call, table, model)];
  if (window.kind !== 'native') return window;
  return resolvedOnUse(window, () => {
    const remade = table.cell.value === madeFrom ? window : windowOrUnread(call.again(), table, model);
    return remade.kind === 'native' ? remade : window;
  });
}

/** An object whose members, items and calls are those of whatever it has become by the time that they are used. */
function resolvedOnUse(first: Native, current: () => Native): Native {
  const part = (read: (owner: Native) => Value | undefined): Value | undefined => {
    const owner = current();
    const found = read(owner);
    if (found?.kind !== 'native') return found;
    return resolvedOnUse(found, () => {
      const now = current();
      const again = now === owner ? found : read(now);
      return again?.kind === 'native' ? again : found;
    });
  };
  const { call: run } = first;
  return {
    ...first,
    attribute: (name, site) => part((owner) => owner.attribute?.(name, site)),
    item: (key, site) => part((owner) => owner.item?.(key, site)),
    ...(run && { call: (call) => (current().call ?? run)(call) }),
  };
}

function windowOrUnread(call: Call, table: Table, model: Model<MethodModel>): Value {
  try {
    const window = runMethod(call, table, model);
    if (window.kind === 'native' && window.source) viewOf(call.context, table, window.source);
    return window;
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    return unreadWindow(call, table, error.obstacle);
  }
}

function fillArray(call: Call, table: Table): Value {
  const { context, site } = call;
  const [rows, value] = [table.cell.value, call.required('value')];
  // A masked array keeps its mask.
  const kept = isMaskedArray(rows)
    ? mapSignals(rows, (signal) => combine([signal, signalOn(context, site, value, rows)]))
    : undefined;
  context.interpreter.overwrite(table, kept ? context.table(kept) : value, site);
  return NONE;
}

function padList(call: Call, table: Table): Value {
  const { context, site, name } = call;
  const padded = rowsOf(
    context.interpreter.call({ kind: 'library', path: `numpy.${name}` }, [table, ...call.rest().args], site),
  );
  if (padded) context.store.write(table.cell, { ...padded, isList: true });
  return NONE;
}
