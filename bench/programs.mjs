// The programs that are measured, and how one run of a program is timed.
import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { requiredProgram } from '../scripts/tools.mjs';

// With this set, Node 20 takes 30 ms longer to start, which would flatter every ratio to `node -e 0`.
delete process.env.NODE_EXTRA_CA_CERTS;

export const PROJECT_ROOT = fileURLToPath(new URL('..', import.meta.url));
export const NODE = process.execPath;
export const WINDOWLINT = join(PROJECT_ROOT, 'dist', 'windowlint.js');
export const PYRIGHT_FOLDER = join(PROJECT_ROOT, 'node_modules', 'pyright');
export const RUFF = requiredProgram('ruff', 'ruff');
export const PYTHON = requiredProgram('pandas3', 'python');

export function versions() {
  const say = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' }).trim();
  const pandas = say(PYTHON, '-c', 'import pandas; print(pandas.__version__)');
  const pyright = say(NODE, join(PYRIGHT_FOLDER, 'index.js'), '--version');
  return `Node ${process.versions.node}, ${say(RUFF, '--version')}, ${pyright} and pandas ${pandas}`;
}

/** Runs a command to its end, with its output going to the file `output` in `folder`. */
export function timeRun([program, ...args], folder, output = 'output.txt') {
  const file = openSync(join(folder, output), 'w');
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, {
    cwd: folder,
    stdio: ['ignore', file, 'pipe'],
    encoding: 'utf8',
  });
  const milliseconds = performance.now() - start;
  closeSync(file);
  // A linter exits with 1 when it has findings.
  if (status !== 0 && status !== 1) throw new Error(`${program} ${args.join(' ')} failed: ${stderr}`);
  return { milliseconds, stderr };
}

/** The results of each trial. They take turns, so that a busy moment falls on all alike. A first round is dropped. */
export async function inTurns(rounds, trials) {
  const results = trials.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [at, trial] of trials.entries()) results[at].push(await trial());
  }
  return results.map((list) => list.slice(1));
}

export async function mediansInTurns(rounds, trials) {
  return (await inTurns(rounds, trials)).map(median);
}

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}
