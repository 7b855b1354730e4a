// The builtins that ask what a value is, or reach its members by name.
import { isOwnStamp } from '../../domain/meaning';
import { byName } from '../../domain/names';
import { constant, FALSE, NONE, textOf, TRUE } from '../../domain/plain';
import { dependsOnRows, obstaclesOf, unionOf } from '../../domain/reach';
import { gapless } from '../../domain/signal';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { itemsOf, opaque, type Instance, type Value } from '../../machine/values';
import { forkValues, truthOf } from '../control/branches';
import { getAttribute, setAttribute } from '../evaluate/attributes';
import { lineageOf } from '../evaluate/classes';
import { unknownTest } from '../evaluate/unknown-code';

/** Each type that is told apart, with the kinds of value that are of it. A value is of none of the others. */
const TYPES = byName<string>({
  'pandas: DataFrame': 'frame',
  'pandas: Series': 'series',
  'pandas: Index': 'index',
  'pandas: DatetimeIndex': 'times',
  'numpy: ndarray': 'array',
  'builtins: list': 'list',
  'builtins: tuple': 'tuple',
  'builtins: dict': 'dict',
  'builtins: slice': 'slice',
  'builtins: str': 'str',
  'builtins: bool': 'bool',
  'builtins: int': 'int',
  'builtins: float': 'float',
  'numbers: Number Real': 'number',
  'datetime: timedelta': 'timedelta',
  'datetime: datetime date': 'date',
  'pandas: Timestamp': 'date',
});

/** The members that scripts use to tell a frame from a Series. */
const FORMS_WITH_MEMBER = new Map(
  Object.entries({ columns: ['frame'], to_frame: ['series'], index: ['frame', 'series'], iloc: ['frame', 'series'] }),
);

/** The kinds of `TYPES` that a value surely is of, and those that it may be. */
function kindsOf(value: Value): { sure: string[]; possible: string[] } | undefined {
  const kinds = (sure: string[], ...possible: string[]): ReturnType<typeof kindsOf> => ({ sure, possible });
  switch (value.kind) {
    case 'table': {
      const { form, labels, isList, timeline } = value.cell.value;
      if (timeline.isUnsure) return undefined;
      const isOfTimes = form === 'index' && isOwnStamp(signalOf(value).meaning) && labels === 'time';
      return isOfTimes
        ? kinds([form, 'times'])
        : kinds([isList ? 'list' : form], ...(form === 'index' ? ['times'] : []));
    }
    case 'constant':
      if (typeof value.value === 'boolean') return kinds(['bool', 'int', 'number']);
      if (typeof value.value !== 'number') return kinds(value.value === null ? [] : ['str']);
      return value.type ? kinds([value.type, 'number']) : kinds(['number'], 'int', 'float');
    case 'duration':
      return kinds(['timedelta']);
    // A table's `columns` is a list here, and tables that are stacked are a tuple.
    case 'list':
      return kinds(value.isSet || value.maxLength !== undefined ? [] : ['list'], 'index');
    case 'tuple':
      return kinds(['tuple'], 'array');
    case 'instance':
      return value.of.style === 'enum' ? undefined : kinds(value.of.style === 'record' ? ['tuple'] : []);
    case 'dict':
    case 'slice':
    case 'offset':
    case 'function':
    case 'class':
      return kinds([value.kind]);
    default:
      return undefined;
  }
}

function isInstance(value: Value, type: Value): boolean | undefined {
  const kinds = kindsOf(value);
  if (type.kind === 'class')
    return value.kind === 'instance'
      ? lineageOf(value.of).includes(type)
      : kinds && type.style !== 'enum'
        ? false
        : undefined;
  const kind = type.kind === 'library' ? TYPES.get(type.path) : undefined;
  if (kind === undefined || kinds === undefined || kinds.possible.includes(kind)) return undefined;
  return kinds.sure.includes(kind);
}

/** The answer to a question about what a value is, where that is not known. */
function undecidedAbout({ context, site }: Call, value: Value): Value {
  const { reach } = signalOf(value.kind === 'opaque' ? value : NONE);
  return dependsOnRows(reach) || obstaclesOf(reach).length > 0 ? opaque(gapless(reach)) : unknownTest(context, site);
}

function hasMember(owner: Instance, name: string): Value {
  const holders = [owner, ...lineageOf(owner.of)].filter(({ members }) => members.own(name));
  const doubts = holders.flatMap(({ members }) => members.doubtOf(name) ?? []);
  if (holders.length > doubts.length) return TRUE;
  // Every object has special members that no class of the script lists.
  return holders.length === 0 && !name.startsWith('__') ? FALSE : opaque(gapless(unionOf(doubts)));
}

export const introspection: Readonly<Record<string, Model<FunctionModel>>> = {
  'builtins: isinstance': fresh('object type', (call) => {
    const [value, types] = [call.given('object') ?? NONE, call.required('type')];
    const verdicts = (itemsOf(types) ?? [types]).map((type) => isInstance(value, type));
    if (verdicts.includes(true)) return TRUE;
    if (!verdicts.includes(undefined)) return constant(false);
    return undecidedAbout(call, value);
  }),
  'builtins: callable': fresh('object', (call) => {
    const { kind } = call.given('object') ?? NONE;
    return ['opaque', 'instance', 'library', 'native'].includes(kind)
      ? unknownTest(call.context, call.site)
      : constant(kind === 'function' || kind === 'class');
  }),
  'builtins: hasattr': fresh('object name', (call) => {
    const [owner, name = ''] = [call.given('object') ?? NONE, textOf(call.given('name'))];
    if (owner.kind === 'instance' && name !== '') return hasMember(owner, name);
    const rows = rowsOf(owner);
    const forms = FORMS_WITH_MEMBER.get(name);
    return rows && forms && !rows.timeline.isUnsure ? constant(forms.includes(rows.form)) : undecidedAbout(call, owner);
  }),
  'builtins: getattr': fresh('object name value', (call) => {
    const { context, site } = call;
    const [owner, name, fallback] = [call.given('object') ?? NONE, call.text('name') ?? '', call.given('value')];
    const read = (): Value => getAttribute(context, site, owner, name);
    if (fallback === undefined) return read();
    const isThere = context.interpreter.call({ kind: 'library', path: 'builtins.hasattr' }, [owner, constant(name)], {
      span: site.span,
    });
    return forkValues(context, truthOf(context, site, isThere), read, () => fallback);
  }),
  'builtins: setattr object.__setattr__': fresh('object name value', (call) => {
    setAttribute(
      call.context,
      call.site,
      call.required('object'),
      call.text('name') ?? '',
      call.given('value') ?? NONE,
    );
    return NONE;
  }),
};
