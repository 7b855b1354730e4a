// The `inspect` module, with which a decorator finds an argument by its name.
import { ParamCategory } from '../../../syntax/tree';
import { unknown } from '../../domain/obstacles';
import { constant, NONE } from '../../domain/plain';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import {
  entries,
  entriesOf,
  itemsOf,
  method,
  tuple,
  valueFor,
  type Entry,
  type Instance,
  type Native,
  type UserFunction,
  type Value,
} from '../../machine/values';
import { refuse, unknownCopy } from '../../operations/trouble/unknown';
import { instanceOf, memberOf } from '../evaluate/classes';
import { madeClass, withFields } from '../evaluate/records';
import { unknownTest } from '../evaluate/unknown-code';

const KINDS = ['POSITIONAL_ONLY', 'POSITIONAL_OR_KEYWORD', 'VAR_POSITIONAL', 'KEYWORD_ONLY', 'VAR_KEYWORD'] as const;

interface Parameter {
  readonly name: string;
  readonly kind: (typeof KINDS)[number];
  readonly fallback: Value | undefined;
}

/** It stands for a default that a parameter lacks. */
const EMPTY: Value = { kind: 'native', name: 'empty' };

export const PARAMETER_CONSTANTS = new Map<string, Value>([
  ...['Parameter.empty', 'Signature.empty', '_empty'].map((name) => [`inspect.${name}`, EMPTY] as const),
  ...KINDS.map((kind, at) => [`inspect.Parameter.${kind}`, constant(at)] as const),
]);

function parametersOf({
  node: {
    d: { params },
  },
  defaults,
}: UserFunction): Parameter[] {
  const slash = params.findIndex(({ d }) => d.category === ParamCategory.Simple && d.name === undefined);
  const star = params.findIndex(({ d }) => d.category === ParamCategory.ArgsList);
  const kindAt = (at: number): Parameter['kind'] => {
    if (params[at]?.d.category === ParamCategory.KwargsDict) return 'VAR_KEYWORD';
    if (star >= 0 && at >= star) return at === star ? 'VAR_POSITIONAL' : 'KEYWORD_ONLY';
    return at < slash ? 'POSITIONAL_ONLY' : 'POSITIONAL_OR_KEYWORD';
  };
  return params.flatMap(({ d: { name } }, at) =>
    name ? { name: name.d.value, kind: kindAt(at), fallback: defaults[at] } : [],
  );
}

function isPositional({ kind }: Parameter): boolean {
  return kind.startsWith('POSITIONAL');
}

/** `signature` looks through `functools.wraps`, and `getfullargspec` does not. */
function inspected(call: Call, unwraps: boolean): UserFunction {
  const given = call.required('obj');
  const layers = new Set([
    given.kind === 'class' ? (memberOf(call.context, call.site, given, '__init__') ?? given) : given,
  ]);
  for (const layer of layers) {
    if (layer.kind !== 'function' || layer.members.own('__signature__')) break;
    const inner = unwraps ? layer.members.own('__wrapped__') : undefined;
    if (inner === undefined) return layer;
    layers.add(inner);
  }
  return call.unreadable('function');
}

function record(context: Context, name: string, values: Readonly<Record<string, Value>>): Instance {
  return instanceOf(context, withFields(context, madeClass(context, name, 'record', Object.keys(values))), values);
}

const signature: FunctionModel = (origin) => {
  const { context } = origin;
  const given = origin.required('obj');
  const all = parametersOf(inspected(origin, origin.flag('follow_wrapped') ?? true));
  const hasSelf = given.kind === 'class' || (given.kind === 'function' && given.self !== undefined);
  const parameters = hasSelf && all[0] && isPositional(all[0]) ? all.slice(1) : all;
  const describe = ({ name, kind, fallback = EMPTY }: Parameter): Entry => [
    constant(name),
    record(context, 'Parameter', {
      ...Object.fromEntries(KINDS.map((one, at) => [one, constant(at)])),
      name: constant(name),
      kind: constant(KINDS.indexOf(kind)),
      default: fallback,
      empty: EMPTY,
    }),
  ];
  const attribute: Native['attribute'] = (name) => {
    if (name === 'parameters') return context.dict(parameters.map(describe));
    if (name === 'bind' || name === 'bind_partial')
      return method(name, given, (call) => boundArguments(call, parameters));
    return name === 'empty' ? EMPTY : undefined;
  };
  return { kind: 'native', name: origin.name, source: given, attribute };
};

