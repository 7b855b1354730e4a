// What kind of object a value is, which library code asks before it picks a branch.
import { isOwnStamp } from '../../domain/meaning';
import { byName } from '../../domain/names';
import { constant, FALSE, isNone, NONE, textOf, TRUE } from '../../domain/plain';
import { dependsOnRows, NO_REACH, obstaclesOf, union, type Reach } from '../../domain/reach';
import { isCalled, presenceOf } from '../../domain/rows';
import { gapless, hasLooseType } from '../../domain/signal';
import { isUnfilled } from '../../domain/timeline';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { isPlain, opaque, tuple, type Value } from '../../machine/values';
import { hasMemberOfType, isSubtype, passesTypeTest, TYPE_TESTS } from '../../operations/values/value-types';
import { ANY_MEMBER, lineageOf } from '../evaluate/classes';
import { unknownTest } from '../evaluate/unknown-code';

const SEQUENCES = 'list tuple str sequence';
const COLLECTIONS = `frame series index array dict set ${SEQUENCES}`;

/** Each type that is told apart, with the kinds of value that are of it. A value of no such kind is not of it. */
const TYPES = byName<string>({
  'pandas: DataFrame': 'frame',
  'pandas: Series': 'series',
  'pandas: Index': 'index',
  'pandas: DatetimeIndex': 'times',
  'pandas: MultiIndex RangeIndex PeriodIndex TimedeltaIndex CategoricalIndex IntervalIndex': 'other-index',
  'numpy: ndarray': 'ndarray',
  'numpy: generic number integer floating int32 int64 float32 float64 bool_ timedelta64 datetime64': 'numpy-number',
  'builtins: list': 'list',
  'builtins: tuple': 'tuple',
  'builtins: dict': 'dict',
  'builtins: set frozenset': 'some-set',
  'builtins: slice': 'slice',
  'builtins: str': 'str',
  'builtins: bool': 'bool',
  'builtins: int': 'int',
  'builtins: float': 'float',
  'builtins: bytes complex': 'never',
  'types: NoneType': 'none',
  'numbers: Number Real': 'number',
  'numbers: Integral': 'int',
  'datetime: timedelta': 'timedelta',
  'pandas: Timedelta': 'pandas-timedelta',
  'pandas: DateOffset offsets.DateOffset offsets.BaseOffset': 'offset',
  'datetime: datetime date': 'date',
  'pandas: Timestamp': 'date',
  ...Object.fromEntries(
    ['collections.abc', 'typing'].flatMap((module) => [
      [`${module}: Iterable Sized Collection`, COLLECTIONS],
      [`${module}: Sequence`, SEQUENCES],
      [`${module}: Mapping`, 'dict'],
      [`${module}: Callable`, 'function class'],
    ]),
  ),
});

/** The functions that ask the same, by their last name. */
const TESTS = byName<string>({
  isscalar: 'str number',
  is_scalar: 'str number none timedelta offset',
  is_number: 'number',
  is_list_like: 'frame series index array list tuple sequence dict set',
  is_dict_like: 'frame series dict',
  is_array_like: 'series index array',
});

/** The members that scripts tell objects apart by, with the kinds that have them. */
const MEMBERS = byName<string>({
  columns: 'frame',
  to_frame: 'series index',
  index: `frame series ${SEQUENCES}`,
  'iloc loc rolling resample': 'frame series',
  values: 'frame series index dict',
  'keys items': 'frame series dict',
  to_numpy: 'frame series index pandas-timedelta',
  'shape ndim size astype __array__': 'frame series index array numpy-number',
  'dtype tolist': 'series index array numpy-number',
  name: 'series index offset',
  'tz tzinfo': 'times',
  total_seconds: 'timedelta other-index',
  '__len__ __iter__': COLLECTIONS,
  __call__: 'function class',
});

/** The kinds that a value surely is of, and those that it may be. */
interface Kinds {
  readonly sure: readonly string[];
  readonly possible: readonly string[];
}

function kinds(sure: string, possible = ''): Kinds {
  return { sure: sure.split(' '), possible: possible.split(' ') };
}

