// What some code binds and reads, as Python's compiler sees it.
import { getChildNodes } from '@zzzen/pyright-internal/dist/parser/parseTreeUtils';
import { type MemberAccessNode, type NameNode, type ParseNode, ParseNodeType } from './tree';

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

/** Asks once for each node, since a function may be called thousands of times. */
export function remembered<T>(find: (root: ParseNode) => T): (root: ParseNode) => T {
  const known = new WeakMap<ParseNode, T>();
  return (root) => {
    const found = known.get(root) ?? find(root);
    known.set(root, found);
    return found;
  };
}

export const isGenerator = remembered((root) =>
  [...ownNodesIn(root)].some(
    ({ nodeType }) => nodeType === ParseNodeType.Yield || nodeType === ParseNodeType.YieldFrom,
  ),
);

/** Its `global` and `nonlocal` statements. */
export const declarationsIn = remembered((root) =>
  [...ownNodesIn(root)].filter(
    (node) => node.nodeType === ParseNodeType.Global || node.nodeType === ParseNodeType.Nonlocal,
  ),
);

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

/** Inside `class Pump`, Python spells `__speed` as `_Pump__speed`. */
export function mangled(name: string, within: ParseNode | undefined): string {
  if (!name.startsWith('__') || name.endsWith('__') || within === undefined) return name;
  return within.nodeType === ParseNodeType.Class
    ? `_${within.d.name.d.value.replace(/^_+/, '')}${name}`
    : mangled(name, within.parent);
}

export function memberName(node: MemberAccessNode): string {
  return mangled(node.d.member.d.value, node);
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

/** The variables that some code takes from outside itself. */
export const freeNamesIn: (root: ParseNode) => readonly string[] = remembered((root) => {
  const isNested = (node: ParseNode): boolean => hasScope(node) || node.nodeType === ParseNodeType.Comprehension;
  const [used, bound, declared] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const node of nodesIn(root, (inner) => !isNested(inner))) {
    if (node !== root && isNested(node)) for (const name of freeNamesIn(node)) used.add(name);
    if (node.nodeType === ParseNodeType.Global || node.nodeType === ParseNodeType.Nonlocal)
      for (const { d } of node.d.targets) declared.add(d.value);
    if (isVariable(node)) (isNested(root) && isBinding(node) ? bound : used).add(node.d.value);
  }
  return [...used].filter((name) => !bound.has(name) || declared.has(name));
});

/** The variables that a function has of its own, assigned yet or not. */
export const localNamesOf = remembered((root) => {
  const bound = [...ownNodesIn(root)].filter(isVariable).filter(isBinding);
  return new Set(bound.map(({ d }) => d.value).filter((name) => !freeNamesIn(root).includes(name)));
});
