import type { Analysis } from '../analysis/result';
import { isVariable, nodesIn, ownNodesIn } from '../syntax/names';
import type { ParsedScript } from '../syntax/parse';
import { wordsIn } from '../syntax/recovery';
import { type ModuleNode, type ParseNode, ParseNodeType } from '../syntax/tree';
import type { TaskRecord } from './read-settings';
import { isOutputName } from './settings';

const USUAL_INPUT = /\bx\d+\b/;
const USUAL_OUTPUT = /\by\d+\b/;

/** A test on the text alone, which spares nearly every ordinary Python file a parse. */
export function mayBeTask(text: string, { table, settings }: TaskRecord): boolean {
  if (table !== undefined) return true;
  return mentions(text, settings.outputs, USUAL_OUTPUT) && mentions(text, settings.inputs, USUAL_INPUT);
}

/** Spares the analysis a library that has `y1` only as a local name, where a guess could take it for a task. */
export function mayAssignOutput({ text, module, errors }: ParsedScript, { table, settings }: TaskRecord): boolean {
  if (table !== undefined) return true;
  for (const node of ownNodesIn(module)) {
    const isNamed = isVariable(node) && isOutputName(node.d.value, settings);
    if (isNamed || (node.nodeType === ParseNodeType.String && mentions(node.d.value, settings.outputs, USUAL_OUTPUT)))
      return true;
  }
  for (const node of nodesIn(module)) {
    if (!isVariable(node)) continue;
    const isDeclared = node.parent?.nodeType === ParseNodeType.Global && isOutputName(node.d.value, settings);
    if (isDeclared || node.d.value === 'globals') return true;
  }
  const broken = errors.filter(({ statement }) => !isInDefinition(module, statement.start));
  return broken.some(({ statement }) => wordsIn(text, statement).some(({ name }) => isOutputName(name, settings)));
}

function isInDefinition({ d }: ModuleNode, offset: number): boolean {
  const type = d.statements.findLast(({ start }) => start <= offset)?.nodeType;
  return type === ParseNodeType.Function || type === ParseNodeType.Class;
}

export function isTask({ module }: ParsedScript, { table }: TaskRecord, analysis: Analysis): boolean {
  if (table !== undefined) return true;
  if (analysis.inputs.length === 0 || analysis.outputs.length === 0) return false;
  // After `from somewhere import *`, only a window over time shows that x1 is an input.
  return !analysis.mayImportInputs || [...nodesIn(module)].some(isWindowOverTime);
}

function isWindowOverTime(node: ParseNode): boolean {
  return node.nodeType === ParseNodeType.MemberAccess && ['resample', 'rolling', 'ewm'].includes(node.d.member.d.value);
}

function mentions(text: string, names: readonly string[] | undefined, usualNames: RegExp): boolean {
  return names?.some((name) => text.includes(name)) ?? usualNames.test(text);
}
