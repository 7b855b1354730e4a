// A package's `__init__` may import a hundred modules that the script never uses. They run only once they are used.
import { factsOf } from '../../../syntax/module-facts';
import type { ModuleNameNode } from '../../../syntax/tree';
import { textOf } from '../../domain/plain';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Scope } from '../../machine/scope';
import type { Library, Value } from '../../machine/values';
import { findRoot, rootOf } from './modelled';

export function packageOf(scope: Scope): string {
  return textOf(scope.module.own('__package__')) ?? '';
}

/** A relative import that has no package to start from keeps its dots, and so is not found. */
export function absoluteName(within: string, { d }: ModuleNameNode): string {
  const own = within.split('.').filter(Boolean);
  const base = d.leadingDots > 0 ? own.slice(0, Math.max(0, own.length + 1 - d.leadingDots)) : [];
  const dots = d.leadingDots > 0 && base.length === 0 ? '.'.repeat(d.leadingDots) : '';
  return dots + [...base, ...d.nameParts.map((it) => it.d.value)].join('.');
}

/** Whether the import of a module, or of this name in it, can wait. If so, that is noted. */
export function putsOff(context: Context, importer: Scope, module: string, name?: string): boolean {
  const { modules } = context;
  const root = rootOf(module);
  // An installed package knows nothing of the code that imports it.
  if (root !== rootOf(packageOf(importer))) return !modules.loaded.has(root) && isInstalled(context, root) === true;
  if (root === '' || !modules.mayPutOff || importer.kind !== 'module') return false;
  survey(context, module, name === undefined ? [] : [name]);
  // A part of a package, once imported, replaces the package's own name of that spelling.
  const [part = ''] = module.slice(packageOf(importer).length + 1).split('.');
  if ((importer.own(part)?.kind ?? 'library') !== 'library') modules.relyOnAll();
  return true;
}

/** Nothing for a package that is not read. */
export function isInstalled(context: Context, root: string): boolean | undefined {
  const found = findRoot(context, root);
  return found && 'isInstalled' in found ? found.isInstalled : undefined;
}

/** Looks through a module, and all of its package that it imports, for one that changes another. */
function survey(context: Context, module: string, names: readonly string[]): void {
  const { modules, resolver } = context;
  const found = resolver.findModule(module);
  const isPackage = found.kind === 'namespace' || (found.kind === 'source' && found.isPackage);
  if (isPackage) for (const name of names) survey(context, `${module}.${name}`, []);
  if (modules.putOff.has(module)) return;
  modules.putOff.add(module);
  const parent = module.slice(0, Math.max(0, module.lastIndexOf('.')));
  if (parent !== '') survey(context, parent, []);
  if (found.kind !== 'source') return;

  const { imports, patches, hasSetters } = factsOf(found.source.parsed.module);
  if (patches || (hasSetters && modules.loaded.has(module))) modules.relyOnAll();
  for (const it of imports) {
    const name = absoluteName(isPackage ? module : parent, it.module);
    // One of the user's own may be imported only to change a setting.
    if (rootOf(name) === rootOf(module) || isInstalled(context, rootOf(name)) === false)
      survey(context, name, it.names);
  }
}

/** A value that is worked out on first use. `meanwhile` answers if that needs the value itself. */
export function later(path: string, work: (site: Site) => Value, meanwhile: (site: Site) => Value): Library {
  let [result, isWorking]: [Value | undefined, boolean] = [undefined, false];
  const load = (site: Site): Value => {
    if (result || isWorking) return result ?? meanwhile(site);
    isWorking = true;
    try {
      return (result = work(site));
    } finally {
      isWorking = false;
    }
  };
  return { kind: 'library', path, load };
}

/** What an import that was put off stands for, now that it is used. */
export function imported(site: Site, value: Value): Value {
  return value.kind === 'library' && value.load ? value.load(site) : value;
}
