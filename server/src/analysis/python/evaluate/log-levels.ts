// A logger counts as a setting. The data may decide its level, so long as the script does not read that back.
import { dependsOnRows } from '../../domain/reach';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { tuple, type Value } from '../../machine/values';
import { refuse } from '../../operations/trouble/unknown';

export function noteLogLevel({ context, name, args, keywords }: Call): void {
  if (!/^(?:setLevel|basicConfig|disable)$/.test(name)) return;
  const { reach } = signalOf(tuple([...args, ...keywords.values()]));
  context.isLogLevelOfData ||= context.raising.isUnderTestOfData || dependsOnRows(reach);
}

export function refuseLogLevel(context: Context, site: Site, owner: Value, name: string): void {
  const mayBeLogger = context.isLogLevelOfData && (owner.kind === 'opaque' || owner.kind === 'library');
  if (mayBeLogger && /^(?:level|getEffectiveLevel|isEnabledFor)$/.test(name))
    refuse(site, 'The readings decide the level of this logger.', 'Keep the level in a variable, and use that.');
}
