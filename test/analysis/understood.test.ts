// docs/understood.md is generated from the models. After changing one, run `npx vitest run test/analysis --update`.
import { expect, it } from 'vitest';
import {
  MAX_DEPTH,
  MAX_MODULE_STEPS,
  MAX_SIZE,
  MAX_STEPS,
  STEPS_PER_CHARACTER,
} from '../../server/src/analysis/machine/limits';
import { byName } from '../../server/src/analysis/domain/names';
import type { Family } from '../../server/src/analysis/library/family';
import { FAMILIES } from '../../server/src/analysis/library/registry';
import { DELIBERATELY_UNKNOWN } from '../../server/src/analysis/library/unmodelled';

const INTRODUCTION = `<!-- Generated from server/src/analysis/library by test/analysis/understood.test.ts. -->

# What is understood

windowlint follows your script without running it. A call or an argument that it does not know is **unknown**: it is never taken to need no offset. You can then [say how far the call looks](rules/unknown-window.md), or [measure it](replay.md#measuring). Code that no output depends on needs no offset, unless it can raise an error.

## Python

Constants and arithmetic; every way of building a string; lists, tuples, dicts and unpacking; functions, closures, decorators and generators; classes, dataclasses, enums and named tuples; loops and comprehensions; \`try\`, \`with\` and \`match\`; import aliases; edits in place.

| If the script has | Then |
| --- | --- |
| An \`if\` on a constant | Only the branch that runs counts. |
| An \`if\` on the data | Both branches count, and the result also depends on what the test looked at. A branch that raises an error does not count. |
| A test that is the same in every run | It is answered: \`isinstance\`, \`type\`, \`hasattr\`, the \`dtype\` of readings and timestamps, or \`isna().all()\` of an input. |
| \`try\` and \`except\` | Any \`except\` may run. If the data can cause that, as when a fit does not converge, the number has a condition. A look-up that is sure to fail goes straight to its \`except\`. |
| A decorator | It is followed, and may use \`functools\`, and \`inspect\` to find an argument by its name. Those of typeguard, beartype and numba's \`jit\` change nothing. |
| An unknown call | It may have changed or called whatever you pass it, so pass a \`copy()\` of what you still need. Printing, logging and plotting are trusted not to. So is a declared call whose result is used. |
| A scan inside a loop over rows, with \`while\` or \`break\` | It is a window if the script limits how far it goes. Otherwise there is no number. A loop may write to several rows at once. |
| A window such as \`min(len(x) // 4, 50)\` | Every run must read enough rows to get the same window: here 200. |
| Inputs used as plain numbers | It is a per-row script, and needs no history or future. |
| An import, or a config file | It [is read](imports.md). The libraries on this page are known already, so their source is not. |

These are unknown:

- A class with a base from a library that is not known, or with a special method such as \`__add__\` or \`__getattr__\`.
- The order of a set.
- What a generator changes outside itself.
- What a script reads from a file, if it also writes files.

## Limits

Past any of these limits, every output is unknown. If the limit is reached inside imported code, only that call or statement is unknown.

- ${MAX_STEPS.toLocaleString('en')} steps of evaluation, plus ${STEPS_PER_CHARACTER} for each character of the script. The top level of an imported module gets ${MAX_MODULE_STEPS.toLocaleString('en')}, plus ${STEPS_PER_CHARACTER} for each character.
- Calls and branches nested ${MAX_DEPTH} deep.
- A computed string or list of ${MAX_SIZE.toLocaleString('en')} items.

Time is counted in whole milliseconds, and a finer window is unknown. Brackets some hundreds deep, or a chain of over a hundred calls, are a syntax error.
`;

function item(owner: string, names: Iterable<string>): string[] {
  const sorted = [...new Set(names)].toSorted();
  return sorted.length > 0 ? [`- **${owner}:** ${sorted.map((name) => `\`${name}\``).join(', ')}`] : [];
}

function section({ title, summary, methods = {}, attributes = {}, functions = {}, members = {} }: Family): string {
  const paths = [...byName(functions).keys()];
  const moduleOf = (path: string) => /^(?:scipy\.)?\w+/.exec(path)?.[0] ?? '';
  const items = [
    ...item('Tables and arrays', [...byName(methods).keys(), ...byName(attributes).keys()]),
    ...Object.entries(members).flatMap(([owner, names]) => item(owner, names)),
    ...[...new Set(paths.map(moduleOf))].flatMap((module) =>
      item(
        module,
        paths.filter((path) => moduleOf(path) === module).map((path) => path.slice(module.length + 1)),
      ),
    ),
  ];
  return `## ${title}\n\n${summary}\n\n${items.join('\n')}\n`;
}

it('the manual lists every model', async () => {
  const unknown = Object.entries(DELIBERATELY_UNKNOWN).flatMap(([owner, names]) => item(owner, names));
  const ending = `## Left unknown on purpose\n\nMost of these reshape a table until its rows no longer have timestamps.\n\n${unknown.join('\n')}\n`;
  await expect([INTRODUCTION, ...FAMILIES.map(section), ending].join('\n')).toMatchFileSnapshot(
    '../../docs/understood.md',
  );
});
