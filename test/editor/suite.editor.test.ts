import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { runInExtensionHost } from '../support/editor';
import { PROJECT_ROOT } from '../support/toolchain';
import { FILES, RESULTS_FILE, WORKSPACE_FILE } from './suite-workspace';

test('the extension-host suite', async () => {
  const outfile = join(PROJECT_ROOT, '.test-output', 'suite.js');
  await build({
    entryPoints: [join(PROJECT_ROOT, 'test/editor/suite.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    external: ['vscode'],
  });

  const results = await runInExtensionHost(outfile, { files: FILES, workspaceFile: WORKSPACE_FILE }, (folder) =>
    Object.entries(JSON.parse(readFileSync(join(folder, RESULTS_FILE), 'utf8'))),
  );
  expect(results).not.toEqual([]);
  for (const [name, outcome] of results) expect.soft(outcome, name).toBe('passed');
});
