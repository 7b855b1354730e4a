// Methods that take a function or a formula of the script's own, which is followed.
import { constant, textOf } from '../../domain/plain';
import { mapSignals, single, wholeSignal, withColumn, type Column, type Rows } from '../../domain/rows';
import { combine, gapless, type Signal } from '../../domain/signal';
import { KEYWORD, type Call } from '../../machine/call';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { entriesOf, isCallable, itemsOf, opaque, tuple, type Table, type Value } from '../../machine/values';
import { commonRows, rowwise, signalOn } from '../../operations/alignment';
import { mapped } from '../../operations/mappings';
import { mixesIntegers } from '../../operations/result-types';
import { RowEdits } from '../../operations/row-edits';
import { columnView } from '../../operations/views';
import { asValue, type Family, type MethodModel } from '../family';
import { selectColumns } from './columns';
import { stampsOf } from './labels';
import { valueByKey } from './reindexing';
import { asRow } from './row-access';

/** The result of a function that pandas calls on each value or each row. */
function onEach(call: Call, action: Value, args: readonly Value[], keywords?: ReadonlyMap<string, Value>): Value {
  return resultOfEach(call, () => call.context.interpreter.call(action, args, { span: call.site.span }, keywords));
}

function resultOfEach(call: Call, run: () => Value): Value {
  const result = call.context.interpreter.repeatedly(call.site, run);
  if (tablesIn([result]).some(({ cell }) => !cell.value.timeline.isUnsure))
    call.refuse(`The function given to ${call.name}() returns a table, which is not modelled.`);
  return result;
}

function resultSignal(result: Value, given: Signal): Signal {
  const signal = signalOf(result);
  const { meaning, range } = signal;
  return combine([signal, given], {
    ifEmpty: undefined,
    range,
    meaning: meaning?.kind === 'uniform' ? undefined : meaning,
  });
}

function extraArguments(call: Call): { args: Value[]; keywords: Map<string, Value> } {
  call.ignore('raw', 'result_type', 'na_action', 'by_row');
  const extra = itemsOf(call.value(KEYWORD, 'args')) ?? [];
  const { args, keywords } = call.rest();
  return { args: [...extra, ...args], keywords };
}

const map: MethodModel = (call, rows) => {
  const how = call.value(0, 'func') ?? call.value(0, 'arg') ?? call.required(0, 'mapper');
  const { args, keywords } = extraArguments(call);
  const source = rowsOf(how);
  if (source)
    return mapSignals(rows, (key) =>
      valueByKey(call.context, call.site, source, rows.timeline, key)(wholeSignal(source)),
    );
  if (how.kind === 'dict' || how.kind === 'opaque') {
    if (tablesIn([how]).length > 0) call.unreadable('mapping');
    return mapSignals(rows, (signal) => mapped(call.context, rows.timeline, signal, how));
  }
  return mapSignals(rows, (signal) => resultSignal(onEach(call, how, [opaque(signal), ...args], keywords), signal));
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
  if (rows.form !== 'frame' || textOf(how) !== undefined) return invoke(context.table(rows));
  const results = rows.columns.map((column) => invoke(columnView(context, whole, column)));
  const tables = results.flatMap((result) => rowsOf(result) ?? []);
  if (tables.length === 0)
    return tablesIn(results).length > 0 ? call.unreadable('result') : opaque(signalOf(tuple(results)));
  const common = commonRows(site, tables);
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
  const how = call.required(0, 'func');
  const isAcross = rows.form === 'frame' && call.acrossColumns(1);
  if (call.name === 'apply' && rows.form !== 'frame' && textOf(how) === undefined) return map(call, rows, table);
  const { args, keywords } = extraArguments(call);
  const several = itemsOf(how) ?? entriesOf(how)?.flatMap(([, one]) => itemsOf(one) ?? [one]);
  if (isAcross && (several || textOf(how) !== undefined))
    return single(rows, several ? 'frame' : 'series', combine([wholeSignal(rows)]));
  if (several) {
    const results = several.map((one) => asValue(call.context, onColumns(call, table, one, args, keywords)));
    const merged = rowwise(call.context, call.site, results, combine);
    return merged.kind === 'rows' ? single(merged, 'frame', wholeSignal(merged)) : merged;
  }
  if (!isAcross) return onColumns(call, table, how, args, keywords);

  call.context.stampUses.relyOn(rows.timeline);
  const [row, edits] = [asRow(rows, rows.columns, stampsOf(rows)), new RowEdits(call.context, table)];
  const result = resultOfEach(call, () =>
    call.context.interpreter.call(how, [edits.watch(row), ...args], { span: call.site.span }, keywords),
  );
  edits.passOn();
  const own = gapless(rows.timeline.existence);
  const fields = result.kind === 'opaque' ? result.fields : undefined;
  if (fields)
    return {
      ...rows,
      columns: fields.map(({ name, signal }): Column => ({ name, signal: resultSignal(opaque(signal), own) })),
    };
  return single(rows, call.keywords.has('result_type') ? 'frame' : 'series', resultSignal(result, own));
};

