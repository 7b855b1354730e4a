import { compared } from '../../domain/counts';
import { fold, isComparison, type Operator } from '../../domain/fold';
import { unknown } from '../../domain/obstacles';
import { constant, FALSE, isNone, numberOf, textOf, TRUE, type Plain } from '../../domain/plain';
import { dependsOnRows, NO_REACH, obstaclesOf, OWN_ROW } from '../../domain/reach';
import { presenceOf, wholeSignal } from '../../domain/rows';
import { CONSTANT, gapless } from '../../domain/signal';
import { isMask, negationOf } from '../../domain/term';
import { rowsTrimmed } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import type { Loop } from '../../machine/running';
import {
  areEqual,
  entriesOf,
  isImmutable,
  isPlain,
  isPythonNumber,
  opaque,
  sequenceOf,
  tuple,
  type Value,
} from '../../machine/values';
import { movedBy, overSpread, roamingOf, roams } from '../../operations/loops/roaming';
import { repeated } from '../../operations/tables/arrays';
import { noteDoubt, noteMember, noteOperator } from '../../operations/trouble/failures';
import { isUpToData, requireRows } from '../../operations/trouble/length-guards';
import { onLastDigits } from '../../operations/trouble/small-errors';
import { orUnknown, SETTING, unknownResult } from '../../operations/trouble/unknown';
import { operate } from '../../operations/values/arithmetic';
import { asNumber } from '../../operations/values/conversions';
import { isSameDtype } from '../../operations/values/value-types';
import { latest, mergedDict } from '../builtins/collections';
import { onSets } from '../builtins/sets';
import { formatWithPercent } from '../builtins/strings';
import { areSameType, unionOfTypes } from '../builtins/types';
import { overChoices, truthOf } from '../control/branches';
import { anyItem, knownMembers } from '../control/loops';
import { onPaths } from '../files/paths';
import { onShares } from './length-shares';
import { unknownTest } from './unknown-code';
import { isOfToday, noteChance, ofToday } from './varying';

export function applyOperator(context: Context, site: Site, operator: Operator, left: Value, right: Value): Value {
  const known =
    overChoices(context, site, [left, right], (operands) => applyOperator(context, site, operator, ...operands)) ??
    (isPlain(left) && isPlain(right)
      ? (tipped(context, site, operator, left, right) ?? folded(operator, left, right))
      : undefined) ??
    onCounts(context, site, operator, left, right) ??
    onRoaming(context, site, operator, left, right) ??
    onShares(context, site, operator, left, right) ??
    onPaths(operator, left, right) ??
    (operator === '|' ? unionOfTypes(left, right) : undefined) ??
    onSets(context, operator, left, right) ??
    onSequences(context, site, operator, left, right);
  if (known) return known;
  // Only beside an array does a list stand for its numbers.
  const isCollection = (value: Value): boolean =>
    value.kind === 'list' || value.kind === 'tuple' || value.kind === 'dict';
  if ([left, right].some(isCollection) && [left, right].every((value) => isCollection(value) || isImmutable(value)))
    return anyItem(context, site, tuple([left, right]));
  noteOperator(context, site, operator, left, right);
  if (/^[/%]/.test(operator) && isPythonNumber(left)) noteChance(context, site, right);
  const [rows, text] = [rowsOf(left) ?? rowsOf(right), textOf(left) ?? textOf(right)];
  if (rows && text !== undefined && /^[+<>]/.test(operator) && !wholeSignal(rows).meaning)
    noteMember(context, site, rows, 'str');
  if (text !== undefined && isComparison(operator) && [left, right].some(isTime) && isOfToday(text))
    return unknownResult(context, ofToday(site), [left, right]);
  if (context.raising.isStrict && !isComparison(operator)) noteDoubt(context, site, [left, right]);
  if (left.kind === 'instance' || right.kind === 'instance')
    return unknownResult(
      context,
      unknown(site.span, "windowlint cannot follow an operator on the script's own class."),
      [left, right],
    );
  const arePython = isPythonNumber(left) && isPythonNumber(right);
  const result = orUnknown(context, [left, right], () => operate(context, site, operator, left, right));
  return result.kind === 'opaque' && isImmutable(left) && isImmutable(right)
    ? { ...result, dimensions: 0, isPythonNumber: arePython }
    : result;
}

function isTime(value: Value): boolean {
  const { meaning } = signalOf(value);
  return meaning?.kind === 'stamp' || meaning?.kind === 'edge-stamp' || (meaning?.kind === 'bin' && !meaning.isText);
}

