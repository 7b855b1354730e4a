// The Python half of `npm run lint`, `format`, `format:check` and `typecheck`.
import { spawnSync } from 'node:child_process';
import { fetchedProgram } from './tools.mjs';

function fetched(environment, name) {
  const path = fetchedProgram(environment, name);
  if (path === undefined) throw new Error(`${name} is missing. Run \`npm run tools\`.`);
  return path;
}

const commands = {
  lint: () => [fetched('ruff', 'ruff'), 'check'],
  format: () => [fetched('ruff', 'ruff'), 'format'],
  'format:check': () => [fetched('ruff', 'ruff'), 'format', '--check'],
  typecheck: () => [
    process.execPath,
    'node_modules/pyright/index.js',
    '--pythonpath',
    fetched('pandas3', 'python'),
    'server/src',
  ],
};

const [program, ...args] = commands[process.argv[2]]();
process.exitCode = spawnSync(program, args, { stdio: 'inherit' }).status ?? 1;
