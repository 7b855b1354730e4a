// `import` and `from`, and the members of a module.
import { isBinding, isVariable, nodesIn, remembered } from '../../../syntax/names';
import { ParseNodeType, spanOf, type ImportFromNode, type ImportNode, type NameNode } from '../../../syntax/tree';
import { unknown } from '../../domain/obstacles';
import { constant, NONE, textOf } from '../../domain/plain';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Scope } from '../../machine/scope';
import { itemsOf, tuple, type Library, type Value } from '../../machine/values';
import { unknownResult } from '../../operations/trouble/unknown';
import { forkValues } from '../control/branches';
import { membersAsDict } from '../evaluate/classes';
import { isForeign, isModelled, libraryValue, mayExport } from '../evaluate/libraries';
import { forgetSettings } from '../evaluate/unknown-code';
import { unboundName } from '../script';
import { loadModule, outside, unreadModule } from './loading';
import { rootOf } from './modelled';
import { absoluteName, imported, later, packageOf, putsOff } from './putting-off';
import { mayChangeSettings } from './unread';

const namesReadIn = remembered(
  (module) => new Set([...nodesIn(module)].filter(isVariable).flatMap((use) => (isBinding(use) ? [] : use.d.value))),
);

export function executeImport(context: Context, scope: Scope, node: ImportNode | ImportFromNode): void {
  const site = context.siteOf(node);
  const load = (module: string, name: string | undefined, take: (loaded: Value, at: Site) => Value): Value => {
    const path = name === undefined ? module : `${module}.${name}`;
    const now = (at: Site): Value => take(loadModule(context, at, module), at);
    // A package's `from . import part` asks the package for `part`.
    return putsOff(context, scope, module, name) ? later(path, now, (at) => loadModule(context, at, path)) : now(site);
  };
  const member = (owner: Value, name: string, at: Site): Value => context.interpreter.attribute(owner, name, at);
  const bind = (name: NameNode, value: Value): void => {
    scope.bind(name.d.value, value, spanOf(name));
    // Stream has the same modules, so one that a `try` allows to be missing is.
    if (value.kind !== 'library' || !value.unread || (value.unread.kind === 'missing' && context.raising.isWatched))
      return;
    if (!namesReadIn(context.places.fileOf(node).module).has(name.d.value)) mayChangeSettings(context, site, value);
  };

  if (node.nodeType === ParseNodeType.Import) {
    for (const { d } of node.d.list) {
      const [name, module] = [d.alias ?? d.module.d.nameParts[0], absoluteName(packageOf(scope), d.module)];
      const steps = d.alias ? module.split('.').slice(1) : [];
      const value = load(module, undefined, (_, at) =>
        steps.reduce((owner, step) => member(owner, step, at), loadModule(context, at, rootOf(module))),
      );
      if (name) bind(name, value);
    }
    return;
  }
  const module = absoluteName(packageOf(scope), node.d.module);
  if (node.d.isWildcardImport) importAll(context, scope, site, loadModule(context, site, module));
  for (const { d } of node.d.imports) {
    const [name, alias] = [d.name.d.value, d.alias ?? d.name];
    const value = load(module, name, (loaded, at) => member(loaded, name, at));
    bind(alias, value);
  }
}

export function memberOfModule(context: Context, site: Site, owner: Library, name: string): Value {
  const { members, path, load } = owner;
  if (load) return context.interpreter.attribute(load(site), name, site);
  if (members === undefined) return outside(context, `${path}.${name}`, owner);
  if (name === '__dict__') {
    context.modules.relyOnAll();
    return membersAsDict(context, { ...owner, members });
  }
  const own = members.own(name);
  if (own) return imported(site, own);

  const isPackage = packageOf(members) === path;
  const found = isPackage ? context.resolver.findModule(`${path}.${name}`) : undefined;
  if (found && found.kind !== 'missing') return loadModule(context, site, `${path}.${name}`);
  const fallback = members.own('__getattr__');
  if (fallback) return context.interpreter.call(fallback, [constant(name)], { span: site.span });
  if (members.starred.length > 0 || name.startsWith('__')) return unboundName(context, members, name, site.span);
  const reason = `The module ${path} has nothing called ${name}.`;
  return unreadModule(`${path}.${name}`, { kind: 'missing', reason, advice: 'Check its spelling, and the version.' });
}

function importAll(context: Context, scope: Scope, site: Site, module: Value): void {
  if (module.kind !== 'library') return;
  const { members } = module;
  if (!context.raising.isWatched) mayChangeSettings(context, site, module);
  const listed = members?.own('__all__');
  const names = listed ? itemsOf(listed)?.map(textOf) : members?.names().filter((name) => !/^[_*]/.test(name));
  if (members === undefined || names === undefined || !names.every((name) => name !== undefined))
    return importUnknownNames(context, scope, site, module.path);
  for (const path of listed ? [] : members.starred) importUnknownNames(context, scope, site, path);
  for (const name of names) {
    const take = (): Value => {
      scope.bind(name, members.own(name) ?? memberOfModule(context, site, module, name), site.span);
      return NONE;
    };
    // Where the module may lack the name, the importer may keep its own.
    const doubt = scope.own(name) && members.doubtOf(name);
    forkValues(context, doubt ? { site, reach: doubt } : true, take, () => NONE);
  }
}

/** A module that is not read may have any name, as one of local settings does, and that replaces the script's own. */
function importUnknownNames(context: Context, scope: Scope, { span }: Site, path: string): void {
  const obstacle = unknown(
    span,
    'This import may replace a value that the script has set.',
    'Import the names that you need.',
  );
  if (isForeign(path)) forgetSettings(context, obstacle, scope);
  for (const name of scope.names().filter((own) => !/^[_*]/.test(own) && mayExport(path, own))) {
    const value = scope.own(name) ?? NONE;
    // Another name for a module, such as `np`, means the same in any package, and no package has readings.
    const isKept = isForeign(path) || value.kind === 'table' || (value.kind === 'library' && !isModelled(value.path));
    if (isModelled(`${path}.${name}`)) scope.bind(name, libraryValue(context, `${path}.${name}`));
    else if (!isKept) scope.bind(name, unknownResult(context, { ...obstacle, isSetting: true }, [value]));
  }
  scope.bind('*', tuple([...scope.starred, path].map((own): Value => ({ kind: 'library', path: own }))));
}