function boundArguments(call: Call, parameters: readonly Parameter[]): Native {
  const { context } = call;
  const { args, keywords } = call.rest();
  const valueOf = ({ name, kind }: Parameter): Value | undefined => {
    if (kind === 'VAR_POSITIONAL') return args.length > 0 ? tuple(args.splice(0)) : undefined;
    if (kind === 'VAR_KEYWORD') {
      const pairs = [...keywords].map(([key, value]): Entry => [constant(key), value]);
      keywords.clear();
      return pairs.length > 0 ? context.dict(pairs) : undefined;
    }
    if (kind === 'POSITIONAL_ONLY' || (kind === 'POSITIONAL_OR_KEYWORD' && args.length > 0)) return args.shift();
    const named = keywords.get(name);
    keywords.delete(name);
    return named;
  };
  const listed = (read: (parameter: Parameter) => Value | undefined): Entry[] =>
    parameters.flatMap((parameter): Entry[] => {
      const value = read(parameter);
      return value ? [[constant(parameter.name), value]] : [];
    });
  const bound = context.dict(listed(valueOf));
  if (args.length + keywords.size > 0)
    call.refuse('These arguments do not fit the function, so Python stops with an error.', 'Correct the call.');

  const attribute: Native['attribute'] = (name, site) => {
    if (name === 'arguments') return bound;
    const held = ({ name: key }: Parameter): Value | undefined =>
      valueFor(entriesOf(bound) ?? refuse(site, UNREAD), constant(key));
    if (name === 'args' || name === 'kwargs') return asPassed(context, site, parameters, held)[name];
    const applyDefaults = (): Value => {
      const fallback = ({ kind, fallback: own }: Parameter): Value | undefined =>
        kind === 'VAR_POSITIONAL' ? tuple([]) : kind === 'VAR_KEYWORD' ? context.dict([]) : own;
      context.store.write(bound.cell, entries(listed((parameter) => held(parameter) ?? fallback(parameter))));
      return NONE;
    };
    return name === 'apply_defaults' ? method(name, bound, applyDefaults) : undefined;
  };
  return { kind: 'native', name: call.name, source: bound, attribute };
}

const UNREAD = 'These arguments cannot be worked out from the script.';

/** Arguments go by position until one is missing. */
function asPassed(
  context: Context,
  site: Site,
  parameters: readonly Parameter[],
  held: (parameter: Parameter) => Value | undefined,
): Record<'args' | 'kwargs', Value> {
  const [args, keywords]: [Value[], Entry[]] = [[], []];
  let isByName = false;
  for (const parameter of parameters) {
    const [{ name, kind }, value] = [parameter, held(parameter)];
    isByName ||= value === undefined || kind === 'KEYWORD_ONLY';
    if (value === undefined) continue;
    if (kind === 'VAR_KEYWORD') keywords.push(...(entriesOf(value) ?? refuse(site, UNREAD)));
    else if (isByName) keywords.push([constant(name), value]);
    else args.push(...(kind === 'VAR_POSITIONAL' ? (itemsOf(value) ?? refuse(site, UNREAD)) : [value]));
  }
  return { args: tuple(args), kwargs: context.dict(keywords) };
}

const fullArgumentSpec: FunctionModel = (call) => {
  const { context } = call;
  const parameters = parametersOf(inspected(call, false));
  const ofKind = (wanted: Parameter['kind']): Parameter[] => parameters.filter(({ kind }) => kind === wanted);
  const names = (some: readonly Parameter[]): Value[] => some.map(({ name }) => constant(name));
  const defaults = parameters.filter(isPositional).flatMap(({ fallback }) => fallback ?? []);
  const named = ofKind('KEYWORD_ONLY').flatMap(({ name, fallback }): Entry[] =>
    fallback ? [[constant(name), fallback]] : [],
  );
  return record(context, 'FullArgSpec', {
    args: context.list(names(parameters.filter(isPositional))),
    varargs: names(ofKind('VAR_POSITIONAL'))[0] ?? NONE,
    varkw: names(ofKind('VAR_KEYWORD'))[0] ?? NONE,
    defaults: defaults.length > 0 ? tuple(defaults) : NONE,
    kwonlyargs: context.list(names(ofKind('KEYWORD_ONLY'))),
    kwonlydefaults: named.length > 0 ? context.dict(named) : NONE,
    annotations: unknownCopy(context, unknown(call.site.span, 'Annotations are not followed.'), []),
  });
};

export const signatures: Readonly<Record<string, Model<FunctionModel>>> = {
  'inspect: signature': fresh('obj * follow_wrapped', signature),
  'inspect: getfullargspec': fresh('obj|func', fullArgumentSpec),
  'inspect: isclass isfunction ismethod': fresh('object', (call) => {
    const value = call.given('object') ?? NONE;
    // A cache makes another kind of object of a function.
    if (['opaque', 'library', 'native'].includes(value.kind) || (value.kind === 'function' && value.cache))
      return unknownTest(call.context, call.site);
    return constant(
      call.name === (value.kind === 'function' ? (value.self ? 'ismethod' : 'isfunction') : `is${value.kind}`),
    );
  }),
};
