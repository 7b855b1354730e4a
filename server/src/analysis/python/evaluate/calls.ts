import { declarationsIn, isGenerator, nodesIn } from '../../../syntax/names';
import {
  ParamCategory,
  ParseNodeType,
  type ExpressionNode,
  type FunctionNode,
  type LambdaNode,
  type ParseNode,
} from '../../../syntax/tree';
import { heldAsEither } from '../../domain/held-as';
import { byName, words } from '../../domain/names';
import { DECLARE, unknown } from '../../domain/obstacles';
import { constant, isInexact, isNone, NONE, numberOf } from '../../domain/plain';
import { dependsOnRows, NO_REACH } from '../../domain/reach';
import { Call, NotUnderstood, type Site } from '../../machine/call';
import { asValue, type Context } from '../../machine/context';
import { partsOf, rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { Scope } from '../../machine/scope';
import {
  entriesOf,
  itemsOf,
  tuple,
  withBuffer,
  type Opaque,
  type UserFunction,
  type Value,
} from '../../machine/values';
import { withFewestItems } from '../../operations/trouble/edge-errors';
import { needsObject, TO_INTEGER } from '../../operations/trouble/failures';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { onLastDigits } from '../../operations/trouble/small-errors';
import { asIterator, lazily, readThrough, taken, yielded } from '../builtins/iterators';
import { forkValues, overChoices, overOptions } from '../control/branches';
import { joinValues } from '../control/joining';
import { executeBlock, redirect } from '../control/statements';
import { noteFiles } from '../files/state';
import { giveUpOnCalls, unfollowedCall } from '../modules/giving-up';
import { boundaryOf } from '../modules/imported-calls';
import { noteResult } from '../row-loop/starts';
import { throughCache } from './caches';
import { instantiate, memberOf } from './classes';
import { evaluate } from './expressions';
import { atCap, callOnShare } from './length-shares';
import { callLibrary, isNumeric } from './libraries';
import { noteLogLevel } from './log-levels';
import { callOpaque, givesNumber, writeOpaque } from './opaques';
import { editedBy, ofUnknownRows, unknownCall, withDoubtsOf } from './unknown-code';

/** What messages call a function that the script does not name. */
export const UNNAMED = 'function';

/** Any other numeric function that gives several items may give them as an array. */
const GIVE_TUPLES = words('shape where nonzero divmod');

const AXES = byName({ 'pandas: Series': 1, 'pandas: DataFrame DataFrame.from_dict DataFrame.from_records': 2 });

const NO_KEYWORDS: ReadonlyMap<string, Value> = new Map();

export function callValue(
  context: Context,
  site: Site,
  callee: Value,
  args: readonly Value[],
  keywords = NO_KEYWORDS,
  written = UNNAMED,
): Value {
  if (callee.kind === 'choice') {
    // `None` stands in for a library that failed to import, and the script tests for it before calling.
    const options = callee.options.filter((option) => !isNone(option) || dependsOnRows(callee.condition));
    return overOptions(context, site, options.length > 0 ? { ...callee, options } : NONE, (option) =>
      callValue(context, site, option, args, keywords, written),
    );
  }
  if (callee.kind === 'library' && callee.load)
    return callValue(context, site, callee.load(site), args, keywords, written);
  const boundary = boundaryOf(context, site, callee);
  if (boundary === undefined) return callOne(context, site, callee, args, keywords, written);
  const call = new Call(context, written, site, args, keywords);
  return boundary(call, () => callOne(context, site, callee, args, keywords, written));
}

function callOne(
  context: Context,
  site: Site,
  callee: Value,
  args: readonly Value[],
  keywords: ReadonlyMap<string, Value>,
  written: string,
): Value {
  if (callee.kind === 'function')
    return throughCache(context, site, callee, args, keywords, () =>
      callFunction(context, site, callee, args, keywords),
    );

  const given = keywords.size === 0 ? args : [...args, ...keywords.values()];
  const picked =
    callee.kind === 'class'
      ? undefined
      : overChoices(context, site, [callee, ...given], ([own, ...values]) => {
          const named = new Map([...keywords.keys()].map((name, at) => [name, values[args.length + at] ?? NONE]));
          return callValue(context, site, own, values.slice(0, args.length), named, written);
        });
  if (picked) return picked;

  const share = keywords.size === 0 ? callOnShare(callee, args) : undefined;
  if (share) return share;
  // A model uses up an iterator, and a class hands it to code that reads it by name.
  const fixed = (value: Value): Value =>
    atCap(context, site, callee.kind === 'class' ? value : taken(context, site, value));
  const named = keywords.size === 0 ? keywords : new Map([...keywords].map(([name, value]) => [name, fixed(value)]));
  const call = new Call(context, nameOf(callee) ?? written, site, args.map(fixed), named);

  try {
    noteLogLevel(call);
    refuseTipped(call, callee);
    const fromEarlierRun = noteFiles(call, callee);
    if (fromEarlierRun) return fromEarlierRun;
    let result = withDoubtsOf(context, given, asValue(context, dispatch(call, callee)));
    call.finish();
    noteResult(call.name, result);
    // numpy warns of a statistic of too few values.
    if (context.raising.isStrict && result.kind === 'opaque')
      for (const { cell } of tablesIn([callee, ...given]))
        raisesOnFewer(context, site.span, cell.value.timeline, 2, `${call.name}()`, 'maybe');
    if (callee.kind === 'opaque' || callee.kind === 'library')
      for (const target of partsOf(...editedBy(call, callee)))
        if (target.kind === 'opaque') writeOpaque(context, site, target, [result, ...given]);
    if (result.kind === 'tuple' && callee.kind === 'library' && isNumeric(callee.path))
      return {
        ...tuple(result.items.map((item) => withBuffer(context.store, item))),
        standsFor: GIVE_TUPLES.has(call.name) ? undefined : 'array',
      };
    if (result.kind === 'constant' && callee.kind === 'library' && TO_INTEGER.has(callee.path) && given.length === 1)
      return { ...result, type: 'int' };
    if (result.kind === 'opaque' && callee.kind === 'library') result = heldAsPythonDoes(callee.path, args, result);
    if (result.kind === 'opaque' && givesPythonNumber(call, callee)) return { ...result, isPythonNumber: true };
    if (result.kind === 'opaque' && givesNumber(call, callee)) return { ...result, dimensions: 0 };
    if (result.kind === 'opaque' && callee.kind === 'library') result = withFewestItems(call, result);
    return makesIterator(callee) ? asIterator(context, result, readThrough(args)) : result;
  } catch (error) {
    if (!(error instanceof NotUnderstood)) throw error;
    return unknownCall(call, callee, error.obstacle);
  }
}

function refuseTipped({ site, name, args }: Call, callee: Value): void {
  const [cut = NONE] = name === 'astype' && callee.kind === 'native' ? [callee.source] : args;
  if (!isInexact(cut) || !/^(?:u?int\d*|floor|ceil|trunc|astype)$/.test(name)) return;
  const number = numberOf(cut) ?? NaN;
  const obstacle = onLastDigits(site, [cut], number - Math.round(number));
  if (obstacle) throw new NotUnderstood(obstacle);
}

/** `max(v, 0)` is the very int that it is given, where numpy would make a float of it. */
function heldAsPythonDoes(path: string, args: readonly Value[], result: Opaque): Opaque {
  const isOfSeveral = /^builtins\.(?:max|min)$/.test(path) && args.length > 1;
  const isToWhole = TO_INTEGER.has(path) && args.length === 1;
  if (!isOfSeveral && !isToWhole && !(path === 'builtins.float' && result.signal.heldAs)) return result;
  const heldAs = isOfSeveral ? heldAsEither(args.map(signalOf)) : isToWhole ? 'whole' : undefined;
  return { ...result, signal: result.signal.restated({ heldAs }) };
}

function givesPythonNumber({ name, args }: Call, callee: Value): boolean {
  if (callee.kind === 'library' && /^(?:builtins\.(?:max|min)$|statistics\.)/.test(callee.path))
    return args.length === 1 && args[0]?.kind === 'opaque';
  if (callee.kind === 'library') return /^(?:builtins\.(?:float|int|len|sum)$|math\.)/.test(callee.path);
  return callee.kind === 'native' && callee.source?.kind === 'opaque' && name === 'total_seconds';
}

function makesIterator(callee: Value): boolean {
  if (callee.kind === 'library')
    return /^(?:builtins\.(?:zip|enumerate|reversed|iter|filter)$|itertools\.)/.test(callee.path);
  return (
    callee.kind === 'native' && callee.source?.kind === 'table' && /^(?:iterrows|itertuples|items)$/.test(callee.name)
  );
}

function nameOf(callee: Value): string | undefined {
  if (callee.kind === 'library') return callee.path.slice(callee.path.lastIndexOf('.') + 1);
  return callee.kind === 'native' ? callee.name : undefined;
}

function dispatch(call: Call, callee: Value): ReturnType<typeof callLibrary> {
  if (callee.kind === 'library' && callee.unread) {
    const { reason, advice } = callee.unread;
    call.refuse(`${reason} So windowlint cannot follow ${callee.path}().`, `${advice} Or, if you know it, ${DECLARE}.`);
  }
  if (callee.kind === 'library' && callee.path.startsWith('numpy.') && call.args.some(holdsObjects))
    call.refuse(`windowlint cannot follow a dict or an object inside an array.`);
  if (callee.kind === 'library' && nestsDeeper(call.keywords.get('data') ?? call.args[0], AXES.get(callee.path)))
    call.refuse(`windowlint cannot follow a list or a dict as one value of a table.`);
  if (callee.kind === 'library') return callLibrary(call, callee.path);
  if (callee.kind === 'native' && callee.call) return ofUnknownRows(call.context, callee.source, callee.call(call));
  if (callee.kind === 'class') return instantiate(call, callee);
  if (callee.kind === 'opaque') return callOpaque(call, callee);

  const { context, site } = call;
  const method = callee.kind === 'instance' ? memberOf(context, site, callee, '__call__') : undefined;
  if (method) return callValue(context, site, method, call.rest().args, call.keywords);
  needsObject(context, site, callee);
  // Reading the member has already said why it is unknown.
  const said = rowsOf(callee)?.timeline.existence.history.obstacles.findLast(({ kind }) => kind === 'unknown');
  if (said) throw new NotUnderstood(said);
  const written = rowsOf(callee)?.columns[0]?.name;
  return call.refuse(`windowlint cannot follow ${typeof written === 'string' ? written : call.name}().`);
}

/** A table copies one level of lists or dicts for each of its axes, and keeps the very objects that lie deeper. */
function nestsDeeper(value: Value | undefined, axes: number | undefined): boolean {
  if (value === undefined || axes === undefined) return false;
  if (axes === 0) return [...partsOf(value)].some(({ kind }) => kind === 'list' || kind === 'dict');
  const items = entriesOf(value)?.map(([, item]) => item) ?? itemsOf(value) ?? [];
  return items.some((item) => nestsDeeper(item, axes - 1));
}

/** An array keeps the very objects that it is given, where it copies a list. */
function holdsObjects(value: Value): boolean {
  const parts = value.kind === 'list' || value.kind === 'tuple' ? [...partsOf(value)] : [value];
  return parts.some((part) => part.kind === 'dict' || (part.kind === 'instance' && part.of.style === 'plain'));
}

/** Whether Python runs an annotation depends on its version and on where it stands. */
export function runAnnotation(context: Context, scope: Scope, annotation: ExpressionNode | undefined): void {
  const mayEdit = ({ nodeType }: ParseNode): boolean =>
    nodeType === ParseNodeType.Call || nodeType === ParseNodeType.AssignmentExpression;
  if (annotation === undefined || ![...nodesIn(annotation)].some(mayEdit)) return;
  const run = (): Value => {
    evaluate(context, scope, annotation);
    return NONE;
  };
  forkValues(context, { site: context.siteOf(annotation), reach: NO_REACH }, run, () => NONE);
}

export function defineFunction(context: Context, scope: Scope, node: FunctionNode | LambdaNode): UserFunction {
  const defaults = node.d.params.map(({ d }) => d.defaultValue && evaluate(context, scope, d.defaultValue));
  for (const { d } of node.d.params) runAnnotation(context, scope, d.annotation);
  if (node.nodeType === ParseNodeType.Function) runAnnotation(context, scope, node.d.returnAnnotation);
  return { kind: 'function', node, scope: scope.closure, defaults, members: new Scope(context.store, 'members') };
}

function callFunction(
  context: Context,
  site: Site,
  callee: UserFunction,
  args: readonly Value[],
  keywords: ReadonlyMap<string, Value>,
): Value {
  const { node } = callee;
  const body = (): Value => {
    const scope = new Scope(context.store, 'function', callee.scope);
    const missing = bindParameters(context, scope, callee, callee.self ? [callee.self, ...args] : args, keywords);
    if (missing !== undefined) {
      context.raising.noteStop(site);
      const obstacle = unknown(
        site.span,
        `This call gives no value for ${missing}, so Python stops with an error.`,
        'Correct the call.',
      );
      return unknownCall(new Call(context, UNNAMED, site, args, keywords), callee, obstacle);
    }
    if (node.nodeType === ParseNodeType.Function && node.d.isAsync) {
      const obstacle = unknown(site.span, 'windowlint cannot follow when an async function runs.');
      giveUpOnCalls(context, obstacle, [callee]);
      return unfollowedCall(new Call(context, UNNAMED, site, args, keywords), callee, obstacle);
    }
    for (const declaration of declarationsIn(node)) redirect(scope, declaration);
    if (node.nodeType === ParseNodeType.Lambda) return evaluate(context, scope, node.d.expr);
    if (isGenerator(node))
      return yielded(context, site, (onYield) => {
        scope.call = { callee, onYield };
        executeBlock(context, scope, node.d.suite.d.statements);
      });
    scope.call = { callee };
    const { returned, goesOn, condition } = executeBlock(context, scope, node.d.suite.d.statements);
    return returned && goesOn && condition ? joinValues(context, condition, returned, NONE) : (returned ?? NONE);
  };
  const run = (): Value => context.nested(() => context.places.enteredAt(site.span, body));
  if (!isGenerator(node)) return run();
  // When it goes on, it may read an item that it has yielded, and that has been edited since.
  const reads = [callee, ...args, ...keywords.values()];
  return lazily(
    context,
    site,
    () => reads,
    () => {
      const items = run();
      reads.push(...(itemsOf(items) ?? []));
      return items;
    },
  );
}

/** Returns the name of a parameter that was left without a value. */
function bindParameters(
  context: Context,
  scope: Scope,
  { node, defaults }: UserFunction,
  args: readonly Value[],
  keywords: ReadonlyMap<string, Value>,
): string | undefined {
  let next = 0;
  const unused = new Map(keywords);
  const slash = node.d.params.findIndex(({ d }) => d.category === ParamCategory.Simple && d.name === undefined);
  for (const [at, { d: parameter }] of node.d.params.entries()) {
    const name = parameter.name?.d.value;
    if (parameter.category === ParamCategory.ArgsList) {
      if (name) scope.bind(name, tuple(args.slice(next)));
      next = Infinity;
    } else if (name && parameter.category === ParamCategory.KwargsDict) {
      scope.bind(name, context.dict([...unused].map(([key, value]) => [constant(key), value])));
    } else if (name) {
      const value = args[next++] ?? (at > slash ? unused.get(name) : undefined) ?? defaults[at];
      if (value === undefined) return name;
      if (at > slash) unused.delete(name);
      scope.bind(name, value);
    }
  }
  return undefined;
}
