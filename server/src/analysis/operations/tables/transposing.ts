// A transposed table has a column for each row. Only what works down those columns, or takes one of its rows, is modelled.
import { words } from '../../domain/names';
import { constant, numberOf } from '../../domain/plain';
import { arePositionsKnown, mayBeMatrix, single, wholeSignal } from '../../domain/rows';
import { oneColumnOf } from '../../domain/term';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { method, type Native, type Table, type Value } from '../../machine/values';
import { refuse } from '../trouble/unknown';
import { viewOf } from './sharing';

const STATISTICS = words('mean median sum prod min max ptp std var count any all');

export function untransposed(value: Value | undefined): Table | undefined {
  return value?.kind === 'native' && value.name === 'T' && value.source?.kind === 'table' ? value.source : undefined;
}

export function transposed(context: Context, given: Table, isArray = given.cell.value.form !== 'frame'): Value {
  const { interpreter } = context;
  const { form } = given.cell.value;
  if (form !== 'frame' && !mayBeMatrix(given.cell.value)) return given;
  // A frame's columns may be replaced later, which its transpose does not see.
  const table = form === 'frame' && !isArray ? viewOf(context, given, context.table(given.cell.value)) : given;
  const asArray = (): Value => transposed(context, table, true);
  const asOwn = (site: Site): Value =>
    isArray && form === 'frame' ? interpreter.attribute(table, 'values', site) : table;
  const down = (call: Call): Value => {
    // With no axis, numpy takes in the whole matrix.
    const isDown = call.has('axis') ? call.integer('axis') === 0 : !isArray;
    if (!isDown) call.refuse(`windowlint can follow ${call.name}() of a transposed table only down its columns.`);
    const { span } = call.site;
    return interpreter.call(
      interpreter.attribute(asOwn({ span }), call.name, { span }),
      [],
      { span },
      new Map([...call.rest().keywords, ['axis', constant(1)]]),
    );
  };
  const attribute: Native['attribute'] = (name, site) => {
    if (name === 'T') return asOwn(site);
    if (name === 'values') return asArray();
    if (name === 'to_numpy') return method(name, table, asArray);
    if (name === 'transpose') return method(name, table, () => asOwn(site));
    return STATISTICS.has(name) ? method(name, table, (call) => call.bind('axis **', down)) : undefined;
  };
  const rowAt = (position: number): Value => {
    const rows = table.cell.value;
    const column = rows.form === 'frame' && arePositionsKnown(rows) ? rows.columns.at(position) : undefined;
    return viewOf(context, table, single(rows, 'array', column?.signal ?? oneColumnOf(wholeSignal(rows))));
  };
  const item: Native['item'] = (key) => {
    const position = numberOf(key);
    return isArray && position !== undefined ? rowAt(position) : undefined;
  };
  const items = (): Value[] | undefined =>
    isArray && form === 'frame' && arePositionsKnown(table.cell.value)
      ? table.cell.value.columns.map((_, at) => rowAt(at))
      : undefined;
  const setItem: Native['setItem'] = (_key, _value, site) =>
    refuse(site, 'windowlint cannot follow writing into a transposed table.');
  return { kind: 'native', name: 'T', source: table, attribute, item, items, setItem };
}
