import type { TaskSummary } from '../../server/src/protocol';

/** pyright and Pylance treat the names in this file, at a project's root, as built in. */
export const STUB_FILE = '__builtins__.pyi';

export interface StubLines {
  readonly names: readonly string[];
  readonly text: string;
}

/** So that the next script needs no new stub. */
const USUAL_INPUTS = ['x1', 'x2', 'x3', 'x4', 'x5', 'x6', 'x7', 'x8', 'x9'];

/** Declares the tasks' inputs, but for those that `existing` declares already. */
export function stubLines(tasks: readonly Pick<TaskSummary, 'inputs' | 'perRow'>[], existing = ''): StubLines {
  const declared = new Set(existing.match(/^[^\s:=]+(?=\s*[:=])/gm));
  const used = tasks.flatMap(({ inputs }) => inputs);
  const names = [...new Set([...USUAL_INPUTS, ...used])].filter((name) => !declared.has(name));
  // One stub serves every script, so a name that is a number in one of them cannot be called a DataFrame.
  const numbers = new Set(tasks.flatMap(({ inputs, perRow }) => (perRow ? inputs : [])));
  const lines = [
    '# The inputs that Stream gives a task script, for Pylance and pyright.',
    ...(names.some((name) => numbers.has(name)) ? ['from typing import Any as _Any', ''] : []),
    'from pandas import DataFrame as _DataFrame',
    '',
    ...names.map((name) => `${name}: ${numbers.has(name) ? '_Any' : '_DataFrame'}`),
  ];
  return { names, text: `${lines.join('\n')}\n` };
}
