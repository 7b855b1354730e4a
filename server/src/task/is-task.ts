import type { Analysis } from '../analysis/result';
import type { ParsedScript } from '../syntax/parse';
import { ParseNodeType } from '../syntax/tree';
import type { TaskRecord } from './read-settings';

const USUAL_INPUT = /\bx\d+\b/;
const USUAL_OUTPUT = /\by\d+\b/;

/** A test on the text alone, which spares nearly every ordinary Python file a parse. */
export function mayBeTask(text: string, { table, settings }: TaskRecord): boolean {
  if (table !== undefined) return true;
  return mentions(text, settings.outputs, USUAL_OUTPUT) && mentions(text, settings.inputs, USUAL_INPUT);
}

/** Spares the analysis a library that has `y1` only as a local name, where a guess could take it for a task. */
export function mayAssignOutput({ text, module }: ParsedScript, { table, settings }: TaskRecord): boolean {
  if (table !== undefined) return true;
  const globals = text.match(/\bglobal(?:[ \t]|s\(\))(?:.*\\\r?\n)*.*/g) ?? [];
  if (mentions(globals.join('\n'), settings.outputs, USUAL_OUTPUT)) return true;
  let from = 0;
  for (const { nodeType, start, length } of module.d.statements) {
    if (nodeType !== ParseNodeType.Function && nodeType !== ParseNodeType.Class) continue;
    if (mentions(text.slice(from, start), settings.outputs, USUAL_OUTPUT)) return true;
    from = start + length;
  }
  return mentions(text.slice(from), settings.outputs, USUAL_OUTPUT);
}

export function isTask({ table }: TaskRecord, analysis: Analysis): boolean {
  if (table !== undefined) return true;
  if (analysis.inputs.length === 0 || analysis.outputs.length === 0) return false;
  // After `from somewhere import *`, only a window over time shows that x1 is an input.
  return (
    !analysis.mayImportInputs || analysis.windows().some(({ step }) => /^(?:resample|rolling|ewm)\(/.test(step.label))
  );
}

function mentions(text: string, names: readonly string[] | undefined, usualNames: RegExp): boolean {
  return names?.some((name) => text.includes(name)) ?? usualNames.test(text);
}
