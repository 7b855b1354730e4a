// The Python half of `npm run lint`, `format`, `format:check` and `typecheck`.
import { spawnSync } from 'node:child_process';
import { requiredProgram } from './tools.mjs';

const commands = {
  lint: () => [requiredProgram('ruff', 'ruff'), 'check'],
  format: () => [requiredProgram('ruff', 'ruff'), 'format'],
  'format:check': () => [requiredProgram('ruff', 'ruff'), 'format', '--check'],
  typecheck: () => [
    process.execPath,
    'node_modules/pyright/index.js',
    '--pythonpath',
    requiredProgram('pandas3', 'python'),
    'server/src',
  ],
};

const [program, ...args] = commands[process.argv[2]]();
process.exitCode = spawnSync(program, args, { stdio: 'inherit' }).status ?? 1;
