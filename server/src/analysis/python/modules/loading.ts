// Finds a module and runs its top level, once.
import { factsOf } from '../../../syntax/module-facts';
import { lineOf } from '../../../syntax/parse';
import { constant, FALSE, NONE, TRUE } from '../../domain/plain';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { LibraryChanged } from '../../machine/limits';
import { Scope } from '../../machine/scope';
import type { Library, Value } from '../../machine/values';
import type { FoundModule, Source, Unread } from '../../sources';
import { libraryValue } from '../evaluate/libraries';
import { unboundName } from '../script';
import { findRoot } from './modelled';
import { runTopLevel } from './top-level';
import { applyDoubts } from './unread';

/** A module runs only once here. A branch takes back what it did to other modules, and this variable of its own with that. */
const HAS_PATCHED = '__has patched__';

/** The module by its whole dotted name, after the packages that it is in. */
export function loadModule(context: Context, site: Site, name: string): Value {
  if (name === '__main__') return { kind: 'library', path: name, members: context.script.scope };
  const dot = name.lastIndexOf('.');
  const parent = dot < 0 ? undefined : loadModule(context, site, name.slice(0, dot));
  if (parent && (parent.kind !== 'library' || parent.members === undefined)) return outside(context, name, parent);
  // The package may have imported it.
  const known = context.modules.loaded.get(name);
  if ((known?.members?.own(HAS_PATCHED) ?? TRUE) !== TRUE)
    throw new LibraryChanged(`${name} changes another module, and may already have been imported. Import it once.`);
  if (known) return known;

  const found = parent ? context.resolver.findModule(name) : findRoot(context, name);
  if (found === undefined) return libraryValue(context, name);
  const module = 'reason' in found ? unreadModule(name, found) : runModule(context, site, name, found);
  context.modules.loaded.set(name, module);
  if (module.members?.own(HAS_PATCHED)) module.members.bind(HAS_PATCHED, TRUE);
  applyDoubts(context, module);
  // After `from .alma import alma`, the package's `alma` is the function, though the module is loaded later.
  const [member, own] = [name.slice(dot + 1), parent?.members?.own(name.slice(dot + 1))];
  if (module.members && !(own?.kind === 'library' && own.load)) parent?.members?.bind(member, module);
  return module;
}

/** Something in a module that is not read. */
export function outside(context: Context, path: string, module: Value): Value {
  return module.kind === 'library' && module.unread ? unreadModule(path, module.unread) : libraryValue(context, path);
}

export function unreadModule(path: string, unread: Unread): Library {
  return { kind: 'library', path, unread };
}

function runModule(context: Context, site: Site, name: string, found: Exclude<FoundModule, Unread>): Library {
  const source = found.kind === 'source' ? found.source : undefined;
  const [error] = source?.parsed.errors ?? [];
  if (source && error) {
    const reason = `${source.name} has a syntax error on line ${lineOf(source.parsed, error.span.start)}.`;
    return unreadModule(name, { kind: 'unread', reason, advice: 'Correct it.' });
  }
  if (!found.isInstalled && !name.includes('.') && context.files.mayHideModules)
    return unreadModule(name, shadowed(name));
  const isPackage = found.kind === 'namespace' || found.isPackage;
  return context.importing(site, source?.parsed.text.length ?? 0, () => {
    const members = moduleScope(context, name, isPackage, source);
    const module: Library = { kind: 'library', path: name, members };
    // A cycle of imports ends here, with the names that the module has so far.
    context.modules.loaded.set(name, module);
    if (source === undefined) return module;
    const ends = runTopLevel(context, members, source);
    if (!found.isInstalled && factsOf(source.parsed.module).patches) members.bind(HAS_PATCHED, FALSE);
    if (ends) return module;
    const reason = `${source.name} raises an error when it is imported.`;
    return unreadModule(name, { kind: 'unread', reason, advice: 'Correct it.' });
  });
}

function shadowed(name: string): Unread {
  const reason = `The script changes sys.path in a way that cannot be worked out, so Python may find another ${name}.`;
  return { kind: 'unread', reason, advice: 'Write the folder as a constant, or add it with sys.path.append().' };
}

function moduleScope(context: Context, name: string, isPackage: boolean, source: Source | undefined): Scope {
  const scope: Scope = new Scope(context.store, 'module', undefined, {
    missing: (unbound, span) => unboundName(context, scope, unbound, span),
    isInput: () => false,
    input: () => undefined,
    onBind: () => {},
  });
  scope.bind('__name__', constant(name));
  scope.bind('__package__', constant(isPackage ? name : name.split('.').slice(0, -1).join('.')));
  scope.bind('__file__', source ? constant(source.path) : NONE);
  return scope;
}