function kindsOf(value: Value): Kinds | undefined {
  switch (value.kind) {
    case 'table': {
      const { form, labels, isList, timeline } = value.cell.value;
      if (value.mayBeOtherKind || (timeline.isUnsure && !isUnfilled(timeline))) return undefined;
      // The `values` of a nullable or categorical column are an array of pandas' own.
      if (form !== 'index')
        return isList ? kinds('sequence', 'list tuple') : kinds(form, form === 'array' ? 'ndarray' : '');
      const isOfTimes = isOwnStamp(signalOf(value).meaning) && labels === 'time';
      // Bins may be held as periods.
      return isOfTimes ? kinds('index times', timeline.bins ? 'other-index' : '') : kinds('index', 'times other-index');
    }
    case 'constant':
      // One that is worked out may be numpy's, which is no kind of int.
      if (typeof value.value === 'boolean')
        return value === TRUE || value === FALSE
          ? kinds('bool int number', 'numpy-number')
          : kinds('', 'bool int number numpy-number');
      if (typeof value.value !== 'number') return kinds(value.value === null ? 'none' : 'str');
      if (value.type === 'int') return kinds('int number');
      // NaN also stands for pandas' NaT and NA.
      if (Number.isNaN(value.value)) return kinds('', 'number float numpy-number date');
      return value.type ? kinds('float number', 'numpy-number') : kinds('number', 'int float numpy-number');
    case 'count':
      return kinds('int number');
    case 'duration':
      return value.unit ? undefined : kinds('timedelta', 'pandas-timedelta numpy-number');
    case 'list':
      if (value.isSet) return kinds('set', 'some-set');
      if (value.standsFor === 'index') return kinds('index', 'times other-index');
      // A model may have made a list or a tuple of what is an index or an array.
      return value.maxLength === undefined && !value.standsFor ? kinds('list', 'index other-index') : undefined;
    case 'tuple':
      return value.standsFor ? undefined : kinds('tuple', 'array ndarray');
    case 'dict':
    case 'slice':
    case 'offset':
    case 'function':
      return kinds(value.kind);
    case 'class':
      // That of an enum has items.
      return kinds('class', value.style === 'enum' ? 'sequence' : '');
    default:
      return undefined;
  }
}

function isAmong(own: Kinds | undefined, wanted: string | undefined): boolean | undefined {
  if (own === undefined || wanted === undefined) return undefined;
  const names = wanted.split(' ');
  if (names.some((name) => own.sure.includes(name))) return true;
  return names.some((name) => own.possible.includes(name)) ? undefined : false;
}

export function isInstance(value: Value, type: Value): boolean | undefined {
  if (type.kind === 'tuple') {
    const verdicts = type.items.map((one) => isInstance(value, one));
    return verdicts.includes(true) || (verdicts.includes(undefined) ? undefined : false);
  }
  if (isNone(type)) return isAmong(kindsOf(value), 'none');
  if (type.kind === 'class')
    return value.kind === 'instance'
      ? lineageOf(value.of).includes(type)
      : kindsOf(value) && type.style !== 'enum'
        ? false
        : undefined;
  if (type.kind !== 'library' || ('iteration' in value && value.iteration)) return undefined;
  if (value.kind !== 'instance') return isAmong(kindsOf(value), TYPES.get(type.path));
  // Its own special methods decide whether it is iterable or callable.
  if (value.of.style === 'enum' || value.members.own(ANY_MEMBER) || /^(?:collections|typing)\./.test(type.path))
    return undefined;
  return isAmong(kinds(value.of.style === 'record' ? 'tuple' : ''), TYPES.get(type.path));
}

export function hasUsualMember(value: Value, name: string): boolean | undefined {
  if (value.kind === 'native') return value.name === 'dtype' ? hasMemberOfType(value, name) : undefined;
  const rows = rowsOf(value);
  // A frame's columns are members too, and a script may have set any on a class or a function.
  if (rows?.form === 'frame' && rows.columns.some((column) => isCalled(column, name)))
    return presenceOf(rows.columns) === NO_REACH || undefined;
  if (name === 'name' && value.kind === 'constant' && value.enumName) return true;
  if (name === 'name' && rows?.form === 'frame') return undefined;
  if (name !== '__call__' && (value.kind === 'class' || value.kind === 'function')) return undefined;
  return isAmong(kindsOf(value), MEMBERS.get(name));
}

