import { readFile } from 'node:fs/promises';
import { defineConfig, type Plugin } from 'vitest/config';
import type { Reporter, TestState } from 'vitest/node';

/** As in the bundle, importing a Python file gives its text. */
const pythonAsText: Plugin = {
  name: 'python-as-text',
  load: async (path) =>
    path.endsWith('.py') ? `export default ${JSON.stringify(await readFile(path, 'utf8'))}` : null,
};

/** One plain closing line, which any CI can read. A file that fails to load counts as a failure. */
const closingCount: Reporter = {
  onTestRunEnd(modules, unhandledErrors) {
    const count = (state: TestState) => modules.flatMap(({ children }) => [...children.allTests(state)]).length;
    const suites = modules.flatMap((module) => [module, ...module.children.allSuites()]);
    const broken = suites.filter((suite) => suite.errors().length > 0).length + unhandledErrors.length;
    const skipped = count('skipped') > 0 ? `, ${count('skipped')} skipped` : '';
    console.log(`${count('passed')} passed, ${count('failed') + broken} failed${skipped}`);
  },
};

const EDITOR_TESTS = 'test/**/*.editor.test.ts';

export default defineConfig({
  plugins: [pythonAsText],
  test: {
    reporters: ['default', closingCount],
    projects: [
      {
        extends: true,
        test: {
          name: 'core',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: [EDITOR_TESTS],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'editor',
          include: [EDITOR_TESTS],
          // An editor and a browser fill two cores, so these run last and one at a time.
          sequence: { groupOrder: 1 },
          fileParallelism: false,
          testTimeout: 180_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 45_000, interval: 200 } },
        },
      },
    ],
  },
});
