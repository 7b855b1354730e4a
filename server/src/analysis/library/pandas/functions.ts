// Methods that take a function or a formula of the script's own, which is followed.
import { DATA_GAPS } from '../../domain/gaps';
import { constant, NONE, textOf } from '../../domain/plain';
import { isExactName, mapSignals, single, unnamed, wholeSignal, type Rows } from '../../domain/rows';
import { combine, gapless, hasLooseType, oneOf, Signal } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { asValue } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { entriesOf, isCallable, itemsOf, opaque, tuple, type Table, type Value } from '../../machine/values';
import { isNumeric, onEach, resultOfEach, resultSignal } from '../../operations/loops/mapping-rows';
import { asRow, itemOf } from '../../operations/loops/row-access';
import { acrossEachRow, commonRows, rowwise, signalOn } from '../../operations/pairing/alignment';
import { valueByKey } from '../../operations/pairing/lookups';
import { labelsOf } from '../../operations/rows/labels';
import { assigned } from '../../operations/tables/adopting';
import { formulaOn } from '../../operations/tables/columns';
import { columnView, overwrite } from '../../operations/tables/sharing';
import { raisesIfNoRows } from '../../operations/trouble/failures';
import { mapped } from '../../operations/values/mappings';
import { fresh, type Family, type MethodModel } from '../family';

function extraArguments(call: Call): { args: Value[]; keywords: Map<string, Value> } {
  const given = call.value('args');
  const { args, keywords } = call.rest();
  return { args: [...(given ? (itemsOf(given) ?? call.unreadable('args')) : []), ...args], keywords };
}

/** A Series that a function returns for each row becomes that row of a frame. */
function asColumns(call: Call, rows: Rows, result: Value, given: Signal): Rows | undefined {
  if (result.kind !== 'opaque' || result.fields === undefined) return undefined;
  if (result.fields.length === 0 || result.fields.some(({ name }) => !isExactName(name) && name.presence))
    call.refuse(`The function given to ${call.name}() may return other columns for some rows, which a run may lack.`);
  raisesIfNoRows(call, rows);
  const columns = result.fields.map(({ name, signal }) => ({ name, signal: resultSignal(opaque(signal), given) }));
  return { ...rows, form: 'frame', columns };
}

const map: MethodModel = (call, rows) => {
  const how = call.required('func');
  const { args, keywords } = extraArguments(call);
  const source = rowsOf(how);
  if (source)
    return mapSignals(rows, (key) =>
      valueByKey(call.context, call.site, source, rows.timeline, key)(wholeSignal(source)),
    );
  if (how.kind === 'dict' || how.kind === 'opaque') {
    if (tablesIn([how]).length > 0) call.unreadable('mapping');
    return mapSignals(rows, (signal) => mapped(call, rows.timeline, signal, how));
  }
  const results = rows.columns.map(({ signal }) => onEach(call, how, [opaque(signal), ...args], keywords));
  const [first = NONE] = results;
  if (!results.every(isNumeric)) raisesIfNoRows(call, rows);
  const spread = call.name === 'apply' ? asColumns(call, rows, first, wholeSignal(rows)) : undefined;
  const columns = rows.columns.map(({ name, signal }, at) => ({
    name,
    signal: resultSignal(results[at] ?? NONE, signal),
  }));
  return spread ?? { ...rows, columns };
};

/** Calls a function, or a method given by name, on each column. */
function onColumns(
  call: Call,
  whole: Table,
  how: Value,
  args: readonly Value[],
  keywords: ReadonlyMap<string, Value>,
): Value | Rows {
  const { context, site } = call;
  const rows = whole.cell.value;
  const invoke = (table: Table): Value => {
    const name = textOf(how);
    return name === undefined
      ? context.interpreter.call(how, [table, ...args], { span: site.span }, keywords)
      : context.interpreter.call(context.interpreter.attribute(table, name, site), args, { span: site.span }, keywords);
  };
  if (rows.form !== 'frame' || textOf(how) !== undefined) return invoke(whole);
  const results = rows.columns.map((column) => invoke(columnView(context, whole, column)));
  const tables = results.flatMap((result) => rowsOf(result) ?? []);
  if (tables.length === 0)
    return tablesIn(results).length > 0 ? call.unreadable('result') : opaque(signalOf(tuple(results)));
  const common = commonRows(site, tables);
  if (common.form === 'array' || !common.timeline.id.isMadeFrom(rows.timeline.id)) raisesIfNoRows(call, rows);
  const target: Rows = common.form === 'array' ? rows : { ...common, form: 'frame' };
  return {
    ...target,
    columns: rows.columns.map(({ name }, at) => ({
      name,
      signal: signalOn(context, site, results[at] ?? constant(0), target, true),
    })),
  };
}

