import { memberName } from '../../../syntax/names';
import { ParseNodeType, spanOf, type AugmentedAssignmentNode, type ExpressionNode } from '../../../syntax/tree';
import { unknown } from '../../domain/obstacles';
import { constant, textOf } from '../../domain/plain';
import { isWide, mapSignals, wholeSignal } from '../../domain/rows';
import type { Signal } from '../../domain/signal';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf } from '../../machine/dependence';
import { LimitReached } from '../../machine/limits';
import type { Scope } from '../../machine/scope';
import { isImmutable, newBuffer, opaque, settled, withBuffer, type Value } from '../../machine/values';
import { carryOver } from '../../operations/pairing/alignment';
import { overwrite, viewOf } from '../../operations/tables/sharing';
import { needsItems } from '../../operations/trouble/edge-errors';
import { noteSubscript } from '../../operations/trouble/failures';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { orUnknown } from '../../operations/trouble/unknown';
import { storedIn } from '../../operations/values/conversions';
import { hasNoItems } from '../builtins/types';
import { forEachChoice, overOptions } from '../control/branches';
import { anyItem, knownItems } from '../control/loops';
import { getAttribute, isSetByData, setAttribute } from './attributes';
import { callValue, runAnnotation } from './calls';
import { inherited, lineageOf } from './classes';
import { evaluate, evaluateKey, OPERATORS, subscriptSite } from './expressions';
import { getItem, setItem } from './items';
import { refuseDataInSetting, writeOpaque } from './opaques';
import { applyOperator } from './operators';
import { spoil } from './unknown-code';

export function assign(context: Context, scope: Scope, target: ExpressionNode, value: Value): void {
  switch (target.nodeType) {
    case ParseNodeType.Name:
      return scope.bind(target.d.value, value, spanOf(target));
    case ParseNodeType.TypeAnnotation:
      assign(context, scope, target.d.valueExpr, value);
      return runAnnotation(context, scope, target.d.annotation);
    case ParseNodeType.Tuple:
    case ParseNodeType.List:
      return unpack(context, scope, context.siteOf(target), target.d.items, value);
    case ParseNodeType.MemberAccess: {
      const { leftExpr } = target.d;
      // `x.index.name = …` names the index of x, though `x.index` is a new value here each time.
      const indexed = ownerOf(ownerOf(target, 'name'), 'index');
      if (indexed) return nameIndex(context, context.siteOf(target), evaluate(context, scope, indexed), value);
      return setAttribute(
        context,
        context.siteOf(target),
        evaluate(context, scope, leftExpr),
        memberName(target),
        value,
      );
    }
    case ParseNodeType.Index: {
      // `x.columns` is a new value too.
      const frame = ownerOf(ownerOf(target.d.leftExpr, 'values'), 'columns');
      if (frame) return writeNames(context, context.siteOf(target), evaluate(context, scope, frame), value);
      const owner = evaluate(context, scope, target.d.leftExpr);
      return setItem(context, subscriptSite(context, target), owner, evaluateKey(context, scope, target), value);
    }
    default:
  }
}

function ownerOf(node: ExpressionNode | undefined, member: string): ExpressionNode | undefined {
  return node?.nodeType === ParseNodeType.MemberAccess && node.d.member.d.value === member
    ? node.d.leftExpr
    : undefined;
}

function writeNames(context: Context, { span }: Site, frame: Value, value: Value): void {
  const rows = rowsOf(frame);
  // A lone column cannot be taken for another.
  if (rows && !isWide(rows)) return;
  spoil(
    context,
    unknown(span, 'windowlint cannot follow this way to rename columns.', 'Use rename instead.'),
    [frame],
    [value],
  );
}

function nameIndex(context: Context, site: Site, owner: Value, name: Value): void {
  if (forEachChoice(context, site, [owner], ([own]) => nameIndex(context, site, own, name))) return;
  if (context.loop) throw new LimitReached('A loop over rows renames an index, which is not followed.');
  if (owner.kind !== 'table') setAttribute(context, site, getAttribute(context, site, owner, 'index'), 'name', name);
  else if (isSetByData(context, name)) setAttribute(context, site, owner, 'name', name);
  else context.store.write(owner.cell, { ...owner.cell.value, indexName: textOf(name) });
}

