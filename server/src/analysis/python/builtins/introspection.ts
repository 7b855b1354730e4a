// The builtins that ask what a value is, or reach its members by name.
import type { Rows } from '../../domain/rows';
import { gapless } from '../../domain/signal';
import type { FunctionModel } from '../../library/family';
import { rowsOf } from '../../machine/dependence';
import { constant, itemsOf, NONE, numberOf, opaque, textOf, TRUE, type Value } from '../../machine/values';
import { SETTING } from '../../operations/unknown';
import { getAttribute, setAttribute } from '../evaluate/attributes';
import { lineageOf } from '../evaluate/classes';

const TYPES_OF_TABLE: Readonly<Record<Rows['form'], RegExp>> = {
  frame: /\.DataFrame$/,
  series: /\.Series$/,
  index: /Index$/,
  array: /\.ndarray$/,
};

/** The members that scripts use to tell a frame from a Series. */
const FORMS_WITH_MEMBER = new Map(
  Object.entries({ columns: ['frame'], to_frame: ['series'], index: ['frame', 'series'], iloc: ['frame', 'series'] }),
);

function isInstance(value: Value, type: Value): boolean | undefined {
  if (value.kind === 'opaque') return undefined;
  if (type.kind === 'class')
    return value.kind === 'instance' && lineageOf(value.of).some(({ members }) => members === type.members);
  if (type.kind !== 'library') return undefined;
  const rows = rowsOf(value);
  if (rows?.timeline.spacing === 'unsure' || value.kind === 'native' || value.kind === 'library') return undefined;
  if (rows?.isList) return type.path === 'builtins.list';
  if (rows)
    return rows.form === 'index' && rows.labels !== 'time' ? undefined : TYPES_OF_TABLE[rows.form].test(type.path);
  const number = numberOf(value);
  if (number !== undefined && /\b(?:int|float|bool|Number|Real|Integral|integer|floating|number)$/.test(type.path))
    return Number.isInteger(number) && !/\b(?:int|Number|Real)$/.test(type.path)
      ? undefined
      : !(type.path.endsWith('int') && !Number.isInteger(number));
  if (value.kind === 'duration' || value.kind === 'offset')
    return /delta|Offset|Tick/i.test(type.path)
      ? (value.kind === 'duration' && type.path === 'datetime.timedelta') || undefined
      : false;
  if (value.kind === 'constant' && type.path.startsWith('datetime.')) return false;
  return type.path.startsWith('builtins.') || type.path.startsWith('pandas.')
    ? type.path === `builtins.${textOf(value) === undefined ? value.kind : 'str'}`
    : undefined;
}

export const introspection: Readonly<Record<string, FunctionModel>> = {
  'builtins: isinstance': (call) => {
    const [value, types] = [call.given(0) ?? NONE, call.required(1, 'type')];
    const verdicts = (itemsOf(types) ?? [types]).map((type) => isInstance(value, type));
    if (verdicts.includes(true)) return TRUE;
    if (!verdicts.includes(undefined)) return constant(false);
    return value.kind === 'opaque' ? opaque(gapless(value.signal.reach)) : SETTING;
  },
  'builtins: callable': (call) => {
    const { kind } = call.given(0) ?? NONE;
    return kind === 'opaque' || kind === 'instance'
      ? SETTING
      : constant(kind === 'function' || kind === 'library' || kind === 'native' || kind === 'class');
  },
  'builtins: hasattr': (call) => {
    const rows = rowsOf(call.given(0));
    const name = textOf(call.given(1));
    if (rows === undefined || rows.timeline.spacing === 'unsure') return SETTING;
    const forms = FORMS_WITH_MEMBER.get(name ?? '');
    return forms ? constant(forms.includes(rows.form)) : SETTING;
  },
  'builtins: getattr': (call) => {
    const [owner, name, fallback] = [call.given(0) ?? NONE, call.text(1, 'name') ?? '', call.given(2)];
    const isMissing =
      owner.kind === 'instance' &&
      owner.members.own(name) === undefined &&
      lineageOf(owner.of).every(({ members }) => members.own(name) === undefined);
    return fallback && isMissing ? fallback : getAttribute(call.context, call.site, owner, name);
  },
  'builtins: setattr': (call) =>
    setAttribute(call.context, call.site, call.required(0), call.text(1, 'name') ?? '', call.given(2) ?? NONE) ?? NONE,
};
