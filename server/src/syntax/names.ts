// What some code binds and reads, as Python's compiler sees it.
import { getChildNodes } from '@zzzen/pyright-internal/dist/parser/parseTreeUtils';
import { type NameNode, type ParseNode, ParseNodeType } from './tree';

/** The node and all that is in it, from the end of the text. It takes no stack, since a tree may be very deep. */
export function* nodesIn(root: ParseNode, enters: (node: ParseNode) => boolean = () => true): Generator<ParseNode> {
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node;
    if (node === root || enters(node)) for (const child of getChildNodes(node)) if (child) waiting.push(child);
  }
}

/** The same, without the insides of the functions and classes that it defines. */
export function ownNodesIn(root: ParseNode): Generator<ParseNode> {
  return nodesIn(root, (node) => !hasScope(node));
}

export function hasNode(root: ParseNode, ...types: readonly ParseNodeType[]): boolean {
  for (const { nodeType } of ownNodesIn(root)) if (types.includes(nodeType)) return true;
  return false;
}

const GENERATORS = new WeakMap<ParseNode, boolean>();

export function isGenerator(node: ParseNode): boolean {
  if (!GENERATORS.has(node)) GENERATORS.set(node, hasNode(node, ParseNodeType.Yield, ParseNodeType.YieldFrom));
  return GENERATORS.get(node) === true;
}

function hasScope({ nodeType }: ParseNode): boolean {
  return nodeType === ParseNodeType.Function || nodeType === ParseNodeType.Lambda || nodeType === ParseNodeType.Class;
}

/** Whether it names a variable, and not a member, a keyword argument or a module. */
export function isVariable(node: ParseNode): node is NameNode {
  if (node.nodeType !== ParseNodeType.Name) return false;
  const { parent } = node;
  if (parent?.nodeType === ParseNodeType.MemberAccess) return parent.d.member !== node;
  return parent?.nodeType === ParseNodeType.Argument
    ? parent.d.name !== node
    : parent?.nodeType !== ParseNodeType.ModuleName;
}

export function isBinding(node: ParseNode): boolean {
  const { parent } = node;
  switch (parent?.nodeType) {
    case ParseNodeType.Tuple:
    case ParseNodeType.List:
    case ParseNodeType.Unpack:
      return isBinding(parent);
    case ParseNodeType.TypeAnnotation:
      return parent.d.valueExpr === node;
    case ParseNodeType.Assignment:
    case ParseNodeType.AugmentedAssignment:
      return parent.d.leftExpr === node;
    case ParseNodeType.For:
    case ParseNodeType.ComprehensionFor:
      return parent.d.targetExpr === node;
    case ParseNodeType.WithItem:
    case ParseNodeType.PatternAs:
    case ParseNodeType.PatternCapture:
      return parent.d.target === node;
    case ParseNodeType.AssignmentExpression:
    case ParseNodeType.Except:
    case ParseNodeType.Function:
    case ParseNodeType.Class:
    case ParseNodeType.Parameter:
      return parent.d.name === node;
    case ParseNodeType.ImportAs:
    case ParseNodeType.ImportFromAs:
      return true;
    default:
      return false;
  }
}

const FREE_NAMES = new WeakMap<ParseNode, readonly string[]>();

/** The variables that some code takes from outside itself. */
export function freeNamesIn(root: ParseNode): readonly string[] {
  const known = FREE_NAMES.get(root);
  if (known) return known;
  const isNested = (node: ParseNode): boolean => hasScope(node) || node.nodeType === ParseNodeType.Comprehension;
  const [used, bound, declared] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const node of nodesIn(root, (inner) => !isNested(inner))) {
    if (node !== root && isNested(node)) for (const name of freeNamesIn(node)) used.add(name);
    if (node.nodeType === ParseNodeType.Global || node.nodeType === ParseNodeType.Nonlocal)
      for (const { d } of node.d.targets) declared.add(d.value);
    if (isVariable(node)) (isNested(root) && isBinding(node) ? bound : used).add(node.d.value);
  }
  const free = [...used].filter((name) => !bound.has(name) || declared.has(name));
  FREE_NAMES.set(root, free);
  return free;
}

/** The variables that a function has of its own, assigned yet or not. */
export function localNamesOf(root: ParseNode): Set<string> {
  const bound = [...ownNodesIn(root)].filter(isVariable).filter(isBinding);
  return new Set(bound.map(({ d }) => d.value).filter((name) => !freeNamesIn(root).includes(name)));
}
