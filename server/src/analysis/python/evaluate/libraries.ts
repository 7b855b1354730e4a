import { DATA_GAPS, eitherGaps, POSSIBLE_GAPS } from '../../domain/gaps';
import { words } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { constant, NONE, textOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH, obstaclesOf } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { Signal } from '../../domain/signal';
import { truthWhen } from '../../domain/term';
import { runFunction } from '../../library/binder';
import type { FunctionModel, Model } from '../../library/family';
import { arrayJoiner } from '../../library/numpy/arrays';
import { FUNCTIONS } from '../../library/registry';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, signalOf, tablesIn } from '../../machine/dependence';
import { LibraryChanged, LimitReached } from '../../machine/limits';
import { isOfManyRows, type Lack } from '../../machine/raising';
import { isImmutable, opaque, tuple, type Value } from '../../machine/values';
import { statisticOf } from '../../operations/statistics/whole-run';
import { viewOf } from '../../operations/tables/sharing';
import { isInfiniteInSomeRuns, noteDoubt, noteFunction, noteUnfollowed } from '../../operations/trouble/failures';
import { onStep } from '../../operations/trouble/small-errors';
import { SETTING } from '../../operations/trouble/unknown';
import { BUILTINS } from '../builtins/functions';
import { STANDARD_LIBRARY } from '../builtins/standard-library';
import { isFlat } from '../control/joining';
import { orDefault } from './opaques';
import { countsRows, editedBy, isDiscarded, reportOf, storeOutside, unknownTest } from './unknown-code';
import { isVarying, refuseIfToday, refuseIfVarying } from './varying';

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
  ['numpy.ma.masked', constant(NaN)],
  ['typing.TYPE_CHECKING', constant(false)],
]);

const OTHER_NAMES = new Map([
  ['pandas.tseries.offsets', 'pandas.offsets'],
  ['scipy.ndimage.filters', 'scipy.ndimage'],
  ['pandas.core.frame.DataFrame', 'pandas.DataFrame'],
  ['pandas.core.series.Series', 'pandas.Series'],
  ['pandas.core.indexes.datetimes.DatetimeIndex', 'pandas.DatetimeIndex'],
]);

/** All the names of the small modules that are often imported with a star. */
const EXPORTS = new Map([
  ['datetime', words('date datetime time timedelta timezone tzinfo MINYEAR MAXYEAR UTC')],
  [
    'math',
    words(`acos acosh asin asinh atan atan2 atanh cbrt ceil comb copysign cos cosh degrees dist e erf erfc exp exp2
      expm1 fabs factorial floor fma fmod frexp fsum gamma gcd hypot inf isclose isfinite isinf isnan isqrt lcm ldexp
      lgamma log log10 log1p log2 modf nan nextafter perm pi pow prod radians remainder sin sinh sqrt sumprod tan tanh
      tau trunc ulp`),
  ],
]);

const NUMERIC = /^(?:numpy|scipy|pandas)\b/;
const MAY_VIEW = /^(?:numpy\.(?!linalg|fft|polynomial)|pandas\.|itertools\.)/;

const READS_FILES = /^(?:numpy|scipy|pandas)\.(?:read_|load|genfrom|fromfile|fromregex|memmap|io\.|Excel|HDF)/;

/** Their functions depend on nothing but their arguments, and edit none of them. */
const PURE =
  /^(?:(?:math|cmath|statistics|datetime|calendar|re|string|decimal|fractions|itertools|zoneinfo)\b|bisect\.bisect|builtins\.(?:\w+(?:Error|Exception|Warning|Exit)|Exception|str\.\w+|object|bytes|complex|chr|ord|hex|bin|issubclass|filter)$|operator\.(?:neg|not_|abs|mod|pow|floordiv)$)/;

const LOGGING = /^(?:logging|loguru|warnings|traceback|pprint|IPython\.display)\b/;
const PLOTTING = /^(?:matplotlib|pylab|seaborn|plotly|bokeh)\b/;

/** These change nothing that they are given. */
const OUTSIDE = /^(?:os|sys|pathlib|json|tomllib|toml|yaml|configparser|argparse|time)\b/;

