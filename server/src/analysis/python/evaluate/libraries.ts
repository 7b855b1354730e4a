import { dependsOnRows } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { combine } from '../../domain/signal';
import { arrayJoiner } from '../../library/numpy/arrays';
import { statisticOf } from '../../library/pandas/statistics';
import { FUNCTIONS } from '../../library/registry';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, signalOf, tablesIn } from '../../machine/dependence';
import { constant, isCallable, NONE, opaque, tuple, type Value } from '../../machine/values';
import { calledOnAbsent } from '../../operations/absent-columns';
import { noteFunction } from '../../operations/failures';
import { SETTING } from '../../operations/unknown';
import { resultOfFunction } from '../../operations/views';
import { BUILTINS } from '../builtins/functions';
import { STANDARD_LIBRARY } from '../builtins/standard-library';

const CONSTANTS = new Map<string, Value>([
  ...['numpy.nan', 'numpy.NaN', 'numpy.NAN', 'math.nan', 'pandas.NA', 'pandas.NaT'].map(
    (path) => [path, constant(NaN)] as const,
  ),
  ...['numpy', 'math'].flatMap((module) =>
    Object.entries({ inf: Infinity, pi: Math.PI, e: Math.E }).map(
      ([name, value]) => [`${module}.${name}`, constant(value)] as const,
    ),
  ),
  ['numpy.newaxis', NONE],
  ['typing.TYPE_CHECKING', constant(false)],
]);

const OTHER_NAMES = new Map([
  ['pandas.tseries.offsets', 'pandas.offsets'],
  ['scipy.ndimage.filters', 'scipy.ndimage'],
]);

/** Their functions depend on nothing but their arguments. */
const PURE =
  /^(?:(?:numpy|scipy|pandas)\.(?!random|read_|load|genfrom|io\.)|(?:math|cmath|statistics|datetime|calendar|re|string|decimal|fractions|operator|itertools|typing)\.|bisect\.bisect|builtins\.(?!next|iter))/;

/** These read settings or write reports. They change none of the tables that they are given. */
const OUTSIDE =
  /^(?:logging|warnings|os|sys|pathlib|json|tomllib|toml|yaml|configparser|argparse|time|traceback|pprint|contextlib|matplotlib|seaborn|plotly)\b/;

export function libraryValue(context: Context, path: string): Value {
  if (path === 'numpy.r_' || path === 'numpy.c_') return arrayJoiner(context, path === 'numpy.r_' ? 'r_' : 'c_');
  return CONSTANTS.get(path) ?? { kind: 'library', path: OTHER_NAMES.get(path) ?? path };
}

export function isModelled(path: string): boolean {
  return CONSTANTS.has(path) || FUNCTIONS.has(path) || BUILTINS.has(path) || STANDARD_LIBRARY.has(path);
}

export function leavesArgumentsAlone(path: string): boolean {
  return (
    OUTSIDE.test(path) ||
    (PURE.test(path) && !/\.(?:copyto|put|putmask|place|fill_diagonal|shuffle|at|exec)$/.test(path))
  );
}

export function callLibrary(call: Call, path: string): Value | Rows {
  const { context, site } = call;
  const model = FUNCTIONS.get(path) ?? BUILTINS.get(path) ?? STANDARD_LIBRARY.get(path);
  noteFunction(call, path);
  if (model) return resultOfFunction(call, path, calledOnAbsent(call, undefined, model(call)));

  const { args, keywords } = call.rest();
  const [self, ...others] = args;
  if (self && /^pandas\.(?:Series|DataFrame)\.\w+$/.test(path))
    return context.interpreter.call(
      context.interpreter.attribute(self, call.name, site),
      others,
      { span: site.span },
      keywords,
    );

  const values = [...args, ...keywords.values()];
  const signal = combine([signalOf(tuple(values.filter((value) => value !== NONE)))]);
  const isOfNumbers = tablesIn(values).length === 0 && ![...partsOf(...values)].some(({ kind }) => kind === 'function');
  if (isOfNumbers && PURE.test(path)) return opaque(signal);
  // Whatever numpy makes of one day's rows, it makes of those alone.
  const groups = new Set(tablesIn(values).map(({ cell }) => cell.value.timeline));
  const [group] = groups;
  if (group?.group?.bins && groups.size === 1 && PURE.test(path) && !values.some(isCallable))
    return opaque(statisticOf(context, site, `${call.name}()`, group, signal));
  if (isOfNumbers && OUTSIDE.test(path) && !dependsOnRows(signal.reach)) return SETTING;
  return call.refuse(
    PURE.test(path) ? `${path}() is not modelled.` : `${path}() is from a library that windowlint does not know.`,
  );
}
