// Paths of the programs that tests run. Each function throws if its program is missing, so that no test skips.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fetchedProgram, installedChromium, programOnPath, requiredProgram } from '../../scripts/tools.mjs';

export const PROJECT_ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The command line and the language server, as `npm run build` left them. */
export const WINDOWLINT = join(PROJECT_ROOT, 'dist', 'windowlint.js');

/** A Python with this version of pandas, and with scipy. 2 is 2.2. */
export function pythonWithPandas(version: 1.5 | 2.1 | 2 | 3 = 3): string {
  return requiredProgram(`pandas${version}`, 'python');
}

export function ruff(): string {
  return requiredProgram('ruff', 'ruff');
}

export function neovim(): string {
  return (
    fetchedProgram('nvim', 'nvim') ?? programOnPath('nvim') ?? missing('Neovim', 'Put version 0.11 or later on PATH')
  );
}

export function chromium(): string {
  return installedChromium() ?? missing('Chromium', 'Put it on PATH, or its path in the CHROMIUM variable');
}

/** The official pyright's entry, to run with Node. */
export const PYRIGHT = join(PROJECT_ROOT, 'node_modules', 'pyright', 'index.js');

function missing(program: string, cure: string): never {
  throw new Error(`The tests need ${program}. ${cure}.`);
}
