// Compiling a bundle takes longer than checking a script, so the build keeps each one's bytecode beside it.
// Node 20 has no such cache of its own.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

export type ProgramName = 'check' | 'commands' | 'server';

export interface Program {
  /** `words` start with the command's name. */
  readonly run: (words: readonly string[]) => void;
}

/** As esbuild.mjs wraps it. */
type Bundle = (require: NodeJS.Require, folder: string) => Program;

export function loadProgram(name: ProgramName): Program {
  const filename = join(__dirname, `${name}.js`);
  // As named by scripts/bytecode.mjs. Any other build of Node compiles the source.
  const bytecode = `${filename}.${process.version}-${process.arch}.bytecode`;
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  return (script.runInThisContext() as Bundle)(require, __dirname);
}
