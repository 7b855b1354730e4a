// A call that leaves the script for imported code, or that a declaration speaks of.
import { unknown } from '../../domain/obstacles';
import { obstaclesOf, type Reach } from '../../domain/reach';
import { NotUnderstood, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { isShorterThan } from '../../machine/declarations';
import { signalOf } from '../../machine/dependence';
import { localLimitIn } from '../../machine/limits';
import type { Scope } from '../../machine/scope';
import { tuple, type Value } from '../../machine/values';
import { giveUpOnCalls, unfollowedCall } from './giving-up';
import { imported } from './putting-off';

/** How to run the call, if it needs more than running. */
export function boundaryOf(
  context: Context,
  site: Site,
  callee: Value,
): ((call: Call, run: () => Value) => Value) | undefined {
  const declared = declaredName(context, site, callee);
  if (declared !== undefined)
    return (call, run) =>
      context.declarations.underSetting(declared, site.span, () =>
        callee.kind === 'library' ? run() : follow(call, callee, run),
      );
  const leaves = site.span.inside === undefined && isImported(context, callee);
  return leaves ? (call, run) => follow(call, callee, run) : undefined;
}

function isImported({ places, script }: Context, callee: Value): boolean {
  if (callee.kind === 'function') return places.sourceOf(callee.node) !== undefined;
  const home = callee.kind === 'class' ? callee.members.parent?.module : undefined;
  return home !== undefined && home !== script.scope;
}

const declaredNames = new WeakMap<Scope, string | undefined>();

/** A function may be declared under any name that a loaded module has for it. */
function declaredName({ settings: { declared }, modules }: Context, site: Site, callee: Value): string | undefined {
  if (declared === undefined) return undefined;
  if (callee.kind === 'library') return declared.has(callee.path) ? callee.path : undefined;
  if (modules.isImporting || (callee.kind !== 'function' && callee.kind !== 'class')) return undefined;
  // Its members are the same, whatever it is bound to.
  const { members } = callee;
  const namesIt = (name: string): boolean => {
    const [root = '', ...steps] = name.split('.');
    const named = steps.reduce((owner, step) => {
      const member = owner?.own(step);
      const value = member && imported(site, member);
      return value && 'members' in value ? value.members : undefined;
    }, modules.loaded.get(root)?.members);
    return named === members;
  };
  if (!declaredNames.has(members)) declaredNames.set(members, [...declared.keys()].find(namesIt));
  return declaredNames.get(members);
}

/** What can be read is never overridden. A declaration stands for the whole call, if a part of it has no number. */
function follow(call: Call, callee: Value, run: () => Value): Value {
  const { context, site, args, keywords } = call;
  const operands = [callee, ...args, ...keywords.values()];
  const declaration = context.declarations.running;
  const reachOf = (...values: Value[]): Reach => signalOf(tuple([...values, ...operands])).reach;
  const given = declaration ? obstaclesOf(reachOf()) : [];
  const whole = (): Value => {
    const { uncaught } = context.raising;
    const before = uncaught.length;
    const result = context.declarations.setAside(() => context.sparingly(run));
    if (declaration === undefined) return result;
    const reach = reachOf(result);
    const stops = uncaught.slice(before).flatMap(({ lack }) => lack?.guard?.reach ?? []);
    const gap = [reach, ...stops].flatMap(obstaclesOf).find((it) => it.kind !== 'unbounded' && !given.includes(it));
    if (gap && !isShorterThan(declaration, reach, site.span)) throw new NotUnderstood(gap);
    return result;
  };
  try {
    return context.tentatively(whole);
  } catch (error) {
    if (error instanceof NotUnderstood) return unfollowedCall(call, callee, error.obstacle);
    const obstacle = unknown(context.current.inside ? context.current : site.span, localLimitIn(error));
    giveUpOnCalls(context, obstacle, [callee]);
    return unfollowedCall(call, callee, obstacle);
  }
}
