import { byName, words } from '../../domain/names';
import { NONE } from '../../domain/plain';
import { rangeOf, rangeOfOptions } from '../../domain/range';
import { dependsOnRows } from '../../domain/reach';
import { single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, CONSTANT } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { asValue } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import { method, opaque, tuple, withBuffer, type Native, type Value } from '../../machine/values';
import { isLabelled, rowwise, signalOn } from '../../operations/pairing/alignment';
import { ofChunk } from '../../operations/statistics/whole-run';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { atRisk, conditionsOf, riskOfFlatness } from '../../operations/trouble/risks';
import { unlabelled } from '../../operations/values/conversions';
import { mayRest } from '../../operations/windows/window-object';
import { overRows } from '../../operations/windows/windows';
import type { Condition } from '../../result';
import { fresh, type Family, type FunctionModel } from '../family';
import { learntFrom } from '../shared/fitting';

const OF_THE_FIT = words('params bse tvalues pvalues rsquared rsquared_adj ssr scale mse_resid nobs aic bic fvalue');

/** A model, which does nothing until `fit` gives these results. */
function unfitted(origin: Call, data: readonly Value[], parameters: string, results: (call: Call) => Native): Native {
  const source = tuple(data);
  return {
    kind: 'native',
    name: origin.name,
    source,
    attribute: (name) => (name === 'fit' ? method(name, source, (call) => call.bind(parameters, results)) : undefined),
  };
}

/** A column can stay the same on healthy data, and a fit then cannot tell it from the constant. */
function hasRestingColumn(rows: Rows | undefined): boolean {
  const columns = rows?.timeline.isUnsure ? [] : (rows?.columns ?? []);
  return columns.some(({ signal }) => dependsOnRows(signal.reach) && !signal.range?.isRising && mayRest(signal));
}

const leastSquares: FunctionModel = (origin) => {
  const { context } = origin;
  const data = origin.operands();
  const observed = origin.required('endog');
  const dropsRows = origin.text('missing') === 'drop';
  return unfitted(origin, data, '~method ~cov_type', (fit) => {
    const learnt = learntFrom(fit, data);
    const source = withBuffer(context.store, opaque(learnt));
    const like = (input: Value): Value => asValue(context, rowwise(context, fit.site, [input, source], combine));
    // Each is one object, so an edit to it lasts.
    const ofEachRow = byName({ fittedvalues: like(observed), resid: like(observed) });
    const predict = (call: Call): Value => {
      const input = call.value('exog');
      const rows = rowsOf(input);
      if (input === undefined) return unlabelled(call, like(observed));
      return like(rows ? context.table(single(rows, isLabelled(rows) ? 'series' : 'array', wholeSignal(rows))) : input);
    };
    const attribute: Native['attribute'] = (name) => {
      if (OF_THE_FIT.has(name)) return name === 'params' ? source : opaque(atRisk(learnt, riskOfFlatness(fit.site)));
      if (dropsRows && observed.kind === 'table') return undefined;
      if (name === 'predict') return method(name, source, (call) => call.bind('exog', predict));
      return ofEachRow.get(name);
    };
    return { kind: 'native', name: 'fit', source, attribute };
  });
};

const rollingLeastSquares: FunctionModel = (origin) => {
  const { context, site } = origin;
  const data = origin.operands();
  const size = origin.integer('window') ?? origin.unreadable('window');
  return unfitted(origin, data, '~method ~cov_type * ~reset ~use_t ~params_only', () => {
    const [observed = NONE, inputs = NONE] = data;
    const rows = rowsOf(observed) ?? origin.unreadable('endog');
    const { timeline } = rows;
    if (data.map(rowsOf).some(hasRestingColumn))
      origin.refuse(
        'These values may stay the same for a whole window. Then the fit has no single answer, and rounding decides what a run writes.',
        'Fit the readings before they are rounded, limited or filled.',
      );
    const given = combine([wholeSignal(rows), signalOn(context, site, unlabelled(origin, inputs), rows)]);
    raisesOnFewer(context, site.span, timeline, size, `${origin.name}()`);
    const fitted = overRows(context, timeline, given, 1 - size, 0, origin.step(`fits the ${size} rows up to each one`));
    const reason = 'The fit then has no single answer, and rounding in its running sums decides what a run writes.';
    const signal = combine([fitted]).unless(conditionsOf([riskOfFlatness(site)], reason));
    const table = (form: Rows['form']): Value =>
      context.table({ ...single(rows, isLabelled(rows) ? form : 'array', signal), isTwoDimensional: form === 'frame' });
    const results = new Map(
      [...OF_THE_FIT].map((name) => [name, table(/^(?:params|bse|tvalues)$/.test(name) ? 'frame' : 'series')]),
    );
    return {
      kind: 'native',
      name: 'fit',
      source: tuple([...results.values()]),
      attribute: (name) => results.get(name),
    };
  });
};

/** By default it adds no column to a table that has a constant one already, as any table of one row has. */
const addConstant: FunctionModel = (call) => {
  const { context, site } = call;
  const data = call.required('data');
  const rows = rowsOf(data);
  const mayAddNone = call.text('has_constant') !== 'add';
  if (rows === undefined) return ofChunk(call, data);
  if (mayAddNone) raisesOnFewer(context, site.span, rows.timeline, 2, `${call.name}()`);
  const advice = "Give it `has_constant='add'`.";
  if (mayAddNone && hasRestingColumn(rows))
    call.refuse(`${call.name}() adds no column in a run where one of these values stays the same.`, advice);
  const condition: Condition = {
    kind: 'stuck',
    span: site.span,
    unless: 'a reading stays the same for a whole run',
    reason: `${call.name}() then takes it for the constant, and adds no column.`,
    advice,
  };
  const readings = mayAddNone && !wholeSignal(rows).range?.isRising ? [condition] : [];
  const ones = { name: 'const', signal: CONSTANT.unless(readings) };
  const widened = { ...rows, columns: [ones, ...rows.columns], isOrderUnsure: true };
  const range = rangeOfOptions(rows.columns.map(({ signal }) => rangeOf(signal)));
  return isLabelled(rows)
    ? { ...widened, form: 'frame' }
    : { ...single(rows, 'array', wholeSignal(widened).restated({ range })), isTwoDimensional: true };
};

export const regression: Family = {
  title: 'statsmodels: regression',
  summary:
    'A fit covers the rows that it is given: a window, a group, or else every row that the run reads. `RollingOLS` covers its window.',
  functions: {
    'statsmodels.api.OLS statsmodels.regression.linear_model.OLS': fresh(
      '+endog +exog missing ~hasconst',
      leastSquares,
    ),
    'statsmodels.api.WLS statsmodels.regression.linear_model.WLS': fresh(
      '+endog +exog +weights missing ~hasconst',
      leastSquares,
    ),
    'statsmodels.api.add_constant statsmodels.tools.add_constant statsmodels.tools.tools.add_constant': fresh(
      'data ~prepend has_constant',
      addConstant,
    ),
    'statsmodels.regression.rolling: RollingOLS': fresh(
      '+endog +exog window * ~min_nobs ~missing',
      rollingLeastSquares,
    ),
  },
};
