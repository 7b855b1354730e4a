import { words } from '../../domain/names';
import { numberOf, textOf } from '../../domain/plain';
import type { Rows } from '../../domain/rows';
import { combine, CONSTANT, type Signal } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { asValue } from '../../machine/context';
import { partsOf, rowsOf, signalOf } from '../../machine/dependence';
import { method, newBuffer, opaque, tuple, writtenIn, type Native, type Value } from '../../machine/values';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { atRisk, riskOfFlatness } from '../../operations/trouble/risks';
import { fresh, type Family, type FunctionModel } from '../family';
import { appliedToEachRow, learntFrom } from '../shared/fitting';

const PREDICTIONS = words('predict decision_function score_samples');
const TRANSFORMS = words('transform inverse_transform predict_proba');

/** Any other is taken to raise on a single row. */
const FIT_ONE_ROW = words(`LinearRegression Ridge Lasso ElasticNet RandomForestRegressor StandardScaler MinMaxScaler
  RobustScaler MaxAbsScaler`);
/** Any other result may divide by the spread of the rows. */
const ALWAYS_FINITE = words('coef_ intercept_ mean_ scale_ var_ cluster_centers_ inertia_');
const USUAL_CLUSTERS = 8;

/** The object keeps its settings and the last fit, and nothing of any fit before that. */
const estimator: FunctionModel = (origin) => {
  const { context } = origin;
  const given = origin.restValues();
  if ([...origin.keywords.keys()].some((name) => name === 'warm_start' || name.startsWith('copy')))
    origin.refuse(`${origin.label()} keeps or edits what it is given, which windowlint cannot follow.`);
  if ([...partsOf(...given)].some(({ kind }) => kind === 'table' || kind === 'function')) origin.unreadable('settings');
  // A setting that is text, such as `solver='sag'`, picks another method, which may shuffle the rows.
  if (given.some((value) => textOf(value) !== undefined)) requireSeed(origin, 'may draw');
  const settings = combine([signalOf(tuple(given))]);
  const parts =
    origin.keywords.get('n_clusters') ??
    origin.keywords.get('n_components') ??
    (/^(?:KMeans|PCA)$/.test(origin.name) ? origin.args[0] : undefined);
  const leastRows = Math.max(2, numberOf(parts) ?? (origin.name === 'KMeans' ? USUAL_CLUSTERS : 0));
  const state = context.list([opaque(settings)]);
  // `model.coef_[0] = …` changes what the model predicts.
  const buffer = newBuffer(context.store);
  const learnt = (): Signal => combine([signalOf(tuple([state])), writtenIn(buffer)]);
  const fit = (call: Call): Signal => {
    const timeline = rowsOf(call.value('X'))?.timeline;
    if (timeline?.group && !FIT_ONE_ROW.has(origin.name))
      raisesOnFewer(context, call.site.span, timeline, leastRows, `${origin.name}()`);
    const signal = combine([settings, learntFrom(call, call.operands())]);
    context.store.write(state.cell, tuple([opaque(signal)]));
    return signal;
  };
  const member = (name: string, parameters: string, run: (call: Call) => Value | Rows): Value =>
    method(name, state, (call) => asValue(context, call.bind(parameters, run)));
  const attribute: Native['attribute'] = (name) => {
    if (/^[a-z]\w*_$/.test(name) && name !== 'labels_')
      return { ...opaque(atRisk(learnt(), ALWAYS_FINITE.has(name) ? undefined : riskOfFlatness(origin.site))), buffer };
    if (name === 'fit') return member(name, DATA, (call) => (fit(call), self));
    if (name === 'score')
      return member(name, DATA, (call) => opaque(combine([learnt(), learntFrom(call, call.operands())])));
    if (name === 'fit_transform' || name === 'fit_predict')
      return member(name, DATA, (call) =>
        appliedToEachRow(call, fit(call), call.required('X'), name === 'fit_transform'),
      );
    if (!PREDICTIONS.has(name) && !TRANSFORMS.has(name)) return undefined;
    return member(name, 'X', (call) => appliedToEachRow(call, learnt(), call.required('X'), TRANSFORMS.has(name)));
  };
  const self: Native = { kind: 'native', name: origin.name, source: state, attribute };
  return self;
};

const DATA = '+X +y +sample_weight';

/** Two runs agree on a window only if they draw the same random numbers. */
function requireSeed(call: Call, draws: string): void {
  if (numberOf(call.keywords.get('random_state')) === undefined)
    call.refuse(`${call.name}() ${draws} other random numbers in each run.`, 'Give it `random_state=0`.');
}

const seeded: FunctionModel = (call) => {
  requireSeed(call, 'draws');
  return estimator(call);
};

/** Its fit learns only how many columns there are. */
const polynomialFeatures: FunctionModel = (origin) => {
  const self: Native = {
    kind: 'native',
    name: origin.name,
    attribute: (name) => {
      if (name !== 'transform' && name !== 'fit_transform') return undefined;
      const expand = (call: Call): Value | Rows => appliedToEachRow(call, CONSTANT, call.required('X'), true);
      return method(name, undefined, (call) => asValue(call.context, call.bind('X', expand)));
    },
  };
  return self;
};

const SETTINGS = '*args **';

export const estimators: Family = {
  title: 'scikit-learn',
  summary:
    'A fit covers the rows that it is given: a window, a group, or else every row that the run reads. `predict` and `transform` then work row by row. One that draws random numbers needs a `random_state`.',
  functions: {
    'sklearn.linear_model: LinearRegression Ridge Lasso ElasticNet HuberRegressor BayesianRidge': fresh(
      SETTINGS,
      estimator,
    ),
    'sklearn.linear_model: RANSACRegressor TheilSenRegressor': fresh(SETTINGS, seeded),
    'sklearn.ensemble: IsolationForest RandomForestRegressor GradientBoostingRegressor': fresh(SETTINGS, seeded),
    'sklearn.cluster: KMeans': fresh(SETTINGS, seeded),
    'sklearn.decomposition: PCA': fresh(SETTINGS, estimator),
    'sklearn.preprocessing: StandardScaler MinMaxScaler RobustScaler MaxAbsScaler': fresh(SETTINGS, estimator),
    'sklearn.preprocessing: PolynomialFeatures': fresh(
      '~degree * ~interaction_only ~include_bias ~order',
      polynomialFeatures,
    ),
    'sklearn.metrics: r2_score mean_squared_error root_mean_squared_error mean_absolute_error': fresh(
      '+y_true +y_pred * +sample_weight ~multioutput ~squared',
      (call) => opaque(learntFrom(call, call.operands())),
    ),
  },
};
