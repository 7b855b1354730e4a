// Every modelled name that takes arguments, called as its true signature allows.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { callPython } from '../support/python';
import { PROJECT_ROOT } from '../support/toolchain';
import { expectSameAnswers, type Pair } from './pairs';

/** Each as its owner and its name, from the page that is generated from the models. */
function modelledNames(): [string, string][] {
  const [page] = readFileSync(join(PROJECT_ROOT, 'docs', 'understood.md'), 'utf8').split('## Left unknown');
  return [...page.matchAll(/^- \*\*(.+):\*\* (`.*)$/gm)].flatMap(([, owner, names]) =>
    [...names.matchAll(/`(.+?)`/g)].map(([, name]): [string, string] => [owner, name]),
  );
}

/** The first two need other packages, and the signature of the last hides its shape. */
const NOT_CALLED = /: (?:to_latex|to_markdown|reshape)$/;

// The order of some parameters differs between the two. Both have the same numpy and scipy.
describe.each([2, 3] as const)('on pandas %i', (pandas) => {
  const block = `# /// script\n# [tool.windowlint]\n# mode = "interval"\n# interval = "5min"\n# pandas = ${pandas}\n# ///\n`;
  let made: { pairs: Pair[]; neverCalled: string[] };
  beforeAll(async () => {
    const names = modelledNames().filter(([owner]) => pandas === 3 || /^(?:[A-Z]|pandas)/.test(owner));
    made = await callPython(pandas, join(import.meta.dirname, 'library_calls.py'), 'library_pairs', names);
  }, 1_200_000);

  test('sample_arguments.py has what each name needs', () => {
    expect(made.neverCalled.filter((name) => !NOT_CALLED.test(name))).toEqual([]);
  });

  test.each([
    ['arguments by position or by keyword', 'positional', 500],
    ['inplace=True or an assignment', 'inplace', 50],
    ['out= or an assignment', 'out', 5],
  ])('%s', { timeout: 600_000 }, (_, law, fewest) => {
    const pairs = made.pairs.filter((pair) => pair.law === law);
    expect(pairs.length).toBeGreaterThan(fewest);
    expectSameAnswers(pairs, block);
  });
});
