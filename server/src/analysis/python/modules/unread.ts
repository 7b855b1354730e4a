// Code that cannot be read may import the user's own modules, and change their settings.
import { unknown } from '../../domain/obstacles';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Library, Value } from '../../machine/values';
import { forgetSettings } from '../evaluate/unknown-code';
import { rootOf } from './modelled';
import { isInstalled } from './putting-off';

/** For a call of such code, or an import that has no other use. An installed package knows nothing of the user's. */
export function mayChangeSettings(context: Context, { span }: Site, code: Value): void {
  if (code.kind !== 'library' || code.unread === undefined) return;
  const spared = span.inside?.source.name.split(/[./]/, 1)[0] ?? '';
  if ([rootOf(code.path), spared].some((root) => root !== '' && isInstalled(context, root))) return;
  const { reason, advice } = code.unread;
  const { doubts, loaded } = context.modules;
  doubts.push({ obstacle: unknown(span, `${reason} It may change a setting in another module.`, advice), spared });
  for (const module of loaded.values()) applyDoubts(context, module);
}

export function applyDoubts(context: Context, { path, members }: Library): void {
  const doubt = context.modules.doubts.findLast(({ spared }) => spared !== rootOf(path));
  if (doubt && members && isInstalled(context, rootOf(path)) === false)
    forgetSettings(context, doubt.obstacle, members);
}
