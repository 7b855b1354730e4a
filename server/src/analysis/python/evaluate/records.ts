// Dataclasses and named tuples, whose `__init__` is made from their fields.
import { NONE, numberOf } from '../../domain/plain';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { Scope } from '../../machine/scope';
import { method, type Field, type UserClass, type Value } from '../../machine/values';
import { callValue } from './calls';
import { inherited, lineageOf, memberOf, setMember } from './classes';

/** A class that a model makes. */
export function madeClass(
  { store }: Context,
  name: string,
  style: UserClass['style'],
  annotated: readonly string[] = [],
): UserClass {
  return { kind: 'class', name, ancestors: [], members: new Scope(store, 'members'), annotated, fields: [], style };
}

/** A field that is declared again keeps its place. */
export function merged(fields: readonly Field[]): Field[] {
  return [...new Map(fields.map((field) => [field.name, field])).values()];
}

/** Makes fields of the names that the class annotates. */
export function withFields(context: Context, of: UserClass, areByName = false): UserClass {
  // `_: KW_ONLY`
  const marker = of.annotated.includes('_') ? of.annotated.indexOf('_') : Infinity;
  const own = of.annotated.flatMap((name, at): Field | [] => {
    const value = inherited(lineageOf(of), name);
    const options = value?.kind === 'native' && value.name === 'field' ? value.options : undefined;
    const factory = options?.keywords.get('default_factory');
    const fixed = options ? options.keywords.get('default') : value;
    if (options && fixed) of.members.bind(name, fixed);
    const isByName = (numberOf(options?.keywords.get('kw_only')) ?? Number(areByName || at > marker)) !== 0;
    const given = numberOf(options?.keywords.get('init')) === 0 ? 'never' : isByName ? 'by name' : 'by position';
    // `__init__` leaves a default that it does not take to the class, where a subclass can replace it.
    const fallback: Field['fallback'] = (site) =>
      factory ? callValue(context, site, factory, []) : given === 'never' ? undefined : fixed;
    return at === marker ? [] : { name, fallback, given };
  });
  of.fields.splice(0, Infinity, ...merged([...of.fields, ...own]));
  if (!of.members.own('__init__'))
    of.members.bind(
      '__init__',
      method('__init__', undefined, (call) => initialise(call, of)),
    );
  return of;
}

function initialise(call: Call, of: UserClass): Value {
  const { context, site } = call;
  const { args, keywords } = call.rest();
  const self = args.shift();
  if (self?.kind !== 'instance') return call.unreadable('object');
  for (const { name, fallback, given } of of.fields) {
    const value = (given === 'by position' ? args.shift() : undefined) ?? keywords.get(name);
    const own = (given === 'never' ? undefined : value) ?? fallback?.(site);
    if (own) setMember(context, site, self, name, own);
  }
  // Whether it is called is settled when the dataclass is made, so a subclass cannot add one.
  const finish = inherited(lineageOf(of), '__post_init__') && memberOf(context, site, self, '__post_init__');
  if (finish?.kind === 'function' && finish.node.d.params.length > 1)
    call.refuse('windowlint cannot follow an InitVar.');
  if (finish) callValue(context, site, finish, []);
  return NONE;
}
