// The `inspect` module, with which a decorator finds an argument by its name.
import { ParamCategory } from '../../../syntax/tree';
import { unknown } from '../../domain/obstacles';
import { constant, NONE } from '../../domain/plain';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Call } from '../../machine/call';
import {
  entries,
  entriesOf,
  method,
  tuple,
  valueFor,
  type Entry,
  type Native,
  type UserFunction,
  type Value,
} from '../../machine/values';
import { refuse } from '../../operations/trouble/unknown';
import { instanceOf } from '../evaluate/classes';
import { madeClass } from '../evaluate/records';
import { foreignObject } from '../evaluate/unknown-code';

interface Parameter {
  readonly name: string;
  readonly kind: 'POSITIONAL_ONLY' | 'POSITIONAL_OR_KEYWORD' | 'VAR_POSITIONAL' | 'KEYWORD_ONLY' | 'VAR_KEYWORD';
  readonly fallback: Value | undefined;
}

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
  const layers = new Set([call.required('obj')]);
  for (const layer of layers) {
    if (layer.kind !== 'function' || layer.self || layer.members.own('__signature__')) break;
    const inner = unwraps ? layer.members.own('__wrapped__') : undefined;
    if (inner === undefined) return layer;
    layers.add(inner);
  }
  return call.unreadable('function');
}

const signature: FunctionModel = (origin) => {
  const { context, site } = origin;
  const source = origin.required('obj');
  const parameters = parametersOf(inspected(origin, true));
  const attribute: Native['attribute'] = (member) => {
    if (member === 'bind' || member === 'bind_partial')
      return method(member, source, (call) => boundArguments(call, parameters));
    if (member !== 'parameters') return undefined;
    const details = foreignObject(
      context,
      unknown(site.span, 'windowlint follows only the names of parameters.'),
      parameters.flatMap(({ fallback }) => fallback ?? []),
    );
    return context.dict(parameters.map(({ name }) => [constant(name), details]));
  };
  return { kind: 'native', name: origin.name, source, attribute };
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

const fullArgumentSpec: FunctionModel = (call) => {
  const { context } = call;
  const parameters = parametersOf(inspected(call, false));
  const ofKind = (wanted: Parameter['kind']): Parameter[] => parameters.filter(({ kind }) => kind === wanted);
  const names = (some: readonly Parameter[]): Value[] => some.map(({ name }) => constant(name));
  const defaults = parameters.filter(isPositional).flatMap(({ fallback }) => fallback ?? []);
  const values = {
    args: context.list(names(parameters.filter(isPositional))),
    varargs: names(ofKind('VAR_POSITIONAL'))[0] ?? NONE,
    varkw: names(ofKind('VAR_KEYWORD'))[0] ?? NONE,
    defaults: defaults.length > 0 ? tuple(defaults) : NONE,
    kwonlyargs: context.list(names(ofKind('KEYWORD_ONLY'))),
  };
  return instanceOf(context, madeClass(context, 'FullArgSpec', 'plain'), values);
};

export const signatures: Readonly<Record<string, Model<FunctionModel>>> = {
  'inspect: signature': fresh('obj', signature),
  'inspect: getfullargspec': fresh('obj|func', fullArgumentSpec),
};
