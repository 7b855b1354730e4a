import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { PROJECT_ROOT } from './toolchain';

/** Packs the last build into `folder`, as `npm run package` does, and gives the file's path. */
export function packVsix(folder: string): string {
  const path = join(folder, 'windowlint.vsix');
  execFileSync(process.execPath, ['scripts/package.mjs', path], { cwd: PROJECT_ROOT });
  return path;
}
