// The compiled form of a bundle, which server/src/programs/load.ts reads.
import { readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

export function bytecodePath(bundlePath) {
  return `${bundlePath}.${process.version}-${process.arch}.bytecode`;
}

/** V8 checks only the length of the source, so what was compiled from an older bundle must go. */
export function removeBytecode(bundlePath) {
  const folder = dirname(bundlePath);
  for (const name of readdirSync(folder)) {
    if (name.startsWith(basename(bundlePath)) && name.endsWith('.bytecode')) rmSync(join(folder, name));
  }
}

export function bytecodeOf(source, filename) {
  // V8 would leave each function until its first call. The flag is put back, as it must match the reader's.
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  setFlagsFromString('--lazy');
  return script.createCachedData();
}
