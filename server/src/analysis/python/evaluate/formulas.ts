// The expressions of `DataFrame.eval` and `query`: names are columns, and every operator works row by row.
import { parseScript } from '../../../syntax/parse';
import { KeywordType, OperatorType, ParseNodeType, type ParseNode } from '../../../syntax/tree';
import type { Operator } from '../../domain/fold';
import { constant } from '../../domain/plain';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import type { Scope } from '../../machine/scope';
import type { Value } from '../../machine/values';
import { getAttribute } from './attributes';
import { callValue } from './calls';
import { chainedTo, OPERATORS } from './expressions';
import { applyOperator } from './operators';

const LOCAL = '__local_';
const QUOTED = '__quoted_';

export function evaluateFormula(
  context: Context,
  scope: Scope,
  site: Site,
  formula: string,
  column: (name: string) => Value | undefined,
): Value | undefined {
  const quoted: string[] = [];
  const python = formula
    .replaceAll(/`([^`]*)`/g, (_, name: string) => QUOTED + (quoted.push(name) - 1))
    .replaceAll('@', LOCAL)
    // pandas gives these the precedence of the words.
    .replaceAll(/('[^']*'|"[^"]*")|[&|]/g, (sign, text?: string) => text ?? (sign === '&' ? ' and ' : ' or '))
    .trim();
  const { module, errors } = parseScript(python);
  const [line] = module.d.statements;
  const at = { span: site.span };

  const named = (name: string): Value | undefined => {
    const variable = name.startsWith(LOCAL) ? name.slice(LOCAL.length) : undefined;
    // pandas may not see the variables of an outer function.
    if (variable) return [scope, scope.module].find((own) => own === scope.homeOf(variable))?.own(variable);
    return name === 'index'
      ? undefined
      : column(name.startsWith(QUOTED) ? (quoted[Number(name.slice(QUOTED.length))] ?? '') : name);
  };
  // pandas takes `==` with a list to ask whether each value is anywhere in it.
  const applied = (operator: Operator, left: Value, right: Value): Value => {
    const isList = (value: Value): boolean => value.kind === 'list' || rowsOf(value)?.isList === true;
    if (!/^[=!]=$/.test(operator) || ![left, right].some(isList))
      return applyOperator(context, at, operator, left, right);
    const [values, list] = isList(right) ? [left, right] : [right, left];
    const found = callValue(context, at, getAttribute(context, at, values, 'isin'), [list]);
    return operator === '==' ? found : applyOperator(context, at, '==', found, constant(0));
  };

  const valueOf = (node: ParseNode | undefined): Value | undefined => {
    context.spend();
    switch (node?.nodeType) {
      case ParseNodeType.Name:
        return named(node.d.value);
      case ParseNodeType.Number:
        return constant(Number(node.d.value));
      case ParseNodeType.StringList:
        return constant(node.d.strings.map(({ d }) => d.value).join(''));
      case ParseNodeType.Constant:
        return node.d.constType === KeywordType.None ? undefined : constant(node.d.constType === KeywordType.True);
      case ParseNodeType.UnaryOperation: {
        const operand = valueOf(node.d.expr);
        if (node.d.operator === OperatorType.Add) return operand;
        return (
          operand &&
          applyOperator(
            context,
            at,
            node.d.operator === OperatorType.Subtract ? '*' : '==',
            operand,
            constant(node.d.operator === OperatorType.Subtract ? -1 : 0),
          )
        );
      }
      case ParseNodeType.BinaryOperation: {
        const { leftExpr, rightExpr } = node.d;
        const next = chainedTo(node);
        const [left, right] = [valueOf(leftExpr), valueOf(next?.d.leftExpr ?? rightExpr)];
        const operator =
          OPERATORS.get(node.d.operator) ??
          (node.d.operator === OperatorType.And ? '&' : node.d.operator === OperatorType.Or ? '|' : undefined);
        const [first, rest] = [left && right && operator && applied(operator, left, right), valueOf(next)];
        return next ? first && rest && applyOperator(context, at, '&', first, rest) : first;
      }
      case ParseNodeType.MemberAccess: {
        const owner = valueOf(node.d.leftExpr);
        return owner && getAttribute(context, at, owner, node.d.member.d.value);
      }
      case ParseNodeType.Call: {
        const { leftExpr, args } = node.d;
        const isBare = leftExpr.nodeType === ParseNodeType.Name && !leftExpr.d.value.startsWith(LOCAL);
        const callee = isBare ? ({ kind: 'library', path: `numpy.${leftExpr.d.value}` } as const) : valueOf(leftExpr);
        const values = args
          .map(({ d }) => (d.name ? undefined : valueOf(d.valueExpr)))
          .filter((value) => value !== undefined);
        return callee && values.length === args.length ? callValue(context, at, callee, values) : undefined;
      }
      default:
        return undefined;
    }
  };
  return errors.length === 0 && module.d.statements.length === 1 && line?.nodeType === ParseNodeType.StatementList
    ? valueOf(line.d.statements[0])
    : undefined;
}
