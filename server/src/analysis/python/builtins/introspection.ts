// The builtins that ask what a value is, or reach its members by name.
import { constant, FALSE, NONE, textOf, TRUE } from '../../domain/plain';
import { unionOf } from '../../domain/reach';
import { gapless } from '../../domain/signal';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { opaque, type Instance, type Value } from '../../machine/values';
import { forkValues, truthOf, undecided } from '../control/branches';
import { getAttribute, setAttribute } from '../evaluate/attributes';
import { ANY_MEMBER, dataMembersOf, inherited, lineageOf } from '../evaluate/classes';
import { isDiscarded } from '../evaluate/unknown-code';
import { loadModule } from '../modules/loading';
import { rootOf } from '../modules/modelled';
import { mayChangeSettings } from '../modules/unread';
import { answerAbout, hasUsualMember, typeTests } from './types';

function hasMember(owner: Instance, name: string): Value {
  const holders = [owner, ...lineageOf(owner.of)].filter(({ members }) => members.own(name));
  const doubts = holders.flatMap(({ members }) => members.doubtOf(name) ?? []);
  const member = inherited(lineageOf(owner.of), name);
  // A property that raises counts as missing.
  const isProperty = member?.kind === 'function' && member.binding?.endsWith('property');
  if (holders.length > doubts.length && !isProperty) return TRUE;
  // A base that is not the script's own gives it members too, and every object has special ones.
  const isOpen = name.startsWith('__') || (owner.of.style !== 'plain' && /^(?:_|count$|index$)/.test(name));
  const added = owner.members.own(ANY_MEMBER) ?? inherited(lineageOf(owner.of), ANY_MEMBER);
  if (holders.length === 0 && !isOpen && !added) return FALSE;
  return opaque(gapless(unionOf([...doubts, signalOf(added ?? NONE).reach])));
}

/** The name comes from a file of settings, say. Each member that holds data may be the one. */
function setAnyMember(context: Context, site: Site, owner: Value, name: Value, value: Value): void {
  for (const member of dataMembersOf(owner)) {
    const set = (): Value => {
      setAttribute(context, site, owner, member, value);
      return NONE;
    };
    forkValues(context, undecided(site, signalOf(name).reach), set, () => NONE);
  }
}

export const introspection: Readonly<Record<string, Model<FunctionModel>>> = {
  ...typeTests,
  'builtins: callable': fresh('object', (call) => {
    const value = call.given('object') ?? NONE;
    return answerAbout(call, value, hasUsualMember(value, '__call__'));
  }),
  'builtins: hasattr': fresh('object name', (call) => {
    const [owner, name = ''] = [call.given('object') ?? NONE, textOf(call.given('name'))];
    if (owner.kind === 'instance' && name !== '') return hasMember(owner, name);
    if (
      owner.kind === 'function' &&
      /^[a-z]|^__wrapped__$/.test(name) &&
      owner.members.own(name) &&
      !owner.members.doubtOf(name)
    )
      return TRUE;
    return answerAbout(call, owner, hasUsualMember(owner, name));
  }),
  'builtins: getattr': fresh('object name value', (call) => {
    const { context, site } = call;
    const [owner, name, fallback] = [call.given('object') ?? NONE, call.text('name') ?? '', call.given('value')];
    const read = (): Value => getAttribute(context, { span: site.span }, owner, name);
    if (fallback === undefined) return read();
    const isThere = context.interpreter.call({ kind: 'library', path: 'builtins.hasattr' }, [owner, constant(name)], {
      span: site.span,
    });
    return forkValues(context, truthOf(context, site, isThere), read, () => fallback);
  }),
  'importlib: import_module': fresh('name package', (call) => {
    const [, dots = '', name = ''] = /^(\.*)(.*)$/s.exec(call.text('name') ?? '') ?? [];
    const within = (call.text('package') ?? '').split('.');
    const base = dots === '' ? [] : within.slice(0, within.length + 1 - dots.length);
    const module = loadModule(call.context, call.site, [...base, name].filter(Boolean).join('.'));
    if (isDiscarded(call.site)) mayChangeSettings(call.context, call.site, module);
    return module;
  }),
  'builtins: __import__': fresh('name', (call) => {
    const name = call.text('name') ?? '';
    const module = loadModule(call.context, call.site, name);
    if (isDiscarded(call.site)) mayChangeSettings(call.context, call.site, module);
    return loadModule(call.context, call.site, rootOf(name));
  }),
  'builtins: setattr object.__setattr__': fresh('object name value', (call) => {
    const { context, site } = call;
    const [owner, name, value] = [call.required('object'), call.required('name'), call.given('value') ?? NONE];
    if (textOf(name) === undefined && 'members' in owner) setAnyMember(context, site, owner, name, value);
    else setAttribute(context, site, owner, call.text('name') ?? '', value);
    return NONE;
  }),
};
