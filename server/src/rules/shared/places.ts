// Where a finding about a setting goes.
import type { Field } from '../../task/schema';
import type { Span } from '../../text/span';
import type { Task } from '../rule';

/** The setting's own line, or for one that comes from the folder, a place that stands for the whole task. */
export function placeOf(task: Task, field: Field): Span {
  return task.table?.entries.get(field)?.span ?? placeOfTask(task);
}

export function placeOfTask({ analysis, block }: Task): Span {
  return analysis.outputs[0]?.span ?? block?.opener ?? { start: 0, end: 0 };
}

/** A sentence to append, where the reader cannot see the setting in the script. */
export function sourceOf({ table, defaults }: Task, field: Field): string {
  return !table?.entries.has(field) && defaults?.entries.has(field) ? ` It is set in ${defaults.path}.` : '';
}