const assign: MethodModel = (call, rows) => {
  const { context, site } = call;
  let result = rows;
  for (const [name, given] of call.rest().keywords) {
    // A function is handed the very frame that is being built, and may edit it.
    const built = context.table(result);
    const value = isCallable(given) ? context.interpreter.call(given, [built], { span: site.span }) : given;
    result = withColumn(built.cell.value, name, signalOn(context, site, value, built.cell.value));
  }
  return { ...result };
};

const evaluate: MethodModel = (call, rows) => {
  const { context, site } = call;
  call.ignore('parser');
  let result = rows;
  for (const line of (call.text(0, 'expr') ?? '').split('\n').filter((text) => text.trim() !== '')) {
    const [, name, formula = ''] = /^\s*(?:(\w+)\s*=(?!=))?\s*(.*)$/s.exec(line) ?? [];
    const lookUp = (column: string): Value | undefined => {
      const selected = selectColumns(result, constant(column));
      return selected && context.table(selected);
    };
    const value = context.interpreter.evaluateFormula(formula, lookUp, site) ?? call.unreadable('expression');
    if (name === undefined) return value;
    result = withColumn(result, name, signalOn(context, site, value, result));
  }
  return result;
};

export const functions: Family = {
  title: "The script's own functions",
  summary:
    'Each is followed. One that is called on every value or row, and keeps state between calls, is data-dependent.',
  methods: {
    pipe: (call, _rows, table) => {
      const action = call.required(0, 'func');
      const { args, keywords } = call.rest();
      return call.context.interpreter.call(action, [table, ...args], { span: call.site.span }, keywords);
    },
    'map applymap': map,
    'apply agg aggregate transform': apply,
    assign,
    eval: evaluate,
    combine: (call, rows, table) => {
      if (rows.form === 'frame') call.refuse('combine() of frames is not modelled.');
      const [other, action] = [call.required(0, 'other'), call.required(1, 'func')];
      return rowwise(call.context, call.site, [table, other], (signals) =>
        resultSignal(onEach(call, action, signals.map(opaque)), combine(signals)),
      );
    },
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
            name === 'cat'
              ? call.refuse('str.cat() is not modelled.')
              : rowwise(context, call.site, [table, ...call.restValues()], combine),
          ),
      }),
    }),
  },
  functions: {
    'numpy: vectorize': (origin) => {
      const action = origin.required(0, 'pyfunc');
      const isTyped = origin.value(1, 'otypes') !== undefined;
      origin.rest();
      const isMixed = !isTyped && action.kind === 'function' && mixesIntegers(origin.context, action);
      const reason =
        'vectorize() takes its type from the first row, so a run that starts with an int cuts every value to one.';
      return {
        kind: 'native',
        name: 'vectorize',
        call: (call) =>
          isMixed
            ? call.refuse(reason, 'Give it otypes=[float].')
            : asValue(
                call.context,
                rowwise(call.context, call.site, call.rest().args, (signals) =>
                  resultSignal(onEach(call, action, signals.map(opaque)), combine(signals)),
                ),
              ),
      };
    },
  },
};
