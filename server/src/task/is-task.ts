import type { Analysis } from '../analysis/result';
import type { TaskRecord } from './read-settings';

/** A test on the text alone, which spares nearly every ordinary Python file a parse. */
export function mayBeTask(text: string, { table, settings }: TaskRecord): boolean {
  if (table !== undefined) return true;
  return mentions(text, settings.outputs, /\by\d+\b/) && mentions(text, settings.inputs, /\bx\d+\b/);
}

export function isTask({ table }: TaskRecord, { inputs, outputs }: Analysis): boolean {
  return table !== undefined || (inputs.length > 0 && outputs.length > 0);
}

function mentions(text: string, names: readonly string[] | undefined, usualNames: RegExp): boolean {
  return names?.some((name) => text.includes(name)) ?? usualNames.test(text);
}
