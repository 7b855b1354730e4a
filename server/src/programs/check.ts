// `check` and `report`, and the threads that share their files.
import { isMainThread } from 'node:worker_threads';
import { helpMainThread } from '../cli/check-threads';
import { runCommand } from '../cli/run-command';

export function run([command, ...argv]: readonly string[]): void {
  if (!isMainThread) helpMainThread();
  else runCommand(async () => exitOnceWritten(await runMain(command, argv)));
}

async function runMain(command: string | undefined, argv: readonly string[]): Promise<number> {
  if (command === 'check') return (await import('../cli/check')).runCheck(argv);
  return (await import('../cli/report')).runReport(argv);
}

/** Left to itself, Node would first free the heap of each thread. */
function exitOnceWritten(exitCode: number): number {
  // A write that fails is for the stream's own handler, which comes later.
  process.stdout.write('', (error) => {
    if (!error) process.stderr.write('', () => process.exit(exitCode));
  });
  return exitCode;
}