/** The data may decide the type of one value, and of what unknown code makes. */
export function reachOfType(value: Value): Reach {
  const mayVary = value.kind === 'table' && (value.mayBeOtherKind || value.cell.value.timeline.isUnsure);
  return union(
    signalOf(value.kind === 'opaque' || mayVary ? value : NONE).reach,
    presenceOf(rowsOf(value)?.columns ?? []),
  );
}

/** The answer to a question about what a value is. */
export function answerAbout({ context, site }: Call, value: Value, answer: boolean | undefined): Value {
  if (answer !== undefined) return constant(answer);
  const reach = reachOfType(value);
  return dependsOnRows(reach) || obstaclesOf(reach).length > 0 ? opaque(gapless(reach)) : unknownTest(context, site);
}

/** The classes that `type()` is known to give. No two are the same, and nothing else in `TYPES` is one of them. */
const EXACT = new Map(
  Object.entries({
    frame: 'pandas.DataFrame',
    series: 'pandas.Series',
    times: 'pandas.DatetimeIndex',
    str: 'builtins.str',
    none: 'types.NoneType',
    list: 'builtins.list',
    int: 'builtins.int',
  }),
);

export function isKnownType(path: string): boolean {
  return [...EXACT.values()].includes(path);
}

/** Python raises if it is asked for the length or the items of such a value. */
export function hasNoItems(value: Value): boolean {
  return isPlain(value) && textOf(value) === undefined;
}

export function typeOf(value: Value): Value | undefined {
  if (value.kind === 'instance') return value.of;
  const own = kindsOf(value);
  const path = own?.possible.join('') === '' ? own.sure.map((kind) => EXACT.get(kind)).find(Boolean) : undefined;
  return path === undefined ? undefined : { kind: 'library', path };
}

/** Whether two classes are one, where both are known. */
export function areSameType(a: Value, b: Value): boolean | undefined {
  if (a.kind !== 'library' || b.kind !== 'library')
    return a.kind === 'class' && b.kind === 'class' ? a === b : undefined;
  const isKnown = TYPES.has(a.path) && TYPES.has(b.path) && (isKnownType(a.path) || isKnownType(b.path));
  return isKnown ? a.path === b.path : undefined;
}

/** `int | None`, as `isinstance` takes it. */
export function unionOfTypes(a: Value, b: Value): Value | undefined {
  const isType = (one: Value): boolean =>
    one.kind === 'class' ||
    (one.kind === 'library' && TYPES.has(one.path)) ||
    (one.kind === 'tuple' && one.items.some(isType));
  return [a, b].some(isType) && [a, b].every((one) => isType(one) || isNone(one) || one.kind === 'library')
    ? tuple([a, b])
    : undefined;
}

const asking: Model<FunctionModel> = fresh('obj|element|val', (call) => {
  const value = call.given('obj') ?? NONE;
  // numpy's own durations are scalars to it, and those of pandas are not.
  const isUnsure = call.name === 'isscalar' && value.kind === 'duration';
  return answerAbout(call, value, isUnsure ? undefined : isAmong(kindsOf(value), TESTS.get(call.name)));
});

export const typeTests: Readonly<Record<string, Model<FunctionModel>>> = {
  'builtins: isinstance': fresh('object type', (call) => {
    const value = call.given('object') ?? NONE;
    return answerAbout(call, value, isInstance(value, call.required('type')));
  }),
  'numpy: isscalar': asking,
  'pandas.api.types: is_scalar is_number is_list_like is_dict_like is_array_like': asking,
  'numpy: issubdtype': fresh('arg1 arg2', (call) =>
    answerAbout(call, call.required('arg1'), isSubtype(call.required('arg1'), call.required('arg2'))),
  ),
  [`pandas.api.types: ${[...TYPE_TESTS.keys()].join(' ')}`]: fresh('arr_or_dtype', (call) => {
    const given = call.required('arr_or_dtype');
    const answer = passesTypeTest(given, call.name);
    const isLoose = answer === undefined && given.kind === 'table' && hasLooseType(signalOf(given));
    return answerAbout(call, isLoose ? call.context.interpreter.attribute(given, 'dtype', call.site) : given, answer);
  }),
};
