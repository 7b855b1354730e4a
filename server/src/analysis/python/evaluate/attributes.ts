// `value.name`, read and written.
import { ParseNodeType } from '../../../syntax/tree';
import { words } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { constant, isNone, NONE, numberOf, textOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH } from '../../domain/reach';
import { isCalled } from '../../domain/rows';
import { combine, CONSTANT } from '../../domain/signal';
import { durationMember } from '../../library/pandas/durations';
import { METHODS } from '../../library/registry';
import { tableMember } from '../../library/table-members';
import { NotUnderstood, type Call, type Site } from '../../machine/call';
import { asValue, type Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { LimitReached } from '../../machine/limits';
import { entries, method, opaque, settled, type Opaque, type UserFunction, type Value } from '../../machine/values';
import { writeAttribute } from '../../operations/tables/editing';
import { replaceRows } from '../../operations/tables/sharing';
import { needsObject, noteUseOfLabel } from '../../operations/trouble/failures';
import { refuse, unknownCopy } from '../../operations/trouble/unknown';
import { asNumber, dtypeOf } from '../../operations/values/conversions';
import { callDictMethod, callListMethod, isListMethod } from '../builtins/collection-methods';
import { callTextMethod } from '../builtins/strings';
import { hasUsualMember, isKnownType, typeOf } from '../builtins/types';
import { forEachChoice, overOptions } from '../control/branches';
import { dependingOn } from '../control/joining';
import { fileMember } from '../files/paths';
import { memberOfModule } from '../modules/imports';
import { inherited, lineageOf, memberOf, membersAsDict, setMember } from './classes';
import { refuseLogLevel } from './log-levels';
import { memberOfOpaque, writeOpaque } from './opaques';
import { ofUnknownRows, orUnknownPart, reportOf, spoil, storeOutside } from './unknown-code';

/** No table has these, so an input that does is one row's text. */
const TEXT_METHODS = words('lower upper strip startswith endswith is_integer');

/** These are not modelled, and give nothing through which a table could be edited. */
const DISPLAYS = words('plot hist boxplot style info');

const SCOPES = words('__globals__ __closure__ __defaults__ __kwdefaults__ __builtins__ f_globals f_locals');

export function getAttribute(context: Context, site: Site, owner: Value, name: string): Value {
  if (SCOPES.has(name)) throw new LimitReached(`The script gets at its variables through ${name}.`);
  if (owner.kind === 'choice')
    return overOptions(context, site, owner, (option) => getAttribute(context, site, settled(option), name));
  if (name === 'name' && owner.kind === 'constant' && owner.enumName) return constant(owner.enumName);
  if ((isNone(owner) || textOf(owner) !== undefined) && hasUsualMember(owner, name) === false)
    context.raising.fail(site);
  else if (isNone(owner) && !name.startsWith('__')) context.raising.noteStop(site);
  if (name === 'register' && owner.kind === 'class' && !inherited(lineageOf(owner), name))
    throw new LimitReached('The script changes which classes count as a kind of another, which is not followed.');
  const type = name === '__class__' ? typeOf(owner) : undefined;
  if (type) return type;
  if (name === '__name__' && owner.kind === 'class') return constant(owner.name);
  if (name === '__name__' && owner.kind === 'library' && isKnownType(owner.path))
    return constant(owner.path.replace(/.*\./, ''));
  return orUnknownPart(context, site, [owner], () => {
    refuseLogLevel(context, site, owner, name);
    switch (owner.kind) {
      case 'table':
        if (TEXT_METHODS.has(name)) return getAttribute(context, site, asNumber({ context }, owner), name);
        if (name === 'copy' && owner.cell.value.isList)
          return method(name, owner, () =>
            context.interpreter.call({ kind: 'library', path: 'copy.copy' }, [owner], { span: site.span }),
          );
        context.usesInputsAsTables ||= !owner.cell.value.timeline.isUnsure;
        if (DISPLAYS.has(name) && !owner.cell.value.columns.some((column) => isCalled(column, name)))
          return reportOf(context, unknown(site.span, `windowlint cannot follow ${name}.`), [owner]);
        return ofUnknownRows(context, owner, asValue(context, tableMember(context, site, owner, name)));
      case 'library':
        return memberOfModule(context, site, owner, name);
      case 'native':
        return (
          owner.attribute?.(name, site) ??
          refuse(site, `windowlint cannot follow .${name} on the result of ${owner.name}().`)
        );
      case 'opaque':
        // These give the state of an iterator, or the array that a window's chunk is cut from.
        if (owner.iteration || name === 'base') refuse(site, `windowlint cannot follow .${name} here.`);
        noteUseOfLabel(context, site, owner);
        needsObject(context, site, owner);
        return owner.signal.reach === NO_REACH ? memberOfSetting(site, owner, name) : memberOfOpaque(owner, name);
      case 'instance':
      case 'class': {
        const member = memberOf(context, site, owner, name);
        if (member === undefined) context.raising.noteStop(site);
        return member ?? refuse(site, `The object is not known to have a member called ${name}.`);
      }
      case 'list':
        // It may stand for an index or a deque, and not all their members are methods.
        if (site.node === undefined && !isListMethod(name)) refuse(site, `windowlint cannot follow .${name} here.`);
        return method(name, owner, (call) => callListMethod(call, owner));
      case 'dict':
        return method(name, owner, (call) => callDictMethod(call, owner));
      case 'duration':
      case 'offset':
        return durationMember(owner, name) ?? opaque(combine([]));
      case 'function':
        return memberOfFunction(context, site, owner, name);
      default: {
        const text = textOf(owner);
        // Only a member of an enum has a `value`.
        if (text !== undefined && name === 'value') return constant(text);
        if (text !== undefined) return method(name, owner, (call) => callTextMethod(call, text));
        const number = numberOf(owner);
        if (number !== undefined && name === 'astype')
          return method(name, owner, (call) => call.bind('dtype', (own) => castNumber(own, number)));
        if (number !== undefined && name === 'item') return method(name, owner, () => owner);
        if (owner.kind === 'tuple' && tablesIn([owner]).length > 0) return memberOfStack(context, site, owner, name);
        return tablesIn([owner]).length > 0
          ? refuse(site, `windowlint cannot follow ${name} here.`)
          : memberOfOpaque(opaque(combine([signalOf(owner)])), name);
      }
    }
  });
}

/** Unless it is called on the spot, what is named like a method may as well be a flag. */
function memberOfSetting(site: Site, owner: Opaque, name: string): Value {
  const member = fileMember(undefined, name) ?? memberOfOpaque(owner, name);
  const mayBeFlag = member.kind === 'native' && site.node === undefined && owner.dimensions === 0;
  return mayBeFlag ? { kind: 'choice', options: [member, owner], condition: NO_REACH } : member;
}

function castNumber(call: Call, number: number): Value {
  const { kind, isWide } = dtypeOf(call.value('dtype'));
  return isWide && Number.isFinite(number)
    ? constant(kind === 'integer' ? Math.trunc(number) : number)
    : opaque(combine([signalOf(constant(number))]));
}

function memberOfFunction(context: Context, site: Site, owner: UserFunction, name: string): Value {
  const { node, members, cache } = owner;
  if (name === 'setter')
    return method(name, owner, (call) =>
      call.bind('function', (own) => ({ ...owner, setter: own.required('function') })),
    );
  if (name === 'cache_clear')
    return method(name, owner, () => {
      if (cache) context.store.write(cache.results.cell, entries([]));
      return NONE;
    });
  // A decorator that is taken to change nothing hides a layer of wrapping.
  const own = name === '__wrapped__' ? undefined : members.own(name);
  if (own) return dependingOn(context, members.doubtOf(name) ?? NO_REACH, own);
  if (name === '__dict__') return membersAsDict(context, owner);
  if (name === '__name__') return constant(node.nodeType === ParseNodeType.Lambda ? '<lambda>' : node.d.name.d.value);
  if (name === '__doc__' || name === '__qualname__' || name === '__module__') return opaque(CONSTANT);
  return refuse(site, `windowlint cannot follow an attribute of a function, ${name}.`);
}

/** Tables stacked as the rows of a matrix are kept as a tuple, and its methods are numpy's functions. */
function memberOfStack(context: Context, site: Site, stack: Value, name: string): Value {
  const { interpreter } = context;
  if (name === 'T') return interpreter.call({ kind: 'library', path: 'numpy.column_stack' }, [stack], site);
  return method(name, stack, (call) => {
    const { args, keywords } = call.rest();
    return interpreter.call(
      { kind: 'library', path: `numpy.${name}` },
      [stack, ...args],
      { span: site.span },
      keywords,
    );
  });
}

/** The data decides what is assigned, or whether it is. */
export function isSetByData({ loop, raising }: Context, value: Value): boolean {
  return dependsOnRows(signalOf(value).reach) || raising.isUnderTestOfData || loop !== undefined;
}

export function setAttribute(context: Context, site: Site, owner: Value, name: string, value: Value): void {
  const again = ([own, given = value]: readonly [Value, ...Value[]]): void =>
    setAttribute(context, site, own, name, given);
  if (forEachChoice(context, site, owner.kind === 'table' ? [owner, value] : [owner], again)) return;
  // A logger, say, is the same object each time that it is asked for.
  const isOutside = owner.kind === 'opaque' && owner.signal.reach === NO_REACH;
  if (isOutside && isSetByData(context, value))
    throw new LimitReached(`The script keeps data in the ${name} of an object from elsewhere, which is not followed.`);
  if (owner.kind === 'instance' || owner.kind === 'class') setMember(context, site, owner, name, value);
  else if (owner.kind === 'opaque') writeOpaque(context, site, owner, [value], name);
  else if (owner.kind === 'table') {
    try {
      if (name === 'name' && isSetByData(context, value))
        refuse(site, 'windowlint cannot follow a name that the data decides.');
      if (owner.cell.value.form === 'frame' && METHODS.has(name))
        refuse(
          site,
          `This sets no column, because ${name}() is a method of every table.`,
          `Write \`['${name}']\` to set a column.`,
        );
      writeAttribute(context, site, owner, name, value);
    } catch (error) {
      if (!(error instanceof NotUnderstood)) throw error;
      replaceRows(
        context,
        site,
        owner,
        rowsOf(unknownCopy(context, error.obstacle, [owner, value])) ?? owner.cell.value,
      );
    }
  } else if (owner.kind === 'library' && owner.members) {
    // A `from` that was put off would take the new value.
    context.modules.relyOnAll();
    owner.members.bind(name, value);
  } else if (owner.kind === 'library' || owner.kind === 'function') {
    storeOutside(context, owner, value, name);
    if (owner.kind === 'function') owner.members.bind(name, value);
  } else if (owner.kind === 'native')
    spoil(
      context,
      unknown(site.span, `windowlint cannot follow setting ${name} of ${owner.name}().`),
      [owner],
      [value],
    );
}
