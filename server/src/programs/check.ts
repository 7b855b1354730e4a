// `check` and `report`, and the threads that share their files.
import { isMainThread } from 'node:worker_threads';
import { helpMainThread } from '../cli/check-threads';
import { runCommand } from '../cli/run-command';

export function run([command, ...argv]: readonly string[]): void {
  if (!isMainThread) helpMainThread();
  else void runCommand(() => runMain(command, argv));
}

async function runMain(command: string | undefined, argv: readonly string[]): Promise<number> {
  if (command === 'check') return (await import('../cli/check')).runCheck(argv);
  return (await import('../cli/report')).runReport(argv);
}