function unpack(context: Context, scope: Scope, site: Site, targets: readonly ExpressionNode[], value: Value): void {
  if (forEachChoice(context, site, [value], ([own]) => unpack(context, scope, site, targets, own))) return;
  if (hasNoItems(value)) context.raising.fail(site);
  const fields =
    value.kind === 'opaque' && value.stamp && value.fields?.length === targets.length
      ? value.fields.map(({ signal }) => ({ ...opaque(signal), dimensions: 0 }))
      : undefined;
  const items = fields ?? (value.kind === 'table' ? undefined : knownItems(value));
  const star = targets.findIndex(({ nodeType }) => nodeType === ParseNodeType.Unpack);
  const rows = rowsOf(value);
  const isUnsure = rows?.timeline.isUnsure;
  if (rows && !isUnsure && rows.form !== 'frame')
    raisesOnFewer(context, site.span, rows.timeline, targets.length - Number(star >= 0), 'The assignment');
  if (value.kind === 'opaque' && value.signal.term?.op === 'list') noteSubscript(context, site, value, constant(1));
  if (items && (star < 0 ? items.length !== targets.length : items.length < targets.length - 1))
    context.raising.noteStop(site);
  if (!items) needsItems(context, site, value, targets.length - Number(star >= 0));
  for (const [at, target] of targets.entries()) {
    const fromEnd = at - targets.length + (items?.length ?? 0);
    const item =
      at === star
        ? items && context.list(items.slice(at, fromEnd + 1))
        : items?.[star >= 0 && at > star ? fromEnd : at];
    assign(
      context,
      scope,
      target.nodeType === ParseNodeType.Unpack ? target.d.expr : target,
      item ?? (isUnsure ? value : anyItem(context, site, value)),
    );
  }
}

