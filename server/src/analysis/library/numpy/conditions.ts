import { mayLackRows } from '../../domain/counts';
import { constant, NONE, numberOf } from '../../domain/plain';
import { single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, CONSTANT, gapless, hasLooseType, oneOf } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { asValue } from '../../machine/context';
import { rowsOf, signalOf } from '../../machine/dependence';
import { isCallable, itemsOf, method, opaque, type Native, type Value } from '../../machine/values';
import { onEach, resultSignal } from '../../operations/loops/mapping-rows';
import { rowwise } from '../../operations/pairing/alignment';
import { filtered } from '../../operations/rows/selecting';
import { clockFrom } from '../../operations/stamps/clock-patterns';
import { isAll } from '../../operations/tables/subscripts';
import { amongValues, choose, selected } from '../../operations/values/choosing';
import { asArray, storedIn, unlabelled } from '../../operations/values/conversions';
import { fresh, type Family, type FunctionModel } from '../family';
import { finding } from '../shared/finding';

const select: FunctionModel = (call) => {
  const [conditions, choices] = [itemsOf(call.value('condlist')), itemsOf(call.value('choicelist'))];
  if (conditions === undefined || choices === undefined) return call.unreadable('lists');
  const operands = [...conditions, ...choices, call.given('default') ?? constant(0)].map((value) =>
    unlabelled(call, value),
  );
  return asArray(
    rowwise(call.context, call.site, operands, (signals) =>
      gapless(combine(signals).reach, {
        ...selected(call, signals.slice(0, conditions.length), signals.slice(conditions.length)),
        meaning: clockFrom(
          signals,
          (values) => values[conditions.length + [...values.slice(0, conditions.length), 1].findIndex(Boolean)] ?? 0,
        ),
      }),
    ),
  );
};

const where: FunctionModel = (call) => {
  if (!call.has('x') && !call.has('y')) return nonZero(call);
  const given = [call.required('condition'), call.given('x') ?? NONE, call.given('y') ?? NONE];
  const rows = given.map(rowsOf).find((found) => found !== undefined);
  const operands = given.map((value) => unlabelled(call, value));
  return rowwise(call.context, call.site, operands, ([mask = CONSTANT, a = CONSTANT, b = CONSTANT]) =>
    choose(call, rows, mask, a, b),
  );
};

const piecewise: FunctionModel = (call) => {
  const { context, site } = call;
  const values = call.required('x');
  const picked = rowsOf(values);
  const conditions = itemsOf(call.value('condlist')) ?? call.unreadable('conditions');
  // Each piece is given only the values that its condition picks.
  const pieces = (itemsOf(call.value('funclist')) ?? call.unreadable('pieces')).map((piece) => {
    if (!isCallable(piece)) return piece;
    const some = picked ? context.table(filtered(context, picked, gapless(wholeSignal(picked).reach))) : values;
    const result = context.interpreter.call(piece, [some], { span: site.span });
    if (!picked || result.kind !== 'table') return result;
    if (result.cell.value.timeline !== rowsOf(some)?.timeline)
      call.refuse('A function given to piecewise() moves values between rows, which windowlint cannot follow.');
    return context.table(single(picked, 'array', combine([signalOf(result)])));
  });
  const operands = [values, ...conditions, ...pieces].map((value) => unlabelled(call, value));
  return asArray(
    rowwise(context, site, operands, ([own = CONSTANT, ...others]) => storedIn(site, own, oneOf([own, ...others]))),
  );
};

const nonZero = finding((_call, rows) => gapless(wholeSignal(rows).reach));

/** It has a row for each position, so it is followed once it is flattened. */
const argwhere: FunctionModel = (call) => {
  const found = nonZero(call);
  const [source] = found.kind === 'tuple' ? found.items : [];
  if (source === undefined) return found;
  const attribute: Native['attribute'] = (name, site) =>
    /^(?:flatten|ravel|size)$/.test(name) ? call.context.interpreter.attribute(source, name, site) : undefined;
  const item: Native['item'] = (key) => {
    const [rows = NONE, column] = key.kind === 'tuple' ? key.items : [];
    return isAll(rows) && numberOf(column) === 0 ? source : undefined;
  };
  return { kind: 'native', name: call.name, source, attribute, item };
};

const vectorize: FunctionModel = (origin) => {
  const action = origin.required('pyfunc');
  const isTyped = origin.value('otypes') !== undefined;

  const reason =
    'vectorize() takes its type from the first row, so a run that starts with an int cuts every value to one.';
  const run = (call: Call): Value | Rows => {
    const operands = call.rest().args.map((value) => unlabelled(call, value));
    if (!isTyped && operands.some((value) => value.kind === 'table' && mayLackRows(value.cell.value.timeline)))
      call.refuse(
        'vectorize() stops with an error in a run where the filter leaves no rows.',
        'Give it `otypes=[float]`.',
      );
    return rowwise(call.context, call.site, operands, (signals) => {
      const result = resultSignal(onEach(call, action, signals.map(opaque)), combine(signals));
      if (isTyped) return result.restated({ heldAs: undefined });
      return hasLooseType(result) ? call.refuse(reason, 'Give it `otypes=[float]`.') : result;
    });
  };
  return method('vectorize', undefined, (call) => asValue(call.context, call.bind('*args', run)));
};

export const numpyConditions: Family = {
  title: 'numpy: choices and positions',
  summary:
    'You can use positions, such as those from `np.nonzero`, to pick rows or to write to them. Any other use of them is unknown.',
  functions: {
    'numpy: where': fresh('a|condition x y', where),
    'numpy: select': fresh('condlist choicelist default', select),
    'numpy: piecewise': fresh('x condlist funclist', piecewise),
    'numpy: isin': fresh('element test_elements ~assume_unique', (call) =>
      asArray(amongValues(call, call.required('element'), call.required('test_elements'))),
    ),
    'numpy: nonzero flatnonzero': fresh('a', nonZero),
    'numpy: argwhere': fresh('a', argwhere),

    'numpy: vectorize': fresh('pyfunc otypes ~doc', vectorize),
  },
};
