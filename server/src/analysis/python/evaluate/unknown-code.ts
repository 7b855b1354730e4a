// What code that is not understood may do with what it is given: edit it, keep it, or call it.
import { declarationsIn, freeNamesIn } from '../../../syntax/names';
import { ParseNodeType } from '../../../syntax/tree';
import { byName, words } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { NONE, numberOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH, obstaclesOf, OWN_ROW, unionOf } from '../../domain/reach';
import { isExactName, mapSignals, wholeSignal, withColumns, type Rows } from '../../domain/rows';
import { gapless, type Signal } from '../../domain/signal';
import { METHODS } from '../../library/registry';
import { DELIBERATELY_UNKNOWN } from '../../library/unmodelled';
import { NotUnderstood, type Call, type Site } from '../../machine/call';
import { asValue, type Context } from '../../machine/context';
import { partsOf, reachedFrom, rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { LibraryChanged, LimitReached } from '../../machine/limits';
import type { Scope } from '../../machine/scope';
import type { Changes } from '../../machine/store';
import {
  isImmutable,
  isPlain,
  newBuffer,
  opaque,
  tuple,
  type Content,
  type Instance,
  type Library,
  type UserFunction,
  type Value,
} from '../../machine/values';
import { isUnknown } from '../../operations/statistics/whole-run';
import { overwrite, viewOf, writeInto } from '../../operations/tables/sharing';
import { noteDoubt, noteUnfollowed } from '../../operations/trouble/failures';
import { SETTING, unknownCopy, unknownResult } from '../../operations/trouble/unknown';
import type { Obstacle } from '../../result';
import { dependingOn } from '../control/joining';
import { mayChangeSettings } from '../modules/unread';
import { dataMembersOf, inherited, lineageOf } from './classes';
import { isForReports, isModelled, isNumeric, leavesArgumentsAlone } from './libraries';

/** What loggers, figures and files do with data. Any other code may give these names to something that edits it. */
const REPORTS =
  words(`print display debug info warning warn error exception critical log write show plot scatter bar barh
  hist boxplot semilogx semilogy loglog fill_between errorbar stem axhline axvline axhspan axvspan hlines vlines annotate
  set_xlim set_ylim set_xticks imshow pcolormesh add_trace savefig`);

/** The methods of arrays, tables and Python's collections that write into their owner. */
export const IN_PLACE =
  words(`sort partition fill put resize itemset setfield byteswap isetitem insert update pop popleft popitem
  append appendleft extend remove reverse rotate clear setdefault`);
/** numpy's functions that write into their first argument. */
const WRITING = words('put putmask place copyto fill_diagonal put_along_axis shuffle at');

/** How many arguments numpy's functions take before `out`, where they have no model to say so. */
const BEFORE_OUT = byName({
  'acosh asinh atanh conjugate spacing modf frexp isnat bitwise_count bitwise_invert bitwise_not': 1,
  'dot matmul outer round choose max min argmax argmin any all nextafter ldexp gcd lcm': 2,
  'logaddexp2 vecdot matvec vecmat bitwise_xor left_shift right_shift bitwise_left_shift bitwise_right_shift': 2,
  'clip take compress sum prod mean std var cumsum cumprod': 3,
});

export function isReport(name: string, callee: Value): boolean {
  if (callee.kind === 'library' && isForReports(callee.path)) return true;
  if (!REPORTS.has(name) || (callee.kind === 'library' && isNumeric(callee.path))) return false;
  // A notebook has `display` with no import.
  return !isUnknownCode(callee) || (name === 'display' && callee.kind === 'opaque' && !callee.holds);
}

export function unknownCall(call: Call, callee: Value, obstacle: Obstacle): Value {
  const { context, site } = call;
  const operands = [callee, ...call.args, ...call.keywords.values()];
  context.hasLeaked ||= call.name === 'write';
  if (isReport(call.name, callee)) return reportOf(context, obstacle, operands);
  noteDoubt(context, site, operands);
  if (!isUnknownCode(callee)) noteUnfollowed(call, operands);

  const reached = [...reachedFrom(operands)];
  // A decorator has no call of its own in the text, and has not yet run the function.
  const readsData = site.node !== undefined && dependsOnRows(signalOf(tuple(reached)).reach);
  // It may remember what it was given before, or count the rows that it is called for.
  const mayRecall =
    (context.hasLeaked || context.isRepeating || context.loop !== undefined) &&
    !context.isDeclared &&
    site.node !== undefined &&
    isUnknownCode(callee);
  const read = readsData || mayRecall ? [...operands, opaque(gapless(OWN_ROW))] : operands;
  // The declaration of a call whose result is used speaks of that result, and says that it does nothing else.
  if (context.isDeclared && !isDiscarded(site) && isUnknownCode(callee)) return foreignObject(context, obstacle, read);

  // It may call a bound method, such as `found.append`.
  const methods = operands.slice(1).filter((one) => one.kind === 'native' && one.call && IN_PLACE.has(one.name));
  const edited = [...editedBy(call, callee), ...methods];
  if (callee.kind === 'library' && callee.unread && !context.isDeclared) mayChangeSettings(context, site, callee);
  context.hasLeaked ||= readsData && isUnknownCode(callee);
  const mayEdit = isUnknownCode(callee) && callee.kind === 'library' && tablesIn(edited).length > 0;
  const told = mayEdit
    ? { ...obstacle, reason: `${obstacle.reason.slice(0, -1)}, which may edit what it is given.` }
    : obstacle;
  const made = foreignObject(context, told, read);
  // Declared or not, what numpy makes of an array may be a view of it.
  const isNumpy = callee.kind === 'library' && callee.path.startsWith('numpy.');
  const result = isNumpy && context.isDeclared ? viewOf(context, operands[1] ?? NONE, made) : made;
  const buffer = newBuffer(context.store);
  const effects = effectsOfCallbacks(context, site, operands, { ...SETTING, buffer });
  // A function that edits what it is called with may be called with any part of the operands.
  const editsPieces = effects.delete(buffer);
  spoilCells(context, told, effects, read);
  spoil(context, told, editsPieces ? operands : edited, read);
  return result;
}

/** A figure, say. It depends on what it shows, and gives no way to edit that. */
export function reportOf(context: Context, obstacle: Obstacle, shown: readonly Value[]): Value {
  writtenOut(context, obstacle, shown);
  return opaque(signalOf(unknownCopy(context, obstacle, [...shown, opaque(gapless(OWN_ROW))])));
}

/** To write an object out is to call its `__str__` or `__repr__`, at some time or never. */
export function writtenOut(context: Context, { span }: Site, values: readonly Value[]): void {
  const methods = [...partsOf(...values)].flatMap((self) =>
    ['__str__', '__repr__'].flatMap((name) => {
      const member = self.kind === 'instance' ? inherited(lineageOf(self.of), name) : undefined;
      return member?.kind === 'function' ? { ...member, self } : [];
    }),
  );
  if (methods.length === 0) return;
  const obstacle = unknown(span, 'Writing this object out as text changes something, which windowlint cannot follow.');
  spoilCells(context, obstacle, effectsOfCallbacks(context, { span }, methods, NONE));
}

/** It is not a part of numpy, scipy or pandas, whose ways of editing are known. */
export function isUnknownCode(callee: Value): boolean {
  if (callee.kind === 'library') return !isNumeric(callee.path) && !leavesArgumentsAlone(callee.path);
  if (callee.kind === 'opaque') {
    // A name that the script never defines is unknown before any data has touched it.
    const { reach } = callee.signal;
    return callee.holds !== undefined || (!dependsOnRows(reach) && obstaclesOf(reach).length > 0);
  }
  return callee.kind !== 'native' && callee.kind !== 'table'
    ? true
    : callee.kind === 'table' && callee.cell.value.timeline.isUnsure;
}

/** What a call may write into, if no model says. */
export function editedBy({ name, args, keywords, site }: Call, callee: Value): Value[] {
  if (isReport(name, callee)) return [];
  const given = [...args, ...keywords.values()];
  const isPandas =
    callee.kind === 'table' && (METHODS.has(name) || DELIBERATELY_UNKNOWN['Series and DataFrame'].has(name));
  if (isUnknownCode(callee) && !isPandas) return [callee, ...given];
  if (callee.kind === 'library' && !isNumeric(callee.path)) return [];

  const owner = callee.kind === 'library' ? given[0] : callee.kind === 'native' ? callee.source : callee;
  const isSwitchedOn = [...keywords].some(([keyword, value]) =>
    keyword === 'copy'
      ? numberOf(value) !== 1 && name === 'nan_to_num'
      : /^(?:inplace|overwrite_)/.test(keyword) && numberOf(value) !== 0,
  );
  const isMutator = (callee.kind === 'library' && !callee.path.includes('ndarray.') ? WRITING : IN_PLACE).has(name);
  // A call that is not a report, and whose result is thrown away, can be there only for what it edits.
  const isForEffect =
    isDiscarded(site) && !/^(?:to_?[a-z]|save|assert_)/.test(name) && !(callee.kind !== 'library' && METHODS.has(name));
  const operands = callee.kind === 'library' ? args : [callee, ...args];
  const targets = [keywords.get('out'), keywords.get('output')];
  if (callee.kind === 'opaque' || (callee.kind === 'library' && !isModelled(callee.path)))
    targets.push(operands[BEFORE_OUT.get(name) ?? NaN]);
  // A parser of settings keeps what it is given.
  const isKept = callee.kind === 'opaque' && callee.signal.reach === NO_REACH && /^(?:set|add_|read_)/.test(name);
  if (isSwitchedOn || isMutator || isKept || name.startsWith('_') || isForEffect) targets.push(owner);
  // Each function of `scipy.special` takes an array to write into after its operands, however many those are.
  const mayTakeOut = callee.kind === 'library' && callee.path.startsWith('scipy.special.') && args.length > 1;
  if (mayTakeOut)
    targets.push(
      args.slice(-1).find((last) => last.kind === 'opaque' && !isImmutable(last) && !dependsOnRows(last.signal.reach)),
    );
  if (isForEffect && callee.kind === 'library') targets.push(args.at(-1));
  return targets.filter((target) => target !== undefined);
}

export function isDiscarded({ node }: Site): boolean {
  return node?.parent?.nodeType === ParseNodeType.StatementList;
}

/** Calls each of the script's functions among these, and returns what that wrote. */
function effectsOfCallbacks(context: Context, { span }: Site, values: readonly Value[], piece: Value): Changes {
  const { callbacks, guards, raising, store } = context;
  const methodsOf = (self: Instance): UserFunction[] =>
    lineageOf(self.of)
      .flatMap(({ members }) => members.values())
      .flatMap((member) => (member?.kind === 'function' && reachesVariables(member) ? { ...member, self } : []));
  const functions = [...partsOf(...values)]
    .flatMap((part): Value[] => (part.kind === 'instance' ? methodsOf(part) : [part]))
    .flatMap((part) => (part.kind === 'function' && !callbacks.has(part.node) ? part : []))
    .filter((action) => !context.modules.isImporting || reachesVariables(action));
  const before = guards.length;
  const { changes } = store.attempt(() => {
    for (const action of functions) {
      const args = action.node.d.params.map(() => piece);
      callbacks.add(action.node);
      context.repeating(undefined, () =>
        context.unshown(() => raising.unwatched(() => context.interpreter.call(action, args, { span }))),
      );
      callbacks.delete(action.node);
    }
  });
  guards.length = before;
  return changes;
}

/** A package hands hundreds of functions to decorators. With no data about, only these could change anything. */
function reachesVariables({ node, scope }: UserFunction): boolean {
  const isShared = ({ kind }: Value): boolean => kind === 'list' || kind === 'dict' || kind === 'instance';
  return declarationsIn(node).length > 0 || scope.valuesOf(freeNamesIn(node)).some(isShared);
}

/** Reads a member or an item. One that is not understood may be missing from some runs. */
export function orUnknownPart(
  context: Context,
  site: Site,
  operands: readonly Value[],
  read: () => Value | Rows,
): Value {
  try {
    return asValue(context, read());
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    if (operands.length > 1) noteDoubt(context, site, operands);
    // It is no part of its key.
    const part = foreignObject(
      context,
      error.obstacle,
      operands.map((one, at) => (at > 0 && one.kind === 'opaque' ? { ...one, dimensions: 0 } : one)),
    );
    return operands[1]?.kind === 'slice' ? mayBeEmpty(context, part) : part;
  }
}

function mayBeEmpty({ store }: Context, value: Value): Value {
  if (value.kind !== 'table') return value;
  const rows = value.cell.value;
  store.write(value.cell, {
    ...rows,
    timeline: rows.timeline.restated({ edges: { ...rows.timeline.edges, mayBeEmpty: true } }),
  });
  return value;
}

/** An assignment into a module that is not read, or into a function. Nothing that is put there is read back. */
export function storeOutside(context: Context, owner: Library | UserFunction, value: Value, name = ''): void {
  const path = owner.kind === 'library' ? owner.path : 'a function';
  if (path === 'sys.path' || (path === 'sys' && name === 'path')) context.files.addFolder(undefined, 'first');
  const { isImporting } = context.modules;
  const isReplaced =
    (isNumeric(path) && !path.startsWith('pandas.options')) ||
    isModelled(`${path}.${name}`) ||
    (path === 'sys.modules' && !isImporting);
  if (isReplaced || /^__(?:(?:kw)?defaults|code)__$/.test(name))
    throw new LibraryChanged(`The script replaces a part of ${path}.`);
  const { reach } = signalOf(tuple([value]));
  // A list or a dict may be given data later, by another of its names.
  const mayFill = name !== '' && !/^(?:argv|path)$/.test(name) && (value.kind === 'list' || value.kind === 'dict');
  const isDecided = context.raising.isUnderTestOfData && !isForReports(path);
  const isOfData = dependsOnRows(reach) || (owner.kind === 'library' && (mayFill || isDecided));
  if (!isImporting && (isOfData || (path === 'os.environ' && obstaclesOf(reach).length > 0)))
    throw new LimitReached(`The script keeps data in ${path}, which is not followed.`);
}

/** The result of unknown code, which may have kept what it was given. */
export function foreignObject(context: Context, obstacle: Obstacle, operands: readonly Value[]): Value {
  const result = unknownResult(context, obstacle, operands);
  const holds = [...partsOf(...operands)].filter(({ kind }) => ['list', 'dict', 'instance', 'function'].includes(kind));
  if (result.kind === 'opaque') return { ...result, holds };
  // A table holds nothing, so an edit to a collection that is taken out of it would go unseen.
  for (const part of context.isDeclared ? [] : holds)
    if ((part.kind === 'list' || part.kind === 'dict') && !operands.includes(part))
      context.store.write(part.cell, result);
  return result;
}

/** What unknown code makes of a table may be any object, so a model's answer about it, such as its columns, is unknown too. */
export function ofUnknownRows(context: Context, owner: Value | undefined, answer: Value): Value {
  const timeline = rowsOf(owner)?.timeline;
  if (!timeline?.isUnsure || !isUnknown(timeline) || answer.kind === 'native') return answer;
  return obstaclesOf(signalOf(answer).reach).length > 0 ? answer : dependingOn(context, timeline.existence, answer);
}

/** A model may take a key or an option for a setting, though it comes of unknown code and so may differ from run to run. */
export function withDoubtsOf(context: Context, given: readonly Value[], result: Value): Value {
  const doubts = given.flatMap((one) => {
    const reach = one.kind === 'opaque' && !dependsOnRows(one.signal.reach) ? one.signal.reach : NO_REACH;
    return obstaclesOf(reach).some((obstacle) => !obstacle.isSetting) ? reach : [];
  });
  const isAnswer = result.kind === 'table' || result.kind === 'choice' || (isPlain(result) && result !== NONE);
  if (doubts.length === 0 || context.isDeclared || !isAnswer) return result;
  return obstaclesOf(signalOf(result).reach).length > 0 ? result : dependingOn(context, unionOf(doubts), result);
}

/** Anything in the targets may now depend on anything in them, or in the other operands. */
export function spoil(
  context: Context,
  obstacle: Obstacle,
  targets: readonly Value[],
  others: readonly Value[] = [],
): void {
  if (targets.length === 0) return;
  const { store } = context;
  const result = unknownCopy(context, obstacle, [...targets, ...others]);
  const unsure = rowsOf(result);
  for (const part of partsOf(...targets)) {
    if (part.kind === 'list' || part.kind === 'dict') store.write(part.cell, result);
    if (part.kind === 'opaque' && !(isImmutable(part) && dependsOnRows(part.signal.reach)))
      writeInto(context, obstacle, part, signalOf(result));
    if (part.kind === 'instance' || part.kind === 'class')
      for (const name of dataMembersOf(part)) part.members.bind(name, result);
    if (part.kind === 'library' && part.members) forgetSettings(context, obstacle, part.members);
    if (part.kind !== 'table' || unsure === undefined) continue;
    const rows = part.cell.value;
    // An index cannot be edited, and a declaration says that the rows stay.
    if (rows.form === 'index') continue;
    const signal = wholeSignal(unsure);
    const { columns } = mapSignals(rows, () => signal);
    const named =
      rows.form === 'frame' ? [...columns.filter(({ name }) => isExactName(name)), { name: {}, signal }] : columns;
    const edited = withColumns(rows, named);
    overwrite(context, part, edited);
    if (!context.isDeclared && (rows.form !== 'array' || rows.isList))
      store.write(part.cell, { ...edited, timeline: unsure.timeline });
  }
}

/** The constants of a module or a class, and its collections that hold no table, may have been replaced. */
export function forgetSettings(context: Context, obstacle: Obstacle, scope: Scope): void {
  for (const name of scope.names()) {
    const value = scope.own(name) ?? NONE;
    if (isSetting(value) && !/^(?:\*|__)/.test(name))
      scope.bind(name, unknownResult(context, { ...obstacle, isSetting: true }, [value]));
  }
}

function isSetting(value: Value): boolean {
  if (value.kind === 'choice') return value.options.every(isSetting);
  return isPlain(value) || (['list', 'dict', 'tuple'].includes(value.kind) && tablesIn([value]).length === 0);
}

/** Each cell may hold what it does now, or what some code left in it, or anything made of those. */
export function spoilCells(
  context: Context,
  obstacle: Obstacle,
  changes: Changes,
  others: readonly Value[] = [],
): void {
  for (const [cell, changed] of changes) {
    const contents = [cell.value, changed] as Content[];
    const values = contents.flatMap((content) => (content?.kind === 'rows' ? context.table(content) : (content ?? [])));
    const rows = contents.findLast((content) => content?.kind === 'rows');
    const result = unknownCopy(context, obstacle, [...values, ...others]);
    context.store.write(cell, rows ? mapSignals(rows, () => signalOf(result)) : result);
  }
}

/** It comes of the number of rows that a run reads, which code that is not understood may well use soundly. */
export function countsRows({ countObstacles }: Context, { reach }: Signal): boolean {
  return obstaclesOf(reach).some((obstacle) => obstacle.kind === 'unbounded' && countObstacles.has(obstacle));
}

/** The answer to a question that the data has no part in. */
export function unknownTest(context: Context, { span }: Site): Value {
  return unknownResult(
    context,
    { ...unknown(span, 'windowlint cannot work out the answer to this test.'), isSetting: true },
    [],
  );
}