export function assignInPlace(context: Context, scope: Scope, node: AugmentedAssignmentNode): void {
  const { leftExpr, rightExpr } = node.d;
  const site = context.siteOf(node);
  const updated = (old: Value): Value => {
    const right = evaluate(context, scope, rightExpr);
    return overOptions(context, site, old, (option) => updatedBy(settled(option), right));
  };
  const updatedBy = (old: Value, right: Value): Value => {
    const operator = OPERATORS.get(node.d.operator) ?? '+';
    if ((old.kind === 'list' || old.kind === 'tuple') && old.standsFor) {
      const made = applyOperator(context, site, operator, old, right);
      if (old.standsFor === 'array')
        spoil(context, unknown(site.span, 'windowlint cannot follow an edit of this array.'), [old], [right]);
      return made;
    }
    const isList = old.kind === 'list' || (old.kind === 'native' && old.name === 'list');
    // numpy takes over a sum with an array, and adds item by item.
    const isOfArray = right.kind === 'opaque' && right.signal.meaning?.kind === 'vector';
    if (isList && isOfArray) return applyOperator(context, site, operator, old, right);
    if ((isList && operator === '+') || (old.kind === 'dict' && operator === '|')) {
      callValue(context, site, getAttribute(context, site, old, isList ? 'extend' : 'update'), [right]);
      return old;
    }
    const result = applyOperator(context, site, operator, old, right);
    if (old.kind === 'list') {
      context.store.write(old.cell, result.kind === 'list' ? result.cell.value : result);
      return old;
    }
    // A setting to which a list is added is itself one.
    const addsItems = ['list', 'tuple', 'dict'].includes(right.kind);
    if (old.kind === 'opaque' && (!isImmutable(old) || addsItems)) {
      if (addsItems) refuseDataInSetting(context, old, [right]);
      // A number is replaced and an array is changed, so its other names may have either value.
      writeOpaque(context, site, old, [result]);
      return result.kind === 'opaque'
        ? viewOf(context, old, { ...result, dimensions: old.dimensions, buffer: newBuffer(context.store) })
        : result;
    }
    if (old.kind === 'native' && !isList && old.setItem)
      setItem(context, site, old, { kind: 'slice', start: undefined, stop: undefined, step: undefined }, right);
    const rows = rowsOf(result);
    const isPerRow = context.usesInputsAsNumbers && !context.usesInputsAsTables;
    if (old.kind !== 'table' || rows === undefined || isPerRow || old.cell.value.form === 'index') return result;
    if (old.cell.value.isList) {
      context.store.write(old.cell, rows);
      return old;
    }
    // The table is changed in place, and keeps its own rows.
    const own = old.cell.value;
    const kept = rowsOf(
      orUnknown(context, [result], () => ({
        ...own,
        columns: mapSignals(rows, carryOver(context, site, rows, own)).columns,
      })),
    );
    const stored = (signal: Signal): Signal =>
      storedIn(site, wholeSignal(own), signal, signalOf(operator === '/' ? result : right), own.form);
    const inArray = own.form === 'array' && orUnknown(context, [result], () => mapSignals(kept ?? rows, stored));
    overwrite(context, old, (inArray ? rowsOf(inArray) : kept) ?? rows);
    return old;
  };
  if (leftExpr.nodeType === ParseNodeType.MemberAccess) {
    const [owner, name, at] = [
      evaluate(context, scope, leftExpr.d.leftExpr),
      memberName(leftExpr),
      context.siteOf(leftExpr),
    ];
    const old = withBuffer(context.store, settled(getAttribute(context, at, owner, name)));
    context.modules.noteRead(old);
    const value = updated(old);
    const setter = owner.kind === 'instance' ? inherited(lineageOf(owner.of), name) : undefined;
    const isDone = value === old && old.kind !== 'table' && setter?.kind !== 'function';
    return isDone ? undefined : setAttribute(context, at, owner, name, value);
  }
  if (leftExpr.nodeType !== ParseNodeType.Index) {
    const old = evaluate(context, scope, leftExpr);
    const value = updated(old);
    // What was changed in place is already where it should be.
    return value === old && old.kind !== 'table' ? undefined : assign(context, scope, leftExpr, value);
  }
  const [owner, key] = [evaluate(context, scope, leftExpr.d.leftExpr), evaluateKey(context, scope, leftExpr)];
  const old = settled(getItem(context, subscriptSite(context, leftExpr), owner, key));
  // pandas 2 changes a column in its old memory before it replaces it.
  const isInOldMemory = rowsOf(owner)?.form === 'frame' && key.kind === 'constant' && context.versions.includes(2);
  const isPart = old.kind === 'table' && (owner.kind === 'table' || owner.kind === 'native');
  const isPiece = old.kind === 'opaque' && owner.kind !== 'list' && owner.kind !== 'dict' && owner.kind !== 'tuple';
  const copy = isPart && !isInOldMemory ? context.table(old.cell.value) : isPiece ? { ...old, buffer: undefined } : old;
  setItem(context, subscriptSite(context, leftExpr), owner, key, updated(copy));
}

export function remove(context: Context, scope: Scope, target: ExpressionNode): void {
  if (target.nodeType === ParseNodeType.Name) {
    const name = target.d.value;
    const doubt = scope.doubtOf(name);
    if (doubt) context.raising.noteUnbound(context.siteOf(target), name, doubt, 'NameError');
    scope.bind(name, undefined);
  } else if (target.nodeType === ParseNodeType.Tuple || target.nodeType === ParseNodeType.List)
    for (const item of target.d.items) remove(context, scope, item);
  else if (target.nodeType === ParseNodeType.MemberAccess) {
    const owner = evaluate(context, scope, target.d.leftExpr);
    overOptions(context, context.siteOf(target), owner, (own) => {
      if ('members' in own) own.members?.bind(memberName(target), undefined);
      return own;
    });
  } else if (target.nodeType === ParseNodeType.Index) {
    const site = subscriptSite(context, target);
    const [owner, key] = [evaluate(context, scope, target.d.leftExpr), evaluateKey(context, scope, target)];
    callValue(context, site, getAttribute(context, site, owner, 'pop'), [key]);
  }
}