/** Assumed about Stream: what these give is the same in every run. */
const SETTINGS =
  /^(?:(?:json|tomllib|toml|yaml|configparser|argparse|platform|pathlib\.Pure\w+)\b|os\.(?:getenv|environ\.|cpu_count|path\.(?:isabs|expand|rel|norm|common|split))|sys\.(?:exit|std(?:out|err)\.|version|platform|argv|path\.|[gs]etrecursion)|time\.(?:sleep|strptime)|socket\.gethostname)/;

const WRITES_SETTINGS =
  /^(?:os\.(?:putenv|environ\.(?!get|keys|items|values|copy)\w+)|sys\.argv\.(?!index|count|copy)\w+|pandas\.set_option|numpy\.set_printoptions|(?:calendar|decimal)\.set\w+)$/;

/** Through these, code gets hold of variables that it does not name. */
const BACK_DOORS = /^(?:sys\.modules\.(?!keys)|inspect\.getmodule$|gc\.get_|runpy\.|pkgutil\.resolve_name)/;

/** Calls of these make numpy raise where it would give NaN. */
const STRICTNESS = words('numpy.errstate numpy.seterr warnings.simplefilter warnings.filterwarnings');

export function libraryValue(context: Context, path: string): Value {
  if (path === 'numpy.r_' || path === 'numpy.c_') return arrayJoiner(context, path === 'numpy.r_' ? 'r_' : 'c_');
  return CONSTANTS.get(path) ?? { kind: 'library', path: OTHER_NAMES.get(path) ?? path };
}

function modelOf(path: string): Model<FunctionModel> | undefined {
  return FUNCTIONS.get(path) ?? STANDARD_LIBRARY.get(path) ?? BUILTINS.get(path);
}

export function isModelled(path: string): boolean {
  return CONSTANTS.has(path) || modelOf(path) !== undefined;
}

/** Whether `from module import *` may bind the name. */
export function mayExport(module: string, name: string): boolean {
  return EXPORTS.get(module)?.has(name) ?? true;
}

export function isNumeric(path: string): boolean {
  return NUMERIC.test(path);
}

export function isForReports(path: string): boolean {
  return LOGGING.test(path) || PLOTTING.test(path);
}

export function leavesArgumentsAlone(path: string): boolean {
  return (
    PURE.test(path) || OUTSIDE.test(path) || isForReports(path) || (!isNumeric(path) && modelOf(path) !== undefined)
  );
}

export function isForeign(path: string): boolean {
  return !isNumeric(path) && !leavesArgumentsAlone(path);
}

