import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { checkPaths } from '../../server/src/cli/checking/check-paths';
import { project } from './run';

vi.mock(import('../../server/src/cli/checking/file-outcome'), async (original) => {
  const real = await original();
  const taskOutcome: typeof real.taskOutcome = (path, task) => {
    if (task.text.includes('cursed')) throw new TypeError('A bug');
    return real.taskOutcome(path, task);
  };
  return { ...real, taskOutcome };
});

vi.mock(import('../../server/src/task/toml'), async (original) => {
  const real = await original();
  const readToml: typeof real.readToml = (toml, base) => {
    if (toml.includes('cursed')) throw new TypeError('A bug');
    return real.readToml(toml, base);
  };
  return { ...real, readToml };
});

test("an internal error after a script's check, or in a folder's defaults, spares the other files", async () => {
  const folder = project({
    'bad.py': 'y1 = x1  # cursed',
    'good.py': 'y1 = x1',
    'site/pyproject.toml': '[tool.windowlint]  # cursed',
    'site/task.py': 'total = flow',
  });
  const { tasks, failures } = await checkPaths([folder], {});
  expect(tasks).toMatchObject([{ path: join(folder, 'good.py'), status: 'conditional' }]);
  const message = expect.stringMatching(/internal error.*A bug/);
  expect(failures).toEqual(['bad.py', 'site/pyproject.toml'].map((name) => ({ path: join(folder, name), message })));
});