function tipped(context: Context, site: Site, operator: Operator, left: Plain, right: Plain): Value | undefined {
  const ratio = (numberOf(left) ?? NaN) / (numberOf(right) ?? NaN);
  const step = isComparison(operator) ? 1 : operator === '//' || operator === '%' ? Math.round(ratio) : NaN;
  const obstacle = onLastDigits(site, [left, right], ratio - step);
  return obstacle && unknownResult(context, obstacle, [opaque(gapless(OWN_ROW))]);
}

function folded(operator: Operator, left: Plain, right: Plain): Value | undefined {
  // Python's integers have no limit, and whether a duration equals a number depends on its type.
  const isHuge = [left, right].some(
    (one) =>
      one.kind === 'constant' &&
      one.type !== 'float' &&
      Number.isInteger(one.value) &&
      !Number.isSafeInteger(one.value),
  );
  const isMixed =
    [left, right].some(({ kind }) => kind === 'duration') && [left, right].some((one) => numberOf(one) !== undefined);
  if ((isHuge && (operator === '%' || isComparison(operator))) || (isMixed && /^[=!]=$/.test(operator))) return SETTING;
  const result = fold(operator, left, right);
  if (result?.kind !== 'constant' || typeof result.value !== 'number') return result;
  if (
    '&|^'.includes(operator) &&
    [left, right].every((one) => one.kind === 'constant' && typeof one.value === 'boolean')
  )
    return constant(result.value !== 0);
  const [a, b] = [left, right].map((operand) => (operand.kind === 'constant' ? operand.type : undefined));
  const isFloat = operator === '/' || a === 'float' || b === 'float' || !Number.isInteger(result.value);
  return { ...result, type: isFloat ? 'float' : a && b };
}

const MIRRORED: Partial<Record<Operator, Operator>> = {
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
  '==': '==',
  '!=': '!=',
  '+': '+',
};

/** Counts are far from any constant, and a loop's position is far from the length: that is the branch for enough rows. */
function onCounts(context: Context, site: Site, operator: Operator, left: Value, right: Value): Value | undefined {
  const mirrored = MIRRORED[operator];
  const isBackwards =
    right.kind === 'count' && (left.kind !== 'count' || (left.of === 'length' && right.of === 'position'));
  if (isBackwards && mirrored) return onCounts(context, site, mirrored, right, left);
  if (left.kind !== 'count') return undefined;

  const number = numberOf(right);
  if (number !== undefined && Number.isSafeInteger(number) && (operator === '+' || operator === '-'))
    return { ...left, offset: left.offset + (operator === '+' ? number : -number) };
  if (number === -1 && operator === '*' && left.of === 'length') return { ...opaque(left.signal), negativeOf: left };
  if (number !== undefined && isComparison(operator)) {
    if (!Number.isFinite(number)) return fold(operator, constant(0), constant(number));
    const rows = Math.ceil(number) - left.offset + Number(operator !== '<' && operator !== '>=');
    const guard = (): void => left.onGuard?.('front', rows);
    guard();
    if (left.of === 'length') requireRows(context, site.span, left.timeline, rows);
    context.lengthGuards++;
    const verdict = operator.includes('>') || operator === '!=';
    // The guard asks for any rows beyond the first, so all that is left to the data is whether there are none.
    if (left.of === 'length' && isUpToData(left.timeline, rows))
      return opaque(compared(left.signal, verdict ? '>' : '==', 0));
    return left.of === 'position' ? awayFrom(context, 'front', verdict, guard) : constant(verdict);
  }
  if (right.kind !== 'count' || left.timeline.id !== right.timeline.id) return undefined;
  const [a, b] = [left, right].map(
    ({ offset, timeline, of }) => offset - (of === 'length' ? rowsTrimmed(timeline) : -timeline.edges.front),
  );
  if (a === undefined || b === undefined) return undefined;
  if (left.of === right.of) {
    if (operator !== '-' && !isComparison(operator)) return undefined;
    // No slice has fewer than no rows.
    const cut = left.of === 'length' ? rowsTrimmed(left.timeline) - rowsTrimmed(right.timeline) : 0;
    requireRows(context, site.span, (cut > 0 ? right : left).timeline, Math.abs(cut));
    return fold(operator, constant(a), constant(b));
  }
  if (!isComparison(operator)) return undefined;
  const rows = left.offset - b - left.timeline.edges.front - left.timeline.edges.back;
  context.lengthGuards++;
  return awayFrom(context, 'back', operator.includes('<') || operator === '!=', () => left.onGuard?.('back', rows));
}

