// Packs what `npm run build` left in dist/ as a .vsix: `node scripts/package.mjs [OUT.vsix]`.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';

/** vsce lists every file before it applies .vscodeignore, so it is given a copy without these. */
const LARGE_FOLDERS = new Set(['.git', '.tools', 'node_modules', 'test']);

const copy = mkdtempSync(join(tmpdir(), 'windowlint-'));
try {
  cpSync('.', copy, { recursive: true, filter: (path) => !LARGE_FOLDERS.has(basename(path)) });
  await createVSIX({
    cwd: copy,
    packagePath: resolve(process.argv[2] ?? 'windowlint.vsix'),
    // Everything is bundled.
    dependencies: false,
    // The README's links stay relative until the project has a public home.
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
} finally {
  rmSync(copy, { recursive: true });
}
