// Code that reaches a limit is left unfinished, and may have set more than was seen.
import { ownersWrittenIn } from '../../../syntax/module-facts';
import { declarationsIn, freeNamesIn } from '../../../syntax/names';
import type { ParseNode } from '../../../syntax/tree';
import { words } from '../../domain/names';
import { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { reachedFrom } from '../../machine/dependence';
import type { Scope } from '../../machine/scope';
import type { Value } from '../../machine/values';
import { SETTING, unknownResult } from '../../operations/trouble/unknown';
import type { Obstacle } from '../../result';
import { forgetSettings, spoil, unknownCall } from '../evaluate/unknown-code';

/** Through these, code sets variables that its text does not name. */
const SETS_ANY = words('exec globals');

/** What these, and the functions that they lead to, could have set outside themselves is unknown. */
export function giveUpOnCalls(context: Context, obstacle: Obstacle, callees: readonly Value[]): void {
  for (const callee of reachedFrom(callees)) {
    if (callee.kind !== 'function') continue;
    const { node, scope } = callee;
    for (const { d } of declarationsIn(node).flatMap((it) => it.d.targets))
      (scope.homeOf(d.value) ?? scope).bind(d.value, unknownResult(context, obstacle, []));
    giveUpOnWrites(context, obstacle, scope, node);
  }
}

/** A call of code that is not run. It may do anything with its arguments, and with the objects that it can get at. */
export function unfollowedCall(
  { context, name, site, args, keywords }: Call,
  callee: Value,
  obstacle: Obstacle,
): Value {
  const reached = [...reachedFrom([callee])].filter(({ kind }) => ['table', 'list', 'dict', 'instance'].includes(kind));
  return unknownCall(
    new Call(context, name, site, [...args, ...reached], keywords),
    { ...SETTING, holds: [] },
    obstacle,
  );
}

/** The settings of the modules and classes that some code writes to are unknown. */
export function giveUpOnWrites(context: Context, obstacle: Obstacle, scope: Scope, code: ParseNode): void {
  if (freeNamesIn(code).some((name) => SETS_ANY.has(name))) forgetSettings(context, obstacle, scope.module);
  for (const owner of scope.valuesOf(ownersWrittenIn(code))) {
    if (owner.kind === 'class') forgetSettings(context, obstacle, owner.members);
    if (owner.kind === 'library') spoil(context, obstacle, [owner]);
  }
}
