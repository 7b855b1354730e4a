// Compiling a bundle takes longer than checking a script, so the build keeps each one's bytecode beside it.
// Node 20 has no such cache of its own.
import { readFileSync } from 'node:fs';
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
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: bytecodeOf(filename) });
  return (script.runInThisContext() as Bundle)(require, __dirname);
}

/** Named as by scripts/bytecode.mjs. Without it, as on another version or platform, Node compiles the source. */
function bytecodeOf(bundle: string): Buffer | undefined {
  try {
    return readFileSync(`${bundle}.${process.version}-${process.platform}-${process.arch}.bytecode`);
  } catch {
    return undefined;
  }
}
