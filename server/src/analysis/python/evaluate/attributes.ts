// `value.name`, read and written.
import { DATA_GAPS, NO_GAPS } from '../../domain/gaps';
import { byName, words } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { constant, NONE, numberOf, textOf } from '../../domain/plain';
import { isCalled } from '../../domain/rows';
import { combine } from '../../domain/signal';
import { durationMember } from '../../library/pandas/durations';
import { METHODS } from '../../library/registry';
import { timeMember } from '../../library/shared/time-members';
import { tableMember } from '../../library/table-members';
import { NotUnderstood, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { LimitReached } from '../../machine/limits';
import { entries, method, opaque, settled, tuple, type Opaque, type Value } from '../../machine/values';
import { asViewOf, copyOf } from '../../operations/chunk-views';
import { asNumber, cast } from '../../operations/conversions';
import { writeAttribute } from '../../operations/editing';
import { noteDoubt } from '../../operations/failures';
import { orUnknown, refuse, unknownResult } from '../../operations/unknown';
import { summarise } from '../../operations/whole-run';
import { callDictMethod, callListMethod } from '../builtins/collections';
import { callTextMethod } from '../builtins/strings';
import { overChoices, overOptions } from '../control/branches';
import { memberOf, setMember } from './classes';
import { changedOpaque } from './items';
import { isNumeric, libraryValue } from './libraries';
import { spoil } from './unknown-code';

/** No table has these, so an input that does is one row's text. */
const TEXT_METHODS = words('lower upper strip startswith endswith is_integer');

export function getAttribute(context: Context, site: Site, owner: Value, name: string): Value {
  if (owner.kind === 'choice')
    return overOptions(context, site, owner, (option) => getAttribute(context, site, settled(option), name));
  return orUnknown(context, [owner], () => {
    switch (owner.kind) {
      case 'table':
        if (TEXT_METHODS.has(name)) return getAttribute(context, site, asNumber({ context }, owner), name);
        context.usesInputsAsTables ||= !owner.cell.value.timeline.isUnsure;
        return tableMember(context, site, owner, name);
      case 'library':
        return libraryValue(context, `${owner.path}.${name}`);
      case 'native':
        return owner.attribute?.(name, site) ?? refuse(site, `${name} is not modelled after ${owner.name}().`);
      case 'opaque':
        return memberOfOpaque(owner, name);
      case 'instance':
      case 'class':
        return (
          memberOf(context, site, owner, name) ??
          refuse(site, `The object is not known to have a member called ${name}.`)
        );
      case 'list':
        return method(name, owner, (call) => callListMethod(call, owner));
      case 'dict':
        return method(name, owner, (call) => callDictMethod(call, owner));
      case 'duration':
      case 'offset':
        return durationMember(owner, name) ?? opaque(combine([]));
      case 'function':
        if (name === 'setter') return method(name, owner, (call) => ({ ...owner, setter: call.required(0) }));
        if (name === 'cache_clear')
          return method(name, owner, () => {
            if (owner.cache) context.store.write(owner.cache.results.cell, entries([]));
            return NONE;
          });
        return name === '__name__'
          ? opaque(combine([]))
          : refuse(site, `An attribute of a function, ${name}, is not modelled.`);
      default: {
        const text = textOf(owner);
        if (text !== undefined) return method(name, owner, (call) => callTextMethod(call, text));
        if (numberOf(owner) !== undefined && name === 'item') return method(name, owner, () => owner);
        if (owner.kind === 'tuple' && tablesIn([owner]).length > 0) return memberOfStack(context, site, owner, name);
        return tablesIn([owner]).length > 0
          ? refuse(site, `${name} is not modelled here.`)
          : memberOfOpaque(opaque(combine([signalOf(owner)])), name);
      }
    }
  });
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

/** These hand back the same numbers. */
const CONVERSIONS = new Set(['to_numpy', 'copy', 'item', 'squeeze', 'ravel', 'flatten', 'tolist']);
const COPIES = words('copy flatten tolist');
const VIEWS = words('iloc iat head tail reshape view T');

function memberOfOpaque(owner: Opaque, name: string): Value {
  const { signal, fields, stamp, memory, itemOf } = owner;
  const field = fields?.find((column) => isCalled(column, name));
  if (field) return opaque(field.signal);
  if (name === 'name' && stamp) return opaque(stamp);
  if (owner.holds) return { ...opaque(combine([signal])), holds: owner.holds };
  if (name === 'values') return { ...opaque(signal), memory, itemOf };
  if (name === 'loc' || name === 'at') return owner;
  if (VIEWS.has(name)) return { ...opaque(combine([signal])), memory, itemOf };
  if (CONVERSIONS.has(name))
    return method(name, owner, (call) => {
      const isCopy = COPIES.has(name) || numberOf(call.keywords.get('copy')) === 1;
      call.rest();
      return isCopy ? copyOf(call.context, owner) : owner;
    });
  if (name === 'astype') return method(name, owner, (call) => opaque(cast(call.site, signal, call.value(0, 'dtype'))));

  const { meaning } = signal;
  if (meaning?.kind === 'vector') {
    if (name === 'size') return constant(meaning.length);
    if (name === 'shape') return tuple([constant(meaning.length)]);
    if (name === 'sum' || name === 'max' || name === 'min')
      return method(name, owner, (call) => summarise(name, call.restValues(), owner));
  }
  const isTime =
    meaning?.kind === 'stamp' || meaning?.kind === 'bin' || meaning?.kind === 'edge-stamp' || name === 'total_seconds';
  return (isTime ? timeMember(signal, name, opaque, true) : undefined) ?? opaque(combine([signal]));
}

/** The methods of a window's chunk that decide whether the result can be NaN. An array's `sum` keeps one. */
const GAPS_AFTER = byName({ 'count nunique any all': NO_GAPS, 'where mask query corr autocorr': DATA_GAPS });

const MAY_GIVE_NONE = words('get first_valid_index last_valid_index match search fullmatch');

/** Calls a method of something opaque, or the thing itself. Given no table, it can make nothing that reaches further. */
export function callOpaque(call: Call, callee: Opaque): Value {
  const { context, site } = call;
  const values = call.restValues();
  const [said] = callee.signal.reach.history.obstacles;
  if (callee.holds && said && tablesIn(values).length === 0) throw new NotUnderstood(said);
  if (!METHODS.has(call.name) || /^(?:idx|arg)m|^astype$/.test(call.name))
    noteDoubt(context, site, [callee, ...values]);
  if (tablesIn(values).length > 0) {
    const cause =
      callee.signal.reach.history.obstacles.length > 0
        ? 'belongs to an object that windowlint does not know'
        : 'is not modelled with a table';
    return call.refuse(`${call.name}() ${cause}.`);
  }
  const given = combine([callee.signal, signalOf(tuple(values.filter((value) => value !== NONE)))]);
  const whole = opaque(combine([given], { gaps: GAPS_AFTER.get(call.name) ?? given.gaps }));
  const results = values.map((value) =>
    value.kind === 'function'
      ? context.interpreter.repeatedly(site, () =>
          context.interpreter.call(
            value,
            value.node.d.params.map(() => whole),
            site,
          ),
        )
      : whole,
  );
  if (tablesIn(results).length > 0)
    call.refuse(`The function given to ${call.name}() returns a table, which is not modelled.`);
  const result = {
    ...opaque(combine([whole.signal, signalOf(tuple(results))])),
    mayBeNone: MAY_GIVE_NONE.has(call.name),
  };
  return VIEWS.has(call.name) ? asViewOf(context, callee, result) : result;
}

/** Returns what the owner has become, if it is opaque. */
export function setAttribute(
  context: Context,
  site: Site,
  owner: Value,
  name: string,
  value: Value,
): Value | undefined {
  const again = ([own, given = value]: readonly [Value, ...Value[]]): Value =>
    setAttribute(context, site, own, name, given) ?? NONE;
  if (overChoices(context, site, owner.kind === 'table' ? [owner, value] : [owner], again)) return undefined;
  if (owner.kind === 'instance' || owner.kind === 'class') setMember(context, site, owner, name, value);
  else if (owner.kind === 'opaque') return changedOpaque(context, site, owner, [value], name);
  else if (owner.kind === 'table') {
    try {
      writeAttribute(context, site, owner, name, value);
    } catch (error) {
      if (!(error instanceof NotUnderstood)) throw error;
      context.store.write(
        owner.cell,
        rowsOf(unknownResult(context, error.obstacle, [owner, value])) ?? owner.cell.value,
      );
    }
  } else if (owner.kind === 'library' && isNumeric(owner.path) && !owner.path.startsWith('pandas.options'))
    throw new LimitReached(`The script replaces a part of ${owner.path}.`);
  else if (owner.kind === 'function' && /^__(?:kw)?defaults__$|^__code__$/.test(name))
    throw new LimitReached(`The script replaces the ${name} of a function.`);
  else if (owner.kind === 'native')
    spoil(context, unknown(site.span, `Setting ${name} of ${owner.name}() is not modelled.`), [owner], [value]);
  return undefined;
}