export function callLibrary(call: Call, path: string): Value | Rows {
  const { context, site } = call;
  const model = modelOf(path);
  const given = [...call.args, ...call.keywords.values()];
  noteFunction(call, path);
  if (mayRaise(path, model !== undefined && !(context.raising.isStrict && isNumeric(path))))
    noteDoubt(context, site, given);
  noteShortRun(call, path, given);
  if (STRICTNESS.has(path) && given.some((value) => /^(?:raise|error)$/.test(textOf(value) ?? '')))
    context.raising.isStrict = true;
  if (/^(?:sys|builtins)\.(?:exit|quit)$/.test(path)) context.raising.noteRaise(site);
  if (isNumeric(path)) refuseIfToday(call);
  if (model) return runFunction(call, model);
  if (/^(?:unittest\.)?mock\.patch/.test(path)) throw new LibraryChanged('patch() replaces a part of other code.');
  if (BACK_DOORS.test(path)) throw new LimitReached(`The script gets at its variables through ${path}().`);
  if (WRITES_SETTINGS.test(path))
    storeOutside(
      context,
      { kind: 'library', path: path.startsWith('os.') ? 'os.environ' : 'the settings of a library' },
      tuple(given),
    );

  const { args, keywords } = call.rest();
  const [self, ...others] = args;
  if (self && /^pandas\.(?:Series|DataFrame|(?:core|api\.typing)\.(?:\w+\.)*[A-Z]\w*)\.[a-z]\w*$/.test(path))
    return context.interpreter.call(
      context.interpreter.attribute(self, call.name, site),
      others,
      { span: site.span },
      keywords,
    );

  if (!isForeign(path) || isVarying(path)) refuseIfVarying(call, path);
  const signal = madeOf(given);
  const isPure = (PURE.test(path) || (isNumeric(path) && !READS_FILES.test(path))) && !editsAny(call, path);
  const parts = [...partsOf(...given)];
  const isOfData =
    !parts.some(({ kind }) => kind === 'function' || kind === 'instance') && !countsRows(context, signal);
  const isOfNumbers =
    isOfData && tablesIn(given).length === 0 && (!/^(?:itertools|builtins)\./.test(path) || isFlat(given));
  if (isOfNumbers && isPure && signal.reach === NO_REACH && /^is_|^issub|^isscalar$/.test(call.name))
    return unknownTest(context, site);
  if (isOfNumbers && isPure) {
    const result = {
      ...opaque(onStep(site, signal, signal)),
      mayBeNone: path.startsWith('re.'),
      dimensions: path.startsWith('math.') ? 0 : undefined,
    };
    const viewed = MAY_VIEW.test(path) ? parts.filter((part) => !isImmutable(part)) : [];
    return viewed.reduce<Value>((view, part) => viewOf(context, part, view), result);
  }
  // Whatever numpy makes of one day's rows, it makes of those alone.
  const groups = new Set(tablesIn(given).map(({ cell }) => cell.value.timeline));
  const [group] = groups;
  if (group?.group?.bins && groups.size === 1 && isPure && isOfData) {
    noteUnfollowed(call, given);
    return opaque(statisticOf(context, site, `${call.name}()`, group, signal));
  }
  // A figure remembers what it was given before, and the data decides what is caught.
  const recalls =
    PLOTTING.test(path) ||
    path.startsWith('traceback.format') ||
    (call.name === 'catch_warnings' && keywords.has('record'));
  if (recalls && isOfNumbers)
    return reportOf(context, unknown(site.span, `windowlint cannot follow ${path}().`), given);
  const isFixed = isOfNumbers && !dependsOnRows(signal.reach) && obstaclesOf(signal.reach).length === 0;
  // A namespace or a logger keeps the very list that it is given.
  const mayKeep = /^(?:argparse|logging)\./.test(path) && !isFlat(given) && !isDiscarded(site);
  if (isFixed && !mayKeep && (SETTINGS.test(path) || LOGGING.test(path))) return orDefault(call, SETTING);
  return call.refuse(`windowlint cannot follow ${path}().`);
}

/** What a function with no model makes of these values alone. It may be NaN where they are not. */
export function madeOf(values: readonly Value[]): Signal {
  const { reach, gaps } = signalOf(tuple(values.filter((value) => value !== NONE)));
  return Signal.of({ reach, gaps: eitherGaps(gaps, dependsOnRows(reach) ? DATA_GAPS : POSSIBLE_GAPS) });
}

/** What it writes into an array that has no rows of its own stays within that array. */
function editsAny(call: Call, path: string): boolean {
  return editedBy(call, { kind: 'library', path }).some((target) => !isFlat([target]));
}

/** A figure of a short run may be NaN or 0. A step or a duration cannot be that, and a call with no model may not. */
function noteShortRun({ context, site, name }: Call, path: string, given: readonly Value[]): void {
  const isChoosy = isModelled(path)
    ? /range$|timedelta$/i.test(name)
    : mayRaise(path, false) && !/^(?:math|json)\./.test(path) && !isForeign(path);
  for (const [at, value] of isChoosy ? given.entries() : []) {
    if (value.kind !== 'opaque' || !isOfManyRows(value.signal.reach)) continue;
    const { signal } = value;
    const isUnfit = signal.gaps.atEdge === 'some runs' || isInfiniteInSomeRuns(signal) || name.startsWith('assert');
    const bad = isUnfit ? NaN : name === 'arange' && at === 2 ? 0 : undefined;
    if (bad === undefined) continue;
    const lack: Lack = { isRuledOut: (test, holds) => truthWhen(test, signal, bad) === !holds };
    context.raising.note({ site, reach: signal.reach, isWide: false, isDoubtful: true, lack });
  }
}

/** A fit raises where it does not converge, and scipy where it is given a NaN or too few rows. */
function mayRaise(path: string, isModelled: boolean): boolean {
  if (path.startsWith('scipy.') || path.endsWith('fit')) return true;
  return !isModelled && !isForReports(path) && !path.startsWith('builtins.');
}
