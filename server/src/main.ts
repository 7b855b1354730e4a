#!/usr/bin/env node
// dist/windowlint.js. Each program is a bundle of its own, so that none pays for another's start-up.
import { join } from 'node:path';
import { EXIT } from './cli/run-command';

interface Program {
  /** `words` start with the command's name. */
  readonly run: (words: readonly string[]) => void;
}

function programFor([command, ...argv]: readonly string[]): 'check' | 'commands' | 'server' {
  if (command === 'check' || command === 'report') return 'check';
  return command === 'server' && !argv.includes('--help') && !argv.includes('-h') ? 'server' : 'commands';
}

const typed = process.argv.slice(2);
const words = typed[0] === 'help' ? [...typed.slice(1, 2).filter((name) => name !== 'help'), '--help'] : typed;
try {
  (require(join(__dirname, `${programFor(words)}.js`)) as Program).run(words);
} catch (error) {
  // Node's own exit code would be that of a finding.
  process.stderr.write(`windowlint: cannot start. Build or install it again. ${String(error).split('\n')[0]}\n`);
  process.exitCode = EXIT.failure;
}