/** A position that the data moves is tested against an end of the table where it may come nearest to it. */
function onRoaming(context: Context, site: Site, operator: Operator, left: Value, right: Value): Value | undefined {
  const [{ loop }, spread, mirrored] = [context, roamingOf(context, left), MIRRORED[operator]];
  if (loop === undefined) return undefined;
  if (spread === undefined)
    return mirrored && roamingOf(context, right) ? onRoaming(context, site, mirrored, right, left) : undefined;
  if (operator === '+' || operator === '-') return movedBy(context, left, operator === '+' ? 1 : -1, right);
  const isLength = right.kind === 'count' && right.of === 'length' && right.timeline.id === loop.timeline.id;
  if (!roams(context, left) || !isComparison(operator) || (!isLength && numberOf(right) === undefined))
    return undefined;
  const offset = isLength ? spread.last : spread.first;
  if (Number.isFinite(offset)) return onCounts(context, site, operator, { ...loop.position, offset }, right);
  const towards = { first: Math.min(0, offset), last: Math.max(0, offset) };
  return opaque(overSpread(context, site, loop.timeline, CONSTANT, towards).needing(spread.decidedBy));
}

/** The answer to a test that may go the other way for a row at one end of a loop. */
function awayFrom({ loop }: Context, end: Loop['atEdge'], verdict: boolean, guard: () => void): Value {
  const answer: Value =
    loop && loop.atEdge === end ? { kind: 'choice', options: [TRUE, FALSE], condition: NO_REACH } : constant(verdict);
  guard();
  loop?.guards.set(answer, guard);
  return answer;
}

function equality(a: Value, b: Value): boolean | undefined {
  return isSameDtype(a, b) ?? isSameDtype(b, a) ?? areSameType(a, b) ?? areEqual(a, b);
}

function onSequences(context: Context, site: Site, operator: Operator, left: Value, right: Value): Value | undefined {
  if (operator === '==' || operator === '!=') {
    const verdict = equality(left, right);
    if (verdict !== undefined) return constant(verdict === (operator === '=='));
  }
  const text = textOf(left);
  const items = sequenceOf(left);
  if (operator === '%' && text !== undefined) return formatWithPercent(context, site, text, right);
  if (operator === '|' && entriesOf(left) && entriesOf(right)) return mergedDict(context, [left, right]);
  if (operator === '+') {
    const [moreText, moreItems] = [textOf(right), sequenceOf(right)];
    if (text !== undefined && moreText !== undefined) {
      context.allow(text.length + moreText.length);
      return constant(text + moreText);
    }
    if (items && moreItems) return sequenceLike(context, left, [...items, ...moreItems]);
    const isPadding = (padding: Value, body: Value): boolean =>
      padding.kind === 'list' && body.kind === 'table' && body.cell.value.isList === true;
    if (isPadding(left, right) || isPadding(right, left))
      return context.interpreter.call({ kind: 'library', path: 'numpy.concatenate' }, [tuple([left, right])], site);
  }
  if (operator !== '*') return undefined;
  if (text === undefined && items === undefined)
    return textOf(right) !== undefined || sequenceOf(right)
      ? onSequences(context, site, operator, right, left)
      : undefined;
  const [only] = items ?? [];
  if (only && items?.length === 1 && right.kind === 'count' && right.of === 'length')
    return context.table({ ...repeated(right, only), isList: true });
  const times = numberOf(right);
  if (times === undefined || !Number.isInteger(times)) return undefined;
  context.allow(Math.max(1, (text ?? items ?? '').length) * times);
  return text === undefined
    ? sequenceLike(context, left, Array.from({ length: times }, () => items ?? []).flat())
    : constant(text.repeat(Math.max(0, times)));
}

export function sequenceLike(context: Context, model: Value, items: readonly Value[]): Value {
  context.allow(items.length);
  if (model.kind === 'tuple') return { ...tuple(items), standsFor: model.standsFor };
  if (model.kind !== 'list') return model.kind === 'instance' ? tuple(items) : context.list(items);
  const { standsFor, maxLength } = model;
  return { ...context.list(latest(items, maxLength)), standsFor, maxLength };
}

