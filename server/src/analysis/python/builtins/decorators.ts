// The decorators of the standard library, and of the packages that check types or warn of old functions.
import { isNone, TRUE } from '../../domain/plain';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Call } from '../../machine/call';
import { method, type Value } from '../../machine/values';
import { SETTING } from '../../operations/trouble/unknown';
import { withFields } from '../evaluate/records';

/** A decorator that may be written with or without arguments. */
function decorating(call: Call, decorate: (value: Value) => Value): Value {
  const given = call.given('function');
  // What an unknown decorator has made of a function still holds it.
  const isFunction = given?.kind === 'opaque' && given.holds?.some(({ kind }) => kind === 'function');
  if (isFunction || given?.kind === 'function' || given?.kind === 'class') return decorate(given);
  return method(call.name, undefined, (next) => next.bind('function', (own) => decorate(own.required('function'))));
}

/** It leaves the function as it is, whatever its options. */
const transparent: FunctionModel = (call) => {
  call.rest();
  return decorating(call, (value) => value);
};

function wrapping({ context, site }: Call, wrapper: Value, wrapped: Value): Value {
  if (wrapper.kind !== 'function') return wrapper;
  const { members } = wrapper;
  if (wrapped.kind === 'function')
    for (const name of wrapped.members.names()) members.bind(name, wrapped.members.own(name));
  members.bind(
    '__name__',
    wrapped.kind === 'function' ? context.interpreter.attribute(wrapped, '__name__', site) : SETTING,
  );
  members.bind('__wrapped__', wrapped);
  return wrapper;
}

const cached: FunctionModel = (call) => {
  const given = call.given('maxsize');
  const size =
    call.name === 'cache' || isNone(given)
      ? Infinity
      : given?.kind === 'function'
        ? 128
        : (call.integer('maxsize') ?? 128);
  return decorating(call, (action) =>
    action.kind === 'function'
      ? { ...action, cache: { results: call.context.dict([]), size } }
      : call.unreadable('function'),
  );
};

export const decorators: Readonly<Record<string, Model<FunctionModel>>> = {
  'functools: wraps': fresh('wrapped ~assigned ~updated', (call) => {
    const wrapped = call.required('wrapped');
    return decorating(call, (wrapper) => wrapping(call, wrapper, wrapped));
  }),
  'functools: update_wrapper': fresh('wrapper wrapped ~assigned ~updated', (call) =>
    wrapping(call, call.required('wrapper'), call.required('wrapped')),
  ),
  'functools: lru_cache cache': fresh('maxsize|function ~typed', cached),
  'functools: cached_property': fresh('x|func', (call) => {
    const action = call.required('x');
    return action.kind === 'function' ? { ...action, binding: 'cached property' } : call.unreadable('function');
  }),
  'numba: jit njit': fresh('function **', transparent),
  'abc: abstractmethod': fresh('function', transparent),
  'typing: final overload override no_type_check': fresh('function', transparent),
  // These raise or warn whatever the readings are, and otherwise only pass the call on.
  'typeguard: typechecked typeguard_ignore': fresh('function|target|func **', transparent),
  'beartype: beartype': fresh('function|obj **', transparent),
  'deprecation: deprecated': fresh('function *args **', transparent),
  'deprecated: deprecated': fresh('function *args **', transparent),
  'warnings: deprecated': fresh('function **', transparent),
  'typing_extensions: deprecated final override': fresh('function **', transparent),
  'typeguard: check_argument_types check_return_type': fresh('*args', (call) => {
    call.rest();
    return TRUE;
  }),
  'dataclasses: dataclass': fresh('function * ~frozen ~slots ~repr ~eq ~order kw_only ~unsafe_hash', (call) => {
    const isByName = call.flag('kw_only');
    return decorating(call, (of) => (of.kind === 'class' ? withFields(call.context, of, isByName) : of));
  }),
};