const apply: MethodModel = (call, rows, table) => {
  const how = call.required('func');
  const isAcross = rows.form === 'frame' && call.acrossColumns();
  // Unlike map(), it takes a dict for several functions.
  if (call.name === 'apply' && rows.form !== 'frame' && textOf(how) === undefined && how.kind !== 'dict')
    return map(call, rows, table);
  const { args, keywords } = extraArguments(call);
  const several = itemsOf(how) ?? entriesOf(how)?.flatMap(([, one]) => itemsOf(one) ?? [one]);
  if (isAcross && textOf(how) !== undefined)
    return onColumns(call, table, how, args, new Map([...keywords, ['axis', constant(1)]]));
  if (isAcross && several) {
    raisesIfNoRows(call, rows);
    return several.some((one) => textOf(one) === undefined)
      ? call.unreadable('functions')
      : acrossEachRow(call, single(rows, 'frame', wholeSignal(rows)));
  }
  if (several) {
    const results = several.map((one) => asValue(call.context, onColumns(call, table, one, args, keywords)));
    const merged = rowwise(call.context, call.site, results, combine);
    return merged.kind === 'rows' ? single(merged, 'frame', wholeSignal(merged), unnamed(rows.columns)) : merged;
  }
  if (!isAcross && call.flag('raw'))
    call.refuse('windowlint cannot follow apply() of each column as an array.', 'Leave out raw.');
  if (!isAcross) return onColumns(call, table, how, args, keywords);

  call.context.stampUses.relyOn(rows.timeline);
  // On pandas 2 a row is a view. An edit to it reaches the frame only afterwards, or it would count as state.
  let edited = table;
  const result = resultOfEach(call, () => {
    edited = call.context.table(rows);
    const row = itemOf(
      call.context,
      edited,
      rows,
      asRow(rows, rows.columns, labelsOf(call.context, call.site, rows)),
      true,
    );
    return call.context.interpreter.call(how, [row, ...args], { span: call.site.span }, keywords);
  });
  if (edited.cell.value !== rows) overwrite(call.context, table, edited.cell.value);
  const own = gapless(rows.timeline.existence);
  raisesIfNoRows(call, rows);
  if (call.text('result_type') === 'broadcast') call.unreadable('result_type');
  if (call.flag('raw') && hasLooseType(resultSignal(result, own)))
    call.refuse(
      'With raw=True, a run whose first row gives an int cuts every value to one.',
      'Return a float on every row.',
    );
  return (
    asColumns(call, rows, result, own) ??
    single(rows, call.has('result_type') ? 'frame' : 'series', resultSignal(result, own))
  );
};

const assign: MethodModel = (call, rows) => {
  const { context, site } = call;
  let result = rows;
  for (const [name, given] of call.rest().keywords) {
    // A function is handed the very frame that is being built, and may edit it.
    const built = context.table(result);
    const value = isCallable(given) ? context.interpreter.call(given, [built], { span: site.span }) : given;
    result = assigned(context, site, built.cell.value, name, value);
  }
  return { ...result };
};

const evaluate: MethodModel = (call, rows, table) => {
  const { context, site } = call;

  let result = rows;
  for (const line of (call.text('expr') ?? '').split('\n').filter((text) => text.trim() !== '')) {
    const [, name, formula = ''] = /^\s*(?:(\w+)\s*=(?!=))?\s*(.*)$/s.exec(line) ?? [];
    const value = formulaOn(call, result, formula);
    // A bare name gives the column itself.
    const bare = rows.columns.find(({ signal }) => signal === rowsOf(value)?.columns[0]?.signal);
    if (name === undefined) return bare ? columnView(context, table, bare) : value;
    result = assigned(context, site, result, name, value);
  }
  return result;
};

export const functions: Family = {
  title: "The script's own functions",
  summary:
    'windowlint follows the function that you pass. If that remembers something from one row to the next, the data decides how far it looks back.',
  methods: {
    pipe: fresh('func *args **', (call, _rows, table) => {
      const action = call.required('func');
      const { args, keywords } = call.rest();
      return call.context.interpreter.call(action, [table, ...args], { span: call.site.span }, keywords);
    }),
    'map applymap': fresh('func|arg|mapper ~na_action **', map),
    apply: {
      ...fresh('func ^~convert_dtype args * by_row **', apply),
      ofFrames: 'func axis ~raw ~result_type args ~by_row ~engine ~engine_kwargs **',
    },
    'agg aggregate transform': fresh('func axis *args **', apply),
    assign: fresh('**', assign),
    eval: fresh('expr * @inplace ~parser ~engine', evaluate),
    combine: fresh('other func fill_value', (call, rows, table) => {
      if (rows.form === 'frame') call.refuse('windowlint cannot follow combine() of frames.');
      const [other, action] = [call.required('other'), call.required('func')];
      const fill = call.value('fill_value');
      return rowwise(call.context, call.site, [table, other], (given) => {
        // It stands in for a stamp that one side lacks.
        const signals = given.map((signal) =>
          fill && signal.gaps.kind !== 'none' ? oneOf([signal, signalOf(fill)]) : signal,
        );
        return resultSignal(onEach(call, action, signals.map(opaque)), combine(signals));
      });
    }),
  },
  attributes: {
    str: (context, table) => ({
      kind: 'native',
      name: 'str',
      source: table,
      attribute: (name) => ({
        kind: 'native',
        name,
        source: table,
        call: (call) =>
          asValue(
            context,
            /^(?:cat|get_dummies|extractall)$/.test(name) || (name.endsWith('split') && call.keywords.has('expand'))
              ? call.refuse(`windowlint cannot follow str.${name}().`)
              : rowwise(context, call.site, [table, ...call.restValues()], (signals) =>
                  combine(signals, { gaps: DATA_GAPS, ifEmpty: undefined }),
                ),
          ),
      }),
    }),
  },
};