export function negation(context: Context, site: Site, value: Value): Value {
  const truth = truthOf(context, site, value);
  if (typeof truth === 'boolean') return constant(!truth);
  if (truth.isUnknown && truth.reach === NO_REACH) return unknownTest(context, site);
  return opaque(gapless(truth.reach, { term: truth.test && negationOf(truth.test).term }));
}

/** The answer is followed only where it comes to the very test that made the choice. */
function askedOfChoices(
  context: Context,
  site: Site,
  operands: readonly [Value, Value],
  ask: typeof isSame,
): Value | undefined {
  const answer = overChoices(context, site, operands, (picked) => ask(context, site, ...picked));
  if (answer && !isMask(signalOf(answer))) for (const operand of operands) context.raising.examine(operand);
  return answer;
}

export function isSame(context: Context, site: Site, left: Value, right: Value): Value {
  const picked = askedOfChoices(context, site, [left, right], isSame);
  if (picked) return picked;
  if (isNone(left) && !isNone(right)) return isSame(context, site, right, left);
  const open = opaque(gapless(signalOf(tuple([left, right])).reach));
  if (left.kind === 'opaque' && isNone(right)) {
    const { reach, meaning } = left.signal;
    const isSure = context.loop !== undefined && (dependsOnRows(reach) || obstaclesOf(reach).length > 0);
    // A list or a column that holds None has a blank there.
    const mayBeNone = left.mayBeNone === true || left.signal.heldAs === 'objects' || left.signal.gaps.kind === 'data';
    if (mayBeNone || obstaclesOf(reach).some(({ kind }) => kind !== 'unbounded') || !(isSure || meaning)) return open;
    // What a loop carries is None until its first row has run.
    return awayFrom(context, 'front', false, () => context.loop?.reliesOn(reach));
  }
  // Whether two equal numbers or texts are one object is up to Python.
  const isSingleton = (value: Value): boolean => value.kind === 'constant' && !/number|string/.test(typeof value.value);
  if (isImmutable(left) && isImmutable(right) && !isSingleton(right))
    return isSingleton(left) ? isSame(context, site, right, left) : open;
  // A truth value that is worked out may be numpy's, which is another object.
  if (isPlain(left) && isPlain(right))
    return left.kind !== 'constant' || right.kind !== 'constant' || left.value !== right.value
      ? FALSE
      : left === right || isNone(left)
        ? TRUE
        : open;
  const isSameType = areSameType(left, right);
  if (isSameType !== undefined) return constant(isSameType);
  if (left.kind === 'native' && left.name === 'dtype') return open;
  const isUnsure = (value: Value): boolean =>
    value.kind === 'opaque' ||
    value.kind === 'library' ||
    (value.kind === 'table' && value.cell.value.timeline.isUnsure);
  if (isUnsure(left) || isUnsure(right)) return open;
  if (left === right || left.kind !== right.kind) return constant(left === right);
  // A table after a branch, or a function with its owner, may be a new value here and the same object in Python.
  return left.kind === 'instance' || left.kind === 'dict' || (left.kind === 'list' && !left.standsFor) ? FALSE : open;
}

/** `in` finds it only if it is the very same object. */
function isNaNConstant(value: Value): boolean {
  return Number.isNaN(numberOf(value));
}

export function isIn(context: Context, site: Site, item: Value, collection: Value): Value {
  const picked = askedOfChoices(context, site, [item, collection], isIn);
  if (picked) return picked;
  const [needle, text] = [textOf(item), textOf(collection)];
  if (needle !== undefined && text !== undefined) return constant(text.includes(needle));
  const answer = collection.kind === 'native' ? collection.contains?.(item) : undefined;
  if (answer) return answer;

  const items = knownMembers(collection);
  if (items === undefined) {
    const rows = rowsOf(collection);
    if (rows?.form === 'frame' && !rows.timeline.isUnsure) return opaque(gapless(presenceOf(rows.columns)));
    const isTable = tablesIn([collection]).length > 0;
    return isTable
      ? opaque(
          signalOf(
            unknownResult(
              context,
              unknown(site.span, 'windowlint cannot follow looking for a value among all the rows.'),
              [item, collection],
            ),
          ),
        )
      : opaque(gapless(signalOf(tuple([item, collection])).reach));
  }
  const verdicts = items.map(
    (one) => one === item || ([one, item].every(isNaNConstant) ? undefined : equality(one, item)),
  );
  if (verdicts.includes(true)) return TRUE;
  asNumber({ context }, item);
  return verdicts.includes(undefined) ? opaque(gapless(signalOf(tuple([item, ...items])).reach)) : FALSE;
}
