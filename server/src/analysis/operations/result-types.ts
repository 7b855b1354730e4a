// Whether a function may return an int for some rows and a float for others. A join of the two forgets which each was.
import { ownNodesIn } from '../../syntax/names';
import { OperatorType, ParseNodeType, type ParseNode } from '../../syntax/tree';
import type { Context } from '../machine/context';
import type { UserFunction, Value } from '../machine/values';

const COMPARISONS = new Set([
  OperatorType.LessThan,
  OperatorType.LessThanOrEqual,
  OperatorType.GreaterThan,
  OperatorType.GreaterThanOrEqual,
  OperatorType.Equals,
  OperatorType.NotEquals,
]);

export function mixesIntegers(context: Context, action: Value): boolean {
  if (action.kind === 'library') return /^builtins\.(?:max|min)$/.test(action.path);
  return action.kind === 'function' && new Set(resultsAreIntegers(context, action, [])).size > 1;
}

function resultsAreIntegers(context: Context, { node, scope }: UserFunction, callers: readonly ParseNode[]): boolean[] {
  if (callers.includes(node)) return [];
  const statements = node.nodeType === ParseNodeType.Lambda ? [] : [...ownNodesIn(node.d.suite)];
  const followed = new Set<string>();
  const areIntegers = (result: ParseNode): boolean[] => {
    context.spend();
    switch (result.nodeType) {
      case ParseNodeType.Number:
        return [result.d.isInteger];
      case ParseNodeType.UnaryOperation:
        return areIntegers(result.d.expr);
      case ParseNodeType.Ternary:
        return [result.d.ifExpr, result.d.elseExpr].flatMap(areIntegers);
      case ParseNodeType.BinaryOperation: {
        const { operator, leftExpr, rightExpr } = result.d;
        if (operator === OperatorType.Divide) return [false];
        if (COMPARISONS.has(operator)) return [true];
        const [left, right] = [new Set(areIntegers(leftExpr)), new Set(areIntegers(rightExpr))];
        if (operator === OperatorType.And || operator === OperatorType.Or) return [...left, ...right];
        return [...left].flatMap((one) => [...right].map((other) => one && other));
      }
      case ParseNodeType.Name:
        return ofName(result.d.value);
      case ParseNodeType.Call: {
        const { leftExpr, args } = result.d;
        const name = leftExpr.nodeType === ParseNodeType.Name ? leftExpr.d.value : '';
        const callee = scope.lookUp(name);
        if (callee?.kind === 'function') return resultsAreIntegers(context, callee, [...callers, node]);
        if (name === 'max' || name === 'min') return args.flatMap(({ d }) => areIntegers(d.valueExpr));
        return [name === 'int' || name === 'len' || (name === 'round' && args.length === 1)];
      }
      default:
        return [false];
    }
  };
  const ofName = (name: string): boolean[] => {
    if (followed.has(name)) return [];
    followed.add(name);
    const assigned = statements.flatMap((statement) => valueAssigned(statement, name) ?? []);
    const isParameter = node.d.params.some(({ d }) => d.name?.d.value === name);
    if (isParameter || assigned.length > 0) return [...(isParameter ? [false] : []), ...assigned.flatMap(areIntegers)];
    const value = scope.lookUp(name);
    return [value?.kind === 'constant' && value.type === 'int'];
  };
  const results =
    node.nodeType === ParseNodeType.Lambda
      ? [node.d.expr]
      : statements.flatMap((statement) => (statement.nodeType === ParseNodeType.Return && statement.d.expr) || []);
  return [...new Set(results.flatMap(areIntegers))];
}

function valueAssigned(statement: ParseNode, name: string): ParseNode | undefined {
  if (statement.nodeType !== ParseNodeType.Assignment && statement.nodeType !== ParseNodeType.AugmentedAssignment)
    return undefined;
  const { leftExpr, rightExpr } = statement.d;
  return leftExpr.nodeType === ParseNodeType.Name && leftExpr.d.value === name ? rightExpr : undefined;
}
