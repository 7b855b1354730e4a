// The compiled form of a bundle, which server/src/programs/load.ts reads.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const COMPILE = fileURLToPath(new URL('compile-bundle.mjs', import.meta.url));

export function bytecodePath(bundlePath) {
  return `${bundlePath}.${process.version}-${process.platform}-${process.arch}.bytecode`;
}

/** V8 checks only the length of the source, so what was compiled from an older bundle must go. */
export function removeBytecode(bundlePath) {
  const folder = dirname(bundlePath);
  for (const name of readdirSync(folder)) {
    if (name.startsWith(basename(bundlePath)) && name.endsWith('.bytecode')) rmSync(join(folder, name));
  }
}

/** In a process of its own, because bytecode records the engine's flags. */
export function writeBytecode(bundlePath, trialRun = []) {
  execFileSync(process.execPath, [COMPILE, bundlePath, ...trialRun], { stdio: ['ignore', 'ignore', 'inherit'] });
}
